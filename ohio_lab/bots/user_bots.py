"""Users' functions as policies, compiled or plain, and what to tell a user whose function fails."""

import ctypes
import inspect
import operator
import re
from dataclasses import fields
from difflib import get_close_matches
from numbers import Integral, Real
from typing import Any, cast

import numpy as np

from ohio_lab.base.errors import (
    InputError,
    brief,
    finite_number,
    is_users_file,
    quote_code,
    users_frames,
)
from ohio_lab.bots.policy import NOT_IN_VIEW, CompiledPolicy, Policy
from ohio_lab.bots.user_source import Fingerprint
from ohio_lab.cards.sets import lowest
from ohio_lab.compiler.calls import call_c
from ohio_lab.compiler.jit import Function, kernel
from ohio_lab.compiler.memory import packed, tuple_reader
from ohio_lab.compiler.user_code import (
    HELPER_MARK,
    NotAWholeNumber,
    compile_bit_loop,
    compile_policy,
    lines_blamed,
    message_of,
)
from ohio_lab.core.game import CardGame
from ohio_lab.core.view import SeatView


def helper(function: Function) -> Function:
    """Let compiled bots call `function`. From plain Python it is unchanged.

    >>> @ol.helper
    ... def honours(cards):
    ...     return sum([ol.rank_of(card) > 8 for card in ol.each(cards)])
    >>> honours(ol.card_set("AS JH 10H"))
    2
    """
    function.__dict__[HELPER_MARK] = True
    return function


def each(cards: int) -> tuple[int, ...]:
    """Give a set's cards or bids to a `for` loop, lowest first, in a compiled bot or a plain one.

    Cards come in order of rank, and those of one rank in the order ♣ ♦ ♥ ♠, as for `lowest`.

    >>> [ol.show_cards(1 << card) for card in each(ol.card_set("AC 2S KH 2D"))]
    ['2♦', '2♠', 'K♥', 'A♣']
    """
    found, rest = [], operator.index(cards) % 2**64
    while rest:
        found.append(lowest(rest))
        rest ^= 1 << found[-1]
    return tuple(found)


compile_bit_loop(each, lowest)


def policy_from(function: Any, compiled: bool) -> Policy:
    """Wrap a function of a view. Its other arguments, which need defaults, are its parameters."""
    function = getattr(function, "py_func", function)
    name = getattr(function, "__name__", type(function).__name__)
    arguments = list(inspect.signature(function).parameters.values())
    if not arguments or any(extra.default is extra.empty for extra in arguments[1:]):
        raise InputError(f"The bot {name} must take a view, and have a default for all else.")
    defaults = tuple((extra.name, extra.default) for extra in arguments[1:])
    if not compiled:
        return Policy(f"{name} in plain Python", _PlainBuilder(function), defaults)
    return Policy(name, _CompiledBuilder(function, name), defaults)


class _CompiledBuilder:
    """Compiles a user's function once for each game, whatever the values of its parameters."""

    def __init__(self, function: Any, name: str) -> None:
        if not inspect.isfunction(function):
            raise InputError(f"Only a function can be compiled, so give {name} compiled=False.")
        self.function, self.name = function, name
        self.compiled: dict[tuple[Any, ...], tuple[Any, Fingerprint]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return _CompiledBuilder, (self.function, self.name)

    def _compile(self, arguments: tuple[Any, ...]) -> tuple[Any, Fingerprint]:
        fingerprint = Fingerprint(self.function)  # now, since compiling freezes the globals
        # Copying the game's records would slow every move, and only code that names them can write.
        internal = [field.name for field in fields(arguments[0]) if field.name.endswith("_")]
        needs_copies = any(map(fingerprint.mentions, internal))
        try:
            return compile_policy(self.function, arguments, needs_copies), fingerprint
        except NotAWholeNumber as returned:
            raise InputError(
                f"The bot {self.name} must return a whole number on every path, but it returns "
                f"{returned}. {_ROUND_A_BID}, and ol.lowest(cards) picks a card."
            ) from None
        except Exception as error:  # numba's errors have no base class of their own
            advice = _advice_for(message_of(error), arguments[0])
            cause = _place_of(error) if advice else compiler_complaint(error)
            raise InputError(
                f"The bot {self.name} does not compile{cause}. {advice or _OR_PLAIN}"
            ) from None

    def __call__(self, game: CardGame, /, **parameters: Any) -> CompiledPolicy:
        values = [
            int(value)
            if isinstance(value, Integral) and abs(int(value)) < 2**63
            else finite_number(f"The parameter {key} of {self.name}", value)
            for key, value in parameters.items()
        ]
        arguments = (game.view, *map(type, values))
        if arguments not in self.compiled:
            self.compiled[arguments] = self._compile(arguments)
        function, fingerprint = self.compiled[arguments]
        return CompiledPolicy(function, packed(*values), source_digest=fingerprint.digest)


NOT_A_MOVE = -1

_callback_at = tuple_reader(int)


@kernel
def _ask_python(view: SeatView, settings: int) -> int:
    return int(call_c(_callback_at(settings)[0], view))


class _PlainBuilder:
    """Has compiled code call a Python function. Two for one function are equal, and so one bot."""

    def __init__(self, function: Any) -> None:
        self.function = function

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _PlainBuilder) and self.function == other.function

    def __hash__(self) -> int:
        return hash(self.function)

    def __call__(self, game: CardGame, /, **parameters: Any) -> CompiledPolicy:
        failures: list[BaseException] = []
        kinds = [np.ctypeslib.as_ctypes_type(cast(Any, d)) for d in (game.round, game.table)]

        def answer(*arguments: int) -> int:
            # Copies, so that a view can be kept, and leads nowhere near the other hands.
            copies = (
                kind.from_buffer_copy(kind.from_address(address))
                for kind, address in zip(kinds, arguments[-2:], strict=True)
            )
            try:
                return _as_move(self.function(game.view(*arguments[:-2], *copies), **parameters))
            except BaseException as error:  # nothing can be raised through C
                failures.append(_with_advice(error, game.view))
                return NOT_A_MOVE

        numbers = [ctypes.c_int64] * (len(fields(game.view)) - len(kinds))
        callback = ctypes.CFUNCTYPE(ctypes.c_int64, *numbers, *[ctypes.c_void_p] * 2)(answer)
        address = ctypes.cast(callback, ctypes.c_void_p).value or 0
        return CompiledPolicy(
            _ask_python, packed(address), True, failures, callback,
            source_digest=lambda: Fingerprint(self.function, *parameters.values()).digest(),
        )  # fmt: skip


