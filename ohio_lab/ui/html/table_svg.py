"""A scene as one SVG picture, the same for the live table and for a saved notebook."""

import math
from collections.abc import Mapping
from html import escape

from ohio_lab.analysis.advice import Advice
from ohio_lab.analysis.estimates import best_option
from ohio_lab.cards.notation import SUIT_NAMES, code, show
from ohio_lab.live.presenter import Scene
from ohio_lab.ui.html import shapes
from ohio_lab.ui.html.shapes import CHALK, DARK, FAINT, GOLD, INK, box, placed, ring, text

WIDTH, HEIGHT = 480, 470
CENTRE_X, CENTRE_Y, NEAR_Y, HAND_Y = 240, 194, 322, 418
PLATE_WIDTH, PLATE_HEIGHT, RAISE = 116, 46, 14
STANDINGS = {"open": CHALK, "good": "#8df0b0", "bad": "#ffa69e", "waiting": FAINT}
ONE_ROW = 17  # more cards than this would hide each other's ranks
OVAL = f'<ellipse cx="{CENTRE_X}" cy="{CENTRE_Y}" rx="176" ry="124" fill="#23734f"/>'
DIMMED = box(shapes.WIDTH, shapes.HEIGHT, 6, DARK, 'fill-opacity=".26"')

_LEFT, _RIGHT, _TOP = 68, 412, 72


def _both_sides(heights: list[int], top: list[tuple[int, int]]) -> list[tuple[int, int]]:
    return [(_LEFT, y) for y in heights] + top + [(_RIGHT, y) for y in reversed(heights)]


# Where the other players sit, clockwise from the near seat, by the number at the table.
_PLACES = {
    3: [(_LEFT, 112), (_RIGHT, 112)],
    4: [(_LEFT, 194), (240, _TOP), (_RIGHT, 194)],
    5: [(_LEFT, 212), (150, _TOP), (330, _TOP), (_RIGHT, 212)],
    6: [(_LEFT, 234), (_LEFT, 140), (240, _TOP), (_RIGHT, 140), (_RIGHT, 234)],
    7: [(_LEFT, 236), (_LEFT, 152), (166, _TOP), (314, _TOP), (_RIGHT, 152), (_RIGHT, 236)],
    8: _both_sides([252, 184, 116], [(240, _TOP)]),
    9: _both_sides([258, 196, 134, _TOP], []),
    10: _both_sides([258, 196, 134, _TOP], [(240, _TOP)]),
}
CROWDED = 8  # from this many players, a played card lies against its player's plate
_ABOVE_LAYOUT = [(84, _TOP), (240, _TOP), (396, _TOP)]


def _steps_round(scene: Scene, seat: int) -> int:
    return (seat - scene.near_seat) % len(scene.seats)


def _place_of(scene: Scene, seat: int) -> tuple[int, int]:
    others = _ABOVE_LAYOUT if scene.layout else _PLACES[len(scene.seats)]
    return [(CENTRE_X, NEAR_Y), *others][_steps_round(scene, seat)]


def _fan(cards: int, most_step: float, room: float) -> list[float]:
    """Return the middles of `cards` things in a row about zero."""
    step = min(most_step, room / max(cards - 1, 1))
    return [step * (place - (cards - 1) / 2) for place in range(cards)]


def _face(scene: Scene, card: int) -> str:
    """Draw a card, with what it costs or that it has just been given."""
    drawing = shapes.face(card, scene.trump_suit)
    if card in scene.costs:
        return drawing + _tag(scene.costs[card], shapes.RED)
    is_gift = any(gift.value == card for gift in scene.gifts)
    return drawing + _tag("gift", shapes.BLUE) if is_gift else drawing


def _tag(words: str, fill: str) -> str:
    return placed(-13, 30, box(27, 14, 4, fill) + text(0, 3.7, words, 10.5, bold=True, room=23))


