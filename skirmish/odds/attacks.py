"""An attack as the engine would make it, and its exact odds. The dice all come from the engine's own profiles.

A special that needs a roll makes two cases of it, and the odds of the cases are mixed.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import zip_longest
from math import prod
from typing import TYPE_CHECKING, Any

from attrs import evolve, frozen

from skirmish.engine.data import events as e
from skirmish.engine.data.codes import NOBODY, Order, Stat, Status
from skirmish.engine.data.game import Game
from skirmish.engine.data.log import Log
from skirmish.engine.data.specials import Part, Verb, When, Whom
from skirmish.engine.data.state import State, Unit
from skirmish.engine.rules import profiles as p
from skirmish.engine.rules.specials import changes as c
from skirmish.engine.rules.specials.conditions import holds
from skirmish.engine.rules.specials.telling import note_changes
from skirmish.odds.shots import ShotOdds, exact_shot, hit_pools_of
from skirmish.odds.targets import Target

if TYPE_CHECKING:
    from skirmish.odds.bouts import BoutOdds
    from skirmish.scenario.model import Rules

_WOUNDS = (Verb.HURT, Verb.HEAL, Verb.REVIVE, Verb.SHOOT)
_Case = tuple[Fraction, tuple[int, int], Target]


@frozen
class Shot:
    """The fields that a `Shot` event has too are as they would be there, if no special passed its roll."""

    attack: int
    defence: e.Defence
    pierced: int
    target: Target
    auras: tuple[int, int]
    changes: tuple[int, int]
    specials: tuple[e.Boost, ...]
    uncounted: tuple[str, ...]
    cases: tuple[_Case, ...]
    weapon: str | None = None  # None for the unit's own

    @property
    def dice(self) -> tuple[int, int]:
        return self.cases[0][1]

    def odds(self) -> ShotOdds:
        each = [(chance, exact_shot(*dice, target)) for chance, dice, target in self.cases]

        def mixed(key: str) -> Any:
            columns = zip_longest(*([chance * own for own in getattr(odds, key)] for chance, odds in each), fillvalue=0)
            return tuple(map(sum, columns))

        lists = map(mixed, ("hits", "landed", "casualties", "hit_chances", "fall_chances"))
        return ShotOdds(
            *self.dice, *lists, weapon=self.weapon, specials=_named(self.specials), uncounted=self.uncounted
        )  # type: ignore[misc]

    def means(self) -> tuple[float, float]:
        """The wounds lost and the casualties. Means add up place by place, which is far quicker than `odds`."""
        from skirmish.odds.matrices import as_chances, one_miniature

        lost = fallen = 0.0
        for weight, dice, target in self.cases:
            cap, line = target.cap, [target.wounds[each] for each in target.line_up()]
            pools = as_chances(hit_pools_of(*dice, target), cap) * float(weight)
            for wounds in line:
                there = line if target.order == "random" else [wounds]
                layers = [pools @ chances for chances in one_miniature(cap, target.agility)]
                for hits, layer in enumerate(layers):
                    chance = float(layer.sum()) / len(there)
                    lost += chance * sum(min(each, hits * target.damage) for each in there)
                    fallen += chance * sum(each <= hits * target.damage for each in there)
                pools = sum(layers[1:], layers[0])
        return lost, fallen

    def worth(self) -> float:
        """What makes one weapon better than another. Rounding keeps equals equal on every machine."""
        return round(self.means()[0], 9)


@frozen
class Bout:
    """As in a `Bout` event, if no special passed its roll."""

    melee: tuple[int, int]
    armour: tuple[int, int]
    damage: tuple[int, int]
    charge: int
    auras: tuple[int, int]
    support: tuple[int, int]
    changes: tuple[int, int]
    specials: tuple[e.Boost, ...]


def _named(boosts: Sequence[e.Boost]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(boost.special for boost in boosts))


class Attack:
    """`weapon` is NOBODY for a bout. The state is as it was after each question."""

    def __init__(self, game: Game, state: State, labels: Sequence[str], unit: Unit, weapon: int, target: Unit) -> None:
        self.game, self.state, self.labels, self.units, self.weapon = game, state, labels, (unit, target), weapon

    def chances(self) -> Iterator[Fraction]:
        """Of each way that the specials' rolls can fall, from none passed on. Meanwhile the units are so changed."""
        luck, rolls = 0, 0
        while not luck >> rolls:
            clash = c.Clash()
            c.foresee(self.game, self.state, clash, self.units[0], self.weapon, self.units[1], luck)
            rolls = min(clash.rolls, c.MOST_ROLLS)
            faces = (round(6 * chance) for chance in clash.chances[:rolls])
            try:
                yield prod(
                    (Fraction(n if luck >> roll & 1 else 6 - n, 6) for roll, n in enumerate(faces)), start=Fraction(1)
                )
            finally:
                c.end_clash(self.state, clash)
            luck += 1

    def struck(self, side: int) -> Target:
        unit, blow = self.units[side], p.blow_of(self.units[1 - side], max(0, self.weapon), self.units[side])
        size = unit.stats.miniatures
        order = tuple(unit.order[:size]) if any(unit.order) else Order(unit.stats.order).word
        return Target(p.agility_of(unit), tuple(unit.wounds[:size]), order, *blow, self.game.cap)

    def shot(self, distance: float, cover: int) -> Shot:
        (unit, target), cases, found = self.units, defaultdict[Any, Fraction](Fraction), []
        target.screened = 1 if cover else -1
        for chance in self.chances():
            shot, struck = p.shot_profile(unit, self.weapon, target, distance, cover), self.struck(1)
            dice = min(self.game.cap, shot.attack), min(self.game.cap, p.defence_dice(shot))
            is_off = p.change(unit, Stat.CANNOT_SHOOT) > 0
            cases[((0, dice[1]), evolve(struck, hits=0)) if is_off else (dice, struck)] += chance
            found.append((shot, struck, p.shot_changes(shot, unit, self.weapon, target)))
        (shot, struck, changes), named = found[0], (self.boosts(), self.uncounted())
        defence, auras = e.Defence(shot.defence, shot.range, shot.cover), (unit.bonus.attack, target.bonus.defence)
        target.screened, all_cases = 0, tuple((chance, dice, body) for (dice, body), chance in cases.items())
        return Shot(shot.attack, defence, shot.pierced, struck, auras, changes, *named, all_cases)

    def _profile(self) -> p.BoutProfile:
        return p.bout_profile(self.game, self.state, *self.units, self.units[0].charging)

    def bout(self) -> Bout:
        found = [(self._profile(), self.struck(1), self.struck(0)) for _ in self.chances()]
        bout, on_them, on_it = found[0]
        arms = (on_them.armour, on_it.armour), (on_them.damage, on_it.damage)
        auras, support = (bout.own_aura, bout.their_aura), (bout.own_support, bout.their_support)
        changes = p.melee_changes(bout, *self.units)
        return Bout((bout.own, bout.theirs), arms[0], arms[1], bout.charge, auras, support, changes, self.boosts())

    def bout_odds(self, rules: "Rules", parting: bool = False) -> "BoutOdds":
        import numpy as np

        from skirmish.odds.bouts import bout_from

        cases = [(float(chance), self._one_bout(rules, parting)) for chance in self.chances()]
        joint = np.sum([chance * np.array(odds.casualties) for chance, odds in cases], axis=0)
        own, theirs = (sum(chance * odds.landed[side] for chance, odds in cases) for side in (0, 1))
        odds = bout_from(cases[0][1].dice, joint, (own, theirs))
        return evolve(odds, charge=self._profile().charge, specials=_named(self.boosts()), uncounted=self.uncounted())

    def _one_bout(self, rules: "Rules", parting: bool) -> "BoutOdds":
        import numpy as np

        from skirmish.odds.bouts import bout_from, exact_bout

        def at_once() -> "BoutOdds":
            return exact_bout(self._profile()[:2], self.struck(0), self.struck(1), rules)

        whole, first = at_once(), NOBODY if parting else p.first_striker(*self.units)
        if first == NOBODY:
            return whole
        slow = int(first == self.units[0].number)
        unit, living, landed = self.units[slow], self.units[slow].living, list(whole.landed)
        joint, landed[slow] = np.zeros((self.units[1 - slow].living + 1, living + 1)), 0.0
        for fallen, chance in enumerate(whole.losses(slow)):
            unit.living = living - fallen
            reply = at_once() if unit.living else None
            joint[: len(joint) if reply else 1, fallen] = chance * np.array(reply.losses(1 - slow) if reply else 1)
            landed[slow] += chance * reply.landed[slow] if reply else 0
        unit.living = living
        return bout_from(whole.dice, joint if slow else joint.T, (landed[0], landed[1]))

    def parts(self, side: int) -> Iterator[Part]:
        """Of the specials that the unit has in hand."""
        specials = c.in_hand(self.units[side], self.weapon, side)
        return (part for part in self._all_parts() if specials >> part.special & 1)

    def _all_parts(self) -> Sequence[Part]:
        return self.game.book.parts[: self.game.book.first_trigger] if self.game.has_specials else ()

    def stats_of(self, side: int) -> int:
        return c.FOR_FIGHTER if self.weapon == NOBODY else c.FOR_TARGET if side else c.FOR_SHOOTER

    def moment_of(self, side: int) -> When:
        return When.FIGHTING if self.weapon == NOBODY else When.SHOT_AT if side else When.SHOOTING

    def boosts(self) -> tuple[e.Boost, ...]:
        """Those that need a roll are among them."""
        game, state, log = self.game, self.state, Log(on=True)
        present = [unit for unit in state.units[: state.unit_count] if unit.status == Status.ON_TABLE]
        standing = [part for part in self._all_parts() if part.when == When.ALWAYS]
        acting = [(part, unit.number, NOBODY) for part in standing for unit in present if unit.has >> part.special & 1]
        for side, unit in enumerate(self.units):
            own = (part for part in self.parts(side) if part.when == self.moment_of(side))
            acting += [(part, unit.number, self.units[1 - side].number) for part in own]
        for part, giver, other in acting:
            for side in (0, 1) if holds(game, state, part, giver, other) else ():
                note_changes(game, state, log, part, giver, other, self.units[side], self.stats_of(side), side)
        noted = log.boosts[: log.boost_count]
        return tuple(e.Boost(self.labels[each.special], each.side, Stat(each.stat).word, each.amount) for each in noted)

    def uncounted(self) -> tuple[str, ...]:
        """Those that may wound or mend besides the dice, or do more before them than change a stat."""
        found, rolls = [], 0
        for side, unit in enumerate(self.units):
            after = When.AFTER_FIGHTING if self.weapon == NOBODY else None if side else When.AFTER_SHOOTING
            strikes, suffers = self.weapon == NOBODY or not side, self.weapon == NOBODY or side
            moments = [after, When.WOUNDING if strikes else None, *((When.WOUNDED, When.DESTROYED) if suffers else ())]
            for part in self.parts(side):
                effects = self.game.book.effects[part.first_effect : part.end_effect]
                is_now = part.when == self.moment_of(side)
                is_now = is_now and holds(self.game, self.state, part, unit.number, self.units[1 - side].number)
                rolls += is_now and part.faces != 0
                harms = any(each.verb in _WOUNDS or each.group.whom != Whom.SELF for each in effects)
                if (is_now and (not part.only_changes or rolls > c.MOST_ROLLS)) or (part.when in moments and harms):
                    found.append(self.labels[part.special])
        return tuple(dict.fromkeys(found))
