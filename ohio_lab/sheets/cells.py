"""What the text in a score sheet's cells means: numbers, ticks, dashes and blanks."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache

from ohio_lab.sheets.grids import DASH
from ohio_lab.sheets.headings import OUTCOMES
from ohio_lab.sheets.layouts import Written

YES = {"yes", "y", "true", "t", "1", "made", "hit", "ok", "won", "✓", "✔", "✅", "☑", "√", "+"}
NO = {"no", "n", "false", "f", "0", "missed", "miss", "failed", "lost", "✗", "✘", "×", "❌", "☐"}
BLANKS = ("", DASH)
ONES_ARE_TICKS = (
    "Won has only 1s and 0s, so it is read as whether the bid was made. "
    "If they are tricks, head the column Tricks."
)


@lru_cache(maxsize=4096)
def number_in(text: str) -> float | None:
    text = unicodedata.normalize("NFKC", text).lower().replace("−", "-").replace("–", "-")
    if text in ("nil", "zero"):
        return 0
    text = re.sub(r"(?<=\d)[, '](?=\d{3}(?!\d))", "", text).replace(",", ".")
    return float(text) if re.fullmatch(r"[+-]?\d{1,9}(\.\d*)?", text) else None


@lru_cache(maxsize=4096)
def count_in(label: str) -> int | None:
    """Read `7`, `Round 7` or `7 cards`."""
    found = re.fullmatch(r"[^\d-]*(\d{1,6})(?:[.,]0*)?\D*", label)
    return int(found[1]) if found else None


@lru_cache(maxsize=4096)
def mark_in(text: str) -> str:
    number = number_in("" if text in BLANKS else text)
    return text.casefold().rstrip("\ufe0f.!-") if number is None else f"{number:g}"


def could_end_so(bids: list[int], made: list[bool], cards: int) -> bool:
    """Say whether any sharing of the tricks makes just these bids."""
    totals = 1  # the set of the tricks that the players so far may have taken between them
    for bid, is_made in zip(bids, made, strict=True):
        before, totals = totals, 0
        for tricks in [bid] if is_made else {*range(cards + 1)} - {bid}:
            totals |= before << tricks
    return bool(totals >> cards & 1)


def settle_outcomes(rounds: list[Written], usual_sizes: list[int], notes: list[str]) -> None:
    """Give each entry `tricks` or `made`, reading each column in one way from top to bottom.

    `usual_sizes` are the hand sizes by the schedule, for the rounds that give none.
    """
    entries = [entry for round in rounds for entry in round.entries]
    kinds = sorted(OUTCOMES & {kind for entry in entries for kind in entry})
    has_both = any({"tricks", "won"} <= entry.keys() for entry in entries)
    ones_are_tricks = "won" in kinds and _ones_are_tricks(rounds, usual_sizes)
    columns = {kind: [(e, e.pop(kind)) for e in entries if kind in e] for kind in kinds}
    for kind, cells in columns.items():
        marks = Counter(mark_in(text) for _, text in cells if text not in BLANKS)
        is_numeric = 2 * sum(n for mark, n in marks.items() if mark.isdigit()) >= marks.total()
        is_large = any(map(str.isdigit, marks.keys() - YES - NO))
        is_count = {
            "tricks": True,
            "won": not has_both and (is_large or ones_are_tricks),
            "missed": False,
        }.get(kind, is_large and not {"tricks", "won"} & {*kinds})
        if is_numeric and is_count:
            for entry, text in cells:
                is_none = text == DASH or (not text and "0" not in marks)
                entry["tricks"] = "0" if is_none and marks else text
            continue
        if kind == "won" and is_numeric and not has_both:
            notes.append(ONES_ARE_TICKS)
        meanings = _meanings(kind, {*marks})
        for entry, text in cells:
            entry["made"] = meanings.get(mark_in(text), text)


def _ones_are_tricks(rounds: list[Written], usual_sizes: list[int]) -> bool:
    """Say whether 1s and 0s under `Won` are no less possible as tricks than as ticks."""
    lead = 0
    for round, usual in zip(rounds, usual_sizes, strict=True):
        ones = [mark_in(entry.get("won", "")) == "1" for entry in round.entries]
        bids = [min(count_in(entry["bid"]) or 0, 99) for entry in round.entries]
        cards = min(count_in(round.labels.get("cards", "")) or 0, 99)
        if any(ones):
            lead += max(bids) <= sum(ones) and sum(ones) in ((cards,) if cards else (usual, 1))
            lead -= not cards or could_end_so(bids, ones, cards)
    return lead >= 0


def _meanings(kind: str, marks: set[str]) -> dict[str, str]:
    """Say whether each mark of a column is a bid made, as `yes` or `no`."""
    meanings = dict.fromkeys(YES, "yes") | dict.fromkeys(NO, "no")
    if marks & YES:
        meanings["x"] = "no"
    elif marks == {"x"} and kind != "result":  # on its own, it marks what the heading says
        meanings["x"] = "yes"
    if kind == "missed":
        worded = {"made", "hit", "missed", "miss", "failed", *({"✗", "✘", "×", "❌"} & marks)}
        worded -= {"✗", "✘", "×", "❌"} if marks & YES else set()
        opposite = {"yes": "no", "no": "yes"}
        meanings = {m: said if m in worded else opposite[said] for m, said in meanings.items()}
    if len(said := {meanings[mark] for mark in marks & meanings.keys()}) == 1:
        meanings[""] = "no" if "yes" in said else "yes"  # only one of the two is ever marked
    return meanings
