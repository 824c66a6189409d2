"""Bots dealt the rounds of a sheet: to stand beside its players, and to be fitted to them.

The fit is by simulation. Tables of `casual`s with scattered settings play the sheet's rounds, and a
regression learns how a player's figures follow from its own settings and its rivals'. Each player
then gets the mean of the settings that explain its figures, weighted by a prior round the default.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import softmax

from ohio_lab.base.errors import InputError
from ohio_lab.base.progress import in_background, progress_bar, wait_for_compiler
from ohio_lab.bots.bot import Bot
from ohio_lab.bots.naming import NamedBotText, find_bot
from ohio_lab.engine.seating import Seating
from ohio_lab.games.ohio.rules.house_rules import Rules
from ohio_lab.sheets.reading import Reading

SEED = 1  # so that a sheet always gives the same bots
PEERS = ("novice", "counter", "casual", "expert(goal=points)")
PEER_DEALS = 3_000

# Each pair is of skill and optimism.
LEAST, MOST = np.array([0, -2]), np.array([1, 2])
PRIOR_SPREAD = np.array([0.3, 0.5])
SCATTERS = ((0.35, 0.7), (0.2, 0.3))  # round the default, and then round the first estimate
GRID = np.stack(np.meshgrid(*map(np.linspace, LEAST, MOST, (41, 81))), axis=-1).reshape(-1, 2)
SEATS = 100  # simulated for each scatter
TABLE_DEALS = (100, 800)  # a trial table plays as many as the sheet has, within these limits
SWEEPS = 30
FIGURES = ["made", "is_high", "height", "way_missed", "excess"]
WILD = 3  # tricks: a bid that is further out counts as this far


class SheetDeals:
    """The rounds of a sheet that bots can be dealt, in `rows`, and their different `kinds`."""

    def __init__(self, reading: Reading) -> None:
        self.kinds: list[Rules] = []
        numbers: dict[Rules | None, int] = {}
        for alone in dict.fromkeys(filter(None, reading.deals)):
            with suppress(InputError):  # too many players, or more cards than one deck has
                self.kinds.append(Rules().with_options(alone.as_options()))
                numbers[alone] = len(numbers)
        kind = np.array([numbers.get(alone, -1) for alone in reading.deals])
        self.counts = np.bincount(kind[kind >= 0])
        self.rows = reading.rows.assign(kind=kind[reading.rows.deal]).query("kind >= 0")

    def play(self, bots: Sequence[Bot], deals: float, seed: int) -> pd.DataFrame:
        """Return a row for each bid of about `deals` deals, mixed as the sheet's are."""
        counts = self.counts * np.equal([rules.players for rules in self.kinds], len(bots))
        counts = np.ceil(deals * counts / counts.sum()).astype(int)
        stop, parts = np.zeros(1, np.int64), []
        for rules, count, end in zip(self.kinds, counts, counts.cumsum(), strict=True):
            if count:
                seating = Seating(rules, tuple(bots), seed)
                parts.append(seating.play(range(end - count, end), stop).results[:, 0])
        results = np.concatenate(parts)
        deal, seat = np.indices(results.shape).reshape(2, -1)
        kind = np.repeat(range(len(counts)), counts)[deal]
        columns = {key: results[key].ravel() for key in ("position", "bid", "tricks")}
        return pd.DataFrame(columns, dtype=int).assign(
            deal=deal,
            seat=seat,
            kind=kind,
            players=len(bots),
            cards=np.take([rules.hand_sizes[0] for rules in self.kinds], kind),
            total_bid=results["bid"].sum(axis=1)[deal],
            made=columns["bid"] == columns["tricks"],
        )

    def compile(self, bot: Bot) -> None:
        seating = Seating(self.kinds[0], (bot,) * self.kinds[0].players, SEED)
        wait_for_compiler(in_background(partial(seating.play, range(0), np.zeros(1, np.int64))))


def peer_rows(sheet: SheetDeals) -> pd.DataFrame:
    """Return a row for each bid of each of `PEERS`. Their deals are numbered below zero."""
    shares = sheet.rows.drop_duplicates("deal").players.value_counts(normalize=True)
    frames, first = [], -1
    for name in PEERS:
        sheet.compile(bot := find_bot(name))
        for players, share in shares.items():
            rows = sheet.play([bot] * players, share * PEER_DEALS, SEED).drop(columns="kind")
            frames.append(rows.assign(deal=first - rows.deal, player=f"{name.split('(')[0]} bots"))
            first -= len(rows)
    return pd.concat(frames, ignore_index=True)


def _figures(rows: pd.DataFrame) -> pd.DataFrame:
    """Return what the fit matches, in measures that one wild bid cannot sway."""
    excess, share = rows.bid - rows.tricks, rows.cards / rows.players
    height = (rows.bid - share).clip(-WILD, WILD)
    figures = [rows.made, rows.bid > share, height, np.sign(excess), excess.clip(-WILD, WILD)]
    return pd.DataFrame(dict(zip(FIGURES, figures, strict=True))).astype(float)


