"""Subclasses of `int` that keep their own operators in compiled code, at no cost when it runs.

A value is a number and a mark. numba gives a variable one type, where Python lets it hold a card
now and a bid later, and the mark tells those apart. LLVM keeps both in registers or drops them.

Each operation follows a `Rule`, which plain Python follows too. Where there is none, the value
counts as an ordinary whole number.
"""

import builtins
import ctypes
import math
import operator
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.imputils import lower_constant
from numba.core.typeconv import Conversion
from numba.core.typing import Context, Signature
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.core.typing.typeof import Purpose
from numba.extending import (
    box,
    intrinsic,
    lower_builtin,
    lower_cast,
    models,
    overload,
    overload_attribute,
    register_jitable,
    register_model,
    type_callable,
    typeof_impl,
)

from ohio_lab.base.errors import InputError
from ohio_lab.compiler.generics import for_every_type
from ohio_lab.compiler.jit import CLASS_TYPES, INLINED, compiled_type

WORD, BIT = ir.IntType(64), ir.IntType(1)
UNREADABLE = -2


class Operand(NamedTuple):
    """What is known of a value before the code runs."""

    kind: type
    written: object = None  # the value itself, if it is a constant in the code


class Rule(NamedTuple):
    """A function that can be compiled, and the class to which each argument is first converted.

    numba looks an operator up again once it has converted, and must then find the same rule.
    """

    body: Callable[..., object]
    kinds: tuple[type | None, ...]  # None leaves it as it is


Rules = Callable[..., Rule | None]  # from an `Operand` for each argument


Call = tuple[object, tuple[types.Type, ...]]  # a function, and the types to call it with


class Refusal(BaseException):
    """Code that cannot be right. After an `Exception`, some numbas go on to another meaning."""


class MarkedInt(int):
    """The base of the classes that `compile_numbers` takes."""

    __slots__ = ()
    _is_marked = False

    @classmethod
    def _converted(cls, value: object) -> int:
        """Read text as this class. Return a plain number as it is."""
        return cast(int, value)


def number(value: int) -> int:
    """Return a value as a plain whole number."""
    return int(value)


def is_marked(value: int) -> bool:
    return isinstance(value, MarkedInt) and value._is_marked


jit_with_lists = register_jitable  # unlike `jit`, it lets a function allocate


class NumberType(types.IterableType, types.Hashable):
    """numba's type for a subclass of `MarkedInt`."""

    def __init__(self, plain: type[MarkedInt], marked: type[MarkedInt]) -> None:
        super().__init__(plain.__name__)
        self.python_class, self.marked_class = plain, marked

    def __reduce__(self) -> tuple[object, ...]:
        return compiled_type, (self.python_class,)

    @property
    def iterator_type(self) -> types.Type:
        if self not in _ITERATORS:
            raise Refusal(f"A {self.name} is one thing, so a loop cannot go through it.")
        return _ITERATORS[self]

    def can_convert_to(self, context: Context, other: types.Type) -> Conversion | None:
        if other == types.int64:
            return Conversion.promote
        return context.can_convert(types.int64, other) if isinstance(other, types.Number) else None

    def can_convert_from(self, context: Context, other: types.Type) -> Conversion | None:
        return Conversion.unsafe if self.unify(context, other) == self else None

    def unify(self, context: Context, other: types.Type) -> types.Type | None:
        if isinstance(other, NumberType):
            for wider, narrower in ((self, other), (other, self)):
                if issubclass(narrower.python_class, wider.python_class):
                    return wider
            return types.int64
        return self if _operand(other).kind in (int, str) and not _is_optional(other) else None


_ITERATORS: dict[NumberType, types.Type] = {}
_CASTS: dict[tuple[type, type], Callable[[int], int]] = {}


class _Model(models.StructModel):
    def __init__(self, manager: object, kind: NumberType) -> None:
        super().__init__(manager, kind, [("number", types.int64), ("mark", types.boolean)])


