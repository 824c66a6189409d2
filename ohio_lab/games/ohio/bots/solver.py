"""The open-cards solver: can one side be sure of a number of tricks, whatever the others do?

It is a depth-first AND/OR search that steps the game's own rules. The side needs one card that
works, and the defence one that does not. Cards with no live card between them are tried once.
Between tricks, a transposition table knows positions by who holds the first, second, ... card of
each suit, and trumps that must win cut the search short.
"""

import numpy as np

from ohio_lab.cards.sets import DECK, NO_CARD, above, masters, rank_of, suit_cards, suit_of
from ohio_lab.cards.tricks import beating
from ohio_lab.compiler.bits import count, first_bit, last_bit, members, unsigned
from ohio_lab.compiler.jit import Record, inline, jit, kernel, records
from ohio_lab.compiler.memory import copy_record
from ohio_lab.core.steps import CARD_SLOTS, Position, whole_numbers
from ohio_lab.games.ohio.rules.play import legal_moves, play_card

NO, YES, UNKNOWN = 0, 1, -1
WORK = 40_000_000  # cards tried, which takes about three seconds
TABLE_SIZE = 1 << 20  # 40 MB, of which a small deal touches little
MIXER = 0x2545F4914F6CDD1D

# `side` is a set of positions, which must end with `least` to `most` tricks between them.
QUESTION = np.dtype(
    [*whole_numbers("side", "least", "most", "work_left"), ("holder", "i1", (64,))], align=True
)
# Four bits for the holder of each live card, and the question as it stands after the tricks so far.
ENTRY = np.dtype([("suits", "i8", (4,)), ("question", "i4"), ("answer", "i4")], align=True)
# One card deep in the search. `wants_more` guesses that the side is short of tricks.
PLY = np.dtype([*whole_numbers("untried", "card", "slot", "wants_more"), ("key", ENTRY)])


@inline
def _cards_of(round: Record, deal: Record, side: int) -> int:
    cards = 0
    for position in range(round.players):
        cards |= deal.hands[position] & -(side >> position & 1)
    return cards


@inline
def _trump_tricks(round: Record, deal: Record, side: int, rivals: int) -> int:
    """Return the tricks that a side cannot help taking: a higher trump beats only one of theirs."""
    certain = 0
    for position in range(round.players):
        trumps, held = deal.hands[position] & deal.table.trumps & -(side >> position & 1), 0
        while trumps:
            card = last_bit(trumps)
            trumps ^= 1 << card
            held += 1
            certain = max(certain, held - count(rivals & above(card)))
    return certain


@jit
def _look_up(round: Record, deal: Record, asked: Record, ply: Record, known: np.ndarray) -> int:
    """Answer between tricks without searching, or else fill in the ply's key for the table."""
    table, side, taken = deal.table, asked.side, 0
    for position in range(round.players):
        taken += table.tricks[position] * (side >> position & 1)
    ours, theirs = _cards_of(round, deal, side), _cards_of(round, deal, ~side)
    floor = _trump_tricks(round, deal, side, theirs)
    ceiling = table.tricks_left - _trump_tricks(round, deal, ~side, ours)
    least, most = max(asked.least - taken, floor), min(asked.most - taken, ceiling)
    if least > most:
        return NO
    if least == floor and most == ceiling:
        return YES
    likely = count(masters(ours, theirs) | ours & table.trumps)
    ply.wants_more = most == ceiling or (least > floor and least >= likely)

    key = ply.key
    key.question = mixed = side << 16 | table.turn << 12 | least << 6 | most
    for suit in range(4):
        cards, holders = (ours | theirs) & suit_cards(suit), 1
        while cards:
            holders = holders << 4 | asked.holder[unsigned(first_bit(cards))]
            cards &= cards - 1
        key.suits[suit] = holders
        mixed = (mixed ^ mixed >> 29 ^ holders) * MIXER
    ply.slot = mixed >> 36 & len(known) - 1
    entry = known[unsigned(ply.slot)]
    differences = entry.question ^ key.question
    for suit in range(4):
        differences |= entry.suits[suit] ^ key.suits[suit]
    return UNKNOWN if differences else entry.answer


@inline
def _distinct_cards(round: Record, deal: Record) -> int:
    table = deal.table
    legal = legal_moves(round, table, deal.hands[unsigned(table.turn)])
    live = _cards_of(round, deal, -1) | (1 << table.winning if table.led else 0)
    # Adding carries a bit from each legal card up through the dead cards above it.
    return legal & ~((legal << 1) + (DECK & ~live))


