"""A game that the package has never heard of, in one file.

In Twelve, three players get three cards each from the court cards, and follow suit without trumps.
Each trick scores a point, but the last one costs three.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from types import MappingProxyType

import pytest

import ohio_lab as ol
from ohio_lab.bots.search import searchable
from ohio_lab.cards import tricks
from ohio_lab.compiler.bits import count
from ohio_lab.compiler.structs import compile_struct
from ohio_lab.core import game, steps
from ohio_lab.core.match import POINT
from ohio_lab.core.rules import GameRules
from ohio_lab.core.view import SeatView
from ohio_lab.store.records import read_game

PLAYERS = CARDS = 3
DECK = ol.card_set("JC QC KC JD QD KD JH QH KH JS QS KS")
ROUND = steps.round_dtype(("last_trick_cost", "i8"))
TABLE = steps.table_dtype(PLAYERS, 16)
DEAL = steps.deal_dtype(TABLE)


@dataclass(frozen=True)
class TwelveRules(GameRules):
    name: str = "twelve"
    rounds: int = 2
    players, kind = PLAYERS, "twelve"

    @property
    def hand_sizes(self):
        return (CARDS,) * self.rounds

    @cached_property
    def _rounds(self):
        rounds = steps.new_rounds(ROUND, PLAYERS, self.hand_sizes, DECK)
        rounds.last_trick_cost = 3
        return rounds

    def with_options(self, options):
        return replace(self, **options)

    def round_alone(self, index):
        return replace(self, rounds=1)

    def score_range(self):
        return POINT, -3 * self.rounds, 2 * self.rounds


@dataclass(frozen=True)
class TwelveView(SeatView):
    hand: int
    legal: int
    round_: object
    table_: object


compile_struct(TwelveView, round_=ROUND, table_=TABLE)
searchable(TwelveView, DEAL)


@steps.begin_round.register(ROUND)
def begin_round(round, deal):
    tricks.clear_tricks(deal.table, CARDS)
    deal.table.turn = 0


@steps.view_of.register(ROUND)
def view_of(round, deal):
    hand = deal.hands[deal.table.turn]
    return TwelveView(hand, tricks.following(hand, deal.table.led), round, deal.table)


@steps.apply_move.register(ROUND)
def apply_move(round, deal, move):
    table, player = deal.table, deal.table.turn
    deal.hands[player] ^= 1 << move
    table.moves[count(table.played)] = move
    table.played |= 1 << move
    table.turn, table.draws = (player + 1) % PLAYERS, 0
    if table.led:
        table.voids[player] |= table.led & ~ol.suit_of(move)
        tricks.join_trick(table, player, move, 0)
    else:
        tricks.open_trick(table, player, move)
    if count(table.trick) == PLAYERS:
        tricks.gather_trick(table)


@steps.score.register(ROUND)
def score(round, table, position):
    took_last = table.turn == position
    return POINT * (table.tricks[position] - took_last * (1 + round.last_trick_cost))


class Twelve(game.CardGame):
    name, usual_rules, presets = "twelve", TwelveRules(), MappingProxyType({"twelve": {}})
    kinds = ("twelve",)
    round, table, deal, view = ROUND, TABLE, DEAL, TwelveView


@pytest.fixture(autouse=True)
def _registered(monkeypatch):
    monkeypatch.setattr(game, "_REGISTERED", dict(game.games()))
    game.register(Twelve())


def test_it_is_simulated_recorded_and_replayed(tmp_path):
    record = tmp_path / "deals.jsonl"
    run = ol.simulate("twelve", "random", games=40, seed=1, record=record)
    board = run.scoreboard()
    assert board.mean_score.sum() == pytest.approx(2 * (2 - 3))

    games = [read_game(record, number)[0] for number in range(40)]
    assert [len(played.rounds) for played in games] == [2] * 40
    for seat in range(PLAYERS):
        total = sum(round.score_of(seat) for played in games for round in played.rounds)
        assert total / POINT / 40 == pytest.approx(board.mean_score[seat])


def test_search_beats_chance_at_it():
    gain = ol.compare("master", "random", field="random", rules="twelve", games=100, seed=1)
    assert gain.ci[0] > 0 and gain.win_ci[0] > 0
