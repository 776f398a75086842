"""How far from even random armies of equal cost are: at the rosters' own costs, and at those that `price` gives.

The armies are drawn here, and not by `price`. Each takes random units from one roster until no more can be bought.
Nothing is drilled, as each pair would need a drill of its own.
"""

import argparse
import json
import statistics
import subprocess
import time
from collections.abc import Mapping, Sequence
from random import Random

from attrs import evolve
from baseline import installed

from skirmish import price, simulate
from skirmish.lab.rosters.matchups import loose_game
from skirmish.scenario.games.seating import Seating
from skirmish.scenario.model import Force


def draw(roster: Force, costs: Mapping[str, float], budget: float, random: Random) -> Force:
    """Within 3% of the budget."""
    while True:
        left, taken = budget, []
        while choices := [unit for unit in roster.units if costs[f"{roster.name}.{unit.name}"] <= left]:
            taken.append(random.choice(choices))
            left -= costs[f"{roster.name}.{taken[-1].name}"]
        if left < 0.03 * budget and len(taken) <= 24:
            return Force(units=tuple(evolve(unit, name=f"Unit {n}", count=1) for n, unit in enumerate(taken)))


def unfairness(rosters: Sequence[str], costs: Mapping[str, float], budget: float, pairs: int, battles: int) -> str:
    game, random, gaps = loose_game(rosters, None, None), Random(2), []
    forces, tables, seating = game.factions, game.missions, Seating(game)
    for pair in range(pairs):
        armies = [draw(random.choice(forces), costs, budget, random) for _ in range(2)]
        each, lead = battles // (2 * len(tables)), 0.0
        for table in tables:
            for sign in (1, -1):
                scenario = seating.seated(table, (0, 0), [army.units for army in armies[::sign]])
                lead += sign * simulate(scenario, each, seed=10**6 + pair, drill=False).score.value
        gaps.append(100 * abs(lead) / (2 * len(tables)))
    return f"{statistics.mean(gaps):.1f} ± {1.96 * statistics.stdev(gaps) / pairs**0.5:.1f} percentage points from even"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rosters", nargs="+")
    parser.add_argument("--budget", type=float, default=500)
    parser.add_argument("--pairs", type=int, default=150)
    parser.add_argument("-n", type=int, default=300, help="battles for each pair")
    parser.add_argument("--against", metavar="COMMIT", help="also try the prices that this commit gives")
    arguments = parser.parse_args()
    start = time.perf_counter()
    answers = {"priced": price(arguments.rosters, seed=1, drill=False).to_json()}
    print(f"`price` took {time.perf_counter() - start:.0f} s")
    if arguments.against:
        python = str(installed(arguments.against))
        command = [python, "-I", "-m", "skirmish", "price", *arguments.rosters, "--seed", "1", "--json"]
        answers[arguments.against] = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    fitted = {label: {name: cost["value"] for name, cost in each["costs"].items()} for label, each in answers.items()}
    for label, costs in (fitted | {"as listed": answers["priced"]["listed"]}).items():
        if all(costs.values()):
            print(f"{label:12}", unfairness(arguments.rosters, costs, arguments.budget, arguments.pairs, arguments.n))
