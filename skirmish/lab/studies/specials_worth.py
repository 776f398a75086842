"""How often each special acts, and what it is worth."""

from collections.abc import Iterator
from typing import Any

from attrs import evolve, frozen

from skirmish.lab.running.jobs import Job
from skirmish.lab.running.scheduler import Scheduler
from skirmish.lab.running.study import Steps
from skirmish.lab.stats.intervals import Estimate
from skirmish.scenario.model import Scenario
from skirmish.scenario.specials.names import key_of, with_x
from skirmish.scenario.specials.rulebook import Rule

_BATCHES, _FEWEST = 4, 1000  # the battles of so many batches are shared out among the specials


@frozen
class SpecialWorth:
    """`acts` is the mean for a battle. `worth` is what it adds to the score of its `force`, against not having it.

    For the table's and for triggers, `force` is None and the score is the first force's. One that is only ever gained
    has no `worth` of its own.
    """

    name: str
    force: str | None
    acts: float
    worth: Estimate | None


def _stripped(thing: Any, rule: Rule) -> Any:
    wanted, inner = key_of(with_x(rule.name, rule.x)), [key for key in ("units", "weapons") if hasattr(thing, key)]
    parts = {
        key: tuple(each if isinstance(each, str) else _stripped(each, rule) for each in getattr(thing, key))
        for key in inner
    }
    return evolve(thing, specials=tuple(typed for typed in thing.specials if key_of(typed) != wanted), **parts)


def _without_each(scenario: Scenario) -> Iterator[tuple[Rule, int | None, Scenario | None]]:
    book = scenario.rulebook
    for rule in {
        with_x(each.name, each.x): each for each in reversed(book.rules) if each.definition and each.clauses
    }.values():
        versions: dict[int | None, Scenario] = {}
        for side in (0, 1):
            forces = tuple(_stripped(force, rule) if n == side else force for n, force in enumerate(scenario.forces))
            versions[side] = evolve(scenario, forces=forces)
        ground: Any = {
            key: tuple(_stripped(each, rule) for each in getattr(scenario, key)) for key in ("terrain", "objectives")
        }
        versions[None] = evolve(scenario, **ground)
        found = [(rule, side, version) for side, version in versions.items() if version != scenario]
        yield from found
        if not found:
            yield rule, None, None
    for place, trigger in enumerate(book.triggers):
        if trigger.clauses:
            yield trigger, None, evolve(scenario, triggers=scenario.triggers[:place] + scenario.triggers[place + 1 :])


def weigh_specials(
    scheduler: Scheduler, scenario: Scenario, battles: range, so_far: Any
) -> Steps[Any, list[SpecialWorth]]:
    """Each version plays the same battles as the scenario, which narrows the intervals."""
    cases, book = list(_without_each(scenario)), scenario.rulebook
    if not cases:
        return []
    versions = [version for _, _, version in cases if version]
    each = battles[: max(_FEWEST, _BATCHES * len(battles) // max(1, len(versions)))]
    jobs = [Job(version, scheduler.seed, each, rival=scenario) for version in versions]
    scheduler.plan(len(battles) + len(each) * len(jobs))
    whole, *tallies = yield from scheduler.steps(
        [Job(scenario, scheduler.seed, battles, detail=True), *jobs], lambda _: so_far
    )
    played, found = dict(zip(versions, tallies, strict=True)), []
    for rule, side, version in cases:
        alike = [
            n
            for n, own in enumerate((*book.rules, *book.triggers))
            if (own.name, own.x, own.definition) == (rule.name, rule.x, rule.definition)
        ]
        acts = whole["specials"][alike][:, slice(None) if side is None else side].sum() / whole.battles
        worth = played[version].difference((0, 1, 0.5) if side else (1, 0, 0.5)) if version else None
        force = None if side is None else scenario.forces[side].name
        found.append(SpecialWorth(with_x(rule.name, rule.x), force, float(acts), worth))
    return sorted(found, key=lambda each: (each.force is None, scenario.side_of(each.force) or 0, each.name.casefold()))
