"""Whether a running comparison in a user's Python has a constant on one side.

The 14 of `card.rank == ACE` is a slip, and that of `card.rank == other.rank + 2` is not.
"""

import dis
from functools import lru_cache
from itertools import pairwise
from types import CodeType, FrameType

from ohio_lab.base.written import was_written

_CONSTANTS = ("LOAD_CONST", "LOAD_SMALL_INT")


def is_constant(value: int, frame: FrameType) -> bool:
    """Say whether a side of the comparison in hand writes this number, names it or lists it."""
    for side in _fixed_sides(frame.f_code, frame.f_lasti):
        found = side.argval
        if side.opname not in _CONSTANTS:
            found = frame.f_locals.get(found, frame.f_globals.get(found))
        for item in found if isinstance(found, tuple | list) else [found]:
            if type(item) is int and item == value:
                return True
    return was_written(value, frame)  # which needs no columns, and Python may have dropped those


@lru_cache(maxsize=4096)
def _fixed_sides(code: CodeType, offset: int) -> list[dis.Instruction]:
    """Return the loads of whichever sides of a comparison are the same every time."""
    steps = list(dis.get_instructions(code))
    *earlier, comparison = (step for step in steps if step.offset <= offset)
    if comparison.opname not in ("COMPARE_OP", "CONTAINS_OP"):
        return []
    # A left side that is one load is all that starts where the comparison does.
    left = [step for step in earlier if _start(step) == _start(comparison)]
    sides = [earlier[-1], *left] if len(left) == 1 else [earlier[-1]]
    return [side for side in sides if _is_fixed(side, steps, code)]


def _start(step: dis.Instruction) -> tuple[int | None, int | None] | None:
    return step.positions and (step.positions.lineno, step.positions.col_offset)


def _is_fixed(load: dis.Instruction, steps: list[dis.Instruction], code: CodeType) -> bool:
    """A global is fixed unless the function sets it, and a local if set once, to a constant."""
    sources = [
        before
        for before, step in pairwise(steps)
        if step.opname.startswith("STORE_") and step.argval == load.argval
    ]
    is_set_once = len(sources) == 1 and sources[0].opname in _CONSTANTS
    if load.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
        return not sources or is_set_once
    if load.opname.startswith("LOAD_FAST"):
        return is_set_once and load.argval not in code.co_varnames[: code.co_argcount]
    return load.opname in _CONSTANTS
