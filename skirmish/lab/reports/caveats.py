"""What a figure does not say: whose play it is for, and when it is probably the commander's doing."""

from collections.abc import Iterable

from skirmish.lab.stats.verdicts import in_points
from skirmish.lab.studies.varying import settings
from skirmish.lab.upgrades.harm import HarmfulUpgrade
from skirmish.scenario.model import Scenario


def whose_play(scenario: Scenario) -> list[str]:
    first, second = scenario.forces
    led = (
        f"both forces led by the {first.commander} commander"
        if first.commander == second.commander
        else f"{first.name} led by the {first.commander} commander, and {second.name} by the {second.commander} one"
    )
    if scenario.training:
        return [f"This is for {led}, after practice. People may find better or worse."]
    return [f"This is for {led}, with no drill. Other play may give another verdict."]


def harmful_upgrades(found: Iterable[HarmfulUpgrade]) -> list[str]:
    lines = []
    for harm in found:
        against = f", set against {' '.join(settings(harm.against))}," if harm.against else ""
        lines.append(
            f"{' '.join(settings(harm.set))}{against} should only help {harm.force}, "
            f"yet its score moves by {in_points(harm.difference)}."
        )
    return [*lines, "That is probably the commander's doing, not the forces'."] if lines else []
