"""A run: a folder of settings, corpora, weights and logs, and the ways to use what it holds."""

import csv
import io
from functools import cached_property
from itertools import product
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from dualpath_lib.errors import InputError, among, at, expect
from dualpath_lib.files import as_path, read_text
from dualpath_lib.language.corpus import MAX_BYTES, as_items, read_stored
from dualpath_lib.language.grammar import Grammar
from dualpath_lib.language.message import Item
from dualpath_lib.networks.network import Network
from dualpath_lib.training import trials
from dualpath_lib.training.speaker import Corpus, Heard, Speaker
from dualpath_lib.training.storage import GRAMMAR, LOG_COLUMNS, SHARED, TEST, Manifest, digest, read_arrays, read_log

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

REFERENCE = Path(__file__).parent / "reference"
Epoch = float | Literal["all"] | None


def load(folder: str | Path | None = None, *, preset: str = "manuscript") -> "Run":
    """Open a run folder. With no folder, open the reference run of `preset` that ships in the package."""
    if folder is not None:
        return Run(folder)
    shipped = sorted(path.name for path in REFERENCE.iterdir())
    return Run(REFERENCE / among("shipped preset", preset, shipped))


def _sentences_in(path: Path) -> set[str]:
    """The first column of a stored corpus, which is much quicker to read than its items."""
    return {row[0].strip() for row in csv.reader(io.StringIO(read_text(path, MAX_BYTES)))}


