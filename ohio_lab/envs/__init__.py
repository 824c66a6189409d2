"""Gymnasium and PettingZoo environments. They need the `rl` extra.

Importing this registers `OhioLab/Ohio-v0`, `OhioLab/Minuses-v0`, `OhioLab/Sevens-v0` and
`OhioLab/Peskac-v0`.
"""

try:
    import gymnasium
    import pettingzoo  # noqa: F401
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError(
        f"The environments need {missing.name}. Install ohio-lab with its rl extra."
    ) from None

from ohio_lab.envs.every_seat import aec

__all__ = ["aec"]

for _rules in ("ohio", "minuses", "sevens", "peskac"):
    gymnasium.register(
        f"OhioLab/{_rules.title()}-v0",
        entry_point="ohio_lab.envs.one_seat:SeatEnv",
        vector_entry_point="ohio_lab.envs.one_seat:SeatVectorEnv",
        kwargs={"rules": _rules},
    )
