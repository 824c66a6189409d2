"""The commands that compare, rank, study and train bots."""

import math
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import ohio_lab
from ohio_lab.cli import shared

if TYPE_CHECKING:
    from ohio_lab.analysis.hands import HandStudy


def compare(
    first: Annotated[str, Argument(metavar="A", help=f"{shared.BOT_FORMS}.")],
    second: Annotated[str, Argument(metavar="B", help="The bot to measure it against.")],
    rules: shared.Rules = "ohio",
    field: Annotated[str, Option(metavar="BOT[,BOT...]", help=shared.FIELD_HELP)] = "expert",
    games: Annotated[
        int | None, Option(help="2,000 by default. With --precision it is the cap, 200,000.")
    ] = None,
    precision: Annotated[
        float | None, Option(help="Play until the interval is within this many points each way.")
    ] = None,
    cards: shared.Cards = None,
    seed: shared.Seed = None,
    threads: shared.Threads = None,
    scheduler: shared.Scheduler = None,
    device: shared.Device = "cpu",
    save: shared.Save = None,
    overwrite: shared.Overwrite = False,
    json: shared.Json = False,
) -> None:
    """Give two bots the same cards, and say which wins more games."""
    ask = partial(
        ohio_lab.compare,
        first, second, field=field, rules=rules, games=games,
        precision=precision, cards=cards, seed=seed, threads=threads,
        scheduler=scheduler, device=device,
    )  # fmt: skip
    names = "games difference ci win_difference win_ci verdict bots field seed precision_reached"
    data = partial(shared.facts, names=f"{names} partial")
    shared.answer(ask, data if json else None, save, overwrite)


def tournament(
    bots: Annotated[list[str], Argument(help=f"Two or more of {shared.BOT_FORMS}.")],
    rules: shared.Rules = "ohio",
    field: shared.Field = None,
    games: Annotated[int, Option(help="Duplicate games for each bot against each field.")] = 2_000,
    cards: shared.Cards = None,
    seed: shared.Seed = None,
    threads: shared.Threads = None,
    scheduler: shared.Scheduler = None,
    device: shared.Device = "cpu",
    save: shared.Save = None,
    overwrite: shared.Overwrite = False,
    json: shared.Json = False,
) -> None:
    """Rank several bots in a round robin on the same cards."""
    ask = partial(
        ohio_lab.tournament,
        ",".join(bots), field=field, rules=rules, games=games, cards=cards, seed=seed,
        threads=threads, scheduler=scheduler, device=device,
    )  # fmt: skip
    shared.answer(ask, shared.study_data if json else None, save, overwrite)


TOPICS = "bids, calibration, cards, trumps, shapes, guide, styles, nils, rounds, leads or skill."


def study(
    topic: Annotated[str, Argument(help=TOPICS)],
    rules: shared.Rules = "ohio",
    bot: Annotated[
        str | None, Option(metavar="NAME", help=f"{shared.BOT_FORMS}. By default expert.")
    ] = None,
    opponents: shared.Field = None,
    games: Annotated[int | None, Option(help="Each topic has its own default.")] = None,
    cards: shared.Cards = None,
    seed: shared.Seed = None,
    threads: shared.Threads = None,
    save: shared.Save = None,
    overwrite: shared.Overwrite = False,
    json: shared.Json = False,
) -> None:
    """Study hands or scoring, or make a bidding guide."""
    ask = partial(
        ohio_lab.study,
        topic, rules=rules, bot=bot, opponents=opponents,
        games=games, cards=cards, seed=seed, threads=threads,
    )  # fmt: skip
    shared.answer(ask, shared.study_data if json else None, save, overwrite)


