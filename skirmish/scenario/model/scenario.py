"""Forces, and the scenario that holds everything."""

import math
from functools import cached_property
from typing import TYPE_CHECKING, Any

from attrs import field, frozen

from skirmish.limits import (
    MOST_DEFINITIONS,
    MOST_LINES,
    MOST_OBJECTIVES,
    MOST_PIECES,
    MOST_TRIGGERS,
)
from skirmish.scenario import values as v
from skirmish.scenario.model.kinds import (
    POINTS,
    SPECIALS,
    ZONE,
    Zone,
)
from skirmish.scenario.model.specials import Special, Trigger
from skirmish.scenario.model.table import Objective, Rules, Table, Terrain
from skirmish.scenario.model.units import Unit
from skirmish.words import same_name

if TYPE_CHECKING:
    from skirmish.scenario.specials.rulebook import Rulebook

FORMAT = 1
ROUNDS_TO_THE_FINISH = 100
EDGES = ("south", "north", "west", "east")
COMMANDERS = ("veteran", "rush", "random", "marshal")


@frozen(kw_only=True)
class Force:
    name: str = v.key(v.Name(), "", about="A name.")
    colour: str | None = v.key(v.Colour(), None, about='A name such as "crimson", or "#b03a2e".')
    edge: str | None = v.key(v.Choice(EDGES), None, about="The table edge on which the force deploys.")
    points: float = v.key(POINTS, 0, label="Head start", about="Starting points: a par for the other force to beat.")
    commander: str = v.key(v.Choice(COMMANDERS), "veteran", about="Who plays the force.")
    zone: Zone | None = v.key(ZONE, None, about="Where the force deploys: [x, y, width, depth], or a list of corners.")
    budget: float | None = v.key(v.Number(0, 100_000_000), None, about="The most that the force's units may cost.")
    breaks_at: float | None = v.key(
        v.Share(0.01, 1), None, about='The force loses once it has lost this share of its strength, as in "50%".'
    )
    specials: tuple[str, ...] = v.key(SPECIALS, (), about="Special rules for each of its units.")
    units: tuple[Unit, ...] = v.key(v.Sections(Unit, "units", MOST_LINES), (), about="The force's stat lines.")
    definitions: tuple[Special, ...] = v.key(
        v.Sections(Special, "definitions", MOST_DEFINITIONS), (), about="The special rules that its roster defines."
    )

    @property
    def lines(self) -> list[Unit]:
        """With the options that they take."""
        return [unit.equipped for unit in self.units]

    @property
    def cost(self) -> float | None:
        """The total for the units that it fields, or None if one of them has no cost."""
        fielded = [unit for unit in self.lines if unit.count]
        if any(unit.cost is None for unit in fielded):
            return None
        return round(math.fsum(unit.count * (unit.cost or 0) for unit in fielded), 6)


@frozen(kw_only=True)
class Expectation:
    measure: str = v.key(
        v.Choice(("wins", "draws", "timeouts", "rounds", "survives")),
        about="A share of battles, or the mean number of rounds.",
    )
    force: str | None = v.key(v.Name(), None, about="The force to which this applies.")
    unit: str | None = v.key(v.Name(), None, about="The unit that survives, as Force.Unit.")
    between: tuple[float, float] = v.key(
        v.Row(("low", "high"), (v.Share(0, 1000), v.Share(0, 1000))), about="[low, high] for the measure."
    )
    set: tuple[tuple[str, Any], ...] = v.key(
        v.Changes(),
        (),
        label="If changed",
        about='Changes for this expectation only, as in { "Red.commander" = "rush" }.',
    )


def stem_of(name: str) -> str:
    """A copy's name without its number. Copies that are split up to be changed singly still answer to it."""
    stem, _, number = name.rpartition(" ")
    return stem if stem and number.isdigit() else name


@frozen
class Fielded:
    """One unit on the table: a single copy of the `entry`th stat line of force number `side`."""

    address: str
    side: int
    entry: int
    copy: int
    unit: Unit
    summoned: bool = False


@frozen(cache_hash=True)
class Training:
    """What a drill has taught the commanders: each force's weights, and where those of each unit and objective are."""

    weights: tuple[bytes, bytes]
    slots: tuple[tuple[str, int], ...]


