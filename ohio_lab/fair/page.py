"""What `fairness` found: a verdict in words, and then a table and a chart for each question."""

import math
from dataclasses import dataclass, replace

import pandas as pd
from scipy.special import ndtri

from ohio_lab.analysis.round_shares import ROUND, SWING_SHARE
from ohio_lab.base.text import choose
from ohio_lab.render.chart import Bars, Chart, Lines, Panels
from ohio_lab.render.result import (
    WINS,
    Column,
    Measurement,
    Result,
    ResultTable,
    TableEntry,
    counted,
    table_of,
)
from ohio_lab.render.showing import ChartedByMeasure
from ohio_lab.stats.intervals import FEWEST_GAMES, TAIL, Z
from ohio_lab.stats.series import LONGEST

NAME, LEGEND = Column("name", "Rules"), Column("name", "")
BETTER = Column("better_wins", "Better player wins", ".1%")
TO_SHOW = Column(
    "games_to_show", "Games to show it", ".0f",
    "Skill has shown once the better player has the highest total nine times in ten.",
)  # fmt: skip
SEAT = Column("seat", "Place in the first round (1 goes first)")
LATE_SWING = SWING_SHARE._replace(name="late_share", label="Swing in the last quarter")
COMEBACKS = Column("comeback_rate", "Leader at three quarters caught", ".1%")
OVERTURNED = Column("overturned_rate", "Last round changes the winner", ".1%")
SETTLED = Column("settled_rate", "Last round cannot matter", ".1%")
HABIT = Column("habit", "Habit")
GAIN = Column(
    "win_gain",
    "Change in games won",
    "+.1%",
    "A habit is set against honest bidding, on the same cards.",
)


