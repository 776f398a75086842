"""Plots of exact odds."""

from collections.abc import Sequence
from fractions import Fraction

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from skirmish.lab.reports.plots.figures import BLUE, GREY, RED, SIDES, heat_map, label
from skirmish.odds.bouts import BoutOdds
from skirmish.odds.fights import FightOdds
from skirmish.odds.shots import ShotOdds, mean
from skirmish.odds.tables import OddsTable
from skirmish.words import percent


def _distribution(axes: Axes, chances: Sequence[Fraction | float], title: str, colour: str) -> None:
    bars = axes.bar(range(len(chances)), [float(chance) for chance in chances], color=colour)
    if len(chances) <= 11:
        axes.bar_label(bars, [f"{float(chance):.0%}" if chance >= 0.005 else "" for chance in chances], size=8)
    axes.set_title(f"{title}: mean {mean(chances):.2f}")
    axes.xaxis.set_major_locator(MaxNLocator(12, integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.margins(y=0.1)


def shot(figure: Figure, odds: ShotOdds, title: str) -> None:
    figure.set_size_inches(9, 6)
    figure.suptitle(label(title, 110))
    (hits, landed), (casualties, each) = figure.subplots(2, 2)
    _distribution(hits, odds.hits, "Hits left after cancelling", GREY)
    _distribution(landed, odds.landed, "Hits landed", BLUE)
    _distribution(casualties, odds.casualties, "Casualties", RED)
    places = range(1, len(odds.hit_chances) + 1)
    for shift, chances, name, colour in (
        (-0.2, odds.hit_chances, "is hit", BLUE),
        (0.2, odds.fall_chances, "falls", RED),
    ):
        each.bar([place + shift for place in places], list(map(float, chances)), 0.4, color=colour, label=name)
    each.set_title("Each miniature, as listed")
    each.xaxis.set_major_locator(MaxNLocator(12, integer=True, min_n_ticks=1))
    each.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    each.margins(y=0.25)
    each.legend(ncols=2, loc="upper right")


def bout(figure: Figure, odds: BoutOdds, names: Sequence[str]) -> None:
    figure.set_size_inches(7, 5)
    axes, chances = figure.subplots(), odds.likely_casualties()
    cells = [[percent(chance) if chance else "" for chance in row] for row in chances]
    heat_map(axes, chances, cells, range(len(chances)), range(len(chances[0])), diverging=False)
    axes.set(title=f"One bout: {odds.dice[0]} dice{', charging,' * (odds.charge > 0)} against {odds.dice[1]}")
    axes.set(ylabel=f"{label(names[0])}: casualties", xlabel=f"{label(names[1])}: casualties")


def fight(figure: Figure, odds: FightOdds, names: Sequence[str]) -> None:
    figure.set_size_inches(9, 3.8)
    opening = f", opened by a charge from {label(names[0])}" * (odds.charge > 0)
    figure.suptitle(
        f"A fight to the finish{opening}" + ("" if odds.exact else f", from {odds.battles:,} simulated fights")
    )
    for axes, survivors, wins, name, colour in zip(
        figure.subplots(1, 2, sharey=True), odds.survivors, (odds.first, odds.second), names, SIDES, strict=True
    ):
        _distribution(axes, survivors, "", colour)
        axes.set(title=f"{label(name)} wins {percent(wins)}", xlabel=f"Survivors: mean {mean(survivors):.2f}")


def table(figure: Figure, odds: OddsTable) -> None:
    figure.set_size_inches(max(7.5, 0.6 * len(odds.defence) + 1), max(3.0, 0.42 * len(odds.attack) + 1.3))
    axes = figure.subplots()
    cells = [[odds.shown(value) for value in row] for row in odds.values]
    heat_map(axes, odds.values, cells, odds.attack, odds.defence, diverging=False)
    axes.set(title=label(odds.title, 85), ylabel="Attack dice", xlabel="Defence dice, with range and cover")
