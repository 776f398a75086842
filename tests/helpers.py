"""Short ways to set up a table and to run the program."""

import json
import math
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from skirmish import Battle
from skirmish.scenario.files.loading import from_document

ROOT = Path(__file__).parent.parent
CASES = Path(__file__).parent / "cases"
FIXTURES = Path(__file__).parent / "fixtures"
REFERENCE = json.loads((CASES / "reference.json").read_text())


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


def program(*arguments, cwd=None, **environment):
    """Run Skirmish as a process of its own. An environment value of None unsets it."""
    env = {name: value for name, value in (os.environ | environment).items() if value is not None}
    command = [sys.executable, "-m", "skirmish", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, cwd=cwd, env=env, check=False, timeout=300)
    return Ran(done.returncode, done.stdout, done.stderr)


def scenario(red, blue, **top):
    """Units are named A, B, C... in each force, and Red goes first."""
    forces = [
        {"name": name, "units": [{"name": "ABCDEFGH"[n]} | unit for n, unit in enumerate(units)]}
        for name, units in (("Red", red), ("Blue", blue))
    ]
    return from_document({"first": "Red", "forces": forces} | top)


def battle(red, blue, **top):
    return Battle(scenario(red, blue, **top), seed=1)


def only(kind, events):
    (found,) = (event for event in events if event.type == kind)
    return found


def assert_near(count, trials, chance):
    """Within 4.5 standard errors, and exactly right for what is certain or impossible."""
    chance = min(1.0, max(0.0, float(chance)))
    slack = 4.5 * math.sqrt(trials * chance * (1 - chance)) + (2 if 1e-12 < chance < 1 - 1e-12 else 1e-3)
    assert abs(count - trials * chance) <= slack, f"{count} of {trials}, against a chance of {chance}"
