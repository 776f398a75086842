"""What each special comes to, roughly, for commanders to weigh. It is read from the rules, and no name plays a part."""

from collections.abc import Iterator

from skirmish.engine.commanders.consequences.specials.worth import DECISIVE
from skirmish.engine.commanders.planner import Gist, Values
from skirmish.engine.data.codes import NOBODY, Stat
from skirmish.engine.data.game import Game
from skirmish.engine.data.specials import Among, Check, Condition, Effect, Part, Verb, When, Whom
from skirmish.engine.jit.structs import array_of

_EACH_ROUND = (When.ROUND_START, When.ROUND_END, When.ACTIVATING, When.MOVED)
_OF_PLACE = (Check.MOVED, Check.IN_COVER, Check.IN, Check.WITHIN, Check.COUNT)
_LIKELY = 0.6  # that a condition holds
_IN_RETURN = {Stat.ATTACK: Stat.DEFENCE, Stat.PIERCE: Stat.DEFENCE, Stat.REROLL: Stat.DEFENCE}
_IN_RETURN |= dict.fromkeys((Stat.MELEE, Stat.DAMAGE, Stat.HITS), Stat.ARMOUR)


def _parts(game: Game) -> Iterator[tuple[Part, list[Condition], list[Effect]]]:
    book = game.book
    for part in book.parts if game.has_specials else ():
        yield (
            part,
            book.conditions[part.first_condition : part.end_condition],
            book.effects[part.first_effect : part.end_effect],
        )


def _add_to(gist: Gist, part: Part, effect: Effect, share: float) -> None:
    is_own, often = effect.group.whom == Whom.SELF, share * (1.0 if part.when in _EACH_ROUND else 0.5)
    if effect.verb == Verb.CHANGE and is_own:
        gist.changes[effect.subject] += share * (effect.amount if effect.subject < Stat.SEES else 1)
    elif effect.verb in (Verb.HURT, Verb.HEAL, Verb.REVIVE) and is_own:
        gist.wounds += often * effect.amount * (1 if effect.verb == Verb.HURT else -1)
    elif effect.verb == Verb.SCORE and effect.subject == NOBODY:
        gist.points += often * effect.amount
    elif not is_own or effect.verb in (Verb.SUMMON, Verb.MOVE):
        harms_friends = effect.verb == Verb.HURT and effect.group.among == Among.FRIENDS
        gist.might += share * (-0.3 if harms_friends else 0.3)


def _gists(game: Game) -> list[Gist]:
    gists = [Gist() for _ in range(len(game.book.specials))] if game.has_specials else []
    for part, conditions, effects in _parts(game):
        share = part.chance * _LIKELY ** len(conditions) * (0.3 if part.uses else 1.0)
        for effect in effects:
            if part.special < len(gists):
                _add_to(gists[part.special], part, effect, share)
            for asked in (each for each in conditions if each.check == Check.IS):
                for marked in (gist for bit, gist in enumerate(gists) if asked.subject >> bit & 1):
                    weight = share / _LIKELY * (-1 if asked.negated else 1)
                    if asked.group.whom == Whom.SELF:
                        _add_to(marked, part, effect, weight)
                    elif asked.group.whom == Whom.OTHER and effect.verb == Verb.CHANGE and effect.subject in _IN_RETURN:
                        marked.changes[_IN_RETURN[Stat(effect.subject)]] -= weight * effect.amount
                    elif asked.group.whom == Whom.OTHER and effect.verb == Verb.HURT:
                        marked.wounds += weight * effect.amount
            if effect.verb in (Verb.HURT, Verb.HEAL) and part.when in _EACH_ROUND and effect.group.whom != Whom.SELF:
                for marked in (gist for bit, gist in enumerate(gists) if effect.group.tags >> bit & 1):
                    marked.wounds += share * effect.amount * (1 if effect.verb == Verb.HURT else -1)
    direct = [Gist.from_buffer_copy(gist) for gist in gists]  # type: ignore[attr-defined]
    for part, conditions, effects in _parts(game):
        for effect in effects if part.special < len(gists) and part.when in _EACH_ROUND else ():
            if effect.verb == Verb.GAIN and effect.group.whom == Whom.SELF:
                gist, gained, share = (
                    gists[part.special],
                    direct[effect.subject],
                    part.chance * _LIKELY ** len(conditions),
                )
                gist.changes[:] = [own + share * more for own, more in zip(gist.changes, gained.changes, strict=True)]
                gist.wounds += share * gained.wounds
    return gists


