"""Bots that users write."""

import pytest
from pandas.testing import assert_frame_equal

import ohio_lab as ol
from ohio_lab.ai.naming import find_bots


@ol.helper
def pick(cards, high):
    return ol.highest(cards) if high else ol.lowest(cards)


def simple(view, share=0.25, high=False):
    if view.bidding:
        return view.nearest_bid(share * view.cards + view.random() - 0.5)
    return pick(view.legal, high and view.tricks_needed > 0)


@pytest.fixture(scope="module")
def compiled():
    return ol.bot(simple)


def results(bot):
    run = ol.simulate(bots=[bot, "counter", "counter", "novice"], games=20, seed=1)
    return run.rows().drop(columns="bot")


def test_compiled_and_plain_python_agree(compiled):
    assert_frame_equal(results(compiled), results(simple))
    plain = ol.bot(simple, compiled=False, share=0.5, high=True)
    assert_frame_equal(results(compiled(share=0.5, high=True)), results(plain))
    assert not results(compiled(share=0.5)).equals(results(compiled))


def test_borrowing_a_bidder_or_a_player(compiled):
    def one_card_bids(bot):
        return ol.simulate(bots=bot, cards=1, games=200, seed=1).rows().bid.tolist()

    assert one_card_bids(ol.bot(compiled, bid="counter")) == one_card_bids("counter")
    assert one_card_bids(ol.bot(compiled, play="counter")) == one_card_bids(compiled)
    assert_frame_equal(results(ol.bot(bid="novice", play="novice")), results("novice"))


def test_a_bot_in_a_file(tmp_path):
    path = tmp_path / "my bots.py"
    path.write_text(
        "import ohio_lab as ol\n"
        "@ol.bot(play='counter', compiled=False)\n"
        "def steady(view, bid=0):\n    return view.nearest_bid(bid)\n"
    )
    run = ol.simulate(bots=f"{path}:steady(bid=1), counter;counter,Novice", games=2, seed=1)
    assert run.bots == ["steady(bid=1)", "counter", "counter", "novice"]
    assert run.bid_success("bid", seat=0).bid.tolist() == [1]
    with pytest.raises(ol.InputError, match="Did you mean 'steady'"):
        find_bots(f"{path}:stedy")


def test_different_bots_with_one_name_are_told_apart():
    bots = [ol.bot("novice", name="mine"), ol.bot("counter", name="mine")]
    assert [bot.name for bot in find_bots(bots)] == ["mine", "mine #2"]


def cheat(view):
    return 0 if view.bidding else ol.highest(view.hand)


def overreach(view):
    return (0, 1)[view.cards + 1]


@pytest.mark.parametrize("is_compiled", [True, False])
@pytest.mark.parametrize(
    ("function", "deed"), [(cheat, "but may play only"), (overreach, "raised IndexError")]
)
def test_a_fault_names_the_bot_the_position_and_the_seed(function, deed, is_compiled):
    bot = ol.bot(function, compiled=is_compiled)
    with pytest.raises(ol.BotError, match=deed) as fault:
        ol.simulate(bots=["random", bot, "random", "random"], games=50, seed=77)
    for fact in (f"{function.__name__} in seat 1", "seed 77", '"hand": ['):
        assert fact in str(fault.value)


@pytest.mark.parametrize("move", [-1, 64, 2**40, 1.0, None, "AS"])
def test_nonsense_is_not_a_move(move):
    with pytest.raises(ol.BotError):
        ol.simulate(bots=lambda view: move, games=1)


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda view: view.cards / 4, "whole number"),
        (lambda view: view.hands, "does not compile"),
        (lambda view, caution: 0, "default"),
    ],
)
def test_a_mistake_shows_when_the_bot_is_made(function, cause):
    with pytest.raises(ol.InputError, match=cause):
        ol.bot(function)
