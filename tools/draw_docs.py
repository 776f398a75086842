"""Draw the pictures in docs/ afresh: python3 tools/draw_docs.py"""

from pathlib import Path

from matplotlib.figure import Figure

from skirmish import shot_odds
from skirmish.cli import main
from skirmish.lab.reports.plots.figures import BLUE, RED, save
from skirmish.odds.shots import mean

PICTURES = Path(__file__).parent.parent / "docs" / "pictures"
COMMANDS = {
    "tabletop.png": "watch crossroads --seed 12 --moment best --export",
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


if __name__ == "__main__":
    PICTURES.mkdir(exist_ok=True)
    save(surprises, PICTURES / "surprises.png")
    for name, command in COMMANDS.items():
        assert main([*command.split(), str(PICTURES / name)]) == 0
