"""Stepping through a review.

Each display has a place, `SEAT/DEAL/STEP`. One that stops short means the costliest decision
there. Every control only names a place, so a saved review needs no logic of its own.
"""

from collections.abc import Iterator
from functools import cache

from ohio_lab.live.coach import Verdict, costliest_of
from ohio_lab.live.display import Action, Button, Chooser, Display, Grades, Phase, Retrospect
from ohio_lab.live.hint import hint_of
from ohio_lab.live.presenter import doing, presenter_of
from ohio_lab.live.review import GradedGame

Place = tuple[int, ...]


def place_name(*place: int) -> str:
    return "/".join(map(str, place))


class Viewer:
    """A screen for finished deals, seen from any of `seats`: by default, from every seat."""

    def __init__(self, graded: GradedGame, seats: list[int] | None = None) -> None:
        self.graded, self.seats = graded, seats or list(range(len(graded.labels)))
        self._costliest = cache(graded.costliest)
        self._results = cache(lambda seat: [graded.luck(seat), graded.accuracy([seat])])
        self.places = {place_name(*place): place for place in self._every_place()}
        self._place = self.completed((graded.seats[0],))

    def _every_place(self) -> Iterator[Place]:
        for seat in self.seats:
            yield (seat,)
            for deal, round in enumerate(self.graded.rounds):
                yield seat, deal
                yield from ((seat, deal, step) for step in range(len(round.moves) + 1))

    def completed(self, place: Place) -> Place:
        rounds, (seat, *rest) = self.graded.rounds, place
        if rest[1:]:
            return place
        deal = (rest or [rounds.index(round) for round, _ in self._costliest(seat)] or [0])[0]
        worst = costliest_of(self.graded.verdict(rounds[deal], seat).decisions)
        own = (step for step, move in enumerate(rounds[deal].moves) if move.seat == seat)
        return seat, deal, worst.step if worst else next(own, 0)

    def act(self, action: Action) -> Display:
        if action.name == "seek" and action.value in self.places:
            self._place = self.completed(self.places[action.value])
        return self.show()

    def show(self) -> Display:
        return self.display_at(*self._place)

    def display_at(self, seat: int, deal: int, step: int) -> Display:
        graded, labels, whole = self.graded, self.graded.labels, self.graded.rounds[deal]
        round, verdict = whole.rewound(step), graded.verdict(whole, seat)
        presenter, forecast, last = presenter_of(round), "The round is over.", len(whole.moves)
        if step < last:
            move = whole.moves[step]
            to = "" if move.receiver is None else f" to {labels[move.receiver]}"
            forecast = f"Next, {doing(labels[move.seat], move.verb)} {move}{to}."

        def button(label: str, key: str, to: int, is_main: bool = False) -> Button:
            to = min(max(to, 0), last)
            return Button(label, "seek", key, to != step, is_main, place_name(seat, deal, to))

        decision = next((each for each in verdict.decisions if each.step == step), None)
        places = [place_name(seat, deal, each.step) for each in verdict.decisions]
        return Display(
            0,  # a finished game does not change
            Phase.REVIEW,
            step,
            presenter.scene(labels, seat, face_up=True),
            presenter.news(labels, round.deal.seats),
            forecast,
            [
                button("Start", "Home", 0),
                button("‹ Back", "ArrowLeft", step - 1),
                button("Next ›", "ArrowRight", step + 1, is_main=True),
                button("End", "End", last),
            ],
            hint=hint_of(decision.advice, decision.move.value) if decision else None,
            grades=[Grades("Coach", verdict, places, graded.hindsight(whole, seat))],
            results=self._results(seat),
            review=Retrospect(
                graded.story(seat),
                place_name(seat, deal, step),
                self._choosers(seat, deal),
                [
                    [(card, bool(held >> card & 1)) for card in presenter.in_order(dealt | held)]
                    for dealt, held in zip(
                        round.deal.hands, map(round.hand_of, round.deal.seats), strict=True
                    )
                ],
                graded.chances,
                round.deal.number,
                not round.table.match.rounds_left,
                self._worst_of(seat),
                " ".join(graded.notes),
            ),
        )

    def _choosers(self, seat: int, deal: int) -> list[Chooser]:
        deals = {
            place_name(seat, index): f"Round {round.deal.number}: {presenter_of(round).name}"
            for index, round in enumerate(self.graded.rounds)
        }
        players = {place_name(other): self.graded.labels[other] for other in self.seats}
        choosers = [Chooser("Deal", deals, place_name(seat, deal))]
        return choosers + [Chooser("Player", players, place_name(seat))] * (len(players) > 1)

    def _worst_of(self, seat: int) -> Grades | None:
        worst, rounds = self._costliest(seat), self.graded.rounds
        places = [place_name(seat, rounds.index(round), each.step) for round, each in worst]
        verdict = Verdict("", [each for _, each in worst])
        return Grades("Costliest in the game", verdict, places) if worst else None
