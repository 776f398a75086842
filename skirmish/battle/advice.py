"""Answers for a player who has yet to commit: routes, reach, sight, dice and odds.

The adviser has a board of its own, so nothing that it does can touch a battle or its dice.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

import numpy as np
from attrs import evolve, frozen
from numpy.typing import NDArray

from skirmish.battle.actions import Action
from skirmish.battle.board import Board
from skirmish.battle.position import Position
from skirmish.engine import play
from skirmish.engine.data.codes import ActionKind
from skirmish.engine.data.events import Defence
from skirmish.engine.data.state import Unit
from skirmish.engine.questions import Ask
from skirmish.engine.rules.combat import fiercest_contact
from skirmish.engine.rules.presence import count_auras, count_contacts
from skirmish.engine.rules.profiles import (
    allowance,
    bout_profile,
    charge_of,
    may_run,
    melee_armour,
    melee_damage,
    run_of,
    shot_profile,
)
from skirmish.engine.space.sight import Pieces, has_piece, note_cover
from skirmish.engine.space.trays import distance_from
from skirmish.errors import IllegalAction
from skirmish.odds.bouts import BoutOdds, exact_bout
from skirmish.odds.shots import ShotOdds, exact_shot
from skirmish.odds.targets import Target
from skirmish.scenario.model import Point, Scenario


@frozen
class ShotPreview:
    distance: float
    attack: int  # before the cap
    defence: Defence
    cover_from: tuple[int, ...]
    odds: ShotOdds
    weapon: str | None  # these are as in a `Shot` event
    armour: int
    damage: int
    pierced: int
    auras: tuple[int, int]
    high_ground: int


@frozen
class BoutDice:
    """As in a `Bout` event."""

    melee: tuple[int, int]
    armour: tuple[int, int]
    damage: tuple[int, int]
    charge: int
    auras: tuple[int, int]
    support: tuple[int, int]


@frozen
class Grid:
    """Values at points `pitch` apart, by row from `corner` in the south-west. Negative where there is none."""

    corner: Point
    pitch: float
    values: NDArray[np.float32]


class Adviser:
    def __init__(self, scenario: Scenario, position: Position) -> None:
        self._board = Board(scenario)
        self._position = position
        self._board.restore(position)

    def consider(self, position: Position) -> None:
        if position is not self._position:
            self._position = position
            self._board.restore(position)

    def why_not(self, action: Action) -> str | None:
        return self._board.why_not(action)

    def is_engaged(self, unit: str) -> bool:
        return bool(self._unit(unit).contacts)

    def allowances(self, unit: str) -> tuple[float, float]:
        """How far the unit may go by its shortest kind of move, and by its longest."""
        kinds, move = self._moves(unit), self._unit(unit).stats.move
        return allowance(move, ActionKind.named(kinds[0])), allowance(move, ActionKind.named(kinds[-1]))

    def threat(self, unit: str) -> tuple[float, float]:
        """The widest gaps across which it could charge and shoot in one activation, on open ground. 0 if it cannot."""
        own, line = self._unit(unit), self._board.fielded[self._board.number(unit)].unit
        ammo, step = dict(self._position.units[unit].ammo), allowance(own.stats.move, ActionKind.ADVANCE)
        guns = [gun for gun in line.arms if (gun.attack or gun.attack_each) and ammo.get(gun.name or None, 1)]
        shots = [(math.inf if gun.range is None else gun.range) + step * (not gun.heavy) for gun in guns]
        return charge_of(own) if any(line.melee_dice) or line.charge else 0.0, max(shots, default=0.0)

    def _moves(self, unit: str) -> tuple[str, ...]:
        if self.is_engaged(unit):
            return ("withdraw",)
        return ("advance", "run") if may_run(self._unit(unit)) else ("advance",)

    def moving_on(self, action: Action, to: Point) -> tuple[Action, float]:
        """The action carried on to a point, as the shortest kind of move that gets there; and its cost."""
        action = self._carried_on(evolve(action, target=None), Ask.ROUTE, to)
        kinds = self._moves(action.unit)
        kind = next((kind for kind in kinds if not self.why_not(evolve(action, kind=kind))), kinds[-1])
        self._board.submit(evolve(action, kind=kind), play.CHECK)
        return evolve(action, kind=kind), self._board.call.action.path.cost

    def charging(self, action: Action, target: str) -> Action:
        """The action with its path carried on into contact. Raises IllegalAction."""
        charge = self._carried_on(evolve(action, kind="charge", target=target), Ask.CHARGE)
        self._board.submit(charge, play.CHECK)
        return charge

    def shot(self, action: Action) -> ShotPreview:
        """The dice and exact odds of an advance with a target. Raises IllegalAction."""
        self._board.submit(action, play.CHECK)
        assert action.target
        game, target, covering = self._board.game, self._unit(action.target), Pieces()
        with self._at_end_of(action) as unit:
            weapon = self._board.weapon(unit.number, action.weapon)
            stats, distance = unit.stats.weapons[weapon], distance_from(unit, unit.x, unit.y, target)
            shot = shot_profile(unit, weapon, target, distance, note_cover(game, unit, stats, target, covering))
            auras = unit.bonus.attack, target.bonus.defence
        defence, body = (
            Defence(shot.defence, shot.range, shot.cover),
            self._target(action.target, shot.armour, stats.damage),
        )
        odds = exact_shot(min(game.cap, shot.attack), min(game.cap, defence.total), body)
        cover_from = tuple(n for n in range(len(self._board.scenario.terrain)) if has_piece(covering, n))
        arms = action.weapon, shot.armour, stats.damage, shot.pierced
        return ShotPreview(distance / 100, shot.attack, defence, cover_from, odds, *arms, auras, covering.high_ground)

    def bout(self, action: Action) -> tuple[str, BoutOdds]:
        """The opponent and exact odds of a charge, a fight or a withdrawal's parting bout."""
        enemy, dice = self._opponent(action), self.bout_dice(action)
        theirs, own = map(self._target, (enemy, action.unit), dice.armour, dice.damage)
        return enemy, exact_bout(dice.melee, own, theirs, self._board.scenario.rules)

    def bout_dice(self, action: Action) -> BoutDice:
        enemy, charging = self._unit(self._opponent(action)), action.kind == "charge"
        # Enemies that a charge ends up touching join in; a parting bout comes before the move.
        with self._at_end_of(action if charging else evolve(action, path=())) as unit:
            bout = bout_profile(self._board.game, self._board.state, unit, enemy, charging)
        return BoutDice(
            (bout.own, bout.theirs),
            (melee_armour(unit, enemy), melee_armour(enemy, unit)),
            (melee_damage(unit), melee_damage(enemy)),
            bout.charge,
            (bout.own_aura, bout.their_aura),
            (bout.own_support, bout.their_support),
        )

    def _opponent(self, action: Action) -> str:
        board = self._board
        return (
            action.target or board.fielded[fiercest_contact(board.game, board.state, self._unit(action.unit))].address
        )

    def move_costs(self, action: Action) -> Grid:
        """The cost of moving on to each point within a run of the path's end."""
        return self._grid(action, Ask.MOVE_COSTS, run_of(self._unit(action.unit)), 72)

    def sight_lines(self, action: Action) -> Grid:
        """The range and cover dice that a typical enemy would gain at each point that can be shot."""
        own, question = self._unit(action.unit), self._board.call.question
        units = self._board.state.units[: len(self._board.fielded)]
        enemies = sorted((unit for unit in units if unit.side != own.side), key=lambda unit: unit.radius)
        question.enemy = enemies[len(enemies) // 2]
        question.enemy.contacts, question.enemy.hidden = 0, False
        return self._grid(action, Ask.SIGHT_LINES, math.inf, 192)

    def _grid(self, action: Action, kind: Ask, reach: float, points: int) -> Grid:
        table, question = self._board.scenario.table, self._board.call.question
        x, y = action.path[-1] if action.path else self._position.units[action.unit].at
        west, south = max(0.0, x - reach), max(0.0, y - reach)
        width, depth = min(table.width, x + reach) - west, min(table.depth, y + reach) - south
        pitch = max(width, depth, 0.1) / points
        values = np.zeros((max(1, round(depth / pitch)), max(1, round(width / pitch))), np.float32)
        question.pitch, question.columns, question.grid = pitch, values.shape[1], cast(Any, values)
        self._ask(action, kind, (west + pitch / 2, south + pitch / 2))
        return Grid((west, south), pitch, values)

    def _carried_on(self, action: Action, kind: Ask, to: Point = (0, 0)) -> Action:
        self._ask(action, kind, to)
        return evolve(action, path=action.path + self._board.action().path)

    def _ask(self, action: Action, kind: Ask, point: Point) -> None:
        if not all(map(math.isfinite, point)):
            raise IllegalAction("that is not a place on the table")
        question = self._board.call.question
        question.kind, (question.x, question.y) = kind, point
        with self._at_end_of(action):
            self._board.submit(evolve(action, path=()), play.ANSWER)

    @contextmanager
    def _at_end_of(self, action: Action) -> Iterator[Unit]:
        """As if the unit already stood at the end of its path."""
        unit = self._unit(action.unit)
        start = unit.x, unit.y
        self._place(unit, action.path[-1] if action.path else start)
        try:
            yield unit
        finally:
            self._place(unit, start)

    def _place(self, unit: Unit, at: Point) -> None:
        count_contacts(self._board.game, self._board.state, unit, -1)
        unit.x, unit.y = at
        count_contacts(self._board.game, self._board.state, unit, 1)
        count_auras(self._board.game, self._board.state)

    def _unit(self, address: str) -> Unit:
        return self._board.state.units[self._board.number(address)]

    def _target(self, address: str, armour: int, damage: int) -> Target:
        whole = Target.of(self._board.fielded[self._board.number(address)].unit, self._board.scenario.rules)
        state = self._position.units[address]
        return evolve(whole, wounds=state.wounds, order=state.order or whole.order, armour=armour, damage=damage)
