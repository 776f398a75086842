"""The warband: each soldier's figure and card, who goes, who carries what, and the shop."""

from functools import partial

import pygame
from attrs import evolve
from pygame import FRect

from skirmish.campaign.battles.dressing import figure_for
from skirmish.campaign.model import Campaign
from skirmish.campaign.status import stat_line, state_of
from skirmish.campaign.warband import kit, shop, soldiers
from skirmish.campaign.warband.soldiers import Member
from skirmish.campaign.wording import money
from skirmish.tabletop.art import figures, sprites
from skirmish.tabletop.screens.campaign.runner import Runner
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas, Press
from skirmish.tabletop.widgets.modals import Picker
from skirmish.tabletop.widgets.pane import Drawing, Item, Line, Pane
from skirmish.tabletop.window import STILL, WORKING, Screen, Window
from skirmish.words import sentence

_TILE, _SIDE = (76, 88), 330


class WarbandScreen(Screen):
    """It shares the campaign's `runner`. `chosen` is a soldier's number, from 1."""

    def __init__(self, window: Window, runner: Runner) -> None:
        self.window, self.runner, self.chosen = window, runner, 1
        self._told = len(runner.lines)
        self._units, self._card, self._shop = Pane(), Pane(), Pane()
        self._wares: tuple[Campaign | None, list[shop.Ware]] = None, []

    @property
    def pace(self) -> float:
        return WORKING if self.runner.busy else STILL

    def handle(self, event: pygame.Event) -> None:
        for pane in (self._units, self._card, self._shop):
            pane.handle(event, self.window.canvas)

    def order(self, line: str) -> Press:
        return partial(self.runner.command, line)

    def _choose_advance(self) -> None:
        self.window.back()
        self.runner.command("advance")

    def draw(self, canvas: Canvas) -> None:
        area, state, session = canvas.area, self.runner.state, self.runner.session
        assert state and session
        canvas.title_bar(
            "The warband", f"Day {state.day}. The purse holds {money(state, state.purse)}.", theme.GOLD, 600
        )
        canvas.way_out = self.window.back
        waiting = (
            [("Choose an advance", self._choose_advance, True)] if any(each.offers for each in state.warband) else []
        )
        canvas.buttons_to(
            area.right - 10, 9, [*waiting, ("Undo", self.order("undo"), False), ("Campaign", self.window.back, False)]
        )
        everyone = list(enumerate(soldiers.members(state), 1))
        self.chosen = min(self.chosen, len(everyone))
        canvas.panel(ranks := FRect(8, 54, area.width - 2 * _SIDE - 32, area.height - 92), theme.PANEL, 8)
        items: list[Item] = []
        for place, troop in enumerate(state.warband):
            short = f", {troop.vacancies} short" if troop.vacancies else ""
            items += [
                Line(troop.unit.name + short, theme.GOLD, 15),
                _Tiles(self, state, [e for e in everyone if e[1].troop == place]),
            ]
        if state.lost:
            items += [
                Line("The lost", theme.GOLD, 15),
                *(Line(f"{each.name} {each.about}.", theme.FAINT, 13) for each in state.lost[::-1]),
            ]
        self._units.draw(canvas, ranks.inflate(-20, -16), items)
        self._draw_card(canvas, FRect(ranks.right + 8, 54, _SIDE, ranks.height), state, everyone[self.chosen - 1][1])
        if self._wares[0] is not state:
            self._wares = state, list(shop.wares(state, session.tables))
        canvas.panel(stall := FRect(area.right - _SIDE - 8, 54, _SIDE, ranks.height), theme.PANEL, 8)
        items = [
            Line("For sale today", theme.GOLD, 15),
            *(_Ware(self, state, n, ware) for n, ware in enumerate(self._wares[1], 1)),
        ]
        items += (
            [Line("In the stash", theme.GOLD, 15), *(Line(kit.described(row), size=12.5) for row in state.stash)]
            if state.stash
            else []
        )
        self._shop.draw(canvas, stall.inflate(-20, -16), items)
        told = next((each.text for each in self.runner.lines[self._told :][::-1] if isinstance(each, Line)), "")
        canvas.text(
            self.runner.refusal or told,
            14,
            area.bottom - 19,
            14,
            theme.BAD if self.runner.refusal else theme.FAINT,
            width=area.width - 28,
        )

    def _draw_card(self, canvas: Canvas, box: FRect, state: Campaign, member: Member) -> None:
        troop, room = state.warband[member.troop], box.inflate(-24, -20)
        soldier, scar = troop.soldier(member.place), troop.scar(member.place)
        canvas.panel(box, theme.PANEL, 8)
        canvas.blit(
            figures.figure(
                figure_for(state.setting, troop.unit, False, not member.troop), theme.WARBAND, canvas.px(110)
            ),
            room.centerx,
            room.top + 54,
        )
        canvas.field(
            "Name",
            FRect(room.left, room.top + 116, room.width, 30),
            member.name,
            lambda name: self.runner.command(f"name {self.chosen}: {name}"),
        )
        unit = kit.fielded(
            troop if troop.going else evolve(troop, fallen=(), soldiers=()),
            0 if member.troop else len(state.hero.injuries),
        )
        items: list[Item] = [Line(soldiers.record_of(soldier), size=13)]
        items += (
            [Line("Hurt, and out until they have missed a day.", theme.BAD, 13)] if member.place in troop.fallen else []
        )
        items += [Line(f"Injury: {each}", theme.BAD, 13) for each in ([] if member.troop else state.hero.injuries)]
        items += [Line(f"Scar: {kit.described(scar)}. A second ends their service.", theme.BAD, 13)] if scar else []
        items += [Line(f"Carries: {kit.described(soldier.gear)}", theme.GOOD, 13)] if soldier.gear else []
        items += [Line(f"{troop.unit.name}, as it would go", theme.GOLD, 14), Line(sentence(stat_line(unit)), size=13)]
        items += [Line(f"Advance: {kit.described(row)}", theme.STEEL, 13) for row in troop.advances]
        items.append(
            Line(
                "Gear and scars count for the whole unit, while their owner goes. Gear is lost with the dead.",
                theme.FAINT,
                12,
            )
        )
        self._card.draw(canvas, FRect(room.left, room.top + 156, room.width + 8, room.height - 200), items)
        things = {kit.described(row): self.order(f"give {self.chosen}: {n}") for n, row in enumerate(state.stash, 1)}
        things |= {"Nothing": self.order(f"give {self.chosen}: nothing")} if soldier.gear else {}
        carry = Picker(f"{member.name} is to carry", things, lambda press: press(), 760)
        send = self.order(f"{'go' if soldier.stays else 'stay'} {self.chosen}") if member.troop else None
        canvas.button_row(
            room,
            [
                ("Bring along" if soldier.stays else "Leave behind", send),
                ("Carry…", partial(setattr, self.window, "modal", carry) if things else None),
            ],
        )


