"""Other games' words for the keys: those that can mean only one thing, and those that only look as if they do."""

from collections.abc import Collection

from skirmish.scenario.values import plain_key
from skirmish.words import misspelling, suggestion


def _by_word(**words: str) -> dict[str, str]:
    return {word: key for key, several in words.items() for word in several.split()}


PLAIN = _by_word(
    name="unit units unit_name model_name troop troops character fighter",
    count="qty quantity copies",
    miniatures="miniature models figures figs minis model_count unit_size",
    attack="atk att attack_dice shooting shooting_dice",
    attack_each="atk_each att_each attack_per_model attack_per_miniature shooting_each",
    melee="melee_dice melee_attack",
    melee_each="melee_per_model melee_per_miniature",
    defence="def defence_dice defense_dice",
    agility="agi",
    wounds="wound hp health hit_points hitpoints",
    move="movement mov mv speed",
    range="rng max_range",
    base="base_size base_diameter",
    cost="points pts point_cost points_cost pts_cost points_value unit_cost",
    most="max_copies max_count max_qty max_units at_most",
    least="min_copies min_count min_qty min_units at_least",
    min_range="minimum_range",
    flies="fly flying",
    damage="dmg",
    ammo="ammunition",
    weapon="weapons",
)
COUNTED = _by_word(  # after "# of" or "number of"
    count="units copies squads",
    miniatures="miniatures models figures figs minis men troopers soldiers warriors bodies",
    wounds="wounds hp hit_points hitpoints",
    attack="attack_dice shooting_dice",
    melee="melee_dice",
    defence="defence_dice defense_dice",
)
_DOUBTFUL = _by_word(
    name="model",
    count="number amount",
    miniatures="size men troopers soldiers warriors bodies",
    attack="a attacks shoot shots ranged firepower bs rof",
    melee="ws cc fight combat close_combat",
    defence="d t toughness save sv ac armour_save armor_save",
    agility="dodge evasion dex dexterity",
    wounds="w hits life lives",
    move="m",
    fear="morale leadership ld courage bravery nerve",
    cost="price",
    most="max maximum limit",
    pierce="ap penetration armour_piercing armor_piercing",
)
_NOT_A_UNITS = _by_word(
    budget="points_limit point_limit pts_limit max_points limit",
    points="vp victory_points",
    depth="height length",
    at="position pos location",
    kind="type",
    rounds="turns turn_limit round_limit",
    name="title",
)
_MEANINGS = {
    "name": "what the unit is called",
    "count": "the number of copies of the unit",
    "miniatures": "the number of models in the unit",
    "attack": "the number of dice that the whole unit shoots with",
    "melee": "the number of dice that the whole unit fights with",
    "defence": "a number of dice, where more is better",
    "agility": "from 1 to 10, where lower is better",
    "wounds": "what each miniature can take",
    "move": "a length",
    "fear": "a rank from 3 to 12 that 2d6 must reach, so lower is braver",
    "cost": "the price of each copy",
    "most": "the most copies that an army may take",
    "pierce": "the number of defence dice that a shot takes away",
}


def column_hint(word: str, known: Collection[str]) -> str | None:
    """The key that a heading may stand for, as a question."""
    if (key := _DOUBTFUL.get(word, "")) in known:
        return f"did you mean `{key}`, which is {_MEANINGS[key]}?"
    close = PLAIN.get(word) or misspelling(word, known) or PLAIN.get(misspelling(word, PLAIN) or "")
    return f"did you mean `{close}`?" if close in known else None


def meant(typed: str, known: Collection[str]) -> str | None:
    """The same for a key of any part of a scenario."""
    word = plain_key(typed)
    if (key := _NOT_A_UNITS.get(word)) in known:
        return f"did you mean `{key}`?"
    return column_hint(word, known)


def key_hint(typed: str, known: Collection[str]) -> str:
    return meant(typed, known) or suggestion(typed, known)
