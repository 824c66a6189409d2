"""The open-cards solver, against brute force and against a bridge solver."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

import ohio_lab as ol
from ohio_lab.cards.notation import RANKS, code
from ohio_lab.cli.app import app
from ohio_lab.compiler.bits import members
from ohio_lab.core.round import new_round
from ohio_lab.games.ohio.bots.solver import Solver


def after_bids(rules, seed):
    round = new_round(rules, seed, (rules.dealer_position) % rules.players)
    while round.is_bidding:
        round.apply(round.legal[0])
    return round


def brute_force(round, seat):
    if round.is_over:
        return {round.tricks_of(seat)}
    found = []
    for card in round.legal:
        (after := round.copy()).apply(card)
        found.append(brute_force(after, seat))
    return set.union(*found) if round.turn == seat else set.intersection(*found)


@settings(max_examples=60)
@given(
    st.sampled_from([(2, 5), (3, 4), (4, 3), (5, 2), (6, 2), (10, 1), (7, 2)]),
    st.sampled_from(["turned", "none", "hearts"]),
    st.booleans(),
    st.sampled_from(["dealer", "after-dealer"]),
    st.integers(0, 2**32),
)
def test_the_solver_agrees_with_brute_force_and_its_lines_are_legal(size, trump, must, lead, seed):
    (players, cards), chooser = size, random.Random(seed)
    rules = ol.rules(
        players=players, schedule=[cards], trump=trump, must_trump=must, first_lead=lead,
        lowest_card=chooser.choice(["2", "9"]),
    )  # fmt: skip
    round = after_bids(rules, seed)
    for _ in range(chooser.randrange(players + 2)):
        round.apply(chooser.choice(round.legal))
    deal, moves = round.deal, [code(move.value) for move in round.moves[players:]]
    held = deal.hands if seed % 2 else map(round.hand_of, deal.seats)
    trump = code(deal.turned) if trump == "turned" else trump
    hands = [list(map(code, members(hand))) for hand in held]
    solution = ol.solve(hands, trump, moves=moves, rules=rules)
    seat = chooser.randrange(players)
    assert solution.can_force[seat] == sorted(brute_force(round, seat))
    for seat, lines in enumerate(solution.lines):
        for tricks, line in lines.items():
            end = round.copy()
            for card in line:
                end.make(ol.card(card))
            assert end.is_over and end.tricks_of(seat) == tricks


@pytest.mark.parametrize("cards", [5, 8, 9])
@pytest.mark.parametrize("trump", ["none", "spades"])
def test_two_sides_most_tricks_agree_with_endplay(cards, trump):
    dds, types = pytest.importorskip("endplay.dds"), pytest.importorskip("endplay.types")

    def pbn(hand):
        suits = (members(hand >> 16 * suit & 0x1FFF)[::-1] for suit in (3, 2, 1, 0))
        return ".".join("".join(RANKS[rank] for rank in suit) for suit in suits)

    for seed in range(5):
        round = after_bids(ol.rules(schedule=[cards], trump=trump), seed)
        deal = types.Deal("N:" + " ".join(map(pbn, round.deal.hands)), first=types.Player.north)
        deal.trump = types.Denom.nt if trump == "none" else types.Denom.spades
        most, solver = max(n for _, n in dds.solve_board(deal)), Solver(round.position)
        answers = [solver.ask(round.position, 0b0101, n, cards)[0] for n in (most, most + 1)]
        assert answers == [True, False]


def test_the_command_gives_each_players_numbers_and_a_line():
    arguments = ["solve", "AS 2H", "KS 3H", "QS 4H", "--trump", "spades"]
    first, *others = json.loads(CliRunner().invoke(app, [*arguments, "--json"]).stdout)["players"]
    assert first["can_force"] == [1] and len(first["lines"]["1"]) == 6
    assert [other["can_force"] for other in others] == [[0], [1]]
    said = CliRunner().invoke(app, arguments).stdout
    assert "Seat 0 can take exactly 1; Seat 1 can lose every trick" in said and "[A♠★]" in said
    assert ol.solve("A.2.. K.3.. Q.4..", "S").can_force == [[1], [0], [1]]


@pytest.mark.parametrize(
    ("hands", "options", "cause"),
    [
        ("AS 2H|KS|QS 4H", {}, "must be equal, not of 2, 1, 2"),
        ("2H|KS|QS 4H", {"moves": "AS"}, "5 cards cannot be 3 equal hands"),
        ("AS 2H 3H|KS|QS 4H", {}, "must be equal, not of 3, 1, 2"),
        ("AS|KS", {"trump": ""}, "Name the trump"),
        ("AS 2H|AS 3H", {}, "A♠ is in two hands"),
        ("AS|KS", {"trump": "KS"}, "K♠ is the turned card"),
        ("AS 2H|KS 3H", {"moves": "KS"}, "K♠ cannot belong to both Seat 0 and Seat 1"),
        ("AS 2H|KS 3H", {"moves": "AS 3H"}, "3♥ to trick 1, holding K♠: they must follow spades"),
        ("AS|KS", {"rules": ol.rules(players=5)}, "seat 5 players, but there are hands for 2"),
        ("AS|2S|KS|QS", {"rules": "romanian-whist"}, "2♠ is not in this game's deck"),
        ("AS|KS|QS|JS", {"rules": "minuses"}, "for Ohio and its relatives"),
        ("AS 2H 5D|KS 3H 4D", {"work": 5}, "limit of 5 cards tried"),
    ],
)
def test_a_deal_that_cannot_be_solved_is_refused_with_the_cause(hands, options, cause):
    with pytest.raises(ol.InputError, match=cause):
        ol.solve(hands, **{"trump": "none"} | options)
