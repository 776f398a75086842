"""A campaign as it stands after one step."""

from collections.abc import Sequence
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
from skirmish.words import same_name

LARGEST_SEED = 10**15
LARGEST_WARBAND = MOST_UNITS - 1  # a mission may add a unit
DEEPEST_TRACKS = 1000
RESULTS = ("critical", "success", "complication", "draw", "failure")

WAYS = ("battle", "test", "contest", "check", "duel")
_COUNT = v.Whole(0, 10**9)
_ROWS = v.Several(v.Name(), "rows", 0, 100_000)


@frozen
class Place:
    location: str = v.key(v.Name())
    locale: str = v.key(v.Text(), "")
    status: str = v.key(v.Text(), "")

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.location, self.locale, self.status)))


@frozen
class Soldier:
    """`gear` is a row of a table. One who `stays` is left out of battles. The rest is their record."""

    gear: str = v.key(v.Text(), "")
    stays: bool = v.key(v.Flag(), False)
    joined: int = v.key(_COUNT, 1)
    battles: int = v.key(_COUNT, 0)
    felled: int = v.key(_COUNT, 0)
    falls: int = v.key(_COUNT, 0)


@frozen
class Troop:
    """A unit of the warband. `fallen` lists its miniatures that are out until they have had a day's rest.

    `scars` and `soldiers` go by miniature too, and may stop short. `advances` are rows of a table, as are the `offers`
    from which the next is to be chosen. `vacancies` counts the dead not yet replaced.
    """

    unit: Unit = v.key(v.Section(Unit))
    fallen: tuple[int, ...] = v.key(v.Several(v.Whole(0, MOST_MINIATURES - 1), "miniatures", 0, MOST_MINIATURES), ())
    scars: tuple[str, ...] = v.key(v.Several(v.Text(), "scars", 0, MOST_MINIATURES), ())
    advances: tuple[str, ...] = v.key(v.Several(v.Name(), "advances", 0, 100), ())
    vacancies: int = v.key(v.Whole(0, MOST_MINIATURES), 0)
    soldiers: tuple[Soldier, ...] = v.key(v.Sections(Soldier, "soldiers", MOST_MINIATURES), ())
    offers: tuple[str, ...] = v.key(_ROWS, ())

    @property
    def standing(self) -> list[int]:
        return [place for place in range(self.unit.miniatures) if place not in self.fallen]

    @property
    def going(self) -> list[int]:
        return [place for place in self.standing if not self.soldier(place).stays]

    def soldier(self, place: int) -> Soldier:
        return self.soldiers[place] if place < len(self.soldiers) else Soldier()

    def scar(self, place: int) -> str:
        return self.scars[place] if place < len(self.scars) else ""

    def with_soldier(self, place: int, **changes: Any) -> "Troop":
        everyone = map(self.soldier, range(self.unit.miniatures))
        return evolve(
            self, soldiers=tuple(evolve(each, **changes) if n == place else each for n, each in enumerate(everyone))
        )

    def with_scar(self, place: int, scar: str) -> "Troop":
        scars = tuple(scar if n == place else self.scar(n) for n in range(self.unit.miniatures))
        return evolve(self, scars=scars if any(scars) else ())

    def only(self, standing: Sequence[int]) -> Unit:
        """The unit, with just these of its miniatures."""
        unit = self.unit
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
    """One of the cast. A `rival` is an enemy at large, who leads a `band` and learns `tricks`: rows of tables."""

    name: str = v.key(v.Name())
    about: str = v.key(v.Text(), "")
    rival: bool = v.key(v.Flag(), False)
    foe: bool = v.key(v.Flag(), False)  # now or once
    strength: int = v.key(_COUNT, 0)
    band: str = v.key(v.Text(), "")
    tricks: tuple[str, ...] = v.key(_ROWS, ())


@frozen(kw_only=True)
class Memory:
    """Something that a later job may come back to. `who` died, or asked for the job that was won, lost or left."""

    kind: str = v.key(v.Choice(("death", "won", "lost", "left")))
    who: str = v.key(v.Name())
    place: Place = v.key(v.Section(Place))
    day: int = v.key(_COUNT)
    band: str = v.key(v.Text(), "")
    leader: str = v.key(v.Text(), "")


@frozen(kw_only=True)
class Job:
    """It serves the `thread`, or begins the `new_thread`. If it is left, the `clock` of that track ticks.

    With no `clock`, its `leader` grows stronger instead. `hook` says how it came about, and `recalls` what it is from.
    """

    title: str = v.key(v.Name())
    hook: str = v.key(v.Text())
    activity: str = v.key(v.Name())
    way: str = v.key(v.Choice(WAYS))
    rank: str = v.key(v.Choice(tuple(RANKS)))
    pay: int = v.key(_COUNT)
    place: Place = v.key(v.Section(Place))
    band: str = v.key(v.Name())
    leader: str = v.key(v.Name())
    patron: Person | None = v.key(v.Section(Person), None)
    thread: int | None = v.key(_COUNT, None)
    new_thread: Track | None = v.key(v.Section(Track), None)
    clock: int | None = v.key(_COUNT, None)
    recalls: Memory | None = v.key(v.Section(Memory), None)


@frozen(kw_only=True)
class Scene:
    """`result` is that of its latest roll. Once a battle is drawn up, `scenario` is its text and `file` its name.

    One from the board has its `job`, and the others of that day that were `left`.
    """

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
    job: Job | None = v.key(v.Section(Job), None)
    left: tuple[Job, ...] = v.key(v.Sections(Job, "jobs", 10), ())


@frozen(kw_only=True)
class Campaign:
    """The first of the `warband` is the hero's own figure. `scenes` counts those begun.

    `losses` is "lasting" if the fallen may die and survivors advance, and "return" if all come back after a rest.
    `stash` is gear that nobody carries, and `bought` the gear that has been sold today. `lost` are the dead and gone.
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
    purse: int = v.key(_COUNT, 0)
    stash: tuple[str, ...] = v.key(_ROWS, ())
    bought: tuple[str, ...] = v.key(_ROWS, ())
    lost: tuple[Person, ...] = v.key(v.Sections(Person, "people", 100_000), ())
    memories: tuple[Memory, ...] = v.key(v.Sections(Memory, "memories", 100), ())

    def with_troop(self, place: int, troop: Troop) -> "Campaign":
        return evolve(self, warband=(*self.warband[:place], troop, *self.warband[place + 1 :]))

    @property
    def friends(self) -> list[str]:
        return [each.name for each in self.cast if not (each.rival or each.foe)]

    def person(self, name: str) -> Person | None:
        return next((each for each in self.cast if same_name(each.name) == same_name(name)), None)


def campaign_from(document: Any) -> Campaign:
    faults: list[Fault] = []
    if isinstance(document, dict):  # format 2 marked the clocks that a script was spared
        document = {key: value for key, value in document.items() if key != "starting_clocks"}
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
        jobs = [*filter(None, [scene.job]), *scene.left] if scene else []
        if any((each or 0) >= len(tracks) for job in jobs for each in (job.thread, job.clock)):
            faults.append(Fault((), "a job names a track that it does not have"))
    if campaign is None or faults:
        raise SkirmishError(faults[0].message)
    return campaign
