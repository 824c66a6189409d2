"""Subclasses of `int` that keep their own operators in compiled code, at no cost when it runs.

A value is a number and a mark. numba gives a variable one type, where Python lets it hold a card
now and a bid later, and the mark tells those apart. LLVM keeps both in registers or drops them.
"""

import ctypes
from collections.abc import Callable, Sequence
from functools import cache
from typing import cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.imputils import lower_constant
from numba.core.typeconv import Conversion
from numba.core.typing import Context, Signature
from numba.core.typing.typeof import Purpose
from numba.extending import (
    box,
    intrinsic,
    lower_builtin,
    lower_cast,
    models,
    overload,
    overload_attribute,
    register_model,
    type_callable,
    typeof_impl,
)

from ohio_lab.base.errors import InputError
from ohio_lab.compiler.generics import for_every_type
from ohio_lab.compiler.jit import CLASS_TYPES, INLINED, compiled_type

WORD, BYTE = ir.IntType(64), ir.IntType(8)
PLAIN, UNMARKED, MARKED = range(3)  # what a value would be in Python: an `int`, or one of ours
WHOLE, TEXT = types.Integer | types.Boolean, types.StringLiteral | types.UnicodeType
UNREADABLE = -2
_FIELDS = (types.int64, types.int8)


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
    return getattr(value, "_is_marked", False)


def is_plain(value: int) -> bool:
    return not isinstance(value, MarkedInt)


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
        return self if isinstance(other, WHOLE | TEXT) else None


_ITERATORS: dict[NumberType, types.Type] = {}
_CASTS: dict[tuple[type, type], Callable[[int], int]] = {}


class _Model(models.StructModel):
    def __init__(self, manager: object, kind: NumberType) -> None:
        super().__init__(manager, kind, [("number", types.int64), ("mark", types.int8)])


def _mark_of(kind: type) -> ir.Constant:
    return BYTE(UNMARKED + kind._is_marked if issubclass(kind, MarkedInt) else PLAIN)


def _pair(builder: ir.IRBuilder, value: ir.Value, python_class: type) -> ir.Value:
    return cgutils.make_anonymous_struct(builder, [value, _mark_of(python_class)])


@intrinsic
def _part(_: Context, value: types.Type, place: types.IntegerLiteral) -> tuple[object, ...] | None:
    if not isinstance(place, types.IntegerLiteral):
        return None
    signature = _FIELDS[place.literal_value](value, place)
    return signature, lambda _, builder, __, args: builder.extract_value(
        args[0], place.literal_value
    )


@overload(number, strict=False, jit_options=INLINED)
def _compile_number(value: types.Type) -> Callable[..., int]:
    return (lambda value: _part(value, 0)) if isinstance(value, NumberType) else lambda value: value


@overload(is_marked, strict=False, jit_options=INLINED)
def _compile_is_marked(value: types.Type) -> Callable[..., bool]:
    is_ours = isinstance(value, NumberType)
    return (lambda value: _part(value, 1) == MARKED) if is_ours else lambda value: False


@overload(is_plain, strict=False, jit_options=INLINED)
def _compile_is_plain(value: types.Type) -> Callable[..., bool]:
    is_ours = isinstance(value, NumberType)
    return (lambda value: _part(value, 1) == PLAIN) if is_ours else lambda value: True


@lower_constant(NumberType)
def _constant(_: BaseContext, builder: ir.IRBuilder, kind: NumberType, value: int) -> ir.Value:
    return ir.Constant.literal_struct([WORD(int(value)), _mark_of(type(value))])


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
        return _constant(context, builder, new, read_text(new.python_class, old.literal_value))
    if isinstance(old, types.UnicodeType):
        return _read_when_run(context, builder, new, context.make_helper(builder, old, value))
    if not isinstance(old, NumberType):
        return _pair(builder, context.cast(builder, value, old, types.int64), int)
    convert = _CASTS.get((old.python_class, new.python_class))
    return context.compile_internal(builder, convert, new(old), [value]) if convert else value


def read_text(kind: type[MarkedInt], text: object) -> int:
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
    return _pair(builder, value, kind.python_class)


def _boxed(kind: NumberType, value: int, mark: int) -> int:
    return (int, kind.python_class, kind.marked_class)[mark](value)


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


def compile_numbers(plain: type[MarkedInt], marked: type[MarkedInt] | None = None) -> None:
    """Let compiled code make and hold a class, and read its properties.

    `marked` is a subclass that shares its type. Without one, the class shares it with `int`.
    """
    own_type = type(f"{plain.__name__}Type", (NumberType,), {})
    register_model(own_type)(_Model)
    kind = own_type(plain, marked or plain)
    for python_class in {plain, marked or plain}:
        CLASS_TYPES[python_class] = kind
        # As the argument of a kernel it is only a number.
        typeof_impl.register(python_class)(
            lambda _, c: kind if c.purpose == Purpose.constant else types.int64
        )
        type_callable(python_class)(
            lambda _: lambda value: kind(kind if isinstance(value, TEXT) else types.int64)
        )
        lower_builtin(python_class, kind)(lambda _, __, ___, args: args[0])
        lower_builtin(python_class, types.int64)(
            lambda _, builder, __, args, made=python_class: _pair(builder, args[0], made)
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
    pointer = ir.LiteralStructType([WORD, BYTE]).as_pointer()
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
