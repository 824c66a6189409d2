"""The HTML beside the felt: buttons, hints, grades and the score sheet."""

import re
from collections.abc import Iterable, Mapping, Sequence
from html import escape

from ohio_lab.analysis.advice import Advice
from ohio_lab.cards.notation import SYMBOLS, show
from ohio_lab.core.round import Round
from ohio_lab.live.coach import DECISION_COLUMNS, MARGIN, WIN, Decision, Verdict, key_to, measure_of
from ohio_lab.live.players import shortened
from ohio_lab.live.presenter import Scene, Sheet, percent, presenter_of
from ohio_lab.render.result import Summary, with_interval

MOST_ACROSS = 5  # names that fit side by side on the score sheet
LONGEST_LABEL = 18  # columns of a name in a table


def button(
    action: str, label: str, keys: str = "", enabled: bool = True, kind: str = "", value: str = ""
) -> str:
    """`keys` are those that press it, as JavaScript names them."""
    tip = f' title="Key: {keys.split()[0].removeprefix("Arrow")}"' if keys else ""
    return (
        f'<button type="button" class="{kind}" data-action="{action}" data-value="{value}" '
        f'data-keys="{keys}"{tip}{"" if enabled else " disabled"}>{escape(label)}</button>'
    )


def chooser(title: str, labels: Mapping[str, str], chosen: str) -> str:
    """`labels` are by the place in a review that each leads to."""
    options = (
        f'<option value="{place}"{" selected" if place == chosen else ""}>{escape(label)}</option>'
        for place, label in labels.items()
    )
    return f'<select aria-label="{title}">{"".join(options)}</select>'


def note(words: str) -> str:
    return f'<p class="ohio-note">{escape(words)}</p>' if words else ""


def section(heading: str, *content: str) -> str:
    return f'<section><div class="ohio-heading">{escape(heading)}</div>{"".join(content)}</section>'


def _row(cells: Iterable[str], attributes: str = "") -> str:
    return f"<tr {attributes}>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"


def _table(kind: str, columns: Sequence[str], rows: Iterable[str]) -> str:
    head = "".join(f"<th><span>{escape(column)}</span></th>" for column in columns)
    return (
        f'<div class="ohio-scroll"><table class="{kind}"><thead><tr>{head}</tr></thead>'
        f"<tbody>{''.join(rows)}</tbody></table></div>"
    )


def _as_text(words: str) -> str:
    """Escape words, and mark each suit in them as not an emoji."""
    return re.sub(f"[{SYMBOLS}]", "\\g<0>\ufe0e", escape(words))


def _card(card: int, is_gone: bool = False) -> str:
    ink, gone = "ohio-red" if card >> 4 in (1, 2) else "", "ohio-gone" if is_gone else ""
    return f'<span class="{ink} {gone}">{_as_text(show(card))}</span>'


def sheet_panel(sheet: Sheet) -> str:
    rows = [
        _row(
            [round]
            + [
                f"<small>{_as_text(mark.detail)}</small> "
                f'<span class="ohio-{mark.standing}">{mark.points}</span>'
                for mark in marks
            ]
        )
        for round, marks in sheet.rows
    ]
    rows.append(_row(["Total", *map(str, sheet.totals)], 'class="ohio-total"'))
    if sheet.chances:
        rows.append(
            _row(["To win", *(escape(percent(c)) for c in sheet.chances)], 'class="ohio-chances"')
        )
    kind = "ohio-sheet ohio-crowded" if len(sheet.labels) > MOST_ACROSS else "ohio-sheet"
    labels = [shortened(label, LONGEST_LABEL) for label in sheet.labels]
    return section("Score sheet", _table(kind, ["", *labels], rows), note(sheet.key))


