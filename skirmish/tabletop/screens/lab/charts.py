"""The lab's two pictures: a score between the forces, and a score for each value of a stat."""

from collections.abc import Sequence

import pygame
from pygame import FRect

from skirmish.lab.stats.intervals import Estimate
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas
from skirmish.words import percent


def draw_score(
    canvas: Canvas, box: FRect, score: Estimate, names: Sequence[str], colours: Sequence[theme.Colour]
) -> None:
    """The pale band is the interval."""
    bar = FRect(box.left, box.top + 26, box.width, 22)
    canvas.panel(bar, colours[1])
    canvas.panel(FRect(bar.topleft, (bar.width * score.value, bar.height)), colours[0])
    band = FRect(bar.left + bar.width * score.low, bar.top + 5, max(2, bar.width * (score.high - score.low)), 12)
    canvas.panel(band, theme.INK, 3)
    canvas.panel(FRect(bar.centerx - 1, bar.top - 4, 2, bar.height + 8), theme.GOLD)
    canvas.text("even", bar.centerx, box.top + 11, 12, theme.GOLD, anchor="center")
    for side, (x, anchor, share) in enumerate(
        ((bar.left, "midleft", score.value), (bar.right, "midright", 1 - score.value))
    ):
        label, ink = f"{percent(share)} {names[side]}", theme.legible(colours[side])
        canvas.text(label, x, box.top + 11, 15, ink, bold=True, width=box.width / 2 - 40, anchor=anchor)


def draw_curve(
    canvas: Canvas, box: FRect, curve: Sequence[tuple[str, Estimate]], name: str, colour: theme.Colour
) -> None:
    plot = FRect(box.left + 44, box.top + 22, box.width - 60, box.height - 44)
    canvas.text(f"The score of {name}", plot.left, box.top + 8, 12, theme.FAINT, width=plot.width)
    for share in (0, 0.25, 0.5, 0.75, 1):
        y = plot.bottom - plot.height * share
        canvas.panel(FRect(plot.left, y, plot.width, 1), theme.GOLD if share == 0.5 else theme.RAISED)
        canvas.text(percent(share, 0), plot.left - 6, y, 11, theme.FAINT, anchor="midright")
    step, ink, line = plot.width / len(curve), theme.legible(colour), []
    for place, (value, score) in enumerate(curve):
        x = plot.left + (place + 0.5) * step
        canvas.panel(
            FRect(x - 1, plot.bottom - plot.height * score.high, 2, plot.height * (score.high - score.low)), ink
        )
        line.append((x * canvas.scale, (plot.bottom - plot.height * score.value) * canvas.scale))
        pygame.draw.aacircle(canvas.surface, ink, line[-1], canvas.px(3.5))
        if place % -(-len(curve) // 20) == 0:
            canvas.text(value, x, plot.bottom + 12, 12, width=max(44, step - 4), anchor="center")
    if len(line) > 1:
        pygame.draw.aalines(canvas.surface, ink, False, line)
