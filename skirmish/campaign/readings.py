"""How a roll's dice were read, for showing them."""

import re

from skirmish.campaign.prompts import DiceRow
from skirmish.solo.cliches import dice_rolled
from skirmish.solo.dice import Roll

_TESTS = "under 4 fails, 4 or 5 succeeds at a price, 6 succeeds, and two 6s are a triumph"


def of_a_test(roll: Roll, size: int) -> tuple[DiceRow, ...]:
    best = max(roll.dice) if size > 0 else min(roll.dice)
    places = tuple(n for n, face in enumerate(roll.dice) if face == best)[: 2 if roll.outcome == "critical" else 1]
    return (DiceRow("You", roll.dice, places, f"The {'highest' if size > 0 else 'lowest'} is {best}: {_TESTS}."),)


def of_a_contest(roll: Roll, own: int, theirs: int) -> tuple[DiceRow, ...]:
    """Each side's dice are laid out in the order in which they are compared."""
    pools = roll.dice[: dice_rolled(own)], roll.dice[dice_rolled(own) :]
    lines = [tuple(sorted(faces, reverse=size > 0)) for faces, size in zip(pools, (own, theirs), strict=True)]
    compared = min(max(1, own), max(1, theirs))
    deciding = tuple(n for n in range(compared) if lines[0][n] != lines[1][n])[:1]
    reading = (
        f"{lines[0][deciding[0]]} against {lines[1][deciding[0]]} decides it."
        if deciding
        else "They match all the way."
    )
    first = (
        "The best are compared first, and a tie goes to the next."
        if own > 0
        else "With no dice, only the lowest counts."
    )
    return DiceRow("You", lines[0], deciding, first), DiceRow("They", lines[1], deciding, reading, is_theirs=True)


def of_a_check(roll: Roll, rank: int) -> tuple[DiceRow, ...]:
    near = ", but by only 1" if abs(sum(roll.dice) - rank) == 1 else ""
    reading = (
        f"They add up to {sum(roll.dice)}, which {'reaches' if sum(roll.dice) >= rank else 'misses'} {rank}{near}."
    )
    return (DiceRow("You", roll.dice, (0, 1), reading),)


def of_a_duel(roll: Roll) -> tuple[DiceRow, ...]:
    """Each line of its story has two dice."""
    rows = []
    for place, line in enumerate(roll.story):
        label, faces = line.partition(":")[0], roll.dice[2 * place : 2 * place + 2]
        reading = f"{sum(faces)} {re.sub(r'^.*?(?=against)', '', line)}"
        rows.append(DiceRow(label, faces, () if "a miss" in line else (0, 1), reading, label != "Your blow"))
    return tuple(rows)
