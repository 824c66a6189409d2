"""Finding a bot from any of the ways in which one can be named."""

import math
import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ohio_lab.base.errors import InputError, brief, unknown
from ohio_lab.base.files import user_path
from ohio_lab.base.text import choose
from ohio_lab.bots.batched import batched_policy
from ohio_lab.bots.bot import Bot, policies_of, renamed
from ohio_lab.bots.built_in import BUILT_IN
from ohio_lab.bots.policy import Policy
from ohio_lab.bots.programs import program_policy
from ohio_lab.bots.user_bots import name_of, policy_from
from ohio_lab.bots.user_source import run_bot_file

BotSource = str | os.PathLike[str] | Bot | Callable[..., object]

_WITH_ARGUMENTS = re.compile(r"(?is)(.*?\.(?:npz|py\s*:\s*\w+)\s*|[^()]*+)\((.*)\)")
_PROGRAM = re.compile(r"(?is)\s*exec\s*(?:\(([^()]*)\))?:(.*)")
# In a list, a command runs as far as a comma or a semicolon that is not in quotes.
_LISTED_PROGRAM = re.compile(r"""(?i)(?<![^\s,;])exec\s*(\([^()]*\))?:("[^"]*"|'[^']*'|[^,;])*""")
_IN_FILE = re.compile(r"(?is)(.*\.py)\s*(?::\s*(.*))?")
_FILE_SUFFIX = re.compile(r"(?i)\.(?:py|npz)\b")
_BETWEEN_NAMES = re.compile(r"[,;](?![^()]*\))")
_BETWEEN_WORDS = re.compile(r"\s+(?![^()]*\))(?![\s(])")
_WORDS = {"true": True, "false": False, "none": None}
MAX_TEXT, MAX_SEPARATORS_IN_PATH = 10_000, 20


class NamedBotText(str):
    """A bot as it would be typed, which goes by the name of the person whom it stands for."""

    name: str


def bot(
    source: BotSource | None = None,
    /,
    *,
    bid: BotSource | None = None,
    play: BotSource | None = None,
    name: str | None = None,
    compiled: bool = True,
    batched: bool = False,
    **parameters: object,
) -> Any:
    """Make a bot from a function of a `View`, or from other bots.

    As a decorator, it compiles the function unless `compiled=False`. `bid` and `play` borrow
    another bot's bidding or card play. A `batched` function takes arrays of observations and of
    legal masks, and returns an action for each row. Other keywords set parameters.

    >>> bot("master", samples=50)
    <bot master(samples=50)>
    >>> bot(bid="expert", play="counter")
    <bot expert+counter>
    >>> @bot(bid="counter", compiled=False)
    ... def ducker(view):
    ...     return ol.lowest(view.legal)
    >>> ducker
    <bot ducker>
    """
    if source is None and (bid is None or play is None):
        return lambda found: bot(
            found, bid=bid, play=play, name=name, compiled=compiled, batched=batched, **parameters
        )
    if source is None:
        own = renamed(find_bot(bid), f"{find_bot(bid).name}+{find_bot(play).name}")
    elif callable(source) and not isinstance(source, Bot):
        own = _from_function(
            source, batched_policy(source) if batched else policy_from(source, compiled)
        )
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


def _from_function(function: Callable[..., object], policy: Policy) -> Bot:
    return Bot(name_of(function), policy, policy)


def find_bot(source: object) -> Bot:
    """Read a name, `name(key=value)`, `FILE.py:NAME`, `FILE.npz`, `exec:COMMAND` or a function."""
    if isinstance(source, Bot):
        return source
    if isinstance(source, NamedBotText):
        return renamed(find_bot(str(source)), source.name)
    if callable(source):
        return _from_function(source, policy_from(source, compiled=False))
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"A bot is a name, a Bot or a function, not {brief(source)}.")
    if isinstance(source, str) and (program := _PROGRAM.fullmatch(source)):
        policy = program_policy(program[2].strip())
        return Bot(policy.origin, policy, policy)(**_read_arguments(program[1] or ""))
    name, arguments = _name_and_arguments(str(os.fspath(source)))
    if name.lower().endswith(".npz"):
        found = renamed(find_bot("expert")(weights=name), Path(name).stem)
    elif in_file := _IN_FILE.fullmatch(name):
        found = _from_file(user_path(in_file[1]), in_file[2])
    else:
        name = choose("bot", name, BUILT_IN)
        found = Bot(name, BUILT_IN[name], BUILT_IN[name])
    return found if arguments is None else found(**_read_arguments(arguments))


