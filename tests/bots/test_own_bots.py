"""Bots that users write."""

import os
import pickle
import subprocess
import sys
import time
from functools import partial

import cloudpickle
import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from IPython.core.interactiveshell import InteractiveShell
from pandas.testing import assert_frame_equal

import ohio_lab as ol
from ohio_lab.base import progress
from ohio_lab.bots.bot import compiled_policies
from ohio_lab.bots.naming import find_bot, find_bots, is_built_in
from ohio_lab.bots.part import bots_of
from ohio_lab.compiler.jit import OPTIONS
from ohio_lab.core.game import games
from ohio_lab.live.players import read_players
from support import DECK, first_deal, move_of

OHIO = games()["ohio"]


@ol.helper
def pick(cards, high):
    for card in ol.each(cards):
        if not high:
            return card
    return ol.highest(cards)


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
        (lambda view: view.hands, "no 'hands'. Did you mean 'hand'"),
        (lambda view: view.sevens + view.hand(), "leave out the brackets"),
        (lambda view, caution: 0, "default"),
    ],
)
def test_a_mistake_shows_when_the_bot_is_made(function, cause):
    with pytest.raises(ol.InputError, match=cause):
        ol.bot(function)


# Looping over a set


@numba.njit(**OPTIONS)  # under which an allocation fails to compile
def list_into(members, found):
    loop = ol.each(members)
    for _ in loop:
        for place, member in enumerate(loop):
            found[place] = member


def compiled_each(members):
    list_into(members, found := np.full(64, -1))
    return tuple(found[found >= 0])


@given(st.lists(st.sampled_from(DECK), unique=True))
def test_each_gives_cards_by_rank_and_then_by_suit(hand):
    hand.sort(key=lambda card: ("23456789TJQKA".index(card[0]), card[1]))
    cards = ol.card_set(hand)
    assert ol.each(cards) == compiled_each(cards) == tuple(map(ol.card, hand))


def test_each_gives_any_legal_bids_in_order():
    for cards in range(1, 18):
        for hooked in range(-1, cards + 1):
            bids = tuple(bid for bid in range(cards + 1) if bid != hooked)
            legal = sum(1 << bid for bid in bids)
            assert ol.each(legal) == compiled_each(legal) == bids
            assert (ol.lowest(legal), ol.highest(legal)) == (bids[0], bids[-1])
    assert ol.each(np.int64(-1)) == compiled_each(-1) == tuple(range(64))


def test_a_notebook_shows_the_message_and_the_users_own_lines(monkeypatch, tmp_path):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # which IPython replaces
    shell, shown = InteractiveShell.instance(), []
    shell._showtraceback = lambda kind, error, lines: shown.append("\n".join(lines).splitlines())
    try:
        for cell in (
            "import ohio_lab as ol\ndef mine(view):\n    return 1 // 0",
            "ol.simulate(bots=mine, games=1, seed=1)",
            "ol.rules(players=1)",
            "@ol.bot\ndef sized(view):\n    return view.hand.size",
        ):
            shell.run_cell(cell, store_history=True)
    finally:
        InteractiveShell.clear_instance()
    fault, refusal, slip = shown
    assert fault[:-1] == [
        "Cell In[2], line 1", "    ol.simulate(bots=mine, games=1, seed=1)",
        "Cell In[1], line 3", "    return 1 // 0",
    ]  # fmt: skip
    assert "BotError" in fault[-1] and "raised ZeroDivisionError" in fault[-1]
    assert len(refusal) == 3 and "players must be" in refusal[-1]
    assert len(slip) == 3 and "Cell In[4], line 3, `return view.hand.size`" in slip[-1]


# What a bot cannot do


@ol.helper
def overwrite(counts):
    counts[:] = 5


@ol.helper
def rescore(view):
    view.round_.points[0, 0] = 99_900


def vandal(view):
    move, alias = ol.lowest(view.legal), view.table_
    alias.total_bid = 9
    overwrite(alias.tricks)
    rescore(view)
    return move


@pytest.mark.parametrize("is_compiled", [True, False])
def test_writing_to_the_view_changes_nothing_in_the_game(is_compiled):
    def plain_vandal(view):
        view.table_.total_bid = view.table_.tricks[0] = view.round_.points[0][0] = 5
        return ol.lowest(view.legal)

    bot = ol.bot(vandal) if is_compiled else plain_vandal
    assert_frame_equal(results(bot), results(lambda view: ol.lowest(view.legal)))


def test_a_bot_that_exits_is_at_fault():
    with pytest.raises(ol.BotError, match="raised SystemExit"):
        ol.simulate(bots=lambda view: sys.exit(0), games=1)
    with pytest.raises(ol.BotError, match="raised SystemExit"):
        move_of(lambda view: sys.exit(0), "AS", "none")
    with pytest.raises(ol.InputError, match="does not compile"):
        ol.bot(lambda view: sys.exit(0))


# Random draws


@numba.njit
def compiled_draw(rounds, deals, limit):
    return ol.View(0, 0, 0, rounds[0], deals[0].table).random_below(limit)


