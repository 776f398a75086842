"""Random pairs of stat lines, for checking the exact odds."""

import random

from skirmish.scenario.model import ORDERS


def typed(stats):
    return " ".join(f"{key}={str(value).replace(' ', '')}" for key, value in stats.items())


def any_matchup(seed):
    chance = random.Random(seed)
    rules = {
        "cap": chance.choice((3, 10, 15)),
        "melee_hits": chance.choice(("dice", "faces")),
        "agility": chance.choice(("as-written", "inverted")),
    }
    units = []
    for _ in range(2):
        wounds = [chance.randint(1, 3) for _ in range(chance.randint(2, 4))]
        stats = {"melee": chance.randint(0, 6), "melee_each": chance.randint(1, 3), "agility": chance.randint(1, 7)}
        units.append(stats | {"miniatures": len(wounds), "wounds": wounds, "order": ORDERS[seed % 4]})
    return units, rules, {f"rules.{key}": value for key, value in rules.items()}
