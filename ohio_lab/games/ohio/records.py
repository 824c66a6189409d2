"""The fields that a deal of Ohio has in a record."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ohio_lab.base.errors import InputError, brief, whole_number
from ohio_lab.cards.notation import trump_code
from ohio_lab.core.round import Deal, Round, by_seat
from ohio_lab.core.rules import GameRules, Options
from ohio_lab.games.ohio.rules.house_rules import Rules
from ohio_lab.games.ohio.rules.scoring import Tabulated, tabulate
from ohio_lab.store.codec import Codec, Line, card_codes, hand_codes


class OhioLine(Line):
    dealer: int
    trump: str | None
    bids: list[int | None]
    tricks: list[int] | None = None


class OhioCodec(Codec[OhioLine, Rules]):
    line, lists_by_seat = OhioLine, (*Codec.lists_by_seat, "bids", "tricks")

    def fields(self, deals: np.ndarray, firsts: list[int], rules: GameRules) -> Iterator[dict]:
        players = rules.players
        tables, all_hands = deals["table"], hand_codes(deals, firsts, players)
        # Whole columns are taken at once, since reading a record's field is slow.
        columns = [tables[name].tolist() for name in ("bids_made", "cards_played", "tricks_left")]
        columns += [deals["sealed_bids"].tolist(), tables["tricks"].tolist(), tables["moves"]]
        trumps = map(trump_code, deals["trumps"].tolist(), deals["turned"].tolist())
        for first, hands, trump, bids_made, played, tricks_left, bids, tricks, moves in zip(
            firsts, all_hands, trumps, *columns, strict=True
        ):
            fields = {
                "dealer": (first + rules.dealer_position) % players,
                "hands": hands,
                "trump": trump,
                "bids": by_seat(bids[:bids_made] + [None] * players, first, players),
                "moves": card_codes(moves[:played]),
            }
            if not tricks_left:
                fields["tricks"] = by_seat(tricks, first, players)
            yield fields

    def rules_in(self, line: OhioLine, hands: list[list[int]]) -> Rules:
        """Rules that name several rounds give the one that has this size and trump."""
        sizes = [len(hand) for hand in hands]
        cards = max(sizes, key=sizes.count)
        # The usual nil bonus is named, since a stored scoring function would otherwise turn it off.
        stated = self.rules_from({"players": len(hands), "nil_bonus": Rules.nil_bonus} | line.rules)
        rules = stated.set_up_round(cards, line.trump or "none")
        if len(stated.hand_sizes) > 1:
            return rules
        if stated.hand_sizes != (cards,):
            raise InputError(f"The rules deal {stated.hand_sizes[0]} cards, not {cards}.")
        is_drawn = stated.trump == "random" and rules.trump not in ("turned", "none")
        if stated.trump not in (rules.trump, "ohio") and not is_drawn:
            raise InputError(f"The trump {brief(line.trump)} breaks the rule {stated.trump!r}.")
        return stated

    def options_joining(self, rounds: list[Rules]) -> Options:
        bonuses = {n: r.nil_bonus for n, r in enumerate(rounds, 1) if r.nil_bonus is not None}
        scoring = rounds[0].scoring
        if isinstance(scoring, Tabulated):
            tables = (tabulate(round.scoring, round.hand_sizes[0], 1) for round in rounds)
            scoring = replace(scoring, points=tuple(tables))
        return {
            "schedule": [round.hand_sizes[0] for round in rounds],
            "trump": [round.trump for round in rounds],
            "scoring": scoring,
            "nil_bonus": next(iter(bonuses.values()), None),
            "nil_rounds": list(bonuses) or "all",
        }

    def dealer_in(self, line: OhioLine) -> int:
        return whole_number("dealer", line.dealer, 0, len(line.hands) - 1)

    def moves_in(self, line: OhioLine, deal: Deal) -> list[int | str]:
        bids = [line.bids[deal.seat_at(position)] for position in deal.seats]
        made, cards = [bid for bid in bids if bid is not None], super().moves_in(line, deal)
        if None in (bids if cards else bids[: len(made)]):
            raise InputError(f"The bid of seat {deal.seat_at(bids.index(None))} is missing.")
        return [*made, *cards]

    def check_result(self, line: OhioLine, round: Round) -> None:
        tricks = list(map(round.tricks_of, round.deal.seats))
        if line.tricks != tricks:
            raise InputError(f"The moves give tricks {tricks}, but the record has {line.tricks}.")
        super().check_result(line, round)
