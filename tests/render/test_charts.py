"""The words of a chart can be read."""

import warnings

import pytest
from matplotlib.figure import Figure

from ohio_lab.render import charts


def test_a_letter_is_drawn_in_a_font_that_has_it():
    # matplotlib ships a font with this letter, though its usual one lacks it, as it does Chinese.
    ax = charts.framed(Figure().add_subplot(), "\N{MATHEMATICAL BOLD CAPITAL A}na", "x", "y")
    with warnings.catch_warnings(action="error"):
        ax.figure.draw_without_rendering()
    assert ax.get_title("left") == "\N{MATHEMATICAL BOLD CAPITAL A}na"


def test_without_a_font_names_still_differ(monkeypatch):
    monkeypatch.setattr(charts, "_font_with", lambda letter: None)
    with pytest.warns(UserWarning, match="No installed font has 李"):
        assert charts.literal("李 1") == "[U+674E] 1"


def test_ten_seats_look_different():
    assert len(set(charts.COLOURS)) == len(set(charts.MARKERS)) == 10
