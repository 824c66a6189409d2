"""Minuses and Sevens from code, and their records."""

import re
import shutil
from pathlib import Path

import pytest
from live_helpers import PESKAC_SAMPLE, PILE_UP, SEVENS_HANDS, deals_in, play_out, write_deals

import ohio_lab as ol
from ohio_lab.compiler.bits import members
from ohio_lab.live.presenter import presenter_of

pytestmark = pytest.mark.usefixtures("quick_coach")

PEOPLE = ["Ana", "Ben", "Cy", "Di"]


def sevens_after(moves, **options):
    game = ol.play(ol.rules("sevens", **options), PEOPLE, hand=SEVENS_HANDS, record="game.jsonl")
    for move in moves.split():
        game.move(move)
    return game


@pytest.mark.parametrize(
    "rules",
    [
        ol.rules("peskac"),
        ol.rules("minuses"),
        ol.rules("sevens", schedule=["sevens"] * 2, ace="either", play_gift=True),
    ],
    ids=lambda rules: rules.name,
)
def test_bots_play_the_very_game_that_the_simulator_plays(rules):
    bots = ["counter", "random", "counter", "novice"]
    ol.simulate(rules, bots, games=1, seed=9, record="simulated.jsonl", threads=1)
    assert ol.play(rules, bots, seed=9, record="live.jsonl").over
    deals = deals_in("simulated.jsonl")
    for simulated, live in zip(deals, deals_in("live.jsonl"), strict=True):
        assert simulated.pop("rounds") == len(rules.hand_sizes)
        assert {key: live[key] for key in simulated} == simulated
    assert ol.play(record="live.jsonl").over
    (row,) = ol.review("simulated.jsonl", player=2).accuracy.itertuples()
    assert (row.rounds, row.score) == (len(deals), sum(deal["scores"][2] for deal in deals))


def test_the_worst_trick_costs_its_winner_22():
    hands = {0: "2C ♠AKQJT9876542", 1: "AC 3S ♦AKQJT987654", 2: "3C 2D ♥AKQJT987643"}
    game = ol.play("minuses", PEOPLE, hand=hands)
    with pytest.raises(ol.InputError, match="the deal opens with 2♣"):
        game.move("AS")
    for move in ["2C", "AC", "3C", "4C", "3S", "QH", "5H", "KS"]:
        game.move(move)
    assert game._open_screen().show().news == "Ana played K♠. Ana took the trick, for -22."


@pytest.mark.parametrize(
    ("before", "move", "why"),
    [
        ("", "7H", "the deal opens with 7♦"),
        ("", "AS", "do not hold A♠"),
        ("", "give 7D", "No gift is due"),
        ("", "Pass", "no passing: you must lay a card"),
        ("7D", "lay 8D", "the next player is stuck"),
        ("7D >9C >TS >QH", "8H", "8♥ does not fit: hearts open with 7♥"),
        ("7D >9C >TS >QH 7S >6H >TH >QC 7H", "9D", "9♦ does not fit: diamonds have only the 7"),
        (PILE_UP, "QH", "Q♥ does not fit: hearts run from 4 to 10"),
        (PILE_UP, "AH", "from 4 to 10, and the rule is ace low"),
    ],
)
def test_a_slip_is_explained_and_changes_nothing(before, move, why):
    game, saved = sevens_after(before), deals_in("game.jsonl")
    with pytest.raises(ol.InputError, match=why):
        game.move(move)
    assert deals_in("game.jsonl") == saved


@pytest.mark.parametrize("typed", ["9c", ">9♣", "Give 9C", "I give the nine of clubs to Cy."])
def test_a_gift_is_read_in_any_usual_form(typed):
    game = sevens_after("7D")
    assert (game.kind, game.turn, game.giving, len(game.legal)) == ("sevens", "Ben", True, 12)
    game.move(typed)
    assert (game.turn, len(game.hand), "9C" in game.hand) == ("Cy", 14, True)
    assert deals_in("game.jsonl")[0]["moves"] == ["7D", ">9C"]


def test_a_gift_that_fits_is_laid_at_once_only_by_that_rule():
    assert "8♦" not in repr(sevens_after("7D >8D"))
    Path("game.jsonl").unlink()
    game = sevens_after("7D >8D", play_gift=True)
    assert game._open_screen().show().news == "Ben gave 8♦ to Cy, who laid it."
    assert "7♦   8♦  (9)" in repr(ol.play(record="game.jsonl"))


def test_givers_who_pass_the_useful_card_round_meet_the_stall_rule():
    def fits(card):
        return game._session.round.table.fitting >> ol.card(card) & 1

    game = ol.play("sevens", PEOPLE, seed=0)
    while not (game.giving and game.legal != game.hand):
        game.move(max(game.legal, key=fits))
    assert presenter_of(game._round).task(PEOPLE).endswith("a card that does not fit")
    with pytest.raises(ol.InputError, match="a gift must not fit"):
        game.move(max(game.hand, key=fits))


@pytest.mark.parametrize("ace", ["low", "high", "either"])
def test_each_suit_lies_in_one_run_with_its_ace_beside_the_card_that_let_it_in(ace):
    ends = set()
    for seed in range(3):
        round = ol.play(ol.rules("sevens", ace=ace), ["random"] * 4, seed=seed)._session.round
        for step in range(0, len(round.moves), 3):
            now = round.rewound(step)
            slots = [slot for suit in range(4) for slot in now.row_of(suit)]
            assert sum(1 << s.card for s in slots if s.state == "laid") == now.table.played
            assert {s.card for s in slots if s.state == "fitting"} == set(
                members(now.table.fitting)
            )
            for suit in range(4):
                row = "".join(slot.state[0] for slot in now.row_of(suit))
                assert re.fullmatch("e*f?l*f?e*", row)
                ends |= {
                    end for end in (0, -1) if now.row_of(suit)[end] == (16 * suit + 12, "laid")
                }
    assert ends == {"low": {0}, "high": {-1}, "either": {0, -1}}[ace]


