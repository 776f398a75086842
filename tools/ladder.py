"""Play the commanders against each other with sides swapped, and print scores with 95% intervals.

A win scores 1 and a draw a half. With --fairness, measure side bias and stalls instead. With --positions, play the
written positions. With --upgrades, measure plain upgrades, drilled. With --gap, set the veterans' verdict beside the
marshals'.
"""

import argparse
import math
import time
from collections.abc import Iterator, Sequence
from random import Random

import generated
from positions import puzzles

from skirmish import Battle, Scenario, compare, load, simulate
from skirmish.lab.stats.intervals import Z_95, Estimate, score
from skirmish.lab.stats.verdicts import in_points
from skirmish.lab.upgrades.harm import gain_of
from skirmish.scenario.files.loading import bundled_scenarios, changed

RUNGS = (("rush", "random"), ("veteran", "random"), ("veteran", "rush"), ("marshal", "veteran"))


def tally(scenario: Scenario, side: int, commander: str, rival: str, battles: int, seed: int) -> tuple[int, int]:
    """The commander's wins and draws when it leads force number `side`."""
    own, other = scenario.forces[side].name, scenario.forces[1 - side].name
    batch = simulate(
        changed(scenario, {f"{own}.commander": commander, f"{other}.commander": rival}), battles, seed=seed, drill=False
    )
    return batch.wins[own], batch.draws


