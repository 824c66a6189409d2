"""A review's pages, stepped through in a notebook or saved together as one file.

A page is named by its place, `SEAT/DEAL/STEP`. A place that stops short means the costliest
decision there. Every control only names a place, so a saved review needs no logic of its own.
"""

import json
import re
from functools import cache
from html import escape
from itertools import cycle
from pathlib import Path
from typing import Any

from ohio_lab.base.errors import InputError
from ohio_lab.base.files import PathSource, user_path
from ohio_lab.base.progress import progress_bar
from ohio_lab.core.round import Round
from ohio_lab.live.coach import Decision, costliest_of
from ohio_lab.live.players import shortened
from ohio_lab.live.presenter import Scene, doing, percent, presenter_of
from ohio_lab.live.review import GradedGame
from ohio_lab.render.charts import COLOURS
from ohio_lab.render.page import checked_target, write_page
from ohio_lab.ui.html import panels
from ohio_lab.ui.html.table_svg import felt_of
from ohio_lab.ui.notebook.widgets import SCRIPT, STYLE, Page, Widget

Place = tuple[int, int, int]

# Stands in for the kernel. A page is stored as a list of pieces, since most recur on other pages.
PLAYER = """
const { pieces, pages, short } = JSON.parse(document.getElementById("pages").textContent);
const pageAt = (place) => {
  place = short[place] ?? place;
  const html = pages[place].map((piece) => pieces[piece]).join("");
  return { html, phase: "review", step: Number(place.split("/")[2]) };
};
let show;
const model = {
  get: () => pageAt("start"),
  on: (_, listener) => (show = listener),
  send: ({ value }) => show(pageAt(value)),
};
const el = document.getElementById("review");
el.replaceChildren();
render({ model, el });
el.querySelector(".ohio-lab").focus({ preventScroll: true });
"""


def _named(*place: int) -> str:
    return "/".join(map(str, place))


