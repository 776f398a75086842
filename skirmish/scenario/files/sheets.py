"""A spreadsheet saved as CSV, read as a roster: a row for each unit, and below it one for each further weapon."""

import csv
import io
import re
from typing import Any

from skirmish.scenario.files.columns import CORE, OPTIONAL, WEAPON, columns_of, is_blank, key_of, not_the_rule, value_of
from skirmish.scenario.files.document import Fault, Where, kinds
from skirmish.scenario.files.source import Source, refusal
from skirmish.scenario.model import Weapon
from skirmish.scenario.values import plain_key

_Rows = list[tuple[int, list[str]]]  # each with the line on which it starts
_Stats = dict[str, Any]
_TOTALS = ("total", "totals", "subtotal", "grand_total", "sum")
_LOOKS = {"name", "figure", "image", WEAPON}


def sheet_source(text: str, file: str, faults: list[Fault]) -> Source:
    (heading_line, headings), *rows = _from_headings(text, file)
    sheet = _Sheet(headings, faults)
    sheet.lines[()] = heading_line
    units = sheet.units(rows)
    stray = {place for _, cells in rows for place, cell in enumerate(cells[: len(headings)]) if cell}
    for place in sorted(stray):
        if not headings[place]:
            faults.append(Fault((), f"column {place + 1} has no heading, and is ignored", "warning"))
    return Source(file, {"units": units}, lambda: sheet.lines)


class _Sheet:
    def __init__(self, headings: list[str], faults: list[Fault]) -> None:
        self.headings, self.faults = headings, faults
        self.columns = columns_of(headings, faults)
        self.has_names = "name" in self.columns.values()
        self.lines: dict[Where, int] = {}

    def _say(self, line: int, message: str, severity: str = "warning") -> None:
        self.lines["row", line] = line
        self.faults.append(Fault(("row", line), message, severity))

    def _stats(self, rows: _Rows) -> list[tuple[int, _Stats]]:
        found, repeated = [], list(map(plain_key, self.headings))
        for line, cells in rows:
            if list(map(plain_key, cells)) == repeated:
                continue
            if any(cells[len(self.headings) :]):
                message = "this row has more cells than there are headings; put a cell that holds a comma in quotes"
                self._say(line, message, "error")
            stats = {
                key: value_of(key, self.headings[place], cells[place])
                for place, key in self.columns.items()
                if place < len(cells) and not is_blank(key, cells[place])
            }
            if plain_key(str(stats.get("name", "")).rstrip(":")) in _TOTALS:
                self._say(line, f"`{stats['name']}` is read as a row of totals, not a unit")
            elif stats:
                found.append((line, stats))
        return found

    def _is_weapon(self, stats: _Stats) -> bool:
        return self.has_names and "name" not in stats and WEAPON in stats and any(key in CORE for key in stats)

    def _drop_notes(self, rows: list[tuple[int, _Stats]]) -> None:
        for key in [key for key in self.columns.values() if key in OPTIONAL and key != WEAPON]:
            if found := not_the_rule(key, [(line, stats[key]) for line, stats in rows if key in stats]):
                self._say(found[0], f"the column `{key}` is read as notes, and is ignored: the rule {found[1]}")
                for _, stats in rows:
                    stats.pop(key, None)

    def units(self, filled: _Rows) -> list[_Stats]:
        rows = self._stats(filled)
        if not any(self._is_weapon(stats) for _, stats in rows):  # those show that it was written for the rules
            self._drop_notes(rows)
        units: list[_Stats] = []
        labelled = False
        several = sum(key in CORE for key in self.columns.values()) > 1
        for (line, stats), (_, below) in zip(rows, [*rows[1:], (0, {})], strict=False):
            if self._is_weapon(stats):
                self._add_weapon(units, line, stats)
            elif "name" not in stats and not any(key in CORE for key in stats):
                if stats:
                    self._say(line, "this row has no unit name and no dice, so it is ignored")
            elif stats.keys() <= _LOOKS and several and not self._is_weapon(below):
                self._say(line, f"`{stats['name']}` has no stats, so it is read as a title")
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
        aura = {key.removeprefix("aura_"): stats.pop(key) for key in list(stats) if key.startswith("aura_")}
        units.append(stats | ({"aura": aura} if aura else {}))

    def _add_weapon(self, units: list[_Stats], line: int, stats: _Stats) -> None:
        name = stats.pop(WEAPON)
        if not units:
            self._say(line, f"the weapon `{name[:40]}` has no unit above it", "error")
            return
        for key in [key for key in stats if key not in kinds(Weapon)]:
            # A column of tick boxes or of zeros is filled on every row.
            if str(stats.pop(key)).casefold() not in ("false", "no", "0"):
                self._say(line, f"a weapon has no `{key}`; put it on the row of its unit", "error")
        weapons = units[-1].setdefault("weapons", [])
        self.lines["units", len(units) - 1, "weapons", len(weapons)] = line
        weapons.append({"name": name, **stats})


def _from_headings(text: str, file: str) -> _Rows:
    """The filled rows from the headings on, split by whichever separator finds the most stats in a row."""
    best: _Rows = []
    most, known, trouble = 0, {*CORE, *OPTIONAL}, None
    for separator in ",;\t":
        try:
            rows = _rows(text, separator)
        except _BadQuotes as error:
            rows, trouble = [], trouble or error.args[0]
        for place, (_, cells) in enumerate(rows[:50]):
            if (found := sum(key_of(cell) in known for cell in cells)) > most:
                best, most = rows[place:], found
    if trouble and most < 2:
        raise refusal(file, "a quotation mark opens a cell here and does not close it", trouble)
    if not best:
        raise refusal(file, "no row of headings found; one row must name the stats, as in `name,miniatures,attack`", 1)
    return best


class _BadQuotes(Exception):
    """Holds the line of the row that could not be split."""


def _rows(text: str, separator: str) -> _Rows:
    padded = re.sub(rf'" +(?={separator}|$)', '"', text, flags=re.MULTILINE)
    reader = csv.reader(io.StringIO(padded), delimiter=separator, skipinitialspace=True, strict=True)
    rows: _Rows = []
    line = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                rows.append((line, [cell.strip() for cell in cells]))
            line = reader.line_num + 1
    except csv.Error:
        raise _BadQuotes(line) from None
    return rows
