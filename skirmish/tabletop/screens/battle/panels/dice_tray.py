"""The dice tray: a roll in stages, so that someone who has never read the rules can follow it."""

from collections import Counter
from collections.abc import Sequence

from pygame import FRect

from skirmish.battle.story.sums import (
    armour_in,
    armoured_faces,
    attack_sum,
    defence_sum,
    faces_needed,
    fear_sum,
    melee_sum,
    more_dice,
    other_boosts,
)
from skirmish.engine.data import events as e
from skirmish.tabletop.art import sprites
from skirmish.tabletop.table.moment import CANCELLED, FIRST_MINIATURE, SECOND_POOL, Moment, agility_rolls
from skirmish.tabletop.table.view import TableView
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas
from skirmish.words import count, measure

_IVORY = (228, 224, 210)
_INTRODUCTION = (
    "Each roll is shown here. A defence die cancels every attack die with the same face. Then the target's "
    "miniatures roll their Agility dice in turn, and each die that matches one that is left is a hit."
)
_MELEE_INTRODUCTION = (
    "Each bout is shown here. A face that shows on both sides cancels every die of that face. Then each unit's "
    "miniatures roll their Agility dice in turn, and each die that matches one that the enemy has left is a hit."
)


def draw_tray(canvas: Canvas, box: FRect, view: TableView, moment: Moment, zoom: float = 1.0) -> None:
    canvas.panel(box, theme.PANEL, 8)
    tray = _Tray(canvas, box.inflate(-24, -16), view, zoom)
    event = moment.roll
    if isinstance(event, e.Shot):
        tray.shot(event, moment.stage)
    elif isinstance(event, e.Bout):
        tray.bout(event, moment.stage)
    elif isinstance(event, e.FearTest):
        tray.fear_test(event)
    elif isinstance(event, e.ArrivalRoll):
        tray.arrival_roll(event)
    elif isinstance(event, e.SpecialRoll):
        tray.special_roll(event)
    else:
        tray.line("Dice tray", theme.GOLD, 15, bold=True)
        in_melee = view.scenario.deployment == "contact"
        canvas.paragraph(_MELEE_INTRODUCTION if in_melee else _INTRODUCTION, tray.room, 14 * zoom, theme.FAINT)