def harmful_specials(game: Game) -> int:
    """Those that wound or hold fast a unit that has them."""
    gists = enumerate(_gists(game))
    return sum(1 << bit for bit, gist in gists if gist.wounds > 0 or gist.changes[Stat.CANNOT_MOVE] > 0)


def points_on_offer(game: Game, rounds: int) -> float:
    scores = ((part, each) for part, _, effects in _parts(game) for each in effects if each.verb == Verb.SCORE)
    places = [place.lends for place in game.book.places] if game.has_specials else []
    total = 0.0
    for part, effect in scores:
        lent = sum(lends >> part.special & 1 for lends in places)
        is_spent = any(each.verb == Verb.USE_UP for each in game.book.effects[part.first_effect : part.end_effect])
        total += (
            effect.amount / 100 * max(1, lent) * (1 if is_spent else min(part.uses or rounds, rounds) * part.chance)
        )
    return total


def _owner(game: Game, special: int) -> int:
    """1 if only the first force has it, -1 if only the second, and otherwise 0."""
    forces = (game.units[force.first_unit : force.end_unit] for force in game.forces)
    first, second = (any((unit.specials | unit.carried) >> special & 1 for unit in units) for units in forces)
    return first - second


def _to_the_first_force(game: Game, point: float, part: Part, effect: Effect) -> float:
    owner, group, split = _owner(game, part.special), effect.group, game.forces[0].end_unit
    if effect.verb > Verb.ARRIVE:
        worth = {Verb.WIN: DECISIVE, Verb.SCORE: effect.amount * point, Verb.SUMMON: 0.15}.get(effect.verb, 0.0)
        return worth * (owner if effect.subject == NOBODY else 1 - 2 * effect.subject)
    if group.whom == Whom.LISTED:
        way, size = (group.end <= split) - (group.first >= split), group.end - group.first
    else:
        way, size = owner if group.whom == Whom.SELF or group.among == Among.FRIENDS else -owner, 1
    worth = {Verb.HURT: -0.1, Verb.ARRIVE: 0.2, Verb.HEAL: 0.03, Verb.REVIVE: 0.03}.get(effect.verb, 0.0)
    if effect.verb == Verb.GAIN:
        worth = -0.05 if harmful_specials(game) >> effect.subject & 1 else 0.0
    elif effect.verb == Verb.CHANGE and effect.subject <= Stat.DAMAGE:
        worth = 0.03 * effect.amount
    return way * max(-DECISIVE, min(DECISIVE, worth * size))


def weigh_specials(game: Game, values: Values) -> None:
    values.gists = array_of(Gist, _gists(game))
    for part, conditions, effects in _parts(game):
        for counter in (each for each in conditions if each.check == Check.COUNTER):
            worth = sum(_to_the_first_force(game, values.point, part, effect) for effect in effects)
            values.counters[counter.subject] += worth / counter.least * (-1 if counter.negated else 1)
        moves = (each for each in effects if each.verb == Verb.CHANGE and each.subject == Stat.MOVE and each.amount > 0)
        values.hasty |= any(each.verb == Verb.MOVE for each in effects) or any(moves)
        if part.special < len(game.book.specials):
            values.shy |= any(each.check == Check.IN_COVER for each in conditions) << part.special
            is_spread = any(effect.group.whom == Whom.NEAR_SELF for effect in effects)
            if is_spread or part.when == When.MOVED or any(each.check in _OF_PLACE for each in conditions):
                values.local |= 1 << part.special
            is_about = is_spread or any(each.check == Check.COUNT for each in conditions)
            if part.when == When.ENEMY_MOVED or (
                is_about and part.when in (When.ALWAYS, When.ROUND_START, When.ROUND_END)
            ):
                values.outward |= (is_spread or part.when != When.ALWAYS) << part.special
    for place in game.book.places:
        values.local |= place.lends
