"""What decides a match-up, in a few sentences."""

from collections import Counter
from collections.abc import Iterator, Sequence

from skirmish.battle.running import ENDINGS
from skirmish.engine.data.specials import When
from skirmish.lab.running.tally import Tally
from skirmish.scenario.games.model import Mission
from skirmish.scenario.model import Scenario
from skirmish.words import listing, percent

_ENDS = {
    "wipe-out": "with a force wiped out",
    "vital": "with the loss of a vital unit",
    "points": "on points",
    "losses": "on the tie-break of losses",
    "draw": "in a draw",
    "broken": "with a force broken",
    "mission": "by the mission's own rule",
}
_ROLES_DIFFER, _CLEARLY = 0.3, 0.08
_IDLE = 0.12  # wounds dealt and taken in a battle


class _Record:
    """One faction's, over both roles and by its lines."""

    def __init__(self, faction: int, scenarios: Sequence[Scenario], tallies: Sequence[Tally]) -> None:
        self.dealt, self.taken, self.copies, self.specials = (Counter[str]() for _ in range(4))
        survived = 0
        for way, (scenario, tally) in enumerate(zip(scenarios, tallies, strict=True)):
            side = faction ^ way
            for place, each in enumerate(scenario.fielded()):
                if each.side == side:
                    line = scenario.forces[side].units[each.entry].name
                    self.dealt[line] += int(tally["dealt"][place])
                    self.taken[line] += int(tally["taken"][place])
                    self.copies[line] += 0 if each.summoned else tally.battles
                    survived += 0 if each.summoned else int(tally["survived"][place])
            for place, rule in enumerate(scenario.rulebook.rules):
                if any(clause.when != When.ALWAYS for clause in rule.clauses):  # the others are not used, but had
                    self.specials[rule.label] += int(tally["specials"][place, side])
        self.left = survived / self.copies.total()


def reasons(
    mission: Mission, names: Sequence[str], scenarios: Sequence[Scenario], tallies: Sequence[Tally]
) -> Iterator[str]:
    """The first of `names` has the first role in the first scenario, and the second role in the other."""
    scores = [tally.score(way).value for way, tally in enumerate(tallies)]
    ahead, battles = int(sum(scores) < 1), sum(tally.battles for tally in tallies)
    endings = tallies[0]["endings"] + tallies[1]["endings"]
    ending = ENDINGS[int(endings.argmax())]
    yield f"{percent(endings.max() / battles, 0)} of the battles end {_ENDS[ending]}."
    own, theirs = (_Record(faction, scenarios, tallies) for faction in (ahead, 1 - ahead))
    left = f"{percent(own.left, 0)} of its units, against {percent(theirs.left, 0)}"
    if own.left > theirs.left + _CLEARLY:
        line, hits = own.dealt.most_common(1)[0]
        share = f"; {percent(hits / own.dealt.total(), 0)} of its wounds are dealt by {line}" if hits else ""
        yield f"The fighting goes to {names[ahead]}, which keeps {left}{share}."
    elif ending in ("points", "mission"):
        yield f"It is the mission and not the fighting that favours {names[ahead]}, which keeps {left}."
    else:
        yield f"{names[ahead]} keeps {left}."
    if busy := [f"{name} {n / battles:.1f} times" for name, n in own.specials.most_common(2) if n >= battles]:
        yield f"In a battle, it uses {listing(busy, 'and')}."
    idle = [line for line, n in theirs.copies.items() if theirs.dealt[line] + theirs.taken[line] < _IDLE * n]
    if idle and own.dealt.total() + theirs.dealt.total() > battles:
        verb = "get" if idle[1:] else "gets"
        yield f"For {names[1 - ahead]}, {listing(idle[:4], 'and')} seldom {verb} into the fight."
    if abs(scores[0] - scores[1]) > _ROLES_DIFFER:
        roles = [
            f"{percent(score, 0)} as {role.name}" for score, role in zip(scores, mission.table.forces, strict=True)
        ]
        yield f"The role matters: {names[0]} scores {listing(roles, 'and')}."
