"""A unit's card, and the order in which its miniatures take hits."""

from collections.abc import Callable
from functools import partial

from pygame import FRect

from skirmish.battle.position import Position, UnitState
from skirmish.battle.story.sums import armoured_faces
from skirmish.engine.rules.profiles import pool_of
from skirmish.handouts.briefing import special_rules
from skirmish.scenario.looks import figure_of
from skirmish.scenario.model import Aura, Fielded, Rules, Unit, Weapon
from skirmish.tabletop.art import figures
from skirmish.tabletop.table.reserves import due
from skirmish.tabletop.table.view import TableView
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas
from skirmish.words import count, listing, measure

_LABELS = 72


def _dice(flat: int, each: int, living: int, cap: int) -> str:
    dice = pool_of(flat, each, living)
    parts = f" ({f'{flat} + ' if flat else ''}{each} each)" if each else ""
    return count(dice, "die", "dice") + parts + (f", capped at {cap}" if dice > cap else "") if dice else "none"


def _blow(arm: Weapon | Unit) -> list[str]:
    return [f"pierce {arm.pierce}"] * bool(arm.pierce) + [f"damage {arm.damage}"] * (arm.damage > 1)


def _weapon(weapon: Weapon, state: UnitState, cap: int) -> str:
    if not (weapon.attack or weapon.attack_each):
        return "none"
    reach = "any range" if weapon.range is None else f"to {measure(weapon.range)}"
    if weapon.min_range:
        reach = f"{measure(weapon.min_range)} {'or more' if weapon.range is None else reach}"
    parts = [_dice(weapon.attack, weapon.attack_each, state.living, cap), reach, *_blow(weapon)]
    parts += [f"ignores {listing(weapon.ignores, 'and')}"] if weapon.ignores else []
    parts += ["indirect"] * weapon.indirect + ["heavy"] * weapon.heavy
    if weapon.ammo is not None:
        parts.append(f"{dict(state.ammo)[weapon.name or None]} of {count(weapon.ammo, 'shot')} left")
    return ", ".join(parts)


def _aura(aura: Aura) -> str:
    dice = {"attack": aura.attack, "melee": aura.melee, "defence": aura.defence, "Fear": -aura.fear}
    return ", ".join(f"{gain:+} {stat}" for stat, gain in dice.items() if gain) + f", within {measure(aura.radius)}"


def melee_summary(unit: Unit, rules: Rules) -> str:
    parts = [count(unit.miniatures, "miniature"), _dice(*unit.melee_dice, unit.miniatures, rules.cap), *_blow(unit)]
    parts += [f"Agility {unit.agility}", count(sum(unit.wounds_each), "wound")]
    return ", ".join(parts + [f"armour {unit.armour}"] * bool(unit.armour))


def stats(each: Fielded, state: UnitState, rules: Rules) -> list[tuple[str, str]]:
    unit = each.unit
    better = "higher" if rules.agility == "inverted" else "lower"
    wounds = f"{sum(state.wounds)} of {count(sum(unit.wounds_each), 'wound')}"
    melee = [_dice(*unit.melee_dice, state.living, rules.cap)]
    if any(unit.melee_dice):
        melee += _blow(unit) + [f"+{unit.charge} on a charge"] * bool(unit.charge)
    optional = [
        (unit.armour, "Armour", f"{unit.armour}, which cancels {armoured_faces(unit.armour)}"),
        (state.fear, "Fear", f"{state.fear} (lower is braver)"),
        (unit.aura.gives, "Aura", _aura(unit.aura)),
        (state.hidden, "Hidden", "until it runs, shoots or fights"),
        (state.carrying, "Carries", f"{state.carrying}, so it cannot run"),
        (state.status == "reserve", "Arrives", due(unit)),
        (unit.bounty, "Bounty", f"{count(unit.bounty, 'point')} to the enemy"),
        (unit.vital, "Vital", "its force loses if it falls"),
    ]
    return [
        ("Standing", f"{state.living} of {unit.miniatures}, with {wounds}"),
        *((weapon.name or "Attack", _weapon(weapon, state, rules.cap)) for weapon in unit.arms),
        ("Melee", ", ".join(melee)),
        ("Defence", count(unit.defence, "die", "dice")),
        ("Agility", f"{unit.agility} ({better} is better)"),
        ("Move", measure(unit.move) + ", flying" * unit.flies),
        *((label, value) for applies, label, value in optional if applies),
    ]


