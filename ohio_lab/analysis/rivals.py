"""Who is taken to sit where, and saying so."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from ohio_lab.analysis.reasons import listed, seat_place
from ohio_lab.base.errors import InputError
from ohio_lab.bots.searcher import Mix

Listed = TypeVar("Listed")


def round_the_table(
    what: str, given: Sequence[Listed], own: int, players: int
) -> list[Listed | None]:
    """Seat a list. One stands for all, and the others alone go round from the left of `own`."""
    if len(given) == players:
        return list(given)
    if len(given) not in (1, players - 1):
        raise InputError(
            f"As {what}, give the {players - 1} others from your left, or all {players} players; "
            f"not {len(given)}."
        )
    return [
        given[((seat - own) % players - 1) % len(given)] if seat != own else None
        for seat in range(players)
    ]


class Rival(NamedTuple):
    name: str | None
    mix: Mix

    @property
    def style(self) -> str:
        return self.mix[0][0].name if len(self.mix) == 1 else "a mix of weak and strong players"

    @property
    def is_person(self) -> bool:
        """Whether the name says more than the style does, as `expert 2` does not."""
        return self.name is not None and not self.name.startswith(self.style)

    def __str__(self) -> str:
        return f"{self.name} (as {self.style})" if self.is_person else self.name or self.style


def seating_in_words(rivals: Sequence[Rival]) -> str:
    """Say whom advice seated where. `rivals` go round from the player's left."""
    is_uniform = len({rival.style for rival in rivals}) == 1
    if is_uniform and not any(rival.is_person for rival in rivals):
        return f"each opponent plays as {rivals[0].style}"
    seated = listed(
        f"{rival.name or 'someone' if is_uniform else rival} {seat_place(after, len(rivals) + 1)}"
        for after, rival in enumerate(rivals, 1)
    )
    style = f", {'all ' if rivals[1:] else ''}playing as {rivals[0].style}" if is_uniform else ""
    return f"you have {seated}{style}"
