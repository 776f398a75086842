"""What surrounds the table on the battle screen: the caption, the buttons, the menu and the boxes."""

from functools import partial
from typing import TYPE_CHECKING

from pygame import FRect

from skirmish.tabletop.screens.battle import dialogs, placing, previews
from skirmish.tabletop.screens.battle.layout import Layout
from skirmish.tabletop.screens.battle.panels import bars
from skirmish.tabletop.screens.battle.panels.chart import draw_chances
from skirmish.tabletop.screens.settings import SettingsBox
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Buttons, Canvas, Press
from skirmish.tabletop.widgets.modals import Question
from skirmish.words import COMPILING

if TYPE_CHECKING:
    from skirmish.tabletop.screens.battle.screen import BattleScreen


def _show_turning_point(screen: "BattleScreen") -> None:
    if turn := screen.chances.turning_point():
        screen.playback.seek(turn[0])
        screen.playback.step_on()


def _watch_again(screen: "BattleScreen", entry: int) -> None:
    screen.dialog, screen.playback.paused = None, False
    screen.playback.seek(screen.timeline.log[entry].start)


def _ask_to_concede(screen: "BattleScreen") -> None:
    text = f"{screen.game.position.to_act} will lose the battle. Undo takes it back."
    screen.window.modal = Question("Concede?", text, [("Concede", screen.game.concede), ("Fight on", None)])


def _open_menu(screen: "BattleScreen") -> None:
    game, over = screen.game, screen.moment.position.result
    choices: list[tuple[object, str, Press]] = [
        (
            game.players,
            "Let the computer roll" if game.real_dice else "Roll real dice",
            screen.player.toggle_real_dice,
        ),
        (screen.may_order, "Concede", partial(_ask_to_concede, screen)),
        (over, "Show the result", partial(screen.toggle, "result")),
        (True, "Take over", partial(screen.toggle, "take over")),
        (not screen.fixed, "Next battle", screen.rematch),
        (True, "Save a replay", screen.save),
        (True, "Settings", lambda: setattr(screen.window, "modal", SettingsBox(screen.window.settings))),
        (True, "Keys and mouse", partial(screen.toggle, "help")),
    ]
    offered: Buttons = [*((label, deed) for applies, label, deed in choices if applies), ("Close", None)]
    screen.window.modal = Question("This battle", f"To see it again: seed {game.seed}, battle {game.number}.", offered)


def _caption(screen: "BattleScreen", preview: previews.Preview | None) -> tuple[str, theme.Colour]:
    game, draft = screen.game, screen.player.orders.draft
    if screen.notice[2] > 0:
        return screen.notice[:2]
    if game.trouble:
        return game.trouble, theme.BAD
    if game.compiling and screen.playback.at_end:
        return COMPILING, theme.GOLD
    if screen.window.canvas.hovering(screen.time_bar) and not screen.scrubbing:
        return (
            "Each side's chance of winning, if the computer played on from there. Drag to go back or on.",
            theme.INK,
        )
    if game.to_place and game.events:
        return placing.ADVICE, theme.GOLD
    if game.awaited:
        return "Waiting for your dice.", theme.GOLD
    if preview and not preview.charts:
        return f"{preview.title}. {preview.notes[0]}", theme.INK if preview.action else theme.FAINT
    if draft:
        name, weapon = screen.view.names.short(draft.action.unit), screen.player.orders.weapon
        name += f", with {weapon.name}" if weapon and weapon.name else ""
        return f"{name}: click the ground to move, or an enemy to attack.", theme.INK
    if screen.may_order:
        key = " Red rings are the enemy's charges, and amber ones its shots." * screen.player.show_threats
        return f"{game.position.to_act} to act: click or drag a ringed unit.{key}", theme.GOLD
    if screen.playback.at_end and not game.position.result:
        waiting = "The commander is thinking." if screen.timeline.beats else "Setting out the table."
        return (
            waiting if game.busy or game.players else "The replay stops here. Take over to carry on.",
            theme.FAINT,
        )
    if screen.moment.event is None and screen.playback.paused and not screen.moment.position.result:
        return (
            "Press Space for the next bout." if screen.close_up else "Paused. Space goes on; the arrow keys step.",
            theme.FAINT,
        )
    return screen.moment.caption, theme.INK


