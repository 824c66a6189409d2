"""Retake docs/images/phones.png: `uv run --dev python benchmarks/phone_screenshots.py`.

It needs Chromium. The game is seeded, and the scores are made up.
"""

import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from ohio_lab.base.progress import in_background
from ohio_lab.live.opening import Request
from ohio_lab.web.links import Visitor
from ohio_lab.web.network import listen
from ohio_lab.web.site import Site

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "images" / "phones.png"
WIDTH, HEIGHT, GAP = 360, 740, 12
# Each round's bids and then its tricks, from the first bidder.
SCORES = "1001 1000  0110 0200  1021 1020  2101 1201  112"


def set_scene(site: Site) -> None:
    session = site.evening.table.session
    while not (len(session.rounds) == 7 and session.round.moves[9:] and session.round.turn == 0):
        if session.person_to_move is None:
            session.step()
        else:
            session.make(session.coach.advice(session.round, 40)._reasons.trials[0].move)
    site.keeper.start(["Ana", "Bo", "Cy", "Dee"], "ohio")
    for digit in SCORES.replace(" ", ""):
        site.keeper.card.enter(*site.keeper.card.turn, int(digit))


def ask_for_a_bid(page: Page) -> None:
    page.get_by_role("button", name="Dee").click()
    for card in ("AS", "JS", "KH", "4H", "3C"):
        page.click(f"[data-action=pick][data-value='{card}']")
    page.click("[data-action=answer][data-value='7S']")
    page.locator(".ohio-verdict").wait_for()


def main() -> None:
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        request = Request(players="Ana,Bo,expert,counter", seed=7)
        site = Site(listen(0, False), request, Path(folder, "g.jsonl"), Path(folder, "s.csv"), 0)
        set_scene(site)
        in_background(site.run)
        browser = playwright.chromium.launch(executable_path=chromium)
        picture = Image.new("RGB", (3 * WIDTH + 4 * GAP, HEIGHT + 2 * GAP), "#999")
        for number, name in enumerate(("play", "score", "ask")):
            page = browser.new_page(
                viewport={"width": WIDTH, "height": HEIGHT}, reduced_motion="reduce",
                color_scheme="dark" if name == "score" else "light",
            )  # fmt: skip
            page.set_default_timeout(300_000)  # a cold cache means compiling
            link = site.link_for(Visitor("player", "Ana") if name != "ask" else Visitor("guest"))
            page.goto(link + name)
            if name == "ask":
                ask_for_a_bid(page)
            page.locator(".ohio-bar" if name == "score" else ".ohio-card").first.wait_for()
            page.mouse.move(0, 0)
            picture.paste(
                Image.open(io.BytesIO(page.screenshot())), (GAP + number * (WIDTH + GAP), GAP)
            )
        picture.save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
