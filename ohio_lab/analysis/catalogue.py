"""Studies by name: played afresh, read from the shipped tables, or set side by side by table."""

import inspect
import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from ohio_lab.analysis.compare import Comparison
from ohio_lab.analysis.duplicate import MIXED, TABLES, FieldSource, read_table
from ohio_lab.analysis.simulate import load
from ohio_lab.analysis.study import Layout, Study, chart_by
from ohio_lab.analysis.topic import SKILL, CountedTopic, Setup, studies_of
from ohio_lab.base.errors import InputError, seed_or_fresh
from ohio_lab.base.files import shipped_folder
from ohio_lab.base.text import choose, read_text
from ohio_lab.bots.naming import BotSource
from ohio_lab.core.game import game_of
from ohio_lab.core.game import games as all_games
from ohio_lab.core.presets import RulesSource, game_rules
from ohio_lab.engine.workers import checked_games
from ohio_lab.render.chart import FEWEST, Chart, Panels
from ohio_lab.render.result import CASES, Column
from ohio_lab.stats.intervals import Estimate, with_ends

INDEX, MAX_INDEX_BYTES = "index.json", 1_000_000
SHARED_TOPICS = {"skill": SKILL}


def all_topics() -> dict[str, Any]:
    """Return the topics of every game, by name."""
    return {
        k: v for game in all_games().values() for k, v in studies_of(game).topics.items()
    } | SHARED_TOPICS