def _pair(builder: ir.IRBuilder, value: ir.Value, mark: bool) -> ir.Value:
    return cgutils.make_anonymous_struct(builder, [value, BIT(mark)])


@intrinsic
def _part(_: Context, value: types.Type, place: types.IntegerLiteral) -> tuple[object, ...] | None:
    if not isinstance(place, types.IntegerLiteral):
        return None
    signature = (types.int64, types.boolean)[place.literal_value](value, place)
    return signature, lambda _, builder, __, args: builder.extract_value(
        args[0], place.literal_value
    )


@overload(number, strict=False, jit_options=INLINED)
def _compile_number(value: types.Type) -> Callable[..., int]:
    return (lambda value: _part(value, 0)) if isinstance(value, NumberType) else lambda value: value


@overload(is_marked, strict=False, jit_options=INLINED)
def _compile_is_marked(value: types.Type) -> Callable[..., bool]:
    return (lambda value: _part(value, 1)) if isinstance(value, NumberType) else lambda value: False


@lower_constant(NumberType)
def _constant(_: BaseContext, builder: ir.IRBuilder, kind: NumberType, value: int) -> ir.Value:
    return ir.Constant.literal_struct([WORD(int(value)), BIT(is_marked(value))])


@lower_cast(NumberType, types.Number)
@lower_cast(NumberType, types.Boolean)
@lower_cast(NumberType, NumberType)
@lower_cast(types.Integer, NumberType)
@lower_cast(types.IntegerLiteral, NumberType)
@lower_cast(types.Boolean, NumberType)
@lower_cast(types.BooleanLiteral, NumberType)
@lower_cast(types.StringLiteral, NumberType)
@lower_cast(types.UnicodeType, NumberType)
def _cast(
    context: BaseContext, builder: ir.IRBuilder, old: types.Type, new: types.Type, value: ir.Value
) -> ir.Value:
    if not isinstance(new, NumberType):
        return context.cast(builder, builder.extract_value(value, 0), types.int64, new)
    if isinstance(old, types.StringLiteral):
        return _constant(context, builder, new, _read(new.python_class, old.literal_value))
    if isinstance(old, types.UnicodeType):
        return _read_when_run(context, builder, new, context.make_helper(builder, old, value))
    if not isinstance(old, NumberType):
        return _pair(builder, context.cast(builder, value, old, types.int64), False)
    convert = _CASTS.get((old.python_class, new.python_class))
    return context.compile_internal(builder, convert, new(old), [value]) if convert else value


def _read(kind: type[MarkedInt], text: object) -> int:
    try:
        return kind._converted(text)
    except InputError as error:
        raise Refusal(str(error)) from None


@cache
def _text_reader(kind: NumberType) -> ctypes.c_void_p:
    @ctypes.CFUNCTYPE(*[ctypes.c_int64] * 4)
    def read(address: int, length: int, width: int) -> int:
        encoding = {1: "latin-1", 2: "utf-16", 4: "utf-32"}[width]
        try:
            text = ctypes.string_at(address, length * width).decode(encoding)
            return kind.python_class._converted(text)
        except InputError:
            return UNREADABLE

    return ctypes.cast(read, ctypes.c_void_p)  # which keeps the function alive


def _read_when_run(
    context: BaseContext, builder: ir.IRBuilder, kind: NumberType, text: cgutils.Structure
) -> ir.Value:
    """Ask Python to read text that is not a constant, so that there is only one reader."""
    address = context.add_dynamic_addr(builder, _text_reader(kind).value, "reader")
    read = builder.bitcast(address, ir.FunctionType(WORD, [WORD] * 3).as_pointer())
    given = [builder.ptrtoint(text.data, WORD), text.length, builder.zext(text.kind, WORD)]
    value = builder.call(read, given)
    with builder.if_then(builder.icmp_signed("==", value, WORD(UNREADABLE)), likely=False):
        context.call_conv.return_user_exc(builder, InputError, (f"The text is no {kind.name}.",))
    return _pair(builder, value, kind.python_class._is_marked)


