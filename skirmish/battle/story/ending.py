"""How a battle was won, in a few sentences, and the unit of the match."""

import math
from collections import Counter
from collections.abc import Sequence

from attrs import Factory, define

from skirmish.battle.losses import count_losses
from skirmish.battle.position import Position, after, opening
from skirmish.battle.story.names import Names, does, the, whose
from skirmish.engine.data import events as e
from skirmish.scenario.model import Scenario
from skirmish.words import count, listing, sentence

_HOW = {
    "wipe-out": "as the other force has nobody left",
    "vital": "as the other force has lost a vital unit",
    "broken": "as the other force has broken",
    "conceded": "as the other force has conceded",
    "mission": "by the mission's own terms",
    "points": "on points",
    "losses": "on losses, with the points level",
}
_GONE = ("dead", "fled", "surrendered")


def verdict(end: e.End) -> str:
    return "A draw" if end.winner is None else f"{does(end.winner, 'win')} {_HOW[end.ending]}"


@define
class Record:
    """What one unit did in a battle. `felled` counts by the enemy unit's address."""

    wounds: int = 0
    felled: Counter[str] = Factory(Counter)
    points: float = 0


def records(scenario: Scenario, events: Sequence[e.Event]) -> dict[str, Record]:
    names, position = Names(scenario), opening(scenario)
    found, actor = {address: Record() for address in names.units}, ""
    for event in events:
        for striker, struck, rolls in e.strikes(event):
            hits = [roll for roll in rolls if roll.hits]
            found[striker].wounds += sum(position.units[struck].wounds[r.miniature] - r.wounds_left for r in hits)
            found[striker].felled.update(struck for roll in hits if not roll.wounds_left)
        if isinstance(event, e.Activation | e.SpecialActs) and not getattr(event, "passive", False):
            actor = event.unit or ""
        elif (
            isinstance(event, e.WoundChange)
            and event.change < 0
            and names.sides.get(actor) == 1 - names.sides[event.unit]
        ):
            found[actor].wounds -= event.change
            found[actor].felled.update([] if event.wounds_left else [event.unit])
        elif isinstance(event, e.Score) and (scorer := _scorer(scenario, position, event, actor, names)):
            found[scorer].points += event.points
        position = after(position, event)
    return found


def _scorer(scenario: Scenario, position: Position, score: e.Score, actor: str, names: Names) -> str | None:
    """The credit goes to a carrier, or the unit nearest to ground that is held, or else to the one that was acting."""
    side = scenario.side_of(score.force)
    place = next((each for each in scenario.objectives if each.name == score.objective), None)
    own = {name: unit for name, unit in position.units.items() if names.sides[name] == side}
    if place and place.kind == "loot":
        return next((name for name, unit in own.items() if unit.carrying == place.name), None)
    if place and place.kind == "hold":
        gaps = {name: math.dist(u.at, place.at) - names.units[name].radius for name, u in own.items() if u.on_table}
        return min(gaps, key=gaps.__getitem__, default=None)
    return actor if actor in own else None


def unit_of_the_match(scenario: Scenario, events: Sequence[e.Event]) -> tuple[str, str] | None:
    """Its address, and a sentence. It has the largest share of the wounds dealt and the points, on the winning side."""
    names, found, end = Names(scenario), records(scenario, events), events[-1]
    wounds, points = sum(each.wounds for each in found.values()), sum(each.points for each in found.values())
    winner = scenario.side_of(end.winner) if isinstance(end, e.End) else None
    shares = {name: r.wounds / max(1, wounds) + r.points / (points or 1) for name, r in found.items()}
    best = max(shares, key=lambda name: (bool(shares[name]) and names.sides[name] == winner, shares[name]))
    if not shares[best]:
        return None
    record = found[best]
    feats = [f"felled {record.felled.total()}"] if record.felled else []
    feats = feats or ([f"dealt {count(record.wounds, 'wound')}"] if record.wounds else [])
    feats += [f"won {count(round(record.points, 2), 'point')}"] if record.points else []
    return best, f"Unit of the match: {names.of(best)}, who {listing(feats, 'and')}."


def why(scenario: Scenario, events: Sequence[e.Event]) -> list[str]:
    """What settled a battle that is over: the points, the losses and the dice."""
    end, names = events[-1], Names(scenario)
    assert isinstance(end, e.End)
    first = scenario.side_of(end.winner) or 0
    forces, losses = (scenario.forces[first], scenario.forces[1 - first]), count_losses(scenario, events)
    own, theirs = losses[first], losses[1 - first]
    gone = [each.unit for each in events if isinstance(each, e.Departure) and each.fate in _GONE]
    vital = [unit for unit in gone if names.units[unit].vital and names.sides[unit] != first]
    told = (
        [sentence(f"losing {names.of(vital[0])} cost {forces[1].name} the battle")]
        if end.ending == "vital" and vital
        else []
    )
    scores = [each for each in events if isinstance(each, e.Score)]
    totals = {force.name: force.points for force in forces} | {each.force: each.total for each in scores}
    if any(totals.values()) and totals[forces[0].name] >= totals[forces[1].name]:
        sources = Counter[str]()
        for each in (each for each in scores if each.force == end.winner):
            sources[the(each.objective) if each.objective else each.special or "bounties"] += round(100 * each.points)
        sources["a head start"] = round(100 * forces[0].points) if end.winner else 0
        best, most = sources.most_common(1)[0]
        share = "all" if most == sources.total() else "mostly" if 2 * most > sources.total() else "led by points"
        whence = f", {share} from {best}" if most else ""
        par = f"{forces[1].name} needed more than {forces[0].points:.10g}, and scored {totals[forces[1].name]:.10g}."
        if (share, best) != ("all", "a head start") or not most:
            told.append(
                f"{forces[0].name} scored {totals[forces[0].name]:.10g} to {totals[forces[1].name]:.10g}{whence}."
            )
        elif end.ending == "points":
            told.append(par)
    told.append(
        f"{forces[0].name} lost {own.miniatures_lost} of {own.miniatures}, "
        f"and {forces[1].name} {theirs.miniatures_lost} of {theirs.miniatures}."
    )
    luck = (own.hits - own.expected_hits) - (theirs.hits - theirs.expected_hits)
    if abs(luck) > max(1.5, math.sqrt(own.expected_hits + theirs.expected_hits)):  # about one standard deviation
        told.append(f"The dice were on {whose(forces[luck < 0].name)} side, by about {round(abs(luck))} hits.")
    return told
