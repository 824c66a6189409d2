"""The bots at Peskac: their order, what they can see, and advice."""

import io
import json
import random
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ohio_lab as ol
from ohio_lab.bots.naming import find_bot
from ohio_lab.bots.winning import WIN, payoff
from ohio_lab.cards.notation import code
from ohio_lab.compiler.bits import members
from ohio_lab.engine.protocol import answers
from ohio_lab.engine.seating import SeatedBot
from ohio_lab.games.peskac.bots.holders import chance_of_none
from ohio_lab.games.peskac.rules.dtypes import KINDS
from ohio_lab.games.peskac.rules.play import apply_move
from ohio_lab.games.peskac.rules.positions import position_of, read_moves
from ohio_lab.games.peskac.rules.view import view_of
from support import SAMPLES, first_deal, move_of, read_position, recorded, worlds

# The player is last to 10♦ K♠ 5♦, and holds J♦ 4♦.
DUCK = {"hand": "JD 4D 3C 4C 5C 2H 3H 4H 2S 3S 4S 5S", "moves": "2C AC 6C 7C TD KS 5D"}
halves = st.sampled_from(
    [ol.rules("minuses"), ol.rules("sevens"), ol.rules("sevens", play_gift=True)]
)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("weak", "strong"), [*pairwise(["random", "novice", "counter", "expert"])])
def test_each_bot_beats_the_one_before(kind, weak, strong):
    assert ol.compare(strong, weak, field=weak, rules=kind, games=1_500, seed=1).ci[0] > 0


@pytest.mark.parametrize("bot", ["counter", "expert", "master"])
def test_the_king_of_spades_is_ducked(bot):
    assert move_of(bot, **DUCK, rules="minuses") == "4D"


def lost_over_the_king(bot, deals):
    """Return the points lost by taking K♠ and by baring it, where search finds the other better."""
    lost = {"took": 0.0, "bared": 0.0}
    for deal in recorded(ol.rules("minuses"), [bot] * 4, deals):
        hand, moves = next(hand for hand in deal["hands"] if "KS" in hand), deal["moves"]
        for number, move in enumerate(moves):
            held, trick = set(hand) - set(moves[:number]), moves[number - number % 4 : number]
            spades = {card for card in held if card[1] == "S"}
            is_short = "KS" in spades and len(spades - {"AS"}) == len(spades) == 2
            if is_short and move in spades and trick and trick[0][1] == "S" and "AS" not in trick:
                table = ol.advise(
                    sorted(held), moves=moves[:number], rules="minuses", opponents="expert",
                    samples=200, seed=1, threads=1,
                ).table.set_index("move")  # fmt: skip
                loss = table.expected_score.max() - table.expected_score[move]
                lost["took" if move == "KS" else "bared"] += loss * (loss > 1)
    return lost


@pytest.mark.slow
def test_training_has_not_traded_one_error_over_the_king_for_the_other():
    earlier = lost_over_the_king(str(SAMPLES / "weights-peskac-format-1.npz"), 300)
    own = lost_over_the_king("expert", 300)
    assert own["took"] <= earlier["took"] and own["bared"] <= earlier["bared"]


def positions(rules, seed):
    """Step a random deal, giving it before each move."""
    (rounds, deals), chooser = first_deal(rules, seed), random.Random(seed)
    while not deals[0].table.is_over:
        view = view_of(rounds[0], deals[0])
        yield rounds, deals, view
        apply_move(rounds[0], deals[0], chooser.choice(members(view.legal)))


@pytest.mark.parametrize("bot", ["random", "novice", "counter", "expert", "master(samples=8)"])
@settings(max_examples=6)
@given(halves, st.integers(0, 2**32))
def test_hidden_cards_and_gifts_never_change_a_move(bot, rules, seed):
    seated_bot = SeatedBot(find_bot(bot))
    for rounds, deals, view in positions(rules, seed):
        blind = deals.copy()
        for name in ("hands", "dealt", "given"):
            blind[name][0, np.arange(4) != view.position] = 0
        blind["cards"] = blind["deck"] = 0
        assert seated_bot.move(rounds, blind) == seated_bot.move(rounds, deals)


@settings(max_examples=10)
@given(st.integers(0, 2**32))
def test_each_hidden_card_lies_with_one_rival_and_never_with_one_who_is_stuck_for_it(seed):
    for _, _, view in positions(ol.rules("sevens"), seed):
        rivals = {*range(4)} - {view.position}
        for card in members(view.fitting & view.unseen):
            holds = {rival: 1 - chance_of_none(view, rival, 1 << card) for rival in rivals}
            assert sum(holds.values()) == pytest.approx(1)
            assert not view.giving or holds[view.table_.stuck] < 1e-6


def test_the_table_does_not_show_a_gift():
    for rounds, deals, view in positions(ol.rules("sevens"), 1):
        if view.giving and ol.count(view.legal & ~view.fitting) > 1:
            one, other = deals.copy(), deals.copy()
            apply_move(rounds[0], one[0], ol.lowest(view.legal & ~view.fitting))
            apply_move(rounds[0], other[0], ol.highest(view.legal & ~view.fitting))
            assert one["table"].tobytes() == other["table"].tobytes()
            assert one["hands"].tobytes() != other["hands"].tobytes()
            return
    pytest.fail("nobody had a gift to choose")


