"""Exact odds: of a shot, a bout and a fight, and as a table."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import App, Parameter

from skirmish.cli import options as o
from skirmish.cli.output import say, say_bars, say_heat_map, say_json, say_table, wake_engine, warn
from skirmish.cli.result_files import ResultFiles
from skirmish.words import count, percent, sentence

if TYPE_CHECKING:
    from skirmish.odds.pairs import Pair
    from skirmish.scenario import model

app = App(name="odds", help="Work out exact odds: of a shot, a bout or a fight, or as a table.")

_UNIT = 'Stats such as "attack_each=1 miniatures=5", or SCENARIO:Force.Unit.'
Agility = Annotated[int | None, Parameter(help="The target's Agility; lower is better. Without it, 2.")]
Miniatures = Annotated[int | None, Parameter(help="How many miniatures the target has. Without it, 1.")]
Wounds = Annotated[str | None, Parameter(help="Wounds for each miniature: one number, or a list such as 3,1,1.")]
Order = Annotated[str | None, Parameter(help="Who rolls first: wounded-first, healthiest-first, listed or random.")]
Armour = Annotated[int | None, Parameter(name=["--armour", "--armor"], help="Cancels dice of this face or lower.")]
Damage = Annotated[int | None, Parameter(help="The wounds that each hit costs. Without it, 1.")]
Charge = Annotated[
    bool, Parameter(negative="--no-charge", help="The first unit adds its `charge` dice in the first bout.")
]
Rules = Annotated[
    list[str] | None, Parameter(name="--set", help="Set a house rule, as in rules.cap=12. May be repeated.")
]


@app.command
def shot(
    shooter: Annotated[str | None, Parameter(help=f"The unit that shoots, in place of --attack. {_UNIT}")] = None,
    target: Annotated[str | None, Parameter(help="The unit shot at, in place of its stats below.")] = None,
    *,
    attack: Annotated[int | None, Parameter(help="The attack dice.")] = None,
    defence: Annotated[int | None, Parameter(name=["--defence", "--defense"], help="The target's defence.")] = None,
    distance: Annotated[str, Parameter(help="The gap between the units, in inches.")] = "0",
    cover: Annotated[list[int] | None, Parameter(help="Cover dice. Repeat it for each piece crossed.")] = None,
    agility: Agility = None,
    miniatures: Miniatures = None,
    wounds: Wounds = None,
    order: Order = None,
    armour: Armour = None,
    pierce: Annotated[int | None, Parameter(help="Lowers armour, and then the target's own defence.")] = None,
    damage: Damage = None,
    ignores: Annotated[list[str] | None, Parameter(help="Dice that the target loses: range, cover or none.")] = None,
    weapon: Annotated[
        str | None, Parameter(help="One of the shooter's weapons, or `own`. Without it, the best that can fire.")
    ] = None,
    settings: Rules = None,
    fractions: Annotated[bool, Parameter(help="Give exact fractions.", show_default=False)] = False,
    plot: o.Plot = None,
    force: o.Force = False,
    as_json: o.Json = False,
) -> None:
    """The odds of one shot: hits, hits landed and casualties."""
    from skirmish.cli import shot_report
    from skirmish.odds.questions import ask_shot

    o.check_plot(plot)
    files = ResultFiles(plot, force=force)
    own = {"attack": attack, "pierce": pierce, "damage": damage, "ignores": ",".join(ignores) if ignores else None}
    theirs = {"agility": agility, "miniatures": miniatures, "wounds": wounds, "order": order}
    theirs |= {"defence": defence, "armour": armour}
    question = ask_shot(shooter, target, weapon, distance, cover or [], own, theirs, o.changes(settings))
    odds = question.shots[0].odds()
    if plot:
        _plot(files, plot, "shot", odds, shot_report.title(question))
    if as_json:
        say_json(shot_report.as_json(question, odds, fractions))
    else:
        shot_report.describe(question, odds, fractions)


def _plot(files: ResultFiles, path: Path, kind: str, *about: Any) -> None:
    from skirmish.lab.reports.plots import figures, odds

    files.deliver(path, lambda target: figures.save(lambda figure: getattr(odds, kind)(figure, *about), target))


def _names(units: Sequence["model.Unit"]) -> list[str]:
    names = [unit.name for unit in units]
    if all(names) and names[0] != names[1]:
        return names
    return [f"{place} ({name})" if name else place for place, name in zip(("First", "Second"), names, strict=True)]


def _melee_notes(pair: "Pair", charges: bool, when: str) -> list[str]:
    """What the optional rules do to these two."""
    from skirmish.cli.shot_report import armour_and_damage
    from skirmish.odds.pairs import LoneAttack

    attack, names, notes = LoneAttack(pair, charging=charges), _names(pair[:2]), []
    if charge := (dice := attack.bout()).charge:
        capped = f", up to the cap of {pair.rules.cap}" if dice.melee[0] > pair.rules.cap else ""
        more = count(charge, "more die", "more dice")
        notes.append(f"{names[0]} charges, for {more}{when}{capped}; --no-charge leaves that out")
    for side, name in enumerate(names):
        if effects := armour_and_damage(pair[:2][side], attack.struck(side)):
            notes.append(f"Against {name}: {', and '.join(effects)}")
    return notes


@app.command
def bout(
    first: o.UnitText,
    second: o.UnitText,
    /,
    *,
    charge: Charge = True,
    settings: Rules = None,
    plot: o.Plot = None,
    force: o.Force = False,
    as_json: o.Json = False,
) -> None:
    """The joint result of one melee bout, in which both units strike at once."""
    from attrs import asdict

    from skirmish.cli.shot_report import specials_counted
    from skirmish.odds.pairs import LoneAttack
    from skirmish.odds.questions import read_pair
    from skirmish.odds.shots import mean

    o.check_plot(plot)
    files = ResultFiles(plot, force=force)
    attack = LoneAttack(pair := read_pair(first, second, o.changes(settings)), charging=charge)
    odds, names = attack.bout_odds(pair.rules), _names(pair[:2])
    if plot:
        _plot(files, plot, "bout", odds, names)
    if as_json:
        say_json(asdict(odds) | {"neither": odds.neither, "losses": [odds.losses(side) for side in (0, 1)]})
        return
    say(f"One bout: {names[0]} rolls {count(odds.dice[0], 'die', 'dice')}, and {names[1]} {odds.dice[1]}")
    say(*_melee_notes(pair, charge, ""), *map(sentence, specials_counted(attack.boosts(), odds.uncounted)), "")
    ends = (f"Only {names[1]} falls", odds.first), (f"Only {names[0]} falls", odds.second), ("Both fall", odds.both)
    say_bars([(words, chance, "") for words, chance in (*ends, ("Both fight on", odds.neither))])
    say("", f"Casualties: those of {names[0]} down, and of {names[1]} across")
    chances = odds.likely_casualties()
    say_heat_map(
        chances, [[percent(chance) for chance in row] for row in chances], range(len(chances)), range(len(chances[0]))
    )
    means = [[names[side], f"{odds.landed[side]:.2f}", f"{mean(odds.losses(side)):.2f}"] for side in (0, 1)]
    say("")
    say_table([["On average", "hits landed", "casualties"], *means], "<>>")


@app.command
def fight(
    first: o.UnitText,
    second: o.UnitText,
    /,
    *,
    charge: Charge = True,
    settings: Rules = None,
    seed: Annotated[
        int | None, Parameter(help="Used only if the fight is too large to solve, and is simulated.")
    ] = None,
    plot: o.Plot = None,
    force: o.Force = False,
    as_json: o.Json = False,
) -> None:
    """The odds of two units in contact fighting to the finish."""
    from attrs import asdict

    from skirmish.lab.studies.fights import fight_between
    from skirmish.odds.fights import MOST_STATES, MOST_UNIT_STATES
    from skirmish.odds.questions import read_pair
    from skirmish.odds.shots import mean

    def on_simulate() -> None:
        size = f"over {MOST_STATES:,} states, or {MOST_UNIT_STATES:,} for one unit"
        warn(f"This fight has {'special rules' if pair.scenario().rulebook else size}, so it is simulated.")
        wake_engine()

    o.check_plot(plot)
    files = ResultFiles(plot, force=force)
    pair = read_pair(first, second, o.changes(settings))
    if pair.first.fear or pair.second.fear:
        warn("Fear plays no part in these odds: both units fight to the last.")
    odds, names = fight_between(pair, charge, seed, on_simulate), _names(pair[:2])
    if plot:
        _plot(files, plot, "fight", odds, names)
    if as_json:
        say_json({key: value for key, value in asdict(odds).items() if value is not None})
        return
    intervals = odds.intervals or {}
    method = f"simulated {odds.battles or 0:,} times with seed {odds.seed}; 95% intervals follow each figure"
    say(f"A fight to the finish, {'solved exactly' if odds.exact else method}")
    say(*_melee_notes(pair, charge, " in the first bout"), *(f"Not counted: {each}." for each in odds.uncounted), "")
    ends = {"first": f"{names[0]} wins", "second": f"{names[1]} wins", "both": "Both fall", "stalemate": "Stalemate"}
    spans = {key: f"{percent(low)} to {percent(high)}" for key, (low, high) in intervals.items()}
    say_bars([(words, getattr(odds, key), spans.get(key, "")) for key, words in ends.items()])
    if odds.stalemate and odds.exact:
        say(
            "",
            "Neither unit has a melee die, so the fight never ends"
            + " unless the charge ends it" * (odds.charge > 0)
            + ".",
        )
        return
    spread = " ({:.2f} to {:.2f})".format(*intervals["bouts"]) if intervals else ""
    say("", f"It lasts {odds.bouts:.2f} bouts on average{spread}.")
    for name, survivors in zip(names, odds.survivors, strict=True):
        say("", f"Survivors of {name}: mean {mean(survivors):.2f}")
        say_bars([(str(number), chance, "") for number, chance in enumerate(survivors)])


@app.command
def table(
    target: Annotated[str | None, Parameter(help=f"The unit shot at, in place of its stats below. {_UNIT}")] = None,
    *,
    measure: Annotated[
        Literal["hits", "landed", "casualties", "any"] | None,
        Parameter(help="Mean hits, hits landed or casualties, or the chance to land any hit."),
    ] = None,
    agility: Agility = None,
    miniatures: Miniatures = None,
    wounds: Wounds = None,
    order: Order = None,
    armour: Armour = None,
    damage: Damage = None,
    settings: Rules = None,
    csv: Annotated[Path | None, Parameter(help="Write the table to this CSV file.")] = None,
    plot: Annotated[Path | None, Parameter(name=["--plot", "--png"], help="Draw it to a .png, .svg or .pdf.")] = None,
    force: o.Force = False,
    as_json: o.Json = False,
) -> None:
    """Attack dice against defence dice, as a heat map. It shows hits, or casualties once a target is described."""
    from attrs import asdict

    from skirmish.files import write_csv
    from skirmish.odds.tables import odds_table

    o.check_plot(plot)
    files = ResultFiles(csv, plot, force=force)
    changes = o.changes(settings)
    odds = odds_table(
        measure,
        agility=agility,
        miniatures=miniatures,
        wounds=wounds,
        order=order,
        armour=armour,
        damage=damage,
        target=target,
        changes=changes,
    )
    if csv:
        rows = (
            [attack, *(round(value, 9) for value in row)] for attack, row in zip(odds.attack, odds.values, strict=True)
        )
        cells: list[list[Any]] = [["attack", *(f"defence {dice}" for dice in odds.defence)], *rows]
        files.deliver(csv, lambda path: write_csv(path, cells))
    if plot:
        _plot(files, plot, "table", odds)
    if as_json:
        say_json(asdict(odds))
        return
    say(odds.title, "Attack dice down; defence dice, with range and cover, across", "")
    say_heat_map(odds.values, [[odds.shown(value) for value in row] for row in odds.values], odds.attack, odds.defence)
