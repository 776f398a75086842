"""The guided first game: a small battle, and one line of advice for whatever the player has to do next."""

from typing import TYPE_CHECKING

from skirmish.battle.replays.files import Replay
from skirmish.engine.data import events as e
from skirmish.files import bundled
from skirmish.scenario.files.loading import load

if TYPE_CHECKING:
    from skirmish.tabletop.screens.battle.screen import BattleScreen

_SEED = 3


def first_game() -> Replay:
    scenario = load(bundled("assets") / "first-game.toml")
    return Replay(scenario, _SEED, 0, (), (scenario.forces[0].name,))


def advice(screen: "BattleScreen") -> str:
    game, draft, moment = screen.game, screen.player.orders.draft, screen.moment
    own = {name for name, each in screen.view.fielded.items() if each.side == 0}
    done = [event for event in game.events if getattr(event, "unit", None) in own]
    has = {kind: any(isinstance(event, kind) for event in done) for kind in (e.Activation, e.Shot, e.Bout)}
    if moment.position.result:
        return "That is the whole game. The chart below shows where it turned. Go back for a real battle."
    if isinstance(moment.event, e.Shot):
        return "Watch the dice on the right. Each defence die cancels every attack die of its face."
    if isinstance(moment.event, e.Bout):
        return "In melee both sides roll at once, and a face that both show is cancelled."
    if not screen.may_order:
        return "The sides take turns, one unit at a time."
    if draft is None and not has[e.Activation]:
        return "Step 1 of 4. Click your Archers, who have a gold ring."
    if draft is None:
        return "Click another ringed unit. Point at an enemy first to see how far it can reach."
    if draft.action.kind == "withdraw":
        return "This unit is in contact. Click its enemy to fight, or the ground to withdraw."
    shoots = screen.player.orders.guns(draft.action.unit)
    if shoots and not has[e.Shot] and not draft.action.path:
        return "Step 2 of 4. Click the white ground to move, or drag the unit there. Amber is a run, with no shot."
    if shoots and not has[e.Shot]:
        return "Step 3 of 4. Point at an enemy to see the odds, and click it to shoot. Z takes a move back."
    if not shoots and not has[e.Bout]:
        return "Step 4 of 4. Click an enemy to charge it. If none is in reach, move towards the flag and press Done."
    return "Now play on. The flag scores each round for a force that is alone beside it."
