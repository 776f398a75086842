"""Restating a clause so that each change is made where the engine looks for it. Its meaning stays the same."""

from collections.abc import Callable, Iterator

from attrs import evolve

from skirmish.engine.data.codes import Stat
from skirmish.engine.data.specials import Check, Verb, When, Whom
from skirmish.scenario.specials.definitions import ATTACKS, Clause
from skirmish.scenario.specials.phrases import Do, If, Who

_CHARGING = If(Check.CHARGING)


def as_the_engine_runs(clause: Clause, lasting: Callable[[tuple[Do, ...]], str]) -> Iterator[Clause]:
    """`lasting` names a condition that makes some changes to its holder."""
    if clause.when != When.ALWAYS:
        yield evolve(clause, dos=tuple(_with_conditions(clause, lasting)))
    elif clause.names_other:  # there is one only in an attack
        yield from (evolve(clause, when=when) for when in ATTACKS)
    elif _CHARGING in clause.ifs:
        yield from _in_a_charge(clause)
    else:
        yield clause


def _with_conditions(clause: Clause, lasting: Callable[[tuple[Do, ...]], str]) -> Iterator[Do]:
    """A change that is made outside an attack lasts until the round ends, unless it says how long."""
    lasts = [each for each in clause.dos if each.verb == Verb.CHANGE and (each.rounds or clause.when not in ATTACKS)]
    for each in clause.dos:
        alike = [other for other in lasts if (other.who, other.rounds) == (each.who, each.rounds)]
        if each not in lasts:
            yield each
        elif each is alike[0]:
            name = lasting(tuple(evolve(other, who=Who(), rounds=0) for other in alike))
            yield Do(Verb.GAIN, each.who, name=name, rounds=each.rounds or 1)


def _in_a_charge(clause: Clause) -> Iterator[Clause]:
    """Its reach must be known before the charge is ordered."""
    own = [each for each in clause.dos if each.who.whom == Whom.SELF]
    if moves := tuple(evolve(each, stat=Stat.CHARGE_MOVE) for each in own if each.stat == Stat.MOVE):
        yield evolve(clause, ifs=tuple(each for each in clause.ifs if each != _CHARGING), dos=moves)
    if blows := tuple(each for each in own if each.stat != Stat.MOVE):
        yield from (evolve(clause, when=when, dos=blows) for when in (When.FIGHTING, When.SHOT_AT))
    if others := tuple(each for each in clause.dos if each not in own):
        yield evolve(clause, dos=others)
