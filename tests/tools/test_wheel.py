"""The wheel holds all that the program needs, and works away from the checkout."""

import os
import subprocess
import sys
import zipfile

from helpers import ROOT


def test_the_wheel_works_from_another_folder(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    script = (
        "import sys; sys.path.insert(0, 'site'); import skirmish.cli; print(skirmish.cli.__file__);"
        "sys.exit(skirmish.cli.main(['watch', 'crossroads', '--export', 'table.png'])"
        " or skirmish.cli.main(['list', '--json']))"
    )
    env = os.environ | {"NUMBA_DISABLE_JIT": "1"}  # a copy in another folder would compile afresh
    command = [sys.executable, "-c", script]
    printed = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, check=True)
    assert str(ROOT) not in printed.stdout and (tmp_path / "table.png").stat().st_size > 10_000
