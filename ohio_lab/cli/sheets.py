"""The command that reads score sheets."""

import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import ohio_lab
from ohio_lab.base.errors import InputError, brief
from ohio_lab.cli import shared


def _read_columns(text: str) -> dict[str, str]:
    pairs = [item.partition("=") for item in re.split("[,;]", text) if item.strip()]
    if not all(kind.strip() and heading.strip() for kind, _, heading in pairs):
        raise InputError(f"Name the columns as in bid=Ansage,tricks=Stiche, not {brief(text)}.")
    return {kind: heading.strip() for kind, _, heading in pairs}


def sheet(
    files: Annotated[
        list[Path],
        Argument(metavar="FILE...", help="CSV, Excel or OpenDocument files, or saved games."),
    ],
    rules: Annotated[
        str | None,
        Option(metavar="PRESET|FILE", help="The rules played: a saved game's own, or else ohio."),
    ] = None,
    columns: Annotated[
        str, Option(metavar="KIND=HEADING,...", help="Unusual headings: bid=Ansage,tricks=Stiche.")
    ] = "",
    tab: Annotated[
        list[str] | None, Option(metavar="NAME", help="Read only this tab. Repeat it for more.")
    ] = None,
    leave_out: Annotated[
        list[str] | None,
        Option(metavar="GAME", help="A game's number, name, date or tab. Repeat it for more."),
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="A folder for a page to send to the group.")
    ] = None,
    overwrite: shared.Overwrite = False,
    json: shared.Json = False,
) -> None:
    """Read a group's score sheets, and fit a bot to each player."""
    club = ohio_lab.sheet(
        *files,
        rules=rules,
        columns=_read_columns(columns),
        tabs=tab or (),
        leave_out=leave_out or (),
    )
    page = out and club.report(out, overwrite)
    if json:
        counts = club.counts().rename(columns={"player": "name"}).assign(bot=club.bots)
        facts = {"rules": club.rules.name, "games": club.games, "deals": club.deals}
        facts |= {"left_out": club.left_out}
        words = {"findings": club.findings(), "notes": club.notes, "problems": club.problems}
        return shared.print_json(facts | {"players": counts.to_dict("records")} | words)
    from ohio_lab.render.text import as_text  # slow to import, for `--help`

    print(club.with_bots(), as_text(club._fitted()), sep="\n\n")
    if page:
        print(f"\nReport: {page}")


COMMANDS = (sheet,)
