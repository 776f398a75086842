"""How to set a scenario up and how to win it, in plain sentences."""

from collections.abc import Iterable

from skirmish.engine.data.specials import Verb
from skirmish.scenario.model import CALLED, Objective, Scenario, Terrain, Unit
from skirmish.scenario.specials.definitions import library
from skirmish.scenario.specials.wording import sentence_for, sentence_of
from skirmish.words import count, listing, measure

_GOING = {
    "difficult": "moves cost double",
    "deep": "no unit's centre may enter it",
    "impassable": "no tray may enter it",
}
_SIGHT = {"blocks": "blocks sight", "screens": "blocks sight, except into or out of it"}


def how_to_win(scenario: Scenario, any_lists: bool = False) -> list[str]:
    """What scores, what loses the battle at once, and how it is judged otherwise."""
    scoring = [objective_rule(scenario, each) for each in scenario.objectives]
    for force, enemy in zip(scenario.forces, scenario.forces[::-1], strict=True):
        scoring += [f"{force.name} starts with {count(force.points, 'point')}."] * bool(force.points)
        scoring += [
            f"{enemy.name} scores {count(unit.bounty, 'point')} for {_any_of(unit)} dead, fled or surrendered."
            for unit in force.lines
            if unit.count and unit.bounty
        ]
    scoring += mission_events(scenario)
    scores = scoring or any(each.verb == Verb.SCORE for _, c in scenario.rulebook.clauses() for each in c.dos)
    measure = "cost" if scenario.rules.losses == "cost" else "wounds"
    losing = ["A force loses at once if all its units are dead, fled or surrendered."]
    for force in scenario.forces:
        if vital := [f"any {u.name}" if u.count > 1 else u.name for u in force.lines if u.count and u.vital]:
            losing.append(f"{force.name} also loses at once if {listing(vital)} is dead, fled or surrendered.")
        if force.breaks_at:
            whole = force.cost if measure == "cost" else sum(u.count * sum(u.wounds_each) for u in force.lines)
            exactly = "" if any_lists else f" ({round(force.breaks_at * (whole or 0), 2):,g} of {whole:,g})"
            losing.append(
                f"{force.name} breaks, and loses, at the end of a round in which its losses have reached "
                f"{round(force.breaks_at * 100, 2):g}% of its {measure}{exactly}."
            )
    ending = f"The battle ends after round {scenario.round_limit}"
    if any(each.kind == "exit" for each in scenario.objectives):
        ending += ", or when a force that has used an exit has nobody left to fight"
    smaller = f"the force that has lost the smaller share of its {measure} wins"
    judged = f"The force with more points then wins. On equal points, {smaller}" if scores else f"Then {smaller}"
    return [*scoring, *losing, f"{ending}. {judged}; if the shares are equal, it is a draw."]


def _any_of(unit: Unit) -> str:
    return f"each {unit.name} that is" if unit.count > 1 else f"{unit.name}, if it is"


def special_rules(scenario: Scenario, specials: Iterable[str]) -> list[tuple[str, str]]:
    return [
        (typed, sentence_for(typed, scenario.rulebook.definitions or library()) or "(not defined)")
        for typed in dict.fromkeys(specials)
    ]


def mission_events(scenario: Scenario) -> list[str]:
    return [f"{each.name}: {sentence_of(each)}" if each.name else sentence_of(each) for each in scenario.triggers]


def conditions(scenario: Scenario) -> list[tuple[str, str]]:
    """The specials that can be gained, and those that the ground lends."""
    gained = (each.name for _, clause in scenario.rulebook.clauses() for each in clause.dos if each.verb == Verb.GAIN)
    lent = [typed for piece in scenario.terrain for typed in piece.specials]
    known = scenario.rulebook.definitions
    return [(typed, text) for typed in dict.fromkeys((*gained, *lent)) if (text := sentence_for(typed, known))]


def objective_rule(scenario: Scenario, objective: Objective) -> str:
    later = [f"It counts from round {objective.from_round}."] if objective.from_round > 1 else []
    specials = [
        f"A unit {_near(objective)} has {name}. {text}" for name, text in special_rules(scenario, objective.specials)
    ]
    is_a_mark = objective.kind == "hold" and specials and not objective.points
    return " ".join([f"{objective.name}:" if is_a_mark else _scoring(scenario, objective), *later, *specials])


def _near(objective: Objective) -> str:
    return "touching its zone" if objective.zone else f"within {measure(objective.radius)} of it"


def _scoring(scenario: Scenario, objective: Objective) -> str:
    units = [each for each in scenario.may_score(objective) if not each.summoned]
    near = _near(objective)
    points, sides = count(objective.points, "point"), {each.side for each in units}
    if not units:
        return f"{objective.name}: no unit in this battle can use it."
    if objective.units:
        who = listing(each.unit.name if len(sides) == 1 else each.address for each in units)
    else:
        who = f"a unit of {scenario.forces[units[0].side].name}" if len(sides) == 1 else "a unit"
    if objective.kind == "exit":
        gain = f", and scores {points}" if objective.points else ""
        return f"{objective.name} is an exit: {who} that ends its move {near} may leave the table{gain}."
    if objective.kind == "loot":
        prize = f"{points} to the force that has it at the end"
        home = ", or has carried it off by an exit" * any(each.kind == "exit" for each in scenario.objectives)
        return f"{objective.name} is loot, which {who} {near} picks up: {prize}{home}."
    when = "each round" if objective.scored == "each-round" else "the battle"
    return f"Hold {objective.name}: {points} at the end of {when} for having {who} {near}, and no enemy."


def who_starts(scenario: Scenario) -> str:
    side = scenario.side_of(scenario.first)
    if side is None:
        return "Roll off at the start of each round to see who goes first."
    return f"{scenario.forces[side].name} goes first in round one. In each later round, roll off."


def arrival(unit: Unit) -> str:
    """For a unit in reserve."""
    if unit.arrives == CALLED:
        return "It arrives when it is called" + (f", once 2d6 reach {unit.arrives_on}." if unit.arrives_on else ".")
    if unit.arrives_on is None:
        return f"It arrives at the start of round {unit.arrives}."
    return f"At the start of each round from round {unit.arrives}, it arrives if 2d6 reach {unit.arrives_on}."


def terrain_effects(piece: Terrain, heights: bool) -> str:
    """`heights` matter only on a table with hills."""
    cover, sight, going = piece.effects
    parts = [f"{count(cover, 'die', 'dice')} of cover"] if cover else []
    if sight != "clear":
        parts.append(
            "blocks sight, unless you stand in it" if (piece.kind, sight) == ("door", "screens") else _SIGHT[sight]
        )
    elif piece.kind == "window":
        parts.append("can be seen and shot through")
    if going != "open":
        parts.append(_GOING[going])
    elif piece.kind == "door":
        parts.append("can be walked through")
    elif piece.kind in ("road", "bridge"):
        parts.append("open going, even over water or rough ground")
    if piece.kind == "hill":
        parts.append(f"a unit on it is at level {piece.levels}")
    elif heights and (cover or sight != "clear"):
        parts.append(f"height {piece.levels}, above any hill under it")
    if piece.specials:
        parts.append(f"a unit in it has {listing(piece.specials, 'and')}")
    return "; ".join(parts) or "no effect"
