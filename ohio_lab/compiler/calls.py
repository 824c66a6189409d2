"""Calling compiled code without compiling it into the caller.

numba copies every callee into its caller. The loop that plays games calls each bot through an
address, so one cached loop serves any bots. A network is called through a linker's symbol, so it is
optimised once however many kernels use it.
"""

from collections.abc import Callable
from functools import lru_cache

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext as Context
from numba.extending import _Intrinsic as Intrinsic
from numba.extending import intrinsic

from ohio_lab.compiler.cache import LINKERS
from ohio_lab.compiler.jit import (
    Kernel,
    Kind,
    Typed,
    Values,
    compiled_type,
    compiling_for_gpu,
    kernel,
)


@lru_cache
def address_of(function: Kernel, arguments: tuple[Kind, ...], returns: Kind = int) -> int:
    """Compile a kernel, or load it from the cache. The address lasts as long as the kernel."""
    signature = compiled_type(returns)(*compiled_type(arguments))
    function.compile(signature)
    compiled = function.overloads[signature.args]
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def _unpacked(builder: ir.IRBuilder, values: ir.Value, kinds: types.Type) -> list[ir.Value]:
    return [builder.extract_value(values, place) for place in range(len(kinds))]


def _emit_call(
    context: Context,
    builder: ir.IRBuilder,
    find: Callable[[ir.FunctionType], ir.Value],
    returns: types.Type,
    kinds: types.Type,
    values: ir.Value,
) -> ir.Value:
    """Call the function that `find` gives for an LLVM type, and pass on any exception."""
    callee = find(context.call_conv.get_function_type(returns, tuple(kinds)))
    status, result = context.call_conv.call_function(
        builder, callee, returns, tuple(kinds), _unpacked(builder, values, kinds)
    )
    with builder.if_then(status.is_error, likely=False):
        context.call_conv.return_status_propagate(builder, status)
    return result


@intrinsic
def call_at(_: object, address: types.Type, arguments: types.Type) -> Typed:
    """Call the kernel at `address_of`, which returns a whole number, with a tuple of arguments."""

    def emit(context: Context, builder: ir.IRBuilder, _: object, values: Values) -> ir.Value:
        def find(kind: ir.FunctionType) -> ir.Value:
            return builder.inttoptr(values[0], kind.as_pointer())

        return _emit_call(context, builder, find, types.int64, arguments, values[1])

    return types.int64(types.int64, arguments), emit


@intrinsic
def call_c(_: object, address: types.Type, arguments: types.Type) -> Typed:
    """Call a C function that returns a whole number, with the fields of a struct or a tuple."""

    def emit(context: Context, builder: ir.IRBuilder, _: object, values: Values) -> ir.Value:
        given = _unpacked(builder, values[1], values[1].type.elements)
        kind = ir.FunctionType(ir.IntType(64), [value.type for value in given])
        return builder.call(builder.inttoptr(values[0], kind.as_pointer()), given)

    return types.int64(types.int64, arguments), emit


def compiled_once(
    function: Callable[..., object], arguments: tuple[Kind, ...], returns: Kind
) -> Intrinsic:
    """Return a compiled function that calls one shared copy of `function` with a tuple.

    Whatever reaches it is linked to that copy, whether it is compiled or loaded from the cache.
    """
    dispatcher, symbol = kernel(function), f"{function.__module__}.{function.__name__}"
    signature = compiled_type(returns)(compiled_type(arguments))

    def link() -> None:
        binding.add_symbol(symbol, address_of(dispatcher, arguments, returns))

    def emit(context: Context, builder: ir.IRBuilder, _: object, values: Values) -> ir.Value:
        if compiling_for_gpu():  # where a kernel is linked whole
            return context.compile_internal(builder, lambda a: dispatcher(*a), signature, values)

        def find(kind: ir.FunctionType) -> ir.Value:
            return cgutils.get_or_insert_function(builder.module, kind, symbol)

        link()
        return _emit_call(context, builder, find, signature.return_type, *signature.args, *values)

    LINKERS[symbol] = link
    return intrinsic(lambda _, arguments: (signature, emit))
