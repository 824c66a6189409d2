"""A table's games and links, across restarts."""

import shutil
import stat
import sys
from contextlib import closing
from pathlib import Path

import pytest
from web_helpers import short_game

from ohio_lab.base.errors import InputError
from ohio_lab.base.files import hidden_beside
from ohio_lab.web.evening import Evening
from ohio_lab.web.links import HOST, Visitor
from support import SAMPLES

RECORD = Path("game.jsonl")


def opened(record=None, **changes):
    return closing(Evening(short_game(**changes), record, 0, lambda: None))


def play_to(evening, is_far_enough):
    session = evening.table.session
    while not is_far_enough(session):
        session.step() if session.person_to_move is None else session.make(session.round.legal[0])


@pytest.mark.parametrize("record", [None, RECORD])
def test_the_same_command_takes_up_the_latest_game_with_the_same_links(record):
    with opened(record) as first:
        play_to(first, lambda session: session.is_over)
        finished, saved = first.path, first.path.read_bytes()
        first.ask_for_another("Ana")
        assert first.path == finished
        first.ask_for_another("Bo")
        first.deal_again(after=1)  # a second tap
        assert first.games == 2
        play_to(first, lambda session: len(session.rounds) == 2)
        first.set_coach(False)
    with opened(record) as second:
        assert second.is_resumed and second.links == first.links
        assert second.path == first.path != finished
        assert second.table.session.round.deal.hands == first.table.session.round.deal.hands
        assert not second.table.session.has_coach
    assert finished.read_bytes() == saved
    assert not any(token.encode() in saved for token in first.links.tokens.values())
    (links,) = finished.parent.glob("*.links")
    assert sys.platform == "win32" or stat.S_IMODE(links.stat().st_mode) == 0o600


def test_another_table_gets_its_own_game_and_links():
    with opened() as first, opened() as twin, opened(players="Ana,Cy,counter,counter") as other:
        tables = (first, twin, other)
        assert len({table.path for table in tables}) == 3
        assert len({table.links.seats["Ana"] for table in tables}) == 3


def test_a_record_is_served_once_and_its_links_end_with_it():
    with opened(RECORD) as first, pytest.raises(InputError, match="being served already"):
        opened(RECORD)
    RECORD.unlink()
    with opened(RECORD) as second:
        assert second.links.holder_of(first.links.seats["Ana"]) is None


def test_links_of_format_1_still_open_their_seats():
    with opened(RECORD):
        shutil.copyfile(SAMPLES / "links-1.json", hidden_beside(RECORD, ".links"))
    with opened(RECORD) as evening:
        assert evening.links.holder_of("b" * 32) == Visitor("player", "Bo")
        assert evening.links.holder_of("c" * 32) == HOST
