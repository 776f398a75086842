"""Another commit of Skirmish, in a process of its own, for `bench.py` and `fair_prices.py` to measure against."""

import json
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Callable
from pathlib import Path


def battles_a_second(path: str, commander: str, battles: int, seed: int) -> float:
    """On one core, through the public API, so that both versions run this same code."""
    import skirmish

    changes = {f"{force.name}.commander": commander for force in skirmish.load(path).forces}
    return battles / skirmish.simulate(skirmish.load(path, changes), battles, seed=seed, workers=1, drill=False).seconds


def frames_a_second(path: str) -> float:
    """The first 50 seconds of a battle at 1920×1080, with no chart being worked out."""
    import skirmish
    from skirmish.tabletop.screens.battle.game import Game
    from skirmish.tabletop.screens.battle.screen import BattleScreen
    from skirmish.tabletop.window import Window

    battle, window = skirmish.Battle(skirmish.load(path), 1), Window((1920, 1080))
    battle.finish()
    window.screen = screen = BattleScreen(window, Game(skirmish.Replay(battle.scenario, 1, 0, battle.events)))
    screen.chances.stop()
    while screen.game.busy:
        window.frame(0)
    start = time.perf_counter()
    for _ in range(3000):
        window.frame(1 / 60)
    return 3000 / (time.perf_counter() - start)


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

    def rate(self, measure: Callable[..., float], *arguments: object) -> float:
        """What one of the functions above gives there."""
        assert self.process.stdout
        print(json.dumps([measure.__name__, *arguments]), file=self.process.stdin, flush=True)
        return float(self.process.stdout.readline())


if __name__ == "__main__":
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        print(globals()[name](*arguments), flush=True)
