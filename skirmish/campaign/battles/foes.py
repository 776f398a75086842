"""Reading who the enemy is from a scene's own words, as in "Captain Vane and six pirates"."""

import re

from attrs import frozen

from skirmish.words import same_name

MOST_FOES = 120
_MOST_GROUPS = 6
_ONES = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
_NUMBERS = {word: number for number, word in enumerate(f"{_ONES} eighteen nineteen".split(), 1)}
_NUMBERS |= {
    word: 10 * n
    for n, word in enumerate(["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"], 2)
}
_NUMBERS |= {"lone": 1, "single": 1, "pair": 2, "couple": 2, "brace": 2, "both": 2, "trio": 3}
_TIMES = {"dozen": 12, "score": 20, "hundred": 100}
_CROWDS = (
    "pack gang band mob horde swarm squad patrol group crowd troop company host handful few several many some dozens"
)
_FILLERS = {"a", "an", "the", "his", "her", "their", "its", "of", "x", "×"}
_PEOPLES = (
    r"men|folk|people|police|militia|infantry|cavalry|undead|dead|vermin|mice|children|guard|watch|crew|gang|mob|"
    r"horde|swarm|pack|patrol|cult|army|legion|regiment|garrison|tribe|clan|posse"
)
_THINGS = (
    r"door|gate|lock|wall|fence|storm|flood|tide|fire|fog|trap|river|cliff|mountain|bridge|maze|riddle|code|time|"
    r"dark|darkness|night|weather|treachery|ambush|ambushed|accident|clue|assistance|path|debt|rumour|plague|alarm|"
    r"blizzard|avalanche|earthquake|snow|rain|heat|hunger|thirst|poison|curse|chasm|ravine|puzzle|"
    r"minute|hour|day|week|mile|\w+ness|\w+tion"
)
_HOLDS = rf"his|her|their|\d+|{'|'.join(_NUMBERS)}"
_BETWEEN = re.compile(rf"(?i)\s*(?:[,;&+]|\band\b|\bplus\b|\b(?:led|backed) by\b|\bwith(?= (?:{_HOLDS})\b))\s*")
_AFTER = re.compile(
    r"(?i)\s+(?:at|in|on|by|from|with|who|that|which|behind|outside|inside|near|under|is|are|"
    r"\w+ing(?= (?:the|a|an|for|to|at|in)\b)|\w+s?(?= (?:the|a|an)\b)(?<!\bof))\b.*|[:.!?](?<!\b\w\w\.)(?:\s.*)?$"
)


@frozen
class Foes:
    """`number` is None where the scene did not say how many."""

    name: str
    number: int | None

    @property
    def singular(self) -> str:
        if self.number == 1:
            return self.name
        for ending, single in (("men", "man"), ("ies", "y"), ("ieves", "ief"), ("ves", "f"), ("ches", "ch"), ("s", "")):
            if self.name.endswith(ending) and not self.name.endswith(("zombies", "Zombies")):
                return self.name.removesuffix(ending) + single
        return self.name.removesuffix("s")


def dice_in(conflict: str) -> tuple[str, int | None]:
    """An opponent may be written as a cliché is: Perilous Tide (4)."""
    found = re.fullmatch(r"(.*\S)\s*\(\s*(\d{1,2})(?: dice|d6?)?\s*\)\.?", conflict.strip())
    return (found[1], int(found[2])) if found else (conflict, None)


def read_foes(text: str) -> list[Foes]:
    """Empty if it names nobody who could fight, as a locked door or a storm."""
    text = re.sub(
        r"(?i)^.*?\b(?:ambushed|attacked|chased|cornered|guarded|held|surrounded|blocked) by\s+", "", text[:400]
    )
    found = {same_name(each.name): each for part in _BETWEEN.split(text) if (each := _group(part))}
    return list(found.values())[:_MOST_GROUPS]


def _group(part: str) -> Foes | None:
    part, bracketed = dice_in(part)
    words, number, crowd = re.sub(r"(?i)^(\w+ty)-(?=\w)|^(\d+)[x×]", r"\1\2 ", part).split(), None, False
    half = [word.casefold() for word in words[:2]] == ["half", "a"]
    del words[:half]
    while len(words) > 1:
        word = words[0].casefold()
        if word in _TIMES:
            number = (number or 1) * _TIMES[word] // (1 + half)
        elif word in _NUMBERS or (word.isdecimal() and len(word) < 7):
            number = (number or 0) + (_NUMBERS.get(word) or int(word))
        elif word in _CROWDS.split() and (words[1].casefold() == "of" or word in ("few", "several", "many", "some")):
            crowd = True
        elif word not in _FILLERS:
            break
        del words[0]
    name = _AFTER.sub("", " ".join(words)).strip("\"' ")[:40].strip()
    head = (re.split(r"(?i) of ", name)[0].split() or [""])[-1].casefold()
    if not re.search(r"[^\W\d]", head) or re.fullmatch(rf"({_THINGS})s?", head):
        return None
    is_one = re.search(r"(ss|us|is|'s)$", head) or (head == "guard" and re.match(r"(?i)an? ", part))
    several = crowd or (not is_one and re.search(rf"(s|men|folk)$|^({_PEOPLES})$", head))
    return Foes(name[0].upper() + name[1:], min(MOST_FOES, number or (bracketed or 0 if several else 1)) or None)
