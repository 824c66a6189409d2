"""A review as one file, which needs no Python and no network."""

from pathlib import Path

from markupsafe import Markup

from ohio_lab.base.files import PathSource, write_file
from ohio_lab.base.progress import progress_bar
from ohio_lab.live.review import GradedGame
from ohio_lab.live.viewer import Viewer, place_name
from ohio_lab.render.markup import render
from ohio_lab.render.showing import checked_target
from ohio_lab.ui.html.pages import SCRIPT, STYLE, page_of


def save_review(graded: GradedGame, path: PathSource, overwrite: bool) -> Path:
    """Write every page of the graded seats, with the script that turns them."""
    target, viewer = checked_target(path, overwrite, [".html"]), Viewer(graded, graded.seats)
    leads_to = {name: viewer.completed(place) for name, place in viewer.places.items()}
    places = sorted(set(leads_to.values()))
    lines: dict[str, int] = {}  # most recur on other pages, so each is stored once
    pages = {}
    with progress_bar(len(places), "pages drawn") as report:
        for done, place in enumerate(places, 1):
            page = page_of(viewer.display_at(*place))
            numbers = [lines.setdefault(line, len(lines)) for line in page["html"].splitlines()]
            pages[place_name(*place)] = {**page, "html": numbers}
            report(done)
    book = {
        "lines": list(lines),
        "pages": pages,
        "leadsTo": {name: place_name(*place) for name, place in leads_to.items()},
        "start": place_name(graded.seats[0]),
    }
    html = render(
        "ui/templates/saved_review.html", book=book, names=[graded.labels[n] for n in graded.seats],
        first=Markup(page_of(viewer.show())["html"]), style=Markup(STYLE), script=Markup(SCRIPT),
    )  # fmt: skip
    return write_file(target, html, overwrite=overwrite)
