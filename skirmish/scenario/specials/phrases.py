"""Reading one phrase of an `if`, a `do` or a `target`. Names in it are looked up later, by the rulebook."""

import difflib
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TypeVar

from attrs import evolve, frozen

from skirmish.engine.data.codes import Stat
from skirmish.engine.data.specials import Among, Check, Verb, Whom
from skirmish.scenario.values import DASHES, plain_key

Parsed = TypeVar("Parsed")
EVERYWHERE = 10_000.0
LONGEST = 120  # letters in a phrase
STATS = ("attack", "melee", "defence", "armour", "pierce", "damage", "agility", "move", "range", "fear")
BANS = ("shoot", "move", "run", "charge", "score", "carry")
IF_FORMS = (
    *("other is Monster", "other is not Monster", "self is Poisoned", "charging", "moved", "not moved", "wounded"),
    *("engaged", "in cover", "in wood", "other is wounded", "other within 6", "1+ friends within 3"),
    *("1+ enemies within 6", "1+ friends within 1 of other", "round 3+", "roll 5+", "Alarm 2+"),
)
DO_FORMS = (
    *(f"self {stat} +1" for stat in STATS),
    *("reroll 1", "hits +1", "strikes first", "self loses 1 wound", "self heals 1 wound", "self revives 1"),
    *("self gains Pinned", "self gains Pinned for 1 round", "self loses Pinned"),
    *(f"self cannot {ban}" for ban in BANS),
    *("self ignores wood", "self sees 12", "shoot other", "push other 2", "self moves 3", "summon Thrall", "score 1"),
    *("Alarm +1", "use up the objective", "Red scores 2", "Red.Wolves arrives", "Red wins", "battle ends"),
)
WHO_FORMS = ("self", "other", "friends within 6", "enemies within 6", "units within 2 of other")
TARGET_FORMS = ("friend within 3", "enemy within 12", "enemy within 12 in sight", "unit within 6")

_N, _LENGTH = r"(\d{1,6})", r"(\d{1,6}(?:\.\d{1,2})?|\.\d{1,2})"
_SIGNED = r"([+-])(\d{1,6}(?:\.\d{1,2})?)"
_STAT = rf"({'|'.join(STATS)}|defense|armor)s?"
_WHO = r"(?:(.+?) )??"
_AMONG = {"f": Among.FRIENDS, "e": Among.ENEMIES, "u": Among.UNITS}
_STATES = {"charging": Check.CHARGING, "moved": Check.MOVED, "wounded": Check.WOUNDED, "engaged": Check.ENGAGED}
_NOT_COUNTERS = (
    rf"(?!.*\b(?:self|other|friends?|enemy|enemies|units?|within|rolls?|rounds?|re-?rolls?|scores?|{_STAT[1:-3]})\b)"
)


class BadPhrase(Exception):
    """The message follows the phrase."""


@frozen
class Who:
    """`name` is a keyword, a special or a force that narrows the group; for LISTED, it is Force.Unit."""

    whom: Whom = Whom.SELF
    among: Among = Among.UNITS
    name: str = ""
    reach: float = 0.0
    in_sight: bool = False

    @property
    def is_everyone(self) -> bool:
        """As in `Red units`, which needs no `self` to be near."""
        return self.among == Among.UNITS and self.reach == EVERYWHERE


@frozen
class If:
    check: Check
    who: Who = Who()
    number: float = 0
    name: str = ""
    negated: bool = False
    exactly: bool = False  # this roll or round, and no higher


@frozen
class Do:
    """`amount` is in inches or points where it is a length or a score. `rounds` is 0 if none are named."""

    verb: Verb
    who: Who = Who()
    amount: float = 0
    name: str = ""
    stat: Stat = Stat.ATTACK
    rounds: int = 0


def _match(pattern: str, text: str) -> re.Match[str] | None:
    return re.fullmatch(pattern, text, re.IGNORECASE | re.ASCII)


def _tidy(typed: str) -> str:
    text = re.sub(rf"[{DASHES}](?= ?\d)", "-", " ".join(typed.split()).rstrip(". "))
    text = re.sub(r"(?i)(?<=\d) ?(?:[\"″”“]|''|inch(?:es)?\b|in\b(?! sight))", "", text)
    text = re.sub(r"(?<=\d) \+(?! ?\d)", "+", text)
    return re.sub(r" ?([+-]) ?(?=\d)", r" \1", text).strip()


def _within(number: str, low: float, high: float) -> float:
    if not low <= float(number) <= high:
        raise BadPhrase(f"has {number}, where it needs a number from {low:g} to {high:,g}")
    return float(number)


def _who(text: str | None) -> Who | None:
    if text is None or text.casefold() in ("self", "other"):
        return Who(Whom.named(text or "self"))
    nouns = "friends?|enemy|enemies|units?"
    found = _match(rf"(?:(?:all|an?) )?(?:(\D.*?) )??({nouns})(?: within {_LENGTH}(?: of (self|other))?)?", text)
    if found:
        whom = Whom.NEAR_OTHER if (found[4] or "").casefold() == "other" else Whom.NEAR_SELF
        reach = _within(found[3], 0, 1000) if found[3] else EVERYWHERE
        return Who(whom, _AMONG[found[2][0].casefold()], found[1] or "", reach)
    return Who(Whom.LISTED, name=text) if _match(r"[^.]*[^.\d ]\.[^ ].*|[^.]+\.[^\d ].*", text) else None


