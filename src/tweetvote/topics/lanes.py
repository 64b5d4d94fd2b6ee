"""Eight float32 numbers as one value in Numba code.

A loop over 10 to 100 topics is too short for the compiler's own vectoriser, which leaves most of
it to a scalar tail. LLVM maps these operations onto whatever vector registers a processor has.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, overload, register_model

intrinsic: Any = extending.intrinsic  # callers pass other arguments than the definitions take

LANES = 8
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INDICES = ir.VectorType(ir.IntType(32), LANES)


class _Lanes(types.Type):
    pass


_lanes = _Lanes("lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _shuffle(builder: ir.IRBuilder, vector: ir.Value, lanes: list[int]) -> ir.Value:
    """Pick `lanes` of `vector`; lane 8 is zero."""
    return builder.shuffle_vector(vector, _VECTOR(None), _INDICES(lanes))


def _spread(builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
    """A number copied into every lane; a vector as it is."""
    if value.type == _VECTOR:
        return value
    first = builder.insert_element(_VECTOR(None), value, ir.IntType(32)(0))
    return _shuffle(builder, first, [0] * LANES)


def _address(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> ir.Value:
    array = context.make_array(signature.args[0])(context, builder, args[0])
    return builder.bitcast(builder.gep(array.data, [args[1]]), _VECTOR.as_pointer())


@intrinsic
def load(_: Any, array: Any, start: Any) -> Any:
    """`array.flat[start : start + 8]` of a contiguous float32 array, with no bounds check."""

    def build(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> ir.Value:
        return builder.load(_address(context, builder, signature, args), align=4, typ=_VECTOR)

    return _lanes(array, types.intp), build


@intrinsic
def store(_: Any, array: Any, start: Any, vector: Any) -> Any:
    """The reverse of `load`."""

    def build(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args), align=4)

    return types.void(array, types.intp, vector), build


@intrinsic
def prefetch(_: Any, array: Any, start: Any) -> Any:
    """Ask the processor to start fetching what `load` will soon want."""

    def build(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, args), cgutils.voidptr_t)
        hints = [cgutils.int32_t(hint) for hint in (0, 3, 1)]  # to read, keep close, data
        kind = ir.FunctionType(ir.VoidType(), [value.type for value in (address, *hints)])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *hints])

    return types.void(array, types.intp), build


@intrinsic
def full(_: Any, number: Any) -> Any:
    """`number` in every lane."""
    return _lanes(types.float32), lambda _, builder, __, args: _spread(builder, args[0])


@intrinsic
def running_sum(_: Any, vector: Any) -> Any:
    """Each lane plus all before it."""

    def build(_: Any, builder: ir.IRBuilder, __: Any, args: Any) -> ir.Value:
        sums = args[0]
        # Only the last step crosses between the vector's halves, which is slow.
        for earlier in [8, 0, 1, 2, 8, 4, 5, 6], [8, 8, 0, 1, 8, 8, 4, 5], [8, 8, 8, 8, 3, 3, 3, 3]:
            sums = builder.fadd(sums, _shuffle(builder, sums, earlier))
        return sums

    return _lanes(vector), build


@intrinsic
def lane(_: Any, vector: Any, index: Any) -> Any:
    """One lane's number."""
    signature = types.float32(vector, types.intp)
    return signature, lambda _, builder, __, args: builder.extract_element(*args)


@intrinsic
def count_up_to(_: Any, vector: Any, limit: Any) -> Any:
    """How many lanes are at most `limit`."""

    def build(_: Any, builder: ir.IRBuilder, __: Any, args: Any) -> ir.Value:
        below = builder.fcmp_ordered("<=", args[0], _spread(builder, args[1]))
        return builder.zext(
            builder.ctpop(builder.bitcast(below, ir.IntType(LANES))), cgutils.intp_t
        )

    return types.intp(vector, types.float32), build


@intrinsic
def at_most(_: Any, left: Any, right: Any) -> Any:
    """1 in each lane where `left <= right`, else 0."""

    def build(_: Any, builder: ir.IRBuilder, __: Any, args: Any) -> ir.Value:
        return builder.select(builder.fcmp_ordered("<=", *args), _VECTOR(1.0), _VECTOR(None))

    return _lanes(left, right), build


@intrinsic
def larger(_: Any, left: Any, right: Any) -> Any:
    """The larger number in each lane."""

    def build(_: Any, builder: ir.IRBuilder, __: Any, args: Any) -> ir.Value:
        return builder.select(builder.fcmp_ordered(">", *args), *args)

    return _lanes(left, right), build


def _define(function: Callable[..., Any], instruction: str) -> None:
    """Make an arithmetic operator work lane by lane, between vectors or with a number."""

    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        def build(_: Any, builder: ir.IRBuilder, __: Any, args: Any) -> ir.Value:
            return getattr(builder, instruction)(*(_spread(builder, arg) for arg in args))

        return _lanes(*(arg if arg == _lanes else types.float32 for arg in (left, right))), build

    @overload(function, strict=False)
    def _(left: Any, right: Any) -> Any:
        return (lambda left, right: apply(left, right)) if _lanes in (left, right) else None


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
