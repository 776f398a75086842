"""Commands about scenario files."""

import textwrap

from skirmish.cli.options import Json
from skirmish.cli.output import say, say_json


def list_bundled(*, as_json: Json = False) -> None:
    """List the bundled scenarios."""
    from skirmish.scenario.loading import bundled_scenarios, load

    listed = []
    for name, path in bundled_scenarios().items():
        scenario = load(path)
        forces = [force.name for force in scenario.forces]
        about = {"title": scenario.name, "forces": forces, "description": scenario.description}
        listed.append({"name": name, **about, "file": str(path)})
        if not as_json:
            say(f"{name:12}{scenario.name}: {' against '.join(forces)}")
            say(*textwrap.wrap(scenario.description, 100, initial_indent=" " * 12, subsequent_indent=" " * 12), "")
    if as_json:
        say_json({"scenarios": listed})
    else:
        say("Try: skirmish watch crossroads")
