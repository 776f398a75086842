"""What a click would do, shown before it is made: the path, the dice and the exact odds."""

from collections.abc import Sequence
from fractions import Fraction

from attrs import frozen
from pygame import FRect

from skirmish.battle.actions import Action
from skirmish.battle.story.names import Names
from skirmish.battle.story.sums import armoured_faces, attack_sum, defence_sum, melee_sum, other_boosts
from skirmish.errors import IllegalAction
from skirmish.odds.attacks import Bout, Shot
from skirmish.odds.shots import mean
from skirmish.scenario.model import Point
from skirmish.scenario.specials.wording import sentence_for
from skirmish.tabletop.screens.battle.orders import Orders
from skirmish.tabletop.table import overlays
from skirmish.tabletop.table.view import TableView
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas
from skirmish.words import listing, measure, percent, sentence


@frozen
class Preview:
    title: str
    action: Action | None = None  # None if the click would be refused
    notes: tuple[str, ...] = ()
    charts: tuple[tuple[str, Sequence[Fraction | float]], ...] = ()
    distance: float = 0.0
    cover_from: tuple[int, ...] = ()


def preview_move(orders: Orders, to: Point) -> Preview:
    try:
        draft = orders.moving_on(to)
    except IllegalAction as error:
        return Preview("Not there", notes=(sentence(error),))
    title = f"{draft.action.kind.capitalize()} {measure(draft.cost)}"
    if draft.action.kind != "withdraw":
        then = "shoot from there" if draft.action.kind == "advance" else "not shoot"
        if orders.special:
            return Preview(
                title, draft.action, (f"Click a unit to use {orders.special} on, or click here to move first.",)
            )
        return Preview(title, draft.action, (f"Click to move. The unit may {then}.",))
    enemy, dice, odds = orders.adviser.bout(draft.action)
    name, cap = Names(orders.game.scenario).of(enemy), orders.game.scenario.rules.cap
    note = (
        f"First comes a parting bout: {melee_sum(dice, 1, cap)} from {name}, "
        f"against {melee_sum(dice, 0, cap)} that only block.{_blow(dice.armour[1], dice.damage[1], 'Your')}"
    )
    return Preview(
        title, draft.action, (note, *_specials(dice, odds.uncounted)), (("Your casualties", odds.losses(0)),)
    )


def _blow(armour: int, damage: int, whose: str) -> str:
    """What happens to the dice that are rolled at `whose` unit, as sentences to follow another."""
    armoured = f" {whose} armour cancels {armoured_faces(armour)}." if armour else ""
    return armoured + (f" Each hit costs {'you' if whose == 'Your' else 'them'} {damage} wounds." if damage > 1 else "")


def preview_attack(orders: Orders, enemy: str, charge: bool) -> Preview:
    name, cap = orders.game.scenario.named(enemy)[0].unit.name, orders.game.scenario.rules.cap
    try:
        action = orders.attacking(enemy, charge)
    except IllegalAction as error:
        if orders.special:
            return Preview(f"Cannot use {orders.special} on {name}", notes=(sentence(error),))
        return Preview(f"Cannot attack {name}", notes=(sentence(error), *_other_way(orders, enemy, charge)))
    if action.special:
        text = sentence_for(action.special, orders.game.scenario.rulebook.definitions)
        return Preview(f"{action.special}, on {name}", action, (text,))
    if action.kind != "advance":
        _, dice, odds = orders.adviser.bout(action)
        charts = ("Their casualties", odds.losses(1)), ("Your casualties", odds.losses(0))
        sums = f"You roll {melee_sum(dice, 0, cap)} against {melee_sum(dice, 1, cap)}, in one bout."
        blows = _blow(dice.armour[0], dice.damage[0], "Their") + _blow(dice.armour[1], dice.damage[1], "Your")
        return Preview(
            f"{action.kind.capitalize()} {name}", action, (sums + blows, *_specials(dice, odds.uncounted)), charts
        )
    seen = orders.adviser.shot(action)
    shot, chances = seen.dice, seen.dice.odds()
    sums = f"{shot.weapon or 'Attack'}: {attack_sum(shot, cap)} against {defence_sum(shot, cap, seen.high_ground)}."
    results = ("Hits landed", chances.landed), ("Casualties", chances.casualties)
    notes = sums + _blow(shot.target.armour, shot.target.damage, "Their"), *_specials(shot, shot.uncounted)
    title = f"Shoot {name}, {measure(seen.distance)}"
    return Preview(title, action, (*notes, *_other_way(orders, enemy, charge)), results, seen.distance, seen.cover_from)


