"""One battle, as text or JSON."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from skirmish.cli import options as o
from skirmish.cli.output import say, say_json, wake_engine, warn
from skirmish.cli.result_files import ResultFiles

if TYPE_CHECKING:
    from skirmish.battle.replays.files import Replay


def run(
    scenario: o.ScenarioOrReplay,
    /,
    *,
    seed: o.Seed = None,
    battle: o.BattleNumber = None,
    settings: o.Settings = None,
    drill: o.Drilled = False,
    tournament: o.InTournament = False,
    save: Annotated[Path | None, Parameter(help="Write the battle to this replay file.")] = None,
    dice: o.Dice = False,
    force: o.Force = False,
    as_json: o.Json = False,
) -> None:
    """Fight one battle, and tell its story."""
    if save and o.is_the_replay(save, scenario):
        save = None  # it holds this very battle
    files = ResultFiles(save, force=force)
    replay = fought(o.open_either(scenario, seed, battle, settings, drill, tournament))
    if save and (path := files.deliver(save, replay.save, quietly=True)):
        warn(f"Saved the replay to {path}")
    report(replay, as_json, dice)


def fought(replay: "Replay") -> "Replay":
    """The replay as it is, or else the battle that it describes, played to the end."""
    if replay.events:
        return replay
    from attrs import evolve

    from skirmish.battle.battle import Battle

    wake_engine()
    battle = Battle(replay.scenario, replay.seed, replay.battle)
    battle.finish()
    return evolve(replay, events=battle.events)


def report(replay: "Replay", as_json: bool = False, dice: bool = False) -> None:

    position = replay.position
    end = position.result
    if as_json:
        say_json(
            {
                "seed": replay.seed,
                "battle": replay.battle,
                "winner": end and end.winner,
                "ending": end and end.ending,
                "rounds": position.round,
                "points": position.points,
                "events": [event.to_json() for event in replay.events],
            }
        )
        return
    _tell(replay, dice)
    if end is None:
        say("", f"The battle is not over: {position.to_act} acts next. `skirmish play` carries on from here.")


def _tell(replay: "Replay", dice: bool) -> None:
    from skirmish.battle.story.dice import KEY, DiceTeller
    from skirmish.battle.story.ending import unit_of_the_match, why
    from skirmish.battle.story.lines import muster, tell

    scenario, events, teller = replay.scenario, replay.events, DiceTeller(replay.scenario)
    say(f"{scenario.name}: seed {replay.seed}, battle {replay.battle}.{'' if dice else ' --dice shows every roll.'}")
    say(*muster(scenario), *(["", KEY] if dice else []))
    lines = tell(scenario, events)
    for line, end in zip(lines, [*(each.start for each in lines[1:]), len(events)], strict=True):
        say(*(["", line.text] if line.is_heading else [line.text]))
        for row in (row for event in events[line.start : end] if dice for row in teller.tell(event)):
            say(f"    {row}")
    if replay.position.result:
        best = unit_of_the_match(scenario, events)
        say(*why(scenario, events), *(best[1:] if best else ()))