def chances_chart(graded: GradedGame, seat: int, round: Round) -> str:
    """Draw each player's chance of winning, round by round, with one `round` shaded."""
    if not graded.chances:
        return ""
    number, is_final = round.deal.number, not round.table.match.rounds_left
    labels, last = graded.labels, max(graded.chances)
    chances = {0: [1 / len(labels)] * len(labels)} | graded.chances
    left, across, bottom, height = 34, 356 / last, 128, 120

    def words(x: float, y: float, content: object, anchor: str) -> str:
        return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{content}</text>'

    parts = [
        f'<rect x="{left + across * (number - 1):.1f}" y="{bottom - height}" width="{across:.1f}" '
        f'height="{height}" fill="#ffd16644"/>'
    ]
    for share in (0, 0.5, 1):
        y = bottom - height * share
        parts.append(f'<path d="M{left} {y}H390" stroke="currentColor" opacity=".16"/>')
        parts.append(words(left - 4, y + 4, f"{share:.0%}", "end"))
    for after in range(last, 0, -(1 + last // 17)):
        parts.append(words(left + across * after, bottom + 14, after, "middle"))
    legend = []
    for player, (label, colour) in enumerate(zip(labels, cycle(COLOURS))):
        ink = colour.replace("#000000", "currentColor")  # or a dark theme would hide it
        points = (
            f"{left + across * n:.0f},{bottom - height * c[player]:.1f}" for n, c in chances.items()
        )
        parts.append(
            f'<polyline points="{" ".join(points)}" fill="none" stroke="{ink}" '
            f'stroke-width="{3.5 if player == seat else 1.5}" stroke-linejoin="round"/>'
        )
        name = escape(shortened(label, panels.LONGEST_LABEL))
        now = escape(percent(chances[number][player], is_final)) if number in chances else ""
        legend.append(f'<span><b style="color:{ink}">━</b> {name} <small>{now}</small></span> ')
    return panels.section(
        "Chance of winning, after each round",
        '<svg class="ohio-chart" viewBox="0 0 400 146" font-size="10.5" fill="currentColor" '
        f'role="img" aria-label="A line for each player">{"".join(parts)}</svg>',
        f'<div class="ohio-legend">{"".join(legend)}</div>',
    )


class Pages:
    """Draws any place in a review. A page offers the views of `seats`."""

    def __init__(self, graded: GradedGame, seats: list[int]) -> None:
        self.graded, self.seats = graded, seats
        self._costliest, self._accuracy = cache(graded.costliest), cache(self._accuracy_of)

    def _accuracy_of(self, seat: int) -> str:
        return panels.summary_panel(self.graded.accuracy([seat]))

    def find(self, name: str) -> Place:
        """Read a place, and complete one that stops short."""
        graded, (seat, *rest) = self.graded, map(int, name.split("/"))
        if not rest:
            rest = [graded.rounds.index(round) for round, _ in self._costliest(seat)[:1]] or [0]
        round = graded.rounds[rest[0]]
        if rest[1:]:
            return seat, rest[0], rest[1]
        worst = costliest_of(graded.verdict(round, seat).decisions)
        own = (step for step, move in enumerate(round.moves) if move.seat == seat)
        return seat, rest[0], worst.step if worst else next(own, 0)

    def _at(self, place: Place) -> tuple[Round, Scene, Decision | None]:
        seat, deal, step = place
        whole = self.graded.rounds[deal]
        round, decisions = whole.rewound(step), self.graded.verdict(whole, seat).decisions
        scene = presenter_of(round).scene(self.graded.labels, seat, face_up=True)
        return round, scene, next((d for d in decisions if d.step == step), None)

    def picture(self, place: Place) -> tuple[str, str]:
        _, scene, decision = self._at(place)
        verdict = self.graded.verdict(self.graded.rounds[place[1]], place[0])
        return felt_of(
            scene, decision.advice if decision else None
        ), f"{scene.title}. {verdict.headline}"

    def _controls(self, place: Place, round: Round) -> list[str]:
        graded, (seat, deal, step) = self.graded, place
        moves, forecast = graded.rounds[deal].moves, "The round is over."
        if step < len(moves):
            move = moves[step]
            to = "" if move.receiver is None else f" to {graded.labels[move.receiver]}"
            forecast = f"Next, {doing(graded.labels[move.seat], move.verb)} {move}{to}."

        def button(label: str, key: str, to: int, kind: str = "") -> str:
            to = min(max(to, 0), len(moves))
            return panels.button("seek", label, key, to != step, kind, _named(seat, deal, to))

        bar = panels.bar_of(
            presenter_of(round).news(graded.labels, round.deal.seats),
            forecast,
            button("Start", "Home", 0),
            button("‹ Back", "ArrowLeft", step - 1),
            button("Next ›", "ArrowRight", step + 1, "ohio-primary"),
            button("End", "End", len(moves)),
        )
        deals = {
            _named(seat, index): f"Round {each.deal.number}: {presenter_of(each).name}"
            for index, each in enumerate(graded.rounds)
        }
        choosers = panels.chooser("Deal", deals, _named(seat, deal))
        if self.seats[1:]:
            players = {_named(other): graded.labels[other] for other in self.seats}
            choosers += panels.chooser("Player", players, _named(seat))
        return [
            bar,
            f'<div class="ohio-buttons">{choosers}</div>',
            panels.note(" ".join(graded.notes)),
        ]

    def html(self, place: Place, error: str = "") -> str:
        graded, (seat, deal, _) = self.graded, place
        round, scene, decision = self._at(place)
        verdict, beside = graded.verdict(graded.rounds[deal], seat), []
        if decision:
            made = decision.move.value
            beside.append(panels.options_panel("Options here", decision.advice, scene, made))
        places = [_named(seat, deal, each.step) for each in verdict.decisions]
        beside.append(panels.verdict_panel(verdict, places, _named(*place)))
        below = [chances_chart(graded, seat, round)]
        if worst := self._costliest(seat):
            places = [_named(seat, graded.rounds.index(where), d.step) for where, d in worst]
            table = panels.grades_table([each for _, each in worst], places)
            below.append(panels.section("Costliest in the game", table))
        below += [panels.hands_panel(round, graded.labels), self._accuracy(seat)]
        felt = felt_of(scene, decision.advice if decision else None)
        return panels.page_of(felt, self._controls(place, round), beside, error, below)


class Viewer(Widget):
    """Steps through finished deals."""

    def __init__(self, graded: GradedGame) -> None:
        super().__init__()
        self._pages = Pages(graded, list(range(len(graded.labels))))
        self._place = self._pages.find(_named(graded.seats[0]))

    def act(self, action: str, value: Any) -> None:
        self._place = self._pages.find(value)

    def picture(self) -> tuple[str, str]:
        return self._pages.picture(self._place)

    def way_on(self) -> str:
        return "Run the cell again to step through the game."

    def draw(self, is_stored: bool = False) -> Page:
        return Page(self._pages.html(self._place, self.error), "review", self._place[2])


def save_page(graded: GradedGame, path: PathSource) -> Path:
    """Write every page of the graded seats into one file, with the script that turns them."""
    if user_path(path).suffix.lower() != ".html":
        raise InputError(f"A review is saved as a page, which must end in .html, unlike {path}.")
    target, pages = checked_target(path), Pages(graded, graded.seats)
    deals = [(seat, deal) for seat in graded.seats for deal in range(len(graded.rounds))]
    names = {_named(*place): _named(*place) for each in deals for place in (each[:1], each)}
    names["start"] = _named(graded.seats[0])
    short = {name: _named(*pages.find(place)) for name, place in names.items()}
    pieces: dict[str, int] = {}
    stored = {}
    with progress_bar(len(deals), "rounds drawn") as report:
        for done, (seat, deal) in enumerate(deals, 1):
            for step in range(len(graded.rounds[deal].moves) + 1):
                parts = re.split(
                    r"(?=<(?:g |tr|section|select|button))", pages.html((seat, deal, step))
                )
                stored[_named(seat, deal, step)] = [
                    pieces.setdefault(p, len(pieces)) for p in parts
                ]
            report(done)
    data = json.dumps(
        {"pieces": list(pieces), "pages": stored, "short": short},
        ensure_ascii=False,
        separators=(",", ":"),
    )
    data = data.replace("</", "<\\/")  # so that nothing in it can end the script
    title = f"A review for {', '.join(graded.labels[seat] for seat in graded.seats)}"
    first = pages.html(pages.find(names["start"]))  # for a viewer that runs no scripts
    return write_page(
        target,
        title,
        f"<style>{STYLE}</style><h1>{escape(title)}</h1>"
        f'<div id="review"><div class="ohio-lab">{first}</div></div>'
        f'<script type="application/json" id="pages">{data}</script>'
        f'<script type="module">{SCRIPT}{PLAYER}</script>',
    )
