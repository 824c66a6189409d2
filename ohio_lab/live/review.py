"""Going through the finished rounds of a game, with the coach's grades."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ohio_lab.base.errors import InputError, whole_number
from ohio_lab.base.files import PathSource, user_path
from ohio_lab.base.progress import in_notebook, progress_bar
from ohio_lab.base.text import labels_for
from ohio_lab.cards.notation import code
from ohio_lab.core.match import MAX_GAMES
from ohio_lab.core.round import Round
from ohio_lab.core.rules import MAX_ROUNDS
from ohio_lab.live.coach import (
    SAMPLES,
    Coach,
    Decision,
    Verdict,
    accuracy_of,
    accuracy_summary,
    assumptions_in,
)
from ohio_lab.live.players import PlayersSource, built_in_bot, find_seat, recipes_in
from ohio_lab.live.presenter import chances_after
from ohio_lab.render.result import Summary
from ohio_lab.store.records import RecordedGame, read_game

if TYPE_CHECKING:
    import pandas as pd

COSTLIEST = 3  # decisions of a game that a review points to
LOSSES = ("loss", "loss_low", "loss_high")
COLUMNS = [
    "round", "trick", "move", "best", *LOSSES, "grade", "flagged", "kind", "gift",
    "measure", *(f"win_{name}" for name in LOSSES),
]  # fmt: skip


def coach_of(game: RecordedGame, goal: str, opponents: PlayersSource | None, samples: int) -> Coach:
    """Return a coach who assumes a record's built-in bots, unless `opponents` are named."""
    bots = list(map(built_in_bot, recipes_in(game)))
    return Coach(game.rounds[0].game, bots, goal, opponents, samples)


class GradedGame:
    """The rounds and the seats chosen for a review. Each is graded when first asked for."""

    def __init__(
        self, game: RecordedGame, number: int | None, player: int | str | None, coach: Coach
    ) -> None:
        """An unfinished round is left out, since its cards are still secret."""
        self.coach, self.rounds = coach, [round for round in game.rounds if round.is_over]
        # By the number of the round that they follow.
        self.chances = {r.deal.number: found for r in self.rounds if (found := chances_after(r))}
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
            self._verdicts[round, seat] = self.coach.verdict(round, self.labels, seat)
        return self._verdicts[round, seat]

    def decisions(self, seats: list[int] | None = None) -> list[tuple[Round, Decision]]:
        found = []
        with progress_bar(len(self.rounds), "rounds graded") as report:
            for graded, round in enumerate(self.rounds, 1):
                for seat in seats or self.seats:
                    found += [(round, each) for each in self.verdict(round, seat).decisions]
                report(graded)
        return found

    def costliest(self, seat: int) -> list[tuple[Round, Decision]]:
        """Return a seat's worst decisions, worst first. A single round's own grades say as much."""
        flagged = [
            (round, each._replace(when=f"Round {round.deal.number}, {each.when.lower()}"))
            for round, each in (self.decisions([seat]) if self.rounds[1:] else [])
            if each.is_flagged
        ]
        return sorted(flagged, key=lambda found: found[1].cost, reverse=True)[:COSTLIEST]

    def accuracy(self, seats: list[int] | None = None) -> Summary:
        return accuracy_summary(self.game, seats or self.seats)


def decisions_table(decisions: list[tuple[Round, Decision]]) -> pd.DataFrame:
    import pandas as pd

    rows = []
    for round, decision in decisions:
        move, option = decision.move, decision.option
        rows.append([
            round.deal.number, decision.stage,
            *(value if move.is_bid else code(value) for value in (move.value, decision.best)),
            *np.maximum([getattr(option, name) for name in LOSSES], 0), decision.grade,
            decision.is_flagged, round.kind, move.is_gift, decision.measure.name,
            *np.maximum([getattr(option, f"win_{name}") for name in LOSSES], 0),
        ])  # fmt: skip
    table = pd.DataFrame(rows, columns=COLUMNS)
    has_kinds = any(len(round.game.kinds) > 1 for round, _ in decisions)
    return table if has_kinds else table.drop(columns=["kind", "gift"])


class Review:
    """Finished deals with the coach's grades. In a notebook it is a step-through viewer."""

    def __init__(self, graded: GradedGame) -> None:
        self._graded = graded

    @property
    def decisions(self) -> pd.DataFrame:
        """Each move that was not forced, with what it lost and its grade. Trick 0 is the bid.

        `measure` says what the grade goes by: `win_loss` for `"win"`, and otherwise `loss`. Peskac
        adds `kind` and `gift`, and in Sevens `trick` counts the turns round the table.
        """
        decisions, labels = self._graded.decisions(), self._graded.labels
        table = decisions_table(decisions)
        table.insert(1, "player", [labels[decision.move.seat] for _, decision in decisions])
        return table

    @property
    def opponents(self) -> str:
        """Whom the coach took the other players to be."""
        return assumptions_in(decision for _, decision in self._graded.decisions())

    @property
    def chances(self) -> pd.DataFrame:
        """Each player's chance of winning after each round. Empty for lone rounds."""
        import pandas as pd

        graded = self._graded
        table = pd.DataFrame.from_dict(graded.chances, "index", columns=graded.labels)
        return table.rename_axis("round")

    @property
    def accuracy(self) -> pd.DataFrame:
        """Each player's bids made and score, beside `expert`'s with the same cards.

        In Peskac, `made` counts the Minuses without K♠ and the Sevens finished first.
        """
        import pandas as pd

        return pd.DataFrame([accuracy_of(self._graded.game, seat) for seat in self._graded.seats])

    def save(self, path: PathSource) -> Path:
        """Write the viewer as one `.html` page, which needs no Python and no network."""
        from ohio_lab.ui.notebook.viewer import save_page

        return save_page(self._graded, path)

    def __repr__(self) -> str:
        return self._graded.accuracy().as_text()

    def _ipython_display_(self) -> None:
        if not in_notebook():
            return print(self)
        from ohio_lab.ui.notebook.viewer import Viewer

        Viewer(self._graded).show()


def review(
    record: PathSource,
    *,
    game: int | None = None,
    round: int | None = None,
    player: int | str | None = None,
    samples: int = SAMPLES,
    goal: str = "win",
    opponents: PlayersSource | None = None,
) -> Review:
    """Open a saved or simulated game. In a notebook it shows as a step-through viewer.

    `game` is the record's first unless given, and `round` picks one deal. `player`, a name or a
    seat, says whose decisions to grade: by default the people's, or seat 0's if there are none.
    `goal` and `opponents` are as in `ohio_lab.play`.
    """
    number = None if game is None else whole_number("game", game, 0, MAX_GAMES)
    recorded, has_others = read_game(user_path(record), number)
    graded = GradedGame(recorded, round, player, coach_of(recorded, goal, opponents, samples))
    if has_others and game is None:
        graded.notes.append(f"This is game {recorded.rounds[0].deal.game} of several.")
    return Review(graded)
