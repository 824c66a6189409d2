"""A run's report: one page that needs nothing else, and its charts as files."""

from base64 import b64encode
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from jinja2 import Environment, PackageLoader

from ohio_lab.analysis.charts.style import save_chart
from ohio_lab.analysis.display import Summary, with_interval
from ohio_lab.core.files import replacing, writing
from ohio_lab.engine.outcome import BotNote
from ohio_lab.games.rulebook import describe

if TYPE_CHECKING:
    from ohio_lab.analysis.run import Run

CAPTIONS = {
    "bid_success": "How each bot's accuracy changes as the hands grow.",
    "bid_heat_map": "The highest-scoring bot's bids. A bot picks the hands on which it makes each "
    "bid, so this is not the chance of making that bid with any hand.",
    "bid_against_tricks": "The highest-scoring bot again. The diagonal is the bids made; "
    "above it, the player took too many tricks.",
    "position_success": "Later bidders have heard more, but the first bidder usually leads.",
    "bid_points": "The average score of the deals on which each bid was chosen.",
    "final_scores": "Where the curves overlap, the weaker bot can win a game.",
}
FOR_ONE_BOT = ("bid_heat_map", "bid_against_tricks")


def _misses(run: "Run") -> Summary:
    tables = [run.bid_success(), run.overbidding(), run.underbidding(), run.nil_success()]
    cells = [
        {row.bot: with_interval(row.rate, row.low, row.high, ".1%") for row in table.itertuples()}
        for table in tables
    ]
    rows = [[bot, *(column.get(bot, "none bid") for column in cells)] for bot in cells[0]]
    return Summary("", ["Bot", "Made", "Bid too high", "Bid too low", "Nils made"], rows)


def _is_as_named(bot: BotNote) -> bool:
    """A name already shows the parameters that were changed."""
    return bot.name.partition("(")[0] == bot.origin.partition("(")[0]


def write_report(run: "Run", folder: Path) -> Path:
    scores = run.mean_score()
    leader = scores.bot[scores.mean_score.idxmax()]
    page, charts = folder / "report.html", []
    with writing(folder):
        (folder / "charts").mkdir(parents=True, exist_ok=True)
        for name, caption in CAPTIONS.items():
            path, draw = folder / "charts" / f"{name}.png", getattr(run.plot, name)
            save_chart(partial(draw, bot=leader) if name in FOR_ONE_BOT else draw, path)
            charts.append({"caption": caption, "png": b64encode(path.read_bytes()).decode()})
        settings = describe(run.rules) | {
            f"Seat {seat}": bot.name if _is_as_named(bot) else f"{bot.name}: {bot.origin}"
            for seat, bot in enumerate(run._plan.bots)
        }
        settings |= {"Seed": str(run.seed), "Made by": f"Ohio Lab {run.version}"}
        templates = Environment(loader=PackageLoader(__package__, "."), autoescape=True)
        text = templates.get_template("report.html.jinja").render(
            scoreboard=run._summary(), misses=_misses(run), charts=charts, settings=settings
        )
        with replacing(page) as unfinished:
            unfinished.write_text(text, encoding="utf-8")
    return page
