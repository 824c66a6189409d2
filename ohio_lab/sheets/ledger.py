"""The account of a worksheet's rows, so that none is dropped in silence.

Every filled row starts as left out, and leaves that list only by being counted. A step that passes
over a row can give a better reason, but cannot hide it.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ohio_lab.render.result import counted

MOST_SPANS = 40  # of rows, in one message


class Omission(NamedTuple):
    why: str
    what: str = ""  # such as `game 2, round 3`
    rounds: int = 0


class Ledger:
    def __init__(self, place: str, filled: Iterable[int], is_tab: bool = False) -> None:
        self.place, self.is_tab, self.has_rounds = place, is_tab, False
        self.left = dict.fromkeys(filled, Omission("it is not part of a round"))
        self._filled = len(self.left)
        # Kept apart, since a row may hold other rounds that do count.
        self._rounds_left: dict[Omission, set[int]] = defaultdict(set)

    def count(self, rows: Iterable[int], are_headings: bool = False) -> None:
        """Strike off the rows of a round that counts, or its headings."""
        self.has_rounds |= not are_headings
        self._strike_off(rows)

    def _strike_off(self, rows: Iterable[int]) -> None:
        for row in rows:
            self.left.pop(row, None)

    def leave_out(self, rows: Sequence[int], why: str, what: str = "", rounds: int = 0) -> str:
        """Give the reason for some rows, and return it as a message."""
        omission = Omission(why, what, rounds)
        if rounds:
            self._rounds_left[omission].update(rows)
            self._strike_off(rows)
        else:
            self.left |= dict.fromkeys(rows, omission)
        return self._message(omission, sorted({*rows}))

    def omissions(self) -> dict[Omission, list[int]]:
        rows = defaultdict(list)
        for row, omission in sorted(self.left.items()):
            rows[omission].append(row)
        rows.update({omission: sorted(own) for omission, own in self._rounds_left.items()})
        return dict(sorted(rows.items(), key=lambda pair: pair[1][:1]))

    def messages(self) -> list[str]:
        return [self._message(*pair) for pair in self.omissions().items()]

    def _message(self, omission: Omission, rows: list[int]) -> str:
        if omission.what:
            return f"{self.place}, {omission.what} ({_spans(rows)}) is left out: {omission.why}."
        if len(rows) == self._filled:
            return f"{self.place} is left out: {omission.why}."
        verb = "are" if rows[1:] else "is"
        why = re.sub(r"^it\b", "each", omission.why) if rows[1:] else omission.why
        return f"{self.place}, {_spans(rows)} {verb} left out: {why}."


def _spans(rows: list[int]) -> str:
    """Write `row 3`, or `rows 3 to 5, 9`."""
    listed = set(rows)
    starts, ends = ([row for row in rows if row + step not in listed] for step in (-1, 1))
    spans = [f"{a} to {b}" if a < b else str(a) for a, b in zip(starts, ends, strict=True)]
    more = f" and others down to {rows[-1]}" if spans[MOST_SPANS:] else ""
    return f"row{'s' if rows[1:] else ''} {', '.join(spans[:MOST_SPANS])}{more}"


def amounts_left_out(ledgers: list[Ledger]) -> list[str]:
    """Sum up what was not counted, as in `2 rounds`, `1 tab` and `3 other rows`."""
    read = [pair for one in ledgers if one.has_rounds for pair in one.omissions().items()]
    amounts = {
        "round": sum(omission.rounds for omission, _ in read),
        "tab": sum(one.is_tab for one in ledgers if not one.has_rounds),
        "file": sum(not one.is_tab for one in ledgers if not one.has_rounds),
        "other row": sum(len(rows) for omission, rows in read if not omission.rounds),
    }
    return [counted(number, noun) for noun, number in amounts.items() if number]
