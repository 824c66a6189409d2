"""What a sheet's bids show about its players, and which of that is more than luck.

Each function takes a row for each bid. A claim allows for the number of players or pairs compared.
"""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import bdtr, ndtri

from ohio_lab.render.result import counted
from ohio_lab.stats.intervals import TAIL, Z, jackknife, mean_of

MOST_SHOWN = 8  # messages in a list, and names in a sentence

Gaps = dict[str, np.ndarray]


def events(rows: pd.DataFrame) -> dict[str, pd.Series]:
    """Return what each rate counts. It is missing where the rate does not apply."""
    return {
        "Made": rows.made,
        "Bid too high": rows.bid > rows.tricks,
        "Bid too low": rows.bid < rows.tricks,
        "Nil bids": rows.bid == 0,
        "Nils made": made_where(rows, rows.bid == 0),
    }


def made_where(rows: pd.DataFrame, kept: pd.Series) -> pd.Series:
    return rows.made.astype("boolean").where(kept.fillna(False))


def rate_table(rows: pd.DataFrame, event: pd.Series, keys: list[str]) -> pd.DataFrame:
    """Return how often `event` holds, where it is known. The bids of one deal move together."""
    known = rows.assign(hits=event.astype(float), n=1, whole=0).dropna(subset=["hits", *keys])
    if "player" in keys:
        known["player"] = pd.Categorical(known.player, rows.player.unique())
    groups = keys or ["whole"]
    deals = known.groupby([*groups, "deal"], observed=True)[["hits", "n"]].sum()
    cells = deals.groupby(groups, observed=True)
    sums, places = deals[["n", "hits"]].to_numpy(float), cells.ngroup().to_numpy()
    rate, low, high = jackknife(sums, mean_of(1), np.inf, places, is_rate=True)
    table = cells[["n"]].sum().assign(rate=rate, low=low, high=high).reset_index(drop=not keys)
    return table.astype({key: str if key == "player" else int for key in keys})


def differences(rows: pd.DataFrame, players: list[str]) -> pd.DataFrame:
    places = rows.deal, pd.Index(players).get_indexer(rows.player)
    made, missed = (sparse.csr_array((end * 1, places)) for end in (rows.made, ~rows.made))
    ahead, shared = (made.T @ missed).toarray(), ((made + missed).T @ (made + missed)).toarray()
    one, other = np.nonzero(np.triu(shared, 1))
    one, other = np.where(ahead[one, other] >= ahead[other, one], (one, other), (other, one))
    names, n = np.array(players, object), shared[one, other]
    table = pd.DataFrame({"player": names[one], "other": names[other], "n": n})
    gaps = _paired_gap(ahead[one, other], ahead[other, one], n)
    return table.assign(**gaps).sort_values("difference", ascending=False, ignore_index=True)


def trend(rows: pd.DataFrame, players: list[str]) -> pd.DataFrame:
    order = rows.groupby("player").game.rank(method="dense")
    is_later = 2 * order > order.groupby(rows.player).transform("max")
    n, made = (
        pd.crosstab(rows.player, is_later, rows.made, aggfunc=how)
        .reindex(index=players, columns=[False, True])
        .dropna()
        for how in ("size", "sum")
    )
    rates, eased = (made / n).to_numpy(float).T, ((made + 1) / (n + 2)).to_numpy(float).T
    error = np.sqrt((eased * (1 - eased) / (n.to_numpy(float).T + 2)).sum(axis=0))
    gaps = _gap(rates[1] - rates[0], eased[1] - eased[0], error)  # Agresti and Caffo's interval
    table = {"n": n.sum(axis=1).astype(int), "earlier": rates[0], "later": rates[1]} | gaps
    return pd.DataFrame(table).reset_index()


def findings(rows: pd.DataFrame, players: list[str]) -> list[str]:
    pairs = differences(rows, players)
    leads = pairs[pairs.is_clear].groupby("player", sort=False).other.agg(list)
    found = [
        f"{player} makes the bid more often than {listed(others)}."
        for player, others in leads.head(MOST_SHOWN).items()
    ]
    if len(leads) > MOST_SHOWN:
        found.append(f"{len(leads) - MOST_SHOWN} more players are clearly ahead of someone.")
    if not pairs.is_clear.all():
        longest = pairs.loc[pairs.n.idxmax()]
        luck = min((longest.high - longest.low) / 2 / Z * _clear_errors(len(pairs)), 1)
        found.append(
            f"The sheet is too short to tell any {'other ' if found else ''}two players apart: "
            f"in {counted(longest.n, 'round')}, luck alone can put one about "
            f"{counted(max(round(luck * longest.n), 1), 'made bid')} ahead of another."
        )
    noted = rows.dropna(subset="tricks")
    ends = pd.crosstab(noted.player, np.sign(noted.bid - noted.tricks))
    high, low, made = ends.reindex(columns=[1, -1, 0], fill_value=0).to_numpy().T
    leans = pd.DataFrame(_paired_gap(high, low, high + low + made)).assign(player=ends.index)
    for table, higher, lower, neither in (
        (leans, "{} bid{} too high more often than too low.",
         "{} bid{} too low more often than too high.", "Nobody clearly overbids or underbids."),
        (trend(rows, players), "{} now make{} more bids than before.",
         "{} now make{} fewer bids than before.", "Nobody is clearly improving or slipping."),
    ):  # fmt: skip
        for words, sign in ((higher, 1), (lower, -1)):
            if names := [*table.player[table.is_clear & (sign * table.difference > 0)]]:
                found.append(words.format(listed(names), "" if names[1:] else "s"))
        if len(table) and not table.is_clear.any():
            found.append(neither)
    return found


def _clear_errors(comparisons: int) -> float:
    """Return the standard errors that luck passes, in any comparison, one time in twenty."""
    return float(ndtri(1 - TAIL / max(comparisons, 1)))


def _gap(difference: np.ndarray, centre: np.ndarray, error: np.ndarray) -> Gaps:
    low, high = (np.clip(centre + sign * Z * error, -1, 1) for sign in (-1, 1))
    is_clear = abs(centre) > _clear_errors(len(centre)) * error
    return {"difference": difference, "low": low, "high": high, "is_clear": is_clear}


def _paired_gap(ahead: np.ndarray, behind: np.ndarray, n: np.ndarray) -> Gaps:
    """Compare two rates over the same `n` rounds: Bonett and Price's interval, and a sign test."""
    centre, either = (ahead - behind) / (n + 2), (ahead + behind + 2) / (n + 2)
    gap = _gap((ahead - behind) / n, centre, np.sqrt((either - centre**2) / (n + 2)))
    luck = bdtr(np.minimum(ahead, behind), ahead + behind, 0.5)
    return gap | {"is_clear": luck * len(n) < TAIL}


def listed(names: list[str]) -> str:
    if len(names) > MOST_SHOWN:
        names = [*names[: MOST_SHOWN - 1], f"{len(names) - MOST_SHOWN + 1} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
