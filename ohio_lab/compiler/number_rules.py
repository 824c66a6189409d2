"""Operations on the types of `number_types`.

Each follows a `Rule`, which plain Python follows too. Where there is none, a value counts as an
ordinary whole number.
"""

import builtins
import math
import operator
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numba import types
from numba.core.typing import Signature
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import (
    register_jitable,
)

from ohio_lab.base.errors import InputError
from ohio_lab.compiler.jit import compiled_type
from ohio_lab.compiler.number_types import TEXT, WHOLE, MarkedInt, NumberType, Refusal, read_text

jit_with_lists = register_jitable  # unlike `jit`, it lets a function allocate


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


def _is_optional(kind: types.Type) -> bool:
    return isinstance(kind, types.Optional)


_KINDS = {
    WHOLE: int,
    TEXT: str,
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
    if isinstance(kind, types.BaseTuple):
        items = tuple(_operand(item).written for item in kind)
        return Operand(python_class, None if None in items else items)
    return Operand(python_class, kind.literal_value if isinstance(kind, types.Literal) else None)


def _converted(kind: types.Type, wanted: type | None) -> types.Type:
    """Return the type that a rule wants. Any text is read now, so that a slip shows at once."""
    if wanted is None:
        return kind.type if _is_optional(kind) else kind
    if isinstance(kind, types.BaseTuple):
        return types.BaseTuple.from_types([_converted(item, wanted) for item in kind])
    if isinstance(kind, types.StringLiteral):
        read_text(wanted, kind.literal_value)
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
    names = "abs", "divmod", "float", "int", "max", "min", "pow", "round", "slice"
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
