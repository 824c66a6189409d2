"""A run's report: one page that needs nothing else, and its charts as files."""

from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from html import escape
from itertools import cycle
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from pandas.api.types import is_list_like

from ohio_lab.base.files import writing
from ohio_lab.render import charts as style
from ohio_lab.render.charts import framed, save_chart
from ohio_lab.render.page import table_html, write_page
from ohio_lab.render.result import Summary, counted
from ohio_lab.stats.intervals import binomial_interval
from ohio_lab.store.folder import note_charts
from ohio_lab.store.plan import BotNote

if TYPE_CHECKING:
    from ohio_lab.analysis.run import Run


def _is_as_named(bot: BotNote) -> bool:
    """A name already shows the parameters that were changed."""
    return bot.name.partition("(")[0] == bot.origin.partition("(")[0]


Charts = dict[str, tuple[str, Callable[[Axes], Axes]]]  # by name, each with its caption


def table_section(table: Summary | None) -> str:
    """Return a table under its heading, or nothing if it has no rows."""
    if not table or not table.rows:
        return ""
    note = f'<p class="note">{escape(table.note)}</p>\n' if table.note else ""
    return f"<h2>{escape(table.heading)}</h2>\n{table_html(table)}{note}"


def list_section(heading: str, sentences: Sequence[str]) -> str:
    items = "".join(f"<li>{escape(sentence)}</li>\n" for sentence in sentences)
    return f"<h2>{escape(heading)}</h2>\n<ul>\n{items}</ul>\n" if items else ""


def settings_section(settings: Mapping[str, str]) -> str:
    rows = (f"<tr><th>{escape(k)}</th><td>{escape(v)}</td></tr>\n" for k, v in settings.items())
    return f"<h2>Settings</h2>\n<table>\n{''.join(rows)}</table>\n"


def charts_section(folder: Path, charts: Charts, wide: Sequence[str] = ()) -> str:
    """Write the charts to `charts/` in a folder, and return them as pictures within a page."""
    with writing(folder):
        (folder / "charts").mkdir(parents=True, exist_ok=True)
        note_charts(folder, charts)
    figures = ""
    for name, (caption, draw) in charts.items():
        save_chart(draw, path := folder / "charts" / f"{name}.png", is_narrow=name not in wide)
        source = f"data:image/png;base64,{b64encode(path.read_bytes()).decode()}"
        figures += (
            ('<figure class="wide">' if name in wide else "<figure>")
            + f'<div class="scroll"><img alt="{escape(caption)}" src="{source}"></div>'
            + f"<figcaption>{escape(caption)}</figcaption></figure>\n"
        )
    return f'<h2>Charts</h2>\n<div class="charts">\n{figures}</div>\n'


def write_report(run: "Run", folder: Path) -> Path:
    """Write `report.html` and `charts/` in a folder, and return the page."""
    settings = run.rules.describe() | {
        f"Seat {seat}": bot.name if _is_as_named(bot) else f"{bot.name}: {bot.origin}"
        for seat, bot in enumerate(run._plan.bots)
    }
    settings |= {"Seed": str(run.seed), "Made by": f"Ohio Lab {run.version}"}
    board = run._summary()
    body = [
        f"<h1>Ohio Lab report</h1>\n<p>{escape(board.heading)}. {escape(board.note)} "
        "The figures describe these bots, and would differ with others.</p>\n",
        table_section(board._replace(heading="Scoreboard", note="")),
        table_section(run._details()),
        charts_section(folder, run.plot._for_report(), run.plot._heat_maps),
        settings_section(settings),
    ]
    return write_page(folder / "report.html", board.heading, "".join(body))


HISTOGRAM_BARS = 40


class RunCharts:
    """`run.plot`, with the chart that every game has."""

    _heat_maps: tuple[str, ...] = ()  # too fine to shrink to a phone's width
    _filter_words: Mapping[str, str] = MappingProxyType({"bot": "{}", "seat": "seat {}"})

    def __init__(self, run: Any) -> None:
        self._run = run

    def _note(self, where: dict[str, Any], *sentences: str) -> str:
        """Say which deals a chart shows, and then how to read it."""
        kept = []
        for key, wanted in where.items():
            if wanted is not None:
                values = wanted if is_list_like(wanted) else [wanted]
                words = " or ".join(str(getattr(value, "name", value)) for value in values)
                kept.append(self._filter_words.get(key, f"{key} {{}}").format(words))
        deals = counted(self._run.deals, "deal")
        source = f"For {', '.join(kept)}, out of {deals}" if kept else f"From {deals}"
        return " ".join(f"{sentence}." for sentence in (source, *sentences))

    def final_scores(self, ax: Axes | None = None) -> Axes:
        """The spread of each bot's score at the end of a game."""
        games = counted(self._run.games, "game")
        note = f"From {games}. Dashes mark the averages, and shading the margin for luck (95%)."
        ax = framed(ax, "The spread of final scores", "Points in a game", "Share of games", note)
        finals = self._run.final_scores()
        edges, handles = _edges(np.unique(finals.score)), []
        bots = dict(list(finals.groupby("bot", sort=False)))
        for rows, colour in zip(bots.values(), cycle(style.COLOURS), strict=False):
            share = np.histogram(rows.score, edges, weights=rows.n)[0] / rows.n.sum()
            low, high = binomial_interval(share, self._run.games)
            ax.stairs(high, edges, baseline=low, fill=True, color=colour, alpha=0.2)
            handles.append(ax.stairs(share, edges, color=colour, linewidth=1.6))
            ax.axvline(np.average(rows.score, weights=rows.n), color=colour, ls="--", linewidth=1)
        ax.yaxis.set_major_formatter(PercentFormatter(1))
        style.legend(ax, handles, list(bots))
        return ax

    def _for_report(self) -> Charts:
        """Return each chart of the report by name, with its caption."""
        caption = "Where the curves overlap, the weaker bot can win a game."
        return {"final_scores": (caption, self.final_scores)}


def _edges(scores: np.ndarray) -> np.ndarray:
    """Make each bar span the same number of possible scores, or some would look taller."""
    step = np.diff(scores).min() if len(scores) > 1 else 1.0
    width = step * np.ceil((np.ptp(scores) + step) / step / HISTOGRAM_BARS)
    return np.arange(scores[0] - step / 2, scores[-1] + width, width)
