"""Driving a widget by the messages that a browser sends."""

import re

from live_helpers import cards_named_in

from ohio_lab.cards.notation import CODES
from ohio_lab.ui.html import shapes
from ohio_lab.ui.notebook.widgets import Table


def table_for(game):
    game._table = Table(game._screen)
    game._table.refresh()
    return game._table


def send(widget, action, value=None, turn=None):
    message = {"action": action, "value": value, "turn": turn or widget.page["turn"]}
    widget._handle_custom_msg(message, [])


def press(viewer, label):
    """Click one of a review's buttons."""
    send(viewer, "seek", re.search(rf'data-value="([^"]*)"[^>]*>{label}<', viewer.page["html"])[1])


def wait(widget):
    while widget.page["due"]:
        send(widget, widget.page["due"][0])


def offered(widget):
    return re.findall(r'class="ohio-move"[^>]* data-value="(\w+)"', widget.page["html"])


def cards_sent(widget):
    """Return every card that is named or drawn in what goes to the browser."""
    return cards_drawn_in(str(widget.page)) | cards_stored(widget)


def cards_stored(widget):
    """Return every card that is named or drawn in what a saved notebook can hold."""
    return cards_drawn_in(f"{widget.get_state()['stored_page']} {widget.picture()}")


DRAWINGS = {
    name: (shapes.face(card), shapes.face(card, card >> 4), shapes.small_face(card))
    for card, name in CODES.items()
}


def cards_drawn_in(sent):
    drawn = {name for name, forms in DRAWINGS.items() if any(form in sent for form in forms)}
    return drawn | cards_named_in(re.sub(r' d="[^"]*"', "", sent))
