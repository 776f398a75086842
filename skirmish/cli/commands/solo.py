"""Single rolls of the three solo systems."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Literal

from attrs import asdict, frozen
from cyclopts import App, Parameter

from skirmish.battle.seeds import settle_seed
from skirmish.cli.options import Json, OwnTables, flags
from skirmish.cli.output import say, say_bars, say_json, say_table
from skirmish.errors import SkirmishError
from skirmish.solo import cliches, scar, soloist
from skirmish.solo.dice import Dice, Odds, Roll, read_faces, shown, whole
from skirmish.solo.table_files import main_table
from skirmish.solo.tables import Tables, own_folder
from skirmish.solo.wording import in_words
from skirmish.spreadsheets import reading
from skirmish.words import command_line, fraction, sentence

app = App(name="solo", help="Roll for solo role-playing: tests, checks, the oracle, duels, tracks and tables.")


def _flag(about: str) -> Parameter:
    return Parameter(help=about, show_default=False)


@Parameter(name="*")
@frozen(kw_only=True)
class Rolling:
    odds: Annotated[bool, _flag("Give the exact odds instead of rolling.")] = False
    fractions: Annotated[bool, _flag("Give the odds as fractions.")] = False
    rolls: Annotated[str | None, Parameter(help="Real dice that you rolled, in order, with commas: 4,6,1.")] = None
    seed: Annotated[int | None, Parameter(help="The same seed gives the same dice.")] = None
    as_json: Json = False

    @property
    def wants_odds(self) -> bool:
        return self.odds or self.fractions

    def written(self, odds: Odds) -> dict[str, str | float]:
        return {outcome: fraction(chance) if self.fractions else float(chance) for outcome, chance in odds.items()}

    def say_odds(self, odds: Odds) -> None:
        say_bars(
            [
                (in_words(outcome), float(chance), fraction(chance) if self.fractions else "")
                for outcome, chance in odds.items()
            ]
        )


@Parameter(name="*")
@frozen(kw_only=True)
class Modifiers:
    stretch: Annotated[bool, _flag("The cliché only half fits, so its dice are halved.")] = False
    difficulty: Annotated[int, Parameter(help="Dice lost to a hard task: 1, or 2 for the very hardest.")] = 0
    injuries: Annotated[int, Parameter(help="How many injuries bear on this roll.")] = 0
    push: Annotated[bool, _flag("Gain a die, at the cost of a setback.")] = False
    setback: Annotated[Literal["always", "on-failure"] | None, Parameter(help="When a push's setback falls.")] = None

    def pool(self, dice: int) -> int:
        push = self.push or bool(self.setback)
        return cliches.pool(dice, stretch=self.stretch, difficulty=self.difficulty, injuries=self.injuries, push=push)

    def after(self, roll: Roll) -> dict[str, bool]:
        pushed = self.push or self.setback
        return {"setback": cliches.setback_falls(self.setback or "always", roll.outcome)} if pushed else {}


_PLAIN, _UNMODIFIED = Rolling(), Modifiers()
Rank = Annotated[int, Parameter(help="From 3, the easiest or likeliest, to 12.")]


def _answer(
    title: str,
    how: Rolling,
    roll: Callable[[Dice], Roll],
    odds: Callable[[], Odds],
    after: Callable[[Roll], Mapping[str, object]] = lambda roll: {},
) -> None:
    chances, seed = odds() if how.wants_odds else None, settle_seed(how.seed)
    answer: dict[str, object] = {"odds": how.written(chances)} if chances else {}
    lines: list[str] = []
    if how.rolls is not None or not chances:
        rolled = roll(dice := Dice(seed, None if how.rolls is None else read_faces(how.rolls)))
        dice.finish()
        answer |= {**asdict(rolled), **after(rolled)} | ({"seed": seed} if how.rolls is None else {})
        title += f", seed {seed}" * (how.rolls is None)
        lines = [*rolled.story, sentence(in_words(rolled.outcome))] if not rolled.outcome.isdigit() else [*rolled.story]
        lines += (
            [f"The push's setback {'falls' if answer['setback'] else 'is avoided'}."] if "setback" in answer else []
        )
    if how.as_json:
        say_json(answer)
        return
    say(title)
    if chances:
        how.say_odds(chances)
    if lines:
        say(*lines)


@app.command
def test(
    dice: Annotated[int, Parameter(help="The cliché's dice, or 0 if none fits.")],
    /,
    *,
    modifiers: Modifiers = _UNMODIFIED,
    how: Rolling = _PLAIN,
) -> None:
    """Clichés: roll a cliché's dice, and read the highest."""
    size = modifiers.pool(dice)
    title = f"A test on {cliches.describe_pool(size)}"
    _answer(title, how, lambda dice: cliches.test(size, dice), lambda: cliches.test_odds(size), modifiers.after)


