"""Testing a game's [[expect]] tables against its tournament."""

from collections.abc import Iterator

from attrs import evolve

from skirmish.lab.games.cells import Cell
from skirmish.lab.games.judging import game_study
from skirmish.lab.rosters.standings import MatchUp
from skirmish.lab.running.scheduler import Running, is_drilled
from skirmish.lab.running.study import run_to_end
from skirmish.lab.stats.intervals import TO_99, Estimate, opposite
from skirmish.lab.studies.expectations import USUAL_SEED, Finding, TestRun
from skirmish.scenario.games.model import Fairness, Wargame
from skirmish.scenario.games.reading import faction_named, mission_named

_FOR_A_SMOKE_TEST = 20  # battles in each cell


def verify_game(game: Wargame, battles: int | None, running: Running) -> TestRun:
    """With no expectations, each match-up is only played a few times."""
    running = running | {"seed": USUAL_SEED if running.get("seed") is None else running["seed"]}
    wanted = [_with_full_names(game, each) for each in game.expect]
    if not wanted:
        running, battles = running | {"drill": False}, battles or _FOR_A_SMOKE_TEST

    def is_needed(cell: Cell) -> bool:
        return not wanted or any(_covers(each, cell.mission.name, cell.names) for each in wanted)

    result = run_to_end(game_study(game, battles, running, keep=is_needed))
    findings = tuple(_finding(each, list(_scores(each, result.matchups))) for each in wanted)
    return TestRun(result.seed, findings, sum(each.battles for each in result.matchups), drilled=is_drilled(running))


def _with_full_names(game: Wargame, wanted: Fairness) -> Fairness:
    faction, opponent = (
        name and game.factions[faction_named(game, name)].name for name in (wanted.faction, wanted.opponent)
    )
    mission = wanted.mission and mission_named(game, wanted.mission).name
    return evolve(wanted, mission=mission, faction=faction, opponent=opponent)


def _covers(wanted: Fairness, mission: str, names: tuple[str, str]) -> bool:
    return wanted.mission in (None, mission) and {wanted.faction, wanted.opponent} <= {None, *names}


def _scores(wanted: Fairness, matchups: tuple[MatchUp, ...]) -> Iterator[tuple[MatchUp, str, str, Estimate]]:
    """With 99% intervals."""
    for each in matchups:
        for a, b, score in (
            (each.faction, each.opponent, each.score),
            (each.opponent, each.faction, opposite(each.score)),
        ):
            if wanted.mission in (None, each.mission) and wanted.faction in (None, a) and wanted.opponent in (None, b):
                low, high = (score.value + TO_99 * (end - score.value) for end in (score.low, score.high))
                yield each, a, b, Estimate(score.value, max(0.0, low), min(1.0, high))


def claim(wanted: Fairness) -> str:
    subject = f"{wanted.faction or 'every faction'} scores {wanted.between[0] * 100:g}% to {wanted.between[1] * 100:g}%"
    return f"{subject} against {wanted.opponent or 'every other'} on {wanted.mission or 'every mission'}"


def _finding(wanted: Fairness, scores: list[tuple[MatchUp, str, str, Estimate]]) -> Finding:
    """It goes by the match-up that is most clearly outside, or else by the one that comes nearest to being so."""
    low, high = wanted.between
    outside = [each for each in scores if each[3].high < low or high < each[3].low]
    worst, faction, opponent, score = max(
        outside or scores, key=lambda e: round(max(e[3].high - high, low - e[3].low), 6)
    )
    verdict = "fail" if outside else "pass" if low <= score.low and score.high <= high else "inconclusive"
    way = worst.most_lopsided
    return Finding(
        claim=f"{claim(wanted)}; the worst is {faction} against {opponent} on {worst.mission}",
        measure=wanted.measure,
        between=wanted.between,
        settings=(),
        verdict=verdict,
        measured=score,
        battles=worst.battles,
        example=None if verdict == "pass" else way.battle,
        match_up=way.address,
    )
