"""The commands of a campaign in play, and the step that each begins."""

from collections.abc import Callable
from functools import partial

from attrs import evolve

from skirmish.campaign.journal import recap
from skirmish.campaign.prompts import Aside, Cancelled, Dialogue, OpenBattle, Refusal, ShowStatus, say
from skirmish.campaign.steps import actions, jobs, scenes, story, upkeep, warband
from skirmish.campaign.steps.asking import HOW_TO_ANSWER, pick
from skirmish.campaign.steps.session import Session
from skirmish.errors import SkirmishError
from skirmish.solo.dice import whole
from skirmish.words import suggestion


class _Quit(Exception):
    """The player has had enough, perhaps in the middle of a step."""


def _battle(session: Session, typed: str) -> Dialogue[None]:
    from skirmish.campaign.steps.fighting import battle  # this loads the engine

    return battle(session, typed)


def _replay(session: Session, typed: str) -> Dialogue[None]:
    fought = {step.state.scenes: step.replay for step in session.save.steps() if step.replay}
    scene = whole("the scene", typed, 1, 10**9) if typed else max(fought, default=0)
    if scene not in fought:
        raise SkirmishError(f"the scenes with a battle are: {', '.join(map(str, fought)) or 'none yet'}")
    yield OpenBattle(evolve(fought[scene], players=()))


def _status(session: Session, typed: str) -> Dialogue[None]:
    yield ShowStatus(session.state)


def _undo(session: Session, typed: str) -> Dialogue[None]:
    if typed:
        raise SkirmishError("`undo` takes back one step at a time")
    yield say(f"Undid {session.save.undo().title}.", "")
    yield ShowStatus(session.state)


def _redo(session: Session, typed: str) -> Dialogue[None]:
    yield say(f"Redid {session.save.redo().title}.", "")
    yield ShowStatus(session.state)


def _dice(session: Session, typed: str) -> Dialogue[None]:
    session.real_dice = pick(typed, ("rolled", "real")) == 1 if typed else not session.real_dice
    yield say("You will be asked for real dice." if session.real_dice else "The dice will be rolled for you.")


def _recap(session: Session, typed: str) -> Dialogue[None]:
    yield say(*recap(session.save) or ["There has been no scene yet."])


def _help(session: Session, typed: str) -> Dialogue[None]:
    yield say(
        *(f"  {usage:24}{about}" for usage, (about, _) in _COMMANDS.items()),
        "",
        f"At a form: {HOW_TO_ANSWER}",
        "/oracle, /roll, /reroll, /note, /cast, /status, /warband, /help and /quit work at any form.",
    )


def _quit(session: Session, typed: str) -> Dialogue[None]:
    raise _Quit


