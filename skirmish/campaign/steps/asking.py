"""Putting a question until its answer can be read."""

from collections.abc import Callable, Iterable, Sequence

from skirmish.campaign.prompts import (
    Aside,
    AskChoice,
    AskDice,
    AskNumber,
    AskSuggested,
    AskYesNo,
    Cancelled,
    Dialogue,
    Question,
    Refusal,
    Value,
    Warn,
    say,
)
from skirmish.errors import SkirmishError
from skirmish.solo.dice import read_faces, whole
from skirmish.words import same_name, suggestion


class Asker:
    """`aside` is given any answer that starts with a slash."""

    def __init__(self) -> None:
        self.aside: Callable[[str], Dialogue[None]] | None = None

    def until_accepted(self, question: Question, accept: Callable[[str], Dialogue[Value]]) -> Dialogue[Value]:
        """`accept` may have prompts of its own. If it raises a SkirmishError, the question is put again."""
        while True:
            typed: str = (yield question).strip()
            word = typed.casefold().removeprefix("/")
            try:
                if word == "cancel" or (word == "quit" and not self.aside):
                    raise Cancelled
                if self.aside and (typed.startswith("/") or word in ("help", "quit")):
                    yield from self.aside(typed.removeprefix("/"))
                elif word == "help":
                    yield say("Enter takes the answer in brackets, `again` shows another, and `cancel` stops.")
                elif not typed and question.default is None:
                    raise SkirmishError("this needs an answer")
                else:
                    return (yield from accept(typed or question.default or ""))
            except SkirmishError as error:
                yield Refusal(error)

    def value(self, question: Question, read: Callable[[str], Value]) -> Dialogue[Value]:
        def accept(typed: str) -> Dialogue[Value]:
            yield from ()
            return read(typed)

        return self.until_accepted(question, accept)

    def text(self, question: str, default: str | None = None) -> Dialogue[str]:
        return self.value(Question(question, default), str)

    def number(self, question: str, low: int, high: int, default: int) -> Dialogue[int]:
        asked = AskNumber(question, str(default), low=low, high=high)
        return self.value(asked, lambda typed: whole("the answer", typed, low, high))

    def choice(
        self, question: str, options: Sequence[str], default: str, reached_by: str | None = None
    ) -> Dialogue[str]:
        asked = AskChoice(question, default, options=tuple(options), choices=as_choices(options), reached_by=reached_by)
        return self.value(asked, lambda typed: options[pick(typed, options)])

    def confirm(self, question: str, default: bool) -> Dialogue[bool]:
        return self.value(
            AskYesNo(question, "yes" if default else "no", choices=as_choices(("yes", "no"))), _read_yes_or_no
        )

    def listed(self, question: str, options: Sequence[str]) -> Dialogue[int]:
        yield Aside(tuple(numbered(options)))
        asked = AskChoice(question, "1", options=tuple(options), listed=True, choices=by_number(options))
        return (yield from self.value(asked, lambda typed: pick(typed, options)))

    def suggested(
        self,
        question: str,
        roll: Callable[[], str],
        read: Callable[[str], Value],
        default: str | None = None,
        warnings: Callable[[str], Iterable[str]] = lambda typed: (),
        others: Sequence[str] = (),
    ) -> Dialogue[Value]:
        """Enter takes the suggestion, `roll` takes a fresh one, and `again` shows another."""

        def accept(typed: str) -> Dialogue[list[Value]]:
            if typed.casefold() == "again":
                return []
            if typed.casefold() == "roll":
                typed = roll()
                yield say(f"  {typed}")
            for warning in warnings(typed):
                yield Warn(warning)
            return [read(typed)]

        def offering(offer: str) -> AskSuggested:
            return AskSuggested(question, str(offer), getattr(offer, "gloss", ""), choices=as_choices(others))

        offer = default or roll()
        while not (found := (yield from self.until_accepted(offering(offer), accept))):
            offer = roll()
        return found[0]

    def real_dice(self, number: int, sides: int, purpose: str) -> Dialogue[list[int]]:
        def read(typed: str) -> list[int]:
            faces = read_faces(typed)
            if len(faces) != number or not all(1 <= face <= sides for face in faces):
                raise SkirmishError(f"type {number} of the numbers from 1 to {sides}")
            return faces

        return self.value(AskDice(f"Roll {number}d{sides} for {purpose}", number=number, sides=sides), read)


def _read_yes_or_no(typed: str) -> bool:
    if typed.isdigit():
        raise SkirmishError("answer yes or no")
    return pick(typed, ("no", "yes")) == 1


def as_choices(options: Iterable[str]) -> tuple[tuple[str, str], ...]:
    return tuple((option.capitalize(), option) for option in options)


def by_number(options: Iterable[str]) -> tuple[tuple[str, str], ...]:
    return tuple((option, str(number)) for number, option in enumerate(options, 1))


def numbered(options: Sequence[str]) -> list[str]:
    return [f"  {number}. {option}" for number, option in enumerate(options, 1)]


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
