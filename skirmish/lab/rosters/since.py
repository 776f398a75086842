"""What moved since an earlier tournament."""

import json
from collections.abc import Mapping
from pathlib import Path
from statistics import NormalDist
from typing import Any

from attrs import evolve, frozen

from skirmish.arguments import file_name
from skirmish.errors import SkirmishError
from skirmish.files import PathLike, read_text
from skirmish.lab.rosters.standings import FORMAT, MatchUp, Move, Tournament, Way
from skirmish.lab.stats.intervals import Z_95, Estimate, unpaired_difference

_MOST_MEGABYTES = 50
_FALSE_ALARMS = 0.04  # the most runs with one, however many match-ups there are


@frozen
class Earlier:
    """`scores` go by mission, faction and opponent, and `matchups` by their keys."""

    seed: int
    drilled: bool
    scores: Mapping[tuple[str, str, str], Estimate]
    matchups: Mapping[str, MatchUp]


def read_earlier(since: PathLike | Tournament) -> Earlier:
    if isinstance(since, Tournament):
        return _earlier(since.to_json())
    path = Path(file_name("`since`", since))
    try:
        document = json.loads(read_text(path, _MOST_MEGABYTES))
        if document.get("format", FORMAT) > FORMAT:
            raise SkirmishError("it needs a newer Skirmish")
        if "missions" not in document and "scores" in document:
            raise SkirmishError("it has no figures for each mission; make it again")
        return _earlier(document)
    except SkirmishError as error:
        raise SkirmishError(f"{path}: {error}") from None
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError, OverflowError):
        raise SkirmishError(f"{path} is not a tournament's result; `tournament --save FILE.json` writes one") from None


def _estimate(parts: Mapping[str, Any]) -> Estimate:
    estimate = Estimate(*(float(parts[key]) for key in ("value", "low", "high")))
    if not all(-1 <= each <= 2 for each in (estimate.value, estimate.low, estimate.high)):
        raise ValueError
    return estimate


def _earlier(document: Mapping[str, Any]) -> Earlier:
    scores = {
        (mission, faction, opponent): _estimate(score)
        for mission, rows in document["missions"].items()
        for faction, row in rows.items()
        for opponent, score in row.items()
    }
    matchups = (
        MatchUp(
            mission=str(each["mission"]),
            faction=str(each["faction"]),
            opponent=str(each["opponent"]),
            score=_estimate(each["score"]),
            battles=int(each["battles"]),
            luck=float(each["luck"]),
            ways=(_way(each["ways"][0]), _way(each["ways"][1])),
            why=tuple(map(str, each["why"])),
            key=str(each["key"]),
        )
        for each in document.get("matchups", ())
    )
    return Earlier(int(document["seed"]), "drill" in document, scores, {each.key: each for each in matchups})


def _way(parts: Mapping[str, Any]) -> Way:
    return Way(str(parts["role"]), _estimate(parts["score"]), str(parts["address"]), int(parts["battle"]))


def with_moves(now: Tournament, earlier: Earlier | None) -> Tournament:
    """Each interval is widened for how many are looked at, by Bonferroni's rule. It holds both drills' luck already."""
    if earlier is None:
        return now
    scores = {
        (m, a, b): score for m, rows in now.missions.items() for a, row in rows.items() for b, score in row.items()
    }
    shared = [cell for cell in scores if cell in earlier.scores]
    stretch = NormalDist().inv_cdf(1 - _FALSE_ALARMS / max(2, len(shared))) / Z_95  # each is there from both sides
    moves = []
    for cell in shared:
        rough = unpaired_difference(earlier.scores[cell], scores[cell])
        low, high = (rough.value + stretch * (end - rough.value) for end in (rough.low, rough.high))
        if low > 0 or high < 0:
            moves.append(Move(*cell, Estimate(*(round(each, 6) for each in (rough.value, max(-1, low), min(1, high))))))
    moves.sort(key=lambda move: (-abs(move.difference.value), -move.difference.value))
    return evolve(now, moved=tuple(moves), compared=len(shared) // 2)
