"""A game file's keys, and the game that they lead to."""

from pathlib import Path
from typing import Any

from attrs import Factory, frozen

from skirmish.limits import MOST_DEFINITIONS, MOST_FACTIONS, MOST_LIMITS, MOST_MISSIONS
from skirmish.scenario import values as v
from skirmish.scenario.files.source import Source
from skirmish.scenario.model import Force, Option, Rules, Scenario, Special, Unit
from skirmish.scenario.specials.names import stem

FORMAT = 1
_SHARE = v.Share(0, 1)


@frozen(kw_only=True)
class Limit:
    keyword: str | None = v.key(v.Name(), None, about="The units that it counts. Without it, all of them.")
    least: int = v.key(v.Whole(0, 9999), 0, about="The fewest that a list may have.")
    most: int | None = v.key(v.Whole(0, 9999), None, about="The most that a list may have.")

    def counts(self, unit: Unit | Option) -> bool:
        return self.keyword is None or stem(self.keyword) in map(stem, unit.keywords)

    def counts_any_of(self, faction: Force) -> bool:
        """Whether it counts any of the faction's units or options."""
        return any(self.counts(each) for line in faction.units for each in line.with_its_options)


@frozen(kw_only=True)
class Fairness:
    """An expectation of a game. It is for every match-up, unless it names some."""

    measure: str = v.key(v.Choice(("score",)), "score", about="Wins plus half the draws, over both roles.")
    between: tuple[float, float] = v.key(v.Row(("low", "high"), (_SHARE, _SHARE)), about="[low, high] for the score.")
    mission: str | None = v.key(v.Name(), None, about="Only this mission.")
    faction: str | None = v.key(v.Name(), None, about="Only this faction's scores.")
    opponent: str | None = v.key(v.Name(), None, about="Only scores against this faction.")


@frozen(kw_only=True)
class GameFile:
    format: int = v.key(v.Whole(1, FORMAT, "; a later format needs a newer Skirmish"), FORMAT, about="Its version.")
    name: str = v.key(v.Name(), "", about="A name.")
    description: str = v.key(v.Text(), "", about="A few sentences, for the pack.")
    budget: float | None = v.key(v.Number(0.01, 100_000_000), None, about="The most that a list may cost.")
    factions: tuple[str, ...] = v.key(v.Several(v.Text(), "files", 1, MOST_FACTIONS), about="Roster files.")
    missions: tuple[str, ...] = v.key(v.Several(v.Text(), "files", 1, MOST_MISSIONS), about="Scenario files.")
    limits: tuple[Limit, ...] = v.key(v.Sections(Limit, "limits", MOST_LIMITS), (), about="What every list must meet.")
    rules: Rules = v.key(v.Section(Rules), Rules(), about="House rules for every mission.")
    specials: tuple[Special, ...] = v.key(
        v.Sections(Special, "specials", MOST_DEFINITIONS), (), about="Special rules for every mission."
    )
    expect: tuple[Fairness, ...] = v.key(
        v.Sections(Fairness, "expectations", 256), (), about="What `skirmish test` checks."
    )


@frozen(eq=False)
class Role:
    """What a mission does to whoever plays one of its forces: `changes` to lines by name, and units of its `own`."""

    changes: tuple[dict[str, Any], ...] = ()
    own: tuple[Unit, ...] = ()


@frozen(eq=False)
class Mission:
    """`lines` are the names of units that it may mention, but that only some faction can supply."""

    table: Scenario
    roles: tuple[Role, Role] = Role(), Role()
    lines: frozenset[str] = frozenset()
    source: Source = Factory(lambda: Source("", {}))
    original: Scenario | None = None  # if it had forces of its own, which have given way

    @property
    def name(self) -> str:
        return self.table.name


@frozen(eq=False)
class Wargame:
    """With no `file`, it is only some rosters on some tables. `address` is how a command names it."""

    factions: tuple[Force, ...]
    missions: tuple[Mission, ...]
    name: str = ""
    description: str = ""
    budget: float | None = None
    limits: tuple[Limit, ...] = ()
    expect: tuple[Fairness, ...] = ()
    file: Path | None = None
    address: str = ""
    rosters: tuple[Source, ...] = ()

    def budget_of(self, mission: Mission, side: int) -> float | None:
        own = mission.table.forces[side].budget
        return self.budget if own is None else own

    def share_of(self, mission: Mission, side: int) -> float:
        """The role's budget, as a share of the usual one."""
        budgets = [self.budget_of(mission, each) for each in (0, 1)]
        usual = self.budget or max(each or 0 for each in budgets)
        return 1.0 if (own := budgets[side]) is None or not usual else own / usual
