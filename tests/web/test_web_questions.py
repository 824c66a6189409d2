"""Ask follows a real round: answered truly, it reaches the position that the player is in."""

import random
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ohio_lab as ol
from ohio_lab.cards.notation import SUIT_NAMES, code
from ohio_lab.compiler.bits import first_bit, members
from ohio_lab.core.game import read_position
from ohio_lab.core.round import new_round
from ohio_lab.web import asking
from ohio_lab.web.questions import STUCK, UNSEEN, KeptScore, interview_for
from ohio_lab.web.scoring import ScoreKeeper
from support import house_rules


class Witness:
    """Answers for one seat of a finished round, and checks each position that is asked about."""

    def __init__(self, rules, round, seat):
        self.rules, self.round, self.seat, self.checked = rules, round, seat, set()

    def to(self, question):
        words = question.key.removeprefix("1/1 ").split()
        answer = self.answer(question, words[0], int(words[-1]) if words[1:] else None)
        assert question.allows(answer), (question.key, answer)
        if question.position:
            true, game = self.round.rewound(int(words[1])), self.round.game
            typed = read_position(self.rules, question.position)
            assert true.turn == self.seat
            assert game.position_of(typed.view) == game.position_of(true.view)
            assert members(question.cards) == true.legal or list(question.bids) == true.legal
            self.checked.add(int(words[1]))
        return answer

    def answer(self, question, topic, number):
        deal = self.round.deal
        match topic:
            case "hand":
                is_hidden = deal.cards == 1 and UNSEEN in question.words
                return UNSEEN if is_hidden else " ".join(map(code, members(deal.hands[self.seat])))
            case "trump":
                suit = SUIT_NAMES[first_bit(deal.trumps) >> 4] if deal.trumps else "none"
                return code(deal.turned) if deal.turned >= 0 else suit
            case "kind":
                return self.round.kind
            case "place":
                return str(deal.position_of(self.seat))
            case "opener":
                return str((self.round.moves[0].seat - self.seat + self.own) % 4)
            case "seen":
                return code(first_bit(deal.hands[deal.seat_at(number)]))
        move = self.round.moves[number]
        if topic == "lay" and move.receiver is not None:
            return STUCK
        if not move.is_seen_by(self.seat):
            return UNSEEN
        return str(move.value) if move.is_bid else code(move.value)


def follow(rules, seed, is_kept):
    chance = random.Random(seed)
    round, seat = new_round(rules, seed, rules.dealer_position), chance.randrange(rules.players)
    choices = set()
    while not round.is_over:
        if round.turn == seat and round.legal[1:]:
            choices.add(len(round.moves))
        round.apply(chance.choice(round.legal))
    nothing = [None] * rules.players
    standing = KeptScore("1", 1, list("ABCDEFGHIJ"), [0] * rules.players, nothing, seat)
    witness = Witness(rules, round, seat)
    witness.own = seat if is_kept else 0
    interview_for(rules)(rules, standing if is_kept else None, witness).follow()
    assert witness.checked >= choices


@settings(max_examples=30)
@given(house_rules(), st.integers(0, 999), st.booleans())
def test_any_round_of_ohio_can_be_tapped_in(rules, seed, is_kept):
    follow(rules, seed, is_kept)


@pytest.mark.parametrize(
    "rules",
    [ol.rules("peskac"), ol.rules("sevens"), ol.rules("sevens", ace="either", play_gift=True)],
    ids=["minuses", "sevens", "gifts-laid"],
)
def test_any_deal_of_peskac_can_be_tapped_in(rules):
    for seed in range(4):
        follow(rules, seed, is_kept=seed % 2)


def test_advice_takes_the_kept_totals_and_bids_and_the_groups_bots(monkeypatch):
    rules = ol.rules(schedule=[1, 2], trump="spades")
    keeper = ScoreKeeper(Path("scores.csv"), rules, lambda: None)
    keeper.start(["Ana", "exec:date", "Cy"], next(iter(keeper.rules_on_offer)))
    for value in (1, 0, 1, 1, 0, 0, 2):
        keeper.card.enter(*keeper.card.turn, value)
    fitted = ["casual(skill=0.1)", "casual(skill=0.2)", "casual(skill=0.3)"]
    monkeypatch.setattr("ohio_lab.sheets.sheet.fit_casuals", lambda *_: fitted)
    calls = []
    monkeypatch.setattr(asking, "advice_at", lambda *args, **named: calls.append((args[0], named)))
    answers = [("who", "Cy"), ("1/1 hand", "2C"), ("1/2 hand", "AS KS"), ("1/2 hand", "2C 3C")]
    reply = asking.AskPage(keeper, 40).reply(asking.Asked(answers=answers, wants_advice=True))
    assert reply["answers"] == [answers[0], answers[2]]
    ((position, named),) = calls
    table = position.view.table_
    assert (position.view.position, table.bids[0]) == (1, 2)
    assert table.match.totals[:3].tolist() == [1000, 0, 1100]
    assert named["names"] == ["Ana", "exec:date"]
    assert [bot.parameters["skill"] for bot in named["opponents"]] == [0.1, 0.2]


def test_with_no_score_kept_the_table_can_be_of_any_size_that_the_rules_allow():
    def html(rules, *answers):
        page = asking.AskPage(ScoreKeeper(Path("scores.csv"), ol.rules(rules), lambda: None), 40)
        return page.reply(asking.Asked(answers=list(answers)))["html"]

    assert "Not 4 players?" in html("ohio")
    assert "players?" not in html("sevens", ("recount", ""))
    sizes = re.findall(r'"answer" data-value="(\d+)"', html("romanian-whist", ("recount", "")))
    assert sizes == ["2", "3", "4", "5", "6"]
    six = html("ohio", ("recount", ""), ("players", "6"), ("hand", "AS"), ("trump", "clubs"))
    assert "6 players" in six and "5 before me" in six and "6 before me" not in six
