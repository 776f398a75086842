"""`new --map`, on small maps that are made here."""

import io
import json
import math
import random
import re
from pathlib import Path

import pytest
import shapely
from generated_maps import dungeon, universal_vtt
from helpers import CASES
from PIL import Image
from referee import Referee

from skirmish import Battle, check, load
from skirmish.battle.running import Runner
from skirmish.engine import play
from skirmish.engine.data.codes import Fault
from skirmish.engine.questions import Ask
from skirmish.scenario.ground import ground_of, shape_of
from skirmish.tabletop.art.scenery import scenery
from skirmish.tabletop.table.camera import Camera

ROOMS = dungeon(1, 3, 2)
WIDE = "--set", "table.width=36"


def box(west, north, east, south):
    return [(west, north), (east, north), (east, south), (west, south), (west, north)]


def picture(kind="PNG", size=(40, 30), **options):
    Image.new("RGB", size, "green").save(saved := io.BytesIO(), kind, **options)
    return saved.getvalue()


@pytest.fixture
def new(cli):
    def run(content, *arguments, name="map.dd2vtt", file="made.toml"):
        Path(name).write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return cli("new", file, "--map", name, *arguments)

    return run


@pytest.fixture
def made(new):
    """The scenario, which must have no problems."""

    def run(*arguments, **names):
        ran, file = new(*arguments, **names), names.get("file", "made.toml")
        assert ran.code == 0, ran.err
        assert not check(file)
        return load(file)

    return run


def drawn(scenario):
    return shapely.union_all([shapely.LineString(piece.line) for piece in scenario.terrain if piece.kind != "door"])


def starts(scenario):
    state = Runner(scenario).call.state
    return [(unit.x, unit.y) for unit in state.units[: state.unit_count]]


def floor_of(scenario):
    """The ground on which the first unit can walk."""
    room = ground_of(scenario.table, scenario.terrain).standing_room(scenario.fielded()[0].unit.radius)
    return min(shapely.get_parts(room), key=shapely.Point(starts(scenario)[0]).distance)


@pytest.mark.parametrize(("square", "inches"), [("1", 1), ("2.5", 2.5), ("50.8mm", 2)])
def test_a_cropped_map_is_moved_flipped_clipped_and_scaled(made, square, inches):
    walls = [[(90, 52), (104, 52), (104, 55)], [(0, 0), (9, 9)], [(110, 60), (110, 60)], [(111, 55)]]
    scenario = made(universal_vtt((20, 12), walls, [], [box(115, 58, 116, 59)], (100, 50)), "--square", square)
    assert (scenario.table.width, scenario.table.depth) == (20 * inches, 12 * inches)
    lines = [(0, 10), (4, 10), (4, 7)], box(15, 4, 16, 3)
    assert drawn(scenario).equals(shapely.MultiLineString([[(x * inches, y * inches) for x, y in e] for e in lines]))
    assert {piece.effects[1:] for piece in scenario.terrain} == {("blocks", "impassable")}


def test_walls_lie_on_the_picture_on_the_tabletop(made):
    scenario = made(universal_vtt((20, 12), [[(7, 4), (9, 5), (20, 5)], [(14, 8), (14, 30)]], origin=(5, 2)))
    camera = Camera(scenario.table, (0, 0, 800, 600))
    bare = scenery((), camera, grid=False)

    def shade(x, y):
        return bare.get_at([round(part) for part in camera.pixel((x, y))]).r

    assert all(shade(*point) < 60 for point in drawn(scenario).segmentize(1).geoms[0].coords[1:-1])
    assert shade(9, 3) < 60 and min(shade(9, 8), shade(10, 3)) > 200


@pytest.mark.parametrize("walls", [[[(10, 0), (10, 12)]], [[(10, 0), (10, 5)], [(10, 6), (10, 12)]]])
def test_a_doorway_is_open_and_takes_a_base_of_one_square(new, walls):
    ran = new(universal_vtt((20, 12), walls, [[(10, 5), (10, 6)]]), "--set", "Red.Rifles.base=25mm")
    scenario = load("made.toml")
    assert not ran.err and floor_of(scenario).contains(shapely.LineString([(5, 6.5), (15, 6.5)]))
    assert drawn(scenario).length == pytest.approx(11, abs=0.05)


