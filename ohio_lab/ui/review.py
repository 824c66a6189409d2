"""Opening a finished game, and the object through which users review it."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from ohio_lab.base.errors import InputError, whole_number
from ohio_lab.base.files import PathSource, user_path
from ohio_lab.cards.notation import Cards
from ohio_lab.core.game import NOT_GIVEN
from ohio_lab.core.match import MAX_GAMES
from ohio_lab.core.presets import RulesSource
from ohio_lab.live.accuracy import accuracy_of
from ohio_lab.live.coach import SAMPLES, assumptions_in
from ohio_lab.live.players import PlayersSource
from ohio_lab.live.review import GradedGame, coach_of, decisions_table, typed_game
from ohio_lab.live.viewer import Viewer
from ohio_lab.render.text import as_text
from ohio_lab.store.records import read_game
from ohio_lab.ui.html.saved_review import save_review
from ohio_lab.ui.notebook.showing import ShownAsTable

if TYPE_CHECKING:
    import pandas as pd


class Review(ShownAsTable):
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
    def rounds(self) -> pd.DataFrame:
        """Each round's `score` and `par`, and the `deal`, `play` and `luck` that lie between them.

        `hindsight` says whether a missed bid could have been made, with all cards seen.
        """
        import pandas as pd

        return pd.DataFrame(self._graded.round_records())

    @property
    def summary(self) -> str:
        """A sentence for each graded player, on whether the cards or the play decided it."""
        self._graded.decisions()  # which shows its progress
        return " ".join(map(self._graded.story, self._graded.seats))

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

    def save(self, path: PathSource, *, overwrite: bool = False) -> Path:
        """Write the viewer as one `.html` page, which needs no Python and no network."""
        return save_review(self._graded, path, overwrite)

    def __repr__(self) -> str:
        return f"{self.summary}\n\n{as_text(self._graded.accuracy())}"

    def _open_screen(self) -> Viewer:
        return Viewer(self._graded)

    def _way_on(self) -> str:
        return "Run the cell again to step through the game."


def review(
    record: PathSource | None = None,
    *,
    trump: str | None = NOT_GIVEN,
    bids: str | Iterable[int] = (),
    moves: Cards = (),
    names: str | Iterable[str] = (),
    rules: RulesSource | None = None,
    game: int | None = None,
    round: int | None = None,
    player: int | str | None = None,
    samples: int = SAMPLES,
    goal: str = "win",
    opponents: PlayersSource | None = None,
) -> Review:
    """Open a saved game, or a deal that is typed in. In a notebook it is a step-through viewer.

    With no `record`, give the `trump`, all the `bids`, and as `moves` all the cards in the order
    played. Who held what is worked out. `names` and seats start with the first bidder.

    `game` is the record's first unless given, and `round` picks one deal. `player`, a name or a
    seat, says whose decisions to grade: by default the people's, or seat 0's if there are none.
    `goal` and `opponents` are as in `ohio_lab.play`.
    """
    number = None if game is None else whole_number("game", game, 0, MAX_GAMES)
    if record is None:
        recorded, has_others = typed_game(rules or "ohio", trump, bids, moves, names), False
        player = 0 if player is None else player
    elif trump != NOT_GIVEN or bids or moves or names or rules:
        raise InputError("A record has its own cards, names and rules. Give it, or a typed deal.")
    else:
        recorded, has_others = read_game(user_path(record), number)
    graded = GradedGame(recorded, round, player, coach_of(recorded, goal, opponents, samples))
    if has_others and game is None:
        graded.notes.append(f"This is game {recorded.rounds[0].deal.game} of several.")
    return Review(graded)
