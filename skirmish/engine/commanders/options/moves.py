"""The places to which a unit might move. Whether one is really legal is dear to learn, so that waits until it wins."""

import math

from skirmish.engine.commanders.options.paths import skirt_friends
from skirmish.engine.commanders.options.spots import harm_at
from skirmish.engine.commanders.planner import Foe, Planner, duel_of
from skirmish.engine.commanders.policy.record import Way
from skirmish.engine.commanders.policy.scorer import offer
from skirmish.engine.data.action import Path, end_of
from skirmish.engine.data.codes import NOBODY, ActionKind, Sight
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.profiles import may_run, run_of, walk_of
from skirmish.engine.space.following import follow
from skirmish.engine.space.geometry import TIE, larger, length, smaller
from skirmish.engine.space.index import Nearby, find_within, has_next
from skirmish.engine.space.movement import FAR, leg_cost

# Forward and to the left, in moves. They are measured from the unit's heading, so that no compass point is favoured.
_STEPS = (
    (0.5, 0.0),
    (0.64, 0.76),
    (0.64, -0.76),
    (0.0, 1.0),
    (0.0, -1.0),
    (-0.7, 0.7),
    (-0.7, -0.7),
    (0.1, 0.4),
    (0.1, -0.4),
)
_HALF_TURNED = 0.7071067811865476  # the sine and cosine of 45°
_CLEAR = 0.15  # inches past a threat's reach


@kernel
def is_walk(unit: Unit, path: Path) -> bool:
    return path.cost <= walk_of(unit) + TIE


@kernel
def add_move(planner: Planner, way: Way, kind: ActionKind, subject: int, x: float, y: float) -> None:
    option = offer(planner.policy, subject, NOBODY)
    option.way, option.kind, option.x, option.y = way, kind, x, y


@routine
def _add_step(game: Game, planner: Planner, unit: Unit, way: Way, x: float, y: float) -> None:
    """One that leaves the table ends at its edge."""
    x, y = (
        smaller(game.width - unit.radius, larger(unit.radius, x)),
        smaller(game.depth - unit.radius, larger(unit.radius, y)),
    )
    span = length(x - unit.x, y - unit.y)
    kind = ActionKind.WITHDRAW if unit.contacts else ActionKind.ADVANCE if span <= walk_of(unit) else ActionKind.RUN
    if 0.05 < span <= (walk_of(unit) if unit.contacts else run_of(unit)):
        add_move(planner, way, kind, NOBODY, x, y)


@kernel
def list_along_route(game: Game, state: State, planner: Planner, unit: Unit) -> None:
    plan, first = planner.plan, ActionKind.WITHDRAW if unit.contacts else ActionKind.ADVANCE
    if not unit.contacts:
        skirt_friends(game, state, planner, unit)
        (x, y), runs = end_of(plan.run), may_run(unit) and not is_walk(unit, plan.run)
        if plan.run.points > 1:
            add_move(planner, Way.RUN, ActionKind.RUN if runs else first, NOBODY, x, y)
        if not (runs and (unit.firepower or not plan.pressing)):
            return
    follow(game, state, unit, plan.route, walk_of(unit), False, plan.walk)
    x, y = end_of(plan.walk)
    if plan.walk.points > 1:
        add_move(planner, Way.WALK, first, NOBODY, x, y)


@kernel
def list_steps(game: Game, state: State, planner: Planner, unit: Unit) -> None:
    """All round, if any enemy is near enough to matter, and then those that have a purpose."""
    plan, threat, most = planner.plan, NOBODY, 0.0
    for place in range(plan.foe_count):
        foe = plan.foes[place]
        theirs = duel_of(planner, foe.unit, unit)
        heed = (theirs.volley + theirs.blow + 0.01) / (3 + larger(0.0, theirs.gap - _reach_of(foe)))
        if theirs.gap - run_of(unit) <= foe.longest and heed > most:
            threat, most = place, heed
    if threat == NOBODY:
        return
    foe, hand = plan.foes[threat], planner.search.hand
    span = length(foe.unit.x - unit.x, foe.unit.y - unit.y)
    to_x, to_y = (foe.unit.x - unit.x) / span, (foe.unit.y - unit.y) / span
    dx, dy, ahead = (
        to_x,
        to_y,
        length(plan.route.x[1] - unit.x, plan.route.y[1] - unit.y) if plan.route.points > 1 else 0.0,
    )
    if ahead > 1e-6:
        dx, dy = (plan.route.x[1] - unit.x) / ahead, (plan.route.y[1] - unit.y) / ahead
    going = 0.01 / leg_cost(game, unit, unit.x, unit.y, unit.x + 0.01 * dx, unit.y + 0.01 * dy)
    walk, run = (walk_of(unit) - 0.001) * going, ((walk_of(unit) if unit.contacts else run_of(unit)) - 0.001) * going
    reach = walk if unit.firepower or unit.hidden else run
    for step in range(len(_STEPS)):
        forward, left = _STEPS[step][0] * reach, _STEPS[step][1] * reach * hand
        _add_step(game, planner, unit, Way.STEP, unit.x + dx * forward - dy * left, unit.y + dy * forward + dx * left)
    _add_step(game, planner, unit, Way.STEP, unit.x - to_x * walk, unit.y - to_y * walk)
    if unit.contacts:
        return
    if run > walk:
        _add_step(game, planner, unit, Way.STEP, unit.x - to_x * run, unit.y - to_y * run)
    if _reach_of(foe) > 0:
        _list_brink(game, planner, unit, foe, to_x, to_y, span, run)
        _list_shelter(game, planner, unit, foe.unit)
    if plan.quarry != NOBODY:
        _list_firing_place(game, planner, unit, state.units[plan.quarry])


