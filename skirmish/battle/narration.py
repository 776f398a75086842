"""Events as a blow-by-blow in plain words."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from skirmish.engine.data import events as e
from skirmish.scenario.model import Point, Scenario
from skirmish.words import count, inches

if TYPE_CHECKING:
    from skirmish.battle.advice import BoutDice, ShotPreview

FATES = {"dead": "wiped out", "fled": "fled", "surrendered": "surrendered", "exited": "left the table safely"}


def _sum(first: str, terms: Iterable[tuple[int, str]], total: int, cap: int) -> str:
    rest = "".join(f" {'-' if dice < 0 else '+'} {abs(dice)} {name}" for dice, name in terms if dice)
    return first + rest + (f", capped at {cap}" if total > cap else "")


def attack_sum(shot: "e.Shot | ShotPreview", cap: int) -> str:
    return _sum(count(shot.attack - shot.auras[0], "die", "dice"), [(shot.auras[0], "aura")], shot.attack, cap)


def defence_sum(shot: "e.Shot | ShotPreview", cap: int) -> str:
    defence = shot.defence
    terms = [
        (-shot.pierced, "pierce"),
        (shot.auras[1], "aura"),
        (defence.range, "range"),
        (defence.cover - shot.high_ground, "cover"),
        (shot.high_ground, "high ground"),
    ]
    return _sum(f"{defence.base + shot.pierced - shot.auras[1]} defence", terms, defence.total, cap)


def melee_sum(bout: "e.Bout | BoutDice", side: int, cap: int) -> str:
    """The pool of the acting unit (0) or of its target (1)."""
    terms = [(0 if side else bout.charge, "charge"), (bout.auras[side], "aura"), (bout.support[side], "support")]
    own = bout.melee[side] - sum(dice for dice, _ in terms)
    return _sum(count(own, "die", "dice"), terms, bout.melee[side], cap)


def armoured_faces(armour: int) -> str:
    return "1s" if armour == 1 else f"{armour}s and lower"


def armour_in(event: e.Shot | e.Bout) -> tuple[int, int]:
    """The armour that each of `e.pools` meets. Dice that only defend or block meet none."""
    if isinstance(event, e.Shot):
        return event.armour, 0
    return 0 if event.parting else event.armour[0], event.armour[1]


def verdict(end: e.End) -> str:
    if end.winner is None:
        return "A draw"
    how = {
        "wipe-out": "as the other force has nobody left",
        "vital": "as the other force has lost a vital unit",
        "broken": "as the other force has broken",
        "conceded": "as the other force has conceded",
        "points": "on points",
        "losses": "on losses, with the points level",
    }
    return f"{end.winner} wins {how[end.ending]}"


class Narrator:
    """Tells one battle. Give it the events in order."""

    def __init__(self, scenario: Scenario, points: Mapping[str, float] | None = None) -> None:
        self._scenario = scenario
        self._fielded = {each.address: each for each in scenario.fielded()}
        self._points = dict(points or {force.name: force.points for force in scenario.forces})

    def name(self, address: str) -> str:
        each = self._fielded[address]
        return f"{self._scenario.forces[each.side].name} {each.unit.name}"

    def tell_all(self, events: Iterable[e.Event]) -> Iterator[str]:
        for event in events:
            yield from self.tell(event)

    def tell(self, event: e.Event) -> list[str]:
        """The lines for one event. Detail is indented."""
        match event:
            case e.Deployment():
                size = count(self._fielded[event.unit].unit.miniatures, "miniature")
                return [f"{self.name(event.unit)}: {size} at {_place(event.at)}"]
            case e.NewRound():
                return ["", f"Round {event.round}: {event.first} goes first"]
            case e.Activation():
                return [f"{self.name(event.unit)}: {event.action}" + (f" ({event.reason})" if event.reason else "")]
            case e.Move():
                return [f"  Move of {inches(event.cost)} to {_place(event.path[-1])}"]
            case e.Shot():
                return self._shot(event)
            case e.Bout():
                return self._bout(event)
            case e.FearChange():
                return [f"  {self.name(event.unit)}: Fear is now {event.rank}"]
            case e.FearTest():
                roll = _test(event) + (f" ({event.rank + event.aura} - {event.aura} aura)" if event.aura else "")
                return [f"{self.name(event.unit)}: Fear test, {roll}, {'passed' if event.passed else 'failed'}"]
            case e.Departure():
                return [f"  {self.name(event.unit)}: {FATES[event.fate]}"]
            case e.Score():
                self._points[event.force] = event.total
                scored = count(event.points, "point")
                deed = f"the bounty on {self.name(event.unit)}" if event.unit else event.objective
                return [f"{event.force} scores {scored} for {deed} (now {event.total:.10g})"]
            case e.OrderChange():
                names = ", ".join(map(self._fielded[event.unit].unit.miniature_name, event.order))
                return [f"{self.name(event.unit)}: hits are now taken in the order {names}"]
            case e.ArrivalRoll():
                return [
                    f"{self.name(event.unit)}: arrival roll, {_test(event)}, {'passed' if event.passed else 'not yet'}"
                ]
            case e.Arrival():
                size = count(self._fielded[event.unit].unit.miniatures, "miniature")
                return [f"{self.name(event.unit)}: arrives with {size} at {_place(event.at)}"]
            case e.HeldUp():
                return [f"{self.name(event.unit)}: finds no room on the table, and will arrive when there is some"]
            case e.Passes():
                return [f"{event.force} has fewer units, and gets {count(event.count, 'pass', 'passes')}"]
            case e.Pass():
                return [f"{event.force} passes"]
            case e.Reveal():
                return [f"  {self.name(event.unit)}: no longer hidden"]
            case e.PickUp():
                return [f"  {self.name(event.unit)}: picks up {event.objective}"]
            case e.Drop():
                return [f"  {self.name(event.unit)}: drops {event.objective}"]
            case e.End():
                score = ", ".join(f"{force} {points:.10g}" for force, points in self._points.items())
                points = f" Points: {score}." if any(self._points.values()) else ""
                return ["", f"{verdict(event)}, after {count(event.round, 'round')}.{points}"]
        return []

    def _shot(self, shot: e.Shot) -> list[str]:
        cap = self._scenario.rules.cap
        source = f"   from {attack_sum(shot, cap)}" if shot.attack > cap or shot.auras[0] else ""
        weapon = f" with {shot.weapon}" if shot.weapon else ""
        return [
            f"  Shot at {self.name(shot.target)}{weapon}, {inches(shot.distance)} away",
            f"    attack   {_dice(shot.attack_dice, shot.defence_dice, shot.armour)}{source}",
            f"    defence  {_dice(shot.defence_dice)}   from {defence_sum(shot, cap)}",
            *self._armour(shot.target, shot.armour),
            *self._strike("hit pool ", shot.target, shot.hit_pool, shot.allocation, shot.damage),
        ]

    def _bout(self, bout: e.Bout) -> list[str]:
        rules, names, armour = self._scenario.rules, (self.name(bout.unit), self.name(bout.target)), armour_in(bout)
        lines = [f"  {'Parting bout' if bout.parting else 'Bout'} with {names[1]}"]
        for side, name in enumerate(names):
            bonus = bout.auras[side] or (bout.charge and not side) or (bout.support[side] and rules.support != "full")
            capped = f"   from {bout.melee[side]} dice, capped at {rules.cap}" if bout.melee[side] > rules.cap else ""
            source = f"   from {melee_sum(bout, side, rules.cap)}" if bonus else capped
            dice = _dice(bout.dice[side], bout.dice[1 - side], armour[side])
            lines.append(f"    {name + ':':{max(map(len, names)) + 1}} {dice}{source}")
        for side, (_, struck, _) in enumerate(e.strikes(bout)):
            lines += self._armour(struck, armour[side]) if side or not bout.parting else []
        for side, (_, struck, rolls) in enumerate(e.strikes(bout)):
            if bout.hit_pools[side]:
                label = f"hit pool on {self.name(struck)}: "
                lines += self._strike(label, struck, bout.hit_pools[side], rolls, bout.damage[side])
        return lines if any(bout.hit_pools) else [*lines, "    nothing gets through"]

    def _armour(self, struck: str, left: int) -> list[str]:
        whole = self._fielded[struck].unit.armour
        if not whole:
            return []
        pierced = f" - {whole - left} pierce" if left < whole else ""
        effect = f"[{armoured_faces(left)}]" if left else "nothing"
        return [f"    {self.name(struck)}: {whole} armour{pierced} cancels {effect}"]

    def _strike(
        self, label: str, struck: str, hit_pool: e.Faces, rolls: tuple[e.AgilityRoll, ...], damage: int
    ) -> list[str]:
        if not hit_pool:
            return ["    every die is cancelled"]
        lines = [f"    {label}{_dice(hit_pool)}" + (f", and each hit costs {damage} wounds" if damage > 1 else "")]
        for roll in rolls:
            fate = f"{count(roll.wounds_left, 'wound')} left" if roll.wounds_left else "falls"
            result = f"{count(roll.hits, 'hit')}, {fate}" if roll.hits else "unharmed"
            miniature = self._fielded[struck].unit.miniature_name(roll.miniature)
            lines.append(f"      {miniature} rolls {_dice(roll.dice)}: {result}")
        return lines


def _dice(faces: e.Faces, cancelled_by: e.Faces = (), armour: int = 0) -> str:
    shown = (f"[{face}]" if face <= armour else f"({face})" if face in cancelled_by else str(face) for face in faces)
    return " ".join(shown) or "no dice"


def _test(test: e.FearTest | e.ArrivalRoll) -> str:
    return f"{' + '.join(map(str, test.dice))} = {sum(test.dice)} against {test.rank}"


def _place(at: Point) -> str:
    return f"({at[0]:.1f}, {at[1]:.1f})"
