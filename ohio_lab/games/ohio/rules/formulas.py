"""Scores written as arithmetic, such as `10 + bid^2`. They are parsed, and never run as code."""

import ast
import math
import operator
import unicodedata
from collections.abc import Callable, Mapping
from functools import lru_cache

from simpleeval import DEFAULT_OPERATORS, SimpleEval

from ohio_lab.base.errors import InputError, brief
from ohio_lab.base.text import choose

MAX_LENGTH = 300
NAMES = ("bid", "tricks", "cards", "round", "rounds")
FUNCTIONS = {"abs": abs, "min": min, "max": max, "floor": math.floor, "ceil": math.ceil}
# A power is a float, so a huge one overflows at once where a whole number would fill the memory.
OPERATORS = DEFAULT_OPERATORS | {ast.Pow: math.pow, ast.Add: operator.add, ast.Mult: operator.mul}
SPELLINGS = str.maketrans(
    {"²": "^2", "³": "^3", "×": "*", "·": "*", "÷": "/", "−": "-", "–": "-"}
    | {"≤": "<=", "≥": ">=", "≠": "!="}
)
GRAMMAR = (
    *(ast.Constant, ast.Name, ast.Load, ast.Call, ast.IfExp),
    *(ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow),
    *(ast.UnaryOp, ast.UAdd, ast.USub, ast.Not, ast.BoolOp, ast.And, ast.Or),
    *(ast.Compare, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE),
)


def read_formula(name: str, typed: str) -> str:
    """Return a formula in its plain spelling, or refuse one that is not arithmetic."""
    text = " ".join(unicodedata.normalize("NFKC", typed.translate(SPELLINGS)).lower().split())
    if len(text) > MAX_LENGTH:
        raise InputError(f"{name} is longer than the limit of {MAX_LENGTH} characters.")
    refusal = InputError(
        f"{name} must be a number or a formula such as "
        f'"5 + cards if bid == 0 else 10 + 2 * bid^2", not {brief(typed)}.'
    )
    try:
        nodes = list(ast.walk(_parsed(text)))
    except (SyntaxError, ValueError):
        raise refusal from None
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    for node in nodes:
        is_text = isinstance(node, ast.Constant) and not isinstance(node.value, int | float)
        if is_text or not isinstance(node, GRAMMAR) or "#" in text:
            raise refusal
        if isinstance(node, ast.Name):
            kind, valid = ("function", FUNCTIONS) if node in called else ("name", NAMES)
            if choose(f"{kind} in {name},", node.id, valid) != node.id:
                raise refusal
        elif node in called:
            raise refusal
    return text


@lru_cache(maxsize=256)
def _parsed(formula: str) -> ast.expr:
    return ast.parse(formula.replace("^", "**"), mode="eval").body


def names_in(formula: str) -> set[str]:
    return {node.id for node in ast.walk(_parsed(formula)) if isinstance(node, ast.Name)}


def calculator(formula: str, known: Mapping[str, int]) -> Callable[[int, int], float]:
    """Return a formula as a function of the bid and the tricks, in the round that is `known`."""
    evaluator = SimpleEval(OPERATORS, FUNCTIONS, dict(known))

    def points(bid: int, tricks: int) -> float:
        evaluator.names.update(bid=bid, tricks=tricks)
        return float(evaluator.eval(formula, _parsed(formula)))

    return points
