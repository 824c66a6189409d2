"""House rules from Python and from files."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ohio_lab as ol
from ohio_lab.core.rules import rounds_of
from ohio_lab.games.ohio.rules.dtypes import NO_TRUMP
from ohio_lab.games.ohio.rules.typed_options import READERS
from support import house_rules


def test_presets():
    assert ol.rules("ohio").hand_sizes == (*range(1, 13), 13, 13, 13, 13)
    assert rounds_of(ol.rules("Ohio Hook"))["hook"].tolist() == [0] * 4 + [1] * 12
    oh_hell = ol.rules("OH_HELL")
    assert oh_hell.hand_sizes == (*range(10, 0, -1), *range(2, 11))
    assert (oh_hell.hook, oh_hell.scoring.system, oh_hell.nil_bonus) == ("always", "basic", None)


@pytest.mark.parametrize(
    ("name", "sizes"),
    [("up", "123"), ("down", "321"), ("up-down", "12321"), ("Down Up", "32123")],
)
def test_named_schedules(name, sizes):
    assert ol.rules(schedule=name, max_cards=3).hand_sizes == tuple(map(int, sizes))


def test_coefficients_functions_and_nil_rounds():
    def points(**options):
        return rounds_of(ol.rules(schedule=[3, 3], **options))["points"] / 100

    assert points(scoring={"system": "wizard", "made": 25})[0, 2, 2] == 45
    assert points(scoring={"per_trick": 0.5})[0, 0, 3] == 1.5
    assert points(scoring=lambda bid, tricks, round: 10 * round + bid - tricks)[1, 3, 1] == 22
    assert points(nil_bonus=30, nil_rounds=[2])[:, 0, 0].tolist() == [10, 30]


@given(house_rules())
def test_stored_options_give_the_same_game(rules):
    again = ol.rules(**json.loads(json.dumps(rules.as_options())))
    assert rounds_of(again).tobytes() == rounds_of(rules).tobytes()


@pytest.mark.parametrize(
    "text",
    [
        'extends = "oh-hell"\nplayers = 5\nmust_trump = true\n[scoring]\nmade = 5\n',
        '\ufeffExtends = "Oh Hell"\r\n\r\nPLAYERS = "5"\r\nmust-trump = "Yes"\r\n'
        'scoring.Made = "５"',
    ],
)
def test_a_file_extends_a_preset(tmp_path, text):
    (tmp_path / "club.toml").write_bytes(text.encode())
    expected = ol.rules("oh-hell", name="club", players=5, must_trump=True, scoring={"made": 5})
    assert ol.rules(tmp_path / "club.toml") == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("playrs = 5", "Did you mean 'players'"),
        ('extends = "ohoi"', "Did you mean 'ohio'"),
        ("players = 11", "from 2 to 10"),
        ("players = 10\nlowest_card = 7\nschedule = [5]", "the deck has 32: the most is 3"),
        ('extends = "romanian-whist"\nplayers = 7', "seats 6 at most"),
        ("lowest_card = 1", "must be a rank"),
        ('one_card = "forhead"', "Did you mean 'forehead'"),
        ("players = 5\nschedule = [11]", "the most is 10"),
        ("schedule = []", "from 1 to 100 rounds"),
        ("players = ", "not valid TOML"),
        ("players = 4\nhook = True # yes", "at line 2.*must_trump = true"),
        ("trump = “spades”", 'at line 1.*trump = "spades"'),
        ("min_cards = 14", "the largest hand is 13"),
        ("step = 2\nschedule = [1, 2]", "go with a named schedule"),
        ("players = 2\nschedule = [18]", "the most is 17"),
        ('players = 4\nname = "True, “x”" # 1,5\nplayers = 5', "Cannot overwrite"),
        ("schedule = " + "[" * 40_000 + "]" * 40_000, "nested too deeply"),
        ("scoring = " + "{a = " * 10_000, "nested too deeply"),
        ("scoring" + ".a" * 40_000 + " = 1", "nested too deeply"),
        ("players = " + "9" * 5_000, "too many digits"),
        ("format = 3", "reads formats 1 and 2"),
        ("nil_bonus = nan", "must be a number"),
        ("nil_rounds = [17]", "has 16 rounds"),
        ('hook = true\nbidding = "simultaneous"', "cannot go with"),
        ("[scoring]\nmaed = 1", "Did you mean 'made'"),
        ("#" * 200_000, "limit"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_file_is_refused_by_name(tmp_path, text, cause):
    (tmp_path / "club.toml").write_bytes(text.encode())
    with pytest.raises(ol.InputError, match=cause) as refusal:
        ol.rules(tmp_path / "club.toml")
    assert "club.toml" in str(refusal.value)


@given(st.text("ab1=,.[]{}\"'#: \n\r\xa0“", max_size=25))
def test_any_file_is_used_or_refused_in_one_line(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.toml"
    path.write_bytes(text.encode())
    try:
        assert ol.rules(path) == ol.rules(name="any")
    except ol.InputError as error:
        assert "any.toml" in str(error) and "\n" not in str(error)


scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5)
anything = scalars | st.lists(scalars, max_size=3)
tables = st.dictionaries(st.sampled_from(["made", "system", "function", "points"]), anything)


@pytest.mark.parametrize("option", [*READERS, "scoring"])
@given(value=anything | tables)
def test_any_value_is_used_or_refused(option, value):
    try:
        rules = ol.rules(**{option: value})
    except ol.InputError as error:
        assert "\n" not in str(error)
    else:
        assert max(rules.hand_sizes) * rules.players <= ol.count(rules.deck)


@pytest.mark.parametrize(("players", "lowest"), [(3, "9C"), (4, "7C"), (5, "5C"), (6, "3C")])
def test_romanian_whist(players, lowest):
    rules = ol.rules("romanian-whist", players=players)
    ones, rounds = (1,) * players, rounds_of(rules)
    assert rules.hand_sizes == (*ones, *range(2, 8), *(8,) * players, *range(7, 1, -1), *ones)
    assert (ol.lowest(rules.deck), ol.count(rules.deck)) == (ol.card(lowest), 8 * players)
    assert ((rounds.trump_rule == NO_TRUMP) == (rounds.cards == 8)).all()
    assert rounds.hook.all() and rounds.must_trump.all()
    assert (rounds.points[players + 6, 0, :3] / 100).tolist() == [5, -1, -2]


def test_kachuful():
    rules = ol.rules("kachuful")
    assert rules.hand_sizes == (*range(8, 0, -1), *range(2, 9))
    assert ["CDHS"[suit] for suit in rounds_of(rules).trump_rule[:5]] == list("SDCHS")
    assert (rules.hook, rules.scoring.system, rules.nil_bonus) == ("always", "exact", None)


@pytest.mark.parametrize("typed", [7, "7", " Seven ", "７"])
def test_the_lowest_card_is_read_as_typed(typed):
    assert ol.count(ol.rules(lowest_card=typed).deck) == 32


def test_max_cards_caps_a_list_that_it_is_given_with():
    assert ol.rules(schedule=[3, 9], max_cards=5).hand_sizes == (3, 5)
    assert ol.rules("oh-hell", schedule=[12]).hand_sizes == (12,)
    stored = {"schedule": [12], "max_cards": 10}  # as an earlier release wrote such a run
    assert ol.rules().with_options(stored).hand_sizes == (12,)


def test_a_new_schedule_says_what_it_keeps_of_ohio(recwarn):
    ol.rules(players=6, schedule="up", trump="turned")
    ol.rules(players=6, schedule="up", max_cards=5)
    assert not recwarn
    with pytest.warns(UserWarning, match="no trump in round 8, where a nil scores 50"):
        ol.rules(players=6, schedule="up")


def table(rules, round):
    return rounds_of(rules)["points"][round - 1] / 100


@pytest.mark.parametrize(
    ("base", "options", "nil"),
    [
        ("ohio", {"scoring": "exact"}, 10),
        ("ohio", {"scoring": {"system": "wizard", "made": 25}}, 25),
        ("ohio", {"scoring": "exact", "nil_bonus": 50}, 50),
        ("ohio", {"scoring": {"made": 20}}, 50),
        ("ohio", {"scoring": {"missed": "-tricks"}}, 50),
        ("ohio", {"scoring": {"made": "7 + bid"}}, 7),
        ("ohio(nil_bonus=30)", {"scoring": "exact"}, 30),
        ("ohio(nil_bonus=off)", {"scoring": "ohio"}, 10),
        ("ohio(scoring=exact)", {"scoring": "ohio"}, 50),
        ("oh-hell", {"scoring": "ohio"}, 10),
        ("oh-hell", {"scoring": "ohio", "trump": "none"}, 50),
    ],
)
def test_the_nil_bonus_belongs_to_ohios_system_unless_it_is_set(base, options, nil):
    assert table(ol.rules(base, **options), 16)[0, 0] == nil


def test_stored_rules_and_format_1_keep_their_nil_bonus(tmp_path):
    assert ol.rules().with_options({"scoring": "exact"}).nil_bonus == 50
    for heading, bonus in [("format = 1", 50), ("format = 2", None), ("", None)]:
        (tmp_path / "club.toml").write_text(f'{heading}\nscoring = "exact"')
        assert ol.rules(tmp_path / "club.toml").nil_bonus == bonus
    assert not {"min_cards", "step", "first_bid"} & ol.rules("oh-hell").as_options().keys()


FORMULAS = {
    "made": "5 + cards if bid == 0 else 10 + bid^2",
    "missed": "-abs(bid - tricks) * (2 if round == rounds else 1)",
}


def test_formulas_become_tables_in_whole_games_and_lone_rounds():
    rules = ol.rules(scoring=FORMULAS)
    assert table(rules, 15)[[0, 3, 3], [0, 3, 1]].tolist() == [18, 19, -2]
    assert table(rules, 16)[3, 1] == -4
    for stored in (rules, rules.round_alone(15)):
        again = ol.rules().with_options(json.loads(json.dumps(stored.as_options())))
        assert (table(again, 0) == table(rules, 16)).all()
        assert FORMULAS["missed"] in str(again)


@pytest.mark.parametrize(
    ("made", "points"),
    [
        *((made, [10, 11, 14]) for made in ("10 + bid^2", "10+BID²", "10 - -bid**2", "=10 + b²")),
        *((made, [10, 11, 14]) for made in (" 10 + bid × bid\n", "10 + bid x bid")),
        *((made, [10, 12, 14]) for made in ("10 + 2bid", "10 + 2 t", "2(5 + bid)", "2x5 + 2b")),
        ("0.5bid^2 + 2max(bid, 1)", [2, 2.5, 6]),
        ("2⁴ + bid¹⁰", [16, 17, 1040]),
        ("50 if bid = 0 AND cards ≥ 2 else 10", [50, 10, 10]),
        ("10 + 40(bid = 0)", [50, 10, 10]),
        ("if bid = 0 then 50 else if bid <= 1 then 20, else 30", [50, 20, 30]),
    ],
)
def test_a_formula_is_read_as_people_write_it(made, points):
    rules = ol.rules(schedule=[2], scoring={"made": made})
    assert table(rules, 1).diagonal()[:3].tolist() == points
    assert ol.rules().with_options(rules.as_options()).scoring == rules.scoring


def test_a_part_of_the_scoring_can_be_set_by_its_own_name(tmp_path):
    (tmp_path / "club.toml").write_text('made = "5 + bid"\nper_miss = -1')
    meant = ol.rules(scoring={"made": "5 + bid", "per_miss": -1}).scoring
    assert ol.rules(tmp_path / "club.toml").scoring == meant
    assert ol.rules("ohio(Made=5 + bid, Scoring.per_miss=-1)").scoring == meant
    with pytest.raises(ol.InputError, match="made is given twice"):
        ol.rules("ohio(made=5, scoring.made=6)")
    with pytest.raises(ol.InputError, match=r"set scoring\.made"):
        ol.rules(scoring="5 + bid")


@pytest.mark.parametrize(
    ("made", "cause"),
    [
        ("10 / (bid - 2)", "bid 2 and 2 tricks in round 2 divides by zero"),
        ("9^9^9^9", "bid 0 .* too large"),
        ("10^bid", "bid 5 .* -10,000 to 10,000"),
        ("1 if bid < 99 else bids", "Did you mean 'bid'"),
        ("__import__('os')", "Unknown function"),
        ("bid.real", "a formula such as"),
        ("'a' * 9", "a formula such as"),
        ("1/2bid", "a formula such as"),
        ("10 + if bid = 0 then 5 else 1", "a formula such as"),
        ("2^2bid", "a formula such as"),
        ("10 and bid", "a whole test"),
        ("50 if bid == 0 or 1 else 10", "a whole test"),
        ("bid = 10", "gives no points"),
        ("max(bid)", "two numbers or more"),
        ("bid^-1", "bid 0 .* divides by zero"),
        ("(bid - 3)^0.5", "bid 0 .* root of a negative"),
        ("12,5", "a formula such as"),
        ("1+" * 200 + "1", "limit of 300"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_formula_is_refused_with_its_cause(made, cause):
    with pytest.raises(ol.InputError, match=cause):
        ol.rules(scoring={"made": made})


def test_a_coefficient_is_not_ignored_beside_a_formula():
    with pytest.raises(ol.InputError, match="is a formula"):
        ol.rules(scoring={"made": "10 + bid", "per_bid": 3})


WORDS = ["bid", "cards", "9", "0", "^", "/", "-", "*", "(", ")", "max(", ",", "if", "else", "<"]


@given(st.lists(st.sampled_from(WORDS), max_size=7).map(" ".join))
def test_any_formula_is_used_or_refused(made):
    try:
        assert abs(table(ol.rules(schedule=[2], scoring={"made": made}), 1)).max() <= 10_000
    except ol.InputError as error:
        assert "\n" not in str(error)


@pytest.mark.parametrize(
    ("settings", "sizes"),
    [
        ("min_cards=3, step=2", (3, 5, 7, 9, 11, 13, 13, 13, 13)),
        ("min_cards=8, step=2", (8, 10, 12, 13, 13, 13, 13)),
        ("schedule=down-up, min_cards=2, step=3, max_cards=9", (8, 5, 2, 5, 8)),
        ("players=2, min_cards=15", (15, 16, 17, 17)),
        ("schedule=[1, 2], scoring={system='exact', made=3}", (1, 2)),
        ("schedule=3,1, trump=[spades, none], scoring.made=max(bid, tricks == 1)", (3, 1)),
    ],
)
def test_schedules_from_typed_settings(settings, sizes):
    assert ol.rules(f"ohio({settings})").hand_sizes == sizes


@pytest.mark.parametrize(("first_lead", "leader"), [("after-dealer", 1), ("dealer", 0)])
def test_a_dealer_who_bids_first(first_lead, leader):
    rules = ol.rules(first_bid="dealer", first_lead=first_lead)
    assert (rules.dealer_position, rounds_of(rules)[0].first_leader) == (0, leader)


@pytest.mark.parametrize("game", ["ohio", "peskac"])
def test_a_name_cannot_steer_a_terminal(game):
    assert "\x1b" not in str(ol.rules(game, name="club\x1b[2J"))


@pytest.mark.parametrize("option", [*READERS, "name", "scoring"])
def test_a_number_of_5000_digits_is_refused(option):
    with pytest.raises(ol.InputError):
        ol.rules(**{option: 10**5000})


@pytest.mark.parametrize("players", [2, 5])
def test_a_dealer_who_bids_first_is_right_in_records_and_states(tmp_path, players):
    options = {"first_bid": "dealer", "min_cards": 2, "step": 2, "max_cards": 4, "hook": True}
    rules = ol.rules(players=players, scoring=FORMULAS, **options)
    ol.simulate(rules, "counter", games=1, seed=1, record=tmp_path / "deals.jsonl")
    state = ol.State(rules, seed=1)
    for number, line in enumerate((tmp_path / "deals.jsonl").read_text().splitlines()):
        deal = json.loads(line)
        assert deal["dealer"] == state.player == number % players
        assert deal["moves"][0] in deal["hands"][(deal["dealer"] + 1) % players]
        for _ in range(players * (1 + len(deal["hands"][0]))):
            state.apply(state.ask("counter"))
        assert state.rounds[number].moves[0].value == deal["bids"][deal["dealer"]]
    assert state.over and ol.sheet(tmp_path / "deals.jsonl").deals == 1 + players
