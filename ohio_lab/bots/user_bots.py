"""Users' functions as policies, compiled or plain."""

import ctypes
import inspect
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field, fields
from functools import partial
from numbers import Integral
from types import FunctionType

import numpy as np

from ohio_lab.base.errors import InputError, finite_number
from ohio_lab.bots.policy import CompiledPolicy, Fault, Policy
from ohio_lab.bots.user_errors import compile_error, refuse_idle_tests, with_last_line
from ohio_lab.bots.user_source import Fingerprint
from ohio_lab.bots.user_view import (
    as_move,
    checked_move,
    compiled_user_view,
    typed_view,
    user_view,
    view_maker,
)
from ohio_lab.cards.operators import compile_operators
from ohio_lab.compiler.calls import address_of, call_c
from ohio_lab.compiler.jit import Function, Kernel, kernel
from ohio_lab.compiler.memory import packed, tuple_reader
from ohio_lab.compiler.number_types import Refusal
from ohio_lab.compiler.user_code import HELPER_MARK, compile_policy, entry_for
from ohio_lab.core.game import CardGame
from ohio_lab.core.view import SeatView

UsersFunction = Callable[..., object]


def helper(function: Function) -> Function:
    """Let compiled bots call a function of an installed package. Your own need no mark.

    >>> @ol.helper
    ... def honours(cards):
    ...     return len([card for card in cards if card.rank > "10"])
    >>> honours(ol.card_set("AS JH 10H"))
    2
    """
    function.__dict__[HELPER_MARK] = True
    return function


def name_of(function: UsersFunction) -> str:
    return getattr(function, "__name__", type(function).__name__)


def defaults_of(function: UsersFunction, given: int, what: str) -> tuple[tuple[str, object], ...]:
    """Return a bot's parameters: the arguments after those that it is `given`."""
    arguments = list(inspect.signature(function).parameters.values())
    if len(arguments) < given or any(extra.default is extra.empty for extra in arguments[given:]):
        raise InputError(
            f"The bot {name_of(function)} must take {what}, and have a default for all else."
        )
    return tuple((extra.name, extra.default) for extra in arguments[given:])


def policy_from(function: UsersFunction, compiled: bool) -> Policy:
    """Wrap a function of a view. Its other arguments, which need defaults, are its parameters."""
    function = getattr(function, "py_func", function)
    name, defaults = name_of(function), defaults_of(function, 1, "a view")
    if inspect.isfunction(function):
        refuse_idle_tests(function)
        if compiled:
            return Policy(name, _CompiledBuilder(function), defaults)
    elif compiled:
        raise InputError(f"Only a function can be compiled, so give {name} compiled=False.")
    return Policy(f"{name} in plain Python", _PlainBuilder(function), defaults)


def _fault_of(function: UsersFunction, parameters: dict[str, object], view: SeatView) -> Fault:
    """Run a bot that has failed once more, as plain Python, to learn where."""
    copies = {name: deepcopy(getattr(view, name)) for name in ("round_", "table_")}
    copies["table_"].draws, place = 0, ""
    own = user_view(type(view)(**vars(view) | copies))
    try:
        returned, place = with_last_line(function, partial(function, own, **parameters))
        return Fault(checked_move(own, returned), place)
    except BaseException as error:
        return Fault(None, place, error)


@dataclass(eq=False)
class _CompiledBuilder:
    """Compiles a user's function once for each game, whatever the values of its parameters."""

    function: FunctionType
    compiled: dict[tuple[type, ...], tuple[Kernel, Fingerprint]] = field(default_factory=dict)

    def __reduce__(self) -> tuple[object, ...]:
        return _CompiledBuilder, (self.function,)

    def _compile(self, view: type, *numbers: type) -> tuple[Kernel, Fingerprint]:
        fingerprint = Fingerprint(self.function)  # now, since compiling freezes the globals
        # Copying the game's records would slow every move, and only code that names them can write.
        internal = [field.name for field in fields(view) if field.name.endswith("_")]
        needs_copies = any(map(fingerprint.mentions, internal))
        typed, from_view = typed_view(view), compiled_user_view(view)
        compile_operators()
        try:
            body = compile_policy(self.function, fingerprint.helpers, (typed, *numbers), as_move)
            entry = entry_for(body, numbers, from_view, checked_move, needs_copies)
            address_of(entry, (view, int))  # or the wait would pass for that of a first run
        except (Exception, Refusal) as error:  # numba's errors have no base class of their own
            raise compile_error(self.function.__name__, error, view) from None
        return entry, fingerprint

    def __call__(self, game: CardGame, /, **parameters: object) -> CompiledPolicy:
        values = [
            int(value)
            if isinstance(value, Integral) and abs(int(value)) < 2**63
            else finite_number(f"The parameter {key} of {self.function.__name__}", value)
            for key, value in parameters.items()
        ]
        arguments = (game.view, *map(type, values))
        if arguments not in self.compiled:
            self.compiled[arguments] = self._compile(*arguments)
        function, fingerprint = self.compiled[arguments]
        return CompiledPolicy(
            function, packed(*values), source_digest=fingerprint.digest,
            explain=partial(_fault_of, self.function, parameters),
        )  # fmt: skip


NOT_A_MOVE = -1

_callback_at = tuple_reader(int)


@kernel
def _ask_python(view: SeatView, settings: int) -> int:
    return int(call_c(_callback_at(settings)[0], view))


def python_policy(
    game: CardGame,
    choose: Callable[[SeatView], int],
    source_digest: Callable[[], bytes],
    is_users: bool = False,
) -> CompiledPolicy:
    """Have compiled code call a Python function of a view, which may be as users have it."""
    failures: list[BaseException] = []
    kinds = [np.ctypeslib.as_ctypes_type(dtype) for dtype in (game.round, game.table)]
    (copy_round, round_at), (copy_table, table_at) = (
        (kind.from_buffer_copy, kind.from_address) for kind in kinds
    )
    make = view_maker(game.view) if is_users else game.view

    def answer(*given: int) -> int:
        try:
            # Copies, so that a view can be kept, and leads nowhere near the other hands.
            round, table = copy_round(round_at(given[-2])), copy_table(table_at(given[-1]))
            return choose(make(*given[:-2], round, table))
        except BaseException as error:  # nothing can be raised through C
            failures.append(error)
            return NOT_A_MOVE

    numbers = [ctypes.c_int64] * (len(fields(game.view)) - len(kinds))
    callback = ctypes.CFUNCTYPE(ctypes.c_int64, *numbers, *[ctypes.c_void_p] * 2)(answer)
    address = ctypes.cast(callback, ctypes.c_void_p).value or 0
    return CompiledPolicy(
        _ask_python, packed(address), True, failures, callback, source_digest=source_digest
    )


@dataclass(frozen=True)
class _PlainBuilder:
    """Two for one function are equal, and so one bot."""

    function: UsersFunction

    def __call__(self, game: CardGame, /, **parameters: object) -> CompiledPolicy:
        function = self.function

        def choose(view: SeatView) -> int:
            return checked_move(view, function(view, **parameters))

        policy = python_policy(
            game,
            choose,
            lambda: Fingerprint(function, *parameters.values()).digest(),
            is_users=True,
        )
        policy.explain = partial(_fault_of, function, parameters)
        return policy
