"""Putting a download together."""

import sys
import tarfile
import tempfile
import zipfile
from importlib.metadata import version
from pathlib import Path

from bundling import launchers, old_wine, runtime
from bundling.manual import write_manual
from bundling.programs import need, on_windows, plain_environment, run, wine
from skirmish.files import replacing

_INSIDE = Path(__file__).with_name("inside.py")


def build(system: str, folder: Path) -> Path:
    for program in ("micromamba", "wine") if system == "windows" else ("micromamba",):
        need(program)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="skirmish-") as temporary:
        scratch = Path(temporary)
        (top := scratch / "Skirmish").mkdir()
        _say("Fetching Python and the dependencies.")
        runtime.install(system, top / "python", top / "licences", scratch)
        write_manual(top / "manual")
        _say("Compiling the engine. This takes a few minutes.")
        (_finish_for_windows if system == "windows" else _finish_for_linux)(top, scratch)
        _say("Packing it.")
        archive = folder / f"skirmish-{version('skirmish')}-{system}.{'zip' if system == 'windows' else 'tar.xz'}"
        with replacing(archive) as draft:
            (_zip if system == "windows" else _tar)(top, draft)
    return archive


def _zip(top: Path, archive: Path) -> None:
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as packed:
        for path in sorted(top.rglob("*")):
            packed.write(path, path.relative_to(top.parent))


def _tar(top: Path, archive: Path) -> None:
    with tarfile.open(archive, "w:xz", preset=2) as packed:  # gzip would not bring it under 200 MB
        packed.add(top, top.name)


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def _finish_for_linux(top: Path, scratch: Path) -> None:
    settings = plain_environment() | {"SKIRMISH_CACHE": str(scratch / "cache")}
    run(top / "python" / "bin" / f"python{runtime.PYTHON}", "-I", "-B", _INSIDE, env=settings)
    launchers.for_linux(top)


def _finish_for_windows(top: Path, scratch: Path) -> None:
    """The engine must be compiled by a Windows Python, as calls are made differently there."""
    with wine(scratch / "wine", plain_environment() | {"SKIRMISH_CACHE": on_windows(scratch / "cache")}) as settings:
        stubs = map(on_windows, launchers.windows_stubs(top))
        run(need("wine"), top / "python" / "python.exe", "-I", "-B", on_windows(_INSIDE), *stubs, env=settings)
    launchers.finish_for_windows(top)
    old_wine.add_stand_in(top / "python")
