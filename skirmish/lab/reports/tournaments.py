"""A tournament as sentences and tables."""

from collections.abc import Sequence
from typing import NamedTuple

from skirmish.lab.games.judging import FAIR
from skirmish.lab.reports.summaries import Part, Table, amount, watch_command
from skirmish.lab.rosters.standings import Scores, Tournament
from skirmish.lab.stats.intervals import opposite
from skirmish.lab.stats.verdicts import as_range, in_points, with_interval
from skirmish.words import count, listing, percent

MOST_SHOWN = 8  # rosters, for a grid of each mission
_FEWEST_TOLD, _MOST_TOLD = 3, 6


class Grid(NamedTuple):
    """Each row's score against each column, as numbers and as text, and how sure they are."""

    names: list[str]
    values: list[list[float]]
    cells: list[list[str]]
    note: str


def grid_of(scores: Scores, places: int = 1) -> Grid:
    values = [[row[name].value if name in row else float("nan") for name in scores] for row in scores.values()]
    margin = max(each.margin for row in scores.values() for each in row.values())
    cells = [[percent(value, places) if value == value else "-" for value in row] for row in values]
    note = f"Each row's score against each column, within ±{100 * margin:.{places}f} percentage points."
    return Grid(list(scores), values, cells, note)


def has_missions_to_show(result: Tournament) -> bool:
    return bool(result.game) or (len(result.tables) > 1 and len(result.scores) <= MOST_SHOWN)


def heading(result: Tournament) -> str:
    if result.game:
        battles = count(sum(each.battles for each in result.matchups), "battle")
        size = f"{count(len(result.scores), 'faction')} on {count(len(result.tables), 'mission')}"
        return f"{size}, in both roles; {battles}, seed {result.seed}"
    return f"{count(result.battles, 'battle')} a pair on {listing(result.tables, 'and')}, seed {result.seed}"


def verdict(result: Tournament) -> str:
    scores, band = [cell[3] for cell in result.worst_first], f"{percent(FAIR[0], 0)} to {percent(FAIR[1], 0)}"
    clear, doubtful = sum(e.low > FAIR[1] for e in scores), sum(e.low <= FAIR[1] < e.high for e in scores)
    if not (clear or doubtful):
        return f"Every match-up is within {band}."
    if not clear:
        return f"No match-up is clearly outside {band}, but {doubtful} of the {len(scores)} may be."
    more = f", and {doubtful} more may be" if doubtful else ""
    return f"Of {count(len(scores), 'match-up')}, {clear} {'is' if clear == 1 else 'are'} clearly outside {band}{more}."


def worst(result: Tournament, settings: Sequence[str]) -> list[list[str]]:
    """A few lines on each of the worst match-ups."""
    cells = result.worst_first
    told = cells[: max(_FEWEST_TOLD, min(_MOST_TOLD, sum(cell[3].value > FAIR[1] for cell in cells)))]
    details = {(each.mission, frozenset((each.faction, each.opponent))): each for each in result.matchups}
    lines = []
    for mission, ahead, behind, score in told:
        lines.append([f"On {mission}, {ahead} scores {with_interval(score)} against {behind}."])
        if found := details.get((mission, frozenset((ahead, behind)))):
            way = found.most_lopsided
            watch = watch_command(way.address, settings, result.seed, way.battle, bool(result.drill), in_a_game=True)
            lines[-1] += [*found.why, f"See it: {watch}"]
    return lines


def every_match_up(result: Tournament) -> Table:
    """Worst first. The last two columns are the favourite's scores in the mission's first and second roles."""
    rows = []
    for each in result.matchups:
        ahead = each.score.value >= 0.5
        score, names = (
            (each.score, (each.faction, each.opponent))
            if ahead
            else (opposite(each.score), (each.opponent, each.faction))
        )
        ways = [way.score.value for way in each.ways] if ahead else [1 - way.score.value for way in each.ways[::-1]]
        roles = [f"{percent(value, 0)} as {way.role}" for value, way in zip(ways, each.ways, strict=True)]
        rows.append([each.mission, *names, percent(score.value), as_range(score), *roles, f"{each.battles:,}"])
    return Table(
        [["mission", "faction", "against", "score", "95% interval", "by role", "", "battles"], *rows], "<<<>><<>"
    )


def moves(result: Tournament) -> list[Part]:
    """Empty if there was no earlier result."""
    if result.moved is None:
        return []
    if not result.compared:
        return ["The earlier result has none of these match-ups, so nothing can be compared."]
    lines: list[Part] = [
        f"On {each.mission}, {each.faction} against {each.opponent} moved by {in_points(each.difference)}, "
        f"to {percent(result.missions[each.mission][each.faction][each.opponent].value, 0)}."
        for each in result.moved
        if each.difference.value > 0
    ]
    new = len(result.worst_first) - result.compared
    rest = f" {count(new, 'other')} {'is' if new == 1 else 'are'} new." if new else ""
    return [f"What moved: {len(lines) or 'none'} of {count(result.compared, 'match-up')} clearly did.{rest}", *lines]


def ratings(result: Tournament) -> list[Part]:
    rows = [
        [
            name,
            f"{rating.value:.0f}",
            f"{rating.low:.0f} to {rating.high:.0f}",
            percent(sum(e.value for e in scores.values()) / len(scores)),
            amount(result.costs[name]),
        ]
        for (name, rating), scores in zip(result.ratings.items(), result.scores.values(), strict=True)
    ]
    return [
        Table([["", "rating", "95% interval", "mean score", "total cost"], *rows], "<>>>>"),
        "Ratings average 1500, and a lead of 100 means a score of about 64%.",
    ]


def role_warnings(result: Tournament) -> list[str]:
    cure = "Try other budgets, or points to start with." if result.game else "Try another table with --on."
    return [
        f"Warning: on {each.table}, the role decided the games, not the roster. Whichever roster plays as {each.role} "
        f"scores {with_interval(each.score)}, which hides their differences. {cure}"
        for each in result.deciding_roles
    ]