def test_a_tray_that_is_too_wide_is_named_with_a_square_that_serves(new):
    wide = "--set", "Blue.Raiders.base=40mm", "--set", "Blue.Raiders.count=1"
    warning = new(ROOMS, *wide, "--square", 1).err
    assert 'widest tray, Blue.Raiders (1.57"), can get to only' in warning and not Path("made.toml").exists()
    assert new(ROOMS, *wide, "--square", re.search(r"--square ([\d.]+)", warning)[1], file="larger.toml").err == ""
    assert "tray of Blue.Raiders (1.57\") cannot pass 6 of the map's 6 doors" in new(ROOMS, *wide).err
    assert load("made.toml").table.width == load("larger.toml").table.width == 1.75 * 22


def test_large_forces_fight_inside_at_a_scale_that_is_found_for_them(made):
    house = dungeon(1, 3, 2) | {"resolution": {"map_size": {"x": 40, "y": 30}}, "image": ""}
    scenario = made(house, "--roster", "platoon", "horde")
    square, ground = scenario.table.width / 40, ground_of(scenario.table, scenario.terrain)
    widest = max(each.unit.radius for each in scenario.fielded())
    assert all(2 < x / square < 20 and 16 < y / square < 28 for x, y in starts(scenario))
    assert len(shapely.get_parts(ground.standing_room(widest).intersection(floor_of(scenario)))) == 1


def test_a_portal_is_a_door_or_a_window(new):
    ran = new((CASES / "maps" / "window.dd2vtt").read_bytes())
    kinds = {piece.kind: piece.line for piece in load("made.toml").terrain}
    assert (kinds["door"], kinds["window"]) == (((10, 8.5), (10, 10)), ((10, 2.5), (10, 4)))
    assert "has 1 window" in ran.err and not check("made.toml")


@pytest.mark.parametrize("home", ["scenes/hall.webp", "hall.webp", None])
def test_a_picture_that_is_named_is_looked_for_beside_the_map(new, home):
    Path("scenes").mkdir()
    Path(home or "other.webp").write_bytes(picture("WEBP", (200, 120)))
    ran = new((CASES / "maps" / "image-path.uvtt").read_bytes())
    assert ran.code == 0 and ("`scenes/hall.webp`, is not beside it" in ran.err) == (home is None)
    assert load("made.toml").table.image == (home and "made.webp")


def test_a_maps_sheet_shows_its_picture_and_does_not_list_each_wall(made, cli):
    Path("games").mkdir()
    made(ROOMS, file="games/made.toml")
    assert cli("sheet", "games/made.toml", "a.html").code == 0
    page = Path("a.html").read_text()
    assert '<image href="data:image/jpeg' in page and "thick, along" not in page and "6 pieces, as on the map" in page
    assert "img-src data:" in page  # or a browser would refuse to show it


@pytest.mark.parametrize("seed", range(4))
def test_both_forces_start_inside_the_dungeon_and_fight_legally(made, seed):
    scenario = made(dungeon(seed, 3, 2, 4 + seed))
    floor = floor_of(scenario).buffer(0.01)
    assert shapely.contains_xy(floor, [*starts(scenario), scenario.objectives[0].at]).all()
    assert floor.bounds[0] > 2 and floor.area > 0.5 * 6 * (3 + seed) ** 2
    fought = Battle(scenario, seed)
    fought.finish()
    Referee(scenario).follow(fought.events)
    assert any(event.type in ("shot", "bout") for event in fought.events)


def test_nobody_starts_in_a_sealed_room(made):
    closets = [box(x, y, x + 2, y + 2) for x in (1, 17) for y in (1, 5, 9)]
    scenario = made(universal_vtt((20, 12), closets), "--set", "Red.Rifles.count=12")
    assert floor_of(scenario).area > 50 and shapely.contains_xy(floor_of(scenario).buffer(0.01), starts(scenario)).all()


def test_battles_among_walls_do_not_depend_on_earlier_ones(made):
    scenario = made(dungeon(2, 4, 3))
    runner = Runner(scenario)
    whole = runner.play(1, 0, 40)
    assert any(goal.roadmap for goal in runner.call.planner.search.atlas.goals) and not runner.take_illegal_proposals()
    assert all(Runner(scenario).play(1, number, 1)[0] == whole[number] for number in range(3, 40, 4))


