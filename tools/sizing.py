"""Measure how well a campaign sizes its battles: python3 tools/sizing.py [SCENARIOS A RANK]"""

import sys
import time
from collections.abc import Sequence
from statistics import mean

from skirmish import Scenario, simulate
from skirmish.campaign.activities import MISSIONS, TARGETS
from skirmish.campaign.battles.foes import read_foes
from skirmish.campaign.battles.missions import draw_up
from skirmish.campaign.founding import Suggestions, read_warband, warbands
from skirmish.scenario.checks.warnings import warnings_in
from skirmish.solo import Dice, Tables

FOES = ("two drunk gaolers", "a troll", "twelve bandits", "Captain Vane and six pirates", "thirty zombies")


def any_scene(rank: str, seed: int, foes: str = "") -> Scenario:
    """Eighteen seeds in a row cover every mission with every bundled warband."""
    warband = read_warband(list(warbands())[seed // len(MISSIONS) % len(warbands())], "Hero")
    place, activity = Suggestions(Tables(), Dice(seed)).place(), list(MISSIONS)[seed % len(MISSIONS)]
    groups = read_foes(foes.partition(":")[0])
    kits = (
        {"Varga": ["Strikes first: Strikes first, Parry(1)"], **{each.name: [foes] for each in groups[:1]}}
        if ":" in foes
        else {}
    )
    return draw_up(
        [troop.unit for troop in warband], place, activity, rank, seed, foes=groups, leader="Varga", kits=kits
    )


def measure(rank: str, scenarios: int, foes: Sequence[str]) -> None:
    shares, seconds, warnings = [], [], 0
    for seed in range(scenarios):
        start = time.perf_counter()
        scenario = any_scene(rank, seed, foes[seed % len(foes)])
        seconds.append(time.perf_counter() - start)
        shares.append(simulate(scenario, 2000, seed=10**9 + seed, drill=False).win_share(scenario.forces[0].name).value)
        warnings += len(warnings_in(scenario))
    spread = f"{mean(shares):.1%} won, from {min(shares):.0%} to {max(shares):.0%}"
    timing = f"sized in {mean(seconds):.2f} s, and {max(seconds):.2f} s at most"
    print(f"{rank:8}target {TARGETS[rank]:.0%}: {spread}; {timing}; {warnings} warnings", flush=True)


if __name__ == "__main__":
    any_scene("normal", 0)  # so that loading the engine is not timed
    bands = [row for name in Tables().names if name.startswith("foes-") for row in Tables().odds(name)]
    for label, foes in (("A job's foes, with specials and a rival", bands), ("With the number stated", FOES)):
        print(label)
        for each in TARGETS:
            measure(each, int(sys.argv[1]) if sys.argv[1:] else 30, foes)
