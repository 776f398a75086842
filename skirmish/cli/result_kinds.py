"""Telling our own earlier results from people's files, by what they hold. Those of every release count."""

import csv
import io
import re
import warnings
from collections.abc import Callable
from pathlib import Path

from attrs import frozen

_ENOUGH = 65_536
_PANEL, _BACKDROP = (34, 37, 43), (22, 24, 28)


@frozen
class Kind:
    """`holds` raises OSError if the file cannot be read."""

    noun: str
    holds: Callable[[Path], bool]


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_ENOUGH)


def _text(path: Path) -> str:
    return _start(path).decode("utf-8-sig", "replace")


def _is_replay(path: Path) -> bool:
    """A game that people played is more than a result: no seed brings it back."""
    text = _text(path)
    ours = re.match(r'\s*\{\s*"kind":\s*"skirmish-replay"', text)
    return bool(ours) and not re.search(r'"players":\s*\[\s*"', text)


def _headed(pattern: str) -> Callable[[Path], bool]:
    """The pattern is for all the headings, joined by tabs. A column that someone has added spoils it."""

    def holds(path: Path) -> bool:
        headings = next(csv.reader(io.StringIO(_text(path), newline="")), [])
        return re.fullmatch(pattern, "\t".join(headings)) is not None

    return holds


def _titled(ending: str) -> Callable[[Path], bool]:
    def holds(path: Path) -> bool:
        text = _text(path)
        return text.startswith("<!doctype html>") and f" - {ending}</title>" in text and "default-src 'none'" in text

    return holds


def _is_plot(path: Path) -> bool:
    """Matplotlib signs all three formats, and a program that edits one signs it afresh."""
    start = _start(path)
    if start.startswith(b"%PDF"):
        with path.open("rb") as file:
            file.seek(max(0, path.stat().st_size - _ENOUGH))
            return b"/Producer (Matplotlib" in file.read()
    if start.startswith(b"\x89PNG"):
        dots_a_metre = round(130 / 0.0254).to_bytes(4)
        return b"tEXtSoftware\0Matplotlib" in start and b"pHYs" + dots_a_metre in start
    return re.match(rb"<\?xml [^>]*>\s*<!DOCTYPE svg.{,999}<dc:title>Matplotlib", start, re.DOTALL) is not None


def _is_picture(path: Path) -> bool:
    """It has the size of an export, with the score bar's colour in its top corners and the backdrop's below."""
    from PIL import Image, UnidentifiedImageError

    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=("PNG", "GIF")) as image:
            if (image.format, image.size) not in (("PNG", (1600, 900)), ("GIF", (1024, 576))):
                return False
            colours, slack = image.convert("RGB"), 16 if image.format == "GIF" else 0  # a GIF has few colours
            corners = [(x, y) for y in (0, image.height - 1) for x in (0, image.width - 1)]
            found = b"".join(colours.crop((x, y, x + 1, y + 1)).tobytes() for x, y in corners)
    except (UnidentifiedImageError, Image.DecompressionBombError, ValueError, SyntaxError):
        return False
    return all(abs(part - wanted) <= slack for part, wanted in zip(found, 2 * _PANEL + 2 * _BACKDROP, strict=True))


_CELL = r"[^\t]*"
REPLAY = Kind("a replay that `run` saved", _is_replay)
BATCH_ROWS = Kind(
    "a CSV file that `batch` wrote",
    _headed(rf"battle\twinner\tending\trounds\ttimed_out\tfirst(\t{_CELL} points){{2}}(\t{_CELL} wounds lost){{2}}"),
)
SWEEP_ROWS = Kind(
    "a CSV file that `sweep` wrote",
    _headed(rf"({_CELL}\t)+battles(\t{_CELL} wins){{2}}\tdraws\tscore\tlow\thigh\tmean_rounds"),
)
ODDS_TABLE = Kind("a CSV file that `odds table` wrote", _headed(r"attack(\tdefence \d+)+"))
REPORT = Kind("a report that Skirmish wrote", _titled("Skirmish"))
SHEET = Kind("a sheet that Skirmish wrote", _titled("Skirmish sheet"))
PLOT = Kind("a plot that Skirmish drew", _is_plot)
PICTURE = Kind("a picture that `watch` exported", _is_picture)
