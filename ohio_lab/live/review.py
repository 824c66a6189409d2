"""Going through the finished rounds of a game, with the coach's grades."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ohio_lab.ai.bots import MAX_SAMPLES
from ohio_lab.analysis.advice import FEWEST_SAMPLES
from ohio_lab.base.errors import InputError, whole_number
from ohio_lab.base.files import PathSource, user_path
from ohio_lab.base.progress import in_notebook, progress_bar
from ohio_lab.base.text import labels_for
from ohio_lab.cards.notation import code
from ohio_lab.live.coach import (
    SAMPLES,
    Decision,
    Verdict,
    accuracy_of,
    accuracy_summary,
    verdict_on,
)
from ohio_lab.live.players import find_seat, recipes_in
from ohio_lab.model.match import MAX_GAMES
from ohio_lab.model.rules import MAX_ROUNDS
from ohio_lab.stats.display import Summary
from ohio_lab.store.records import RecordedGame, read_game
from ohio_lab.store.replay import Round

if TYPE_CHECKING:
    import pandas as pd

COSTLIEST = 3  # decisions of a game that a review points to
COLUMNS = ["round", "player", "trick", "move", "best", "loss", "loss_low", "loss_high", "grade"]


class GradedGame:
    """The rounds and the seats chosen for a review. Each is graded when first asked for."""

    def __init__(
        self, game: RecordedGame, number: int | None, player: int | str | None, samples: int
    ) -> None:
        """An unfinished round is left out, since its cards are still secret."""
        self.samples = whole_number("samples", samples, FEWEST_SAMPLES, MAX_SAMPLES)
        self.rounds = [round for round in game.rounds if round.is_over]
        if not self.rounds:
            raise InputError("No round is finished yet, so there is nothing to review.")
        self.notes = [
            f"Round {round.deal.number} is unfinished, and stays hidden."
            for round in game.rounds
            if number is None and not round.is_over
        ]
        if number is not None:
            number = whole_number("round", number, 1, MAX_ROUNDS)
            numbers = ", ".join(str(round.deal.number) for round in self.rounds)
            self.rounds = [round for round in self.rounds if round.deal.number == number]
            if not self.rounds:
                raise InputError(f"There is no finished round {number}. Choose from: {numbers}.")
        self.game, self.labels = game._replace(rounds=self.rounds), labels_for(game.names)
        people = [seat for seat, recipe in enumerate(recipes_in(game)) if recipe is None]
        self.seats = (
            (people or [0]) if player is None else [find_seat("player", player, self.labels)]
        )
        self._verdicts: dict[tuple[Round, int], Verdict] = {}

    def verdict(self, round: Round, seat: int) -> Verdict:
        if (round, seat) not in self._verdicts:
            self._verdicts[round, seat] = verdict_on(round, self.labels, seat, self.samples)
        return self._verdicts[round, seat]

    def costliest(self, seat: int) -> list[tuple[Round, Decision]]:
        """Return a seat's worst decisions, worst first. A single round's own grades say as much."""
        if len(self.rounds) == 1:
            return []
        flagged = []
        with progress_bar(len(self.rounds), "rounds graded") as report:
            for graded, round in enumerate(self.rounds, 1):
                for decision in self.verdict(round, seat).decisions:
                    if decision.is_flagged:
                        when = f"Round {round.deal.number}, {decision.when.lower()}"
                        flagged.append((round, decision._replace(when=when)))
                report(graded)
        return sorted(flagged, key=lambda found: -found[1].loss)[:COSTLIEST]

    def accuracy(self, seats: list[int] | None = None) -> Summary:
        return accuracy_summary(self.game, seats or self.seats)


class Review:
    """Finished deals with the coach's grades. In a notebook it is a step-through viewer."""

    def __init__(self, graded: GradedGame) -> None:
        self._graded = graded

    @property
    def decisions(self) -> pd.DataFrame:
        """Each move that was not forced, and the expected points it lost. Trick 0 is the bid.

        Peskac adds `kind` and `gift`, and in Sevens `trick` counts the turns round the table.
        """
        import pandas as pd

        graded, rows = self._graded, []
        for round in graded.rounds:
            for seat in graded.seats:
                for decision in graded.verdict(round, seat).decisions:
                    _, trick, _, move, best, *figures, _ = decision
                    moves = [m if move.is_bid else code(m) for m in (move.value, best)]
                    where = [round.deal.number, graded.labels[seat], trick]
                    sort = [decision.is_flagged, round.kind, move.is_gift]
                    rows.append([*where, *moves, *figures, *sort])
        table = pd.DataFrame(rows, columns=[*COLUMNS, "flagged", "kind", "gift"])
        has_kinds = len(graded.rounds[0].game.kinds) > 1
        return table if has_kinds else table.drop(columns=["kind", "gift"])

    @property
    def accuracy(self) -> pd.DataFrame:
        """Each player's bids made and score, beside `expert`'s with the same cards.

        In Peskac, `made` counts the Minuses without K♠ and the Sevens finished first.
        """
        import pandas as pd

        return pd.DataFrame([accuracy_of(self._graded.game, seat) for seat in self._graded.seats])

    def __repr__(self) -> str:
        return self._graded.accuracy().as_text()

    def _ipython_display_(self) -> None:
        if not in_notebook():
            return print(self)
        from ohio_lab.live.notebook.widgets import Viewer

        Viewer(self._graded).show()


def review(
    record: PathSource,
    *,
    game: int | None = None,
    round: int | None = None,
    player: int | str | None = None,
    samples: int = SAMPLES,
) -> Review:
    """Open a saved or simulated game. In a notebook it shows as a step-through viewer.

    `game` is the record's first unless given, and `round` picks one deal. `player`, a name or a
    seat, says whose decisions to grade: by default the people's, or seat 0's if there are none.
    """
    number = None if game is None else whole_number("game", game, 0, MAX_GAMES)
    recorded, has_others = read_game(user_path(record), number)
    graded = GradedGame(recorded, round, player, samples)
    if has_others and game is None:
        graded.notes.append(f"This is game {recorded.rounds[0].deal.game} of several.")
    return Review(graded)
