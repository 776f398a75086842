"""The engine's entry points. Each takes its world as an array of one, which is cheap to pass in."""

from skirmish.engine.commanders.baselines import at_random, rush
from skirmish.engine.commanders.judgement import begin_plan, stand
from skirmish.engine.commanders.marshal import marshal
from skirmish.engine.commanders.veteran import veteran
from skirmish.engine.data import codes
from skirmish.engine.data.records import Outcome, World
from skirmish.engine.jit.compiling import entry, kernel
from skirmish.engine.jit.structs import Word
from skirmish.engine.questions import answer
from skirmish.engine.rules.actions import check_action, perform
from skirmish.engine.rules.combat import fiercest_contact
from skirmish.engine.rules.rounds import pass_turn, record
from skirmish.engine.rules.setup import set_out

SET_OUT, CHOOSE, CHECK, ACT, FINISH, ANSWER = (1 << step for step in range(6))


@entry
def drive(worlds: list[World], steps: int, seed: Word, first_battle: int, outcomes: list[Outcome]) -> int:
    """Take the given steps, and return why the action was illegal, or LEGAL.

    With FINISH, play one whole battle for each of `outcomes`. There is one entry point, so that the engine is
    compiled once, and so that a watched battle and a batch run the very same machine code.
    """
    world, played = worlds[0], 0
    if steps & ANSWER:
        return answer(world)
    fresh = steps & SET_OUT != 0
    while True:
        if fresh:
            set_out(world, seed, first_battle + played)
        if steps & CHOOSE:
            _choose(world)
        fault = check_action(world) if steps & (CHECK | ACT) else codes.LEGAL
        if fault != codes.LEGAL and steps & CHOOSE:
            _fumble(world)
            fault = codes.LEGAL
        if fault == codes.LEGAL and steps & ACT:
            perform(world)
            pass_turn(world)
        if not steps & FINISH:
            return fault
        fresh = world.state.ending != codes.UNDECIDED
        if fresh:
            record(world, outcomes[played])
            played += 1
            if played == len(outcomes):
                return fault


@kernel
def _choose(world: World) -> None:
    state = world.state
    begin_plan(world)
    commander = state.sides[state.to_act].commander
    if commander == codes.VETERAN:
        veteran(world)
    elif commander == codes.RUSH:
        rush(world)
    elif commander == codes.MARSHAL:
        marshal(world)
    else:
        at_random(world)


@kernel
def _fumble(world: World) -> None:
    """A commander's bug must not hang a batch: the unit does the one thing that is always legal."""
    world.illegal_proposals += 1
    unit = world.state.units[world.action.unit]
    stand(world, unit, codes.FIGHT if unit.contacts else codes.ADVANCE, fiercest_contact(world, unit), codes.WAITS)
