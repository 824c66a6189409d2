"""The notebook's table and viewer, driven by the messages that a browser sends."""

import re
from html import unescape
from xml.etree import ElementTree

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from live_helpers import (
    HANDS,
    ODD_NAMES,
    PLAYERS,
    SAMPLE,
    cards_named_in,
    deals_in,
    play_out,
    write_deals,
)
from live_widgets import View

import ohio_lab as ol
from ohio_lab.cards.notation import code

pytestmark = pytest.mark.usefixtures("quick_coach")


def test_no_page_of_a_game_for_three_people_holds_a_hidden_card():
    names = ["Ana", "Ben", "counter", "Di"]
    table = View(ol.play(ol.rules(schedule=[3, 2]), names, seed=1, record="game.jsonl"))
    holder, hand_overs = None, 0
    while (phase := table.phase) != "game-over":
        assert not table.error
        deal = deals_in("game.jsonl")[-1]
        holder = None if phase in ("hand-over", "round-over") else holder
        held = set() if holder is None else set(deal["hands"][holder]) - set(deal["moves"])
        assert table.cards_sent - {deal["trump"], *deal["moves"]} == held
        assert table.cards_stored <= {deal["trump"], *deal["moves"]}
        if phase == "hand-over":
            holder = names.index(re.search(r">I am (\w+)<", table.html)[1])
            hand_overs += 1
        if phase == "move":
            table.send("hint")
            assert table.cards_sent - {deal["trump"], *deal["moves"]} == held
            table.send("move", table.offered[0])
        else:
            table.go_on()
    assert hand_overs >= 15
    table.wait()
    assert table.html.count("expert, same cards") == 3


@settings(max_examples=8)
@given(
    players=st.integers(2, 10),
    lowest=st.sampled_from([2, 7]),
    rule=st.sampled_from(["forehead", "blind"]),
    people=st.integers(1, 2),
    seed=st.integers(0, 99),
)
@example(players=4, lowest=7, rule="forehead", people=2, seed=1)
def test_a_one_card_round_shows_exactly_what_its_rule_allows(players, lowest, rule, people, seed):
    rules = ol.rules(players=players, lowest_card=lowest, one_card=rule, schedule=[1])
    game = ol.play(rules, ["Ana", "Ben"][:people] + ["novice"] * (players - people), seed=seed)
    table, round = View(game), game._session.round
    cards = [code(ol.highest(hand)) for hand in round.deal.hands]
    holder = 0 if people == 1 else None
    while (phase := table.phase) != "game-over":
        public = {code(round.deal.turned), *(code(m.value) for m in round.moves if not m.is_bid)}
        holder = None if phase == "hand-over" else holder
        own = set() if holder is None or game.bidding else {cards[holder]}
        others = (
            set(cards) - {cards[holder]} if holder is not None and rule == "forehead" else set()
        )
        if phase == "move":
            table.send("hint")
            assert (set(game.hand), set(game.seen.values())) == (own, others - public)
            assert cards_named_in(repr(game.hint())) <= public | own | others
        assert table.cards_sent == public | own | others
        storable = public | own | others if people == 1 else public
        assert table.cards_stored == cards_named_in(repr(game)) == storable
        holder = round.turn if phase == "hand-over" else holder
        table.go_on()
        assert not table.error


@pytest.mark.parametrize("rule", ["forehead", "blind"])
def test_a_card_that_its_bidder_cannot_see_changes_no_hint(rule):
    def hint(own, other):
        hands = {0: own, 1: other, 2: "3C", 3: "4C"}
        return ol.play(ol.rules(one_card=rule), PLAYERS, hand=hands, trump="9S").hint().table

    assert hint("AS", "5D").equals(hint("2H", "5D"))
    assert hint("AS", "5D").equals(hint("AS", "KS")) == (rule == "blind")


def test_the_score_sheet_gives_the_chances_of_winning_while_there_is_more_to_play(command):
    game = ol.play(ol.rules(schedule=[1, 2, 1]), PLAYERS, seed=1, record="game.jsonl")
    table = View(game)
    assert "To win" not in table.html
    play_out(game, rounds=1)
    chances = [f"{chance:.0%}" for chance in game.review().chances.loc[1]]
    assert f"<td>{'</td><td>'.join(['To win', *chances])}</td>" in table.html
    output = command("play", "--record", "game.jsonl", typed="score\n")[1]
    assert re.search(" +".join(["To win", *chances]), output)
    play_out(game)
    assert "To win" not in table.html


def test_a_hint_and_a_grade_give_the_reason_in_the_notebook_and_the_terminal(command):
    def tells(text, lines):
        words = " ".join(unescape(text).replace("\ufe0e", "").split())
        return len(lines) > 1 and all(line in words for line in lines)

    game = ol.play("ohio", PLAYERS, hand="AS 2H", trump="9S", seed=1, record="game.jsonl")
    table, hint = View(game), game.hint()
    table.send("hint")
    assert tells(table.html, hint.why)
    assert '"ohio-tag">100%<' in table.html
    output = command("play", "--record", "game.jsonl", typed="hint\n")[1]
    assert tells(output, hint.why)
    assert re.search(r"Hand +A♠ +2♥ *\nTakes +100% ", output)
    play_out(game)
    table.wait()
    viewer = View(game.review())
    why = game._session.coach.decisions(game._session.round, 0)[0].why
    printed = command("review", "game.jsonl", "--samples", 40)[1]
    assert all(tells(text, why) for text in (table.html, viewer.html, printed))


