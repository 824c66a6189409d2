"""A view as a row of numbers, and moves as numbered actions, for batched bots and environments.

An observation is made from a view alone, so it can hold nothing hidden. Whatever is listed by
player starts with the player to move, and goes clockwise.
"""

import numpy as np

from ohio_lab.base.text import choose
from ohio_lab.cards.notation import CODES
from ohio_lab.cards.sets import DECK_SIZE
from ohio_lab.compiler.bits import unsigned
from ohio_lab.compiler.generics import generic
from ohio_lab.compiler.jit import Record, inline, records
from ohio_lab.core.game import CardGame, Part
from ohio_lab.core.view import SeatView

SUITS, RANKS = 4, 13
POINTS_UNIT = 100  # so that a total is about the size of the other numbers
CARD_MOVES = np.array(sorted(CODES))  # by action. The bids follow the cards.


def observation_dtype(players: int, **own: int) -> np.dtype:
    """Return a game's observation as a record, from the sizes of its own parts."""
    sizes = dict.fromkeys(("hand", "trick", "unseen"), DECK_SIZE) | {"led": SUITS}
    sizes |= dict.fromkeys(("players", "position", "tricks_left", "rounds_left", "winner"), 1)
    sizes |= {"tricks": players, "totals": players, "voids": SUITS * players}
    return np.dtype([(name, "f4", (size,)) for name, size in (sizes | own).items()])


@inline
def put_cards(numbers: np.ndarray, start: int, cards: int) -> None:
    """Write 1 for each card of a set, and 0 for the others: 2♣ to A♣, and then ♦ ♥ ♠."""
    for suit in range(SUITS):
        held = cards >> 16 * suit
        for rank in range(RANKS):
            numbers[unsigned(start + RANKS * suit + rank)] = held & 1 << rank != 0


@inline
def put_suits(numbers: np.ndarray, start: int, suits: int) -> None:
    for suit in range(SUITS):
        numbers[unsigned(start + suit)] = suits >> 16 * suit & 1


@inline
def seats_on(view: SeatView, position: int) -> int:
    """Return how many seats to the player's left a position is, or -1 for nobody."""
    return -1 if position < 0 else (position - view.position) % view.players


@generic
def observe_own(view: SeatView, seen: Record) -> None:
    """Fill in a game's own parts of an observation."""


@inline
def observe(view: SeatView, seen: Record, legal: np.ndarray) -> None:
    """Fill in an observation that starts as zeros, and mark the legal actions likewise."""
    put_cards(seen.hand, 0, view.hand)
    put_cards(seen.trick, 0, view.trick)
    put_cards(seen.unseen, 0, view.unseen)
    put_suits(seen.led, 0, view.led)
    seen.players[0], seen.position[0] = view.players, view.position
    seen.tricks_left[0], seen.rounds_left[0] = view.tricks_left, view.rounds_left
    seen.winner[0] = seats_on(view, view.winner)
    for step in range(view.players):
        position = view.position + step
        seen.tricks[step] = view.tricks_of(position)
        seen.totals[step] = view.total_of(position) / POINTS_UNIT
        put_suits(seen.voids, SUITS * step, view.voids_of(position))
    observe_own(view, seen)
    if view.bidding:
        for bid in range(len(legal) - DECK_SIZE):
            legal[DECK_SIZE + bid] = view.legal >> bid & 1 != 0
    else:
        put_cards(legal, 0, view.legal)


@inline
def action_of(move: int, is_bid: bool) -> int:
    return DECK_SIZE + move if is_bid else RANKS * (move >> 4) + (move & 15)


class Encoding(Part):
    """How a game's observations and actions are laid out. `ol.encoding` gives one.

    >>> encoding = ol.encoding("ohio")
    >>> encoding.name, encoding["trick"], encoding.moves[51], encoding.moves[52]
    ('ohio-1', slice(52, 104, None), 'AS', 0)
    """

    home = "rules.observation"
    version = 1  # of the layout. A change to it makes a new one.
    bids = 0  # how many different ones there are

    def __init__(self, game: CardGame) -> None:
        self._game, self.name = game, f"{game.name}-{self.version}"
        self.dtype = self._dtype()
        self.features: int = self.dtype.itemsize // 4
        self.moves: list[str | int] = [*(CODES[card] for card in CARD_MOVES), *range(self.bids)]
        self.actions = len(self.moves)
        self._numbers = np.concatenate([CARD_MOVES, np.arange(self.bids)])

    def _dtype(self) -> np.dtype:
        return observation_dtype(self._game.table["tricks"].shape[0])

    @property
    def parts(self) -> dict[str, slice]:
        """Each part's name, and its columns."""
        fields = (self.dtype.fields or {}).items()
        return {name: slice(at // 4, (at + kind.itemsize) // 4) for name, (kind, at, *_) in fields}

    def __getitem__(self, part: str) -> slice:
        return self.parts[choose("part of an observation", part, self.parts)]

    def blank(self, rows: int) -> tuple[np.ndarray, np.ndarray]:
        """Return zeroed observations and masks."""
        return np.zeros((rows, self.features), np.float32), np.zeros((rows, self.actions), bool)

    def observe(self, view: SeatView) -> tuple[np.ndarray, np.ndarray]:
        """Return one view's observation, and its mask of legal actions."""
        # A user's view has cards where the game's own has numbers.
        values = (int(v) if isinstance(v, int) else v for v in vars(view).values())
        seen, legal = records(self.dtype), np.zeros(self.actions, bool)
        observe(self._game.view(*values), seen[0], legal)
        return seen.view(np.ndarray).view(np.float32), legal

    def __repr__(self) -> str:
        parts = ", ".join(f"{name} {at.start}:{at.stop}" for name, at in self.parts.items())
        return f"<{self.name}: {self.actions} actions, {self.features} features: {parts}>"


def encoding_of(game: CardGame) -> Encoding:
    return Encoding.class_for(game)(game)
