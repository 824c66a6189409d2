"""Heat maps: a measure by two keys, with its figure written in each cell."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm, Normalize
from matplotlib.ticker import PercentFormatter

from ohio_lab.analysis.charts.style import literal, say_if_empty

RATES: dict[str, Any] = {"cmap": "viridis", "vmin": 0, "vmax": 1}


def heat_map(
    ax: Axes, table: pd.DataFrame, keys: list[str], value: str, label: str, digits: int = 0
) -> Axes:
    """Colour a cell for each row, with `keys` up and across. `±` shows where it would not be 0.

    A rate is written as a percentage. A measure of both signs is red below zero and blue above.
    """
    if say_if_empty(ax, table):
        return ax
    cells, is_rate = table.set_index(keys), value.endswith("rate")
    grid, scale = cells[value].unstack().astype(float), 100 if is_rate else 1
    if is_rate:
        shades = RATES
    elif cells[value].min() < 0:
        shades = {"cmap": "RdBu", "norm": CenteredNorm()}
    else:
        shades = {"cmap": "viridis", "norm": Normalize(vmin=0)}
    image = ax.imshow(grid, origin="lower", aspect="auto", **shades)
    gap = "\n" if len(grid) <= 8 else ""  # where there is room for two lines
    for (row, column), cell in cells.iterrows():
        margin = scale * (cell.get("high", 0) - cell.get("low", 0)) / 2
        words = f"{scale * cell[value]:z.{digits}f}".replace("-", "−")
        words += f"{gap}±{margin:.{digits}f}" if margin > 0.5 / 10**digits else ""
        red, green, blue, _ = image.cmap(image.norm(cell[value]))
        ink = "white" if 0.3 * red + 0.59 * green + 0.11 * blue < 0.5 else "black"
        place = grid.columns.get_loc(column), grid.index.get_loc(row)
        ax.text(*place, words, ha="center", va="center", size=7.5, color=ink)
    ax.set_xticks(range(grid.shape[1]), map(literal, grid.columns))
    ax.set_yticks(range(grid.shape[0]), map(literal, grid.index))
    ax.grid(False)
    ax.spines[:].set_visible(False)
    if label:
        style = PercentFormatter(1) if is_rate else None
        bar = ax.figure.colorbar(image, ax=ax, label=label, format=style, pad=0.02)
        bar.ax.spines[:].set_visible(False)
    return ax
