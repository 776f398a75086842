"""The panels either side of the journal: the hero and the warband, and the tracks with their clocks."""

import math
from collections.abc import Callable
from functools import partial

import pygame
from pygame import FRect

from skirmish.campaign.battles.dressing import figure_for
from skirmish.campaign.consequences import is_last_chance
from skirmish.campaign.model import Campaign
from skirmish.campaign.status import cast_lines, in_tree_order
from skirmish.campaign.warband import kit
from skirmish.campaign.wording import money
from skirmish.solo.scar import ENDINGS, FULL, Track
from skirmish.tabletop.art import figures
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas
from skirmish.tabletop.widgets.pane import Item, Line, Pane

_TRACK = 78


def draw_party(canvas: Canvas, box: FRect, state: Campaign, pane: Pane) -> None:
    hero, (own, *troops) = state.hero, state.warband
    canvas.panel(box, theme.PANEL, 8)
    portrait = figures.figure(figure_for(state.setting, own.unit, False, True), theme.WARBAND, canvas.px(72))
    canvas.blit(portrait, box.left + 44, box.top + 48)
    canvas.text(hero.name + " (out)" * hero.is_out, box.left + 88, box.top + 20, 17, bold=True, width=box.width - 96)
    for place, cliche in enumerate(hero.cliches[:3]):
        canvas.text(str(cliche), box.left + 88, box.top + 42 + 17 * place, 12, width=box.width - 96)
    items: list[Item] = [Line(str(cliche), size=12) for cliche in hero.cliches[3:]]
    items += [Line(f"Injury: {injury}", theme.BAD, 13) for injury in hero.injuries]
    items += [Line("One more, and the hero is out.", theme.GOLD, 13)] * is_last_chance(hero)
    items.append(Line(f"The warband, with {money(state, state.purse)}", theme.GOLD, 15))
    for troop in troops:
        items.append(
            Line(f"{troop.unit.name}: {len(troop.standing)} of {troop.unit.miniatures + troop.vacancies} fit", size=13)
        )
    for heading, lines in (
        ("Loot", [*map(kit.title, state.stash), *state.loot]),
        ("The cast", cast_lines(state)[::-1]),
    ):
        items += [Line(heading, theme.GOLD, 15), *(Line(line, size=12) for line in lines)] * bool(lines)
    pane.draw(canvas, FRect(box.left + 12, box.top + 98, box.width - 16, box.height - 106), items)


def tracks_that_fit(box: FRect) -> int:
    return max(1, int((box.height - 40) / _TRACK))


def draw_tracks(canvas: Canvas, box: FRect, state: Campaign, first: int, press: Callable[[int], object]) -> None:
    """Open tracks come first. `first` is how many are scrolled past."""
    canvas.panel(box, theme.PANEL, 8)
    canvas.text("Goals and threads", box.left + 12, box.top + 20, 15, theme.GOLD)
    order = sorted(in_tree_order(state), key=lambda each: state.tracks[each[0]].ending is not None)
    shown = order[first : first + tracks_that_fit(box)]
    if len(shown) < len(order):
        note = f"{first + 1} to {first + len(shown)} of {len(order)}; scroll"
        canvas.text(note, box.right - 12, box.top + 20, 11, theme.FAINT, anchor="midright")
    for row, (place, depth) in enumerate(shown):
        indent = 0 if state.tracks[place].ending else 10 * min(3, depth)
        card = FRect(box.left + 8 + indent, box.top + 38 + row * _TRACK, box.width - 16 - indent, _TRACK - 6)
        in_play = state.scene is not None and state.scene.thread == place
        canvas.panel(
            card, theme.RAISED if canvas.hovering(card) else theme.BACKDROP, 6, theme.GOLD if in_play else None
        )
        canvas.hotspot(f"Track {place + 1}", card, partial(press, place))
        _draw_track(canvas, card.inflate(-16, -8), state.tracks[place])


def _draw_track(canvas: Canvas, room: FRect, track: Track) -> None:
    clocked = track.clock and not track.ending
    width = room.width - 46 * bool(clocked)
    canvas.paragraph(track.name, FRect(room.topleft, (width, 36)), 13, theme.FAINT if track.ending else theme.INK)
    colour = {None: theme.GOLD, "failure": theme.BAD}.get(track.ending, theme.GOOD)
    for step in range(FULL):
        pip = FRect(room.left + step * width / FULL, room.top + 40, width / FULL - 2, 7)
        canvas.panel(pip, colour if step < track.score else theme.HOVERED)
    note = f"ended in {ENDINGS[track.ending]}" if track.ending else f"{track.rank} {'goal' if track.goal else 'thread'}"
    canvas.text(f"{track.score} of {FULL}, {note}", room.left, room.bottom - 7, 11, theme.FAINT, width=width)
    if clocked and track.clock:
        _draw_clock(canvas, room.right - 18, room.top + 24, track.ticks, track.clock)
        canvas.text(f"{track.ticks}/{track.clock}", room.right - 18, room.bottom - 7, 11, theme.FAINT, anchor="center")


def _draw_clock(canvas: Canvas, x: float, y: float, ticks: int, segments: int) -> None:
    middle, hand = pygame.Vector2(x, y) * canvas.scale, pygame.Vector2(0, -canvas.px(17))
    pygame.draw.aacircle(canvas.surface, theme.HOVERED, middle, hand.length())
    if ticks:
        sweep = 360 * min(1, ticks / segments)
        rim = [middle + hand.rotate(min(sweep, turn)) for turn in range(0, math.ceil(sweep) + 6, 6)]
        pygame.draw.polygon(canvas.surface, theme.BAD, [middle, *rim])
    for segment in range(segments if segments <= 12 else 0):
        pygame.draw.aaline(canvas.surface, theme.BACKDROP, middle, middle + hand.rotate(360 * segment / segments))
