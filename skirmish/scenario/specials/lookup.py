"""What a name in a phrase means in a scenario."""

import re

from skirmish.scenario.model import TERRAIN_KINDS, Scenario, stem_of
from skirmish.scenario.specials.names import alternatives, stem
from skirmish.words import same_name


def force_and_rest(scenario: Scenario, name: str) -> tuple[int | None, str]:
    """The force with which a name starts, as in `Red Undead` or `Red.Wolves`, and what follows."""
    for side, force in sorted(enumerate(scenario.forces), key=lambda each: -len(each[1].name)):
        if found := re.fullmatch(rf"(?i){re.escape(force.name)}(?:[ .](.*))?", name):
            return side, found[1] or ""
    return None, name


def lines_named(scenario: Scenario, name: str) -> list[tuple[int, int]]:
    """Sides and entries, for `Thrall` or `Red.Thrall`."""
    lines = [(side, n, line.name) for side, force in enumerate(scenario.forces) for n, line in enumerate(force.units)]
    for owner, rest in ((None, name), force_and_rest(scenario, name)):
        for alike in (same_name, stem):
            if found := [(side, n) for side, n, own in lines if alike(own) == alike(rest) and owner in (None, side)]:
                return found
    return []


def lines_meant(scenario: Scenario, name: str) -> list[tuple[int, int]]:
    """For `Red.Wolves`, whose copies may have been listed singly."""
    side, rest = force_and_rest(scenario, name)
    if side is None:
        return []
    singly = [n for n, line in enumerate(scenario.forces[side].units) if stem(stem_of(line.name)) == stem(rest)]
    return lines_named(scenario, name) or [(side, entry) for entry in singly]


def pieces_named(scenario: Scenario, name: str) -> frozenset[int]:
    """By name, by kind, or as `difficult` or `deep` ground."""
    wanted = {stem(re.sub(r"(?i)(?<=.) (ground|going|terrain)$", "", each)) for each in alternatives(name)}
    wanted |= set(map(stem, alternatives(name)))
    names = ({piece.label, piece.kind, piece.effects[2]} for piece in scenario.terrain)
    return frozenset(place for place, own in enumerate(names) if wanted & set(map(stem, own)))


def is_a_terrain_word(name: str) -> bool:
    return stem(name.split()[0]) in map(stem, (*TERRAIN_KINDS, "difficult", "deep", "impassable"))


def places_named(scenario: Scenario, name: str) -> frozenset[int]:
    """Objectives too, which are numbered after the pieces."""
    wanted, pieces = set(map(stem, alternatives(name))), len(scenario.terrain)
    named = (pieces + place for place, each in enumerate(scenario.objectives) if stem(each.name) in wanted)
    return pieces_named(scenario, name).union(named)
