"""Teaching Numba our structs, primitives and events, through its extension interface.

Its own records cannot point to arrays, and cost several times as much to compile. Each field also tells LLVM that
it overlaps no other, so that loops need not read the scenario again after every write.
"""

import ctypes
import operator
from collections.abc import Callable
from enum import IntEnum
from typing import Any, get_args, get_origin

import numba
from llvmlite import ir
from numba import extending, types
from numba.core.typing.templates import AttributeTemplate  # the base class that `infer_getattr` takes

from skirmish.engine.data import events, log
from skirmish.engine.jit import primitives
from skirmish.engine.jit.structs import Constant, Struct, c_type, unpack

_BYTE, _INT = ir.IntType(8), ir.IntType(64)
_POINTER = _BYTE.as_pointer()
_NUMBERS = {
    ctypes.c_int64: types.int64,
    ctypes.c_int32: types.int32,
    ctypes.c_uint8: types.uint8,
    ctypes.c_uint64: types.uint64,
    ctypes.c_double: types.float64,
    ctypes.c_float: types.float32,
    ctypes.c_bool: types.boolean,
}


class StructType(types.Type):  # type: ignore[misc]
    """Its value is the struct's address."""

    def __init__(self, struct: Any) -> None:
        self.struct = struct
        super().__init__(f"{struct.__module__.rpartition('.')[2]}.{struct.__name__}")


class ArrayType(types.Type):  # type: ignore[misc]
    """Its value is the field's address."""

    def __init__(self, struct: Any, field: str) -> None:
        self.struct, self.field = struct, field
        super().__init__(f"{struct.__name__}.{field}")

    @property
    def item(self) -> Any:
        return get_args(unpack(self.struct.hints[self.field])[0])[0]


for _kind in (StructType, ArrayType):
    extending.register_model(_kind)(extending.models.OpaqueModel)
extending.typeof_impl.register(Struct)(lambda value, _: StructType(type(value)))


@extending.unbox(StructType)  # type: ignore[untyped-decorator]
def _unbox(_type: StructType, value: Any, unboxing: Any) -> Any:
    python = unboxing.pyapi
    address_of = python.unserialize(python.serialize_object(ctypes.addressof))
    address = python.call_function_objargs(address_of, [value])
    pointer = python.long_as_voidptr(address)
    python.decref(address)
    python.decref(address_of)
    return extending.NativeValue(pointer)


def stored_type(hint: Any) -> Any:
    inner = unpack(hint)[0]
    if issubclass(inner, Struct):
        return StructType(inner)
    return types.IntEnumMember(inner, types.int64) if issubclass(inner, IntEnum) else _NUMBERS[c_type(hint)]


def _seen_type(hint: Any) -> Any:
    """Small numbers are widened as they are read, so that sums behave as in Python."""
    stored = stored_type(hint)
    return {types.uint8: types.int64, types.int32: types.int64, types.float32: types.float64}.get(stored, stored)


def _is_array(hint: Any) -> bool:
    return get_origin(unpack(hint)[0]) is list


def _field_at(builder: Any, address: Any, struct: Any, field: str) -> Any:
    offset = getattr(struct, f"_{field}", None) or getattr(struct, field)
    return builder.gep(address, [_INT(offset.offset)], inbounds=True)


def tag(access: Any, struct: Any, name: str) -> Any:
    module = access.module
    kind = module.add_metadata([f"{struct.__name__}.{name}", module.add_metadata(["skirmish"]), _INT(0)])
    access.set_metadata("tbaa", module.add_metadata([kind, kind, _INT(0)]))
    if issubclass(struct, Constant):
        access.set_metadata("invariant.load", module.add_metadata([]))
    return access


def _load(builder: Any, address: Any, kind: Any, struct: Any, name: str) -> Any:
    return tag(builder.load(builder.bitcast(address, kind.as_pointer())), struct, name)


def _read(context: Any, builder: Any, address: Any, hint: Any, struct: Any, name: str) -> Any:
    stored = stored_type(hint)
    if isinstance(stored, StructType):
        return _load(builder, address, _POINTER, struct, name) if unpack(hint)[1] else address
    if stored == types.boolean:
        return builder.icmp_unsigned("!=", _load(builder, address, _BYTE, struct, name), _BYTE(0))
    value = _load(builder, address, context.get_value_type(stored), struct, name)
    return context.cast(builder, value, stored, _seen_type(hint))


