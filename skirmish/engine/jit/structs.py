"""Annotated classes as C structs, so that Python, mypy and the compiled engine all read one definition.

| A field of                 | Holds                                                |
| int, float, bool, an enum  | Eight bytes, or one for a bool                       |
| Byte, Short, Single, Word  | A number of another size                             |
| a Struct                   | That struct itself                                   |
| Ref[a Struct]              | A pointer to one                                     |
| Annotated[list[T], n]      | n of T                                               |
| list[T]                    | A pointer to an array that is sized to the scenario  |

Structs are passed by reference. One that a kernel makes lives on its stack, zeroed, and must not be returned.
"""

import ctypes
import inspect
import mmap
from collections.abc import Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, TypeVar, cast, get_args, get_origin

Item = TypeVar("Item")

Byte = Annotated[int, ctypes.c_uint8]
Short = Annotated[int, ctypes.c_int32]
Single = Annotated[float, ctypes.c_float]
Word = Annotated[int, ctypes.c_uint64]
Ref = Annotated[Item, "by reference"]

_CACHE_LINE, _LARGE = 64, 1 << 18
_SCALARS: dict[object, Any] = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool}


def unpack(hint: Any) -> tuple[Any, Any]:
    """A hint without its annotation, and the annotation or None."""
    return cast(tuple[Any, Any], get_args(hint)) if get_origin(hint) is Annotated else (hint, None)


def c_type(hint: Any) -> Any:
    inner, detail = unpack(hint)
    if get_origin(inner) is list:
        return c_type(get_args(inner)[0]) * detail
    return detail or _SCALARS.get(int if issubclass(inner, IntEnum) else inner, inner)


def _reference(name: str) -> property:
    return property(
        lambda self: getattr(self, f"_{name}")[0], lambda self, to: setattr(self, f"_{name}", ctypes.pointer(to))
    )


def _array(name: str, item: Any) -> property:
    """It is set from a ctypes or NumPy array, which it shares and keeps alive."""

    def get(self: Any) -> Any:
        address = ctypes.c_size_t.from_buffer(getattr(self, f"_{name}")).value
        return (item * getattr(self, f"_{name}_length")).from_address(address)

    def put(self: Any, array: Any) -> None:
        length = len(array) if isinstance(array, ctypes.Array) else array.nbytes // ctypes.sizeof(item)
        setattr(self, f"_{name}", (item * length).from_buffer(array))
        setattr(self, f"_{name}_length", length)

    return property(get, put)


class _Layout(type(ctypes.Structure)):  # type: ignore[misc]
    def __init__(cls, *arguments: Any) -> None:
        super().__init__(*arguments)
        cls.hints, fields = inspect.get_annotations(cls), []
        cls.defaults = {name: vars(cls)[name] for name in cls.hints if name in vars(cls)}
        for name, hint in cls.hints.items():
            inner, detail = unpack(hint)
            if get_origin(inner) is list and not detail:
                item = c_type(get_args(hint)[0])
                fields += [(f"_{name}", ctypes.POINTER(item)), (f"_{name}_length", ctypes.c_int64)]
                setattr(cls, name, _array(name, item))
            elif isinstance(detail, str):
                fields.append((f"_{name}", ctypes.POINTER(inner)))
                setattr(cls, name, _reference(name))
            else:
                fields.append((name, c_type(hint)))
        if fields:
            cls._fields_ = fields
            STRUCTS.append(cls)


STRUCTS: list[Any] = []

if TYPE_CHECKING:  # ctypes' own class would let any attribute pass

    class Struct:
        hints: ClassVar[dict[str, Any]]
        defaults: ClassVar[dict[str, Any]]

        def __init__(self, **fields: Any) -> None: ...

else:

    class Struct(ctypes.Structure, metaclass=_Layout):
        pass


class Constant(Struct):
    """A struct that compiled code can read but not write."""


def size_of(struct: type[Struct]) -> int:
    return ctypes.sizeof(cast(Any, struct))


def zeros(item: Any, count: int) -> Any:
    """A NumPy array that can fill a `list[item]` field. The system hands over its memory only as it is touched."""
    import numpy as np

    kind = np.dtype(c_type(item))
    if count * kind.itemsize >= _LARGE:  # the C library would clear recycled memory, and so touch it all
        return np.frombuffer(mmap.mmap(-1, count * kind.itemsize, access=mmap.ACCESS_COPY), kind)
    memory = np.zeros(count * kind.itemsize + _CACHE_LINE, np.uint8)
    return np.ndarray(count, kind, memory, -memory.ctypes.data % _CACHE_LINE)


def array_of(item: Any, items: Sequence[object]) -> Any:
    """Copies of the items, to fill a `list[item]` field. What they point to is kept alive."""
    return (c_type(item) * len(items))(*items)
