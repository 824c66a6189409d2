"""Driving a widget by the messages that a browser sends."""

import re
from html import unescape
from itertools import count

from live_helpers import cards_named_in

NAMES = count()
RANKS = {"10": "T", "jack": "J", "queen": "Q", "king": "K", "ace": "A"}


class View:
    """What widget.js does, for one view of a game, a drill or a review."""

    def __init__(self, shown):
        self.widget, self.name, self.numbers = shown._as_widget(), str(next(NAMES)), count()
        self.heard, self._page = [], self.widget.public_page

    @property
    def page(self):
        public = self.widget.public_page
        return public if public["version"] > self._page["version"] else self._page

    @property
    def html(self):
        return self.page["html"].replace("\ufe0e", "")

    @property
    def phase(self):
        return self.page["phase"]

    @property
    def error(self):
        return unescape("".join(re.findall(r'role="alert">([^<]*)', self.html)))

    def send(self, name, value="", version=None):
        version = self.page["version"] if version is None else version
        action = {"name": name, "value": str(value), "version": version}
        self.heard = []
        self.widget.send = self.heard.append
        message = {"view": self.name, "action": action | {"number": next(self.numbers)}}
        self.widget._handle_custom_msg(message, [])
        assert {each["view"] for each in self.heard} == {self.name}
        self._page = self.heard[-1]["page"]

    def press(self, label):
        button = rf'data-action="(\w+)" data-value="([^"]*)"[^>]*>{label}'
        self.send(*re.search(button, self.html).groups())

    def go_on(self):
        """Make the first move on offer, or do whatever else lets the game go on."""
        if self.phase == "move":
            self.send("move", self.offered[0])
        else:
            self.send("reveal" if self.phase == "hand-over" else "go")

    def wait(self):
        while self.page["due"]:
            self.send(self.page["due"][0])

    @property
    def offered(self):
        return re.findall(r'class="[^"]*ohio-move[^>]* data-value="(\w+)"', self.html)

    @property
    def still(self):
        return self.widget.still_of(self.widget._open_screen().show())

    @property
    def cards_stored(self):
        """Every card in what a saved notebook can hold."""
        return cards_in(
            self.widget.get_state()["public_page"]["html"] + self.still["image/svg+xml"]
        )

    @property
    def cards_sent(self):
        return cards_in(self.html) | self.cards_stored


def cards_in(html):
    """Return every card that a page names or draws, but for its rules and its empty places."""
    html = re.sub(
        r'<details.*?</details>|open with 7.|<span class="ohio-spot.*?</span>', "", html, flags=re.S
    )
    spoken = re.findall(r"(\w+) of (club|diamond|heart|spade)s", html)
    drawn = re.sub(r"</b><i>", "", html)
    return cards_named_in(drawn) | {
        RANKS.get(rank, rank) + suit[0].upper()
        for rank, suit in spoken
        if rank in RANKS or rank.isdigit()
    }
