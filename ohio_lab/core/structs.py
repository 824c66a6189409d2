"""Read-only classes that work the same in compiled code as in plain Python."""

import inspect
from dataclasses import fields
from typing import Any

from numba.core import cgutils
from numba.extending import (
    lower_builtin,
    make_attribute_wrapper,
    models,
    overload_attribute,
    overload_method,
    register_model,
    type_callable,
    typeof_impl,
)

from ohio_lab.core.dispatch import always
from ohio_lab.core.jit import OPTIONS


def compile_struct(python_class: type, numba_type: Any, field_types: tuple[Any, ...]) -> None:
    """Let compiled code make a frozen dataclass, and use its fields, properties and methods."""
    type_class = type(numba_type)
    names = [field.name for field in fields(python_class)]

    @register_model(type_class)
    class Model(models.StructModel):
        def __init__(self, manager: Any, kind: Any) -> None:
            super().__init__(manager, kind, list(zip(names, field_types, strict=True)))

        # numba would return a field that is a record by copying it, and cannot take that back.
        def get_return_type(self) -> Any:
            return self.get_value_type()

        def as_return(self, builder: Any, value: Any) -> Any:
            return value

        get_data_type = get_return_type
        from_return = as_data = from_data = as_return

    @type_callable(python_class)
    def type_constructor(context: Any) -> Any:
        def typer(*arguments: Any) -> Any:
            return numba_type(*field_types)

        typer.pysig = inspect.signature(python_class)  # type: ignore[attr-defined]
        return typer

    @lower_builtin(python_class, *field_types)
    def construct(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return cgutils.make_anonymous_struct(builder, arguments)

    typeof_impl.register(python_class)(lambda *_: numba_type)
    for name in names:
        make_attribute_wrapper(type_class, name, name)
    options = {"strict": False, "jit_options": {**OPTIONS, "forceinline": True}}
    for name, member in inspect.getmembers(python_class):
        if isinstance(member, property):
            overload_attribute(type_class, name, **options)(always(member.fget))
        elif callable(member) and not name.startswith("_"):
            overload_method(type_class, name, **options)(always(member))