def match(scenarios: Sequence[Scenario], commander: str, rival: str, battles: int, seed: int = 1) -> Estimate:
    each = max(1, battles // (2 * len(scenarios)))
    seats = [(scenario, side) for scenario in scenarios for side in (0, 1)]
    tallies = [tally(*seat, commander, rival, each, seed * 1000 + place) for place, seat in enumerate(seats)]
    return score(sum(wins for wins, _ in tallies), sum(draws for _, draws in tallies), each * len(seats))


def shown(estimate: Estimate) -> str:
    return f"{estimate.value:6.1%} ({estimate.low:.1%} to {estimate.high:.1%})"


def climb(battles: int, marshal_battles: int) -> None:
    mirrors = [generated.mirror(seed) for seed in range(20)]
    for label, scenarios in (("benchmark", [load("benchmark")]), ("20 generated mirrors", mirrors)):
        print(label)
        for commander, rival in RUNGS:
            estimate = match(scenarios, commander, rival, marshal_battles if commander == "marshal" else battles)
            print(f"  {commander:8} v {rival:8}{shown(estimate)}", flush=True)
    for name in ("bridge", "convoy"):
        scenario = load(name)
        for side, force in enumerate(scenario.forces):
            print(f"{name}, as {force.name}")
            for rival in ("veteran", "rush"):
                scores = (score(*tally(scenario, side, own, rival, battles, 1), battles) for own in ("veteran", "rush"))
                print(f"  against {rival:8}", "   rush ".join(map(shown, scores)).join(("veteran ", "")))
    battle, thinking = Battle(load("benchmark", {"Red.commander": "marshal", "Blue.commander": "marshal"}), 1), []
    while not battle.result:
        start = time.perf_counter()
        battle.step()
        thinking.append(time.perf_counter() - start)
    print(f"marshal: {sum(thinking) / len(thinking):.3f} s a decision, and {max(thinking):.3f} s at most")


def fairness(battles: int) -> None:
    print(f"Red's share of the wins less Blue's, in points, over {battles:,} battles")
    for label, scenario in [
        ("benchmark", load("benchmark")),
        *((f"mirror {n}", generated.mirror(n)) for n in range(12)),
    ]:
        red, blue = simulate(scenario, battles, seed=1, drill=False).wins.values()
        print(
            f"  {label:10}{100 * (red - blue) / battles:+6.2f} ± {100 * Z_95 * math.sqrt(red + blue) / battles:.2f}",
            flush=True,
        )
    tables = [simulate(generated.to_the_finish(seed), 500, seed=seed, drill=False) for seed in range(100)]
    stalls = sum(batch.timeouts for batch in tables) / sum(batch.battles for batch in tables)
    worst = max(batch.timeouts / batch.battles for batch in tables)
    print(
        f"Fights to the finish that reach the round limit: {stalls:.3%} over 100 tables, and {worst:.1%} on the worst"
    )


def upgrades_of(scenario: Scenario) -> Iterator[tuple[int, str, float]]:
    """The side, path and new value of each upgrade to try."""
    for side, force in enumerate(scenario.forces):
        for unit in (unit for unit in force.units if unit.count):
            line = f"{force.name}.{unit.name}"
            yield side, f"{line}.move", unit.move + 2
            if unit.range and (unit.attack or unit.attack_each):
                yield side, f"{line}.range", unit.range + 6
            yield side, f"{line}.defence", unit.defence + 1


def upgrades(paths: Sequence[str], sample: int, battles: int, workers: int | None) -> None:
    """More move has been the likeliest to hurt, so half of the sample is that."""
    every = [(name, *each) for name in paths or bundled_scenarios() for each in upgrades_of(load(name))]
    Random(1).shuffle(every)
    moves = [each for each in every if each[2].endswith(".move")][: sample // 2]
    for name, side, path, value in [*moves, *(each for each in every if each not in moves)][:sample]:
        moved = compare(load(name), {path: value}, battles, seed=1, workers=workers).difference
        print(f"  {in_points(gain_of(side, moved)):42}{name}: {path}={value:g}", flush=True)


def positions(battles: int) -> None:
    print(f"{'':32}  line  stock  drilled")
    scores = []
    for name, each in puzzles().items():
        own = [simulate(each.scenario, battles, seed=1, drill=drill).score.value for drill in (False, True)]
        scores.append([each.score_of_line(100), *own])
        print(f"{name:32}" + "".join(f"{score:7.0%}" for score in scores[-1]), flush=True)
    solved = (sum(score >= 0.95 for score in column) for column in zip(*scores, strict=True))
    print(f"{f'95% or more, of {len(scores)}':32}" + "".join(f"{count:7}" for count in solved))


def gap(paths: Sequence[str], battles: int, marshal_battles: int, workers: int | None) -> None:
    def first_score(scenario: Scenario, commander: str, battles: int) -> Estimate:
        led = changed(scenario, {f"{force.name}.commander": commander for force in scenario.forces})
        return simulate(led, battles, seed=1, workers=workers).score

    gaps = []
    for scenario in [load(path) for path in paths]:
        plain, better = first_score(scenario, "veteran", battles), first_score(scenario, "marshal", marshal_battles)
        gaps.append(100 * abs(plain.value - better.value))
        print(f"{scenario.name:24} veterans {shown(plain)}   marshals {shown(better)}   gap {gaps[-1]:.1f}", flush=True)
    print(f"The mean gap is {sum(gaps) / len(gaps):.1f} points")


def special_positions(battles: int) -> None:
    for name, each in puzzles("special_positions.toml").items():
        stock, drilled = (simulate(each.scenario, battles, seed=1, drill=drill).score for drill in (False, True))
        print(f"{name:26} no drill {shown(stock)}   drilled {shown(drilled)}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", type=int, help="battles for each figure")
    parser.add_argument("--marshal", type=int, default=400, help="battles for each of the marshal's figures")
    parser.add_argument("--fairness", action="store_true")
    parser.add_argument("--positions", action="store_true")
    parser.add_argument("--specials", action="store_true", help="play the positions that turn on a special rule")
    parser.add_argument("--upgrades", nargs="*", metavar="PATH", help="default: the bundled scenarios")
    parser.add_argument("--sample", type=int, default=30, help="of the upgrades")
    parser.add_argument("--gap", nargs="+", metavar="PATH")
    parser.add_argument("--workers", type=int, help="threads for --upgrades and --gap")
    arguments = parser.parse_args()
    if arguments.fairness:
        fairness(arguments.n or 200_000)
    elif arguments.specials:
        special_positions(arguments.n or 1000)
    elif arguments.positions:
        positions(arguments.n or 1000)
    elif arguments.upgrades is not None:
        upgrades(arguments.upgrades, arguments.sample, arguments.n or 10_000, arguments.workers)
    elif arguments.gap:
        gap(arguments.gap, arguments.n or 4000, arguments.marshal, arguments.workers)
    else:
        climb(arguments.n or 10_000, arguments.marshal)
