"""A plain upgrade that was measured to hurt."""

from collections.abc import Mapping

from attrs import field, frozen

from skirmish.lab.stats.intervals import Estimate
from skirmish.lab.upgrades.plain import favoured_side
from skirmish.scenario.model import Scenario

CLEAR_HARM = -0.01  # an upgrade clearly hurts when its whole interval is below this


@frozen
class HarmfulUpgrade:
    """`set` should only help `force`, yet moves that force's score by `difference`.

    It was measured against the scenario with the values in `against`, and otherwise as written.
    """

    force: str
    set: Mapping[str, object]
    difference: Estimate
    against: Mapping[str, object] = field(factory=dict)


def gain_of(side: int, difference: Estimate) -> Estimate:
    """A difference in the first force's score, as that side sees it."""
    return Estimate(-difference.value, -difference.high, -difference.low) if side else difference


def harm_in(
    before: Scenario, after: Scenario, changes: Mapping[str, object], difference: Estimate
) -> tuple[HarmfulUpgrade, ...]:
    """One finding or none. `difference` is what `changes` did to the first force's score."""
    for side, force in enumerate(after.forces):
        if (gain := gain_of(side, difference)).high < CLEAR_HARM and favoured_side(before, after) == side:
            return (HarmfulUpgrade(force.name, changes, gain),)
    return ()
