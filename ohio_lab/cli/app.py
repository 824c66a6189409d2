"""The `ohio-lab` command."""

import os
import sys
from typing import Annotated

import typer

from ohio_lab import __version__
from ohio_lab.base.errors import BotError, InputError
from ohio_lab.base.text import allow_any_output, printable
from ohio_lab.cli import (
    experiments,
    notebooks,
    positions,
    review,
    runs,
    serve,
    shared,
    sheets,
    startup,
    tables,
)

BAD_INPUT, INTERRUPTED = 2, 130

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for subject in (runs, sheets, positions, tables, serve, review, experiments, notebooks):
    for command in subject.COMMANDS:
        app.command()(shared.with_settings(command))


def _show_version(wanted: bool) -> None:
    if wanted:
        print(__version__)
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """Simulate, measure and study the card games Ohio, Oh Hell and Peskac."""
    startup.speed_up()


def main() -> None:
    allow_any_output()
    # Arrow's own allocator keeps some 30 MB after a run's rows are saved.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    try:
        app()
    except (InputError, BotError) as error:
        print("Error:", "\n".join(map(printable, str(error).split("\n"))), file=sys.stderr)
        sys.exit(BAD_INPUT)
    except SystemExit as leaving:
        if leaving.code == INTERRUPTED:
            print("Stopped.", file=sys.stderr, flush=True)
            os._exit(INTERRUPTED)  # without waiting for a thread that is compiling
        raise
