"""Reading the words and files that people type, and printing in any encoding."""

import codecs
import io
import re
import shlex
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

from ohio_lab.base.errors import InputError, unknown

STAND_INS = dict(zip("♣♦♥♠▶★●○·‹›←→…“”‘’─−–", "CDHS>*xo-<><>.\"\"''---", strict=True)) | {"±": "+-"}


def plain(word: object) -> str:
    """Drop the differences that nobody means: letter case, and spaces, `_` or `-` between words."""
    return re.sub(r"[\s_-]+", "-", unicodedata.normalize("NFKC", str(word)).strip().lower())


def choose(kind: str, word: object, valid: Iterable[str]) -> str:
    """Return the valid name that `word` spells, or refuse it with the nearest ones."""
    names = {plain(name): name for name in valid}
    if plain(word) not in names:
        raise unknown(kind, word, names.values())
    return names[plain(word)]


def printable(text: str) -> str:
    """Replace what would steer a terminal, or break a line or an SVG file."""
    unfit = ("Cc", "Cs", "Zl", "Zp")
    return "".join(
        "�" if unicodedata.category(c) in unfit or c in "\ufffe\uffff" else c for c in text
    )


def labels_for(names: Sequence[str]) -> list[str]:
    """Number the names that are shared: `expert 1`, `expert 2`."""
    return [
        printable(name) + (f" {names[: seat + 1].count(name)}" if names.count(name) > 1 else "")
        for seat, name in enumerate(names)
    ]


def read_text(path: Path, max_bytes: int) -> str:
    """Read a UTF-8 file of bounded size."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
        if len(data) > max_bytes:
            raise InputError(f"{path} is larger than the limit of {max_bytes:,} bytes.")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return STAND_INS.get(error.object[error.start], "?"), error.start + 1


def allow_any_output() -> None:
    """Make standard output and error print ASCII for symbols that their encoding lacks."""
    codecs.register_error("ohio-lab", _stand_in)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="ohio-lab")


def command_line(*words: object) -> str:
    """Write a command for the user to type, quoted as this machine's shell wants."""
    if sys.platform != "win32":
        return shlex.join(map(str, words))
    # cmd.exe passes single quotes on, and no file's name there can hold a double one.
    return " ".join(w if re.fullmatch(r"[\w.:/\\-]+", w) else f'"{w}"' for w in map(str, words))
