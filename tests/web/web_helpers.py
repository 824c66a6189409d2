"""A server in this process, on a free port of 127.0.0.1, and a plain client for it."""

import json
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

import ohio_lab as ol
from ohio_lab.base.progress import in_background
from ohio_lab.live.opening import Request
from ohio_lab.web.links import GUEST, HOST, Visitor
from ohio_lab.web.network import listen
from ohio_lab.web.site import Site

PATIENCE = 200  # seconds; a cold cache means compiling
PLAYERS = "Ana,Bo,counter,counter"


def short_game(**changes):
    usual = {"rules": ol.rules(schedule=[2, 1]), "players": PLAYERS, "seed": 3, "samples": 40}
    return Request(**usual | changes)


@contextmanager
def serving(**changes):
    listener = listen(0, on_lan=False)
    site = Site(listener, short_game(**changes), Path("game.jsonl"), Path("scores.csv"), pace=0)
    running = in_background(site.run)
    try:
        yield site
    finally:
        site.server.should_exit = site.server.force_exit = True
        running.result(PATIENCE)
        site.evening.close()


def link(site, who):
    return site.link_for({"host": HOST, "guest": GUEST}.get(who, Visitor("player", who)))


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def begin_request(address, body=None, **headers):
    """Send a request as the table's own page would, but for `headers`. None leaves one out."""
    parts = urlsplit(address)
    usual = {} if body is None else {"Origin": f"http://{parts.netloc}"}
    sent = {name: value for name, value in (usual | headers).items() if value is not None}
    connection = HTTPConnection(parts.netloc, timeout=PATIENCE)
    data = json.dumps(body) if isinstance(body, dict) else body
    connection.request("GET" if body is None else "POST", parts.path, data, sent)
    return connection


def fetch(address, body=None, **headers):
    with closing(begin_request(address, body, **headers)) as connection:
        response = connection.getresponse()
        response.text = response.read().decode()
        return response


class OpenPage:
    """A page's stream of events, and its taps."""

    def __init__(self, address, page="play"):
        self.address, self._numbers = address, count(1)
        self._connection = begin_request(f"{address}{page}/events")
        self._events = self._connection.getresponse()
        self.stream, self.page = self.next("stream"), self.next("page")

    def next(self, wanted):
        while (line := self._events.readline().decode()) != f"event: {wanted}\n":
            assert line, "The stream has ended."
        return json.loads(self._events.readline().removeprefix(b"data: "))

    def message(self, name, value="", **more):
        tap = {"stream": self.stream, "name": name, "value": value, "number": next(self._numbers)}
        return tap | {"version": self.page["version"]} | more

    def tap(self, name, value="", **more):
        return fetch(f"{self.address}tap", self.message(name, value, **more))

    def wait_for(self, words):
        while words not in self.page["html"]:
            self.page = self.next("page")
