"""A drill as sentences and tables."""

from skirmish.lab.drilling.findings import BriefPractice, Drill, DrilledChange, Practice
from skirmish.lab.reports.summaries import Part, Table
from skirmish.lab.stats.verdicts import in_points, with_interval
from skirmish.words import percent


def summary(drill: Drill, score: float) -> list[Part]:
    first = drill.scenario.forces[0].name
    return [
        f"Before the drill, {first} scored {with_interval(drill.before)}; after it, {percent(score)}.",
        *_sureness(drill),
        *_who_practised(drill),
        *_learned(drill),
    ]


def change(drill: DrilledChange) -> list[Part]:
    return [
        f"One drill practised both versions. With no drill, the score moves by {in_points(drill.before)}.",
        *_sureness(drill),
        *_who_practised(drill.original),
        *_learned(drill.original, " in the original"),
        *_learned(drill.changed, " with the change"),
    ]


def in_brief(practice: Practice | BriefPractice | None) -> list[str]:
    """For a study of many scenarios, and for any headline that should be doubted."""
    if practice is None:
        return ["This is for the stock commanders, with no drill. Practice may give another verdict."]
    if isinstance(practice, BriefPractice):
        return ["The commanders practised briefly first, and the ranges allow for the luck of that."]
    if practice.doubt:
        return [f"Unsettled: {practice.doubt}, so this is only a rough guide."]
    return ["The commanders practised first, and the ranges allow for the luck of that."]


def _sureness(practice: Practice) -> list[Part]:
    return [
        f"The ranges of scores include the luck of the drill, alone ±{100 * practice.luck:.1f} percentage points.",
        f"More practice, against an enemy that stopped learning, gained {100 * practice.exploitability:.1f} points.",
    ]


def _who_practised(drill: Drill) -> list[Part]:
    parts: list[Part] = []
    for force in drill.scenario.forces:
        if force.name not in drill.learned:
            parts.append(f"{force.name} was not drilled, as `{force.commander}` cannot learn.")
        elif force.commander == "marshal":
            parts.append(f"A veteran practised for the marshal of {force.name}, who looks ahead from what it learned.")
    return parts


def _learned(drill: Drill, when: str = "") -> list[Part]:
    return [
        Table([[f"What {force} learned{when}"], *([each] for each in lessons)], "<")
        for force, lessons in drill.learned.items()
        if lessons
    ]
