"""The Ask page: advice for real cards. It knows the score being kept, and never the live table."""

from collections.abc import Mapping
from contextlib import suppress

from pydantic import BaseModel, ConfigDict

from ohio_lab.analysis.advice import Advice, advice_at
from ohio_lab.base.errors import InputError
from ohio_lab.base.text import plain
from ohio_lab.cards.notation import SUIT_NAMES, SYMBOLS, code, show
from ohio_lab.compiler.bits import count, first_bit, members
from ohio_lab.core.game import TypedPosition, game_of, read_position
from ohio_lab.core.match import MAX_PLAYERS
from ohio_lab.core.rules import GameRules
from ohio_lab.live.coach import HINT_SEED
from ohio_lab.live.presenter import SUIT_ORDER
from ohio_lab.render.markup import render
from ohio_lab.sheets.scorecard import Scorecard
from ohio_lab.ui.html.pages import NARROW_ROW, NEVER_EMOJI, WIDE_ROW, across, hint_html, spoken
from ohio_lab.web.questions import Answers, Interview, KeptScore, Question, interview_for
from ohio_lab.web.scoring import ScoreKeeper

NOT_PLAYING = ""


class Asked(BaseModel):
    """A page's answers so far. It is drawn at once, and then asks again for the slow advice."""

    model_config = ConfigDict(strict=True, extra="forbid")

    answers: list[tuple[str, str]]
    wants_advice: bool = False


class AskPage:
    def __init__(self, keeper: ScoreKeeper, samples: int) -> None:
        self._keeper, self._samples = keeper, samples
        self._tables = _tables_for(keeper.rules)

    def reply(self, asked: Asked) -> Mapping[str, object]:
        """Draw the next question, and give back the answers that still count."""
        answers, interview, question = Answers(asked.answers), None, None
        try:
            rules, standing = self._game(answers)
            interview = interview_for(rules)(rules, standing, answers)
            interview.follow()
        except Question as due:
            question = due
        has_choice = question and question.position and count(question.cards) != 1
        advice, complaint = None, ""
        if asked.wants_advice and has_choice and interview and question and question.position:
            try:
                advice = self._advice(interview, question.position)
            except InputError as refusal:
                complaint = f"{refusal} Undo, and check what was tapped."
        is_due = bool(has_choice and not asked.wants_advice)
        round = interview.round if interview else None
        trumps = round.deal.trumps if round else 0
        html = render(
            "web/templates/ask.html", question=question, interview=interview, round=round,
            advice=advice, hint=advice and hint_html(advice), is_thinking=is_due,
            complaint=complaint, can_undo=bool(answers.used), rows_of=_rows_of,
            can_recount=bool(self._tables),
            scene={"trump_suit": first_bit(trumps) >> 4 if trumps else None}, show=show, code=code,
            spoken=spoken, symbols=SYMBOLS, suit_names=SUIT_NAMES, across=across,
            narrow=NARROW_ROW, wide=WIDE_ROW,
        )  # fmt: skip
        return {"html": str(html).translate(NEVER_EMOJI), "answers": answers.used, "due": is_due}

    def _game(self, answers: Answers) -> tuple[GameRules, KeptScore | None]:
        with (keeper := self._keeper).lock:
            card = keeper.card
            if not (card and card.current):
                return self._lone_rules(answers), None
            words = {player: player for player in card.players}
            words[NOT_PLAYING] = "I am not in this game"
            name = answers.to(Question("who", "Who are you?", words=words))
            if name == NOT_PLAYING:
                return self._lone_rules(answers), None
            if game_of(card.rules).has_bids:
                keeper.bots(card)  # starts to fit them, while the hand is tapped in
            return card.rules, _standing_of(card, card.players.index(name))

    def _lone_rules(self, answers: Answers) -> GameRules:
        """Return the server's rules, for another number of players if the page asks for one."""
        if not (self._tables and answers.has("recount")):
            return self._keeper.rules
        answers.to(Question("recount", "", words={"": ""}))
        counts = {players: players for players in self._tables}
        return self._tables[answers.to(Question("players", "How many are playing?", words=counts))]

    def _advice(self, interview: Interview, typed: TypedPosition) -> Advice:
        rules, own = interview.rules, interview.own
        others = [(own + after) % rules.players for after in range(1, rules.players)]
        names = [interview.name_at(other) for other in others] if interview.standing else []
        with (keeper := self._keeper).lock:
            card = keeper.card if names and game_of(rules).has_bids else None
            fitting = keeper.bots(card) if card else None
        fitted = fitting.result() if fitting else {}
        return advice_at(
            read_position(rules, typed), self._samples, HINT_SEED, rules=rules, names=names,
            opponents=[fitted.get(plain(name)) for name in names],
        )  # fmt: skip


def _tables_for(rules: GameRules) -> dict[str, GameRules]:
    """Return the rules for each number of players that they allow, if that may change."""
    tables = {}
    for players in range(MAX_PLAYERS + 1) if "players" in rules.as_options() else ():
        with suppress(InputError):
            tables[str(players)] = rules.with_options({"players": players})
    return tables


def _standing_of(card: Scorecard, seat: int) -> KeptScore | None:
    if (round := card.current) is None:
        return None
    bids = round.entries.get("bid", [None] * len(card.players))
    return KeptScore(
        card.game,
        round.number,
        [card.players[other] for other in round.order],
        [card.totals[other] for other in round.order],
        [bids[other] for other in round.order],
        round.order.index(seat),
    )


def _rows_of(cards: int) -> list[list[int]]:
    """Sort cards into their suits, highest first."""
    rows = ([card for card in members(cards)[::-1] if card >> 4 == suit] for suit in SUIT_ORDER)
    return [row for row in rows if row]
