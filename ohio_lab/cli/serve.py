"""The command that brings the table to everyone's phone."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from ohio_lab.cli import shared

if TYPE_CHECKING:
    from ohio_lab.web.site import Site


def serve(
    rules: Annotated[
        str | None, Option(metavar="PRESET|FILE", help="As for play. By default ohio.")
    ] = None,
    players: Annotated[
        str | None,
        Option(
            metavar="Ana,Bo,expert,...",
            help="People's names and bots, in seat order. Each person gets a link, and "
            "expert takes the seats left over.",
        ),
    ] = None,
    seed: Annotated[int | None, Option(help="Fixes the cards of the first game.")] = None,
    record: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Save here after every move. A game already there resumes. Without it the game "
            "is saved too, and the same command resumes it.",
        ),
    ] = None,
    scores: Annotated[
        Path | None,
        Option(metavar="FILE.csv", help="Where Keep score writes. By default, beside your games."),
    ] = None,
    port: Annotated[int, Option(help="0 takes any that is free.")] = 8052,
    lan: Annotated[
        bool, Option("--lan", help="Let in other devices on this network, such as phones.")
    ] = False,
    coach: Annotated[
        bool | None, Option(help="Hints, undo and grades: on, unless a resumed game had them off.")
    ] = None,
    pace: Annotated[float, Option(metavar="SECONDS", help="The pause before a bot moves.")] = 0.7,
    samples: Annotated[
        int | None, Option(help="How many deals to sample for a hint, a grade or advice.")
    ] = None,
    as_json: Annotated[
        bool, Option("--json", help="Print the links as one line of JSON when ready.")
    ] = False,
) -> None:
    """Play, keep score and ask for advice, each on their own phone."""
    from ohio_lab.base.files import user_path
    from ohio_lab.live.opening import Request
    from ohio_lab.live.session import usual_folder
    from ohio_lab.live.table import checked_pace
    from ohio_lab.web.network import listen
    from ohio_lab.web.site import Site

    request = Request(rules, players, seed=seed, coach=coach, samples=samples)
    kept = user_path(scores or usual_folder().with_name("scores.csv"))
    listener = listen(port, lan)
    with listener.socket:
        with shared.clean_output():
            site = Site(listener, request, record, kept, checked_pace(pace))
        _announce(site, lan, as_json)
        sys.stdout.flush()
        with shared.clean_output():
            site.run()


def _announce(site: "Site", on_lan: bool, as_json: bool) -> None:
    import segno

    from ohio_lab.base.text import command_line
    from ohio_lab.web.links import GUEST, HOST, Visitor

    evening, url, scores = site.evening, site.link_for(HOST), site.keeper.path
    seats = {name: site.link_for(Visitor("player", name)) for name in evening.people}
    if as_json:
        links = {"url": url, "seats": seats, "guests": site.link_for(GUEST)}
        return shared.print_json(links | {"record": str(evening.path), "scores": str(scores)})
    print(f"The table is open. This link is the host's, and has a code for each friend:\n\n{url}\n")
    segno.make_qr(url).terminal(compact=sys.stdout.encoding.lower().startswith("utf"), border=2)
    print()
    for name, link in seats.items():
        print(f"{name}: {link}")
    print(f"Keep score and Ask, with no seat: {site.link_for(GUEST)}\n")
    print(f"The game {'resumes from' if evening.is_resumed else 'is saved in'} {evening.path}")
    print(f"Scores are kept in {scores}")
    print(f"For the group's report: {command_line('ohio-lab', 'sheet', scores)}\n")
    if not on_lan:
        print("Only this computer can open these links. To let phones in, add --lan.")
    elif others := site.listener.origins[1:]:
        print(f"If a phone cannot connect, start its link with {' or '.join(others)} instead.")
    print("Ctrl-C stops the table. The same command takes it up again, with the same links.")


COMMANDS = (serve,)