def _as_move(value: object) -> int:
    if not isinstance(value, Integral | np.bool_) or abs(int(value)) >= 2**63:
        hint = f" {_ROUND_A_BID}." if isinstance(value, Real) else ""
        raise TypeError(f"a move is a whole number, not {brief(value)}.{hint}")
    return int(value)


_ROUND_A_BID = "view.nearest_bid(x) turns a fraction into a bid"
_OR_PLAIN = "With @ol.bot(compiled=False) it runs as plain Python, which can do anything."
_A_NUMBER = "A set of cards or bids is one number, so"
_WHOLE = r"(?:u?int64|Literal\[int\]\(-?\d+\))"

# The usual slips, by what numba or Python says of them, and what to write instead.
_SLIPS = {
    rf"\blen\(({_WHOLE}|each)\)|'int' has no len": f"{_A_NUMBER} count it with ol.count(cards).",
    rf"\bcontains\(({_WHOLE}|each),|argument of type 'int' is not": (
        f"{_A_NUMBER} test for a card with cards >> card & 1."
    ),
    rf"getitem\(({_WHOLE}|each),|>>> (min|max)\({_WHOLE}\)|'int' object is not subscriptable": (
        f"{_A_NUMBER} pick with ol.lowest(cards) or ol.highest(cards), or loop over ol.each(cards)."
    ),
    rf"getiter with parameters \({_WHOLE}\)|>>> (list|set|sorted|sum|enumerate)\({_WHOLE}\)"
    r"|unexpected type. +Got False"  # of sorted(cards)
    r"|'int' object is not iterable": f"{_A_NUMBER} loop with: for card in ol.each(cards).",
    r"reflected (list|set).*in globals|OverloadSelector.*\((List|Set)\("
    r"|Untyped global name.*(class '(list|dict|set)'|empty)": (
        f"A compiled bot cannot read a list, set or dict from outside. Make it a tuple. {_OR_PLAIN}"
    ),
    r"(Unknown attribute|Untyped global name) '(card|card_set|show_cards)'": (
        'A compiled bot cannot read or write cards as text. Set ACE = ol.card("AS") above the bot.'
    ),
    r"Untyped global name.*class 'function'|Unknown attribute '\w+' of type Module": (
        "A compiled bot can call the card functions, most of math, and functions of yours that are "
        f"marked @ol.helper. {_OR_PLAIN}"
    ),
    r"yield in a closure": "Put square brackets round the loop, as in sum([x for x in ...]).",
    rf"Invalid use of ({_WHOLE}|bool) with parameters|'(int|bool)' object is not callable": (
        "That is a value and not a function, so leave out the brackets."
    ),
}


def _advice_for(message: str, view: type) -> str | None:
    """Say what to write instead, if an error's message shows one of the usual slips."""
    kind = view.__name__
    missing = rf"Unknown attribute '(\w+)' of type {kind}|'{kind}' object has no attribute '(\w+)'"
    if found := re.search(missing, message):
        name = found[1] or found[2]
        offered = [
            other for other in (*dir(view), "hand", "legal") if "_" not in other[0] + other[-1]
        ]
        nearest = get_close_matches(name, offered, 1)
        return f"{NOT_IN_VIEW} {name!r}." + (f" Did you mean {nearest[0]!r}?" if nearest else "")
    return next((advice for slip, advice in _SLIPS.items() if re.search(slip, message)), None)


def _with_advice(error: BaseException, view: type) -> BaseException:
    """Add the user's line and what to write instead to a plain bot's error, if it is a slip."""
    advice, frames = _advice_for(str(error), view), users_frames(error)
    if advice and frames:
        place = quote_code(frames[-1].filename, frames[-1].lineno or 0)
        error.args = (f"{error} at {place}. {advice}",)
    return error


def _place_of(error: Exception) -> str:
    """Quote the innermost line of a user's code that a compiler's error points to, if any."""
    users = (place for place in lines_blamed(error) if is_users_file(place[0]))
    return next((f" at {quote_code(*place)}" for place in users), "")


def compiler_complaint(error: Exception) -> str:
    """Cut numba's pages down to the line and the cause, to follow "does not compile"."""
    lines = message_of(error).splitlines()
    causes = [
        line.strip()
        for before, line in zip(["", *lines], lines, strict=False)
        if "raised a specific error" in before or re.match(r"\s*(\w+: )?Failed in", before)
    ] or [line.strip() for line in lines if line.strip()]
    # An error inside a callee is wrapped in one of these for each caller.
    cause = next((c for c in causes if not re.search("Failed in|No implementation", c)), causes[0])
    return f"{_place_of(error)}: {cause.rstrip('.:')}"
