"""Retake docs/images/play-*.png: `uv run --dev python benchmarks/screenshots.py`. Needs Chromium.

Each picture is of a seeded game, in which Ana has followed the coach up to that point.
"""

import io
import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page, sync_playwright
from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

import ohio_lab as ol
from ohio_lab.live.display import Action, Display
from ohio_lab.live.table import TableScreen
from ohio_lab.ui.html.pages import STYLE, page_of
from ohio_lab.ui.terminal.drawing import BAD, QUIET, frame_of

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
LIGHT, DARK = "background: #fff; color: #212121", "background: #111; color: #eee"
TERMINAL = '<pre style="margin: 0; font: 15px/18px DejaVu Sans Mono, monospace">{code}</pre>'
PLAYERS, SEED = ["Ana", "expert", "counter", "novice"], 7


def played_until(game: ol.Game, is_wanted: Callable[[ol.Game], bool]) -> TableScreen:
    while not is_wanted(game):
        game.move(game.hint().best)
    return game._open_screen()


def has_a_choice(game: ol.Game) -> bool:
    return not game.bidding and 2 < len(game.legal) < len(game.hand)


def shoot(page: Page, name: str, html: str, style: str) -> None:
    shot = f'<div id="shot" style="display: inline-flex; gap: 12px; {style}">{html}</div>'
    page.set_content(f"<!doctype html><style>{STYLE}</style>{shot}")
    page.locator("#shot").screenshot(path=IMAGES / f"play-{name}.png")


def drawn(display: Display, style: str = "width: 970px") -> str:
    html = page_of(display)["html"]
    return f'<div style="{style}"><div class="ohio-lab">{html}</div></div>'


def shoot_terminal(page: Page, screen: TableScreen, slip: str) -> None:
    """Show the table with its hint, after a card that may not be played."""
    shown = screen.act(Action("move", slip))
    console = Console(file=io.StringIO(), width=80, record=True, color_system="256")
    console.print(frame_of(shown.scene, shown.hint, 80, True))
    for words, style in ((shown.news, QUIET), (shown.complaint, f"bold {BAD}")):
        console.print(Text(words, style))
    console.print(Text(f"{shown.prompt} > ", "bold"))
    html = console.export_html(theme=MONOKAI, code_format=TERMINAL, inline_styles=True)
    shoot(page, "terminal", html, "padding: 14px; background: #0c0c0c; color: #d9d9d9")


def shoot_phones(page: Page) -> None:
    ten = ol.play(ol.rules(players=10), ["Ana", *["counter"] * 9], cards=4, dealer=1, seed=SEED)
    sevens, minuses = (ol.play(rules, PLAYERS, seed=SEED) for rules in ("sevens", "minuses"))
    displays = [
        played_until(ten, lambda game: len(game.hand) < 4).show(),
        played_until(sevens, lambda game: game.giving).act(Action("hint")),
        played_until(minuses, lambda game: len(game.hand) < 11 and has_a_choice(game)).show(),
    ]
    styles = (f"width: 360px; height: 740px; overflow: hidden; {c}" for c in (LIGHT, DARK, LIGHT))
    shoot(page, "phone", "".join(map(drawn, displays, styles)), "padding: 12px; background: #999")


def careless_game() -> ol.Game:
    """Return a game in which Ana bids as the coach says, and plays her first legal card."""
    game = ol.play(ol.rules(schedule=[3, 4, 5, 6, 7, 8]), PLAYERS, seed=SEED)
    while not game.over:
        game.move(game.hint().best if game.bidding else game.legal[0])
    return game


def main() -> None:
    os.environ.pop("NO_COLOR", None)
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        game = ol.play("ohio", PLAYERS, seed=SEED)
        screen = played_until(game, lambda game: game.round >= 7 and has_a_choice(game))
        shoot(page, "notebook", drawn(screen.act(Action("hint"))), LIGHT)
        shoot_terminal(page, screen, next(card for card in game.hand if card not in game.legal))
        shoot_phones(page)
        shoot(page, "review", drawn(careless_game().review()._open_screen().show()), DARK)
        drill = ol.drill("cards", rules=ol.rules(schedule=[6]), seed=SEED, folder=folder)
        answered = drill._open_screen().act(Action("move", str(drill.legal[0])))
        shoot(page, "drill", drawn(answered), LIGHT)


if __name__ == "__main__":
    main()