def test_routes_through_a_dungeon_are_found_and_as_long_either_way(made):
    scenario, chance = made(dungeon(3, 4, 3)), random.Random(1)
    call, floor = Runner(scenario).call, floor_of(scenario).buffer(-0.05)
    walls = shapely.union_all([shape_of(piece).grown() for piece in scenario.terrain if piece.kind != "door"])
    for number, other in enumerate(call.state.units[:10]):
        other.x, other.y = number + 0.5, 0.5  # out of the way, in the rock
    places = [(round(chance.uniform(2, 26), 2), round(chance.uniform(2, 20), 2)) for _ in range(90)]
    places = [place for place in places if shapely.contains_xy(floor, *place)]

    def route(start, end):
        call.state.units[0].x, call.state.units[0].y = start
        call.question.kind, (call.question.x, call.question.y) = Ask.ROUTE, end
        assert play.drive(call, play.ANSWER) == Fault.LEGAL
        path = call.action.path
        line = shapely.LineString(list(zip(path.x[: path.points], path.y[: path.points], strict=True)))
        assert line.coords[-1] == end and line.distance(walls) > 0.39
        return line.length

    for start, end in zip(places[::2], places[1::2], strict=False):
        assert route(start, end) == pytest.approx(route(end, start), rel=0.02)


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        (universal_vtt((20, 12)), "no walls"),
        (universal_vtt((20, 12), [[(3, 3), (3, 3)], box(-9, -9, 40, 40)], [[(1, 1), (1, 1)]]), "no walls"),
        ({key: ROOMS[key] for key in ("resolution", "image")}, "no walls"),
        (ROOMS | {"image": ""}, "no picture"),
        (ROOMS | {"image": universal_vtt((9, 30))["image"]}, "stretched"),
    ],
    ids=range(5),
)
def test_odd_maps_serve_with_a_warning(new, content, warning):
    ran = new(content)
    assert ran.code == 0 and warning in ran.err and not check("made.toml")


@pytest.mark.parametrize(
    ("name", "encoding"), [("a.df2vtt", "utf-8-sig"), ("a.UVTT", "utf-16"), ("a.dd2vtt.txt", "utf-8")]
)
def test_a_map_reads_the_same_however_it_was_saved(made, name, encoding):
    saved = json.dumps(ROOMS | {"image": "data:image/png;base64," + ROOMS["image"]}, indent=1).encode(encoding)
    clean, other = made(ROOMS), made(saved, name=name, file="other.toml")
    assert (other.terrain, other.forces) == (clean.terrain, clean.forces)
    assert Path("other.png").read_bytes() == Path("made.png").read_bytes()


def test_walls_in_more_pieces_than_a_table_takes_are_joined(made):
    comb = [[(x / 4, y), (x / 4, y + 0.5)] for x in range(1, 140) for y in (0, 11.5)]
    walls = [*comb, [(0, 0), (36, 0)], [(0, 12), (36, 12)]]
    scenario = made(universal_vtt((36, 12), walls))
    assert len(scenario.terrain) == 2 and drawn(scenario).equals(shapely.MultiLineString(walls))


def test_the_smallest_pillars_are_left_out_with_a_warning(new):
    pillars = [box(2 * x, 2 * y, 2 * x + 0.2 + y / 50, 2 * y + 0.2) for x in range(1, 27) for y in range(1, 11)]
    assert "left out: 5 objects" in new(universal_vtt((54, 22), [*pillars, [(1, 1), (1, 9)]])).err
    kept = [shapely.LineString(piece.line) for piece in load("made.toml").terrain]
    assert sum(line.length > 0.85 for line in kept) == 1 + 26 * 9


@pytest.mark.parametrize(("name", "kind"), [("field.png", "PNG"), ("Château.JPG", "JPEG")])
def test_a_plain_picture_keeps_its_shape_and_its_place(made, name, kind):
    Path("games").mkdir()
    scenario = made(picture(kind), *WIDE, name=name, file="games/made.toml")
    assert (scenario.table.width, scenario.table.depth, scenario.terrain) == (36, 27, ())
    assert Path("games", scenario.table.image).samefile(name) and len(list(Path("games").iterdir())) == 1


