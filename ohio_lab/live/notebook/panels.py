"""The HTML beside the felt: buttons, hints, grades and the score sheet."""

import re
from collections.abc import Iterable, Sequence
from html import escape

from ohio_lab.analysis.options import Option
from ohio_lab.cards.notation import SYMBOLS, show
from ohio_lab.live.coach import DECISION_COLUMNS, GRADES_NOTE, Decision, Verdict
from ohio_lab.live.look import Scene, Sheet, look_of
from ohio_lab.live.players import shortened
from ohio_lab.stats.display import Summary
from ohio_lab.store.replay import Round

MOST_ACROSS = 5  # names that fit side by side on the score sheet
LONGEST_LABEL = 18  # columns of a name in a table


def button(action: str, label: str, keys: str = "", enabled: bool = True, kind: str = "") -> str:
    """`keys` are those that press it, as JavaScript names them."""
    tip = f' title="Key: {keys.split()[0].removeprefix("Arrow")}"' if keys else ""
    return (
        f'<button type="button" class="{kind}" data-action="{action}" data-keys="{keys}"'
        f"{tip}{'' if enabled else ' disabled'}>{escape(label)}</button>"
    )


def chooser(action: str, title: str, labels: Sequence[str], chosen: int) -> str:
    options = (
        f'<option value="{number}"{" selected" if number == chosen else ""}>'
        f"{escape(label)}</option>"
        for number, label in enumerate(labels)
    )
    return f'<select data-choose="{action}" aria-label="{title}">{"".join(options)}</select>'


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
    kind = "ohio-sheet ohio-crowded" if len(sheet.labels) > MOST_ACROSS else "ohio-sheet"
    labels = [shortened(label, LONGEST_LABEL) for label in sheet.labels]
    return section("Score sheet", _table(kind, ["", *labels], rows), note(sheet.key))


def options_panel(
    heading: str, options: list[Option], scene: Scene, made: int | None = None
) -> str:
    rows, is_bid = [], scene.is_bidding
    for option in sorted(options, key=lambda option: (not option.best, -option.expected_score)):
        name = str(option.move) if is_bid else _card(option.move)
        if option.best:
            name += " ★"
        if option.move == made:
            name += " <small>chosen</small>"
        bar = f'<span class="ohio-bar" style="--share:{option.chance:.0%}"></span>'
        points = f"{option.expected_score:.1f}"
        if option.score_high - option.score_low > 1e-9:
            points += f" <small>({option.score_low:.1f} to {option.score_high:.1f})</small>"
        cells = [name, f"{bar}{option.chance:.0%}", points]
        rows.append(_row(cells, 'class="ohio-marked"' if option.best else ""))
    columns = [
        {"bid": "Bid", "give": "Gift"}.get(scene.verb, "Card"),
        f"Chance to {scene.aim}",
        "Expected points",
    ]
    return section(heading, _table("ohio-options", columns, rows))


def _grade_cells(decision: Decision) -> list[str]:
    when, chose, best, loss, grade = decision.cells()
    if not decision.move.is_bid:
        chose, best = _card(decision.move.value), best and _card(decision.best)
    figure, _, interval = loss.partition(" ")
    badge = f'<span class="ohio-grade ohio-{grade}">{grade}</span>'
    return [when, chose, best, f"{figure} <small>{interval}</small>", badge]


def verdict_panel(verdict: Verdict, step: int | None = None) -> str:
    """With `step`, its row is marked, and a click on any row goes to that move."""
    rows = []
    for decision in verdict.decisions:
        link = "" if step is None else f'data-action="seek" data-value="{decision.step}"'
        marked = ' class="ohio-marked"' if decision.step == step else ""
        rows.append(_row(_grade_cells(decision), link + marked))
    table = _table("ohio-grades", DECISION_COLUMNS, rows) + note(GRADES_NOTE) if rows else ""
    return section("Coach", f"<p>{escape(verdict.headline)}</p>", table)


def costliest_panel(decisions: Sequence[Decision]) -> str:
    """List a game's worst decisions. A click on one goes there."""
    if not decisions:
        return ""
    rows = (
        _row(_grade_cells(decision), f'data-action="costly" data-value="{rank}"')
        for rank, decision in enumerate(decisions)
    )
    return section("Costliest in the game", _table("ohio-grades", DECISION_COLUMNS, rows))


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
    rows, in_order = [], look_of(round).in_order
    for seat, dealt in enumerate(round.deal.hands):
        held = round.hand_of(seat)
        cards = " ".join(_card(card, not held >> card & 1) for card in in_order(dealt | held))
        rows.append(_row([escape(shortened(labels[seat], LONGEST_LABEL)), cards]))
    return section("Hands", _table("ohio-hands", [], rows))


def page_of(felt: str, under: Sequence[str], beside: Sequence[str], error: str) -> str:
    alert = f'<div class="ohio-error" role="alert">{escape(error)}</div>' if error else ""
    return (
        f'<div class="ohio-main">{felt}{alert}{"".join(under)}</div>'
        f'<div class="ohio-side">{"".join(beside)}</div>'
    )


def bar_of(news: str, prompt: str, *controls: str) -> str:
    return (
        f'<div class="ohio-controls"><div class="ohio-status"><small>{escape(news)}</small>'
        f'<b>{escape(prompt)}</b></div><div class="ohio-buttons">{"".join(controls)}</div></div>'
    )