def _boxed(kind: NumberType, value: int, mark: bool) -> int:
    if mark:
        return kind.marked_class(value)
    return value if kind.python_class._is_marked else kind.python_class(value)


@box(NumberType)
def _box(kind: NumberType, value: ir.Value, boxer: object) -> ir.Value:
    """Make the Python object, as `print` needs."""
    python, builder, make = boxer.pyapi, boxer.builder, boxer.box  # type: ignore[attr-defined]
    function, given = (python.unserialize(python.serialize_object(x)) for x in (_boxed, kind))
    parts = [make(t, builder.extract_value(value, n)) for n, t in enumerate(_FIELDS)]
    made = python.call_function_objargs(function, [given, *parts])
    for temporary in (function, given, *parts):
        python.decref(temporary)
    return made


_FIELDS = (types.int64, types.boolean)


def compile_numbers(plain: type[MarkedInt], marked: type[MarkedInt] | None = None) -> None:
    """Let compiled code make and hold a class, and read its properties.

    `marked` is a subclass that shares its type. Without one, the class shares it with `int`.
    """
    own_type = type(f"{plain.__name__}Type", (NumberType,), {})
    register_model(own_type)(_Model)
    kind = own_type(plain, marked or plain)
    for python_class in {plain, marked or plain}:
        CLASS_TYPES[python_class], mark = kind, python_class._is_marked
        # As the argument of a kernel it is only a number.
        typeof_impl.register(python_class)(
            lambda _, c: kind if c.purpose == Purpose.constant else types.int64
        )
        type_callable(python_class)(lambda _: lambda value: kind(types.int64))
        lower_builtin(python_class, types.int64)(
            lambda _, builder, __, args, mark=mark: _pair(builder, args[0], mark)
        )
    for name, member in vars(plain).items():
        if isinstance(member, property):
            options = {"strict": False, "jit_options": INLINED}
            overload_attribute(own_type, name, **options)(for_every_type(member.fget))


def compile_cast(old: type, new: type, convert: Callable[[int], int]) -> None:
    _CASTS[old, new] = convert


def compile_loop(bits: type, item: type, first: Callable[[int], int]) -> None:
    """Let compiled code loop over a set of `bits`. `first` picks from those that remain.

    They lie on the stack, so nothing is allocated.
    """

    class Remaining(types.SimpleIteratorType):
        def __reduce__(self) -> tuple[object, ...]:
            return getattr, (compiled_type(bits), "iterator_type")

    whole, one = compiled_type(bits), compiled_type(item)
    remaining = Remaining(f"iter({whole})", one)
    for python_class, kind in CLASS_TYPES.items():
        if issubclass(python_class, bits):
            _ITERATORS[kind] = remaining
    pointer = ir.LiteralStructType([WORD, BIT]).as_pointer()
    register_model(Remaining)(lambda manager, kind: models.PrimitiveModel(manager, kind, pointer))
    lower_builtin("getiter", NumberType)(
        lambda _, builder, __, args: cgutils.alloca_once_value(builder, args[0])
    )

    # Not through numba's `iternext_impl`, since numba-cuda ignores functions that numba defines.
    @lower_builtin("iternext", Remaining)
    def step(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]
    ) -> ir.Value:
        rest, result = builder.load(args[0]), context.make_helper(builder, signature.return_type)
        left = builder.extract_value(rest, 0)
        result.second = any_left = builder.icmp_unsigned("!=", left, WORD(0))
        with builder.if_then(any_left):
            result.first = found = context.compile_internal(builder, first, one(whole), [rest])
            left = builder.xor(
                left, builder.shl(WORD(1), context.cast(builder, found, one, types.int64))
            )
            builder.store(builder.insert_value(rest, left, 0), args[0])
        return result._getvalue()


