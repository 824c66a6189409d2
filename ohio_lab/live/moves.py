"""Reading a move as a person would type it: `two`, `I bid 3!`, `play the ten of hearts`."""

import re
import unicodedata

from ohio_lab.base.errors import InputError, brief
from ohio_lab.cards.notation import MAX_TEXT, card
from ohio_lab.core.round import Round
from ohio_lab.core.typed_lists import read_bids
from ohio_lab.live.presenter import presenter_of

_NUMBER_NAMES = "zero one two three four five six seven eight nine ten eleven twelve thirteen"
_BID_WORDS = {word: bid for bid, word in enumerate(_NUMBER_NAMES.split())} | {"none": 0}


def _bid_in(text: str, typed: object) -> int:
    bids = [_BID_WORDS.get(str(bid), bid) for bid in read_bids(text)]
    if len(bids) != 1 or not isinstance(bids[0], int):
        raise InputError(f"A bid is a number of tricks, such as 0 or 1, not {brief(typed)}.")
    return bids[0]


def move_in(round: Round, typed: object) -> int:
    """Read the next move of a round. Whether it is legal is left to the round."""
    if len(text := str(typed)) > MAX_TEXT:
        raise InputError(f"That is over the limit of {MAX_TEXT:,} characters.")
    presenter = presenter_of(round)
    verb, text = presenter.split_verb(unicodedata.normalize("NFKC", text).strip())
    text = re.sub(r"^(i )?the\b\s*|[.!]$", "", text, flags=re.IGNORECASE)
    if text.lower() in ("pass", "skip"):
        duty = "bid" if round.is_bidding else f"{round.verb} a card"
        raise InputError(f"There is no passing: you must {duty}.")
    move = _bid_in(text, typed) if round.is_bidding else card(text)
    presenter.check_verb(verb, move)
    return move
