"""Every attack pool against every defence pool, for a play aid."""

import numpy as np
from attrs import evolve, frozen

from skirmish.arguments import expect_options, expect_text, read_changes
from skirmish.errors import SkirmishError
from skirmish.odds.bouts import casualties_by_pool
from skirmish.odds.expected import hit_pools
from skirmish.odds.matrices import one_miniature, pool_places
from skirmish.odds.questions import Changes, Wounds, read_pair
from skirmish.odds.shots import expected_landed
from skirmish.odds.targets import Target
from skirmish.scenario.checks.stat_lines import with_stats
from skirmish.scenario.model import Unit
from skirmish.words import count, listing, suggestion

MEASURES = {
    "hits": "Mean hits left after cancelling",
    "landed": "Mean hits landed",
    "casualties": "Mean casualties",
    "any": "Chance to land a hit",
}


@frozen
class OddsTable:
    """`values[row][column]` is the measure for `attack[row]` dice against `defence[column]` dice."""

    measure: str
    title: str
    attack: tuple[int, ...]
    defence: tuple[int, ...]
    values: tuple[tuple[float, ...], ...]

    def shown(self, value: float) -> str:
        return f"{value:.0%}" if self.measure == "any" else f"{value:.2f}"


def odds_table(
    measure: str | None = None,
    *,
    agility: int | None = None,
    miniatures: int | None = None,
    wounds: Wounds = None,
    order: str | None = None,
    armour: int | None = None,
    damage: int | None = None,
    target: str | None = None,
    changes: Changes = None,
) -> OddsTable:
    """`measure` is hits, landed, casualties or any. Without it: casualties if a target is described, else hits.

    `armour` is what the target has left after any pierce, and `damage` the wounds that each hit costs it.
    """
    given = {"agility": agility, "miniatures": miniatures, "wounds": wounds, "order": order, "armour": armour}
    expect_options(given | {"damage": damage})
    expect_options({"measure": measure, "target": target}, expect_text)
    changes = read_changes(changes)
    stats = {key: value for key, value in given.items() if value is not None}
    measure = measure or ("casualties" if stats or target or damage is not None else "hits")
    if measure not in MEASURES:
        raise SkirmishError(f"there is no measure `{measure}`; {suggestion(measure, MEASURES)}")
    _, unit, rules, _ = read_pair(None, target, changes)
    unit = with_stats(unit, stats)
    body = evolve(Target.of(unit, rules), damage=1 if damage is None else with_stats(Unit(), {"damage": damage}).damage)
    dice, rolled, pools = range(rules.cap + 1), body.agility * unit.miniatures, hit_pools(rules.cap, body.armour)
    if measure == "landed":
        values = np.array(
            [[expected_landed(attack, defence, rolled, False, body.armour) for defence in dice] for attack in dice]
        )
    elif measure == "casualties":
        values = pools @ casualties_by_pool(body, evolve(rules, melee_hits="dice"))
        values = values @ np.arange(unit.miniatures + 1)
    elif measure == "any":
        values = pools @ (1 - one_miniature(rules.cap, rolled)[0].sum(axis=1))
    else:
        values = pools @ np.array([sum(pool) for pool in pool_places(rules.cap)])
    each = (
        "/".join(map(str, unit.wounds_each)) + " wounds"
        if len(set(body.wounds)) > 1
        else count(body.wounds[0], "wound")
    )
    about = f" on {count(unit.miniatures, 'miniature')} (Agility {unit.agility}, {each})" * (measure != "hits")
    about += f", armour {body.armour}" * (body.armour > 0)
    about += f", damage {body.damage}" * (body.damage > 1 and measure == "casualties")
    about += f", without {listing(unit.specials, 'and')}" if unit.specials else ""
    rows = tuple(map(tuple, values[1:].clip(0).tolist()))
    return OddsTable(measure, MEASURES[measure] + about, tuple(dice[1:]), tuple(dice), rows)
