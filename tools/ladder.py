"""Play the commanders against each other with sides swapped, and print scores with 95% intervals.

A win scores 1 and a draw a half. With --fairness, measure side bias and stalls instead.
"""

import argparse
import math
import time
from collections.abc import Sequence

import generated

from skirmish import Battle, Scenario, load, simulate
from skirmish.lab.stats.intervals import Z_95, Estimate, score
from skirmish.scenario.files.loading import changed

RUNGS = (("rush", "random"), ("veteran", "random"), ("veteran", "rush"), ("marshal", "veteran"))


def tally(scenario: Scenario, side: int, commander: str, rival: str, battles: int, seed: int) -> tuple[int, int]:
    """The commander's wins and draws when it leads force number `side`."""
    own, other = scenario.forces[side].name, scenario.forces[1 - side].name
    batch = simulate(
        changed(scenario, {f"{own}.commander": commander, f"{other}.commander": rival}), battles, seed=seed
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
        red, blue = simulate(scenario, battles, seed=1).wins.values()
        print(
            f"  {label:10}{100 * (red - blue) / battles:+6.2f} ± {100 * Z_95 * math.sqrt(red + blue) / battles:.2f}",
            flush=True,
        )
    tables = [simulate(generated.to_the_finish(seed), 500, seed=seed) for seed in range(100)]
    stalls = sum(batch.timeouts for batch in tables) / sum(batch.battles for batch in tables)
    worst = max(batch.timeouts / batch.battles for batch in tables)
    print(
        f"Fights to the finish that reach the round limit: {stalls:.3%} over 100 tables, and {worst:.1%} on the worst"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", type=int, help="battles for each figure")
    parser.add_argument("--marshal", type=int, default=400, help="battles for each of the marshal's figures")
    parser.add_argument("--fairness", action="store_true")
    arguments = parser.parse_args()
    if arguments.fairness:
        fairness(arguments.n or 200_000)
    else:
        climb(arguments.n or 10_000, arguments.marshal)
