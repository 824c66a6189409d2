"""Following a round with real cards by asking one question after another.

Nothing is remembered here. The page keeps its answers, and the round is replayed from them, as far
as the first question that has none.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ohio_lab.cards.notation import CARD_NUMBERS, SUIT_NAMES, code, read_trump, show
from ohio_lab.cards.sets import DECK, NO_CARD
from ohio_lab.compiler.bits import count, members
from ohio_lab.core.game import NOT_GIVEN, TypedPosition
from ohio_lab.core.round import Round, as_set, round_alone, unseen_round
from ohio_lab.core.rules import GameRules, rounds_of
from ohio_lab.games.ohio.rules.dtypes import MAX_CARDS, NO_TRUMP, TURNED_TRUMP
from ohio_lab.games.ohio.rules.house_rules import Rules
from ohio_lab.games.peskac.rules.positions import OPENING_CARDS
from ohio_lab.live.presenter import SUIT_ORDER

UNSEEN, STUCK = "unseen", "stuck"


@dataclass
class Question(Exception):
    """What must be known next. It is answered by a card, a bid, one of `words`, or a whole hand."""

    key: str
    prompt: str
    cards: int = 0
    bids: Sequence[int] = ()
    words: Mapping[str, str] = field(default_factory=dict)  # the label of each such answer
    sizes: range = range(0)  # that a hand may have
    position: TypedPosition | None = None  # if the move is the asker's own

    def allows(self, answer: str) -> bool:
        if answer in self.words or answer in map(str, self.bids):
            return True
        picked = answer.split()
        is_offered = set(picked) <= set(map(code, members(self.cards)))
        return is_offered and len(set(picked)) == len(picked) in (self.sizes or [1])


class KeptScore(NamedTuple):
    """What the score being kept says of this round. Lists go round from the first bidder."""

    game: str
    number: int
    names: list[str]
    totals: list[float]
    bids: list[int | None]
    own: int


class Answers:
    """A page's answers. The first to each question counts, so a repeated tap does nothing."""

    def __init__(self, given: Sequence[tuple[str, str]]) -> None:
        self._given = dict(reversed(given))
        self.used: list[tuple[str, str]] = []

    def has(self, key: str) -> bool:
        return key in self._given

    def to(self, question: Question) -> str:
        answer = self._given.get(question.key)
        if answer is None or not question.allows(answer):
            raise question
        self.used.append((question.key, answer))
        return answer


