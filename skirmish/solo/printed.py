"""A table as it is printed, in lines of text or in a sheet's cells, turned into what a TOML file would hold."""

import re
from typing import Any

from attrs import Factory, define

from skirmish.scenario.values import DASHES, plain_key
from skirmish.solo.notation import NOTATION
from skirmish.solo.numbering import ROLL, is_d66, is_roll, totals_in
from skirmish.spreadsheets.sheet import BadLine, Rows, filled, formula_trouble, is_total
from skirmish.words import misspelling

_NUMBERED = re.compile(
    rf"(?is)(?P<roll>{ROLL})(?P<mark>\s*[|:;,)\t]|\.+(?!\d)|\s+[{DASHES}](?=\s)|\s)\s*(?P<text>\S.*)"
)
_DIE_IN = re.compile(rf"(?i)(?<!\w){NOTATION}(?!\w)")
_ROLLS = {"die", "dice", "roll", "rolls", "range", "number", "no", "no.", "#", "score", "total"}
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d?[-. ]+[^\W\d]{3}|[^\W\d]{3}-\d\d|\d\d?[/.]\d\d?[/.]\d{2,4}")
_BULLET = re.compile(rf"[{DASHES}*•]\s+")
_TITLE = re.compile(r"#+\s")
_UNSHOWN = re.compile(  # Markdown's front matter, comments and anchors
    r"(?m)\A---\n(?:[\w-]+:.*\n(?:[ -] .*\n)*)+---$|^(?:<!--|%%)[\s\S]{0,2000}?(?:-->|%%)$|^\^[\w-]+$"
)
_CHANCE_FIRST = re.compile(r"(?P<number>\d{1,3}) ?%[\s:-]+(?P<text>\S.*)")
_NUMBER_LAST = re.compile(
    rf"(?P<text>.{{0,500}}?[^\s:,(])[{DASHES}\s:,(]{{1,5}}?(?P<number>\d{{1,4}}(?:[{DASHES}.]\d+)?) ?%?\)?"
)
_TEXTS = ("text", "result", "results", "outcome", "entry", "encounter", "event")
_WEIGHTS = ("weight", "weights", "chance", "odds", "probability", "frequency")
_NOTES = ("note", "notes", "comment", "comments")
_TOP = 20  # the rows among which the headings may be


@define
class Printed:
    """`rows` and `warnings` each come with their lines."""

    die: str | None = None
    rows: list[tuple[int, dict[str, Any]]] = Factory(list)
    warnings: list[tuple[int, str]] = Factory(list)


def split_roll(text: str) -> dict[str, str] | None:
    found = _NUMBERED.fullmatch(text.strip())
    return {"roll": found["roll"], "text": found["text"].strip()} if found else None


def text_rows(text: str) -> Rows:
    """Commas are part of the text. Only tabs, and the bars of a Markdown table, make columns."""
    lines = _UNSHOWN.sub(lambda found: "\n" * found[0].count("\n"), text).split("\n")
    ruled = any(map(_is_rule, lines))
    barred = ruled or 2 * sum(line.lstrip().startswith("|") for line in lines) > sum(map(bool, lines))
    if barred:
        lines = _without_prose(lines)
    rows = (line.strip().strip("|").split("|") if barred else line.strip().split("\t") for line in lines)
    return list(filled(enumerate(rows, 1)))


def _without_prose(lines: list[str]) -> list[str]:
    """A Markdown table ends at the first line with no bar. What comes before it may name its die."""
    start = next(place for place, line in enumerate(lines) if "|" in line)
    end = next((place for place in range(start, len(lines)) if lines[place].strip() and "|" not in lines[place]), None)
    for place in range(end or len(lines), len(lines)):
        if lines[place].lstrip().startswith("|") or _is_rule(lines[place]):
            raise BadLine("a second table starts here; give each table a file of its own", place + 1)
    return lines[:end]


def _is_rule(line: str) -> bool:
    return "|" in line and re.fullmatch(r"[-:| ]+", line) is not None