@settings(max_examples=20)
@given(halves, st.integers(0, 2**32))
def test_worlds_agree_with_what_is_known(rules, seed):
    for rounds, deals, view in positions(rules, seed):
        hands, table = worlds(rounds, deals, 1)[0].tolist(), view.table_
        assert sum(hands) == view.hand | view.unseen
        for position, hand in enumerate(hands):
            assert ol.count(hand) == ol.count(deals[0].hands[position])
            assert hand & table.voids[position] == 0
        assert not (view.giving and hands[table.stuck] & view.fitting)


@settings(max_examples=10)
@given(halves, st.integers(0, 2**32))
def test_every_real_position_reads_back(rules, seed):
    for _, _, view in positions(rules, seed):
        typed = position_of(view)
        again = read_position(rules, typed["hand"], "", [], " ".join(typed["moves"]), 0).view
        assert (again.legal, again.giving, again.unseen) == (view.legal, view.giving, view.unseen)


@given(st.text("7D8SK>? ,", max_size=14))
def test_any_moves_are_read_or_refused(text):
    try:
        assert len(read_moves(text)) >= text.count(">")
    except ol.InputError as error:
        assert "\n" not in str(error)


def test_advice_on_a_card_and_on_a_gift():
    advice = ol.advise(**DUCK, rules="peskac", samples=200, seed=1)
    assert advice.best == "4D" and advice.table.chance.tolist() == [0, 1] and "K♠" in str(advice)
    hand = "AS KS QS 7H 6H 2H 8D 9D KD AC 3C 4C"
    gift = ol.advise(hand, moves="7D >", rules="sevens", samples=400, seed=1)
    assert len(gift.table) == 12 and gift.best not in ("7H", "8D") and "Give" in str(gift)
    assert gift.table.expected_score.between(4, 32).all() and len(gift.plot().patches) == 12


@pytest.mark.parametrize(("lead", "share"), [(0.01, 1), (0, 0.5), (-0.01, 0)])
def test_the_last_round_uses_the_true_result(lead, share):
    (deal,) = recorded(ol.rules("minuses"), "counter", 1)
    *moves, last = deal["moves"]
    opener, own = (
        next(seat for seat in range(4) if card in deal["hands"][seat]) for card in ("2C", last)
    )
    finals = {own: 100 + lead, (own + 1) % 4: 100}
    scores = np.roll([finals.get(seat, 0) - deal["scores"][seat] for seat in range(4)], -opener)
    rules, standings = ol.rules("peskac", schedule="sevens,minuses"), {"scores": scores.tolist()}
    advice = ol.advise(last, moves=moves, rules=rules, round=2, samples=40, **standings)
    assert advice.table.win[0] == share
    # What master plays for is the same, but for a trifle of margin.
    rounds, deals = read_position(rules, last, "", [], moves, 0, round=2, **standings)
    apply_move(rounds[0], deals[0], ol.card(last))
    worth = payoff(rounds[0], deals[0].table, (own - opener) % 4, WIN)
    assert worth == pytest.approx(share, abs=0.02)


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        ({"moves": "3C"}, "opens with 2♣"),
        ({"moves": "3C", "rules": "minuses"}, "must open with 2♣"),
        ({"moves": "2C AC 6C 7C TD KS 2C"}, "2♣ has been played already"),
        ({"moves": "2C AC"}, "holds 13 cards, not 12"),
        ({"moves": "2C >AC"}, "no gifts"),
        ({"moves": "7D 9D"}, "9♦ does not fit"),
        ({"moves": "7D 8D 9D TD > >KS"}, "A gift needs a card"),
        ({"moves": "7D 7S 8S 9S"}, "no card to lay"),
        ({"trump": "9S"}, "no bids and no trump"),
    ],
)
def test_an_impossible_position_is_refused(position, cause):
    with pytest.raises(ol.InputError, match=cause):
        ol.advise(**DUCK | {"rules": "peskac"} | position)


def test_the_engine_plays_minuses_as_the_simulator_does():
    (deal,) = recorded(ol.rules("minuses"), "counter", 1)
    lines = []
    for number, card in enumerate(deal["moves"]):
        hand = next(hand for hand in deal["hands"] if card in hand)
        held = [card for card in hand if card not in deal["moves"][:number]]
        lines.append(json.dumps({"hand": held, "moves": deal["moves"][:number]}))
    source = io.BytesIO("\n".join(lines).encode())
    replies = answers(source, ol.rules("minuses"), SeatedBot(find_bot("counter")), 0)
    assert [json.loads(reply)["move"] for reply in replies] == deal["moves"]


def test_an_illegal_card_is_named():
    with pytest.raises(ol.BotError, match=f"may play only 2♣.*{code(0)}"):
        ol.simulate("minuses", lambda view: ol.highest(view.hand), games=1, seed=1)


@pytest.mark.slow
def test_training_from_nothing_learns(tmp_path):
    training = ol.train(tmp_path, rules="peskac", start="nothing", steps=30, seed=1)
    assert training.curve.score_low.iloc[-1] > training.curve.score_high[0]
    assert ol.compare(training.bot, "random", rules="peskac", games=100, seed=1).ci[0] > 0
    with pytest.raises(ol.InputError, match="not trained for Ohio"):
        ol.simulate("ohio", training.bot, games=1)
