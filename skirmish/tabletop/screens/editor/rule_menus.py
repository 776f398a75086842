"""Menus for special rules: taking one from the library, and putting a phrase together."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from attrs import evolve
from pygame import FRect

from skirmish.scenario.files.document import Fault, Where
from skirmish.scenario.model import MOMENTS, Scenario, Special, Trigger
from skirmish.scenario.specials import phrases
from skirmish.scenario.specials.definitions import Definition, definitions_in, read_table
from skirmish.scenario.specials.names import with_x
from skirmish.scenario.specials.wording import described, sentence_of, wants_a_word
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas
from skirmish.tabletop.widgets.modals import Picker
from skirmish.tabletop.window import Window

Take = Callable[[str], object]
_ROWS = 5
_NUMBERS = ("1", "2", "3", "4", "5", "6", "8", "10", "12", "18", "24")


def ask_definition(window: Window, scenario: Scenario, take: Callable[[Definition], object]) -> None:
    """The scenario's own come first."""
    known = sorted(definitions_in(scenario, []).values(), key=lambda each: (not each.tables[0][1], each.name))
    window.modal = Picker("Which special?", {": ".join(described(each)): each for each in known}, take, width=860)


def ask_special(window: Window, scenario: Scenario, take: Take) -> None:
    def ask_x(definition: Definition) -> None:
        if not definition.takes_x:
            take(definition.name)
            return
        choices = _names(scenario).get(wants_a_word(definition) or "", _NUMBERS)
        title = f"What is X, in {definition.name}(X)?"
        window.modal = Picker(title, {each: with_x(definition.name, each) for each in choices}, take)

    ask_definition(window, scenario, ask_x)


def _names(scenario: Scenario) -> dict[str, list[str]]:
    """What may follow each word that takes a name."""
    lines = [line for force in scenario.forces for line in force.units]
    ground = sorted({name for piece in scenario.terrain for name in (piece.kind, piece.label)}) or ["wood"]
    keywords = sorted({word for line in lines for word in line.keywords})
    gained = sorted(each.name for each in definitions_in(scenario, []).values() if not each.takes_x)
    summoned = sorted({line.name for line in lines})
    marks = {"is": keywords + gained, "not": keywords + gained, "gain": gained, "lose": gained}
    return marks | {"in": ground, "ignore": ground, "summon": summoned}


def ask_phrase(window: Window, scenario: Scenario, part: Special | Trigger, key: str, take: Take) -> None:
    """The phrase, and then whom it is about, its name and its number. Only those that suit the part are offered."""
    forces, names = [force.name for force in scenario.forces], _names(scenario)
    whom = [*phrases.WHO_FORMS, *(f"{force} units" for force in forces if isinstance(part, Trigger))]
    blanks: dict[str, list[str]] = {"WHO": whom, "FORCE": forces, "N": list(_NUMBERS), "±": ["+", "-"]}
    blanks |= {"UNIT": [f"{force.name}.{line.name}" for force in scenario.forces for line in force.units]}
    blanks |= {"KEYWORD": names["is"], "SPECIAL": names["gain"], "GROUND": names["in"], "LINE": names["summon"]}

    def fits(phrase: str) -> bool:
        for blank, choices in blanks.items():
            if blank in phrase.split():
                return any(fits(_with(phrase, blank, choice)) for choice in choices[: None if blank == "WHO" else 1])
        return _is_sound(part, key, _tidied(phrase))

    def fill(phrase: str) -> None:
        blank = next((word for word in phrase.split() if word in blanks), None)
        if blank is None:
            take(_tidied(phrase))
            return
        filled = {_tidied(each): each for choice in blanks[blank] if fits(each := _with(phrase, blank, choice))}
        window.modal = Picker("Which?", filled, fill)

    title = {"if_": "If what?", "do": "What happens?", "target": "Whom may it pick?"}[key]
    window.modal = Picker(title, {_tidied(form): form for form in _FORMS[key] if fits(form)}, fill)