class Interview:
    """One round. `follow` raises the `Question` that is due, or returns if no choice is left."""

    def __init__(self, rules: GameRules, standing: KeptScore | None, answers: Answers) -> None:
        self.rules, self.standing, self._answers = rules, standing, answers
        self.round: Round | None = None  # its seats are the positions
        self.own = standing.own if standing else 0
        self.first = 0  # where the lists of `standing` have position 0
        self.hand = 0
        self.deck = int(rounds_of(rules)[0].deck)
        self._moves: list[str] = []

    def follow(self) -> None:
        raise NotImplementedError

    def _names_at(self, position: int) -> tuple[str, str]:
        """Name a player, alone and in a sentence. With no score being kept, say where they sit."""
        players = self.rules.players
        if position == self.own:
            return "You", "you"
        if self.standing:
            name = self.standing.names[(self.first + position) % players]
            return name, name
        after = (position - self.own) % players
        if 2 * after == players:
            return "Across", "the player across"
        steps, side = min((after, "left"), (players - after, "right"))
        if steps == 1:
            return side.title(), f"the player on your {side}"
        return f"{side.title()} {steps}", f"the player {steps} to your {side}"

    def name_at(self, position: int) -> str:
        return self._names_at(position)[0]

    def _called(self, position: int) -> str:
        return self._names_at(position)[1]

    def _ask(self, question: Question) -> str:
        if self.standing:  # so that one round's answers are not taken for the next one's
            question.key = f"{self.standing.game}/{self.standing.number} {question.key}"
        return self._answers.to(question)

    def _ask_hand(self, sizes: range, words: Mapping[str, str]) -> None:
        prompt = f"Tap your {sizes[0]} cards" if sizes[0] == sizes[-1] > 1 else "Tap your cards"
        picked = self._ask(Question("hand", prompt, self.deck, words=words, sizes=sizes))
        self.hand = 0 if picked in words else as_set(map(CARD_NUMBERS.__getitem__, picked.split()))

    def _position(self) -> TypedPosition:
        typed = TypedPosition([*map(code, members(self.hand))], NOT_GIVEN, moves=[*self._moves])
        if not (standing := self.standing):
            return typed
        totals = standing.totals[self.first :] + standing.totals[: self.first]
        return typed._replace(round=standing.number, scores=totals)

    def _unseen(self, round: Round) -> int:
        """Return the cards that the player to move could hold, if that is somebody else."""
        turned = 0 if round.deal.turned == NO_CARD else 1 << round.deal.turned
        return self.deck & ~(self.hand | turned | int(round.table["played"]) | round.shown_out)

    def _ask_move(self, round: Round, words: Mapping[str, str]) -> str:
        key, verb = f"{round.verb} {len(round.moves)}", round.verb
        to = "" if round.receiver is None else f" to {self._called(round.receiver)}"
        if round.turn != self.own:
            cards = round.suppose(DECK) & DECK if verb != "play" else DECK
            prompt = f"What did {self._called(round.turn)} {verb}{to}?"
            return self._ask(Question(key, prompt, cards & self._unseen(round), words=words))
        legal, position = round.suppose(self.hand), self._position()
        if to:
            position = position._replace(moves=[*self._moves, ">"])
        prompt = f"Your turn. Tap the card that you {verb}{to}."
        answer = self._ask(Question(key, prompt, legal, position=position))
        self.hand &= ~(1 << CARD_NUMBERS[answer])
        return answer

    def _follow_tricks(self, round: Round) -> None:
        while count(self.hand) > 1:
            self._play(round, self._ask_move(round, {}))

    def _play(self, round: Round, card: str) -> None:
        self._moves.append(card)
        round.apply(CARD_NUMBERS[card])


