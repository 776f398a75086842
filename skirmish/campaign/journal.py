"""The campaign as a Markdown journal, with each battle's turning point and its replay."""

import itertools
import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

from skirmish.battle.replays.files import Replay
from skirmish.campaign.consequences import warband_side
from skirmish.campaign.saves import Save, Step
from skirmish.campaign.status import cast_lines, in_tree_order, party_lines, roll_call, track_state
from skirmish.errors import SkirmishError
from skirmish.files import write_text
from skirmish.outputs import record
from skirmish.solo.scar import FULL
from skirmish.words import printable

DRAWING_UP = "drawing up the battle"
QUIET = "choosing who goes"
_RECAPPED = 3


def _plain(text: str) -> str:
    """Text that Markdown will show as it is."""
    text = printable(text).replace("\n", " ").replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    text = re.sub(r"[\\`*_\[\]|~$#]", lambda found: "\\" + found[0], text)
    return re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", text)


def told(save: Save) -> list[Step]:
    """The steps of the story. Choosing who goes is not one, nor is drawing up a battle that was never fought."""
    steps = list(save.steps())
    fought = {step.state.scenes for step in steps if step.replay}
    drawn = {
        step.state.scenes: step for step in steps if step.title.startswith(DRAWING_UP) and step.state.scenes in fought
    }
    return [
        s for s in steps if s.title != QUIET and (not s.title.startswith(DRAWING_UP) or drawn.get(s.state.scenes) is s)
    ]


def recap(save: Save) -> list[str]:
    """The last few scenes, each with how it ended."""
    lines: list[str] = []
    ending = "It is still under way."
    for step in itertools.islice(save.latest(), 200):
        ending = next((line for line in step.story if line.startswith("The scene ends")), ending)
        if step.heading and step.state.scene and len(lines) < _RECAPPED:
            lines.insert(0, f"{step.heading}, against: {step.state.scene.conflict}. {ending}")
    return ["Previously:", *(f"  {line}" for line in lines)] if lines else []


def _folder_of(journal: Path) -> Path:
    return journal.with_name(f"{journal.stem}-battles")


def battle_files(save: Save, journal: Path) -> list[Path]:
    """What is written beside the journal."""
    scenes = dict.fromkeys(step.state.scenes for step in save.steps() if step.replay)
    return [_folder_of(journal) / f"scene-{scene}{suffix}" for scene in scenes for suffix in (".png", ".json")]


def write_journal(save: Save, path: Path, draw: Callable[[Replay, Path, int], None], ascii_only: bool = False) -> None:
    """`draw` writes the picture of a battle at one of its events."""
    state, folder = save.state, _folder_of(path)
    blocks = [f"# {_plain(state.hero.name)}: {_plain(state.tracks[0].name)}"]
    for step in told(save):
        blocks += [f"## {_plain(step.heading)}"] if step.heading else []
        if step.replay:
            try:
                folder.mkdir(exist_ok=True)
            except OSError as error:
                raise SkirmishError(f"cannot make the folder {folder}: {error.strerror}") from None
            name = f"scene-{step.state.scenes}"
            from skirmish.campaign.battles.report import turning_moment  # this loads the engine

            event, caption = turning_moment(step.replay, warband_side(step.replay.scenario))
            draw(step.replay, folder / f"{name}.png", event)
            record(folder / f"{name}.png")
            step.replay.save(folder / f"{name}.json")
            record(folder / f"{name}.json")
            link = f"{quote(folder.name, errors='replace')}/{name}"
            blocks += [
                f"![The battle of scene {step.state.scenes}]({link}.png)",
                f"*{_plain(caption)}* [Its replay]({link}.json)",
            ]
        lines = list(map(_plain, step.story))
        blocks.append(f"> {lines[0]}" if step.title == "a note" and lines else "  \n".join(lines))
    tracks = [(depth, state.tracks[place]) for place, depth in in_tree_order(state)]
    listed = [
        f"{'  ' * depth}- {_plain(track.name)}: {track.score} of {FULL} ({track_state(track, ascii_only)})"
        for depth, track in tracks
    ]
    blocks += [
        "## How things stand",
        "  \n".join(map(_plain, party_lines(state) + roll_call(state))),
        "\n".join(listed),
    ]
    if state.lost:
        blocks += ["## The lost", "\n".join(f"- {_plain(each.name)} {_plain(each.about)}." for each in state.lost)]
    if state.cast:
        blocks += ["## The cast", "\n".join(f"- {_plain(line)}" for line in cast_lines(state))]
    write_text(path, "\n\n".join(blocks) + "\n")
