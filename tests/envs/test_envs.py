"""The Gymnasium and PettingZoo environments."""

import numpy as np
import pytest

import ohio_lab as ol

gymnasium, _ = map(pytest.importorskip, ("gymnasium", "pettingzoo"))

from gymnasium.utils.env_checker import check_env  # noqa: E402
from pettingzoo.test import api_test, seed_test  # noqa: E402

import ohio_lab.envs  # noqa: E402

SHORT = ol.rules("oh-hell", schedule=[3, 1, 2], one_card="forehead", players=5)
RULES = pytest.mark.parametrize(
    "rules", [SHORT, "minuses", "sevens"], ids=["ohio", "minuses", "sevens"]
)
first_legal = ol.bot(lambda observations, legal: legal.argmax(axis=1), batched=True)


def simulated(rules, others, games):
    """Return the totals by game and seat, with `first_legal` in seat 0."""
    bots = [first_legal] + [others] * (ol.rules(rules).players - 1)
    rows = ol.simulate(rules, bots, games=games, seed=7).rows()
    return rows.pivot_table("score", "game", "seat", "sum").to_numpy()


@RULES
@pytest.mark.filterwarnings("ignore:.*(Observation|Environment has not|render)")
def test_the_libraries_own_checks_pass(rules):
    check_env(gymnasium.make("OhioLab/Ohio-v0", rules=rules, opponents="counter").unwrapped)
    api_test(ohio_lab.envs.aec(rules), 200)
    seed_test(lambda: ohio_lab.envs.aec(rules), 30)


@RULES
def test_episodes_are_the_simulators_games(rules):
    env, totals = gymnasium.make("OhioLab/Ohio-v0", rules=rules, opponents="random"), []
    for seed in (7, None, None):
        (_, info), total, is_over = env.reset(seed=seed), 0, False
        while not is_over:
            _, reward, is_over, _, info = env.step(info["action_mask"].argmax())
            total += reward
        assert total == info["score"]
        totals.append(total)
    assert totals == simulated(rules, "random", 3)[:, 0].tolist()


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
@pytest.mark.parametrize(("rules", "others"), [(SHORT, first_legal), ("sevens", "counter")])
def test_a_vector_plays_the_same_games_on_threads_and_goes_on_to_the_next(rules, others, mode):
    size, options = 300, {"rules": rules, "opponents": others, "threads": 2}
    envs = gymnasium.make_vec("OhioLab/Ohio-v0", num_envs=size, autoreset_mode=mode, **options)
    (_, info), totals, finished = envs.reset(seed=7), np.zeros((99, size)), np.zeros(size, int)
    while finished.min() < 2:
        seen, rewards, ended, _, info = envs.step(info["action_mask"].argmax(axis=1))
        totals[finished, np.arange(size)] += rewards
        finished += ended
    assert seen in envs.observation_space
    assert np.array_equal(totals[:2].ravel(), simulated(rules, others, 2 * size)[:, 0])
    envs.close()


@RULES
def test_every_seat_is_rewarded_with_its_score_and_sees_its_own_view(rules):
    table, state, totals = ohio_lab.envs.aec(rules), ol.State(rules, seed=7), {}
    table.reset(seed=7)
    for agent in table.agent_iter():
        seen, reward, is_over, *_ = table.last()
        totals[agent] = totals.get(agent, 0) + reward
        if not is_over:
            assert agent == f"player_{state.player}"
            assert np.array_equal(seen["observation"], table.encoding.observe(state.view())[0])
            others = [table.observe(other) for other in table.agents if other != agent]
            assert not any(other["action_mask"].any() for other in others)
            state.apply(state.legal[0])
        table.step(None if is_over else seen["action_mask"].argmax())
    assert [totals[agent] for agent in table.possible_agents] == state.scores


def test_an_illegal_action_is_an_error_and_changes_nothing():
    env = gymnasium.make("OhioLab/Ohio-v0", cards=2, opponents="random")
    envs = gymnasium.make_vec("OhioLab/Ohio-v0", num_envs=3, cards=2, opponents="random")
    table = ohio_lab.envs.aec(cards=2)
    for each in (env, envs, table):
        each.reset(seed=1)
    for action in (0, 55, -18, 70, 52.0, "AS"):
        for step in (env.step, table.step, lambda action: envs.step([52, action, 52])):
            with pytest.raises(ol.InputError, match=r"not legal|whole number"):
                step(action)
    with pytest.raises(ol.InputError, match=r"In environment 2: The action 55 \(bid 3\)"):
        envs.step([52, 52, 55])
    assert np.array_equal(env.step(53)[0], envs.step([53, 53, 53])[0][0])
    for _ in range(5):
        envs.step(envs.action_space.sample())
