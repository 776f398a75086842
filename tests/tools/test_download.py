"""The parts of the download that can be tried without making one."""

import re
import sys
import tomllib
from pathlib import Path

import pytest
from bundling import manual, runtime
from helpers import ROOT
from packaging.requirements import Requirement

from skirmish import files, launcher


def test_every_link_and_picture_in_the_html_manual_leads_somewhere(tmp_path):
    manual.write_manual(tmp_path)
    pages = {page: page.read_text(encoding="utf-8") for page in tmp_path.rglob("*.html")}
    links = [(page, link) for page, text in pages.items() for link in re.findall(r'(?:href|src)="(?!http)(.+?)"', text)]
    assert len(links) > 100
    for page, link in links:
        file, _, heading = link.partition("#")
        target = (page.parent / file).resolve() if file else page
        assert target.is_file() and (not heading or f'id="{heading}"' in pages[target]), (page.name, link)


def test_the_lock_meets_every_dependency():
    locked = dict(re.findall(r"^([\w-]+)==(\S+)", runtime.LOCK.read_text(), re.MULTILINE))
    for wanted in map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]):
        assert locked[wanted.name.replace("_", "-")] in wanted.specifier, wanted


def test_nothing_is_saved_inside_the_download(cli, tmp_path, monkeypatch):
    (tmp_path / "Skirmish" / "python").mkdir(parents=True)
    real = files.bundled
    monkeypatch.setattr(files, "bundled", lambda name: tmp_path if name == "machine-code" else real(name))
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "Skirmish" / "python"))
    for command in (("new",), ("campaign", "new"), ("batch", "bridge", "-n", 5, "--store"), ("sheet", "bridge")):
        ran = cli(*command, "Skirmish/mine." + {"new": "toml", "sheet": "html"}.get(command[0], "db"))
        assert ran.code == 2 and "own folder" in ran.err, command
    assert len([*(tmp_path / "Skirmish").iterdir()]) == 1 and cli("new", "mine.toml").code == 0


@pytest.mark.parametrize("words", [[], ["run", "nothing.toml"]])
def test_with_no_terminal_a_failure_is_shown_and_logged(tmp_path, monkeypatch, words):
    shown = []
    monkeypatch.setattr("platformdirs.user_log_path", lambda *_, **__: tmp_path)
    monkeypatch.setattr("faulthandler.enable", lambda file: None)
    monkeypatch.setattr("skirmish.tabletop.window.Window.run", lambda window: Path("/no/nothing.toml").stat())
    monkeypatch.setattr(launcher, "_show", shown.append)
    for name, value in {"argv": ["skirmish", *words], "stdout": None, "stderr": None}.items():
        monkeypatch.setattr(sys, name, value)
    assert launcher.main() == 2
    assert "nothing.toml" in shown[0] and "skirmish.log" in shown[0]
    assert "nothing.toml" in (tmp_path / "skirmish.log").read_text()