@kernel
def list_escapes(game: Game, state: State, planner: Planner, unit: Unit, first: int, end: int) -> None:
    """If specials would hurt it at the end of one of these moves: all round, and short of it."""
    plan, harm = planner.plan, 0.0
    for place in range(first, end):
        harm += harm_at(game, state, planner, unit, planner.policy.options[place].x, planner.policy.options[place].y)
    if harm < 1e-3:
        return
    camp = game.forces[1 - unit.side]
    dx, dy = (plan.route.x[1], plan.route.y[1]) if plan.route.points > 1 else (camp.camp_x, camp.camp_y + 1e-3)
    span, run = larger(1e-9, length(dx - unit.x, dy - unit.y)), run_of(unit) - 0.001
    dx, dy = (dx - unit.x) / span, (dy - unit.y) / span
    for step in range(1, 8):
        _add_step(game, planner, unit, Way.STEP, unit.x + dx * run * step / 8, unit.y + dy * run * step / 8)
    for _ in range(7):
        dx, dy = _HALF_TURNED * (dx - dy * planner.search.hand), _HALF_TURNED * (dy + dx * planner.search.hand)
        for reach in (run, 0.5 * run):
            _add_step(game, planner, unit, Way.STEP, unit.x + dx * reach, unit.y + dy * reach)


@kernel
def _reach_of(foe: Foe) -> float:
    return larger(foe.charge_reach * (foe.dread > 0), (foe.gun.most + foe.gun.stride) * (foe.gun.most >= 0))


@kernel
def _list_brink(
    game: Game, planner: Planner, unit: Unit, foe: Foe, dx: float, dy: float, span: float, run: float
) -> None:
    """Just out of the threat's reach: the nearest such place, and as far round it as a run goes on either hand."""
    brink = _reach_of(foe) + unit.radius + foe.unit.radius + _CLEAR
    _add_step(game, planner, unit, Way.STEP, unit.x + dx * (span - brink), unit.y + dy * (span - brink))
    forward = (span * span + run * run - brink * brink) / (2 * span)
    if abs(forward) < run and planner.plan.objective != NOBODY:
        aside = math.sqrt(run * run - forward * forward)
        for left in (aside, -aside):
            _add_step(
                game, planner, unit, Way.STEP, unit.x + dx * forward - dy * left, unit.y + dy * forward + dx * left
            )


@kernel
def _list_firing_place(game: Game, planner: Planner, unit: Unit, quarry: Unit) -> None:
    """At the very end of its range."""
    duel = duel_of(planner, unit, quarry)
    if duel.most > 0:
        share = (duel.gap - (duel.least + 0.05 if duel.gap < duel.least else duel.most - 0.05)) / (
            duel.gap + unit.radius + quarry.radius
        )
        if abs(share) * (duel.gap + unit.radius + quarry.radius) <= run_of(unit):
            _add_step(
                game,
                planner,
                unit,
                Way.STEP,
                unit.x + (quarry.x - unit.x) * share,
                unit.y + (quarry.y - unit.y) * share,
            )


@kernel
def _list_shelter(game: Game, planner: Planner, unit: Unit, enemy: Unit) -> None:
    """Behind the nearest piece of terrain, and inside it if that would leave a view."""
    layer, near, least = game.terrain.screening, Nearby(), FAR
    behind_x = behind_y = inside_x = inside_y = 0.0
    find_within(near, layer, unit.x, unit.y, run_of(unit), 0.0)
    while has_next(near, layer):
        shape = game.terrain.shapes[near.place]
        width, depth = (
            larger(0.0, 0.7 * shape.half_width - unit.radius),
            larger(0.0, 0.7 * shape.half_depth - unit.radius),
        )
        x, y = smaller(width, larger(-width, unit.x - shape.x)), smaller(depth, larger(-depth, unit.y - shape.y))
        dx, dy = shape.x + x - enemy.x, shape.y + y - enemy.y
        across = (shape.half_width + unit.radius + 0.1 - math.copysign(1.0, dx) * x) / (abs(dx) + 1e-9)
        share = smaller(across, (shape.half_depth + unit.radius + 0.1 - math.copysign(1.0, dy) * y) / (abs(dy) + 1e-9))
        x, y = shape.x + x, shape.y + y
        away = (
            length(x + dx * share - unit.x, y + dy * share - unit.y)
            if shape.sight != Sight.SCREENS
            else length(x - unit.x, y - unit.y)
        )
        if away < least:
            least, behind_x, behind_y = away, x + dx * share, y + dy * share
            inside_x, inside_y = (x, y) if shape.sight == Sight.SCREENS else (unit.x, unit.y)
    if least < FAR:
        _add_step(game, planner, unit, Way.DETOUR, behind_x, behind_y)
        _add_step(game, planner, unit, Way.STEP, inside_x, inside_y)
