"""What the tests of live play share."""

import json
import re
import sys
from pathlib import Path

SAMPLE = Path(__file__).with_name("samples") / "saved-format-1.jsonl"
PESKAC_SAMPLE = SAMPLE.with_name("saved-peskac.jsonl")
DRILL_SAMPLE = SAMPLE.with_name("drill-format-1.jsonl")
COMMAND = [sys.executable, "-c", "from ohio_lab.cli.app import main; main()"]
PLAYERS = ["Ana", "counter", "novice", "random"]
ODD_NAMES = ["<b>Zoë</b>", "[red]", "$x$", ":smile: &amp;"]
HANDS = {0: "AS 4S KH", 1: "2S 3H 4D", 2: "5S 6H 7D", 3: "8S 9H 10D"}
SEVENS_HANDS = {0: "♠AKQ2 ♥AK2 ♣AK2 ♦AK2", 1: "♠876 ♥876 ♣9876 ♦876", 2: "♠T95 ♥T95 ♣T54 ♦T954"}
# With those hands, seat 0 is stuck seven times over, and then has 20 cards and the move.
PILE_UP = (
    "7D >9C >TS >QH 7S >6H >TH >QC 7H 6H >4C >QD 7C 5H 4H >3D 6S 5S 4S >3C 8S 9S TS >JD "
    "8H 9H TH >JH 6C 5C 4C"
)


def deals_in(path):
    """Read a record, but for the time, in which two sittings of one game differ."""
    deals = map(json.loads, Path(path).read_text().splitlines())
    return [{key: value for key, value in deal.items() if key != "started"} for deal in deals]


def write_deals(path, deals):
    Path(path).write_text("".join(json.dumps(deal) + "\n" for deal in deals))
    return path


def play_out(game, rounds=None):
    """Make the first legal move until the game ends, or `rounds` rounds have. Return the moves."""
    moves = []
    while not game.over and game.round <= (rounds or game.round):
        moves.append(game.legal[0])
        game.move(moves[-1])
    return moves


def cards_named_in(text):
    """Return the codes of the cards that a page or a terminal names, in any of its forms."""
    shown = re.findall(r"(10|[2-9JQKA])([♣♦♥♠])", text)
    found = {rank.replace("10", "T") + "CDHS"["♣♦♥♠".index(suit)] for rank, suit in shown}
    return found | set(re.findall(r"\b[2-9TJQKA][CDHS]\b", text))


def peskac_knowledge(deal, seat):
    """Return what a seat holds, and all the cards it has seen, from a record and no rules."""
    hands = [set(hand) for hand in deal["hands"]]
    seen = set() if seat is None else set(hands[seat])
    for move in deal["moves"]:
        card = move.lstrip(">")
        mover = next(s for s in range(4) if card in hands[s])
        hands[mover].remove(card)
        taker = next((s % 4 for s in range(mover + 1, mover + 4) if hands[s % 4]), None)
        if move != card:
            hands[taker].add(card)
        if move == card or seat == taker:
            seen.add(card)
    return set() if seat is None else hands[seat], seen


def assert_sound_ohio(deal):
    """Replay a finished deal of the default game, with none of the package's code."""
    hands, trump = [set(hand) for hand in deal["hands"]], (deal["trump"] or "--")[1]
    assert [len(hand) for hand in hands] == [min(deal["round"], 13)] * 4
    assert (trump == "-") == (deal["round"] > 12)
    seat, taken, table = (deal["dealer"] + 1) % 4, [0] * 4, {}
    for card in deal["moves"]:
        led = next(iter(table), card)[1]
        assert card[1] == led or all(held[1] != led for held in hands[seat])
        hands[seat].remove(card)
        table[card], seat = seat, (seat + 1) % 4
        if len(table) == 4:
            rivals = [c for c in table if c[1] == trump] or [c for c in table if c[1] == led]
            seat = table[max(rivals, key=lambda c: "23456789TJQKA".index(c[0]))]
            taken[seat] += 1
            table = {}
    assert not any(hands)
    assert deal["tricks"] == taken
    for bid, tricks, score in zip(deal["bids"], taken, deal["scores"], strict=True):
        assert score == (bid == tricks) * (50 if (bid, trump) == (0, "-") else 10 + bid**2)
