"""A run's report: one page that needs nothing else, and its charts as files."""

from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from html import escape
from pathlib import Path

from matplotlib.axes import Axes

from ohio_lab.base.files import writing
from ohio_lab.render.charts import save_chart
from ohio_lab.render.page import table_html
from ohio_lab.render.result import Summary
from ohio_lab.store.plan import BotNote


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
