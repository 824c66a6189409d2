"""The three pages in Chromium, at the size of a phone."""

import csv
import json
import re
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright
from web_helpers import PATIENCE, PLAYERS, link, serving

import ohio_lab as ol
from ohio_lab.cards.notation import CODES, show
from ohio_lab.compiler.bits import members
from ohio_lab.store.records import read_saved_game
from ohio_lab.ui.html.pages import spoken
from support import COMMAND

pytestmark = pytest.mark.slow

SEED = 987654321
OVERHEAR = """window.EventSource = class extends EventSource {
  addEventListener(name, listener) {
    super.addEventListener(name, (event) => event.data && heard(event.data));
    super.addEventListener(name, listener);
  }
}"""
FAULTS = """() => {
  const shown = [...document.querySelectorAll("body *")].filter((el) => el.checkVisibility());
  const hasText = (el) => [...el.childNodes].some((n) => n.nodeType === 3 && n.data.trim());
  const isSmall = (el) => hasText(el) && parseFloat(getComputedStyle(el).fontSize) < 11;
  const isFiddly = (el) => el.matches("nav a, .web-panel button") &&
    Math.min(el.offsetWidth, el.offsetHeight) < 44;
  const isNameless = (el) => el.matches("button, a") && !el.textContent.trim() && !el.ariaLabel;
  const faults = shown.filter((el) => isSmall(el) || isFiddly(el) || isNameless(el));
  const isWide = document.documentElement.scrollWidth > innerWidth;
  return [...faults.map((el) => el.outerHTML), ...(isWide ? ["too wide"] : [])];
}"""


@pytest.fixture(scope="module")
def browser(chromium):
    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
    expect.set_options(timeout=None)


@pytest.fixture
def phone(browser):
    """Open a link on a phone of its own, which must meet no error and call no other server."""
    pages, faults = [], []

    def open_link(address):
        page = browser.new_page(
            viewport={"width": 360, "height": 740}, has_touch=True, reduced_motion="reduce"
        )
        page.set_default_timeout(1000 * PATIENCE)
        page.heard = []
        page.expose_function("heard", lambda data: page.heard.append(data))
        page.add_init_script(OVERHEAR)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda sent: faults.extend(strays_in(sent, address)))
        page.goto(address)
        pages.append(page)
        return page

    yield open_link
    for page in pages:
        page.close()
    assert faults == []


def strays_in(request, address):
    parts = urlsplit(address)
    token = parts.path.split("/")[1]
    is_own = request.url.startswith((f"http://{parts.netloc}/{token}/", "data:"))
    return [] if is_own and token not in request.headers.get("referer", "") else [request.url]


