"""The dice tray: a roll in stages, so that someone who has never read the rules can follow it."""

from collections import Counter
from collections.abc import Sequence

from pygame import FRect

from skirmish.battle.narration import Narrator, defence_sum
from skirmish.engine.data import events as e
from skirmish.tabletop.screens.battle.timeline import CANCELLED, FIRST_MINIATURE, SECOND_POOL, Moment, agility_rolls
from skirmish.tabletop.table import sprites
from skirmish.tabletop.table.view import TableView
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas
from skirmish.words import count, inches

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
    event = moment.roll.event if moment.roll else None
    if isinstance(event, e.Shot):
        tray.shot(event, moment.stage)
    elif isinstance(event, e.Bout):
        tray.bout(event, moment.stage)
    elif isinstance(event, e.FearTest):
        tray.fear_test(event)
    else:
        tray.line("Dice tray", theme.GOLD, 15, bold=True)
        in_melee = view.scenario.deployment == "contact"
        canvas.paragraph(_MELEE_INTRODUCTION if in_melee else _INTRODUCTION, tray.room, 14 * zoom, theme.FAINT)


class _Tray:
    """Draws downwards, taking from `room` as it goes."""

    def __init__(self, canvas: Canvas, room: FRect, view: TableView, zoom: float) -> None:
        self.canvas, self.room, self.view, self.zoom = canvas, room, view, zoom
        self.name = Narrator(view.scenario).name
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
        self, dice: e.Faces, colour: theme.Colour, struck: Sequence[bool] = (), taken: Sequence[bool] = ()
    ) -> None:
        row = self.take(33)
        step = min(row.height, row.width / max(1, len(dice)))
        for place, face in enumerate(dice):
            ink = theme.GOLD if place < len(taken) and taken[place] else colour
            picture = sprites.die(face, ink, self.canvas.px(step * 0.88), place < len(struck) and struck[place])
            self.canvas.blit(picture, row.left + (place + 0.44) * step, row.centery)
        if not dice:
            self.canvas.text("no dice", *row.midleft, 13 * self.zoom, theme.FAINT)

    def capped(self, dice: int) -> str:
        return count(dice, "die", "dice") + (f", capped at {self.cap}" if dice > self.cap else "")

    def shot(self, shot: e.Shot, stage: int) -> None:
        self.versus(shot.unit, " at ", shot.target)
        self.line(f"Attack: {self.capped(shot.attack)}, from {inches(shot.distance)}")
        struck = [face in shot.defence_dice for face in shot.attack_dice]
        self.pool(shot.attack_dice, self.colour(shot.unit), struck if stage >= CANCELLED else ())
        if stage >= SECOND_POOL:
            self.line(f"Defence: {defence_sum(shot.defence, self.cap)}")
            self.pool(shot.defence_dice, self.colour(shot.target))
        if stage >= CANCELLED:
            self.hits(shot, [(shot.unit, shot.target, shot.hit_pool)], stage)

    def bout(self, bout: e.Bout, stage: int) -> None:
        self.versus(bout.unit, " leaving " if bout.parting else " against ", bout.target)
        for side, unit in enumerate((bout.unit, bout.target)[: stage + 1]):
            only_blocks = " (they only block)" if bout.parting and side == 0 else ""
            self.line(f"Melee: {self.capped(bout.melee[side])}{only_blocks}, for {self.view.fielded[unit].unit.name}")
            struck = [face in bout.dice[1 - side] for face in bout.dice[side]]
            self.pool(bout.dice[side], self.colour(unit), struck if stage >= CANCELLED else ())
        if stage >= CANCELLED:
            pools = [(bout.unit, bout.target, bout.hit_pools[0]), (bout.target, bout.unit, bout.hit_pools[1])]
            self.hits(bout, pools, stage)

    def fear_test(self, test: e.FearTest) -> None:
        self.line(self.name(test.unit), theme.legible(self.colour(test.unit)), 15, bold=True)
        self.line("Fear test, for losing half its wounds")
        self.line(f"It needs {test.rank} or more on two dice to stay")
        self.pool(test.dice, self.colour(test.unit))
        result = "it holds its nerve" if test.passed else "it leaves the battle"
        self.line(f"{sum(test.dice)}: {result}", theme.GOOD if test.passed else theme.BAD, 15, bold=True)

    def hits(self, event: e.Event, pools: list[tuple[str, str, e.Faces]], stage: int) -> None:
        pools = [pool for pool in pools if pool[2]]
        if not pools:
            self.line("Matching faces cancel: nothing gets through", theme.INK, 14)
            return
        self.line("Matching faces cancel. Agility dice take hits from the rest:", theme.INK, 12.5)
        shown = agility_rolls(event)[: max(0, stage - FIRST_MINIATURE + 1)]
        width = (self.room.width + 10) / len(pools)
        for place, (striker, struck, hit_pool) in enumerate(pools):
            column = FRect(self.room.left + place * width, self.room.top, width - 10, self.room.height)
            rolls = [roll for unit, roll in shown if unit == struck]
            _Tray(self.canvas, column, self.view, self.zoom).allocation(striker, struck, hit_pool, rolls)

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
        if len(rolls) > fitting:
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
        name_width = (46 if narrow else 80) * self.zoom if each.unit.names else 25 * self.zoom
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
