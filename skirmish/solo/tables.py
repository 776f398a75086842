"""Rolling on the randomiser tables, the bundled ones and the user's own."""

import logging
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from pathlib import Path

import platformdirs
from attrs import Factory, field, frozen

from skirmish.arguments import expect, file_name, tuple_of
from skirmish.errors import ScenarioError, SkirmishError
from skirmish.files import bundled
from skirmish.scenario.files.document import Fault
from skirmish.scenario.files.source import Source
from skirmish.scenario.values import plain_key
from skirmish.solo.dice import Dice, given_or_fresh, refuse_if_endless, shown
from skirmish.solo.notation import read_throw
from skirmish.solo.table_files import SUFFIXES, Row, Table, read_tables, table_name
from skirmish.words import printable, suggestion

log = logging.getLogger("skirmish")

_DEEPEST = 20
_MOST_RESULTS = 1000


@frozen
class Result:
    """One roll's row. `dice` ends with the faces that counted. `depth` is how many rows led on to this one."""

    table: str
    label: str
    text: str
    sides: int
    dice: tuple[int, ...]
    depth: int = 0
    die: str = field(default=Factory(lambda own: f"d{own.sides}", takes_self=True))
    gloss: str | None = None

    def __str__(self) -> str:
        line = f"{self.label}: {self.text} ({self.die}: {shown(self.dice)})"
        return f"{line} - {self.gloss}" if self.gloss else line


def own_folder() -> Path:
    return Path(os.environ.get("SKIRMISH_TABLES") or Path(platformdirs.user_config_dir("skirmish")) / "tables")


def _files(place: Path) -> list[Path]:
    if not os.path.isdir(place):  # noqa: PTH112 - this never raises
        return [place]
    return sorted(path for path in place.iterdir() if path.suffix.lower() in SUFFIXES and path.name[0] not in ".~")


