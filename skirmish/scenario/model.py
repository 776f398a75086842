"""A scenario as frozen classes. Each field is a key of the file, and carries the kind of value it takes."""

import math
from functools import cached_property
from typing import Any

from attrs import Factory, evolve, field, fields, frozen

from skirmish.limits import (
    HIGHEST_CAP,
    MOST_CORNERS,
    MOST_LINES,
    MOST_MINIATURES,
    MOST_OBJECTIVES,
    MOST_PIECES,
    MOST_SEGMENTS,
    MOST_UNITS,
    MOST_WEAPONS,
)
from skirmish.scenario import values as v
from skirmish.words import same_name

FORMAT = 1
LONGEST_SIDE = 240
ROUNDS_TO_THE_FINISH = 100

EDGES = ("south", "north", "west", "east")
ORDERS = ("wounded-first", "healthiest-first", "listed", "random")
STANCES = ("balanced", "aggressive", "cautious", "hold")
COMMANDERS = ("veteran", "rush", "random", "marshal")
TERRAIN_KINDS = {  # cover, sight, going
    "building": (2, "blocks", "impassable"),
    "rocks": (2, "blocks", "impassable"),
    "house": (2, "screens", "difficult"),
    "wall": (2, "clear", "difficult"),
    "ruin": (2, "clear", "difficult"),
    "hedge": (1, "clear", "difficult"),
    "wood": (1, "screens", "difficult"),
    "water": (0, "clear", "deep"),
    "marsh": (0, "clear", "difficult"),
    "road": (0, "clear", "open"),
    "bridge": (0, "clear", "open"),
    "hill": (0, "screens", "open"),
    "door": (0, "screens", "open"),
    "window": (1, "clear", "impassable"),
}
_TALL_KINDS = ("building", "house", "wood")

Point = tuple[float, float]

_DICE = v.Whole(0, 99)
_PLACE = v.Length(-1000, 1000)
_SIZE = v.Length(0.01, 1000)
_REACH = v.Length(0, 10_000)
_POINT = v.Row(("x", "y"), (_PLACE, _PLACE))
_POINTS = v.Number(0, 1_000_000, hundredths=True)
_RECT = v.Row(("x", "y", "width", "depth"), (_PLACE, _PLACE, _SIZE, _SIZE))
_POLYGON = v.Several(_POINT, "corners", 3, MOST_CORNERS)
_DAMAGE = v.Whole(1, 99)
_IGNORES = v.Several(v.Choice(("range", "cover")), "kinds of dice", 0, 2)


@frozen(kw_only=True)
class Table:
    width: float = v.key(v.Length(1, LONGEST_SIDE), 48.0)
    depth: float = v.key(v.Length(1, LONGEST_SIDE), 36.0)
    mat: str | None = v.key(v.Name(), None)
    image: str | None = v.key(v.Text(), None)


@frozen(kw_only=True)
class Rules:
    """The house rules."""

    cap: int = v.key(v.Whole(1, HIGHEST_CAP), 10)
    range_step: float = v.key(v.Length(0.01, 1_000_000, hundredths=True), 6.0)
    cover: str = v.key(v.Choice(("sum", "best")), "sum")
    melee_hits: str = v.key(v.Choice(("dice", "faces")), "dice")
    agility: str = v.key(v.Choice(("as-written", "inverted")), "as-written")
    passes: bool = v.key(v.Flag(), False)
    support: str = v.key(v.Choice(("full", "one", "none")), "full")
    losses: str = v.key(v.Choice(("wounds", "cost")), "wounds")

    def agility_dice(self, agility: int) -> int:
        return max(1, 7 - agility) if self.agility == "inverted" else agility


@frozen(kw_only=True)
class Terrain:
    """One piece. `cover`, `sight`, `going` and `height` are None where the kind decides."""

    kind: str = v.key(v.Choice(tuple(TERRAIN_KINDS)))
    name: str | None = v.key(v.Name(), None)
    rect: tuple[float, float, float, float] | None = v.key(_RECT, None)
    angle: float = v.key(v.Number(-360, 360), 0)
    circle: tuple[float, float, float] | None = v.key(v.Row(("x", "y", "radius"), (_PLACE, _PLACE, _SIZE)), None)
    polygon: tuple[Point, ...] | None = v.key(_POLYGON, None)
    line: tuple[Point, ...] | None = v.key(v.Several(_POINT, "points", 2, MOST_SEGMENTS + 1), None)
    thickness: float = v.key(v.Length(0.01, 100), 0.2)
    cover: int | None = v.key(_DICE, None)
    sight: str | None = v.key(v.Choice(("clear", "screens", "blocks")), None)
    going: str | None = v.key(v.Choice(("open", "difficult", "deep", "impassable")), None)
    height: int | None = v.key(v.Whole(1, 9), None)

    @property
    def effects(self) -> tuple[int, str, str]:
        """The cover, sight and going that apply."""
        cover, sight, going = TERRAIN_KINDS[self.kind]
        return cover if self.cover is None else self.cover, self.sight or sight, self.going or going

    @property
    def levels(self) -> int:
        """The height that applies."""
        return self.height or (2 if self.kind in _TALL_KINDS else 1)

    @property
    def label(self) -> str:
        return self.name or self.kind


