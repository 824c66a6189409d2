"""Compiling functions that users write. Unlike ours, they may allocate and are bounds-checked."""

import inspect
import os
import re
import traceback
from collections.abc import Callable, Iterator
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.ir import Loc
from numba.extending import (
    intrinsic,
    lower_builtin,
    models,
    overload,
    register_jitable,
    register_model,
    type_callable,
)

from ohio_lab.compiler.generics import for_every_type
from ohio_lab.compiler.jit import compiled_type
from ohio_lab.compiler.memory import tuple_reader

# An attribute, so that a helper is still one when it has been sent to another process.
HELPER_MARK = "_is_ohio_lab_helper"

_registered: set[Any] = set()


def _register_helpers(function: Any) -> None:
    """Let numba compile the marked functions that `function` can reach."""
    names = inspect.getclosurevars(function)
    modules = [value for value in names.globals.values() if inspect.ismodule(value)]
    for scope in (names.nonlocals, function.__globals__, *map(vars, modules)):
        for value in list(scope.values()):
            is_helper = inspect.isfunction(value) and HELPER_MARK in vars(value)
            if is_helper and value not in _registered:
                _registered.add(register_jitable(value))  # a GPU cannot check bounds
                checked = overload(value, {"boundscheck": True}, strict=False, target="cpu")
                checked(for_every_type(value))
                _register_helpers(value)


class NotAWholeNumber(TypeError):
    """A function compiles, but returns something else. The message is the type that it returns."""


def compile_policy(function: Any, arguments: tuple[type, ...], copy_records: bool) -> Any:
    """Return a compiled function of a struct and the address of its other, `packed`, arguments.

    With `copy_records`, nothing that `function` writes to the struct's records outlives the call.
    """
    _register_helpers(function)
    body = numba.njit(boundscheck=True, forceinline=True)(function)
    signature = tuple(compiled_type(arguments))
    body.compile(signature)
    _refuse_extremes_of_one_number(body.overloads[signature].type_annotation)
    returned = body.overloads[signature].signature.return_type
    if not isinstance(returned, types.Integer | types.Boolean):
        raise NotAWholeNumber(returned)
    others_at = tuple_reader(*arguments[1:])
    if copy_records:
        return numba.njit(lambda struct, address: body(_with_copies(struct), *others_at(address)))
    return numba.njit(lambda struct, address: body(struct, *others_at(address)))


def _refuse_extremes_of_one_number(typed: Any) -> None:
    """Python refuses `max(cards)`, where numba would return the whole set."""
    for call in typed.calltypes:
        if getattr(call, "op", None) == "call" and len(call.args) == 1:
            function, given = (typed.typemap[value.name] for value in (call.func, *call.args))
            name = getattr(getattr(function, "typing_key", None), "__name__", None)
            if name in ("min", "max") and isinstance(given, types.Integer):
                raise TypingError(f">>> {name}(int64)", call.loc)


def message_of(error: BaseException) -> str:
    """Return a compiler's error without its colours."""
    return re.sub(r"\x1b\[[0-9;]*m", "", str(error))


def lines_blamed(error: BaseException) -> Iterator[tuple[str, int]]:
    """Yield each file and line that was being compiled when an error arose, innermost first."""
    for name, line in re.findall(r'File "(.*)", line (\d+)', message_of(error)):
        yield name if name.startswith("<") else os.path.abspath(name), int(line)  # noqa: PTH100
    # Some errors name no line, but numba's frames still hold the statement that it had reached.
    for frame, _ in reversed(list(traceback.walk_tb(error.__traceback__))):
        for value in frame.f_locals.values():
            if isinstance(place := inspect.getattr_static(value, "loc", None), Loc):
                yield place.filename, place.line
    if error.__context__:
        yield from lines_blamed(error.__context__)


@intrinsic
def _with_copies(_: Any, struct: Any) -> Any:
    """Return a struct whose records are copies on the caller's stack."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        model, value = context.data_model_manager[struct], args[0]
        for place in range(model.field_count):
            if isinstance(kind := model.get_type(place), types.Record):
                copy = cgutils.alloca_once(builder, context.get_data_type(kind))
                copy.align = 8
                original = builder.extract_value(value, place)
                cgutils.raw_memcpy(builder, copy, original, cgutils.intp_t(kind.size), 1)
                value = builder.insert_value(value, copy, place)
        return value

    return struct(struct), emit


def compile_bit_loop(function: Callable[[int], Any], next_bit: Callable[[int], int]) -> None:
    """Let compiled code loop over `function(bits)`, which yields the place of each set bit.

    `next_bit` picks from the bits that remain. They lie on the stack, so nothing is allocated.
    """

    class Remaining(types.SimpleIteratorType):
        pass

    class Bits(types.SimpleIterableType):
        pass

    remaining = Remaining(f"iter({function.__name__})", types.int64)
    bits = Bits(function.__name__, remaining)
    word = ir.IntType(64)
    register_model(Bits)(lambda manager, kind: models.PrimitiveModel(manager, kind, word))
    register_model(Remaining)(
        lambda manager, kind: models.PrimitiveModel(manager, kind, word.as_pointer())
    )

    @type_callable(function)
    def type_call(context: Any) -> Any:
        def typer(given: Any) -> Any:
            return bits(types.int64) if isinstance(given, types.Integer) else None

        typer.pysig = inspect.signature(function)  # type: ignore[attr-defined]
        return typer

    @lower_builtin(function, types.int64)
    def call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return args[0]

    @lower_builtin("getiter", Bits)
    def start(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return cgutils.alloca_once_value(builder, args[0])

    # Not through numba's `iternext_impl`, since numba-cuda ignores functions that numba defines.
    @lower_builtin("iternext", Remaining)
    def step(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        rest, result = builder.load(args[0]), context.make_helper(builder, signature.return_type)
        result.second = any_left = builder.icmp_unsigned("!=", rest, word(0))
        with builder.if_then(any_left):
            place = context.compile_internal(builder, next_bit, types.int64(types.int64), [rest])
            builder.store(builder.xor(rest, builder.shl(word(1), place)), args[0])
            result.first = place
        return result._getvalue()