@dataclass(frozen=True, repr=False, eq=False)
class Fairness(ChartedByMeasure):
    """`table` has a row for each set of rules. `seats`, `rounds` and `habits` have several each."""

    table: pd.DataFrame
    seats: pd.DataFrame
    rounds: pd.DataFrame
    habits: pd.DataFrame
    note: str
    seed: int
    partial: bool
    sheet_faults: list[str]  # what a score sheet's `left_out` and `problems` say
    _styles: tuple[Column, ...]

    @property
    def verdict(self) -> str:
        """Which rules reward skill most. Tables of different sizes are compared by their odds."""
        table = self.table
        if table.n.min() < FEWEST_GAMES:
            return "So few games cannot say how fair these rules are."
        odds, low, high = (
            table[name] / (1 - table[name]) * (table.players - 1)
            for name in (BETTER.name, "better_wins_low", "better_wins_high")
        )
        best, worst = table.loc[odds.idxmax()], table.loc[odds.idxmin()]
        if len(table) == 1:
            is_luck = best.better_wins_low <= 1 / best.players <= best.better_wins_high
            doubt = " These games cannot tell that from luck." * bool(is_luck)
            return f"Under {best['name']}, {_wins_against_luck(best)}.{doubt}"
        close = table.name[(high >= low[odds.idxmax()]) & (table.name != best["name"])]
        if len(close) == len(table) - 1:
            return (
                "These games cannot tell which rules reward skill most. "
                f"Under {best['name']}, {_wins_against_luck(best)}."
            )
        rivals = f" These games cannot tell it from {' or '.join(close)}." if len(close) else ""
        luck = "" if worst.players == best.players else f" against {1 / worst.players:.0%} by luck"
        return (
            f"Skill counts most under {best['name']}: {_wins_against_luck(best)}.{rivals} "
            f"It counts least under {worst['name']}, with {worst.better_wins:.0%}{luck}."
        )

    def findings(self) -> list[str]:
        """A few sentences on each set of rules."""
        rows = [row for _, row in self.table.iterrows() if row.n >= FEWEST_GAMES]
        parts = (_on_skill, self._on_seats, _on_endings, self._on_habits)
        return [
            f"{row['name']}: {' '.join(filter(None, (part(row) for part in parts)))}"
            for row in rows
        ]

    def _on_seats(self, row: pd.Series) -> str:
        seats, even = self.seats[self.seats.name == row["name"]], 1 / row.players
        gaps = seats.win_rate - even
        clear = gaps[_is_clear(gaps, seats.win_low - even, seats.win_high - even, len(self.seats))]
        if clear.empty:
            return "No seat is clearly favoured."
        seat = seats.loc[clear.abs().idxmax()]
        who = "The first dealer" if seat.deals_first else f"Seat {seat.seat} of the first round"
        side = "is favoured" if seat.win_rate > even else "is at a disadvantage"
        wins = f"wins {seat.win_rate:.1%} of games, where a fair share is {even:.1%}"
        return f"{who} {side}, and {wins}."

    def _on_habits(self, row: pd.Series) -> str:
        habits = self.habits[self.habits.name == row["name"]]
        if habits.empty:
            return ""
        gains = habits.win_gain
        is_clear = _is_clear(gains, habits.win_gain_low, habits.win_gain_high, len(habits))
        nils = f"Nils bring {row.nil_share:.0%} of the points. " * math.isfinite(row.nil_share)
        if (is_clear & (gains > 0)).any():
            best = habits.loc[gains[is_clear].idxmax()]
            more = counted(round(100 * best.win_gain), "more game")
            return f"{nils}One habit beats honest bidding, by {more} in a hundred: {best.habit}."
        if (habits.win_gain_high < 0).all():
            return f"{nils}Every simple habit loses to honest bidding."
        return f"{nils}No simple habit clearly beats honest bidding."

    def _skill(self) -> Result:
        table = table_of(self.table, (NAME, BETTER, TO_SHOW))
        assert table.headings[-1] == TO_SHOW.label
        rows = [[*row[:-1], _games_in_words(row[-1])] for row in table.rows]
        title = "How often does the better player win?"
        bars = self.table
        if not self._even_share:  # no one line can mark it, so each name does
            bars = bars.assign(name=bars.name + (1 / bars.players).map(" ({:.0%} by luck)".format))
        chart = Bars(
            "Wins of the better player", bars, LEGEND, BETTER, level=self._even_share, name="skill"
        )
        return Result(title, table=table._replace(rows=rows), charts=[chart])

    @property
    def _even_share(self) -> tuple[float, str] | None:
        players = self.table.players
        return (1 / players[0], "by luck alone") if players.nunique() == 1 else None

    def _seats(self) -> Result:
        most = self.table.players.max()
        rows: list[list[TableEntry]] = []
        for name, seats in self.seats.groupby("name", sort=False):
            wins = [row[0] for row in table_of(seats, [WINS]).rows]
            dealer = "".join(f"seat {seat}" for seat in seats.seat[seats.deals_first])
            rows.append([name, *wins, *[""] * (most - len(wins)), dealer])
        headings = [NAME.label, *(f"Seat {seat + 1} wins" for seat in range(most)), "First dealer"]
        title = "Is any seat favoured?"
        chart = Bars(
            "Wins by seat", self.seats, SEAT, WINS, group=LEGEND, upright=True,
            level=self._even_share, name="seats",
        )  # fmt: skip
        meaning = (
            "Seat 1 bids first in the first round or, in a game with no bids, plays the first card."
        )
        return Result(title, table=ResultTable(headings, rows, None, [meaning]), charts=[chart])

    def _endings(self) -> Result:
        title, long = "Which rounds decide the game?", self.table[self.table.rounds > 1]
        rounds = self.rounds[self.rounds.name.isin(long.name)]
        chart = Lines(
            "The swing, round by round", rounds, ROUND, SWING_SHARE, group=LEGEND, name="rounds"
        )
        table = table_of(long, (NAME, LATE_SWING, COMEBACKS, OVERTURNED, SETTLED))
        return Result(title, table=table, charts=[chart] * (len(long) > 0))

    def _style(self) -> Result:
        if self.habits.empty:
            return Result("")
        best = self.habits.loc[self.habits.groupby("name", sort=False).win_gain.idxmax()]
        columns = (
            HABIT._replace(label="Best habit"),
            GAIN,
        )
        table = table_of(self.table.merge(best, on="name"), (NAME, *self._styles, *columns))
        title = "Does a simple habit beat honest bidding?"
        chart = Bars(
            title, self.habits, HABIT._replace(label=""), GAIN, group=LEGEND, name="habits"
        )
        return Result("What style does it pay for?", table=table, charts=[chart])

    def _result(self) -> Result:
        sections = [self._skill(), self._seats(), self._endings(), self._style()]
        if self.sheet_faults:
            sections.append(Result("Check the score sheet", bullets=self.sheet_faults))
        return Result(
            "How fair are these rules?",
            self.verdict,
            bullets=self.findings(),
            sections=[*sections, Result("", paragraphs=[f"From {self.note}."])],
        )

    def _chart(self, measure: str | None = None) -> Chart:
        named = {chart.name: chart for part in self._result().sections for chart in part.charts}
        if measure is not None:
            return named[choose("measure", measure, named)]
        *charts, last = named.values()
        return Panels("How fair are these rules?", [*charts, replace(last, note=f"{self.note}.")])

    def _frame(self) -> pd.DataFrame:
        return self.table


def _games_in_words(games: TableEntry) -> TableEntry:
    """Write a number of games, any part of which may be past the longest series tried."""
    if not isinstance(games, Measurement) or not any(map(math.isinf, games[:3])):
        return games
    if math.isinf(games.value):
        return f"over {LONGEST}"
    return f"{games.value:.0f} ({games.low:.0f} or more)"


def _is_clear(gaps: pd.Series, low: pd.Series, high: pd.Series, looks: int) -> pd.Series:
    """Say which gaps luck would not give, though among many `looks` one often stands out.

    An interval is lopsided, so each gap is judged by the side that faces zero.
    """
    reach = (gaps - low).where(gaps > 0, high - gaps)
    return gaps.abs() > reach * ndtri(1 - TAIL / looks) / Z


def _wins_against_luck(row: pd.Series) -> str:
    return (
        f"the better player wins {row.better_wins:.0%} of games, where luck alone would give "
        f"{1 / row.players:.0%}"
    )


def _on_skill(row: pd.Series) -> str:
    if math.isinf(row.games_to_show_low):
        return f"Skill does not show within {LONGEST} games."
    if not math.isfinite(row.games_to_show_high):
        return "These games cannot tell how long skill takes to show."
    return f"Skill takes about {counted(int(row.games_to_show), 'game')} to show."


def _on_endings(row: pd.Series) -> str:
    if row.rounds == 1:
        return ""
    last = "round holds" if row.late_rounds == 1 else f"{row.late_rounds} rounds hold"
    return (
        f"The last {last} {row.late_share:.0%} of the swing in scores, and whoever leads before "
        f"then is caught in {row.comeback_rate:.0%} of games."
    )