def _plate(scene: Scene, number: int) -> str:
    seat, parts = scene.seats[number], []
    if number != scene.near_seat and seat.on_show is None:
        back = box(14, 20, 2, shapes.BLUE, 'stroke="#f3efe6" stroke-width="1.2"')
        parts += [placed(x, -PLATE_HEIGHT / 2 - 2, back) for x in _fan(seat.held, 9, 70)]
    parts += [
        box(PLATE_WIDTH, PLATE_HEIGHT, 10, DARK),
        ring(PLATE_WIDTH, PLATE_HEIGHT, 10) if number == scene.turn else "",
        text(0, -4, seat.label, 14, bold=True, room=PLATE_WIDTH - 12),
        text(0, 14, seat.status, 13, STANDINGS[seat.standing], room=PLATE_WIDTH - 10),
    ]
    outer = -1 if _place_of(scene, number)[0] == _LEFT else 1  # a played card may lie inside
    if number == scene.dealer:
        button = f'<circle r="10" fill="{CHALK}"/>' + text(0, 4.5, "D", 12, INK, bold=True)
        corner = (PLATE_WIDTH / 2 - 4) * outer
        parts.append(placed(corner, -PLATE_HEIGHT / 2 - 1, f"<title>Dealer</title>{button}"))
    if seat.on_show is not None:
        card = f"<title>Holds the {shapes.spoken(seat.on_show)}</title>"
        card += shapes.small_face(seat.on_show)
        is_at_side = _place_of(scene, number)[0] in (_LEFT, _RIGHT)
        x, y = (-outer * (PLATE_WIDTH / 2 + 10), 0) if is_at_side else (0, PLATE_HEIGHT / 2 + 18)
        parts.append(placed(x, y, card, 1.25))
    if seat.trophy is not None:
        card = (
            f"<title>Took the {shapes.spoken(seat.trophy)}</title>{shapes.small_face(seat.trophy)}"
        )
        parts.append(placed(PLATE_WIDTH / 2 - 4, -PLATE_HEIGHT / 2 - 4, card, 0.8))
    return placed(*_place_of(scene, number), f"<title>{escape(seat.label)}</title>{''.join(parts)}")


def _card_place(scene: Scene, seat: int) -> tuple[float, float, float]:
    """Return where a seat's card lies, and its scale. No card may cover another's rank."""
    if len(scene.seats) <= 4:
        angle = 2 * math.pi * _steps_round(scene, seat) / len(scene.seats)
        return CENTRE_X - 68 * math.sin(angle), CENTRE_Y + 48 * math.cos(angle), 1
    x, y = _place_of(scene, seat)
    if len(scene.seats) >= CROWDED:
        if x == CENTRE_X:
            return x, y + (56 if y == _TOP else -56), 0.68
        return x + (80 if x == _LEFT else -80), y, 0.68
    inward = 0.4 if y == _TOP else 0.48
    return CENTRE_X + inward * (x - CENTRE_X), min(max(y, 134), 260), 0.78


def _trick(scene: Scene) -> str:
    trick, parts = scene.trick, []
    if trick is None:
        return ""
    for move in trick.moves:
        x, y, scale = _card_place(scene, move.seat)
        card = _face(scene, move.value)
        if move.seat == trick.winner:
            card += ring(shapes.WIDTH + 5, shapes.HEIGHT + 5, 8)
        elif trick.winner is not None:
            card += DIMMED
        if move is trick.moves[-1]:
            from_x, from_y = _place_of(scene, move.seat)
            card = shapes.sliding(card, from_x - x, from_y - y)
        parts.append(placed(x, y, card, scale))
    return "".join(parts)


def _trump(scene: Scene, suit: int) -> str:
    if scene.turned is None:
        mark = '<circle r="20" fill="#fff3cf"/>' + shapes.pip(0, 0, suit, 24)
    else:
        mark = placed(0, 0, shapes.face(scene.turned, suit), 0.7)
    return placed(36, NEAR_Y - 3, mark) + _aside(64, "Trump", SUIT_NAMES[suit])


