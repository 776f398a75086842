"""A referee that plays a battle with special rules, and says beforehand what each of them must do, and in what order.

Moves, sight and the dice of plain attacks are the main referee's business.
"""

import math
from collections import Counter, deque
from types import SimpleNamespace

import twin
from referee_phrases import CHANGES, Deed, PhraseReferee, deed, total
from referee_table import hundredths

from skirmish import Battle
from skirmish.battle.position import after

DEPTH = 8
_NOT_ITS_BUSINESS = ("deploy", "reveal", "fear", "drop", "pick-up", "passes", "pass", "arrival-roll", "held-up")
_ATTACKS = ("shooting", "shot at", "fighting")


class SpecialsReferee(PhraseReferee):
    def __init__(self, scenario):
        super().__init__(scenario)
        self.closing = self.called_off = False
        self.winners, self.struck_by, self.chain = set(), {}, None

    # The events

    def peek(self):
        while self.events:
            event = self.events[0]
            is_other = event.type in _NOT_ITS_BUSINESS or (event.type == "score" and not event.special)
            if not (is_other or getattr(event, "passive", False)):
                return event
            self.position = after(self.position, self.events.popleft())
        return SimpleNamespace(type=None)

    def is_next(self, kind, **fields):
        event = self.peek()
        return event.type == kind and all(getattr(event, key) == value for key, value in fields.items())

    def take(self, kind, **fields):
        assert self.is_next(kind, **fields), (kind, fields, self.peek())
        self.position = after(self.position, event := self.events.popleft())
        self.seen[kind] += 1
        return event

    # One special

    def is_affected(self, each, name, own):
        state, whole = self.position.units[name], self.units[name].wounds_each
        pairs = list(zip(state.wounds, whole, strict=True))
        match each.verb, each.rest:
            case "heals", _:
                return any(0 < left < full for left, full in pairs)
            case "revives", _:
                return 0 in state.wounds
            case "gains", (special, *lasting):
                now = self.held[name].get(special)
                return now is None or 0 < now < (self.last_round(lasting) or math.inf)
            case "loses", (special,):
                return special in self.held[name]
            case "moves", _:
                return state.living and not self.mover and not total(self.standing_changes(name), "cannot", "move")
        return state.living and not (name == own and each.verb in ("shoot", "push"))

    def last_round(self, lasting):
        return self.position.round + int(lasting[1]) - (not self.closing) if lasting else 0

    def spare(self, each, own):
        side = self.sides[own] if own else self.names.index(each.rest[0].split(".")[0])
        return [n for n, s in self.position.units.items() if s.status == "unsummoned" and self.sides[n] == side]

    def has_work(self, each, own, other):
        if each.verb in ("score", "wins", "ends", "Alarm", "summon"):
            return each.verb != "summon" or self.spare(each, own)
        is_own_change = each.verb in CHANGES and each.who == "self"
        return is_own_change or any(self.is_affected(each, name, own) for name in self.group(each.who, own, other))

    def deeds(self, table, when):
        """Outside an attack, the changes for one group are a condition that lasts the round."""
        deeds, found = list(map(deed, table.do)), []
        for each in deeds:
            alike = tuple(d._replace(who="self") for d in deeds if d.verb in CHANGES and d.who == each.who)
            gain = Deed(each.who, "gains", ((table.name or id(table), alike), "for", "1"))
            if each.verb not in CHANGES or when in _ATTACKS:
                found.append(each)
            elif gain not in found:
                found.append(gain)
        return found

    def run(self, table, when, own, other):
        deeds, chain = self.deeds(table, when), self.chain
        is_selfish = not any("other" in each.who for each in deeds) and any(d.verb not in CHANGES for d in deeds)
        is_shooting = own and own == chain.shooter and when != "destroyed"
        if is_shooting and (table.name in chain.barred or (chain.splash and is_selfish)):
            return False
        if not (
            self.holds(table, own, other) and (when == "action" or any(self.has_work(d, own, other) for d in deeds))
        ):
            return False
        rolls = [int(each[5]) for each in table.if_ if each.startswith("roll")]
        for least in rolls:
            roll = self.take("special-roll", unit=own, needs=tuple(range(least, 7)))
            assert roll.passed == (roll.dice[0] >= least)
            if not roll.passed:
                return False
        self.used[own, table.name or id(table)] += bool(table.uses)
        if rolls or table.uses or any(each.verb not in CHANGES for each in deeds):
            self.take("special", unit=own, target=other, **({"name": table.name} if own else {}))
        self.seen[when] += 1
        for each in deeds:
            self.seen[each.verb] += 1
            self.do(each, table, when, own, other)
        return True

    def do(self, each, table, when, own, other):
        match each.verb:
            case "score" if not own or not total(self.standing_changes(own), "cannot", "score"):
                self.take("score", force=self.names[self.sides[own]] if own else each.who, points=int(each.rest[0]))
            case "Alarm":
                self.alarm = max(0, self.alarm + int(each.rest[0]))
                self.take("counter", counter="Alarm", value=self.alarm)
            case "wins":
                self.winners.add(each.who)
            case "ends":
                self.called_off = True
            case "summon" if (spare := self.spare(each, own)) and self.is_next("arrival", unit=spare[0]):
                self.take("arrival")
        if each.verb not in (*CHANGES, "score", "Alarm", "wins", "ends", "summon"):
            for name in self.units:
                if name in self.group(each.who, own, other) and self.is_affected(each, name, own):
                    self.do_to(name, each, table, when, own)

    def do_to(self, name, each, table, when, own):
        state, chain = self.position.units[name], self.chain
        missing = [full - left for left, full in zip(state.wounds, self.units[name].wounds_each, strict=True) if left]
        match each.verb, each.rest:
            case "loses", (wounds, _):
                self.take_wounds(name, -min(int(wounds), self.wounds(name)))
                self.struck_by[name] = None if own == name else own
            case "heals", (wounds, _):
                self.take_wounds(name, min(int(wounds), sum(missing)))
            case "revives", (number,):
                for fallen in [place for place, left in enumerate(state.wounds) if not left][: int(number)]:
                    self.take("wounds", unit=name, miniature=fallen, change=self.units[name].wounds_each[fallen])
            case "gains", (special, *lasting):
                gain = self.take("gain", unit=name, until=self.last_round(lasting))
                assert isinstance(special, tuple) or gain.label == special
                self.held[name][special] = gain.until
            case "loses", (special,):
                self.take("lose", unit=name, label=special)
                del self.held[name][special]
            case "moves", (inches,):
                self.take("may-move", unit=name, inches=max(state.owed, int(inches)))
            case "push", (inches,) if self.is_next("move", unit=name, pushed=True):
                before, move = self.gap(own, name), self.take("move")
                assert move.cost <= int(inches) and abs(self.gap(own, name) - before - move.cost) < 0.01
            case "shoot", _ if chain.depth < DEPTH:
                is_shooting = own == chain.shooter and when != "destroyed"
                its_own = [arm for arm in self.units[own].weapons if table.name in arm.specials]
                weapons = [chain.weapon] if is_shooting else its_own[:1]
                barred = {table.name, *(chain.barred if is_shooting else ())}
                chain.shots.append((own, name, weapons, each.who != "other", barred, chain.depth + 1))

    def take_wounds(self, name, change):
        while change:
            was = self.position.units[name].wounds
            event = self.take("wounds", unit=name)
            assert was[event.miniature] and 0 < event.change / change <= 1
            change -= event.change

    # Moments

    def set_off(self, when, own, other, specials):
        for table in self.tables(specials, when):
            self.run(table, when, own, other)

    def all_of(self, name):
        return self.has(name) | self.carried(name)

    def begin_chain(self, shooter=None, weapon=None):
        self.chain = SimpleNamespace(shooter=shooter, weapon=weapon, splash=False, barred=(), depth=0, shots=deque())

    def moment(self, when, own, other=None, specials=None):
        if own in self.present():
            self.begin_chain()
            self.set_off(when, own, other, self.all_of(own) if specials is None else specials)
            self.see_through()

    def bury(self):
        depth = self.chain.depth
        while falling := [name for name in self.present() if not self.wounds(name)]:
            for name in falling:
                if self.chain.depth < DEPTH:
                    self.set_off("destroyed", name, self.struck_by.get(name), self.all_of(name))
                if not self.wounds(name):
                    self.take("departure", unit=name, fate="dead")
            self.chain.depth += 1
        self.chain.depth = depth

    def see_through(self):
        self.bury()
        chain = self.chain
        while chain.shots:
            own, target, wanted, splash, barred, depth = chain.shots.popleft()
            arms = [] if target not in self.present() else wanted or self.units[own].arms
            if splash:
                arms = [arm for arm in arms if (arm.attack + arm.attack_each if wanted else self.dice_of(own, arm))]
            else:
                arms = [
                    arm
                    for arm in arms
                    if self.is_free(own, target) and self.may_shoot(own, arm, target, own in self.have_moved)
                ]
            if arms:
                chain.shooter, chain.splash, chain.barred, chain.depth = own, splash, barred, depth
                chain.weapon = max(arms, key=lambda arm: self.dice_of(own, arm))
                self.attack(own, target, chain.weapon)
                self.bury()

    def is_free(self, own, target):
        touching = set(self.touching(own)) if own in self.present() else set()
        return touching <= {target} and (target == self.charger or set(self.touching(target)) <= {own})

    # Attacks

    def dice_of(self, name, arm):
        state = self.position.units[name]
        return (arm.attack + arm.attack_each * max(1, state.living)) * (dict(state.ammo).get(arm.name or None) != 0)

    def before_the_dice(self, pair, arm):
        """Each table that is due, with its moment, its unit and the other."""
        for side, when in enumerate(("shooting", "shot at") if arm else ("fighting", "fighting")):
            own, other = pair[side], pair[1 - side]
            specials = self.in_hand(own, arm, side)
            on_the_weapon = self.tables(arm.specials, "always") if arm and not side else []
            for table in sorted([*self.tables(specials, when), *on_the_weapon], key=lambda table: table.name):
                yield table, when, own, other

    def in_hand(self, name, arm, side):
        own = self.has(name) if name in self.present() else set(self.held[name])
        return own | (set() if not arm else self.carried(name) if side else set(arm.specials))

    def may_shoot(self, own, arm, target, moved):
        changes, distance = self.standing_changes(own), hundredths(self.gap(own, target)) / 100
        for table, _, giver, other in self.before_the_dice((own, target), arm):
            if not table.uses and not any("roll" in each for each in table.if_) and self.holds(table, giver, other):
                changes += self.changes_by(table, giver, other, own)
        reach = math.inf if arm.range is None else arm.range + total(changes, "range")
        is_dark = not arm.indirect and any(distance > float(each.rest[0]) for each in changes if each.verb == "sees")
        eyes = [own, *self.present(self.sides[own])] if arm.indirect else [own]
        return (
            self.dice_of(own, arm)
            and arm.min_range <= distance <= reach
            and not (is_dark or total(changes, "cannot", "shoot") or (arm.heavy and moved))
            and not (self.position.units[target].hidden and distance > 6)
            and any(self.cover(eye, target) is not None for eye in eyes if eye != target)
        )

    def attack(self, own, target, arm, parting=False):
        pair, more, was_living = (own, target), ([], []), self.wounds(own)
        for table, when, giver, other in self.before_the_dice(pair, arm):
            if self.run(table, when, giver, other):
                for side in (0, 1):
                    more[side].extend(self.changes_by(table, giver, other, pair[side]))
        changes, before = (
            [self.standing_changes(pair[side]) + more[side] for side in (0, 1)],
            list(map(self.wounds, pair)),
        )
        is_on = self.chain.splash or not total(changes[0], "cannot", "shoot") if arm else target in self.touching(own)
        if is_on := is_on and before[1] and (before[0] or not was_living):
            self.check_shot(pair, arm, changes) if arm else self.check_bout(pair, changes, parting)
        wounded = [self.wounds(pair[1 - side]) < before[1 - side] for side in (0, 1)]
        for side in (side for side in (0, 1) if wounded[side]):
            self.set_off("wounding", pair[side], pair[1 - side], self.in_hand(pair[side], arm, 0))
            self.set_off("wounded", pair[1 - side], pair[side], self.all_of(pair[1 - side]))
        self.bury()
        for side in range(2 - bool(arm)) if is_on else ():
            if pair[side] in self.present():
                when = "after shooting" if arm else "after fighting"
                self.set_off(when, pair[side], pair[1 - side], self.in_hand(pair[side], arm, 0))

    def blow(self, arm, own, struck, theirs):
        """The armour that is left, the pierce that is left over, and the damage."""
        armour = min(5, max(0, self.units[struck].armour + total(theirs, "armour")))
        pierce = max(0, arm.pierce + total(own, "pierce"))
        return max(0, armour - pierce), max(0, pierce - armour), max(1, arm.damage + total(own, "damage"))

    def check_pool(self, changes, dice, blocking, armour, rerolled, added):
        pool, hits = twin.cancel(dice, blocking, armour), total(changes, "hits")
        assert len(rerolled) == min(total(changes, "reroll"), len(dice) - len(pool))
        pool = Counter([*pool, *twin.cancel(rerolled, blocking, armour)])
        assert len(added) == max(0, min(hits, self.rules.cap - pool.total()))
        for _ in range(-hits):
            pool -= Counter([max(range(1, 7), key=pool.__getitem__)])
        self.note(rerolled=rerolled, added=added)
        return sorted([*pool.elements(), *added])

    def check_agility(self, name, changes, rolls):
        agility, more = self.units[name].agility, total(changes, "agility")
        dice = max(1, 7 - agility) - more if self.rules.agility == "inverted" else agility + more
        assert all(len(roll.dice) == min(10, max(1, dice)) for roll in rolls)

    def check_shot(self, pair, arm, changes):
        (own, target), living = pair, max(1, self.position.units[pair[0]].living)
        shot = self.take("shot", unit=own, target=target, weapon=arm.name or None, splash=self.chain.splash)
        armour, left_over, damage = self.blow(arm, changes[0], target, changes[1])
        assert shot.attack == max(
            0, arm.attack + arm.attack_each * living + shot.auras[0] + total(changes[0], "attack")
        )
        defence = max(0, self.units[target].defence + total(changes[1], "defence"))
        assert (shot.defence.base, shot.armour, shot.damage) == (
            max(0, defence - left_over) + shot.auras[1],
            armour,
            damage,
        )
        dice = shot.attack_dice, shot.defence_dice, armour, shot.rerolled, shot.added
        assert list(shot.hit_pool) == self.check_pool(changes[0], *dice)
        self.check_agility(target, changes[1], shot.allocation)
        self.struck_by[target] = own

    def check_bout(self, pair, changes, parting):
        first = [side for side in (0, 1) if total(changes[side], "strikes", "first")]
        for alone in (first[0], 1 - first[0]) if len(first) == 1 and not parting else (None,):
            if not all(map(self.wounds, pair)):
                return
            own = list(map(self.melee, pair))
            bout = self.take("bout", unit=pair[0], target=pair[1], alone=None if alone is None else pair[alone])
            for side in (0, 1):
                bonus = bout.auras[side] + (0 if side else bout.charge) + total(changes[side], "melee")
                assert bout.melee[side] == max(0, own[side] + bonus) + bout.support[side]
                armour, _, damage = self.blow(self.units[pair[side]], changes[side], pair[1 - side], changes[1 - side])
                assert (bout.armour[side], bout.damage[side]) == (armour, damage)
                dice = bout.dice[side], bout.dice[1 - side], armour, bout.rerolled[side], bout.added[side]
                pool = [] if alone == 1 - side or (parting and not side) else self.check_pool(changes[side], *dice)
                assert list(bout.hit_pools[side]) == (sorted(set(pool)) if self.rules.melee_hits == "faces" else pool)
                self.check_agility(pair[1 - side], changes[1 - side], bout.allocations[side])
                self.struck_by[pair[1 - side]] = pair[side]
            self.note(struck_first=alone is not None)

    # The course of the battle

    def move_of(self, name):
        changes = self.standing_changes(name)
        return 0 if total(changes, "cannot", "move") else max(0, self.units[name].move + total(changes, "move"))

    def activate(self, action):
        own, kind, target = action.unit, action.kind, action.target
        if kind == "move":
            reach = self.position.units[own].owed
            self.take("free-move", unit=own)
        else:
            assert not total(self.standing_changes(own), "cannot", kind)
            was = self.move_of(own)
            self.take("activation", unit=own)
            self.charger = own if kind == "charge" else None
            self.moment("activating", own)
            if self.is_next("may-move", unit=own):
                assert self.take("may-move").inches > 0 and self.move_of(own) > was
            if kind == "withdraw" and own in self.present() and self.touching(own):
                self.start_attack(own, max(self.touching(own), key=self.melee), None, parting=True)
            reach = max(was, self.move_of(own)) * (2 if kind in ("run", "charge") else 1)
        if self.is_next("move", unit=own, pushed=False):
            assert self.take("move").cost <= reach + 0.011
            self.have_moved.add(own)
            self.moment("moved", own)
            for enemy in (name for name in self.units if self.sides[name] != self.sides[own]):
                is_seen = own in self.present() and enemy in self.present() and self.cover(enemy, own) is not None
                if is_seen and not (self.position.units[own].hidden and hundredths(self.gap(own, enemy)) > 600):
                    self.moment("enemy moved", enemy, own)
        if own in self.present() and target in (None, *self.present()):
            self.finish(action)
        self.peek()
        self.charger = self.mover = None

    def finish(self, action):
        own, target = action.unit, action.target
        arm = next(arm for arm in self.units[own].arms if (arm.name or None) == action.weapon)
        is_a_shot = target and action.kind == "advance" and not action.special
        if action.exit and self.is_next("departure", unit=own, fate="exited"):
            assert not total(self.standing_changes(own), "cannot", "score")
            self.take("departure")
        elif action.special and action.special in self.all_of(own):
            (table,) = self.tables([action.special], "action")
            who = table.target and table.target.replace("friend", "friends").replace("enemy", "enemies")
            if not who or target in self.group(who, own, None):
                self.moment("action", own, target, [action.special])
        elif target and action.kind != "advance" and target in self.touching(own):
            self.start_attack(own, target, None)
        elif is_a_shot and not self.touching(target) and self.may_shoot(own, arm, target, action.path):
            self.start_attack(own, target, arm)

    def start_attack(self, own, target, arm, parting=False):
        self.begin_chain(own if arm else None, arm)
        self.attack(own, target, arm, parting)
        self.see_through()

    def for_every_unit(self, when):
        due = {name: self.all_of(name) for name in self.present()}
        for name in sorted(due, key=lambda name: self.names[self.sides[name]] != self.position.went_first):
            self.moment(when, name, None, name in self.present() and due[name] & self.all_of(name))

    def pull_triggers(self, when):
        for trigger in self.scenario.triggers:
            self.begin_chain()
            if trigger.when == when and self.run(trigger, when, None, None):
                self.see_through()

    def open_round(self):
        self.take("round")
        self.closing, self.have_moved = False, set()
        for name in self.present():
            for special in [key for key, until in self.held[name].items() if 0 < until < self.position.round]:
                self.take("lose", unit=name)
                del self.held[name][special]
        while self.is_next("arrival"):
            self.take("arrival")
        self.pull_triggers("round start")
        self.for_every_unit("round start")

    def carry_on(self):
        """To the next activation, or the end."""
        while not self.is_next("end"):
            assert not self.winners
            if self.is_next("turn"):
                self.mover = self.take("turn").mover
                assert not self.called_off
                return
            if not self.closing:
                self.closing = True
                self.for_every_unit("round end")
                continue
            self.pull_triggers("round end")
            while self.is_next("fear-test"):
                test, more = self.peek(), total(self.standing_changes(self.peek().unit), "fear")
                assert self.take("fear-test").rank == max(0, self.position.units[test.unit].fear - test.aura + more)
            while self.is_next("departure"):
                assert self.take("departure").fate in ("fled", "surrendered")
            if not self.is_next("end"):
                assert not self.called_off
                self.open_round()
        end = self.take("end")
        assert (end.ending == "mission") == (len(self.winners) == 1)
        assert end.ending != "mission" or {end.winner} == self.winners

    def play(self, seed, scenario=None):
        battle, self.mover = Battle(scenario or self.scenario, seed), None
        self.events = deque(battle.events)
        self.open_round()
        self.carry_on()
        while not battle.result:
            action = battle.suggest()
            self.events += battle.step()
            if action.kind != "pass":
                self.activate(action)
            self.carry_on()
        return battle
