"""What a game hands over so that its networks can be trained."""

from collections.abc import Mapping
from typing import ClassVar

from ohio_lab.base.errors import InputError
from ohio_lab.bots.training.gradients import Loss
from ohio_lab.core.game import CardGame, Part
from ohio_lab.core.rules import GameRules


class Trainer(Part):
    """A game's subclass lies beside its steps of `bots.training.episodes`."""

    home = "bots.training"

    losses: ClassVar[Mapping[str, Loss]] = {}  # of each network that does not rank cards
    # Of whole games: those against three of each of `learner.POPULATION`, and against a mixture.
    table_shares: ClassVar[tuple[float, ...]] = 0.16, 0.08, 0.02, 0.18, 0.14, 0.3, 0.04, 0.08

    def curriculum(self, rules: GameRules | None, seed: int) -> list[GameRules]:
        """Return games to draw from evenly: these rules, or else all that the game has."""
        raise InputError("There is no network to train for this game.")


def trainer_of(game: CardGame) -> Trainer:
    return Trainer.class_for(game)()