@frozen(kw_only=True)
class Objective:
    at: Point = v.key(_POINT)
    name: str = v.key(v.Name(), "")
    kind: str = v.key(v.Choice(("hold", "exit", "loot")), "hold")
    radius: float = v.key(v.Length(0, 1000), Factory(lambda own: 1.0 if own.kind == "loot" else 3.0, takes_self=True))
    points: float = v.key(_POINTS, 1)
    scored: str = v.key(v.Choice(("each-round", "end")), "each-round")
    force: str | None = v.key(v.Name(), None)
    units: tuple[str, ...] = v.key(v.Several(v.Name(), "names", 0, 2 * MOST_UNITS), ())


@frozen(kw_only=True)
class Weapon:
    """Something to shoot with. `range` and `ammo` are None when unlimited."""

    name: str = v.key(v.Name())
    attack: int = v.key(_DICE, 0)
    attack_each: int = v.key(_DICE, 0)
    range: float | None = v.key(_REACH, None)
    pierce: int = v.key(_DICE, 0)
    damage: int = v.key(_DAMAGE, 1)
    ignores: tuple[str, ...] = v.key(_IGNORES, ())
    min_range: float = v.key(_REACH, 0.0)
    indirect: bool = v.key(v.Flag(), False)
    heavy: bool = v.key(v.Flag(), False)
    ammo: int | None = v.key(_DICE, None)


@frozen(kw_only=True)
class Aura:
    """What a unit gives to other friends within the radius."""

    radius: float = v.key(_REACH, 0.0)
    attack: int = v.key(_DICE, 0)
    melee: int = v.key(_DICE, 0)
    defence: int = v.key(_DICE, 0)
    fear: int = v.key(v.Whole(0, 12), 0)

    @property
    def gives(self) -> bool:
        return bool(self.attack or self.melee or self.defence or self.fear)


@frozen(kw_only=True)
class Unit:
    """A stat line. `range` is None when unlimited; `melee` and `melee_each` are None when absent."""

    name: str = v.key(v.Name(), "")
    count: int = v.key(v.Whole(0, MOST_UNITS), 1)
    miniatures: int = v.key(v.Whole(1, MOST_MINIATURES), 1)
    attack: int = v.key(_DICE, 0)
    attack_each: int = v.key(_DICE, 0)
    melee: int | None = v.key(_DICE, None)
    melee_each: int | None = v.key(_DICE, None)
    defence: int = v.key(_DICE, 0)
    agility: int = v.key(v.Whole(1, 10, " (lower is better, and a unit with 0 could never be hit)"), 2)
    wounds: int | tuple[int, ...] = v.key(v.OneOrSeveral(v.Several(v.Whole(1, 99), "wounds", 1, MOST_MINIATURES)), 1)
    names: tuple[str, ...] = v.key(v.Several(v.Name(), "names", 0, MOST_MINIATURES), ())
    move: float = v.key(_REACH, 6.0)
    range: float | None = v.key(_REACH, None)
    base: float = v.key(v.Base(0.1, 12), 1.0)
    order: str = v.key(v.Choice(ORDERS), "wounded-first")
    fear: int | None = v.key(v.Whole(3, 12), None)
    vital: bool = v.key(v.Flag(), False)
    stance: str = v.key(v.Choice(STANCES), "balanced")
    cost: float | None = v.key(v.Number(0, 1_000_000), None)
    most: int | None = v.key(v.Whole(0, 9999), None)
    at: Point | None = v.key(_POINT, None)
    pierce: int = v.key(_DICE, 0)
    damage: int = v.key(_DAMAGE, 1)
    ignores: tuple[str, ...] = v.key(_IGNORES, ())
    min_range: float = v.key(_REACH, 0.0)
    indirect: bool = v.key(v.Flag(), False)
    heavy: bool = v.key(v.Flag(), False)
    ammo: int | None = v.key(_DICE, None)
    armour: int = v.key(v.Whole(0, 5), 0)
    charge: int = v.key(_DICE, 0)
    flies: bool = v.key(v.Flag(), False)
    hidden: bool = v.key(v.Flag(), False)
    arrives: int = v.key(v.Whole(1, 1000), 1)
    arrives_on: int | None = v.key(v.Whole(3, 12), None)
    bounty: float = v.key(_POINTS, 0)
    figure: str | None = v.key(v.Name(), None)
    image: str | None = v.key(v.Text(), None)
    aura: Aura = v.key(v.Section(Aura), Aura())
    weapons: tuple[Weapon, ...] = v.key(v.Sections(Weapon, "weapons", MOST_WEAPONS - 1), ())

    @property
    def arms(self) -> tuple[Weapon, ...]:
        """All of its weapons. The first is its own stats, and has no name."""
        own = {key.name: getattr(self, key.name) for key in fields(Weapon) if key.name != "name"}
        return Weapon(name="", **own), *self.weapons

    @property
    def in_reserve(self) -> bool:
        """Whether it starts off the table."""
        return self.arrives > 1 or self.arrives_on is not None

    @property
    def melee_dice(self) -> tuple[int, int]:
        """Melee dice for the unit, and for each miniature."""
        if self.melee is None and self.melee_each is None:
            return self.attack, self.attack_each
        return self.melee or 0, self.melee_each or 0

    @property
    def wounds_each(self) -> tuple[int, ...]:
        return (self.wounds,) * self.miniatures if isinstance(self.wounds, int) else self.wounds

    @property
    def radius(self) -> float:
        """The radius of the unit's tray."""
        if self.miniatures == 1:
            return self.base / 2
        return math.floor(self.base * (0.55 * math.sqrt(self.miniatures) + 0.25) * 100 + 0.5 + 1e-9) / 100

    def copies(self) -> tuple["Unit", ...]:
        if self.count == 1:
            return (self,)
        return tuple(evolve(self, name=f"{self.name} {copy + 1}", count=1) for copy in range(self.count))

    def miniature_name(self, miniature: int) -> str:
        return self.names[miniature] if miniature < len(self.names) else f"#{miniature + 1}"


