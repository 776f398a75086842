"""Turning a file's bytes into text."""

from skirmish.errors import SkirmishError

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_CODE_PAGES = {
    "cp1250": "Windows-1250 (Central European)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "cp1252": "Windows-1252 (Western European)",
    "cp1253": "Windows-1253 (Greek)",
    "cp932": "Shift JIS (Japanese)",
    "gb18030": "GB18030 (Chinese)",
}


def decode(raw: bytes) -> tuple[str, str | None]:
    """The text with plain line ends, and a warning if it was not Unicode, as its letters are then a guess."""
    import chardet

    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")):
        raise SkirmishError(
            "this is a workbook or a word-processor document; save it as plain text, or a sheet as .xlsx or CSV"
        )
    found = chardet.detect(raw, include_encodings=[*_UNICODE, *_CODE_PAGES], max_bytes=len(raw) + 1, compat_names=False)
    encoding = found["encoding"] or "utf-8"  # it names none for text with control characters in it
    try:
        text = raw.decode(encoding)
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise SkirmishError("this is not a text file, or it is damaged; save it as UTF-8 text")
    page = _CODE_PAGES.get(encoding)
    warning = page and f"this is not Unicode, so it was read as {page}; if a letter is wrong, save it as UTF-8"
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), warning
