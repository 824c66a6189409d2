"""Weights: floats while training, 16-bit integers in files and in play."""

import zipfile
import zlib
from io import BytesIO
from pathlib import Path

import numpy as np

from ohio_lab.base.errors import InputError
from ohio_lab.base.files import PathSource, user_path, write_file
from ohio_lab.bots.network import Embedding, Shape, settings_dtype
from ohio_lab.bots.part import bots_of
from ohio_lab.compiler.jit import records
from ohio_lab.compiler.vectors import ACTIVATION_ONE, SUM_ONE, WEIGHT_ONE
from ohio_lab.core.game import CardGame

WEIGHTS_FORMAT = 4  # earlier ones have fewer inputs and outputs, and are read with zeros for those
MAX_WEIGHT = 15.9
MAX_UNPACKED_BYTES = 10_000_000

# By network and layer: a matrix with a row for each input and a last row for the bias.
Weights = dict[str, dict[str, np.ndarray]]


def _to_integers(matrix: np.ndarray) -> np.ndarray:
    return np.rint(np.clip(matrix, -MAX_WEIGHT, MAX_WEIGHT) * WEIGHT_ONE).astype(np.int16)


def without_quick(weights: Weights, game: CardGame) -> Weights:
    return {
        name: layers
        for name, layers in weights.items()
        if not bots_of(game).networks[name].is_quick
    }


def expert_settings(weights: Weights, game: CardGame, **values: float) -> np.recarray:
    """Lay weights and parameters out as the one record that `expert` reads."""
    settings = records(settings_dtype(bots_of(game).networks))
    for network, layers in weights.items():
        for layer, matrix in layers.items():
            whole, target = _to_integers(matrix), settings["networks"][network][layer]
            if isinstance(getattr(bots_of(game).networks[network], layer), Embedding):
                target["rows"] = np.rint(whole * np.float32(ACTIVATION_ONE / WEIGHT_ONE))
            else:
                target["weights"] = whole[:-1].reshape(-1, 2, whole.shape[1]).swapaxes(1, 2)
                target["bias"] = whole[-1].astype(np.int32) * (SUM_ONE // WEIGHT_ONE)
    settings["has_quick"] = len(weights) == len(bots_of(game).networks)
    for name, value in ({"risk_tolerance": 1.0} | values).items():
        settings[name] = value
    return settings


def save_weights(weights: Weights, path: Path) -> None:
    """Write a weights file, replacing any old one only when the new one is whole."""
    arrays: dict = {
        f"{network}.{layer}": _to_integers(matrix)
        for network, layers in weights.items()
        for layer, matrix in layers.items()
    }
    np.savez_compressed(file := BytesIO(), format=WEIGHTS_FORMAT, **arrays)
    write_file(path, file.getvalue(), is_claimed=True)


def load_weights(source: PathSource | bytes | None, game: CardGame) -> Weights:
    """Read a weights file or its bytes, or else the shipped weights. Reading runs no code."""
    if isinstance(source, bytes):
        path: Path | BytesIO = BytesIO(source)
    else:
        path = bots_of(game).shipped_weights if source is None else user_path(str(source))
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError("it is too large")
        if isinstance(path, BytesIO):
            path.seek(0)
        with np.load(path, allow_pickle=False) as file:
            if (version := file["format"].item()) not in range(1, WEIGHTS_FORMAT + 1):
                raise ValueError(
                    f"it has format {version}, and this release reads up to {WEIGHTS_FORMAT}"
                )
            if f"{next(iter(bots_of(game).networks))}.suit" not in file:
                raise ValueError(f"it was not trained for {game.name.title()}")
            return {
                network: {
                    layer: _read_layer(file[f"{network}.{layer}"], shape, layer, version)
                    for layer in shape._fields
                }
                for network, shape in bots_of(game).networks.items()
                if f"{network}.suit" in file or not shape.is_quick
            }
    except OSError as error:
        raise InputError(f"Cannot read the weights {path}: {error.strerror}.") from None
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError) as error:
        raise InputError(f"{path} is not a usable weights file: {error.args[0]}.") from None


def _read_layer(matrix: np.ndarray, shape: Shape, layer: str, version: int) -> np.ndarray:
    inputs, outputs = getattr(shape, layer)[:2]
    if (
        version < WEIGHTS_FORMAT
        and matrix.ndim == 2
        and len(matrix) <= inputs + 1
        and matrix.shape[1] <= outputs
    ):
        # New inputs follow the old, and come before the suits' sum and the bias.
        place = len(matrix) - 1 - (shape.suit[1] if layer == "state" and not shape.is_quick else 0)
        matrix = np.insert(matrix, [place] * (inputs + 1 - len(matrix)), 0, axis=0)
        matrix = np.pad(matrix, [(0, 0), (0, outputs - matrix.shape[1])])
    if matrix.dtype != np.int16 or matrix.shape != (inputs + 1, outputs):
        raise ValueError("a layer has the wrong size or type")
    return matrix.astype(np.float32) / WEIGHT_ONE
