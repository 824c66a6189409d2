"""The table on a plain page in a narrow browser."""

from pathlib import Path

import pytest
from live_helpers import ODD_NAMES, PILE_UP, SAMPLE, SEVENS_HANDS, deals_in, write_deals
from playwright.sync_api import expect, sync_playwright

import ohio_lab as ol
from ohio_lab.live.display import Action
from ohio_lab.live.table import TableScreen
from ohio_lab.ui.html.pages import SCRIPT, STYLE, page_of

pytestmark = pytest.mark.usefixtures("quick_coach")

LONG_NAMES = ["Maximiliane von Hohenzollern", *["novice"] * 9]
# Each fault is a text under 11 px, a move under 44 px, or a seat's parts lying on another's.
FAULTS = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const box = (el) => el.getBoundingClientRect();
  const texts = all(".ohio-lab *").filter((el) => el.checkVisibility() &&
    [...el.childNodes].some((node) => node.nodeType === 3 && node.data.trim()));
  const size = (el) => el.closest("svg") ? 0 : parseFloat(getComputedStyle(el).fontSize) *
    (el.offsetWidth ? Math.min(1, (box(el).width + 1) / el.offsetWidth) : 1);
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  const parts = all(".ohio-plate, .ohio-played .ohio-card, .ohio-tableau span, .ohio-row > *");
  return [
    ...(texts.length > 20 ? [] : ["no text"]),
    ...texts.filter((el) => size(el) < 11).map((el) => "small: " + el.outerHTML),
    ...all(".ohio-move").filter((el) => Math.min(box(el).width, box(el).height) < 44)
      .map((el) => "hard to tap: " + el.outerHTML),
    ...parts.filter((a) => parts.some((b) => a !== b && meet(box(a), box(b))))
      .map((el) => "covered: " + el.outerHTML),
    ...(document.documentElement.scrollWidth > innerWidth ? ["too wide"] : []),
  ];
}"""


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def phone(browser):
    page = browser.new_page(viewport={"width": 360, "height": 740}, has_touch=True)
    page.emulate_media(reduced_motion="reduce")
    yield page
    page.close()


def hard_cases():
    for players in (2, 3, 4, 5, 6, 7, 10):
        rules = ol.rules(players=players, schedule=[1, min(51 // players, 17)], one_card="forehead")
        game = ol.play(rules, LONG_NAMES[:players], seed=1, dealer=0)
        for _ in range(5):
            yield game._open_screen().act(Action("hint")) if players == 4 else show(game)
            game.move(game.legal[0])
    yield game.review()._open_screen().show()
    game = ol.play(ol.rules("sevens", ace="either"), ODD_NAMES, hand=SEVENS_HANDS)
    for move in PILE_UP.split():
        game.move(move)
    yield TableScreen(game._table, [0]).show()
    game = ol.play("minuses", LONG_NAMES[:4], seed=1)
    game.move(game.legal[0])
    yield show(game)


def show(game):
    return game._open_screen().show()


def test_at_360_px_every_text_is_readable_and_every_move_can_be_tapped(phone):
    phone.set_content(f'<!doctype html><style>{STYLE} body {{ margin: 0 }}</style><p id="table">')
    draw = "(html) => table.innerHTML = `<div class=ohio-lab>${html}</div>`"
    for shown in hard_cases():
        phone.evaluate(draw, page_of(shown)["html"])
        assert phone.evaluate(FAULTS) == [], shown.scene.title


def test_a_plain_page_plays_by_touch_and_by_keys(phone):
    game = ol.play("ohio", LONG_NAMES[:4], hand="AS KS", trump="2S", seed=1, pace=0)
    screen = game._open_screen()
    phone.expose_function("act", lambda action: page_of(screen.act(Action(**action))))
    phone.set_content(
        f"""<!doctype html><style>{STYLE}</style><script type="module">{SCRIPT}
        const table = mountTable(document.body, async (action) => table.draw(await act(action)));
        table.draw(await act({{name: "go"}}));</script>"""
    )
    phone.get_by_role("button", name="Bid 2").tap()
    phone.get_by_role("button", name="Play ace of spades").focus()
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        phone.keyboard.press(key)
    expect(phone.locator("[aria-live]")).to_contain_text("took the trick")
    assert game.hand == ["AS"]
    phone.get_by_role("button", name="Undo").dblclick()
    expect(phone.get_by_role("button", name="Bid 2")).to_be_visible()


def test_a_saved_review_steps_on_a_phone_with_no_python_and_no_network(phone, command):
    page, requests = phone, []
    page.on("request", lambda request: requests.append(request.url))
    deals = [deal | {"players": [*ODD_NAMES[:3], "</script>"]} for deal in deals_in(SAMPLE)]
    flags = ["--samples", 40, "--out", "page.html"]
    assert command("review", write_deals("game.jsonl", deals), *flags)[:2] == (
        0,
        "Wrote page.html\n",
    )
    page.goto(address := Path("page.html").resolve().as_uri())
    page.get_by_label("Deal", exact=True).select_option("Round 2: 2 cards")
    page.get_by_role("button", name="End").click()
    expect(page.locator(".ohio-status")).to_contain_text("The round is over")
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".ohio-status")).to_contain_text("Next, $x$ plays J♣")
    expect(page.locator("h1")).to_have_text("A review for <b>Zoë</b>")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.locator(".ohio-grades .ohio-link").last.click()
    expect(page.locator(".ohio-cloth")).to_be_in_viewport(ratio=0.9)
    assert requests == [address]
    assert "must end in .html" in command("review", "game.jsonl", "--out", "game.jsonl")[2]
