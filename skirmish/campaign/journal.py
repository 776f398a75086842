"""The campaign as a Markdown journal, with a picture and a replay of each battle."""

import re
import zlib
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

from skirmish.battle.replays.files import Replay
from skirmish.campaign.saves import Save
from skirmish.campaign.status import in_tree_order, party_lines, track_state
from skirmish.errors import SkirmishError
from skirmish.files import write_text
from skirmish.solo.scar import FULL
from skirmish.words import printable


def _plain(text: str) -> str:
    """Text that Markdown will show as it is."""
    text = printable(text).replace("\n", " ").replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    text = re.sub(r"[\\`*_\[\]|~$#]", lambda found: "\\" + found[0], text)
    return re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", text)


def write_journal(save: Save, path: Path, draw: Callable[[Replay, Path], None], ascii_only: bool = False) -> None:
    """`draw` writes the picture of a battle."""
    start = next(save.steps())
    campaign = f"{start.state.seed}-{zlib.crc32(ascii(start.story).encode())}"
    mark = f"<!-- The journal of Skirmish campaign {campaign}. Exporting again replaces it. -->"
    if path.is_file():
        with path.open("rb") as file:
            if not file.read(200).startswith(mark.encode()):
                raise SkirmishError(f"{path} is not this campaign's journal, and would be lost; choose another name")
    state, folder = save.state, path.with_name(f"{path.stem}-battles")
    blocks = [mark, f"# {_plain(state.hero.name)}: {_plain(state.tracks[0].name)}"]
    for step in save.steps():
        blocks += [f"## {_plain(step.heading)}"] if step.heading else []
        if step.replay:
            try:
                folder.mkdir(exist_ok=True)
            except OSError as error:
                raise SkirmishError(f"cannot make the folder {folder}: {error.strerror}") from None
            name = f"scene-{step.state.scenes}"
            draw(step.replay, folder / f"{name}.png")
            step.replay.save(folder / f"{name}.json")
            link = f"{quote(folder.name, errors='replace')}/{name}"
            blocks += [f"![The battle of scene {step.state.scenes}]({link}.png)", f"[Its replay]({link}.json)"]
        lines = list(map(_plain, step.story))
        blocks.append(f"> {lines[0]}" if step.title == "a note" and lines else "  \n".join(lines))
    tracks = [(depth, state.tracks[place]) for place, depth in in_tree_order(state)]
    listed = [
        f"{'  ' * depth}- {_plain(track.name)}: {track.score} of {FULL} ({track_state(track, ascii_only)})"
        for depth, track in tracks
    ]
    blocks += ["## How things stand", "  \n".join(map(_plain, party_lines(state))), "\n".join(listed)]
    write_text(path, "\n\n".join(blocks) + "\n")
