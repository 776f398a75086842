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
from skirmish.engine.data.codes import NOBODY, ActionKind, Stat
from skirmish.engine.data.specials import When
from skirmish.engine.data.state import Unit
from skirmish.engine.questions import Ask
from skirmish.engine.rules import profiles as p
from skirmish.engine.rules.aiming import actions_of, may_fire, targets_of
from skirmish.engine.rules.bonuses import count_bonuses
from skirmish.engine.rules.combat import fiercest_contact
from skirmish.engine.rules.presence import count_contacts
from skirmish.engine.space.sight import Pieces, has_piece, note_cover
from skirmish.engine.space.trays import distance_from
from skirmish.errors import IllegalAction
from skirmish.odds.attacks import Attack, Bout, Shot
from skirmish.odds.bouts import BoutOdds
from skirmish.scenario.model import Point, Scenario


@frozen
class ShotPreview:
    dice: Shot
    distance: float
    cover_from: tuple[int, ...]
    high_ground: int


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
        kinds, own = self.moves(unit), self._unit(unit)
        return p.reach_of(own, ActionKind.named(kinds[0])), p.reach_of(own, ActionKind.named(kinds[-1]))

    def threat(self, unit: str) -> tuple[float, float]:
        """The widest gaps across which it could charge and shoot in one activation, on open ground. 0 if it cannot."""
        own, table = self._unit(unit), self._board.scenario.table
        guns = [
            gun
            for gun in range(own.stats.weapon_count)
            if p.attack_dice(own, gun) and not p.change(own, Stat.CANNOT_SHOOT)
        ]
        shot = max((p.range_of(own, gun) + p.walk_of(own) * may_fire(own, gun, True) for gun in guns), default=0.0)
        charge = p.charge_of(own) if p.melee_dice(own) or own.stats.charge else 0.0
        return charge, shot if shot < 1000 * (table.width + table.depth) else math.inf

    def moves(self, unit: str) -> tuple[str, ...]:
        if self._position.mover == unit:
            return ("move",)
        if self.is_engaged(unit):
            return ("withdraw",)
        return ("advance", "run") if p.may_run(self._unit(unit)) else ("advance",)

    def special_actions(self, action: Action) -> dict[str, bool]:
        """Those that the unit would have at the end of its path, each with whether it picks a unit."""
        game, state, book = self._board.game, self._board.state, self._board.scenario.rulebook
        if not game.book.at[When.ACTION]:
            return {}
        with self._at_end_of(action) as unit:
            own = [bit for bit in range(len(book.rules)) if actions_of(game, state, unit) >> bit & 1]
            return {book.labels[bit]: targets_of(game, state, unit, bit).start != NOBODY for bit in own}

    def moving_on(self, action: Action, to: Point) -> tuple[Action, float]:
        """The action carried on to a point, as the shortest kind of move that gets there; and its cost."""
        action = self._carried_on(evolve(action, target=None), Ask.ROUTE, to)
        kinds = self.moves(action.unit)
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
            weapon, distance = (
                self._board.weapon(unit.number, action.weapon),
                distance_from(unit, unit.x, unit.y, target),
            )
            cover = note_cover(game, unit, unit.stats.weapons[weapon], target, covering)
            shot = evolve(self._attack(unit, weapon, target).shot(distance, cover), weapon=action.weapon)
        cover_from = tuple(n for n in range(len(self._board.scenario.terrain)) if has_piece(covering, n))
        return ShotPreview(shot, distance / 100, cover_from, covering.high_ground)

    def bout(self, action: Action) -> tuple[str, Bout, BoutOdds]:
        """The opponent, dice and exact odds of a charge, a fight or a withdrawal's parting bout."""
        enemy = self._opponent(action)
        # Enemies that a charge ends up touching join in; a parting bout comes before the move.
        with self._at_end_of(action if action.kind == "charge" else evolve(action, path=())) as unit:
            attack = self._attack(unit, NOBODY, self._unit(enemy))
            return enemy, attack.bout(), attack.bout_odds(self._board.scenario.rules, action.kind == "withdraw")

    def _attack(self, unit: Unit, weapon: int, target: Unit) -> Attack:
        return Attack(self._board.game, self._board.state, self._board.scenario.rulebook.labels, unit, weapon, target)

    def _opponent(self, action: Action) -> str:
        board = self._board
        return (
            action.target or board.fielded[fiercest_contact(board.game, board.state, self._unit(action.unit))].address
        )

    def move_costs(self, action: Action) -> Grid:
        """The cost of moving on to each point within a run of the path's end."""
        return self._grid(action, Ask.MOVE_COSTS, p.run_of(self._unit(action.unit)), 72)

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
        start, moved = (unit.x, unit.y), unit.moved
        unit.moved, unit.charging = moved or bool(action.path), action.kind == "charge"
        self._place(unit, action.path[-1] if action.path else start)
        try:
            yield unit
        finally:
            unit.moved, unit.charging = moved, False
            self._place(unit, start)

    def _place(self, unit: Unit, at: Point) -> None:
        count_contacts(self._board.game, self._board.state, unit, -1)
        unit.x, unit.y = at
        count_contacts(self._board.game, self._board.state, unit, 1)
        count_bonuses(self._board.game, self._board.state)

    def _unit(self, address: str) -> Unit:
        return self._board.state.units[self._board.number(address)]
