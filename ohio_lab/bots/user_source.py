"""Running a user's bot file with the files beside it, and telling when their code has changed."""

import dis
import hashlib
import importlib
import inspect
import pkgutil
import runpy
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from numbers import Number
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from ohio_lab.base.errors import InputError, is_users_file, users_frames, where_in_code
from ohio_lab.compiler.user_code import HELPER_MARK

# A global in a bot's file and in each neighbour that it imports: a digest of each of those files.
FILE_DIGESTS = "__file_digests__"
# Pickle and numba look a function's module up by name, and must not find another file under it.
PRIVATE_MODULE = "ohio_lab_bot_file"


def run_bot_file(path: Path) -> dict[str, Any]:
    """Run a file as it is now, with its own fresh copy of each neighbour, and return its names."""
    digests: list[bytes] = []
    try:
        digests.append(_digest(path.read_bytes()))
        with _own_neighbours(path.resolve().parent, digests), redirect_stdout(sys.stderr):
            return runpy.run_path(str(path), {FILE_DIGESTS: digests}, PRIVATE_MODULE)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except (Exception, SystemExit) as error:
        frames = users_frames(error)
        place = where_in_code(frames[-1].filename, frames[-1].lineno) if frames else path
        if isinstance(error, SystemExit):
            raise InputError(
                f"{place}: The file exits as it is loaded. "
                'Put what only a script should do under if __name__ == "__main__".'
            ) from error
        raise InputError(f"{place}: {type(error).__name__}: {error}") from error


class _NeighbourLoader(SourceFileLoader):
    digests: list[bytes]

    def exec_module(self, module: ModuleType) -> None:
        # Not from cached bytecode, which misses an edit that keeps the size and the second.
        source = self.get_data(self.path)
        self.digests.append(_digest(source))
        vars(module)[FILE_DIGESTS] = self.digests
        exec(self.source_to_code(source, self.path), vars(module))


@dataclass
class _NeighbourFinder:
    names: set[str]
    digests: list[bytes]

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.partition(".")[0] in self.names else None
        if spec and isinstance(spec.loader, SourceFileLoader) and is_users_file(spec.loader.path):
            spec.loader = loader = _NeighbourLoader(name, spec.loader.path)
            loader.digests = self.digests
            return spec
        return None


@contextmanager
def _own_neighbours(folder: Path, digests: list[bytes]) -> Iterator[None]:
    """Import from `folder` first, as a script does, and share none of its modules with others."""
    importlib.invalidate_caches()
    names = {module.name for module in pkgutil.iter_modules([str(folder)])} - {"__main__"}
    names |= {entry.name for entry in folder.glob("*/")}  # packages without an __init__.py

    def take_out() -> dict[str, ModuleType]:
        alike = [name for name in list(sys.modules) if name.partition(".")[0] in names]
        users = [name for name in alike if _is_users_module(name)]
        return {name: sys.modules.pop(name) for name in users}

    set_aside, finder = take_out(), _NeighbourFinder(names, digests)
    sys.path.insert(0, str(folder))
    sys.meta_path.insert(sys.meta_path.index(PathFinder), finder)
    try:
        yield
    finally:
        for module in take_out().values():
            _make_private(module)
        sys.modules.update(set_aside)
        sys.meta_path.remove(finder)
        with suppress(ValueError):  # the file may have changed the path itself
            sys.path.remove(str(folder))


def _make_private(module: ModuleType) -> None:
    name, module.__name__ = module.__name__, f"{PRIVATE_MODULE}_{module.__name__}"
    for function in filter(inspect.isfunction, vars(module).values()):
        if function.__module__ == name:
            function.__module__ = module.__name__


def _is_users_module(name: str) -> bool:
    if name == "__main__" or name not in sys.modules:  # as a bot's file and its neighbours are not
        return True
    scope = getattr(sys.modules[name], "__dict__", {})
    places = [scope["__file__"]] if scope.get("__file__") else scope.get("__path__", ())
    return any(map(is_users_file, places))


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


# A plain bot may keep notes in a list, a dict or an object, and that is no edit to the bot. So each
# counts with the contents that it had when first seen. Keeping it stops its id from being reused.
_first_contents: dict[int, tuple[object, Any]] = {}