class OhioInterview(Interview):
    rules: Rules
    _trump = ""
    _bids: Sequence[int] = ()
    _seen: Sequence[str] = ()

    def follow(self) -> None:
        rules, standing = self.rules, self.standing
        alone = rules.round_alone(standing.number - 1) if standing else None
        cards = self._hand_size(alone)
        self._trump = self._ask_trump(cards, alone)
        trumps, turned = read_trump(self._trump)
        if not standing:
            places = {
                str(n): f"{n} before me" if n else "I bid first" for n in range(rules.players)
            }
            self.own = int(self._ask(Question("place", "How many bid before you?", words=places)))
        self.round = round = unseen_round(
            alone or rules.one_round(cards, not trumps), trumps, turned
        )
        if not self.hand and rules.one_card == "forehead":
            self._ask_foreheads(round)
        if rules.bidding == "simultaneous":
            self._bids = [0] * self.own  # they are sealed, so any will do
            own_bid = self._bid_of(self.own, range(cards + 1))
        for position in range(rules.players):
            is_made = rules.bidding == "simultaneous" and position == self.own
            round.apply(own_bid if is_made else self._bid_of(position, round.legal))
            self._bids = [move.value for move in round.moves]
        self._follow_tricks(round)

    def _hand_size(self, alone: Rules | None) -> int:
        hides_one = self.rules.one_card != "open"
        if alone is None:
            most = min(count(self.deck) // self.rules.players, MAX_CARDS)
            words = {UNSEEN: "One card, unseen"} if hides_one else {}
            self._ask_hand(range(1 + hides_one, most + 1), words)
        elif (cards := alone.hand_sizes[0]) > 1 or not hides_one:
            self._ask_hand(range(cards, cards + 1), {})
        return max(count(self.hand), 1)

    def _ask_trump(self, cards: int, alone: Rules | None) -> str:
        words = {name: name.title() for name in map(SUIT_NAMES.__getitem__, SUIT_ORDER)}
        can_turn = cards * self.rules.players < count(self.deck)
        if alone is None:
            words["none"] = "None"
        elif (rule := int(rounds_of(alone)[0].trump_rule)) <= NO_TRUMP:
            return [*SUIT_NAMES, "none"][rule]
        else:
            can_turn = rule == TURNED_TRUMP
        prompt = "Trump, or the turned card?" if can_turn else "What is trump?"
        spare = self.deck & ~self.hand if can_turn else 0
        return self._ask(Question("trump", prompt, spare, words=words))

    def _ask_foreheads(self, round: Round) -> None:
        for position in round.deal.seats:
            if position != self.own:
                cards = self._unseen(round) & ~as_set(CARD_NUMBERS[seen] for seen in self._seen)
                prompt = f"Which card does {self._called(position)} show?"
                self._seen = [*self._seen, self._ask(Question(f"seen {position}", prompt, cards))]

    def _bid_of(self, position: int, legal: Sequence[int]) -> int:
        if self.standing and (kept := self.standing.bids[position]) in legal:
            return kept or 0
        question = Question(f"bid {position}", f"What did {self._called(position)} bid?", 0, legal)
        if position == self.own:
            question.prompt, question.position = "Your turn. Tap your bid.", self._position()
        return int(self._ask(question))

    def _position(self) -> TypedPosition:
        return super()._position()._replace(trump=self._trump, bids=self._bids, seen=self._seen)


class PeskacInterview(Interview):
    def follow(self) -> None:
        alone = self._this_deal()
        cards, opening = alone.hand_sizes[0], OPENING_CARDS[alone.kind]
        self._ask_hand(range(cards, cards + 1), {})
        opener, players = self.own, alone.players
        if not self.hand >> opening & 1:
            others = [(self.own + after) % players for after in range(1, players)]
            names = {str(other): self.name_at(other) for other in others}
            opener = int(self._ask(Question("opener", f"Who has {show(opening)}?", words=names)))
        self.first, self.own = opener, (self.own - opener) % players
        self.hand &= ~(1 << opening)
        self.round = round = unseen_round(alone)
        if alone.kind == "sevens":
            return self._follow_layout(round, code(opening))
        self._play(round, code(opening))
        self._follow_tricks(round)

    def _this_deal(self) -> GameRules:
        if self.standing:
            return round_alone(self.rules, self.standing.number - 1)
        rounds = (round_alone(self.rules, index) for index in range(len(self.rules.hand_sizes)))
        kinds = {alone.kind: alone for alone in rounds}
        words = {kind: kind.title() for kind in kinds}
        kind = self._ask(Question("kind", "Which deal?", words=words)) if len(kinds) > 1 else ""
        self.rules = kinds[kind or self.rules.kind]
        return self.rules

    def _follow_layout(self, before: Round, move: str) -> None:
        while True:
            self._moves.append(">?" if move == UNSEEN else str(before.code_of(CARD_NUMBERS[move])))
            self.round = round = _after(before, move, is_next_stuck=False)
            if before.receiver == self.own and round.moves[-1].is_face_down:
                self.hand |= 1 << CARD_NUMBERS[move]
            if round.is_over or not self.hand:
                return
            if round.turn != self.own:
                following = self._ask_move(round, {STUCK: "Could not lay"})
            else:
                following = self._ask_move(round, {}) if round.suppose(self.hand) else STUCK
            if following == STUCK:
                self.round = round = _after(before, move, is_next_stuck=True)
                following = self._ask_gift(round)
            before, move = round, following

    def _ask_gift(self, round: Round) -> str:
        key, giver = f"give {len(round.moves)}", self._called(round.turn)
        if self.own in (round.turn, round.receiver):
            return self._ask_move(round, {})
        fitting = round.suppose(DECK) & int(round.table["fitting"]) & self._unseen(round)
        if not (round.rules.play_gift and fitting):
            return UNSEEN
        prompt, words = f"Was the gift from {giver} laid at once?", {UNSEEN: "No"}
        return self._ask(Question(key, prompt, fitting, words=words))


def _after(before: Round, move: str, is_next_stuck: bool) -> Round:
    """Make a move of Sevens. The rules call for a gift by the next hand, so that is supposed."""
    round, hands = before.copy(), 0 if is_next_stuck else DECK
    round.suppose(hands, hands)
    round.apply(NO_CARD if move == UNSEEN else CARD_NUMBERS[move])
    return round


def interview_for(rules: GameRules) -> type[Interview]:
    return OhioInterview if isinstance(rules, Rules) else PeskacInterview
