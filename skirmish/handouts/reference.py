"""The rules that one scenario needs, as its house rules have them, for people with no computer."""

from skirmish.scenario.model import Rules, Scenario
from skirmish.words import measure

_SUPPORT = {
    "full": "Each friend in contact with the opposing unit adds all its own melee dice.",
    "one": "Each friend in contact with the opposing unit adds one die, if it has melee dice.",
    "none": "Friends add nothing to a bout.",
}
_PASSES = (
    "Each round, after any arrivals, the force with fewer units on the table gets a pass for each unit of the "
    "difference. It may spend one in place of an activation. Unspent passes lapse."
)
_BY_COST = "Losses are weighed by cost: a wound is worth its unit's cost divided by its starting wounds."
_BY_FACE = "In a bout, each uncancelled face is one hit die, however many dice show it."


def house_rules(rules: Rules, usual: Rules | None = None) -> list[str]:
    """Those that differ from the `usual` ones, or else from the standard rules."""
    usual = usual or Rules()
    sentences = {
        "cap": f"No pool has more than {rules.cap} dice.",
        "range_step": f"A target gets one defence die for each complete {measure(rules.range_step)} of range.",
        "cover": "Only the best piece of cover counts.",
        "melee_hits": _BY_FACE,
        "agility": "Agility is inverted. The cards already give the number of dice to roll.",
        "passes": _PASSES,
        "support": _SUPPORT[rules.support],
        "losses": _BY_COST,
    }
    return [text for key, text in sentences.items() if getattr(rules, key) != getattr(usual, key)]


def quick_reference(scenario: Scenario) -> dict[str, list[str]]:
    """Sentences by heading. Rules that nothing in the scenario uses are left out."""
    rules, units = scenario.rules, [each.unit for each in scenario.fielded()]
    kinds = {each.kind for each in scenario.objectives}
    fear, reserves = any(unit.fear for unit in units), any(unit.in_reserve for unit in units)
    cover = "Only the best piece counts" if rules.cover == "best" else "Add up the pieces, once each"
    sections = {
        "The round": [
            *['Place the reserves that are due, at their places or as near as is over 1" from an enemy.'] * reserves,
            "Take turns to activate one unit. When a side has none left, the other finishes.",
            *[_PASSES] * rules.passes,
            "At the end, " + "test Fear, and then " * fear + "score and see whether the battle is over.",
        ],
        "Actions": [
            "Advance: move up to Move, or stay still, and then shoot one weapon if you wish.",
            "Run: move up to twice Move.",
            "Charge: name an enemy in sight, move up to twice Move into contact, and fight a bout.",
            "A unit in contact with an enemy is engaged, and has only the next two choices.",
            "Fight: one bout against an enemy in contact.",
            "Withdraw: take a bout from the enemy in contact with most melee dice, in which your own dice only cancel. "
            "Then move up to Move, out of contact.",
            *["A unit that has advanced, run or withdrawn to its exit may leave, in place of shooting."]
            * ("exit" in kinds),
        ],
        "Measuring and moving": [
            "Each unit stands on a round tray, as wide as its card says, all battle. Measure between the trays' edges.",
            "A tray may pass through friends, but not stop on them. It keeps clear of enemies, and only a charge may "
            "end in contact.",
        ],
        "Sight and cover": [
            "A unit sees another if any of three lines is clear: centre to centre, or edge to edge along either side. "
            "Units never block sight.",
            f"Cover comes from pieces that the centre line crosses, or that block one of the lines. {cover}. "
            'A piece within 1" of the shooter counts only if it is also within 1" of the target.',
        ]
        * bool(scenario.terrain),
        "Hills": [
            "A unit is at the level of the hill that its centre is on. A piece no higher than the higher unit's level "
            'blocks no line, and gives cover only within 1" of the target.',
            "A target on a higher level than the shooter gets one die of cover.",
        ]
        * any(piece.kind == "hill" for piece in scenario.terrain),
        "Shooting": [
            "The target must be in sight, in range and not engaged. Roll the weapon's dice, for living miniatures.",
            f"The target rolls its Defence, plus one die for each complete {measure(rules.range_step)}, plus cover.",
            f"No pool may pass {rules.cap} dice, after every bonus. All dice are six-sided.",
            "Each defence die cancels every attack die with its face. What is left is the hit pool.",
        ],
        "Melee": [
            f"In a bout both units roll their melee dice, up to {rules.cap}. {_SUPPORT[rules.support]}",
            "A face that both sides show is cancelled on both. Each side's other dice are a hit pool on the enemy.",
            *[_BY_FACE] * (rules.melee_hits == "faces"),
            "Both strike at once. Defence, range and cover do not count.",
            *["A die that armour stops still cancels the armoured side's dice."] * any(unit.armour for unit in units),
        ],
        "Taking hits": [
            "The target's miniatures roll their Agility dice one after another. Unless its card says otherwise, the "
            "most hurt rolls first, or its owner chooses.",
            "A die that matches one in the hit pool removes it, and costs that miniature a wound. Hits past its last "
            "wound are wasted.",
            "Stop when the pool is empty. Dice left after the last miniature do nothing.",
        ],
        "Fear": [
            "After each shot or bout, a unit's Fear rank drops by 1 if it landed a hit and rises by 1 if it took one, "
            "within 3 to 12.",
            "At the end of a round in which it was hit, a unit that has lost half its wounds rolls 2d6. Under its "
            "rank, it surrenders if engaged and otherwise flees. Roll all tests first.",
            "A unit that has fled or surrendered counts as wholly lost.",
        ]
        * fear,
        "Auras": [
            "Only the best aura counts for each stat. One adds attack or melee dice only to a pool that has some."
        ]
        * any(unit.aura.gives for unit in units),
        "Loot": [
            "An unengaged unit that carries none picks it up at the end of its activation.",
            "A carrier cannot run, but may charge. It drops the loot where it dies, flees or surrenders.",
        ]
        * ("loot" in kinds),
    }
    return {heading: sentences for heading, sentences in sections.items() if sentences}
