"""What each activity is on the table, and how often a battle of each rank is meant to be won."""

from skirmish.campaign.wording import by_keyword

TARGETS = {"trivial": 0.9, "easy": 0.75, "normal": 0.6, "hard": 0.4, "extreme": 0.2}
MISSIONS = {
    "investigation": "Hold the three clues; each scores every round.",
    "acquisition": "Seize the prize, and have it when the last round ends.",
    "transportation": "Get the cargo off the far edge.",
    "protection": "Keep the ward alive to the end.",
    "captivity": "Break out: get enough of the warband's units off the far edge.",
    "elimination": "Kill the enemy's leader before time runs out.",
}
# What a scene's rank suggests: a check's rank, an opponent's dice, and the dice that a test loses
USUAL = {"trivial": (3, 1, 0), "easy": (5, 1, 0), "normal": (7, 2, 0), "hard": (9, 3, 1), "extreme": (11, 4, 2)}


def mission_for(activity: str, otherwise: str) -> str:
    """The player's own table may have other activities."""
    return by_keyword(activity, {each[:5]: each for each in MISSIONS}, otherwise)