def table_fit(rows: Rows) -> int:
    """How much a sheet, or one way of splitting a CSV file, looks like a table."""
    listed = [cells for _, cells in _trimmed(rows[:_TOP]) if any(cells[1:])]
    numbered = sum(is_roll(cells[0]) or cells[-1].rstrip("% ").isdecimal() for cells in listed)
    top = _heading_row(rows)
    return numbered + (0 if top is None else 1 + sum(map(bool, rows[top][1])))


def _trimmed(rows: Rows) -> Rows:
    """Without the empty columns to the left."""
    start = min((next((n for n, cell in enumerate(cells) if cell), 0) for _, cells in rows), default=0)
    return [(line, cells[start:]) for line, cells in rows]


def _kind(heading: str) -> str:
    word = plain_key(heading := heading.strip("*_` ")[:80])
    words = set(re.findall(r"[^\s():]+", _DIE_IN.sub(" die ", heading).casefold()))
    if words and words <= _ROLLS:
        return "roll"
    return "weight" if word in _WEIGHTS else "text" if word in _TEXTS else "then" if word == "then" else ""


def _heading_row(rows: Rows) -> int | None:
    """The widest row above the first number that names a column."""
    found = []
    for place, (_, cells) in enumerate(rows[:_TOP]):
        if any(map(is_roll, cells)):
            break
        if any(map(_kind, cells)) and (place == 0 or sum(map(bool, cells)) > 1 or "text" in map(plain_key, cells)):
            found.append((-len(set(map(_kind, cells)) - {""}), place))
    return min(found)[1] if found else None


def from_rows(rows: Rows, is_text: bool) -> Printed:
    rows = _trimmed([(line, cells) for line, cells in rows if not "".join(cells).startswith("//")])
    for line, cells in rows:
        for trouble in filter(None, map(formula_trouble, cells)):
            raise BadLine(f"this row has {trouble}", line)
        if any(cells[1:]) and _DATE.fullmatch(cells[0]) and any(is_roll(other[0]) for _, other in rows[:_TOP]):
            raise _date(cells[0], line)
    top = _heading_row(rows)
    if top is not None and (sum(map(bool, rows[top][1])) > 1 or (not is_text and "text" in map(_kind, rows[top][1]))):
        return _from_columns(rows, top)
    if top == 0 and not is_text and rows[1:] and all(is_roll(cells[0]) and not any(cells[1:]) for _, cells in rows[1:]):
        raise BadLine("there are only numbers here; add a column headed `text` for the results", rows[0][0])
    if weighted := _with_numbers_beside(rows):
        return weighted
    if not is_text and not any(is_roll(cells[0]) for _, cells in rows):
        for line, cells in rows:
            if any(cells[1:]):
                raise BadLine("head the columns `text` and `weight`, or put a row that holds a comma in quotes", line)
    lines = [(line, [cell for cell in cells if cell]) for line, cells in rows]
    return _from_lines([(line, "\t".join(cells)) for line, cells in lines if cells])


def _with_numbers_beside(rows: Rows) -> Printed | None:
    """Without headings, numbers beside the results are known to be chances only if they add up to 100."""
    lines = [(line, "\t".join(filter(None, cells))) for line, cells in rows if not _TITLE.match(cells[0])]
    found = [(line, _CHANCE_FIRST.fullmatch(text) or _NUMBER_LAST.fullmatch(text)) for line, text in lines]
    table = Printed()
    if found and not found[0][1]:
        table.warnings.append((lines[0][0], f"`{lines[0][1][:40]}` has no number, so it is read as a title"))
        del found[0]
    beside = [(line, each) for line, each in found if each and not is_roll(each[0].split()[0].rstrip(".:)|,"))]
    if not 1 < len(beside) == len(found):
        return None
    numbers = [each["number"] for _, each in beside]
    if all(map(str.isdecimal, numbers)) and sum(map(int, numbers)) == 100:
        table.rows = [(line, {"text": each["text"], "weight": each["number"]}) for line, each in beside]
        if not all("%" in each[0] for _, each in beside):
            table.warnings.append((beside[0][0], "the numbers add up to 100, so they are read as chances"))
        return table
    if all("\t" in each[0] or "%" in each[0] for _, each in beside):
        raise BadLine(
            "what are the numbers beside the results? Add a row of headings: `text`, and `weight`, `roll` or `notes`",
            beside[0][0],
        )
    return None