class _Tiles(Drawing):
    def __init__(self, screen: WarbandScreen, state: Campaign, members: list[tuple[int, Member]]) -> None:
        self._screen, self._state, self._members = screen, state, members

    def height(self, canvas: Canvas, width: float) -> float:
        return -(-len(self._members) // int(width / _TILE[0])) * _TILE[1] + 4

    def draw(self, canvas: Canvas, room: FRect) -> None:
        for turn, (number, member) in enumerate(self._members):
            (row, column), troop = divmod(turn, int(room.width / _TILE[0])), self._state.warband[member.troop]
            box = FRect(room.left + column * _TILE[0], room.top + row * _TILE[1], _TILE[0] - 4, _TILE[1] - 4)
            canvas.panel(
                box,
                theme.RAISED if canvas.hovering(box) else theme.BACKDROP,
                6,
                theme.GOLD if number == self._screen.chosen else None,
            )
            picture = figures.figure(
                figure_for(self._state.setting, troop.unit, False, not member.troop), theme.WARBAND, canvas.px(50)
            )
            absent = state_of(troop, member.place)
            canvas.blit(sprites.faded(picture) if absent else picture, box.centerx, box.top + 28)
            canvas.text(member.name, box.centerx, box.top + 61, 12, width=box.width - 4, anchor="center")
            note = absent.split()[0] if absent else "scarred" if troop.scar(member.place) else ""
            canvas.text(
                note, box.centerx, box.top + 75, 10, theme.FAINT if note == "stays" else theme.BAD, anchor="center"
            )
            if troop.soldier(member.place).gear:
                canvas.blit(sprites.chest(canvas.px(15)), box.right - 11, box.top + 11)
            canvas.hotspot(f"Soldier {number}", box, partial(setattr, self._screen, "chosen", number))


class _Ware(Drawing):
    def __init__(self, screen: WarbandScreen, state: Campaign, number: int, ware: shop.Ware) -> None:
        self._ware, self._buy = (
            ware,
            screen.order(f"buy {number}") if ware.price <= state.purse and not screen.runner.busy else None,
        )

    def height(self, canvas: Canvas, width: float) -> float:
        return 34 + 16.2 * len(canvas.wrapped(self._ware.about, 12, width, 4))

    def draw(self, canvas: Canvas, room: FRect) -> None:
        canvas.text(self._ware.name, room.left, room.top + 12, 14, bold=True, width=room.width - 90)
        canvas.button(f"Buy for {self._ware.price}", box := FRect(room.right - 86, room.top, 86, 24), self._buy)
        canvas.hotspot(f"Buy {self._ware.name}", box, self._buy or (lambda: None), False)
        canvas.paragraph(self._ware.about, FRect(room.left, room.top + 26, room.width, 66), 12, theme.FAINT)
