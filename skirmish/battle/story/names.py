"""Units, forces and places as a person would name them, with verbs that agree."""

import re
from collections import Counter

from skirmish.scenario.looks import figure_called
from skirmish.scenario.model import Scenario, Unit
from skirmish.words import same_name

_MANY = r"(?<![su'’i])s|men|folk|people|dead|risen|mice|children|police|infantry|cavalry"
_CALLINGS = (
    r"(?i)captain|leader|chief|chieftain|boss|warlord|lord|king|queen|general|commander|corporal|marshal|hero|cargo|"
    r"ward|guard|scout|soldier|trooper|warrior|brute|thug|pilot|doctor|healer|mender|monk|bard|druid|cleric|squad|"
    r"team|section|turret|gun|monster|demon|vampire|husk|[\w-]+(?:man|eer|ist|ser|mer|ler|ger|ner|der|ber|ker)"
)
_IRREGULAR = {"are": "is", "have": "has", "cannot": "cannot", "may": "may", "go": "goes", "try": "tries"}


def is_plural(name: str) -> bool:
    head = re.split(r" (?:of|with|\+) ", same_name(name))[0]
    return bool(re.search(rf"({_MANY})[\s\d()]*$", head))


def agreeing(phrase: str, plural: bool) -> str:
    """`phrase` begins with its verb, as it would follow "they"."""
    verb, space, rest = phrase.partition(" ")
    singular = _IRREGULAR.get(verb) or verb + ("es" if verb.endswith(("s", "sh", "ch")) else "s")
    return phrase if plural else singular + space + rest


def does(name: str, phrase: str) -> str:
    return f"{name} {agreeing(phrase, is_plural(name))}"


def whose(name: str) -> str:
    return name + ("'" if name.endswith("s") else "'s")


def the(name: str) -> str:
    """With an article, unless it has one, is numbered, or is somebody's."""
    if re.match(r"(?i)the\s", name):
        return "the" + name[3:]
    return (
        name if re.search(r"\d\)?$|['’]s\b|^(?i:an?)\s|^\w$| [A-Z]$", name) or not name[:1].isascii() else f"the {name}"
    )


def _title(unit: Unit) -> str:
    if unit.miniatures > 1:
        return the(unit.name)
    if unit.names:
        return unit.names[0]
    *others, last = unit.name.split() or [""]
    is_a_kind = last[:1].islower() or (not others and (figure_called(last) or re.fullmatch(_CALLINGS, last)))
    return the(unit.name) if is_a_kind else unit.name


class Names:
    """A force is named along with its unit only where the other has one of the same name."""

    def __init__(self, scenario: Scenario) -> None:
        self.units = {each.address: each.unit for each in scenario.fielded()}
        self.sides = {each.address: each.side for each in scenario.fielded()}
        self._forces = [force.name for force in scenario.forces]
        self._uses = Counter(same_name(self.bare(address)) for address in self.units)

    def bare(self, address: str) -> str:
        unit = self.units[address]
        return unit.names[0] if unit.miniatures == 1 and unit.names else unit.name

    def short(self, address: str) -> str:
        """For a heading."""
        if self._uses[same_name(self.bare(address))] == 1:
            return self.bare(address)
        return f"{whose(self._forces[self.sides[address]])} {self.units[address].name}"

    def of(self, address: str) -> str:
        """For a sentence."""
        return _title(self.units[address]) if self._uses[same_name(self.bare(address))] == 1 else self.short(address)

    def is_plural(self, address: str) -> bool:
        return self.units[address].miniatures > 1 and is_plural(self.units[address].name)

    def does(self, address: str, phrase: str) -> str:
        return f"{self.of(address)} {agreeing(phrase, self.is_plural(address))}"

    def in_reason(self, spelt: str) -> str | None:
        """The address of a unit that a commander's reason names."""
        named = (a for a, unit in self.units.items() if f"{self._forces[self.sides[a]]} {unit.name}" == spelt)
        return next(named, None)
