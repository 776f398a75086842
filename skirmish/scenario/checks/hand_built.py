"""The types in a scenario that a program has built or evolved. Its values can then be read as a file's are."""

from typing import Any

import attrs

from skirmish.arguments import expect, expect_plain, native, read_changes, tuple_of
from skirmish.errors import Problem, ScenarioError, SkirmishError
from skirmish.scenario import values as v
from skirmish.scenario.files.document import kinds
from skirmish.scenario.model import Training


def well_typed(name: str, thing: Any, model: type[Any]) -> Any:
    """`thing`, with any iterable of parts made a tuple. Raises TypeError."""
    expect(name, thing, model, f"of the class {model.__name__}, as in what `skirmish.load` gives")
    parts: dict[str, Any] = {}
    for field in attrs.fields(model):
        kind, value, key = kinds(model).get(field.name), getattr(thing, field.name), f"`{field.name}`"
        if value is field.default:
            continue
        if field.name == "stats":
            parts[field.name] = tuple(read_changes(value).items())
        elif kind is None:
            expect(key, value, Training, "what a drill gave, or None")
        elif isinstance(kind, v.Section):
            parts[field.name] = well_typed(key, value, kind.model)
        elif isinstance(kind, v.Sections):
            try:
                items = tuple_of(key, value, kind.model, kind.most)
            except SkirmishError as error:
                raise ScenarioError([Problem("", None, "error", str(error))]) from None
            parts[field.name] = tuple(well_typed(key, item, kind.model) for item in items)
        elif isinstance(kind, v.Changes):
            parts[field.name] = tuple(read_changes(value).items())
        else:
            expect_plain(key, value)
            parts[field.name] = native(value)
    return attrs.evolve(thing, **parts) if parts else thing
