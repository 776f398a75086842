"""A file's parsed document, which can say on which line each of its values stands."""

import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from attrs import evolve, frozen

from skirmish.decoding import decode
from skirmish.errors import Problem, ScenarioError, SkirmishError
from skirmish.files import read_bytes, read_text
from skirmish.limits import MOST_LINES
from skirmish.scenario.files.document import Fault, Where
from skirmish.scenario.files.foreign import foreign_kind
from skirmish.scenario.values import plain_key
from skirmish.spreadsheets.sheet import BadLine

if TYPE_CHECKING:
    from tree_sitter import Node


@frozen
class Source:
    file: str
    document: dict[str, Any]
    lines: Callable[[], dict[Where, int]] = dict  # called only when something is wrong
    warnings: tuple[Fault, ...] = ()
    definitions_in: str = ""  # the sheet that has a workbook's special rules

    def problem(self, fault: Fault) -> Problem:
        lines, where = self.lines(), fault.where
        while where and where not in lines:
            where = where[:-1]
        file = (where[:1] == ("definitions",) and self.definitions_in) or self.file
        return Problem(file, lines.get(where), fault.severity, fault.message)


def refusal(file: object, message: str, line: int | None = None) -> ScenarioError:
    return ScenarioError([Problem(str(file), line, "error", message)])


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Give what goes wrong in reading a file its name and line."""
    try:
        yield
    except SkirmishError as error:
        if kind := foreign_kind(path):
            raise refusal(path, kind, 1) from None
        if isinstance(error, ScenarioError):
            raise
        raise refusal(path, str(error), error.line if isinstance(error, BadLine) else 1) from None


def text_of(path: Path) -> str:
    with blaming(path):
        return read_text(path)


def file_warnings(warning: str | None) -> tuple[Fault, ...]:
    return (Fault((), warning, "warning"),) if warning else ()


def toml_file(path: Path) -> Source:
    with blaming(path):
        text, warning = decode(read_bytes(path))
        return evolve(toml_source(text, str(path)), warnings=file_warnings(warning))


def toml_source(text: str, file: str) -> Source:
    if deep := re.search(r"^[ \t\[]*(?:[\w \t\"'-]+\.){32}", text, re.MULTILINE):  # tomllib is quadratic in these
        raise refusal(file, "a key is nested too deeply", text.count("\n", 0, deep.start()) + 1)
    try:
        return Source(file, tomllib.loads(text), cache(lambda: _key_lines(text)))
    except RecursionError:
        raise refusal(file, "lists or tables are nested too deeply", 1) from None
    except tomllib.TOMLDecodeError as error:
        found = re.search(r"\(at line (\d+), column \d+\)", str(error))
        lines = text.rstrip("\n").split("\n")
        line = min(int(found[1]), len(lines)) if found else len(lines)
        raise refusal(file, _syntax_advice(str(error).rsplit(" (at ", 1)[0], lines[line - 1]), line) from None
    except ValueError:
        raise refusal(file, "a number has far too many digits", 1) from None


def _syntax_advice(reason: str, line: str) -> str:
    line = line.strip()[:200]
    advice = reason[0].lower() + reason[1:]
    if re.search("[“”‘’]", line):
        advice = 'use straight quotes ("), not curly ones'
    elif "\xa0" in line:
        advice = "it has a no-break space, as text from a web page may; type its spaces again"
    elif re.search(r"=\s*[0-9.]+\s*(\"|in|mm|cm|%)", line):
        advice = 'a value with a unit goes in quotes, as in \'6"\', "25mm" or "45%"'
    elif re.search(r"=\s*[0-9]+,[0-9]+\s*$", line):
        advice = "write decimals with a point, and lists in square brackets"
    elif re.search(r"=\s*(True|False|TRUE|FALSE)\b", line):
        advice = "write true and false in small letters"
    elif reason == "Invalid value" and re.search(r"=\s*[^\W\d]", line):
        advice = "text goes in quotes"
    elif reason == "Cannot overwrite a value":
        advice = "this key is given twice; is a [[heading]] missing above it?"
    elif re.match(r"\w+ +\w+\s*=", line):
        advice = "join the words of a key with _"
    return f"cannot read `{line[:60]}`: {advice}"


def _parsed(text: str) -> "Node":
    import tree_sitter_toml
    from tree_sitter import Language, Parser

    return Parser(Language(tree_sitter_toml.language())).parse(text.encode(errors="replace")).root_node


def comments_in(text: str) -> list[str]:
    comments, waiting = [], [_parsed(text)]
    while waiting:
        node = waiting.pop()
        waiting += reversed(node.named_children)
        if node.type == "comment":
            comments.append((node.text or b"").decode().strip())
    return comments


def _key_lines(text: str) -> dict[Where, int]:
    lines: dict[Where, int] = {(): 1}
    latest: dict[Where, int] = {}
    for node in _parsed(text).named_children:
        if node.type == "pair":
            _note(node, (), lines)
        elif node.type in ("table", "table_array_element"):
            where: Where = ()
            keys = _keys(node.named_children[0])
            for depth, key in enumerate(keys, 1):
                where = (*where, key)
                lines.setdefault(where, node.start_point[0] + 1)
                if depth == len(keys) and node.type == "table_array_element":
                    latest[where] = latest.get(where, -1) + 1
                if where in latest:
                    where = (*where, latest[where])
            lines[where] = node.start_point[0] + 1
            _note(node, where, lines)
            if isinstance(where[-1], int) and where[-1] > MOST_LINES:  # past every limit, so it is refused by now
                break
    return lines


def _note(node: "Node", where: Where, lines: dict[Where, int]) -> None:
    if len(where) > 6:
        return
    children = [child for child in node.named_children if child.type != "comment"]
    if node.type == "pair":
        for key in _keys(children[0]):
            where = (*where, key)
            lines.setdefault(where, node.start_point[0] + 1)
        _note(children[-1], where, lines)
    elif node.type == "array":
        for place, item in enumerate(children):
            if item.type == "inline_table":
                lines[*where, place] = item.start_point[0] + 1
                _note(item, (*where, place), lines)
    else:
        for child in children:
            if child.type == "pair":
                _note(child, where, lines)


def _keys(node: "Node") -> list[str]:
    if node.type == "dotted_key":
        return [key for child in node.named_children for key in _keys(child)]
    return [plain_key((node.text or b"").decode().strip("\"'"))]
