"""The player's hand on the battle screen: selecting, pointing, ordering, and typing real dice."""

from collections.abc import Callable
from functools import partial

from attrs import evolve
from pygame import FRect

from skirmish.battle.actions import Action
from skirmish.battle.position import Position
from skirmish.errors import IllegalAction
from skirmish.odds.targets import Target
from skirmish.tabletop.screens.battle import previews, real_dice
from skirmish.tabletop.screens.battle.game import Game
from skirmish.tabletop.screens.battle.orders import Orders, weapon_label
from skirmish.tabletop.screens.battle.panels import cards
from skirmish.tabletop.screens.battle.previews import Preview
from skirmish.tabletop.settings import Settings
from skirmish.tabletop.table import overlays
from skirmish.tabletop.table.view import TableView
from skirmish.tabletop.widgets.canvas import Canvas, Pixel
from skirmish.words import measuring, sentence

_WEAPON_BUTTONS = 640  # the most width that they take between them


class Player:
    def __init__(self, game: Game, view: TableView, settings: Settings, complain: Callable[[str], None]) -> None:
        self.game, self.view, self._settings, self.complain = game, view, settings, complain
        self.orders = Orders(game)
        self.selected: str | None = None
        self.show_sight = not game.players
        self.show_threats = False
        self._specials: tuple[object, dict[str, bool]] = None, {}
        self._preview: tuple[object, Preview | None] = None, None
        self._shading: tuple[object, overlays.Shading | None] = None, None

    def attempt(self, deed: Callable[[], object]) -> None:
        try:
            with measuring(self._settings.metric):
                deed()
        except IllegalAction as error:
            self.complain(sentence(error))

    def select(self, unit: str | None, may_order: bool) -> None:
        self.selected = unit
        self.orders.clear()
        if may_order and unit and unit in self.orders.ready():
            self.orders.select(unit)

    def select_next(self) -> None:
        ready = self.orders.ready()
        self.select(ready[(ready.index(self.selected) + 1) % len(ready) if self.selected in ready else 0], True)

    def click(self, pixel: Pixel, position: Position, may_order: bool, charge: bool) -> None:
        unit, draft = self.view.unit_at(position, pixel), self.orders.draft
        if (held := self.selected) in self.game.to_place and unit in (None, held):
            self.attempt(lambda: self.game.place(str(held), self.view.camera.point(pixel)))
            self.selected = None
        elif not (may_order and draft):
            self.select(unit, may_order)
        elif unit and self._is_target(unit, draft.action.unit):
            self.commit(lambda: self.orders.attacking(unit, charge))
        elif unit and not draft.action.path and not charge:  # Shift allows a step within the unit's own tray
            self.select(unit, True)
        else:
            self.attempt(lambda: self.orders.move(self.view.camera.point(pixel)))

    def _is_target(self, unit: str, actor: str) -> bool:
        return bool(self.orders.special) or self.view.fielded[unit].side != self.view.fielded[actor].side

    def use(self, special: str, picks: bool) -> None:
        if picks:
            self.orders.special = None if self.orders.special == special else special
        else:
            self.commit(lambda: self.orders.using(special))

    def commit(self, action: Callable[[], Action]) -> None:
        def push() -> None:
            self.orders.commit(action())
            self.selected = None

        self.attempt(push)

    def finish(self) -> None:
        if self.game.to_place:
            self.selected = None
            self.game.begin()
        elif self.orders.draft:
            self.commit(self.orders.finishing)

    def leave(self) -> None:
        if self.orders.draft and (action := self.orders.leaving()):
            self.commit(lambda: action)
        elif self.orders.draft:
            self.complain("The unit is not within an exit that is open to it.")

    def spend_pass(self) -> None:
        self.commit(self.orders.passing)

    def toggle_charge(self) -> None:
        self.orders.charging = not self.orders.charging

    def toggle_sight(self) -> None:
        self.show_sight = not self.show_sight

    def toggle_threats(self) -> None:
        self.show_threats = not self.show_threats

    def draw_threats(self, canvas: Canvas, position: Position, pointed: str | None) -> None:
        """Of the enemy that is pointed at or selected, or of them all."""
        side = self.game.scenario.side_of(position.to_act)
        for name, each in self.view.fielded.items() if self.game.adviser else ():
            singled = name == self.selected or (name == pointed and not self.orders.draft)
            if each.side != side and position.units[name].on_table and (self.show_threats or singled):
                reaches = self.orders.adviser.threat(name)
                overlays.draw_threat(canvas, self.view, position.units[name].at, each.unit.radius, reaches, singled)

    def preview(self, pixel: Pixel, charge: bool) -> Preview | None:
        draft = self.orders.draft
        if draft is None or not self.view.mat().collidepoint(pixel):
            return None
        unit = self.view.unit_at(self.game.position, pixel)
        enemy = unit if unit and self._is_target(unit, draft.action.unit) else None
        how = charge, self.orders.charging, self.orders.weapon, self.orders.special, self._settings.metric
        key = (draft, enemy or self.view.camera.point(pixel), how, len(self.game.events))
        if key != self._preview[0]:
            if enemy:
                self._preview = key, previews.preview_attack(self.orders, enemy, charge or self.orders.charging)
            else:
                choosing = unit and not draft.action.path and not charge
                self._preview = (
                    key,
                    None if choosing else previews.preview_move(self.orders, self.view.camera.point(pixel)),
                )
        return self._preview[1]

    def draw_shading(self, canvas: Canvas, position: Position) -> None:
        """The selected unit's sight and range, or else where it can still move."""
        draft, adviser, name = self.orders.draft, self.game.adviser, self.selected
        if not (adviser and name and position.units[name].on_table and (draft or self.show_sight)):
            return
        key = (draft, name, position.units[name], self.show_sight, self.orders.weapon)
        if key != self._shading[0]:
            adviser.consider(position)
            action = draft.action if draft else Action(name, "advance")
            guns = [self.orders.weapon] if self.orders.weapon else self.orders.guns(name)
            if draft and not (self.show_sight and guns):
                walk, run = (inches - draft.cost for inches in adviser.allowances(name))
                self._shading = key, overlays.reach_shading(adviser.move_costs(action), walk, run)
            else:
                shots = [evolve(action, weapon=gun.name or None) for gun in guns]
                self._shading = key, overlays.sight_shading(list(map(adviser.sight_lines, shots))) if shots else None
        if self._shading[1]:
            self._shading[1].draw(canvas, self.view.camera)

    def draw_buttons(self, canvas: Canvas, left: float, top: float, may_order: bool) -> float:
        """What can be done besides clicking the table. Returns where the row ends."""
        orders, position = self.orders, self.game.position
        if self.game.to_place:
            return canvas.buttons(left, top, [("Begin the battle", self.finish, True)]) + 4
        if may_order and (passes := position.passes.get(position.to_act or "")):
            left = canvas.buttons(left, top, [(f"Pass ({passes})", self.spend_pass, False)]) + 4
        if may_order and position.mover and not orders.draft:
            self.select(position.mover, True)
        if not orders.draft:
            return left
        action = orders.draft.action
        engaged = action.kind in ("withdraw", "move")
        row = [
            ("End the free move" if action.kind == "move" else "Done", self.finish, bool(action.path)),
            ("Charge", None if engaged else self.toggle_charge, orders.charging),
            *([("Leave", self.leave, True)] if orders.leaving() else []),
        ]
        if self._specials[0] != (key := (action, len(self.game.events))):
            self._specials = key, orders.adviser.special_actions(action) if action.kind == "advance" else {}
        for special, picks in self._specials[1].items():
            row.append((special, partial(self.use, special, picks), special == orders.special))
        left = canvas.buttons(left, top, row) + 4
        guns, ammo = orders.guns(action.unit), dict(position.units[action.unit].ammo)
        for gun in [None, *guns] if len(guns) > 1 and not engaged else []:
            label = weapon_label(gun) if gun else "Best weapon"
            label += f" ({ammo[gun.name or None]})" if gun and gun.ammo is not None else ""
            box = FRect(left, top, min(canvas.width_of(label, 13) + 18, _WEAPON_BUTTONS / (len(guns) + 1)), 28)
            canvas.button(label, box, partial(orders.choose, gun), gun == orders.weapon and not orders.charging)
            left = box.right + 5
        return left

    def draw_hit_order(self, canvas: Canvas, room: FRect) -> float:
        """At the top of `room`, if a player's own unit is selected. Returns the height taken."""
        if self.selected is None or self.game.position.result:
            return 0
        each, state = self.view.fielded[self.selected], self.game.position.units[self.selected]
        if self.game.scenario.forces[each.side].name not in self.game.players or state.living < 2 or not state.on_table:
            return 0
        whole = Target.of(each.unit, self.game.scenario.rules)
        line = evolve(whole, wounds=state.wounds, order=state.order or whole.order).line_up()
        height = 30 + 25 * -(-len(line) // cards.hit_order_columns(each))

        def put_first(miniature: int) -> None:
            order = dict.fromkeys((miniature, *line, *range(each.unit.miniatures)))
            self.game.set_order(each.address, list(order))

        cards.draw_hit_order(canvas, FRect(room.topleft, (room.width, height)), each, state, line, put_first)
        return height + 6

    def type_die(self, face: int) -> None:
        if self.game.awaited and len(self.game.typed) < self.game.awaited.roll.count:
            self.game.typed.append(face)

    def enter_dice(self) -> None:
        awaited = self.game.awaited
        if awaited and len(self.game.typed) == awaited.roll.count:
            dice, self.game.typed = (*awaited.dice, *self.game.typed), []
            self.game.push(awaited.action, dice)

    def toggle_real_dice(self) -> None:
        self.game.typed = []
        if self.game.real_dice:
            self.game.roll_the_rest()
        else:
            self.game.real_dice = True

    def cancel_dice(self) -> None:
        self.game.awaited, self.game.typed = None, []

    def draw_dice_entry(self, canvas: Canvas, within: FRect) -> None:
        if awaited := self.game.awaited:
            enter = self.enter_dice if len(self.game.typed) == awaited.roll.count else None
            buttons = [("Start again", self.cancel_dice), ("Roll for me", self.toggle_real_dice), ("Enter", enter)]
            real_dice.draw_dice_entry(canvas, within, self.view, awaited, self.game.typed, self.type_die, buttons)
