"""The terminal loop of `skirmish campaign play`."""

from collections.abc import Callable
from functools import partial

from attrs import evolve

from skirmish.campaign import actions, scenes, upkeep
from skirmish.campaign.console import Cancelled, pick
from skirmish.campaign.session import Session
from skirmish.campaign.status import status_lines
from skirmish.errors import SkirmishError
from skirmish.solo.dice import whole
from skirmish.words import suggestion


def _battle(session: Session, typed: str) -> None:
    from skirmish.campaign.fighting import battle  # this loads the engine

    battle(session, typed)


def _replay(session: Session, typed: str) -> None:
    from skirmish.campaign.fighting import on_the_table

    fought = {step.state.scenes: step.replay for step in session.save.steps() if step.replay}
    scene = whole("the scene", typed, 1, 10**9) if typed else max(fought, default=0)
    if scene not in fought:
        raise SkirmishError(f"the scenes with a battle are: {', '.join(map(str, fought)) or 'none yet'}")
    on_the_table(evolve(fought[scene], players=()))


def _undo(session: Session, typed: str) -> None:
    if typed:
        raise SkirmishError("`undo` takes back one step at a time")
    session.console.say(f"Undid {session.save.undo().title}.", "", *status_lines(session.state))


def _redo(session: Session, typed: str) -> None:
    session.console.say(f"Redid {session.save.redo().title}.", "", *status_lines(session.state))


def _dice(session: Session, typed: str) -> None:
    session.real_dice = pick(typed, ("rolled", "real")) == 1 if typed else not session.real_dice
    session.console.say("You will be asked for real dice." if session.real_dice else "The dice will be rolled for you.")


def _help(session: Session, typed: str) -> None:
    session.console.say(
        *(f"  {usage:24}{about}" for usage, (about, _) in _COMMANDS.items()),
        "",
        "At any question, Enter takes the answer in brackets, and `cancel` backs out. Where that answer was rolled,",
        "`again` shows another. /oracle, /roll, /reroll, /note, /status, /help and /quit work at any question too.",
    )


def _quit(session: Session, typed: str) -> None:
    raise EOFError


_COMMANDS: dict[str, tuple[str, Callable[[Session, str], None]]] = {
    "scene [OBJECTIVE]": ("Set up a scene and its conflict", scenes.set_up),
    "test [CLICHÉ]": ("Act by a cliché test", actions.test),
    "contest [CLICHÉ]": ("Act by a contest", actions.contest),
    "check [RANK]": ("Act by a 2d6 check", actions.check),
    "duel": ("Act by a duel", actions.duel),
    "battle [ACTIVITY]": ("Fight the scene on the table", _battle),
    "end [RESULT]": ("Resolve the scene, on its last roll or as you say", scenes.resolve),
    "rest [haven]": ("Spend a day: heal, bring back casualties, tick every clock", upkeep.rest),
    "note TEXT": ("Write in the journal", upkeep.note),
    "oracle [RANK] QUESTION": ("Ask yes or no; rank 3 is near certain, and 12 a long shot", upkeep.oracle),
    "roll [TABLE]": ("Roll on a table, or list them; `roll character with negative` adds a part", upkeep.roll),
    "reroll PART": ("Roll one part of the last table again", upkeep.reroll),
    "thread [NAME]": ("Begin a thread", upkeep.thread),
    "goal [NAME]": ("Begin a goal", partial(upkeep.thread, goal=True)),
    "track N SETTING": ("Set a rank, static or dynamic, and a variable or certain outcome", upkeep.set_track),
    "clock N [SEGMENTS]": ("Give a track a clock, or `none`", upkeep.clock),
    "tick N": ("Tick a track's clock", upkeep.tick),
    "mark N": ("Mark a milestone outside a scene", upkeep.mark),
    "conclude N": ("Roll a track's outcome now", upkeep.conclude),
    "injury TEXT": ("Give the hero an injury", upkeep.injury),
    "hero": ("Name a successor", upkeep.successor),
    "replay [SCENE]": ("Watch a past battle", _replay),
    "dice [real]": ("Switch between real dice and rolled ones", _dice),
    "status": ("Show the hero, the warband and the tracks", lambda s, _: s.console.say(*status_lines(s.state))),
    "undo": ("Take back the last step", _undo),
    "redo": ("Take it again", _redo),
    "help": ("Show this list", _help),
    "quit": ("Stop; every step is already saved", _quit),
}
_ASIDES = ("oracle", "roll", "reroll", "note", "status", "help", "quit")
_OTHER_NAMES = {"?": "help", "exit": "quit", "q": "quit", "resolve": "end", "tracks": "status", "tables": "roll"}


def _obey(session: Session, line: str, aside: bool = False) -> None:
    word, _, rest = line.partition(" ")
    commands = {usage.split()[0]: deed for usage, (_, deed) in _COMMANDS.items()}
    name = _OTHER_NAMES.get(word.casefold(), word.casefold())
    if name not in commands:
        raise SkirmishError(f"there is no command `{word}`; {suggestion(word, commands)}")
    if aside and name not in _ASIDES:
        raise SkirmishError(f"`{name}` must wait until this question is answered; `cancel` backs out of it")
    commands[name](session, rest.strip())


def play(session: Session) -> None:
    console = session.console
    console.aside = partial(_obey, session, aside=True)
    console.say(*status_lines(session.state), "")
    console.say(
        f"{scenes.ACTIONS if session.state.scene else '`scene` sets up a scene.'} `help` lists all the commands."
    )
    while True:
        try:
            console.say("")
            if line := console.line("action> " if session.state.scene else "> ").removeprefix("/"):
                _obey(session, line)
        except Cancelled:
            console.say("That step was left unfinished.")
        except SkirmishError as error:
            console.complain(error)
        except EOFError:
            console.say(f"Every step is saved in {session.save.path}.")
            return
