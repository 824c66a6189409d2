"""Compiling functions that users write. Unlike ours, they may allocate and are bounds-checked."""

import builtins
import inspect
import os
import re
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from types import FunctionType

import numba
from llvmlite import ir as llvm
from numba import types
from numba.core import cgutils, ir
from numba.core.base import BaseContext
from numba.core.compiler import CompilerBase, DefaultPassBuilder, StateDict
from numba.core.compiler_machinery import FunctionPass, PassManager, register_pass
from numba.core.inline_closurecall import inline_closure_call
from numba.core.ir_utils import build_definitions, get_definition, guard
from numba.core.typing import Signature
from numba.core.untyped_passes import WithLifting
from numba.extending import intrinsic, overload, register_jitable

from ohio_lab.base.errors import is_users_file
from ohio_lab.compiler.generics import for_every_type
from ohio_lab.compiler.jit import Kernel, compiled_type
from ohio_lab.compiler.memory import tuple_reader
from ohio_lab.compiler.number_types import Refusal

# An attribute, so that a helper is still one when it has been sent to another process.
HELPER_MARK = "_is_ohio_lab_helper"

Key = Callable[[int], float]


def _min(items: Iterable[int], key: Key) -> int:
    rest = iter(items)
    best = next(rest)
    least = key(best)
    for item in rest:
        value = key(item)
        if value < least:
            best, least = item, value
    return best


def _max(items: Iterable[int], key: Key) -> int:
    rest = iter(items)
    best = next(rest)
    most = key(best)
    for item in rest:
        value = key(item)
        if value > most:
            best, most = item, value
    return best


def _sorted(items: Iterable[int], key: Key, reverse: bool = False) -> list[int]:
    found, keys = list(items), []
    for item in found:
        keys.append(key(item))
    for start in range(len(found)):
        at = start
        while at and (keys[at - 1] < keys[at] if reverse else keys[at] < keys[at - 1]):
            found[at], found[at - 1] = found[at - 1], found[at]
            keys[at], keys[at - 1] = keys[at - 1], keys[at]
            at -= 1
    return found


@register_pass(mutates_CFG=True, analysis_only=False)
class _SpellOutKeys(FunctionPass):
    """Turn `min`, `max` and `sorted` with a key into loops, where the key can read the view."""

    _name = "ohio_lab_keys"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: StateDict) -> bool:
        code, waiting = state.func_ir, list(state.func_ir.blocks.items())
        while waiting:
            _, block = waiting.pop()
            for place, statement in enumerate(block.body):
                if loop := _loop_for(getattr(statement, "value", None), code):
                    inline_closure_call(code, {}, block, place, loop, work_list=waiting)
                    break
        return True


def _loop_for(call: ir.Expr, code: ir.FunctionIR) -> Callable[..., object] | None:
    if getattr(call, "op", None) != "call" or len(call.args) != 1:
        return None
    called = guard(get_definition, code, call.func)
    is_builtin = isinstance(called, ir.Global) and called.value is getattr(builtins, called.name, 0)
    loops: dict[str, Callable[..., object]] = {"min": _min, "max": _max, "sorted": _sorted}
    loop = loops.get(called.name) if is_builtin else None
    if loop and "default" in dict(call.kws):
        raise Refusal("There is no default here. Write min(cards) if cards else another.")
    return loop if "key" in dict(call.kws) else None


@register_pass(mutates_CFG=False, analysis_only=False)
class _ConvertResults(FunctionPass):
    """Convert what each `return` gives on its own line, so that their types need not agree."""

    _name = "ohio_lab_results"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: StateDict) -> bool:
        for block in state.func_ir.blocks.values():
            if isinstance(end := block.terminator, ir.Return):
                convert, result = (block.scope.make_temp(end.loc) for _ in range(2))
                block.body[-1:] = [
                    ir.Assign(ir.Global("convert", state.convert, end.loc), convert, end.loc),
                    ir.Assign(ir.Expr.call(convert, [end.value], (), end.loc), result, end.loc),
                    ir.Return(result, end.loc),
                ]
        state.func_ir._definitions = build_definitions(state.func_ir.blocks)
        return True


