"""Peskac in the terminal and in the notebook's table."""

import re
from itertools import cycle

import pytest
from live_helpers import (
    ODD_NAMES,
    PESKAC_SAMPLE,
    PILE_UP,
    SEVENS_HANDS,
    cards_named_in,
    deals_in,
    peskac_knowledge,
    play_out,
)
from live_widgets import View
from rich.console import Console

import ohio_lab as ol
from ohio_lab.live.table import TableScreen
from ohio_lab.ui.terminal.drawing import frame_of

pytestmark = pytest.mark.usefixtures("quick_coach")

LINE_UP = "Ana,counter,novice,random"
SLIPS = ["", "7", "banana", "pass", "AS KS", "give", ">"]


def test_a_match_with_slips_and_a_break_is_the_match_played_straight(command, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)  # 600 saves would wait seconds for the disk
    moves = play_out(straight := ol.play("peskac", LINE_UP, seed=4))
    straight.save("straight.jsonl")
    forms = cycle([str, str.lower, lambda card: f" the {card.replace('T', '10')} "])
    lines = [f"{slip}\r\n{form(card)}\r\n" for card, slip, form in zip(moves, cycle(SLIPS), forms)]
    first = f"help\nrules\nhint\n{moves[0]}\nundo\n" + "".join(lines[:20]) + "help\nhint\n"
    flags = ["--rules", "peskac", "--players", LINE_UP, "--seed", 4, "--record", "game.jsonl"]
    status, before, _ = command("play", *flags, typed=first + "".join(lines[20:35]) + "quit\n")
    assert (status, len(deals_in("game.jsonl"))) == (0, 3)
    for answer in ("Ace: low", "no passing", "Ranked by", "Chance of", "to give"):
        assert answer in before
    assert re.search(r"\nAna took \d+ trick.*Trick \d.*\nAna finished .*Turn \d", before, re.DOTALL)
    status, after, _ = command("play", *flags, "--no-coach", typed="".join(lines[35:]))
    assert (status, after.split()[0]) == (0, "Resumed:")

    deals = deals_in("game.jsonl")
    assert deals == [deal | {"coach": False} for deal in deals_in("straight.jsonl")]
    assert [sum(deal["scores"]) for deal in deals] == [-32, 60] * 5
    ending = command("play", "--record", "game.jsonl", "--coach")[1]
    assert re.search(r"K♠ avoided +Sevens won.*Game over", ending, re.DOTALL)


def test_a_log_names_only_the_gifts_that_its_one_reader_saw(command):
    game, moves = ol.play("sevens", LINE_UP, seed=3), []
    while len(moves) < 8:
        moves.append(game.legal[0])
        game.move(moves[-1])
    flags = ["--rules", "sevens", "--players", LINE_UP, "--seed", 3, "--record", "game.jsonl"]
    output = command("play", *flags, typed="\nhint\n".join(moves))[1]
    (deal,) = deals_in("game.jsonl")
    _, seen = peskac_knowledge(deal, 0)
    gifts = {move[1:] for move in deal["moves"] if move[0] == ">"}
    assert gifts - seen
    assert cards_named_in(output) == seen
    assert re.search(r"gave \w+[♣♦♥♠] to Ana|Ana gave \w+[♣♦♥♠]", output)


def test_a_log_that_people_share_does_not_tell_a_gift(command):
    ol.play("sevens", "Ana,Ben,Cy,Di", hand=SEVENS_HANDS, record="game.jsonl")
    output = command("play", "--record", "game.jsonl", typed="7D\n9C\n")[1]
    assert "Ben to give Cy a card. > \nBen gave a card to Cy.\n" in output


def test_no_page_of_a_shared_screen_holds_a_card_that_its_holder_has_not_seen():
    names = ["Ana", "Ben", "counter", "Di"]
    table = View(ol.play("sevens", names, seed=2, record="game.jsonl"))
    holder, secrets = None, 0
    while (phase := table.phase) != "game-over":
        assert not table.error
        (deal,) = deals_in("game.jsonl")
        holder = None if phase == "hand-over" else holder
        held, seen = peskac_knowledge(deal, holder)
        if phase == "move" and "to give" in table.html:
            table.send("hint")
        assert held <= table.cards_sent <= seen | {"7D"}
        secrets += any(move[0] == ">" and move[1:] not in seen for move in deal["moves"])
        if phase == "hand-over":
            holder = names.index(re.search(r">I am (\w+)<", table.html)[1])
        table.go_on()
    assert secrets > 20
    table.wait()
    assert table.html.count("expert, same cards") == 3


def test_a_hand_of_twenty_cards_is_shown_whole_with_its_gifts(command):
    game = ol.play("sevens", ODD_NAMES, hand=SEVENS_HANDS, record="game.jsonl")
    for move in PILE_UP.split():
        game.move(move)
    table = View(game)
    table.send("reveal")
    assert (len(game.hand), table.offered) == (20, ["JH", "3C"])
    assert set(game.hand) <= table.cards_sent
    assert table.html.count('"ohio-tag">gift<') == 7
    assert ":smile: &amp;amp; gave J♥ to &lt;b&gt;Zoë&lt;/b&gt;." in table.html
    output = command("play", "--record", "game.jsonl")[1]
    assert cards_named_in(output.partition("Hand:")[2].partition("Legal")[0]) == set(game.hand)
    assert re.search("From :smile: &amp;: .*J♥", output)
    scene = TableScreen(game._table, [0]).show().scene
    in_colour = Console(width=80).render_lines(frame_of(scene, None, 80, True))
    assert len(in_colour) <= 17  # which leaves room for a hint and the prompt in 24 lines
    assert set(game.hand) <= cards_named_in("".join(s.text for line in in_colour for s in line))


def test_a_review_shows_every_gift_and_keeps_the_unfinished_deal_hidden(command):
    moves = deals_in(PESKAC_SAMPLE)[1]["moves"]
    gifts = [move[1:] for move in moves if move[0] == ">"]
    status, output, _ = command("review", PESKAC_SAMPLE, "--samples", 40)
    assert status == 0
    assert re.findall(r"Round \d · \w+", output) == [
        "Round 1 · Minuses", "Round 2 · Sevens", "Round 3 · Minuses",
    ]  # fmt: skip
    marked = re.findall(r"\+ ?(\w+[♣♦♥♠])", output)
    assert sorted(cards_named_in(card).pop() for card in marked) == sorted(gifts)

    viewer, told = View(ol.review(PESKAC_SAMPLE, round=2, samples=40)), []
    viewer.press("Start")
    for _ in moves:
        verb, card = re.search(r"<b>Next, [^<]* (lays|gives) (\w+.)", viewer.html).groups()
        told.append(">" * (verb == "gives") + cards_named_in(card).pop())
        viewer.press("Next ›")
    assert told == moves