@app.command
def contest(
    own: Annotated[int, Parameter(help="Your cliché's dice. The modifiers apply to these.")],
    theirs: Annotated[int, Parameter(help="The opponent's dice.")],
    /,
    *,
    wounds: Annotated[
        int | None, Parameter(help="Go on until they have taken this many wounds, or you are out.")
    ] = None,
    modifiers: Modifiers = _UNMODIFIED,
    how: Rolling = _PLAIN,
) -> None:
    """Clichés: match your dice against an opponent's, highest first. In --rolls, yours come first."""
    size, hurt = modifiers.pool(own), modifiers.injuries
    _answer(
        f"A contest of {cliches.describe_pool(size)} against {cliches.describe_pool(theirs)}",
        how,
        lambda dice: cliches.contest(size, theirs, dice, wounds=wounds, injuries=hurt),
        lambda: cliches.contest_odds(size, theirs, wounds=wounds, injuries=hurt),
        modifiers.after,
    )


@app.command
def character(
    name: Annotated[str, Parameter(help="The hero's name.")],
    /,
    *cliche: Annotated[str, Parameter(help='Each with its dice, as in "Wilderness Tracker (2)".')],
    as_json: Json = False,
) -> None:
    """Clichés: check a new character, and show what each cliché can do."""
    hero = cliches.Character.new(name, ", ".join(cliche))
    if as_json:
        say_json(asdict(hero))
        return
    say(str(hero))
    rows = [
        [str(each), *(f"{float(chance):.0%}" for chance in cliches.test_odds(each.dice).values())]
        for each in hero.cliches
    ]
    say_table([["", *cliches.test_odds(1)], *rows], "<>>>>")


Plain = Annotated[bool, _flag('Only yes or no, with no "but" or "and".')]


@app.command
def check(rank: Rank, /, *, plain: Plain = False, how: Rolling = _PLAIN) -> None:
    """Soloist: roll 2d6 against a difficulty rank."""
    _two_dice(f"A check at rank {rank}", rank, plain, how)


@app.command
def oracle(
    rank: Rank,
    question: Annotated[str, Parameter(help="What you ask.")] = "",
    /,
    *,
    plain: Plain = False,
    how: Rolling = _PLAIN,
) -> None:
    """Soloist: ask a yes-or-no question. The less likely a yes, the higher the rank."""
    _two_dice(f"The oracle at rank {rank}" + f": {question}" * bool(question), rank, plain, how)


def _two_dice(title: str, rank: int, plain: bool, how: Rolling) -> None:
    _answer(
        title, how, lambda dice: soloist.check(rank, dice, plain=plain), lambda: soloist.check_odds(rank, plain=plain)
    )


@app.command
def duel(
    rank: Annotated[int, Parameter(help="The rank that you need to hit, from 3 to 12.")],
    enemy_rank: Annotated[int, Parameter(help="The rank that the enemy needs.")],
    /,
    *,
    hp: Annotated[int, Parameter(help="Your hit points.")] = 9,
    enemy_hp: Annotated[int, Parameter(help="The enemy's hit points.")] = 7,
    variable_damage: Annotated[bool, _flag("A hit by 1 deals 1, and a hit by 6 or more deals 3.")] = False,
    fear: Annotated[int | None, Parameter(help="The enemy's Fear rank, tested after each exchange.")] = None,
    how: Rolling = _PLAIN,
) -> None:
    """Soloist: trade blows until one side falls or flees. You strike first."""
    fight = soloist.Duel(rank, enemy_rank, hp, enemy_hp, variable_damage, fear)
    _answer(
        f"A duel: you need {rank} and have {hp} hit points; they need {enemy_rank} and have {enemy_hp}",
        how,
        fight.fight,
        fight.odds,
    )


@app.command
def outcome(
    score: Annotated[int, Parameter(help="The track's score, from 0 to 20.")], /, *, how: Rolling = _PLAIN
) -> None:
    """S.C.A.R.: roll 2d20 for how a track ends."""
    _answer(
        f"The outcome at a score of {score}",
        how,
        lambda dice: scar.outcome(score, dice),
        lambda: scar.outcome_odds(score),
        lambda roll: {"twist": roll.dice[0] == roll.dice[1]},
    )


