"""What lets workbooks open under Wine 8.

Their reader asks Windows 10's bcryptprimitives.dll for random numbers, and that Wine has none. So the download has a
library with no code, which passes the call to an older one that Wine does have. Windows itself never sees it.
"""

import struct
from pathlib import Path

_NAME, _FUNCTION, _OLDER = b"bcryptprimitives.dll\0", b"ProcessPrng\0", b"advapi32.SystemFunction036\0"
_PAGE, _BLOCK = 0x1000, 0x200
_HOOK = (
    "import os, sys; os.path.exists(os.path.expandvars('%SystemRoot%/System32/bcryptprimitives.dll'))"
    " or os.add_dll_directory(os.path.join(sys.prefix, 'wine'))\n"
)


def add_stand_in(python: Path) -> None:
    (python / "wine").mkdir()
    (python / "wine" / "bcryptprimitives.dll").write_bytes(_library())
    (python / "Lib" / "site-packages" / "old-wine.pth").write_text(_HOOK)


def _library() -> bytes:
    """A PE32+ file whose one section is a table of exports."""
    tables = _PAGE + 40
    name = tables + 10
    function = name + len(_NAME)
    exports = struct.pack("<12x7I", name, 1, 1, 1, tables, tables + 4, tables + 8)
    exports += struct.pack("<2IH", function + len(_FUNCTION), function, 0) + _NAME + _FUNCTION + _OLDER
    headers = (
        b"MZ".ljust(60, b"\0") + struct.pack("<I4s", 64, b"PE"),
        struct.pack("<2H12x2H", 0x8664, 1, 240, 0x2022),  # x86-64; one section; a library
        struct.pack("<H22xQ2I6H4x2I4x2H", 0x20B, 1 << 33, _PAGE, _BLOCK, 6, 0, 0, 0, 6, 0, 2 * _PAGE, _BLOCK, 2, 0x160),
        struct.pack("<36x3I120x", 16, _PAGE, len(exports)),
        struct.pack("<8s4I12xI", b".edata", len(exports), _PAGE, _BLOCK, _BLOCK, 0x40000040),
    )
    return b"".join(headers).ljust(_BLOCK, b"\0") + exports.ljust(_BLOCK, b"\0")
