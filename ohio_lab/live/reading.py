"""Moves as people type them."""

import re
import unicodedata

from ohio_lab.analysis.advice import read_bids
from ohio_lab.base.errors import InputError, brief
from ohio_lab.cards.notation import MAX_TEXT, card, show
from ohio_lab.live.rounds import Round

_NUMBER_NAMES = "zero one two three four five six seven eight nine ten eleven twelve thirteen"
_BID_WORDS = {word: bid for bid, word in enumerate(_NUMBER_NAMES.split())} | {"none": 0}
_VERB = re.compile(r"(?:i )?(bid|play|lay|give)\b\s*|(>)\s*", re.IGNORECASE)


def _verb_and_rest(typed: object) -> tuple[str, str]:
    text, verb = str(typed), ""
    if len(text) > MAX_TEXT:
        raise InputError(f"That is over the limit of {MAX_TEXT:,} characters.")
    text = unicodedata.normalize("NFKC", text).strip()
    if found := _VERB.match(text):
        verb, text = (found[1] or "give").lower(), text[found.end() :]
    if verb == "give":
        text = re.sub(r"\sto\s.*", "", text, flags=re.IGNORECASE)
    return verb, re.sub(r"^(i )?the\b\s*|[.!]$", "", text, flags=re.IGNORECASE)


def read_move(typed: object, is_bid: bool) -> int:
    """Read a bid or a card as a person would type it."""
    _, text = _verb_and_rest(typed)
    if not is_bid:
        return card(text)
    bids = [_BID_WORDS.get(bid, bid) for bid in read_bids(text)]
    if len(bids) != 1 or not isinstance(bids[0], int):
        raise InputError(f"A bid is a number of tricks, such as 0 or 1, not {brief(typed)}.")
    return bids[0]


def move_in(round: Round, typed: object) -> int:
    """Read the next move. A card meant to be laid is not given away, nor the other way round."""
    verb, text = _verb_and_rest(typed)
    if round.kind == "sevens" and text.lower() in ("pass", "skip"):
        duty = "can lay a card, and so must" if round.verb == "lay" else "must give a card"
        raise InputError(f"There is no passing: you {duty}.")
    move = read_move(typed, round.is_bidding)
    if verb == "give" and round.verb != "give":
        raise InputError(f"No gift is due: it is your turn to {round.verb}.")
    if verb in ("lay", "play") and round.verb == "give":
        raise InputError(
            f"You cannot {verb} {show(move)} now: the next player is stuck, and needs a gift."
        )
    return move
