"""The day's jobs, made from the campaign's own threads, cast, rivals and places.

The board is never stored. Its dice go by the day, so looking again shows the same jobs.
"""

from collections.abc import Sequence
from random import Random

from attrs import evolve

from skirmish.campaign.activities import MISSIONS, mission_for
from skirmish.campaign.fates import Fates
from skirmish.campaign.founding import Suggestions, activity_of
from skirmish.campaign.jobs import rivals
from skirmish.campaign.model import Campaign, Job, Memory, Person, Place
from skirmish.campaign.warband import kit, soldiers
from skirmish.campaign.wording import filled, genre_of, place_in_words
from skirmish.solo.dice import Dice
from skirmish.solo.scar import RANKS, Track
from skirmish.solo.tables import Tables
from skirmish.words import sentence

PAY = {"trivial": 2, "easy": 3, "normal": 4, "hard": 6, "extreme": 9}  # for an errand
FIGHT_PAY = 3  # times as much
_THREAD_CLOCK = 6
_FRIENDS = 6  # after which jobs come only from those already met


def board(campaign: Campaign, tables: Tables) -> list[Job]:
    """One for the goal, one on the side, and one against a rival or else for pay. One can always be done with dice."""
    goal = next((place for place, track in enumerate(campaign.tracks) if track.goal and not track.ending), None)
    threads = [place for place, track in enumerate(campaign.tracks) if not (track.goal or track.ending)]
    own = [place for place in threads if goal is not None and campaign.tracks[place].parent == goal]
    others = [place for place in threads if place not in own]
    memories = list(campaign.memories)
    Random(f"{campaign.seed}:memories {campaign.day}").shuffle(memories)
    memories.sort(key=lambda each: each.kind != "death")
    first, second, third = (_Maker(campaign, tables, slot) for slot in range(3))
    main = first.job(own, goal, memories.pop(0) if memories and first.chance.random() < 0.7 else None)
    memories = [each for each in memories if not main.patron or each.who != main.patron.name]
    memory = next((each for each in memories if main.way != "battle" or each.kind != "death"), None)
    side = second.job(others, None, memory, [main], "errand" if main.way == "battle" else "")
    if loose := rivals.at_large(campaign):
        last = third.against(max(loose, key=lambda each: (each.strength, third.chance.random())), main, goal)
    else:
        last = third.job(others[1:] or others, None, None, [main, side], "battle")
    return [main, side, last]


