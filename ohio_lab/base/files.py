"""Paths that users give, and writing files so that a crash never leaves half of one."""

import os
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ohio_lab.base.errors import InputError, brief

PathSource = str | os.PathLike[str]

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


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a hidden name to write to, which becomes `path` if the block ends without an error."""
    unfinished = hidden_beside(path, ".tmp")
    try:
        yield unfinished
        with unfinished.open("rb+") as file:
            os.fsync(file.fileno())  # or a power cut could leave the new name on an empty file
        _rename(unfinished, path)
    finally:
        unfinished.unlink(missing_ok=True)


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
