"""The list of saved games, or of campaigns."""

import time
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from pathlib import Path

from pygame import FRect

from skirmish.battle.replays.files import is_replay, load_replay
from skirmish.battle.story.ending import verdict
from skirmish.campaign.bookmarks import read_bookmark
from skirmish.campaign.saves import is_campaign, open_save
from skirmish.errors import SkirmishError
from skirmish.tabletop.saves import FOUNDING, bookmarks_folder, campaigns_folder, games_folder
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas
from skirmish.words import count, listing

ROW = 50


def saved_games(recent: list[Path]) -> list[Path]:
    return _newest_first([*games_folder().glob("*.json"), *filter(is_replay, recent)])


def saved_campaigns(recent: list[Path]) -> list[Path]:
    """With any in the current folder, and any that are still being founded."""
    elsewhere = filter(is_campaign, [*Path().glob("*.db"), *recent])
    return _newest_first([*campaigns_folder().glob("*.db"), *bookmarks_folder().glob(f"*{FOUNDING}"), *elsewhere])


def _newest_first(paths: Iterable[Path]) -> list[Path]:
    return sorted(dict.fromkeys(path.absolute() for path in paths), key=_changed, reverse=True)


@lru_cache(maxsize=512)
def _about(path: Path, _changed: float) -> tuple[str, str, bool]:
    """Its title, how it stands, and whether it is unfinished."""
    try:
        if path.suffix == FOUNDING:
            answers = (answer for _, answer in read_bookmark(path).answers if not answer.endswith("again"))
            return "A new campaign", f"Still being set up. {'; '.join(answers)}", True
        if is_campaign(path):
            with open_save(path) as save:
                now = save.state
            return now.hero.name, f"{now.tracks[0].name}. Day {now.day}, {count(now.scenes, 'scene')}.", True
        replay = load_replay(path)
    except SkirmishError as error:
        return path.name, f"It cannot be opened: {str(error).removeprefix(f'{path}: ')}", False
    position = replay.position
    state = verdict(position.result) if position.result else f"Round {position.round}, {position.to_act} to act"
    led = f"You led {listing(replay.players, 'and')}. " if replay.players else ""
    return replay.scenario.name, f"{led}{state}.", not position.result


def about(path: Path) -> tuple[str, str, bool]:
    return _about(path, _changed(path))


def _changed(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0.0


def draw_games(canvas: Canvas, room: FRect, paths: list[Path], open_game: Callable[[Path], object]) -> None:
    for place, path in enumerate(paths):
        box = FRect(room.left, room.top + place * ROW, room.width, ROW - 6)
        title, state, unfinished = about(path)
        canvas.panel(box, theme.PANEL, 8, theme.GOLD if canvas.hovering(box) else None)
        canvas.hotspot(path.name, box, partial(open_game, path))
        canvas.text(title, box.left + 14, box.centery, 15, bold=True, width=290)
        canvas.text(
            state, box.left + 320, box.centery, 14, theme.INK if unfinished else theme.FAINT, width=box.width - 600
        )
        when = time.strftime("%d %b %Y, %H:%M", time.localtime(_changed(path)))
        canvas.text(when, box.right - 124, box.centery, 12, theme.FAINT, anchor="midright")
        button = FRect(box.right - 108, box.top + 7, 100, 30)
        canvas.button("Continue" if unfinished else "Look back", button, partial(open_game, path), unfinished)
