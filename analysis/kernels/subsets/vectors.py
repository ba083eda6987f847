"""Eight floats as one value inside a kernel, for rows too short for the compiler's own vector loops.

The subset search is over five times as fast with them as with single floats.
Vectors take + − * / with each other and with floats. LLVM maps them to whatever vector unit there is.
Nothing is checked: an array needs WIDTH − 1 spare cells after the last one that is used.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

WIDTH = 8
Vector = Any

_intrinsic: Callable[[Any], Callable[..., Any]] = intrinsic
_VALUES = ir.VectorType(ir.DoubleType(), WIDTH)
_INDICES = ir.VectorType(ir.IntType(64), WIDTH)
_PICKS = ir.VectorType(ir.IntType(32), WIDTH)


class _VectorType(types.Type):  # type: ignore[misc]
    pass


_vector = _VectorType("Vector")
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VALUES))


def _spread(builder: Any, value: Any) -> Any:
    if isinstance(value.type, ir.VectorType):
        return value
    empty = ir.VectorType(value.type, WIDTH)(ir.Undefined)
    return builder.shuffle_vector(
        builder.insert_element(empty, value, ir.IntType(32)(0)), empty, _PICKS(None)
    )


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    cell = cgutils.get_item_pointer(context, builder, signature.args[0], array, arguments[1:3])
    return builder.bitcast(cell, _VALUES.as_pointer())


def _larger(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


@_intrinsic
def splat(_: Any, value: Any) -> Any:
    return _vector(types.float64), lambda context, builder, signature, arguments: _spread(builder, *arguments)


@_intrinsic
def load(_: Any, array: Any, row: Any, column: Any) -> Any:
    """`array[row, column : column + WIDTH]`; the row must not be negative."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=8, typ=_VALUES)

    return _vector(array, types.int64, types.int64), generate


@_intrinsic
def store(_: Any, array: Any, row: Any, column: Any, values: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[3], _address(context, builder, signature, arguments), align=8)

    return types.void(array, types.int64, types.int64, _vector), generate


@_intrinsic
def only(_: Any, values: Any, column: Any, first: Any, end: Any) -> Any:
    """Of the values that stand at `column` and after, zero those outside the columns `first` to `end` − 1."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        column, first, end = (_spread(builder, argument) for argument in arguments[1:])
        columns = builder.add(column, _INDICES(list(range(WIDTH))))
        inside = builder.and_(
            builder.icmp_signed(">=", columns, first), builder.icmp_signed("<", columns, end)
        )
        return builder.select(inside, arguments[0], _VALUES(None))

    return _vector(_vector, types.int64, types.int64, types.int64), generate


@_intrinsic
def larger(_: Any, a: Any, b: Any) -> Any:
    """Entry by entry; `b` where either is NaN."""
    return _vector(_vector, _vector), lambda context, builder, signature, arguments: _larger(
        builder, *arguments
    )


@_intrinsic
def largest(_: Any, values: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        best = arguments[0]
        for distance in (4, 2, 1):
            partners = _PICKS([i ^ distance for i in range(WIDTH)])
            best = _larger(builder, best, builder.shuffle_vector(best, best, partners))
        return builder.extract_element(best, ir.IntType(32)(0))

    return types.float64(_vector), generate


def _define(operation: Callable[..., Any], instruction: str) -> None:
    operands = [(_vector, _vector), (_vector, types.float64), (types.float64, _vector)]

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(*(_spread(builder, a) for a in arguments), flags=["contract"])

    type_callable(operation)(lambda context: lambda a, b: _vector if (a, b) in operands else None)
    for pair in operands:
        lower_builtin(operation, *pair)(generate)


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define(getattr(operator, _name), _instruction)
    _define(getattr(operator, f"i{_name}"), _instruction)