_FORMS: Mapping[str, tuple[str, ...]] = {
    "target": ("friend within N", "enemy within N", "enemy within N in sight", "unit within N"),
    "if_": (
        *("roll N +", "other is KEYWORD", "other is not KEYWORD", "self is KEYWORD", "charging", "moved", "not moved"),
        *("wounded", "engaged", "in cover", "in GROUND", "other within N", "N + friends within N"),
        *("N + enemies within N", "round N +", "not round N +", "Alarm N +"),
    ),
    "do": (
        *(f"WHO {stat} ± N" for stat in phrases.STATS),
        *("WHO loses N wounds", "WHO heals N wounds", "WHO revives N", "WHO gains SPECIAL"),
        *("WHO gains SPECIAL for N rounds", "WHO loses SPECIAL", "reroll N", "hits ± N", "strikes first"),
        *(f"WHO cannot {ban}" for ban in phrases.BANS),
        *("WHO ignores GROUND", "WHO sees N", "shoot WHO", "push WHO N", "WHO moves N", "summon LINE", "score N"),
        *("Alarm ± N", "FORCE scores N", "UNIT arrives", "FORCE wins", "battle ends", "use up the objective"),
    ),
}


def _with(phrase: str, blank: str, choice: str) -> str:
    words = phrase.split()
    words[words.index(blank)] = choice
    return " ".join(words)


def _tidied(phrase: str) -> str:
    words = phrase.split()
    for place, word in enumerate(words):
        if word in ("+", "-", "±"):
            follows = words[place + 1 : place + 2] and (words[place + 1].isdecimal() or words[place + 1] == "N")
            words[place] = f"{word}\0" if follows else f"\0{word}"
    return " ".join(words).replace("\0 ", "").replace(" \0", "")


def _is_sound(part: Special | Trigger, key: str, phrase: str) -> bool:
    faults = list[Fault]()
    trial: Any = {"if_": (), "do": (), "uses": None, "text": "-", key: phrase if key == "target" else (phrase,)}
    read_table(evolve(part, **trial), None, (), faults)
    return not faults


def ask_moment(window: Window, part: Special | Trigger, take: Take) -> None:
    moments = MOMENTS if isinstance(part, Special) else ("round start", "round end")
    window.modal = Picker("When?", {moment: moment for moment in moments}, take)


def draw_rules(
    canvas: Canvas, room: FRect, scenario: Scenario, selected: Where, select: Callable[[Where], None]
) -> float:
    """A few rows, round the one that is selected. Returns the height taken."""
    rows: list[tuple[Where, str]] = [
        (("specials", n), f"{each.name}: {each.when}") for n, each in enumerate(scenario.specials)
    ]
    rows += [(("triggers", n), f"{each.name or 'Trigger'}: {each.when}") for n, each in enumerate(scenario.triggers)]
    chosen = next((place for place, (where, _) in enumerate(rows) if where == selected), 0)
    first = max(0, min(chosen - _ROWS // 2, len(rows) - _ROWS))
    for row, (where, label) in enumerate(shown := rows[first : first + _ROWS]):
        canvas.button(
            label, FRect(room.left, room.top + 28 * row, room.width, 25), partial(select, where), where == selected
        )
    if not shown:
        canvas.text(
            "Write a rule here, then give it to a unit on its Special page.", room.left, room.top + 12, 12, theme.FAINT
        )
    return 28 * max(1, len(shown)) + 6


def draw_sentence(canvas: Canvas, room: FRect, part: Special | Trigger) -> float:
    """What the card will say."""
    text = described(Definition(part.name, ((part, ()),)))[1] if isinstance(part, Special) else sentence_of(part)
    return canvas.paragraph(text, FRect(room.topleft, (room.width, 72)), 13, theme.GOLD) + 10 if text else 0
