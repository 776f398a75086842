"""Stat lines."""

import math
from functools import reduce
from typing import Any

from attrs import evolve, field, fields, fields_dict, frozen

from skirmish.limits import (
    HIDING_DISTANCE,
    MOST_MINIATURES,
    MOST_OPTIONS,
    MOST_UNITS,
    MOST_WEAPONS,
)
from skirmish.scenario import values as v
from skirmish.scenario.model.kinds import (
    DICE,
    POINT,
    POINTS,
    REACH,
    SPECIALS,
    Point,
)
from skirmish.scenario.model.options import amount_of, with_option
from skirmish.words import inches, ordinal, same_name

CALLED = "called"
ORDERS = ("wounded-first", "healthiest-first", "listed", "random")
_COPIES = v.Whole(0, 9999)
_KEYWORDS = v.Listed(v.Name(), "keywords", 0, 64)
STANCES = ("balanced", "aggressive", "cautious", "hold")


@frozen(kw_only=True)
class Weapon:
    """Something to shoot with. `range` and `ammo` are None when unlimited."""

    name: str = v.key(v.Name(), about="A name.")
    attack: int = v.key(
        DICE, 0, label="Attack dice", about="Shooting dice for the unit as a whole, with this weapon.", better=1
    )
    attack_each: int = v.key(DICE, 0, about="Shooting dice for each living miniature.", better=1)
    range: float | None = v.key(REACH, None, about="The longest shot. Without it, there is no limit.", better=1)
    pierce: int = v.key(
        DICE,
        0,
        about="Lowers the target's armour. In a shot, what is left over removes dice from its `defence`.",
        better=1,
    )
    damage: int = v.key(v.Whole(1, 99), 1, about="Wounds that each hit costs.", better=1)
    ignores: tuple[str, ...] = v.key(
        v.Several(v.Choice(("range", "cover")), "kinds of dice", 0, 2),
        (),
        about="The kinds of defence dice that the target does not get.",
        better=1,
    )
    min_range: float = v.key(REACH, 0.0, label="Min. range", about="The shortest shot.", better=-1)
    indirect: bool = v.key(
        v.Flag(),
        False,
        about="Whether it may shoot a target that only a friend can see.",
        better=1,
        card="May shoot what any friend can see. Cover counts only from high ground, or a piece the target is in.",
    )
    heavy: bool = v.key(
        v.Flag(),
        False,
        about="Whether moving stops it from shooting in that activation.",
        better=-1,
        card="Cannot move and shoot.",
    )
    ammo: int | None = v.key(
        DICE, None, label="Shots", about="Shots in a battle. Without it, there is no limit.", better=1
    )
    specials: tuple[str, ...] = v.key(SPECIALS, (), about="Special rules for this weapon's attacks.")


def _as_in_a_weapon(name: str) -> Any:
    key = fields_dict(Weapon)[name]
    return field(default=key.default, metadata={"key": evolve(key.metadata["key"], page="Weapons", card="")})


@frozen(kw_only=True)
class Aura:
    """What a unit gives to other friends within the radius."""

    radius: float = v.key(REACH, 0.0, about="How near a friend must be.", better=1)
    attack: int = v.key(DICE, 0, about="Extra shooting dice.", better=1)
    melee: int = v.key(DICE, 0, about="Extra melee dice.", better=1)
    defence: int = v.key(DICE, 0, about="Extra defence dice.", better=1)
    fear: int = v.key(v.Whole(0, 12), 0, about="How much lower friends' Fear ranks are.", better=1)

    @property
    def gives(self) -> bool:
        return bool(self.attack or self.melee or self.defence or self.fear)


@frozen(kw_only=True)
class Option:
    """Something that a unit may buy. `stats` has the other keys of a unit that it gives."""

    name: str = v.key(v.Name(), about="A name.")
    cost: float = v.key(v.Number(-1_000_000, 1_000_000), 0, about="What it adds to the price of each copy.")
    slot: str | None = v.key(v.Name(), None, about="A unit may take only one of the options that share a slot.")
    most: int | None = v.key(_COPIES, None, about="The most copies of the unit that may take it, in one army.")
    replaces: str | None = v.key(v.Name(), None, about="A weapon that the unit gives up for it.")
    keywords: tuple[str, ...] = v.key(_KEYWORDS, (), about="Keywords that join the unit's own.")
    specials: tuple[str, ...] = v.key(SPECIALS, (), about="Special rules that join the unit's own.")
    aura: Aura = v.key(v.Section(Aura), Aura(), about="What it adds to the unit's aura.")
    weapons: tuple[Weapon, ...] = v.key(
        v.Sections(Weapon, "weapons", MOST_WEAPONS - 1), (), about="Weapons that join the unit's own."
    )
    stats: tuple[tuple[str, Any], ...] = ()


