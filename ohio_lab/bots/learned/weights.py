"""Weights: floats while training, 16-bit integers in files and in play."""

import zipfile
import zlib
from io import BytesIO
from pathlib import Path

import numpy as np

from ohio_lab.bots.learned.network import NETWORKS, SHAPES, brain_dtype
from ohio_lab.core.errors import InputError
from ohio_lab.core.files import replacing
from ohio_lab.core.jit import records
from ohio_lab.core.vectors import SUM_ONE, WEIGHT_ONE
from ohio_lab.games.family import Family

WEIGHTS_FORMAT = 1
SHIPPED = {family: Path(__file__).with_name(f"{family.name}.npz") for family in NETWORKS}
MAX_WEIGHT = 15.9
MAX_UNPACKED_BYTES = 10_000_000

# By network and layer: a matrix with a row for each input and a last row for the bias.
Weights = dict[str, dict[str, np.ndarray]]


def _to_integers(matrix: np.ndarray) -> np.ndarray:
    return np.rint(np.clip(matrix, -MAX_WEIGHT, MAX_WEIGHT) * WEIGHT_ONE).astype(np.int16)


def as_brain(weights: Weights) -> np.recarray:
    """Lay weights out as the one record that compiled code reads."""
    brain = records(brain_dtype(weights))
    for network, layers in weights.items():
        for layer, matrix in layers.items():
            whole, target = _to_integers(matrix), brain[network][layer]
            target["weights"] = whole[:-1].reshape(-1, 2, whole.shape[1]).swapaxes(1, 2)
            target["bias"] = whole[-1].astype(np.int32) * (SUM_ONE // WEIGHT_ONE)
    return brain


def save_weights(weights: Weights, path: Path) -> None:
    """Write a weights file, replacing any old one only when the new one is whole."""
    arrays: dict = {
        f"{network}.{layer}": _to_integers(matrix)
        for network, layers in weights.items()
        for layer, matrix in layers.items()
    }
    with replacing(path) as unfinished, unfinished.open("wb") as file:
        np.savez_compressed(file, format=WEIGHTS_FORMAT, **arrays)


def load_weights(path: Path | BytesIO, family: Family) -> Weights:
    """Read a weights file. It holds arrays of numbers only, so reading it runs no code."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError("it is too large")
        if isinstance(path, BytesIO):
            path.seek(0)
        with np.load(path, allow_pickle=False) as file:
            if (version := file["format"].item()) != WEIGHTS_FORMAT:
                raise ValueError(
                    f"it has format {version}, and this release reads {WEIGHTS_FORMAT}"
                )
            if f"{NETWORKS[family][0]}.suit" not in file:
                raise ValueError(f"it was not trained for {family.name.title()}")
            return {
                network: {
                    layer: _checked(file[f"{network}.{layer}"], *size)
                    for layer, size in SHAPES[network]._asdict().items()
                }
                for network in NETWORKS[family]
            }
    except OSError as error:
        raise InputError(f"Cannot read the weights {path}: {error.strerror}.") from None
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError) as error:
        raise InputError(f"{path} is not a usable weights file: {error.args[0]}.") from None


def _checked(matrix: np.ndarray, inputs: int, outputs: int) -> np.ndarray:
    if matrix.dtype != np.int16 or matrix.shape != (inputs + 1, outputs):
        raise ValueError("a layer has the wrong size or type")
    return matrix.astype(np.float32) / WEIGHT_ONE
