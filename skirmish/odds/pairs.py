"""Two units with no table: alone, unhurt and unmoved, in the open in round 1."""

from typing import NamedTuple

from skirmish.engine.data.codes import NOBODY, Fault, Stat, Status
from skirmish.engine.data.specials import Check, Part, Verb, When, Whom
from skirmish.engine.data.state import State
from skirmish.engine.rules.aiming import check_aim
from skirmish.engine.rules.bonuses import count_bonuses
from skirmish.engine.rules.presence import recount
from skirmish.odds.attacks import Attack
from skirmish.scenario.model import Force, Rules, Scenario, Special, Unit
from skirmish.scenario.packing.stats import pack_rules

_KNOWN = (Check.IS, Check.CHARGING, Check.WITHIN)  # what a question about two units says
_BEFOREHAND = (When.ACTION, When.ACTIVATING, When.MOVED, When.ROUND_START, When.ENEMY_MOVED)
_DYNAMIC = (Stat.REROLL, Stat.HITS, Stat.STRIKES_FIRST)


class Pair(NamedTuple):
    """`definitions` are those of each unit's own scenario."""

    first: Unit
    second: Unit
    rules: Rules
    definitions: tuple[tuple[Special, ...], tuple[Special, ...]] = ((), ())

    def scenario(self) -> Scenario:
        sides = zip(("Red", "Blue"), self[:2], self.definitions, strict=True)
        forces = (Force(name=name, units=(unit,), definitions=own) for name, unit, own in sides)
        return Scenario(rules=self.rules, forces=tuple(forces))


class LoneAttack(Attack):
    """By the first of a pair, from so many hundredths away."""

    def __init__(self, pair: Pair, weapon: int = NOBODY, away: float = 0, charging: bool = False) -> None:
        self.scenario = pair.scenario()
        game, state = pack_rules(self.scenario), State(round=1, mover=NOBODY)
        game.book.minds_cover, state.unit_count = False, len(game.units)
        for number, each in enumerate(self.scenario.fielded()):
            unit = state.units[number]
            unit.number, unit.side, unit.stats, unit.x = number, each.side, game.units[number], away / 100 * each.side
            unit.held, unit.carrying, unit.status = (
                unit.stats.specials,
                NOBODY,
                Status(Status.UNSUMMONED * each.summoned),
            )
            unit.wounds[: each.unit.miniatures] = each.unit.wounds_each
            unit.ammo[: len(each.unit.arms)] = [arm.ammo != 0 for arm in each.unit.arms]
        units = state.units[0], state.units[game.forces[1].first_unit]
        units[0].charging = units[0].moved = charging
        recount(game, state)
        for unit in units:
            unit.contacts = weapon == NOBODY
        count_bonuses(game, state)
        super().__init__(game, state, self.scenario.rulebook.labels, units[0], weapon, units[1])

    def fault(self, away: float) -> Fault:
        return check_aim(self.game, self.state, self.units[0], self.weapon, away, self.units[1])

    def uncounted(self) -> tuple[str, ...]:
        """Also those that depend on the rest of a battle."""
        counted = {boost.special for boost in self.boosts()}
        unknown = [
            self.labels[part.special] for side in (0, 1) for part in self.parts(side) if self._may_count(part, side)
        ]
        found = (*super().uncounted(), *(label for label in unknown if label not in counted))
        return tuple(dict.fromkeys((*found, *self.scenario.rulebook.unsimulated)))

    def _may_count(self, part: Part, side: int) -> bool:
        book = self.game.book
        effects, ifs = (
            book.effects[part.first_effect : part.end_effect],
            book.conditions[part.first_condition : part.end_condition],
        )
        if part.when in _BEFOREHAND:
            return any(each.verb == Verb.GAIN for each in effects)
        stats = self.stats_of(0) | self.stats_of(1)
        matters = any(each.verb == Verb.CHANGE and stats >> each.subject & 1 for each in effects)
        in_a_shot = (each for each in ifs if self.weapon != NOBODY and (each.group.whom == Whom.SELF) == side)
        known = [each for each in ifs if each.check in _KNOWN] + [
            each for each in in_a_shot if each.check == Check.IN_COVER
        ]
        return matters and part.when in (When.ALWAYS, self.moment_of(side)) and len(known) < len(ifs)

    def is_steady(self) -> bool:
        """Whether specials make every bout alike, and only by its pools, armour and damage."""
        book = self.game.book
        for part in (*self.parts(0), *self.parts(1)):
            ifs, effects = (
                book.conditions[part.first_condition : part.end_condition],
                book.effects[part.first_effect : part.end_effect],
            )
            is_plain = all(each.check == Check.IS for each in ifs) and not any(e.subject in _DYNAMIC for e in effects)
            is_idle = part.when in (When.SHOOTING, When.SHOT_AT, When.AFTER_SHOOTING, When.ACTION)
            if not (is_idle or (part.passive and is_plain)):
                return False
        return True
