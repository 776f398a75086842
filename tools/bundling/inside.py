"""Run by the download's own Python: compile its engine and its modules, and give any launchers named their icon."""

import compileall
import ctypes
import io
import os
import py_compile
import shutil
import struct
import sys
import sysconfig

from PIL import Image

from skirmish.files import bundled

_ICON, _ICON_GROUP, _FIRST_GROUP, _SIDES = 3, 14, 101, (16, 24, 32, 48, 64, 128, 256)


def compile_engine() -> None:
    (supplied := bundled("assets").with_name("machine-code")).mkdir()  # which makes it compile for any processor
    from skirmish.battle.running import warm_up
    from skirmish.engine.jit.compiling import cache_folder

    warm_up()
    assert os.environ.get("NUMBA_CPU_NAME"), "this processor cannot run the engine that is to be supplied"
    shutil.copytree(cache_folder(), supplied / cache_folder().name)


def compile_modules() -> None:
    """Unchecked, as unpacking changes the sources' dates."""
    mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
    compileall.compile_dir(sysconfig.get_path("stdlib"), quiet=2, force=True, invalidation_mode=mode, ddir="python")


def give_icon(program: str) -> None:
    kernel, icon = vars(ctypes)["windll"].kernel32, Image.open(bundled("assets") / "textures" / "icon.png")
    kernel.BeginUpdateResourceW.restype = ctypes.c_void_p
    handle = ctypes.c_void_p(kernel.BeginUpdateResourceW(program, False))

    def put(kind: int, number: int, data: bytes) -> None:
        assert kernel.UpdateResourceW(handle, ctypes.c_void_p(kind), ctypes.c_void_p(number), 0, data, len(data))

    group = struct.pack("<3H", 0, 1, len(_SIDES))
    for number, side in enumerate(_SIDES, 1):
        icon.resize((side, side), Image.Resampling.LANCZOS).save(picture := io.BytesIO(), "png")
        put(_ICON, number, picture.getvalue())
        group += struct.pack("<4B2HIH", side % 256, side % 256, 0, 0, 1, 32, picture.tell(), number)
    put(_ICON_GROUP, _FIRST_GROUP, group)
    assert kernel.EndUpdateResourceW(handle, False)


if __name__ == "__main__":
    for each in sys.argv[1:]:
        give_icon(each)
    compile_modules()
    compile_engine()