def _terms(settings: np.ndarray) -> np.ndarray:
    """Return the regression's inputs. It has them for a player, and their mean for the rivals."""
    skill, optimism = settings.T
    return np.column_stack([skill, optimism, skill**2, optimism**2, skill * optimism])


def _play_trial(sheet: SheetDeals, settings: np.ndarray, seed: int) -> pd.DataFrame:
    """Return the terms and then the figures of each bid at one table, by its kind of round."""
    casual, terms = find_bot("casual"), _terms(settings)
    bots = [casual(skill=skill, optimism=optimism) for skill, optimism in settings.tolist()]
    rows = sheet.play(bots, np.clip(sheet.counts.sum(), *TABLE_DEALS), seed)
    both = np.hstack([terms, (terms.sum(axis=0) - terms) / (len(bots) - 1)])
    return pd.DataFrame(both[rows.seat]).join(_figures(rows)).set_index(rows.kind)


class _Response:
    """A figure is a level for the kind of round, plus the effects of the player and the rivals."""

    def __init__(self, trials: pd.DataFrame) -> None:
        means = trials.groupby("kind").mean()
        terms, figures = np.hsplit((trials - means.loc[trials.index]).to_numpy(), [-len(FIGURES)])
        slopes = np.linalg.lstsq(terms, figures)[0]
        self.own, self.rivals = np.vsplit(slopes, 2)
        self.levels = means[FIGURES] - means.drop(columns=FIGURES).to_numpy() @ slopes
        self.covariance = np.cov((figures - terms @ slopes).T) + 1e-3 * np.eye(len(FIGURES))


def _posterior_means(
    rows: pd.DataFrame, who: np.ndarray, response: _Response, default: np.ndarray
) -> np.ndarray:
    """Estimate each player's settings, given the others', until they settle."""
    gaps = _figures(rows) - response.levels.loc[rows.kind].to_numpy()
    seen = gaps.groupby(who).mean().fillna(0).to_numpy()
    # Two means move together through the bids that both rest on. One with no bids says nothing.
    counts = np.maximum(gaps.groupby(who).count().to_numpy(), 1e-6)
    across, down = counts[:, None], counts[..., None]
    precision = np.linalg.inv(response.covariance * np.minimum(across, down) / (across * down))

    sat = sparse.csr_array((np.ones(len(rows)), (rows.deal, who)))
    met = (sat.T @ sat).toarray()
    np.fill_diagonal(met, 0)
    met /= met.sum(axis=1, keepdims=True)

    prior = (((GRID - default) / PRIOR_SPREAD) ** 2).sum(axis=1)
    effects, settings = _terms(GRID) @ response.own, np.tile(default, (len(seen), 1))
    for _ in range(SWEEPS):
        own = seen - met @ _terms(settings) @ response.rivals
        errors = effects - own[:, None]
        misfit = (errors @ precision * errors).sum(axis=-1)
        # Half a step, since all the players move at once.
        settings = (settings + softmax(-(misfit + prior) / 2, axis=1) @ GRID) / 2
    return settings


def fit_casuals(sheet: SheetDeals, names: list[str]) -> list[str]:
    """Return the `casual` that plays most like each player, as it would be typed."""
    casual, rows = find_bot("casual"), sheet.rows
    default = np.array([casual.parameters["skill"], casual.parameters["optimism"]], float)
    who, dealt = pd.factorize(rows.player)
    settings = np.tile(default, (len(dealt), 1))
    trials: list[pd.DataFrame] = []
    if len(rows):
        sheet.compile(casual)
        random, deals = np.random.default_rng(SEED), rows.drop_duplicates("deal")
        # Every size of table must be among them, or its rounds could not be judged.
        chosen = [*deals.drop_duplicates("players").deal]
        chosen += [*random.choice(deals.deal, int(SEATS / deals.players.mean()))]
        with progress_bar(len(SCATTERS) * len(chosen), "trial tables") as report:
            for scatter in SCATTERS:
                for deal in chosen:
                    tried = random.normal(settings[who[rows.deal == deal]], scatter)
                    trials.append(_play_trial(sheet, tried.clip(LEAST, MOST), SEED + len(trials)))
                    report(len(trials))
                settings = _posterior_means(rows, who, _Response(pd.concat(trials)), default)
    fitted = dict(zip(dealt, settings, strict=True))
    return [_named(name, *fitted.get(name, default)) for name in names]


def _named(name: str, skill: float, optimism: float) -> str:
    text = NamedBotText(f"casual(skill={skill:.2f}, optimism={optimism:z.2f})")
    text.name = name
    return text