def _target(text: str) -> Who | None:
    who = _who(bare := re.sub(r"(?i),? (?:and )?in sight", "", text))
    return evolve(who, in_sight=bare != text) if who and who.whom == Whom.NEAR_SELF else None


def _condition(text: str) -> If | None:
    if found := _match("not (.+)", text):
        inner = _condition(found[1])
        if inner and inner.exactly and inner.check == Check.ROUND:
            raise BadPhrase("cannot leave out one round; use `not round 3+` for those before, or `round 4+`")
        return inner and evolve(inner, negated=not inner.negated)
    if found := _match(rf"(roll|round)s? {_N}(\+?)", text):
        check = Check.named(found[1])
        return If(check, number=_within(found[2], 1, 6 if check == Check.ROLL else 1000), exactly=not found[3])
    found = _match(rf"(?:{_N}\+ |(no) )?(.+)", text)
    if found and (who := _who(found[3])) and who.whom >= Whom.NEAR_SELF and (found[1] or found[2] or who.reach):
        return If(Check.COUNT, who, _within(found[1] or "1", 1, 128), negated=bool(found[2]))
    if found := _match(rf"other (?:is )?(not )?within {_LENGTH}", text):
        return If(Check.WITHIN, Who(Whom.OTHER), _within(found[2], 0, 1000), negated=bool(found[1]))
    if found := _match(r"(?:(self|other) (?:(is|has) )?(not )?)?(.+)", text):
        about, rest = If(Check.IS, Who(Whom.named(found[1] or "self")), negated=bool(found[3])), found[4]
        if rest.casefold() in (*_STATES, "in cover"):
            return evolve(about, check=_STATES.get(rest.casefold(), Check.IN_COVER))
        if place := _match("in (?:an? |the )?(.+)", rest):
            return evolve(about, check=Check.IN, name=place[1])
        if found[2]:
            return evolve(about, name=re.sub(r"(?i)^an? ", "", rest))
    found = _match(rf"{_NOT_COUNTERS}([^\d+]+) {_N}\+", text)
    return (
        If(Check.COUNTER, number=_within(found[2], 1, 9999), name=found[1]) if found and _may_count(found[1]) else None
    )


def _may_count(name: str) -> bool:
    """Any word can be a counter, but one in small letters that is nearly a word of the language is a slip."""
    return not (name.islower() and difflib.get_close_matches(name, (*STATS, "roll", "round", "hits", "score"), 1, 0.8))


def _change(stat: Stat, amount: float = 1, name: str = "") -> Do:
    return Do(Verb.CHANGE, amount=amount, name=name, stat=stat)


def _stat_change(word: str, sign: str, number: str) -> Do:
    stat = Stat.named(plain_key(word))
    amount = _within(number, 0, 100 if stat in (Stat.MOVE, Stat.RANGE) else 99)
    if amount != int(amount) and stat not in (Stat.MOVE, Stat.RANGE):
        raise BadPhrase(f"has {number}, where it needs a whole number")
    return _change(stat, -amount if sign == "-" else amount)


def _ignoring(name: str) -> Do:
    if plain_key(name) in ("cover", "range"):
        raise BadPhrase(f'is for terrain; for shots, give the unit or its weapon the key ignores = ["{name}"]')
    return _change(Stat.IGNORES, name=name)


# What a group does, and what that means.
_DEEDS: dict[str, Callable[..., Do]] = {
    rf"{_STAT} {_SIGNED}": _stat_change,
    rf"hits? ([+-]){_N}": lambda sign, n: _change(Stat.HITS, _within(n, 0, 15) * (-1 if sign == "-" else 1)),
    rf"re-?rolls? {_N}(?: dic?e)?": lambda n: _change(Stat.REROLL, _within(n, 0, 15)),
    "strikes? first": lambda: _change(Stat.STRIKES_FIRST),
    rf"(?:cannot|can not|can['’]t) ({'|'.join(BANS)})": lambda ban: _change(Stat.named(f"cannot-{ban}")),
    rf"sees? {_LENGTH}": lambda n: _change(Stat.SEES, _within(n, 0.01, 1000)),
    "ignores? (.+)": _ignoring,
    rf"loses? {_N} wounds?": lambda n: Do(Verb.HURT, amount=_within(n, 0, 99)),
    rf"heals? {_N} wounds?": lambda n: Do(Verb.HEAL, amount=_within(n, 0, 99)),
    rf"revives? {_N}(?: miniatures?)?": lambda n: Do(Verb.REVIVE, amount=_within(n, 0, 30)),
    rf"moves? {_LENGTH}": lambda n: Do(Verb.MOVE, amount=_within(n, 0, 100)),
    r"gains? ([^\d+-].*)": lambda name: Do(Verb.GAIN, name=name),
    r"loses? ([^\d+-].*)": lambda name: Do(Verb.LOSE, name=name),
    "arrives?": lambda: Do(Verb.ARRIVE),
}
_IN_THE_BATTLE: dict[str, Callable[..., Do]] = {
    rf"summons? (?:{_N} |an? )?(.+)": lambda n, line: Do(Verb.SUMMON, amount=_within(n or "1", 0, 16), name=line),
    rf"(?:self |(.+?) )??scores? {_LENGTH}(?: points?)?": lambda force, n: Do(
        Verb.SCORE, amount=float(n), name=force or ""
    ),
    "(?:self |(.+?) )??wins?": lambda force: Do(Verb.WIN, name=force or ""),
    "(?:the )?battle ends?": lambda: Do(Verb.END),
    "uses? up (?:the )?objective": lambda: Do(Verb.USE_UP),
}