class Run:
    """The networks of one experiment. Get one from `train` or `load`."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = as_path(folder)
        if not (self.folder / "manifest.json").exists():
            raise InputError(f"{self.folder}: not a run folder, as it has no manifest.json")
        self.manifest = manifest = Manifest.read(self.folder / "manifest.json")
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
        return Grammar(self.file(GRAMMAR)) if GRAMMAR in self.manifest.files else None

    @cached_property
    def grammars(self) -> list[Grammar]:
        """That grammar, and then any others of the runs that this one goes on from."""
        earlier = [Grammar(self.file(name)) for name in self.manifest.files if name.startswith("grammar-")]
        return [*filter(None, [self.grammar]), *earlier]

    @cached_property
    def test_set(self) -> list[Item]:
        """The test set that all subjects share. It is empty if the run has none."""
        return read_stored(self.file(TEST)) if TEST in self.manifest.files else []

    def training_file(self, subject: int) -> Path:
        names = [name for name in (f"corpora/train-{subject}.csv", SHARED) if name in self.manifest.files]
        if not names:
            raise InputError(f"{self.folder}: no subject {subject}; it has {self.subjects[0]} to {self.subjects[-1]}")
        return self.file(names[0])

    def training_set(self, subject: int) -> list[Item]:
        """The sentences that one subject learned from in this run."""
        return read_stored(self.training_file(subject))

    def seen(self, subject: int) -> set[str]:
        """Every sentence in a subject's training set, in this run or in one that it goes on from."""
        return _sentences_in(self.training_file(subject)) | self.seen_earlier(subject)

    def seen_earlier(self, subject: int) -> set[str]:
        earlier = f"corpora/earlier-{subject}.csv"
        return _sentences_in(self.file(earlier)) if earlier in self.manifest.files else set()

    # The networks

    def home(self, architecture: str, subject: int) -> Path:
        return self.folder / architecture / f"subject-{subject}"

    def checkpoint(self, architecture: str, subject: int, epoch: float) -> Path:
        return self.home(architecture, subject) / f"epoch-{epoch:.12g}.safetensors"

    def epoch_after(self, sentences: int, subject: int) -> float:
        """The epoch that a subject has reached after so many sentences. It need not be a whole number."""
        length = self.manifest.lengths.get(subject, 1)
        return round(sentences / length, 6) if sentences % length else sentences // length

    def test_epochs(self, subject: int) -> list[float]:
        """The epochs at which a subject is tested and its weights are saved."""
        return [self.epoch_after(done, subject) for done in self.settings.tests(self.manifest.lengths.get(subject, 1))]

    def saved_epochs(self, architecture: str, subject: int) -> list[float]:
        epochs = [0, *self.test_epochs(subject)]
        return [epoch for epoch in epochs if self.checkpoint(architecture, subject, epoch).exists()]

    def network(self, architecture: str, subject: int, epoch: float) -> Network:
        path = self.checkpoint(architecture, subject, epoch)
        if not path.exists():
            saved = self.saved_epochs(architecture, subject)
            cause = f"the saved epochs are {saved}" if self.settings.epochs in saved else "run `train` again to finish"
            raise InputError(f"{path}: no such weights; {cause}")
        network = Network(self.manifest.tables[architecture], self.vocabulary, self.settings)
        read_arrays(path, network.links())
        return network

    def speaker(
        self,
        architecture: str | None = None,
        subject: int | None = None,
        epoch: float | None = None,
        *,
        sentences: int | None = None,
    ) -> Speaker:
        """One network. The defaults are Dual-path if the run has it, the first subject, and the last epoch.

        If tests were counted in sentences, `sentences` can stand for `epoch`.
        """
        architecture = architecture or self.architectures[-1]
        subject = self.subjects[0] if subject is None else subject
        if sentences is not None and (epoch is not None or not self.settings.test_every_sentences):
            raise InputError(f"{self.folder}: `sentences` stands for `epoch` only if tests were counted in them")
        epoch = self.settings.epochs if epoch is None else expect(epoch, Real, "a number for the epoch")
        with at(self.folder):
            among("architecture", architecture, self.architectures)
        if subject not in self.subjects:
            raise InputError(f"{self.folder}: no subject {subject!r}; it has {self.subjects[0]} to {self.subjects[-1]}")
        if sentences is not None:
            epoch = self.epoch_after(expect(sentences, Real, "a number of sentences"), subject)
        return Speaker(self.network(architecture, int(subject), epoch), self.settings, self.manifest.longest)

    # Tables

    def log(self) -> "pd.DataFrame":
        """Each network's word error, and the percentage of sentences right, by epoch.

        `train` is the training set and `test` the test sentences that the subject has not seen, both
        produced. `train_as_heard` is the training set with its heard sentences heard.
        """
        import pandas as pd

        rows = []
        for architecture, subject in product(self.architectures, self.subjects):
            path = self.home(architecture, subject) / "log.csv"
            if not path.exists() or self.settings.epochs not in (log := read_log(path)):
                raise InputError(f"{path}: does not reach epoch {self.settings.epochs}; run `train` again to finish")
            for epoch, row in log.items():
                scores = {name: float(row.get(name) or "nan") for name in LOG_COLUMNS[1:]}
                rows.append({"architecture": architecture, "subject": subject, **self._when(subject, epoch), **scores})
        return pd.DataFrame(rows)

    def curves(self) -> "Figure":
        """The learning curves: accuracy on the training set and on unseen test sentences, for every subject."""
        from dualpath_lib.training.curves import learning_curves

        return learning_curves(self.log())

    def test(
        self, corpus: Corpus | None = None, *, architecture: str | None = None, epoch: Epoch = None
    ) -> "pd.DataFrame":
        """One row for each network and item of `corpus`, by default the run's own test set.

        `correct` says whether the target was produced, and `seen` whether the subject was trained on it.
        With a grammar or `form:NAME` columns, `valid` says whether the output is any form of the message,
        and `produced_form` which. With `epoch="all"`, every saved epoch is tested. Items with no message are left out.
        """
        items = self.test_set if corpus is None else as_items(corpus)
        if not items:
            raise InputError(f"{self.folder}: this run has no test set, so name a corpus to test")
        return trials.spoken(self._speakers(architecture, epoch), items, self._naming, self.seen)

    def prime(
        self, corpus: Corpus, *, rate: float | None = None, architecture: str | None = None, epoch: Epoch = None
    ) -> "pd.DataFrame":
        """Like `test`, but each target is produced after hearing its `prime` column with learning on."""
        speakers = self._speakers(architecture, epoch)
        return trials.spoken(speakers, as_items(corpus), self._naming, self.seen, primed=True, rate=rate)

    def hear(
        self,
        corpus: Heard,
        *,
        rate: float = 0,
        distribution: bool = False,
        architecture: str | None = None,
        epoch: Epoch = None,
    ) -> "pd.DataFrame":
        """One row for each network, item and word of a file or a list, as from `Speaker.hear`."""
        return trials.heard(self._speakers(architecture, epoch), as_items(corpus, plain=True), rate, distribution)

    @property
    def _naming(self) -> list[Grammar]:
        """The grammars that name forms. A run on a corpus has none, as earlier ones would not know its messages."""
        return self.grammars if self.grammar else []

    def _when(self, subject: int, epoch: float) -> dict[str, float]:
        if not self.settings.test_every_sentences:
            return {"epoch": int(epoch)}
        tests = dict(zip(self.test_epochs(subject), self.settings.tests(self.manifest.lengths[subject]), strict=True))
        return {"epoch": epoch, "sentences": tests.get(epoch, 0)}

    def _speakers(self, architecture: str | None, epoch: Epoch) -> trials.Speakers:
        for name, subject in product([architecture] if architecture else self.architectures, self.subjects):
            who = {"architecture": name, "subject": subject}
            if isinstance(epoch, str) and epoch == "all":
                self.speaker(name, subject)  # which refuses a network that is not finished
                for saved in self.saved_epochs(name, subject):
                    yield who | self._when(subject, saved), self.speaker(name, subject, saved)
            else:
                yield who, self.speaker(name, subject, epoch)
