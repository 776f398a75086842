"""S.C.A.R.: progress tracks in a hierarchy, their clocks, and the roll that ends one."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from attrs import evolve, frozen

from skirmish.arguments import expect, expect_flags, integer, tuple_of
from skirmish.errors import SkirmishError
from skirmish.scenario import values as v
from skirmish.solo.dice import Dice, Odds, Roll, given_or_fresh, settle, shown, whole

FULL = 20
USUAL_CLOCK = 6
MOST_SEGMENTS = 1_000_000
_MOST_TRACKS = 10_000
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

    def __attrs_post_init__(self) -> None:
        expect("a track's name", self.name, str, "text")
        expect("the rank", self.rank, str, "text")
        expect("the ending", self.ending, str | None, "text")
        expect_flags(goal=self.goal, static=self.static, variable=self.variable, twist=self.twist)
        settle(
            self,
            rank=read_rank(self.rank),
            parent=None if self.parent is None else whole("the parent", self.parent, 0, 1_000_000),
            score=whole("the score", self.score, 0, FULL),
            clock=None if self.clock is None else whole("the clock", self.clock, 0, MOST_SEGMENTS),
            ticks=whole("the ticks", self.ticks, 0, MOST_SEGMENTS),
            ending=self.ending and v.read_as(v.Choice(tuple(ENDINGS)), "the ending", self.ending),
        )


Tracks = tuple[Track, ...]
Change = tuple[Tracks, list[str]]  # the tracks afterwards, and what happened


def outcome(score: int, dice: Dice | None = None) -> Roll:
    """The outcome is full, mixed or failure. Doubles add a twist to it."""
    score, faces = whole("the score", score, 0, FULL), given_or_fresh(dice).roll(2, 20, "the outcome")
    twist = " Doubles add a twist." if faces[0] == faces[1] else ""
    story = f"Rolled {shown(faces)} on 2d20, needing under {score}.{twist}"
    return Roll(("failure", "mixed", "full")[sum(face < score for face in faces)], faces, (story,))


def outcome_odds(score: int) -> Odds:
    """`twist` comes on top of the other three."""
    under = Fraction(max(0, whole("the score", score, 0, FULL) - 1), 20)
    return {"full": under**2, "mixed": 2 * under * (1 - under), "failure": (1 - under) ** 2, "twist": Fraction(1, 20)}


def progress(track: Track, dice: Dice) -> tuple[int, str]:
    """The score after one milestone, and how it came about."""
    sides, step = RANKS[track.rank]
    rolled = sides and not track.static
    gain = dice.roll(1, sides, "progress")[0] if rolled else step
    score = min(FULL, track.score + gain)
    die = f" on a d{sides}" if rolled else ""
    return score, f"{track.name} gains {gain}{die}: {score} of {FULL}."


def progress_odds(track: Track) -> Odds:
    """The chance that the track takes each number of further milestones to fill."""
    expect("the track", track, Track, "a Track")
    sides, step = RANKS[track.rank]
    gains = range(1, sides + 1) if sides and not track.static else [step]
    odds: Odds = {}
    scores, milestones = {track.score: Fraction(1)}, 0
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


def _located(tracks: Sequence[Track], place: int) -> tuple[Tracks, int]:
    """The tracks, and the place counted from their start."""
    tracks, place = tuple_of("the tracks", tracks, Track, _MOST_TRACKS), integer("the place", place)
    if not -len(tracks) <= place < len(tracks):
        raise SkirmishError(f"there is no track at place {v.shown(place)}: there are {len(tracks)}, counted from 0")
    return tracks, place % len(tracks)


def mark(tracks: Sequence[Track], place: int, dice: Dice | None = None) -> Change:
    """One milestone for a track. If that concludes it well, its parent is marked in turn."""
    (tracks, place), dice = _located(tracks, place), given_or_fresh(dice)
    story: list[str] = []
    while not (track := tracks[place]).ending:
        score, line = progress(track, dice)
        tracks = with_track(tracks, place, score=score)
        story.append(line)
        if score < FULL:
            break
        tracks, lines, place = _close(tracks, place, dice, track.variable)
        story += lines
    return tracks, story


def tick(tracks: Sequence[Track], place: int, dice: Dice | None = None) -> Change:
    """Fill one segment of a track's clock, if it has one. A full clock forces the outcome."""
    (tracks, place), dice = _located(tracks, place), given_or_fresh(dice)
    track = tracks[place]
    if track.ending or not track.clock:
        return tracks, []
    tracks = with_track(tracks, place, ticks=(ticks := track.ticks + 1))
    tracks, after = conclude(tracks, place, dice, True) if ticks >= track.clock else (tracks, [])
    return tracks, [f"The clock on {track.name} ticks: {ticks} of {track.clock}.", *after]


def conclude(tracks: Tracks, place: int, dice: Dice, rolled: bool) -> Change:
    if tracks[place].ending:
        return tracks, []
    tracks, story, onward = _close(tracks, place, dice, rolled)
    tracks, after = mark(tracks, onward, dice)
    return tracks, story + after


def _close(tracks: Tracks, place: int, dice: Dice, rolled: bool) -> tuple[Tracks, list[str], int]:
    """Also the place to mark next. If no parent gains, it is the track's own, where marking now does nothing."""
    track = tracks[place]
    roll = outcome(track.score, dice) if rolled else Roll("full", (), ())
    twist = bool(rolled) and roll.dice[0] == roll.dice[1]
    tracks = with_track(tracks, place, ending=roll.outcome, twist=twist)
    story = [*roll.story, f"{track.name} is concluded, in {ENDINGS[roll.outcome]}{', with a twist' * twist}."]
    if roll.outcome == "failure" or track.parent is None:
        return tracks, story, place
    if track.parent >= len(tracks):
        raise SkirmishError(f"the parent of {track.name} is at place {track.parent}, where there is no track")
    return tracks, story, track.parent