@pytest.mark.parametrize("limit", [1, 6, 10**6, 10**9, 2**32, 2**40 + 1, 10**18, 2**63 - 1])
def test_random_below_is_even_at_any_limit_and_the_same_compiled(limit):
    plain, compiled = (first_deal(ol.rules(), seed=1) for _ in range(2))
    view = plain.view
    draws = [view.random_below(limit) for _ in range(400)]
    assert draws == [compiled_draw(*compiled, limit) for _ in draws]
    assert all(0 <= draw < limit for draw in draws)
    assert np.mean([(draw + 0.5) / limit for draw in draws]) == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("limit", [0, -1, -(2**63)])
def test_random_below_refuses_an_empty_range(limit):
    position = first_deal(ol.rules(), seed=1)
    for draw in (position.view.random_below, lambda limit: compiled_draw(*position, limit)):
        with pytest.raises(ValueError, match="1 or more"):
            draw(limit)


# Bot files

TUNED = """
import ohio_lab as ol
import tuning
from parts.extra import EXTRA

@ol.bot(play="random", compiled={compiled})
def tuned(view):
    return view.nearest_bid(tuning.bid() + EXTRA)
"""


def write_tuned(folder, bid, compiled=False):
    (folder / "parts").mkdir(parents=True, exist_ok=True)
    (folder / "parts" / "extra.py").write_text("EXTRA = 0\n")
    tuning = f"import ohio_lab as ol\n@ol.helper\ndef bid():\n    return {bid}\n"
    (folder / "tuning.py").write_text(tuning)
    os.utime(folder / "tuning.py", (0, 0))  # so that cached bytecode would pass for current
    (folder / "mine.py").write_text(TUNED.format(compiled=compiled))
    return f"{folder / 'mine.py'}:tuned"


def bid_of(bot):
    return move_of(bot, "AS KS QS", "none")


def identity(bot):
    return compiled_policies(find_bot(bot), OHIO)[0].identity


@pytest.mark.parametrize("is_compiled", [True, False])
def test_each_file_has_its_own_neighbours_as_they_are_now(tmp_path, monkeypatch, is_compiled):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    monkeypatch.syspath_prepend(tmp_path / "a")
    names = [write_tuned(tmp_path / name, bid, is_compiled) for name, bid in (("a", 1), ("b", 2))]
    notebooks_own = __import__("tuning")
    try:
        first, second = find_bots(names)
        assert (bid_of(first), bid_of(second)) == (1, 2)
        assert bid_of(write_tuned(tmp_path / "a", 3, is_compiled)) == 3
        assert sys.modules["tuning"] is notebooks_own
        sent_to_a_worker = cloudpickle.dumps(second)
    finally:
        del sys.modules["tuning"]
    assert bid_of(pickle.loads(sent_to_a_worker)) == 2
    assert not {"mine", "tuning", "parts"} & set(sys.modules)


@pytest.mark.parametrize("edited", ["mine.py", "tuning.py", "parts/extra.py"])
def test_resuming_refuses_an_edited_bot(tmp_path, edited):
    bot = write_tuned(tmp_path, 1)
    options = {"bots": bot, "games": 2, "cards": 3, "seed": 1}
    before = identity(bot)
    assert identity(bot) == before
    with (tmp_path / edited).open("a") as file:
        file.write("OTHER = 1\n")
    assert identity(bot) != before
    if edited == "tuning.py":
        ol.simulate(**options, out=tmp_path / "run")
        assert ol.simulate(**options, out=tmp_path / "run", resume=True).games == 2
        write_tuned(tmp_path, 2)
        with pytest.raises(ol.InputError, match="bot"):
            ol.simulate(**options, out=tmp_path / "run", resume=True)


CELL = """
import ohio_lab as ol
SHARE, WEIGHTS, SUITS = 0.5, {"ace": [1]}, {"clubs", "hearts", "spades"}
notes, calls = [], 0

class Style:
    def lean(self):
        return 0.25

@ol.helper
def guess(cards):
    return SHARE * cards

def compiled(view):
    return view.nearest_bid(guess(view.cards))

def plain(view, style=Style()):
    global calls
    calls += 1
    notes.append(view.position in {"a", "b", "c"} or "clubs" in SUITS)
    return view.nearest_bid(guess(view.cards) + WEIGHTS["ace"][0] + style.lean())
"""


def from_cell(text, name):
    exec(text, names := {"__name__": "__main__"})
    return ol.bot(names[name]) if name == "compiled" else names[name]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("compiled", "0.5", "0.6"),
        ("compiled", "SHARE * cards", "SHARE + cards"),
        ("plain", "SHARE * cards", "SHARE + cards"),
        ("plain", "[1]", "[2]"),
        ("plain", "0.25", "0.3"),
        ("plain", "+ style", "- style"),
    ],
)
def test_a_bot_from_a_cell_changes_with_all_that_it_reads(name, old, new):
    assert identity(from_cell(CELL, name)) != identity(from_cell(CELL.replace(old, new), name))


