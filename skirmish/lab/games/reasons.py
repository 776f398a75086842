"""What decides a match-up, in a few sentences."""

from collections import Counter
from collections.abc import Iterator, Sequence

from skirmish.battle.running import ENDINGS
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
_ROLES_DIFFER = 0.3
_IDLE = 0.12  # wounds dealt and taken in a battle


def reasons(
    mission: Mission, names: Sequence[str], scenarios: Sequence[Scenario], tallies: Sequence[Tally]
) -> Iterator[str]:
    """The first of `names` has the first role in the first scenario, and the second role in the other."""
    scores = [tally.score(way).value for way, tally in enumerate(tallies)]
    ahead, battles = int(sum(scores) < 1), sum(tally.battles for tally in tallies)
    endings = tallies[0]["endings"] + tallies[1]["endings"]
    ending = ENDINGS[int(endings.argmax())]
    yield f"{percent(endings.max() / battles, 0)} of the battles end {_ENDS[ending]}."
    dealt, taken, copies = ([Counter[str](), Counter[str]()] for _ in range(3))
    for way, (scenario, tally) in enumerate(zip(scenarios, tallies, strict=True)):
        for each, hits, hurts in zip(scenario.fielded(), tally["dealt"].tolist(), tally["taken"].tolist(), strict=True):
            faction, line = each.side ^ way, scenario.forces[each.side].units[each.entry].name
            dealt[faction][line] += hits
            taken[faction][line] += hurts
            copies[faction][line] += 0 if each.summoned else tally.battles
    own, theirs = (each.total() / battles for each in (dealt[ahead], dealt[1 - ahead]))
    wounds = f"{own:.1f} wounds a battle to {theirs:.1f}"
    if own > 1.1 * theirs:
        line, hits = dealt[ahead].most_common(1)[0]
        share = percent(hits / battles / own, 0)
        yield f"The fighting goes to {names[ahead]}, by {wounds}; {share} of those come from {line}."
    elif ending in ("points", "mission"):
        yield f"It is the mission and not the fighting that favours {names[ahead]}, which deals {wounds}."
    else:
        yield f"{names[ahead]} deals {wounds}."
    behind = 1 - ahead
    idle = [line for line, n in copies[behind].items() if dealt[behind][line] + taken[behind][line] < _IDLE * n]
    if idle and own + theirs > 1:
        yield f"For {names[behind]}, {listing(idle[:4], 'and')} seldom {'get' if idle[1:] else 'gets'} into the fight."
    if abs(scores[0] - scores[1]) > _ROLES_DIFFER:
        roles = [
            f"{percent(score, 0)} as {role.name}" for score, role in zip(scores, mission.table.forces, strict=True)
        ]
        yield f"The role matters: {names[0]} scores {listing(roles, 'and')}."
