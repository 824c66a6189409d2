"""Advice's reasons, on positions whose reason is known; and advice through each way of asking."""

import io
import json
import pickle
import random
import re
from html import unescape

import nbformat
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

import ohio_lab as ol
from ohio_lab.analysis.advice import advice_at
from ohio_lab.bots.naming import find_bot
from ohio_lab.cli.app import app
from ohio_lab.compiler.bits import members
from ohio_lab.core.steps import apply_move, is_over
from ohio_lab.engine.protocol import answers
from ohio_lab.engine.seating import SeatedBot
from support import ROOT, first_deal, house_rules

FOREHEAD = ol.rules(one_card="forehead", lowest_card=7)
OVERRUFF = {"hand": "2S AD 6D", "trump": "5D", "bids": [1, 0, 3, 1]}
OVERRUFF["moves"] = "3S 3H QS AS 9C QD QC"
DUCK = {"hand": "JD 4D 3C 4C 5C 2H 3H 4H 2S 3S 4S 5S", "moves": "2C AC 6C 7C TD KS 5D"}


def advise(*arguments, samples=200, **options):
    return ol.advise(*arguments, samples=samples, seed=1, threads=1, **options)


def command(*arguments):
    result = CliRunner().invoke(app, ["advise", *map(str, arguments), "--samples", "40", "--json"])
    return json.loads(result.stdout) if result.exit_code == 0 else result.exception


def engine(rules, *positions, bot="expert"):
    source = io.BytesIO("\n".join(map(json.dumps, positions)).encode())
    return list(map(json.loads, answers(source, ol.rules(rules), SeatedBot(find_bot(bot)), 0)))


def test_top_trumps_explain_a_bid():
    advice = advise("AS KS 2H", "7S", opponents="novice")
    chances = advice._trick_chances
    assert list(chances) == [ol.card(card) for card in ("AS", "KS", "2H")]
    assert chances[ol.card("AS")] == chances[ol.card("KS")] == 1
    assert (advice.verdict, advice.why[0][:26]) == ("Bid 2.", "A♠ and K♠ are sure tricks.")
    assert advice.why[1].startswith("The plan: win with A♠ and K♠, then lose the rest")
    # The bid fails just when the third card wins too.
    assert chances[ol.card("2H")] == pytest.approx(1 - advice.table.chance[2])
    assert "A bid of 1 cannot be made, with 2 tricks certain." in advice._why(1)[2]
    assert "A bid of 1" not in " ".join(advice.why) and advice._why(2) == advice.why


def test_what_is_certain_says_so_with_no_interval():
    advice = advise("AS KS", "7S", samples=40)
    assert re.search(r"\n1 +none +0.00 .*\n2 +certain +14.00 ", str(advice))
    assert advice.table.chance_low.tolist() == advice.table.chance_high.tolist() == [0, 0, 1]
    # K♠ wins in each of these deals, but nothing forbids a rival to have bid nil with A♠.
    likely = advise("KS 2H", "7S", bids=[0, 0, 0], opponents="counter", samples=40)
    assert not re.search("certain|sure", str(likely))


def test_a_gamble_from_behind_says_what_the_safe_bid_lacks():
    # A bid of 1 pays 11, and one of 2 pays 14, which is what it takes to catch up.
    rules = ol.rules(schedule=[2, 2], trump="turned")
    advice = advise("AS 6H", "7S", rules=rules, round=2, scores=[0, 12, 0, 0], opponents="novice")
    assert advice.best == 2 and advice.table.expected_score.idxmax() == 1
    assert advice.why[-2] == "You are 12 behind the player on your left, in the last round."
    assert re.fullmatch(r"You win the game \d+% of the time, and never with 1.", advice.why[-1])


def test_the_hook_and_the_state_of_the_table_are_told():
    advice = advise("AS KS 2H 3D 2C", "7S", bids=[1, 1, 1], rules="ohio-hook", samples=40)
    assert "The hook bars a bid of 2." in advice.why
    assert f"Your bid leaves the table overbid by {advice.best - 2}," in " ".join(advice.why)


