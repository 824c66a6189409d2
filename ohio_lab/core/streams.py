"""Random streams that can be read at any place, so no result depends on threads or chunks."""

import secrets

import numpy as np

from ohio_lab.core.errors import whole_number
from ohio_lab.core.jit import inline, kernel

MAX_SEED = 2**63 - 1
CARDS_STREAM, BOTS_STREAM = 0, 1


@kernel
def draw(stream: int, place: int) -> int:
    """Return 63 random bits (SplitMix64). They may also serve as a new stream."""
    bits = np.uint64(stream) + np.uint64(place + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64((bits ^ bits >> np.uint64(31)) >> np.uint64(1))  # type: ignore[return-value]


@inline
def deal_stream(seed: int, game: int, round_index: int, purpose: int) -> int:
    """Return the stream that deals a round's cards, or the one that its bots draw from."""
    return draw(draw(draw(seed, purpose), game), round_index)


@inline
def scale_below(bits: int, limit: int) -> int:
    """Turn a draw into a number below `limit`, with a bias under `limit` in 2**36."""
    return (bits >> 27) * limit >> 36


@inline
def scale_to_fraction(bits: int) -> float:
    """Turn a draw into a number from 0 up to, but not including, 1."""
    return (bits >> 10) * 2.0**-53


def seed_or_fresh(seed: int | None) -> int:
    """Check a user's seed, or draw one that is short enough to type again."""
    if seed is None:
        return secrets.randbelow(10**9)
    return whole_number("seed", seed, 0, MAX_SEED)
