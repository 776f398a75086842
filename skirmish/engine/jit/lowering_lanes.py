"""Teaching Numba `lanes.py`, as LLVM's vectors."""

import operator
from typing import Any

from llvmlite import ir
from numba import extending, types

from skirmish.engine.jit import lanes, primitives
from skirmish.engine.jit.lowering import ArrayType, define, item_at, stored_type, tag
from skirmish.engine.jit.structs import unpack

_ITEMS = {types.float64: ir.DoubleType(), types.float32: ir.FloatType(), types.boolean: ir.IntType(1)}
_ITEMS[types.uint64] = ir.IntType(64)
_INDEX = ir.IntType(32)


class LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, item: Any, count: int) -> None:
        self.item, self.count = item, count
        super().__init__(f"{count} lanes of {item}")

    @property
    def vector(self) -> Any:
        return ir.VectorType(_ITEMS[self.item], self.count)


@extending.register_model(LanesType)
class _Model(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: LanesType) -> None:
        super().__init__(manager, kind, kind.vector)


def _lanes_in(array: ArrayType) -> LanesType:
    return LanesType(stored_type(array.item), unpack(array.struct.hints[array.field])[1])


@define(lanes.lanes, lambda array: _lanes_in(array), ArrayType)
def _load(_context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array, address = signature.args[0], builder.bitcast(values[0], signature.return_type.vector.as_pointer())
    return tag(builder.load(address, align=4), array.struct, array.field)


@define(lanes.put_lanes, lambda array, numbers: types.none, ArrayType, LanesType)
def _store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array, address = signature.args[0], builder.bitcast(values[0], signature.args[1].vector.as_pointer())
    tag(builder.store(values[1], address, align=4), array.struct, array.field)
    return context.get_dummy_value()


@define(lanes.run_from, lambda array, first: LanesType(stored_type(array.item), lanes.RUN), ArrayType, types.Integer)
def _load_run(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array, (start, first) = signature.args[0], values
    item_at(context, builder, array, start, builder.add(first, first.type(lanes.RUN - 1)))  # for its bounds check
    return _load(context, builder, signature, [item_at(context, builder, array, start, first)])


_WORDS = LanesType(types.uint64, lanes.RUN)
_BYTES = ir.VectorType(ir.IntType(8), lanes.RUN)


@define(lanes.counting, lambda: _WORDS)
def _counting(*_: Any) -> Any:
    return _WORDS.vector(list(range(lanes.RUN)))


def _bytes_at(context: Any, builder: Any, array: ArrayType, start: Any, first: Any) -> Any:
    item_at(context, builder, array, start, builder.add(first, first.type(lanes.RUN - 1)))  # for its bounds check
    return builder.bitcast(item_at(context, builder, array, start, first), _BYTES.as_pointer())


@define(lanes.bytes_from, lambda array, first: _WORDS, ArrayType, types.Integer)
def _load_bytes(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = signature.args[0]
    loaded = builder.load(_bytes_at(context, builder, array, *values), align=1)
    return builder.zext(tag(loaded, array.struct, array.field), _WORDS.vector)


@define(lanes.put_bytes, lambda array, first, words: types.none, ArrayType, types.Integer, LanesType)
def _store_bytes(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array, address = signature.args[0], _bytes_at(context, builder, signature.args[0], *values[:2])
    tag(builder.store(builder.trunc(values[2], _BYTES), address, align=1), array.struct, array.field)
    return context.get_dummy_value()


@define(lanes.running_total, lambda words: words, LanesType)
def _running_total(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
    (words,), order = values, ir.VectorType(_INDEX, lanes.RUN)
    for shift in (1, 2, 4):
        moved = order(list(range(lanes.RUN - shift, 2 * lanes.RUN - shift)))
        words = builder.add(words, builder.shuffle_vector(words.type(None), words, moved))
    return words


@define(lanes.lesser, lambda first, second: first, LanesType, LanesType)
def _lesser(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
    return builder.select(builder.icmp_unsigned("<", *values), *values)


@define(operator.invert, lambda words: words if isinstance(words, LanesType) else None, LanesType)
def _invert(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
    return builder.not_(values[0])


@extending.lower_builtin(primitives.wrap, LanesType)  # type: ignore[untyped-decorator]
def _wrapped(_context: Any, _builder: Any, _signature: Any, values: Any) -> Any:
    return values[0]


def _fold(builder: Any, numbers: Any, combine: Any) -> Any:
    count = numbers.type.count
    while count > 1:
        count //= 2
        order = ir.VectorType(_INDEX, count)
        low, high = (builder.shuffle_vector(numbers, numbers, order([*range(at, at + count)])) for at in (0, count))
        numbers = combine(low, high)
    return builder.extract_element(numbers, _INDEX(0))


@define(lanes.smallest, lambda numbers: numbers.item, LanesType)
def _smallest(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
    return _fold(builder, values[0], lambda a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))


@define(lanes.total, lambda numbers: types.int64 if numbers == _WORDS else types.float64, LanesType)
def _total(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    if signature.args[0] == _WORDS:
        return _fold(builder, values[0], builder.add)
    return context.cast(builder, _fold(builder, values[0], builder.fadd), signature.args[0].item, types.float64)


@define(lanes.bits_of, lambda truths: types.int64, LanesType)
def _bits_of(_context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.zext(builder.bitcast(values[0], ir.IntType(signature.args[0].count)), ir.IntType(64))


@define(lanes.clamp, lambda share: share, types.Any)
def _clamp(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
    (share,) = values
    for limit, within in ((0.0, ">"), (1.0, "<")):
        bound = share.type([limit] * share.type.count if isinstance(share.type, ir.VectorType) else limit)
        share = builder.select(builder.fcmp_ordered(within, share, bound), share, bound)
    return share


@define(abs, lambda numbers: numbers if isinstance(numbers, LanesType) else None, LanesType)
def _abs(_context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.return_type
    name = f"llvm.fabs.v{kind.count}f{kind.item.bitwidth}"
    return builder.call(builder.module.declare_intrinsic(name, (), ir.FunctionType(kind.vector, [kind.vector])), values)


@define(operator.getitem, lambda a, _: a.item if isinstance(a, LanesType) else None, LanesType, types.Integer)
def _lane(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
    return builder.extract_element(*values)


def _common(*kinds: Any) -> LanesType | None:
    """The lanes in which an operator works: numbers rather than truths, if it has both."""
    wide = [kind for kind in kinds if isinstance(kind, LanesType)]
    return min(wide, key=lambda kind: kind.item == types.boolean, default=None)


def _spread(context: Any, builder: Any, value: Any, kind: Any, common: LanesType) -> Any:
    if isinstance(kind, LanesType):
        return value if kind == common else (builder.zext if common == _WORDS else builder.uitofp)(value, common.vector)
    blank = common.vector(ir.Undefined)
    first = builder.insert_element(blank, context.cast(builder, value, kind, common.item), _INDEX(0))
    return builder.shuffle_vector(first, blank, ir.VectorType(_INDEX, common.count)(None))


def _operator(function: Any, instruction: str) -> None:
    """`instruction` is LLVM's name for it, or a comparison's sign."""
    compares = not instruction[0].isalpha()

    def result(a: Any, b: Any) -> LanesType | None:
        common = _common(a, b)
        return LanesType(types.boolean, common.count) if common and compares else common

    def apply(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        common = _common(*signature.args)
        assert common
        a, b = (_spread(context, builder, *each, common) for each in zip(values, signature.args, strict=True))
        if compares:
            return (builder.icmp_unsigned if common == _WORDS else builder.fcmp_ordered)(instruction, a, b)
        return getattr(builder, instruction.removeprefix("f") if common == _WORDS else instruction)(a, b)

    define(function, result, LanesType, LanesType)(apply)
    for scalar in (types.Number, types.Boolean):
        extending.lower_builtin(function, LanesType, scalar)(apply)
        extending.lower_builtin(function, scalar, LanesType)(apply)


for _name, _instruction in {
    **{"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv", "rshift": "lshr", "lshift": "shl"},
    **{"and_": "and_", "or_": "or_", "xor": "xor", "lt": "<", "le": "<=", "gt": ">", "ge": ">="},
}.items():
    _operator(getattr(operator, _name), _instruction)
