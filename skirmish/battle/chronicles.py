"""The events of many battles, without setting the table out again for each."""

from collections.abc import Iterator

from skirmish.battle.replays.codec import Codec
from skirmish.battle.running import new_call
from skirmish.engine import play
from skirmish.engine.data import events as e
from skirmish.scenario.model import Scenario


def chronicles(scenario: Scenario, seed: int, battles: range) -> Iterator[list[e.Event]]:
    call, codec = new_call(scenario), Codec(scenario)
    call.log.on, call.seed = True, seed
    for battle in battles:
        call.first_battle = battle
        play.drive(call, play.SET_OUT)
        events = codec.drain(call.log, 0)
        while not isinstance(events[-1], e.End):
            play.drive(call, play.CHOOSE | play.ACT)
            events += codec.drain(call.log, events[-1].round)
        yield events
