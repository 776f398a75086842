"""The enemy force at any strength. Where the scene says how many there are, only their stats change."""

import math
from collections.abc import Mapping, Sequence
from random import Random

from attrs import evolve

from skirmish.campaign.battles.foes import Foes
from skirmish.campaign.warband.kit import with_kit
from skirmish.limits import MOST_MINIATURES
from skirmish.scenario.looks import figure_called
from skirmish.scenario.model import Unit, stem_of
from skirmish.scenario.specials.names import stem

Size = tuple[int, int]  # the troops' wounds in all, and the leader's

_TROOPS = (
    Unit(name="Thugs", melee=1, melee_each=1, defence=2, fear=5),
    Unit(name="Shooters", attack=1, attack_each=1, melee=2, defence=2, range=15.0, fear=6),
    Unit(name="Prowlers", melee=1, melee_each=1, defence=1, move=8.0),
    Unit(name="Guards", attack_each=1, melee_each=1, defence=3, range=9.0, move=5.0),
)
_GUNLESS = "wolf rat spider bat griffon troll zombie ghost alien orc knight swordsman spearman dwarf cavalry wolf-rider"
_ARMED = "archer crossbowman musketeer rifleman sniper marine cowboy goblin wizard robot machine-gun"
_ALONE = 5  # so few act one by one
USUAL_LEADER = 4


class Enemy:
    """A `hunted` force loses with its leader, who is called `leader` if the scene names nobody.

    `kits` has rows of tables, for a named foe or for all of one kind.
    """

    def __init__(
        self,
        foes: Sequence[Foes],
        leader: str | None,
        hunted: bool,
        most_units: int,
        chance: Random,
        kits: Mapping[str, Sequence[str]],
    ) -> None:
        self._kits = {stem(name): rows for name, rows in kits.items()}
        self._counted = [each for each in foes if each.number]
        crowds = [each for each in foes if not each.number]
        troops = chance.sample(_TROOPS, 3)
        self._troops = [_named(troop, each.name) for troop, each in zip(troops * 2, crowds, strict=False)]
        self._troops = self._troops if foes else troops
        self._leader, self._hunted, self._most_units = leader, hunted, most_units
        self._title = f"{crowds[0].singular} leader" if crowds else "Leader"

    @property
    def is_counted(self) -> bool:
        return not self._troops

    def units(self, size: Size) -> tuple[Unit, ...]:
        return tuple(
            with_kit(unit, self._kits.get(stem(stem_of((*unit.names, unit.name)[0])), ())) for unit in self._plain(size)
        )

    def _plain(self, size: Size) -> tuple[Unit, ...]:
        strength, leader_wounds = size
        if self.is_counted:
            dice = {1: -2, 2: -1, USUAL_LEADER: 0, 7: 1}.get(leader_wounds, 2)
            return self._with_vital(self._stated(strength, dice))
        crowd = self._crowd(strength)
        if self._counted:
            heads = self._stated(sum(each.number or 0 for each in self._counted) * leader_wounds // 2, 1)
        else:
            heads = [self._leading(strength, leader_wounds)]
        return *crowd[: len(crowd) // 2], *self._with_vital(heads), *crowd[len(crowd) // 2 :]

    def _with_vital(self, units: list[Unit]) -> tuple[Unit, ...]:
        return evolve(units[0], vital=self._hunted, fear=None), *units[1:]

    def _crowd(self, strength: int) -> list[Unit]:
        """More strength brings more miniatures and units, and once the table is full, tougher ones."""
        strength = max(strength, 2 * len(self._troops) * (self._title != "Leader"))  # all who were named must come
        wounds = min(99, max(1, math.ceil(strength / (8 * self._most_units))))
        miniatures, kinds = strength // wounds, len(self._troops)
        count = min(self._most_units, max(math.ceil(miniatures / 6), kinds * (self._title != "Leader")))
        return [
            evolve(
                troop,
                name=troop.name + f" {n // kinds + 1}" * (n >= kinds),
                miniatures=(miniatures + count - 1 - n) // count,
                wounds=wounds,
                arrives=2 if n == count - 1 >= 2 else 1,
            )
            for n in range(count)
            for troop in [self._troops[n % kinds]]
        ]

    def _leading(self, strength: int, wounds: int) -> Unit:
        dice, names = min(6, 2 + strength // 3), (self._leader,) if self._leader else ()
        stats = Unit(attack=dice - 1, melee=dice, defence=2, agility=3, range=9.0, move=5.0, base=1.3)
        return evolve(stats, name=self._title, names=names, wounds=wounds)

    def _stated(self, strength: int, more_dice: int) -> list[Unit]:
        """A lone foe beside a group has three shares of the strength, and comes first."""
        groups = sorted(self._counted, key=lambda each: each.number != 1)
        sizes = [(each, size) for place, each in enumerate(groups) for size in self._split(each, place == 0)]
        shares = [3 if each.number == 1 else size for each, size in sizes]
        units = []
        for place, (foes, size) in enumerate(sizes):
            before, own = sum(shares[:place]), [each for each, _ in sizes[: place + 1]].count(foes)
            wounds = strength * (before + shares[place]) // sum(shares) - strength * before // sum(shares)
            alone = [each for each, _ in sizes].count(foes) == 1
            name = foes.name if alone else f"{foes.singular if size == 1 else foes.name} {own}"
            unit = _sized(name, size, wounds, strength * shares[place] / sum(shares) / size, more_dice)
            units.append(evolve(unit, names=(name,)) if foes.number == 1 else unit)  # so that it can return
        return units

    def _split(self, foes: Foes, first: bool) -> list[int]:
        number = foes.number or 1
        if number <= _ALONE and sum(each.number or 0 for each in self._counted) <= self._most_units:
            return [1] * number
        apart = first and self._hunted and number > 1
        number -= apart
        room = max(1, self._most_units // len(self._counted))
        count = max(math.ceil(number / MOST_MINIATURES), min(room, math.ceil(number / 6)))
        return [1] * apart + [(number + count - 1 - n) // count for n in range(count)]


def _shoots(name: str) -> bool | None:
    figure = figure_called(name)
    return True if figure in _ARMED.split() else False if figure in _GUNLESS.split() else None


def _named(troop: Unit, name: str) -> Unit:
    stats = {True: _TROOPS[1], False: _TROOPS[0], None: troop}[_shoots(name)]
    return evolve(stats, name=name)


def _sized(name: str, miniatures: int, wounds: int, each: float, more_dice: int) -> Unit:
    """`each` is the strength of one miniature: 1 is a common soldier, and less a feeble one."""
    wounds = min(99 * miniatures, max(miniatures, wounds))
    dice = max(1, min(10, round(1 + 1.1 * (each * miniatures) ** 0.8) + more_dice))
    shoots = _shoots(name) is not False and each >= 0.3
    spread = tuple((wounds + miniatures - 1 - n) // miniatures for n in range(miniatures))
    return Unit(
        name=name,
        miniatures=miniatures,
        wounds=spread if len(set(spread)) > 1 else spread[0],
        attack=max(1, dice - (not _shoots(name))) * shoots,
        range=(18.0 if _shoots(name) else 9.0) if shoots else None,
        melee=dice,
        damage=1 + (each > 12),
        defence=min(5, int(3 * math.log1p(each) ** 0.7)),
        move=3.0 if each < 0.3 else 6.0 if shoots else 7.0,
        fear=None if each >= 1.5 else 6 if each >= 0.7 else 10,
        base=1.3 if each > 3 and miniatures == 1 else 1.0,
    )
