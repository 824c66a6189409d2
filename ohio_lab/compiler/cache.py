"""The disk cache of compiled kernels.

numba's own cache looks at one source file, and so misses a change to a callee in another. Here an
entry is one file, named after all the source that its kernel can reach, so it is never stale and
two processes cannot disturb each other's entries.
"""

import hashlib
import os
import pickle
import re
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numba
from numba import types
from numba.core import serialize, sigutils
from numba.core.base import BaseContext as Context
from numba.core.caching import NullCache
from numba.core.codegen import Codegen
from numba.core.compiler import CompileResult
from numba.core.typing import Signature
from platformdirs import user_cache_path

# By a generic function's module and an argument's type: the modules that implement it.
IMPLEMENTED_IN: dict[tuple[str, types.Type], set[str]] = defaultdict(set)
RELATED_TYPES: dict[types.Type, set[types.Type]] = defaultdict(set)
# By the symbol of a function that is compiled once for all its callers: how to make it available.
LINKERS: dict[str, Callable[[], None]] = {}

DIGITS = 24  # of an entry's digest
MAX_BYTES, UNUSED_SECONDS = 500_000_000, 30 * 24 * 3600
_IMPORT = re.compile(r"^from (ohio_lab[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


class Source(NamedTuple):
    digest: str
    imports: list[str]


@cache
def source_of(module: str) -> Source:
    """Read a module's file, once: a later edit does not change the code that was imported."""
    path = getattr(sys.modules.get(module), "__file__", None)
    text = Path(path).read_text("utf-8") if path else os.urandom(16).hex()
    imports = [
        f"{package}.{name}" if f"{package}.{name}" in sys.modules else package
        for package, names in _IMPORT.findall(text)
        for name in re.findall(r"\w+", names)
    ]
    for name in imports:
        source_of(name)
    return Source(hashlib.sha256(text.encode()).hexdigest(), imports)


def reachable_modules(module: str, argument_types: tuple[types.Type, ...]) -> set[str]:
    """Return a module, all that it imports, and what their generic functions stand for."""
    given = {kind.dtype if isinstance(kind, types.Array) else kind for kind in argument_types}
    kinds = given.union(*(RELATED_TYPES[kind] for kind in given))
    found, waiting = set(), [module]
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            waiting += source_of(name).imports
            waiting += [other for kind in kinds for other in IMPLEMENTED_IN.get((name, kind), ())]
    return found


def _folder() -> Path:
    return Path(numba.config.CACHE_DIR or user_cache_path("ohio-lab"), "kernels")


def was_ever_compiled(kernel: Callable[..., object]) -> bool:
    return any(_folder().glob(f"{kernel.__module__}.{kernel.__name__}-*"))


def entry_path(name: str, modules: Iterable[str], *more: object) -> Path:
    """Return the file for code that is compiled from `modules`, and depends on `more` too."""
    key = sorted(source_of(module).digest for module in modules), numba.__version__, sys.version
    digest = hashlib.sha256(repr((key, more)).encode()).hexdigest()[:DIGITS]
    return _folder() / f"{name}-{digest}"


def read_entry(path: Path) -> Any:
    """Return what was stored, or None if it is missing or damaged: bad code could do anything."""
    with suppress(OSError):
        stored = path.read_bytes()
        if stored[:32] == hashlib.sha256(stored[32:]).digest():
            with suppress(OSError):  # a cache may be read-only
                os.utime(path)
            return pickle.loads(stored[32:])
    return None


def write_entry(path: Path, entry: object) -> None:
    unfinished = path.with_name(f"{path.name}.{os.getpid()}")
    with suppress(OSError):  # without a cache, the next process compiles again
        path.parent.mkdir(parents=True, exist_ok=True)
        data = serialize.dumps(entry)
        unfinished.write_bytes(hashlib.sha256(data).digest() + data)
        unfinished.replace(path)
        _remove_old(path.parent)


def _remove_old(folder: Path) -> None:
    """Keep the entries that were used last. Other installations may share the folder."""
    entries = [(entry.stat(), entry) for entry in folder.glob("*-" + "[0-9a-f]" * DIGITS + "*")]
    size = 0
    for facts, entry in sorted(entries, key=lambda pair: -pair[0].st_mtime):
        size += facts.st_size
        if size > MAX_BYTES or facts.st_mtime < time.time() - UNUSED_SECONDS:
            entry.unlink(missing_ok=True)


class KernelCache(NullCache):
    """Takes the place of a numba dispatcher's cache."""

    def __init__(self, function: Callable[..., object]) -> None:
        self.module, self.name = function.__module__, function.__name__
        source_of(self.module)

    def _path(self, signature: Signature, codegen: Codegen) -> Path:
        arguments, _ = sigutils.normalize_signature(signature)
        modules = reachable_modules(self.module, arguments)
        return entry_path(f"{self.module}.{self.name}", modules, arguments, codegen.magic_tuple())

    def load_overload(self, signature: Signature, context: Context) -> CompileResult | None:
        context.refresh()
        if not (entry := read_entry(self._path(signature, context.codegen()))):
            return None
        symbols, compiled = entry
        for symbol in symbols:
            LINKERS[symbol]()
        return CompileResult._rebuild(context, *compiled)

    def save_overload(self, signature: Signature, compiled: CompileResult) -> None:
        if not compiled.library.has_dynamic_globals:
            functions = compiled.library._final_module.functions
            symbols = [function.name for function in functions if function.name in LINKERS]
            write_entry(self._path(signature, compiled.codegen), (symbols, compiled._reduce()))
