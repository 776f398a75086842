"""Another commit of Skirmish, in a process of its own, for `bench.py` and `fair_prices.py` to measure against."""

import json
import subprocess
import sys
import tempfile
import venv
from pathlib import Path


def battles_a_second(path: str, commander: str, battles: int, seed: int) -> float:
    """On one core, through the public API, so that both versions run this same code."""
    import skirmish

    changes = {f"{force.name}.commander": commander for force in skirmish.load(path).forces}
    return battles / skirmish.simulate(skirmish.load(path, changes), battles, seed=seed, workers=1, drill=False).seconds


def installed(revision: str) -> Path:
    """The Python of an environment that has a commit, a tag or a branch."""
    from environment import PROGRAMS, PYTHON, ROOT

    lookup = ["git", "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}"]
    commit = subprocess.run(lookup, cwd=ROOT, capture_output=True, text=True, check=False).stdout.strip()
    if not commit:
        sys.exit(f"There is no commit {revision} in this repository.")
    home = Path(tempfile.gettempdir()) / f"skirmish-baseline-{commit}"
    python = home / PROGRAMS.name / PYTHON.name
    if not (home / "ready").exists():
        venv.create(home, clear=True, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "-q", f"git+{ROOT.as_uri()}@{commit}"], check=True)
        (home / "ready").touch()
    return python


class Baseline:
    def __init__(self, revision: str) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([installed(revision), "-I", __file__], stdin=pipe, stdout=pipe, text=True)

    def battles_a_second(self, path: str, commander: str, battles: int, seed: int) -> float:
        assert self.process.stdout
        print(json.dumps([path, commander, battles, seed]), file=self.process.stdin, flush=True)
        return float(self.process.stdout.readline())


if __name__ == "__main__":
    for line in sys.stdin:
        print(battles_a_second(*json.loads(line)), flush=True)
