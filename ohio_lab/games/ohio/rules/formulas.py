"""Scores written as arithmetic, such as `10 + bid^2`. They are parsed, and never run as code."""

import ast
import math
import operator
import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import lru_cache

from simpleeval import DEFAULT_OPERATORS, SimpleEval

from ohio_lab.base.errors import InputError, brief
from ohio_lab.base.text import choose

MAX_LENGTH = 300
NAMES = ("bid", "tricks", "cards", "round", "rounds")
FUNCTIONS = {"abs": abs, "min": min, "max": max, "floor": math.floor, "ceil": math.ceil}


class NegativeRootError(ArithmeticError):
    """A formula takes the root of a negative number."""


def _power(base: float, exponent: float) -> float:
    """Return a float, which overflows at once where a whole number would fill the memory."""
    if base < 0 and exponent % 1:
        raise NegativeRootError
    return float(float(base) ** exponent)


OPERATORS = DEFAULT_OPERATORS | {ast.Pow: _power, ast.Add: operator.add, ast.Mult: operator.mul}
SPELLINGS = str.maketrans(
    {"×": "*", "·": "*", "÷": "/", "−": "-", "–": "-"} | {"≤": "<=", "≥": ">=", "≠": "!="}
)
SUPERSCRIPTS = re.compile("[⁻⁰¹²³⁴-⁹]+")
_NUMBER, _WORD = r"(?<![\w.])\d+(?:\.\d+)?", "|".join([*NAMES, *FUNCTIONS, "b", "t"])
_FACTOR = rf"(?=\(|(?:{_WORD})\b)"
# How people write on paper or in a spreadsheet, and what each becomes, in order.
HABITS = (
    (r"^= ?", ""),
    (r"(?<![=!<>])=(?![=<>])", "=="),
    (r"(?<=[\d) ])x(?=[\d( ])", "*"),
    (rf"(?<![/%^])(?<![/%^] )(?<!\*\*)(?<!\*\* )({_NUMBER}) ?{_FACTOR}", r"\1*"),  # not 1/2bid
    (r"\bb\b", "bid"),
    (r"\bt\b", "tricks"),
    (r"(?:^|(?<=\()|(?<=else ))if ((?:(?!\bif\b).)+?),? then (.+?),? else\b", r"(\2) if \1 else"),
)
TESTS = (ast.Compare, ast.BoolOp)
GRAMMAR = (
    *(ast.Constant, ast.Name, ast.Load, ast.Call, ast.IfExp),
    *(ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow),
    *(ast.UnaryOp, ast.UAdd, ast.USub, ast.Not, ast.BoolOp, ast.And, ast.Or),
    *(ast.Compare, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE),
)


def read_formula(name: str, typed: str) -> str:
    """Return a formula in its plain spelling, or refuse one that is not arithmetic."""
    typed = " ".join(typed.split())
    text = unicodedata.normalize("NFKC", SUPERSCRIPTS.sub(r"^\g<0>", typed))
    text = text.translate(SPELLINGS).lower()
    for habit, meaning in HABITS if len(text) <= MAX_LENGTH else ():
        text = re.sub(habit, meaning, text)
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
    if fault := next(filter(None, map(_fault_in, nodes)), _is_test(nodes[0]) and "gives no points"):
        raise InputError(f"{name} {fault}: {brief(text)}.")
    return text


def _is_test(node: ast.AST) -> bool:
    return isinstance(node, TESTS) or isinstance(getattr(node, "op", None), ast.Not)


def _fault_in(node: ast.AST) -> str:
    """Say why a part that Python would accept does not mean what it seems to."""
    if isinstance(node, ast.BoolOp) and not all(map(_is_test, node.values)):
        return "needs a whole test, such as bid == 1, on each side of 'and' or 'or'"
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        takes_several = node.func.id in ("min", "max")
        if not node.args or (len(node.args) > 1) != takes_several:
            wanted = "two numbers or more" if takes_several else "one number"
            return f"must give {node.func.id} {wanted}"
    return ""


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
