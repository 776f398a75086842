"""The commands that look after the warband: names, who goes, gear, advances and the shop."""

from collections.abc import Sequence

from attrs import evolve

from skirmish.battle.story.names import does, the
from skirmish.campaign.journal import QUIET
from skirmish.campaign.model import Campaign
from skirmish.campaign.prompts import Aside, Choice, Dialogue, say
from skirmish.campaign.status import warband_lines
from skirmish.campaign.steps.asking import Filling, pick
from skirmish.campaign.steps.session import Session
from skirmish.campaign.warband import kit, shop, soldiers
from skirmish.campaign.warband.soldiers import Member
from skirmish.campaign.wording import money
from skirmish.errors import SkirmishError
from skirmish.words import same_name, sentence


def _record(session: Session, title: str, state: Campaign, story: Sequence[str]) -> Dialogue[None]:
    """A battle that was drawn up for the warband as it was is drawn up again."""
    scene = state.scene and evolve(state.scene, file=None, scenario=None)
    return session.record(title, evolve(state, scene=scene), story)


def _member(state: Campaign, typed: str, usage: str) -> tuple[Member, str]:
    """By name or number, with whatever follows a colon."""
    who, _, rest = (part.strip() for part in typed.partition(":"))
    if not who:
        raise SkirmishError(f"say who, as in `{usage}`; `warband` lists them")
    everyone = list(soldiers.members(state))
    return everyone[pick(who, [each.name for each in everyone])], rest


def show(session: Session, typed: str) -> Dialogue[None]:
    yield say(*warband_lines(session.state))


def rename(session: Session, typed: str) -> Dialogue[None]:
    member, name = _member(state := session.state, typed, "name 2: Bram")
    if not (name := " ".join(name.split())):
        raise SkirmishError(f"give the new name after a colon, as in `name {member.name}: Bram`")
    if same_name(name) in map(same_name, soldiers.everyone(state.warband)) and same_name(name) != same_name(
        member.name
    ):
        raise SkirmishError(f"the warband already has someone called {name}")
    troop = (warband := soldiers.with_names(state.warband, session.fates()))[member.troop]
    if member.troop:
        unit = evolve(
            troop.unit, names=tuple(name if n == member.place else own for n, own in enumerate(troop.unit.names))
        )
    else:
        unit, state = evolve(troop.unit, name=name, names=()), evolve(state, hero=evolve(state.hero, name=name))
    state = evolve(state, warband=warband).with_troop(member.troop, evolve(troop, unit=unit))
    yield from _record(session, "a new name", state, [f"{member.name} is now called {name}."])


def send(session: Session, typed: str, stays: bool) -> Dialogue[None]:
    member, _ = _member(state := session.state, typed, "stay 2" if stays else "go 2")
    if member.troop == 0:
        raise SkirmishError("the hero always goes")
    state = state.with_troop(member.troop, state.warband[member.troop].with_soldier(member.place, stays=stays))
    yield from _record(session, QUIET, state, [f"{member.name} {'stays behind' if stays else 'goes'}."])


def give(session: Session, typed: str) -> Dialogue[None]:
    member, thing = _member(state := session.state, typed, "give 2: shield")
    if not (thing and state.stash) and thing.casefold() != "nothing":
        raise SkirmishError("name something in the stash, or `nothing`, after a colon; `warband` lists the stash")
    titles = list(map(kit.title, state.stash))
    item = None if thing.casefold() == "nothing" else titles.index(thing) if thing in titles else pick(thing, titles)
    yield from _record(session, "a change of gear", *shop.given(state, member, item))


def advance(session: Session, typed: str) -> Dialogue[None]:
    waiting = [place for place, troop in enumerate(session.state.warband) if troop.offers]
    if not waiting:
        raise SkirmishError("no unit has an advance to choose")
    for place in waiting:
        troop = session.state.warband[place]
        who = the(troop.unit.name) if place else troop.unit.name
        choices = [Choice(str(n), kit.title(row), kit.effect(row)) for n, row in enumerate(troop.offers, 1)]

        def fill(form: Filling, choices: Sequence[Choice] = choices) -> str:
            return form.choice("advance", choices, "1", ends=True)

        row = troop.offers[int((yield from session.ask.form(f"An advance for {who}", fill))) - 1]
        state = session.state.with_troop(place, evolve(troop, advances=(*troop.advances, row), offers=()))
        learns = does(who, "learn") if place else f"{who} learns"
        yield from _record(session, "an advance", state, [sentence(f"{learns} from it: {kit.described(row)}")])


def buy(session: Session, typed: str) -> Dialogue[None]:
    state = session.state
    wares = list(shop.wares(state, session.tables))
    if not typed:
        listed = (f"  {n}. {each.name}, {each.price}. {each.about}" for n, each in enumerate(wares, 1))
        yield Aside((f"The purse holds {money(state, state.purse)}. `buy N` buys one of these.", *listed))
        return
    ware = wares[pick(typed, [each.name for each in wares])]
    yield from _record(session, f"buying: {ware.name}", *shop.buy(state, ware, session.fates()))
