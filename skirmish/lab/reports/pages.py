"""One self-contained HTML page for each kind of study."""

import base64
from collections.abc import Mapping, Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path

from attrs import frozen

from skirmish.files import write_page
from skirmish.lab.reports import caveats, drills, rosters, summaries
from skirmish.lab.reports.plots import studies
from skirmish.lab.reports.plots.figures import Drawing, as_svg
from skirmish.lab.rosters.armies import Armies
from skirmish.lab.rosters.pricing import Prices
from skirmish.lab.rosters.tournaments import Tournament
from skirmish.lab.stats.verdicts import not_simulated
from skirmish.lab.studies.batch import Batch
from skirmish.lab.studies.explaining import Explanation
from skirmish.lab.studies.sweeping import Sweep
from skirmish.scenario.model import Scenario
from skirmish.words import count, listing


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


def tournament_report(path: Path, result: Tournament, command: str) -> None:
    _, cells, note = summaries.tournament_grid(result)
    names = list(result.ratings)
    grid = summaries.Table(
        [["", *names], *([name, *row] for name, row in zip(names, cells, strict=True))], "<" + ">" * len(names)
    )
    sections: dict[str, Sequence[summaries.Part | _Picture]] = {
        "Ratings": [
            *drills.in_brief(result.drill),
            *summaries.role_warnings(result),
            _Picture("Ratings", partial(studies.ratings, result=result)),
            *summaries.ratings(result),
        ],
        "Every pair": [note, _Picture("Scores by pair", partial(studies.matrix, result=result)), grid],
    }
    about = f"{count(result.battles, 'battle')} a pair on {listing(result.tables, 'and')}, seed {result.seed}"
    (best, rating), (second, next_rating), *_ = result.ratings.items()
    verdict = (
        f"{best} is the strongest."
        if rating.low > next_rating.high
        else f"{best} and {second} are too close to tell apart."
    )
    verdict += " But the role, not the roster, decided many of the games." * bool(result.deciding_roles)
    _write(path, sections, title="Tournament", about=about, verdict=verdict, command=command)


def armies_report(path: Path, result: Armies, command: str) -> None:
    sections: dict[str, Sequence[summaries.Part | _Picture]] = {
        "The best lists": [
            *drills.in_brief(result.drill),
            _Picture("What each list takes, and its score", partial(studies.army_lists, result=result)),
            *rosters.army_lists(result),
        ],
        "Bargains and duds": rosters.bargains_and_duds(result),
        **({"List against list": grid} if (grid := rosters.head_to_head(result)) else {}),
    }
    about, verdict = rosters.armies_heading(result), rosters.armies_verdict(result)
    _write(path, sections, title=f"Armies of {result.roster}", about=about, verdict=verdict, command=command)


def price_report(path: Path, result: Prices, command: str) -> None:
    verdict, *fit = rosters.price_fit(result)
    sections: dict[str, Sequence[summaries.Part | _Picture]] = {
        "Costs": [
            *fit,
            *drills.in_brief(result.drill),
            _Picture("Fair and listed costs", partial(studies.prices, result=result)),
            *rosters.price_list(result),
        ],
        "Match-ups that no price can mend": rosters.unmendable(result),
    }
    _write(path, sections, title="Fair prices", about=rosters.prices_heading(result), verdict=verdict, command=command)
