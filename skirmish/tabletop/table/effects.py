"""Shots, charges, blows, falls and specials, on the table. They follow from the moment alone, so can be scrubbed."""

import math

import pygame
from pygame import Vector2

from skirmish.engine.data import events as e
from skirmish.scenario.model import Point
from skirmish.tabletop.table.missiles import FIRE, FLASH, burst, draw_missile, missile_of
from skirmish.tabletop.table.moment import CANCELLED, FIRST_MINIATURE, FIRST_POOL, Moment, agility_rolls
from skirmish.tabletop.table.view import TableView
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas

_DUST = (214, 200, 170)
_FATES = {"fled": "Flees!", "surrendered": "Surrenders!", "exited": "Gets away!"}


def is_charging(moment: Moment) -> bool:
    event, activation = moment.event, moment.activation
    return isinstance(event, e.Move) and not event.pushed and activation is not None and activation.action == "charge"


def jolts(moment: Moment) -> dict[str, Point]:
    """Those who fight lunge at each other, and those who shoot rock back."""
    event, units = moment.event, moment.position.units
    if not isinstance(event, e.Shot | e.Bout) or moment.stage >= CANCELLED:
        return {}
    way = (Vector2(units[event.target].at) - units[event.unit].at or Vector2(0, 1)).normalize()
    way *= math.sin(math.pi * moment.phase) ** 2
    if isinstance(event, e.Shot):
        return {event.unit: (-0.12 * way.x, -0.12 * way.y)} if moment.stage == FIRST_POOL else {}
    unit, reach = (event.unit, 0.4) if moment.stage == FIRST_POOL else (event.target, -0.4)
    return {unit: (reach * way.x, reach * way.y)}


def draw_effects(canvas: Canvas, view: TableView, moment: Moment) -> None:
    match event := moment.event:
        case e.Shot() | e.Bout():
            _draw_attack(canvas, view, moment, event)
        case e.Move() if is_charging(moment):
            _draw_charge(canvas, view, moment, event)
        case e.SpecialActs(unit=str(unit)) | e.SpecialRoll(unit=str(unit)) | e.Gain(unit=unit):
            target = event.target if isinstance(event, e.SpecialActs) else None
            _draw_special(canvas, view, moment, unit, target, theme.AURA)
            _call_out(canvas, view, moment, unit, event.label, theme.legible(theme.AURA))
        case e.SpecialActs():
            announce(canvas, view, event.label, theme.legible(theme.AURA))
        case e.WoundChange(unit=unit):
            colour = theme.GOOD if event.change > 0 else theme.BAD
            _draw_special(canvas, view, moment, unit, None, colour)
            _call_out(canvas, view, moment, unit, f"{event.change:+}", colour)
        case e.FearTest(unit=unit):
            _call_out(
                canvas,
                view,
                moment,
                unit,
                "Holds!" if event.passed else "Panic!",
                theme.GOOD if event.passed else theme.BAD,
            )
        case e.Departure(unit=unit) if event.fate in _FATES:
            _draw_leaving(canvas, view, moment, unit)
            _call_out(
                canvas, view, moment, unit, _FATES[event.fate], theme.GOOD if event.fate == "exited" else theme.BAD
            )
        case e.Score() if event.points:
            _draw_score(canvas, view, moment, event)
        case e.NewRound():
            announce(canvas, view, f"Round {event.round}", theme.GOLD)


def announce(canvas: Canvas, view: TableView, text: str, colour: theme.Colour) -> None:
    view.tag(canvas, text, (view.mat().centerx, view.mat().top + canvas.px(26)), colour, 22)


def _call_out(canvas: Canvas, view: TableView, moment: Moment, unit: str, text: str, colour: theme.Colour) -> None:
    x, y = view.camera.pixel(moment.position.units[unit].at)
    view.tag(canvas, text, (x, y - (view.fielded[unit].unit.radius + 1) * view.camera.inch - canvas.px(10)), colour, 15)


