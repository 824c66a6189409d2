"""Calling compiled code through its address, so that one cached loop can play any bots."""

from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ohio_lab.core.jit import compiling_for_gpu, kernel


def address_of(dispatcher: Any, signature: Any) -> int:
    """Compile a function, or load it from the cache. The address lasts as long as `dispatcher`."""
    dispatcher.compile(signature)
    compiled = dispatcher.overloads[signature.args]
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def _emit_call(context: Any, builder: Any, signature: Any, callee: Any, arguments: Any) -> Any:
    values = [builder.extract_value(arguments, i) for i in range(len(signature.args))]
    status, result = context.call_conv.call_function(
        builder, callee, signature.return_type, signature.args, values
    )
    with builder.if_then(status.is_error, likely=False):
        context.call_conv.return_status_propagate(builder, status)
    return result


def function_caller(signature: Any) -> Any:
    """Return a compiled `call(address, arguments)` that lets the callee's exceptions through."""

    @intrinsic
    def call(_: Any, address: Any, arguments: Any) -> Any:
        def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
            kind = context.call_conv.get_function_type(signature.return_type, signature.args)
            callee = builder.inttoptr(args[0], kind.as_pointer())
            return _emit_call(context, builder, signature, callee, args[1])

        return signature.return_type(types.int64, types.Tuple(signature.args)), emit

    return call


def shared(function: Any, signature: Any) -> tuple[Any, Any]:
    """Compile a large function once, where numba would optimise a copy inside every caller.

    Return a compiled `call(arguments)`, and the decorator that takes the place of `kernel` on any
    entry point that can reach it.
    """
    dispatcher, symbol = kernel(function), f"{function.__module__}.{function.__name__}"
    packed = signature.return_type(types.Tuple(signature.args))

    @intrinsic
    def call(_: Any, arguments: Any) -> Any:
        def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
            if compiling_for_gpu():  # where a kernel is linked whole
                return context.compile_internal(builder, lambda a: dispatcher(*a), packed, args)
            kind = context.call_conv.get_function_type(signature.return_type, signature.args)
            callee = cgutils.get_or_insert_function(builder.module, kind, symbol)
            return _emit_call(context, builder, signature, callee, args[0])

        return packed, emit

    def linked_kernel(caller: Any) -> Any:
        entry = kernel(caller)
        compile_or_load = entry.compile

        def link_first(argument_types: Any) -> Any:
            binding.add_symbol(symbol, address_of(dispatcher, signature))
            return compile_or_load(argument_types)

        entry.compile = link_first
        return entry

    return call, linked_kernel


@intrinsic
def call_c(_: Any, address: Any, arguments: Any) -> Any:
    """Call a C function that returns an int64. A record is passed as a pointer."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        values = [builder.extract_value(args[1], i) for i in range(len(arguments))]
        kind = ir.FunctionType(ir.IntType(64), [value.type for value in values])
        return builder.call(builder.inttoptr(args[0], kind.as_pointer()), values)

    return types.int64(types.int64, arguments), emit