@frozen(kw_only=True)
class Force:
    name: str = v.key(v.Name(), "")
    colour: str | None = v.key(v.Colour(), None)
    edge: str | None = v.key(v.Choice(EDGES), None)
    points: float = v.key(_POINTS, 0)
    commander: str = v.key(v.Choice(COMMANDERS), "veteran")
    zone: tuple[float, float, float, float] | tuple[Point, ...] | None = v.key(v.Area(_RECT, _POLYGON), None)
    budget: float | None = v.key(v.Number(0, 100_000_000), None)
    breaks_at: float | None = v.key(v.Share(0.01, 1), None)
    units: tuple[Unit, ...] = v.key(v.Sections(Unit, "units", MOST_LINES), ())

    @property
    def cost(self) -> float | None:
        """The total for the units that it fields, or None if one of them has no cost."""
        fielded = [unit for unit in self.units if unit.count]
        if any(unit.cost is None for unit in fielded):
            return None
        return round(math.fsum(unit.count * (unit.cost or 0) for unit in fielded), 6)


@frozen(kw_only=True)
class Expectation:
    measure: str = v.key(v.Choice(("wins", "draws", "timeouts", "rounds", "survives")))
    force: str | None = v.key(v.Name(), None)
    unit: str | None = v.key(v.Name(), None)
    between: tuple[float, float] = v.key(v.Row(("low", "high"), (v.Share(0, 1000), v.Share(0, 1000))))
    set: tuple[tuple[str, Any], ...] = v.key(v.Changes(), ())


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


@frozen(cache_hash=True)
class Training:
    """What a drill has taught the commanders: each force's weights, and where those of each unit and objective are."""

    weights: tuple[bytes, bytes]
    slots: tuple[tuple[str, int], ...]


@frozen(kw_only=True)
class Scenario:
    format: int = v.key(v.Whole(1, FORMAT, "; a later format needs a newer Skirmish"), FORMAT)
    name: str = v.key(v.Name(), "")
    description: str = v.key(v.Text(), "")
    rounds: int | None = v.key(v.Whole(1, 1000), None)
    deployment: str = v.key(v.Choice(("chosen", "edges", "random", "contact")), "chosen")
    first: str | None = v.key(v.Name(), None)
    table: Table = v.key(v.Section(Table), Table())
    rules: Rules = v.key(v.Section(Rules), Rules())
    terrain: tuple[Terrain, ...] = v.key(v.Sections(Terrain, "terrain pieces", MOST_PIECES), ())
    objectives: tuple[Objective, ...] = v.key(v.Sections(Objective, "objectives", MOST_OBJECTIVES), ())
    forces: tuple[Force, ...] = v.key(v.Sections(Force, "forces", 2), ())
    expect: tuple[Expectation, ...] = v.key(v.Sections(Expectation, "expectations", 256), ())
    training: Training | None = field(default=None, repr=False)  # no file holds it

    @property
    def round_limit(self) -> int:
        return self.rounds or ROUNDS_TO_THE_FINISH

    @property
    def costs(self) -> dict[str, float | None]:
        return {force.name: force.cost for force in self.forces}

    def fielded(self) -> tuple[Fielded, ...]:
        """Every unit on the table, copies included, in listed order."""
        return self._fielded

    @cached_property
    def _fielded(self) -> tuple[Fielded, ...]:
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
