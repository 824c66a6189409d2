"""`ohio-lab report`"""

from pathlib import Path
from typing import Annotated

from typer import Argument

from ohio_lab.cli import shared


def report(
    folder: Annotated[Path, Argument(metavar="DIR", help="A folder made by simulate --out.")],
    json: shared.Json = False,
) -> None:
    """Print a stored run's scoreboard, and write its report afresh."""
    import ohio_lab

    run = ohio_lab.load(folder)
    page = run.report()
    if json:
        return shared.print_json(shared.run_data(run) | {"report": str(page)})
    print(f"{run}\nReport: {page}")
