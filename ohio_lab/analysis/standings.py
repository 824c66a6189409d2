"""What the scores so far mean for a choice."""

from collections.abc import Sequence

from ohio_lab.analysis.estimates import Option
from ohio_lab.analysis.reasons import CLEAR_GAIN, Reasons
from ohio_lab.render.result import counted

DECIDED = 0.01  # a chance of winning, or of losing, that no move is worth choosing for
CLOSING_ROUNDS = 2  # with no more than these to come, the standings are always worth a word


def is_decided(options: Sequence[Option]) -> bool:
    chances = [option.win for option in options]
    return max(chances) < DECIDED or min(chances) > 1 - DECIDED


def standing_in_words(reasons: Reasons, options: Sequence[Option], matters: bool) -> list[str]:
    """Say where the player stands, if the game is decided or ending, or if it `matters` anyway."""
    view = reasons.view
    if is_decided(options):
        is_sure = all(reasons.wins_game(option.move) is not None for option in options)
        outcome = "won" if options[0].win > DECIDED else "lost"
        state = f"The game is {'already' if is_sure else 'all but'} {outcome}"
        if min(option.loss for option in options) < -CLEAR_GAIN:
            return [f"{state}, but this move still plays for the win, at a cost in points."]
        return [f"{state}, so just outscore the others this round."]
    if view.rounds_left > CLOSING_ROUNDS and not matters:
        return []
    rival = max(reasons.rivals, key=view.total_of)
    gap = view.total_of(view.position) - view.total_of(rival)
    where = f"{abs(gap):g} {'ahead of' if gap > 0 else 'behind'}" if gap else "level with"
    left = f"with {counted(view.rounds_left, 'round')} after this one"
    when = left if view.rounds_left else "in the last round"
    return [f"You are {where} {reasons.name_of(rival)}, {when}."]
