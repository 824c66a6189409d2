"""`ohio-lab train`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from ohio_lab.cli import shared


def train(
    out: Annotated[
        Path, Option(metavar="DIR", help="A folder for the weights, checkpoints and curve.")
    ],
    rules: Annotated[
        str | None,
        Option(metavar="PRESET|FILE", help="The rules to learn. By default, a mix of all kinds."),
    ] = None,
    start: Annotated[
        str, Option(metavar="expert|nothing|FILE", help="The weights to start from.")
    ] = "expert",
    steps: Annotated[int, Option(help="Each step plays 512 deals.")] = 1_000,
    seed: shared.Seed = None,
    threads: shared.Threads = None,
    json: shared.Json = False,
) -> None:
    """Train expert by self-play, or tune it for house rules."""
    import ohio_lab

    training = ohio_lab.train(
        out, rules=rules, start=start, steps=steps, seed=seed, threads=threads
    )
    if json:
        curve = training.curve.to_dict("records")
        return shared.print_json(
            {"weights": str(training.weights), "seed": training.seed, "curve": curve}
        )
    print(training)
