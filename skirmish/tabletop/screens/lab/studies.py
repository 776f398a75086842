"""What each of the lab's pages asks, and how its result is told."""

from collections.abc import Callable, Mapping
from typing import Any

from attrs import evolve, frozen

from skirmish.lab.reports import caveats, drills, summaries
from skirmish.lab.running.scheduler import Running
from skirmish.lab.running.study import Study
from skirmish.lab.stats.intervals import Estimate
from skirmish.lab.stats.verdicts import verdict
from skirmish.lab.studies.balancing import Balance, balance_study
from skirmish.lab.studies.batch import Batch, batch_study
from skirmish.lab.studies.expectations import TestRun, claim, figure, verify_study
from skirmish.lab.studies.explaining import Explanation, explain_study
from skirmish.lab.studies.sweeping import Sweep, sweep_study
from skirmish.lab.studies.varying import spelled
from skirmish.scenario.files.loading import changed
from skirmish.scenario.model import Scenario
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.pane import Item, Line
from skirmish.words import count, sentence

BATTLES = 10_000  # for a verdict; each figure of `why` and of a sweep has a fraction of it


@frozen
class NamedBattle:
    label: str
    scenario: Scenario
    seed: int
    number: int


@frozen
class Told:
    """`score` is the first force's, and `curve` its score for each value of a stat."""

    headline: str
    items: list[Item]
    score: Estimate | None = None
    curve: tuple[tuple[str, Estimate], ...] = ()
    battles: tuple[NamedBattle, ...] = ()

    def in_words(self, wording: Callable[[str], str]) -> "Told":
        def worded(item: Item) -> Item:
            if isinstance(item, summaries.Table):
                return summaries.Table([list(map(wording, row)) for row in item.rows], item.align)
            if isinstance(item, Line):
                return evolve(item, text=wording(item.text))
            return wording(item) if isinstance(item, str) else item

        return evolve(self, headline=wording(self.headline), items=list(map(worded, self.items)))


@frozen
class Asked:
    """`stats` has the values to try for each path, as they were typed."""

    scenario: Scenario
    stats: Mapping[str, str]
    target: str


@frozen
class Page:
    """`tell` is also told whether the result is the whole one. It may choose up to `stats` stats."""

    question: str
    about: str
    start: Callable[[Asked, Running], Study[Any]]
    tell: Callable[[Any, Scenario, bool], Told]
    stats: int = 0


def _batch(batch: Batch, scenario: Scenario, whole: bool) -> Told:
    played = batch.drill.scenario if batch.drill else scenario
    items: list[Item] = [Line(f"From {count(batch.battles, 'battle')}. {caveats.whose_play(played)[0]}", theme.FAINT)]
    items += drills.summary(batch.drill, batch.score.value) if batch.drill else []
    items += [*summaries.batch_results(batch), *summaries.batch_units(batch, scenario)]
    battles = (NamedBattle(summaries.WATCH[kind], played, batch.seed, n) for kind, n in batch.watch.items())
    return Told(batch.verdict, items, batch.score, battles=tuple(battles))


def _why(why: Explanation, scenario: Scenario, whole: bool) -> Told:
    parts = summaries.explanation(why, scenario, units=whole)
    return Told(verdict(why.score, list(scenario.costs)), [*parts, *summaries.costs_line(scenario.costs)], why.score)


def _sweep(sweep: Sweep, scenario: Scenario, whole: bool) -> Told:
    curve = tuple((spelled(*each.set.values()), each.score) for each in sweep.points)
    nearest = min(sweep.points, key=lambda each: abs(each.score.value - 0.5))
    items: list[Item] = [Line(each, theme.GOLD) for each in caveats.harmful_upgrades(sweep.harmful_upgrades)]
    items += [*drills.in_brief(sweep.drill), summaries.sweep_table(sweep), *summaries.sweep_costs(sweep)]
    battles = (NamedBattle("One at the most even", changed(scenario, nearest.set), sweep.seed, 0),)
    return Told(summaries.sweep_summary(sweep), items, curve=curve, battles=battles)


def _balance(found: Balance, scenario: Scenario, whole: bool) -> Told:
    played = found.drill.scenario if found.drill else changed(scenario, found.set)
    battle = NamedBattle("One with this change", played, found.seed, 0)
    if not whole:
        rows = [[path, spelled(found.before[path]), spelled(value)] for path, value in found.set.items()]
        table = summaries.Table([["", "now", "set to"], *rows], "<>>")
        return Told(f"Tried {found.tried:,} so far. The best yet:", [table], battles=(battle,))
    headline, *parts = summaries.balance_outcome(found, scenario)
    return Told(str(headline), [*parts, *drills.in_brief(found.drill)], found.interval, battles=(battle,))


def _tests(run: TestRun, scenario: Scenario, whole: bool) -> Told:
    if not scenario.expect:
        stalls = f"{run.stalls:,} of {count(run.battles, 'battle')} reached the round limit with nothing settled."
        stalled = (
            () if run.stalled is None else (NamedBattle("One that stalled", run.played[0], run.seed, run.stalled),)
        )
        return Told("There are no expectations. Add some in the editor, under Expect.", [stalls], battles=stalled)
    colours = {"pass": theme.GOOD, "fail": theme.BAD, "inconclusive": theme.GOLD}
    words = {
        "pass": "holds",
        "fail": "fails",
        "inconclusive": "is too near a bound to tell" if whole else "is being tested",
    }
    items: list[Item] = []
    battles = []
    for each, played in zip(run.findings, run.played, strict=True):
        expectation = next(own for own in scenario.expect if claim(own) == each.claim)
        number = scenario.expect.index(expectation) + 1
        items.append(Line(f"{number}. {sentence(each.claim)} This {words[each.verdict]}.", colours[each.verdict]))
        items.append(Line(f"It measures {figure(each)}, in {count(each.battles, 'battle')}.", theme.FAINT))
        if each.example is not None:
            battles.append(NamedBattle(f"A case against {number}", played, run.seed, each.example))
    held = sum(each.verdict == "pass" for each in run.findings)
    items.append(Line("These ranges are 99% intervals.", theme.FAINT))
    return Told(f"Expectations that hold: {held} of {len(scenario.expect)}.", items, battles=tuple(battles))


PAGES = {
    "Verdict": Page(
        "Is it fair?",
        "Both forces practise this very scenario, and then play it many times. Until then, the figure is provisional.",
        lambda asked, running: batch_study(asked.scenario, BATTLES, None, running),
        _batch,
    ),
    "Why": Page(
        "Where does the lead come from?",
        "Edges are swapped, each force goes first, and each unit is left out in turn.",
        lambda asked, running: explain_study(asked.scenario, BATTLES // 4, running),
        _why,
    ),
    "Sweep": Page(
        "What does one stat do?",
        "Choose a stat, and the values to try: 1..6, or 6..24:6 to step by 6, or a list such as 2,4,8.",
        lambda asked, running: sweep_study(asked.scenario, asked.stats, BATTLES // 5, running),
        _sweep,
        stats=1,
    ),
    "Balance": Page(
        "What should change?",
        "Choose the stats that may change, and their values. The smallest change that reaches the target is found.",
        lambda asked, running: balance_study(asked.scenario, asked.stats, asked.target, 0.02, running),
        _balance,
        stats=4,
    ),
    "Expectations": Page(
        "Does it still do what you meant?",
        "Each of the scenario's expectations is played until it clearly holds or fails.",
        lambda asked, running: verify_study(asked.scenario, None, running),
        _tests,
    ),
}
