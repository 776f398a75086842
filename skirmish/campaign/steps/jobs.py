"""Looking at the day's jobs, and taking one."""

from collections.abc import Callable

from skirmish.campaign.jobs import days
from skirmish.campaign.jobs.board import board
from skirmish.campaign.prompts import Dialogue, ShowBoard
from skirmish.campaign.steps.asking import by_number, pick
from skirmish.campaign.steps.scenes import expect_free
from skirmish.campaign.steps.session import Session


def show(session: Session, typed: str) -> Dialogue[None]:
    expect_free(session.state)
    yield ShowBoard(session.state, tuple(board(session.state, session.tables)))


def take(session: Session, typed: str, act: Callable[[Session, str], Dialogue[None]]) -> Dialogue[None]:
    """It goes straight on to the job's own action, which `act` begins by its name."""
    expect_free(session.state)
    jobs = board(session.state, session.tables)
    titles = [job.title for job in jobs]
    if not typed:
        yield ShowBoard(session.state, tuple(jobs))
        typed = yield from session.ask.form(
            "Take which?", lambda form: form.choice("job", by_number(titles), "1", ends=True)
        )
    chosen = pick(typed, titles)
    state, story = days.take(session.state, jobs, chosen)
    yield from session.record(
        f"taking the job of scene {state.scenes}", state, story, f"Scene {state.scenes}: {titles[chosen]}"
    )
    yield from act(session, jobs[chosen].way)