def _draw_score(canvas: Canvas, view: TableView, moment: Moment, score: e.Score) -> None:
    side, text = view.scenario.side_of(score.force) or 0, f"+{score.points:.10g} {score.force}"
    held = (each.at for each in view.scenario.objectives if each.name == score.objective and each.kind != "loot")
    carried = (
        unit.at for unit in moment.position.units.values() if score.objective and unit.carrying == score.objective
    )
    if at := next(held, None) or next(carried, None):
        x, y = view.camera.pixel(at)
        view.tag(canvas, text, (x, y - canvas.px(38)), theme.legible(view.colours[side]), 17)
    else:
        announce(canvas, view, text, theme.legible(view.colours[side]))


def _draw_special(
    canvas: Canvas, view: TableView, moment: Moment, unit: str, target: str | None, colour: theme.Colour
) -> None:
    """Motes circle it, and stream to its target."""
    units, radius = moment.position.units, view.fielded[unit].unit.radius
    view.ring(canvas, units[unit].at, radius + 4 / view.camera.inch, colour, 70)
    middle, phase = Vector2(view.camera.pixel(units[unit].at)), 0.5 if view.calm else moment.phase
    rim = Vector2(radius * view.camera.inch + canvas.px(6 + 12 * phase), 0)
    motes = [middle + rim.rotate(36 * n + 120 * phase) for n in range(10)]
    if target:
        motes += [middle.lerp(view.camera.pixel(units[target].at), (n + 3 * phase % 1) / 10) for n in range(10)]
    for mote in motes:
        pygame.draw.aacircle(canvas.surface, colour, mote, canvas.px(4))
        pygame.draw.aacircle(canvas.surface, FLASH, mote, canvas.px(1.5))


def _draw_leaving(canvas: Canvas, view: TableView, moment: Moment, unit: str) -> None:
    ghost = view.miniatures.picture_of(unit, view.camera.inch)[0].copy()
    ghost.set_alpha(round(255 * (1 - moment.phase)))
    for at in _standing(view, moment, unit):
        canvas.surface.blit(ghost, ghost.get_rect(center=at))


def _draw_charge(canvas: Canvas, view: TableView, moment: Moment, move: e.Move) -> None:
    """Streaks and dust behind it."""
    here, radius = Vector2(view.camera.pixel(moment.position.units[move.unit].at)), view.fielded[move.unit].unit.radius
    _call_out(canvas, view, moment, move.unit, "Charge!", theme.BAD)
    if view.calm or not (behind := view.camera.pixel(move.path[0]) - here):
        return
    back, length = behind.normalize(), min(behind.length(), 3 * view.camera.inch)
    for turn in (-70, -35, 0, 35, 70):
        rim = here + back.rotate(turn) * radius * view.camera.inch
        pygame.draw.aaline(canvas.surface, FLASH, rim, rim + back * length * (1 - abs(turn) / 140), canvas.px(2))
        puff = (moment.phase * 3 + turn / 50) % 1
        pygame.draw.aacircle(canvas.surface, _DUST, rim + back * length * puff, 0.3 * view.camera.inch * (1 - puff))


def _chest(view: TableView, moment: Moment, unit: str, miniature: int) -> Vector2:
    x, y = view.miniatures.place_of(unit, miniature, moment.position.units[unit])
    return Vector2(view.camera.pixel((x, y + 0.5 * view.fielded[unit].unit.base)))


def _standing(view: TableView, moment: Moment, unit: str) -> list[Vector2]:
    wounds = moment.position.units[unit].wounds
    return [_chest(view, moment, unit, miniature) for miniature, left in enumerate(wounds) if left]


def _draw_attack(canvas: Canvas, view: TableView, moment: Moment, attack: e.Shot | e.Bout) -> None:
    if isinstance(attack, e.Bout):
        _draw_clash(canvas, view, moment, attack)
    elif moment.stage <= CANCELLED:
        _draw_volley(canvas, view, moment, attack)
    rolls = agility_rolls(attack)
    shown = rolls[: max(0, moment.stage - CANCELLED)]
    for place, (struck, roll) in enumerate(shown):
        if roll.hits:
            _draw_hit(
                canvas, view, moment, struck, roll, moment.phase if place == moment.stage - FIRST_MINIATURE else 1.0
            )
    hits = [(struck, roll) for struck, roll in shown if roll.hits]
    for unit in dict.fromkeys(struck for struck, _ in hits):
        fallen = sum(not roll.wounds_left for struck, roll in hits if struck == unit)
        words = "Wounded" if not fallen else "Falls!" if view.fielded[unit].unit.miniatures == 1 else f"{fallen} down"
        _call_out(canvas, view, moment, unit, words, theme.BAD if fallen else theme.GOLD)
    if moment.stage >= FIRST_MINIATURE + len(rolls) and not hits:
        _call_out(canvas, view, moment, attack.target, "Unharmed", theme.STEEL)


