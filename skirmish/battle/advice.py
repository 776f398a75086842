"""Answers for a player who has yet to commit: routes, reach, sight, dice and odds.

The adviser has an engine world of its own, so nothing that it does can touch a battle or its dice.
"""

import math
from typing import Any, cast

import numpy as np
from attrs import evolve, frozen
from numpy.typing import NDArray

from skirmish.battle.actions import Action
from skirmish.battle.board import Board
from skirmish.battle.events import Defence
from skirmish.battle.position import Position
from skirmish.engine import play
from skirmish.engine.data import codes
from skirmish.engine.data.records import GRID_SIDE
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
        return bool(self._board.world.state.units[self._board.number(unit)].contacts)

    def moving_on(self, action: Action, to: Point) -> tuple[Action, float]:
        """The action carried on to a point, as the shortest kind of move that gets there; and its cost."""
        action = self._carried_on(evolve(action, target=None), codes.ROUTE_TO, to)
        kinds = ("withdraw",) if self.is_engaged(action.unit) else ("advance", "run")
        kind = next((kind for kind in kinds if not self.why_not(evolve(action, kind=kind))), kinds[-1])
        self._board.submit(evolve(action, kind=kind), play.CHECK)
        return evolve(action, kind=kind), float(self._board.world.action.path.cost)

    def charging(self, action: Action, target: str) -> Action:
        """The action with its path carried on into contact. Raises IllegalAction."""
        charge = self._carried_on(evolve(action, kind="charge", target=target), codes.CHARGE_AT)
        self._board.submit(charge, play.CHECK)
        return charge

    def shot(self, action: Action) -> ShotPreview:
        """The dice and exact odds of an advance with a target. Raises IllegalAction."""
        self._board.submit(action, play.CHECK)
        self._ask(action, codes.SHOT_DICE, action.path[-1] if action.path else self._position.units[action.unit].at)
        world, cap = self._board.world, self._board.scenario.rules.cap
        target = self._board.fielded[world.action.target]
        attack, sighting = int(world.question.own_dice), world.sighting
        defence = Defence(target.unit.defence, int(world.question.range_dice), int(sighting.cover))
        odds = exact_shot(min(cap, attack), min(cap, defence.total), self._target(target.address))
        cover_from = tuple(map(int, sighting.covering[: sighting.pieces]))
        return ShotPreview(world.question.distance / 100, attack, defence, cover_from, odds)

    def bout(self, action: Action) -> tuple[str, BoutOdds]:
        """The opponent and exact odds of a charge, a fight or a withdrawal's parting bout."""
        self._ask(action, codes.BOUT_DICE)
        world = self._board.world
        enemy = self._board.fielded[world.action.target].address
        dice = int(world.question.own_dice), int(world.question.their_dice)
        return enemy, exact_bout(dice, self._target(action.unit), self._target(enemy), self._board.scenario.rules)

    def move_costs(self, action: Action) -> Grid:
        """The cost of moving on to each point within a run of the path's end."""
        unit = self._board.fielded[self._board.number(action.unit)].unit
        return self._grid(action, codes.MOVE_COSTS, 2 * unit.move, 72)

    def sight_lines(self, action: Action) -> Grid:
        """The range and cover dice that a typical enemy would gain at each point that can be shot."""
        own = self._board.fielded[self._board.number(action.unit)]
        radii = sorted(each.unit.radius for each in self._board.fielded if each.side != own.side)
        self._board.world.question.radius = radii[len(radii) // 2]
        return self._grid(action, codes.SIGHT_LINES, math.inf, GRID_SIDE * 3 // 4)

    def _grid(self, action: Action, kind: int, reach: float, points: int) -> Grid:
        table, question = self._board.scenario.table, self._board.world.question
        x, y = action.path[-1] if action.path else self._position.units[action.unit].at
        west, south = max(0.0, x - reach), max(0.0, y - reach)
        width, depth = min(table.width, x + reach) - west, min(table.depth, y + reach) - south
        question.pitch = pitch = max(width, depth, 0.1) / points
        question.columns, question.rows = max(1, round(width / pitch)), max(1, round(depth / pitch))
        self._from_end_of(action, kind, (west + pitch / 2, south + pitch / 2))
        values = cast(Any, question.grid)[: question.rows * question.columns].reshape(question.rows, -1).copy()
        return Grid((west, south), pitch, values)

    def _carried_on(self, action: Action, kind: int, to: Point = (0, 0)) -> Action:
        self._from_end_of(action, kind, to)
        return evolve(action, path=action.path + self._board.action().path)

    def _from_end_of(self, action: Action, kind: int, point: Point) -> None:
        """Ask as if the unit already stood at the end of its path."""
        unit = self._board.world.state.units[self._board.number(action.unit)]
        start = unit.x, unit.y
        unit.x, unit.y = action.path[-1] if action.path else start
        try:
            self._ask(evolve(action, path=()), kind, point)
        finally:
            unit.x, unit.y = start

    def _ask(self, action: Action, kind: int, point: Point = (0, 0)) -> None:
        if not all(map(math.isfinite, point)):
            raise IllegalAction("that is not a place on the table")
        question = self._board.world.question
        question.kind, (question.x, question.y) = kind, point
        self._board.submit(action, play.ANSWER)

    def _target(self, address: str) -> Target:
        whole = Target.of(self._board.fielded[self._board.number(address)].unit, self._board.scenario.rules)
        state = self._position.units[address]
        return evolve(whole, wounds=state.wounds, order=state.order or whole.order)
