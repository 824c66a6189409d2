"""Advice's reasons, on positions whose reason is known; and advice through each way of asking."""

import io
import json
import pickle
import random
import re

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
from support import first_deal, house_rules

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
    assert advice.best == 2 and "A♠ K♠ always take tricks" in advice.why[0]
    # The bid fails just when the third card wins too.
    assert chances[ol.card("2H")] == pytest.approx(1 - advice.table.chance[2])
    assert advice._why(1)[2] == "A bid of 1 pays 11, and is never made, through taking too many."
    assert advice._why(3)[2].endswith("of the time, through taking too few.")
    assert advice._why(2) == advice.why


def test_a_gamble_from_behind_says_what_the_safe_bid_lacks():
    # A bid of 1 pays 11, and one of 2 pays 14, which is what it takes to catch the leader.
    rules = ol.rules(schedule=[2, 2], trump="turned")
    advice = advise("AS 6H", "7S", rules=rules, round=2, scores=[0, 12, 0, 0], opponents="novice")
    assert advice.best == 2 and advice.table.expected_score.idxmax() == 1
    assert re.match(r"A bid of 1 .* gains you .* but wins the game 0.0% of the time", advice.why[2])


def test_the_cards_add_up_to_the_tricks():
    # Whatever is bid, a trick is a point and nothing else counts.
    rules = ol.rules(scoring=lambda bid, tricks, round: tricks, nil_bonus=False)
    advice = advise("AS 4S KH QH 7D 2C", "9S", bids=[1], rules=rules)
    expected = advice.table.expected_score[advice.best]
    assert sum(advice._trick_chances.values()) == pytest.approx(expected) and expected > 1


def test_the_only_card_that_keeps_the_bid_alive():
    advice = advise(**OVERRUFF)
    trick, bid, rivals = advice._why(ol.card("2S"))
    assert trick == "A♦ takes the trick 100% of the time, against 0% with 2♠."
    assert bid == f"You make your bid {advice.table.chance[1]:.0%} of the time, against 0% with 2♠."
    assert re.findall("left|across|right", rivals) == ["left", "across", "right"]
    assert advice._trick_chances == {}


def test_a_card_that_sets_the_leader():
    # Last to play, and unable to make 3. The leader, on the left, is about to take a second trick.
    rules = ol.rules(schedule=[3, 3, 3], trump="turned")
    position = {"bids": [3, 0, 0, 3], "moves": "AC 2C 3C 4C KH 2H 3H", "rules": rules}
    advice = advise("AH 5H", "7S", **position, round=2, scores=[12, 0, 0, 10])
    trick, bid, rivals = advice.why
    assert trick == "A♥ takes the trick 100% of the time, against 0% with 5♥."
    assert bid.startswith("Your own bid is already lost")
    assert re.search(r"with 5♥\): left, the leader, 0% \([1-9]", rivals)


def test_equal_cards_are_said_to_be_equal():
    advice = advise("9H 8H", "7S", bids=[1, 1, 0, 0], samples=40)
    assert advice.why[0] == "8♥ and 9♥ come to the same in every deal."
    assert advice.table.close.tolist() == [True, False]


def test_ducking_the_king_of_spades():
    trick, points, king = advise(**DUCK, rules="minuses").why
    assert trick == "4♦ takes the trick 0% of the time, against 100% with J♦."
    assert "+0.0 points now" in points and "against -14.0 and" in points
    assert king == "You end up with K♠ 0% of the time, against 100% with J♦."


def test_sevens_says_who_is_left_stuck():
    # This hand has every other seven and both neighbours of 7♦, but nothing next to 7♣.
    advice = advise("7S 8S 6S 7H 8H 6H 7C 8D 9D 6D 5D KC 2C", moves="7D", rules="sevens")
    assert advice.best != "7C"
    stuck = re.fullmatch(
        r"The next player is stuck 100% of the time, against (\d+)% with 7♣.",
        advice._why(ol.card("7C"))[2],
    )
    assert 30 < int(stuck[1]) < 55  # neither 6♣ nor 8♣ is in that hand, with a chance of 43%
    gift = advise("AS KS QS 7H 6H 2H 8D 9D KD AC 3C 4C", moves="7D >", rules="sevens", samples=40)
    assert f"go out first {gift.table.chance[gift.table.best].item():.0%}" in gift.why[0]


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
        assert 2 <= len(lines) <= 3 and all(
            line.endswith(".") and "nan" not in line for line in lines
        )


def test_the_reasons_are_shown_everywhere(tmp_path):
    data = command("AS 4S KH", "--trump", "9S", "--seed", 1, "--out", tmp_path / "advice.html")
    advice = advise("AS 4S KH", "9S", samples=40)
    assert data["why"] == advice.why == pickle.loads(pickle.dumps(advice)).why
    assert data["trick_chances"]["AS"] == 1 and re.search(r"A♠ +4♠ +K♥\nTakes +100%", str(advice))
    for shown in (str(advice), advice._repr_html_(), (tmp_path / "advice.html").read_text("utf-8")):
        assert all(line in shown for line in advice.why)


@pytest.mark.parametrize("goal", ["points", "win"])
def test_the_best_bid_is_the_best_in_its_table_where_missing_pays(goal):
    rules = ol.rules(scoring={"made": 0, "missed": 10, "per_miss": 2})
    advice = advise("AS KS 2H", "8S", rules=rules, goal=goal)
    measure = advice.table.expected_score if goal == "points" else advice.table.margin
    assert advice.best == measure.idxmax() == 0 and "missing pays more" in advice.why[1]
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
