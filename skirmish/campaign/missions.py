"""A scene as a scenario: the activity sets the mission, and the enemy is sized by simulation."""

import math
from collections.abc import Sequence
from random import Random

from attrs import evolve

from skirmish.campaign.battlefields import by_keyword, lay_out
from skirmish.campaign.consequences import WARBAND
from skirmish.campaign.model import Place
from skirmish.errors import SkirmishError
from skirmish.lab.running.jobs import Job
from skirmish.lab.running.scheduler import Scheduler, open_scheduler
from skirmish.lab.running.tally import Tally
from skirmish.scenario.files.loading import changed
from skirmish.scenario.model import Force, Objective, Scenario, Table, Unit
from skirmish.words import same_name

TARGETS = {"trivial": 0.9, "easy": 0.75, "normal": 0.6, "hard": 0.4, "extreme": 0.2}
MISSIONS = {
    "investigation": "Hold the three clues; each scores every round.",
    "acquisition": "Hold the prize when the last round ends.",
    "transportation": "Get the cargo off the far edge.",
    "protection": "Keep the ward alive to the end.",
    "captivity": "Break out: get half of the warband's units off the far edge.",
    "elimination": "Kill the enemy's leader before time runs out.",
}
_TROOPS = (
    Unit(name="Thugs", melee=1, melee_each=1, defence=2, fear=5),
    Unit(name="Shooters", attack=1, attack_each=1, melee=2, defence=2, range=15.0, fear=6),
    Unit(name="Prowlers", melee=1, melee_each=1, defence=1, move=8.0),
    Unit(name="Guards", attack_each=1, melee_each=1, defence=3, range=9.0, move=5.0),
)
_STRONGEST = 4096
_NEAR_ENOUGH = 0.025
_LOOKS_TO_SPEND = 30

Size = tuple[int, int]  # the troops' wounds in all, and the leader's


def draw_up(
    warband: Sequence[Unit], place: Place, activity: str, rank: str, seed: int, name: str = "A scene"
) -> Scenario:
    """A scenario that the whole `warband` wins about as often as its rank says."""
    chance = Random(seed)
    activity = by_keyword(activity, {each[:5]: each for each in MISSIONS}, chance.choice(list(MISSIONS)))
    field, troops = _mission(warband, place, activity, chance), chance.sample(_TROOPS, 3)
    with open_scheduler({"seed": seed}, {}) as scheduler:
        scenario = _Sizing(scheduler, field, troops, activity == "elimination", TARGETS[rank]).search()
    return evolve(scenario, name=name)


def _mission(warband: Sequence[Unit], place: Place, activity: str, chance: Random) -> Scenario:
    widest = max(2 * unit.radius for unit in warband)
    width = float(
        min(240, max(36, 6 * math.ceil(sum(2 * unit.radius + 1 for unit in warband) / 12), 6 * math.ceil(widest)))
    )
    depth = float(min(240, max(30, 6 * math.ceil(widest * 0.7))))
    x, y, units, objectives, points = width / 2, depth / 2, list(warband), [], [0.0, 0.0]
    taken = {same_name(unit.name) for unit in warband}

    def extra(name: str) -> str:
        return name if same_name(name) not in taken else extra(f"{name}+")

    way_out = Objective(name="Way out", kind="exit", at=(x + chance.choice((-9, 0, 9)), depth), force=WARBAND)
    rounds = 6
    if activity == "investigation":
        places = (x - width / 3, y + chance.randint(-3, 3)), (x, y), (x + width / 3, y + chance.randint(-3, 3))
        objectives = [Objective(name=f"Clue {n}", at=at) for n, at in enumerate(places, 1)]
    elif activity == "acquisition":
        objectives = [Objective(name="Prize", at=(x, y), points=3, scored="end")]
    elif activity == "transportation":
        units.insert(
            len(units) // 2, cargo := Unit(name=extra("Cargo"), defence=3, agility=3, wounds=6, move=4.0, base=2.0)
        )
        objectives, points[1], rounds = [evolve(way_out, units=(cargo.name,))], 0.5, math.ceil(depth / 8) + 3
    elif activity == "captivity":
        slowest = max(2.0, min(unit.move for unit in warband))
        objectives, points[1] = [way_out], math.ceil(sum(unit.move > 0 for unit in warband) / 2) - 0.5
        points[1], rounds = max(0.5, points[1]), math.ceil(depth / 2 / slowest) + 3
    elif activity == "protection":
        units.insert(
            len(units) // 2,
            Unit(name=extra("Ward"), melee=1, defence=2, wounds=4, move=5.0, vital=True, stance="cautious"),
        )
        points[0] = 1
    else:
        points[1], rounds = 1, 8
    terrain = lay_out(
        place, Table(width=width, depth=depth), [each.at for each in objectives], max(4.5, widest + 1), chance
    )
    return Scenario(
        description=f"{place}. {MISSIONS[activity]}",
        rounds=rounds,
        table=Table(width=width, depth=depth),
        terrain=terrain,
        objectives=tuple(objectives),
        forces=(
            Force(name=WARBAND, colour="#3d78c9", points=points[0], units=tuple(units)),
            Force(name="Enemy", colour="#c8452f", points=points[1]),
        ),
    )