def study(
    topic: str,
    *,
    rules: RulesSource = "ohio",
    bot: BotSource = "expert",
    opponents: FieldSource | None = None,
    field: FieldSource | None = None,
    games: int | None = None,
    cards: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> Study:
    """Answer a question about `bot` by simulation.

    - `"bids"`: how often each bid is made, at each hand size.
    - `"calibration"`: whether `expert`'s bids are made as often as it predicts.
    - `"cards"`, `"trumps"`, `"shapes"`: what each card, trump length and suit shape is worth.
    - `"guide"`: a one-page bidding guide, and what bidding from it costs.
    - `"styles"`: the cost of bidding the likeliest number, or of shading bids up or down.
    - `"nils"`: which hands do better to bid nil at no trump.
    - `"rounds"`: where a game's points and variance come from.
    - `"leads"`: the chance of winning from each lead, after each round.
    - `"skill"`: how well each scoring system, or each half of Peskac, rewards the better player.

    `opponents`, also called `field`, fill the other seats: one bot, one for each seat from the
    left, or `"mixed"`. By default they are `bot` too, or for `"skill"` `counter`. Only the seats
    that hold `bot` are counted.
    """
    if opponents is not None and field is not None:
        raise InputError("opponents and field are the same thing, so give only one of them.")
    field = field if opponents is None else opponents
    name, house_rules = choose("topic", topic, all_topics()), game_rules(rules, cards)
    chosen = {**studies_of(game_of(house_rules)).topics, **SHARED_TOPICS}.get(name)
    if chosen is None:
        owner = next(game.name for game in all_games().values() if name in studies_of(game).topics)
        raise InputError(f"The study of {name} is for {owner.title()}, not for {house_rules.name}.")
    (own,), rivals = read_table([bot], chosen.field if field is None else field)
    games, seed = checked_games(chosen.games if games is None else games), seed_or_fresh(seed)
    return chosen.measure(Setup(house_rules, own, rivals, games, seed, threads, progress))


def table_folder(data: Path, field: str) -> Path:
    """Return the folder, within `data`, of the reference tables for one of `TABLES`."""
    return data if field == TABLES[0] else data / field


def reference(topic: str, *, field: str = "expert") -> Any:
    """Open a shipped `Study` of `expert`, or for `"peskac"` a whole run.

    `field` says who was in the other seats: `"expert"`, `"counter"` or `"mixed"`.
    """
    folder = table_folder(shipped_folder("data"), choose("reference field", field, TABLES))
    runs = [game.name for game in all_games().values() if studies_of(game).has_reference_run]
    studies = [name for name, found in all_topics().items() if isinstance(found, CountedTopic)]
    name = choose("reference table", topic, [*studies, *runs])
    return load(folder / name) if name in runs else read_study(folder, name)


def read_study(folder: Path, name: str) -> Study:
    """Read a study that `analysis.rebuild` has written."""
    index = json.loads(read_text(folder / INDEX, MAX_INDEX_BYTES))["studies"]
    table = pd.read_csv(folder / f"{name}.csv", dtype={"rank": str, "shape": str})
    topic = all_topics()[name]
    return topic.kind(table=table, _layout=topic.layout, **index[name])


FIELD = Column("field", "In the other seats")
MOST_BARS = 15  # for each table, in one chart
MIXED_NOTE = f"A mixed table has {', '.join(MIXED)} in turn."


def at_tables(
    question: Callable[..., Any], *arguments: Any, fields: Iterable[FieldSource] = TABLES,
    **options: Any,
) -> Study:  # fmt: skip
    """Ask the same question against several fields, and return the answers as one study.

    `question` is `compare`, `hands`, `study`, `sweep`, `tournament` or `reference`, and is given
    the other arguments. By default the fields are `expert`s, `counter`s and a mixed one.

    >>> at_tables(study, "trumps", bot="counter", fields=["novice", "random"], games=9).field
    'novice; random'
    """
    if not callable(question) or options.keys() & {"field", "opponents"}:
        raise InputError('Write at_tables(ol.study, "bids"), with any fields=[...] as a list.')
    parameters = inspect.signature(question).parameters
    word = "opponents" if "opponents" in parameters else "field"
    if "seed" in parameters:  # so that each table has the same cards
        options["seed"] = seed_or_fresh(options.get("seed"))
    answers: dict[str, Study] = {}
    for field in [fields] if isinstance(fields, str) else fields:
        answer = _as_study(question(*arguments, **{word: field}, **options))
        answers[field if isinstance(field, str) else answer.field] = answer
        if answer.partial:
            break
    if not answers:
        raise InputError("fields must name at least one field.")
    return _together(answers)


def _as_study(answer: Any) -> Study:
    if isinstance(answer, Study):
        return answer
    if not isinstance(answer, Comparison):
        raise InputError("Only studies and comparisons can be shown side by side.")
    wins = Column("win_difference", "Difference in games won", "+.1%")
    points = Column("difference", "Difference in points a game", "+.1f")
    row = {"n": answer.games} | with_ends(points.name, Estimate(answer.difference, *answer.ci))
    row |= with_ends(wins.name, Estimate(answer.win_difference, *answer.win_ci))
    layout = Layout(" less ".join(answer.bots), (wins, points), wins, chart_by(FIELD))
    facts: dict[str, Any] = {"field": answer.field, "partial": answer.partial}
    return Study(pd.DataFrame([row]), answer.note, answer.seed, layout, **facts)


def _together(answers: dict[str, Study]) -> Study:
    """Stack the tables, with the rows that answer the same thing next to each other."""
    *_, last = answers.values()
    table = pd.concat([part.table for part in answers.values()], keys=answers, names=["field"])
    table = table.reset_index(0).reset_index(drop=True)
    own = last._layout
    keys = [c for c in own.columns if not c.style and c.name not in ("n", own.measure.name)]
    if found := _row_key(table, keys) or keys:
        rows = table.groupby([key.name for key in found], sort=False).ngroup()
        table = table.iloc[rows.argsort(kind="stable")].reset_index(drop=True)

    def chart(study: Study, measure: Column) -> Chart:
        table = study.table
        if not keys:
            return chart_by(FIELD)(study, measure)
        for key in _row_key(table, keys):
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
    note = last.note
    for whom in (f"against {last.field}", "in every seat"):
        note = note.replace(whom, "at each table")
    return Study(table, note, last.seed, layout, field="; ".join(answers), partial=last.partial)


def _row_key(table: pd.DataFrame, keys: list[Column]) -> list[Column]:
    """Return the first key that tells each field's rows apart by itself, in a list, or none."""
    return [key for key in keys if not table.duplicated(["field", key.name]).any()][:1]
