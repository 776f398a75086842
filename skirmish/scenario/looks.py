"""The mats and figures that a scenario may name, and the figure that suits a unit which names none."""

import re
from functools import lru_cache

from skirmish.files import bundled
from skirmish.scenario.model import Table, Unit
from skirmish.words import same_name

MATS = ("grass", "desert", "snow", "street", "deck", "dungeon", "moor", "alien")
FIGURES = tuple(sorted(path.stem for path in (bundled("assets") / "figures").glob("*.svg")))

_NAMED = {  # the starts of words in a unit's name; the first figure that has one is taken
    "wolf-rider": "wolf.rider warg",
    "skeleton": "skelet bone lich",
    "zombie": "zombi ghoul undead walkers mumm",
    "ghost": "ghost wraith spect spirit",
    "armoured-car": "armou?red.car apc half.?track",
    "machine-gun": "machine.?gun bren h?mg\\b",
    "rocketeer": "rocket bazooka tank.hunter",
    "tank": "tanks?\\b panzer",
    "truck": "truck lorr",
    "wagon": "wagon carts?\\b caravan stagecoach",
    "technical": "technical jeep bugg",
    "mech": "mechs?\\b dreadnought",
    "robot": "robot droid drone android automat",
    "mortar": "mortar",
    "cannon": "cannon artiller howitzer",
    "catapult": "catapult lobber trebuchet ballista",
    "cavalry": "cavalr rider horse lancer hussar dragoon",
    "dragon": "dragon wyvern drake",
    "griffon": "griff gryph eagle",
    "dwarf": "dwar .*slayer",
    "troll": "troll ogre giant golem",
    "goblin": "goblin kobold",
    "orc": "or[ck]s?\\b warlord warboss",
    "wolf": "wol[fv] hound dogs?\\b beast",
    "rat": "rats?\\b vermin",
    "spider": "spider",
    "bat": "bats?\\b harp",
    "alien-queen": "matriarch brood.?mother",
    "alien": "alien xeno",
    "wizard": "wizard mages?\\b sorcer witch necroman shaman priest cultist",
    "knight": "knight paladin champion",
    "crossbowman": "crossbow",
    "archer": "archer bow longbow ranger el[fv]",
    "spearman": "spear pike halberd",
    "rogue": "thie[fv] rogue assassin bandit halfling",
    "sniper": "sniper marksm",
    "marine": "marine",
    "musketeer": "musket fusilier grenadier redcoat",
    "cowboy": "cowbo sheriff deput outlaw gunsling rustler",
    "officer": "officer lieutenant sergeant commissar",
    "civilian": "civilian villager peasant townsfolk farmer medic",
}
_PATTERNS = {figure: re.compile(r"\b(" + "|".join(words.split()) + ")") for figure, words in _NAMED.items()}


def plain_look(name: str | None) -> str:
    return re.sub(r"[ _]", "-", same_name(name or "")).replace("armored", "armoured")


def mat_of(table: Table) -> str:
    return name if (name := plain_look(table.mat)) in MATS else MATS[0]


@lru_cache(maxsize=1024)
def figure_of(unit: Unit) -> str:
    """The figure that the unit names, or else one that its name suggests, or else one that suits its stats."""
    if (named := plain_look(unit.figure)) in FIGURES:
        return named
    return figure_called(unit.name) or _by_stats(unit)


def figure_called(name: str) -> str | None:
    return next((figure for figure, words in _PATTERNS.items() if words.search(same_name(name))), None)


def _by_stats(unit: Unit) -> str:
    guns = [arm for arm in unit.arms if arm.attack or arm.attack_each]
    reach = max((999 if gun.range is None else gun.range for gun in guns), default=0)
    alone, large = unit.miniatures == 1, unit.base >= 1.8
    fitting = {
        "dragon": unit.flies and large and guns,
        "griffon": unit.flies and large,
        "bat": unit.flies,
        "mortar": any(gun.indirect for gun in guns),
        "cannon": guns and large and unit.move <= 3,
        "tank": guns and large and unit.armour >= 4,
        "armoured-car": guns and large and unit.base >= 2.2,
        "truck": large and not guns and not any(unit.melee_dice),
        "cavalry": unit.move >= 8 and unit.base > 1.2,
        "troll": large and not guns,
        "mech": large,
        "wolf": unit.move >= 8 and not guns,
        "machine-gun": any(gun.heavy and gun.attack > 4 for gun in guns),
        "rocketeer": any(gun.pierce > 2 for gun in guns),
        "sniper": alone and reach >= 30,
        "officer": alone and guns and unit.aura.gives,
        "rifleman": guns,
        "civilian": not any(unit.melee_dice),
        "rogue": unit.hidden,
        "knight": unit.armour or (alone and unit.wounds_each[0] > 2),
        "spearman": unit.miniatures >= 8,
    }
    return next((figure for figure, fits in fitting.items() if fits), "swordsman")
