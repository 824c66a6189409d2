"""A run's report: one page that needs nothing else, and its charts as files."""

from base64 import b64encode
from pathlib import Path
from typing import TYPE_CHECKING

from jinja2 import Environment, PackageLoader

from ohio_lab.analysis.charts.style import save_chart
from ohio_lab.core.files import replacing, writing
from ohio_lab.engine.outcome import BotNote
from ohio_lab.games.rulebook import describe

if TYPE_CHECKING:
    from ohio_lab.analysis.run import Run


def _is_as_named(bot: BotNote) -> bool:
    """A name already shows the parameters that were changed."""
    return bot.name.partition("(")[0] == bot.origin.partition("(")[0]


def write_report(run: "Run", folder: Path) -> Path:
    page, charts = folder / "report.html", []
    with writing(folder):
        (folder / "charts").mkdir(parents=True, exist_ok=True)
        for name, (caption, draw) in run.plot._for_report().items():
            save_chart(draw, path := folder / "charts" / f"{name}.png")
            charts.append({"caption": caption, "png": b64encode(path.read_bytes()).decode()})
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