def fairness(
    rules: Annotated[
        list[str],
        Argument(help='Presets or TOML files, each with any changes: "ohio(nil_bonus=20)".'),
    ],
    sheet: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Seat the players of this score sheet. May be repeated."),
    ] = None,
    better: Annotated[
        str | None, Option(metavar="BOT", help="The better player. By default casual(skill=0.8).")
    ] = None,
    field: shared.Field = None,
    games: Annotated[int, Option(help="Games under each set of rules.")] = 8_000,
    seed: shared.Seed = None,
    threads: shared.Threads = None,
    save: shared.Save = None,
    overwrite: shared.Overwrite = False,
    json: shared.Json = False,
) -> None:
    """Say what each set of rules would do to a group's games."""
    ask = partial(
        ohio_lab.fairness, rules, sheet=sheet or None, better=better, field=field, games=games,
        seed=seed, threads=threads,
    )  # fmt: skip
    shared.answer(ask, _fairness_data if json else None, save, overwrite)


def _fairness_data(found: "ohio_lab.Fairness") -> dict[str, object]:
    rows = found.table.to_dict("records")
    for row, finding in zip_longest(rows, found.findings()):
        row["finding"] = finding
        if math.isfinite(row["games_to_show"]):
            row["games_to_show"] = int(row["games_to_show"])
    habits = found.habits.to_dict("records")
    facts = shared.facts(found, "verdict note seed partial sheet_faults")
    return facts | {"rules": rows, "habits": habits}


def hands(
    rules: shared.Rules = "ohio",
    cards: Annotated[int | None, Option(help="How many cards are in a hand.")] = None,
    where: Annotated[
        str | None, Option(metavar="TEXT", help='Which hands: "trumps >= 3, aces = 0".')
    ] = None,
    by: Annotated[
        str | None,
        Option(metavar="NAME[,NAME]", help="Features to group by. A wrong name lists them all."),
    ] = None,
    hand: Annotated[
        str | None, Option(metavar="CARDS", help="Fix some or all of the cards.")
    ] = None,
    trump: Annotated[str | None, Option(metavar="CARD|SUIT|none", help="Fix the trump.")] = None,
    bid: Annotated[
        str | None, Option(metavar="N[,N...]", help="Force each of these bids, on the same deals.")
    ] = None,
    bots: Annotated[
        str,
        Option(metavar="A,B,C,D", help="One for all, or one a seat. The first holds the hand."),
    ] = "expert",
    opponents: shared.Field = None,
    deals: Annotated[int, Option(help="How many hands that fit to play.")] = 10_000,
    seed: shared.Seed = None,
    threads: shared.Threads = None,
    save: shared.Save = None,
    overwrite: shared.Overwrite = False,
    json: shared.Json = False,
) -> None:
    """Say how hands of any pattern do: their tricks, bids and points."""
    ask = partial(
        ohio_lab.hands,
        rules, cards=cards, where=where, by=by, hand=hand, trump=trump, bid=bid,
        bots=bots, opponents=opponents, deals=deals, seed=seed, threads=threads,
    )  # fmt: skip
    shared.answer(ask, _hands_data if json else None, save, overwrite)


def _hands_data(study: "HandStudy") -> dict[str, object]:
    lacking = {"mean_tricks": None, "exact_rate": None}  # Peskac has no bids, nor Sevens any tricks
    groups = [lacking | row for row in study.table.to_dict("records")]
    return shared.facts(study, "share note seed opponents partial title") | {"groups": groups}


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
    field: Annotated[
        str | None, Option(metavar="BOT", help="The only rival. By default, a mixed population.")
    ] = None,
    steps: Annotated[int, Option(help="Each step plays about 1,300 deals.")] = 1_000,
    seed: shared.Seed = None,
    threads: shared.Threads = None,
    json: shared.Json = False,
) -> None:
    """Train expert against a mixed population, or tune it for house rules."""
    ask = partial(
        ohio_lab.train, out, rules=rules, start=start, field=field, steps=steps, seed=seed,
        threads=threads,
    )  # fmt: skip
    shared.answer(ask, _training_data if json else None)


def _training_data(training: "ohio_lab.Training") -> dict[str, object]:
    curve = training.curve.to_dict("records")
    return shared.facts(training, "seed partial") | {
        "weights": str(training.weights),
        "curve": curve,
    }


COMMANDS = (compare, tournament, study, fairness, hands, train)
