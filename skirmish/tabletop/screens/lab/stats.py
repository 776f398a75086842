"""Choosing a stat to vary, and values for it that are worth a try."""

from collections.abc import Callable

from skirmish.scenario import values as v
from skirmish.scenario.changes import value_at
from skirmish.scenario.files.document import kinds
from skirmish.scenario.model import Force, Rules, Scenario, Unit
from skirmish.scenario.specials.names import name_and_x
from skirmish.tabletop.screens.labels import stat_labels
from skirmish.tabletop.widgets.modals import Picker
from skirmish.tabletop.window import Window

_UNIT_KEYS = [
    name
    for name, key in v.keys_of(Unit).items()
    if key.plays and isinstance(key.kind, v.Whole | v.OneOrSeveral | v.Length)
]
_STEPS = {"range": 3, "range_step": 1}


def ask_stat(window: Window, scenario: Scenario, take: Callable[[str, str], object]) -> None:
    """First whose, and then which. `take` is given the path and the values."""
    owners: dict[str, list[tuple[str, object]]] = {}
    for force in scenario.forces:
        for unit in force.units:
            keys = [key for key in _UNIT_KEYS if key != "miniatures" or isinstance(unit.wounds, int)]
            owners[f"{force.name}: {unit.name}"] = [(f"{force.name}.{unit.name}.{k}", kinds(Unit)[k]) for k in keys]
            owners[f"{force.name}: {unit.name}"] += [
                (f"{force.name}.{unit.name}.specials.{name}", v.Whole(1, 99))
                for name, x in map(name_and_x, unit.specials)
                if x and x.isdecimal()
            ]
    for force in scenario.forces:
        owners[f"{force.name}, as a whole"] = [(f"{force.name}.{k}", kinds(Force)[k]) for k in ("points", "commander")]
    owners["The rounds and house rules"] = [("rounds", kinds(Scenario)["rounds"])]
    owners["The rounds and house rules"] += [(f"rules.{key}", kind) for key, kind in kinds(Rules).items()]

    def which(paths: list[tuple[str, object]]) -> None:
        labels = stat_labels(scenario)
        stats = {labels[path][1]: (path, around(scenario, path, kind)) for path, kind in paths}
        window.modal = Picker("Which stat?", stats, lambda chosen: take(*chosen))

    window.modal = Picker("Whose?", owners, which)


def around(scenario: Scenario, path: str, kind: object) -> str:
    if isinstance(kind, v.Choice | v.Flag):
        options = kind.options if isinstance(kind, v.Choice) else ("false", "true")
        return ",".join(option for option in options if option != "marshal")  # it would take hours
    key, now = path.rpartition(".")[2], value_at(scenario, path)
    middle = round(now) if isinstance(now, int | float) else {"range": 24, "wounds": 2}.get(key, 7)
    step, least = _STEPS.get(key, 1), max(round(getattr(kind, "low", 1) + 0.49), key == "count")
    low = middle - step * min(3, (middle - least) // step)
    return f"{low}..{min(middle + 3 * step, getattr(kind, 'high', 99)):g}" + f":{step}" * (step > 1)


def first_stats(scenario: Scenario) -> dict[str, str]:
    """The size of each force's largest unit, so that there is something to try at once."""
    stats = {}
    for force in scenario.forces:
        unit = max(force.units, key=lambda unit: unit.count * sum(unit.wounds_each))
        key = "defence" if isinstance(unit.wounds, tuple) else "miniatures" if unit.miniatures > 1 else "wounds"
        path = f"{force.name}.{unit.name}.{key}"
        stats[path] = around(scenario, path, kinds(Unit)[key])
    return stats
