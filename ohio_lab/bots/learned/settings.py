"""What `expert` and `master` are given at every move."""

from pathlib import Path

import numpy as np

from ohio_lab.bots.learned.network import BRAIN
from ohio_lab.bots.learned.weights import SHIPPED, as_brain, load_weights
from ohio_lab.core.files import PathSource
from ohio_lab.core.jit import records
from ohio_lab.core.memory import record_reader

SETTINGS = np.dtype([("brain", BRAIN), ("shade", "i8"), ("likeliest", "i8"), ("samples", "i8")])
settings_at = record_reader(SETTINGS)


def settings_for(weights: PathSource | None, **values: int) -> np.recarray:
    """Return one `SETTINGS` record, with the shipped weights unless a file is named."""
    settings = records(SETTINGS)
    path = SHIPPED if weights is None else Path(str(weights)).expanduser()
    settings["brain"] = as_brain(load_weights(path))
    for name, value in values.items():
        settings[name] = value
    return settings
