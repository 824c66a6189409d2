"""One game behind many pages and threads: who is sent what, and which taps count."""

import re
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from live_helpers import HANDS, PLAYERS
from live_widgets import View, cards_in

import ohio_lab as ol
from ohio_lab.cards.notation import CODES, code
from ohio_lab.compiler.bits import members
from ohio_lab.live.display import Action
from ohio_lab.live.table import TableScreen
from ohio_lab.ui.html.pages import page_of

pytestmark = pytest.mark.usefixtures("quick_coach")

NAMES = ["Ana", "novice", "Cy", "Di"]
EVENTS = ["go on"] * 8 + ["slip", "slip", "reload", "timer", "undo", "stale", "hint", "cell"]


def known_to(round, seat):
    """Return the cards that a seat, or None for anyone, has seen. It asks nothing of the table."""
    seen = {round.deal.turned, *([] if seat is None else members(round.deal.hands[seat]))}
    for move in round.moves:
        if not move.is_bid and (not move.is_face_down or seat in (move.seat, move.receiver)):
            seen.add(move.value)
    return {CODES.get(card) for card in seen} | ({"7D"} if round.kind == "sevens" else set())


@settings(max_examples=8, phases=[Phase.generate])  # shrinking a game takes minutes
@given(
    rules=st.sampled_from([ol.rules(schedule=[3, 4]), ol.rules("sevens")]),
    seed=st.integers(0, 99),
    events=st.lists(st.tuples(st.sampled_from(EVENTS), st.booleans()), min_size=30, max_size=50),
)
def test_nothing_private_is_sent_until_its_owner_clicks_on_this_very_page(rules, seed, events):
    game = ol.play(rules, NAMES, seed=seed)
    session, views = game._table.session, [View(game), View(game)]
    clicked = {}  # by view: who said that they were there, while nobody else has been due
    for event, is_second in events:
        view = views[is_second]
        if event == "reload":
            view = views[is_second] = View(game)
        elif event == "cell" and not game.over and game.turn:
            game.move(game.legal[0])
            clicked.clear()
        elif event == "slip" and not session.round.is_over:
            held = members(session.round.hand_of(session.round.turn))
            view.send("move", code(min(held, key=lambda card: card in session.round.legal)))
        elif event == "stale":
            view.send("reveal", version=view.page["version"] - 1)
        elif event == "go on":
            if view.phase == "hand-over":
                clicked[view] = NAMES.index(re.search(r">I am (\w+)<", view.html)[1])
            view.go_on()
        elif event in ("timer", "undo", "hint"):
            view.send("go" if event == "timer" else event)
        due = session.person_to_move
        clicked = {each: seat for each, seat in clicked.items() if due in (None, seat)}
        assert view.cards_stored <= known_to(session.round, None)
        if not session.round.is_over:  # after which every card has been shown
            assert view.cards_sent <= known_to(session.round, clicked.get(view))


def test_a_reload_brings_back_neither_a_refused_card_nor_the_hand():
    game = ol.play("ohio", ["Ana", "Ben", "novice", "novice"], hand=HANDS, trump="none")
    for move in (0, 0, "AS"):
        game.move(move)
    view = View(game)
    view.send("reveal")
    view.send("move", "3H")
    assert view.error == "You cannot play 3♥: you must follow spades."
    assert (View(game).error, View(game).cards_sent) == ("", {"AS"})
    view.send("move", "2S")
    (reloaded := View(game)).send("go")
    assert reloaded.cards_sent == {"AS", "2S", "5S"}
    view.send("hint")
    assert view.cards_sent >= {"3H", "4D"}


@pytest.mark.parametrize("rules", [ol.rules(schedule=[2, 3]), "sevens"])
def test_a_page_for_each_seat_shows_that_seat_alone(rules):
    table = ol.play(rules, NAMES, seed=3)._table
    screens = {seat: TableScreen(table, [seat]) for seat in (0, 2, 3)}
    screens[None] = TableScreen(table, [])
    while not table.session.is_over:
        for seat, screen in screens.items():
            shown = screen.show()
            assert cards_in(page_of(shown)["html"]) <= known_to(table.session.round, seat)
            move = shown.scene.legal[:1] if shown.scene.is_bidding else map(code, shown.scene.legal)
            name = "move" if shown.phase == "move" else "go"
            screen.act(Action(name, str(next(iter(move), "")), shown.version))


