"""Campaigns played through standard input."""

NEW = "Noir|Vex <b>|Gumshoe (3), Boxer (2), Liar (2)|company|Clear my name|Dock, Town, Ruined|Find Lou|Smugglers|static"
SCENE = "scene Ask around|2||A barred door|easy|no|"


def play(run, script):
    ran = run("play", script)
    assert ran.code == 0, ran.err
    return run("status", "", "--json").json
