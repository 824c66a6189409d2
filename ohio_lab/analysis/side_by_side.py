"""One question asked at several tables, since a finding among `expert`s may fail elsewhere."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import replace

import pandas as pd

from ohio_lab.analysis.compare import Comparison
from ohio_lab.analysis.duplicate import AT_EACH_TABLE, MIXED, TABLES, FieldSource, read_table
from ohio_lab.analysis.study import Layout, Study, chart_by
from ohio_lab.base.errors import InputError, seed_or_fresh
from ohio_lab.engine.interrupts import stop_with_result
from ohio_lab.render.chart import FEWEST, Chart, Panels
from ohio_lab.render.result import CASES, Column
from ohio_lab.stats.intervals import Estimate, with_ends

FIELD = Column("field", "In the other seats")
MOST_BARS = 15  # for each table, in one chart
MIXED_NOTE = f"A mixed table has {', '.join(MIXED)} in turn."


def at_tables(
    question: Callable[..., object], *arguments: object, fields: Iterable[FieldSource] = TABLES,
    seed: int | None = None, **options: object,
) -> Study:  # fmt: skip
    """Ask the same question against several fields, and return the answers as one study.

    `question` is `compare`, `hands`, `study`, `sweep`, `tournament` or `reference`, and is given
    the other arguments. By default the fields are `expert`s, `counter`s and a mixed one.

    >>> at_tables(ol.study, "trumps", bot="counter", fields=["novice", "random"], games=9).field
    'novice; random'
    """
    if not callable(question) or options.keys() & {"field", "opponents"}:
        raise InputError('Write at_tables(ol.study, "bids"), with any fields=[...] as a list.')
    parameters = inspect.signature(question).parameters
    word = "opponents" if "opponents" in parameters else "field"
    if "seed" in parameters or seed is not None:
        options["seed"] = seed_or_fresh(seed)  # so that each table has the same cards
    named = {_name_of(field): field for field in ([fields] if isinstance(fields, str) else fields)}
    if not named:
        raise InputError("fields must name at least one field.")
    answers: dict[str, Study] = {}
    try:
        for name, field in named.items():
            answers[name] = _as_study(question(*arguments, **{word: field}, **options))
    except KeyboardInterrupt:
        if not answers or not stop_with_result():
            raise
    return _together(answers, [name for name in named if name not in answers])


def _name_of(field: FieldSource) -> str:
    if isinstance(field, str):
        return field
    rivals = read_table([], field)[1]
    return rivals.name(len(rivals.bots) + 1)


def _as_study(answer: object) -> Study:
    if isinstance(answer, Study):
        return answer
    if not isinstance(answer, Comparison):
        raise InputError("Only studies and comparisons can be shown side by side.")
    wins = Column("win_difference", "Difference in games won", "+.1%")
    points = Column("difference", "Difference in points a game", "+.1f")
    row = {"n": answer.games} | with_ends(points.name, Estimate(answer.difference, *answer.ci))
    row |= with_ends(wins.name, Estimate(answer.win_difference, *answer.win_ci))
    layout = Layout(" compared with ".join(answer.bots), (wins, points), wins, chart_by(FIELD))
    return Study(
        pd.DataFrame([row]),
        answer._note(AT_EACH_TABLE),
        answer.seed,
        layout,
        partial=answer.partial,
    )


def _together(answers: dict[str, Study], unplayed: list[str]) -> Study:
    """Stack the tables, with the rows that answer the same thing next to each other."""
    first = next(iter(answers.values()))
    table = pd.concat([part.table for part in answers.values()], keys=answers, names=["field"])
    table = table.reset_index(0).reset_index(drop=True)
    own = first._layout
    keys = [c for c in own.columns if not c.style and c.name not in ("n", own.measure.name)]
    if found := _row_key(table, keys) or keys:
        rows = table.groupby([key.name for key in found], sort=False).ngroup()
        table = table.iloc[rows.argsort(kind="stable")].reset_index(drop=True)

    def chart(study: Study, measure: Column) -> Chart:
        table = study.table
        is_column = measure.name in table  # or else a chart of the study's own making
        if not keys:
            first_measure = next(column for column in own.columns if column.style)
            return chart_by(FIELD)(study, measure if is_column else first_measure)
        for key in _row_key(table, keys) if is_column else ():
            is_number = pd.api.types.is_numeric_dtype(table[key.name])
            if is_number or table[key.name].nunique() <= MOST_BARS:
                common = table[table.n >= FEWEST] if CASES in own.columns else table
                if is_number:  # each table keeps its colour, whichever has the first row
                    common = pd.concat([common[common.field == field] for field in answers])
                against = FIELD._replace(label="Against")
                return chart_by(key, against)(replace(study, table=common), measure)
        shown = [field for field in answers if field in set(table.field)] or list(answers)
        parts = {
            field: replace(answers[field], table=table[table.field == field]) for field in shown
        }
        charts = [
            replace(own.chart(part, measure), title=f"{study.title}: {field} table")
            for field, part in parts.items()
        ]
        return Panels(study.title, charts)

    explanation = f"{own.explanation} {MIXED_NOTE}" if "mixed" in answers else own.explanation
    columns = (*keys, FIELD, *(column for column in own.columns if column not in keys))
    layout = Layout(own.title, columns, own.measure, chart, explanation.strip())
    gaps = [f"The {name} table was cut short." for name, part in answers.items() if part.partial]
    gaps += [f"The {name} table was not played." for name in unplayed]
    note = (first.general_note or first.note) + (" (partial)" if gaps and not first.partial else "")
    return Study(
        table, " ".join([f"{note}.", *gaps]).removesuffix("."), first.seed, layout,
        field="; ".join(answers), partial=bool(gaps), subject=first.subject,
    )  # fmt: skip


def _row_key(table: pd.DataFrame, keys: list[Column]) -> list[Column]:
    """Return the first key that tells each field's rows apart by itself, in a list, or none."""
    return [key for key in keys if not table.duplicated(["field", key.name]).any()][:1]
