"""A run: a folder of settings, corpora, weights and logs, and the ways to use what it holds."""

import csv
import hashlib
import json
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import safetensors.torch
import torch
from pydantic import BaseModel, ConfigDict, Field

from dualpath_lib.errors import InputError, unknown
from dualpath_lib.files import Document, read_text
from dualpath_lib.language.corpus import MAX_BYTES, read_corpus
from dualpath_lib.language.grammar import Grammar
from dualpath_lib.language.message import Item, Vocabulary
from dualpath_lib.networks.architectures import ARCHITECTURES
from dualpath_lib.networks.network import Network
from dualpath_lib.networks.speaker import Speaker
from dualpath_lib.training.settings import Settings

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1
REFERENCE = Path(__file__).parent / "reference"
LOG_COLUMNS = ("epoch", "word_error", "train", "test")


class Manifest(BaseModel):
    """What `manifest.json` holds. Subjects are numbered by their seeds."""

    model_config = ConfigDict(extra="forbid")

    format: int = FORMAT
    preset: str
    settings: Settings
    seed: int
    subjects: list[int] = Field(min_length=1)
    architectures: list[str] = Field(min_length=1)
    vocabulary: Vocabulary
    longest: int = Field(ge=1, le=200)  # positions in the longest sentence
    files: dict[str, str]  # the SHA-256 of the grammar and of each corpus
    versions: dict[str, str]


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def load(folder: str | Path | None = None, *, preset: str = "manuscript") -> "Run":
    """Open a run folder. With no folder, open the reference run of `preset` that ships in the package."""
    if folder is not None:
        return Run(folder)
    shipped = sorted(path.name for path in REFERENCE.iterdir())
    if preset not in shipped:
        raise InputError(unknown("shipped preset", preset, shipped))
    return Run(REFERENCE / preset)


