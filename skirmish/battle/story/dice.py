"""The dice of one event, as lines of text."""

from skirmish.battle.story.names import Names
from skirmish.battle.story.sums import (
    armour_in,
    armoured_faces,
    attack_sum,
    defence_sum,
    faces_needed,
    faces_of,
    fear_sum,
    melee_sum,
    more_dice,
    other_boosts,
)
from skirmish.engine.data import events as e
from skirmish.scenario.model import Scenario
from skirmish.words import count, measure

ROLLS = e.Shot | e.Bout | e.FearTest | e.ArrivalRoll | e.SpecialRoll
KEY = (
    "Key: a die in (round brackets) is cancelled by an enemy die with the same face, and one in [square brackets] by "
    "armour. The rest get through. The miniatures then roll Agility in turn, and each die that matches one is a hit."
)


class DiceTeller:
    def __init__(self, scenario: Scenario) -> None:
        self._rules, self._names = scenario.rules, Names(scenario)

    def tell(self, event: e.Event) -> list[str]:
        """Detail is indented."""
        match event:
            case e.Shot():
                return self._shot(event)
            case e.Bout():
                return self._bout(event)
            case e.FearTest():
                return [f"Fear test: {_test(event)}{fear_sum(event)}"]
            case e.ArrivalRoll():
                return [f"Arrival roll: {_test(event)}"]
            case e.SpecialRoll():
                return [f"{event.label} needs {faces_needed(event)}, and gets {event.dice[0]}"]
            case e.FearChange():
                return [f"{self._names.short(event.unit)}: Fear is now {event.rank}"]
        return []

    def _shot(self, shot: e.Shot) -> list[str]:
        cap, name = self._rules.cap, self._names.short
        source = f"   from {attack_sum(shot, cap)}" if shot.attack > cap or shot.auras[0] or shot.changes[0] else ""
        weapon = f" with {shot.weapon}" if shot.weapon else ""
        return [
            f"{name(shot.unit)} at {name(shot.target)}{weapon}, {measure(shot.distance)} away",
            f"  attack   {faces_of(shot.attack_dice, shot.defence_dice, shot.armour)}{source}",
            f"  defence  {faces_of(shot.defence_dice)}   from {defence_sum(shot, cap, shot.high_ground)}",
            *(f"  {line}" for line in (*other_boosts(shot), *more_dice(shot, 0))),
            *self._armour(shot.target, shot.armour),
            *(self._strike(shot.target, shot.hit_pool, shot.allocation, shot.damage) or ["  nothing gets through"]),
        ]

    def _bout(self, bout: e.Bout) -> list[str]:
        rules, armour = self._rules, armour_in(bout)
        names = self._names.short(bout.unit), self._names.short(bout.target)
        lines = [f"{names[0]} {'leaving' if bout.parting else 'against'} {names[1]}"]
        lines += [f"  only the hits of {self._names.of(bout.alone)} count"] if bout.alone else []
        for side, name in enumerate(names):
            bonus = (
                bout.auras[side]
                or bout.changes[side]
                or (bout.charge and not side)
                or (bout.support[side] and rules.support != "full")
            )
            capped = f"   from {bout.melee[side]} dice, capped at {rules.cap}" if bout.melee[side] > rules.cap else ""
            source = f"   from {melee_sum(bout, side, rules.cap)}" if bonus else capped
            dice = faces_of(bout.dice[side], bout.dice[1 - side], armour[side])
            lines.append(f"  {name + ':':{max(map(len, names)) + 1}} {dice}{source}")
            lines += [f"    {line}" for line in (*other_boosts(bout, side), *more_dice(bout, side))]
        for side, (_, struck, _) in enumerate(e.strikes(bout)):
            lines += self._armour(struck, armour[side]) if side != e.silent_side(bout) else []
        for side, (_, struck, rolls) in enumerate(e.strikes(bout)):
            lines += self._strike(struck, bout.hit_pools[side], rolls, bout.damage[side])
        return lines if any(bout.hit_pools) else [*lines, "  nothing gets through"]

    def _armour(self, struck: str, left: int) -> list[str]:
        whole = max(left, self._names.units[struck].armour)
        if not whole:
            return []
        pierced = f" - {whole - left} pierce" if left < whole else ""
        effect = f"[{armoured_faces(left)}]" if left else "nothing"
        return [f"  {self._names.short(struck)}: {whole} armour{pierced} cancels {effect}"]

    def _strike(self, struck: str, hit_pool: e.Faces, rolls: tuple[e.AgilityRoll, ...], damage: int) -> list[str]:
        if not hit_pool:
            return []
        costs = f", and each hit costs {damage} wounds" if damage > 1 else ""
        lines = [f"  through to {self._names.short(struck)}: {faces_of(hit_pool)}{costs}"]
        unit = self._names.units[struck]
        for roll in rolls:
            fate = f"{count(roll.wounds_left, 'wound')} left" if roll.wounds_left else "falls"
            result = f"{count(roll.hits, 'hit')}, {fate}" if roll.hits else "unharmed"
            who = f"{unit.miniature_name(roll.miniature)}, " if unit.miniatures > 1 else ""
            lines.append(f"    {who}Agility {faces_of(roll.dice)}: {result}")
        return lines


def _test(test: e.FearTest | e.ArrivalRoll) -> str:
    return f"{' + '.join(map(str, test.dice))} = {sum(test.dice)}, needing {test.rank}"
