"""A result as a terminal shows it."""

from collections.abc import Iterator

from rich.cells import cell_len

from ohio_lab.base.text import printable
from ohio_lab.cards.notation import show
from ohio_lab.render.result import CardShares, Result, ResultTable, in_words


def as_text(result: Result) -> str:
    blocks = (block for part in result.finished().parts() for block in _blocks(part))
    return "\n\n".join("\n".join(map(printable, lines)) for lines in blocks if lines)


def _blocks(result: Result) -> Iterator[list[str]]:
    yield [line for line in (result.heading, result.lead) if line]
    if result.cards:
        yield _card_lines(result.cards)
    yield from ([paragraph] for paragraph in result.paragraphs)
    yield list(result.bullets)
    if result.table:
        yield _table_lines(result.table)
    yield list(result.notes)


def _card_lines(cards: CardShares) -> list[str]:
    rows = {
        "Card": map(show, cards.shares),
        cards.label: map("{:.0%}".format, cards.shares.values()),
    }
    width = max(map(len, rows))
    return [f"{name:{width}} " + "".join(f"{c:>5}" for c in cells) for name, cells in rows.items()]


def _table_lines(table: ResultTable) -> list[str]:
    rows = [[in_words(entry) for entry in row] for row in (table.headings, *table.rows) if row]
    for column, cells in enumerate(zip(*rows, strict=True)):
        width, is_numeric = max(map(cell_len, cells)), table.is_numeric(column)
        for row, cell in zip(rows, cells, strict=True):
            gap = " " * (width - cell_len(cell))
            row[column] = gap + cell if is_numeric else cell + gap
    if table.best_row is not None:
        rows[table.best_row - len(table.rows)].append("← best")
    return ["   ".join(row).rstrip() for row in rows]
