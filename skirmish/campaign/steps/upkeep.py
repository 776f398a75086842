"""The commands between scenes: tracks, clocks, rest, injuries, notes, the oracle and the tables."""

from collections.abc import Callable
from functools import partial

from attrs import evolve

from skirmish.campaign import consequences
from skirmish.campaign.founding import Suggestions
from skirmish.campaign.jobs import days
from skirmish.campaign.jobs.board import board
from skirmish.campaign.model import DEEPEST_TRACKS, Soldier
from skirmish.campaign.prompts import Choice, Dialogue, ShowOdds, say
from skirmish.campaign.status import in_tree_order
from skirmish.campaign.steps.asking import Filling, as_choices, by_number, pick
from skirmish.campaign.steps.session import Session
from skirmish.campaign.steps.start import hero_on
from skirmish.campaign.warband.soldiers import with_names
from skirmish.errors import SkirmishError
from skirmish.solo import scar, soloist
from skirmish.solo.dice import Dice, whole
from skirmish.solo.wording import in_words
from skirmish.words import count, listing, sentence

_REOPENED_AT = 15  # the most that a reopened track keeps, so that something is left to do


def _text(session: Session, title: str, name: str, default: str = "") -> Dialogue[str]:
    if not (typed := (yield from session.ask.form(title, lambda form: form.text(name, default, ends=True)))):
        raise SkirmishError(f"`{name}` needs an answer")
    return typed


def _track(session: Session, typed: str) -> int:
    if not typed:
        raise SkirmishError("say which track, by its number; `status` lists them")
    return pick(typed, [track.name for track in session.state.tracks])


def _open_track(session: Session, typed: str) -> int:
    if (track := session.state.tracks[place := _track(session, typed)]).ending:
        raise SkirmishError(f"{track.name} is concluded; `reopen {place + 1}` opens it again")
    return place


def rename(session: Session, typed: str) -> Dialogue[None]:
    number, _, name = typed.partition(" ")
    old = session.state.tracks[place := _track(session, number)].name
    name = name.strip() or (yield from _text(session, "A new name", "name", old))
    tracks = scar.with_track(session.state.tracks, place, name=name)
    yield from session.record("a new name", evolve(session.state, tracks=tracks), [f"{old} is now called: {name}"])


def reopen(session: Session, typed: str) -> Dialogue[None]:
    if not (track := session.state.tracks[place := _track(session, typed)]).ending:
        raise SkirmishError(f"{track.name} is still open")
    score = min(track.score, _REOPENED_AT)
    tracks = scar.with_track(session.state.tracks, place, ending=None, twist=False, ticks=0, score=score)
    story = [f"{track.name} is open again, at {score} of {scar.FULL}."]
    yield from session.record("reopening a track", evolve(session.state, tracks=tracks), story)


def losses(session: Session, typed: str) -> Dialogue[None]:
    rules = {
        "lasting": "The fallen now roll to recover, and survivors advance.",
        "return": "The fallen now all return after a rest.",
    }
    choices = [Choice(name, name.capitalize(), about) for name, about in rules.items()]

    def fill(form: Filling) -> str:
        return form.choice("losses", choices, session.state.losses, ends=True)

    rule = (
        list(rules)[pick(typed, list(rules))]
        if typed
        else (yield from session.ask.form("The rule for the fallen", fill))
    )
    warband = with_names(session.state.warband, session.fates())
    yield from session.record("a change of rule", evolve(session.state, losses=rule, warband=warband), [rules[rule]])


def thread(session: Session, typed: str, goal: bool = False) -> Dialogue[None]:
    kind, tracks = "goal" if goal else "thread", session.state.tracks
    goals = [
        Choice(str(place + 1), track.name) for place, track in enumerate(tracks) if track.goal and not track.ending
    ]

    def fill(form: Filling) -> tuple[str, str, int | None]:
        name = form.rolled("name", Suggestions.aim, str)
        rank = form.choice("rank", as_choices(scar.RANKS), "extreme" if goal else "normal")
        choices, about = [*goals, Choice("none", "Nothing")], "Any open track, by its number."
        if goal or (above := form.text("parent", choices[0].answer, about, choices=choices)).casefold() == "none":
            return name, rank, None
        if dict(in_tree_order(session.state))[place := _open_track(session, above)] + 1 >= DEEPEST_TRACKS:
            raise SkirmishError(f"tracks can be nested only {DEEPEST_TRACKS:,} deep")
        return name, rank, place

    name, rank, parent = yield from session.ask.form(f"A new {kind}", fill, given={"name": typed})
    state = session.state
    track = scar.Track(name, rank, parent, goal, static=state.tracks[0].static)
    yield from session.record(
        f"a new {kind}", evolve(state, tracks=(*state.tracks, track)), [f"New {kind} ({rank}): {name}"]
    )


def set_track(session: Session, typed: str) -> Dialogue[None]:
    number, *words = typed.split() or [""]
    place, tracks = _open_track(session, number), session.state.tracks
    settings: dict[str, dict[str, object]] = {rank: {"rank": rank} for rank in scar.RANKS}
    settings |= {
        "static": {"static": True},
        "dynamic": {"static": False},
        "variable": {"variable": True},
        "certain": {"variable": False},
    }
    if not words:
        raise SkirmishError(f"say what to change, as in `track {number} variable`: {listing(settings)}")
    chosen = [list(settings)[pick(word, list(settings))] for word in words]
    for word in chosen:
        tracks = scar.with_track(tracks, place, **settings[word])
    yield from session.record(
        "a change of track", evolve(session.state, tracks=tracks), [f"{tracks[place].name} is now {', '.join(chosen)}."]
    )


