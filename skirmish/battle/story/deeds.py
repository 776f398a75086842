"""What a unit did, as phrases to follow its name. Each begins with its verb, as it would follow "they"."""

from collections.abc import Sequence

from skirmish.battle.position import Position
from skirmish.battle.reasons import read_reason
from skirmish.battle.story.names import Names, the
from skirmish.engine.data import events as e
from skirmish.engine.data.codes import Reason
from skirmish.words import count, listing


def going(activation: e.Activation, names: Names, is_all: bool) -> str:
    """Its purpose is told only if the move `is_all` that it did."""
    if activation.action == "withdraw":
        return "fall back"
    reason, about = read_reason(activation.reason)
    runs, enemy = activation.action == "run", names.in_reason(about)
    verb = "run" if runs else "move"
    if not is_all:
        return verb
    match reason:
        case Reason.HOLDS_OBJECTIVE:
            return f"{verb} to {the(about)}"
        case Reason.SEEKS_OBJECTIVE | Reason.SEEKS_EXIT | Reason.FETCHES_LOOT | Reason.LEAVES:
            return f"{'run' if runs else 'make'} for {the(about)}"
        case Reason.CLOSES_IN if enemy:
            return f"{'run at' if runs else 'close on'} {names.of(enemy)}"
        case Reason.BACKS_OFF if enemy:
            return f"back away from {names.of(enemy)}"
        case Reason.SPOTS if enemy:
            return f"{verb} to watch {names.of(enemy)}"
        case Reason.TAKES_COVER:
            return f"{verb} to safer ground"
        case Reason.NEAREST_ENEMY:
            return f"{'run at' if runs else 'close on'} the enemy"
        case Reason.SEEKS_SPECIAL:
            return f"{verb} up to use {about}"
    return verb


def staying(activation: e.Activation) -> str:
    reason, about = read_reason(activation.reason)
    return f"stay at {the(about)}" if reason == Reason.HOLDS_OBJECTIVE else "wait"


def attack(blows: Sequence[e.Shot | e.Bout], charging: bool, names: Names) -> str:
    first = blows[0]
    target = names.of(first.target)
    if isinstance(first, e.Shot):
        weapon = f" with {the(first.weapon)}" if first.weapon else ""
        return f"catch {target} in the blast" if first.splash else f"shoot {target}{weapon}"
    return f"{'break from' if first.parting else 'charge' if charging else 'fight'} {target}"


def toll(blows: Sequence[e.Shot | e.Bout], before: Position, names: Names) -> str:
    """What came of one attack, which is two bouts if a side strikes first. It follows the attack's phrase."""
    unit, target = blows[0].unit, blows[0].target
    hits = {
        struck: {
            r.miniature: r
            for blow in blows
            for _, who, rolls in e.strikes(blow)
            if who == struck
            for r in rolls
            if r.hits
        }
        for struck in (target, unit)
    }
    parts = _dealt(target, list(hits[target].values()), before, names)
    parts += _suffered(unit, list(hits[unit].values()), before, names, bool(parts))
    if parts:
        return f", {listing(parts, 'and')}"
    return " unhurt" if isinstance(blows[0], e.Bout) and blows[0].parting else ", in vain"


def _some(unit: str, rolls: Sequence[e.AgilityRoll], names: Names) -> str:
    """By name where they have one, and else by number."""
    own = names.units[unit].names
    named = [own[roll.miniature] for roll in rolls if roll.miniature < len(own)]
    others = len(rolls) - len(named)
    return listing([*named, f"{others} more" if named else str(others)] if others else named, "and")


def _dealt(unit: str, hits: Sequence[e.AgilityRoll], before: Position, names: Names) -> list[str]:
    if not hits:
        return []
    fallen, hurt = [r for r in hits if not r.wounds_left], [r for r in hits if r.wounds_left]
    if names.units[unit].miniatures == 1:
        lost = before.units[unit].wounds[0] - hits[0].wounds_left
        return ["dealing the killing blow" if fallen else f"dealing {count(lost, 'wound')}"]
    parts = [f"felling {_losses(unit, fallen, before, names)}"] if fallen else []
    return parts + ([f"wounding {_some(unit, hurt, names)}"] if hurt else [])


def _suffered(unit: str, hits: Sequence[e.AgilityRoll], before: Position, names: Names, too: bool) -> list[str]:
    fallen = [roll for roll in hits if not roll.wounds_left]
    if fallen and names.units[unit].miniatures == 1:
        return ["falling too" if too else "falling in the attempt"]
    parts = [f"losing {_losses(unit, fallen, before, names)}"] if fallen else []
    wounds = sum(before.units[unit].wounds[roll.miniature] - roll.wounds_left for roll in hits if roll.wounds_left)
    return parts + ([f"taking {count(wounds, 'wound')}"] if wounds else [])


def _losses(unit: str, fallen: Sequence[e.AgilityRoll], before: Position, names: Names) -> str:
    some = _some(unit, fallen, names)
    if len(fallen) < before.units[unit].living:
        return some
    if not some.isdecimal():
        return f"{some}, the last of them"
    return (
        f"all {some}"
        if len(fallen) == names.units[unit].miniatures
        else f"the last {some.replace('1', 'one') if some == '1' else some}"
    )


def changed_wounds(changes: Sequence[e.WoundChange], names: Names) -> list[str]:
    """What a special has done to one unit's miniatures."""
    lone = names.units[changes[0].unit].miniatures == 1
    fallen = sum(not each.wounds_left for each in changes)
    risen = sum(each.change == each.wounds_left > 0 for each in changes)
    lost = -sum(each.change for each in changes if each.change < 0 and each.wounds_left)
    healed = sum(each.change for each in changes if 0 < each.change < each.wounds_left)
    phrases = (
        (lost, f"take {count(lost, 'wound')}"),
        (fallen, "fall" if lone else f"lose {fallen}"),
        (healed, f"heal {count(healed, 'wound')}"),
        (risen, "rise again" if lone else f"have {risen} back on their feet"),
    )
    return [phrase for applies, phrase in phrases if applies]


def gained(gain: e.Gain) -> str:
    """A condition with no name of its own is labelled by what it does, as in `Chill: -1 melee`."""
    lasting = " this round" if gain.until == gain.round else f" until round {gain.until} ends" if gain.until else ""
    effect = gain.label.partition(": ")[2]
    if not effect:
        return f"gain {gain.label}{lasting}"
    verb, _, rest = effect.partition(" ")
    return (f"{verb.removesuffix('s')} {rest}" if verb[:1].isalpha() else f"get {effect}") + lasting
