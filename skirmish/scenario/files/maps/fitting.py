"""Fitting the forces to a map, at a scale at which they have room and can pass its doors."""

import math
import re
from collections.abc import Mapping
from functools import cached_property

from attrs import evolve

from skirmish.errors import ScenarioError, SkirmishError
from skirmish.scenario.changes import change
from skirmish.scenario.files.loading import changed
from skirmish.scenario.files.maps import walls
from skirmish.scenario.files.maps.doors import too_wide
from skirmish.scenario.files.maps.layout import Layout, layouts
from skirmish.scenario.files.maps.reading import Map
from skirmish.scenario.model import LONGEST_SIDE, Scenario, Table
from skirmish.words import inches

_CLOSING = 24.0  # inches a round, when both forces run
_ENOUGH_FLOOR = 0.5
_GROWTH = 1.25  # from one scale that is tried to the next, at least


class Fitting:
    """The map at one scale. The user's `changes` have the last word."""

    def __init__(self, drawn: Map, blank: Scenario, table: Table, changes: Mapping[str, object]) -> None:
        self.drawn, self._changes = drawn, changes
        across, down = drawn.squares or (table.width, table.depth)
        self.square = table.width / across
        lines = drawn.walls, drawn.objects, drawn.doors, drawn.windows
        built, objects, self._doors, windows = (
            walls.segments(each, (self.square, table.depth / down), table) for each in lines
        )
        built = walls.with_doorways(built, [*self._doors, *windows])
        terrain, self.left_out = walls.pieces(built, objects, walls.openings(built, windows, self._doors, self.square))
        self._bare = evolve(blank, table=table, terrain=terrain)

    @cached_property
    def _wanted(self) -> Scenario:
        return with_changes(self._bare, self._changes)

    @cached_property
    def tight_doors(self) -> tuple[str, float] | None:
        return too_wide(self._wanted, self._doors, self.square)

    @cached_property
    def _laid_out(self) -> tuple[Scenario, Layout] | None:
        """The first layout that has room for the forces."""
        bare, own_zones = self._bare, {force.name for force in self._wanted.forces if force.zone}
        for layout in layouts(self._wanted, self._doors, self.drawn.picture, self.square):
            scenario = evolve(
                bare,
                rounds=bare.rounds and min(1000, bare.rounds + int(layout.walk / _CLOSING)),
                objectives=tuple(evolve(objective, at=layout.middle) for objective in bare.objectives),
                forces=tuple(evolve(force, zone=zone) for force, zone in zip(bare.forces, layout.zones, strict=True)),
            )
            try:
                return changed(scenario, self._changes), layout
            except ScenarioError as error:
                crowded = re.match(r"there is no room to deploy (.+?)\.", error.problems[0].message)
                if not crowded or crowded[1] in own_zones:
                    raise
        return None

    @property
    def cramped(self) -> str | None:
        """Why the forces cannot fight over the map."""
        table, widest = self._bare.table, max(self._wanted.fielded(), key=lambda each: each.unit.radius)
        tray = f"{widest.address} ({inches(2 * widest.unit.radius)})"
        if not self._laid_out:
            size = f"{inches(table.width)} by {inches(table.depth)}"
            return f"the {size} map has no connected ground with room for both forces, whose widest tray is {tray}"
        if (share := self._laid_out[1].share) < _ENOUGH_FLOOR:
            return f"the widest tray, {tray}, can get to only {share:.0%} of the map's floor"
        return None

    def set_out(self) -> Scenario:
        if not self._laid_out:
            cure = "fewer or smaller units" if self.drawn.squares else "a larger table.width, or fewer or smaller units"
            raise SkirmishError(f"{self.cramped}; use {cure}")
        return self._laid_out[0]

    def larger(self) -> "Fitting | None":
        """At the next scale that is worth trying, in quarters of an inch."""
        if not self.drawn.squares:
            return None
        most = math.floor(4 * LONGEST_SIDE / max(self.drawn.squares)) / 4
        square = min(most, math.ceil(4 * (self.tight_doors[1] if self.tight_doors else self.square * _GROWTH)) / 4)
        if square <= self.square:
            return None
        return Fitting(self.drawn, self._bare, table_for(self.drawn, square, Table(), set()), self._changes)


def at_a_working_scale(first: Fitting, is_given: bool) -> tuple[Fitting, list[str]]:
    """The fitting to use, and what to say of it. A scale that the user gave is never changed."""
    working: Fitting | None = first
    while working and (working.tight_doors or working.cramped):
        working = working.larger()
    if working is first:
        return first, []
    troubles = [each for each in (first.tight_doors and first.tight_doors[0], first.cramped) if each]
    if not working:
        return first, [f"{trouble}; use smaller bases or fewer miniatures in a unit" for trouble in troubles]
    if not is_given:
        return working, [f"a square is {inches(working.square)}, since at {inches(first.square)} {troubles[0]}"]
    if first.cramped:
        raise SkirmishError(f"{first.cramped}; use --square {working.square:g}, or fewer or smaller units")
    return first, [f"{troubles[0]}; use smaller trays, or make it again with --square {working.square:g}"]


def with_changes(scenario: Scenario, changes: Mapping[str, object]) -> Scenario:
    """Whether it all fits is checked later."""
    for key, value in changes.items():
        try:
            scenario = change(scenario, key, value)
        except SkirmishError as error:
            raise SkirmishError(f"cannot set {key}: {error}") from None
    return scenario


def table_for(drawn: Map, square: float | None, asked: Table, given: set[str]) -> Table:
    """A side that is not `given` keeps the map's shape."""
    if not drawn.squares and (square is not None or not given):
        raise SkirmishError("a picture has no squares, so say how many inches wide it is, as in --set table.width=36")
    if square is not None and given:
        raise SkirmishError("give either --square or the table's size, not both")
    across, down = drawn.squares or (drawn.picture.aspect if drawn.picture else 1.0, 1.0)
    scale = asked.width / across if "width" in given else asked.depth / down if given else square or 1.0
    width, depth = round(across * scale, 4), asked.depth if "depth" in given else round(down * scale, 4)
    if min(width, depth) < 1 or max(width, depth) > LONGEST_SIDE:
        cure = "a larger" if min(width, depth) < 1 else "a smaller"
        raise SkirmishError(
            f'the table would be {inches(width)} by {inches(depth)}, but each side must be from 1" to {LONGEST_SIDE}"; '
            f"use {cure} {'size' if given else '--square'}"
        )
    return Table(width=width, depth=depth)
