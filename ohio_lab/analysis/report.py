"""A run's report: one page that needs nothing else, and its charts as files."""

from base64 import b64encode
from collections.abc import Callable, Mapping
from itertools import cycle
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np
from jinja2 import Environment, PackageLoader
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from pandas.api.types import is_list_like

from ohio_lab.base.files import replacing, writing
from ohio_lab.model.rules import describe
from ohio_lab.stats import charts as style
from ohio_lab.stats.charts import framed, save_chart
from ohio_lab.stats.display import counted
from ohio_lab.stats.intervals import binomial_interval
from ohio_lab.store.folder import note_charts
from ohio_lab.store.plan import BotNote

if TYPE_CHECKING:
    from ohio_lab.analysis.run import Run


def _is_as_named(bot: BotNote) -> bool:
    """A name already shows the parameters that were changed."""
    return bot.name.partition("(")[0] == bot.origin.partition("(")[0]


def write_report(run: "Run", folder: Path) -> Path:
    """Write `report.html` and `charts/` in a folder, and return the page."""
    page, charts = folder / "report.html", []
    with writing(folder):
        (folder / "charts").mkdir(parents=True, exist_ok=True)
        note_charts(folder, drawn := run.plot._for_report())
        for name, (caption, draw) in drawn.items():
            path, is_wide = folder / "charts" / f"{name}.png", name in run.plot._heat_maps
            save_chart(draw, path, is_narrow=not is_wide)
            png = b64encode(path.read_bytes()).decode()
            charts.append({"caption": caption, "png": png, "is_wide": is_wide})
        settings = describe(run.rules) | {
            f"Seat {seat}": bot.name if _is_as_named(bot) else f"{bot.name}: {bot.origin}"
            for seat, bot in enumerate(run._plan.bots)
        }
        settings |= {"Seed": str(run.seed), "Made by": f"Ohio Lab {run.version}"}
        templates = Environment(loader=PackageLoader(__package__, "."), autoescape=True)
        text = templates.get_template("report.html.jinja").render(
            scoreboard=run._summary(), details=run._details(), charts=charts, settings=settings
        )
        with replacing(page) as unfinished:
            unfinished.write_text(text, encoding="utf-8")
    return page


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

    def _for_report(self) -> dict[str, tuple[str, Callable[[Axes], Axes]]]:
        """Return each chart of the report by name, with its caption."""
        caption = "Where the curves overlap, the weaker bot can win a game."
        return {"final_scores": (caption, self.final_scores)}


def _edges(scores: np.ndarray) -> np.ndarray:
    """Make each bar span the same number of possible scores, or some would look taller."""
    step = np.diff(scores).min() if len(scores) > 1 else 1.0
    width = step * np.ceil((np.ptp(scores) + step) / step / HISTOGRAM_BARS)
    return np.arange(scores[0] - step / 2, scores[-1] + width, width)
