"""Turning a file's bytes into text."""

import re

from skirmish.errors import SkirmishError
from skirmish.words import listing

_MOST_QUOTED = 8
_FAVOUR = {"Windows-1252": 1.15}  # a near tie goes to the commonest, or "Café Zoë" is read as Hebrew


def decode(raw: bytes) -> tuple[str, str | None]:
    """The text with plain line ends, and a warning if it was not Unicode, as its letters are then a guess."""
    import chardet

    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")):
        raise SkirmishError(
            "this is a workbook or a word-processor document; save it as plain text, or a sheet as .xlsx or CSV"
        )
    likely = chardet.detect_all(
        raw, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True, max_bytes=len(raw) + 1
    )
    found = max(likely, key=lambda each: each["confidence"] * _FAVOUR.get(each["encoding"] or "", 1))
    encoding = found["encoding"] or "utf-8"  # it names none for text with control characters in it
    try:
        text = raw.decode(encoding)
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise SkirmishError("this is not a text file, or it is damaged; save it as UTF-8 text")
    warning = None
    if not (text.isascii() or encoding.lower().startswith("utf")):
        warning = (
            f"this is not Unicode, so it was read as {encoding}, which gives {_guessed_words(text)}; "
            "if a letter is wrong, save it as UTF-8"
        )
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), warning


def _guessed_words(text: str) -> str:
    """Where they are many, those come first that show a letter which the others do not."""
    words = [word for word in dict.fromkeys(re.findall(r"[\w'\x80-\U0010ffff-]{1,40}", text)) if not word.isascii()]
    first_with = {letter: word for word in reversed(words) for letter in word if not letter.isascii()}
    telling = set(first_with.values())
    quoted = [f"`{word}`" for word in sorted(words, key=lambda word: word not in telling)[:_MOST_QUOTED]]
    if more := len(words) - len(quoted):
        quoted.append(f"{more:,} more")
    return listing(quoted, "and")
