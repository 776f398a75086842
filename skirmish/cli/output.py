"""Printing. Results go to stdout, and all else to stderr. No text is ever read as markup."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from skirmish.words import printable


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


def wake_engine() -> None:
    from skirmish.battle.running import warm_up

    warm_up(lambda: warn("Compiling the battle engine. This takes about half a minute, and happens only once."))


@contextmanager
def progress(label: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Yield a function to call with each amount of work done. The bar shows only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(printable(label), total=total)
        yield lambda done: bar.advance(task, done)
