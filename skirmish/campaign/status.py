"""A campaign at a glance. `ascii_only` is for a terminal that cannot show the bars' own marks."""

from collections import defaultdict
from collections.abc import Iterator

from attrs import evolve

from skirmish.campaign.model import Campaign, Troop
from skirmish.campaign.warband import kit
from skirmish.campaign.warband.soldiers import members, record_of
from skirmish.campaign.wording import money, place_in_words
from skirmish.scenario.model import Unit
from skirmish.solo.scar import ENDINGS, FULL, Track
from skirmish.solo.wording import in_words
from skirmish.words import count, measure


def _bar(filled: int, size: int, marks: str, ascii_only: bool) -> str:
    marks = "#-" if ascii_only else marks
    return marks[0] * filled + marks[1] * (size - filled)


def track_state(track: Track, ascii_only: bool = False) -> str:
    notes = [track.rank, *["goal"] * track.goal, *["static"] * track.static, *["variable outcome"] * track.variable]
    if track.ending:
        notes.append(f"ended in {ENDINGS[track.ending]}{' with a twist' * track.twist}")
    elif track.clock:
        face = f"{_bar(track.ticks, track.clock, '●○', ascii_only)} " * (track.clock <= 12)
        notes.append(f"clock {face}{track.ticks} of {track.clock}")
    return ", ".join(notes)


def in_tree_order(campaign: Campaign) -> Iterator[tuple[int, int]]:
    """Each track's place, and how deep it is nested."""
    children: dict[int | None, list[int]] = defaultdict(list)
    for place, track in reversed(list(enumerate(campaign.tracks))):
        children[track.parent].append(place)
    waiting = [(place, 0) for place in children[None]]
    while waiting:
        place, depth = waiting.pop()
        yield place, depth
        waiting += [(child, depth + 1) for child in children[place]]


def track_lines(campaign: Campaign, ascii_only: bool = False) -> list[str]:
    return [
        f"{place + 1:>3}. {_bar(track.score, FULL, '█░', ascii_only)} {track.score:>2}  "
        f"{'  ' * depth}{track.name} ({track_state(track, ascii_only)})"
        for place, depth in in_tree_order(campaign)
        for track in [campaign.tracks[place]]
    ]


def party_lines(campaign: Campaign) -> list[str]:
    hero, loot = campaign.hero, (*map(kit.title, (*campaign.warband[0].advances, *campaign.stash)), *campaign.loot)
    where = place_in_words(campaign.place, campaign.setting)
    troops = [f"{troop.unit.name} {len(troop.standing)} of {troop.unit.miniatures}" for troop in campaign.warband[1:]]
    return [
        f"Day {campaign.day}, at {where}, with {money(campaign, campaign.purse)}",
        str(hero) + " (out)" * hero.is_out,
        f"Injuries: {'; '.join(hero.injuries) or 'none'}",
        f"Warband: {', '.join(troops) or 'the hero alone'}",
        *[f"Loot: {'; '.join(loot)}"] * bool(loot),
    ]


def state_of(troop: Troop, place: int) -> str:
    return "hurt" if place in troop.fallen else "stays behind" if troop.soldier(place).stays else ""


def warband_lines(campaign: Campaign) -> list[str]:
    lines = []
    for number, member in enumerate(members(campaign), 1):
        troop, place = campaign.warband[member.troop], member.place
        if place == 0:
            missing = f", {troop.vacancies} short" if troop.vacancies else ""
            lines += [f"{troop.unit.name}{missing}: {stat_line(kit.fielded(evolve(troop, fallen=())))}"]
            lines += [f"  Advance: {kit.described(row)}" for row in troop.advances]
            lines += ["  An advance is waiting: `advance` chooses it."] if troop.offers else []
        absent = state_of(troop, place)
        rows = {"Scar": troop.scar(place), "Carries": troop.soldier(place).gear}
        notes = [
            record_of(troop.soldier(place)),
            *(f"{what}: {kit.described(row)}." for what, row in rows.items() if row),
        ]
        lines.append(f"  {number:>2}. {member.name}{absent and f' ({absent})'}. {' '.join(notes)}")
    return [*lines, *(f"In the stash: {kit.described(row)}" for row in campaign.stash)]


def stat_line(unit: Unit) -> str:
    def pool(flat: int, each: int) -> str:
        return " + ".join(filter(None, (str(flat or ""), f"{each} each" if each else "")))

    shots, blows = pool(unit.attack, unit.attack_each), pool(*unit.melee_dice)
    parts = [f"attack {shots}" + (f" to {measure(unit.range)}" if unit.range else "")] if shots else []
    parts += [
        f"melee {blows or 0}",
        f"defence {unit.defence}",
        count(max(unit.wounds_each), "wound"),
        f"move {measure(unit.move)}",
    ]
    return ", ".join([*parts, *unit.specials])


def soldiers_of(troop: Troop) -> str:
    def soldier(place: int) -> str:
        notes = [kit.title(row) for row in (troop.scar(place), troop.soldier(place).gear) if row]
        notes += filter(None, [state_of(troop, place)])
        return troop.unit.miniature_name(place) + f" ({', '.join(notes)})" * bool(notes)

    return ". ".join([", ".join(map(soldier, range(troop.unit.miniatures))), *map(kit.title, troop.advances)])


def roll_call(campaign: Campaign) -> list[str]:
    return [f"{troop.unit.name}: {soldiers_of(troop)}" for troop in campaign.warband[1:] if troop.unit.names]


def cast_lines(campaign: Campaign) -> list[str]:
    return [
        each.name
        + f": {each.about}" * bool(each.about)
        + (f" (at large, strength {each.strength})" if each.rival else "")
        for each in campaign.cast
    ]


def status_lines(campaign: Campaign, ascii_only: bool = False) -> list[str]:
    lines = [campaign.setting, *party_lines(campaign), *(f"  {line}" for line in roll_call(campaign))]
    lines += [f"Cast: {', '.join(each.name for each in campaign.cast)}"] * bool(campaign.cast)
    lines += ["", *track_lines(campaign, ascii_only)]
    if scene := campaign.scene:
        lines += ["", f"Scene {campaign.scenes}: {scene.objective}", f"Conflict ({scene.rank}): {scene.conflict}"]
        lines += [f"As it stands: {in_words(scene.result)}"] if scene.result else []
        lines += [f"Its battle is in {scene.file}"] if scene.file else []
    return lines
