"""A special or a trigger as sentences, for cards and briefings."""

import re
from collections.abc import Mapping

from skirmish.engine.data.codes import Stat
from skirmish.engine.data.events import Boost
from skirmish.engine.data.specials import Among, Check, Verb, When, Whom
from skirmish.scenario.model import Special, Trigger
from skirmish.scenario.specials.definitions import ATTACKS, Clause, Definition, filled_in, phrases_of, read_table
from skirmish.scenario.specials.names import name_and_x, stem
from skirmish.scenario.specials.phrases import EVERYWHERE, Do, If, Who
from skirmish.words import count, inches, listing

_MOMENTS = {  # each with what `other` is then
    When.ALWAYS: ("", "its opponent"),
    When.SHOOTING: ("when it shoots", "its target"),
    When.SHOT_AT: ("when it is shot at", "the shooter"),
    When.FIGHTING: ("in a bout", "its opponent"),
    When.WOUNDING: ("when it wounds a unit", "that unit"),
    When.WOUNDED: ("when an attack wounds it", "the attacker"),
    When.AFTER_SHOOTING: ("after it shoots", "its target"),
    When.AFTER_FIGHTING: ("after a bout", "its opponent"),
    When.MOVED: ("after it moves", ""),
    When.ACTIVATING: ("when it activates", ""),
    When.DESTROYED: ("when it is destroyed", "the unit that destroyed it"),
    When.ENEMY_MOVED: ("when an enemy in sight ends a move", "that enemy"),
    When.ROUND_START: ("at the start of each round", ""),
    When.ROUND_END: ("at the end of each round", ""),
    When.ACTION: ("in place of a shot", "that unit"),
}
_NOUNS = {Among.UNITS: ("unit", "units"), Among.FRIENDS: ("friend", "friends"), Among.ENEMIES: ("enemy", "enemies")}
_STATES = {Check.CHARGING: "charging", Check.WOUNDED: "wounded", Check.ENGAGED: "engaged", Check.IN_COVER: "in cover"}


def sentence_for(typed: str, definitions: Mapping[str, Definition]) -> str:
    """For a special as a unit has it, such as Regenerate(1)."""
    name, x = (typed, None) if stem(typed) in definitions else name_and_x(typed)
    tables = [table for table, _ in definitions[stem(name)].tables] if stem(name) in definitions else []
    texts = [filled_in(table.text, x) for table in tables if table.text]
    return " ".join(texts or filter(None, (sentence_of(table, x) for table in tables)))


def described(definition: Definition) -> tuple[str, str]:
    """Its name and its sentence, with X left as it is. A number that no rule would use stands in for that meanwhile."""
    if not definition.takes_x:
        return definition.name, sentence_for(definition.name, {stem(definition.name): definition})
    written = " ".join(phrase for table, _ in definition.tables for phrase in phrases_of(table))
    spare = "X" if wants_a_word(definition) else next((digit for digit in "543" if digit not in written), "5")
    text = sentence_for(f"{definition.name}({spare})", {stem(definition.name): definition})
    own = " ".join(table.text for table, _ in definition.tables if table.text)
    return f"{definition.name}(X)", own or re.sub(rf"\b{spare}\b", "X", text)


def wants_a_word(definition: Definition) -> str | None:
    """The word of a phrase after which its X is a name, if it is not a number."""
    phrases = " ; ".join(phrase for table, _ in definition.tables for phrase in phrases_of(table))
    found = re.search(
        r"(?i)\b(is|not|in|summon|ignore|gain|lose)s? x(?! *(\+|wound|\w))|\bx (friend|enem|unit)", phrases
    )
    return found and (found[1] or "is").casefold()


def sentence_of(table: Special | Trigger, x: str | None = None) -> str:
    clause = read_table(table, x, (), [])
    if table.text or not clause.dos:
        return filled_in(table.text or "", x)
    moment, other = _MOMENTS[clause.when]
    if clause.target:
        moment += f", it may pick one {_group(clause.target, other, False)}"
    ifs = [_condition(each, other) for each in clause.ifs if each.check != Check.ROLL]
    opening = [moment, f"if {listing(ifs, 'and')}" if ifs else ""]
    opening += [_roll(each) for each in clause.ifs if each.check == Check.ROLL]
    deeds = _joined([(_subject(each.who, other), _effect(each, clause, other)) for each in clause.dos])
    said = f"{', '.join(filter(None, opening))}{':' if clause.target else ','} {deeds}".lstrip(", ")
    limit = (
        f" {('Once', 'Twice')[clause.uses - 1] if clause.uses < 3 else f'{clause.uses} times'} a battle."
        if clause.uses
        else ""
    )
    return f"{said[0].upper()}{said[1:]}.{limit}"


def _joined(deeds: list[tuple[str, str]]) -> str:
    """Whom they are about is said once, and so is how long they last."""
    said = [deed for _, deed in deeds]
    for place, (who, deed) in enumerate(deeds[1:], 1):
        if deeds[place - 1][1].startswith(f"{who} ") and deed.startswith(f"{who} "):
            said[place] = deed.removeprefix(f"{who} ")
            if lasts := re.search(" (until|through) [^,]*$", deed):
                said[place - 1] = said[place - 1].removesuffix(lasts[0])
    return listing(said, "and")


