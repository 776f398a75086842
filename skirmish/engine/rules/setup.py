"""Setting out a fresh battle."""

from skirmish.engine.data import events as e
from skirmish.engine.data.codes import Status
from skirmish.engine.data.game import Game
from skirmish.engine.data.log import Log, emit
from skirmish.engine.data.state import State, copy_state
from skirmish.engine.jit.kernels import routine
from skirmish.engine.jit.structs import Word
from skirmish.engine.rules.deploying import scatter
from skirmish.engine.rules.dice import Dice
from skirmish.engine.rules.presence import recount
from skirmish.engine.rules.rounds import carry_on, start_round
from skirmish.engine.rules.streams import FOR_DEPLOYMENT, branch, open_stream


@routine
def set_out(game: Game, state: State, dice: Dice, seed: Word, battle: int) -> None:
    """Where deployment is chosen, commanders may then move their units before `begin_battle`."""
    key = branch(seed, battle)
    copy_state(game.opening, state)
    if game.random_deployment or game.chosen_deployment:
        open_stream(dice.stream, key, 0, FOR_DEPLOYMENT)
        if scatter(game, state, dice.stream):
            recount(game, state)
        else:  # so crowded that only the layout found at load will do
            copy_state(game.opening, state)
    state.key = key


@routine
def begin_battle(game: Game, state: State, dice: Dice, log: Log) -> None:
    for number in range(state.unit_count):
        if state.units[number].status == Status.ON_TABLE:
            emit(log, e.Deployment, (number, state.units[number].x, state.units[number].y))
    if start_round(game, state, dice, log):
        carry_on(game, state, dice, log)
