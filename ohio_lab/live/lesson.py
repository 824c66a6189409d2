"""The finished deals of one game, opened for review."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from ohio_lab.ai.bots import MAX_SAMPLES
from ohio_lab.analysis.advice import FEWEST_SAMPLES
from ohio_lab.base.errors import InputError, whole_number
from ohio_lab.base.progress import progress_bar
from ohio_lab.engine.workers import MAX_GAMES
from ohio_lab.live.coach import Decision
from ohio_lab.live.lines import at_line, read_lines
from ohio_lab.live.players import find_seat, labels_for
from ohio_lab.live.records import Entry, filled_in, game_number, read_entry
from ohio_lab.live.rounds import Round
from ohio_lab.live.verdicts import Verdict, accuracy_summary, verdict_on
from ohio_lab.model.game import game_of
from ohio_lab.model.rules import MAX_ROUNDS
from ohio_lab.stats.display import Summary

COSTLIEST = 3  # decisions of a game that a review points to
CHECKED_LINES = 500  # of a longer record, only these and the game asked for are replayed


@dataclass(frozen=True)
class Lesson:
    entries: list[Entry]
    seats: list[int]  # whose decisions are graded
    samples: int
    note: str = ""
    _verdicts: dict[tuple[Round, int], Verdict] = field(default_factory=dict)

    @property
    def labels(self) -> list[str]:
        return labels_for(self.entries[0].names)

    def verdict(self, entry: Entry, seat: int) -> Verdict:
        if (entry.round, seat) not in self._verdicts:
            self._verdicts[entry.round, seat] = verdict_on(entry, seat, self.samples)
        return self._verdicts[entry.round, seat]

    def costliest(self, seat: int) -> list[tuple[int, Decision]]:
        """Return a seat's worst flagged decisions, worst first, each with its deal's index."""
        flagged = []
        with progress_bar(len(self.entries), "rounds graded") as report:
            for index, entry in enumerate(self.entries):
                decisions = self.verdict(entry, seat).decisions
                flagged += [(index, decision) for decision in decisions if decision.is_flagged]
                report(index + 1)
        return sorted(flagged, key=lambda found: -found[1].loss)[:COSTLIEST]

    def costliest_in_game(self, seat: int) -> list[tuple[int, Decision]]:
        """As `costliest`, with the round added to each decision's `when`. Empty for one round."""
        if len(self.entries) == 1:
            return []
        numbers = [entry.round.deal.number for entry in self.entries]
        return [
            (index, decision._replace(when=f"Round {numbers[index]}, {decision.when.lower()}"))
            for index, decision in self.costliest(seat)
        ]

    def accuracy(self, seats: list[int] | None = None) -> Summary:
        return accuracy_summary(self.entries, seats or self.seats)


def lesson_of(
    entries: list[Entry], round: int | None, player: int | str | None, samples: int
) -> Lesson:
    """Choose what to review. An unfinished round is left out, since its cards are still secret."""
    samples = whole_number("samples", samples, FEWEST_SAMPLES, MAX_SAMPLES)
    finished = [entry for entry in entries if entry.round.is_over]
    if not finished:
        raise InputError("No round is finished yet, so there is nothing to review.")
    notes = [
        f"Round {entry.round.deal.number} is unfinished, and stays hidden."
        for entry in entries
        if not entry.round.is_over
    ]
    if round is not None:
        number = whole_number("round", round, 1, MAX_ROUNDS)
        numbers = ", ".join(str(entry.round.deal.number) for entry in finished)
        finished = [entry for entry in finished if entry.round.deal.number == number]
        if not finished:
            raise InputError(f"There is no finished round {number}. Choose from: {numbers}.")
    first = finished[0]
    seats = [seat for seat, recipe in enumerate(first.recipes) if recipe is None] or [0]
    if player is not None:
        seats = [find_seat("player", player, labels_for(first.names))]
    return Lesson(finished, seats, samples, " ".join(notes) if round is None else "")


def open_lesson(
    path: Path, game: int | None, round: int | None, player: int | str | None, samples: int
) -> Lesson:
    """Read one game of a record: the first, unless another is named."""
    wanted = None if game is None else whole_number("game", game, 0, MAX_GAMES)
    entries: list[Entry] = []
    has_others, last_game = False, None
    for count, (number, stated) in enumerate(read_lines(path)):
        fields = filled_in(stated, count)
        with at_line(path, number):
            last_game = game_number(fields)
            wanted = last_game if wanted is None else wanted
            has_others |= last_game != wanted
            if last_game == wanted:
                entry = read_entry(fields)
                _check_belongs(entry, entries)
                entries.append(entry)
            elif count < CHECKED_LINES:
                read_entry(fields)
            elif entries:
                break
    if not entries:
        if last_game is None:
            raise InputError(f"{path} holds no deals.")
        raise InputError(f"{path} has no game {wanted}. Its last is game {last_game}.")
    lesson = lesson_of(entries, round, player, samples)
    if has_others and game is None:
        return replace(lesson, note=f"{lesson.note} This is game {wanted} of several.".strip())
    return lesson


def _check_belongs(entry: Entry, earlier: list[Entry]) -> None:
    deal = entry.round.deal
    if any(other.round.deal.number == deal.number for other in earlier):
        raise InputError(f"Round {deal.number} of game {deal.game} is there twice.")
    if earlier and entry.names != earlier[0].names:
        raise InputError(f"Its players differ from those earlier in game {deal.game}.")
    if earlier and game_of(deal.rules) is not game_of(earlier[0].round.deal.rules):
        raise InputError(f"Game {deal.game} has deals of both Ohio and Peskac.")