def _write(context: Any, builder: Any, address: Any, hint: Any, struct: Any, name: str, value: Any, kind: Any) -> None:
    stored = stored_type(hint)
    assert not issubclass(struct, Constant), f"{struct.__name__}.{name} is constant"
    if isinstance(stored, StructType) and not unpack(hint)[1]:
        _copy(builder, value, address, _INT(ctypes.sizeof(stored.struct)))
        return
    value = context.cast(builder, value, kind, stored)
    value = builder.zext(value, _BYTE) if stored == types.boolean else value
    tag(builder.store(value, builder.bitcast(address, value.type.as_pointer())), struct, name)


def _copy(builder: Any, source: Any, copy: Any, size: Any) -> None:
    memcpy = builder.module.declare_intrinsic("llvm.memcpy", [_POINTER, _POINTER, _INT])
    builder.call(memcpy, [copy, source, size, ir.IntType(1)(0)])


@extending.infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = StructType

    def generic_resolve(self, owner: StructType, field: str) -> Any:
        hint = owner.struct.hints.get(field)
        return hint and (ArrayType(owner.struct, field) if _is_array(hint) else _seen_type(hint))


@extending.lower_getattr_generic(StructType)  # type: ignore[untyped-decorator]
def get_field(context: Any, builder: Any, owner: StructType, address: Any, field: str) -> Any:
    hint, address = owner.struct.hints[field], _field_at(builder, address, owner.struct, field)
    return address if _is_array(hint) else _read(context, builder, address, hint, owner.struct, field)


@extending.lower_setattr_generic(StructType)  # type: ignore[untyped-decorator]
def _set_field(context: Any, builder: Any, signature: Any, values: Any, field: str) -> None:
    struct = signature.args[0].struct
    address = _field_at(builder, values[0], struct, field)
    _write(context, builder, address, struct.hints[field], struct, field, values[1], signature.args[1])


def _length(builder: Any, array: ArrayType, address: Any) -> Any:
    if fixed := unpack(array.struct.hints[array.field])[1]:
        return _INT(fixed)
    after_pointer = builder.gep(address, [_INT(ctypes.sizeof(ctypes.c_void_p))], inbounds=True)
    return _load(builder, after_pointer, _INT, array.struct, f"{array.field} length")


def item_at(context: Any, builder: Any, array: ArrayType, address: Any, index: Any) -> Any:
    if numba.config.BOUNDSCHECK:
        with builder.if_then(builder.icmp_unsigned(">=", index, _length(builder, array, address)), likely=False):
            context.call_conv.return_user_exc(builder, IndexError, (f"an index is outside {array.name}",))
    if not unpack(array.struct.hints[array.field])[1]:
        address = _load(builder, address, _POINTER, array.struct, f"{array.field} start")
    items = builder.bitcast(address, ir.ArrayType(_BYTE, ctypes.sizeof(c_type(array.item))).as_pointer())
    return builder.bitcast(builder.gep(items, [index], inbounds=True), _POINTER)


def define(function: Any, typer: Callable[..., Any], *arguments: Any) -> Callable[[Any], Any]:
    """`typer` gives the type of the result, or None to refuse the arguments."""
    extending.type_callable(function)(lambda _context: typer)
    return extending.lower_builtin(function, *arguments)  # type: ignore[no-any-return]


def _indexes(array: Any, index: Any) -> bool:
    is_whole = isinstance(index, types.IntEnumMember) or types.unliteral(index) == types.int64
    return isinstance(array, ArrayType) and is_whole


def _define_indexing(function: Any, typer: Callable[..., Any], *rest: Any) -> Callable[[Any], Any]:
    by_code = extending.lower_builtin(function, ArrayType, types.IntEnumMember, *rest)
    return lambda lowering: by_code(define(function, typer, ArrayType, types.Integer, *rest)(lowering))


@_define_indexing(operator.getitem, lambda a, i: _seen_type(a.item) if _indexes(a, i) else None)
def _get_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = signature.args[0]
    return _read(context, builder, item_at(context, builder, array, *values), array.item, array.struct, array.field)


