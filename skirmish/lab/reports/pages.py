"""One self-contained HTML page for each kind of study."""

import base64
from collections.abc import Mapping, Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path

from attrs import frozen

from skirmish.files import write_page
from skirmish.lab.reports import caveats, drills, rosters, summaries, tournaments
from skirmish.lab.reports.plots import studies
from skirmish.lab.reports.plots.figures import Drawing, as_svg
from skirmish.lab.rosters.armies import Armies, GameArmies
from skirmish.lab.rosters.pricing import Prices
from skirmish.lab.rosters.standings import Tournament
from skirmish.lab.stats.verdicts import not_simulated
from skirmish.lab.studies.batch import Batch
from skirmish.lab.studies.explaining import Explanation
from skirmish.lab.studies.sweeping import Sweep
from skirmish.scenario.model import Scenario
from skirmish.words import count


@frozen
class _Picture:
    about: str
    drawing: Drawing

    @property
    def address(self) -> str:
        """As an image, and not inline, so that nothing in it can be part of the page."""
        return "data:image/svg+xml;base64," + base64.b64encode(as_svg(self.drawing)).decode()


def _write(path: Path, sections: Mapping[str, Sequence[summaries.Part | _Picture]], **words: str) -> None:
    write_page(path, "report.html", sections=sections, version=version("skirmish"), scores=summaries.SCORES, **words)


def batch_report(
    path: Path, batch: Batch, scenario: Scenario, why: Explanation | None, to_watch: summaries.Table, command: str
) -> None:
    def places(kind: str) -> Drawing:
        return partial(studies.places, batch=batch, scenario=scenario, kind=kind)

    key = "North is up. Outlines are terrain, and dashed rings are objectives."
    sections: dict[str, Sequence[summaries.Part | _Picture]] = {
        "Results": [
            " ".join(caveats.whose_play(batch.drill.scenario if batch.drill else scenario)),
            _Picture("Win shares and lengths", partial(studies.results, batch=batch, scenario=scenario)),
            *summaries.batch_results(batch),
        ],
        **({"The drill": drills.summary(batch.drill, batch.score.value)} if batch.drill else {}),
        **({"Why": summaries.explanation(why, scenario)} if why else {}),
        "Units": [
            _Picture("Survival and wounds by unit", partial(studies.units, batch=batch, scenario=scenario)),
            *summaries.batch_units(batch, scenario),
        ],
        "Where miniatures die": [_Picture("A map of deaths", places("deaths")), key],
        "Where units shoot from": [_Picture("A map of shots", places("shots"))],
        "See for yourself": [to_watch],
    }
    about = f"{count(batch.battles, 'battle')}, seed {batch.seed}"
    _write(path, sections, title=scenario.name, about=about, verdict=batch.verdict, command=command)


def sweep_report(path: Path, sweep: Sweep, scenario: Scenario, command: str) -> None:
    sections: dict[str, Sequence[summaries.Part | _Picture]] = {
        "Scores": [
            *drills.in_brief(sweep.drill),
            *not_simulated([scenario]),
            *caveats.harmful_upgrades(sweep.harmful_upgrades),
            _Picture("The score for each setting", partial(studies.sweep, result=sweep)),
        ],
        "Every setting": [summaries.sweep_table(sweep), *summaries.sweep_costs(sweep)],
    }
    each = count(sweep.points[0].battles, "battle")
    about = f"A sweep of {count(len(sweep.points), 'setting')}, {each} each, seed {sweep.seed}"
    _write(path, sections, title=scenario.name, about=about, verdict=summaries.sweep_summary(sweep), command=command)


def tournament_report(path: Path, result: Tournament, settings: Sequence[str], command: str) -> None:
    grid = tournaments.grid_of(result.scores)
    rows = ([name, *row] for name, row in zip(grid.names, grid.cells, strict=True))
    table = summaries.Table([["", *grid.names], *rows], "<" + ">" * len(grid.names))
    sections: dict[str, Sequence[summaries.Part | _Picture]] = {}
    if moves := tournaments.moves(result):
        sections["What moved"] = moves
    if tournaments.has_missions_to_show(result):
        sections["Each mission"] = [_Picture("Scores by mission", partial(studies.missions, result=result))]
    worst = (summaries.Table([[line] for line in lines], "<") for lines in tournaments.worst(result, settings))
    sections["The worst match-ups"] = [*worst, *map(str, result.found_lists), *tournaments.role_warnings(result)]
    if result.matchups:
        sections["Every match-up"] = [tournaments.every_match_up(result)]
    sections["Over all missions"] = [
        grid.note,
        _Picture("Scores by pair", partial(studies.matrix, result=result)),
        table,
    ]
    sections["Ratings"] = [
        *drills.in_brief(result.drill),
        _Picture("Ratings", partial(studies.ratings, result=result)),
        *tournaments.ratings(result),
    ]
    (best, rating), (second, next_rating), *_ = result.ratings.items()
    is_clear = rating.low > next_rating.high
    overall = f"{best} is the strongest." if is_clear else f"{best} and {second} are too close to tell apart."
    verdict = f"{tournaments.verdict(result)} Over all missions, {overall}"
    if result.deciding_roles:
        verdict += " But the role, not the roster, decided many of the games."
    about = tournaments.heading(result)
    _write(path, sections, title=result.game or "Tournament", about=about, verdict=verdict, command=command)


def _armies_sections(result: Armies) -> dict[str, Sequence[summaries.Part | _Picture]]:
    return {
        "The best lists": [
            *drills.in_brief(result.drill),
            _Picture("What each list takes, and its score", partial(studies.army_lists, result=result)),
            *rosters.army_lists(result),
        ],
        "Bargains and duds": rosters.bargains_and_duds(result),
        **({"List against list": grid} if (grid := rosters.head_to_head(result)) else {}),
    }


def armies_report(path: Path, result: Armies | GameArmies, command: str) -> None:
    if isinstance(result, Armies):
        about, verdict = rosters.armies_heading(result), rosters.armies_verdict(result)
        words = {"title": f"Armies of {result.roster}", "about": about, "verdict": verdict}
        return _write(path, _armies_sections(result), command=command, **words)
    factions = result.factions.items()
    sections = {
        f"{name}: {key.lower()}": parts for name, own in factions for key, parts in _armies_sections(own).items()
    }
    about = "; ".join(f"{name}: {count(own.battles, 'battle')}" for name, own in factions)
    verdict = " ".join(f"{name}: {rosters.armies_verdict(own)}" for name, own in factions)
    return _write(path, sections, title="The strongest lists", about=about, verdict=verdict, command=command)


def price_report(path: Path, result: Prices, command: str) -> None:
    verdict, *fit = rosters.price_fit(result)
    sections: dict[str, Sequence[summaries.Part | _Picture]] = {
        "Costs": [
            *fit,
            *drills.in_brief(result.drill),
            _Picture("Fair and listed costs", partial(studies.prices, result=result)),
            *rosters.price_list(result),
            *rosters.always_and_never(result),
        ],
        "Match-ups that no price can mend": rosters.unmendable(result),
    }
    _write(path, sections, title="Fair prices", about=rosters.prices_heading(result), verdict=verdict, command=command)
