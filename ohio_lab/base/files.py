"""Paths that users give, and the one way of writing a file, which never loses a user's work."""

import hashlib
import json
import os
import shutil
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import get_ident

from ohio_lab.base.errors import InputError, brief

PathSource = str | os.PathLike[str]

WRITTEN = ".ohio-lab"  # in any folder that we write to: which of its files are ours
RENAME_PAUSES = (0.01, 0.05, 0.2, 0.5, 1.0)  # seconds


def user_path(source: PathSource) -> Path:
    """Return a path that a user gave, with `~` expanded, or refuse one that cannot be looked up.

    It need not exist. Methods such as `is_file` do not raise on the result.
    """
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"A file or folder is named by a path, not {brief(source)}.")
    path = Path(source)
    try:
        # A file's own name may start with ~, which a shell also leaves alone.
        path = path if path.parts and os.path.lexists(path.parts[0]) else path.expanduser()
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        pass
    except RuntimeError:
        raise InputError(f"Cannot use {path}: there is no home folder {path.parts[0]}.") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"Cannot use the path {brief(str(path))}: {cause}.") from None
    return path


def hidden_beside(path: Path, suffix: str) -> Path:
    """Return a hidden name for a file that serves `path`. It is short, however long `path`'s is."""
    return path.with_name(f".ohio-lab-{zlib.crc32(os.fsencode(path.name)):08x}{suffix}")


def _rename(old: Path, new: Path) -> None:
    # Windows refuses while anyone has either file open, as a reader or a virus scanner briefly may.
    for pause in RENAME_PAUSES:
        try:
            old.replace(new)
            return
        except PermissionError:
            time.sleep(pause)
    old.replace(new)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write into a message that names the place and the cause."""
    try:
        yield
    except OSError as error:
        in_the_way = isinstance(error, FileExistsError | NotADirectoryError)
        cause = "a file is in the way" if in_the_way else error.strerror or error
        raise InputError(f"Cannot write to {path}: {cause}.") from None


def shipped_folder(name: str) -> Path:
    """Return `notebooks` or `data`: inside an installed package, or beside a checkout's."""
    package = Path(__file__).parents[1]
    return package / "shipped" / name if (package / "shipped").is_dir() else package.parent / name


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def _written_in(folder: Path) -> dict[str, str]:
    """Return, by name, the digest of each file as we left it."""
    try:
        return dict(json.loads((folder / WRITTEN).read_bytes()))
    except (OSError, ValueError, TypeError):  # then nothing is known to be ours
        return {}


def is_ours(path: Path) -> bool:
    """Say whether a file is just as `write_file` left it."""
    target = path.resolve()
    noted = _written_in(target.parent).get(target.name)
    return noted is not None and target.is_file() and noted == _digest(target.read_bytes())


def check_replaceable(path: Path, overwrite: bool = False) -> None:
    """Refuse a place where `write_file` would destroy a user's work."""
    with writing(path):
        if path.exists() and not path.is_file():
            raise InputError(f"Cannot write to {path}: it is not an ordinary file.")
        if path.is_file() and path.stat().st_size and not (overwrite or is_ours(path)):
            raise InputError(
                f"{path} already exists, and is not as Ohio Lab left it, so it is left alone. "
                "Choose another name, or overwrite."
            )


def write_file(
    path: Path, data: bytes | str, *, overwrite: bool = False, is_claimed: bool = False
) -> Path:
    """Write a whole file or nothing, and replace only what we wrote, unless told to `overwrite`.

    A file `is_claimed` if its owner checks it in its own way, as a run or a saved game does.
    """
    data, target = data.encode() if isinstance(data, str) else data, path.resolve()
    check_replaceable(path, overwrite or is_claimed)
    unfinished = hidden_beside(target, f"-{os.getpid()}-{get_ident():x}.tmp")
    with writing(path):
        try:
            with unfinished.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())  # or a power cut could leave the name on an empty file
            if target.exists():
                shutil.copymode(target, unfinished)
            _rename(unfinished, target)
        finally:
            unfinished.unlink(missing_ok=True)
    if not is_claimed:
        written = _written_in(target.parent) | {target.name: _digest(data)}
        write_file(target.with_name(WRITTEN), json.dumps(written), is_claimed=True)
    return path
