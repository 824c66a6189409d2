"""Compiling a helper only as far as its callers need.

numba optimises each function together with all that it calls, and turns the lot into machine code,
at every level of a chain of calls. A helper is never run on its own, so here that is done once, for
the kernel.
"""

from types import SimpleNamespace

from llvmlite import ir
from numba.core.base import BaseContext as Context
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _LinkOnlyLibrary(JITCodeLibrary):
    codegen = SimpleNamespace(set_env=lambda *_: None)

    def _optimize_functions(self, module: ir.Module) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0


class HelperCompiler(Compiler):
    def __init__(self, typing: object, target: Context, _: object, *rest: object) -> None:
        super().__init__(typing, target, _LinkOnlyLibrary(target.codegen(), "helper"), *rest)