def _draw_volley(canvas: Canvas, view: TableView, moment: Moment, shot: e.Shot) -> None:
    """A missile for each attack die. Then a spark shows each that is stopped."""
    muzzles, targets = _standing(view, moment, shot.unit), _standing(view, moment, shot.target)
    kind = missile_of(view.fielded[shot.unit].unit, shot.weapon)
    dice = shot.attack_dice[:2] if kind == "shell" else shot.attack_dice
    for place, face in enumerate(dice if muzzles and targets else ()):
        start = muzzles[place % len(muzzles)]
        end = targets[place * 3 % len(targets)] + Vector2(0.3 * view.camera.inch, 0).rotate(place * 137)
        flown = 0.7 * (moment.stage + moment.phase) - 0.4 * place / len(dice)
        if moment.stage < CANCELLED and 0 < flown < 1:
            draw_missile(canvas, kind, start, end, flown, view.calm)
        elif moment.stage == CANCELLED and kind == "shell":
            swell = 1.0 if view.calm else math.sin(math.pi * moment.phase)
            burst(canvas, end, 1.5 * view.camera.inch * swell, FIRE, place * 20)
            burst(canvas, end, 0.8 * view.camera.inch * swell, FLASH, place * 20 + 11)
        elif moment.stage == CANCELLED and face not in shot.hit_pool and moment.phase < 0.7:
            glance = Vector2(canvas.px(4 + 14 * moment.phase), 0).rotate(place * 137)
            pygame.draw.aaline(canvas.surface, theme.STEEL, end + glance * 0.4, end + glance, canvas.px(2))


def _draw_clash(canvas: Canvas, view: TableView, moment: Moment, bout: e.Bout) -> None:
    """Both are ringed, so that they stand out of a larger melee."""
    units = moment.position.units
    view.ring(canvas, units[bout.target].at, view.fielded[bout.target].unit.radius + 3 / view.camera.inch, theme.BAD)
    if moment.stage > CANCELLED:
        return
    x, y = Vector2(units[bout.unit].at).move_towards(units[bout.target].at, view.fielded[bout.unit].unit.radius)
    middle, reach = Vector2(view.camera.pixel((x, y + 0.3))), max(canvas.px(13), 0.8 * view.camera.inch)
    swing = 40.0 if view.calm else 55 * math.sin(math.pi * moment.phase)
    for way in (-1, 1):
        blade = Vector2(0, -reach).rotate(way * (swing - 10))
        hilt = middle + Vector2(-way * reach * 0.45, reach * 0.5)
        pygame.draw.aaline(canvas.surface, theme.DARK, hilt, hilt + blade * 1.5, canvas.px(5))
        pygame.draw.aaline(canvas.surface, FLASH, hilt, hilt + blade * 1.5, canvas.px(3))
    if swing > 45:
        burst(canvas, middle, reach * 0.5, FLASH, moment.stage * 15)


def _draw_hit(canvas: Canvas, view: TableView, moment: Moment, struck: str, roll: e.AgilityRoll, age: float) -> None:
    """A small burst stays until the roll is over. One who falls topples."""
    at, inch, age = _chest(view, moment, struck, roll.miniature), view.camera.inch, 1.0 if view.calm else age
    if not roll.wounds_left and age < 1:
        picture = pygame.transform.rotozoom(view.miniatures.picture_of(struck, inch)[0], 90 * min(1.0, 1.6 * age), 1)
        picture.set_alpha(round(255 * min(1.0, 3 * (1 - age))))
        canvas.surface.blit(picture, picture.get_rect(center=at + Vector2(0, 0.5 * inch * age)))
    size = min(canvas.px(24), max(canvas.px(9), 0.55 * inch))
    burst(canvas, at, size * (0.55 + 0.8 * math.sin(math.pi * age)), theme.GOLD, 40 * age)
