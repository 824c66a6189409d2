"""One name for several functions, chosen by a type while compiling, so the choice costs nothing."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from numba import typeof
from numba.extending import overload

from ohio_lab.core.jit import OPTIONS


def by_first_argument(functions: Mapping[Any, Callable[..., Any]]) -> Callable[..., Any]:
    """Return a function that runs the one of `functions` listed under its first argument's type."""

    def generic(*arguments: Any) -> Any:
        return functions[typeof(arguments[0])](*arguments)

    def choose(*arguments: Any, **named: Any) -> Any:
        return functions[arguments[0]]

    choose.__signature__ = inspect.signature(next(iter(functions.values())))  # type: ignore[attr-defined]
    overload(generic, strict=False, jit_options={**OPTIONS, "forceinline": True})(choose)
    return generic


def always(body: Any) -> Callable[..., Any]:
    """Return what numba's `overload` wants, for a `body` that suits every type."""

    def choose(*arguments: Any, **named: Any) -> Any:
        return body

    choose.__signature__ = inspect.signature(body)  # type: ignore[attr-defined]
    return choose