def _is_optional(kind: types.Type) -> bool:
    return isinstance(kind, types.Optional)


_KINDS = {
    types.Integer | types.Boolean: int,
    types.StringLiteral | types.UnicodeType: str,
    types.Float: float,
    types.NoneType: type(None),
    types.BaseTuple: tuple,
    types.List: list,
    types.SliceType: slice,
}


def _operand(kind: types.Type) -> Operand:
    kind = kind.type if _is_optional(kind) else kind
    if isinstance(kind, NumberType):
        return Operand(kind.python_class)
    python_class = next((found for key, found in _KINDS.items() if isinstance(kind, key)), object)
    return Operand(python_class, kind.literal_value if isinstance(kind, types.Literal) else None)


def _converted(kind: types.Type, wanted: type | None) -> types.Type:
    """Return the type that a rule wants. Any text is read now, so that a slip shows at once."""
    if wanted is None:
        return kind.type if _is_optional(kind) else kind
    if isinstance(kind, types.BaseTuple):
        return types.BaseTuple.from_types([_converted(item, wanted) for item in kind])
    if isinstance(kind, types.StringLiteral):
        _read(wanted, kind.literal_value)
    return compiled_type(wanted)


def _as_plain(kind: types.Type) -> types.Type:
    if isinstance(kind, types.Tuple | types.UniTuple):
        return types.BaseTuple.from_types([_as_plain(item) for item in kind])
    return types.int64 if issubclass(_operand(kind).kind, MarkedInt) else kind


def _add_template(function: object, resolve: Callable[..., Call | None], is_first: bool) -> None:
    """Have `resolve` name, from the types of a call, another function and types to call it with."""
    # numba tries templates for one kind of processor before those for any, which are its own.
    for target in ("cpu", "gpu") if is_first else ("generic",):

        class Template(AbstractTemplate):
            key, prefer_literal, metadata = function, True, {"target": target}

            def generic(self, args: tuple[types.Type, ...], named: dict[str, object]) -> object:
                if not (found := resolve(*args, *named.values())):
                    return None
                body, wanted = found
                self.context.refresh()  # a rule may have just made its function
                self.callee = self.context.resolve_value_type(body)
                given = dict(zip(named, wanted[len(args) :], strict=True))
                return self.callee.get_call_type(self.context, wanted[: len(args)], given)

            def get_impl_key(self, signature: Signature) -> object:
                return self.callee.get_impl_key(signature)

        infer_global(function, types.Function(Template))


def compile_by_rules(function: Callable[..., object], rules: Rules) -> None:
    """Compile calls to `function` as `rules` say. They raise `InputError` for a slip."""

    def resolve(*given: types.Type) -> Call | None:
        try:
            rule = rules(*map(_operand, given))
        except InputError as error:
            raise Refusal(str(error)) from None
        return (rule.body, tuple(map(_converted, given, rule.kinds))) if rule else None

    _add_template(function, resolve, is_first=True)


def compile_as_plain_numbers() -> None:
    """Let whatever takes a whole number take these, where numba would not convert them itself."""
    names = "abs", "divmod", "float", "hash", "int", "max", "min", "pow", "round", "slice"
    functions = {operator.getitem, operator.setitem, np.zeros, np.ones, np.full, np.clip}
    functions |= {getattr(builtins, name) for name in names}
    functions |= {f for f in vars(np).values() if isinstance(f, np.ufunc)}
    functions |= {f for name, f in vars(math).items() if callable(f) and name[0] != "_"}
    for name in ("add", "sub", "mul", "truediv", "floordiv", "eq", "ne", "lt", "le", "gt", "ge"):
        functions |= {getattr(operator, name)}  # which may have an array on one side
    for function in functions:

        def resolve(*given: types.Type, function: object = function) -> Call | None:
            plain = tuple(map(_as_plain, given))
            return None if plain == given else (function, plain)

        _add_template(function, resolve, is_first=False)
