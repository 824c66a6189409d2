"""The four rows of Sevens in SVG."""

from ohio_lab.cards.sets import rank_of
from ohio_lab.games.peskac.sevens import SEVEN
from ohio_lab.games.peskac.sevens_round import Slot, rank_name
from ohio_lab.live.notebook import shapes
from ohio_lab.live.notebook.shapes import DARK, FAINT, GOLD, box, placed, ring, text
from ohio_lab.live.scene import Scene

TOP_ROW, ROW_STEP, ROOM = 126, 47, 450
SCALE = 1.28  # of a small card


def _slot(slot: Slot, is_mine: bool) -> str:
    """`is_mine` says that the player to move can lay this card now."""
    if slot.state == "laid":
        return shapes.small_face(slot.card)
    hollow = box(22, 34, 3, DARK, 'fill-opacity=".3"')
    is_seven, suit = rank_of(slot.card) == SEVEN, slot.card >> 4
    if slot.state == "empty":
        return hollow + shapes.pip(0, 0, suit, 12, "#4f9473") * is_seven
    ink = GOLD if is_mine else FAINT
    outline = box(21, 33, 3, "none", f'stroke="{ink}" stroke-dasharray="3 2"')
    rank = text(0, -3, rank_name(slot.card), 12, ink, bold=is_mine)
    return hollow + outline + rank + shapes.pip(0, 7.5, suit, 10, ink)


def layout_of(scene: Scene, middle: float, mover_at: tuple[int, int]) -> str:
    """Draw the rows about `middle`. The newest card slides in from `mover_at`."""
    parts, newest = [], ""
    for number, row in enumerate(scene.layout):
        step, y = ROOM / len(row), TOP_ROW + ROW_STEP * number
        for column, slot in enumerate(row):
            x = middle + step * (column - (len(row) - 1) / 2)
            drawing = _slot(slot, scene.verb == "lay" and slot.card in scene.legal)
            if scene.newest and slot == (scene.newest.value, "laid"):
                offset = ((mover_at[0] - x) / SCALE, (mover_at[1] - y) / SCALE)
                newest = placed(x, y, shapes.sliding(drawing + ring(23, 35, 4), *offset), SCALE)
            else:
                parts.append(placed(x, y, drawing, SCALE))
    return "".join(parts) + newest
