"""Read-only classes that work the same in compiled code as in plain Python."""

import inspect
from collections.abc import Callable
from dataclasses import fields

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext as Context
from numba.core.typing import Signature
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

from ohio_lab.compiler.generics import for_every_type
from ohio_lab.compiler.jit import CLASS_TYPES, INLINED, Values, compiled_type


def compile_struct(python_class: type, **record_fields: np.dtype) -> None:
    """Let compiled code make a frozen dataclass, and use its fields, properties and methods.

    Its fields are whole numbers, except for those given a dtype here.
    """

    class StructType(types.Type):
        def __reduce__(self) -> tuple[object, ...]:
            return compiled_type, (python_class,)

    numba_type = CLASS_TYPES[python_class] = StructType(python_class.__name__)
    numba_type.python_class = python_class
    names = [field.name for field in fields(python_class)]
    field_types = [compiled_type(record_fields.get(name, int)) for name in names]

    @register_model(StructType)
    class Model(models.StructModel):
        def __init__(self, manager: object, kind: types.Type) -> None:
            super().__init__(manager, kind, list(zip(names, field_types, strict=True)))

        # numba would return a field that is a record by copying it, and cannot take that back.
        def get_return_type(self) -> ir.Type:
            return self.get_value_type()

        def as_return(self, builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
            return value

        get_data_type = get_return_type
        from_return = as_data = from_data = as_return

    @type_callable(python_class)
    def type_constructor(context: Context) -> Callable[..., object]:
        def typer(*arguments: types.Type) -> Signature:
            return numba_type(*field_types)

        typer.pysig = inspect.signature(python_class)  # type: ignore[attr-defined]
        return typer

    @lower_builtin(python_class, *field_types)
    def construct(
        context: Context, builder: ir.IRBuilder, signature: Signature, arguments: Values
    ) -> ir.Value:
        return cgutils.make_anonymous_struct(builder, arguments)

    typeof_impl.register(python_class)(lambda *_: numba_type)
    for name in names:
        make_attribute_wrapper(StructType, name, name)
    options = {"strict": False, "jit_options": INLINED}
    for name, member in inspect.getmembers(python_class):
        if isinstance(member, property):
            overload_attribute(StructType, name, **options)(for_every_type(member.fget))
        elif callable(member) and not name.startswith("_"):
            overload_method(StructType, name, **options)(for_every_type(member))
