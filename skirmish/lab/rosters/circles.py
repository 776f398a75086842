"""Armies that beat each other in a circle, as rock, paper and scissors do."""

from collections.abc import Hashable, Mapping
from typing import TypeVar

Player = TypeVar("Player", bound=Hashable)


def circles(wins: Mapping[tuple[Player, Player], float], most: int) -> list[tuple[Player, ...]]:
    """`wins` has the winner's score for each pair with a clear winner. In a circle, each beats the next.

    Those whose narrowest win is widest come first, and no two share a win.
    """
    beaten: dict[Player, list[Player]] = {}
    found: list[tuple[Player, ...]] = []
    for winner, loser in sorted(wins, key=lambda pair: -wins[pair]):
        if way := _way(beaten, loser, winner):
            found.append(way)
            for earlier, later in links(way)[:-1]:
                beaten[earlier].remove(later)
        else:
            beaten.setdefault(winner, []).append(loser)
    return found[:most]


def links(circle: tuple[Player, ...]) -> list[tuple[Player, Player]]:
    return list(zip(circle, circle[1:] + circle[:1], strict=True))


def _way(beaten: Mapping[Player, list[Player]], start: Player, end: Player) -> tuple[Player, ...] | None:
    """The shortest chain of wins."""
    ways: list[tuple[Player, ...]] = [(start,)]
    seen = {start}
    for way in ways:
        if way[-1] == end:
            return way
        onward = [each for each in beaten.get(way[-1], ()) if each not in seen]
        seen.update(onward)
        ways += [(*way, each) for each in onward]
    return None
