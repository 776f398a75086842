"""What a faction fields in one role: its lines as the mission changes them, in a list that is legal there."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from attrs import evolve

from skirmish.errors import ScenarioError, SkirmishError
from skirmish.scenario.files.document import Fault, structure, unstructure
from skirmish.scenario.files.overlays import Overlay, get
from skirmish.scenario.games.catalogue import Way, lists_of
from skirmish.scenario.games.model import Limit, Mission
from skirmish.scenario.model import Force, Unit
from skirmish.words import listing, same_name

Pick = tuple[int, tuple[str, ...]]  # a line's place, and the options that it takes
Choice = Mapping[Pick, int]


class NoLegalList(SkirmishError):
    """The limits and the budget cannot all be met."""


def pick_of(place: int, unit: Unit) -> Pick:
    return place, tuple(option.name for option in unit.taken)


def spelled_out(units: Mapping[str, int]) -> str:
    return ", ".join(f"{copies} × {name}" for name, copies in sorted(units.items(), key=lambda each: -each[1]))


class Muster:
    """`limits` is None where only the budget applies to a list as it is written."""

    def __init__(self, faction: Force, mission: Mission, side: int, limits: Sequence[Limit] | None) -> None:
        self.faction, self._limits, self._own = faction, limits, mission.roles[side].own
        self.lines, self._origins = list(faction.units), list(range(len(faction.units)))
        self._counted, self._equipped = set[int](), set[int]()  # the lines whose `count` or `takes` the mission sets
        names = {same_name(line.name) for line in faction.units}
        changes = [each for each in mission.roles[side].changes if same_name(changed_line(each)) in names]
        if changes:
            self._change(changes, mission, side)

    def _change(self, changes: list[dict[str, object]], mission: Mission, side: int) -> None:
        overlay, faults = Overlay(list(map(unstructure, self.lines)), changes), list[Fault]()
        force = structure(Force, {"units": overlay.units}, faults)
        if force is None or faults:
            listed = get(get(mission.source.document, "forces")[side], "units")
            places = (overlay.origin(fault.where) for fault in faults)
            wheres = [() if theirs else ("units", listed.index(changes[int(at[1])]), *at[2:]) for theirs, at in places]
            located = (evolve(f, where=("forces", side, *where)) for f, where in zip(faults, wheres, strict=True))
            raise ScenarioError(map(mission.source.problem, located))
        self.lines = list(force.units)
        self._origins = [int(overlay.origin(("units", place))[1][1]) for place in range(len(self.lines))]
        for place, line in enumerate(self.lines):
            if not overlay.origin(("units", place, "count"))[0] or self._origins.count(self._origins[place]) > 1:
                self._counted.add(place)
                self.lines[place] = evolve(line, most=line.count, least=min(line.least, line.count))
            if not overlay.origin(("units", place, "takes"))[0]:
                self._equipped.add(place)

    @property
    def written(self) -> Choice:
        return {pick_of(place, line): line.count for place, line in enumerate(self.lines) if line.count}

    def adopted(self, choice: Choice) -> Choice:
        """Another list of the faction's, as the mission would change it if it were the one written down."""
        adopted = Counter[Pick]()
        for place, line in enumerate(self.lines):
            copies = [takes for (n, takes), count in choice.items() if n == self._origins[place] for _ in range(count)]
            if place in self._counted:
                copies = [*copies, *[line.takes] * line.count][: line.count]
            adopted.update(pick_of(place, line if place in self._equipped else evolve(line, takes=t)) for t in copies)
        return adopted

    def _unit(self, pick: Pick) -> Unit:
        line = self.lines[pick[0]]
        return line if pick == pick_of(pick[0], line) else evolve(line, takes=pick[1])

    def cost(self, choice: Choice) -> float | None:
        """With the mission's own units."""
        return Force(units=(*(evolve(self._unit(pick), count=n) for pick, n in choice.items()), *self._own)).cost

    def titles(self, choice: Choice) -> dict[str, int]:
        return {self._unit(pick).title: copies for pick, copies in choice.items()}

    def legal(self, choice: Choice, budget: float | None, tries: int = 200) -> tuple[Choice, str | None]:
        """The list itself, or the nearest that is legal, with what was wrong. Raises NoLegalList."""
        cost = self.cost(choice)
        budget = math.inf if budget is None or cost is None else budget
        is_over = (cost or 0) > budget + 1e-6
        if self._limits is None and not is_over:
            return choice, None
        picks = sorted(
            {*choice, *(pick for place in range(len(self.lines)) for pick in self._spares(place, budget))},
            key=lambda pick: (same_name(self._unit(pick).title), pick),  # so that the order of rows cannot matter
        )
        ways = {n: Way(0, pick[0], _within_bounds(self._unit(pick))) for n, pick in enumerate(picks)}
        costs = [way.unit.equipped.cost or 0 for way in ways.values()]
        lists = lists_of(ways, self._limits or (), costs, budget - (self.cost({}) or 0))
        wanted = {picks.index(pick): copies for pick, copies in choice.items()}
        faults = [f"costs {cost:,.10g}, over the budget of {budget:,.10g}"] if is_over else []
        faults += (f"has {quota.count(wanted)} where it needs {quota}" for quota in lists.broken_by(wanted))
        if not (choice or faults):
            faults.append("is empty")
        if not faults:
            return choice, None
        if conflict := lists.conflict():
            raise NoLegalList(cannot_meet(self.faction, conflict, self._limits or ()))
        return {picks[n]: copies for n, copies in lists.nearest(wanted, tries)}, listing(faults, "and")

    def _spares(self, place: int, budget: float) -> list[Pick]:
        """What may be bought to mend a list."""
        line = self.lines[place]
        if line.cost is None and budget < math.inf:
            return []
        useful = [(option.name,) for option in line.options if option.keywords or option.cost < 0]
        return [pick_of(place, line), *((place, takes) for takes in ((), *useful))]

    def units(self, choice: Choice) -> tuple[Unit, ...]:
        """Every line keeps its name, fielded or not, as a special may summon it."""
        units = []
        for place, line in enumerate(self.lines):
            own = {pick: copies for pick, copies in sorted(choice.items()) if pick[0] == place}
            usual = pick_of(place, line) if pick_of(place, line) in own or not own else (place, ())
            units.append(evolve(self._unit(usual), count=own.pop(usual, 0)))
            units += (evolve(self._unit(pick), name=self._unit(pick).title, count=n) for pick, n in own.items())
        return (*units, *self._own)


def _within_bounds(line: Unit) -> Unit:
    """A list is not padded with a unit that is free."""
    return evolve(line, most=max(line.count, line.least, 1)) if line.cost == 0 and line.most is None else line


def changed_line(entry: object) -> str:
    return str(get(entry, "replaces") or get(entry, "name") or "")


def cannot_meet(faction: Force, conflict: Sequence[str], limits: Sequence[Limit]) -> str:
    absent = [limit.keyword for limit in limits if limit.least and not limit.counts_any_of(faction)]
    reason = f"; none of its units has the keyword {absent[0]}" if absent else ""
    return f"no list of {faction.name} can meet {listing(conflict or ['the limits'], 'and')}{reason}"
