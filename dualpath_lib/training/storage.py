"""The files of a run folder: the manifest, weights with their checksums, and logs."""

import csv
import hashlib
import json
from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Annotated

import numpy as np
import safetensors.numpy
from pydantic import BaseModel, ConfigDict, Field

from dualpath_lib.errors import InputError, at
from dualpath_lib.files import Document, read_text, write_atomically
from dualpath_lib.language.corpus import MAX_BYTES
from dualpath_lib.language.message import Vocabulary
from dualpath_lib.networks.architectures import layers
from dualpath_lib.networks.table import Row, units_of
from dualpath_lib.training.settings import Settings

FORMAT = 2
GRAMMAR, SHARED, TEST = "grammar.yaml", "corpora/train.csv", "corpora/test.csv"
NAME = r"^\w[\w-]*$"  # of an architecture, which also names its folder
LOG_COLUMNS = ("epoch", "word_error", "train", "test", "train_as_heard")

Log = dict[float, dict[str, str]]  # by epoch, and then by column


class Manifest(BaseModel):
    """What `manifest.json` holds. Subjects are numbered by their seeds."""

    model_config = ConfigDict(extra="forbid")

    format: int = FORMAT
    preset: str
    settings: Settings
    seed: int
    subjects: list[int] = Field(min_length=1)
    architectures: list[str] = Field(min_length=1)
    tables: dict[Annotated[str, Field(pattern=NAME)], list[Row]] = {}
    vocabulary: Vocabulary
    longest: int = Field(ge=1, le=200)  # positions in the longest sentence
    lengths: dict[int, int] = {}  # sentences in each subject's epoch
    start: str | None = None  # a hash of the run and epoch that this one goes on from
    files: dict[str, str]  # the SHA-256 of the grammar and of each corpus
    versions: dict[str, str]

    @property
    def networks(self) -> list[tuple[str, int]]:
        """Each architecture with each subject, the default architecture first."""
        return list(product(reversed(self.architectures), self.subjects))

    @classmethod
    def read(cls, path: Path) -> "Manifest":
        try:
            data = json.loads(read_text(path, MAX_BYTES))
            newer = data["format"] > FORMAT
        except (json.JSONDecodeError, RecursionError, KeyError, TypeError):
            raise InputError(f"{path}: damaged or cut short") from None
        if newer:
            raise InputError(f"{path}: format {data['format']} is newer than this release's {FORMAT}; upgrade dualpath")
        manifest = Document(data, path).validate(cls)
        with at(path):
            for name in manifest.architectures:
                if name not in manifest.tables:  # format 1 gave only the names
                    manifest.tables[name] = list(layers(name, manifest.settings))
                units_of(manifest.tables[name])
        return manifest

    def write(self, path: Path) -> None:
        self.files, self.lengths = dict(sorted(self.files.items())), dict(sorted(self.lengths.items()))
        text = self.model_dump_json(indent=1) + "\n"
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            write_atomically(path, text)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _checksum(arrays: Mapping[str, np.ndarray]) -> str:
    return hashlib.sha256(b"".join(arrays[name].tobytes() for name in sorted(arrays))).hexdigest()


def write_arrays(path: Path, arrays: Mapping[str, np.ndarray]) -> None:
    whole = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    write_atomically(path, safetensors.numpy.save(whole, {"sha256": _checksum(whole)}))


def read_arrays(path: Path, into: Mapping[str, np.ndarray]) -> None:
    """Fill the arrays of `into` from a safetensors file that has just those names and shapes, and is undamaged."""
    try:
        stored = safetensors.numpy.load_file(path)
        with safetensors.safe_open(path, "numpy") as file:
            checksum = (file.metadata() or {}).get("sha256")
    except safetensors.SafetensorError:
        stored, checksum = {}, None
    whole = {name: array.shape for name, array in stored.items()} == {name: view.shape for name, view in into.items()}
    if checksum:
        whole &= checksum == _checksum(stored)
    else:  # format 1 has no checksum, but its weights started random, so they are never zero side by side
        whole &= all(np.isfinite(array).all() for array in stored.values())
        whole &= "step" in stored or not any(bytes(16) in array.tobytes() for array in stored.values())
    if not whole:
        raise InputError(f"{path}: damaged or cut short; delete it and train again")
    for name, view in into.items():
        view[:] = stored[name]


def read_log(path: Path) -> Log:
    text = read_text(path, MAX_BYTES)
    header, *rows = csv.reader(text.splitlines() or [""])
    try:
        if text.endswith("\n") and header[:4] == list(LOG_COLUMNS[:4]):
            [float(cell) for row in rows for cell in row if cell]
            return {float(row[0]): dict(zip(header, row, strict=True)) for row in rows}
    except (ValueError, IndexError):
        pass
    raise InputError(f"{path}: damaged or cut short; delete it and train again, which scores the saved weights anew")
