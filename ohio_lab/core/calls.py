"""Calling compiled code through its address, so that one cached loop can play any bots."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic


def address_of(dispatcher: Any, signature: Any) -> int:
    """Compile a function, or load it from the cache. The address lasts as long as `dispatcher`."""
    dispatcher.compile(signature)
    compiled = dispatcher.overloads[signature.args]
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def function_caller(signature: Any) -> Any:
    """Return a compiled `call(address, arguments)` that lets the callee's exceptions through."""

    @intrinsic
    def call(_: Any, address: Any, arguments: Any) -> Any:
        def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
            convention = context.call_conv
            kind = convention.get_function_type(signature.return_type, signature.args)
            status, result = convention.call_function(
                builder,
                builder.inttoptr(args[0], kind.as_pointer()),
                signature.return_type,
                signature.args,
                [builder.extract_value(args[1], i) for i in range(len(signature.args))],
            )
            with builder.if_then(status.is_error, likely=False):
                convention.return_status_propagate(builder, status)
            return result

        return signature.return_type(types.int64, types.Tuple(signature.args)), emit

    return call


@intrinsic
def call_c(_: Any, address: Any, arguments: Any) -> Any:
    """Call a C function that returns an int64. A record is passed as a pointer."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        values = [builder.extract_value(args[1], i) for i in range(len(arguments))]
        kind = ir.FunctionType(ir.IntType(64), [value.type for value in values])
        return builder.call(builder.inttoptr(args[0], kind.as_pointer()), values)

    return types.int64(types.int64, arguments), emit