def _group(who: Who, other: str, several: bool) -> str:
    near = f" within {inches(who.reach)}" if who.reach < EVERYWHERE else ""
    near += f" of {other}" if who.whom == Whom.NEAR_OTHER else " and in sight" if who.in_sight else ""
    return f"{who.name} {_NOUNS[who.among][several]}{near}".strip()


def _subject(who: Who, other: str) -> str:
    if who.whom in (Whom.NEAR_SELF, Whom.NEAR_OTHER):
        is_about = who.among == Among.UNITS and who.reach < EVERYWHERE
        return f"each {'other ' if is_about else ''}{_group(who, other, False)}"
    return who.name.replace(".", " ", 1) or (other if who.whom == Whom.OTHER else "it")


def _roll(roll: If) -> str:
    number = f"{roll.number:g}"
    if roll.negated:
        return f"on a roll of anything but {number}" if roll.exactly else f"on a roll under {number}"
    return f"on a roll of {number}{'' if roll.exactly else '+'}"


def _condition(each: If, other: str) -> str:
    who, no, number = _subject(each.who, other), "not " if each.negated else "", f"{each.number:g}"
    match each.check:
        case Check.ROUND:
            return f"it is {'before ' if no else ''}round {number}{'' if no or each.exactly else ' or later'}"
        case Check.COUNTER:
            return f"{each.name} is {f'under {number}' if no else f'{number} or more'}"
        case Check.COUNT:
            many = ("no" if each.number == 1 else f"fewer than {number}") if no else f"{number} or more"
            if each.number == 1 and not no and each.who.whom != Whom.LISTED:
                return f"there is any {_group(each.who, other, False)}"
            return f"there are {many} {who if each.who.whom == Whom.LISTED else _group(each.who, other, True)}"
        case Check.MOVED:
            return f"{who} has {no}moved this round"
        case Check.WITHIN:
            return f"{who} is {no}within {inches(each.number)}"
    return f"{who} is {no}{_STATES.get(each.check) or ('in ' if each.check == Check.IN else '') + each.name}"


def change_in_brief(change: Do) -> str:
    """Such as `+1 defence` or `cannot shoot`."""
    stat, amount = change.stat, change.amount
    if stat in (Stat.MOVE, Stat.RANGE, Stat.CHARGE_MOVE):
        return f"{'+' if amount >= 0 else ''}{inches(amount)} {stat.word.replace('-', ' ')}"
    if stat <= Stat.FEAR or stat == Stat.HITS:
        return f"{amount:+g} {stat.word}"
    detail = {Stat.REROLL: f" {amount:g}", Stat.SEES: f" {inches(amount)}", Stat.IGNORES: f" {change.name}"}
    return stat.word.replace("-", " ") + detail.get(stat, "")


def _change(each: Do) -> str:
    if each.stat == Stat.REROLL:
        return f"re-rolls up to {count(each.amount, 'cancelled die', 'cancelled dice')}"
    if each.stat == Stat.HITS:
        dice = count(abs(each.amount), "die", "dice")
        return f"adds {dice} to its hit pool" if each.amount >= 0 else f"loses {dice} from its hit pool"
    if each.stat == Stat.SEES:
        return f"can shoot and charge only within {inches(each.amount)}"
    if each.stat == Stat.IGNORES:
        return f"treats {each.name} as open ground"
    return ("has " if each.stat <= Stat.FEAR else "") + change_in_brief(each)


def _effect(each: Do, clause: Clause, other: str) -> str:
    who, amount, force = _subject(each.who, other), each.amount, each.name or "its force"
    is_brief = each.rounds == 1 or (
        not each.rounds and each.verb == Verb.CHANGE and clause.when not in (When.ALWAYS, *ATTACKS)
    )
    line = each.name.replace(".", " ", 1)
    next_one = "next" if clause.when == When.ROUND_END else "this"
    lasts = f" until {next_one} round ends" if is_brief else f" through {each.rounds} round ends" if each.rounds else ""
    return {
        Verb.CHANGE: f"{who} {_change(each)}{lasts}",
        Verb.HURT: f"{who} loses {count(amount, 'wound')}",
        Verb.HEAL: f"{who} heals {count(amount, 'wound')}",
        Verb.REVIVE: f"{who} raises {count(amount, 'fallen miniature')}",
        Verb.GAIN: f"{who} gains {each.name}{lasts}",
        Verb.LOSE: f"{who} loses {each.name}",
        Verb.SHOOT: f"it shoots {who}",
        Verb.PUSH: f"it pushes {who} {inches(amount)} away",
        Verb.MOVE: f"{who} may move {inches(amount)}",
        Verb.ARRIVE: f"{who} arrives",
        Verb.SUMMON: f"one {line} is summoned" if amount == 1 else f"{amount:g} of {line} are summoned",
        Verb.SCORE: f"{force} scores {count(amount, 'point')}",
        Verb.COUNT: f"{each.name} goes {'up' if amount >= 0 else 'down'} by {abs(amount):g}",
        Verb.WIN: f"{force} wins",
        Verb.END: "the battle ends",
        Verb.USE_UP: "the objective is used up",
    }[each.verb]


def boost_in_words(boost: Boost) -> str:
    """Such as `Aim(1), +1 attack`. A condition that is named for what it does needs no more."""
    stat = Stat.named(boost.stat)
    brief = change_in_brief(Do(Verb.CHANGE, stat=stat, amount=boost.amount / (100 if stat == Stat.RANGE else 1)))
    return boost.special if brief in boost.special.casefold() else f"{boost.special}, {brief}"
