"""Two forces from different homes, brought under one set of names and rules."""

import re
from collections.abc import Sequence

from attrs import evolve, frozen

from skirmish.lab.quick.library import Contender
from skirmish.scenario.colours import force_colours
from skirmish.scenario.model import Force, Rules, Scenario, Special, Unit
from skirmish.scenario.specials.definitions import grouped, library
from skirmish.scenario.specials.names import stem
from skirmish.words import listing, same_name


@frozen
class Pairing:
    """`notes` say what had to change."""

    forces: tuple[Force, Force]
    rules: Rules
    notes: tuple[str, ...]


def paired(first: Contender, second: Contender) -> Pairing:
    homes = [evolve(each.home.rules, losses="wounds") for each in (first, second)]
    rules, forces, notes = homes[0], [first.force, second.force], list[str]()
    if homes[0] != homes[1]:
        rules = Rules(cap=max(each.cap for each in homes))
        forces = [_with_usual_agility(force, home) for force, home in zip(forces, homes, strict=True)]
    if same_name(forces[0].name) == same_name(forces[1].name):
        forces[1] = evolve(forces[1], name=f"Rival {forces[1].name}")
    colours = force_colours(Scenario(forces=tuple(forces)))
    if max(abs(a - b) for a, b in zip(*colours, strict=True)) < 70:
        forces[1] = evolve(forces[1], colour="#3e7ad4" if colours[0][0] > colours[0][2] else "#ce4236")
    for side in (1, 0):
        forces[side] = _with_its_own_names(forces[side], forces[1 - side])
    for _ in range(sum(len(force.definitions) for force in forces)):
        faults = Scenario(forces=tuple(forces), rounds=8).rulebook.faults
        if not (broken := [each.where for each in faults if each.where[2:3] == ("definitions",)]):
            break
        side, place = int(broken[0][1]), int(broken[0][3])
        notes.append(name := forces[side].definitions[place].name)
        tables = [table for table in forces[side].definitions if stem(table.name) != stem(name)]
        forces[side] = evolve(forces[side], definitions=(*tables, Special(name=name, text="It plays no part here.")))
    told = [f"{listing(notes, 'and')} cannot work away from home, and will play no part."] if notes else []
    return Pairing((_lean(forces[0], forces), _lean(forces[1], forces)), rules, tuple(told))


def _with_usual_agility(force: Force, home: Rules) -> Force:
    return evolve(force, units=tuple(evolve(unit, agility=home.agility_dice(unit.agility)) for unit in force.units))


def _with_its_own_names(force: Force, other: Force) -> Force:
    """A special of its own is renamed if the other force means something else by that name."""
    theirs = library() | grouped(other.definitions, ())
    used = " ".join(map(stem, re.findall(r"\w+", repr(evolve(other, name="")))))
    for key, own in grouped(force.definitions, ()).items():
        differs = key in theirs and not (own.is_blank or theirs[key].is_blank or own.tables == theirs[key].tables)
        if differs and " ".join(map(stem, own.name.split())) in used:
            force = _renamed(force, own.name, f"{force.name} {own.name}")
    return force


def _renamed(force: Force, old: str, new: str) -> Force:
    def anew(phrases: Sequence[str]) -> tuple[str, ...]:
        return tuple(
            re.sub(rf"(?i)(?<!\w){re.escape(old)}(?=\(|$| for | or )", lambda _: new, each) for each in phrases
        )

    def unit(line: Unit) -> Unit:
        weapons = tuple(evolve(each, specials=anew(each.specials)) for each in line.weapons)
        return evolve(line, specials=anew(line.specials), weapons=weapons)

    tables = (
        evolve(
            each,
            name=anew([each.name])[0] if stem(each.name.partition("(")[0]) == stem(old) else each.name,
            if_=anew(each.if_),
            do=anew(each.do),
        )
        for each in force.definitions
    )
    return evolve(force, specials=anew(force.specials), units=tuple(map(unit, force.units)), definitions=tuple(tables))


def _lean(force: Force, both: Sequence[Force]) -> Force:
    """Without the definitions that nothing here uses."""
    book = Scenario(forces=tuple(both), rounds=8).rulebook
    used = {stem(rule.name) for rule in book.rules} | {stem(label.partition("(")[0]) for label in book.unsimulated}
    spare = " ".join(name for unit in force.units if not unit.count for name in unit.specials).casefold()
    kept = (
        each
        for each in force.definitions
        if stem(name := each.name.partition("(")[0]) in used or name.casefold() in spare
    )
    return evolve(force, definitions=tuple(kept))