def clock(session: Session, typed: str) -> Dialogue[None]:
    number, _, size = (part.strip() for part in typed.partition(" "))
    place, state = _open_track(session, number), session.state
    track = state.tracks[place]
    ticks = track.ticks
    segments = (
        None
        if size.casefold() == "none"
        else whole("the segments", size or scar.USUAL_CLOCK, ticks + 1, scar.MOST_SEGMENTS)
    )
    tracks = scar.with_track(state.tracks, place, clock=segments, ticks=ticks if segments else 0)
    story = f"{track.name} has {f'a clock of {segments}' if segments else 'no clock'}."
    yield from session.record("a clock", evolve(state, tracks=tracks), [story])


def _advance(
    session: Session, title: str, place: int, move: Callable[[scar.Tracks, int, Dice], scar.Change]
) -> Dialogue[None]:
    tracks, story = yield from session.rolled(partial(move, session.state.tracks, place))
    yield from session.record(title, evolve(session.state, tracks=tracks), story)


def tick(session: Session, typed: str) -> Dialogue[None]:
    if not session.state.tracks[place := _open_track(session, typed)].clock:
        raise SkirmishError(f"that track has no clock; `clock {place + 1}` gives it one")
    yield from _advance(session, "a tick", place, scar.tick)


def mark(session: Session, typed: str) -> Dialogue[None]:
    yield from _advance(session, "a milestone", _open_track(session, typed), scar.mark)


def conclude(session: Session, typed: str) -> Dialogue[None]:
    place = _open_track(session, typed)
    odds = scar.outcome_odds(session.state.tracks[place].score)
    _, (tracks, story) = yield from session.committed(
        f"The outcome of: {session.state.tracks[place].name}",
        lambda form: form.odds(odds),
        lambda _, dice: scar.conclude(session.state.tracks, place, dice, rolled=True),
    )
    yield from session.record("concluding a track", evolve(session.state, tracks=tracks), story)


def rest(session: Session, typed: str) -> Dialogue[None]:
    hero = session.state.hero
    if session.state.scene:
        raise SkirmishError("nobody can rest in the middle of a scene; `end` it first")
    haven = bool(typed) and pick(typed, ["haven"]) == 0
    healed, most = [] if hero.is_out else list(hero.injuries), 2 if haven else 1

    def fill(form: Filling) -> list[str]:
        if len(chosen := form.several("heal", by_number(hero.injuries), ["1", "2"][:most])) > most:
            raise SkirmishError("a day heals one injury, or two at a haven")
        return [hero.injuries[int(number) - 1] for number in chosen]

    healed = (yield from session.ask.form("A rest", fill, "Rest")) if len(healed) > most else healed
    before, jobs = session.state, board(session.state, session.tables)
    state, story = yield from session.rolled(
        lambda dice: days.rest(before, jobs, healed, haven, session.fates(dice), dice)
    )
    yield from session.record("a rest", state, story)


def injury(session: Session, typed: str) -> Dialogue[None]:
    if session.state.hero.is_out:
        raise SkirmishError(f"{session.state.hero.name} is already out")
    what = typed or (yield from _text(session, "An injury", "injury", session.suggestions().one("injury")))
    yield from session.record("an injury", *consequences.injure(session.state, what))


def successor(session: Session, typed: str) -> Dialogue[None]:
    if session.state.scene:
        raise SkirmishError("`end` the scene first")
    taken = [troop.unit.name for troop in session.state.warband[1:]]
    hero = yield from session.ask.form("A successor", partial(hero_on, setting=session.state.setting, taken=taken))
    own, *others = session.state.warband
    warband = (
        evolve(
            own,
            unit=evolve(own.unit, name=hero.name),
            soldiers=(Soldier(own.soldier(0).gear, joined=session.state.day),),
        ),
        *others,
    )
    yield from session.record(
        "a new hero", evolve(session.state, hero=hero, warband=warband), [f"A new hero takes up the cause. {hero}"]
    )


def note(session: Session, typed: str) -> Dialogue[None]:
    text = typed or (yield from _text(session, "A note", "note"))
    yield from session.record("a note", session.state, [text])


def oracle(session: Session, typed: str) -> Dialogue[None]:
    first, _, rest = typed.partition(" ")
    rank, question = (
        (whole("the rank", first, soloist.EASIEST, soloist.HARDEST), rest) if first.isdigit() else (7, typed)
    )
    yield ShowOdds(soloist.check_odds(rank))
    roll = yield from session.rolled(partial(soloist.oracle, rank))
    asked = f"The oracle is asked: {question}" if question else "The oracle is asked."
    yield from session.record(
        "the oracle", session.state, [asked, f"{roll.story[0]} {sentence(in_words(roll.outcome))}"]
    )


def roll(session: Session, typed: str) -> Dialogue[None]:
    if not typed:
        yield say(f"There are {count(len(session.tables.names), 'table')}: {', '.join(session.tables.names)}.")
        return
    table, *add = typed.split(" with ")
    session.last_table = yield from session.rolled(partial(session.tables.roll, table, add=add))
    yield from session.record("a roll on a table", session.state, [str(each) for each in session.last_table])


def reroll(session: Session, typed: str) -> Dialogue[None]:
    if not session.last_table:
        raise SkirmishError("`roll` on a table first")
    part = typed or session.last_table[0].table
    session.last_table = yield from session.rolled(partial(session.tables.reroll, session.last_table, part))
    yield from session.record("a reroll", session.state, [str(each) for each in session.last_table])