def _date(cell: str, line: int) -> BadLine:
    return BadLine(f"`{cell}` is a date; format the column as text in the spreadsheet, and type the range again", line)


def _die_in(titles: list[str]) -> str | None:
    return next((found[0] for title in reversed(titles) if (found := _DIE_IN.search(title[:200]))), None)


def _from_columns(rows: Rows, top: int) -> Printed:
    (first, headings), body = rows[top], rows[top + 1 :]
    kinds = list(map(_kind, headings))
    if "roll" not in kinds and not kinds[0] and body and all(is_roll(cells[0]) for _, cells in body):
        kinds[0] = "roll"
    if "roll" not in kinds and "weight" in kinds and "text" not in kinds and not kinds[0]:
        kinds[0] = "text"
    # A long table is printed in blocks side by side, each under the same headings.
    starts = [n for n, kind in enumerate(kinds) if n == 0 or (kind == "roll" and headings[n] == headings[0])]
    rolls = [heading for heading, kind in zip(headings, kinds, strict=True) if kind == "roll"]
    table = Printed(_die_in([" ".join(cells) for _, cells in rows[:top]] + rolls))
    if len(rolls) > len(starts):
        raise BadLine("several columns hold rolls; keep one, or give each table a file of its own", first)
    for place, heading in enumerate(headings):
        if not kinds[place] and (close := misspelling(heading, ("weight", "then"))):
            raise BadLine(f"unknown column `{heading[:40]}`; did you mean `{close}`?", first)
        if not kinds[place] and ("text" in map(plain_key, headings) or plain_key(heading) in _NOTES or not heading):
            kinds[place] = "ignored"
            if any(any(cells[place : place + 1]) for _, cells in body):
                name = f"the column `{heading[:40]}`" if heading else f"column {place + 1}, which has no heading,"
                table.warnings.append((first, f"{name} is ignored"))
    for line, cells in body:
        if any(cells[len(headings) :]):
            raise BadLine("this row has more cells than headings; put a cell with a comma in quotes", line)
        if is_total(label := next(filter(None, cells), "")):
            table.warnings.append((line, f"`{label}` is read as a row of totals, not a result"))
        elif list(map(plain_key, cells)) != list(map(plain_key, headings)):
            for start, end in zip(starts, [*starts[1:], len(kinds)], strict=True):
                if row := _row(kinds[start:end], cells[start:end], line):
                    table.rows.append((line, row))
    if not rolls and all(row.keys() == {"text"} for _, row in table.rows):
        numbered = numbered_texts([row["text"] for _, row in table.rows], has_die=bool(table.die))
        table.rows = [(line, row) for (line, _), row in zip(table.rows, numbered, strict=True)]
    if not any("roll" in row for _, row in table.rows):
        table.die = None
    return table


def _row(kinds: list[str], cells: list[str], line: int) -> dict[str, str]:
    row: dict[str, str] = {}
    for kind, cell in zip(kinds, cells, strict=False):
        if cell and kind in ("", "text"):
            row["text"] = f"{row['text']}: {cell}" if "text" in row else cell
        elif cell and kind == "roll" and _DATE.fullmatch(cell):
            raise _date(cell, line)
        elif cell and kind != "ignored":
            row[kind] = re.sub(r",0+$|\s*%$", "", cell) if kind != "then" else cell
    if row and "text" not in row:
        raise BadLine("this row has no result", line)
    if "roll" in row:
        row.pop("weight", None)  # a printed chance only repeats what the range says
    return row


def numbered_texts(texts: list[str], has_die: bool) -> list[dict[str, str]]:
    """Rows written as text may start with a quantity, so only dice, or ranges that keep apart, make it a roll."""
    rows = [row for text in texts if (row := split_roll(text))]
    if len(rows) == len(texts) and rows:
        totals = [total for row in rows[:200] for total in totals_in(row["roll"])]
        if has_die or (min(totals) <= 11 and len(rows[:200]) < len(totals) == len(set(totals)) and rows[1:]):
            return rows
    return [{"text": text} for text in texts]


