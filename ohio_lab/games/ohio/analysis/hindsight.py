"""Could a missed bid have been made, with every card face up?"""

from ohio_lab.analysis.hindsight import Hindsight
from ohio_lab.cards.notation import show
from ohio_lab.core.round import Round
from ohio_lab.games.ohio.analysis.solve import forces
from ohio_lab.games.ohio.bots.solver import OutOfWorkError, Solver

WORK = 2_000_000  # for one round of a review, which is about a sixth of a second


def _the_play(before: Round, card: int, trick: int) -> str:
    view, name = before.view, show(card)
    is_on_top = view.winners >> card & 1
    if not view.led:
        return f"lead {name} to trick {trick}"
    if not view.led >> card & 1:
        return f"ruff trick {trick} with {name}" if is_on_top else f"throw {name} on trick {trick}"
    if view.winners and not is_on_top:
        return f"duck trick {trick} with {name}"
    is_won = is_on_top and not view.players_after
    return f"win trick {trick} with {name}" if is_won else f"play {name} to trick {trick}"


class OhioHindsight(Hindsight):
    def remark(self, round: Round, seat: int) -> str:
        """Find the last card before which a missed bid could still be forced."""
        own = [step for step, move in enumerate(round.moves) if move.seat == seat]
        bid, solver = round.moves[own[0]].value, Solver(round.rewound(0).position, WORK)
        if bid == round.tricks_of(seat) or round.deal.cards == 1:
            return ""
        aim = f"the bid of {bid}" if bid else "nil"
        for trick in range(round.deal.cards - 1, 0, -1):
            before = round.rewound(own[trick])
            try:
                can_force, card = forces(solver, before, seat, bid)
            except OutOfWorkError:
                return (
                    f"From trick {trick + 1} on, no play makes {aim} against the best defence. "
                    "The earlier tricks have too many lines to solve here."
                )
            if can_force:
                play = f"{_the_play(before, card, trick)}, in place of {round.moves[own[trick]]}"
                return f"{aim.capitalize()} could be made, with all cards seen: {play}."
        return f"No play makes {aim} against the best defence, even with all cards seen."
