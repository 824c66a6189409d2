"""Finding a bot from any of the ways in which one can be named."""

import os
import re
import runpy
import sys
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import Any

from ohio_lab.ai.bots import BUILT_IN, Bot, policies_of, renamed
from ohio_lab.ai.user_bots import policy_from
from ohio_lab.base.errors import InputError, brief, unknown
from ohio_lab.base.text import choose

BotSource = str | os.PathLike[str] | Bot | Callable[..., Any]

_ARGUMENTS = re.compile(r"(.*?)\s*\(([^()]*)\)", re.DOTALL)
_BETWEEN_NAMES = re.compile(r"[,;](?![^()]*\))")
_BETWEEN_WORDS = re.compile(r"\s+(?![^()]*\))(?![\s(])")


def bot(
    source: BotSource | None = None,
    /,
    *,
    bid: BotSource | None = None,
    play: BotSource | None = None,
    name: str | None = None,
    compiled: bool = True,
    **parameters: Any,
) -> Any:
    """Make a bot from a function of a `View`, or from other bots.

    As a decorator, it compiles the function unless `compiled=False`. `bid` and `play` borrow
    another bot's bidding or card play. Other keywords set parameters.

    >>> bot("master", samples=50)
    <bot master(samples=50)>
    >>> bot(bid="expert", play="counter")
    <bot expert+counter>
    """
    if source is None and (bid is None or play is None):
        return lambda found: bot(
            found, bid=bid, play=play, name=name, compiled=compiled, **parameters
        )
    if source is None:
        own = renamed(find_bot(bid), f"{find_bot(bid).name}+{find_bot(play).name}")
    elif callable(source) and not isinstance(source, Bot):
        own = _from_function(source, compiled)
    else:
        own = find_bot(source)
    if bid is not None or play is not None:
        bidder, _ = policies_of(own if bid is None else find_bot(bid))
        _, player = policies_of(own if play is None else find_bot(play))
        own = Bot(own.name, bidder, player)
    own = own(**parameters) if parameters else own
    for policy in policies_of(own):
        policy.check()  # a mistake shows in the cell that made it
    return own if name is None else renamed(own, str(name))


def _from_function(function: Callable[..., Any], compiled: bool) -> Bot:
    policy = policy_from(function, compiled)
    return Bot(getattr(function, "__name__", type(function).__name__), policy, policy)


def find_bot(source: object) -> Bot:
    """Read a name, `name(key=value)`, `FILE.py:NAME`, `FILE.npz`, a `Bot` or a plain function."""
    if isinstance(source, Bot):
        return source
    if callable(source):
        return _from_function(source, compiled=False)
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"A bot is a name, a Bot or a function, not {brief(source)}.")
    text = str(os.fspath(source)).strip()
    if call := _ARGUMENTS.fullmatch(text):
        return find_bot(call[1])(**_read_arguments(call[2]))
    if text.lower().endswith(".npz"):
        return renamed(find_bot("expert")(weights=text), Path(text).stem)
    if in_file := re.fullmatch(r"(.*\.py)\s*(?::\s*(.*))?", text, re.IGNORECASE):
        return _from_file(Path(in_file[1]).expanduser(), in_file[2])
    name = choose("bot", text, BUILT_IN)
    return Bot(name, BUILT_IN[name], BUILT_IN[name])


def _read_arguments(text: str) -> dict[str, Any]:
    arguments: dict[str, Any] = {}
    for item in filter(str.strip, re.split("[,;]", text)):
        key, equals, value = (part.strip() for part in item.partition("="))
        if not equals or not value or key in arguments:
            raise InputError(f"Give each parameter once, as name=value, not {brief(text)}.")
        arguments[key] = _read_value(value)
    return arguments


def _read_value(text: str) -> Any:
    for number in (int, float):
        with suppress(ValueError):
            return number(text)
    return {"true": True, "false": False, "none": None}.get(text.lower(), text.strip("'\""))


def _from_file(path: Path, name: str | None) -> Bot:
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    # As for a script, so that it can import the files beside it.
    sys.path.insert(0, folder := str(path.resolve().parent))
    try:
        with redirect_stdout(sys.stderr):
            names = runpy.run_path(str(path), run_name=path.stem)
    except Exception as error:
        cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise InputError(f"{path}: {cause}") from error
    finally:
        sys.path.remove(folder)
    found = {
        key: value
        for key, value in names.items()
        if isinstance(value, Bot) or getattr(value, "__module__", None) == path.stem
    }
    if not name:
        raise InputError(f"Name the bot too, as in {path}:{next(iter(found), 'NAME')}.")
    if not callable(names.get(name)):
        raise unknown(f"bot in {path}:", name, found)
    return find_bot(names[name])


def find_bots(sources: BotSource | Iterable[BotSource]) -> list[Bot]:
    """Read one bot, a list, or names typed in one string. Different bots get different names."""
    if isinstance(sources, str):
        has_file = re.search(r"\.(py|npz)\b", sources, re.IGNORECASE)
        separator = _BETWEEN_NAMES if has_file or _BETWEEN_NAMES.search(sources) else _BETWEEN_WORDS
        sources = [name.strip() for name in separator.split(sources) if name.strip()]
    listed = list(sources) if isinstance(sources, Iterable) else [sources]
    by_text = {text: find_bot(text) for text in listed if isinstance(text, str)}
    bots: list[Bot] = []
    for source in listed:
        wanted = found = by_text[source] if isinstance(source, str) else find_bot(source)
        number = 1
        while any(other.name == found.name and other != found for other in bots):
            number += 1
            found = renamed(wanted, f"{wanted.name} #{number}")
        bots.append(found)
    return bots
