"""`tools/run.py`, with pip and Windows played by stand-ins."""

import errno
import os
import shutil
import signal
import subprocess
import sys
import venv

import environment
import pytest
from helpers import ROOT

pytestmark = pytest.mark.skipif(os.name == "nt", reason="these tests send POSIX signals, and link to Python")

SLOW_TO_SAVE = """
import sys, time
def main():
    try:
        print(ascii(sys.argv[1:]), flush=True)
        time.sleep(30 * ("wait" in sys.argv))
    except KeyboardInterrupt:
        time.sleep(0.5)
        print("saved")
        return 130
"""


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """A folder with an awkward name, a stand-in for Skirmish, and an environment that has no link to it."""
    root = tmp_path / "José Ábel's"
    (root / "skirmish").mkdir(parents=True)
    (root / "skirmish/__init__.py").touch()
    (root / "skirmish/cli.py").write_text(SLOW_TO_SAVE)
    (root / "pyproject.toml").touch()
    shutil.copytree(ROOT / "tools", root / "tools")
    monkeypatch.setattr(environment, "ROOT", root)
    monkeypatch.setattr(environment, "FOLDER", root / ".venv")
    monkeypatch.setattr(environment, "PYTHON", root / ".venv/bin/python")
    monkeypatch.delenv("PYTHONPATH", raising=False)
    create = venv.create
    monkeypatch.setattr(venv, "create", lambda folder, **_: create(folder, symlinks=True))
    return root


def install(monkeypatch, says="", does=lambda: None):
    def pip(command, **_):
        does()
        return subprocess.CompletedProcess(command, int(bool(says)), "", says)

    with monkeypatch.context() as patch:
        patch.setattr(subprocess, "run", pip)
        environment.prepare()


def test_it_runs_with_no_link_to_its_folder(checkout, monkeypatch, tmp_path):
    install(monkeypatch)
    printed = subprocess.check_output([sys.executable, checkout / "tools/run.py", "-c", "é b"], cwd=tmp_path, text=True)
    assert printed == "['-c', '\\xe9 b']\n"


def test_the_link_reads_alike_in_every_code_page(checkout, monkeypatch, tmp_path):
    def link():
        return next(checkout.glob(".venv/lib/*/site-packages")) / "_editable_impl_skirmish.pth"

    install(monkeypatch, does=lambda: link().write_text(str(checkout), encoding="utf-8"))
    assert link().read_bytes().isascii()
    subprocess.run([environment.PYTHON, "-c", "import skirmish.cli"], cwd=tmp_path, check=True)


def test_on_windows_ctrl_c_leaves_the_child_time_to_save(checkout, monkeypatch):
    install(monkeypatch)
    script = "import environment; environment._WINDOWS = True; environment.hand_over('wait')"
    with subprocess.Popen(
        [sys.executable, "-c", script],
        cwd=checkout / "tools",
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        process.stdout.readline()
        os.killpg(process.pid, signal.SIGINT)  # as a console does
        assert (process.stdout.read(), process.wait()) == ("saved\n", 130)


@pytest.mark.parametrize(
    ("says", "cause"),
    [
        ("Retrying after NewConnectionError\nERROR: No matching distribution found for attrs", "internet"),
        ("ERROR: No matching distribution found for numba>=0.62", "no ready-made build for Python 3."),
        ("ERROR: Failed building wheel for llvmlite", "no ready-made build"),
        ("OSError: [Errno 28] No space left on device", "disk is full"),
        ("[WinError 5] Access is denied", "cannot be written"),
        ("HINT: this system does not have Windows Long Path support enabled", "too long"),
        ("connection broken by SSLError CERTIFICATE_VERIFY_FAILED\nNo matching distribution", "certificate"),
        ("ERROR: something new", "reason is above"),
    ],
)
def test_a_failed_install_names_its_cause(checkout, monkeypatch, says, cause):
    with pytest.raises(SystemExit) as stop:
        install(monkeypatch, says)
    *shown, verdict = str(stop.value).splitlines()
    assert shown == says.splitlines() and cause in verdict and ("internet" in verdict) == (cause == "internet")
    assert not list(checkout.glob(".venv/installed-*"))


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (PermissionError(errno.EACCES, "Permission denied"), "cannot be written"),
        (subprocess.CalledProcessError(1, "ensurepip", b"No module named ensurepip"), "apt install"),
        (KeyboardInterrupt(), "130"),
    ],
)
def test_only_a_missing_pip_is_blamed_on_debian(checkout, monkeypatch, error, cause):
    def create(*arguments, **options):
        raise error

    monkeypatch.setattr(venv, "create", create)
    with pytest.raises(SystemExit) as stop:
        environment.prepare()
    assert cause in str(stop.value) and ("apt" in str(stop.value)) == (cause == "apt install")
