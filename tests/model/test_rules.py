"""House rules from Python and from files."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ohio_lab as ol
from ohio_lab.games.ohio.options import READERS
from ohio_lab.model.rules import as_options, rounds_of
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
    again = ol.rules(**json.loads(json.dumps(as_options(rules))))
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
        ("players = 8", "from 3 to 7"),
        ("players = 5\nschedule = [11]", "the most is 10"),
        ("schedule = []", "from 1 to 100 rounds"),
        ("players = ", "not valid TOML"),
        ("players = 4\nhook = True # yes", "line 2, 'hook = True # yes'. Write true and false"),
        ("trump = “spades”", "straight quotes"),
        ("trump = ‘spades’\r\n", "straight quotes"),
        ("players\xa0= 5", "no-break space"),
        ("players = 5\u200b", "invisible character"),
        ("trump = spades", "word in quotes"),
        ("trump = turned\n", "word in quotes"),
        ('trump = ["none", hearts]', "word in quotes"),
        ("nil_bonus = 12,5", "with a point, as in 12.5"),
        ("schedule = 1, 2, 3", "list in brackets"),
        ("[scoring]\nmissed = −5", "plain hyphen"),
        ("players: 5", "not a colon"),
        ("must trump = true", "Join the words"),
        ('players = 4\nname = "True, “x”" # 1,5\nplayers = 5', "Cannot overwrite"),
        ("schedule = " + "[" * 40_000 + "]" * 40_000, "nested too deeply"),
        ("scoring = " + "{a = " * 10_000, "nested too deeply"),
        ("scoring" + ".a" * 40_000 + " = 1", "nested too deeply"),
        ("players = " + "9" * 5_000, "too many digits"),
        ("format = 2", "reads format 1"),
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
        assert max(rules.hand_sizes) * rules.players <= 52
