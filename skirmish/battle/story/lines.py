"""A battle's events, gathered into one sentence for each action."""

import itertools
from collections.abc import Iterator, Sequence

from attrs import Factory, define, frozen

from skirmish.battle.position import Position, after, after_all, opening
from skirmish.battle.story import deeds
from skirmish.battle.story.ending import verdict
from skirmish.battle.story.names import Names, agreeing, does, is_plural, the
from skirmish.engine.data import events as e
from skirmish.engine.data.specials import When
from skirmish.scenario.model import Scenario
from skirmish.words import count, listing, sentence

_OPENERS = e.Activation | e.FreeMove | e.Pass | e.Passes | e.FearTest | e.ArrivalRoll | e.HeldUp | e.OrderChange
_ALONE = e.NewRound | e.End
_MOST_NAMED = 3


@frozen
class Line:
    """It tells the events from `start` up to `end`. `intent` says what is being done, and not how it turns out."""

    text: str
    start: int
    end: int
    side: int | None = None
    intent: str = ""
    is_heading: bool = False


@define
class _Clause:
    """`subject` is a unit's address, a force's name, or nothing if the phrase stands alone."""

    subject: str
    phrases: list[str] = Factory(list)
    cause: str = ""  # the special that brought it about


def tell(scenario: Scenario, events: Sequence[e.Event], start: int = 0, position: Position | None = None) -> list[Line]:
    """From the event at `start`, which follows a pause. `position` is as it stood then."""
    names, position, lines = Names(scenario), position or opening(scenario), []
    actions = {rule.label for rule, clause in scenario.rulebook.clauses() if clause.when == When.ACTION}
    for span in _spans(events, start, scenario):
        own = events[span.start : span.stop]
        told = _Sentence(names, actions, own, position)
        if told.clauses:
            first = own[0]
            side = names.sides.get(getattr(first, "unit", None) or "", scenario.side_of(getattr(first, "force", None)))
            text = told.text().removesuffix("." if isinstance(first, e.NewRound) else "")
            lines.append(Line(text, span.start, span.stop, side, told.intent or text, isinstance(first, _ALONE)))
        position = after_all(position, own)
    return lines


def muster(scenario: Scenario) -> list[str]:
    """Whose each unit is."""
    units = [[each.unit for each in scenario.mustered() if each.side == side] for side in (0, 1)]
    return [
        f"{force.name}: {', '.join(f'{u.name} ({u.miniatures})' if u.miniatures > 1 else u.name for u in own)}."
        for force, own in zip(scenario.forces, units, strict=True)
    ]


def _spans(events: Sequence[e.Event], start: int, scenario: Scenario) -> Iterator[range]:
    loot_and_ground = {each.name for each in scenario.objectives if each.kind != "exit"}
    involved: set[str | None] = set()
    scoring = False
    for place in range(start, len(events)):
        event, previous = events[place], events[place - 1]
        scores = isinstance(event, e.Score) and event.objective in loot_and_ground
        if isinstance(event, e.SpecialActs | e.SpecialRoll) and not getattr(event, "passive", False):
            follows_its_roll = isinstance(previous, e.SpecialRoll) and previous.label == event.label
            opens = not follows_its_roll and (event.unit is None or event.unit not in involved)
        elif isinstance(event, e.Departure):
            opens = event.fate != "dead" and event.unit not in involved
        elif isinstance(event, e.Arrival):
            opens = not (involved and event.acted) and not isinstance(previous, e.ArrivalRoll | e.SpecialActs)
        else:
            opens = isinstance(event, _OPENERS | _ALONE) or (scores and not scoring)
        if place > start and (opens or isinstance(previous, _ALONE | e.Turn) or (scoring and not scores)):
            yield range(start, place)
            start, involved = place, set()
        involved |= {getattr(event, "unit", None), getattr(event, "target", None)} - {None}
        scoring = scores
    if start < len(events):
        yield range(start, len(events))


