"""Short ways to play a position by hand."""

from skirmish import Action

SHOOT = Action("Red.A", "advance", target="Blue.A")
FIGHT = Action("Red.A", "fight", target="Blue.A")


def across(kind, y, depth=0.5, **overrides):
    return {"kind": kind, "rect": [0, y, 20, depth]} | overrides


def stand(table, *units):
    return [event for unit in units for event in table.push(Action(unit, "advance"))]


def pass_round(table):
    events, now = [], table.position.round
    while table.position.round == now and not table.result:
        units = table.position.units
        ready = [name for name, unit in units.items() if unit.on_table and not unit.acted]
        events += stand(table, next(name for name in ready if name.startswith(table.position.to_act)))
    return events
