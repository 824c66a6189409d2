"""What the server refuses, and what it never makes anyone wait for."""

import socket
from pathlib import Path
from threading import Event
from types import SimpleNamespace

import pytest
from web_helpers import PATIENCE, OpenPage, fetch, link, serving, until

from ohio_lab.base.errors import InputError
from ohio_lab.base.progress import in_background
from ohio_lab.web import guard, network, streams

NO_ANSWERS = {"answers": []}


def moves_made(site):
    return len(site.evening.table.session.round.moves)


def test_every_address_needs_a_token_and_this_computers_name(site):
    ana, origin = link(site, "Ana"), site.listener.origins[0]
    nearly = ana[:-2] + ("0/" if ana[-2] != "0" else "1/")
    for path in ("", "play", "score", "ask", "play/events", "static/live.js", "scores.csv"):
        for start in (f"{origin}/", nearly, f"{origin}/%C3%A9/"):
            assert fetch(start + path).status == 403
        assert fetch(ana + path, Host="table.example").status == 403
        assert fetch(ana + path, Origin="http://table.example").status == 403
    assert fetch(f"{nearly}ask", NO_ANSWERS).status == 403
    for foreign in (None, "null", "http://table.example", "http://127.0.0.1:1"):
        assert fetch(f"{ana}ask", NO_ANSWERS, Origin=foreign).status == 403
    assert fetch(f"{ana}ask", NO_ANSWERS).status == 200
    page = fetch(ana)
    assert page.getheader("Referrer-Policy") == "no-referrer"
    assert "default-src 'none'; script-src 'self'" in page.getheader("Content-Security-Policy")
    assert site.listener.socket.getsockname()[0] == "127.0.0.1"


def test_a_link_opens_its_own_seat_and_no_other(site):
    host, ana, bo = (OpenPage(link(site, who)) for who in ("host", "Ana", "Bo"))
    tokens = site.evening.links.tokens.values()
    assert sum(token in host.page["html"] for token in tokens) == 3
    assert "data-card" not in host.page["html"]
    assert not any(token in bo.page["html"] + fetch(bo.address).text for token in tokens)
    assert fetch(f"{link(site, 'guest')}play/events").status == 404
    assert fetch(f"{bo.address}tap", ana.message("move", "0")).status == 409
    assert fetch(f"{bo.address}tap", host.message("coach", "off")).status == 409
    assert bo.tap("coach", "off").status == 400
    bo.tap("move", "0")
    bo.wait_for("Not now.")
    assert moves_made(site) == 0 and site.evening.table.session.has_coach


def test_a_stale_or_repeated_tap_does_nothing(site):
    ana = OpenPage(link(site, "Ana"))
    first = ana.message("move", "1")
    assert fetch(f"{ana.address}tap", first).status == 204
    ana.wait_for("Waiting for Bo")
    ana.tap("undo")
    ana.wait_for("Ana to bid")
    fetch(f"{ana.address}tap", first | {"version": ana.page["version"]})
    ana.tap("move", "1", version=first["version"])
    assert ana.tap("move", "1", version=None).status == 400
    assert moves_made(site) == 0


def test_a_second_tap_does_not_enter_the_next_players_bid(site, monkeypatch):
    monkeypatch.setattr("ohio_lab.sheets.scorecard.Scorecard.chances", lambda _: None)
    first, second = (OpenPage(link(site, who), "score") for who in ("guest", "Bo"))
    for page in (first, second):
        page.tap("start", "ohio", text="Ana,Bo,Cy")
    for page in (first, second):
        page.wait_for("What does Ana bid?")
    first.tap("enter", "1/0/bid=1")
    first.tap("enter", "1/1/bid=1")
    second.tap("enter", "1/0/bid=0")
    card = site.keeper.card
    assert (card.game, card.rounds[0].entries["bid"]) == ("1", [1, None, None])


