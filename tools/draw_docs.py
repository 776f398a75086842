"""Draw the pictures in docs/ afresh: python3 tools/draw_docs.py"""

import math
import os
import shutil
import tempfile
from pathlib import Path

import pygame
from matplotlib.figure import Figure
from PIL import Image

from skirmish import Battle, Replay, load, shot_odds
from skirmish.cli import main
from skirmish.lab.reports.plots.figures import BLUE, RED, save
from skirmish.odds.shots import mean
from skirmish.scenario.looks import FIGURES
from skirmish.tabletop.art import figures
from skirmish.tabletop.export import Studio
from skirmish.tabletop.screens.campaign.screen import CampaignScreen
from skirmish.tabletop.screens.campaign.warband import WarbandScreen
from skirmish.tabletop.table.director import Director
from skirmish.tabletop.table.moment import agility_rolls
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas
from skirmish.tabletop.window import Window

PICTURES = Path(__file__).parent.parent / "docs" / "pictures"
SAGA = PICTURES.parent.parent / "tests" / "fixtures" / "campaign-3.db"
COMMANDS = {
    "shot.png": "odds shot --attack 6 --defence 3 --miniatures 5 --plot",
    "table.png": "odds table --plot",
}


def surprises(figure: Figure) -> None:
    figure.set_size_inches(10, 3.3)
    landed, casualties, even = figure.subplots(1, 3)
    agilities, pools = range(1, 7), range(1, 11)
    shots = [shot_odds(6, 3, agility=agility, miniatures=5) for agility in agilities]
    landed.plot(agilities, [mean(shot.landed) for shot in shots], "o-", color=BLUE)
    landed.set(title="More Agility, more hits", xlabel="Agility", ylabel="Mean hits landed", xticks=agilities)
    casualties.plot(agilities, [mean(shot.casualties) for shot in shots], "o-", color=RED)
    casualties.set(title="But not always more dead", xlabel="Agility", ylabel="Mean casualties", xticks=agilities)
    even.plot(pools, [mean(shot_odds(dice, dice).hits) for dice in pools], "o-", color=BLUE)
    even.set(title="Big even fights score less", xlabel="Dice on each side", ylabel="Mean dice left", xticks=pools)


def figure_chart() -> None:
    rows = math.ceil(len(FIGURES) / 11)
    canvas = Canvas(pygame.Surface((1280, 720)))
    canvas.surface.fill(theme.PANEL)
    for place, name in enumerate(FIGURES):
        x, y = 65 + 115 * (place % 11), 52 + 118 * (place // 11)
        canvas.blit(figures.figure(name, (61, 120, 201), 84), x, y)
        canvas.text(name, x, y + 52, 14, anchor="center")
    pygame.image.save(canvas.surface.subsurface(0, 0, 1280, 118 * rows + 4), PICTURES / "figures.png")


def animation() -> None:
    """The liveliest few seconds of a battle, as the window shows them."""
    battle = Battle(load("crossroads"), 12)
    battle.finish()
    studio = Studio(Replay(battle.scenario, 12, 0, battle.events), (880, 495))
    beats, director, frames = studio.timeline.beats, Director(studio.view), []

    def liveliness(start: float) -> float:
        events = [beat.event for beat in beats if start <= beat.start and beat.end <= start + 10]
        return sum(roll.hits for event in events for _, roll in agility_rolls(event)) * len(set(map(type, events)))

    start = max((entry.start for entry in studio.timeline.log), key=liveliness)
    for frame in range(120):
        frames.append(studio.picture(now := start + frame / 12))
        director.follow(studio.timeline.moment(now).scene, 1 / 12)
    palette = frames[60].quantize(127, Image.Quantize.MAXCOVERAGE, kmeans=1)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(PICTURES / "tabletop.gif", save_all=True, append_images=rest, duration=80, loop=0)


def campaign() -> None:
    with tempfile.TemporaryDirectory() as folder:
        window = Window((1280, 720))
        window.screen = screen = CampaignScreen(window, Path(shutil.copy(SAGA, folder)))
        while screen.runner.busy:
            window.frame(0)
        window.frame(0)
        pygame.image.save(window.canvas.surface, PICTURES / "campaign.png")
        window.push(WarbandScreen(window, screen.runner))
        window.frame(0)
        pygame.image.save(window.canvas.surface, PICTURES / "warband.png")
        screen.stop()


if __name__ == "__main__":
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    PICTURES.mkdir(exist_ok=True)
    save(surprises, PICTURES / "surprises.png")
    animation()
    campaign()
    figure_chart()
    for name, command in COMMANDS.items():
        assert main([*command.split(), str(PICTURES / name)]) == 0
