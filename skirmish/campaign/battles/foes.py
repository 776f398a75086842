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
_GEAR = (
    r"sword|axe|knife|knive|dagger|blade|spear|pike|club|mace|whip|staff|wand|bow|crossbow|gun|rifle|pistol|musket|"
    r"shotgun|blaster|shield|armou?r|torche?|lantern|net|head|arm|claw|teeth|fang|grudge|scar"
)
_TITLES = (
    r"captain|capt|sergeant|sgt|lieutenant|lt|major|colonel|general|admiral|commander|corporal|sheriff|marshal|agent|"
    r"inspector|doctor|dr|professor|mr|mrs|ms|miss|madam|master|sir|dame|lord|lady|king|queen|prince|princess|baron|"
    r"baroness|count|countess|duke|duchess|father|mother|brother|sister|chief|boss|saint|st"
)
_NAMES_IN_S = r"james|charles|silas|thomas|jonas|lucas|judas|elias|tobias|miles|giles|jules|agnes|carlos|hans|jones"
_ADJECTIVES = r"big|huge|small|old|young|tall|mad|wild|drunk|fierce|grim|ugly|\w{3,}(?:ed|ous|ful|less)|\w+gry"
_CHIEFS = r"alpha|leader|chief|chieftain|boss|captain|king|queen|mother|matriarch"
_HOW_MANY = rf"\d+|{'|'.join(_NUMBERS)}|(?:half )?an? (?:dozen|score|hundred|pair|couple|few|\w+ of)|some|several"
_LEAD_IN = re.compile(
    r"(?i)^(?:.*?\b(?:ambushed|attacked|chased|cornered|guarded|held|surrounded|blocked) by|"
    r"there (?:is|are|were|was)|(?:it|there)['’]s|(?:we|i|they) (?:face|meet|find|see|fight|run into))\s+"
)
_ROUGHLY = re.compile(
    rf"(?i)\b(?:about|around|nearly|almost|maybe|perhaps|roughly|only|just|at least|some) (?=(?:{_HOW_MANY})\b)"
)
_BETWEEN = re.compile(
    rf"(?i)\s*(?:[,;&+]|\band\b|\bplus\b|\b(?:led|backed) by\b|\bwith(?= (?:his|her|their|{_HOW_MANY})\b))\s*"
)
_AFTER = re.compile(
    r"(?i)\s+(?:at|in|on|by|from|with|who|that|which|behind|outside|inside|near|under|is|are|armed|wielding|carrying|"
    r"\w+ing(?= (?:the|a|an|for|to|at|in)\b)|(?-i:(?![A-Z]\w* the [A-Z]))\w+(?= (?:the|a|an)\b)(?<!\bof))\b.*|"
    r"[:.!?](?<!\b\w\w\.)(?:\s.*)?$"
)
_PLURALS = (
    (r"(zombie|pixie|brownie|valkyrie|hoodie)s", r"\1"),
    (r"(wol|el|dwar|thie|cal)ves", r"\1f"),
    (r"(ch|sh|ss|x)es", r"\1"),
    (r"men", "man"),
    (r"ies", "y"),
    (r"s", ""),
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
        for ending, single in _PLURALS:
            if re.search(f"(?i){ending}$", self.name):
                return re.sub(f"(?i){ending}$", single, self.name)
        return self.name


def dice_in(conflict: str) -> tuple[str, int | None]:
    """An opponent may be written as a cliché is: Perilous Tide (4)."""
    found = re.fullmatch(r"(.*\S)\s*\(\s*(\d{1,2})(?: dice|d6?)?\s*\)\.?", conflict.strip())
    return (found[1], int(found[2])) if found else (conflict, None)


def read_foes(text: str) -> list[Foes]:
    """Empty if it names nobody who could fight, as a locked door or a storm."""
    text = _without_asides(text[:400])
    armed = re.search(r"(?i)\b(with|wielding|carrying)\b", text)
    found: dict[str, Foes] = {}
    for part in _BETWEEN.split(text):
        foes = _group(part)
        if not foes or (found and armed and re.search(rf"(?i)(^| )({_GEAR})s?$", foes.name)):
            continue
        if found and re.fullmatch(rf"(?i)(their|its) ({_CHIEFS})", part.strip(". ")):  # it is one of their kind
            foes = Foes(f"{list(found.values())[-1].singular} {foes.name.lower()}", 1)
        if before := found.get(same_name(foes.name)):
            foes = Foes(before.name, before.number and foes.number and min(MOST_FOES, before.number + foes.number))
        found[same_name(foes.name)] = foes
    return list(found.values())[:_MOST_GROUPS]


def _without_asides(text: str) -> str:
    """Every comma, "and" and full stop that is left stands between two foes, or after the last."""
    text = _ROUGHLY.sub("", _LEAD_IN.sub("", text))
    text = re.sub(rf"(?i)\b({_TITLES})\.(?= (?-i:[A-Z]))", r"\1", text)
    text = re.sub(rf"(?i)\b({_ADJECTIVES})(?:,| and)(?= (?-i:[a-z])[\w-]* \w)(?! (an?|the|{_HOW_MANY})\b)", r"\1", text)
    return re.sub(r"(\b[A-Z]\w+), the (?:[\w-]+ )?[\w-]+(?<!s)(?=,|\.?$)", r"\1", text)  # Vex, the pirate queen


def _group(part: str) -> Foes | None:
    part, bracketed = dice_in(re.sub(r"(?i)^(.+?) \(?[x×] ?(\d{1,6})\)?\.?$", r"\2 \1", part))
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
    titled = re.fullmatch(rf"(?i:{_TITLES})( [A-Z][\w-]*)+", name) or re.fullmatch(_NAMES_IN_S, head)
    is_one = titled or re.search(r"(ss|us|is|'s)$", head) or (head == "guard" and re.match(r"(?i)an? ", part))
    several = crowd or (not is_one and re.search(rf"(s|men|folk)$|^({_PEOPLES})$", head))
    return Foes(name[0].upper() + name[1:], min(MOST_FOES, number or (bracketed or 0 if several else 1)) or None)
