"""Time Skirmish beside its peers, and print the ratios: python3 tools/bench.py [PART...] [FILE...] [--against COMMIT]

A shared machine speeds up and slows down, so the two sides of a ratio take turns, and medians are shown.
"""

import argparse
import importlib.util
import json
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

import environment

os.environ |= {"OPENBLAS_NUM_THREADS": "1", "SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
os.environ |= {"PYGAME_HIDE_SUPPORT_PROMPT": "1", "SKIRMISH_GAMES": tempfile.mkdtemp()}  # with the usual settings
CASES = environment.ROOT / "tests" / "cases"


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def race(label: str, ours: Callable[[], float], rival: str, theirs: Callable[[], float], turns: int = 9) -> None:
    """Each function returns a rate."""
    rates = [(ours(), theirs()) for _ in range(turns)]
    own, other = (median(side) for side in zip(*rates, strict=True))
    ratios = sorted(a / b for a, b in rates)
    spread = f"from {ratios[0]:.2f} to {ratios[-1]:.2f}"
    print(f"{label}: {own:,.1f}; {rival}: {other:,.1f}; ratio {median(ratios):.2f}× ({spread})", flush=True)


def python(script: str) -> float:
    """The number that a script prints, in a fresh process."""
    return float(subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parent).split()[-1])


