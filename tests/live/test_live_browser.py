"""The table in real JupyterLab."""

import json
import re
import time

import pytest
from live_helpers import PESKAC_SAMPLE, SAMPLE, deals_in
from live_lab import open_lab
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

CELLS = [
    """import ohio_lab as ol
players = ["<b>Zoë</b>", "counter", "novice", "random"]
ol.play("ohio", players, hand="AS KS QS", trump="2S", seed=1, pace=0.05, record="first.jsonl")""",
    """hands = {0: "2H 3H 4C", 1: "AH KH 5C", 2: "6H 7H 8C", 3: "9H TH JC"}
players = ["novice", "$x$", "novice", "novice"]
ol.play("ohio", players, hand=hands, trump="none", dealer=1, pace=0, record="second.jsonl")""",
    'ol.play("ohio", ["[red]", lambda view: 1 // 0], cards=1, pace=0)',
    f"ol.review({str(SAMPLE)!r}, samples=40)",
    """from ohio_lab.live import coach
coach.SAMPLES = 40
rules = ol.rules("peskac", schedule="minuses sevens")
game = ol.play(rules, "Ana,counter,novice,novice", seed=2, pace=0, record="peskac.jsonl")
while len(game.hand) > 4:
    game.move(game.legal[0])
game""",
    f"ol.review({str(PESKAC_SAMPLE)!r}, round=2, samples=40)",
    'ol.play("ohio", "Ana,novice,novice,novice", cards=13, pace=0, record="long.jsonl")',
    'ol.drill("small-hands", questions=2, seed=1, samples=40)',
    'ol.play("ohio", "Ana,Ben,novice,novice", hand="AS 4S KH", trump="none", pace=0)',
]
SLOW = {"timeout": 180_000}


@pytest.fixture(scope="module")
def lab(tmp_path_factory, chromium):
    with open_lab(tmp_path_factory.mktemp("lab"), chromium) as opened:
        yield opened


def reach(table, phase):
    expect(table).to_have_attribute("data-phase", phase, **SLOW)


def click(table, name, **how):
    turn = table.get_attribute("data-drawn")
    table.get_by_role("button", name=name, exact=True).click(**how)
    expect(table).not_to_have_attribute("data-drawn", turn, **SLOW)


def play_by_clicking(lab, table):
    click(table, "Hint")
    expect(table.locator(".ohio-options .ohio-marked")).to_contain_text("3 ★")
    click(table, "Bid 3")
    for card in ("ace", "king", "queen"):
        reach(table, "move")
        click(table, f"Play {card} of spades")
    reach(table, "game-over")
    (deal,) = deals_in(lab.folder / "first.jsonl")
    assert deal["scores"][0] == 19
    expect(table.locator(".ohio-total td")).to_have_text(["Total", *map(str, deal["scores"])])
    expect(table.locator(".ohio-sheet th").nth(1)).to_have_text("<b>Zoë</b>")
    expect(table).to_contain_text("<b>Zoë</b> bid 3, took 3. No slip or mistake.", **SLOW)


def play_by_keys_and_a_double_click(lab, table):
    def held():
        (deal,) = deals_in(lab.folder / "second.jsonl")
        return set(deal["hands"][1]) - set(deal["moves"])

    table.focus()
    for key in ("a", "2", "ArrowRight", "ArrowLeft", "Enter"):
        lab.page.keyboard.press(key)
    reach(table, "move")
    assert deals_in(lab.folder / "second.jsonl")[0]["bids"][1] == 2
    expect(lab.page.locator(".jp-CodeCell")).to_have_count(len(CELLS))  # "a" would add one

    table.locator(".ohio-barred").first.click(force=True)
    expect(table.get_by_role("alert")).to_contain_text("you must follow")

    # The second click comes on a fresh page, once the player is to move again.
    turn, first = table.get_attribute("data-drawn"), table.locator(".ohio-move").first
    first.click()
    expect(table).not_to_have_attribute("data-drawn", turn)
    reach(table, "move")
    first.hover()
    lab.page.mouse.down(click_count=2)
    lab.page.mouse.up(click_count=2)
    click(table, "Hint")
    assert len(held()) == 2

    table.get_by_role("button", name="Undo").dblclick()  # the card, and the bid before it
    click(table, "Bid 2")
    reach(table, "move")
    assert len(held()) == 3
    turn = table.get_attribute("data-drawn")
    first.dblclick()
    expect(table).not_to_have_attribute("data-drawn", turn)
    reach(table, "move")
    click(table, "Hint")
    assert len(held()) == 2


def click_to_the_end(table, ending):
    """Click the first card on offer, turn after turn, and return what each click was called."""
    waiting, clicked = re.compile(f"move|{ending}"), []
    reach(table, waiting)
    while table.get_attribute("data-phase") != ending:
        clicked.append(table.locator(".ohio-move").first.get_attribute("aria-label"))
        click(table, clicked[-1])
        reach(table, waiting)
    return clicked