_COMMANDS: dict[str, tuple[str, Callable[[Session, str], Dialogue[None]]]] = {
    "jobs": ("Show today's jobs", jobs.show),
    "take [N]": ("Take a job", lambda session, typed: jobs.take(session, typed, _begin)),
    "warband": ("Show each soldier, and the stash", warband.show),
    "name WHO: NAME": ("Give a soldier another name", warband.rename),
    "stay WHO": ("Leave a soldier out of battles", partial(warband.send, stays=True)),
    "go WHO": ("Bring them along again", partial(warband.send, stays=False)),
    "give WHO: GEAR": ("Hand over something from the stash, or `nothing`", warband.give),
    "advance": ("Choose any advances that have been earned", warband.advance),
    "buy [N]": ("Buy a recruit, healing or gear, or list what is for sale", warband.buy),
    "scene [OBJECTIVE]": ("Make up a scene of your own", scenes.set_up),
    "test [CLICHÉ]": ("Act by a cliché test", actions.test),
    "contest [CLICHÉ]": ("Act by a contest", actions.contest),
    "check [RANK]": ("Act by a 2d6 check", actions.check),
    "duel": ("Act by a duel", actions.duel),
    "battle [ACTIVITY]": ("Fight the scene on the table", _battle),
    "end [RESULT]": ("Resolve the scene, on its last roll or as you say", scenes.resolve),
    "rest [haven]": ("Spend a day: heal, bring back casualties, tick every clock", upkeep.rest),
    "note TEXT": ("Write in the journal", upkeep.note),
    "oracle [RANK] QUESTION": ("Ask yes or no; rank 3 is near certain, and 12 a long shot", upkeep.oracle),
    "roll [TABLE]": (
        "Roll on a table or roll 2d6+1, or list the tables; `roll character with negative` adds a part",
        upkeep.roll,
    ),
    "reroll PART": ("Roll one part of the last table again", upkeep.reroll),
    "thread [NAME]": ("Begin a thread", upkeep.thread),
    "goal [NAME]": ("Begin a goal", partial(upkeep.thread, goal=True)),
    "track N SETTING": ("Set a rank, static or dynamic, and a variable or certain outcome", upkeep.set_track),
    "rename N [NAME]": ("Give a track another name", upkeep.rename),
    "reopen N": ("Open a concluded track again", upkeep.reopen),
    "clock N [SEGMENTS]": ("Give a track a clock, or `none`", upkeep.clock),
    "tick N": ("Tick a track's clock", upkeep.tick),
    "mark N": ("Mark a milestone outside a scene", upkeep.mark),
    "conclude N": ("Roll a track's outcome now", upkeep.conclude),
    "injury TEXT": ("Give the hero an injury", upkeep.injury),
    "hero": ("Name a successor", upkeep.successor),
    "cast [NAME: ABOUT]": ("List the cast, or add to it", story.cast),
    "recap": ("Tell the last few scenes again", _recap),
    "losses [RULE]": ("Make losses `lasting`, or have the fallen all `return`", upkeep.losses),
    "replay [SCENE]": ("Watch a past battle", _replay),
    "dice [real]": ("Switch between real dice and rolled ones", _dice),
    "status": ("Show the hero, the warband and the tracks", _status),
    "undo": ("Take back the last step", _undo),
    "redo": ("Take it again", _redo),
    "help": ("Show this list", _help),
    "quit": ("Stop; every step is already saved", _quit),
}
_ASIDES = ("oracle", "roll", "reroll", "note", "cast", "recap", "status", "warband", "help", "quit")
_OTHER_NAMES = {
    "?": "help",
    "exit": "quit",
    "q": "quit",
    "resolve": "end",
    "tracks": "status",
    "tables": "roll",
    "shop": "buy",
    "job": "take",
}


def is_a_command(line: str) -> bool:
    word = line.removeprefix("/").partition(" ")[0].casefold()
    return word in _OTHER_NAMES or any(word == usage.split()[0] for usage in _COMMANDS)


def _begin(session: Session, line: str, aside: bool = False) -> Dialogue[None]:
    word, _, rest = line.partition(" ")
    commands = {usage.split()[0]: deed for usage, (_, deed) in _COMMANDS.items()}
    name = _OTHER_NAMES.get(word.casefold(), word.casefold())
    if name not in commands:
        raise SkirmishError(f"there is no command `{word}`; {suggestion(word, commands)}")
    if aside and name not in _ASIDES:
        raise SkirmishError(f"`{name}` must wait until this form is sent; `cancel` backs out of it")
    return commands[name](session, rest.strip())


def obey(session: Session, line: str) -> Dialogue[bool]:
    """Carry out one command, such as `check 7`. Returns False if the player quit."""
    session.ask.aside = partial(_begin, session, aside=True)
    before, steps, day = session.state.tracks, session.save.count, session.state.day
    try:
        yield from _begin(session, line)
        twisted = (
            n for n, (was, now) in enumerate(zip(before, session.state.tracks, strict=False)) if now.twist > was.twist
        )
        for place in list(twisted) if session.save.count > steps and not line.casefold().startswith("redo") else ():
            yield from story.what_happened(session, "twist", place)
        if (
            day != session.state.day
            and session.save.count > steps
            and not (session.state.scene or session.state.hero.is_out)
        ):
            yield Aside((f"It is day {session.state.day}. `jobs` shows what is on offer.",))
    except Cancelled:
        yield say("That step was left unfinished.")
    except SkirmishError as error:
        yield Refusal(error)
    except _Quit:
        return False
    return True