class Tables:
    """The bundled tables, then those in the user's folder, then those in `paths`. Later ones replace or extend."""

    def __init__(self, *paths: str | os.PathLike[str]) -> None:
        self._tables: dict[str, Table] = {}
        sources: dict[str, Source] = {}
        own = [Path(file_name("each path", path)) for path in paths]
        for place in (bundled("assets") / "tables", *filter(Path.is_dir, [own_folder()]), *own):
            for tables, source in (each for file in _files(place) for each in read_tables(file)):
                for fault in source.warnings[:50]:
                    log.warning("Warning: %s", printable(str(source.problem(fault))))
                for name, table in tables.items():
                    self._tables[name] = self._extended(name, table, source) if table.extend else table
                    sources[name] = source
        for name, table in self._tables.items():
            for other in (*table.parts, *(row.then for row in table.rows if row.then)):
                if table_name(other) not in self._tables:
                    message = f"`{name}` leads to `{other}`, which is no table; {suggestion(other, self._tables)}"
                    raise ScenarioError([sources[name].problem(Fault((plain_key(name),), message))])

    def _extended(self, name: str, more: Table, source: Source) -> Table:
        known = self._tables.get(name)
        if known is None or bool(known.rows) != bool(more.rows):
            message = f"there is no table `{name}` of {'rows' if more.rows else 'parts'} to extend"
        elif not (known.throw.is_one_die and more.throw.is_one_die):
            message = f"only a table on a single die can be extended; write all of `{name}` again"
        else:
            return known.extended(more)
        raise ScenarioError([source.problem(Fault((plain_key(name),), message))])

    @property
    def names(self) -> list[str]:
        return list(self._tables)

    def _find(self, typed: str) -> tuple[str, Table]:
        expect("a table's name", typed, str, "text")
        name = table_name(typed)
        labelled = [each for each, table in self._tables.items() if table_name(table.label or "") == name]
        for spelling in (
            name,
            name.removesuffix("s"),
            name.removesuffix("s").removesuffix("-seed"),
            *(labelled if len(labelled) == 1 else ()),
        ):
            if spelling in self._tables:
                return spelling, self._tables[spelling]
        if throw := read_throw(typed):
            return throw.text, Table(die=throw)
        raise SkirmishError(f"there is no table `{typed}`; {suggestion(typed, self._tables)}")

    def optional(self, name: str) -> tuple[str, ...]:
        return self._find(name)[1].optional

    def parts(self, name: str, add: Iterable[str] = (), omit: Iterable[str] = ()) -> list[str]:
        """The tables that are rolled for this one."""
        name, table = self._find(name)
        every, optional = [table_name(part) for part in table.parts] or [name], set(map(table_name, table.optional))
        add, omit = (tuple_of(key, each, str, _MOST_RESULTS) for key, each in (("`add`", add), ("`omit`", omit)))
        wanted, unwanted = ({self._find(part)[0] for part in each} for each in (add, omit))
        for part in (wanted | unwanted) - set(every):
            raise SkirmishError(f"`{part}` is not a part of `{name}`; {suggestion(part, every)}")
        if parts := [part for part in every if part not in unwanted and (part not in optional or part in wanted)]:
            return parts
        raise SkirmishError(f"that leaves no part of `{name}` to roll")

    def roll(
        self, name: str, dice: Dice | None = None, *, add: Iterable[str] = (), omit: Iterable[str] = ()
    ) -> list[Result]:
        """`add` names optional parts to roll too, and `omit` parts to leave out."""
        dice = given_or_fresh(dice)
        results: list[Result] = []
        for part in self.parts(name, add, omit):
            self._roll(part, dice, results, 0, 0)
        return results

    def _roll(self, name: str, dice: Dice, results: list[Result], depth: int, nesting: int) -> None:
        name, table = self._find(name)
        if nesting > _DEEPEST or len(results) > _MOST_RESULTS:
            raise SkirmishError(f"the table `{name}` leads back to itself without end")
        if table.parts:
            for part in self.parts(name):
                self._roll(part, dice, results, depth, nesting + 1)
            return
        throw, rows = table.throw, table.faces
        totals = list(throw.odds()) if rows and not throw.is_one_die else range(1, len(rows) + 1)
        total, rolled = throw.roll(dice, f"`{name}`")
        while rows and total not in totals:
            refuse_if_endless(f"`{name}`", len(rolled))
            total, again = throw.roll(dice, f"rolling `{name}` again")
            rolled += again
        row = rows[totals.index(total)] if rows else Row(text=str(total))
        results.append(Result(name, table.label or name, row.text, throw.sides, rolled, depth, throw.text, row.gloss))
        if row.then:
            self._roll(row.then, dice, results, depth + 1, nesting + 1)

    def reroll(self, results: Sequence[Result], part: str, dice: Dice | None = None) -> list[Result]:
        """The same results but for one part, and whatever followed from it."""
        results = tuple_of("the results", results, Result)
        expect("the part", part, str, "text")
        places = [n for n, each in enumerate(results) if table_name(part) in (each.table, table_name(each.label))]
        if not places:
            raise SkirmishError(
                f"there is no part `{part}` to reroll; {suggestion(part, [each.label for each in results])}"
            )
        first, fresh = places[0], list(results[: places[0]])
        end = next(
            (n for n in range(first + 1, len(results)) if results[n].depth <= results[first].depth), len(results)
        )
        self._roll(results[first].table, given_or_fresh(dice), fresh, results[first].depth, 0)
        return [*fresh, *results[end:]]

    def odds(self, name: str) -> dict[str, Fraction]:
        """The chance of each row of one table."""
        table = self._find(name)[1]
        if table.die and not (table.rows or table.parts):  # plain dice
            return {str(total): chance for total, chance in table.die.odds().items()}
        odds: dict[str, Fraction] = defaultdict(Fraction)
        if table.throw.is_one_die:
            faces = sum(row.weight for row in table.rows)
            for row in table.rows:
                odds[row.text] += Fraction(row.weight, faces)
        else:
            for row, chance in zip(table.faces, table.throw.odds().values(), strict=True):
                odds[row.text] += chance
        return dict(odds)
