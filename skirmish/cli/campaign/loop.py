"""The terminal loop of `skirmish campaign play`."""

from skirmish.campaign.journal import recap
from skirmish.campaign.saves import Save
from skirmish.campaign.steps.commands import obey
from skirmish.campaign.steps.scenes import ACTIONS
from skirmish.campaign.steps.session import Session
from skirmish.cli.campaign.console import Console, status_text
from skirmish.solo.tables import Tables


def play(save: Save, tables: Tables, real_dice: bool) -> None:
    console = Console()
    session = Session(save, tables, real_dice, scripted=not console.live)
    console.say(*status_text(save.state), "", *(previously := recap(save)), *[""] * bool(previously))
    console.say(
        f"{ACTIONS if save.state.scene else '`jobs` shows what is on offer today.'} `help` lists all the commands."
    )
    while True:
        console.say("")
        try:
            line = console.command("action> " if save.state.scene else "> ").removeprefix("/")
        except EOFError:
            break
        if line and not console.run(obey(session, line)):
            break
    console.say(f"Every step is saved in {save.path}.")
