"""What several test files need."""

import json
import subprocess
import sys
from pathlib import Path

from hypothesis import strategies as st

import ohio_lab as ol
from ohio_lab.bots.naming import find_bot
from ohio_lab.core.notation import code
from ohio_lab.engine.asking import Asker
from ohio_lab.engine.chunks import play_all
from ohio_lab.engine.positions import read_position
from ohio_lab.engine.records import record_lines
from ohio_lab.engine.seating import Seating, line_up
from ohio_lab.games.ohio.scoring import SYSTEMS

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


def move_of(bot, hand, trump="", bids=(), moves="", rules="ohio", seed=1):
    position = read_position(ol.rules(rules), hand, trump, list(bids), moves, seed)
    move, is_bid = Asker(find_bot(bot)).move(*position)
    return move if is_bid else code(move)


@st.composite
def house_rules(draw):
    players = draw(st.integers(3, 7))
    simultaneous = draw(st.booleans())
    trump = st.sampled_from(["turned", "random", "none", "hearts"])
    return ol.rules(
        players=players,
        schedule=draw(st.lists(st.integers(1, 52 // players), min_size=1, max_size=3)),
        trump=draw(trump | st.just("rotation") | st.lists(trump, min_size=1, max_size=3)),
        hook="off" if simultaneous else draw(st.sampled_from(["off", "always", 4])),
        bidding="simultaneous" if simultaneous else "in-turn",
        first_lead=draw(st.sampled_from(["dealer", "after-dealer"])),
        must_trump=draw(st.booleans()),
        scoring=draw(st.sampled_from(list(SYSTEMS))),
        nil_bonus=draw(st.sampled_from([None, 25])),
        nil_rounds=draw(st.sampled_from(["all", "no-trump"])),
    )
