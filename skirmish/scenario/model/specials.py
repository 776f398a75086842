"""Special rules and triggers as they are written. `scenario/specials` reads their phrases."""

from attrs import frozen

from skirmish.engine.data.specials import When
from skirmish.limits import MOST_PHRASES
from skirmish.scenario import values as v

MOMENTS = tuple(word.replace("-", " ") for word in When.words())
_PHRASES = v.Listed(v.Name(), "phrases", 0, MOST_PHRASES)
_USES = v.Whole(1, 99)
_IF, _DO = "What must hold, as in `roll 4+`.", "What happens, as in `self heals 1 wound`."


@frozen(kw_only=True)
class Special:
    """One part of a special rule."""

    name: str = v.key(v.Name(), about="What units call it. X in a phrase is what they put in brackets after this.")
    when: str = v.key(v.Choice(MOMENTS), "always", about="The moment at which it acts.")
    target: str | None = v.key(v.Name(), None, about="Whom an action may pick, as in `friend within 3`.")
    if_: tuple[str, ...] = v.key(_PHRASES, (), about=_IF)
    do: tuple[str, ...] = v.key(_PHRASES, (), about=_DO)
    uses: int | None = v.key(_USES, None, about="How often each unit may use it in a battle.")
    text: str | None = v.key(v.Text(), None, about="The card's sentence, in place of one made from the phrases.")


@frozen(kw_only=True)
class Trigger:
    name: str | None = v.key(v.Name(), None, about="What the log calls it.")
    when: str = v.key(v.Choice(("round start", "round end")), about="The moment at which it acts.")
    if_: tuple[str, ...] = v.key(_PHRASES, (), about=_IF)
    do: tuple[str, ...] = v.key(_PHRASES, (), about="What happens, as in `Red scores 2`.")
    uses: int | None = v.key(_USES, None, about="How often it may act in a battle.")
    text: str | None = v.key(v.Text(), None, about="The briefing's sentence, in place of one made from the phrases.")
