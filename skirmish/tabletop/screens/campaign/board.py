"""The day's jobs, as cards."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from pygame import FRect

from skirmish.campaign.battles.dressing import foe_figure
from skirmish.campaign.jobs import cards
from skirmish.campaign.model import Campaign, Job
from skirmish.tabletop.art import figures, sprites
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas, Press

_LABEL = 46
_card = lru_cache(maxsize=8)(cards.card)


def draw_board(canvas: Canvas, room: FRect, state: Campaign, jobs: Sequence[Job], take: Callable[[int], Press]) -> None:
    width = (room.width + 8) / len(jobs)
    for number, job in enumerate(jobs):
        box, card, press = (
            FRect(room.left + number * width, room.top, width - 8, room.height),
            _card(state, job),
            take(number + 1),
        )
        canvas.panel(box, theme.BACKDROP, 8, theme.GOLD if canvas.hovering(box) else theme.HOVERED)
        inner = box.inflate(-20, -16)
        if card.is_a_fight:
            canvas.blit(
                figures.figure(foe_figure(state.setting, job.band), theme.ENEMY, canvas.px(42), True),
                inner.right - 20,
                inner.top + 20,
            )
        else:
            canvas.blit(sprites.die(6, theme.INK, canvas.px(26)), inner.right - 18, inner.top + 19)
        canvas.paragraph(card.title, FRect(inner.topleft, (inner.width - 44, 41)), 15, theme.GOLD)
        _draw_words(canvas, FRect(inner.left, inner.top + 44, inner.width, inner.height - 76), card)
        canvas.button(f"Take job {number + 1}", FRect(inner.left, inner.bottom - 28, inner.width, 28), press, lit=True)


def _draw_words(canvas: Canvas, room: FRect, card: cards.Card) -> None:
    """The facts have the room that they need, and the hook what is left."""
    size, width = 11.5, room.width - _LABEL
    heights = [1.35 * size * len(canvas.wrapped(fact, size, width, 3)) + 2 for fact in card.facts.values()]
    top = room.top + canvas.paragraph(card.hook, room.move_to(height=room.height - sum(heights) - 4), 12) + 4
    for (label, fact), height in zip(card.facts.items(), heights, strict=True):
        canvas.text(label, room.left, top + 8, 11, theme.FAINT)
        ink = theme.BAD if label == "If left" else theme.GOOD if label == "Reward" else theme.INK
        canvas.paragraph(fact, FRect(room.left + _LABEL, top, width, height), size, ink)
        top += height
