"""What a running line of a user's Python spells out, to tell a slip from a computed value."""

import dis
from functools import lru_cache
from types import CodeType, FrameType

_LOOK_UPS = ("CONTAINS_OP", "BINARY_SUBSCR", "BINARY_OP", "CALL", "PRECALL")
# Any other function or attribute might lead to another dict.
_PLAIN_NAMES = {"get", "min", "max", "sum", "len", "rank", "suit", "rank_of", "suit_of", "lowest"}
_PLAIN_NAMES |= {"highest", "hand", "legal", "winners", "trumps", "led", "winning", "nearest_bid"}


@lru_cache(maxsize=4096)
def _line_so_far(code: CodeType, offset: int) -> list[dis.Instruction]:
    """Return the instructions of one line, as far as the one at `offset`."""
    steps = [step for step in dis.get_instructions(code) if step.offset <= offset]
    lines = [step.positions and step.positions.lineno for step in steps]
    return [step for step, line in zip(steps, lines, strict=True) if line == lines[-1]]


def was_written(value: int, frame: FrameType) -> bool:
    """Say whether the right-hand side of the comparison in hand is this constant, or lists it."""
    for step in _line_so_far(frame.f_code, frame.f_lasti)[-2:-1]:
        if step.opname in ("LOAD_CONST", "LOAD_SMALL_INT"):
            return value in (step.argval if isinstance(step.argval, tuple) else [step.argval])
    return False


def is_among_text_keys(frame: FrameType) -> bool:
    """Say whether the look-up in hand can only be in a set or a dict whose keys are all text."""
    *earlier, present = _line_so_far(frame.f_code, frame.f_lasti)
    if present.opname not in _LOOK_UPS:
        return False
    found = False
    for step in earlier:
        value = step.argval if step.opname == "LOAD_CONST" else None
        if step.opname == "LOAD_GLOBAL":
            value = frame.f_globals.get(step.argval, frame.f_builtins.get(step.argval))
        elif step.opname.startswith(("LOAD_FAST", "LOAD_DEREF")):
            value = frame.f_locals.get(step.argval)
        is_lead = callable(value) or step.opname in ("LOAD_ATTR", "LOAD_METHOD")
        if is_lead and step.argval not in _PLAIN_NAMES:
            return False
        if isinstance(value, dict | set | frozenset):
            inner = value.values() if isinstance(value, dict) else ()
            found = bool(value) and all(isinstance(key, str) for key in value)
            if not found or any(isinstance(item, dict | set | frozenset) for item in inner):
                return False
    return found