class Fingerprint:
    """What decides how a user's function behaves: its code, and the values and helpers it reads.

    It holds no address or line number, so it is the same in every process.
    """

    def __init__(self, function: object, *parameters: object) -> None:
        self._function = function
        self._visited: set[Any] = set()
        self._files: list[list[bytes]] = []
        self._parts: list[str] = []
        waiting: list[tuple[Any, tuple[str, ...]]] = [((function, parameters), ())]
        while waiting:
            value, names = waiting.pop()
            if inspect.isfunction(value):
                names = _names_in(value.__code__)
            label, inside = self._open(value, names)
            self._parts.append(f"{label} {len(inside)}")
            waiting += [(item, names) for item in inside]

    def mentions(self, name: str) -> bool:
        """Say whether the code uses `name`, as an attribute or as a string."""
        return f"{name!r} 0" in self._parts

    def digest(self) -> bytes:
        """Return a digest of the code and values, and of any bot files that they came from."""
        files = sorted({digest for digests in self._files for digest in digests})
        return _digest("\n".join(self._parts).encode() + b"".join(files))

    def _open(self, value: Any, names: tuple[str, ...]) -> tuple[str, Sequence[Any]]:
        """Return a label for a value, and the values in it. Of a module, only `names` count."""
        if value is None or isinstance(value, Number | np.generic | str | bytes | range):
            return repr(value), ()
        if isinstance(value, tuple):
            return "tuple", value
        if isinstance(value, frozenset):
            return "set", sorted(Fingerprint(item).digest() for item in value)
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            return f"{value.dtype} {value.shape}", [_digest(value.tobytes())]
        if isinstance(value, CodeType):
            return "code", (value.co_code, value.co_names, value.co_consts)
        if (visit := (id(value), names if inspect.ismodule(value) else ())) in self._visited:
            return "again", ()
        self._visited.add(visit)
        if inspect.ismodule(value):
            scope = vars(value) if _is_users_module(value.__name__) else {}
            return value.__name__, [scope[name] for name in names if name in scope]
        if inspect.isfunction(value):
            self._files.append(value.__globals__.get(FILE_DIGESTS, []))
            is_marked = value is self._function or HELPER_MARK in vars(value)
            if is_marked or is_users_file(value.__code__.co_filename):
                return value.__name__, _read_by(value)
            return value.__name__, [getattr(value, "__wrapped__", None)]
        if inspect.isclass(value):
            members = vars(value).items() if _is_users_module(value.__module__) else ()
            own = [item for key, item in members if callable(item) or key[:2] != "__"]
            return value.__name__, [*own, *value.__bases__]
        if isinstance(value, partial):
            return "partial", (value.func, value.args, tuple(value.keywords.items()))
        if isinstance(value, property):
            return "property", [value.fget]
        if inspect.ismethod(value):
            return "method", (value.__func__, value.__self__)
        if callable(value) and hasattr(value, "__wrapped__"):  # by numba or a cache, for instance
            return "wrapper", [value.__wrapped__]
        if id(value) not in _first_contents:
            _first_contents[id(value)] = (value, _contents(value))
        return "object", (type(value), _first_contents[id(value)][1])


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in filter(inspect.iscode, code.co_consts):
        yield from _instructions(inner)


def _names_in(code: CodeType) -> tuple[str, ...]:
    """Return the globals and attributes that some code names."""
    return tuple(
        sorted({step.argval for step in _instructions(code) if step.opcode in dis.hasname})
    )


def _read_by(function: Any) -> list[Any]:
    """Return a user's function's code and defaults, and the outer variables that it only reads."""
    code = function.__code__
    steps = list(_instructions(code))
    loaded = [step.argval for step in steps if step.opname == "LOAD_GLOBAL"]
    stored = {step.argval for step in steps if step.opname in ("STORE_GLOBAL", "STORE_DEREF")}
    outer = {name: function.__globals__[name] for name in loaded if name in function.__globals__}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # not assigned yet
            outer[name] = cell.cell_contents
    read = [value for name, value in outer.items() if name not in stored]
    return [code, function.__defaults__, tuple((function.__kwdefaults__ or {}).items()), *read]


def _contents(value: Any) -> Any:
    """Return what a list, a set, a dict or an object of a user's class holds."""
    if isinstance(value, list):
        return tuple(value)
    if isinstance(value, set):
        return frozenset(value)
    if isinstance(value, dict):
        return tuple(value.items())
    is_users = _is_users_module(type(value).__module__)
    return tuple(getattr(value, "__dict__", {}).items()) if is_users else ()
