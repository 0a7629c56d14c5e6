"""What a run's subjects learn from: its grammar and corpora as files, and the units that they call for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeGuard

import joblib

from dualpath_lib.errors import InputError, at
from dualpath_lib.files import csv_text, read_text, write_atomically
from dualpath_lib.language.corpus import MAX_BYTES, as_items, corpus_csv
from dualpath_lib.language.grammar import Grammar
from dualpath_lib.language.message import Item, Vocabulary
from dualpath_lib.training.learning import repeats
from dualpath_lib.training.run import Run
from dualpath_lib.training.settings import Settings
from dualpath_lib.training.speaker import Corpus
from dualpath_lib.training.start import Start
from dualpath_lib.training.storage import GRAMMAR, SHARED, TEST, Manifest, digest
from dualpath_lib.training.workers import in_parallel

MANY = 5000  # sentences in a training set, from which it pays to draw them in other processes
ANOTHER = "this run was made with another grammar or corpus, for training or testing. Choose a new folder"
NO_UNITS = Vocabulary((), (), (), ())
Source = Grammar | Corpus | Run  # a run stands for its own training sets


def joined(old: Vocabulary, new: Vocabulary) -> Vocabulary:
    """The old units in their places, and then those that only `new` has."""
    if old in (new, NO_UNITS):
        return new
    units = {
        kind: tuple(dict.fromkeys(getattr(old, kind) + getattr(new, kind)))
        for kind in ("words", "concepts", "roles", "events")
    }
    banks: dict[str, list[str]] = {}
    for role, concept in old.slots | new.slots if old.banks or new.banks else ():
        banks.setdefault(role, []).append(concept)
    return Vocabulary(**units, banks=banks or None, common=old.common)


def _training_set(source: Source, subject: int, settings: Settings) -> tuple[str, int, Vocabulary, int]:
    """A subject's corpus as text, the length of its epoch, its units, and its longest sentence."""
    if isinstance(source, Grammar):
        items = source.sample(settings.sentences, seed=subject, training=True)
        with at(source.source):
            return corpus_csv(items, drawn=True), sum(repeats(items, settings)), source.vocabulary, source.longest
    if isinstance(source, Run):
        length = sum(repeats(source.training_set(subject), settings))
        return read_text(source.training_file(subject), MAX_BYTES), length, source.vocabulary, source.manifest.longest
    items = as_items(source, plain=True)
    with at(source if isinstance(source, str | Path) else "the corpus"):
        vocabulary, longest = Vocabulary.of(items), max(len(item.words) for item in items)
    return corpus_csv(items), sum(repeats(items, settings)), vocabulary, longest


def per_subject(corpus: object) -> TypeGuard[Sequence[Corpus]]:
    """Whether `corpus` is a list of corpora, one for each subject."""
    return isinstance(corpus, list | tuple) and bool(corpus) and not any(isinstance(each, Item) for each in corpus)


@dataclass
class Material:
    """Completes the `manifest` of a new run or an `old` one. New files wait in `staging` until all is well."""

    manifest: Manifest
    staging: Path
    old: Run | None
    jobs: int | None

    def gather(self, grammar: Grammar | None, corpus: Any, test: Any, model: Run | None, start: Start | None) -> None:
        """Add whatever the run lacks. With no grammar or corpus it has the language of `model`, if there is one."""
        old, settings, subjects = self.old, self.manifest.settings, self.manifest.subjects
        as_before = grammar is None and corpus is None
        if as_before:
            grammar = model.grammar if model else Grammar()
        if grammar and self._lacks(GRAMMAR):
            self._add(GRAMMAR, grammar.yaml())
        elif grammar and old and old.grammar and old.grammar.rules != grammar.rules:
            raise InputError(f"{old.folder}: {ANOTHER}")

        if per_subject(corpus):
            if len(corpus) != len(subjects):
                counts = f"{len(corpus)} corpora for {len(subjects)} subjects"
                raise InputError(f"there are {counts}; give one, or one for each")
            self._add_training_sets(dict(zip(subjects, corpus, strict=True)), shared=False)
        elif corpus is not None:
            self._add_training_sets(dict.fromkeys(subjects, corpus), shared=True)
        elif source := grammar or model:
            self._add_missing_training_sets(source)

        resized = grammar and model and settings.test_sentences != model.settings.test_sentences
        if test is not None:
            for item in (items := as_items(test, plain=True)):
                self.manifest.vocabulary.check(item)
            self._add(TEST, corpus_csv(items))
        elif as_before and not old and model and model.test_set and not resized:
            self._add(TEST, read_text(model.file(TEST), MAX_BYTES))
        elif grammar and self._lacks(TEST):
            self._add(TEST, corpus_csv(grammar.sample(settings.test_sentences, seed=f"test {subjects[0]}"), drawn=True))

        if start:
            others = [each for each in start.run.grammars if not grammar or each.rules != grammar.rules]
            for number, other in enumerate(others, 1):
                self._add(f"grammar-{number}.yaml", other.yaml())
            for subject in subjects:
                self._add(f"corpora/earlier-{subject}.csv", csv_text([each] for each in sorted(start.seen(subject))))
        if old:
            _insist_on_agreement(self.manifest, old, ANOTHER + ", or check the start" * bool(start))

    def _lacks(self, name: str) -> bool:
        return not self.old or name not in self.old.manifest.files or not (self.old.folder / name).exists()

    def _add(self, name: str, text: str) -> None:
        write_atomically(self.staging / name, text)
        self.manifest.files[name] = digest(text)

    def _add_training_sets(self, sources: Mapping[int, Source], *, shared: bool) -> None:
        manifest, drawn = self.manifest, list(sources)[: 1 if shared else None]
        work = [joblib.delayed(_training_set)(sources[subject], subject, manifest.settings) for subject in drawn]
        made = in_parallel(work, self.jobs if manifest.settings.sentences >= MANY else 1)
        for subject, (text, length, vocabulary, longest) in zip(drawn, made, strict=True):
            self._add(SHARED if shared else f"corpora/train-{subject}.csv", text)
            manifest.lengths |= dict.fromkeys(manifest.subjects if shared else [subject], length)
            manifest.vocabulary = joined(manifest.vocabulary, vocabulary)
            manifest.longest = max(manifest.longest, longest)

    def _add_missing_training_sets(self, source: Grammar | Run) -> None:
        old, subjects = self.old, self.manifest.subjects
        shared = isinstance(source, Run) and SHARED in source.manifest.files
        if old and source is old and not shared and len(subjects) > len(old.subjects):
            raise InputError(f"{old.folder}: each subject has a corpus of its own, so give all the corpora to add more")
        stored = {s for s in subjects if not self._lacks(f"corpora/train-{s}.csv")}
        wanted = [s for s in subjects if s not in self.manifest.lengths or not (shared or s in stored)]
        self._add_training_sets({s: old if old and s in stored else source for s in wanted}, shared=shared)


def _insist_on_agreement(new: Manifest, old: Run, refusal: str) -> None:
    """A run keeps its units and its files, and may gain only the files of more subjects."""
    kinds = [{name.split("-")[0] for name in each.files} for each in (old.manifest, new)]
    changed = old.manifest.files.items() - new.files.items()
    if changed or kinds[0] != kinds[1] or new.vocabulary.index != old.vocabulary.index:
        raise InputError(f"{old.folder}: {refusal}")
    new.vocabulary = old.vocabulary
