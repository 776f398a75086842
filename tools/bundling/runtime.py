"""A Python that can be moved, from conda-forge, with Skirmish, its locked dependencies and their licences."""

import json
import shutil
import sys
from importlib.metadata import distributions
from pathlib import Path

import environment

from bundling.programs import need, run

PYTHON = "3.11"
LOCK = Path(__file__).with_name("locked.txt")
PACKAGES = {"linux": f"lib/python{PYTHON}/site-packages", "windows": "Lib/site-packages"}
_PLATFORMS = {"linux": ("linux-64", "x86_64-manylinux_2_28"), "windows": ("win-64", "x86_64-pc-windows-msvc")}
_UV = sys.executable, "-m", "uv", "--quiet"
_UNWANTED = ("pip", "setuptools", "wheel", "packaging", "readline", "ncurses", "ld_impl_linux-64", "zstd", "libgomp")
_UNUSED = "include share/man share/doc man libs Tools Scripts conda-meta Library/include compiler_compat"
_UNUSED += " share/info share/tabset share/terminfo etc x86_64-conda-linux-gnu lib/pkgconfig lib/libpython*"
_UNUSED_ANYWHERE = "__pycache__ tests idlelib ensurepip lib2to3 *.a *.lib *.pdb *.pyi"


def lock() -> Path:
    options = "--universal", "--upgrade", "--generate-hashes", "--no-annotate", "--no-header"
    run(
        *_UV, "pip", "compile", "pyproject.toml", *options, "--python-version", PYTHON, "-o", LOCK, cwd=environment.ROOT
    )
    return LOCK


def install(system: str, python: Path, licences: Path, scratch: Path) -> None:
    conda, wheels = _PLATFORMS[system]
    options = "--yes", "--no-rc", "--always-copy", "--no-pyc", "--override-channels", "--channel", "conda-forge"
    run(need("micromamba"), "create", *options, "--platform", conda, "--prefix", python, f"python={PYTHON}")
    _sort_conda_packages(python, licences)
    packages = python / PACKAGES[system]
    shutil.rmtree(packages, ignore_errors=True)
    target = "--target", packages, "--python-platform", wheels, "--python-version", PYTHON, "--link-mode", "copy"
    run(*_UV, "pip", "install", *target, "--only-binary", ":all:", "--require-hashes", "-r", LOCK)
    run(*_UV, "build", "--wheel", "--out-dir", scratch / "wheel", environment.ROOT)
    run(*_UV, "pip", "install", *target, "--no-deps", next((scratch / "wheel").glob("*.whl")))
    _copy_licences(packages, licences)
    unused = [
        *(path for name in _UNUSED.split() for path in python.glob(name)),
        packages / "bin",
        *packages.glob("*/direct_url.json"),
    ]
    unused += (path for pattern in _UNUSED_ANYWHERE.split() for path in python.rglob(pattern))
    unused += (path for path in python.glob("bin/*") if path.name != f"python{PYTHON}")
    for path in unused:
        shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink(missing_ok=True)
    for link in [path for path in python.rglob("*") if not path.exists()]:
        link.unlink()


def _sort_conda_packages(python: Path, licences: Path) -> None:
    for record in (json.loads(file.read_text()) for file in python.glob("conda-meta/*.json")):
        if record["name"] in _UNWANTED:
            for file in record["files"]:
                (python / file).unlink(missing_ok=True)
        else:
            (folder := licences / f"{record['name']}-{record['version']}").mkdir(parents=True)
            (folder / "NAME.txt").write_text(f"{record.get('license')}\n")
            if (texts := Path(record["extracted_package_dir"]) / "info" / "licenses").is_dir():
                shutil.copytree(texts, folder, dirs_exist_ok=True)


def _copy_licences(packages: Path, licences: Path) -> None:
    for package in (each for each in distributions(path=[str(packages)]) if each.name != "skirmish"):
        (folder := licences / f"{package.name}-{package.version}").mkdir()
        stated = [*package.metadata.get_all("License-Expression", []), *package.metadata.get_all("License", [])]
        stated += (each for each in package.metadata.get_all("Classifier", []) if each.startswith("License"))
        (folder / "NAME.txt").write_text("\n".join(stated) + "\n", encoding="utf-8")
        for file in package.files or ():
            if any(word in str(file).upper() for word in ("LICEN", "COPYING", "NOTICE", "OFL", "LGPL")):
                shutil.copyfile(packages / file, folder / "-".join(file.parts[-2:]))
