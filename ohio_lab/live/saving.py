"""The file that a game is saved in."""

import os
from pathlib import Path

from ohio_lab.base.errors import InputError, brief
from ohio_lab.base.files import PathSource, replacing, writing

MAX_SAVED_BYTES = 2_000_000


def as_path(source: PathSource) -> Path:
    if not isinstance(source, str | os.PathLike) or not str(source) or "\0" in str(source):
        raise InputError(f"A record is the name of a file, not {brief(source)}.")
    return Path(os.path.expanduser(source))  # noqa: PTH111 (Path's own fails on ~nobody)


class SaveFile:
    """Replaces the file whole, and only while it holds what this game last saw there."""

    def __init__(self, source: PathSource) -> None:
        self.path, self.is_current = as_path(source), True
        with writing(self.path):
            self._target = self.path.resolve()  # a link stays a link, and chdir moves nothing
            self._expected = self._contents()

    @property
    def is_blank(self) -> bool:
        return not self._expected.strip()

    def _contents(self) -> bytes:
        if not self._target.exists():
            return b""
        if not self._target.is_file():
            raise InputError(f"Cannot save to {self.path}: it is not an ordinary file.")
        if self._target.stat().st_size > MAX_SAVED_BYTES:
            raise InputError(
                f"{self.path} is not a saved game: it is over {MAX_SAVED_BYTES:,} bytes. "
                "Name another file."
            )
        return self._target.read_bytes()

    def write(self, text: str) -> None:
        data = text.encode()
        try:
            with writing(self.path):
                if self._contents() not in (self._expected, b""):
                    raise InputError(
                        f"{self.path} was changed by another table or program, and is left alone."
                    )
                self._target.parent.mkdir(parents=True, exist_ok=True)
                with replacing(self._target) as unfinished, unfinished.open("wb") as file:
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
        except InputError as error:
            self.is_current = False
            raise InputError(f"The game is not saved. {error}") from None
        self._expected, self.is_current = data, True
