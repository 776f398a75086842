"""Printing. Results go to stdout, and all else to stderr. No text is ever read as markup."""

import json
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

from skirmish.words import COMPILING, percent, printable

_QUIET_SECONDS = 5
UNSAVED: list[str] = []  # errors that fail the command, but only after it has printed its results


def say(*lines: str) -> None:
    print(printable("\n".join(lines)))


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def say_json(result: object) -> None:
    print(json.dumps(result))


def say_table(rows: Sequence[Sequence[str]], align: str) -> None:
    """`align` has a < or a > for each column."""
    from rich.cells import cell_len

    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(cell_len(row[column]) for row in rows) for column in range(len(align))]
    for row in rows:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = (cell + gap if side == "<" else gap + cell for cell, gap, side in zip(row, gaps, align, strict=True))
        say("  " + "  ".join(cells).rstrip())


def say_bars(rows: Sequence[tuple[str, float, str]]) -> None:
    """Each row is a label, a chance and a note."""
    tallest = max(max(chance for _, chance, _ in rows), 1e-12)
    blocks = " ▏▎▍▌▋▊▉█" if _can_print("▏█") else "        #"

    def bar(chance: float) -> str:
        whole, eighths = divmod(round(chance / tallest * 30 * 8), 8)
        return blocks[8] * whole + blocks[eighths].strip()

    say_table([[label, percent(chance), bar(chance), note] for label, chance, note in rows], "<><<")


def _can_print(text: str) -> bool:
    try:
        text.encode(sys.stdout.encoding or "utf-8")
    except UnicodeError:
        return False
    return True


def say_heat_map(
    values: Sequence[Sequence[float]],
    cells: Sequence[Sequence[str]],
    rows: Sequence[object],
    columns: Sequence[object],
    diverging: bool = False,
) -> None:
    """On a terminal, cells are shaded by their values. `diverging` values are even at a half."""
    from rich.cells import cell_len
    from rich.console import Console
    from rich.text import Text

    names, heads = [printable(str(row)) for row in rows], [printable(str(column)) for column in columns]
    left = max(map(cell_len, names))
    width = max(cell_len(cell) for row in (heads, *cells) for cell in row)
    top = max(max((value for row in values for value in row if value == value), default=0.0), 1e-12)
    console = Console(soft_wrap=True, highlight=False)

    def padded(text: str, size: int) -> str:
        return " " * (size - cell_len(text)) + text

    console.print(Text(f"  {' ' * left} " + "".join(f" {padded(head, width)} " for head in heads).rstrip()))
    for name, row, texts in zip(names, values, cells, strict=True):
        line = Text(f"  {padded(name, left)} ")
        for value, text in zip(row, texts, strict=True):
            heat = 2 * value - 1 if diverging else value / top
            full = (240, 110, 70) if heat > 0 else (90, 150, 230)
            shade = ",".join(str(round(250 + (part - 250) * abs(heat))) for part in full) if heat == heat else ""
            line.append(f" {padded(text, width)} ", shade and f"#000000 on rgb({shade})")
        console.print(line)


def wake_engine() -> None:
    from skirmish.battle.running import warm_up

    warm_up(lambda: warn(COMPILING))


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a function to call with the work done and planned. A terminal gets a bar, and a log a line now and then."""
    if not sys.stderr.isatty():
        yield _ProgressLines(label)
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    counts = TextColumn("{task.completed:,.0f} of {task.total:,.0f}")
    columns = TextColumn("{task.description}", markup=False), BarColumn(), counts, TimeRemainingColumn(), "left"
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:

        def show(done: int, planned: int) -> None:
            task = (
                bar.task_ids[0] if bar.task_ids else bar.add_task(printable(label[:40]), total=planned, completed=done)
            )
            bar.update(task, completed=done, total=planned)

        yield show


class _ProgressLines:
    def __init__(self, label: str) -> None:
        self._label = label
        self._start: tuple[float, int] | None = None
        self._next = 0.0

    def __call__(self, done: int, planned: int) -> None:
        now = time.monotonic()
        if self._start is None:
            self._start, self._next = (now, done), now + _QUIET_SECONDS
        elif now > self._next and done > self._start[1]:
            left = timedelta(
                seconds=min(10**9, round((planned - done) * (now - self._start[0]) / (done - self._start[1])))
            )
            warn(f"{self._label}: {done:,} of {planned:,}; about {left} left")
            self._next = now + 2 * _QUIET_SECONDS