class _Tray:
    """Draws downwards, taking from `room` as it goes."""

    def __init__(self, canvas: Canvas, room: FRect, view: TableView, zoom: float) -> None:
        self.canvas, self.room, self.view, self.zoom = canvas, room, view, zoom
        self.name = view.names.short
        self.cap = view.scenario.rules.cap

    def take(self, height: float) -> FRect:
        row = FRect(self.room.topleft, (self.room.width, height * self.zoom))
        self.room = FRect(row.bottomleft, (row.width, self.room.height - row.height))
        return row

    def colour(self, unit: str) -> theme.Colour:
        return self.view.colours[self.view.fielded[unit].side]

    def line(self, text: str, colour: theme.Colour = theme.FAINT, size: float = 13, bold: bool = False) -> None:
        row = self.take(size + 7)
        self.canvas.text(text, row.left, row.centery, size * self.zoom, colour, bold=bold, width=row.width)

    def lines(self, text: str) -> None:
        """A sum with many bonuses takes a second line."""
        for place, part in enumerate(self.canvas.wrapped(text, 13 * self.zoom, self.room.width, 2)):
            self.room.top -= 4 * place
            self.room.height += 4 * place
            self.line(part)

    def versus(self, unit: str, verb: str, target: str) -> None:
        row, size = self.take(24), 15 * self.zoom
        spare = row.width - self.canvas.width_of(verb, size)
        own, theirs = self.name(unit), self.name(target)
        if self.canvas.width_of(own + theirs, size, True) > spare:  # the colours still tell the forces apart
            own, theirs = (self.view.fielded[each].unit.name for each in (unit, target))
        first = max(spare / 2, spare - self.canvas.width_of(theirs, size, True))
        inks = [theme.legible(self.colour(each)) for each in (unit, target)]
        x = row.left + self.canvas.text(own, *row.midleft, size, inks[0], bold=True, width=first)
        x += self.canvas.text(verb, x, row.centery, size)
        self.canvas.text(theirs, x, row.centery, size, inks[1], bold=True, width=row.right - x + 2)

    def pool(
        self,
        dice: e.Faces,
        colour: theme.Colour,
        cancelled_by: e.Faces = (),
        armour: int = 0,
        taken: Sequence[bool] = (),
    ) -> None:
        row = self.take(33)
        step = min(row.height, row.width / max(1, len(dice)))
        for place, face in enumerate(dice):
            ink = theme.GOLD if place < len(taken) and taken[place] else colour
            size = self.canvas.px(step * 0.88)
            picture = (
                sprites.armoured_die(face, size)
                if face <= armour
                else sprites.die(face, ink, size, face in cancelled_by)
            )
            self.canvas.blit(picture, row.left + (place + 0.44) * step, row.centery)
        if not dice:
            self.canvas.text("no dice", *row.midleft, 13 * self.zoom, theme.FAINT)

    def shot(self, shot: e.Shot, stage: int) -> None:
        self.versus(shot.unit, " at ", shot.target)
        self.lines(f"{shot.weapon or 'Attack'}: {attack_sum(shot, self.cap)}, from {measure(shot.distance)}")
        met = (shot.defence_dice, shot.armour) if stage >= CANCELLED else ((), 0)
        self.pool(shot.attack_dice, self.colour(shot.unit), *met)
        self.specials(shot, 0, stage)
        if stage >= SECOND_POOL:
            self.lines(f"Defence: {defence_sum(shot, self.cap, shot.high_ground)}")
            self.pool(shot.defence_dice, self.colour(shot.target))
            self.specials(shot, 1, 0)
        if stage >= CANCELLED:
            self.hits(shot, [shot.hit_pool], stage)

    def bout(self, bout: e.Bout, stage: int) -> None:
        self.versus(bout.unit, " leaving " if bout.parting else " against ", bout.target)
        for side, unit in enumerate((bout.unit, bout.target)[: stage + 1]):
            only_blocks = " (they only block)" if side == e.silent_side(bout) else ""
            self.lines(
                f"Melee: {melee_sum(bout, side, self.cap)}{only_blocks}, for {self.view.fielded[unit].unit.name}"
            )
            met = (bout.dice[1 - side], armour_in(bout)[side]) if stage >= CANCELLED else ((), 0)
            self.pool(bout.dice[side], self.colour(unit), *met)
            self.specials(bout, side, stage)
        if stage >= CANCELLED:
            self.hits(bout, bout.hit_pools, stage)

    def specials(self, attack: e.Shot | e.Bout, side: int, stage: int) -> None:
        for line in (*other_boosts(attack, side), *(more_dice(attack, side) if stage >= CANCELLED else ())):
            self.line(line, theme.GOLD, 12)

    def special_roll(self, roll: e.SpecialRoll) -> None:
        colour = self.colour(roll.unit) if roll.unit else _IVORY
        self.line(self.name(roll.unit) if roll.unit else "The mission", theme.legible(colour), 15, bold=True)
        self.line(f"{roll.label} needs {faces_needed(roll)}")
        self.pool(roll.dice, colour)
        self.line(
            "It acts" if roll.passed else "Nothing happens", theme.GOLD if roll.passed else theme.FAINT, 15, bold=True
        )

    def fear_test(self, test: e.FearTest) -> None:
        aura = fear_sum(test)
        result = "it holds its nerve" if test.passed else "it leaves the battle"
        self.test(test, "Fear test, for losing half its wounds", f"to stay{aura}", result)

    def arrival_roll(self, roll: e.ArrivalRoll) -> None:
        self.test(roll, "Arrival roll", "to come on", "it arrives" if roll.passed else "not this round")

    def test(self, test: e.FearTest | e.ArrivalRoll, title: str, aim: str, result: str) -> None:
        self.line(self.name(test.unit), theme.legible(self.colour(test.unit)), 15, bold=True)
        self.line(title)
        self.line(f"It needs {test.rank} or more on two dice {aim}")
        self.pool(test.dice, self.colour(test.unit))
        self.line(f"{sum(test.dice)}: {result}", theme.GOOD if test.passed else theme.BAD, 15, bold=True)

    def armour(self, struck: str, left: int) -> None:
        if whole := max(left, (unit := self.view.fielded[struck].unit).armour):
            pierced = f" - {whole - left} pierce" if left < whole else ""
            effect = armoured_faces(left) if left else "nothing"
            self.line(f"{whole} armour{pierced} cancels {effect}, for {unit.name}", theme.STEEL, 12)

    def hits(self, event: e.Shot | e.Bout, hit_pools: Sequence[e.Faces], stage: int) -> None:
        for side, (_, struck, _) in enumerate(e.strikes(event)):
            if side != e.silent_side(event):
                self.armour(struck, armour_in(event)[side])
        blows = zip(e.strikes(event), hit_pools, e.damage_in(event), strict=True)
        pools = [(striker, struck, pool, damage) for (striker, struck, _), pool, damage in blows if pool]
        if not pools:
            self.line("Matching faces cancel: nothing gets through", theme.INK, 14)
            return
        self.line("Matching faces cancel. Agility dice take hits from the rest:", theme.INK, 12.5)
        shown = agility_rolls(event)[: max(0, stage - FIRST_MINIATURE + 1)]
        width = (self.room.width + 10) / len(pools)
        for place, (striker, struck, hit_pool, damage) in enumerate(pools):
            column = FRect(self.room.left + place * width, self.room.top, width - 10, self.room.height)
            rolls = [roll for unit, roll in shown if unit == struck]
            tray = _Tray(self.canvas, column, self.view, self.zoom)
            if damage > 1:
                tray.line(f"Each hit costs {damage} wounds", theme.GOLD, 12)
            tray.allocation(striker, struck, hit_pool, rolls)

    def allocation(self, striker: str, struck: str, hit_pool: e.Faces, rolls: list[e.AgilityRoll]) -> None:
        """The hit pool, and the miniatures' rolls under it. Dice that pair off into a hit turn gold in both."""
        left = Counter(hit_pool)
        matches = []
        for roll in rolls:
            matches.append([roll.dice[:place].count(face) < left[face] for place, face in enumerate(roll.dice)])
            left -= Counter(roll.dice)
        taken = [hit_pool[:place].count(face) >= left[face] for place, face in enumerate(hit_pool)]
        self.pool(hit_pool, self.colour(striker), taken=taken)
        fitting = max(1, int(self.room.height / (23 * self.zoom)))
        if len(rolls) > fitting > 1:
            fitting -= 1
            earlier = rolls[:-fitting]
            self.line(f"{len(earlier)} before: {count(sum(roll.hits for roll in earlier), 'hit')}", size=12)
        for roll, matched in list(zip(rolls, matches, strict=True))[-fitting:]:
            self.agility_roll(struck, roll, matched)

    def agility_roll(self, struck: str, roll: e.AgilityRoll, matched: list[bool]) -> None:
        row, size, each = self.take(23), 12.5 * self.zoom, self.view.fielded[struck]
        narrow = row.width < 200 * self.zoom
        self.canvas.blit(
            sprites.badge(each.side, self.colour(struck), self.canvas.px(size * 0.8)),
            row.left + size * 0.4,
            row.centery,
        )
        name_width = (46 if narrow else 80) * self.zoom if each.unit.names else 29 * self.zoom
        self.canvas.text(each.unit.miniature_name(roll.miniature), row.left + size, row.centery, size, width=name_width)
        left = row.left + size + name_width + 2
        step = min(row.height, (row.right - left - (40 if narrow else 105) * self.zoom) / len(roll.dice))
        for place, face in enumerate(roll.dice):
            picture = sprites.die(face, theme.GOLD if matched[place] else _IVORY, self.canvas.px(step * 0.88))
            self.canvas.blit(picture, left + (place + 0.5) * step, row.centery)
        fate = f"{roll.wounds_left} left" if roll.wounds_left else "falls"
        result = "safe" if not roll.hits else fate if narrow else f"{count(roll.hits, 'hit')}, {fate}"
        colour = theme.FAINT if not roll.hits else theme.GOLD if roll.wounds_left else theme.BAD
        self.canvas.text(result, left + step * len(roll.dice) + 4, row.centery, size, colour)