class _Maker:
    def __init__(self, campaign: Campaign, tables: Tables, slot: int) -> None:
        seed = f"{campaign.seed}:job {slot} of day {campaign.day}"
        self._campaign, self._tables, self.chance, dice = campaign, tables, Random(seed), Dice(f"{seed}:dice")
        self._fates, self._rolls = Fates(tables, dice, dice), Suggestions(tables, dice, campaign.setting)

    def job(
        self, threads: list[int], goal: int | None, memory: Memory | None, others: Sequence[Job] = (), kind: str = ""
    ) -> Job:
        """For one of the `threads`, or else a new one that is part of the `goal`. `kind` may be battle or errand."""
        campaign, fates = self._campaign, self._fates
        thread = max(threads, key=lambda place: campaign.tracks[place].score + 4 * self.chance.random(), default=None)
        track = self._new_thread(goal) if thread is None else campaign.tracks[thread]
        activity = (
            self._rolls.one("activity")
            if self.chance.random() < 0.7
            else activity_of(track.name) or self._rolls.one("activity")
        )
        again = memory if memory and memory.kind != "won" and memory.band else None
        place = memory.place if memory and memory.kind in ("lost", "left") else self._place()
        leader = fates.fresh_name(
            [*(job.leader for job in others), *(each.name for each in campaign.cast)], "enemy-name"
        )
        leader = again.leader if again and not campaign.person(again.leader) else leader
        patron = self._patron(memory, [job.patron.name for job in others if job.patron])
        rank = self._rank(self._rolls.one("job-rank"), 1 if memory and memory.kind == "left" else 0)
        way = (
            "battle"
            if kind == "battle" or (memory and memory.kind == "death")
            else self._way(self._rolls.one("job-way"))
        )
        way = self.chance.choice(("test", "contest", "check")) if (kind, way) == ("errand", "battle") else way
        clock = (
            thread
            if thread is not None and track.clock
            else goal
            if goal is not None and campaign.tracks[goal].clock
            else None
        )
        job = Job(
            title=activity,
            hook="",
            activity=str(activity),
            way=way,
            rank=rank,
            pay=PAY[rank] * (FIGHT_PAY if way == "battle" else 1) + (0 if goal is not None else 2),
            place=place,
            band=again.band if again else fates.roll(f"foes-{genre_of(campaign.setting)}"),
            leader=leader,
            patron=patron,
            thread=thread,
            new_thread=track if thread is None else None,
            clock=None if kind == "battle" else clock,
            recalls=memory,
        )
        return self._worded(
            job, f"hook-{memory.kind}" if memory else "hook-again" if campaign.person(patron.name) else "hook-new"
        )

    def against(self, rival: Person, main: Job, goal: int | None) -> Job:
        """It serves the goal too. One who can grow no stronger sets the goal's clock ticking."""
        campaign, rank = self._campaign, self._rank("normal", rival.strength // 2)
        is_a_threat = rival.strength >= rivals.STRONGEST and goal is not None and campaign.tracks[goal].clock
        job = evolve(
            main,
            activity="elimination" if self.chance.random() < 0.6 else str(self._rolls.one("activity")),
            way="duel" if self.chance.random() < 0.2 else "battle",
            rank=rank,
            pay=PAY[rank] * FIGHT_PAY + rival.strength,
            place=self._place(),
            band=rival.band or self._fates.roll(f"foes-{genre_of(campaign.setting)}"),
            leader=rival.name,
            patron=None,
            clock=goal if is_a_threat else None,
            recalls=None,
        )
        job = self._worded(evolve(job, pay=job.pay if job.way == "battle" else job.pay // 2), "hook-rival")
        past = rival.about.rpartition("; ")[2]
        tricks = [f"{rival.name} {kit.title(rival.tricks[-1])}."] if rival.tricks else []
        return evolve(job, hook=" ".join([*([f"{rival.name} {past}."] if past else []), *tricks, job.hook]))

    def _new_thread(self, goal: int | None) -> Track:
        """It goes by how many tracks there are, so that it is the same for as long as it is on offer."""
        campaign = self._campaign
        dice = Dice(f"{campaign.seed}:thread {len(campaign.tracks)} of {goal}")
        rolls, taken = Suggestions(self._tables, dice, campaign.setting), {track.name for track in campaign.tracks}
        friends = campaign.friends or ["a stranger"]
        dead = [each.name for each in campaign.lost if each.about.startswith("died")]
        words = {"who": friends[-1], "place": place_in_words(campaign.place, campaign.setting, known=True)}
        names = [f"Do right by {dead[-1]}'s family"] if dead and goal is None else []
        names += (filled(rolls.one("thread-side" if goal is None else "thread-goal"), **words) for _ in range(12))
        name = next((each for each in names if each not in taken), names[-1])
        return Track(name, "trivial", goal, static=campaign.tracks[0].static, clock=_THREAD_CLOCK)

    def _place(self) -> Place:
        known = [each.place for each in self._campaign.memories if each.place != self._campaign.place]
        return self.chance.choice(known) if known and self.chance.random() < 0.25 else self._rolls.place()

    def _patron(self, memory: Memory | None, busy: Sequence[str]) -> Person:
        campaign = self._campaign
        if memory and memory.kind != "death":
            return Person(memory.who)
        friends = [name for name in campaign.friends if name not in busy]
        if self.chance.random() < len(friends) / _FRIENDS:
            return Person(self.chance.choice(friends))
        taken = [*busy, *(each.name for each in campaign.cast), *soldiers.everyone(campaign.warband)]
        name = self._fates.fresh_name(taken, "patron-name")
        return Person(name, Suggestions(self._tables, Dice(f"{campaign.seed}:{name}")).one("patron-calling"))

    @staticmethod
    def _rank(row: str, harder: int) -> str:
        ranks = list(RANKS)
        return ranks[
            min(len(ranks) - 1, next((n for n, rank in enumerate(ranks) if rank in row.casefold()), 2) + harder)
        ]

    @staticmethod
    def _way(row: str) -> str:
        return next((way for way in ("contest", "test", "check", "duel") if way in row.casefold()), "battle")

    def _worded(self, job: Job, hooks: str) -> Job:
        setting, memory, patron = self._campaign.setting, job.recalls, job.patron
        words = {
            "who": patron.name if patron else self._campaign.hero.name,
            "calling": patron.about if patron else "",
            "leader": job.leader,
            "foes": kit.title(job.band).lower(),
            "place": place_in_words(job.place, setting, known=True),
            "thing": self._rolls.one("target-item"),
            "dead": memory.who if memory else "",
            "then": f"{place_in_words(memory.place, setting, known=True)} on day {memory.day}" if memory else "",
        }
        mission = mission_for(job.activity, self.chance.choice(list(MISSIONS)))
        title = filled(self._rolls.one(f"{'job' if job.way == 'battle' else 'errand'}-{mission}"), **words)
        hook = sentence(filled(self._rolls.one(hooks), **words))
        return evolve(job, title=sentence(title).removesuffix("."), hook=hook, activity=mission)