@frozen(kw_only=True)
class Unit:
    """A stat line. `range` is None when unlimited; `melee` and `melee_each` are None when absent."""

    name: str = v.key(v.Name(), "", about="A name.")
    count: int = v.key(v.Whole(0, MOST_UNITS), 1, label="Copies", about="How many copies of the unit; 0 leaves it out.")
    miniatures: int = v.key(v.Whole(1, MOST_MINIATURES), 1, about="Miniatures in the unit.")
    attack: int = v.key(DICE, 0, label="Attack dice", about="Shooting dice for the unit as a whole.", better=1)
    attack_each: int = v.key(DICE, 0, about="Shooting dice for each living miniature.", better=1)
    melee: int | None = v.key(
        DICE,
        None,
        label="Melee dice",
        about="Melee dice for the unit as a whole. With no melee keys, the attack dice are used.",
        better=1,
    )
    melee_each: int | None = v.key(DICE, None, about="Melee dice for each living miniature.", better=1)
    defence: int = v.key(DICE, 0, about="Defence dice, once for the unit. Range and cover add more.", better=1)
    agility: int = v.key(
        v.Whole(1, 10, " (lower is better, and a unit with 0 could never be hit)"),
        2,
        about="Dice that each miniature rolls to be hit. Lower is better.",
        better=-1,
    )
    wounds: int | tuple[int, ...] = v.key(
        v.OneOrSeveral(v.Several(v.Whole(1, 99), "wounds", 1, MOST_MINIATURES)),
        1,
        about="Wounds for each miniature: one number, or a list with one each.",
        better=1,
    )
    names: tuple[str, ...] = v.key(v.Several(v.Name(), "names", 0, MOST_MINIATURES), (), about="The miniatures' names.")
    move: float = v.key(REACH, 6.0, about="Inches in an advance. A run or a charge is twice this.", better=1)
    range: float | None = v.key(REACH, None, about="The longest shot. Without it, there is no limit.", better=1)
    base: float = v.key(v.Base(0.1, 12), 1.0, label="Base size", about="The diameter of each miniature's base.")
    order: str = v.key(
        v.Choice(ORDERS), "wounded-first", label="Hit first", about="Which miniatures roll for hits first."
    )
    fear: int | None = v.key(
        v.Whole(3, 12), None, about="The Fear rank; lower is braver. Without it, the unit never flees.", better=-1
    )
    vital: bool = v.key(
        v.Flag(),
        False,
        about="Whether the force loses when this unit is lost.",
        card="Its force loses if it is dead, fled or surrendered.",
    )
    stance: str = v.key(v.Choice(STANCES), "balanced", about="How boldly its commander uses it.")
    cost: float | None = v.key(
        v.Number(0, 1_000_000), None, about='The price of each copy, for a `budget` and for `losses = "cost"`.'
    )
    most: int | None = v.key(
        _COPIES, None, label="Max. copies", about="The most copies that an army may take.", plays=False
    )
    least: int = v.key(
        _COPIES, 0, label="Min. copies", about="The fewest copies that an army may take.", plays=False, page="Special"
    )
    at: Point | None = v.key(
        POINT, None, label="Position", about="[x, y] of the centre, in inches from the south-west corner."
    )
    pierce: int = _as_in_a_weapon("pierce")
    damage: int = _as_in_a_weapon("damage")
    ignores: tuple[str, ...] = _as_in_a_weapon("ignores")
    min_range: float = _as_in_a_weapon("min_range")
    indirect: bool = _as_in_a_weapon("indirect")
    heavy: bool = _as_in_a_weapon("heavy")
    ammo: int | None = _as_in_a_weapon("ammo")
    armour: int = v.key(
        v.Whole(0, 5),
        0,
        about="Enemy dice that show this face or lower are cancelled.",
        better=1,
        page="Special",
        card="Enemy dice that show {} or less never reach the hit pool.",
    )
    charge: int = v.key(
        DICE,
        0,
        label="Charge dice",
        about="Extra melee dice in the bout that ends its own charge.",
        better=1,
        page="Special",
    )
    flies: bool = v.key(
        v.Flag(),
        False,
        about="Whether its path ignores terrain and enemies.",
        page="Special",
        card="It moves over terrain and enemies, but must land where it could stand.",
    )
    hidden: bool = v.key(
        v.Flag(),
        False,
        about="Whether it is safe from shots and charges from afar, until it runs, shoots or fights.",
        page="Special",
        card=f"It cannot be shot or charged from over {inches(HIDING_DISTANCE)} away until it has run, shot or fought.",
    )
    arrives: int | str = v.key(
        v.WholeOr(1, 1000, word=CALLED),
        1,
        label="First round",
        about='The round at whose start it is placed, or "called" to wait for a special or a trigger.',
        page="Special",
    )
    arrives_on: int | None = v.key(
        v.Whole(3, 12),
        None,
        label="Arrival roll",
        about="It comes in the first round, from `arrives` on, in which 2d6 reach this rank.",
        page="Special",
    )
    bounty: float = v.key(
        POINTS,
        0,
        about="Points to the enemy when it is dead, fled or surrendered.",
        page="Special",
        card="The enemy scores so many points if it is dead, fled or surrendered.",
    )
    figure: str | None = v.key(
        v.Name(), None, about="A bundled figure, by name. It changes no rule.", page="Special", plays=False
    )
    image: str | None = v.key(
        v.Text(),
        None,
        label="Picture",
        about="A picture file, relative to the scenario. It changes no rule.",
        page="Special",
        plays=False,
    )
    keywords: tuple[str, ...] = v.key(
        _KEYWORDS,
        (),
        about="Words that special rules can ask about, as in Undead.",
        page="Special",
    )
    specials: tuple[str, ...] = v.key(
        SPECIALS, (), about="Special rules by name, from the library or your own, as in Regenerate(1).", page="Special"
    )
    aura: Aura = v.key(v.Section(Aura), Aura(), about="What it gives to other friends nearby.")
    weapons: tuple[Weapon, ...] = v.key(
        v.Sections(Weapon, "weapons", MOST_WEAPONS - 1),
        (),
        about="More weapons to shoot with. The unit's own stats are its first.",
    )
    options: tuple[Option, ...] = v.key(v.Sections(Option, "options", MOST_OPTIONS), (), about="What it may buy.")
    takes: tuple[str, ...] = v.key(
        v.Listed(v.Name(), "options", 0, MOST_OPTIONS),
        (),
        label="Options",
        about="The options that it has as written.",
        page="Special",
    )

    @property
    def taken(self) -> list[Option]:
        wanted = set(map(same_name, self.takes))
        return [option for option in self.options if same_name(option.name) in wanted]

    @property
    def equipped(self) -> "Unit":
        """As it takes the field: with what it `takes` worked in, and no options left."""
        return reduce(with_option, self.taken, evolve(self, options=(), takes=())) if self.options else self

    @property
    def with_its_options(self) -> tuple["Unit | Option", ...]:
        return self, *self.options

    @property
    def title(self) -> str:
        """As a list names it."""
        return " + ".join((self.name, *(option.name for option in self.taken)))

    @property
    def arms(self) -> tuple[Weapon, ...]:
        """All of its weapons. The first is its own stats, and has no name."""
        own = {key.name: getattr(self, key.name) for key in fields(Weapon) if key.name not in ("name", "specials")}
        return Weapon(name="", **own), *self.weapons

    @property
    def in_reserve(self) -> bool:
        """Whether it starts off the table."""
        return self.arrives != 1 or self.arrives_on is not None

    @property
    def first_round(self) -> int:
        """The earliest in which it could be on the table."""
        return self.arrives if isinstance(self.arrives, int) else 1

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
            return (self.equipped,)
        return tuple(evolve(self.equipped, name=f"{self.name} {copy + 1}", count=1) for copy in range(self.count))

    def miniature_name(self, miniature: int) -> str:
        return self.names[miniature] if miniature < len(self.names) else ordinal(miniature + 1)


OPTION_STATS = {
    name: amount_of(key.kind)
    for name, key in v.keys_of(Unit).items()
    if name not in (*v.keys_of(Option), "count", "least", "names", "at", "options", "takes")
}