@contextmanager
def command_serving(port):
    flags = ["--players", PLAYERS, "--set", "schedule=3,2", "--seed", SEED, "--port", port]
    flags += ["--pace", 0, "--samples", 40, "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, "serve", *map(str, flags)], **pipes) as server:
        try:
            line = server.stdout.readline()
            assert line, server.stderr.read()
            yield server, json.loads(line)
        finally:
            server.kill()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def take_turn(page):
    """Wait for this person's turn, make a move, and wait until the table has it."""
    page.locator(".ohio-move").first.wait_for()
    version = page.locator(".ohio-lab").get_attribute("data-version")
    page.locator(".ohio-move").first.press("Enter")
    expect(page.locator(".ohio-lab")).not_to_have_attribute("data-version", version)


def play_round(phones):
    """Move for whoever is on turn, until the round is over on every phone."""
    while {page.locator(".ohio-lab").get_attribute("data-phase") for page in phones} - {
        "round-over", "game-over",
    }:  # fmt: skip
        for page in phones:
            if page.locator(".ohio-move").count():
                take_turn(page)


def cards_in(html):
    text = html.replace("\ufe0e", "").replace("</b><i>", "")
    return {
        card
        for card, name in CODES.items()
        if f'"{name}"' in text or show(card) in text or spoken(card) in text
    }


def assert_keeps_secrets(messages, rounds, seat):
    pages = [page for page in map(json.loads, messages) if isinstance(page, dict)]
    hidden = 0
    for page in pages:
        round = rounds[int(re.search(r"Round (\d) of", page["html"])[1]) - 1].rewound(page["step"])
        secrets = {c for other in {0, 1, 2, 3} - {seat} for c in members(round.hand_of(other))}
        assert not cards_in(page["html"]) & secrets
        assert cards_in(page["html"]) >= set(members(round.hand_of(seat)))
        hidden += len(secrets)
    assert hidden > 50 and str(SEED) not in "".join(messages)


def test_two_people_and_two_bots_play_through_a_dropped_line_and_a_killed_server(phone):
    with command_serving(0) as (server, ready):
        ana, bo = phones = [phone(ready["seats"][name]) for name in ("Ana", "Bo")]
        ana.get_by_role("button", name="Bid 1").tap()
        expect(bo.locator(".ohio-status")).to_contain_text("Bo to bid")
        ana.context.set_offline(True)
        expect(ana.locator("#warning")).to_contain_text("Trying to reach the table")
        take_turn(bo)
        expect(bo.locator(".ohio-status")).to_contain_text("Waiting for Ana")
        ana.context.set_offline(False)
        take_turn(ana)
        bo.locator(".ohio-move").first.wait_for()
        before = bo.locator(".ohio-cloth").inner_text()
        server.kill()
        expect(bo.locator("#warning")).to_contain_text("Trying to reach the table")

    with command_serving(urlsplit(ready["url"]).port) as (server, again):
        assert again == ready
        expect(bo.locator("#warning")).to_be_empty()
        assert bo.locator(".ohio-cloth").inner_text() == before
        ana.reload()
        play_round(phones)
        for page in phones:
            expect(page.locator(".ohio-side")).not_to_contain_text("Going over the round")
            button(page, "Next round").click()
        for page in phones:
            expect(page.locator(".ohio-title")).to_contain_text("Round 2 of 2")
        play_round(phones)
        rounds = read_saved_game(Path(ready["record"]))[0].rounds
        assert [round.is_over for round in rounds] == [True, True]
        for seat, (page, name) in enumerate(zip(phones, ("Ana", "Bo"), strict=True)):
            assert_keeps_secrets(page.heard, rounds, seat)
            expect(page.locator(".ohio-side")).not_to_contain_text("Going over the round")
            button(page, "Your review").click()
            expect(page.locator(".ohio-story")).to_contain_text(name)
            button(page, "End").click()
            expect(page.locator(".ohio-status")).to_contain_text("The round is over")
            assert page.evaluate(FAULTS) == []
            button(page, "Play again").click()
        expect(ana.locator(".ohio-status")).to_contain_text("Ana to bid")

        server.send_signal(signal.SIGINT)  # with both streams open
        printed, errors = server.communicate(timeout=PATIENCE)
        assert (server.returncode, printed) == (130, "")
        assert errors.endswith("Stopped.\n") and "Traceback" not in errors
        assert urlsplit(ready["seats"]["Ana"]).path.strip("/") not in errors


def kept(column):
    with Path("scores.csv").open(encoding="utf-8-sig") as file:
        return [row[column] for row in csv.DictReader(file)]


def test_a_score_is_kept_corrected_and_read_back(phone, monkeypatch):
    monkeypatch.setattr("ohio_lab.sheets.scorecard.Scorecard.chances", lambda _: [0.5, 0.3, 0.2])
    odd = "<img src=x>"
    with serving(rules=ol.rules(schedule=[2, 1], hook="always")) as site:
        page, other = phone(link(site, "guest")), phone(link(site, "host"))
        other.get_by_text("one seat").first.click()
        expect(other.get_by_alt_text("QR code for Ana")).to_be_visible()
        assert other.evaluate(FAULTS) == []
        other.get_by_role("link", name="Keep score").click()
        page.get_by_label("Who is playing?").fill(f"Ana\n{odd}, Cy\n")
        button(page, "Start the game").tap()

        def enter(prompt, key):
            expect(page.get_by_role("heading", name=prompt)).to_be_visible()
            page.keyboard.press(key)

        enter("What does Ana bid?", "1")
        enter(f"What does {odd} bid?", "0")
        enter("What does Cy bid?", "1")
        expect(page.locator(".ohio-error")).to_contain_text("The last bid may not be 1")
        enter("What does Cy bid?", "2")
        expect(page.get_by_text("Saved. Cy's bid: 2.").first).to_be_visible()
        assert kept("Bid") == ["1", "0", "2"]
        for name, tricks in (("Ana", "1"), (odd, "0"), ("Cy", "0")):
            enter(f"How many did {name} take?", tricks)
        expect(other.locator(".ohio-error")).to_contain_text("The tricks add up to 1")
        button(page, "Ana's tricks: 1").click()
        enter("How many did Ana take?", "2")
        expect(other.locator(".ohio-title")).to_contain_text("Round 2 of 2")
        button(page, "Correct round 1").click()
        button(page, "Ana's bid: 1").click()
        enter("What does Ana bid?", "2")
        expect(other.get_by_role("row", name=re.compile("^Ana"))).to_contain_text(
            re.compile(r"14\s+50%")
        )
        assert page.evaluate(FAULTS) == [] and page.locator("main img").count() == 0
    assert kept("Total") == ["14", "10", "0"]
    assert ol.sheet("scores.csv").deals == 1


def test_ask_gives_a_bid_in_a_few_taps_and_then_each_card(phone, site):
    page = phone(f"{link(site, 'Ana')}ask")

    def answer(question, name):
        page.locator(f"[data-question='{question}']").get_by_role("button", name=name).click()

    for card in ("ace of spades", "king of spades", "2 of hearts"):
        button(page, card).tap()
    assert page.evaluate(FAULTS) == []
    answer("hand", "Done: 3 cards")
    answer("trump", "7 of spades")
    answer("place", "1 before me")
    answer("bid 0", "0")
    expect(page.locator(".ohio-verdict")).to_have_text(re.compile("Bid [23]"))
    expect(page.locator(".ohio-why")).to_contain_text("A♠")
    for position in (1, 2, 3):
        answer(f"bid {position}", "2")
    answer("play 4", "3 of hearts")
    expect(page.get_by_role("heading", name="Your turn")).to_be_visible()
    button(page, "Undo").click()
    expect(button(page.locator("[data-question='play 4']"), "7 of spades")).to_be_disabled()
    page.keyboard.type("10s")
    expect(page.get_by_role("heading", name="Your turn")).to_be_visible()
    page.reload()
    expect(page.locator(".ohio-verdict")).to_have_text(re.compile("[AK]♠"))
    expect(button(page, "2 of hearts")).to_be_disabled()
    assert page.evaluate(FAULTS) == []


def test_ask_follows_the_kept_score_without_a_tap(phone, site):
    page = phone(f"{link(site, 'guest')}ask")
    button(page, "Not 4 players?").click()
    button(page, "3").click()
    button(page, "ace of spades").click()
    button(page, "Done: 1 card").click()
    button(page, "New hand").click()
    expect(page.get_by_role("heading", name="Tap your cards")).to_be_visible()
    expect(page.locator(".ohio-title")).to_contain_text("3 players")

    site.keeper.start(["Ana", "Bo", "Cy"], "ohio, with house rules")
    for name in ("Cy", "ace of spades", "king of spades", "Hearts"):
        button(page, name).click()
    expect(page.get_by_role("heading", name="What did Ana bid?")).to_be_visible()
    with site.keeper.lock:
        site.keeper.card.enter(1, 0, "bid", 1)
    expect(page.get_by_role("heading", name="What did Bo bid?")).to_be_visible()
    assert page.evaluate(FAULTS) == []
