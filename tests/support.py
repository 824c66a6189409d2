"""What several test files need."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
from hypothesis import strategies as st

import ohio_lab as ol
from ohio_lab.bots.built_in import rival_models
from ohio_lab.bots.naming import find_bot
from ohio_lab.bots.sampler import new_search
from ohio_lab.bots.searcher import searching_policy
from ohio_lab.cards.notation import code
from ohio_lab.compiler.calls import call_at
from ohio_lab.compiler.jit import kernel, records
from ohio_lab.core import game
from ohio_lab.core.deals import deal_round, shuffled
from ohio_lab.core.game import TypedPosition, game_at, game_of
from ohio_lab.core.rules import rounds_of
from ohio_lab.core.steps import Position, view_of
from ohio_lab.engine.seating import SeatedBot, Seating, line_up
from ohio_lab.engine.workers import play_all
from ohio_lab.games.ohio.rules.scoring import SYSTEMS
from ohio_lab.store.records import record_lines

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "tests" / "samples"
COMMAND = [sys.executable, "-c", "from ohio_lab.cli.app import main; main()"]
DECK = [rank + suit for suit in "CDHS" for rank in "23456789TJQKA"]


def command(*arguments, **options):
    """Run `ohio-lab` in a process of its own."""
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, text=True, **options
    )


def recorded(rules, bots, games, seed=1):
    """Return the deals of some games, as their records."""
    seating = Seating(rules, line_up(rules, bots), seed)
    chunk = play_all(seating, games, logged=True, threads=1)
    names = [bot.name for bot in seating.bots]
    return [json.loads(line) for line in record_lines(rules, names, seed, chunk)]


def read_position(rules, hand, trump, bids, moves, stream, **more):
    position = game.read_position(rules, TypedPosition(hand, trump, bids, moves, **more))
    position.deals["table"]["bots_stream"] = stream
    return position


def first_deal(rules, seed):
    """Return a game's first round, newly dealt."""
    position = Position(rounds_of(rules)[:1], records(game_of(rules).deal))
    position.deals["table"]["bots_stream"] = seed + 1
    deal_round(*position, seed, shuffled(range(1), 1)[:, 0])
    return position


def move_of(bot, hand, trump="", bids=(), moves="", rules="ohio", seed=1, **more):
    position = read_position(ol.rules(rules), hand, trump, list(bids), moves, seed, **more)
    move, is_bid = SeatedBot(find_bot(bot)).move(*position)
    return move if is_bid else code(move)


@st.composite
def house_rules(draw):
    players, lowest = draw(st.integers(3, 10)), draw(st.sampled_from([2, 2, 5, 7, 10]))
    most = 4 * (15 - lowest) // players
    simultaneous = draw(st.booleans())
    trump = st.sampled_from(["turned", "random", "none", "hearts"])
    return ol.rules(
        players=players,
        lowest_card=lowest,
        one_card=draw(st.sampled_from(["open", "forehead", "blind"])),
        schedule=draw(st.lists(st.just(1) | st.integers(1, most), min_size=1, max_size=3)),
        trump=draw(trump | st.just("rotation") | st.lists(trump, min_size=1, max_size=3)),
        hook="off" if simultaneous else draw(st.sampled_from(["off", "always", 4])),
        bidding="simultaneous" if simultaneous else "in-turn",
        first_lead=draw(st.sampled_from(["dealer", "after-dealer"])),
        must_trump=draw(st.booleans()),
        scoring=draw(st.sampled_from(list(SYSTEMS))),
        nil_bonus=draw(st.sampled_from([None, 25])),
        nil_rounds=draw(st.sampled_from(["all", "no-trump"])),
    )


@kernel
def _draw_worlds(settings, rounds, deals, hands):
    view = view_of(rounds[0], deals[0])
    work = new_search(view)
    for number in range(len(hands)):
        call_at(settings[0].play_world, (view, settings[0], work, number % 50, np.int64(0)))
        for position in range(view.players):
            hands[number, position] = work.deal.hands[position]


def worlds(rounds, deals, count, rivals=None):
    """Return the hands, by position, of worlds that advice might draw against `rivals`."""
    card_game = game_at(rounds)
    mix = rival_models(card_game, rivals and find_bot(rivals), None)
    searcher = searching_policy(card_game, find_bot("random"), [mix], "win", count)
    searcher.link()
    hands = np.zeros((count, rounds[0]["players"]), np.int64)
    _draw_worlds(searcher.settings, rounds, deals.copy(), hands)
    return hands
