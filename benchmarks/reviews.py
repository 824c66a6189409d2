"""The time that the solver and a review take: `python benchmarks/reviews.py --help`."""

import random
import tempfile
import time
from pathlib import Path

import numpy as np
import typer

import ohio_lab as ol

app = typer.Typer(add_completion=False)


@app.command()
def solver(cards: int = 8, players: int = 4, deals: int = 100, seed: int = 1) -> None:
    """Time `solve` on random deals, for every player and total, with the lines."""
    chooser, seconds, unsolved = random.Random(seed), [], 0
    deck = [rank + suit for rank in "23456789TJQKA" for suit in "CDHS"]
    ol.solve(["AS", "KS"], "none")
    for _ in range(deals):
        dealt, began = chooser.sample(deck, cards * players), time.process_time()
        try:
            trump = "none" if len(dealt) == len(deck) else "spades"
            ol.solve([dealt[seat::players] for seat in range(players)], trump)
        except ol.InputError:
            unsolved += 1
        seconds.append(time.process_time() - began)
    print(f"Processor seconds: median {np.median(seconds):.3f}, longest {max(seconds):.2f}.")
    print(f"{unsolved} of {deals} deals passed the limit of work.")


@app.command()
def grading(bot: str = "casual", games: int = 2, seed: int = 3) -> None:
    """Time the review of whole games among experts. It runs on any release, for a ratio."""
    with tempfile.TemporaryDirectory() as folder:
        record, began = Path(folder, "games.jsonl"), 0.0
        ol.simulate("ohio", [bot, *["expert"] * 3], games=games + 1, seed=seed, record=record)
        for game in range(games + 1):
            review = ol.review(record, game=game, round=None if game else 3)
            decisions, _ = review.decisions, getattr(review, "rounds", None)
            began = began or time.process_time()  # the first only compiles
    seconds = (time.process_time() - began) / games
    print(f"{seconds:.1f} processor seconds a game. The last had {len(decisions)} decisions.")


if __name__ == "__main__":
    app()