@_define_indexing(operator.setitem, lambda a, i, _: types.none if _indexes(a, i) else None, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array, _, kind = signature.args
    address = item_at(context, builder, array, *values[:2])
    _write(context, builder, address, array.item, array.struct, array.field, values[2], kind)
    return context.get_dummy_value()


@define(len, lambda array: types.int64 if isinstance(array, ArrayType) else None, ArrayType)
def _len(_context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _length(builder, signature.args[0], values[0])


@define(primitives.wrap, lambda number: types.uint64 if isinstance(number, types.Number) else number, types.Integer)
@define(primitives.signed, lambda word: types.int64, types.Integer)
def _same_bits(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return context.cast(builder, values[0], signature.args[0], signature.return_type)


@define(primitives.floor, lambda number: types.float64, types.float64)
def _floor(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
    kind = values[0].type
    return builder.call(builder.module.declare_intrinsic("llvm.floor", [kind], ir.FunctionType(kind, [kind])), values)


@define(primitives.lowest_bit, lambda bits: types.int64, types.int64)
def _lowest_bit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
    return builder.cttz(values[0], ir.IntType(1)(1))


@define(primitives.bit_count, lambda bits: types.int64, types.int64)
def _bit_count(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
    return builder.ctpop(values[0])


@define(primitives.pick, lambda condition, chosen, otherwise: chosen if chosen == otherwise else None, *[types.Any] * 3)
def _pick(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
    choice = builder.select(*values)
    choice.set_metadata("unpredictable", builder.module.add_metadata([]))
    return choice


@define(primitives.size_in_bytes, lambda struct: types.int64, StructType)
def _size_in_bytes(_context: Any, _builder: Any, signature: Any, _values: Any) -> Any:
    return _INT(ctypes.sizeof(signature.args[0].struct))


@define(primitives.copy_bytes, lambda source, copy, size: types.none, StructType, StructType, types.Integer)
def _copy_bytes(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
    _copy(builder, *values)
    return context.get_dummy_value()


def allow_on_stack(struct: Any) -> None:
    @define(struct, lambda: StructType(struct))
    def make(_context: Any, builder: Any, _signature: Any, _values: Any) -> Any:
        words = ir.ArrayType(_INT, -(-ctypes.sizeof(struct) // 8))
        with builder.goto_block(builder.function.entry_basic_block):
            builder.position_at_start(builder.block)
            space = builder.bitcast(builder.alloca(words), _POINTER)
        memset = builder.module.declare_intrinsic("llvm.memset", [_POINTER, _INT])
        builder.call(memset, [space, _BYTE(0), _INT(ctypes.sizeof(struct)), ir.IntType(1)(0)])
        return space


def _event_type(_log: Any, event: Any, numbers: Any) -> Any:
    wanted = events.numbers_in(event.typing_key)
    if len(numbers) != wanted:
        raise TypeError(f"{event.typing_key.__name__} takes {wanted} numbers, not {len(numbers)}")
    return types.none


@define(log.emit, _event_type, StructType, types.Function, types.BaseTuple)
def _emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    owner, event, kinds = signature.args
    with builder.if_then(get_field(context, builder, owner, values[0], "on"), likely=False):
        used, array = get_field(context, builder, owner, values[0], "used"), ArrayType(log.Log, "numbers")
        field = _field_at(builder, values[0], log.Log, "numbers")
        numbers = [(builder.extract_value(values[2], place), kind) for place, kind in enumerate(kinds)]
        for number, kind in [(_INT(events.KINDS.index(event.typing_key)), types.int64), *numbers]:
            kind = kind.dtype if isinstance(kind, types.IntEnumMember) else kind
            _write(
                context,
                builder,
                item_at(context, builder, array, field, used),
                float,
                log.Log,
                "numbers",
                number,
                kind,
            )
            used = builder.add(used, _INT(1))
        _write(
            context, builder, _field_at(builder, values[0], log.Log, "used"), int, log.Log, "used", used, types.int64
        )
    return context.get_dummy_value()


for _event in events.KINDS:  # so that a kernel can name one, though it cannot make one
    extending.type_callable(_event)(lambda _context: lambda: None)