def draw_caption(screen: "BattleScreen", canvas: Canvas, box: FRect, preview: previews.Preview | None) -> None:
    left = screen.player.draw_buttons(canvas, box.left + 8, box.top + 1, screen.may_order)
    text, colour = _caption(screen, preview)
    canvas.text(text, left + 4, box.centery, 14 * canvas.text_size, colour, width=box.right - left - 12)


def draw_controls(screen: "BattleScreen", canvas: Canvas, box: FRect) -> None:
    playback, player, orders, top = screen.playback, screen.player, screen.player.orders, box.top + 10
    canvas.panel(box)
    left = canvas.buttons(8, top, [("Step back", playback.step_back, False)])
    canvas.button("Play" if playback.paused else "Pause", FRect(left, top, 56, 28), playback.toggle, playback.paused)
    left = canvas.buttons(
        left + 61, top, [("Step", playback.step_on, False), ("-", partial(playback.change_speed, -1), False)]
    )
    canvas.text(f"{playback.speed:g}×", left + 17, box.centery, 13, anchor="center")
    left = canvas.buttons(left + 39, top, [("+", partial(playback.change_speed, 1), False)])
    playing = [
        ("Hint", screen.ask_coach if screen.may_order else None, screen.coaching.is_hinting),
        ("Undo", screen.undo if orders.can_undo else None, False),
        ("Redo", screen.redo if orders.can_redo else None, False),
        ("Threats", player.toggle_threats, player.show_threats),
    ]
    watching = [
        ("Take over", partial(screen.toggle, "take over"), False),
        ("Log", screen.toggle_log, screen.window.settings.shows_log),
    ]
    row: list[tuple[str, Press, bool]] = [
        *([("Follow", screen.show.director.take_back, True)] if screen.show.director.yielded else []),
        *(playing if screen.game.players else watching),
        ("Sight", player.toggle_sight, player.show_sight),
        ("Briefing", partial(screen.toggle, "briefing"), False),
        ("Menu", partial(_open_menu, screen), False),
        *([(screen.back, screen.window.back, False)] if screen.back else []),
    ]
    right = canvas.buttons_to(box.right - 8, top, row)
    bar = screen.time_bar = FRect(left + 44, box.top + 6, right - left - 54, box.height - 12)
    draw_chances(canvas, bar, screen.view, screen.chances, screen.timeline.length, playback.time, screen.seen)
    bars.draw_time_bar(canvas, bar, screen.view, screen.timeline, playback.time)
    canvas.hotspot("Timeline", bar.inflate(12, 12), screen.scrub)


def draw_dialogs(screen: "BattleScreen", canvas: Canvas, layout: Layout) -> None:
    close, position = partial(screen.toggle, None), screen.moment.position
    screen.player.draw_dice_entry(canvas, layout.table)
    if screen.dialog == "help":
        dialogs.draw_help(canvas, dialogs.BATTLE_HELP, close)
    elif screen.dialog == "briefing":
        begun = screen.game.can_undo or not screen.game.players
        dialogs.draw_briefing(
            canvas, screen.view, screen.game.players, screen.briefing, [("Close" if begun else "Begin", close)]
        )
    elif screen.dialog == "take over":
        where = "its start, with the same dice" if position.result else f"this point in round {max(1, position.round)}"
        dialogs.draw_take_over(canvas, screen.view, where, screen.take_over, close)
    elif screen.dialog == "dice":
        entry, roll = screen.past_dice
        buttons: Buttons = [("Watch it again", partial(_watch_again, screen, entry)), ("Close", close)]
        dialogs.draw_dice(canvas, screen.view, screen.timeline, entry, roll, partial(screen.show_dice, entry), buttons)
    elif screen.dialog == "review":
        screen.coaching.draw_review(canvas, screen.play_again, partial(screen.toggle, "result"))
    elif screen.dialog == "result" and position.result:
        screen.result = screen.result or dialogs.Result(screen.game.replay)
        buttons = [
            (screen.back, screen.window.back) if screen.fixed and screen.back else ("Rematch", screen.rematch),
            *([("The coach", partial(screen.toggle, "review"))] if screen.game.players else []),
            ("Turning point", partial(_show_turning_point, screen) if screen.chances.turning_point() else None),
            ("Save replay", screen.save),
            ("Close", close),
        ]
        screen.result.draw(canvas, layout.table, screen.view, buttons, buttons[0][0] if screen.fixed else "Close")