def _specials(dice: Shot | Bout, uncounted: Sequence[str]) -> list[str]:
    counted = [f"With {'; '.join(boosts)}."] if (boosts := other_boosts(dice)) else []
    return counted + ([f"The odds leave out {listing(uncounted, 'and')}."] if uncounted else [])


def _other_way(orders: Orders, enemy: str, charge: bool) -> tuple[str, ...]:
    try:
        return (
            ("Hold Shift, or press C, to charge instead.",)
            if not charge and orders.attacking(enemy, True).kind == "charge"
            else ()
        )
    except IllegalAction:
        return ()


def draw_way(canvas: Canvas, view: TableView, start: Point, action: Action) -> None:
    if action.path:
        colour = theme.GOLD if action.kind == "run" else theme.BAD if action.kind == "charge" else theme.INK
        overlays.draw_path(canvas, view, (start, *action.path), colour)
        view.ring(canvas, action.path[-1], view.fielded[action.unit].unit.radius, colour, 50, dashed=True)


def draw_on_table(canvas: Canvas, view: TableView, orders: Orders, preview: Preview | None) -> None:
    action = preview.action if preview and preview.action else orders.drafts[-1].action
    units = orders.game.position.units
    path = (units[action.unit].at, *action.path)
    draw_way(canvas, view, path[0], action)
    if preview and action.kind == "advance" and action.target and not action.special:
        ends = path[-1], units[action.target].at
        overlays.draw_shot(canvas, view, (action.unit, action.target), ends, preview.distance, preview.cover_from)


def draw_panel(canvas: Canvas, box: FRect, preview: Preview) -> None:
    canvas.panel(box, theme.PANEL, 8, theme.GOLD if preview.action else None)
    room = box.inflate(-24, -16)
    canvas.text(
        preview.title,
        room.left,
        room.top + 12,
        15,
        theme.GOLD if preview.action else theme.BAD,
        bold=True,
        width=room.width,
    )
    top = room.top + 28
    for note in preview.notes:
        top += canvas.paragraph(note, FRect(room.left, top, room.width, 90 if preview.charts else 250), 13) + 3
    height = min(118, (room.bottom - top) / max(1, len(preview.charts)))
    for label, chances in preview.charts:
        draw_chart(
            canvas,
            FRect(room.left, top + 4, room.width, height - 6),
            f"{label}: {mean(chances):.2f} on average, exactly",
            chances,
        )
        top += height


def draw_chart(canvas: Canvas, box: FRect, label: str, chances: Sequence[Fraction | float]) -> None:
    shares = [float(chance) for chance in chances]
    while len(shares) > 2 and shares[-1] == 0:
        shares.pop()
    labels = [str(number) for number in range(len(shares))]
    if len(shares) > 8:
        shares, labels = [*shares[:7], sum(shares[7:])], [*labels[:7], "7+"]
    canvas.text(label, box.left, box.top + 8, 13, theme.FAINT, width=box.width)
    step, floor = min(60, box.width / len(shares)), box.bottom - 18
    for place, share in enumerate(shares):
        middle, height = box.left + (place + 0.5) * step, max(1, (box.height - 54) * share / max(shares))
        canvas.panel(
            FRect(middle - step * 0.36, floor - height, step * 0.72, height), theme.GOLD if place else theme.HOVERED
        )
        canvas.text(percent(share, 0), middle, floor - height - 9, 12, anchor="center")
        canvas.text(labels[place], middle, floor + 10, 12, theme.FAINT, anchor="center")