def play_both_halves_of_peskac(lab, table):
    click(table, "Hint")
    expect(table.locator(".ohio-options")).to_contain_text("Points")
    assert len(click_to_the_end(table, "round-over")) == 4
    expect(table).to_contain_text("Ana took", **SLOW)
    click(table, "Next round")

    reach(table, "move")
    table.locator(".ohio-barred").first.click(force=True)
    expect(table.get_by_role("alert")).to_contain_text("the deal opens with 7♦")
    clicked = click_to_the_end(table, "game-over")
    assert {label.split()[0] for label in clicked} == {"Lay", "Give"}
    expect(table).to_contain_text("Ana finished", **SLOW)

    minuses, sevens = (deal["scores"] for deal in deals_in(lab.folder / "peskac.jsonl"))
    assert (sum(minuses), sorted(sevens)) == (-32, [4, 8, 16, 32])
    totals = [str(first + second) for first, second in zip(minuses, sevens, strict=True)]
    expect(table.locator(".ohio-total td")).to_have_text(["Total", *totals])


def saved_pictures(lab):
    lab.command("docmanager:save")
    for _ in range(100):
        time.sleep(0.1)
        cells = json.loads((lab.folder / "play.ipynb").read_text("utf-8") or "{}").get("cells")
        if cells and cells[0]["outputs"]:
            return ["".join(cell["outputs"][-1]["data"]["image/svg+xml"]) for cell in cells]
    raise AssertionError("The notebook was not saved.")


def test_playing_in_jupyterlab(lab):
    requests, faults = [], []
    lab.page.on("request", lambda request: requests.append(request.url))
    lab.page.on("pageerror", lambda fault: faults.append(fault.stack))
    lab.run("play.ipynb", *CELLS)
    tables = lab.page.locator(".ohio-lab")
    expect(tables).to_have_count(len(CELLS), **SLOW)
    first, second, third, viewer, peskac, sevens_viewer, long, drill, shared = tables.all()
    stills = lab.page.locator("[class^=ohio-still]")
    expect(stills).to_have_count(len(CELLS))
    expect(stills.first).to_be_hidden()

    untouched = second.inner_html()
    play_by_clicking(lab, first)
    assert second.inner_html() == untouched
    expect(second.locator(".ohio-status b")).to_have_text("$x$ to bid: 0 to 3.")
    play_by_keys_and_a_double_click(lab, second)
    reach(first, "game-over")

    click(third, "Bid 0")
    expect(third.get_by_role("alert")).to_contain_text("raised ZeroDivisionError", **SLOW)
    expect(third.locator(".ohio-cloth")).to_contain_text("[red]")

    viewer.get_by_label("Deal", exact=True).select_option("Round 2: 2 cards")
    expect(viewer.locator(".ohio-cloth")).to_contain_text("Round 2", **SLOW)
    viewer.get_by_label("Deal", exact=True).focus()
    for key, title in (("ArrowUp", "Round 1"), ("ArrowDown", "Round 2")):
        lab.page.keyboard.press(key)
        expect(viewer.locator(".ohio-cloth")).to_contain_text(title)
    click(viewer, "End")
    lab.page.keyboard.press("ArrowLeft")
    expect(viewer).to_contain_text("Next, novice plays J♣")

    play_both_halves_of_peskac(lab, peskac)
    sevens_viewer.get_by_role("button", name=re.compile(", gi(ve|ft)")).first.click()
    expect(sevens_viewer).to_contain_text("Next, Zoë gives")

    long.focus()
    for keys, bid in (("12", 12), ("2", 2), ("10", 10), ("11", 11), ("1", 1), ("5", 5)):
        lab.page.keyboard.type(keys)
        expect(long.locator(".ohio-chosen")).to_have_attribute("data-value", str(bid))

    for phase in ("round-over", "game-over"):
        drill.locator(".ohio-move").first.click()
        reach(drill, phase)
        if phase == "round-over":
            click(drill, "Next")
    expect(drill.locator(".ohio-grade")).to_have_count(2)

    click(shared, "I am Ana")
    expect(shared.get_by_label("ace of spades")).to_be_visible()
    pictures = saved_pictures(lab)
    assert "Game over" in pictures[0]
    assert "ace of spades" not in pictures[-1]
    lab.reload("play.ipynb", len(CELLS))
    expect(shared.get_by_role("button", name="I am Ana")).to_be_visible(**SLOW)
    assert "ace of spades" not in shared.inner_html()

    lab.page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    long.get_by_role("button", name="Hint").click()
    expect(long.get_by_role("alert")).to_contain_text("run ol.play(record='long.jsonl')", **SLOW)
    expect(long).not_to_have_class(re.compile("ohio-busy"))
    assert all(url.startswith((lab.address, "blob:", "data:")) for url in requests)
    assert not [fault for fault in faults if "blob:" in fault]  # the widget's code is a blob
