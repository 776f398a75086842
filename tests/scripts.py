"""Campaigns played through standard input. A script's lines are parted by bars."""

import json

NEW = (
    "setting: Noir|hero: Vex <b>|cliches: Gumshoe (3), Boxer (2), Liar (2)|warband: company|goal: Clear my name|"
    "place: Dock, Town, Ruined|link: Find Lou|trouble: Smugglers|progress: static|length: long"
)
SCENE = "scene Ask around|thread: 2|present: nobody|conflict: A barred door|rank: easy|"


def play(run, script, *arguments):
    ran = run("play", script, *arguments)
    assert ran.code == 0 and "not asked" not in ran.err, ran.err
    return run("status", "", "--json").json


def own_tables(folder, **rows):
    lines = (f"[{name.replace('_', '-')}]\nrows = [{json.dumps(row)}]\n" for name, row in rows.items())
    (folder / "own.toml").write_text("".join(lines))
    return "--tables", "own.toml"


def overwhelm(path):
    """Put an enemy that cannot be beaten into a battle's file."""
    text = path.read_text()
    ogres = '[[forces.units]]\nname = "Ogres"\ncount = 12\nattack = 10\nagility = 1\nwounds = 99\n'
    path.write_text(text[: text.index("[[forces.units]]", text.index('name = "Enemy"'))] + ogres)


def old_steps(path):
    """Format 2 noted which clocks a script was to hold back. None is now."""
    steps = json.loads(path.read_text())["steps"]
    for step in steps:
        step["state"].pop("starting_clocks", None)
    return steps