def test_the_cards_add_up_to_the_tricks():
    # Whatever is bid, a trick is a point and nothing else counts.
    rules = ol.rules(scoring=lambda bid, tricks, round: tricks, nil_bonus=False)
    advice = advise("AS 4S KH QH 7D 2C", "9S", bids=[1], rules=rules)
    expected = advice.table.expected_score[advice.best]
    assert sum(advice._trick_chances.values()) == pytest.approx(expected) and expected > 1


def test_the_only_card_that_keeps_the_bid_alive():
    advice = advise(**OVERRUFF)
    need, bid, *_ = advice._why(ol.card("2S"))
    assert advice.verdict == "Overruff with A♦."
    assert advice.table.idea.tolist() == ["discard", "overruff", "underruff"]
    assert need == "You need every trick that is left. A♦ is certain to take this one."
    assert bid == f"You make your bid {advice.table.chance[1]:.0%} of the time, and never with 2♠."
    assert advice._trick_chances == {}


def test_a_sacrifice_names_the_player_that_it_sets_and_wins_for_certain():
    rules = ol.rules(schedule=[9, 9, 9, 9, 9, 2], trump="turned")
    position = {"bids": [0, 1, 1, 2], "moves": "TH 4H 6H", "scores": [150, 30, 40, 155]}
    advice = advise("AH 3H", "7S", **position, round=6, rules=rules, names="Ana, Ben, Cy")
    assert advice.table.idea.tolist() == ["win", "sacrifice"]
    assert "Sacrifice your bid to set Ana: play 3♥." in repr(advice)
    why = " ".join(advice.why)
    assert (
        "Ana, who bid nil, then never makes it. With A♥, the chance is" in why
        and "win the game for certain" in why
    )
    advice = advise("AS KH 3H", "9S", bids=[1, 0, 1, 1], moves="QH 5H 7H", opponents="expert")
    # With A♠ to come, K♥ is one trick too many, but it takes the trick that Q♥ was bid on.
    assert advice.table.idea.tolist() == ["sacrifice", "duck"]
    _, order, point = advice._reasons.idea(advice._trial(ol.card("KH")))
    assert order == "Sacrifice your bid to set the player on your left: play K♥"
    assert point == "With A♠ still to win, that is one too many."
    assert advice.why[0].startswith("You need 1 of the 3 tricks.")


def test_a_last_chance_or_a_sure_win_is_not_traded_for_points():
    rules = ol.rules(schedule=[1, 1], trump="turned")
    slim = ol.advise("KH", "9S", rules=rules, round=2, scores=[89, 100, 50, 50], seed=1)
    assert slim.best == 1 and not slim.table.close.any()
    assert slim.why[-1].startswith("The game is all but lost, but this move still plays for")
    rules = ol.rules(players=2, schedule=[3, 3], trump="turned")
    position = {"bids": [2, 1], "moves": "QD KD 5C", "round": 2, "scores": [100, 96]}
    assert ol.advise("QH 4D", "7D", rules=rules, **position, samples=200, seed=1).best == "QH"


def test_an_unwanted_trick_is_not_called_the_aim():
    position = {"bids": [0, 1], "moves": "QH 4D", "rules": ol.rules(players=2)}
    advice = ol.advise("9D KC", "QD", **position, seed=1)
    assert advice.verdict == "Lead 9♦, and hope that it is beaten."


def test_a_miss_that_pays_is_no_sacrifice():
    rules = ol.rules(scoring={"made": "3", "missed": "5 * tricks"})
    position = {"bids": [1, 0, 0, 0], "moves": "QH 5H 7H", "rules": rules}
    advice = ol.advise("KH 3H", "9S", **position, samples=200, seed=1)
    assert advice.verdict == "Take the trick with K♥."
    assert advice.why[0].startswith("Missing your bid pays more under these rules.")


def test_certainty_counts_voids_low_cards_and_foreheads():
    few = {"samples": 40, "seed": 1}
    assert ol.advise("2D", "9S", bids=[0, 0, 0], **few).why[0] == "2♦ cannot take the trick."
    table = ol.advise("AS AH", "9S", bids=[3, 0, 0, 0], moves="KS 2D 3D 4C", **few).table
    assert (table.chance_low == 1).all()
    rules = ol.rules(one_card="forehead")
    beaten = ol.advise("KS", "9S", bids=[1, 0, 0, 0], seen="AS 2D 3D", rules=rules, **few)
    assert "certain" not in str(beaten)


