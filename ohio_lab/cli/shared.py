"""The options and the output that the commands share."""

import inspect
import json
import math
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Protocol, TypeVar

from typer import Exit, Option

if TYPE_CHECKING:
    from ohio_lab.analysis.study import Study

BOT_FORMS = (
    "random, novice, counter, casual, expert, master, FILE.py:NAME, FILE.npz or exec:COMMAND"
)

Rules = Annotated[
    str,
    Option(
        metavar="PRESET|FILE",
        help="ohio, ohio-hook, oh-hell, romanian-whist, kachuful, "
        "peskac, minuses, sevens, or a TOML file.",
    ),
]
Seed = Annotated[int | None, Option(help="Fixes the result. If left out, one is drawn and shown.")]
Threads = Annotated[int | None, Option(help="All cores by default. The result is the same.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Play on this Dask cluster.")]
Device = Annotated[str, Option(metavar="cpu|cuda", help="cuda plays on an NVIDIA GPU.")]
Cards = Annotated[int | None, Option(help="Make each game one round of this many cards.")]
FIELD_HELP = "The other seats: one bot, one for each from the left, or mixed."
Field = Annotated[
    str | None, Option("--field", "--opponents", metavar="BOT[,BOT...]", help=FIELD_HELP)
]
Json = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
Save = Annotated[
    list[Path] | None,
    Option(metavar="FILE", help="Write a .csv, .html, .png, .svg or .pdf. May be repeated."),
]


Settings = Annotated[
    list[str] | None,
    Option(
        "--set",
        metavar="KEY=VALUE",
        help='Change a house rule: players=5, "scoring.made=10 + bid". May be repeated.',
    ),
]


def with_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command that takes `rules` the option `--set`, and hand it the changed rules."""
    signature = inspect.signature(command)
    if "rules" not in signature.parameters:
        return command

    @wraps(command)
    def changed(settings: list[str] | None, rules: str | list[str] | None, **given: object) -> None:
        if not settings:
            return command(rules=rules, **given)
        from ohio_lab.core import presets  # numba is slow to import, and --help does without

        change = partial(presets.rules, **presets.read_settings(settings))
        if isinstance(rules, list):
            return command(rules=list(map(change, rules)), **given)
        return command(rules=change(rules or "ohio"), **given)

    named = [p.replace(kind=p.KEYWORD_ONLY) for p in signature.parameters.values()]
    setting = inspect.Parameter("settings", named[0].kind, default=None, annotation=Settings)
    named.insert(list(signature.parameters).index("rules") + 1, setting)
    changed.__signature__ = signature.replace(parameters=named)  # type: ignore[attr-defined]
    changed.__annotations__ = command.__annotations__ | {"settings": Settings}
    return changed


Overwrite = Annotated[
    bool, Option("--overwrite", help="Replace a file even if it is not as Ohio Lab left it.")
]


@contextmanager
def clean_output() -> Iterator[None]:
    """Send whatever a user's bot prints to standard error."""
    with redirect_stdout(sys.stderr):
        yield


def _without_nan(value: object) -> object:
    if isinstance(value, dict):
        return {key: _without_nan(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_nan(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def print_json(data: Mapping[str, object]) -> None:
    print(json.dumps(_without_nan(data)))


def facts(result: object, names: str) -> dict[str, object]:
    return {name: getattr(result, name) for name in names.split()}


def study_data(study: "Study") -> dict[str, object]:
    return facts(study, "note seed field partial") | {"rows": study.table.to_dict("records")}


def check_saves(paths: list[Path] | None, overwrite: bool = False) -> None:
    """Refuse a file that cannot be written before the games are played, and not after."""
    from ohio_lab.render.showing import checked_target

    for path in paths or ():
        checked_target(path, overwrite)


class Answer(Protocol):
    @property
    def partial(self) -> bool: ...

    def save(self, path: Path, overwrite: bool, /) -> Path: ...


AnswerT = TypeVar("AnswerT", bound=Answer)


def answer(
    ask: Callable[[], AnswerT], data: Callable[[AnswerT], Mapping[str, object]] | None,
    paths: list[Path] | None = None, overwrite: bool = False, words: Callable[[AnswerT], str] = str,
) -> None:  # fmt: skip
    """Play the games of `ask`, print the result or its `data` as JSON, and save it.

    After Ctrl-C that is done for the games so far. Any other partial result ends with status 1.
    """
    from ohio_lab.engine.interrupts import keeping_games

    if paths:
        check_saves(paths, overwrite)
    with keeping_games() as job, clean_output():
        result = ask()
    if data:
        print_json(data(result))
    else:
        print(words(result))
    for path in paths or ():
        result.save(path, overwrite)
    if job.is_stopped:
        sys.stdout.flush()
        raise KeyboardInterrupt
    if result.partial:
        raise Exit(1)


def show_study(
    study: "Study", paths: list[Path] | None, as_json: bool, overwrite: bool = False
) -> None:
    answer(lambda: study, study_data if as_json else None, paths, overwrite)
