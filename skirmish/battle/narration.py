"""Events as a blow-by-blow in plain words."""

from collections.abc import Iterable, Iterator, Mapping

from skirmish.engine.data import events as e
from skirmish.scenario.model import Point, Scenario
from skirmish.words import count, inches

FATES = {"dead": "wiped out", "fled": "fled", "surrendered": "surrendered", "exited": "left the table safely"}


def defence_sum(defence: e.Defence, cap: int) -> str:
    parts = [
        f"{defence.base} defence",
        *(f"{n} {name}" for n, name in ((defence.range, "range"), (defence.cover, "cover")) if n),
    ]
    return " + ".join(parts) + (f", capped at {cap}" if defence.total > cap else "")


def verdict(end: e.End) -> str:
    if end.winner is None:
        return "A draw"
    how = {
        "wipe-out": "as the other force has nobody left",
        "vital": "as the other force has lost a vital unit",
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
                roll = f"{' + '.join(map(str, event.dice))} = {sum(event.dice)} against {event.rank}"
                return [f"{self.name(event.unit)}: Fear test, {roll}, {'passed' if event.passed else 'failed'}"]
            case e.Departure():
                return [f"  {self.name(event.unit)}: {FATES[event.fate]}"]
            case e.Score():
                self._points[event.force] = event.total
                scored = count(event.points, "point")
                return [f"{event.force} scores {scored} for {event.objective} (now {event.total:.10g})"]
            case e.OrderChange():
                names = ", ".join(map(self._fielded[event.unit].unit.miniature_name, event.order))
                return [f"{self.name(event.unit)}: hits are now taken in the order {names}"]
            case e.End():
                score = ", ".join(f"{force} {points:.10g}" for force, points in self._points.items())
                points = f" Points: {score}." if any(self._points.values()) else ""
                return ["", f"{verdict(event)}, after {count(event.round, 'round')}.{points}"]
        return []

    def _shot(self, shot: e.Shot) -> list[str]:
        cap = self._scenario.rules.cap
        capped = f"   from {shot.attack} dice, capped at {cap}" if shot.attack > cap else ""
        return [
            f"  Shot at {self.name(shot.target)}, {inches(shot.distance)} away",
            f"    attack   {_dice(shot.attack_dice, shot.defence_dice)}{capped}",
            f"    defence  {_dice(shot.defence_dice)}   from {defence_sum(shot.defence, cap)}",
            *self._strike("hit pool ", shot.target, shot.hit_pool, shot.allocation),
        ]

    def _bout(self, bout: e.Bout) -> list[str]:
        cap, names = self._scenario.rules.cap, (self.name(bout.unit), self.name(bout.target))
        lines = [f"  {'Parting bout' if bout.parting else 'Bout'} with {names[1]}"]
        for side, name in enumerate(names):
            capped = f"   from {bout.melee[side]} dice, capped at {cap}" if bout.melee[side] > cap else ""
            lines.append(f"    {name:{max(map(len, names))}}  {_dice(bout.dice[side], bout.dice[1 - side])}{capped}")
        for side, struck in enumerate((bout.target, bout.unit)):
            if bout.hit_pools[side]:
                label = f"hit pool on {self.name(struck)}: "
                lines += self._strike(label, struck, bout.hit_pools[side], bout.allocations[side])
        return lines if any(bout.hit_pools) else [*lines, "    nothing gets through"]

    def _strike(self, label: str, struck: str, hit_pool: e.Faces, rolls: tuple[e.AgilityRoll, ...]) -> list[str]:
        if not hit_pool:
            return ["    every die is cancelled"]
        lines = [f"    {label}{_dice(hit_pool)}"]
        for roll in rolls:
            fate = f"{count(roll.wounds_left, 'wound')} left" if roll.wounds_left else "falls"
            result = f"{count(roll.hits, 'hit')}, {fate}" if roll.hits else "unharmed"
            miniature = self._fielded[struck].unit.miniature_name(roll.miniature)
            lines.append(f"      {miniature} rolls {_dice(roll.dice)}: {result}")
        return lines


def _dice(faces: e.Faces, cancelled_by: e.Faces = ()) -> str:
    return " ".join(f"({face})" if face in cancelled_by else str(face) for face in faces) or "no dice"


def _place(at: Point) -> str:
    return f"({at[0]:.1f}, {at[1]:.1f})"
