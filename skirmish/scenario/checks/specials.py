"""Warnings about specials and triggers that are written down but can never act."""

from collections.abc import Iterator

from skirmish.engine.data.codes import Stat
from skirmish.engine.data.specials import Among, Check, Verb, When, Whom
from skirmish.scenario.checks.optional_rules import Warnings, usable
from skirmish.scenario.model import CALLED, Scenario, Unit
from skirmish.scenario.packing.book import faces_of
from skirmish.scenario.specials.binding import tags_in, uses_in
from skirmish.scenario.specials.definitions import Clause, library
from skirmish.scenario.specials.lookup import force_and_rest, lines_meant, pieces_named, places_named
from skirmish.scenario.specials.names import alternatives, name_and_x, stem
from skirmish.scenario.specials.phrases import Do, If
from skirmish.scenario.specials.rulebook import Rule
from skirmish.words import misspelling

_SHOTS = (Stat.ATTACK, Stat.RANGE, Stat.CANNOT_SHOOT)
_OF_A_SHOT = (*_SHOTS, Stat.PIERCE, Stat.DAMAGE, Stat.REROLL, Stat.HITS, Stat.SEES)
_OF_A_TARGET = (Stat.DEFENCE, Stat.ARMOUR, Stat.AGILITY)
_OF_A_BOUT = (
    Stat.MELEE,
    Stat.ARMOUR,
    Stat.AGILITY,
    Stat.PIERCE,
    Stat.DAMAGE,
    Stat.REROLL,
    Stat.HITS,
    Stat.STRIKES_FIRST,
)
_IN_AN_ATTACK = {
    When.SHOOTING: (_OF_A_SHOT, _OF_A_TARGET),
    When.SHOT_AT: (_OF_A_TARGET, _OF_A_SHOT),
    When.FIGHTING: (_OF_A_BOUT,) * 2,
}


def special_warnings(scenario: Scenario) -> Warnings:
    book = scenario.rulebook
    for label in book.unsimulated:
        where = next(
            (at for each in book.definitions.values() if each.name == name_and_x(label)[0] for _, at in each.tables), ()
        )
        yield where, f"{label} has no `do`, so it is printed but not simulated"
    used = {stem(rule.name) for rule in book.rules} | {stem(name_and_x(label)[0]) for label in book.unsimulated}
    used |= {
        stem(name_and_x(t)[0]) for force in scenario.forces for line in force.lines for t, _, _ in uses_in(line, ())
    }
    for key, definition in book.definitions.items():
        if key not in used and definition.tables[0][1][:1] == ("specials",):
            yield definition.tables[0][1], f"nothing has or gains {definition.name}, so it can never act"
    for rule in (*book.rules, *book.triggers):
        said = {(clause.where, why) for clause in rule.clauses for why in _doubts(scenario, rule, clause)}
        yield from ((where, f"{rule.label} {why}") for where, why in sorted(said, key=str))
    for side, force in enumerate(scenario.forces):
        for entry, line in enumerate(force.lines):
            if line.count and book:
                yield from _idle_on(scenario, side, entry, line)
            if line.count and line.arrives == CALLED and not _is_called(scenario, side, entry):
                message = (
                    f"{force.name}.{line.name} waits to be called, but nothing says `{force.name}.{line.name} arrives`"
                )
                yield ("forces", side, "units", entry, "arrives"), message
    for place, each in enumerate(scenario.objectives):
        if each.from_round > scenario.round_limit:
            last = f"the battle ends after round {scenario.round_limit}"
            yield ("objectives", place, "from_round"), f"{each.name} counts from round {each.from_round}, but {last}"


def _all_dos(scenario: Scenario) -> Iterator[Do]:
    return (each for _, clause in scenario.rulebook.clauses() for each in clause.dos)


def _is_called(scenario: Scenario, side: int, entry: int) -> bool:
    for who in (each.who for each in _all_dos(scenario) if each.verb == Verb.ARRIVE):
        is_listed = who.whom == Whom.LISTED
        if (
            (side, entry) in lines_meant(scenario, who.name)
            if is_listed
            else force_and_rest(scenario, who.name)[0] in (None, side)
        ):
            return True
    return False


def _doubts(scenario: Scenario, rule: Rule, clause: Clause) -> Iterator[str]:
    """Each follows the special's name."""
    book, gains = scenario.rulebook, {each.name for each in clause.dos if each.verb == Verb.GAIN}
    for name in (each for tag in tags_in(scenario, clause) for each in alternatives(tag) if tag not in gains):
        if not book.meant(name):
            close = misspelling(name, [word for each in scenario.fielded() for word in each.unit.keywords])
            yield f"names `{name}`, which no unit has or gains" + (f"; did you mean `{close}`?" if close else "")
    asked = [tag for _, other in book.clauses() for tag in tags_in(scenario, other, gains=False)]
    for name in sorted(gains):
        if (
            book.gained(name) >= 0
            and book.rules[book.gained(name)].is_keyword
            and not any(book.meant(t) & book.meant(name) for t in asked)
        ):
            close = misspelling(name, [each.name for each in (book.definitions or library()).values()])
            yield f"gives `{name}`, which nothing defines or asks about" + (
                f"; did you mean `{close}`?" if close else ""
            )
    yield from (f"can never act: {why}" for each in clause.ifs if (why := _never(scenario, clause, each)))
    if not faces_of(clause):
        yield "can never act: no roll passes"
    for each in clause.dos:
        if each.stat == Stat.IGNORES and not pieces_named(scenario, each.name):
            yield f"ignores `{each.name}`, but the table has none"
        if each.verb == Verb.USE_UP and not any(
            book.held(o.specials) & book.meant(rule.label) for o in scenario.objectives
        ):
            yield "uses up an objective, but stands on none"
    if not rule.on_a_weapon and not any(
        _bears_on(other, each) for other in rule.clauses if other.where == clause.where for each in other.dos
    ):
        yield f"can never act: what it changes plays no part at `{clause.when.word.replace('-', ' ')}`"


