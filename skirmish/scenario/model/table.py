"""The table, what stands on it, and the house rules."""

from typing import Any

from attrs import Factory, frozen

from skirmish.limits import HIGHEST_CAP, MOST_SEGMENTS, MOST_UNITS
from skirmish.scenario import values as v
from skirmish.scenario.model.kinds import DICE, PLACE, POINT, POINTS, POLYGON, RECT, SIZE, SPECIALS, ZONE, Point, Zone

LONGEST_SIDE = 240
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


@frozen(kw_only=True)
class Table:
    width: float = v.key(v.Length(1, LONGEST_SIDE), 48.0, about="From west to east.")
    depth: float = v.key(v.Length(1, LONGEST_SIDE), 36.0, about="From south to north.")
    mat: str | None = v.key(v.Name(), None, about="A bundled mat, by name. It changes no rule.")
    image: str | None = v.key(
        v.Text(), None, label="Picture", about="A picture file, relative to the scenario. It changes no rule."
    )


@frozen(kw_only=True)
class Rules:
    """The house rules."""

    cap: int = v.key(v.Whole(1, HIGHEST_CAP), 10, label="Largest pool", about="The most dice in any pool.")
    range_step: float = v.key(
        v.Length(0.01, 1_000_000, hundredths=True), 6.0, about="Each complete step of distance adds a defence die."
    )
    cover: str = v.key(v.Choice(("sum", "best")), "sum", about="Whether all pieces of cover count, or only the best.")
    melee_hits: str = v.key(
        v.Choice(("dice", "faces")),
        "dice",
        about="With `faces`, each unblocked face gives one hit die, however many dice show it.",
    )
    agility: str = v.key(
        v.Choice(("as-written", "inverted")),
        "as-written",
        about="With `inverted`, miniatures roll 7 - agility dice, so higher is better.",
    )
    passes: bool = v.key(
        v.Flag(),
        False,
        about="Whether the force with fewer units may pass, once a round for each unit of the difference.",
    )
    support: str = v.key(
        v.Choice(("full", "one", "none")),
        "full",
        about="What each friend in contact adds to a bout: its `full` melee dice, `one` die, or `none`.",
    )
    losses: str = v.key(
        v.Choice(("wounds", "cost")),
        "wounds",
        label="Losses by",
        about="Whether the tie-break and `breaks_at` count wounds, or weigh them by `cost`.",
    )

    def agility_dice(self, agility: int) -> int:
        return max(1, 7 - agility) if self.agility == "inverted" else agility


@frozen(kw_only=True)
class Terrain:
    """One piece. `cover`, `sight`, `going` and `height` are None where the kind decides."""

    kind: str = v.key(v.Choice(tuple(TERRAIN_KINDS)), about="Sets the piece's look, cover, sight and going.")
    name: str | None = v.key(v.Name(), None, about="A name.")
    rect: tuple[float, float, float, float] | None = v.key(
        RECT, None, label="Rectangle", about="[x, y, width, depth], from the south-west corner."
    )
    angle: float = v.key(v.Number(-360, 360), 0, about="Turns a rect anticlockwise about its centre, in degrees.")
    circle: tuple[float, float, float] | None = v.key(
        v.Row(("x", "y", "radius"), (PLACE, PLACE, SIZE)), None, about="[x, y, radius]."
    )
    polygon: tuple[Point, ...] | None = v.key(
        POLYGON, None, label="Corners", about="Corners in order round the outline."
    )
    line: tuple[Point, ...] | None = v.key(
        v.Several(POINT, "points", 2, MOST_SEGMENTS + 1),
        None,
        label="Points",
        about="Points along a wall, a hedge or a stream. However it bends, it is one piece.",
    )
    thickness: float = v.key(v.Length(0.01, 100), 0.2, about="How wide a `line` is.")
    cover: int | None = v.key(DICE, None, about="Defence dice for a shot through the piece.")
    sight: str | None = v.key(
        v.Choice(("clear", "screens", "blocks")),
        None,
        about="A piece that screens blocks sight, unless either unit is in it.",
    )
    going: str | None = v.key(
        v.Choice(("open", "difficult", "deep", "impassable")),
        None,
        about="Difficult ground costs double. A tray may overhang deep going, but not impassable.",
    )
    height: int | None = v.key(
        v.Whole(1, 9),
        None,
        about="Above any hill under it. A unit sees over what is no higher. 2 for a building, house or wood; else 1.",
    )
    specials: tuple[str, ...] = v.key(SPECIALS, (), about="Special rules for each unit whose centre is in it.")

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
    zone: Zone | None = v.key(
        ZONE,
        None,
        about="In place of `at` and `radius`: [x, y, width, depth], or a list of corners. A tray must touch it.",
    )
    at: Point = v.key(
        POINT,
        Factory(lambda own: _middle(own.zone), takes_self=True),
        label="Position",
        about="[x, y] of the centre, in inches from the south-west corner.",
    )
    name: str = v.key(v.Name(), "", about="A name.")
    kind: str = v.key(
        v.Choice(("hold", "exit", "loot")),
        "hold",
        about="Hold it for points, leave the table by it, or carry it off as loot.",
    )
    radius: float = v.key(
        v.Length(0, 1000),
        Factory(lambda own: 1.0 if own.kind == "loot" else 3.0, takes_self=True),
        about="How near a tray must be: 3, or 1 for loot.",
    )
    points: float = v.key(POINTS, 1, about="Points for holding or carrying it, or for each unit that leaves by it.")
    scored: str = v.key(
        v.Choice(("each-round", "end")),
        "each-round",
        about="Whether it scores each round, or only when the battle ends.",
    )
    force: str | None = v.key(v.Name(), None, label="Only for", about="The force to which this applies.")
    units: tuple[str, ...] = v.key(
        v.Several(v.Name(), "names", 0, 2 * MOST_UNITS),
        (),
        label="Only units",
        about="The only units to which it is open.",
    )
    from_round: int = v.key(v.Whole(1, 1000), 1, about="The first round in which it counts.")
    specials: tuple[str, ...] = v.key(SPECIALS, (), about="Special rules for each unit that reaches it.")

    def __attrs_post_init__(self) -> None:
        if self.zone is not None and (middle := _middle(self.zone)):
            object.__setattr__(self, "at", middle)


def corners_of(zone: Any) -> tuple[Point, ...]:
    """Of a zone, which is a rect or a list of corners."""
    if isinstance(zone[0], tuple | list):
        return tuple(zone)
    x, y, width, depth = zone
    return (x, y), (x + width, y), (x + width, y + depth), (x, y + depth)


def _middle(zone: Zone | None) -> Any:
    try:
        corners = corners_of(ZONE.read(zone))
    except (v.BadValue, ValueError, AttributeError):  # none, or one built by hand that is refused when it is used
        return None
    return tuple(round((min(each) + max(each)) / 2, 4) for each in zip(*corners, strict=True))
