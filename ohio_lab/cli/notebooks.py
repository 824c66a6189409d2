"""The command that copies the notebooks."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ohio_lab.base.files import is_ours, shipped_folder, user_path, write_file, writing
from ohio_lab.base.text import printable

PLACES = {"notebooks": ".", "data": "data", "docs": "docs"}


def _relinked(source: Path) -> bytes:
    """Return a file with links that suit the copy, where the notebooks lie above the rest."""
    changes = {".ipynb": (b"](../", b"]("), ".md": (b"](../notebooks/", b"](../")}
    return source.read_bytes().replace(*changes.get(source.suffix, (b"", b"")))


def notebooks(
    folder: Annotated[Path, Argument(metavar="DIR", help="Where to put them.")],
    lab: Annotated[bool, Option("--open", help="Then open them in JupyterLab.")] = False,
) -> None:
    """Copy the notebooks, their data and the manual to a folder."""
    folder, copied, kept = user_path(folder), 0, 0
    for name, place in PLACES.items():
        for source in filter(Path.is_file, (shipped := shipped_folder(name)).rglob("*")):
            if any(part.startswith(".") for part in source.relative_to(shipped).parts):
                continue
            copy, data = folder / place / source.relative_to(shipped), _relinked(source)
            with writing(folder):
                if copy.exists() and (not is_ours(copy) or copy.read_bytes() == data):
                    kept += 1
                    continue
                copy.parent.mkdir(parents=True, exist_ok=True)
            write_file(copy, data)
            copied += 1
    untouched = f" Left alone {kept} that were already there." if kept else ""
    print(printable(f"Copied {copied} files to {folder}.{untouched}"), flush=True)
    if lab:
        from jupyterlab.labapp import LabApp

        LabApp.launch_instance([str(folder.resolve())])  # in this process, so that it hears Ctrl-C


COMMANDS = (notebooks,)