def test_a_gift_between_others_changes_no_hint():
    hints = []
    for gift in ("9C", "8S"):
        game = sevens_after(f"7D >{gift} >TS")
        assert (game.turn, game.giving) == ("Di", True)
        hints.append(game.hint().table)
        Path("game.jsonl").unlink()
    assert hints[0].equals(hints[1])
    assert sorted(hints[0]["move"]) == sorted(game.hand)


def test_following_the_hints_loses_nothing_in_either_half():
    game = ol.play(ol.rules("peskac", schedule="minuses sevens"), PEOPLE, seed=1)
    while not game.over:
        game.move(game.hint().best if game.turn == "Ana" else game.legal[0])
    decisions = game.review(player="Ana").decisions
    assert set(decisions["grade"]) == {"best"}
    assert set(decisions["kind"]) == {"minuses", "sevens"}


def test_taking_two_queens_with_the_king_of_spades_is_a_mistake():
    hands = {0: "♣32 ♠K5432 ♦432 ♥432", 1: "♣A ♠Q6 ♦AKQJT98765", 2: "♣Q764 ♥AKQJT9876"}
    game = ol.play("minuses", PEOPLE, hand=hands)
    for move in ["2C", "AC", "4C", "5C", "QS", "QH", "7S", "KS"]:
        game.move(move)
    play_out(game)
    first = game.review(player="Ana").decisions.iloc[0]
    assert (first["trick"], first["move"], first["grade"]) == (2, "KS", "mistake")
    assert first["best"] in ("2S", "3S", "4S", "5S")


def test_the_stored_sample_resumes_and_undo_goes_back_across_a_deal():
    saved = Path(shutil.copy(PESKAC_SAMPLE, "saved.jsonl"))
    game = ol.play("peskac", record=saved)
    assert (game.round, game.turn, game.giving, len(game.hand)) == (4, "Zoë", True, 14)
    game.move("KD")
    game.undo()
    assert deals_in(saved) == deals_in(PESKAC_SAMPLE)
    game.undo()
    assert (game.round, game.kind, len(game.hand), len(deals_in(saved))) == (3, "minuses", 1, 3)
    for other in ("ohio", "sevens", ol.rules("peskac", ace="high")):
        with pytest.raises(ol.InputError, match="other rules"):
            ol.play(other, record=saved)


@pytest.mark.parametrize(
    ("rules", "options", "why"),
    [
        ("peskac", {"cards": 5}, "cards cannot be used with"),
        ("minuses", {"trump": "none"}, "trump cannot be used with"),
        ("sevens", {"dealer": 1}, "dealer cannot be used with"),
        ("peskac", {"hand": SEVENS_HANDS}, "must be minuses or sevens"),
        ("sevens", {"hand": "7D AS"}, "should have 13 cards, not 2"),
    ],
)
def test_a_bad_request_names_its_cause_and_writes_nothing(rules, options, why, tmp_path):
    with pytest.raises(ol.InputError, match=why):
        ol.play(rules, **options, record="game.jsonl")
    assert not list(tmp_path.iterdir())


def test_a_deal_needs_only_its_kind_hands_moves_and_scores():
    deals = deals_in(PESKAC_SAMPLE)[:2] * 6
    bare = [{key: deal[key] for key in ("kind", "hands", "moves", "scores")} for deal in deals]
    (row,) = ol.review(write_deals("bare.jsonl", bare), game=1, player=3).accuracy.itertuples()
    assert (row.player, row.rounds) == ("Seat 3", 2)
    assert row.score == deals[0]["scores"][3] + deals[1]["scores"][3]


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"moves": "7D 7H KD"}, "Move 3, K♦ by counter 2, is illegal. A gift is due"),
        ({"moves": "7D >7H"}, "No gift is due"),
        ({"moves": "7D 7H >?"}, "must name the card of every gift"),
        ({"moves": "7D 7H >AS"}, "do not hold A♠"),
        ({"moves": "7D 5D"}, "5♦ does not fit"),
        ({"unfinished": False}, "cut short: 2 of its 52 cards"),
        ({"kind": "minuses"}, "Its kind is minuses, but its rules deal sevens"),
        ({"hands": ["7D", "AS", "KS", "QS"]}, "should have 13 cards"),
        ({"rules": {"ace": "middle"}}, "Unknown value for ace"),
    ],
)
def test_an_illegal_deal_is_refused_with_its_line_and_cause(change, why):
    *earlier, last = deals_in(PESKAC_SAMPLE)
    with pytest.raises(ol.InputError, match=f"line 4: .*{why}"):
        ol.play(record=write_deals("bad.jsonl", [*earlier, last | change]))


def test_a_finished_deal_must_end_where_the_rules_end_it():
    sevens = deals_in(PESKAC_SAMPLE)[1]
    for change, why in (
        ({"scores": sevens["scores"][::-1]}, "The scores should be"),
        ({"moves": [*sevens["moves"], "AS"]}, "that end the deal"),
    ):
        with pytest.raises(ol.InputError, match=why):
            ol.review(write_deals("bad.jsonl", [sevens | change]))
