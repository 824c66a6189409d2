"""Running a user's bot file with the files beside it, and telling when their code has changed."""

import dis
import hashlib
import importlib
import inspect
import runpy
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from functools import partial
from importlib.util import cache_from_source
from numbers import Number
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

import numpy as np

from ohio_lab.base.errors import InputError, is_users_file, users_frames, where_in_code
from ohio_lab.compiler.number_types import MarkedInt
from ohio_lab.compiler.user_code import HELPER_MARK

# A global in a bot's file and in each neighbour that it imports: a digest of each of those files.
FILE_DIGESTS = "__file_digests__"
# Pickle and numba look a function's module up by name, and must not find another file under it.
PRIVATE_MODULE = "ohio_lab_bot_file"


def run_bot_file(path: Path) -> dict[str, object]:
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


@contextmanager
def _own_neighbours(folder: Path, digests: list[bytes]) -> Iterator[None]:
    """Import from `folder` first, as a script does, and share none of its modules with others."""
    importlib.invalidate_caches()
    names = {path.stem for path in (*folder.glob("*.py"), *folder.glob("*/"))} - {"__main__"}
    for path in folder.glob("*.py"):  # bytecode misses an edit that keeps the size and the second
        with suppress(OSError):
            Path(cache_from_source(str(path))).unlink()

    def take_out() -> dict[str, ModuleType]:
        alike = [name for name in list(sys.modules) if name.partition(".")[0] in names]
        users = [name for name in alike if _is_users_module(name)]
        return {name: sys.modules.pop(name) for name in users}

    set_aside, usual = take_out(), sys.dont_write_bytecode
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        sys.dont_write_bytecode = usual
        for module in take_out().values():
            _make_private(module)
            vars(module)[FILE_DIGESTS] = digests
            if source := getattr(module, "__file__", None):
                digests.append(_digest(Path(source).read_bytes()))
        sys.modules.update(set_aside)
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
_first_contents: dict[int, tuple[object, object]] = {}


class Fingerprint:
    """What decides how a user's function behaves: its code, and the values and helpers it reads.

    It holds no address or line number, so it is the same in every process.
    """

    def __init__(self, function: object, *parameters: object) -> None:
        self._function = function
        self._visited: set[tuple[int, tuple[str, ...]]] = set()
        self._scopes: list[dict[str, list[bytes]]] = []
        self._parts: list[str] = []
        self.helpers: list[FunctionType] = []  # the user's other functions that it may call
        waiting: list[tuple[object, tuple[str, ...]]] = [((function, parameters), ())]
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
        files = sorted({digest for scope in self._scopes for digest in scope.get(FILE_DIGESTS, ())})
        return _digest("\n".join(self._parts).encode() + b"".join(files))

    def _open(self, value: object, names: tuple[str, ...]) -> tuple[str, Sequence[object]]:
        """Return a label for a value, and the values in it. Of a module, only `names` count."""
        value = int(value) if isinstance(value, MarkedInt) else value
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
            self._scopes.append(value.__globals__)
            is_marked = value is self._function or HELPER_MARK in vars(value)
            if is_marked or is_users_file(value.__code__.co_filename):
                self.helpers += [value] * (value is not self._function)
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


def _read_by(function: FunctionType) -> list[object]:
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


def _contents(value: object) -> object:
    """Return what a list, a set, a dict or an object of a user's class holds."""
    if isinstance(value, list):
        return tuple(value)
    if isinstance(value, set):
        return frozenset(value)
    if isinstance(value, dict):
        return tuple(value.items())
    is_users = _is_users_module(type(value).__module__)
    return tuple(getattr(value, "__dict__", {}).items()) if is_users else ()
