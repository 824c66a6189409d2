"""Starting a live game, and the object through which users play it."""

from collections.abc import Iterator
from contextlib import contextmanager

from ohio_lab.analysis.advice import Advice
from ohio_lab.base.errors import InputError
from ohio_lab.base.files import PathSource
from ohio_lab.cards.notation import code
from ohio_lab.core.match import as_points
from ohio_lab.core.presets import RulesSource
from ohio_lab.core.round import Round
from ohio_lab.core.rules import read_switch
from ohio_lab.live.opening import HandSource, Request, open_session
from ohio_lab.live.players import PlayersSource
from ohio_lab.live.presenter import presenter_of
from ohio_lab.live.review import GradedGame
from ohio_lab.live.session import Session
from ohio_lab.live.table import PACE, LiveTable, TableScreen, checked_pace
from ohio_lab.store.records import OWN_BOT
from ohio_lab.ui.notebook.showing import KEYS, ShownAsTable, where_saved
from ohio_lab.ui.review import Review
from ohio_lab.ui.terminal.drawing import as_plain_text


class AtTheTable(ShownAsTable):
    """What code can ask about the choice that a person has to make."""

    @property
    def _round(self) -> Round:
        raise NotImplementedError

    @property
    def _labels(self) -> list[str]:
        raise NotImplementedError

    @property
    def _choice(self) -> Round | None:
        """The round, if a person is to move in it. No other thread changes it."""
        raise NotImplementedError

    @property
    def kind(self) -> str:
        """What this round is: `"ohio"`, `"minuses"` or `"sevens"`."""
        return self._round.kind

    @property
    def giving(self) -> bool:
        """Whether the card wanted is a gift, for a player who cannot lay one in Sevens."""
        return self._round.verb == "give"

    @property
    def bidding(self) -> bool:
        """Whether a bid is wanted, and not a card."""
        return self._round.is_bidding

    @property
    def hand(self) -> list[str]:
        """The cards of the person to move, such as `["AS", "TH"]`, as far as they may see them."""
        round = self._choice
        return _codes(round, round.view.hand) if round else []

    @property
    def seen(self) -> dict[str, str]:
        """In a forehead round, the card that the person to move sees on each other player."""
        round = self._choice
        faces = round.cards_on_show(round.turn) if round else {}
        return {self._labels[seat]: code(card) for seat, card in faces.items()}

    @property
    def legal(self) -> list[int] | list[str]:
        """The bids, or the cards, open to the person to move."""
        if (round := self._choice) is None:
            return []
        return round.legal if round.is_bidding else _codes(round, round.view.legal)


def _codes(round: Round, cards: int) -> list[str]:
    return list(map(code, presenter_of(round).in_order(cards)))


class Game(AtTheTable):
    """A game with people in it. Make one with `ohio_lab.play`.

    In a notebook it is a card table. From code, each `move` is followed at once by the bots' moves
    and by any new deal, so that a person is always to move until the game is `over`.
    """

    def __init__(self, table: LiveTable) -> None:
        self._table = table
        if not table.session.round.is_over:
            with table.changing() as session:
                session.settle()

    @property
    def _session(self) -> Session:
        """A game resumed between rounds waits there for a table, but code finds the next dealt."""
        session = self._table.session
        if self._widget is None and session.round.is_over:
            with self._table.changing():
                session.settle()
        return session

    @property
    def seed(self) -> int:
        return self._session.seed

    @property
    def over(self) -> bool:
        return self._session.is_over

    @property
    def round(self) -> int:
        """The number of the round, from 1."""
        return self._session.round.deal.number

    @property
    def turn(self) -> str | None:
        """The name of the person to move, if any."""
        seat = self._session.person_to_move
        return None if seat is None else self._session.names[seat]

    @property
    def _round(self) -> Round:
        return self._session.round

    @property
    def _labels(self) -> list[str]:
        return self._session.labels

    @property
    def _choice(self) -> Round | None:
        with self._table.lock:
            return None if self._session.person_to_move is None else self._round.copy()

    @property
    def scores(self) -> dict[str, float]:
        """Each player's total over the finished rounds."""
        session = self._table.session
        return dict(zip(session.labels, map(as_points, session.round.totals), strict=True))

    @contextmanager
    def _changing(self) -> Iterator[Session]:
        """A table's clicks and ticks come on another thread, and wait for this to end."""
        try:
            with self._table.changing() as session:
                yield session
        finally:
            self._refresh()

    def _reach_a_person(self) -> Round:
        session = self._table.session
        session.settle()  # the table may have stopped at a bot, or between rounds
        if session.is_over:
            raise InputError("The game is over.")
        return session.round.copy()

    def move(self, move: int | str) -> None:
        """For the person to move, bid as in `2`, or play, lay or give a card as in `"10♥"`."""
        with self._changing() as session:
            self._reach_a_person()
            self._table.move(move)
            session.settle()

    def hint(self) -> Advice:
        """Weigh each option of the person to move, on what that person can see."""
        self._table.require_coach()
        if (round := self._choice) is None:
            with self._changing():
                round = self._reach_a_person()
        return self._session.coach.advice(round)

    def undo(self) -> None:
        """Take back the last move that a person made, and all that came after it."""
        with self._changing() as session:
            self._table.undo(session.people)

    def save(self, path: PathSource, *, overwrite: bool = False) -> None:
        """Save to a new file, now and after every later move."""
        with self._changing() as session:
            session.save_as(path, overwrite)

    def review(self, *, round: int | None = None, player: int | str | None = None) -> Review:
        """Review the finished rounds, or one of them."""
        return Review(GradedGame(self._session.finished, round, player, self._session.coach))

    def __repr__(self) -> str:
        return as_plain_text(self._open_screen().show())

    def _open_screen(self) -> TableScreen:
        return TableScreen(self._table)

    def _footnote(self) -> str:
        session = self._table.session
        keys = f"{KEYS}, H for a hint, U to undo" if session.has_coach else KEYS
        return f"{keys}. Seed {session.seed}. {where_saved(session.file)}"

    def _way_on(self) -> str:
        session = self._table.session
        if not (session.file and session.file.is_current):
            return (
                "Run the cell again for a new game. This one was not saved: "
                'give record="game.jsonl" to have one that can be resumed.'
            )
        players, path = "players=..., " * (OWN_BOT in session.bot_specs), str(session.file.path)
        return f"The game is saved. To go on, run ol.play({players}record={path!r})."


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
    coach: bool | None = None,
    pace: float = PACE,
    goal: str = "win",
    opponents: PlayersSource | None = None,
) -> Game:
    """Start a game, or resume the one in `record`. In a notebook it shows as a card table.

    `rules` are `"ohio"` unless given. `players` are people's names and bots, in seat order, and
    `expert` takes the seats left over. `cards` plays one round of that size. `hand` sets up one
    round: it is the first person's cards, or a dict of them by player. `trump` is then a card, a
    suit or `"none"`. `dealer` deals first. Peskac has no `cards`, `trump` or `dealer`. The game is
    saved in `record` after every move. `coach=False` turns off hints, undo and grades, and is saved
    with the game. `pace` is the seconds between bots' moves.

    The coach grades by the chance of winning, or with `goal="points"` by one's own points. It
    assumes the bots that are at the table, and a mix for a person, unless `opponents` names one
    bot, or one for each seat.
    """
    has_coach, pace = None if coach is None else read_switch("coach", coach), checked_pace(pace)
    request = Request(rules, players, cards, hand, trump, dealer, seed, goal, opponents, has_coach)
    return Game(LiveTable(open_session(request, record), pace))
