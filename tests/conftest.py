import gc
import os
import random
import tempfile

import pytest
from hypothesis import settings

# The whole suite runs on an engine with bounds checks, so that a stray index fails a test.
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
os.environ["SDL_VIDEODRIVER"] = os.environ["SDL_AUDIODRIVER"] = "dummy"
os.environ["OPENBLAS_NUM_THREADS"] = "1"
os.environ["SKIRMISH_GAMES"] = tempfile.mkdtemp(prefix="skirmish-games-")
os.environ["SKIRMISH_DOCUMENTS"] = tempfile.mkdtemp(prefix="skirmish-documents-")
os.environ["SKIRMISH_TABLES"] = tempfile.mkdtemp(prefix="skirmish-tables-")
os.environ["SKIRMISH_OUTPUTS"] = tempfile.mkdtemp(prefix="skirmish-outputs-")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_sessionstart(session):
    """Compile once, before any workers start."""
    from skirmish.battle.running import warm_up

    warm_up()


def pytest_collection_finish(session):
    """What is loaded by now lasts the whole run, so the collector need not keep looking through it."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def fresh_seeds_repeat(monkeypatch):
    monkeypatch.setattr("skirmish.battle.seeds.secrets.randbelow", random.Random(0).randrange)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """A drill takes seconds, so only a test that is marked `drilled` gets one without asking."""
    from skirmish.lab.running import scheduler

    scheduler.DRILLED = bool(item.get_closest_marker("drilled"))


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run a command in an empty folder, and give its exit code, stdout and stderr."""
    from helpers import Ran

    from skirmish.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        return Ran(code, *capsys.readouterr())

    return run
