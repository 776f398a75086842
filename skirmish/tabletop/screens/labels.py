"""A scenario's keys and values as the window shows them, and lengths as they are typed there."""

import re

from skirmish.scenario import values as v
from skirmish.scenario.model import Force, Rules, Scenario, Unit
from skirmish.words import CENTIMETRES

_CHOICES = {
    "wounded-first": "The wounded",
    "healthiest-first": "The healthiest",
    "listed": "In listed order",
    "random": "At random",
    "end": "At the end",
    "as-written": "Lower is better",
    "inverted": "Higher is better",
    "sum": "Every piece counts",
    "best": "Only the best counts",
    "faces": "One for each face",
    "dice": "One for each die",
    "chosen": "Each force chooses",
    "edges": "In listed order",
    "contact": "In contact",
}


def choice_label(choice: str) -> str:
    return _CHOICES.get(choice) or choice.replace("-", " ").capitalize()


def stat_labels(scenario: Scenario) -> dict[str, tuple[str, str]]:
    """For each path that can be varied, whose it is and which stat."""
    labels = {"rounds": ("", "Rounds")} | {f"rules.{key}": ("", v.label_of(Rules, key)) for key in v.keys_of(Rules)}
    for force in scenario.forces:
        labels |= {f"{force.name}.{key}": (force.name, v.label_of(Force, key)) for key in ("points", "commander")}
        for unit in force.units:
            path, owner = f"{force.name}.{unit.name}", f"{unit.name} ({force.name})"
            labels |= {f"{path}.{key}": (owner, v.label_of(Unit, key)) for key in v.keys_of(Unit)}
            labels |= {
                f"{path}.specials.{name}": (owner, name) for name in (s.partition("(")[0] for s in unit.specials)
            }
    return labels


class Wording:
    """Puts words in place of the paths and addresses in text that was written for the terminal."""

    def __init__(self, scenario: Scenario) -> None:
        self._words = {
            path: f"{stat} of {owner}" if owner else stat for path, (owner, stat) in stat_labels(scenario).items()
        }
        for force in scenario.forces:
            names = {unit.name for line in force.units for unit in (line, *line.copies())}
            self._words |= {f"{force.name}.{name}": f"{name} ({force.name})" for name in names}
        dotted = sorted((each for each in self._words if "." in each), key=len, reverse=True)
        self._pattern = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, dotted))})(?!\w)")

    def __call__(self, text: str) -> str:
        return (self._words.get(text) if "." in text else None) or self._pattern.sub(
            lambda found: self._words[found[0]], text
        )


def _is_a_length(kind: object) -> bool:
    if isinstance(kind, v.Row):
        return all(map(_is_a_length, kind.kinds))
    return isinstance(kind, v.Length | v.Area) or (isinstance(kind, v.Several) and _is_a_length(kind.kind))


def length_shown(kind: object, text: str, metric: bool) -> str:
    """`text` spells a value in inches. A base is in millimetres if that is how it is sold."""
    if not _is_a_length(kind):
        return text

    def shown(found: re.Match[str]) -> str:
        inches = float(found[0])
        millimetres = 10 * CENTIMETRES * inches
        if isinstance(kind, v.Base) and (metric or (abs(millimetres - round(millimetres)) < 0.01 and inches % 0.25)):
            return f"{round(millimetres, 1):g}mm"
        return f"{round(inches * CENTIMETRES, 1):g}cm" if metric else f"{round(inches, 2):g}"

    return re.sub(r"\d+(?:\.\d+)?(?:e-?\d+)?", shown, text)


def length_typed(kind: object, text: str, metric: bool) -> str:
    """With its numbers in inches, if they are bare and the user measures in centimetres."""
    if not _is_a_length(kind) or isinstance(kind, v.Base):
        return f"{text}mm" if metric and isinstance(kind, v.Base) and re.fullmatch(r"[\d.]+", text) else text
    number = r"(?<![\d.])(\d+\.?\d*|\.\d+)\s*(?:cm|(?=[,\]]|$))" if metric else r"(?!)()"
    return re.sub(number, lambda found: f"{round(float(found[1]) / CENTIMETRES, 2):g}", text)
