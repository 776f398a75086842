"""Events as a blow-by-blow in plain words."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from skirmish.engine.data import events as e
from skirmish.scenario.model import Point, Scenario
from skirmish.scenario.specials.wording import boost_in_words, sentence_of
from skirmish.words import count, inches, listing

if TYPE_CHECKING:
    from skirmish.odds.attacks import Bout, Shot

FATES = {"dead": "wiped out", "fled": "fled", "surrendered": "surrendered", "exited": "left the table safely"}


def _sum(first: str, terms: Iterable[tuple[int, str]], total: int, cap: int) -> str:
    rest = "".join(f" {'-' if dice < 0 else '+'} {abs(dice)} {name}" for dice, name in terms if dice)
    return first + rest + (f", capped at {cap}" if total > cap else "")


def _from_specials(attack: "e.Shot | e.Bout | Shot | Bout", side: int, stat: str) -> list[tuple[int, str]]:
    """Each by name, unless they have not all counted in full."""
    terms = [(b.amount, b.special.partition(":")[0]) for b in attack.specials if (b.side, b.stat) == (side, stat)]
    if sum(dice for dice, _ in terms) == attack.changes[side]:
        return terms
    return [(attack.changes[side], ", ".join(name for _, name in terms))]


def attack_sum(shot: "e.Shot | Shot", cap: int) -> str:
    own = count(shot.attack - shot.auras[0] - shot.changes[0], "die", "dice")
    return _sum(own, [(shot.auras[0], "aura"), *_from_specials(shot, 0, "attack")], shot.attack, cap)


def defence_sum(shot: "e.Shot | Shot", cap: int, high_ground: int) -> str:
    defence = shot.defence
    terms = [
        *_from_specials(shot, 1, "defence"),
        (-shot.pierced, "pierce"),
        (shot.auras[1], "aura"),
        (defence.range, "range"),
        (defence.cover - high_ground, "cover"),
        (high_ground, "high ground"),
    ]
    return _sum(f"{defence.base + shot.pierced - shot.auras[1] - shot.changes[1]} defence", terms, defence.total, cap)


def melee_sum(bout: "e.Bout | Bout", side: int, cap: int) -> str:
    """The pool of the acting unit (0) or of its target (1)."""
    terms = [(0 if side else bout.charge, "charge"), (bout.auras[side], "aura"), (bout.support[side], "support")]
    terms += _from_specials(bout, side, "melee")
    own = bout.melee[side] - sum(dice for dice, _ in terms)
    return _sum(count(own, "die", "dice"), terms, bout.melee[side], cap)


def other_boosts(attack: "e.Shot | e.Bout | Shot | Bout", side: int | None = None) -> list[str]:
    """What specials do besides adding to the pools."""
    own = (boost for boost in attack.specials if side in (None, boost.side))
    pools = [boost for boost in attack.specials if boost.stat in ("attack", "defence", "melee")]
    summed = [
        each for each in pools if sum(b.amount for b in pools if b.side == each.side) == attack.changes[each.side]
    ]
    return [boost_in_words(boost) for boost in own if boost not in summed]


def more_dice(event: e.Shot | e.Bout, side: int) -> list[str]:
    again, added = (
        (event.rerolled, event.added) if isinstance(event, e.Shot) else (event.rerolled[side], event.added[side])
    )
    rolls = {"re-rolled": _dice(again, e.pools(event)[1 - side], armour_in(event)[side]), "added": _dice(added)}
    return [f"{what} {dice}" for (what, dice), faces in zip(rolls.items(), (again, added), strict=True) if faces]


def fear_sum(test: e.FearTest) -> str:
    terms, own = [(-test.aura, "aura"), (test.change, "specials")], test.rank + test.aura - test.change
    return f" ({_sum(str(own), terms, 0, 0)})" if test.aura or test.change else ""


def faces_needed(roll: e.SpecialRoll) -> str:
    is_a_run = len(roll.needs) > 1 and roll.needs == tuple(range(roll.needs[0], 7))
    return f"{roll.needs[0]}+" if is_a_run else listing(map(str, roll.needs or ["nothing"]))


def armoured_faces(armour: int) -> str:
    return "1s" if armour == 1 else f"{armour}s and lower"


def armour_in(event: e.Shot | e.Bout) -> tuple[int, int]:
    """The armour that each of `e.pools` meets. Dice that only defend or block meet none."""
    if isinstance(event, e.Shot):
        return event.armour, 0
    silent = e.silent_side(event)
    return 0 if silent == 0 else event.armour[0], 0 if silent == 1 else event.armour[1]


def verdict(end: e.End) -> str:
    if end.winner is None:
        return "A draw"
    how = {
        "wipe-out": "as the other force has nobody left",
        "vital": "as the other force has lost a vital unit",
        "broken": "as the other force has broken",
        "conceded": "as the other force has conceded",
        "mission": "by the mission's own terms",
        "points": "on points",
        "losses": "on losses, with the points level",
    }
    return f"{end.winner} wins {how[end.ending]}"


class Narrator:
    """Tells one battle. Give it the events in order."""

    def __init__(self, scenario: Scenario, points: Mapping[str, float] | None = None) -> None:
        self._scenario = scenario
        self._fielded = {each.address: each for each in scenario.fielded()}
        self._acting: str | None = None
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
                self._acting = event.unit
                return [f"{self.name(event.unit)}: {event.action}" + (f" ({event.reason})" if event.reason else "")]
            case e.Move():
                if event.pushed:
                    return [f"  {self.name(event.unit)}: pushed {inches(event.cost)} to {_place(event.path[-1])}"]
                return [f"  Move of {inches(event.cost)} to {_place(event.path[-1])}"]
            case e.Shot():
                return self._shot(event)
            case e.Bout():
                return self._bout(event)
            case e.FearChange():
                return [f"  {self.name(event.unit)}: Fear is now {event.rank}"]
            case e.FearTest():
                roll = _test(event) + fear_sum(event)
                return [f"{self.name(event.unit)}: Fear test, {roll}, {'passed' if event.passed else 'failed'}"]
            case e.Departure():
                return [f"  {self.name(event.unit)}: {FATES[event.fate]}"]
            case e.Score():
                self._points[event.force] = event.total
                scored = count(event.points, "point")
                deed = f"the bounty on {self.name(event.unit)}" if event.unit else event.objective or event.special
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
        return self._special(event)

    def _special(self, event: e.Event) -> list[str]:
        unit = getattr(event, "unit", None)
        whose = f"  {self.name(unit)}: " if unit else ""
        match event:
            case e.SpecialActs(passive=False):
                other = f" ({self.name(event.target)})" if event.target else ""
                return [f"{whose}{event.label} acts{other}{self._text_of(event.label)}"]
            case e.SpecialRoll():
                result = "passed" if event.passed else "nothing happens"
                return [f"{whose}{event.label} needs {faces_needed(event)} and rolls {event.dice[0]}, {result}"]
            case e.Gain():
                gain = event.label.partition(": ")[2] or f"gains {event.label}"  # one that is named for what it does
                return [whose + gain + (f", until round {event.until} ends" if event.until else "")]
            case e.Loss() if ": " not in event.label:
                return [f"{whose}is rid of {event.label}"]
            case e.WoundChange():
                name = self._fielded[event.unit].unit.miniature_name(event.miniature)
                deed = f"{'loses' if event.change < 0 else 'heals'} {count(abs(event.change), 'wound')}"
                deed = "rises again" if event.change == event.wounds_left else deed
                return [f"  {whose}{name} {deed}, {f'{event.wounds_left} left' if event.wounds_left else 'and falls'}"]
            case e.CounterChange():
                return [f"  {event.counter} is now {event.value}"]
            case e.Call():
                return [f"{whose}is called"]
            case e.FreeMove():
                return [f"{self.name(event.unit)}: free move"]
            case e.UsedUp():
                return [f"  {event.objective} is used up"]
        return []

    def _text_of(self, label: str) -> str:
        """What a trigger does, as no card says it."""
        labels = [trigger.label for trigger in self._scenario.rulebook.triggers]
        return f". {sentence_of(self._scenario.triggers[labels.index(label)])}" if label in labels else ""

    def _shot(self, shot: e.Shot) -> list[str]:
        cap = self._scenario.rules.cap
        source = f"   from {attack_sum(shot, cap)}" if shot.attack > cap or shot.auras[0] or shot.changes[0] else ""
        who = "Shot" if self._acting in (None, shot.unit) else f"{self.name(shot.unit)}: shot"
        weapon = f" with {shot.weapon}" if shot.weapon else ""
        return [
            f"  {who} at {self.name(shot.target)}{weapon}, {inches(shot.distance)} away",
            f"    attack   {_dice(shot.attack_dice, shot.defence_dice, shot.armour)}{source}",
            f"    defence  {_dice(shot.defence_dice)}   from {defence_sum(shot, cap, shot.high_ground)}",
            *(f"    {line}" for line in (*other_boosts(shot), *more_dice(shot, 0))),
            *self._armour(shot.target, shot.armour),
            *self._strike("hit pool ", shot.target, shot.hit_pool, shot.allocation, shot.damage),
        ]

    def _bout(self, bout: e.Bout) -> list[str]:
        rules, names, armour = self._scenario.rules, (self.name(bout.unit), self.name(bout.target)), armour_in(bout)
        lines = [f"  {'Parting bout' if bout.parting else 'Bout'} with {names[1]}"]
        lines += [f"    only the hits of {self.name(bout.alone)} count"] if bout.alone else []
        for side, name in enumerate(names):
            bonus = (
                bout.auras[side]
                or bout.changes[side]
                or (bout.charge and not side)
                or (bout.support[side] and rules.support != "full")
            )
            capped = f"   from {bout.melee[side]} dice, capped at {rules.cap}" if bout.melee[side] > rules.cap else ""
            source = f"   from {melee_sum(bout, side, rules.cap)}" if bonus else capped
            dice = _dice(bout.dice[side], bout.dice[1 - side], armour[side])
            lines.append(f"    {name + ':':{max(map(len, names)) + 1}} {dice}{source}")
            lines += [f"      {line}" for line in (*other_boosts(bout, side), *more_dice(bout, side))]
        for side, (_, struck, _) in enumerate(e.strikes(bout)):
            lines += self._armour(struck, armour[side]) if side != e.silent_side(bout) else []
        for side, (_, struck, rolls) in enumerate(e.strikes(bout)):
            if bout.hit_pools[side]:
                label = f"hit pool on {self.name(struck)}: "
                lines += self._strike(label, struck, bout.hit_pools[side], rolls, bout.damage[side])
        return lines if any(bout.hit_pools) else [*lines, "    nothing gets through"]

    def _armour(self, struck: str, left: int) -> list[str]:
        whole = max(left, self._fielded[struck].unit.armour)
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
