"""A day's course: taking a job, its pay, and what comes of those that were left."""

from collections.abc import Sequence

from attrs import evolve

from skirmish.campaign import consequences
from skirmish.campaign.consequences import Consequence, remembering, with_person
from skirmish.campaign.fates import Fates
from skirmish.campaign.jobs import rivals
from skirmish.campaign.jobs.board import FIGHT_PAY
from skirmish.campaign.jobs.cards import foe_of
from skirmish.campaign.model import Campaign, Job, Scene
from skirmish.campaign.wording import filled, money, place_in_words
from skirmish.solo import scar
from skirmish.solo.dice import Dice
from skirmish.words import sentence

_THREAD_PAY = 10


def take(campaign: Campaign, jobs: Sequence[Job], chosen: int) -> Consequence:
    job, tracks, story = jobs[chosen], campaign.tracks, []
    thread = len(tracks) if job.thread is None else job.thread
    if job.new_thread:
        tracks = (*tracks, job.new_thread)
        story.append(f"New thread: {job.new_thread.name}.")
    left = (each for n, each in enumerate(jobs) if n != chosen)
    scene = Scene(thread=thread, objective=job.title, conflict=foe_of(job), rank=job.rank, job=job, left=tuple(left))
    campaign = evolve(
        _forgetting(campaign, job), tracks=tracks, scene=scene, scenes=campaign.scenes + 1, place=job.place
    )
    if job.patron and not campaign.person(job.patron.name):
        campaign = with_person(campaign, job.patron)
    where = place_in_words(job.place, campaign.setting)
    return campaign, [
        f"Day {campaign.day}. {job.hook}",
        f"It leads to {where}, where {scene.conflict}{',' if job.way == 'battle' else ''} stands in the way. "
        f"The job is {job.rank}, and pays {money(campaign, job.pay)}.",
        *story,
    ]


def end_scene(before: Campaign, campaign: Campaign, result: str, fought: bool, fates: Fates, dice: Dice) -> Consequence:
    """A job's scene also ends the day, and failing one sets its goal back. `before` is from before any battle."""
    scene = consequences.scene_of(campaign)
    campaign, story = consequences.end_scene(campaign, result, dice)
    if (job := scene.job) is None:
        return campaign, story
    campaign, settled = _settle(campaign, job, result, fought, fates)
    if result == "failure" and (goal := campaign.tracks[scene.thread].parent) is not None:
        campaign, ticked = _tick(campaign, goal, dice)
        story = story + ticked
    campaign, left = _leave(campaign, scene.left, dice)
    campaign, closed = _after_threads(before, campaign, dice)
    resting = {
        (troop.unit.name, troop.unit.miniature_name(place)) for troop in before.warband for place in troop.fallen
    }
    warband = tuple(
        evolve(
            troop,
            fallen=tuple(n for n in troop.fallen if (troop.unit.name, troop.unit.miniature_name(n)) not in resting),
        )
        for troop in campaign.warband
    )
    return evolve(campaign, warband=warband, day=campaign.day + 1, bought=()), settled + story + left + closed


def rest(
    campaign: Campaign, jobs: Sequence[Job], healed: Sequence[str], haven: bool, fates: Fates, dice: Dice
) -> Consequence:
    """Every job is left. A rest ticks every clock already, so only the rivals gain more by that."""
    rested, story = consequences.rest(campaign, healed, haven, fates, dice)
    rested, left = _leave(rested, [job for job in jobs if job.clock is None and campaign.person(job.leader)], dice)
    rested, closed = _after_threads(campaign, rested, dice)
    return rested, story + left + closed


def _settle(campaign: Campaign, job: Job, result: str, fought: bool, fates: Fates) -> Consequence:
    """A fight that was got round with dice pays as an errand does."""
    won, who = result not in ("failure", "draw"), job.patron.name if job.patron else campaign.hero.name
    place = place_in_words(job.place, campaign.setting, known=True)
    pay = 0 if not won else job.pay if fought or job.way != "battle" else job.pay // FIGHT_PAY
    pay = 0 if fought and result == "complication" else pay  # a drawn battle
    campaign, story, known = evolve(campaign, purse=campaign.purse + pay), list[str](), campaign.person(job.leader)
    if not fought and known and known.rival:
        when = f"at {place} on day {campaign.day}"
        if result in ("success", "critical"):
            campaign, story = rivals.beaten(campaign, job.leader, f"was beaten {when}")
        else:
            campaign, story = rivals.escaped(campaign, job.leader, job.band, f"got away {when}", fates)
    if job.patron:
        campaign = remembering(campaign, "won" if won else "lost", who, job)
    table = f"{'job' if job.patron else 'feud'}-{'won' if won else 'lost'}"
    told = sentence(filled(fates.colour(table), who=who, leader=job.leader, place=place))
    return campaign, [told + (f" It pays {money(campaign, pay)}, making {campaign.purse}." if pay else ""), *story]


def _leave(campaign: Campaign, jobs: Sequence[Job], dice: Dice) -> Consequence:
    story = []
    for job in jobs:
        if job.clock is None:
            campaign, told = rivals.strengthened(campaign, job.leader, job.band)
        else:
            campaign, told = _tick(campaign, job.clock, dice)
        if job.patron and campaign.person(job.patron.name) and not job.recalls:
            campaign = remembering(campaign, "left", job.patron.name, job)
        if job.recalls and (job.recalls.kind != "death" or campaign.day > job.recalls.day + 2):  # grief lasts longer
            campaign = _forgetting(campaign, job)
        story += [" ".join([f"Left undone: {job.title}.", *told])]
    return campaign, story


def _after_threads(before: Campaign, campaign: Campaign, dice: Dice) -> Consequence:
    """A thread that fails ticks its goal's clock. One on the side that succeeds pays."""
    story = list[str]()
    for was, now in zip(before.tracks, campaign.tracks, strict=False):
        if now.goal or was.ending or not now.ending:
            continue
        if now.ending == "failure" and now.parent is not None:
            campaign, told = _tick(campaign, now.parent, dice)
            story += told
        elif now.ending != "failure" and now.parent is None:
            campaign = evolve(campaign, purse=campaign.purse + _THREAD_PAY)
            story.append(f"Seeing that through brings in {money(campaign, _THREAD_PAY)}.")
    return campaign, story


def _tick(campaign: Campaign, track: int, dice: Dice) -> Consequence:
    tracks, story = scar.tick(campaign.tracks, track, dice)
    return evolve(campaign, tracks=tracks), story


def _forgetting(campaign: Campaign, job: Job) -> Campaign:
    return evolve(campaign, memories=tuple(each for each in campaign.memories if each != job.recalls))