def _effect(text: str) -> Do | None:
    if found := _match(rf"(.+) for {_N} rounds?", text):
        inner = _effect(found[1])
        if inner and (inner.verb not in (Verb.CHANGE, Verb.GAIN) or inner.rounds):
            raise BadPhrase("happens at once; only a gain or a change can last `for` some rounds")
        return inner and evolve(inner, rounds=int(_within(found[2], 1, 1000)))
    if (found := _match("shoots? (?:at )?(.+)", text)) and (who := _who(found[1])):
        return Do(Verb.SHOOT, who)
    if (found := _match(rf"push(?:es)? (.+) {_LENGTH}", text)) and (who := _who(found[1])):
        return Do(Verb.PUSH, who, _within(found[2], 0, 100))
    for pattern, meaning in _DEEDS.items():
        if (found := _match(_WHO + pattern, text)) and (who := _who(found[1])):
            return evolve(meaning(*found.groups()[1:]), who=who)
    for pattern, meaning in _IN_THE_BATTLE.items():
        if found := _match(pattern, text):
            return meaning(*found.groups())
    found = _match(rf"{_NOT_COUNTERS}([^\d+]+) ([+-]\d{{1,4}})", text)
    return Do(Verb.COUNT, amount=int(found[2]), name=found[1]) if found and _may_count(found[1]) else None


def _read(typed: str, reader: Callable[[str], Parsed | None], forms: Iterable[str]) -> Parsed:
    if len(typed) > LONGEST:
        raise BadPhrase(f"is over the limit of {LONGEST} letters")
    if (parsed := reader(text := _tidy(typed))) is None:
        raise BadPhrase(f"is not understood; did you mean `{_nearest(text, reader, forms)}`?")
    return parsed


_SAID_OTHERWISE = dict.fromkeys(("gets", "becomes", "receives"), "gains")


def _nearest(text: str, reader: Callable[[str], object], forms: Iterable[str]) -> str:
    """A phrase that can be read. It keeps the numbers and the names that were typed, where it can."""

    def is_sound(phrase: str) -> bool:
        try:
            return reader(phrase) is not None
        except BadPhrase:
            return False

    def shared(phrase: str) -> float:
        own, typed = (
            {word.casefold().removesuffix("s") for word in re.findall(r"[^\W\d]+", each)}
            for each in (phrase, " ".join(words))
        )
        names_alike = bool(re.search(" [A-Z]", phrase)) == bool(re.search(" [A-Z]", text))
        return len(own & typed) + 0.7 * names_alike - 0.3 * len(own - typed)

    def likeness(phrase: str) -> float:
        return shared(phrase) + difflib.SequenceMatcher(None, phrase.casefold(), text.casefold()).ratio()

    known = {word for form in (*forms, *WHO_FORMS, "not rounds wounds") for word in form.split() if word.islower()}
    words = [
        _SAID_OTHERWISE.get(word) or next(iter(difflib.get_close_matches(word.casefold(), sorted(known), 1, 0.7)), word)
        for word in text.split()
    ]
    for mended in ([new if old.islower() else old for old, new in zip(text.split(), words, strict=True)], words):
        if is_sound(" ".join(mended)):
            return " ".join(mended)
    tried = sorted(dict.fromkeys(form.replace("self", who, 1) for form in forms for who in WHO_FORMS), key=shared)[-16:]
    numbers, names = re.findall(r"\d+(?:\.\d+)?", text), re.findall(r"(?<= )[A-Z]\w+", text)
    for place, form in enumerate(tried):
        given = iter(numbers[-len(re.findall(r"\d+", form)) :])
        own = re.sub(r"\d+", lambda usual: next(given, usual[0]), form)  # noqa: B023 - it is called at once
        own = re.sub("(?<= )[A-Z][a-z]+", names[0], own) if names else own
        own = own.replace(" +", " -") if re.search(r"-\d", text) else own
        tried[place] = own if is_sound(own) else form
    return max(filter(is_sound, reversed(tried)), key=likeness)


@lru_cache(maxsize=4096)
def read_if(typed: str) -> If:
    return _read(typed, _condition, IF_FORMS)


@lru_cache(maxsize=4096)
def read_do(typed: str) -> Do:
    return _read(typed, _effect, DO_FORMS)


def read_target(typed: str) -> Who:
    return _read(typed, _target, TARGET_FORMS)
