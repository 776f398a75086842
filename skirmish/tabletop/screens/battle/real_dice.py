"""Typing in real dice: the prompt, and the roll so far for the tray."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from attrs import evolve
from pygame import FRect

from skirmish.engine.data import events as e
from skirmish.tabletop.art import sprites
from skirmish.tabletop.screens.battle.game import AwaitedRoll
from skirmish.tabletop.table.moment import CANCELLED, FIRST_MINIATURE, FIRST_POOL, Moment, agility_rolls
from skirmish.tabletop.table.view import TableView
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Buttons, Canvas
from skirmish.words import count


def so_far(moment: Moment, awaited: AwaitedRoll) -> Moment:
    """The tray shows the dice that have been typed, and nothing of those to come."""
    purpose, blow = awaited.roll.purpose, awaited.blow
    if blow is None or (purpose in ("attack", "defence", "melee") and not awaited.earlier):
        return evolve(moment, roll=None)
    stages = {"Agility": CANCELLED + awaited.earlier.count("Agility"), "defence": FIRST_POOL, "melee": FIRST_POOL}
    return evolve(moment, roll=blow, stage=stages.get(purpose, FIRST_MINIATURE + len(agility_rolls(blow))))


def _hit_pool(awaited: AwaitedRoll) -> list[int]:
    """What is left of the pool that the miniature rolls against."""
    if (blow := awaited.blow) is None or awaited.roll.purpose != "Agility":
        return []
    pools = [blow.hit_pool] if isinstance(blow, e.Shot) else blow.hit_pools
    left = Counter(
        next((p for (_, struck, _), p in zip(e.strikes(blow), pools, strict=True) if struck == awaited.roll.unit), ())
    )
    for struck, roll in agility_rolls(blow)[: awaited.earlier.count("Agility")]:
        left -= Counter(roll.dice if struck == awaited.roll.unit else ())
    return sorted(left.elements())


def draw_dice_entry(
    canvas: Canvas,
    within: FRect,
    view: TableView,
    awaited: AwaitedRoll,
    typed: Sequence[int],
    add: Callable[[int], None],
    buttons: Buttons,
) -> None:
    roll, name = awaited.roll, view.names.short
    each = view.fielded.get(roll.unit)  # a trigger's roll is nobody's
    colour = view.colours[each.side] if each else theme.INK
    room = canvas.dialog(
        f"Roll {count(roll.count, 'die', 'dice')} for {roll.purpose}", min(560, within.width - 16), 300, within
    )
    who = name(roll.unit) if each else roll.unit
    who += f", {each.unit.miniature_name(roll.miniature)}" if each and roll.miniature is not None else ""
    canvas.text(
        who,
        room.centerx,
        room.top + 4,
        15,
        theme.legible(colour),
        bold=True,
        width=room.width,
        anchor="center",
    )
    if each and roll.purpose == "arrival":
        during = f"It arrives on {each.unit.arrives_on} or more"
    else:
        action = awaited.action
        kind = action.special or ("shot" if action.kind == "advance" and action.target else action.kind)
        target = f" against {name(action.target)}" if action.target else ""
        actor = action.unit if action.kind == "pass" else name(action.unit)
        during = f"{actor}: {kind}{target}" + (f", with {action.weapon}" if action.weapon else "")
    if pool := _hit_pool(awaited):
        during = f"A die that matches one in the hit pool is a hit: {', '.join(map(str, pool))}"
    canvas.text(
        during, room.centerx, room.top + 26, 13, theme.GOLD if pool else theme.FAINT, width=room.width, anchor="center"
    )
    step = min(42, room.width / roll.count)
    for place in range(roll.count):
        slot = FRect(0, 0, step - 5, step - 5).move_to(
            center=(room.centerx + (place - (roll.count - 1) / 2) * step, room.top + 66)
        )
        canvas.panel(slot, theme.BACKDROP, 6, theme.GOLD if place == len(typed) else None)
        if place < len(typed):
            canvas.blit(sprites.die(typed[place], colour, canvas.px(slot.width)), *slot.center)
    hint = "Type or click the faces, then press Enter. Backspace mends a slip."
    canvas.text(hint, room.centerx, room.top + 108, 12, theme.FAINT, width=room.width, anchor="center")
    for face in range(1, 7):
        box = FRect(0, 0, 36, 36).move_to(center=(room.centerx + (face - 3.5) * 44, room.top + 146))
        canvas.blit(sprites.die(face, theme.INK, canvas.px(36)), *box.center)
        canvas.hotspot(f"Face {face}", box, partial(add, face))
    canvas.button_row(room, buttons)