def test_a_forced_card_is_given_no_purpose():
    hand = "KS 4S 2S AH 9H 3H QD 7D 5D 2C 8C JC KC"
    assert advise(hand, rules="minuses", samples=40).verdict == "Play 2♣."


def test_equal_cards_are_said_to_be_equal():
    advice = advise("9H 8H", "7S", bids=[1, 1, 0, 0], samples=40)
    assert advice.why[-1] == "9♥ comes to the same."
    assert advice.table.close.tolist() == [True, False]


def test_ducking_the_king_of_spades():
    advice = advise(**DUCK, rules="minuses")
    trick, king, points = advice.why
    assert advice.verdict == "Duck with 4♦."
    assert trick == "4♦ cannot take this trick, which costs 14 points so far."
    assert king == "You never end up with K♠, and always if you play J♦."
    gain = -advice.table.expected_score.diff(-1)[0]
    assert points == f"Over the deal it gains you {gain:.1f} points on J♦."


@pytest.mark.parametrize("bids", [[], [1], [1, 0], [1, 0, 0]])
def test_the_others_alone_go_round_from_the_left_wherever_you_bid(bids):
    others = ["novice", "counter", "random"]
    everyone = [["expert", *others][(at - len(bids)) % 4] for at in range(4)]
    alone, whole = (
        advise("AS 4H", "7S", bids=bids, opponents=each, samples=40) for each in (others, everyone)
    )
    assert alone.table.equals(whole.table)
    assert "novice on your left, counter across and random on your right" in alone.opponents
    ana = ol.bot("counter", name="Ana")
    named = advise("AS 4H", "7S", bids=bids, opponents=["novice", ana, "random"], samples=40)
    assert "Ana across" in named.opponents
    assert named._reasons.name_of((len(bids) + 2) % 4) == "Ana"


def test_sevens_says_who_is_left_stuck():
    # This hand has every other seven and both neighbours of 7♦, but nothing next to 7♣.
    advice = advise("7S 8S 6S 7H 8H 6H 7C 8D 9D 6D 5D KC 2C", moves="7D", rules="sevens")
    assert advice.best != "7C"
    stuck = re.search(
        r"on your left gets stuck next turn almost every time, against (\d+)% with 7♣.",
        " ".join(advice._why(ol.card("7C"))),
    )
    assert 30 < int(stuck[1]) < 55  # neither 6♣ nor 8♣ is in that hand, with a chance of 43%
    hand = "AS KS QS 7H 6H 2H 8D 9D KD AC 3C 4C"
    gift = advise(hand, moves="7D >", rules="sevens", samples=40, names=["Ana", "Ben", "Cy"])
    assert re.fullmatch("Give .* to Ana.", gift.verdict)


