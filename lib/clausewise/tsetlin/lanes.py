"""A numba type for 32 int16 values that are computed together: one value for each clause of a team.

LLVM lowers it to one AVX-512 register, two of AVX2, or four of SSE2 or NEON. A mask is -1 where true, else 0.
numba's cache does not notice edits here, so after one, delete the `__pycache__` beside this file.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

_I16, _I32 = ir.IntType(16), ir.IntType(32)
_LANES, _WIDE, _FLAGS = (ir.VectorType(ir.IntType(bits), 32) for bits in (16, 32, 1))


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _LANES)


LANES = _LanesType()


def _call(builder: Any, name: str, returns: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(returns, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.bitcast(builder.gep(data, [args[1]]), _LANES.as_pointer())


def _binary(emit: Callable[[Any, Any, Any], Any]) -> Any:
    @intrinsic
    def operation(_: Any, left: Any, right: Any) -> Any:
        return LANES(LANES, LANES), lambda context, builder, signature, args: emit(builder, *args)

    return operation


# `add` and `subtract` saturate. `keep` gives the values where a mask is true, and `clear` the others.
add = _binary(lambda builder, a, b: _call(builder, "llvm.sadd.sat.v32i16", _LANES, a, b))
subtract = _binary(lambda builder, a, b: _call(builder, "llvm.ssub.sat.v32i16", _LANES, a, b))
multiply = _binary(lambda builder, a, b: builder.mul(a, b))
maximum = _binary(lambda builder, a, b: builder.select(builder.icmp_signed(">", a, b), a, b))
greater = _binary(lambda builder, a, b: builder.sext(builder.icmp_signed(">", a, b), _LANES))
keep = _binary(lambda builder, values, mask: builder.and_(values, mask))
either = _binary(lambda builder, a, b: builder.or_(a, b))
clear = _binary(lambda builder, values, mask: builder.and_(values, builder.not_(mask)))
count = _binary(lambda builder, counts, mask: builder.sub(counts, mask))  # adds 1 where the mask is true


@intrinsic
def load(_: Any, array: Any, at: Any) -> Any:
    """Read 64 bytes from a flat index of a contiguous array."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=2)

    return LANES(array, types.int64), generate


@intrinsic
def store(_: Any, array: Any, at: Any, values: Any) -> Any:
    """Write 64 bytes at a flat index of a contiguous array."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], _address(context, builder, signature, args), align=2)
        return context.get_dummy_value()

    return types.void(array, types.int64, LANES), generate


@intrinsic
def fill(_: Any, value: Any) -> Any:
    """Put one value in every lane."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(ir.Constant(_LANES, None), builder.trunc(args[0], _I16), _I32(0))
        return builder.shuffle_vector(first, first, ir.Constant(_WIDE, None))

    return LANES(types.int64), generate


@intrinsic
def dot(_: Any, left: Any, right: Any) -> Any:
    """Sum the products of two sets of lanes, in 32 bits."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        products = builder.mul(*(builder.sext(values, _WIDE) for values in args))
        return builder.sext(_call(builder, "llvm.vector.reduce.add.v32i32", _I32, products), ir.IntType(64))

    return types.int64(LANES, LANES), generate


@intrinsic
def to_bits(_: Any, mask: Any) -> Any:
    """Pack a mask, with the first lane as the lowest bit."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.bitcast(builder.icmp_signed("<", args[0], ir.Constant(_LANES, None)), _I32)

    return types.uint32(LANES), generate


@intrinsic
def from_bits(_: Any, bits: Any) -> Any:
    """Undo `to_bits`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.sext(builder.bitcast(args[0], _FLAGS), _LANES)

    return LANES(types.uint32), generate
