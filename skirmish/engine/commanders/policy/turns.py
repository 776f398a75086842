"""Which unit to activate."""

from skirmish.engine.commanders.evaluation.situation import urgency
from skirmish.engine.commanders.planner import Planner, tie_break, weights_of
from skirmish.engine.commanders.policy.features import Turn, squash
from skirmish.engine.commanders.policy.lessons import note_choice, note_prior
from skirmish.engine.commanders.policy.network import FOR_TURN, about, backdrop, rate
from skirmish.engine.data.codes import NOBODY
from skirmish.engine.data.state import ALL_UNITS, State
from skirmish.engine.jit.kernels import kernel

_PER_DIE = 0.4  # log-odds
_PASS = ALL_UNITS


@kernel
def choose_turn(state: State, planner: Planner) -> tuple[int, bool]:
    """The unit that should go next, and whether to pass first."""
    policy, own, side = planner.policy, planner.musters[state.to_act], state.sides[state.to_act]
    may_pass = side.passes > 0 and state.sides[1 - state.to_act].waiting > 0
    shared, best, most = backdrop(policy, FOR_TURN), NOBODY, 0.0
    for place in range(own.count):
        unit = state.units[own.numbers[place]]
        if unit.acted:
            continue
        if side.waiting == 1 and not may_pass:
            return unit.number, False
        turn, prior = Turn(), _PER_DIE * urgency(planner, unit, planner.mights[unit.number].nearest)
        turn.prior, hidden = squash(prior), shared + about(policy, FOR_TURN, unit.number)
        score = prior + rate(policy, FOR_TURN, hidden, turn, unit.number, unit.number)
        note_prior(policy.lessons, prior)
        score += weights_of(planner, unit).eagerness + 10 * (tie_break(planner, unit.number) - 1)
        if score > most or best == NOBODY:
            best, most = unit.number, score
    passes = False
    if may_pass:
        turn = Turn()
        turn.passes = True
        passes = rate(policy, FOR_TURN, shared, turn, _PASS, NOBODY) + 10 * (tie_break(planner, _PASS) - 1) > most
        note_prior(policy.lessons, 0.0)
    note_choice(policy.lessons, best, policy.heading, _PASS if passes else best)
    return best, passes
