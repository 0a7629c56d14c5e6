"""One job: train some subjects of one architecture, and test and save them along the way."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from dualpath_lib.errors import at
from dualpath_lib.files import csv_text, write_atomically
from dualpath_lib.language.corpus import read_stored
from dualpath_lib.networks.network import Network
from dualpath_lib.networks.production import produce
from dualpath_lib.networks.sentences import Sentences, encode
from dualpath_lib.training.learning import Learner, experience, repeats
from dualpath_lib.training.run import Run
from dualpath_lib.training.storage import LOG_COLUMNS, Manifest, read_arrays, read_log, write_arrays

FIRST_EPOCHS = 20  # where tests are counted in epochs, each of these has its word error logged
SCORED = 2000  # where they are counted in sentences, the log scores at most this many training sentences, evenly spaced


class Progress:
    """How far one network has got, as its files show."""

    def __init__(self, run: Run, architecture: str, subject: int) -> None:
        self.home, last = run.home(architecture, subject), run.settings.epochs
        self.saved = run.saved_epochs(architecture, subject)
        self.epoch = max([epoch for epoch in self.saved if epoch == last or self.momentum(epoch).exists()], default=0)
        log = read_log(self.home / "log.csv") if (self.home / "log.csv").exists() else {}
        # Format 1 lacks the last column. It scored seen test sentences too, so its test scores are dropped.
        self.log = {epoch: row if LOG_COLUMNS[-1] in row else row | {"test": ""} for epoch, row in log.items()}
        self.scored = {epoch for epoch, row in log.items() if row.get(LOG_COLUMNS[-1])}
        self.finished = self.epoch == last and last in self.scored

    def momentum(self, epoch: float) -> Path:
        return self.home / f"momentum-{epoch:.12g}.safetensors"


@lru_cache(1)
def _encoded(corpus: Path, manifest: str) -> tuple[Sentences, list[int]]:
    """A training set, and how often each sentence comes. Subjects that share one need read it only once."""
    items, run = read_stored(corpus), Manifest.model_validate_json(manifest)
    return encode(items, run.vocabulary, run.settings), repeats(items, run.settings)


class Pupil:
    """One network in training, with its tests and its files."""

    def __init__(self, run: Run, architecture: str, subject: int) -> None:
        self.run, self.who, self.files = run, (architecture, subject), Progress(run, architecture, subject)
        settings, epoch = run.settings, self.files.epoch
        if epoch or run.manifest.start:
            network = run.network(architecture, subject, epoch)
        else:
            network = Network(run.manifest.tables[architecture], run.vocabulary, settings, seed=subject)
        sentences, times = _encoded(run.training_file(subject), run.manifest.model_dump_json())
        self.learner = Learner(network, experience(sentences, times, settings, seed=subject), settings, seed=subject)
        self.learner.done = round(epoch * self.learner.length)
        if 0 < epoch < settings.epochs:
            read_arrays(self.files.momentum(epoch), {"step": (step := network.pack(network.weights))})
            network.unpack(step, self.learner.rule.step)

        scored = slice(None, None, -(-self.learner.length // SCORED) if settings.test_every_sentences else 1)
        seen = run.seen(subject) if run.test_set else set()
        test_set = network.encode([item for item in run.test_set if item.sentence not in seen])
        # The epoch is in a random order, unlike the corpus, but it repeats what is rehearsed.
        train = (sentences if settings.rehearsal else self.learner.epoch).taken(scored).with_heard(False)
        self.sets = {"train": train.taken(train.has_message), "test": test_set.taken(test_set.has_message)}
        self.as_heard = self.learner.epoch.taken(scored)
        self.log = {earlier: row for earlier, row in self.files.log.items() if epoch and earlier <= epoch}
        if epoch:
            for saved in (saved for saved in self.files.saved if saved <= epoch and saved not in self.files.scored):
                self.score(run.network(*self.who, saved), saved, test=True)
            self.write_log()

    def score(self, network: Network, epoch: float, *, test: bool) -> None:
        def accuracy(sentences: Sentences) -> float:
            return produce(network, sentences).accuracy if len(sentences.index) else np.nan

        heard = produce(network, self.as_heard)
        scores = {"word_error": heard.word_error}
        if test:
            scores |= {"train_as_heard": heard.accuracy} | {name: accuracy(each) for name, each in self.sets.items()}
        self.log[epoch] = {name: f"{score:.6g}" for name, score in scores.items() if not np.isnan(score)}

    def write_log(self) -> None:
        log = sorted(self.log.items())
        rows = [[f"{epoch:.12g}", *(row.get(name, "") for name in LOG_COLUMNS[1:])] for epoch, row in log]
        write_atomically(self.files.home / "log.csv", csv_text([LOG_COLUMNS, *rows]))

    def pause(self, *, test: bool) -> None:
        """Score the network as it stands. A test also writes the log, the momentum and last the weights, each
        atomically. So wherever weights exist, all that is needed to go on from them exists too."""
        run, network, (whole, rest) = self.run, self.learner.network, divmod(self.learner.done, self.learner.length)
        epoch = run.epoch_after(self.learner.done, self.who[1]) if rest else whole
        with at(f"{self.files.home}, epoch {epoch}"):
            network.insist_on_sound_weights()
        self.score(network, epoch, test=test or (not epoch and bool(run.manifest.start)))
        if not test:
            return
        self.write_log()
        momentum = self.files.momentum(epoch)
        if epoch < run.settings.epochs:
            write_arrays(momentum, {"step": network.pack(self.learner.rule.step)})
        write_arrays(run.checkpoint(*self.who, epoch), network.links())
        for outdated in set(momentum.parent.glob("momentum-*")) - {momentum}:
            outdated.unlink(missing_ok=True)


def train_together(folder: Path, architecture: str, subjects: Sequence[int], device: str) -> None:
    """Take `subjects`, who have got equally far through epochs of one length, to the end."""
    run = Run(folder)
    pupils = [Pupil(run, architecture, subject) for subject in subjects]
    learners, settings = [pupil.learner for pupil in pupils], run.settings
    done, length = learners[0].done, learners[0].length
    tests = set(settings.tests(length))
    first = range(0, 1 + length * min(FIRST_EPOCHS, settings.epochs) * (not settings.test_every_sentences), length)
    for stop in sorted(stop for stop in {*first, *tests} if stop > done or not done):
        if device == "cpu":
            for learner in learners:
                learner.learn(stop)
        else:
            from dualpath_lib.training.gpu import learn_together

            learn_together(learners, stop, device)
        for pupil in pupils:
            pupil.pause(test=stop in tests)
