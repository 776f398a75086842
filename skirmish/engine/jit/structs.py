"""Annotated classes as NumPy records, so that mypy and Numba read one definition."""

from functools import cache
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin

import numpy as np

Record = TypeVar("Record")

Byte = Annotated[int, np.uint8]
Short = Annotated[int, np.int32]
Single = Annotated[float, np.float32]
Word = np.uint64
_SCALARS: dict[object, type] = {int: np.int64, float: np.float64, bool: np.bool_, Word: np.uint64}


@cache
def dtype_of(record: type) -> np.dtype[Any]:
    """`Annotated[list[T], n]` is an array of n of T, held inside the record."""
    hidden = [name for name in record.__annotations__ if hasattr(np.void, name)]
    assert not hidden, f"NumPy's own attributes would hide {hidden} when the engine runs uncompiled"
    fields = [(name, *_field(hint)) for name, hint in record.__annotations__.items()]
    return np.dtype(fields, align=True)


def _field(hint: Any) -> tuple[Any, ...]:
    if get_origin(hint) is not Annotated:
        return (_SCALARS.get(hint) or dtype_of(hint),)
    inner, detail = get_args(hint)
    return (*_field(get_args(inner)[0]), (detail,)) if get_origin(inner) is list else (detail,)


def allocate(record: type[Record], count: int = 1) -> list[Record]:
    """Zeroed records. The system hands over their memory only as it is touched."""
    return cast(list[Record], np.zeros(count, (np.record, dtype_of(cast(type, record)))))
