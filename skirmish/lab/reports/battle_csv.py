"""A batch as a spreadsheet, one row a battle."""

import csv
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from skirmish.battle.replays.codec import points
from skirmish.battle.running import ENDINGS, Outcomes
from skirmish.files import csv_encoding, replacing
from skirmish.scenario.model import Scenario
from skirmish.words import printable, spreadsheet_cell


@contextmanager
def battle_rows(path: Path | None, scenario: Scenario) -> Iterator[Callable[[int, Outcomes], None] | None]:
    """Yield a function that writes a chunk's rows. The file appears only once the batch is whole."""
    if path is None:
        yield None
        return
    names = [spreadsheet_cell(printable(force.name)) for force in scenario.forces]
    with replacing(path) as draft, draft.open("w", encoding=csv_encoding(names), newline="") as file:
        writer = csv.writer(file)
        by_force = [f"{name} {column}" for column in ("points", "wounds lost") for name in names]
        writer.writerow(["battle", "winner", "ending", "rounds", "timed_out", "first", *by_force])

        def write(first: int, outcomes: Outcomes) -> None:
            keys = ("winner", "ending", "rounds", "timed_out", "went_first", "points", "lost")
            columns = zip(*(outcomes[key].tolist() for key in keys), strict=True)
            for battle, (winner, ending, rounds, timed_out, opener, scores, lost) in enumerate(columns, first):
                result = [names[winner] if winner >= 0 else "", ENDINGS[ending], rounds, int(timed_out)]
                writer.writerow([battle, *result, names[opener], *map(points, scores), *lost])

        yield write
