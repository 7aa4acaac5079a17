"""Machine operations that numba lacks, written as portable LLVM.

LLVM lowers the 64-byte vectors to whatever the processor has: one AVX-512 register, two of AVX2, four of SSE2
or NEON. numba's cache does not notice edits here, so after one, delete the `__pycache__` beside this file.
"""

import sys
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_I8, _I32, _I64 = ir.IntType(8), ir.IntType(32), ir.IntType(64)
_BYTES, _FLAGS = ir.VectorType(_I8, 64), ir.VectorType(ir.IntType(1), 64)

yield_processor = types.ExternalFunction(
    "SwitchToThread" if sys.platform == "win32" else "sched_yield", types.int32()
)


def _call(builder: Any, name: str, returns: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(returns, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _element(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    """Point at an element of a contiguous array, by its flat index."""
    return builder.gep(context.make_array(kind)(context, builder, array).data, [index])


@intrinsic
def count_bits(_: Any, word: Any) -> Any:
    """Count the set bits of a uint64."""
    return types.int64(types.uint64), lambda context, builder, signature, args: builder.ctpop(args[0])


@intrinsic
def lowest_bit(_: Any, word: Any) -> Any:
    """Give the place of the lowest set bit of a uint64 that is not zero."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], ir.Constant(ir.IntType(1), 1))

    return types.int64(types.uint64), generate


@intrinsic
def step_block(
    _: Any, counters: Any, at: Any, losses: Any, start: Any, other: Any, choice: Any, gains: Any
) -> Any:
    """Update 64 byte counters from flat index `at`, and return their top bits as one uint64.

    Each loses its byte of `losses`, counted from flat index `start` or, if its bit of `choice` is set, from
    `other`. Then it gains its bit of `gains`. Both steps saturate.
    """

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def block(array: int, index: int) -> Any:
            element = _element(context, builder, signature.args[array], args[array], args[index])
            return builder.bitcast(element, _BYTES.as_pointer())

        target = block(0, 1)
        old, usual, unusual = (builder.load(place, align=1) for place in (target, block(2, 3), block(2, 4)))
        lost = builder.select(builder.bitcast(args[5], _FLAGS), unusual, usual)
        gained = builder.zext(builder.bitcast(args[6], _FLAGS), _BYTES)
        lowered = _call(builder, "llvm.usub.sat.v64i8", _BYTES, old, lost)
        new = _call(builder, "llvm.uadd.sat.v64i8", _BYTES, lowered, gained)
        builder.store(new, target, align=1)
        return builder.bitcast(builder.icmp_signed("<", new, ir.Constant(_BYTES, None)), _I64)

    index, mask = types.int64, types.uint64
    return mask(counters, index, losses, index, index, mask, mask), generate


@intrinsic
def top_bits(_: Any, array: Any, at: Any) -> Any:
    """Return the top bits of the 64 bytes from a flat index, as one uint64."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = builder.bitcast(_element(context, builder, signature.args[0], *args), _BYTES.as_pointer())
        negative = builder.icmp_signed("<", builder.load(address, align=1), ir.Constant(_BYTES, None))
        return builder.bitcast(negative, _I64)

    return types.uint64(array, types.int64), generate


@intrinsic
def prefetch(_: Any, array: Any, at: Any) -> Any:
    """Start loading the cache line of a flat index into the second-level cache."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = builder.bitcast(_element(context, builder, signature.args[0], *args), _I8.as_pointer())
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _I32(0), _I32(2), _I32(1))
        return context.get_dummy_value()

    return types.void(array, types.int64), generate


@intrinsic
def load_shared(_: Any, array: Any, at: Any) -> Any:
    """Read an int64 that another thread writes, and see all that it wrote before."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load_atomic(_element(context, builder, signature.args[0], *args), "acquire", 8)

    return types.int64(array, types.int64), generate


@intrinsic
def store_shared(_: Any, array: Any, at: Any, value: Any) -> Any:
    """Write an int64 for `load_shared`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store_atomic(args[2], _element(context, builder, signature.args[0], *args[:2]), "release", 8)
        return context.get_dummy_value()

    return types.void(array, types.int64, types.int64), generate
