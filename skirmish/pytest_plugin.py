"""With `pytest --skirmish`, each scenario file is checked, and each of its expectations is a test."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("skirmish").addoption("--skirmish", action="store_true", help="collect Skirmish scenario files")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> "ScenarioFile | None":
    if parent.config.getoption("skirmish") and file_path.suffix.lower() == ".toml":
        from skirmish.lab.checking import game_that_needs, is_scenario

        if is_scenario(file_path) and not game_that_needs(file_path):
            return ScenarioFile.from_parent(parent, path=file_path)
    return None


class ScenarioFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from skirmish.errors import SkirmishError
        from skirmish.lab.studies.expectations import claim
        from skirmish.scenario.files.loading import load
        from skirmish.scenario.games.finding import is_game

        yield ScenarioTest.from_parent(self, name="check", faults=self._errors)
        if is_game(self.path):
            yield ScenarioTest.from_parent(self, name="expectations", faults=partial(self._unmet, None))
            return
        try:
            self._scenario = load(self.path)
        except SkirmishError:
            return
        for place, expectation in enumerate(self._scenario.expect):
            yield ScenarioTest.from_parent(
                self, name=f"{place + 1}: {claim(expectation)}", faults=partial(self._unmet, place)
            )
        if not self._scenario.expect:
            yield ScenarioTest.from_parent(self, name="smoke test", faults=partial(self._unmet, 0))

    def _errors(self) -> list[str]:
        from skirmish.lab.checking import check

        return [str(problem) for problem in check(self.path) if problem.severity == "error"]

    def _unmet(self, place: int | None) -> list[str]:
        from attrs import evolve

        from skirmish.lab.reports import summaries
        from skirmish.lab.studies.expectations import verify

        one = None if place is None else evolve(self._scenario, expect=self._scenario.expect[place : place + 1])
        run = verify(one or self.path)
        if run.stalls:
            self.warn(pytest.PytestWarning(" ".join(summaries.smoke_test(run, str(self.path), ()))))
        unmet = (each for each in run.findings if each.verdict != "pass")
        return [line for each in unmet for line in (each.verdict, *summaries.finding(each, run, str(self.path), ()))]


class ScenarioTest(pytest.Item):
    def __init__(self, *, faults: Callable[[], list[str]], **details: Any) -> None:
        super().__init__(**details)
        self._faults = faults

    def runtest(self) -> None:
        from skirmish.errors import SkirmishError
        from skirmish.words import printable

        try:
            faults = self._faults()
        except SkirmishError as error:
            faults = [str(error)]
        if faults:
            pytest.fail(printable("\n".join(faults)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.name}: {self.name}"