@app.command
def progress(
    rank: Annotated[str, Parameter(help="trivial, easy, normal, hard or extreme.")],
    /,
    *,
    score: Annotated[int, Parameter(help="The track's score so far.")] = 0,
    static: Annotated[bool, _flag("Add the rank's fixed step, and roll nothing.")] = False,
    how: Rolling = _PLAIN,
) -> None:
    """S.C.A.R.: mark one milestone on a track. The odds are of how many milestones will fill it."""
    track = scar.Track("The track", scar.read_rank(rank), static=static, score=whole("the score", score, 0, scar.FULL))

    def milestone(dice: Dice) -> Roll:
        after, story = scar.progress(track, dice)
        return Roll(str(after), tuple(dice.rolled), (story + " It is full." * (after == scar.FULL),))

    title = f"{'Milestones to fill' if how.wants_odds else 'Progress on'} a track of rank {track.rank}, from {score}"
    _answer(title, how, milestone, lambda: scar.progress_odds(track), lambda roll: {"score": int(roll.outcome)})


@app.command
def roll(
    table: Annotated[
        str, Parameter(help="genre, character, adventure, location, event, one of their parts, a file, or dice: 2d6+1.")
    ],
    /,
    *,
    add: Annotated[
        list[str] | None, Parameter(name="--with", help="An optional part to roll too, such as negative.")
    ] = None,
    omit: Annotated[list[str] | None, Parameter(name="--without", help="A part to leave out.")] = None,
    reroll: Annotated[list[str] | None, Parameter(help="A part to roll again, keeping the rest of --rolls.")] = None,
    own: OwnTables = None,
    how: Rolling = _PLAIN,
) -> None:
    """Roll on a randomiser table, or roll plain dice."""
    is_file = bool(Path(table).suffix) and reading.is_file(Path(table))
    book, name = Tables(*(own or ()), *[table] * is_file), table
    if is_file:
        name = main_table(Path(table))
    if how.wants_odds:
        _table_odds(book, book.parts(name, add or (), omit or ()), how)
        return
    seed, faces = settle_seed(how.seed), None if how.rolls is None else read_faces(how.rolls)
    if faces and not (add or reroll) and _fits_every_part(book, name, faces, omit or []):
        add = list(book.optional(name))
    results = book.roll(name, dice := Dice(seed, faces), add=add or (), omit=omit or ())
    for part in reroll or ():
        results = book.reroll(results, part, dice if dice.spare or faces is None else Dice(f"{seed}:{part}"))
    dice.finish()
    kept = [face for each in results for face in each.dice]
    if how.as_json:
        say_json(
            {"table": name, "dice": kept, "results": [asdict(each) for each in results]}
            | ({"total": int(results[0].text)} if results[0].table not in book.names else {})
            | ({} if faces and not reroll else {"seed": seed})
        )
        return
    say_table([[each.label, each.text, f"{each.die}: {shown(each.dice)}"] for each in results], "<<<")
    if faces is None or reroll:
        say(f"Seed {seed}")
    if len(results) > 1:
        options = flags(**{"with": add, "without": omit, "tables": own, "rolls": ",".join(map(str, kept))})
        say(f"To change one part: {command_line(['solo', 'roll', table, *options, '--reroll', 'PART'])}")


def _fits_every_part(book: Tables, name: str, faces: list[int], omit: list[str]) -> bool:
    """Real dice that are enough for the optional parts too are taken to mean those."""
    try:
        book.roll(name, Dice(rolls=faces), add=book.optional(name), omit=omit)
    except SkirmishError:
        return False
    return True


def _table_odds(book: Tables, parts: list[str], how: Rolling) -> None:
    if how.as_json:
        each = {part: how.written(book.odds(part)) for part in parts}
        say_json({"odds": each[parts[0]] if len(parts) == 1 else each})
        return
    for part in filter(book.odds, parts):
        say(part)
        how.say_odds(book.odds(part))


@app.command
def tables(*, own: OwnTables = None, as_json: Json = False) -> None:
    """List the tables, and say where your own go."""
    book = Tables(*(own or ()))
    if as_json:
        say_json({"tables": book.names, "folder": str(own_folder())})
        return
    say_table([[name, ", ".join(book.odds(name) or book.parts(name))[:90]] for name in book.names], "<<")
    say("", f"Files in {own_folder()} add to these, or replace them.")
