"""A learned model as plain arrays, and its `.npz` file."""

import json
import zipfile
import zlib
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import numpy as np

from tessellation_gender.errors import GenderInputError
from tessellation_gender.features import NAMES

KIND, VERSION = "tessellation_gender", 1
MAX_FILE_MB = 64
MAX_FACES = 120  # distinct face positions along an axis; the grid grows with their cube
MAX_DEPTH = 6


@dataclass(frozen=True, eq=False)
class Model:
    """Boosted trees over voxel features. All nodes of a tree's level ask the same question; a stump has one level."""

    voxels: np.ndarray  # float32 (voxels, 2, 3)
    columns: np.ndarray  # int32 (columns, 2): voxel, feature
    splits: np.ndarray  # int32 (trees, depth): the column that a level asks about
    thresholds: np.ndarray  # float32 (trees, depth): a greater value goes right
    missing_right: np.ndarray  # bool (trees, depth)
    leaves: np.ndarray  # float64 (trees, 2**depth): bit i of the index says that level i went right
    classes: tuple[str, str] = ("female", "male")
    spacing_m: float = 0.0
    normalised: bool = False  # the voxels apply to the cloud as `normalise` gives it
    bias: float = 0.0
    stature_weight: float = 0.0  # score per metre above the reference stature
    log_odds_per_score: float = 1.0
    provenance: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        """Check everything that the kernels rely on."""
        trees, depth = self.splits.shape if self.splits.ndim == 2 else (0, 0)
        _require(trees > 0 and 0 < depth <= MAX_DEPTH, f"it needs trees of 1 to {MAX_DEPTH} levels")
        for name, dtype, shape in (
            ("voxels", "float32", (self.voxels.size // 6, 2, 3)),
            ("columns", "int32", (self.columns.size // 2, 2)),
            ("splits", "int32", (trees, depth)),
            ("thresholds", "float32", (trees, depth)),
            ("missing_right", "bool", (trees, depth)),
            ("leaves", "float64", (trees, 2**depth)),
        ):
            array = getattr(self, name)
            _require(array.dtype == dtype and array.shape == shape, f"{name} must be {dtype} of shape {shape}")
            _require(np.isfinite(array).all(), f"{name} holds a value that is not finite")
        _require(((self.splits >= 0) & (self.splits < len(self.columns))).all(), "splits names a column it lacks")
        known = (self.columns >= 0) & (self.columns < (len(self.voxels), len(NAMES)))
        _require(known.all(), "columns names a voxel or feature it lacks")
        sizes = self.voxels[:, 1] - self.voxels[:, 0]
        _require(sizes.min() >= 1e-3 and np.abs(self.voxels).max() <= 10, "voxels must be 1 mm or more, within 10 m")
        faces = max(len(np.unique(self.voxels[..., axis])) for axis in range(3))
        _require(faces <= MAX_FACES, f"voxels have over {MAX_FACES} distinct faces along an axis")
        named = len(self.classes) == len(set(self.classes)) == 2 and all(isinstance(c, str) and c for c in self.classes)
        _require(named, "classes must be two different names")
        _require(np.isfinite([self.bias, self.stature_weight]).all(), "bias and stature_weight must be finite")
        _require(0 <= self.spacing_m <= 0.1, "spacing_m must be between 0 and 0.1")
        _require(0 < self.log_odds_per_score < np.inf, "log_odds_per_score must be positive")
        _require(isinstance(self.provenance, dict), "provenance must be a JSON object")

    def save(self, path: Path) -> None:
        """Write to exactly this path."""
        arrays = {**vars(self), "kind": KIND, "version": VERSION, "provenance": json.dumps(self.provenance)}
        with path.open("wb") as file:
            np.savez_compressed(file, **arrays)

    @classmethod
    def load(cls, path: Path) -> "Model":
        """Read and check a model; ValueError names the file and what is wrong with it."""
        try:
            arrays = _read_arrays(path)
            _require(str(arrays.get("kind")) == KIND, "it holds another kind of model, or none")
            version = arrays["version"].item()
            _require(version == VERSION, f"its format is version {version}, and this release reads {VERSION}")
            values = {f.name: arrays[f.name] for f in fields(cls)}
            values.update({f.name: f.type(values[f.name].item()) for f in fields(cls) if f.type in (float, bool)})  # type: ignore[operator]
            values.update(classes=tuple(arrays["classes"].tolist()), provenance=json.loads(str(arrays["provenance"])))
            return cls(**values)
        except KeyError as error:
            raise GenderInputError(f"{path}: not a usable gender model: it lacks the array {error}") from error
        except (ValueError, TypeError, EOFError, NotImplementedError, zipfile.BadZipFile, zlib.error) as error:
            raise GenderInputError(f"{path}: not a usable gender model: {error}") from error


def _read_arrays(path: Path) -> dict[str, Any]:
    with zipfile.ZipFile(path) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
    _require(unpacked <= MAX_FILE_MB << 20, f"it unpacks to over {MAX_FILE_MB} MB")
    with np.load(path, allow_pickle=False) as arrays:
        return {name: np.asarray(array) for name, array in arrays.items()}


def _require(condition: Any, problem: str) -> None:
    if not condition:
        raise GenderInputError(problem)
