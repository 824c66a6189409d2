"""A game in progress: its rounds so far, who plays them, and where they are saved."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from platformdirs import user_data_path

from ohio_lab.base.errors import BotError, InputError
from ohio_lab.base.files import PathSource, user_path, write_file, writing
from ohio_lab.base.text import labels_for
from ohio_lab.core.game import game_of
from ohio_lab.core.round import Round
from ohio_lab.core.rules import GameRules
from ohio_lab.engine.state import State
from ohio_lab.live.coach import Coach
from ohio_lab.live.players import Player, bot_spec_of, seated
from ohio_lab.store.records import RecordedGame, saved_line

MAX_SAVED_BYTES = 2_000_000


def usual_folder() -> Path:
    """Return where a terminal keeps the games and drills for which no place is named."""
    return user_data_path("ohio-lab") / "games"


def started_at(path: Path, game: RecordedGame) -> datetime:
    """Return when a saved game or drill began.

    If the record does not say, a date in its name is surer than the file's, which a copy resets.
    """
    if game.started:
        return game.started
    changed = datetime.fromtimestamp(path.stat().st_mtime)
    if named := re.search(r"(\d{4}-\d\d-\d\d)(?:-(\d{6})\b)?", path.name):
        with suppress(ValueError, OSError, OverflowError):
            return datetime.fromisoformat(f"{named[1]}T{named[2] or '1200'}").astimezone()
    return changed.astimezone()


class SaveFile:
    """A saved game's file. It is replaced whole, and only if it holds what this game left there."""

    def __init__(self, source: PathSource) -> None:
        self.path, self.is_current = user_path(source), True
        with writing(self.path):
            self._target = self.path.resolve()  # a link stays a link, and chdir moves nothing
            self._expected = self._contents()

    @property
    def is_blank(self) -> bool:
        return not self._expected.strip()

    def _contents(self) -> bytes:
        if not self._target.exists():
            return b""
        if not self._target.is_file():
            raise InputError(f"Cannot save to {self.path}: it is not an ordinary file.")
        if self._target.stat().st_size > MAX_SAVED_BYTES:
            raise InputError(
                f"{self.path} is not a saved game: it is over {MAX_SAVED_BYTES:,} bytes. "
                "Name another file."
            )
        return self._target.read_bytes()

    def write(self, text: str) -> None:
        data = text.encode()
        try:
            with writing(self.path):
                if self._contents() not in (self._expected, b""):
                    raise InputError(
                        f"{self.path} was changed by another table or program, and is left alone."
                    )
                self._target.parent.mkdir(parents=True, exist_ok=True)
                write_file(self._target, data, is_claimed=True)
        except InputError as error:
            self.is_current = False
            raise InputError(f"The game is not saved. {error}") from None
        self._expected, self.is_current = data, True


class Session:
    """Moves one step at a time, so that the notebook and the terminal each set their own pace."""

    def __init__(
        self,
        rules: GameRules,
        players: Sequence[Player],
        rounds: list[Round],
        file: SaveFile | None,
        coach: Coach,
        has_coach: bool,
        started: datetime | None = None,
    ) -> None:
        self.rules, self._state, self.file = rules, State.of(rules, rounds), file
        self.coach, self.has_coach = coach, has_coach
        self.started = started or datetime.now().astimezone()
        self.names = [player.name for player in players]
        self.labels = labels_for(self.names)
        self.bot_specs = [bot_spec_of(player.bot) for player in players]
        self.people = [seat for seat, player in enumerate(players) if player.bot is None]
        game = game_of(rules)
        self._bots = {seat: seated(bot, game) for seat, (_, bot) in enumerate(players) if bot}
        self._lines = [self._line(round) for round in rounds]

    @property
    def rounds(self) -> list[Round]:
        return self._state.rounds

    @property
    def round(self) -> Round:
        return self.rounds[-1]

    @property
    def seed(self) -> int:
        return self._state.seed

    @property
    def is_over(self) -> bool:
        return self._state.over

    @property
    def person_to_move(self) -> int | None:
        round = self.round
        return round.turn if not round.is_over and round.turn in self.people else None

    @property
    def finished(self) -> RecordedGame:
        rounds = [round for round in self.rounds if round.is_over]
        return RecordedGame(rounds, self.names, self.bot_specs)

    def make(self, move: int) -> None:
        """Make a person's move."""
        self._state.apply(self.round.code_of(move))
        self.save()

    def step(self) -> None:
        """Do the next thing that needs no person: a bot's move, or the next deal."""
        self._step()
        self.save()

    def settle(self) -> None:
        """Play on until a person must move, or the game is over."""
        if self._runs_by_itself:
            try:
                while self._runs_by_itself:
                    self._step()
            finally:
                self.save()

    @property
    def _runs_by_itself(self) -> bool:
        return self.person_to_move is None and not self.is_over

    def _step(self) -> None:
        if self.round.is_over:
            self._note_round()
            self._state.current_round()
            return
        try:
            self._state.apply(self.round.code_of(self._bots[self.round.turn](self.round)))
        except BotError as error:
            if isinstance(error.__cause__, KeyboardInterrupt):
                raise KeyboardInterrupt from None
            raise

    def _last_choice(self) -> tuple[int, int] | None:
        for index, round in reversed(list(enumerate(self.rounds))):
            for step, move in reversed(list(enumerate(round.moves))):
                if move.seat in self.people:
                    return index, step
        return None

    @property
    def last_person(self) -> int | None:
        """The seat of the latest person to have moved."""
        last = self._last_choice()
        return None if last is None else self.rounds[last[0]].moves[last[1]].seat

    def undo(self) -> None:
        """Go back to just before the last move that a person made."""
        if (last := self._last_choice()) is None:
            raise InputError("There is nothing to undo.")
        index, step = last
        self._state = State.of(self.rules, [*self.rounds[:index], self.rounds[index].rewound(step)])
        self.save()

    def _line(self, round: Round) -> str:
        return saved_line(
            round, self.names, self.bot_specs, self.rules, self.started, self.has_coach
        )

    def _note_round(self) -> None:
        self._lines[len(self.rounds) - 1 :] = [self._line(self.round)]

    def save(self) -> None:
        self._note_round()
        if self.file:
            self.file.write("".join(self._lines))

    def set_coach(self, has_coach: bool) -> None:
        self.has_coach = has_coach
        self._lines = [self._line(round) for round in self.rounds]
        self.save()

    def save_as(self, path: PathSource, overwrite: bool = False) -> None:
        """Save to a new file, now and after every later move."""
        file = SaveFile(path)
        if self.file and self.file.path == file.path:
            return self.save()
        if not (file.is_blank or overwrite):
            raise InputError(
                f"{file.path} already exists, and is left alone. Name another file, or overwrite."
            )
        file.write("".join(self._lines))
        self.file = file