@frozen(kw_only=True)
class Scenario:
    format: int = v.key(
        v.Whole(1, FORMAT, "; a later format needs a newer Skirmish"), FORMAT, about="The version of the file format."
    )
    name: str = v.key(v.Name(), "", about="A name.")
    description: str = v.key(v.Text(), "", about="A few sentences for the scenario picker.")
    rounds: int | None = v.key(
        v.Whole(1, 1000), None, about="The round limit. Without it, the forces fight to the finish."
    )
    deployment: str = v.key(
        v.Choice(("chosen", "edges", "random", "contact")), "chosen", about="How units with no `at` are placed."
    )
    first: str | None = v.key(
        v.Name(),
        None,
        label="Goes first",
        about="The force that goes first in round one. Without it, a fair roll decides.",
    )
    table: Table = v.key(v.Section(Table), Table(), about="The table's size, in inches, and its look.")
    rules: Rules = v.key(v.Section(Rules), Rules(), about="House rules.")
    terrain: tuple[Terrain, ...] = v.key(
        v.Sections(Terrain, "terrain pieces", MOST_PIECES), (), about="Terrain pieces."
    )
    objectives: tuple[Objective, ...] = v.key(
        v.Sections(Objective, "objectives", MOST_OBJECTIVES),
        (),
        about="Places to hold or to leave the table by, and loot to carry off.",
    )
    specials: tuple[Special, ...] = v.key(
        v.Sections(Special, "specials", MOST_DEFINITIONS),
        (),
        about="Special rules of your own. Tables with one name are the parts of one rule.",
    )
    triggers: tuple[Trigger, ...] = v.key(
        v.Sections(Trigger, "triggers", MOST_TRIGGERS), (), about="What happens at the start or the end of a round."
    )
    forces: tuple[Force, ...] = v.key(v.Sections(Force, "forces", 2), (), about="The two forces.")
    expect: tuple[Expectation, ...] = v.key(
        v.Sections(Expectation, "expectations", 256), (), about="What `skirmish test` checks."
    )
    training: Training | None = field(default=None, repr=False)  # no file holds it

    @property
    def round_limit(self) -> int:
        return self.rounds or ROUNDS_TO_THE_FINISH

    @property
    def costs(self) -> dict[str, float | None]:
        return {force.name: force.cost for force in self.forces}

    def fielded(self) -> tuple[Fielded, ...]:
        """Every unit, copies included, in listed order. Those that may be summoned follow their line's own."""
        return self._fielded

    def mustered(self) -> tuple[Fielded, ...]:
        """Those that need no summons."""
        return self._mustered

    @cached_property
    def rulebook(self) -> "Rulebook":
        from skirmish.scenario.specials.binding import rulebook_of

        return rulebook_of(self)

    @cached_property
    def _fielded(self) -> tuple[Fielded, ...]:
        return tuple(sorted((*self._mustered, *self.rulebook.spares), key=lambda each: (each.side, each.entry)))

    @cached_property
    def _mustered(self) -> tuple[Fielded, ...]:
        return tuple(
            Fielded(f"{force.name}.{unit.name}", side, entry, copy, unit)
            for side, force in enumerate(self.forces)
            for entry, line in enumerate(force.units)
            for copy, unit in enumerate(line.copies())
        )

    def is_chosen(self, each: Fielded) -> bool:
        """Whether its force chooses where it starts."""
        return self.deployment == "chosen" and each.unit.at is None and not each.unit.in_reserve

    def side_of(self, force: str | None) -> int | None:
        names = [same_name(each.name) for each in self.forces]
        return names.index(same_name(force)) if force and same_name(force) in names else None

    def edge_of(self, side: int) -> str:
        """The force's own edge. A default gives way if the other force has chosen it."""
        taken = self.forces[1 - side].edge == EDGES[side]
        return self.forces[side].edge or EDGES[1 - side if taken else side]

    def named(self, name: str, force: str | None = None) -> tuple[Fielded, ...]:
        """The units that `Unit` or `Force.Unit` means. A stat line's name means all of its copies."""
        wanted, side = same_name(name), self.side_of(force)
        found = []
        for each in self.fielded():
            owner = self.forces[each.side]
            names = {each.unit.name, owner.units[each.entry].name}
            names |= {stem_of(each.unit.name)} - {line.name for line in owner.units}
            spellings = names | {f"{owner.name}.{own}" for own in names}
            if side in (None, each.side) and wanted in map(same_name, spellings):
                found.append(each)
        return tuple(found)

    def may_score(self, objective: Objective) -> tuple[Fielded, ...]:
        """The units to which an objective is open."""
        if objective.units:
            return tuple(dict.fromkeys(each for name in objective.units for each in self.named(name, objective.force)))
        return tuple(each for each in self.fielded() if self.side_of(objective.force) in (None, each.side))
