"""A battle as a GIF or a PNG, drawn with no display."""

import itertools
from collections.abc import Callable
from pathlib import Path

import pygame
from PIL import Image

from skirmish.battle.replays.files import Replay
from skirmish.engine.data import events as e
from skirmish.files import replacing
from skirmish.tabletop.screens.battle.layout import Layout, subtitle
from skirmish.tabletop.screens.battle.panels import bars
from skirmish.tabletop.screens.battle.panels.dice_tray import draw_tray
from skirmish.tabletop.screens.battle.timeline import Beat, Timeline
from skirmish.tabletop.table import overlays
from skirmish.tabletop.table.effects import jolts
from skirmish.tabletop.table.moment import agility_rolls
from skirmish.tabletop.table.view import TableView
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas

_MOST_FRAMES = 400
_GIF_PACE = 0.9  # of the window's own


class Studio:
    def __init__(self, replay: Replay, size: tuple[int, int]) -> None:
        self.replay, self.view, self.timeline = replay, TableView(replay.scenario), Timeline(replay.scenario)
        self.timeline.show(replay.events)
        self.surface = pygame.Surface(size)

    def picture(self, time: float) -> Image.Image:
        canvas, view, moment = Canvas(self.surface), self.view, self.timeline.moment(time)
        layout = Layout(canvas.area, controls=0)
        self.surface.fill(theme.BACKDROP)
        bars.draw_score_bar(
            canvas, layout.score_bar, view, moment.position, subtitle(view.scenario, self.replay.players)
        )
        view.draw(
            canvas, layout.table, moment, over=lambda: overlays.draw_event(canvas, view, moment), jolts=jolts(moment)
        )
        draw_tray(canvas, layout.tray, view, moment)
        bars.draw_log(canvas, layout.log, view, self.timeline, moment.lines)
        canvas.text(moment.caption, 12, layout.caption.centery, width=layout.caption.width - 24)
        return Image.frombytes("RGB", self.surface.size, pygame.image.tobytes(self.surface, "RGB"))


def export_png(replay: Replay, path: Path, moment: str | int = "end") -> None:
    """`moment` is start, end, an event's place, or best: the shot or bout that lands most hits."""
    studio = Studio(replay, (1600, 900))
    time = 0.0 if moment == "start" else studio.timeline.length
    if isinstance(moment, int):
        time = studio.timeline.beats[moment].end - 0.01
    elif moment == "best":
        time = max(studio.timeline.beats, key=_drama).end - 0.01
    with replacing(path) as draft:
        studio.picture(time).save(draft, "PNG")


def _drama(beat: Beat) -> float:
    hits = sum(roll.hits for _, roll in agility_rolls(beat.event))
    shows_the_rules = isinstance(beat.event, e.Shot) and beat.event.defence.cover and beat.event.defence.range
    return hits * (3 if shows_the_rules else 1)


def _frame_times(timeline: Timeline) -> list[float]:
    """The start of each stage, and several times in each move. A long battle is thinned to each event's end."""
    times = [0.0]
    for beat in timeline.beats:
        steps = [beat.stages[0] / 4] * 4 if isinstance(beat.event, e.Move) else beat.stages
        times += [
            beat.start + end - 0.001 for end, step in zip(itertools.accumulate(steps), steps, strict=True) if step
        ]
    if len(times) > 2 * _MOST_FRAMES:
        times = [
            0.0,
            *(
                beat.end - 0.001
                for beat in timeline.beats
                if isinstance(beat.event, e.Move | e.Shot | e.Bout | e.Arrival)
            ),
        ]
    return [*times[:: -(-len(times) // _MOST_FRAMES)], timeline.length]


def export_gif(replay: Replay, path: Path, on_frame: Callable[[int, int], None] = lambda done, planned: None) -> None:
    studio = Studio(replay, (1024, 576))
    times = _frame_times(studio.timeline)
    # One palette for all frames keeps the table from flickering, and lets each frame store only what changed.
    samples = Image.new("RGB", (1024, 576 * 4))
    for place in range(4):
        samples.paste(studio.picture(times[len(times) * place // 4]), (0, 576 * place))
    palette = samples.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)
    frames = []
    for time in times:
        frames.append(studio.picture(time).quantize(palette=palette, dither=Image.Dither.NONE))
        on_frame(len(frames), len(times))
    waits = [
        max(40, min(1200, round((end - start) * 1000 * _GIF_PACE, -1))) for start, end in itertools.pairwise(times)
    ]
    with replacing(path) as draft:
        frames[0].save(
            draft,
            "GIF",
            save_all=True,
            append_images=frames[1:],
            duration=[1000, *waits[:-1], 4000],
            loop=0,
            optimize=False,
        )
