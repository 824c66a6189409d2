"""Random streams that can be read at any place, so no result depends on threads or chunks."""

import numpy as np

from ohio_lab.compiler.jit import inline, kernel

SCALE_LIMIT = 2**27  # the largest that `scale_below` takes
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
