"""What `expert` and `master` are given at every move."""

from io import BytesIO
from pathlib import Path

import numpy as np

from ohio_lab.bots.learned.network import BRAINS
from ohio_lab.bots.learned.weights import SHIPPED, as_brain, load_weights
from ohio_lab.core.files import PathSource
from ohio_lab.core.jit import records
from ohio_lab.core.memory import record_reader
from ohio_lab.games.family import OHIO, Family

SETTINGS = {
    family: np.dtype([("brain", brain), ("shade", "i8"), ("likeliest", "i8"), ("samples", "i8")])
    for family, brain in BRAINS.items()
}
settings_at, peskac_settings_at = map(record_reader, SETTINGS.values())


def settings_for(
    weights: PathSource | bytes | None, family: Family = OHIO, **values: int
) -> np.recarray:
    """Return one `SETTINGS` record, with the shipped weights unless a file is given."""
    settings = records(SETTINGS[family])
    if isinstance(weights, bytes):
        source: Path | BytesIO = BytesIO(weights)
    else:
        source = SHIPPED[family] if weights is None else Path(str(weights)).expanduser()
    settings["brain"] = as_brain(load_weights(source, family))
    for name, value in values.items():
        settings[name] = value
    return settings