@jit
def _most_promising(round: Record, deal: Record, side: int, ply: Record) -> int:
    """Pick the next card to try. This guess changes only how long the search takes."""
    table, is_ours = deal.table, side >> deal.table.turn & 1 != 0
    friends = side if is_ours else ~side
    # Whoever is short of tricks and whoever is denying them both want this one.
    wants_trick, answers = ply.wants_more != 0, 0
    for after in range(1, round.players - count(table.trick)):
        position = (table.turn + after) % round.players
        answers |= deal.hands[unsigned(position)] & ~-(friends >> position & 1)
    is_held = table.led != 0 and friends >> table.winner & 1 != 0
    best, best_merit, cards = NO_CARD, -1000, ply.untried
    while cards:
        card = first_bit(cards)
        cards &= cards - 1
        suit = table.led if table.led else suit_of(card)
        replies = answers & suit if answers & suit else answers
        is_top = not table.led or beating(table.winning, table.trumps) >> card & 1 != 0
        beaters = beating(card if is_top else table.winning, table.trumps)
        height = rank_of(card) + 13 * (table.trumps >> card & 1)
        if wants_trick:
            merit = 100 * ((is_top or is_held) and replies & beaters == 0) - height
        elif not (is_top or is_held) or (replies and replies & ~beaters == 0):
            merit = 100 + height
        else:
            merit = -height if answers else height
        if merit > best_merit:
            best, best_merit = card, merit
    return best


@kernel
def can_force(
    rounds: np.ndarray, deals: np.ndarray, questions: np.ndarray, plies: np.ndarray,
    known: np.ndarray,
) -> tuple[int, int]:  # fmt: skip
    """Answer a question about `deals[0]`, with the card that is best for the player to move.

    The other `deals` and the `plies` are the search's stack. The answer is `UNKNOWN` if the
    question's `work_left` runs out, and the card is -1 once the round is over.
    """
    round, asked, depth, answer = rounds[0], questions[0], 0, UNKNOWN
    plies[0].card = NO_CARD
    is_new = True
    while depth >= 0:
        deal, ply = deals[depth], plies[depth]
        if is_new:
            answer, ply.untried, ply.slot = UNKNOWN, _distinct_cards(round, deal), -1
            if not deal.table.led:
                answer = _look_up(round, deal, asked, ply, known)
            if answer != UNKNOWN and (depth or not ply.untried):
                depth, is_new = depth - 1, False
                continue
        elif answer == asked.side >> deal.table.turn & 1 or not ply.untried:
            if ply.slot >= 0:
                ply.key.answer = answer
                copy_record(known[unsigned(ply.slot)], ply.key)
            depth -= 1
            continue
        if asked.work_left == 0:
            return UNKNOWN, NO_CARD
        asked.work_left -= 1
        ply.card = card = _most_promising(round, deal, asked.side, ply)
        ply.untried ^= 1 << card
        depth, is_new = depth + 1, True
        copy_record(deals[depth], deal)
        play_card(round, deals[depth], card)
        plies[depth].wants_more = ply.wants_more
    return answer, plies[0].card


class OutOfWorkError(Exception):
    """The solver has tried as many cards as it was allowed."""


class Solver:
    """Answers questions about the positions of one deal, within one allowance of `work`."""

    def __init__(self, start: Position, work: int = WORK) -> None:
        self._rounds, self._deals = start.rounds, records(start.deals.dtype, CARD_SLOTS)
        self._questions, self._plies = records(QUESTION), records(PLY, CARD_SLOTS)
        self._known = np.zeros(min(TABLE_SIZE, 1 << (work // 16).bit_length()), ENTRY)
        self._questions["work_left"] = work
        for position, hand in enumerate(start.deals["hands"][0]):
            self._questions["holder"][0, members(hand)] = position

    def ask(self, at: Position, side: int, least: int, most: int) -> tuple[bool, int]:
        """Say whether a set of positions can force a total of `least` to `most` tricks.

        The card that comes with a yes keeps it so.
        """
        self._deals[0], asked = at.deals[0], self._questions[0]
        asked.side, asked.least, asked.most = side, least, most
        answer, card = can_force(
            self._rounds, self._deals, self._questions, self._plies, self._known
        )
        if answer == UNKNOWN:
            raise OutOfWorkError
        return answer == YES, card