class Run:
    """The networks of one experiment. Get one from `train` or `load`."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        path = self.folder / "manifest.json"
        if not path.exists():
            raise InputError(f"{self.folder}: not a run folder, as it has no manifest.json")
        try:
            data = json.loads(read_text(path, MAX_BYTES))
            newer = data["format"] > FORMAT
        except (json.JSONDecodeError, RecursionError, KeyError, TypeError):
            raise InputError(f"{path}: damaged or cut short") from None
        if newer:
            raise InputError(f"{path}: format {data['format']} is newer than this release's {FORMAT}; upgrade dualpath")
        self.manifest = manifest = Document(data, path).validate(Manifest)
        for name in set(manifest.architectures) - set(ARCHITECTURES):
            raise InputError(f"{path}: {unknown('architecture', name, ARCHITECTURES)}")
        self.preset, self.settings, self.seed = manifest.preset, manifest.settings, manifest.seed
        self.subjects, self.architectures = manifest.subjects, manifest.architectures
        self.vocabulary = manifest.vocabulary

    def __repr__(self) -> str:
        return f"Run({self.preset}: {', '.join(self.architectures)}; {len(self.subjects)} subjects)"

    # The language

    def file(self, name: str) -> Path:
        """The path of the grammar or of a corpus, once it is known to be as it was written."""
        path = self.folder / name
        if digest(read_text(path, MAX_BYTES)) != self.manifest.files.get(name):
            raise InputError(f"{path}: changed or cut short since the run was made")
        return path

    @cached_property
    def grammar(self) -> Grammar | None:
        """The grammar that the corpora were drawn from, if there was one."""
        return Grammar(self.file("grammar.yaml")) if "grammar.yaml" in self.manifest.files else None

    @cached_property
    def test_set(self) -> list[Item]:
        """The test set that all subjects share. It is empty if the run has none."""
        return read_corpus(self.file("corpora/test.csv")) if "corpora/test.csv" in self.manifest.files else []

    def training_set(self, subject: int) -> list[Item]:
        """The sentences that one subject learned from."""
        shared = "corpora/train.csv" in self.manifest.files
        return read_corpus(self.file("corpora/train.csv" if shared else f"corpora/train-{subject}.csv"))

    # The networks

    def home(self, architecture: str, subject: int) -> Path:
        return self.folder / architecture / f"subject-{subject}"

    def checkpoint(self, architecture: str, subject: int, epoch: int) -> Path:
        return self.home(architecture, subject) / f"epoch-{epoch}.safetensors"

    def speaker(self, architecture: str | None = None, subject: int | None = None, epoch: int | None = None) -> Speaker:
        """One network. The defaults are Dual-path if the run has it, the first subject, and the last epoch."""
        architecture = architecture or self.architectures[-1]
        subject = self.subjects[0] if subject is None else subject
        epoch = self.settings.epochs if epoch is None else epoch
        if architecture not in self.architectures:
            raise InputError(f"{self.folder}: {unknown('architecture', architecture, self.architectures)}")
        if subject not in self.subjects:
            raise InputError(f"{self.folder}: no subject {subject}; it has {self.subjects[0]} to {self.subjects[-1]}")
        path = self.checkpoint(architecture, subject, epoch)
        if not path.exists():
            saved = [e for e in self.settings.test_epochs if self.checkpoint(architecture, subject, e).exists()]
            cause = f"the saved epochs are {saved}" if self.settings.epochs in saved else "run `train` again to finish"
            raise InputError(f"{path}: no such weights; {cause}")
        network = Network(architecture, self.vocabulary, self.settings, seeds=[subject])
        read_tensors(path, {name: links[0] for name, links in network.links().items()})
        return Speaker(network, self.manifest.longest)

    def log_rows(self, architecture: str, subject: int, until: int) -> list[list[str]]:
        """One network's log up to epoch `until`, as text."""
        path = self.home(architecture, subject) / "log.csv"
        text = read_text(path, MAX_BYTES)
        rows = list(csv.reader(text.splitlines()))[1:]
        epochs = [row[0] for row in rows if len(row) == len(LOG_COLUMNS)]
        if not text.endswith("\n") or len(epochs) < len(rows) or str(until) not in epochs:
            raise InputError(
                f"{path}: does not reach epoch {until}; if training had finished, delete it and train again"
            )
        return rows[: epochs.index(str(until)) + 1]

    def log(self) -> "pd.DataFrame":
        """Each network's word error, and the percentage of `train` and `test` sentences right, by epoch."""
        import pandas as pd

        rows = [
            [architecture, subject, int(row[0]), *(float(cell or "nan") for cell in row[1:])]
            for architecture in self.architectures
            for subject in self.subjects
            for row in self.log_rows(architecture, subject, self.settings.epochs)
        ]
        return pd.DataFrame(rows, columns=["architecture", "subject", *LOG_COLUMNS])

    def test(
        self,
        corpus: str | Path | Sequence[Item] | None = None,
        *,
        architecture: str | None = None,
        epoch: int | None = None,
    ) -> "pd.DataFrame":
        """One row for each network and item of `corpus`, by default the run's own test set.

        `correct` says whether the target was produced. With a grammar, `valid` says whether
        the output is any form of the message, the target or another.
        """
        from dualpath_lib.training.trials import trials

        items = self.test_set if corpus is None else read_corpus(corpus) if isinstance(corpus, str | Path) else corpus
        if not items:
            raise InputError(f"{self.folder}: this run has no test set, so name a corpus to test")
        return trials(self, items, [architecture] if architecture else self.architectures, epoch)


def tensor_bytes(tensors: Mapping[str, torch.Tensor]) -> bytes:
    return safetensors.torch.save({name: tensor.cpu().clone().contiguous() for name, tensor in tensors.items()})


def read_tensors(path: Path, into: Mapping[str, torch.Tensor]) -> None:
    """Fill the tensors of `into` from a safetensors file that has just those names and shapes."""
    try:
        stored: dict[str, Any] = safetensors.torch.load_file(path)
    except safetensors.SafetensorError:
        stored = {}
    if {name: tensor.shape for name, tensor in stored.items()} != {name: view.shape for name, view in into.items()}:
        raise InputError(f"{path}: damaged or cut short; delete it and train again")
    for name, view in into.items():
        view.copy_(stored[name])
