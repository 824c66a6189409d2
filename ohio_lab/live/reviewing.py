"""A review as users hold it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ohio_lab.base.progress import in_notebook
from ohio_lab.cards.notation import code
from ohio_lab.live.lesson import Lesson
from ohio_lab.live.verdicts import accuracy_of

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ["round", "player", "trick", "move", "best", "loss", "loss_low", "loss_high", "grade"]
PESKAC_COLUMNS = ["kind", "gift"]


class Review:
    """Finished deals with the coach's grades. In a notebook it is a step-through viewer."""

    def __init__(self, lesson: Lesson) -> None:
        self._lesson = lesson

    @property
    def decisions(self) -> pd.DataFrame:
        """Each move that was not forced, and the expected points it lost. Trick 0 is the bid.

        Peskac adds `kind` and `gift`, and in Sevens `trick` counts the turns round the table.
        """
        import pandas as pd

        lesson, rows = self._lesson, []
        for entry in lesson.entries:
            for seat in lesson.seats:
                for decision in lesson.verdict(entry, seat).decisions:
                    _, trick, _, move, best, *figures, _ = decision
                    moves = [m if move.is_bid else code(m) for m in (move.value, best)]
                    where = [entry.round.deal.number, lesson.labels[seat], trick]
                    peskac = [entry.round.kind, move.verb == "give"]
                    rows.append([*where, *moves, *figures, decision.is_flagged, *peskac])
        table = pd.DataFrame(rows, columns=[*COLUMNS, "flagged", *PESKAC_COLUMNS])
        is_ohio = lesson.entries[0].round.kind == "ohio"
        return table.drop(columns=PESKAC_COLUMNS) if is_ohio else table

    @property
    def accuracy(self) -> pd.DataFrame:
        """Each player's bids made and score, beside `expert`'s with the same cards.

        In Peskac, `made` counts the Minuses without K♠ and the Sevens finished first.
        """
        import pandas as pd

        return pd.DataFrame(
            [accuracy_of(self._lesson.entries, seat) for seat in self._lesson.seats]
        )

    def __repr__(self) -> str:
        return self._lesson.accuracy().as_text()

    def _ipython_display_(self) -> None:
        if not in_notebook():
            return print(self)
        from ohio_lab.live.notebook.viewer import Viewer

        Viewer(self._lesson).show()