def test_a_sealed_bid_and_an_undo_give_nothing_away():
    table = View(ol.play(ol.rules(bidding="simultaneous"), "Ana,Ben", hand=HANDS, trump="none"))
    table.send("move", 3)
    assert "Pass the screen to Ana" in table.error
    for action, value in (("reveal", ""), ("move", 3), ("reveal", "")):
        table.send(action, value)
    assert "bid sealed" in table.html
    assert not re.search("bid 3|3 bid", table.html)
    table.send("undo")
    assert (table.phase, table.cards_sent) == ("hand-over", set())


def test_a_saved_picture_shows_a_lone_persons_hand_and_how_to_go_on():
    table = View(ol.play("ohio", PLAYERS, hand=HANDS, trump="none", record="game.jsonl"))
    assert table.cards_stored == {"AS", "4S", "KH"}
    assert "run ol.play(record=&#39;game.jsonl&#39;)" in table.still["text/html"]
    assert "was not saved" in View(ol.play("ohio", PLAYERS)).widget.way_on


def test_a_game_resumed_between_rounds_shows_that_rounds_grades():
    write_deals("game.jsonl", deals_in(SAMPLE)[:2])
    table = View(ol.play(record="game.jsonl"))
    table.wait()
    assert table.phase == "round-over"
    assert "Zoë bid 0, took 0." in table.html
    from_code = ol.play(record="game.jsonl")
    assert (from_code.round, from_code.turn) == (3, "Zoë")


def test_a_review_opens_at_the_costliest_decision_of_the_game(command):
    rules = ol.rules(schedule=[1] * 4, scoring=lambda b, t, r: (b == t) * (10 + 90 * (r == 3)))
    game = ol.play(rules, PLAYERS, seed=2, record="game.jsonl", goal="points")
    while not game.over:
        is_slip = game.bidding and game.round in (1, 3)
        game.move(1 - game.hint().best if is_slip else game.hint().best)
    first, third = game.review().decisions.query("flagged").itertuples()
    assert third.loss > first.loss
    viewer = View(game.review())
    assert "<b>Round 3" in viewer.html
    viewer.send("seek", re.search(r'"([\d/]+)"><td><button[^>]*>Round 1, bid', viewer.html)[1])
    assert "<b>Round 1" in viewer.html
    assert viewer.html.count("<polyline") == 4
    output = command("review", "game.jsonl", "--goal", "points", "--samples", 40)[1]
    assert re.findall(r"Round (\d), bid", output.partition("decisions: Ana")[2]) == ["3", "1"]


def test_a_click_on_an_old_page_is_ignored():
    game = ol.play("ohio", PLAYERS, hand=HANDS, trump="9S")
    table = View(game)
    game.move(3)
    turn = table.page["version"]
    table.send("move", "AS", turn)
    table.wait()
    table.send("move", "KH", turn)
    assert (game.hand, table.error) == (["4S", "KH"], "")


def test_bots_move_one_at_a_time_and_a_finished_trick_stays():
    game = ol.play("ohio", PLAYERS, hand=HANDS, trump="9S", dealer=0, pace=0.5)
    table, pauses = View(game), []
    table.send("move", 1)
    while "took the trick" not in table.html:
        pauses.append(table.page["due"])
        table.go_on()
    assert pauses == [("go", 0.5)] * 3 + [None]
    assert table.html.count("data-card=") + len(table.offered) == 2 + 4 + 1  # hand, trick, trump


def test_a_bots_error_shows_without_its_cards_and_play_can_go_on():
    failures = [ZeroDivisionError("<i>oops</i>")]

    def moody(view):
        if failures:
            raise failures.pop()
        return view.nearest_bid(0)

    table = View(ol.play("ohio", ["Ana", moody], hand=HANDS, trump="none"))
    table.send("move", 1)
    table.wait()
    assert "The bot moody raised ZeroDivisionError: &lt;i&gt;oops" in table.html
    assert table.cards_sent == {"AS", "4S", "KH"}
    table.send("go")
    table.wait()
    assert (table.phase, table.error) == ("move", "")


def test_names_stay_text_in_the_page_the_picture_and_the_viewer():
    game = ol.play("ohio", ODD_NAMES, cards=2, seed=1)
    table = View(game)
    play_out(game)
    table.wait()
    viewer = View(game.review())
    for widget in (table, viewer):
        picture = ElementTree.fromstring(widget.still["image/svg+xml"])
        assert set(ODD_NAMES) <= {part.get("title") for part in picture.iter()}
        assert "<b>Zoë" not in widget.html
        assert "&lt;b&gt;Zoë&lt;/b&gt; bid 0, took" in widget.html


@pytest.mark.parametrize(("players", "cards"), [(2, 17), (5, 10), (6, 8), (7, 7), (10, 5)])
def test_every_size_of_table_offers_every_bid(players, cards):
    table = View(ol.play(ol.rules(players=players), cards=cards, seed=1))
    assert table.offered == [str(bid) for bid in range(cards + 1)]
    assert len(table.cards_sent) == cards


def test_the_viewer_steps_through_any_deal_from_any_seat():
    viewer, deal = View(ol.review(SAMPLE, samples=40)), deals_in(SAMPLE)[1]
    viewer.send("seek", "2/1")
    viewer.press("Start")
    viewer.press("‹ Back")
    assert f"novice bid {deal['bids'][2]}, took {deal['tricks'][2]}" in viewer.html
    told = []
    for _ in range(12):
        told += re.findall(r"<b>Next, [^<]* plays ([^<]*)</b>", viewer.html)
        viewer.press("Next ›")
    assert [cards_named_in(card).pop() for card in told] == deal["moves"]
    assert "The round is over" in viewer.html
    viewer.send("seek", "2/1/2")
    assert (viewer.page["step"], viewer.error) == (2, "")
