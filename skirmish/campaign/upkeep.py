"""The commands between scenes: tracks, clocks, rest, injuries, notes, the oracle and the tables."""

from collections.abc import Callable

from attrs import evolve

from skirmish.campaign import consequences
from skirmish.campaign.console import pick
from skirmish.campaign.founding import ask_for_hero
from skirmish.campaign.sitting import Sitting
from skirmish.errors import SkirmishError
from skirmish.solo import scar, soloist
from skirmish.solo.dice import Dice, whole
from skirmish.solo.telling import in_words, odds_line
from skirmish.words import count, listing, sentence


def _open_track(sitting: Sitting, typed: str) -> int:
    tracks = sitting.state.tracks
    if not typed:
        raise SkirmishError("say which track, by its number; `status` lists them")
    if tracks[place := pick(typed, [track.name for track in tracks])].ending:
        raise SkirmishError(f"{tracks[place].name} is concluded")
    return place


def thread(sitting: Sitting, typed: str, goal: bool = False) -> None:
    console, kind = sitting.console, "goal" if goal else "thread"
    name = typed or console.suggested(f"The new {kind}", sitting.muse().aim, str)
    rank = console.choice("Rank", list(scar.RANKS), "extreme" if goal else "normal")
    goals = [str(place + 1) for place, track in enumerate(sitting.state.tracks) if track.goal and not track.ending]

    def read_parent(typed: str) -> int | None:
        return None if typed.casefold() == "none" else _open_track(sitting, typed)

    parent = None if goal else console.ask("Part of which track, or none", read_parent, goals[0] if goals else "none")
    state = sitting.state
    track = scar.Track(name, rank, parent, goal, static=state.tracks[0].static)
    sitting.record(f"a new {kind}", evolve(state, tracks=(*state.tracks, track)), [f"New {kind} ({rank}): {name}"])


def set_track(sitting: Sitting, typed: str) -> None:
    number, *words = typed.split() or [""]
    place, tracks = _open_track(sitting, number), sitting.state.tracks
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
    sitting.record(
        "a change of track", evolve(sitting.state, tracks=tracks), [f"{tracks[place].name} is now {', '.join(chosen)}."]
    )


def clock(sitting: Sitting, typed: str) -> None:
    number, _, size = (part.strip() for part in typed.partition(" "))
    place, state = _open_track(sitting, number), sitting.state
    track = state.tracks[place]
    segments = (
        None
        if size.casefold() == "none"
        else whole("the segments", size or scar.USUAL_CLOCK, track.ticks + 1, scar.MOST_SEGMENTS)
    )
    tracks = scar.with_track(state.tracks, place, clock=segments, ticks=track.ticks if segments else 0)
    story = f"{track.name} has {f'a clock of {segments}' if segments else 'no clock'}."
    sitting.record("a clock", evolve(state, tracks=tracks), [story])


def _advance(sitting: Sitting, title: str, place: int, move: Callable[[scar.Tracks, int, Dice], scar.Change]) -> None:
    tracks, story = move(sitting.state.tracks, place, sitting.dice())
    sitting.record(title, evolve(sitting.state, tracks=tracks), story)


def tick(sitting: Sitting, typed: str) -> None:
    if not sitting.state.tracks[place := _open_track(sitting, typed)].clock:
        raise SkirmishError(f"that track has no clock; `clock {place + 1}` gives it one")
    _advance(sitting, "a tick", place, scar.tick)


def mark(sitting: Sitting, typed: str) -> None:
    _advance(sitting, "a milestone", _open_track(sitting, typed), scar.mark)


def conclude(sitting: Sitting, typed: str) -> None:
    place = _open_track(sitting, typed)
    sitting.console.say(f"Odds: {odds_line(scar.outcome_odds(sitting.state.tracks[place].score))}.")
    tracks, story = sitting.committed(lambda dice: scar.conclude(sitting.state.tracks, place, dice, rolled=True))
    sitting.record("concluding a track", evolve(sitting.state, tracks=tracks), story)


def rest(sitting: Sitting, typed: str) -> None:
    console, hero = sitting.console, sitting.state.hero
    if sitting.state.scene:
        raise SkirmishError("nobody can rest in the middle of a scene; `end` it first")
    haven = bool(typed) and pick(typed, ["haven"]) == 0
    left, healed = [] if hero.is_out else list(hero.injuries), []
    for spare in range(1 + haven, 0, -1):
        if left:
            healed.append(left.pop(console.listed("Which injury heals", left) if len(left) > spare else 0))
    sitting.record("a rest", *consequences.rest(sitting.state, healed, haven, sitting.dice()))


def injury(sitting: Sitting, typed: str) -> None:
    if sitting.state.hero.is_out:
        raise SkirmishError(f"{sitting.state.hero.name} is already out")
    what = typed or sitting.console.text("The injury")
    sitting.record("an injury", *consequences.injure(sitting.state, what))


def successor(sitting: Sitting, typed: str) -> None:
    if sitting.state.scene:
        raise SkirmishError("`end` the scene first")
    hero = ask_for_hero(sitting.console, sitting.muse(), [troop.unit.name for troop in sitting.state.warband[1:]])
    own, *others = sitting.state.warband
    warband = (evolve(own, unit=evolve(own.unit, name=hero.name)), *others)
    sitting.record(
        "a new hero", evolve(sitting.state, hero=hero, warband=warband), [f"A new hero takes up the cause. {hero}"]
    )


def note(sitting: Sitting, typed: str) -> None:
    text = typed or sitting.console.text("Note")
    sitting.record("a note", sitting.state, [text])


def oracle(sitting: Sitting, typed: str) -> None:
    first, _, rest = typed.partition(" ")
    rank, question = (
        (whole("the rank", first, soloist.EASIEST, soloist.HARDEST), rest) if first.isdigit() else (7, typed)
    )
    sitting.console.say(f"Odds: {odds_line(soloist.check_odds(rank))}.")
    roll = soloist.oracle(rank, sitting.dice())
    asked = f"The oracle is asked: {question}" if question else "The oracle is asked."
    sitting.record("the oracle", sitting.state, [asked, f"{roll.story[0]} {sentence(in_words(roll.outcome))}"])


def roll(sitting: Sitting, typed: str) -> None:
    if not typed:
        sitting.console.say(
            f"There are {count(len(sitting.tables.names), 'table')}: {', '.join(sitting.tables.names)}."
        )
        return
    table, *add = typed.split(" with ")
    sitting.last_table = sitting.tables.roll(table, sitting.dice(), add=add)
    sitting.record("a roll on a table", sitting.state, [str(each) for each in sitting.last_table])


def reroll(sitting: Sitting, typed: str) -> None:
    if not sitting.last_table:
        raise SkirmishError("`roll` on a table first")
    sitting.last_table = sitting.tables.reroll(sitting.last_table, typed or sitting.last_table[0].table, sitting.dice())
    sitting.record("a reroll", sitting.state, [str(each) for each in sitting.last_table])
