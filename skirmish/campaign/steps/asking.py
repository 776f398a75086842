"""Putting a form until it is sent. A step says what is on one by a function that reads its answers."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from skirmish.campaign.founding import Suggestions
from skirmish.campaign.prompts import Cancelled, Choice, Dialogue, Field, Form, Refusal, Value, say
from skirmish.campaign.questions import QUESTIONS
from skirmish.errors import SkirmishError
from skirmish.solo.dice import Dice, Odds, whole
from skirmish.solo.tables import Tables
from skirmish.solo.wording import odds_line
from skirmish.words import same_name, suggestion

Result = TypeVar("Result")
HOW_TO_ANSWER = "Enter goes on. `name: answer` changes a line, and `name: again` rolls it. Or `back`, or `cancel`."


def named_answer(line: str) -> tuple[str, str] | None:
    found = re.fullmatch(r"([^\s:]+)\s*:\s*(.*)", line, re.DOTALL)
    return (found[1].casefold().replace("é", "e"), found[2].strip()) if found else None


class Filling:
    """Each method adds a field to the form, and gives its answer so far. They raise SkirmishError for a bad one."""

    def __init__(self, answers: Mapping[str, str], rerolls: Mapping[str, int], tables: Tables, seed: str) -> None:
        self._answers, self._rerolls, self._tables, self._seed = answers, rerolls, tables, seed
        self.fields, self.notes = list[Field](), list[str]()

    def text(
        self, name: str, default: str = "", about: str = "", ends: bool = False, choices: Iterable[Choice] = ()
    ) -> str:
        value = self._answers.get(name) or default
        self.fields.append(Field(name=name, value=value, about=about, typed=True, ends=ends, choices=tuple(choices)))
        return value

    def number(self, name: str, low: int, high: int, default: int, about: str = "") -> int:
        return whole(f"`{name}`", self.text(name, str(default), about or f"From {low} to {high}."), low, high)

    def rolled(
        self,
        name: str,
        roll: Callable[[Suggestions], Value],
        read: Callable[[str], Value],
        setting: str = "",
        first: Value | None = None,
        show: Callable[[Value], str] = str,
        about: str = "",
        choices: Iterable[Choice] = (),
    ) -> Value:
        """`first` is offered before any roll. Each roll has its own dice, so that no other answer changes."""
        again = self._rerolls.get(name, 0)
        value = (
            first
            if first and not again
            else roll(Suggestions(self._tables, Dice(f"{self._seed}:{name}:{again}"), setting))
        )
        typed = self._answers.get(name) or show(value)
        self.fields.append(Field(name=name, value=typed, about=about, typed=True, rolled=True, choices=tuple(choices)))
        return value if typed == show(value) else read(typed)

    def choice(self, name: str, choices: Sequence[Choice], default: str, ends: bool = False) -> str:
        value = _chosen(self._answers[name], choices) if self._answers.get(name) else default
        self.fields.append(Field(name=name, value=value, choices=tuple(choices), ends=ends))
        return value

    def confirm(self, name: str, default: bool) -> bool:
        if self._answers.get(name, "").isdigit():
            raise SkirmishError(f"answer `{name}` with yes or no")
        return self.choice(name, as_choices(("yes", "no")), "yes" if default else "no") == "yes"

    def several(self, name: str, choices: Sequence[Choice], default: Sequence[str]) -> list[str]:
        words = {"all": [each.answer for each in choices], "none": [], "": list(default)}
        typed = self._answers.get(name, "").casefold()
        picked = (
            words[typed] if typed in words else [_chosen(word, choices) for word in re.split(r"[\s,]+", typed) if word]
        )
        values = [each.answer for each in choices if each.answer in picked]
        self.fields.append(Field(name=name, value=" ".join(values) or "none", choices=tuple(choices), several=True))
        return values

    def odds(self, odds: Odds) -> None:
        self.notes.append(f"Odds: {odds_line(odds)}.")


class Asker:
    """`seed` gives that of the rolled answers. `aside` is given any answer that starts with a slash."""

    def __init__(self, tables: Tables, seed: Callable[[], str]) -> None:
        self._tables, self._seed = tables, seed
        self.aside: Callable[[str], Dialogue[None]] | None = None

    def form(
        self,
        title: str,
        fill: Callable[[Filling], Value],
        submit: str = "OK",
        given: Mapping[str, str] | None = None,
        reached_by: str | None = None,
    ) -> Dialogue[Value]:
        def accept(value: Value) -> Dialogue[Value]:
            yield from ()
            return value

        return self.until_accepted(title, fill, accept, submit, given, reached_by)

    def until_accepted(
        self,
        title: str,
        fill: Callable[[Filling], Value],
        accept: Callable[[Value], Dialogue[Result]],
        submit: str = "OK",
        given: Mapping[str, str] | None = None,
        reached_by: str | None = None,
    ) -> Dialogue[Result]:
        """`fill` is called afresh after each change, and must change nothing. `given` are answers to start with.

        `accept` may have prompts of its own. If it raises a SkirmishError, the form is put again.
        """
        changes, key, seed = [(name, typed) for name, typed in (given or {}).items() if typed], object(), self._seed()
        fixed = len(changes)

        def filled(changes: Sequence[tuple[str, str]]) -> tuple[Filling, Any]:
            answers = {name: "" if _is_a_reroll(typed) else typed for name, typed in changes}
            filling = Filling(
                answers, Counter(name for name, typed in changes if _is_a_reroll(typed)), self._tables, seed
            )
            return filling, fill(filling)

        while True:
            filling, value = filled(changes)
            form = Form(
                title=title,
                fields=tuple(filling.fields),
                notes=tuple(filling.notes),
                submit=submit,
                reached_by=reached_by,
                key=key,
            )
            typed: str = (yield form).strip()
            word = typed.casefold().removeprefix("/")
            try:
                if (
                    word == "cancel"
                    or (word == "quit" and not self.aside)
                    or (word == "back" and len(changes) == fixed)
                ):
                    raise Cancelled
                if word == "back":
                    changes.pop()
                elif self.aside and (typed.startswith("/") or word == "quit"):
                    yield from self.aside(typed.removeprefix("/"))
                elif word == "help":
                    yield say(HOW_TO_ANSWER)
                elif not typed:
                    return (yield from accept(value))
                else:
                    field, answer = _addressed(form, typed)
                    value = filled([*changes, (field.name, answer)])[1]
                    if field.ends and not _is_a_reroll(answer):
                        return (yield from accept(value))
                    changes.append((field.name, answer))
            except SkirmishError as error:
                yield Refusal(error)


class _Literally(str):
    """An answer that is no call for another roll, whatever it says."""


def _is_a_reroll(typed: str) -> bool:
    return typed.casefold() in ("again", "roll") and not isinstance(typed, _Literally)


def _addressed(form: Form, typed: str) -> tuple[Field, str]:
    """An answer with no name is for the field that sends the form, or for the only one."""
    fields, named = {each.name: each for each in form.fields}, named_answer(typed)
    plain = next((each for each in form.fields if each.ends or len(fields) == 1), None)
    if named and named[0] in fields:
        field, answer = fields[named[0]], named[1]
    elif plain and not (named and named[0] in QUESTIONS):
        field, answer = plain, typed
    elif named:
        raise SkirmishError(f"there is no `{named[0]}` here; {suggestion(named[0], fields)}")
    else:
        raise SkirmishError(f"say which line that is for, as in `{next(iter(fields), 'name')}: {typed[:40]}`")
    return field, answer if field.rolled else _Literally(answer)


def as_choices(options: Iterable[str]) -> list[Choice]:
    return [Choice(option, option.capitalize()) for option in options]


def by_number(options: Iterable[str]) -> list[Choice]:
    return [Choice(str(number), option) for number, option in enumerate(options, 1)]


def _chosen(typed: str, choices: Sequence[Choice]) -> str:
    """By its answer, or else by its label."""
    answers = [each.answer for each in choices]
    if same_name(typed) in answers:
        return same_name(typed)
    if typed.isdecimal():
        raise SkirmishError(f"`{typed}` is not one of the choices; {suggestion(typed, answers)}")
    return answers[pick(typed, [each.label if each.answer.isdecimal() else each.answer for each in choices])]


def pick(typed: str, options: Sequence[str]) -> int:
    """By number, by name, or by a part of a name that only one has."""
    wanted, names = same_name(typed), [same_name(option) for option in options]
    if wanted.isdecimal() and len(wanted) < 9 and 1 <= int(wanted) <= len(options):
        return int(wanted) - 1
    for matches in (str.__eq__, str.startswith, str.__contains__):
        found = [place for place, name in enumerate(names) if matches(name, wanted)]
        if len(found) == 1 and not wanted.isdecimal():
            return found[0]
    cure = f"they run from 1 to {len(options)}" if wanted.isdecimal() else suggestion(typed, options)
    raise SkirmishError(f"`{typed}` is not one of the choices; {cure}")