def _aside(x: float, small: str, large: str, room: float = 150) -> str:
    """Set two lines beside the near seat."""
    upper = text(x, NEAR_Y - 6, small, 12, FAINT, anchor="start", room=room)
    return upper + text(x, NEAR_Y + 11, large, 15, GOLD, bold=True, anchor="start", room=room)


def _terms(scene: Scene) -> str:
    if scene.trump_suit is not None:
        return _trump(scene, scene.trump_suit)
    if scene.receiver is not None and scene.legal:
        return _aside(18, "Choose a card to give to", scene.seats[scene.receiver].label)
    items = scene.terms.split(" · ")
    if len(items) == 1:
        return text(18, NEAR_Y + 5, scene.terms, 15, GOLD, bold=True, anchor="start", room=156)
    lines = [" · ".join(items[start : start + 2]) for start in range(0, len(items), 2)]
    return "".join(
        text(18, NEAR_Y + 4 + y, line, 12, FAINT, anchor="start", room=156)
        for y, line in zip(_fan(len(lines), 17, 40), lines, strict=True)
    )


def _last_gift(scene: Scene) -> str:
    if not scene.gifts:
        return ""
    gift = scene.gifts[-1]
    card = placed(326, NEAR_Y - 1, shapes.small_face(gift.value))
    return card + _aside(344, "A gift from", scene.seats[gift.seat].label, 124)


def _last_trick(scene: Scene) -> str:
    trick = scene.last_trick
    if trick is None or trick.winner is None:
        return ""
    step, cards = min(27, 168 / len(trick.moves)), []
    for x, move in zip(_fan(len(trick.moves), step, 168), trick.moves, strict=True):
        winner = ring(23, 35, 4) if move.seat == trick.winner else ""
        cards.append(placed(x, 6, shapes.small_face(move.value) + winner, min(step / 23, 1)))
    caption = text(0, -19, f"Last trick: {scene.seats[trick.winner].label}", 12, FAINT, room=160)
    return placed(390, NEAR_Y, caption + "".join(cards))


def _button(move: object, key: str, label: str, drawing: str) -> str:
    return (
        f'<g class="ohio-move" role="button" aria-label="{label}" data-action="move" '
        f'data-value="{move}" data-key="{key.lower()}">{drawing}</g>'
    )


def _star(x: float, y: float) -> str:
    points = " ".join(
        f"{radius * math.sin(k * math.pi / 5):.1f},{-radius * math.cos(k * math.pi / 5):.1f}"
        for k, radius in enumerate([9, 4] * 5)
    )
    return placed(x, y, f'<polygon points="{points}" fill="{GOLD}" stroke="#6b4e00"/>')


def _bids(scene: Scene, best: int | None, is_live: bool) -> str:
    bids = range(scene.cards + 1)
    rows = math.ceil(len(bids) / 5)
    across, parts = math.ceil(len(bids) / rows), []
    for bid in bids:
        row, column = divmod(bid, across)
        x = _fan(min(across, len(bids) - row * across), 44, 200)[column]
        chip = f'<circle r="19" fill="{CHALK}"/>' + text(0, 6.5, bid, 18, INK, bold=True)
        if bid not in scene.legal:
            chip = f'<g opacity=".3">{chip}</g>'
        elif is_live:
            chip += ring(43, 43, 22, 'class="ohio-cursor"')
            chip = _button(bid, str(bid), f"Bid {bid}", chip)
        if bid == best:
            chip += _star(15, -15)
        parts.append(placed(CENTRE_X + x, CENTRE_Y + 10 + _fan(rows, 43, 200)[row], chip))
    return text(CENTRE_X, CENTRE_Y - 21.5 * rows + 2, "How many tricks?", 13, FAINT) + "".join(
        parts
    )


