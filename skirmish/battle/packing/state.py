"""A position as the engine's state. Fields that share a name are carried over by their types."""

import ctypes
from typing import Any

from attrs import fields

from skirmish.battle.position import Position
from skirmish.engine.data.codes import NOBODY, Ending
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import State
from skirmish.engine.jit.structs import Struct
from skirmish.engine.rules.presence import recount
from skirmish.scenario.model import Scenario

_OF_SPECIALS = ("went_first", "mover", "then", "counters", "fired", "used_up")


def restore(game: Game, state: State, scenario: Scenario, position: Position) -> None:
    _carry_over(position, state, "units", "points", "to_act", "result", "passes", "loot", *_OF_SPECIALS)
    state.to_act, state.winner = scenario.side_of(position.to_act) or 0, NOBODY
    state.ending = Ending.named(position.result.ending) if position.result else Ending.UNDECIDED
    for side, force in zip(state.sides, scenario.forces, strict=True):
        side.points, side.passes = round(position.points[force.name] * 100), position.passes.get(force.name, 0)
    names = [objective.name for objective in scenario.objectives]
    for marker, objective in zip(state.markers, scenario.objectives, strict=False):
        marker.x, marker.y = position.loot.get(objective.name, objective.at)
        marker.taken = objective.kind == "loot" and objective.name not in position.loot
    for packed, unit, each in zip(state.units, position.units.values(), scenario.fielded(), strict=False):
        _carry_over(unit, packed, "at", "carrying", "ammo", "specials", "used")
        packed.x, packed.y = unit.at
        packed.carrying = NOBODY if unit.carrying is None else names.index(unit.carrying)
        arms = [None, *(weapon.name for weapon in each.unit.weapons)]
        packed.ammo[: len(arms)] = [dict(unit.ammo).get(weapon, 1) for weapon in arms]
    _restore_specials(state, scenario, position)
    recount(game, state)


def _restore_specials(state: State, scenario: Scenario, position: Position) -> None:
    book, then = scenario.rulebook, scenario.side_of(position.then)
    state.went_first = scenario.side_of(position.went_first) or 0
    state.mover = NOBODY if position.mover is None else list(position.units).index(position.mover)
    state.then = then if then is not None else NOBODY if position.mover else 0
    state.steps, state.called_off, state.decreed = 0, False, 0
    if not book:
        return
    state.counters[: len(book.counters)] = [position.counters.get(name, 0) for name in book.counters]
    state.fired[: len(book.triggers)] = [position.fired.count(trigger.label) for trigger in book.triggers]
    for marker, objective in zip(state.markers, scenario.objectives, strict=False):
        marker.used_up = objective.name in position.used_up
    for packed, unit in zip(state.units, position.units.values(), strict=False):
        held, packed.charging = dict(unit.specials), False
        packed.held = sum(1 << bit for bit, rule in enumerate(book.rules) if rule.label in held)
        packed.until[: len(book.rules)] = [held.get(rule.label, 0) for rule in book.rules]
        packed.used[: len(book.rules)] = [unit.used.count(rule.label) for rule in book.rules]


def _carry_over(source: Any, struct: Struct, *except_for: str) -> None:
    """None is zero, and a word is its code."""
    for name in (field.name for field in fields(type(source)) if field.name not in except_for):
        value, held = getattr(source, name), getattr(struct, name)
        if isinstance(held, ctypes.Array):
            held[:] = [*(value or ()), *[0] * (len(held) - len(value or ()))]
        else:
            setattr(struct, name, struct.hints[name].named(value) if isinstance(value, str) else value or 0)
