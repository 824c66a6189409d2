"""The Keep score page, for a game with real cards."""

import re
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from copy import copy
from pathlib import Path
from threading import RLock
from typing import TypeVar

from ohio_lab.base.errors import InputError
from ohio_lab.base.progress import in_background
from ohio_lab.base.text import plain
from ohio_lab.bots.bot import Bot
from ohio_lab.bots.naming import find_bot
from ohio_lab.core import presets
from ohio_lab.core.game import games
from ohio_lab.core.match import as_points
from ohio_lab.core.rules import GameRules
from ohio_lab.live.presenter import percent
from ohio_lab.render.markup import render
from ohio_lab.sheets.scorecard import Scorecard, Turn
from ohio_lab.sheets.sheet import sheet
from ohio_lab.ui.html.pages import NARROW_ROW, across
from ohio_lab.web.streams import Tap

T = TypeVar("T")


class ScoreKeeper:
    """The file of scores that every page shares. Hold `lock` to use `card`."""

    def __init__(self, path: Path, rules: GameRules, on_change: Callable[[], None]) -> None:
        if path.suffix.lower() != ".csv":
            raise InputError(f"Scores are kept in a file that ends in .csv, unlike {path.name}.")
        self.path, self.rules, self._on_change = path, rules, on_change
        self.lock, self.version = RLock(), 0
        self.card: Scorecard | None = None
        self.reload()
        self._work: dict[str, tuple[object, Future]] = {}

    def reload(self) -> None:
        """Take in whatever a spreadsheet has done to the file."""
        with self.lock:
            self.card = Scorecard(self.path) if self.path.exists() else None

    @property
    def rules_on_offer(self) -> dict[str, GameRules | str]:
        """The last game's rules, the host's, and the presets. A request can choose no others."""
        names = [name for game in games().values() for name in game.presets]
        own, card = self.rules.name, self.card
        if own in names and str(presets.rules(own)) != str(self.rules):
            own = f"{own}, with house rules"
        last = {f"as in game {card.game}: {card.rules.name}": card.rules} if card else {}
        return last | {own: self.rules} | {name: name for name in names if name != own}

    def start(self, names: list[str], rules: str) -> None:
        if rules not in (offered := self.rules_on_offer):
            raise InputError("Choose the rules from the list.")
        self.card = Scorecard.start(self.path, names, offered[rules])
        self.changed()

    def changed(self) -> None:
        self.version += 1
        self._on_change()

    def _once(self, card: Scorecard, work: Callable[[], T]) -> Future[T]:
        """Start slow work on another thread, unless that was done for the scores as they stand."""
        standing = (card.game, card.players, str(card.rules), [r.scores for r in card.rounds])
        if self._work.get(work.__name__, [None])[0] != standing:
            future = in_background(work)
            future.add_done_callback(lambda _: self._on_change())
            self._work[work.__name__] = (standing, future)
        return self._work[work.__name__][1]

    def chances(self, card: Scorecard) -> Future[list[float] | None]:
        return self._once(card, copy(card).chances)

    def bots(self, card: Scorecard) -> Future[dict[str, Bot]]:
        """Return the bot that plays most like each person, by the `plain` form of their name."""
        return self._once(card, self._fit_bots)

    def _fit_bots(self) -> dict[str, Bot]:
        with suppress(InputError):  # no round is finished yet; advice says whom it assumes instead
            club = sheet(self.path)
            return dict(zip(map(plain, club.players), map(find_bot, club.bots), strict=True))
        return {}


class ScoreScreen:
    """One page's view of the scorecard: the entry that is due, or one picked to be corrected."""

    def __init__(self, keeper: ScoreKeeper, people: list[str]) -> None:
        self._keeper = keeper
        self._opened: int | None = None  # an earlier round
        self._picked: Turn | None = None
        self._is_starting, self._news, self._complaint = False, "", ""
        try:
            keeper.reload()
        except InputError as refusal:
            self._complaint = str(refusal)
        self._game = keeper.card and keeper.card.game
        self._names, self._rules = "\n".join(people), ""  # what the form for a new game holds

    def _card(self) -> Scorecard | None:
        if (card := self._keeper.card) and card.game != self._game:
            self._game, self._opened, self._picked, self._is_starting = card.game, None, None, False
        return card

    def _due(self, card: Scorecard) -> Turn | None:
        return self._picked or (None if self._opened else card.turn)

    def act(self, tap: Tap) -> None:
        with self._keeper.lock:
            self._news = self._complaint = ""
            try:
                self._carry_out(tap, self._card())
            except InputError as refusal:
                self._complaint = str(refusal)

    def _carry_out(self, tap: Tap, card: Scorecard | None) -> None:
        is_fresh = tap.version == self._keeper.version
        if tap.name == "start" and is_fresh:
            self._names, self._rules = tap.text, tap.value
            names = [name for name in map(str.strip, re.split(r"[\n,;]", tap.text)) if name]
            self._keeper.start(names, tap.value)
        elif card and tap.name == "new":
            self._is_starting, self._names, self._rules = True, "\n".join(card.players), ""
        elif tap.name == "back":
            self._is_starting, self._opened, self._picked = False, None, None
        elif card and tap.name == "open":
            rounds = {str(round.number): round.number for round in card.rounds if round.is_begun}
            self._opened, self._picked = rounds.get(tap.value), None
            if card.current and self._opened == card.current.number:
                self._opened = None
        elif card and tap.name == "pick":
            self._picked = _entries(card).get(tap.value)
        elif card and tap.name == "enter" and is_fresh:
            self._enter(card, *tap.value.partition("=")[::2])

    def _enter(self, card: Scorecard, entry: str, number: str) -> None:
        if not ((turn := _entries(card).get(entry)) and re.fullmatch("(-?[0-9]{1,3})?", number)):
            raise InputError("There is no such entry.")
        try:
            card.enter(*turn, int(number) if number else None)
        finally:
            self._keeper.changed()  # even a refusal has read the file again
        self._picked = None
        if card.current and self._opened and self._opened >= card.current.number:
            self._opened = None
        self._news = f"Saved. {card.players[turn.seat]}'s {turn.kind}: {number or 'rubbed out'}."

    def show(self) -> Mapping[str, object]:
        with (keeper := self._keeper).lock:
            card, said = self._card(), {"news": self._news, "complaint": self._complaint}
            if card is None or self._is_starting:
                html = render(
                    "web/templates/new_score.html", card=card, names=self._names,
                    rules=keeper.rules_on_offer, chosen=self._rules, **said,
                )  # fmt: skip
            else:
                due, chances = self._due(card), keeper.chances(card)
                number = due.round if due else self._opened
                html = render(
                    "web/templates/score.html", card=card, due=due, is_picked=bool(self._picked),
                    round=card.rounds[number - 1] if number else card.current or card.rounds[-1],
                    chances=chances.result() if chances.done() and not chances.exception() else [],
                    fault=chances.exception() if chances.done() else None, percent=percent,
                    as_points=as_points, across=across, narrow=NARROW_ROW, **said,
                )  # fmt: skip
            return {"html": str(html), "version": keeper.version}


def _entries(card: Scorecard) -> dict[str, Turn]:
    """Return every entry of a card, by the name that its buttons give it."""
    return {
        f"{round.number}/{seat}/{kind}": Turn(round.number, seat, kind)
        for round in card.rounds
        for kind in round.entries
        for seat in round.order
    }