def _hand_places(cards: int) -> list[tuple[float, float, float]]:
    """Return where each card of a hand lies, and its scale."""
    room = WIDTH - shapes.WIDTH - 24
    if cards <= ONE_ROW:
        return [(CENTRE_X + x, HAND_Y, 1) for x in _fan(cards, shapes.WIDTH + 4, room)]
    rows = ((math.ceil(cards / 2), HAND_Y - 34), (cards // 2, HAND_Y + 20))
    return [(CENTRE_X + x, y, 0.66) for count, y in rows for x in _fan(count, 41, room + 20)]


def _hand(scene: Scene, best: int | None, takes: Mapping[int, float], is_live: bool) -> str:
    """`takes` says how often each card takes a trick, if that is to be shown."""
    places = _hand_places(scene.seats[scene.near_seat].held)
    if not scene.hand:
        return "".join(placed(x, y, shapes.back(), scale) for x, y, scale in places)
    is_choosing, parts = bool(scene.legal) and not scene.is_bidding, []
    for (x, y, scale), card in zip(places, scene.hand, strict=True):
        is_raised = is_choosing and card in scene.legal
        drawing = _face(scene, card)
        if card in takes:
            drawing += _tag(f"{takes[card]:.0%}", shapes.BLUE if takes[card] >= 0.5 else "#6b7480")
        if is_raised and is_live:
            drawing += ring(shapes.WIDTH + 2, shapes.HEIGHT + 2, 7, 'class="ohio-cursor"')
            label = f"{scene.verb.title()} {shapes.spoken(card)}"
            drawing = _button(code(card), show(card)[:-1], label, drawing)
        elif is_choosing and not is_raised:
            drawing += DIMMED
            # A click on it is answered with the reason.
            asks = f' data-action="move" data-value="{code(card)}"' if is_live else ""
            drawing = f'<g class="ohio-barred"{asks}>{drawing}</g>'
        if is_choosing and card == best:
            drawing += _star(-15.5, 10)
        parts.append(placed(x, y - RAISE * scale**2 if is_raised else y, drawing, scale))
    return "".join(parts)


def _middle(scene: Scene, best: int | None, is_live: bool) -> str:
    if scene.layout:
        return scene.layout.svg(CENTRE_X, _place_of(scene, scene.layout.mover))
    return _bids(scene, best, is_live) if scene.is_bidding and scene.legal else _trick(scene)


def _notice(words: str, y: int) -> str:
    return placed(
        CENTRE_X,
        y,
        box(440, 44, 12, DARK, 'fill-opacity=".94"')
        + text(0, 6, words, 18, GOLD, bold=True, room=416),
    )


def felt_of(scene: Scene, hint: Advice | None, notice: str = "", is_live: bool = False) -> str:
    """Draw the table, with the hint's move starred. `notice` is laid where the hand would be."""
    best, takes = (best_option(hint._options), hint._trick_chances) if hint else (None, {})
    parts = [
        f'<rect width="{WIDTH}" height="{HEIGHT}" rx="16" fill="#1c6243"/>',
        "" if scene.layout else OVAL,
        text(16, 24, scene.title, 14, bold=True, anchor="start", room=310),
        text(WIDTH - 16, 24, scene.remark, 14, FAINT, anchor="end", room=230),
        *(_plate(scene, seat) for seat in range(len(scene.seats))),
        _terms(scene),
        text(
            18 if scene.trump_suit is None else 64,
            NEAR_Y + 27,
            scene.deck,
            11,
            FAINT,
            anchor="start",
        ),
        _last_trick(scene),
        _last_gift(scene),
        _middle(scene, best, is_live),
        "" if notice and scene.hand else _hand(scene, best, takes, is_live),
        _notice(notice, HAND_Y) if notice else "",
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}" '
        f'height="{HEIGHT}" font-family="system-ui, Helvetica, Arial, sans-serif" role="group" '
        f'aria-label="{escape(scene.title)}. {escape(scene.terms)}">{"".join(parts)}</svg>'
    )