@settings(max_examples=40)
@given(
    house_rules() | st.sampled_from([ol.rules("minuses"), ol.rules("sevens", play_gift=True)]),
    st.integers(0, 2**32),
    st.integers(0, 70),
)
def test_every_move_of_any_position_has_its_reasons(rules, seed, moves):
    position, chooser = first_deal(rules, seed), random.Random(seed)
    for _ in range(moves * rules.hand_sizes[0] * rules.players // 52):
        before = position.deals.copy()
        apply_move(
            position.rounds[0], position.deals[0], chooser.choice(members(position.view.legal))
        )
        if is_over(position.deals[0].table):
            position.deals[:] = before
    advice = advice_at(position, 40, seed, threads=1, opponents=[find_bot("novice")])
    for move in members(position.view.legal):
        lines = advice._why(move)
        assert lines and all(
            line.endswith(".") and not re.search(r"\bnan\b", line) for line in lines
        )
    assert advice.verdict in str(advice)


def test_the_reasons_are_shown_everywhere(tmp_path):
    data = command("AS 4S KH", "--trump", "9S", "--seed", 1, "--out", tmp_path / "advice.html")
    advice = advise("AS 4S KH", "9S", samples=40)
    assert data["why"] == advice.why == pickle.loads(pickle.dumps(advice)).why
    assert data["trick_chances"]["AS"] == 1 and re.search(r"A♠ +4♠ +K♥\nTakes +100%", str(advice))
    for shown in (str(advice), advice._repr_html_(), (tmp_path / "advice.html").read_text("utf-8")):
        assert all(line in unescape(shown) for line in advice.why)
    assert data["verdict"] == advice.verdict and data["sure"] == ["AS"]


def test_advice_never_replaces_a_file_of_the_users(tmp_path):
    (page := tmp_path / "mine.html").write_text("mine")
    assert "left alone" in str(command("AS", "--trump", "9S", "--out", page))
    assert page.read_text() == "mine"
    command("AS", "--trump", "9S", "--out", page, "--overwrite")
    assert "Bid 1." in page.read_text("utf-8")


@pytest.mark.parametrize("goal", ["points", "win"])
def test_the_best_bid_is_the_best_in_its_table_where_missing_pays(goal):
    rules = ol.rules(scoring={"made": 0, "missed": 10, "per_miss": 2})
    advice = advise("AS KS 2H", "8S", rules=rules, goal=goal)
    measure = advice.table.expected_score if goal == "points" else advice.table.margin
    assert advice.best == measure.idxmax() == 0 and "Missing pays more" in " ".join(advice.why)
    assert engine(rules, {"hand": "AS KS 2H", "trump": "8S"}, bot=f"master(goal={goal})") == [
        {"move": 0}
    ]


def test_a_forehead_round_through_the_command_and_the_engine(tmp_path):
    (tmp_path / "club.toml").write_text('one_card = "forehead"\nlowest_card = 7\n')
    data = command("--trump", "7S", "--seen", "9H KH AD", "--rules", tmp_path / "club.toml")
    # Of the 28 cards that could be led, the 7 trumps win, and so do A♥ and the 8 clubs.
    assert data["options"][1]["chance"] == pytest.approx(16 / 28) and data["samples"] == 0
    assert data["why"][0] == "Your unseen card takes the trick 57% of the time."
    position = {"trump": "7S", "seen": ["AS", "KH", "AD"], "round": 1, "scores": [0, 0, 0, 0]}
    assert engine(FOREHEAD, position, position | {"hand": []}) == [{"move": 0}] * 2


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"hand": "AS"}, "cannot see their own card"),
        ({"seen": "9H KH"}, "the other 3 cards"),
        ({"seen": "9H KH 2D"}, "2♦ is not in this deck"),
        ({"seen": "9H KH 7S"}, "7♠ is the turned card"),
        ({"hand": "AS", "bids": [0, 0, 0, 1], "moves": "8D"}, "position 0, who holds 9♥"),
        ({"round": 2}, "Round 2 deals 2 cards"),
        ({"round": 99}, "round must be a whole number from 1 to"),
        ({"scores": [1, 2, 3, 4]}, "number of the round"),
        ({"round": 1, "scores": [1, 2, 3]}, "4 players, but 3 scores"),
        ({"round": 1, "scores": [1, 2, 3, 1e99]}, "A score must be a number from"),
    ],
)
def test_advice_and_the_engine_refuse_alike(changes, cause):
    position = {"hand": "", "trump": "7S", "seen": "9H KH AD"} | changes
    with pytest.raises(ol.InputError, match=cause) as refusal:
        advise(**position, rules=FOREHEAD)
    assert engine(FOREHEAD, position) == [{"error": str(refusal.value)}]


@pytest.mark.parametrize(
    ("hand", "trump"), [("9H", "hearts"), ("9H QH", "5S"), ("AK2.Q93.T854.J76", "none")]
)
def test_the_notebook_on_bidding_takes_the_readers_own_hand(hand, trump):
    cells = nbformat.read(next(ROOT.glob("notebooks/*what-to-bid.ipynb")), as_version=4).cells
    names = {"ol": ol, "pd": pd, "hand": hand, "trump": trump, "GAMES": 40, "SEED": 1}
    for cell in cells:
        if "own-hand" in cell.metadata.get("tags", []):
            exec(cell.source, names)
        elif cell.cell_type == "code":
            assert not re.search(r"\(hand\b", cell.source)
    assert len(names["best"]) == 9