def _from_lines(lines: list[tuple[int, str]]) -> Printed:
    found = [_NUMBERED.fullmatch(text) for _, text in lines]
    numbered = [each for each in found if each]
    first = found.index(numbered[0]) if numbered else 0
    die = _die_in([text for _, text in lines[:first]])
    rolls = [each["roll"] for each in numbered]
    plainly = any(each["mark"].strip(" ,") or not each["roll"].isdigit() for each in numbered)
    mostly = len(numbered) > max(1, first) and 3 * len(numbered) > len(lines)
    if not (mostly and (_counts_up(rolls) or (plainly and min(totals_in(rolls[0])) <= 11))) and not (
        numbered and first and _is_die_heading(lines[first - 1][1])
    ):
        return _plain_list(lines)
    table = Printed(die)
    if not (die or plainly):
        table.warnings += [
            (line, f"`{text[:40]}` has no number, so it is read as a title") for line, text in lines[:first]
        ]
    last = max(place for place, each in enumerate(found) if each)
    for place, (line, text) in list(enumerate(lines))[first:]:
        if each := found[place]:
            table.rows.append((line, {"roll": each["roll"], "text": re.sub(r"\s*\t\s*", ": ", each["text"])}))
        elif is_roll(text):
            raise BadLine(f"the row `{text}` has no result", line)
        elif text in (title for _, title in lines[:first]):  # the headings again, on a new page
            continue
        elif place < last or (text[0].islower() and not is_total(text.split("\t")[0])):
            table.rows[-1][1]["text"] += f" {text}"
            if not text[0].islower():
                table.warnings.append((line, f"`{text[:40]}` has no number, so it is read as part of the row above"))
        else:
            table.warnings.append((line, f"`{text[:40]}` has no number, and is ignored"))
    _refuse_two_abreast(table)
    return table


def _counts_up(rolls: list[str]) -> bool:
    """As a die's totals do, give or take a slip, and quantities such as "10 gold" and "50 gold" do not."""
    totals = {total for roll in rolls[:200] for total in totals_in(roll)}
    low, span = min(totals), max(totals) - min(totals) + 1
    dense = 3 * len(totals) > 2 * span and (low <= 3 or len(totals) > 5)
    return 3 * len(set(rolls)) > 2 * len(rolls) and (dense or (len(totals) > 30 and (is_d66(totals) or low == 111)))


def _is_die_heading(text: str) -> bool:
    """ "2d6 Result" is, and "2d6 wolves" is not."""
    rest = plain_key(re.sub(r"[():|*#]", " ", _DIE_IN.sub("", text[:200], count=1)))
    return bool(_DIE_IN.search(text[:200])) and set(rest.split("_")) <= {"", "roll", "table", *_TEXTS}


def _plain_list(lines: list[tuple[int, str]]) -> Printed:
    table = Printed()
    if lines[1:] and _is_die_heading(lines[0][1]):
        table.die, lines = _die_in([lines[0][1]]), lines[1:]
    lines = [(line, text) for line, text in lines if not _TITLE.match(text)]
    bulleted = all(_BULLET.match(text) for _, text in lines)
    table.rows = [(line, {"text": _BULLET.sub("", text, count=1) if bulleted else text}) for line, text in lines]
    return table


def _refuse_two_abreast(table: Printed) -> None:
    """Two blocks side by side, copied as text, would pass for a table half as long."""
    high = max(totals_in(table.rows[-1][1]["roll"]))
    inner = [re.search(r"\S\s+(\d{1,4})\W.*\w", row["text"][:200]) for _, row in table.rows[:3]]
    totals = [int(each[1]) for each in inner if each]
    if len(totals) == len(inner) > 1 and totals == sorted(set(totals)) and totals[0] in (high + 1, high + 5):
        raise BadLine("this line seems to hold two rows; give each row a line of its own", table.rows[0][0])
