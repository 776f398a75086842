import io
import sys

import pytest
from scripts import NEW


@pytest.fixture
def run(cli, monkeypatch):
    """Run a campaign command on c.db. The script's lines are parted by bars."""

    def run(command, script="", *arguments):
        monkeypatch.setattr(sys, "stdin", io.StringIO(script.replace("|", "\n") + "\n"))
        return cli("campaign", command, "c.db", *arguments)

    assert run("new", NEW, "--seed", 1).code == 0
    return run
