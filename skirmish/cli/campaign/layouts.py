"""A form, a roll and the job board, as lines of text."""

from collections.abc import Iterator, Sequence

from skirmish.campaign.jobs.cards import card
from skirmish.campaign.model import Campaign, Job
from skirmish.campaign.prompts import Form, ShowDice
from skirmish.campaign.wording import money


def form_lines(form: Form, brief: bool) -> Iterator[str]:
    """A `brief` one has only the answers, without the choices and what they mean."""
    yield form.title
    width = max((len(each.name) for each in form.fields), default=0)
    for field in (each for each in form.fields if not (brief and not each.value)):
        shown = next(
            (
                each.label
                for each in field.choices
                if each.answer == field.value.casefold().strip() and each.answer.isdecimal()
            ),
            field.value,
        )
        yield f"  {field.name + ':':{width + 2}}{shown}" + ("" if brief else f"   ({field.label})")
        told = any(each.about or each.answer != each.label.casefold() for each in field.choices)
        options = [f"{each.answer} = {each.label}{f'. {each.about}' if each.about else ''}" for each in field.choices]
        extras = [*(options if told else [", ".join(each.answer for each in field.choices)]), field.about]
        yield from (" " * (width + 6) + line for line in extras if line and not brief)
    yield from form.notes


def dice_lines(roll: ShowDice) -> Iterator[str]:
    """The dice that count are in square brackets."""
    width = max(len(row.label) for row in roll.rows)
    for row in roll.rows:
        dice = "".join(f"[{face}]" if place in row.counted else f" {face} " for place, face in enumerate(row.faces))
        yield f"  {row.label:{width}}  {dice}  {row.reading}"
    yield roll.outcome


def board_lines(campaign: Campaign, jobs: Sequence[Job]) -> Iterator[str]:
    yield f"Day {campaign.day}, with {money(campaign, campaign.purse)}. `take N` takes a job; `rest` leaves them all."
    for number, each in enumerate((card(campaign, job) for job in jobs), 1):
        yield from ("", f"{number}. {each.title}", f"   {each.hook}")
        yield from (f"   {label + ':':9}{fact}" for label, fact in each.facts.items())
