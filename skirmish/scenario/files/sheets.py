"""A sheet read as a roster: a row for each unit, and below it one for each further weapon and each option."""

from typing import Any

from skirmish.limits import MOST_LINES
from skirmish.scenario.files.columns import (
    CORE,
    KNOWN,
    OF_AN_OPTION,
    OPTION,
    OPTIONAL,
    WEAPON,
    columns_of,
    is_blank,
    is_number,
    key_of,
    not_the_rule,
    value_of,
)
from skirmish.scenario.files.document import Fault, Where, kinds
from skirmish.scenario.files.source import Source, file_warnings
from skirmish.scenario.files.specials_sheet import headings_of
from skirmish.scenario.model import Weapon
from skirmish.scenario.values import is_dash, plain_key
from skirmish.spreadsheets.sheet import BadLine, Rows, Sheet, formula_trouble, is_total

_Stats = dict[str, Any]
_LOOKS = {"name", "figure", "image", WEAPON}
_TOP = 50  # the rows among which the headings may be
_MOST_COLUMNS = 256
_MOST_ROWS = MOST_LINES + _TOP


def roster_fit(rows: Rows) -> int:
    """The most stats that one row names. A `name` with any other heading counts as two."""
    if headings_of(rows) is not None:
        return 0
    return max((_fit(cells) for _, cells in rows[:_TOP]), default=0)


def _fit(cells: list[str]) -> int:
    found = len(KNOWN.intersection(map(key_of, cells[:_MOST_COLUMNS])))
    if found == 1 and any(map(is_number, cells)):  # such as "Points, 500" on a sheet of notes
        return 0
    return found + ("name" in map(plain_key, cells) and sum(map(bool, cells)) > 1 and found == 1)


def _is_headings(cells: list[str]) -> bool:
    keys = KNOWN.intersection(map(key_of, cells))
    return "name" in keys and len(keys) > 1 and not any(map(is_number, cells))


def sheet_source(sheet: Sheet, file: str, faults: list[Fault]) -> Source:
    if not roster_fit(sheet.rows):
        raise BadLine("no row of headings found; one row must name the stats, as in `name,miniatures,attack`", 1)
    if sheet.rows[_MOST_ROWS:]:
        raise BadLine(f"{len(sheet.rows):,} rows is over the limit of {MOST_LINES:,}", sheet.rows[_MOST_ROWS][0])
    for line, cells in sheet.rows:
        if any(cells[_MOST_COLUMNS:]):
            raise BadLine(f"this row is over the limit of {_MOST_COLUMNS} columns", line)
    roster = _Roster(sheet, faults)
    return Source(file, {"units": roster.units()}, lambda: roster.lines, file_warnings(sheet.warning))


def _says_nothing(cell: object) -> bool:
    """A column of tick boxes or of zeros is filled on every row."""
    return is_dash(cell) or str(cell).casefold() in ("false", "no", "0")


def _with_aura(stats: _Stats) -> _Stats:
    aura = {key.removeprefix("aura_"): stats.pop(key) for key in list(stats) if key.startswith("aura_")}
    return stats | ({"aura": aura} if aura else {})


