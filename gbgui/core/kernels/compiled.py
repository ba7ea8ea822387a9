"""Compiles the kernels, or loads them from numba's cache. Importing this can take seconds."""

import os
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload, register_jitable

from gbgui.core.kernels import jit, walking, workspace
from gbgui.core.kernels.caching import cached_kernel

# Kernels allocate nothing, so they can do without reference counts.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def _add_pair(_: Any, histogram: Any, place: Any, code: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        pair = ir.VectorType(ir.DoubleType(), 2)
        pairs = builder.bitcast(
            context.make_array(histogram)(context, builder, args[0]).data, pair.as_pointer()
        )
        offset = context.cast(builder, args[2], code, types.intp)
        address = builder.gep(builder.gep(pairs, [args[1]]), [offset])
        addend = builder.insert_element(ir.Constant(pair, [0.0, 1.0]), args[3], ir.IntType(32)(0))
        builder.store(builder.fadd(builder.load(address, align=8), addend), address, align=8)

    return types.void(histogram, types.intp, code, value), generate


def _prefetch(_: Any, table: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        array = context.make_array(table)(context, builder, args[0])
        offset = builder.mul(args[1], builder.extract_value(array.strides, 0))
        address = builder.gep(builder.bitcast(array.data, cgutils.voidptr_t), [offset])
        word = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, word(0), word(3), word(1)])

    return types.void(table, types.intp), generate


def _counter(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.gep(context.make_array(signature.args[0])(context, builder, args[0]).data, [args[1]])


def _fetch_add(_: Any, counters: Any, place: Any, amount: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.atomic_rmw("add", _counter(context, builder, signature, args), args[2], "seq_cst")

    return types.int64(counters, types.intp, types.int64), generate


def _publish(_: Any, counters: Any, place: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store_atomic(args[2], _counter(context, builder, signature, args), "seq_cst", 8)

    return types.void(counters, types.intp, types.int64), generate


def _observe(_: Any, counters: Any, place: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load_atomic(_counter(context, builder, signature, args), "seq_cst", 8)

    return types.int64(counters, types.intp), generate


def _give_way(_: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        if os.name == "posix":
            kind = ir.FunctionType(ir.IntType(32), [])
            builder.call(cgutils.get_or_insert_function(builder.module, kind, "sched_yield"), [])

    return types.void(), generate


_INSTRUCTIONS: dict[Callable[..., Any], Callable[..., Any]] = {
    jit.add_pair: _add_pair,
    jit.prefetch: _prefetch,
    jit.fetch_add: _fetch_add,
    jit.publish: _publish,
    jit.observe: _observe,
    jit.give_way: _give_way,
}


def _substitute(function: Callable[..., Any], instructions: Any) -> None:
    overload(function, _OPTIONS, strict=False)(lambda *_: lambda *arguments: instructions(*arguments))


def _signatures() -> dict[str, tuple[Any, ...]]:
    """One for each kernel. Inputs are typed read-only, which accepts writable arrays too."""
    floats, octets = types.float64[::1], types.uint8[::1]
    in_floats, in_octets = floats.copy(readonly=True), octets.copy(readonly=True)
    codes, least = numba.typeof(workspace.empty_codes()), workspace.Limits(1, 1, 1, 1, 1, 0.0, 0.0, 0.0, 0.0)
    work = numba.typeof(workspace.new_workspace(workspace.empty_codes(), least, 1, False))
    limits = numba.typeof(least)
    sample = numba.typeof(workspace.Sample(np.empty(0), np.empty(0), np.empty(0), 0, True))
    nodes, whole = numba.typeof(np.empty(0, workspace.NODE)), types.int64
    table, ways = types.float64[:, ::1].copy(readonly=True), numba.typeof(np.empty(0, walking.WAY))
    return {
        "grow": (codes, work, limits, sample, types.int64[::1], types.boolean),
        "encode": (in_floats, in_floats, octets),
        "assign_leaves": (codes, nodes, octets, octets, whole),
        "sum_leaves": (in_octets, in_floats, types.float64[:, ::1]),
        "add_update": (in_floats, in_octets, in_floats, floats),
        "walk": (table, whole, ways, in_octets, types.int32[::1], types.uint16[:, ::1], types.int64[:, ::1]),
        "largest_sum": (in_floats.copy(layout="A"), in_floats.copy(layout="A")),
    }


def compile_kernels(plain: dict[str, Callable[..., Any]]) -> dict[str, Callable[..., Any]]:
    for function, definition in _INSTRUCTIONS.items():
        _substitute(function, intrinsic(definition))
    for function in jit.HELPERS:
        register_jitable(**_OPTIONS)(function)
    return {
        name: cached_kernel(plain[name], signature, **_OPTIONS) for name, signature in _signatures().items()
    }
