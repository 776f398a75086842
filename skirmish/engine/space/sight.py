"""Sight and cover between two trays."""

from typing import Annotated, NamedTuple

from skirmish.engine.data.codes import NOBODY, Sight, Status
from skirmish.engine.data.game import Game, force_of
from skirmish.engine.data.state import State, Unit
from skirmish.engine.data.stats import Weapon
from skirmish.engine.data.terrain import Shape, Terrain
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.structs import Byte, Struct
from skirmish.engine.rules.profiles import add_cover, is_too_dark
from skirmish.engine.space.geometry import larger, length
from skirmish.engine.space.index import Nearby, find_along, find_within, has_next
from skirmish.engine.space.shapes import is_near, passes_near
from skirmish.engine.space.trays import distance_from
from skirmish.limits import MOST_PIECES

GRAZE = 0.001  # a line this close to a piece passes through it
_OWN_COVER = 1.005 - 1e-9  # 1″, once rounded to hundredths
_ALL_THREE_LINES = 7
_INSIDE = 1e-6  # a centre on a piece's outline is in it


class Sighting(NamedTuple):
    seen: bool
    cover: int
    cover_back: int  # for a shot the other way


class Pieces(Struct):
    """The terrain pieces that cover a target."""

    high_ground: int  # dice that it gains besides
    bits: Annotated[list[Byte], MOST_PIECES // 8]


@kernel
def has_piece(pieces: Pieces, piece: int) -> bool:
    return pieces.bits[piece >> 3] >> (piece & 7) & 1 != 0


@kernel
def look(game: Game, ax: float, ay: float, a_radius: float, bx: float, by: float, b_radius: float) -> Sighting:
    """Whether the tray at a sees the tray at b, and the cover each way."""
    return trace(game, ax, ay, a_radius, bx, by, b_radius, Pieces())


@kernel
def look_at(game: Game, unit: Unit, x: float, y: float, other: Unit) -> Sighting:
    return look(game, x, y, unit.radius, other.x, other.y, other.radius)


@kernel
def sees(game: Game, unit: Unit, x: float, y: float, other: Unit) -> bool:
    return not is_too_dark(unit, distance_from(unit, x, y, other)) and look_at(game, unit, x, y, other).seen


@kernel
def aim_at(game: Game, state: State, unit: Unit, weapon: Weapon, x: float, y: float, target: Unit) -> Sighting:
    """Whether a shot from x, y with this weapon can find its target, and the cover that the ground gives."""
    if weapon.indirect:
        cover = _cover_from_above(game, x, y, target, Pieces())
        return Sighting(is_spotted(game, state, unit, target) or sees(game, unit, x, y, target), cover, 0)
    return look_at(game, unit, x, y, target)


@routine
def note_cover(game: Game, unit: Unit, weapon: Weapon, target: Unit, covering: Pieces) -> int:
    """The cover against a shot, which is noted. A blast may reach a target that is out of sight, as if from above."""
    if not weapon.takes_cover:
        return 0
    if weapon.indirect or not look_at(game, unit, unit.x, unit.y, target).seen:
        return _cover_from_above(game, unit.x, unit.y, target, covering)
    return trace(game, unit.x, unit.y, unit.radius, target.x, target.y, target.radius, covering).cover


@routine
def is_by_cover(game: Game, unit: Unit) -> bool:
    """Whether its tray is in or beside a piece that gives cover."""
    terrain, near, reach = game.terrain, Nearby(), unit.radius + _OWN_COVER
    find_within(near, terrain.screening, unit.x, unit.y, reach, 0.0)
    while has_next(near, terrain.screening):
        shape = terrain.shapes[near.place]
        if shape.cover > 0 and is_near(terrain, shape, unit.x, unit.y, reach):
            return True
    return False


@routine
def is_spotted(game: Game, state: State, unit: Unit, target: Unit) -> bool:
    """Whether a friend of the unit can see the target."""
    for number in force_of(game, unit):
        friend = state.units[number]
        can_look = number != unit.number and friend.status == Status.ON_TABLE
        if can_look and sees(game, friend, friend.x, friend.y, target):
            return True
    return False


@routine
def _cover_from_above(game: Game, x: float, y: float, target: Unit, covering: Pieces) -> int:
    terrain, near, cover = game.terrain, Nearby(), 0
    find_within(near, terrain.screening, target.x, target.y, 0.0, 0.0)
    while has_next(near, terrain.screening):
        shape = terrain.shapes[near.place]
        counts = shape.cover > 0 and not has_piece(covering, shape.piece)
        if counts and is_near(terrain, shape, target.x, target.y, _INSIDE):
            _note_piece(covering, shape, cover, game.best_cover)
            cover = add_cover(cover, shape.cover, game.best_cover)
    return _with_high_ground(game, covering, cover, level_at(terrain, target.x, target.y) > level_at(terrain, x, y))


@kernel
def _with_high_ground(game: Game, covering: Pieces, cover: int, is_higher: bool) -> int:
    covering.high_ground = add_cover(cover, int(is_higher), game.best_cover) - cover
    return cover + covering.high_ground


@kernel
def level_at(terrain: Terrain, x: float, y: float) -> int:
    return _level_at(terrain, x, y) if terrain.rising.end > terrain.rising.first else 0


@routine
def _level_at(terrain: Terrain, x: float, y: float) -> int:
    near, level = Nearby(), 0
    find_within(near, terrain.rising, x, y, 0.0, 0.0)
    while has_next(near, terrain.rising):
        hill = terrain.shapes[near.place]
        if hill.height > level and is_near(terrain, hill, x, y, _INSIDE):
            level = hill.height
    return level


@routine
def trace(
    game: Game, ax: float, ay: float, a_radius: float, bx: float, by: float, b_radius: float, covering: Pieces
) -> Sighting:
    """As `look`, and note the pieces that cover b."""
    # Always working from the same end keeps rounding from making sight one-sided.
    swapped = ax > bx or (ax == bx and ay > by)
    if swapped:
        ax, ay, a_radius, bx, by, b_radius = bx, by, b_radius, ax, ay, a_radius
    span = larger(length(bx - ax, by - ay), 1e-9)
    side_x, side_y = (ay - by) / span, (bx - ax) / span
    terrain, near, widest = game.terrain, Nearby(), larger(a_radius, b_radius) + GRAZE
    stopped = cover = cover_back = 0
    counted = Pieces()
    a_level, b_level = level_at(terrain, ax, ay), level_at(terrain, bx, by)
    find_along(near, terrain.screening, ax, ay, bx, by, widest)
    while has_next(near, terrain.screening):
        shape = terrain.shapes[near.place]
        tall = _part_above(terrain, near.place, max(a_level, b_level))
        is_low = tall == NOBODY
        stops = not is_low and _stops_sight(terrain, shape, ax, ay, bx, by)
        crossed, part = 0, terrain.shapes[near.place if is_low else tall]
        for line in range(3 if stops else 1):
            offset = float((line & 1) - (line >> 1))  # the centre line, then either side
            a_side, b_side = offset * a_radius, offset * b_radius
            x, y = ax + side_x * a_side, ay + side_y * a_side
            if passes_near(terrain, part, x, y, bx + side_x * b_side, by + side_y * b_side, GRAZE):
                crossed |= 1 << line
        if stops:
            stopped |= crossed
            if stopped == _ALL_THREE_LINES:
                return Sighting(False, 0, 0)
        if not (crossed or is_low or tall == near.place):  # the line may still cross its low part
            is_low, crossed = True, int(passes_near(terrain, shape, ax, ay, bx, by, GRAZE))
        if crossed and shape.cover and not has_piece(counted, shape.piece):
            _note_piece(counted, shape, 0, False)
            by_a = _is_by(terrain, shape, ax, ay, a_radius + _OWN_COVER)
            by_b = _is_by(terrain, shape, bx, by, b_radius + _OWN_COVER)
            by_shooter, by_target = (by_b, by_a) if swapped else (by_a, by_b)
            if by_shooter or not (by_target or is_low):  # nobody is hindered by their own wall
                cover_back = add_cover(cover_back, shape.cover, game.best_cover)
            if by_target or not (by_shooter or is_low):
                _note_piece(covering, shape, cover, game.best_cover)
                cover = add_cover(cover, shape.cover, game.best_cover)
    rise = a_level - b_level if swapped else b_level - a_level
    cover_back = add_cover(cover_back, int(rise < 0), game.best_cover)
    return Sighting(True, _with_high_ground(game, covering, cover, rise > 0), cover_back)


@kernel
def _is_by(terrain: Terrain, shape: Shape, x: float, y: float, reach: float) -> bool:
    if is_near(terrain, shape, x, y, reach):
        return True
    return shape.is_part and _is_by_any_part(terrain, shape.piece, x, y, reach)


@routine
def _is_by_any_part(terrain: Terrain, piece: int, x: float, y: float, reach: float) -> bool:
    near = Nearby()
    find_within(near, terrain.screening, x, y, reach, 0.0)
    while has_next(near, terrain.screening):
        if terrain.shapes[near.place].piece == piece and is_near(terrain, terrain.shapes[near.place], x, y, reach):
            return True
    return False


@kernel
def _part_above(terrain: Terrain, shape: int, level: int) -> int:
    """As much of a piece as stands higher than a level, or NOBODY."""
    while shape != NOBODY and terrain.shapes[shape].height <= level:
        shape = terrain.shapes[shape].raised
    return shape


@kernel
def _note_piece(covering: Pieces, shape: Shape, cover_so_far: int, best_only: bool) -> None:
    if best_only:
        if shape.cover < cover_so_far or (shape.cover == cover_so_far and _first_of(covering) < shape.piece):
            return
        for place in range(len(covering.bits)):
            covering.bits[place] = 0
    covering.bits[shape.piece >> 3] |= 1 << (shape.piece & 7)


@routine
def _first_of(pieces: Pieces) -> int:
    piece = 0
    while not has_piece(pieces, piece):
        piece += 1
    return piece


@kernel
def _stops_sight(terrain: Terrain, shape: Shape, ax: float, ay: float, bx: float, by: float) -> bool:
    if shape.sight == Sight.SCREENS:
        return not (is_near(terrain, shape, ax, ay, _INSIDE) or is_near(terrain, shape, bx, by, _INSIDE))
    return shape.sight == Sight.BLOCKS
