"""A drill as sentences and tables."""

from skirmish.lab.drilling.findings import Drill
from skirmish.lab.reports.summaries import Part, Table
from skirmish.lab.stats.verdicts import with_interval
from skirmish.words import percent

_UNSETTLED = 0.1


def before_and_after(drill: Drill, score: float) -> list[Part]:
    first, (keenest, gain) = drill.scenario.forces[0].name, max(drill.gains.items(), key=lambda each: each[1])
    if not drill.learned:
        return ["Neither force was drilled: only a `veteran` or a `marshal` can learn."]
    parts: list[Part] = [
        f"Before the drill, {first} scored {with_interval(drill.before)}; after it, {percent(score)}.",
        f"The score's range includes the luck of the drilling, which alone is ±{100 * drill.luck:.1f} points.",
        f"A fresh drill gained {keenest} {100 * gain:.1f} points more."
        if gain >= 0.0005
        else "A fresh drill gained neither force anything.",
    ]
    if gain >= _UNSETTLED:
        parts.append("So play has not settled, and the score is only a rough guide.")
    for force in drill.scenario.forces:
        if force.name not in drill.learned:
            parts.append(f"{force.name} was not drilled, as `{force.commander}` cannot learn.")
        elif force.commander == "marshal":
            parts.append(f"A veteran practised for the marshal of {force.name}, who looks ahead from its tactics.")
    return parts


def learned(drill: Drill, when: str = "") -> list[Part]:
    return [
        Table([[f"What {force} learned{when}"], *([each] for each in lessons or ["No habit changed clearly."])], "<")
        for force, lessons in drill.learned.items()
    ]