def _specials(view: TableView, each: Fielded, state: UnitState) -> list[tuple[str, str]]:
    """Each with what it does, if there is room."""
    scenario, unit = view.scenario, each.unit
    own = [
        *unit.specials,
        *scenario.forces[each.side].specials,
        *(name for arm in unit.weapons for name in arm.specials),
    ]
    gained = [
        f"{label}{f', to round {until}' if until else ''}" for label, until in view.conditions(each.address, state)
    ]
    rules = [(name, text + " Used." * (name in state.used)) for name, text in special_rules(scenario, own)]
    rows = [("Keywords", ", ".join(unit.keywords)), ("Now", "; ".join(gained))]
    told = (
        [("Special", f"{name}: {text}") for name, text in rules] if len(rules) <= 2 else [("Specials", ", ".join(own))]
    )
    return [row for row in (*rows, *told) if row[1]]


def draw_card(canvas: Canvas, room: FRect, view: TableView, position: Position, name: str) -> None:
    """At the foot of `room`, which is beside the table so that no card hides the action."""
    each, state = view.fielded[name], position.units[name]
    rows = [
        ("" if place else label, line)
        for label, value in (*stats(each, state, view.scenario.rules), *_specials(view, each, state))
        for place, line in enumerate(canvas.wrapped(value, 12, room.width - _LABELS - 22, 3))
    ]
    step = max(14.5, min(18, (room.height - 42) / len(rows)))
    box = FRect(0, 0, room.width, max(room.height, 42 + step * len(rows))).move_to(bottomleft=room.bottomleft)
    colour = theme.legible(view.colours[each.side])
    canvas.panel(box, theme.PANEL, 8, colour)
    portrait = figures.figure(figure_of(each.unit), view.colours[each.side], canvas.px(30))
    canvas.blit(portrait, box.left + 22, box.top + 18)
    status = "in reserve" if state.status == "reserve" else "has acted" if state.acted else "yet to act"
    taken = canvas.text(status, box.right - 10, box.top + 18, 11, theme.FAINT, anchor="midright")
    canvas.text(each.unit.name, box.left + 42, box.top + 18, 15, colour, bold=True, width=box.width - taken - 62)
    for place, (label, line) in enumerate(rows):
        y = box.top + 41 + step * place
        canvas.text(label, box.left + 10, y, 12, theme.FAINT, width=_LABELS)
        canvas.text(line, box.left + 14 + _LABELS, y, 12, width=box.width - _LABELS - 18)


def draw_hit_order(
    canvas: Canvas, box: FRect, each: Fielded, state: UnitState, line: list[int], put_first: Callable[[int], None]
) -> None:
    canvas.panel(box, theme.PANEL, 8)
    how = "in your order" if state.order else each.unit.order.replace("-", " ").replace("listed", "as listed")
    canvas.text(
        f"Who rolls for hits ({how}). Click one to put it first.",
        box.left + 10,
        box.top + 13,
        12,
        theme.FAINT,
        width=box.width - 20,
    )
    across = hit_order_columns(each)
    width = (box.width - 16) / across
    for place, miniature in enumerate(line):
        label = each.unit.miniature_name(miniature) + (
            f": {state.wounds[miniature]}" if max(each.unit.wounds_each) > 1 else ""
        )
        chip = FRect(box.left + 9 + place % across * width, box.top + 26 + place // across * 25, width - 3, 22)
        canvas.button(label, chip, partial(put_first, miniature))


def hit_order_columns(each: Fielded) -> int:
    return 4 if each.unit.names and each.unit.miniatures <= 12 else 7