def options_panel(heading: str, advice: Advice, scene: Scene, made: int | None = None) -> str:
    """List the options, best first. The last column is what the coach goes by."""
    measure, rows = measure_of(advice), []
    columns = [{"bid": "Bid", "give": "Gift"}.get(scene.verb, "Card"), f"Chance to {scene.aim}"]
    columns += {WIN: ["Points", "Wins the game"], MARGIN: ["Points", "Margin"]}.get(
        measure, ["Points"]
    )
    for option in sorted(advice._options, key=lambda o: (not o.best, measure.loss_of(o))):
        name = str(option.move) if scene.is_bidding else _card(option.move)
        if option.best:
            name += " ★"
        if option.move == made:
            name += " <small>chosen</small>"
        bar = f'<span class="ohio-bar" style="--share:{option.chance:.0%}"></span>'
        points = (option.expected_score, option.score_low, option.score_high)
        figures = {
            WIN: [
                f"{points[0]:.1f}",
                with_interval(option.win, option.win_low, option.win_high, ".1%"),
            ],
            MARGIN: [
                f"{points[0]:.1f}",
                with_interval(option.margin, option.margin_low, option.margin_high, "+.1f"),
            ],
        }.get(measure, [with_interval(*points)])
        cells = [name, f"{bar}{option.chance:.0%}", *map(_figure, figures)]
        rows.append(_row(cells, 'class="ohio-marked"' if option.best else ""))
    tags = "On each card: how often it takes a trick. " if advice._trick_chances else ""
    assumed = advice.opponents if made is None else ""  # or else the grades beside it say so
    table = _table("ohio-options", columns, rows)
    return section(heading, _reasons(advice._why(made)), table, note(tags + assumed))


def _reasons(lines: Sequence[str]) -> str:
    paragraphs = "".join(f"<p>{_as_text(line)}</p>" for line in lines)
    return paragraphs and f'<div class="ohio-why">{paragraphs}</div>'


def _figure(words: str) -> str:
    figure, _, interval = words.partition(" ")
    return f"{figure} <small>{interval}</small>"


def _grade_cells(decision: Decision) -> list[str]:
    when, chose, best, loss, grade = decision.cells()
    if not decision.move.is_bid:
        chose, best = _card(decision.move.value), best and _card(decision.best)
    badge = f'<span class="ohio-grade ohio-{grade}">{grade}</span>'
    return [when, chose, best, _figure(loss), badge]


def grades_table(decisions: Sequence[Decision], places: Sequence[str] = (), here: str = "") -> str:
    """In a review, a click on a row goes to its place, and the row for `here` is marked."""
    links = [f'data-action="seek" data-value="{place}"' for place in places] or [""] * len(
        decisions
    )
    marks = [' class="ohio-marked"' if here and f'"{here}"' in link else "" for link in links]
    rows = map(_row, map(_grade_cells, decisions), map(str.__add__, links, marks))
    return _table("ohio-grades", DECISION_COLUMNS, rows) if decisions else ""


def verdict_panel(verdict: Verdict, places: Sequence[str] = (), here: str = "") -> str:
    table = grades_table(verdict.decisions, places, here)
    headline = f"<p>{_as_text(verdict.headline)}</p>"
    why = "" if places else _reasons(verdict.why)  # a review gives each reason at its own step
    return section("Coach", headline, table, why, note(key_to(verdict.decisions)))


def gifts_panel(gifts: Sequence[str]) -> str:
    if not gifts:
        return ""
    lines = "".join(f"<div>{_as_text(gift)}</div>" for gift in gifts)
    return section("Gifts, latest first", f'<div class="ohio-gifts">{lines}</div>')


def summary_panel(summary: Summary) -> str:
    rows = (_row(map(escape, cells)) for cells in summary.rows)
    return section(
        summary.heading, _table("ohio-summary", summary.columns, rows), note(summary.note)
    )


def hands_panel(round: Round, labels: list[str]) -> str:
    """Every hand face up, so only for a deal that has been played out."""
    rows, in_order = [], presenter_of(round).in_order
    for seat, dealt in enumerate(round.deal.hands):
        held = round.hand_of(seat)
        cards = " ".join(_card(card, not held >> card & 1) for card in in_order(dealt | held))
        rows.append(_row([escape(shortened(labels[seat], LONGEST_LABEL)), cards]))
    return section("Hands", _table("ohio-hands", [], rows))


def page_of(
    felt: str, under: Sequence[str], beside: Sequence[str], error: str, below: Sequence[str] = ()
) -> str:
    alert = f'<div class="ohio-error" role="alert">{escape(error)}</div>' if error else ""
    return (
        f'<div class="ohio-main">{felt}{alert}{"".join(under)}</div>'
        f'<div class="ohio-side">{"".join(beside)}</div>'
        f'<div class="ohio-below">{"".join(below)}</div>'
    )


def bar_of(news: str, prompt: str, *controls: str) -> str:
    return (
        f'<div class="ohio-controls"><div class="ohio-status"><small>{escape(news)}</small>'
        f'<b>{escape(prompt)}</b></div><div class="ohio-buttons">{"".join(controls)}</div></div>'
    )
