"""The manual's examples run, and its links lead somewhere.

In a `console` block each `$` line is run, and the lines under it must be among what it prints. A block with a file name
after its language is written to that file or sheet first. Commands that open a window are only parsed.
"""

import doctest
import io
import re
import shlex
import shutil
import sys

import pytest
from games import write_sheet
from helpers import ROOT, program

import skirmish
from skirmish.cli import _app

PAGES = pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)


@PAGES
def test_examples(cli, tmp_path, monkeypatch, page):
    text = page.read_text(encoding="utf-8")
    for language, file, body in re.findall(r"^```(\w*) ?(\S*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        if "#" in file:
            write_sheet(tmp_path / file.partition("#")[0], file.partition("#")[2], body)
        elif file and language != "diff":
            (tmp_path / file).write_text(body, encoding="utf-8")
        for example in re.split(r"^\$ ", body, flags=re.MULTILINE)[1:] if language == "console" else ():
            command, *expected = example.splitlines()
            command, _, script = command.partition(" < ")
            monkeypatch.setattr(sys, "stdin", io.StringIO((tmp_path / script).read_text() if script else ""))
            ran = cli(*shlex.split(command)[1:])
            assert ran.code == 0, (command, ran.err)
            assert not set(expected) - {line.rstrip() for line in ran.out.splitlines()}, ran.out
    assert not doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed


@PAGES
def test_commands_that_are_not_run_can_be_parsed(page):
    text = page.read_text(encoding="utf-8")
    in_the_readme = re.findall(r"`skirmish ([^`]+)`", text) if page.name == "README.md" else []
    for command in [*re.findall(r"^skirmish (.+)", text, re.MULTILINE), *in_the_readme]:
        assert _app().parse_args(shlex.split(command, comments=True), exit_on_error=False)


@PAGES
def test_links(page):
    for file, heading in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        assert (target := page.parent / file).is_file()
        assert not heading or f"# {heading.replace('-', ' ')}\n" in target.read_text(encoding="utf-8").lower()


def test_the_whole_public_api_is_documented():
    text = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    for module in (skirmish, skirmish.solo):
        assert [
            name for name in module.__all__ if not (getattr(module, name) and re.search(rf"\b{name}\b", text))
        ] == []


def test_the_recipe_for_a_new_key_gives_the_same_dice_in_a_battle_and_in_the_odds(tmp_path):
    shutil.copytree(ROOT / "skirmish", tmp_path / "skirmish")
    shutil.copytree(ROOT / "assets", tmp_path / "assets", ignore=shutil.ignore_patterns("drills", "textures"))
    text = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    steps = re.findall(r"^```diff (\S+)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    for file, body in steps:
        old, new = ("\n".join(line[1:] for line in body.splitlines() if line[0] != sign) for sign in "+-")
        source = (tmp_path / file).read_text(encoding="utf-8")
        assert source.count(old) == 1
        (tmp_path / file).write_text(source.replace(old, new), encoding="utf-8")
    (tmp_path / "a.toml").write_text(
        'rounds = 1\n[[forces]]\ncommander = "rush"\nunits = [{ name = "A", attack = 5, move = 0, at = [9, 9] }]\n'
        '[[forces]]\ncommander = "rush"\nunits = [{ name = "B", defence = 2, steady = true, move = 0, at = [9, 12] }]'
    )
    there = {"cwd": tmp_path, "PYTHONPATH": str(tmp_path), "NUMBA_DISABLE_JIT": "1"}
    (shot,) = (each for each in program("run", "a.toml", "--json", **there).json["events"] if each["type"] == "shot")
    odds = program("odds", "shot", "a.toml:Red.A", "a.toml:Blue.B", "--json", **there).json
    assert (len(steps), len(shot["defence_dice"]), odds["defence_dice"]) == (3, 3, 3)
