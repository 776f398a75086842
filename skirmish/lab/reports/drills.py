"""A drill as sentences and tables."""

from skirmish.lab.drilling.findings import Drill, DrilledChange
from skirmish.lab.reports.summaries import Part, Table
from skirmish.lab.stats.verdicts import in_points, with_interval
from skirmish.words import percent

_UNSETTLED = 0.1


def summary(drill: Drill, score: float) -> list[Part]:
    first = drill.scenario.forces[0].name
    return [
        f"Before the drill, {first} scored {with_interval(drill.before)}; after it, {percent(score)}.",
        f"The score's range includes the luck of the drilling, alone ±{100 * drill.luck:.1f} percentage points.",
        *_doubts(drill),
        *learned(drill),
    ]


def change(drill: DrilledChange) -> list[Part]:
    return [
        f"Both versions were drilled. With no drill, the score moves by {in_points(drill.before)}.",
        "The ranges include the luck of the drilling.",
        *_doubts(max(drill.original, drill.changed, key=lambda each: each.exploitability)),
        *learned(drill.original, " in the original"),
        *learned(drill.changed, " with the change"),
    ]


def _doubts(drill: Drill) -> list[Part]:
    keenest, gain = max(drill.gains.items(), key=lambda each: each[1])
    parts: list[Part] = []
    if drill.learned:
        gained = f"{keenest} {100 * gain:.1f} percentage points more" if gain >= 0.0005 else "neither force anything"
        parts.append(f"A fresh drill, against an enemy that had stopped learning, gained {gained}.")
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
