"""The written positions, and playing their scripted lines. They are never used in fitting."""

import tomllib
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from attrs import evolve, frozen

from skirmish import Action, Battle, Scenario
from skirmish.battle.advice import Adviser
from skirmish.scenario.files.loading import from_document


@frozen
class Puzzle:
    scenario: Scenario
    line: dict[str, list[str]]

    def score_of_line(self, battles: int) -> float:
        """Red's, against the veteran."""
        winners = [self._play(number) for number in range(battles)]
        return (winners.count("Red") + winners.count(None) / 2) / battles

    def _play(self, number: int) -> str | None:
        battle = Battle(self.scenario, 1, number)
        while not battle.result:
            if battle.position.to_act == "Red":
                battle.push(next(each for each in self._orders(battle) if battle.why_not(each) is None))
            else:
                battle.step()
        return battle.result.winner

    def _orders(self, battle: Battle) -> Iterator[Action]:
        """The order as written, and then without a shot that can no longer be taken."""
        units = battle.position.units
        name = next(name for name in self.line if units[f"Red.{name}"].on_table and not units[f"Red.{name}"].acted)
        words = self.line[name][min(battle.position.round, len(self.line[name])) - 1].split()
        after = dict(pairwise(words))
        kind, target = (
            words[0].replace("shoot", "advance"),
            after.get("shoot") or after.get("charge") or after.get("fight"),
        )
        path = tuple((float(word.split(",")[0]), float(word.split(",")[1])) for word in words if "," in word)
        action = Action(
            f"Red.{name}", kind, path, target and f"Blue.{target}", after.get("exit"), weapon=after.get("with")
        )
        if kind == "charge":
            action = Adviser(self.scenario, battle.position).charging(Action(action.unit, "advance"), f"Blue.{target}")
        yield action
        yield evolve(action, kind="advance", target=None, weapon=None)


def puzzles(file: str = "positions.toml") -> dict[str, Puzzle]:
    """`par` is Blue's points at the start, less Red's."""
    found = {}
    for name, each in tomllib.loads(Path(__file__).with_name(file).read_text(encoding="utf-8")).items():
        line, par = each.pop("line", {}), each.pop("par", 0)
        forces = [{"name": "Red", "points": max(0, -par), "units": each.pop("red")}]
        forces += [{"name": "Blue", "points": max(0, par), "units": each.pop("blue")}]
        found[name] = Puzzle(from_document(each | {"name": name, "first": "Red", "forces": forces}), line)
    return found
