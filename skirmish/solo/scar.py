"""S.C.A.R.: progress tracks in a hierarchy, their clocks, and the roll that ends one."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from attrs import evolve, frozen

from skirmish.scenario import values as v
from skirmish.solo.dice import Dice, Odds, Roll, shown, whole

FULL = 20
USUAL_CLOCK = 6
MOST_SEGMENTS = 1_000_000
RANKS = {"trivial": (10, 5), "easy": (8, 4), "normal": (6, 3), "hard": (4, 2), "extreme": (0, 1)}  # die, static step
ENDINGS = {"full": "a full success", "mixed": "a mixed success", "failure": "failure"}


def read_rank(typed: str) -> str:
    return str(v.read_as(v.Choice(tuple(RANKS)), "the rank", typed))


@frozen
class Track:
    """A goal or a thread. `parent` is a place in the list of tracks. `clock` is its segments, if it has one.

    With `variable`, a full track takes the 2d20 roll. `ending` is None while it is open.
    """

    name: str = v.key(v.Name())
    rank: str = v.key(v.Choice(tuple(RANKS)), "normal")
    parent: int | None = v.key(v.Whole(0, 1_000_000), None)
    goal: bool = v.key(v.Flag(), False)
    static: bool = v.key(v.Flag(), False)
    variable: bool = v.key(v.Flag(), False)
    score: int = v.key(v.Whole(0, FULL), 0)
    clock: int | None = v.key(v.Whole(1, MOST_SEGMENTS), None)
    ticks: int = v.key(v.Whole(0, MOST_SEGMENTS), 0)
    ending: str | None = v.key(v.Choice(tuple(ENDINGS)), None)
    twist: bool = v.key(v.Flag(), False)


Tracks = tuple[Track, ...]
Change = tuple[Tracks, list[str]]  # the tracks afterwards, and what happened


def outcome(score: int, dice: Dice | None = None) -> Roll:
    """The outcome is full, mixed or failure. Doubles add a twist to it."""
    score, faces = whole("the score", score, 0, FULL), (dice or Dice()).roll(2, 20, "the outcome")
    twist = " Doubles add a twist." * (faces[0] == faces[1])
    story = f"Rolled {shown(faces)} on 2d20, needing under {score}.{twist}"
    return Roll(("failure", "mixed", "full")[sum(face < score for face in faces)], faces, (story,))


def outcome_odds(score: int) -> Odds:
    """`twist` comes on top of the other three."""
    under = Fraction(max(0, whole("the score", score, 0, FULL) - 1), 20)
    return {"full": under**2, "mixed": 2 * under * (1 - under), "failure": (1 - under) ** 2, "twist": Fraction(1, 20)}


def progress(track: Track, dice: Dice) -> tuple[int, str]:
    """The score after one milestone, and how it came about."""
    sides, step = RANKS[read_rank(track.rank)]
    rolled = sides and not track.static
    gain = dice.roll(1, sides, "progress")[0] if rolled else step
    score = min(FULL, track.score + gain)
    return score, f"{track.name} gains {gain}{f' on a d{sides}' * bool(rolled)}: {score} of {FULL}."


def progress_odds(track: Track) -> Odds:
    """The chance that the track takes each number of further milestones to fill."""
    sides, step = RANKS[read_rank(track.rank)]
    gains = range(1, sides + 1) if sides and not track.static else [step]
    odds: Odds = {}
    scores, milestones = {whole("the score", track.score, 0, FULL): Fraction(1)}, 0
    while scores:
        if FULL in scores:
            odds[str(milestones)] = scores.pop(FULL)
        onward: dict[int, Fraction] = defaultdict(Fraction)
        for score, chance in scores.items():
            for gain in gains:
                onward[min(FULL, score + gain)] += chance / len(gains)
        scores, milestones = onward, milestones + 1
    return odds


def with_track(tracks: Sequence[Track], place: int, **changes: object) -> Tracks:
    return (*tracks[:place], evolve(tracks[place], **changes), *tracks[place + 1 :])  # type: ignore[arg-type]


def mark(tracks: Sequence[Track], place: int, dice: Dice | None = None) -> Change:
    """One milestone for a track. If that concludes it well, its parent is marked in turn."""
    if tracks[place].ending:
        return tuple(tracks), []
    score, story = progress(tracks[place], dice := dice or Dice())
    tracks = with_track(tracks, place, score=score)
    tracks, after = conclude(tracks, place, dice, tracks[place].variable) if score == FULL else (tracks, [])
    return tracks, [story, *after]


def tick(tracks: Sequence[Track], place: int, dice: Dice | None = None) -> Change:
    """Fill one segment of a track's clock, if it has one. A full clock forces the outcome."""
    track = tracks[place]
    if track.ending or not track.clock:
        return tuple(tracks), []
    tracks = with_track(tracks, place, ticks=(ticks := track.ticks + 1))
    tracks, after = conclude(tracks, place, dice or Dice(), True) if ticks >= track.clock else (tracks, [])
    return tracks, [f"The clock on {track.name} ticks: {ticks} of {track.clock}.", *after]


def conclude(tracks: Tracks, place: int, dice: Dice, rolled: bool) -> Change:
    track = tracks[place]
    if track.ending:
        return tracks, []
    roll = outcome(track.score, dice) if rolled else Roll("full", (), ())
    twist = rolled and roll.dice[0] == roll.dice[1]
    tracks = with_track(tracks, place, ending=roll.outcome, twist=twist)
    story = [*roll.story, f"{track.name} is concluded, in {ENDINGS[roll.outcome]}{', with a twist' * twist}."]
    if roll.outcome == "failure" or track.parent is None:
        return tracks, story
    tracks, after = mark(tracks, track.parent, dice)
    return tracks, story + after