def test_a_seat_moves_and_undoes_only_for_itself_and_the_next_deal_waits_for_all():
    table = ol.play(ol.rules(schedule=[1, 1]), "Ana,Ben,novice,novice", seed=1)._table
    ana, ben, watcher = (TableScreen(table, seats) for seats in ([0], [1], []))
    assert ben.act(Action("move", "0")).complaint == "Not now. Waiting for Ana…"
    assert (watcher.act(Action("move", "0")).step, ana.act(Action("move", "0")).step) == (0, 1)
    assert ben.act(Action("undo")).complaint == "Ana has moved since you did."
    assert ana.show().complaint == ""
    while not table.session.round.is_over:
        for screen in (ana, ben):
            for move in screen.show().scene.legal[:1]:
                screen.act(Action("move", str(table.session.round.code_of(move))))
        if not table.session.round.is_over:
            ana.act(Action("go"))
    assert ana.act(Action("go")).prompt == "Round 1 is over. Waiting for Ben…"
    assert [grades.verdict.headline[:3] for grades in ben.act(Action("grade")).grades] == ["Ben"]
    assert ben.act(Action("go")).scene.title.startswith("Round 2")


def test_three_quick_undos_take_back_three_moves_but_a_repeated_or_stale_one_none():
    game = ol.play("ohio", PLAYERS, cards=6, seed=1)
    for _ in range(5):
        game.move(game.legal[0])
    screen = game._open_screen()
    version = screen.show().version
    for number in (1, 2, 2, 3, 1):
        screen.act(Action("undo", version=version, number=number))
    assert len(game.hand) == 5
    game.move(game.legal[0])
    screen.act(Action("undo", version=version, number=4))
    assert len(game.hand) == 4


def test_ticks_on_other_threads_never_move_twice():
    straight = ol.play("ohio", PLAYERS, cards=13, seed=1)
    game = ol.play("ohio", PLAYERS, cards=13, seed=1)
    screens, moves = [game._open_screen() for _ in range(3)], []
    while not straight.over:
        moves.append(straight.legal[0])
        straight.move(moves[-1])
    with ThreadPoolExecutor(3) as pool:
        for move in moves:
            ticks = [pool.submit(screen.act, Action("go")) for screen in screens]
            game.move(move)
            assert not any(tick.result().complaint for tick in ticks)
    assert game._round.moves == straight._round.moves


def test_a_slow_hint_holds_up_no_move_and_is_dropped_if_it_comes_too_late(monkeypatch):
    game = ol.play("ohio", PLAYERS, cards=3, seed=1)
    screen, coach, started, moved = game._open_screen(), game._session.coach, Event(), Event()
    advice = coach.advice(game._round)
    monkeypatch.setattr(coach, "advice", lambda _: started.set() or (moved.wait(30) and advice))
    with ThreadPoolExecutor(1) as pool:
        late = pool.submit(screen.act, Action("hint"))
        assert started.wait(30)
        game.move(0)
        moved.set()
    assert late.result().hint is None


@pytest.mark.parametrize("rules", ["minuses", ol.rules("peskac", schedule="sevens minuses")])
def test_a_hints_star_has_the_longest_bar_and_a_settled_chance_has_no_column(rules):
    game = ol.play(rules, PLAYERS, seed=1)
    while not game.over and game.round == 1:
        hint = game._open_screen().act(Action("hint")).hint
        assert (hint.rows[0].is_best, hint.rows[0].bar) == (True, 1)
        assert code(hint.rows[0].move) == game.hint().best
        is_gone = game.kind == "minuses" and game._round.table.king_taker >= 0
        assert not (is_gone and "K♠" in " ".join(hint.columns))
        assert (hint.columns[0] == "Gift") == game.giving
        game.move(game.legal[0])


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        (ol.rules(schedule=[2], must_trump=True), "you must trump if you can"),
        (ol.rules(schedule=[2], hook="always"), "may not make the bids add up to 2"),
        (ol.rules(schedule=[2], scoring="wizard"), "40 for 2. A miss scores from -20 to -10."),
        (ol.rules("sevens", play_gift=True), "A gift that fits is laid at once"),
        ("minuses", "K♠ costs 16, Q♥ 6, another queen 4 and another heart 2"),
    ],
)
def test_the_table_tells_the_house_rules(rules, words):
    assert words in View(ol.play(rules, PLAYERS, seed=1)).html
