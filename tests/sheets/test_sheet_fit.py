"""Known `casual`s are found again from their score sheet."""

import numpy as np
import pytest

import ohio_lab as ol

TRUE = np.array([(0.9, 0.0), (0.15, 0.0), (0.5, 0.8), (0.5, -0.8)])
BOTS = [f"casual(skill={skill}, optimism={optimism})" for skill, optimism in TRUE]


def settings_of(club):
    return np.array([list(ol.bot(bot).parameters.values()) for bot in club.bots])


def made_rates(bots):
    return ol.simulate("ohio", bots, games=300, seed=2).bid_success("seat").rate.to_numpy()


@pytest.fixture(scope="module")
def rows():
    rows = ol.simulate("ohio", BOTS, games=30, seed=1).rows()
    return rows.assign(player="Seat " + rows.seat.astype(str))


@pytest.fixture(scope="module")
def club(rows):
    return ol.sheet(rows)


def test_the_fitted_table_makes_its_bids_as_the_sheet_s_did(club):
    assert made_rates(club.bots) == pytest.approx(club.bid_success().rate.to_numpy(), abs=0.03)
    skill, _ = settings_of(club).T
    assert skill[0] > skill[1] + 0.3


def test_thirty_games_give_back_the_table(club):
    assert made_rates(club.bots) == pytest.approx(made_rates(BOTS), abs=0.05)


def test_thirty_games_give_back_the_optimism(club):
    _, optimism = settings_of(club).T
    # Thirty games leave one seat's optimism uncertain by about 0.2. The default is off by 0.4.
    assert abs(optimism - TRUE[:, 1]).mean() < 0.25


def test_ticks_alone_show_optimism_and_a_guest_stays_near_the_default(rows):
    ticks = rows.assign(made=rows.bid == rows.tricks).drop(columns=["tricks", "score"])
    is_guest = (rows.game == 29) & (rows.seat == 2) & (rows["round"] > 14)
    found = settings_of(ol.sheet(ticks.assign(player=ticks.player.mask(is_guest, "Guest"))))
    assert found[2, 1] > 0.4 and found[3, 1] < -0.4
    assert found[4] == pytest.approx([0.5, 0], abs=0.35)
