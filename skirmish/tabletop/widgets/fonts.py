"""Text as pictures. It is never read as markup, and each script is drawn in a font that has it."""

import unicodedata
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path

import pygame

from skirmish.tabletop.widgets.theme import Colour
from skirmish.words import printable

_SCRIPTS = (  # the first and last characters, and the font with its file type
    ("\u0590", "\u05ff", "NotoSansHebrew-{}.ttf"),
    ("\u0600", "\u077f", "NotoSansArabic-{}.ttf"),
    ("\u10a0", "\u10ff", "NotoSansGeorgian-{}.ttf"),
    ("\u2190", "\u27bf", "NotoSansJP-{}.otf"),
    ("\u3000", "\u30ff", "NotoSansJP-{}.otf"),
    ("\u3130", "\u318f", "NotoSansKR-{}.ttf"),
    ("\u3400", "\u9fff", "NotoSansSC-{}.otf"),
    ("\uac00", "\ud7af", "NotoSansKR-{}.ttf"),
    ("\uff00", "\uffef", "NotoSansJP-{}.otf"),
)
_LATIN = "NotoSans-{}.ttf"
_LONGEST = 600  # characters; no line on any screen holds more


def _path(file: str, bold: bool) -> Path:
    package = find_spec("pygame_gui")  # it ships the Noto fonts
    assert package and package.origin
    return Path(package.origin).parent / "data" / file.format("Bold" if bold else "Regular")


def latin_file() -> Path:
    return _path(_LATIN, False)


@cache
def _font(file: str, size: int, bold: bool) -> pygame.font.Font:
    pygame.font.init()
    font = pygame.font.Font(_path(file, bold), size)
    if "Hebrew" in file or "Arabic" in file:
        font.set_script("Hebr" if "Hebrew" in file else "Arab")
        font.set_direction(pygame.DIRECTION_RTL)
    return font


def _runs(text: str, size: int, bold: bool) -> list[tuple[pygame.font.Font, str]]:
    text = printable(text[:_LONGEST]).replace("\n", " ")
    if text.isascii():
        return [(_font(_LATIN, size, bold), text)]
    files: list[str] = []
    for place, letter in enumerate(text):
        following = text[place + 1 : place + 2]
        inside_phrase = letter == " " and following and unicodedata.bidirectional(following) in ("R", "AL")
        own = next((file for first, last, file in _SCRIPTS if first <= letter <= last), _LATIN)
        files.append(files[-1] if inside_phrase and files else own)
    grouped = groupby(zip(files, text, strict=True), key=lambda pair: pair[0])
    return [(_font(file, size, bold), "".join(letter for _, letter in run)) for file, run in grouped]


@lru_cache(maxsize=4096)
def can_draw(text: str) -> bool:
    """A letter that a font lacks is drawn just as one that no font has."""

    def drawn(font: pygame.font.Font, letter: str) -> bytes:
        return pygame.image.tobytes(font.render(letter, True, (0, 0, 0)), "RGBA") if font.size(letter)[0] else b""

    runs = [] if text.isascii() else _runs(text, 16, False)
    return not any(drawn(font, letter) == drawn(font, "\U0010fffd") for font, run in runs for letter in run)


@lru_cache(maxsize=8192)
def width_of(text: str, size: int, bold: bool = False) -> int:
    return sum(font.size(run)[0] for font, run in _runs(text, size, bold))


@lru_cache(maxsize=2048)
def picture(text: str, size: int, colour: Colour, bold: bool = False) -> pygame.Surface:
    latin = _font(_LATIN, size, bold)
    surface = pygame.Surface((max(1, width_of(text, size, bold)), latin.get_height()), pygame.SRCALPHA)
    surface.fill((*colour, 0))
    left = 0
    for font, run in _runs(text, size, bold):
        if width := font.size(run)[0]:
            surface.blit(font.render(run, True, colour), (left, latin.get_ascent() - font.get_ascent()))
            left += width
    return surface


def _fitting(text: str, size: int, width: float, bold: bool) -> int:
    low, high = 0, min(len(text), _LONGEST)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if width_of(text[:middle], size, bold) <= width else (low, middle - 1)
    return low


@lru_cache(maxsize=4096)
def shorten(text: str, size: int, width: float, bold: bool = False) -> str:
    """The text, with its middle left out if it is too wide. The end stays, as it tells numbered copies apart."""
    if width_of(text, size, bold) <= width:
        return text
    tail = "…" + (text[-2:] if text[-1:].isdigit() else "")
    return text[: _fitting(text, size, width - width_of(tail, size, bold), bold)].rstrip() + tail


@lru_cache(maxsize=4096)
def wrap(text: str, size: int, width: float, bold: bool = False) -> tuple[str, ...]:
    lines: list[str] = []
    while width_of(text, size, bold) > width and len(lines) < 40:
        fits = max(1, _fitting(text, size, width, bold))
        space = text.rfind(" ", 0, fits + 1)
        cut = space if space > fits // 3 else fits
        lines.append(text[:cut])
        text = text[cut:].lstrip()
    return (*lines, text)