class _Roster:
    def __init__(self, sheet: Sheet, faults: list[Fault]) -> None:
        rows = [(line, cells[:_MOST_COLUMNS]) for line, cells in sheet.rows]
        top = max(range(len(rows[:_TOP])), key=lambda n: (_fit(rows[n][1]), sum(map(bool, rows[n][1]))))
        self.faults, self.merged, self.headings = faults, sheet.merged, rows[top][1]
        self.lines: dict[Where, int] = {(): rows[top][0]}
        self.keys = list(map(key_of, self.headings))
        for line, cells in rows[:top]:
            if self._is_unit(cells):
                self._say(line, "this row has stats, but is above the headings; move it below them", "error")
        self.rows = [(line, cells) for line, cells in rows[top + 1 :] if self._is_body(line, cells)]
        by_column = [[cells[n] if n < len(cells) else "" for _, cells in self.rows] for n in range(len(self.keys))]
        self.columns = columns_of(self.headings, by_column, faults)
        self.has_names = "name" in self.columns.values()

    def _say(self, line: int, message: str, severity: str = "warning") -> None:
        self.lines["row", line] = line
        self.faults.append(Fault(("row", line), message, severity))

    def _is_unit(self, cells: list[str]) -> bool:
        """Rather than a title, which may have a number beside it."""
        stats = [is_number(cell) for key, cell in zip(self.keys, cells, strict=False) if cell and key in KNOWN]
        return sum(stats) > max(1, len(stats) / 2)

    def _is_body(self, line: int, cells: list[str]) -> bool:
        names = [cell for key, cell in zip(self.keys, cells, strict=False) if key == "name" and cell]
        if is_total(label := next(filter(None, [*names, *cells]), "")):
            self._say(line, f"`{label}` is read as a row of totals, not a unit")
            return False
        if not (cells == self.headings or (names and key_of(names[0]) == "name" and _is_headings(cells))):
            return True
        if any(cell and key_of(cell) != key for cell, key in zip(cells, self.keys, strict=False)):
            self._say(line, f"these headings differ from those on line {self.lines[()]}; use one set for all", "error")
        return False

    def _stats(self) -> list[tuple[int, _Stats]]:
        found = []
        for line, cells in self.rows:
            if any(cells[len(self.headings) :]):
                message = "this row has more cells than there are headings; put a cell that holds a comma in quotes"
                self._say(line, message, "error")
            own = {place: cells[place] if place < len(cells) else "" for place in self.columns}
            named = any(own[place] for place, key in self.columns.items() if key == "name")
            stats = {}
            for place, key in sorted(self.columns.items()):
                # A unit's cells are often merged down over its weapons' rows, and say nothing of those.
                cell = own[place] or (self.merged.get((line, place), "") if named else "")
                if trouble := formula_trouble(cell):
                    self._say(line, f"`{key}` is {trouble}", "error")
                elif not is_blank(key, cell):
                    stats[key] = value_of(key, self.headings[place], cell)
            if stats:
                found.append((line, stats))
        return found

    def _is_weapon(self, stats: _Stats) -> bool:
        return self.has_names and "name" not in stats and WEAPON in stats and any(key in CORE for key in stats)

    def _is_option(self, stats: _Stats) -> bool:
        return self.has_names and "name" not in stats and OPTION in stats

    def _drop_strays(self, rows: list[tuple[int, _Stats]]) -> None:
        """On any other row, an option's cells are the designer's own notes."""
        for key in OF_AN_OPTION:
            strays = [line for line, stats in rows if not self._is_option(stats) and stats.pop(key, None)]
            if strays:
                self._say(strays[0], f"`{key}` is ignored here; an option has a row below its unit, with no unit name")

    def _drop_notes(self, rows: list[tuple[int, _Stats]]) -> None:
        for key in [key for key in self.columns.values() if key in OPTIONAL and key not in (WEAPON, *OF_AN_OPTION)]:
            if found := not_the_rule(key, [(line, stats[key]) for line, stats in rows if key in stats]):
                self._say(found[0], f"the column `{key}` is read as notes, and is ignored: the rule {found[1]}")
                for _, stats in rows:
                    stats.pop(key, None)

    def units(self) -> list[_Stats]:
        rows = self._stats()
        self._drop_strays(rows)
        if not any(self._is_weapon(s) or self._is_option(s) for _, s in rows):  # they show it was written for the rules
            self._drop_notes(rows)
        units: list[_Stats] = []
        labelled = False
        several = sum(key in CORE for key in self.columns.values()) > 1
        for (line, stats), (_, below) in zip(rows, [*rows[1:], (0, {})], strict=False):
            if self._is_option(stats):
                self._add_option(units, line, stats)
            elif self._is_weapon(stats):
                self._add_weapon(units, line, stats)
            elif "name" not in stats and not any(key in CORE for key in stats):
                if stats:
                    self._say(line, "this row has no unit name and no dice, so it is ignored")
            elif stats.keys() <= _LOOKS and several and not self._is_weapon(below):
                self._say(line, f"`{stats['name'][:40]}` has no stats, so it is read as a title")
            else:
                if (label := stats.pop(WEAPON, None)) and not labelled:
                    labelled = True
                    self._say(
                        line,
                        f"the `weapon` cell on a unit's own row, as `{label[:40]}` here, is only a label: the row's "
                        "stats are the unit's own. To add a weapon, give it a row below with no unit name",
                    )
                self._add_unit(units, line, stats)
        return units

    def _add_unit(self, units: list[_Stats], line: int, stats: _Stats) -> None:
        self.lines[where := ("units", len(units))] = line
        if self.has_names and "name" not in stats:
            cure = "name the unit or its `weapon`," if WEAPON in self.columns.values() else "name the unit"
            self.faults.append(Fault(where, f"this row has stats but no name; {cure} or remove the row"))
        units.append(_with_aura(stats))

    def _add_option(self, units: list[_Stats], line: int, stats: _Stats) -> None:
        name, weapon = stats.pop(OPTION), stats.pop(WEAPON, None)
        if not units:
            self._say(line, f"the option `{name[:40]}` has no unit above it", "error")
            return
        options = units[-1].setdefault("options", [])
        self.lines["units", len(units) - 1, "options", len(options)] = line
        stats = {key: cell for key, cell in stats.items() if not _says_nothing(cell)}
        if weapon and stats.keys() & {"attack", "attack_each"}:
            own = {key: stats.pop(key) for key in list(stats) if key in kinds(Weapon)}
            stats["weapons"] = [{"name": weapon, **own}]
        options.append({"name": name, **_with_aura(stats)})

    def _add_weapon(self, units: list[_Stats], line: int, stats: _Stats) -> None:
        name = stats.pop(WEAPON)
        if not units:
            self._say(line, f"the weapon `{name[:40]}` has no unit above it", "error")
            return
        for key in [key for key in stats if key not in kinds(Weapon)]:
            if not _says_nothing(stats.pop(key)):
                self._say(line, f"a weapon has no `{key}`; put it on the row of its unit", "error")
        weapons = units[-1].setdefault("weapons", [])
        self.lines["units", len(units) - 1, "weapons", len(weapons)] = line
        weapons.append({"name": name, **stats})