def _name_and_arguments(text: str) -> tuple[str, str | None]:
    """Split `name(arguments)`. Either part may hold a path that has brackets of its own."""
    call = _WITH_ARGUMENTS.fullmatch(text.strip())
    return (call[1].strip(), call[2]) if call else (text.strip(), None)


def is_built_in(text: str) -> bool:
    """Say whether `text` names a built-in bot, so that reading it runs no user's code."""
    return _name_and_arguments(text)[0].lower() in BUILT_IN


def is_bot_file(text: str) -> bool:
    """Say whether `text` has the form `FILE.py:NAME`, `FILE.npz` or `exec:COMMAND`."""
    name, _ = _name_and_arguments(text)
    return name.lower().endswith(".npz") or bool(_IN_FILE.fullmatch(name) or _PROGRAM.match(text))


def split_names(text: str, at_spaces: bool = False) -> list[str]:
    """Split at commas and semicolons, or at spaces, but not in brackets, a path or a command.

    >>> split_names("master(samples=50, weights=none); counter")
    ['master(samples=50, weights=none)', 'counter']
    """
    if len(text) > MAX_TEXT:
        raise InputError(f"The names take more than the limit of {MAX_TEXT:,} characters.")
    separator = _BETWEEN_WORDS if at_spaces else _BETWEEN_NAMES
    masked = _paths_masked(_LISTED_PROGRAM.sub(lambda found: "_" * len(found[0]), text))
    gaps = [gap.span() for gap in separator.finditer(masked)]
    edges = [0, *(edge for gap in gaps for edge in gap), len(text)]
    return [text[start:end].strip() for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _paths_masked(text: str) -> str:
    """Blot out the paths of files that exist. Only the disk can tell `a,b.npz` from two bots."""
    masked, done = "", 0
    for suffix in _FILE_SUFFIX.finditer(text):
        rest = text[done : suffix.end()]
        starts = [gap.end() for gap in re.finditer(r"""(^|[,;=\s])[\s"']*""", rest)]
        for start in starts[-MAX_SEPARATORS_IN_PATH - 1 :]:
            if _is_file(rest[start:]):
                masked, done = masked + rest[:start].ljust(len(rest), "_"), suffix.end()
                break
    return masked + text[done:]


def _is_file(text: str) -> bool:
    try:
        return user_path(text).is_file()
    except InputError:
        return False


def _read_arguments(text: str) -> dict[str, object]:
    arguments: dict[str, object] = {}
    for item in filter(None, split_names(text)):
        key, equals, value = (part.strip() for part in item.partition("="))
        if not equals or not value or key in arguments:
            raise InputError(f"Give each parameter once, as name=value, not {brief(text)}.")
        arguments[key] = _read_value(value)
    return arguments


def _read_value(text: str) -> object:
    for number in (int, float):
        with suppress(ValueError):
            if (value := number(text)) not in (math.inf, -math.inf) or "inf" in text.lower():
                return value
            break
    else:
        return _WORDS.get(text.lower(), text.strip("'\""))
    raise InputError(f"The number {brief(text)} is too large.")


def _from_file(path: Path, name: str | None) -> Bot:
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    names = run_bot_file(path)
    found = {
        key: value
        for key, value in names.items()
        if isinstance(value, Bot) or getattr(value, "__module__", None) == names["__name__"]
    }
    if not name:
        raise InputError(f"Name the bot too, as in {path}:{next(iter(found), 'NAME')}.")
    if not callable(names.get(name)):
        raise unknown(f"bot in {path}:", name, found)
    return find_bot(names[name])


def listed_bots(sources: BotSource | Iterable[BotSource]) -> list[BotSource]:
    """Make a list of one bot, of several, or of names typed in one string."""
    if isinstance(sources, str):
        at_spaces = not _FILE_SUFFIX.search(sources) and len(split_names(sources)) == 1
        sources = list(filter(None, split_names(sources, at_spaces)))
    return list(sources) if isinstance(sources, Iterable) else [sources]


def find_bots(sources: BotSource | Iterable[BotSource]) -> list[Bot]:
    """Read one bot, a list, or names typed in one string. Different bots get different names."""
    listed = listed_bots(sources)
    by_text = {text: find_bot(text) for text in listed if type(text) is str}
    bots: list[Bot] = []
    for source in listed:
        wanted = found = by_text[source] if type(source) is str else find_bot(source)
        number = 1
        while any(other.name == found.name and other != found for other in bots):
            number += 1
            found = renamed(wanted, f"{wanted.name} #{number}")
        bots.append(found)
    return bots
