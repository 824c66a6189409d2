"""Retake docs/images/play-*.png: `uv run --dev python benchmarks/screenshots.py`. Needs Chromium.

Each picture is of a seeded game, in which Ana has followed the coach up to that point.
"""

import io
import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path

from playwright.sync_api import Page, sync_playwright
from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

import ohio_lab as ol
from ohio_lab.ui.notebook.viewer import Viewer
from ohio_lab.ui.notebook.widgets import STYLE, DrillTable, Table, Widget
from ohio_lab.ui.terminal.drawing import BAD, QUIET, frame_of

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
LIGHT, DARK = "background: #fff; color: #212121", "background: #111; color: #eee"
TERMINAL = '<pre style="margin: 0; font: 15px/18px DejaVu Sans Mono, monospace">{code}</pre>'
SEED = 7


def played_until(rules: str, is_wanted: Callable[[ol.Game], bool], record: str) -> ol.Game:
    game = ol.play(rules, ["Ana", "expert", "counter", "novice"], seed=SEED, record=record)
    while not is_wanted(game):
        game.move(game.hint().best)
    game._screen.ask_hint()
    return game


def has_a_choice(game: ol.Game) -> bool:
    return not game.bidding and 2 < len(game.legal) < len(game.hand)


def shoot(page: Page, name: str, html: str, style: str) -> None:
    shot = f'<div id="shot" style="display: inline-block; {style}">{html}</div>'
    page.set_content(f"<!doctype html>{shot}")
    page.locator("#shot").screenshot(path=IMAGES / f"play-{name}.png")


def shoot_widget(page: Page, name: str, widget: Widget, colours: str) -> None:
    html = f'<style>{STYLE}</style><div class="ohio-lab">{widget.draw().html}</div>'
    shoot(page, name, html, f"width: 970px; {colours}")


def shoot_terminal(page: Page, name: str, game: ol.Game) -> None:
    """Show the table with its hint, after a card that may not be played."""
    screen = game._screen
    console = Console(file=io.StringIO(), width=80, record=True, color_system="256")
    console.print(frame_of(screen.scene, screen.hint, 80, True), Text(screen.news, QUIET))
    try:
        screen.move(next(card for card in game.hand if card not in game.legal))
    except ol.InputError as slip:
        console.print(Text(str(slip), f"bold {BAD}"))
    console.print(Text(f"{screen.prompt} > ", "bold"))
    html = console.export_html(theme=MONOKAI, code_format=TERMINAL, inline_styles=True)
    shoot(page, name, html, "padding: 14px; background: #0c0c0c; color: #d9d9d9")


def careless_game() -> ol.Game:
    """Return a game in which Ana bids as the coach says, and plays her first legal card."""
    game = ol.play(
        ol.rules(schedule=[3, 4, 5, 6, 7, 8]), ["Ana", "expert", "counter", "novice"], seed=SEED
    )
    while not game.over:
        game.move(game.hint().best if game.bidding else game.legal[0])
    return game


def main() -> None:
    os.environ.pop("NO_COLOR", None)
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    with tempfile.TemporaryDirectory() as folder, chdir(folder), sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        ohio = played_until("ohio", lambda g: g.round >= 9 and has_a_choice(g), "evening.jsonl")
        shoot_widget(page, "notebook", Table(ohio._screen), LIGHT)
        shoot_terminal(page, "terminal", ohio)
        giving = played_until("peskac", lambda g: g.giving and len(g.hand) < 11, "peskac.jsonl")
        shoot_widget(page, "sevens", Table(giving._screen), LIGHT)
        laying = played_until("peskac", lambda g: g.kind == "sevens" and has_a_choice(g), "2.jsonl")
        shoot_terminal(page, "sevens-terminal", laying)
        shoot_widget(page, "review", Viewer(careless_game().review()._graded), DARK)
        drill = ol.drill("bids", rules=ol.rules(schedule=[8]), seed=SEED)
        drill._quiz.move(drill.legal[1])
        shoot_widget(page, "drill", DrillTable(drill._quiz), LIGHT)


if __name__ == "__main__":
    main()
