"""Keeping machine code between runs. A tiny entry point stands in for the engine, and goes the same way."""

import errno
import itertools
import os
import tempfile
from pathlib import Path

import pytest

from skirmish.battle import running
from skirmish.engine.jit import compiling, supplied
from skirmish.words import COMPILING

pytestmark = pytest.mark.skipif(not compiling.COMPILED, reason="nothing is compiled")


def triple(number):
    return 3 * number


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(compiling, "cache_folder", lambda: tmp_path / "cache" / "engine")
    return tmp_path / "cache"


@pytest.fixture
def start(cache, caplog):
    """Call the entry point as a new process would, and give what was said."""

    def run():
        caplog.clear()
        assert compiling.entry(triple)(14) == 42
        return caplog.messages

    return run


def forbid_writing(monkeypatch, folder, number):
    """Permissions would not stop a test that runs as root."""

    def guarded(real):
        def call(path, *arguments, **options):
            if Path(path).is_relative_to(folder):
                raise OSError(number, os.strerror(number))
            return real(path, *arguments, **options)

        return call

    for name in ("touch", "mkdir", "unlink"):
        monkeypatch.setattr(Path, name, guarded(getattr(Path, name)))


def test_only_the_first_start_compiles_and_no_scratch_is_left(start, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert (start(), start()) == ([COMPILING], [])
    assert list(tmp_path.iterdir()) == [tmp_path / "cache"]


def flip_a_bit(content):
    middle = len(content) // 2
    return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]


def test_a_damaged_cache_is_rebuilt(start, cache):
    start()
    cut_short, emptied = lambda content: content[:-9], lambda content: b""
    damages = [*itertools.product(["*.nbi", "*.nbc"], [flip_a_bit, cut_short]), ("checksum", emptied)]
    for pattern, damage in damages:
        (file,) = cache.rglob(pattern)
        file.write_bytes(damage(file.read_bytes()))
        assert (start(), start()) == ([COMPILING], [])
    next(cache.rglob("*.nbi")).unlink()
    assert (start(), start()) == ([COMPILING], [])


def test_a_whole_cache_for_another_processor_still_announces_the_compile(start, monkeypatch):
    start()
    monkeypatch.setattr("numba.core.codegen.CPUCodegen.magic_tuple", lambda self: ("another", "", ""))
    assert (start(), start()) == ([COMPILING], [])


def test_a_read_only_cache_is_used(start, cache, monkeypatch):
    start()
    forbid_writing(monkeypatch, cache, errno.EROFS)
    assert start() == [] and not compiling.can_keep()


@pytest.mark.parametrize("number", [errno.EACCES, errno.ENOSPC])
def test_a_cache_that_cannot_be_written_costs_a_warning(start, cache, monkeypatch, number):
    forbid_writing(monkeypatch, cache, number)
    announcement, warning = start()
    assert announcement == COMPILING and str(cache) in warning and os.strerror(number).lower() in warning


def test_a_file_in_the_place_of_the_cache_is_left_alone(start, cache):
    cache.write_text("mine")
    assert "cannot be kept" in start()[1] and cache.read_text() == "mine"


@pytest.mark.parametrize("step", ["tempfile.mkdtemp", "numba.core.caching.IndexDataCacheFile.save"])
def test_a_full_temporary_folder_costs_a_warning(start, monkeypatch, step):
    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(step, full)
    assert sorted(message[:9] for message in start()) == ["Compiling", "Warning: "]


def test_a_window_has_another_process_rebuild_the_cache(cache, monkeypatch):
    def drive(call, steps):
        return steps

    def load(on_compile):
        compiling.prepare(compiling.entry(drive), (running.play.Call(), 0), on_compile)

    happened = []
    load(lambda: None)
    next(cache.rglob("*.nbc")).write_bytes(b"junk")
    monkeypatch.setattr(running.play, "drive", compiling.entry(drive))
    monkeypatch.setattr(running.subprocess, "run", lambda *_, **__: load(lambda: happened.append("elsewhere")))
    running.warm_up_elsewhere(lambda: happened.append("announced"))
    assert happened == ["announced", "elsewhere"]


@pytest.mark.parametrize(("can_run", "said"), [(True, []), (False, [COMPILING])])
def test_supplied_code_is_used_whatever_its_date_if_the_processor_suits(start, cache, monkeypatch, can_run, said):
    monkeypatch.setattr("numba.config.CPU_NAME", supplied.PROCESSOR)
    start()
    moved = cache.rename(cache.with_name("machine-code"))
    monkeypatch.setattr("numba.core.caching.UserProvidedCacheLocator.get_source_stamp", lambda self: (0, 0))
    monkeypatch.setattr(supplied, "bundled", lambda name: moved)
    monkeypatch.setattr("numba.config.CPU_NAME", supplied.PROCESSOR if can_run else None)
    assert start() == said
