"""The command that copies the notebooks."""

import shutil
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ohio_lab.base.files import shipped_folder, user_path, writing


def notebooks(
    folder: Annotated[Path, Argument(metavar="DIR", help="Where to put them.")],
    lab: Annotated[bool, Option("--open", help="Then open them in JupyterLab.")] = False,
) -> None:
    """Copy the notebooks and their data to a folder."""
    folder = user_path(folder)
    copied = kept = 0
    with writing(folder):
        for name, target in (("notebooks", folder), ("data", folder / "data")):
            for source in filter(Path.is_file, shipped_folder(name).rglob("*")):
                copy = target / source.relative_to(shipped_folder(name))
                if copy.exists():
                    kept += 1
                elif ".ipynb_checkpoints" not in copy.parts:
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(source, copy)
                    copied += 1
    untouched = f" Left alone {kept} that were already there." if kept else ""
    print(f"Copied {copied} files to {folder}.{untouched}", flush=True)
    if lab:
        from jupyterlab.labapp import LabApp

        LabApp.launch_instance([str(folder.resolve())])  # in this process, so that it hears Ctrl-C


COMMANDS = (notebooks,)