def _bears_on(clause: Clause, effect: Do) -> bool:
    if effect.verb != Verb.CHANGE or clause.when not in _IN_AN_ATTACK:
        return True
    own, theirs = _IN_AN_ATTACK[clause.when]
    return effect.stat in (
        own if effect.who.whom == Whom.SELF else theirs if effect.who.whom == Whom.OTHER else own + theirs
    )


def _never(scenario: Scenario, clause: Clause, each: If) -> str | None:
    if each.negated:
        same = (
            other for other in clause.ifs if (other.check, other.who, other.name) == (each.check, each.who, each.name)
        )
        rising = each.check != Check.WITHIN
        clashes = any(not o.negated and (o.number >= each.number if rising else o.number <= each.number) for o in same)
        return "its conditions cannot all hold" if clashes else None
    if each.check == Check.ROUND and each.number > scenario.round_limit:
        return f"the battle ends after round {scenario.round_limit}"
    if each.check == Check.IN and not places_named(scenario, each.name):
        return f"the table has no `{each.name}`"
    if each.check == Check.CHARGING and clause.when in (
        When.SHOOTING,
        When.AFTER_SHOOTING,
        When.ROUND_START,
        When.ROUND_END,
        When.ACTION,
    ):
        return "nothing is charging at that moment" if each.who.whom == Whom.SELF else None
    raised = (stem(effect.name) for effect in _all_dos(scenario) if effect.verb == Verb.COUNT and effect.amount > 0)
    if each.check == Check.COUNTER and stem(each.name) not in raised:
        return f"nothing adds to `{each.name}`"
    largest = max(sum(unit.side == side for unit in scenario.fielded()) for side in (0, 1))
    most = {Among.UNITS: 2 * largest, Among.FRIENDS: largest - 1, Among.ENEMIES: largest}[each.who.among]
    return "there are never so many units" if each.check == Check.COUNT and each.number > most else None


def _idle_on(scenario: Scenario, side: int, entry: int, line: Unit) -> Warnings:
    book, name = scenario.rulebook, f"{scenario.forces[side].name}.{line.name}"
    for typed, where, on_a_weapon in uses_in(line, ("forces", side, "units", entry)):
        held = book.held([typed], on_a_weapon)
        clauses = (clause for bit, rule in enumerate(book.rules) if held >> bit & 1 for clause in rule.clauses)
        reasons = [_why_idle(scenario, side, line, clause, on_a_weapon) for clause in clauses]
        if reasons and all(reasons):
            yield where, f"{typed} can never act for {name}: {reasons[0]}"


def _why_idle(scenario: Scenario, side: int, line: Unit, clause: Clause, on_a_weapon: bool) -> str | None:
    enemies = [each.unit for each in scenario.fielded() if each.side != side]
    own = [each for each in clause.dos if each.who.whom == Whom.SELF]
    is_for_shots = all(
        each.verb == Verb.SHOOT or (each in own and each.verb == Verb.CHANGE and each.stat in _SHOTS)
        for each in clause.dos
    )
    if not usable(line) and (is_for_shots or clause.when in (When.SHOOTING, When.AFTER_SHOOTING)):
        return "it has nothing to shoot with"
    if clause.when == When.SHOT_AT and not any(map(usable, enemies)):
        return "no enemy shoots"
    if on_a_weapon and not any(_bears_on(clause, each) for each in clause.dos):
        return "on a weapon, it can change only that weapon's shots"
    if on_a_weapon and clause.when in (When.FIGHTING, When.AFTER_FIGHTING):
        return "a weapon only shoots, so give it to the unit"
    if on_a_weapon and clause.when == When.ALWAYS:
        return "on a weapon, it can change only that weapon's shots"
    if clause.when == When.MOVED and not line.move:
        return "its `move` is 0"
    if all(each in own and each.verb == Verb.HEAL for each in clause.dos) and max(line.wounds_each) == 1:
        return "each miniature has 1 wound, and healing never raises the fallen"
    if (
        all(each in own and each.verb == Verb.REVIVE for each in clause.dos)
        and line.miniatures == 1
        and clause.when != When.DESTROYED
    ):
        return 'it is one miniature, which can be raised only with when = "destroyed"'
    if all(each.verb == Verb.CHANGE and each.stat == Stat.FEAR for each in clause.dos):
        felt = (
            [line]
            if own
            else enemies
            if clause.dos[0].who.among == Among.ENEMIES
            else [u.unit for u in scenario.fielded()]
        )
        return None if any(unit.fear for unit in felt) else "nobody that it acts on has a Fear rank"
    return None