def test_no_request_names_a_file_or_a_bot(site):
    Path("rules.toml").write_text("players = 2")
    score = OpenPage(link(site, "guest"), "score")
    score.tap("start", "rules.toml", text="Ana, Bo")
    score.wait_for("Choose the rules from the list.")
    assert not Path("scores.csv").exists()
    assert fetch(f"{score.address}ask", NO_ANSWERS | {"opponents": "novice"}).status == 400
    for name in ("game.jsonl", "static/..%2Fsite.py", "static/site.py"):
        assert fetch(score.address + name).status == 404


def test_size_rate_and_open_pages_have_limits(site, monkeypatch):
    ana, bo = link(site, "Ana"), link(site, "Bo")
    big = fetch(f"{ana}ask", " " * (guard.MAX_BYTES + 1))
    assert (big.status, "8,192 bytes" in big.text) == (413, True)
    assert fetch(f"{ana}ask", b"", **{"Transfer-Encoding": "chunked"}).status == 413
    assert fetch(f"{ana}ask", "[" * 4_000).status == 400
    monkeypatch.setattr(streams, "MAX_PAGES", 2)
    oldest, _, newest = (OpenPage(ana) for _ in range(3))
    oldest.next("replaced")
    assert (oldest.tap("go").status, newest.tap("go").status) == (409, 204)
    monkeypatch.setattr(guard, "BURST", 3)
    monkeypatch.setattr(guard, "RATE", 0)
    assert [fetch(bo).status for _ in range(4)] == [200, 200, 200, 429]
    assert fetch(ana).status == 200


def test_slow_advice_holds_up_nobodys_move(site, monkeypatch):
    waiting, go_on = [], Event()

    def slow(*_):
        waiting.append(1)
        assert go_on.wait(PATIENCE)
        raise InputError("No advice.")

    monkeypatch.setattr("ohio_lab.web.asking.AskPage._advice", slow)
    monkeypatch.setattr(site.evening.table.session.coach, "advice", slow)
    ana, bo = (OpenPage(link(site, who)) for who in ("Ana", "Bo"))
    answers = [["hand", "AS"], ["trump", "none"], ["place", "0"]]
    question = (f"{link(site, 'guest')}ask", {"answers": answers, "wants_advice": True})
    asked = [in_background(lambda: fetch(*question)) for _ in range(guard.MAX_AT_WORK)]
    asked.append(in_background(lambda: ana.tap("hint")))
    until(lambda: len(waiting) == len(asked))
    assert fetch(*question).status == 429
    ana.tap("move", "1")
    bo.wait_for("Bo to bid")
    bo.tap("move", "0")
    assert moves_made(site) == 2 and not any(future.done() for future in asked)
    go_on.set()
    assert "No advice." in asked[0].result(PATIENCE).text


def test_without_the_coach_a_seat_gets_no_advice():
    with serving(coach=False) as site:
        host, ana = (OpenPage(link(site, who)) for who in ("host", "Ana"))
        ana.tap("hint")
        ana.wait_for("without the coach")
        assert fetch(f"{ana.address}ask", NO_ANSWERS).status == 403
        host.tap("coach", "on")
        ana.wait_for('data-action="hint"')
        assert "Tap your cards" in fetch(f"{ana.address}ask", NO_ANSWERS).text


def test_a_port_in_use_is_named():
    with network.listen(0, on_lan=False).socket as taken:
        port = taken.getsockname()[1]
        with pytest.raises(InputError, match=f"Port {port} is in use.*--port"):
            network.listen(port, on_lan=False)


def test_the_home_network_is_chosen_from_the_systems_own_list(monkeypatch):
    cards = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "10.0.0.7", "wlan0": "192.168.1.9"}
    cards |= {"eth1": "169.254.3.3", "down0": "192.168.0.2"}
    monkeypatch.setattr(
        network.psutil, "net_if_addrs",
        lambda: {n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in cards.items()},
    )  # fmt: skip
    states = {name: SimpleNamespace(isup=name != "down0") for name in cards}
    monkeypatch.setattr(network.psutil, "net_if_stats", lambda: states)
    assert network.lan_addresses() == ["192.168.1.9", "10.0.0.7", "172.17.0.1"]
    cards = {"lo": "127.0.0.1"}
    with pytest.raises(InputError, match="on no network"):
        network.lan_addresses()
