"""What to tell a user whose bot is wrong: the line, and what to write."""

import ast
import linecache
import re
import sys
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from types import FrameType, FunctionType

from ohio_lab.base.errors import InputError, is_users_file, quote_code, users_frames
from ohio_lab.bots.policy import NOT_IN_VIEW
from ohio_lab.cards import objects
from ohio_lab.cards.notation import find_rank, find_suit
from ohio_lab.compiler.number_types import Refusal
from ohio_lab.compiler.user_code import lines_blamed, message_of

OR_PLAIN = "With @ol.bot(compiled=False) it runs as plain Python, which can do anything."
_OFFERS = {
    "Card": "A card has .rank and .suit.",
    "Rank": 'A rank is a number from 0 to 12, and compares with "A" or "10".',
    "Cards": "A set has no attributes. Use len(cards), min(cards), card in cards, & | - and for.",
}

# What numba or Python says, and what to write instead.
_ADVICE = {
    r"m(in|ax)\(\).* empty|from an empty sequence": objects.EMPTY_SET,
    r"'in <string>' requires": objects.NOT_IN_TEXT,
    r"'(Card|Rank)' object is not subscriptable": objects.NOT_TEXT,
    r"reflected (list|set).*in globals|OverloadSelector.*\((List|Set)\(|frozenset"
    r"|Untyped global name.*(class '(list|dict|set)'|empty)": (
        f"A compiled bot cannot read a list, set or dict from outside. Make it a tuple. {OR_PLAIN}"
    ),
    r"imprecise type: list": "An empty list has no type here. For an empty set: if not cards.",
    r"'choice'|Random.choice": "Write cards[view.random_below(len(cards))].",
    r"yield in a closure": "Put square brackets round the loop, as in sum([x for x in ...]).",
    r"Invalid use of (int64|bool|Cards?|Rank|Suit) with|'(int|bool|Cards?|Bids|Rank|Suit)' object "
    r"is not callable": "That is a value and not a function, so leave out the brackets.",
    r"[(,] ?BoundFunction|'method' (and|object)|and 'method'": "Call it, as in view.bid_of(0).",
    r"DictType\[unicode|LiteralStrKey": 'Text cannot find a card in a dict. Test card.rank == "A".',
}
_MISSING = re.compile(
    r"Unknown attribute '(\w+)' of type (\w+)|'(\w+)' object has no attribute '(\w+)"
)


def advice_for(message: str, view: type) -> str | None:
    """Say what to write instead, if an error's message shows one of the usual slips."""
    found = _MISSING.search(message)
    if found and found[2] != "Module":
        name, owner = found[1] or found[4], found[2] or found[3]
        if owner == view.__name__:
            offered = [n for n in (*dir(view), "hand", "legal") if "_" not in n[0] + n[-1]]
            nearest = get_close_matches(name, offered, 1)
            return f"{NOT_IN_VIEW} {name!r}." + "".join(f" Did you mean {n!r}?" for n in nearest)
        if owner in ("int", "int64") and name in ("rank", "suit"):
            return objects.BIDS_ARE_NUMBERS
        return _OFFERS.get("Cards" if owner in ("Suit", "Bids") else owner)
    return next((advice for slip, advice in _ADVICE.items() if re.search(slip, message)), None)


def _place_of(error: BaseException) -> str:
    """Quote the innermost line of a user's code that a compiler's error points to, if any."""
    users = (place for place in lines_blamed(error) if is_users_file(place[0]))
    return next((f" at {quote_code(*place)}" for place in users), "")


def compiler_complaint(error: BaseException) -> str:
    """Cut numba's pages down to the line and the cause, to follow "does not compile"."""
    lines = (message_of(error).strip() or type(error).__name__).splitlines()
    causes = [
        line.strip()
        for before, line in zip(["", *lines], lines, strict=False)
        if "raised a specific error" in before or re.match(r"\s*(\w+: )?Failed in", before)
    ] or [line.strip() for line in lines if line.strip()]
    # An error inside a callee is wrapped in one of these for each caller.
    cause = next((c for c in causes if not re.search("Failed in|No implementation", c)), causes[0])
    return f"{_place_of(error)}: {cause.rstrip('.:')}"


def compile_error(name: str, error: BaseException, view: type) -> InputError:
    advice = str(error) if isinstance(error, Refusal) else advice_for(message_of(error), view)
    cause = _place_of(error) if advice else compiler_complaint(error)
    return InputError(f"The bot {name} does not compile{cause}. {advice or OR_PLAIN}")


def explained(error: BaseException, view: type, place: str) -> str:
    """Say what a bot raised, at which of the user's lines, and what to write instead."""
    frames, message = users_frames(error), str(error).rstrip(".")
    place = quote_code(frames[-1].filename, frames[-1].lineno or 0) if frames else place
    where = f" at {place}" if place else ""
    if isinstance(error, InputError):
        return f"failed{where}. {message}"
    advice = advice_for(message, view)
    return f"raised {type(error).__name__}: {message}{where}" + f". {advice}".rstrip(".") * bool(
        advice
    )


def with_last_line(
    function: Callable[..., object], call: Callable[[], object]
) -> tuple[object, str]:
    """Make a call, and return its result with the line at which `function` returned."""
    code, place, usual = getattr(function, "__code__", None), [""], sys.getprofile()

    def watch(frame: FrameType, event: str, _: object) -> None:
        if event == "return" and frame.f_code is code:
            place[0] = quote_code(code.co_filename, frame.f_lineno)

    sys.setprofile(watch)
    try:
        return call(), place[0]
    finally:
        sys.setprofile(usual)


def _idle_tests(node: ast.AST, view: str) -> Iterator[str]:
    """Yield what is wrong with a test that no type can see, since it is always true or false."""
    match node:
        case ast.BoolOp(ast.Or(), [*_, ast.Compare(), ast.Constant(str(word))]):
            if (find_rank(word), find_suit(word)) != (None, None):
                yield f'or {word!r} is always true. Write card.rank in ("A", "K").'
        case ast.Compare(left, [op], [right]):
            for one, other in ((left, right), (right, left)):
                match one.func if isinstance(one, ast.Call) else one:
                    case ast.Attribute(ast.Name(owner), name) if owner == view:
                        value = other.value if isinstance(other, ast.Constant) else ...
                        yield from _idle_comparisons(name, op, value)


def _idle_comparisons(name: str, op: ast.cmpop, value: object) -> Iterator[str]:
    if value is None:
        yield (
            f"view.{name} is never None. A set is empty, and a card or a bid is -1. "
            "Write: if not view.led, or: if view.bid_of(0) < 0."
        )
    elif isinstance(op, ast.Is | ast.IsNot) and not isinstance(value, bool):
        yield "Write == in place of is."
    elif name in ("trumps", "led") and value in (1, 2, 3):
        yield objects.SUIT_NUMBERS


def refuse_idle_tests(function: FunctionType) -> None:
    """Read a bot's source, if it can be had, for tests such as `view.led is None`."""
    code = function.__code__
    lines = [line for _, _, line in code.co_lines() if line]
    try:
        tree = ast.parse("".join(linecache.getlines(code.co_filename)))
    except (SyntaxError, ValueError):
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.expr) and min(lines) <= node.lineno <= max(lines):
            for slip in _idle_tests(node, next(iter(code.co_varnames), "")):
                place = quote_code(code.co_filename, node.lineno)
                raise InputError(f"The bot {function.__name__} has a slip at {place}. {slip}")
