"""The chart that a run of any game has, and what a game's own charts start from."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar, Protocol

import numpy as np

from ohio_lab.base.text import plain
from ohio_lab.bots.bot import Bot
from ohio_lab.core.game import Part
from ohio_lab.render.chart import Chart, Histogram
from ohio_lab.render.result import Column, counted
from ohio_lab.render.showing import Plot
from ohio_lab.stats.intervals import binomial_interval
from ohio_lab.stats.tables import as_list, grid

if TYPE_CHECKING:
    import pandas as pd

HISTOGRAM_BARS = 40
BY_BOT = Column("bot", "")
PURPOSES = {"win": " playing to win", "points": " playing for points"}


def playing(bot: Bot, name: str | None = None) -> str:
    """Name a bot and, if it has a choice of goals, what it plays for."""
    return (name or bot.name) + PURPOSES.get(plain(bot.parameters.get("goal")), "")


class Scored(Protocol):
    games: int
    deals: int

    def final_scores(self) -> pd.DataFrame: ...


class RunCharts(Part):
    """`run.plot`. A chart takes an optional Axes, `title` and `labels`, and returns the Axes."""

    home = "analysis.charts"

    _filter_words: ClassVar[Mapping[str, str]] = {"bot": "{}", "seat": "seat {}"}

    def __init__(self, run: Scored) -> None:
        self._run = run

    def _note(self, where: Mapping[str, object]) -> str:
        """Say which deals a chart shows."""
        kept = []
        for key, wanted in where.items():
            if wanted is not None:
                words = " or ".join(str(getattr(one, "name", one)) for one in as_list(wanted))
                kept.append(self._filter_words.get(key, f"{key} {{}}").format(words))
        deals = counted(self._run.deals, "deal")
        return f"For {', '.join(kept)}, out of {deals}." if kept else f"From {deals}."

    @Plot
    def final_scores(self) -> Chart:
        """The spread of each bot's score at the end of a game."""
        finals = self._run.final_scores()
        edges = _edges(np.unique(finals.score))
        bots = dict(list(finals.groupby("bot", sort=False)))
        shares = np.concatenate(
            [np.histogram(r.score, edges, weights=r.n)[0] / r.n.sum() for r in bots.values()]
        )
        low, high = binomial_interval(shares, self._run.games)
        table = grid(bot=list(bots), score=((edges[1:] + edges[:-1]) / 2).tolist())
        return Histogram(
            "The spread of final scores",
            table.assign(share=shares, low=low, high=high),
            Column("score", "Points in a game"),
            Column("share", "Share of games", ".1%"),
            note=f"From {counted(self._run.games, 'game')}.",
            group=BY_BOT,
            width=edges[1] - edges[0],
            means=[np.average(rows.score, weights=rows.n) for rows in bots.values()],
        )

    def _captions(self) -> dict[str, str]:
        """Return, by its name, the caption of each chart in the report."""
        return {"final_scores": "Where the curves overlap, the weaker bot can win a game."}

    def _reported(self, name: str) -> Chart:
        plot: Plot = getattr(self, name)
        return plot.chart()

    def _for_report(self) -> list[Chart]:
        captions = self._captions().items()
        return [replace(self._reported(name), name=name, caption=text) for name, text in captions]


def _edges(scores: np.ndarray) -> np.ndarray:
    """Make each bar span the same number of possible scores, or some would look taller."""
    step = np.diff(scores).min() if len(scores) > 1 else 1.0
    width = step * np.ceil((np.ptp(scores) + step) / step / HISTOGRAM_BARS)
    return np.arange(scores[0] - step / 2, scores[-1] + width, width)
