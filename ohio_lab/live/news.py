"""Moves in words. A gift is named only to those who saw it."""

from collections.abc import Collection

from ohio_lab.cards.notation import show
from ohio_lab.games.ohio.round import OhioRound
from ohio_lab.games.peskac.minuses_round import MinusesRound, signed, worth_of
from ohio_lab.games.peskac.round import PeskacRound
from ohio_lab.games.peskac.sevens_round import SevensRound
from ohio_lab.live.rounds import Move, Round

PAST = {"bid": "bid", "play": "played", "lay": "laid"}


def _told(move: Move, labels: list[str], viewers: Collection[int]) -> str:
    mover = labels[move.seat]
    if move.receiver is None:
        return f"{mover} {PAST[move.verb]} {move}."
    if not move.is_face_down:
        return f"{mover} gave {move} to {labels[move.receiver]}, who laid it."
    gift = move if any(map(move.is_seen_by, viewers)) else "a card"
    return f"{mover} gave {gift} to {labels[move.receiver]}."


def news_of(round: Round, labels: list[str], viewers: Collection[int]) -> str:
    """Tell the last move as the whole table saw it, and with any gift that `viewers` saw."""
    if not round.moves:
        if isinstance(round, PeskacRound):
            return f"{labels[round.opener]} holds {show(round.opening_card)}."
        return f"{labels[round.deal.dealer]} dealt."
    move = round.moves[-1]
    if isinstance(round, OhioRound) and not round.is_heard(move.seat):
        return f"{labels[move.seat]} bid in secret."
    news = _told(move, labels, viewers)
    if isinstance(round, SevensRound) and round.place_of(move.seat):
        return f"{news} {labels[move.seat]} finished {round.place_of(move.seat)}."
    if round.tricks and (winner := round.tricks[-1].winner) is not None:
        is_priced = isinstance(round, MinusesRound)
        worth = f", for {signed(worth_of(round.tricks[-1]))}" if is_priced else ""
        return f"{news} {labels[winner]} took the trick{worth}."
    return news


def gifts_told(round: Round, labels: list[str], viewers: Collection[int]) -> list[str]:
    """Tell each gift so far, the latest first."""
    return [_told(move, labels, viewers) for move in reversed(round.moves) if move.verb == "give"]


def forecast_of(move: Move, labels: list[str]) -> str:
    """Tell a move that is about to be made, for a review."""
    to = "" if move.receiver is None else f" to {labels[move.receiver]}"
    return f"Next, {labels[move.seat]} {move.verb}s {move}{to}."
