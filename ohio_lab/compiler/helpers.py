"""Compiling our own code with no more work than it needs.

numba optimises each function together with all that it calls, and turns the lot into machine code,
at every level of a chain of calls. A helper is never run on its own, so here it is only translated,
and the rest is done once, for the kernel. Neither has arrays to fuse or references to count, so
the passes for those are left out.
"""

from collections.abc import Callable
from types import SimpleNamespace
from typing import ClassVar

from llvmlite import binding
from numba.core.base import BaseContext as Context
from numba.core.codegen import CodeLibrary, JITCodeLibrary
from numba.core.compiler import Compiler, CompileResult
from numba.core.compiler_machinery import PassManager

NEEDLESS_PASSES = {
    "ir_processing", "with_lifting", "inline_closure_likes", "inline_inlinables", "find_literally",
    "nopython_rewrites", "ir_legalization", "nopython_supported_feature_validation",
}  # fmt: skip


class _Library(JITCodeLibrary):
    _shared_module: binding.ModuleRef | None
    _linking_libraries: list[CodeLibrary]

    def _optimize_functions(self, module: binding.ModuleRef) -> None:
        module.data_layout = self._codegen._data_layout


class _HelperLibrary(_Library):
    codegen = SimpleNamespace(set_env=lambda *_: None)

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    def _get_module_for_linking(self) -> binding.ModuleRef:
        """Return this helper with all that it reaches, for a caller that is not one of ours."""
        if self._shared_module is None:
            self._shared_module = self._final_module.clone()
            _link_helpers(self._shared_module, self._linking_libraries)
            _let_drop(self._shared_module)
        return self._shared_module


def _let_drop(module: binding.ModuleRef, but: frozenset[str] = frozenset()) -> None:
    """Let LLVM drop a function once it has been inlined, and merge two copies of it."""
    for function in module.functions:
        is_own = not function.is_declaration and function.linkage == binding.Linkage.external
        if is_own and function.name not in but:
            function.linkage = "linkonce_odr"


def _link_helpers(module: binding.ModuleRef, called: list[CodeLibrary]) -> None:
    """Link in each function that is reached, once, in pairs: a link costs as much as its target."""
    found, waiting = {}, list(called)
    while waiting:
        if (library := waiting.pop()) not in found:
            found[library] = isinstance(library, _HelperLibrary)
            waiting += library._linking_libraries if found[library] else ()
    parts = [module, *(each._final_module.clone() for each, is_ours in found.items() if is_ours)]
    while len(parts) > 1:
        for target, source in zip(parts[::2], parts[1::2], strict=False):
            target.link_in(source)
        parts = parts[::2]
    for library, is_ours in found.items():
        if not is_ours:
            module.link_in(library._get_module_for_linking(), preserve=True)


class _KernelLibrary(_Library):
    def finalize(self) -> None:
        entries = frozenset(each.name for each in self.get_defined_functions())
        _link_helpers(self._final_module, self._linking_libraries)
        _let_drop(self._final_module, but=entries)
        self._linking_libraries = []
        super().finalize()

    def _optimize_final_module(self) -> None:
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _LeanCompiler(Compiler):
    library: ClassVar[type[_Library]]

    def __init__(self, typing: object, target: Context, _: object, *rest: object) -> None:
        library = self.library(target.codegen(), "compiled")
        library.enable_object_caching()
        super().__init__(typing, target, library, *rest)

    def define_pipelines(self) -> list[PassManager]:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [
            each for each in pipeline.passes if each[0].name() not in NEEDLESS_PASSES
        ]
        return [pipeline]


class KernelCompiler(_LeanCompiler):
    library = _KernelLibrary


class HelperCompiler(_LeanCompiler):
    library = _HelperLibrary
    _compiled: ClassVar[dict[object, CompileResult]] = {}

    def compile_extra(self, function: Callable[..., object]) -> CompileResult:
        """Compile a helper once, where numba would do so again for each kind of caller."""
        key = function, self.state.args, self.state.flags.get_mangle_string()
        if key not in self._compiled:
            self._compiled[key] = super().compile_extra(function)
        return self._compiled[key]._replace(metadata={})