def test_a_bots_identity_outlasts_its_play_and_its_process(tmp_path):
    plain, in_file = from_cell(CELL, "plain"), write_tuned(tmp_path, 1, compiled=True)
    before = identity(plain)
    bid_of(plain)
    assert identity(plain) == before
    script = f"""{CELL}
from ohio_lab.bots.naming import find_bot
from ohio_lab.core.game import games
for bot in (plain, {in_file!r}):
    print(find_bot(bot)._bidder.compiled(games()["ohio"]).identity.hex())
"""
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.split() == [before.hex(), identity(in_file).hex()]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("import sys\nsys.exit(0)", "mine.py, line 2: The file exits"),
        ("x = 1\ny = z", "mine.py, line 2: NameError"),
        ("import nobody", "mine.py, line 1: ModuleNotFoundError"),
        ("x = 1\ndef f(:", "mine.py: SyntaxError.*line 2"),
    ],
)
def test_a_file_that_fails_is_refused_with_its_line(tmp_path, text, cause):
    (tmp_path / "mine.py").write_text(text)
    path = list(sys.path)
    with pytest.raises(ol.InputError, match=cause):
        find_bot(f"{tmp_path / 'mine.py'}:f")
    assert sys.path == path


@pytest.mark.parametrize(
    "folder", ["a,b", "old (1)", "[v2]", "a; expert, (c", "smile :)", "my expert bots", "k=1,"]
)
def test_a_path_may_hold_commas_and_brackets(tmp_path, monkeypatch, folder):
    monkeypatch.chdir(tmp_path)
    (tmp_path / folder).mkdir()
    (tmp_path / folder / "x (2).py").write_text("def low(view, bid=0):\n    return bid\n")
    (tmp_path / folder / "w,1.npz").write_bytes(bots_of(OHIO).shipped_weights.read_bytes())
    code, weights = f"{folder}/x (2).py:low", f"{folder}/w,1.npz"
    typed = f"novice,{code}(bid=1), {weights};expert(weights={weights}, shade=1)"
    for bots in (find_bots(typed), [player.bot for player in read_players(typed, ol.rules())]):
        assert [bot.name for bot in bots[:3]] == ["novice", "low(bid=1)", "w,1"]
        assert bots[3].parameters == {
            "weights": weights,
            "shade": 1,
            "likeliest": False,
            "goal": "win",
        }
    assert (
        [bot.name for bot in find_bots(code)] == [read_players(code, ol.rules())[0].name] == ["low"]
    )


def test_a_file_never_passes_for_a_built_in_bot():
    assert is_built_in("Expert (weights=old (1)/w.npz)")
    assert not any(map(is_built_in, ["expert(1).py:f(x=1)", "expert.py", "expert(1).npz"]))


@pytest.mark.parametrize("path", ["~nobody-here/x.py:f", "~nobody-here/x.npz", "x" * 999 + ".py:f"])
def test_a_path_that_cannot_be_looked_up_is_refused(path):
    with pytest.raises(ol.InputError, match="Cannot use"):
        find_bots(path)


def test_a_switch_may_be_one_or_nought():
    typed = [identity(f"expert(likeliest={value})") for value in (1, "true", 0, "false")]
    assert typed[0] == typed[1] != typed[2] == typed[3]


def test_a_name_cannot_steer_a_terminal():
    def mine(view, motto=""):
        return min(view.legal)

    assert ol.bot(mine, compiled=False, name="a\x1b[2J").name == "a�[2J"
    assert ol.bot(mine, compiled=False, motto="\x1b[2J").name == "mine(motto=�[2J)"


def test_a_number_of_thousands_of_digits_is_refused(compiled):
    with pytest.raises(ol.InputError, match="too large"):
        find_bot(f"master(samples={'9' * 5000})")
    for bot in (compiled, find_bot("casual")):
        with pytest.raises(ol.InputError, match="thousands of digits"):
            bot(**{next(iter(bot.parameters)): 10**5000})


def test_a_users_bot_is_compiled_when_made_and_not_under_the_first_runs_notice(compiled):
    assert compiled_policies(compiled, OHIO)[0].function.overloads


def test_a_state_gives_the_same_view_as_a_bot_has():
    view = ol.State("ohio", cards=3, seed=1).view()
    assert isinstance(view, ol.View) and list(view.legal) == [0, 1, 2, 3]
    assert len(view.hand) == 3 and view.turned.suit == view.trumps


def test_a_wait_is_put_down_to_compiling_only_if_something_compiles(monkeypatch):
    said = []
    monkeypatch.setattr(progress, "COMPILER_SECONDS", 0.01)
    monkeypatch.setattr(progress, "_say_once", said.append)

    def work(compiles):
        time.sleep(0.05)
        if compiles:
            numba.njit(lambda: 1)()
        time.sleep(0.05)

    for compiles in (False, True):
        progress.wait_for_compiler(progress.in_background(partial(work, compiles)))
        assert said == [progress.COMPILING] * compiles