def _enemy(troops: Sequence[Unit], size: Size, hunted: bool, most_units: int) -> tuple[Unit, ...]:
    """More strength brings more miniatures and units, and once the table is full, tougher ones."""
    strength, leader_wounds = size
    wounds = min(99, max(1, math.ceil(strength / (8 * most_units))))
    miniatures = strength // wounds
    count = min(most_units, math.ceil(miniatures / 6))
    units = [
        evolve(
            troop,
            name=troop.name + f" {n // 3 + 1}" * (n > 2),
            miniatures=(miniatures + count - 1 - n) // count,
            wounds=wounds,
        )
        for n in range(count)
        for troop in [troops[n % 3]]
    ]
    dice = min(6, 2 + strength // 3)
    leader = Unit(
        name="Leader",
        attack=dice - 1,
        melee=dice,
        defence=2,
        agility=3,
        wounds=leader_wounds,
        range=9.0,
        move=5.0,
        base=1.3,
        vital=hunted,
    )
    return (*units[: count // 2], leader, *units[count // 2 :])


class _Sizing:
    def __init__(
        self, scheduler: Scheduler, field: Scenario, troops: Sequence[Unit], hunted: bool, target: float
    ) -> None:
        self.scheduler, self.field, self.troops, self.hunted, self.target = scheduler, field, troops, hunted, target
        own = len(field.forces[0].units)
        self.most_units = min(40, max(7, own + 2))
        self.battles = max(6, min(150, 5000 // own**2))  # larger warbands take longer, and must still be sized at once
        self.tried: dict[Size, tuple[Scenario, Tally]] = {}

    def share(self, size: Size, battles: int) -> float:
        if size not in self.tried:
            enemy = evolve(self.field.forces[1], units=_enemy(self.troops, size, self.hunted, self.most_units))
            self.tried[size] = changed(evolve(self.field, forces=(self.field.forces[0], enemy)), {}), Tally({})
        scenario, tally = self.tried[size]
        if tally.battles < battles:
            tally += self.scheduler.play([Job(scenario, self.scheduler.seed, range(tally.battles, battles))])[0]
            self.tried[size] = scenario, tally
        return int(tally["winners"][0]) / tally.battles

    def miss(self, size: Size, looks: int) -> float:
        try:
            return abs(self.share(size, looks * self.battles) - self.target)
        except SkirmishError:  # they do not fit
            return math.inf

    def too_easy(self, strength: int) -> bool:
        return self.miss((strength, 4), 1) < math.inf and self.share((strength, 4), self.battles) > self.target

    def search(self) -> Scenario:
        """Bisect for roughly the right strength. One miniature can be a big step, so then vary the leader."""
        self.share((0, 4), self.battles)
        low, high = 0, max(4, sum(sum(unit.wounds_each) for unit in self.field.forces[0].units))
        while high < _STRONGEST and self.too_easy(high):
            low, high = high, 2 * high
        while high - low > max(1, low // 16):
            middle = (low + high) // 2
            low, high = (middle, high) if self.too_easy(middle) else (low, middle)
        step = high - low
        near = [(strength, 4) for strength in (low, high)]
        near += [(max(0, low + shift * step), wounds) for wounds in (2, 7, 1, 4, 10) for shift in (0, 1, -1, 2)]
        for size in dict.fromkeys(near[: 6 if self.battles < 30 else None]):
            if self.scheduler.done > _LOOKS_TO_SPEND * self.battles:
                break
            if self.miss(size, 1) < 3 * _NEAR_ENOUGH and self.miss(size, 6) < _NEAR_ENOUGH:
                return self.tried[size][0]
        best = sorted(self.tried, key=lambda size: self.miss(size, 1))[:3]
        return self.tried[min(best, key=lambda size: self.miss(size, 6))][0]