# A child's peak memory starts at its parent's, so a small process stands between.
_METER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run([sys.executable, "-m", "skirmish", *sys.argv[1:]], capture_output=True, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def command(*arguments: str, **variables: str) -> tuple[float, float]:
    """A whole process's seconds and peak megabytes."""
    printed = subprocess.check_output([sys.executable, "-c", _METER, *arguments], env=os.environ | variables)
    seconds, peak = map(float, printed.split())
    return seconds, peak / (1024**2 if sys.platform == "darwin" else 1024)


def volleys() -> None:
    import peers
    from volleys import Range

    from skirmish.scenario.model import Rules, Unit

    target = Range(Unit(miniatures=5), Rules())
    target.fire(1, 10, 5)
    ours = lambda: 2e6 / timed(lambda: target.fire(2_000_000, 10, 5))  # noqa: E731
    race("Volleys a second", ours, "NumPy", lambda: 100 * peers.VOLLEY_CHUNK / peers.numpy_volleys(100), 15)


def battles() -> None:
    import peers

    from skirmish import load, simulate

    def rate(workers: int, played: int) -> float:
        return played / simulate(load("benchmark"), played, workers=workers, drill=False).seconds

    rate(1, 100)
    race("Battles a second, 1 core", lambda: rate(1, 20_000), "MAgent2", lambda: 300 / peers.magent2_battles(300))
    race("Battles a second, 2 workers", lambda: rate(2, 60_000), "1 worker", lambda: rate(1, 30_000), 7)


def against(revision: str) -> None:
    import generated
    from baseline import Baseline, battles_a_second, frames_a_second

    from skirmish.scenario.files.writing import as_toml

    baseline = Baseline(revision)

    def beside(path: str, commander: str, battles: int) -> None:
        own_seeds, their_seeds = count(), count()

        def ours() -> float:
            return battles_a_second(path, commander, battles, next(own_seeds))

        def theirs() -> float:
            return baseline.rate(battles_a_second, path, commander, battles, next(their_seeds))

        ours(), theirs()  # each may have to compile
        race(f"{Path(path).stem} with {commander}, battles a second", ours, revision, theirs)

    with baseline.process, tempfile.TemporaryDirectory() as folder:
        (crowd := Path(folder) / "crowd.toml").write_text(as_toml(generated.scaled(5, 1, 1)))
        theirs = partial(baseline.rate, frames_a_second, str(crowd))
        race("200 miniatures, frames a second", partial(frames_a_second, str(crowd)), revision, theirs, 5)
        beside("benchmark", "veteran", 10_000)
        beside("benchmark", "rush", 10_000)
        beside(str(CASES / "round-walls.toml"), "veteran", 2000)
        beside(str(CASES / "long-way-round.toml"), "veteran", 1000)


def odds() -> None:
    ours = (
        "import time; from skirmish.odds.shots import *; start = time.perf_counter();"
        "exact_shot(10, 3, Target(2, (1,) * 5)); print(time.perf_counter() - start)"
    )
    theirs = "import peers; print(peers.icepool_allocation())"
    race("Cold exact allocations a second", lambda: 1 / python(ours), "icepool", lambda: 1 / python(theirs), 3)


def growth() -> None:
    import generated

    from skirmish.battle.running import Runner, warm_up

    warm_up()
    runners = {
        "the benchmark": Runner(generated.scaled(1, 1, 1)),
        "ten times the units, on ten times the table": Runner(generated.scaled(10, 1, 10)),
        "ten times the terrain, on ten times the table": Runner(generated.scaled(1, 10, 10)),
        "ten times the units, on the same table": Runner(generated.scaled(10, 1, 1)),
        "ten times the terrain, on the same table": Runner(generated.scaled(1, 10, 1)),
    }
    costs: dict[str, list[float]] = {label: [] for label in runners}
    for turn in range(7):
        for label, runner in runners.items():
            start = time.perf_counter()
            activations = runner.play(turn, 0, 4000 // runner.call.state.unit_count)["activations"].sum()
            costs[label].append((time.perf_counter() - start) / activations * 1e6)
    for label, cost in costs.items():
        ratio = median(cost) / median(costs["the benchmark"])
        print(f"An activation with {label}: {median(cost):.1f} µs ({ratio:.1f}×)")


def frames() -> None:
    import generated

    from skirmish import Battle, Replay, load
    from skirmish.tabletop.screens.battle.game import Game
    from skirmish.tabletop.screens.battle.screen import BattleScreen
    from skirmish.tabletop.screens.lab.screen import LabScreen
    from skirmish.tabletop.window import Window

    battle = Battle(generated.scaled(5, 1, 1), 1)
    battle.finish()
    miniatures = sum(each.unit.miniatures for each in battle.scenario.fielded())

    def measure(label: str, window: Window) -> None:
        spent = sorted(1000 * timed(lambda: window.frame(1 / 15)) for _ in range(900))
        print(f"{label}: {spent[450]:.1f} ms; 99% in {spent[891]:.1f}, and the slowest {spent[-1]:.0f}", flush=True)

    for size in ((1280, 720), (1920, 1080)):
        window, label = Window(size), f"A frame at {size[0]}×{size[1]}"
        window.screen = screen = BattleScreen(window, game := Game(Replay(battle.scenario, 1, 0, battle.events)))
        while game.busy:
            window.frame(0)
        measure(f"{label}, {miniatures} miniatures, while the chart of chances is worked out", window)
        while not screen.chances.settled:
            time.sleep(0.1)
        screen.playback.seek(0)
        measure(f"{label}, {miniatures} miniatures", window)
    screen.playback.paused = True
    window.frame(1)
    threading.Timer(5, setattr, (window, "open", False)).start()
    start = time.process_time()
    window.run()
    print(f"A window at rest: {(time.process_time() - start) / 5:.1%} of a core", flush=True)
    window = Window(size)
    window.screen = lab = LabScreen(window, load("crossroads", {"rounds": 7}), "crossroads", "Home", print)
    time.sleep(2)  # until both cores are busy
    measure(f"{label} of the lab, while it drills", window)
    lab.stop()


def maps(*files: str) -> None:
    """Each scenario, or map with the sample forces, beside the same table with no walls. With none, two dungeons."""
    import generated_maps
    from attrs import evolve

    from skirmish import load
    from skirmish.battle.running import Runner
    from skirmish.scenario.files.maps.importing import write_from_map

    def battles_a_second(runner: Runner) -> Callable[[], float]:
        seeds = count()
        runner.play(next(seeds), 0, 300)  # which draws the roadmap
        return lambda: 300 / timed(lambda: runner.play(next(seeds), 0, 300))

    with tempfile.TemporaryDirectory() as folder:
        dungeons = [Path(folder) / f"dungeon-{seed}.uvtt" for seed in (1, 2)]
        for seed, dungeon in enumerate(dungeons, 1):
            dungeon.write_text(json.dumps(generated_maps.dungeon(seed)))
        for number, file in enumerate([*map(Path, files)] or dungeons):
            path = file if file.suffix == ".toml" else Path(folder) / f"{number}.toml"
            if path != file:
                write_from_map(path, file, None, (), {})
            bare, walled = (battles_a_second(Runner(each)) for each in (evolve(load(path), terrain=()), load(path)))
            race(f"{file.name} with no walls, battles a second", bare, "with them", walled)


_ROOMS = """
import json, resource, tempfile, time, generated_maps
from pathlib import Path
from skirmish import load
from skirmish.battle.running import Runner, warm_up
from skirmish.scenario.files.maps.importing import write_from_map
with tempfile.TemporaryDirectory() as folder:
    (dungeon := Path(folder) / "a.uvtt").write_text(json.dumps(generated_maps.dungeon(1, {}, {})))
    write_from_map(path := Path(folder) / "a.toml", dungeon, None, (), {{}})
    runner = Runner(load(path))
warm_up()
resident = lambda: int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6
before = resident()
runner.play(0, 0, 2000)
start = time.perf_counter()
activations = runner.play(1, 0, 2000)["activations"].sum()
print((time.perf_counter() - start) / activations * 1e6, resident() - before)
"""


def rooms() -> None:
    """The memory is read as Linux gives it."""
    import generated_indoors

    from skirmish.battle.running import Runner

    for columns, rows in ((6, 4), (20, 12)):
        printed = subprocess.check_output(
            [sys.executable, "-c", _ROOMS.format(columns, rows)], cwd=Path(__file__).parent
        )
        print("{} rooms: {:.1f} µs an activation, and {:.0f} MB".format(columns * rows, *map(float, printed.split())))
    river = Runner(generated_indoors.across_a_river())
    river.play(0, 0, 1)
    print(
        f"64 units a side that can never meet, for 100 rounds: {timed(lambda: river.play(1, 0, 5)) / 5:.2f} s a battle"
    )


def processes() -> None:
    import generated

    from skirmish.scenario.files.writing import as_toml

    with tempfile.TemporaryDirectory() as folder:
        print(f"The first run, which compiles: {command('run', 'crossroads', SKIRMISH_CACHE=folder)[0]:.1f} s")
        (largest := Path(folder) / "largest.toml").write_text(as_toml(generated.largest(1)))
        command("run", "crossroads")
        ten = "melee_each=1 miniatures=10 wounds=2"
        for arguments in (
            ("batch", "crossroads", "-n", "1000"),
            ("odds", "shot", "--attack", "10", "--defence", "3", "--miniatures", "5"),
            ("odds", "fight", ten, ten),
            ("check", str(CASES / "lattice.toml")),
        ):
            print(f"{' '.join(arguments)}: {median(command(*arguments)[0] for _ in range(7)):.2f} s", flush=True)
        print("The largest scenario: {:.1f} s, {:.0f} MB".format(*command("run", str(largest), "--seed", "1")))
    print(
        "A million battles: {:.1f} s, {:.0f} MB".format(*command("batch", "benchmark", "-n", "1000000", "--no-drill"))
    )


def drills() -> None:
    """Whole processes, on a scenario that has not been drilled before."""
    command("run", "crossroads")
    for name in ("crossroads", "plunder"):
        batch = "batch", name, "--set", f"table.width={43 + time.time() % 1:.4f}"
        stock = median(command(*batch, "--no-drill")[0] for _ in range(3))
        first, megabytes = command(*batch)
        later = median(command(*batch)[0] for _ in range(3))
        ratios = f"first {first / stock:.1f}× ({megabytes:.0f} MB), then {later / stock:.2f}×"
        print(f"{name}, {stock:.1f} s undrilled: {ratios}")


def sweeps() -> None:
    from skirmish import load, sweep
    from skirmish.battle.running import Runner
    from skirmish.scenario.files.loading import changed

    table, path, values = load("benchmark"), "Red.Rifles.defence", range(1, 7)
    runners = [Runner(changed(table, {path: value})) for value in values]

    def bare() -> float:
        return 1 / timed(lambda: [runner.play(1, 0, 10_000) for runner in runners])

    def whole() -> float:
        with tempfile.TemporaryDirectory() as folder:
            store = Path(folder) / "store.db"
            return 1 / timed(lambda: sweep(table, {path: values}, 10_000, seed=1, workers=1, store=store, drill=False))

    bare()
    race("Six points' bare battles, a minute", lambda: 60 * bare(), "as a stored sweep", lambda: 60 * whole(), 5)


def specials() -> None:
    from generated_specials import two_on_every_unit

    from skirmish import load
    from skirmish.battle.running import Runner

    for name in ("benchmark", "crossroads", "high-noon"):
        plain, special = Runner(load(name)), Runner(two_on_every_unit(load(name)))

        def rate(runner: Runner) -> float:
            return 1500 / timed(lambda: runner.play(1, 0, 1500))

        rate(plain), rate(special)
        race(
            f"Battles of {name} a second",
            partial(rate, plain),
            "with two specials on every unit",
            partial(rate, special),
            7,
        )


def games() -> None:
    """The same three factions on 1 and on 10 copies of a mission, each a little wider, so that no drill is shared."""
    model = environment.ROOT / "scenarios" / "games" / "emberfall"
    mission = (model / "wells.toml").read_text(encoding="utf-8")
    seconds = []
    for size in (1, 10):
        with tempfile.TemporaryDirectory() as folder:
            for n in range(size):
                text = mission.replace("The Last Wells", f"Wells {n}").replace(
                    "width = 30", f"width = {30 + random.random():.6f}"
                )
                Path(folder, f"{n}.toml").write_text(text, encoding="utf-8")
            keys = {"factions": sorted(map(str, model.glob("*.csv"))), "missions": [f"{n}.toml" for n in range(size)]}
            Path(folder, "game.toml").write_text("".join(f"{k} = {json.dumps(v)}\n" for k, v in keys.items()), "utf-8")
            taken, megabytes = command("tournament", str(Path(folder, "game.toml")), "--seed", "1")
        seconds.append(taken)
        print(f"A first tournament of {3 * size} cells: {taken:.0f} s, {megabytes:.0f} MB")
    print(f"Ten times the cells: {seconds[1] / seconds[0]:.1f}× the time")


PARTS: dict[str, Callable[[], None]] = {
    part.__name__: part
    for part in (volleys, battles, odds, growth, specials, maps, rooms, frames, drills, sweeps, games, processes)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "wanted", nargs="*", metavar="PART|FILE", help=f"{', '.join(PARTS)}; or a map or scenario of your own"
    )
    parser.add_argument("--against", metavar="COMMIT", help="time battles beside those of another commit")
    arguments = parser.parse_args()
    files = [each for each in arguments.wanted if each not in PARTS]
    if unknown := [file for file in files if not Path(file).is_file()]:
        sys.exit(f"There is no part or map {unknown[0]}; the parts are {', '.join(PARTS)}.")
    names = [name for name in arguments.wanted if name in PARTS] if sys.argv[1:] else list(PARTS)
    rivals = ("magent2", "icepool") if {"battles", "odds"} & set(names) else ()
    if not all(map(importlib.util.find_spec, ("skirmish", *rivals))):
        environment.prepare("peers")
        environment.become_python(*sys.argv)
    for name in names:
        PARTS[name]()
    if files:
        maps(*files)
    if arguments.against:
        against(arguments.against)
