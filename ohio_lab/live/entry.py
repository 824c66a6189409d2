"""The two ways in: play a game, or review one."""

from ohio_lab.base.files import PathSource
from ohio_lab.live.coach import SAMPLES
from ohio_lab.live.game import Game
from ohio_lab.live.lesson import open_lesson
from ohio_lab.live.opening import HandSource, Request, open_session
from ohio_lab.live.players import PlayersSource
from ohio_lab.live.reviewing import Review
from ohio_lab.live.saving import as_path
from ohio_lab.live.screen import PACE, Screen, checked_pace
from ohio_lab.model.presets import RulesSource
from ohio_lab.model.rules import read_switch


def play(
    rules: RulesSource | None = None,
    players: PlayersSource | None = None,
    *,
    cards: int | None = None,
    hand: HandSource | None = None,
    trump: str | None = None,
    dealer: int | str | None = None,
    seed: int | None = None,
    record: PathSource | None = None,
    coach: bool = True,
    pace: float = PACE,
) -> Game:
    """Start a game, or resume the one in `record`. In a notebook it shows as a card table.

    `rules` are `"ohio"` unless given. `players` are people's names and bots, in seat order, and
    `expert` takes the seats left over. `cards` plays one round of that size. `hand` sets up one
    round: it is the first person's cards, or a dict of them by player. `trump` is then a card, a
    suit or `"none"`. `dealer` deals first. Peskac has no `cards`, `trump` or `dealer`. The game is
    saved in `record` after every move. `coach=False` turns off hints, undo and grades. `pace` is
    the seconds between bots' moves.
    """
    has_coach, pace = read_switch("coach", coach), checked_pace(pace)
    session = open_session(Request(rules, players, cards, hand, trump, dealer, seed), record)
    return Game(Screen(session, has_coach, pace))


def review(
    record: PathSource,
    *,
    game: int | None = None,
    round: int | None = None,
    player: int | str | None = None,
    samples: int = SAMPLES,
) -> Review:
    """Open a saved or simulated game. In a notebook it shows as a step-through viewer.

    `game` is the record's first unless given, and `round` picks one deal. `player`, a name or a
    seat, says whose decisions to grade: by default the people's, or seat 0's if there are none.
    """
    return Review(open_lesson(as_path(record), game, round, player, samples))