class _Sentence:
    def __init__(self, names: Names, actions: set[str], events: Sequence[e.Event], position: Position) -> None:
        self.clauses, self.intent = list[_Clause](), ""
        self._names, self._actions, self._events, self._cause = names, actions, events, ""
        self._activation = events[0] if isinstance(events[0], e.Activation) else None
        told = (each for each in events if not (isinstance(each, e.SpecialActs) and each.passive))
        for _, group in itertools.groupby(told, _told_together):
            run = list(group)
            self._take(run, position)
            for event in run:
                position = after(position, event)
        self._settle_cause()
        if self._activation and not any(clause.subject == self._activation.unit for clause in self.clauses):
            self.clauses.insert(0, _Clause(self._activation.unit, [deeds.staying(self._activation)]))

    def text(self) -> str:
        parts = []
        for phrases, group in itertools.groupby(self.clauses, lambda clause: clause.phrases):
            alike = list(group)
            subjects = list(dict.fromkeys(clause.subject for clause in alike))
            cause = f"{alike[0].cause}: " if alike[0].cause else ""
            parts.append(cause + self._clause(subjects, list(dict.fromkeys(phrases)) if not subjects[0] else phrases))
        return sentence("; ".join(parts))

    def _clause(self, subjects: list[str], phrases: list[str]) -> str:
        names = self._names
        if not subjects[0]:
            return listing(phrases, "and")
        who = [names.of(each) if each in names.units else each for each in subjects]
        plural = len(who) > 1 or (names.is_plural(subjects[0]) if subjects[0] in names.units else is_plural(who[0]))
        *earlier, last = (agreeing(phrase, plural) for phrase in phrases)
        joint = ", then " if any("," in each for each in earlier) else " and "
        deed = f"{', '.join(earlier)}{joint}{last}" if earlier else last
        return f"{listing(who, 'and') if len(who) <= _MOST_NAMED else f'{len(who)} units'} {deed}"

    def _say(self, subject: str, *phrases: str) -> None:
        if self._cause or not self.clauses or self.clauses[-1].subject != subject:
            self.clauses.append(_Clause(subject, cause=self._cause))
        self.clauses[-1].phrases += phrases
        self._cause = ""

    def _settle_cause(self) -> None:
        """A special that has nothing to show is still named."""
        if cause := self._cause:
            self._cause = ""
            self._say("", f"{cause} takes effect")

    def _take(self, run: list[e.Event], position: Position) -> None:
        if blows := [each for each in run if isinstance(each, e.Shot | e.Bout)]:
            self._attack(blows, position)
        elif changes := [each for each in run if isinstance(each, e.WoundChange)]:
            self._say(changes[0].unit, *deeds.changed_wounds(changes, self._names))
        elif scores := [each for each in run if isinstance(each, e.Score)]:
            self._score(scores)
        else:
            for event in run:
                self._of_the_battle(event)
                self._of_a_unit(event, position)
                self._of_a_special(event)

    def _attack(self, blows: list[e.Shot | e.Bout], position: Position) -> None:
        unit, activation = blows[0].unit, self._activation
        is_own = activation is not None and activation.unit == unit
        phrase = deeds.attack(blows, is_own and activation is not None and activation.action == "charge", self._names)
        if is_own and not self.intent:
            self.intent = sentence(self._names.does(unit, phrase))
        self._say(unit, phrase + deeds.toll(blows, position, self._names))

    def _score(self, scores: list[e.Score]) -> None:
        for force in dict.fromkeys(each.force for each in scores if each.points):
            own = [each for each in scores if each.force == force and each.points]
            places = [the(each.objective) for each in own if each.objective]
            places += ["the bounty"] if any(each.unit for each in own) else []
            gain = round(sum(each.points for each in own), 2)
            source = f" for {listing(places, 'and')}" if places else ""
            total = f", making {own[-1].total:.10g}" if own[-1].total != gain else ""
            self._say(force, f"score {gain:.10g}{source}{total}")

    def _of_the_battle(self, event: e.Event) -> None:
        match event:
            case e.NewRound():
                self._say("", f"Round {event.round}")
            case e.End():
                self._say("", f"{verdict(event)}, after {count(event.round, 'round')}")
            case e.Passes():
                self._say(event.force, "have fewer units", f"get {count(event.count, 'pass', 'passes')}")
            case e.Pass():
                self._say(event.force, "pass")
            case e.CounterChange():
                self._say("", f"{event.counter} is now {event.value}")
            case e.UsedUp():
                self._say("", does(the(event.objective), "are used up"))

    def _of_a_unit(self, event: e.Event, position: Position) -> None:
        match event:
            case e.Move():
                self._move(event)
            case e.FearTest():
                nerve = "their" if self._names.is_plural(event.unit) else "its"
                is_lone = self._names.units[event.unit].miniatures == 1
                self._say(event.unit, "stand firm" if event.passed else "panic" if is_lone else f"lose {nerve} nerve")
            case e.Departure(fate="fled" | "surrendered" | "exited"):
                left = position.units[event.unit].living
                phrase = {"fled": "flee", "surrendered": "surrender", "exited": "get away"}[event.fate]
                several = self._names.units[event.unit].miniatures > 1
                self._say(event.unit, f"{phrase} with {left} left" if several else phrase)
            case e.ArrivalRoll(passed=False):
                self._say(event.unit, "are delayed")
            case e.Arrival():
                self._say(event.unit, "arrive")
            case e.HeldUp():
                self._say(event.unit, "find no room on the table yet")
            case e.Reveal():
                self._say(event.unit, "come out of hiding")
            case e.PickUp():
                self._say(event.unit, f"pick up {the(event.objective)}")
            case e.Drop():
                self._say(event.unit, f"drop {the(event.objective)}")
            case e.OrderChange():
                first = self._names.units[event.unit].miniature_name(event.order[0])
                self._say(event.unit, f"put {the(first) if first[:1].isdigit() else first} in the front")

    def _move(self, move: e.Move) -> None:
        activation = self._activation
        if move.pushed:
            self._say(move.unit, "are pushed back")
        elif activation is None or activation.unit != move.unit:
            self._say(move.unit, "take a free move")
        elif activation.action == "charge" and any(isinstance(each, e.Bout) for each in self._events):
            return
        elif not any(isinstance(each, e.Bout) and each.parting for each in self._events):
            is_all = not any(
                isinstance(each, e.Shot | e.PickUp) or getattr(each, "label", None) in self._actions
                for each in self._events
            )
            self._say(move.unit, deeds.going(activation, self._names, is_all))

    def _of_a_special(self, event: e.Event) -> None:
        match event:
            case e.SpecialActs(unit=str(unit)) if event.label in self._actions and self._is_acting(unit):
                on = f" on {self._names.of(event.target)}" if event.target and event.target != unit else ""
                self._say(unit, f"use {event.label}{on}")
                self.intent = sentence(self._names.does(unit, f"try {event.label}{on}"))
            case e.SpecialRoll(unit=str(unit), passed=False) if event.label in self._actions:
                self._say(unit, f"try {event.label}, in vain")
                self.intent = sentence(self._names.does(unit, f"try {event.label}"))
            case e.SpecialActs():
                self._settle_cause()
                self._cause = event.label
            case e.Gain():
                self._say(event.unit, deeds.gained(event))
            case e.Loss() if ": " not in event.label:
                self._say(event.unit, f"are rid of {event.label}")
            case e.Call():
                self._say(event.unit, "are sent for")
            case e.MayMove():
                self._say(event.unit, "may move")

    def _is_acting(self, unit: str) -> bool:
        return self._activation is not None and self._activation.unit == unit


def _told_together(event: e.Event) -> object:
    """Events in a row that agree in this make one phrase."""
    match event:
        case e.Bout():
            return event.type, event.unit, event.target
        case e.WoundChange():
            return event.type, event.unit
        case e.Score():
            return event.type
    return id(event)
