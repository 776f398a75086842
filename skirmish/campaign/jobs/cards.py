"""A job as the player reads it."""

from attrs import frozen

from skirmish.campaign.activities import MISSIONS, TARGETS, USUAL
from skirmish.campaign.model import Campaign, Job
from skirmish.campaign.warband import kit
from skirmish.campaign.wording import money, place_in_words
from skirmish.solo import cliches, soloist
from skirmish.solo.scar import Track
from skirmish.words import percent, sentence

_WAYS = {
    "test": "A test of one of the hero's clichés. Failing costs an injury.",
    "contest": "A contest of the hero's dice against theirs. Losing costs an injury.",
    "check": "A check: two dice against a rank.",
    "duel": "A duel, blow for blow. Losing costs an injury.",
}


@frozen
class Card:
    title: str
    hook: str
    facts: dict[str, str]
    is_a_fight: bool


def foe_of(job: Job) -> str:
    return f"{job.leader}, with {kit.title(job.band).lower()}" if job.way == "battle" else job.leader


def thread_of(campaign: Campaign, job: Job) -> Track:
    return job.new_thread or campaign.tracks[job.thread or 0]


def usual_duel(rank: str) -> soloist.Duel:
    harder = (USUAL[rank][0] - 7) // 2
    return soloist.Duel(7 + harder, 7 - harder)


def chance_of(campaign: Campaign, job: Job) -> float:
    """Exact for dice, with the hero's best cliché. For a battle it is the aim, for a warband at full strength."""
    (rank, theirs, harder), hero = USUAL[job.rank], campaign.hero
    dice = max(each.dice for each in hero.cliches) - len(hero.injuries)
    match job.way:
        case "test":
            return 1 - float(cliches.test_odds(dice - harder)["failure"])
        case "contest":
            return float(cliches.contest_odds(dice, theirs)["win"])
        case "check":
            return float(sum(chance for answer, chance in soloist.check_odds(rank).items() if answer.startswith("yes")))
        case "duel":
            return 1 - float(usual_duel(job.rank).odds()["loss"])
    return TARGETS[job.rank]


def if_left(campaign: Campaign, job: Job) -> str:
    if job.clock is not None:
        track = campaign.tracks[job.clock]
        whose = "The goal's clock" if track.goal else "Its thread's clock"
        return f"{whose} ticks, to {track.ticks + 1} of {track.clock}."
    known = campaign.person(job.leader)
    return f"{job.leader} {'grows stronger' if known and known.rival else 'becomes a rival'}."


def card(campaign: Campaign, job: Job) -> Card:
    track = thread_of(campaign, job)
    fights, chance = job.way == "battle", percent(chance_of(campaign, job), 0)
    known = campaign.person(job.leader)
    tricks = [each for row in (job.band, *(known.tricks if known else ())) for each in kit.specials_in(row) if fights]
    going = sum(len(troop.going) for troop in campaign.warband)
    whole = sum(troop.unit.miniatures + troop.vacancies for troop in campaign.warband)
    short = f", but only {going} of {whole} can go" if going < whole else ""
    towards = "on" if track.parent is None else "to the goal"
    facts = {
        "Foe": foe_of(job) + (f" ({', '.join(tricks)})" if tricks else ""),
        "Where": sentence(place_in_words(job.place, campaign.setting)).removesuffix("."),
        "Mission": f"A battle. {MISSIONS[job.activity]}" if fights else _WAYS[job.way],
        "Rank": f"{job.rank.capitalize()}: "
        + (f"about {chance} at full strength{short}" if fights else f"{chance} to succeed"),
        "Reward": f"{money(campaign, job.pay)}, and a step {towards}: {track.name}",
        "If left": if_left(campaign, job),
    }
    return Card(job.title, job.hook, facts, fights)
