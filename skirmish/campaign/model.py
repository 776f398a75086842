"""A campaign as it stands after one step."""

from typing import Any

from attrs import evolve, frozen

from skirmish.errors import SkirmishError
from skirmish.limits import MOST_MINIATURES, MOST_UNITS
from skirmish.scenario import values as v
from skirmish.scenario.checks.stat_lines import unit_faults
from skirmish.scenario.files.document import Fault, structure
from skirmish.scenario.model import Unit
from skirmish.solo.cliches import MOST_DICE, Character
from skirmish.solo.scar import RANKS, Track

LARGEST_SEED = 10**15
LARGEST_WARBAND = MOST_UNITS - 1  # a mission may add a unit
DEEPEST_TRACKS = 1000
RESULTS = ("critical", "success", "complication", "draw", "failure")

_COUNT = v.Whole(0, 10**9)


@frozen
class Place:
    location: str = v.key(v.Name())
    locale: str = v.key(v.Text(), "")
    status: str = v.key(v.Text(), "")

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.location, self.locale, self.status)))


@frozen
class Troop:
    """A unit of the warband. `fallen` lists its miniatures that are out until the next rest.

    `scars` goes by miniature too. `advances` are rows of a table, and `vacancies` counts the dead not yet replaced.
    """

    unit: Unit = v.key(v.Section(Unit))
    fallen: tuple[int, ...] = v.key(v.Several(v.Whole(0, MOST_MINIATURES - 1), "miniatures", 0, MOST_MINIATURES), ())
    scars: tuple[str, ...] = v.key(v.Several(v.Text(), "scars", 0, MOST_MINIATURES), ())
    advances: tuple[str, ...] = v.key(v.Several(v.Name(), "advances", 0, 100), ())
    vacancies: int = v.key(v.Whole(0, MOST_MINIATURES), 0)

    @property
    def standing(self) -> list[int]:
        return [place for place in range(self.unit.miniatures) if place not in self.fallen]

    def fielded(self) -> Unit:
        unit, standing = self.unit, self.standing
        if not standing:
            return evolve(unit, count=0)
        wounds = unit.wounds if isinstance(unit.wounds, int) else tuple(unit.wounds[place] for place in standing)
        names = tuple(unit.names[place] for place in standing if place < len(unit.names))
        return evolve(unit, miniatures=len(standing), wounds=wounds, names=names)


@frozen
class Opponent:
    name: str = v.key(v.Name())
    dice: int = v.key(v.Whole(-MOST_DICE, MOST_DICE))
    wounds: int = v.key(v.Whole(0, 30))


@frozen
class Person:
    """One of the cast. A `rival` is an enemy who got away."""

    name: str = v.key(v.Name())
    about: str = v.key(v.Text(), "")
    rival: bool = v.key(v.Flag(), False)


@frozen(kw_only=True)
class Scene:
    """`result` is that of its latest roll. Once a battle is drawn up, `scenario` is its text and `file` its name."""

    thread: int = v.key(_COUNT)
    objective: str = v.key(v.Name())
    conflict: str = v.key(v.Name())
    rank: str = v.key(v.Choice(tuple(RANKS)))
    threat: bool = v.key(v.Flag(), False)
    rolls: int = v.key(_COUNT, 0)
    result: str | None = v.key(v.Choice(RESULTS), None)
    opponent: Opponent | None = v.key(v.Section(Opponent), None)
    file: str | None = v.key(v.Text(), None)
    scenario: str | None = v.key(v.Text(), None)


@frozen(kw_only=True)
class Campaign:
    """The first of the `warband` is the hero's own figure. `scenes` counts those begun.

    `losses` is "lasting" if the fallen may die and survivors advance, and "return" if all come back after a rest.
    """

    seed: int = v.key(v.Whole(0, LARGEST_SEED))
    setting: str = v.key(v.Name())
    hero: Character = v.key(v.Section(Character))
    warband: tuple[Troop, ...] = v.key(v.Sections(Troop, "units", LARGEST_WARBAND))
    place: Place = v.key(v.Section(Place))
    tracks: tuple[Track, ...] = v.key(v.Sections(Track, "tracks", 100_000))
    day: int = v.key(_COUNT, 1)
    scenes: int = v.key(_COUNT, 0)
    scene: Scene | None = v.key(v.Section(Scene), None)
    losses: str = v.key(v.Choice(("return", "lasting")), "return")
    cast: tuple[Person, ...] = v.key(v.Sections(Person, "people", 100_000), ())
    loot: tuple[str, ...] = v.key(v.Several(v.Name(), "things", 0, 100_000), ())
    starting_clocks: tuple[int, ...] = v.key(v.Several(_COUNT, "tracks", 0, 2), ())  # those that nobody has set since


def campaign_from(document: Any) -> Campaign:
    faults: list[Fault] = []
    campaign = structure(Campaign, document, faults)
    if campaign and not faults:
        faults += (fault for troop in campaign.warband for fault in unit_faults(troop.unit, ()))
        scene, tracks = campaign.scene, campaign.tracks
        if not (campaign.warband and campaign.hero.cliches and tracks):
            faults.append(Fault((), "it has no warband, clichés or tracks"))
        if any(
            (track.parent or 0) >= place > 0 or (place == 0 and track.parent is not None)
            for place, track in enumerate(tracks)
        ):
            faults.append(Fault((), "a track comes before its parent"))
        if scene and (scene.thread >= len(tracks) or set(scene.file or "") & set("/\\:\0")):
            faults.append(Fault((), "its scene names a thread or a file that it cannot have"))
    if campaign is None or faults:
        raise SkirmishError(faults[0].message)
    return campaign