def test_a_photograph_is_measured_upright(made):
    (sideways := Image.Exif())[0x0112] = 6
    assert made(picture("JPEG", exif=sideways), *WIDE, name="photo.jpg").table.depth == 48


def test_a_very_long_picture_is_shrunk_in_a_copy(made):
    made(picture(size=(8200, 410)), "--set", "table.depth=10", name="long.png")
    with Image.open("made.png") as copy, Image.open("long.png") as own:
        assert (copy.width, own.width) == (4096, 8200)


def test_no_file_is_replaced(new, made):
    Path("made.png").write_text("mine")
    assert made(ROOMS).table.image.endswith("made-2.png") and Path("made.png").read_text() == "mine"
    Path("made.toml").write_bytes(before := Path("made.toml").read_bytes() + b"# mine\n")
    assert "--force" in new(dungeon(2, 2, 2)).err and Path("made.toml").read_bytes() == before


def test_rosters_and_settings_are_used(made):
    Path("elves.csv").write_text("name,count,attack,range\nElf,8,2,12\n")
    scenario = made(ROOMS, "--roster", "elves.csv", "--set", "rounds=3", "--set", "Blue.zone=[3,3,4,4]")
    assert (scenario.rounds, scenario.forces[0].units[0].name, scenario.forces[1].zone) == (3, "Elf", (3, 3, 4, 4))


def sized(x, y):
    return ROOMS | {"resolution": {"map_size": {"x": x, "y": y}}}


REFUSED = {
    "empty": (b"", (), "map.dd2vtt: this is damaged, or it is not a map"),
    "cut short": (json.dumps(ROOMS).encode()[:900], (), "damaged"),
    "nested": (b"[" * 100_000, (), "damaged"),
    "a GIF": (picture("GIF"), WIDE, "PNG or JPEG"),
    "the map maker's own file": ({"header": {}, "world": {}}, (), "export it as Universal VTT"),
    "no area": (sized(0, 5), (), "`map_size` is 0 by 5"),
    "no number": (sized(math.nan, 5), (), "`map_size` needs a sound number"),
    "too wide": (sized(300, 20), (), "use a smaller --square"),
    "a broken wall": (ROOMS | {"line_of_sight": [[{"x": 1}]]}, (), "`line_of_sight` needs"),
    "broken doors": (ROOMS | {"portals": 5}, (), "`portals` is damaged"),
    "no picture": (ROOMS | {"image": "hello"}, (), "`image` is not"),
    "half a picture": (ROOMS | {"image": ROOMS["image"][:200]}, (), "cut short"),
    "too many points": (b"[" + b"{}," * 500_001, (), "500,000 points"),
    "too many walls": (universal_vtt((60, 9), [[(x / 5, 1), (x / 5, 2)] for x in range(257)]), (), "256 pieces"),
    "no width": (picture(), (), "--set table.width=36"),
    "two scales": (ROOMS, ("--square", "2", *WIDE), "not both"),
    "no square": (ROOMS, ("--square", "0"), "--square must be a length"),
    "no room": (ROOMS, ("--set", "Red.Rifles.miniatures=9", "--square", "1"), "widest tray is Red.Rifles"),
    "a small zone": (ROOMS, ("--set", "Red.zone=[3,3,1,1]"), "larger `zone`"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_bad_map_is_refused_and_nothing_is_written(new, tmp_path, case):
    content, arguments, cause = REFUSED[case]
    ran = new(content, *arguments)
    assert ran.code == 2 and cause in ran.err
    assert [file.name for file in tmp_path.iterdir()] == ["map.dd2vtt"]


def test_what_cannot_be_a_map_is_refused(cli):
    with Path("huge.uvtt").open("wb") as file:
        file.truncate(101 << 20)
    assert "limit of 100 MB" in cli("new", "a.toml", "--map", "huge.uvtt").err
    assert "lost.uvtt: cannot be read" in cli("new", "a.toml", "--map", "lost.uvtt").err
    assert "needs --map" in cli("new", "a.toml", "--square", "2").err