def _compiler(convert: Callable[..., int] | None = None) -> type:
    class UsersCompiler(CompilerBase):
        def define_pipelines(self) -> list[PassManager]:
            passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
            passes.add_pass_after(_SpellOutKeys, WithLifting)
            if convert:
                self.state.convert = convert
                passes.add_pass_after(_ConvertResults, WithLifting)
            passes.finalize()
            return [passes]

    return UsersCompiler


_HELPER_OPTIONS = {"boundscheck": True, "pipeline_class": _compiler()}
_registered: set[FunctionType] = set()


def _register_helpers(functions: Iterable[FunctionType]) -> None:
    for function in set(functions) - _registered:
        if HELPER_MARK in vars(function) or is_users_file(function.__code__.co_filename):
            _registered.add(register_jitable(function))  # a GPU cannot check bounds
            overload(function, _HELPER_OPTIONS, strict=False, target="cpu")(
                for_every_type(function)
            )


def compile_policy(
    function: FunctionType,
    helpers: Iterable[FunctionType],
    arguments: tuple[type, ...],
    convert: Callable[..., int],
) -> Kernel:
    """Compile a user's function, and those that it calls. Its results pass through `convert`."""
    _register_helpers(helpers)
    body = numba.njit(
        boundscheck=True, forceinline=True, no_cfunc_wrapper=True, no_cpython_wrapper=True,
        pipeline_class=_compiler(convert),
    )(function)  # fmt: skip
    body.compile(tuple(compiled_type(arguments)))
    return body


def entry_for(
    body: Kernel, numbers: tuple[type, ...], prepare: Kernel, finish: Kernel, copy_records: bool
) -> Kernel:
    """Return a function of a struct and the address of the `packed` numbers that `body` takes.

    `prepare` makes its first argument from the struct, and `finish` is given that and its result.
    With `copy_records`, nothing that `body` writes to the struct's records outlives the call.
    """
    numbers_at, own = tuple_reader(*numbers), _with_copies if copy_records else _unchanged

    def entry(struct: object, address: int) -> int:
        first = prepare(own(struct))
        return int(finish(first, body(first, *numbers_at(address))))

    return numba.njit(no_cfunc_wrapper=True)(entry)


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
            if isinstance(place := inspect.getattr_static(value, "loc", None), ir.Loc):
                yield place.filename, place.line
    if error.__context__:
        yield from lines_blamed(error.__context__)


def struct_converter(new_class: type) -> Kernel:
    """Return a compiled function that makes a struct of this class from one with the same fields.

    Its second argument is a tuple of values for the first of them.
    """
    new = compiled_type(new_class)

    def emit(
        context: BaseContext,
        builder: llvm.IRBuilder,
        signature: Signature,
        args: Sequence[llvm.Value],
    ) -> llvm.Value:
        old_model, model = (context.data_model_manager[t] for t in (signature.args[0], new))
        values = cgutils.unpack_tuple(builder, args[1])
        for place in range(len(values), model.field_count):
            kinds = old_model.get_type(place), model.get_type(place)
            values.append(context.cast(builder, builder.extract_value(args[0], place), *kinds))
        return cgutils.make_anonymous_struct(builder, values)

    return intrinsic(lambda _, struct, first: (new(struct, first), emit))


@intrinsic
def _unchanged(_: object, struct: types.Type) -> tuple[object, ...]:
    return struct(struct), lambda _, builder, __, args: args[0]


@intrinsic
def _with_copies(_: object, struct: types.Type) -> tuple[object, ...]:
    """Return a struct whose records are copies on the caller's stack."""

    def emit(
        context: BaseContext, builder: llvm.IRBuilder, _: object, args: Sequence[llvm.Value]
    ) -> llvm.Value:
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
