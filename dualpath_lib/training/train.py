"""`train`: make or reopen a run folder, and finish whatever it lacks."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

import joblib
import torch
import yaml
from tqdm import tqdm

from dualpath_lib.errors import InputError, at, unknown
from dualpath_lib.files import write_atomically
from dualpath_lib.language.corpus import corpus_csv, read_corpus
from dualpath_lib.language.grammar import Grammar
from dualpath_lib.language.message import Item, Vocabulary
from dualpath_lib.networks.architectures import ARCHITECTURES
from dualpath_lib.networks.network import Network
from dualpath_lib.training.job import epochs_done, train_together
from dualpath_lib.training.run import Manifest, Run, digest
from dualpath_lib.training.settings import Settings

MAX_SUBJECTS = 10_000
GPU_SUBJECTS = 256  # trained at once

Corpus = str | Path | Sequence[Item]


def train(
    out: str | Path,
    *,
    grammar: Grammar | str | Path | None = None,
    corpus: Corpus | None = None,
    test: Corpus | None = None,
    architecture: str | Sequence[str] = "dual-path",
    subjects: int = 4,
    seed: int = 1,
    preset: str = "manuscript",
    settings: str | Path | None = None,
    jobs: int | None = None,
    device: str = "cpu",
    together: int | None = None,
    progress: bool = True,
    **values: Any,
) -> Run:
    """Train `subjects` networks of each `architecture` (a name, several, or `all`) into the folder `out`.

    With a `grammar` (by default the paper's) each subject gets a training set of its own. With a
    `corpus` all share one. `test` is a corpus to follow while they learn. Subjects are numbered
    from `seed`, and a subject's number fixes all that is random about it.

    `settings` is a YAML file of values that replace the preset's, and keywords such as
    `epochs=1000` replace both. `jobs` is the number of processes, by default one per core.
    `together` subjects share each matrix product: by default 1 on a CPU and 256 on a GPU.

    Call it again to resume, or to add subjects or architectures.
    """
    chosen = Settings.of(preset, settings, **values)
    wanted = [architecture] if isinstance(architecture, str) else list(architecture)
    for name in wanted or [""]:
        if name not in (*ARCHITECTURES, "all"):
            raise InputError(unknown("architecture", name, [*ARCHITECTURES, "all"]))
    limits = {"subjects": (subjects, 1, MAX_SUBJECTS), "seed": (seed, 0, 10**9), "jobs": (jobs, 1, 10**5)}
    for name, (number, low, high) in (limits | {"together": (together, 1, MAX_SUBJECTS)}).items():
        if number is not None and not low <= number <= high:
            raise InputError(f"{name} must be from {low} to {high:,}, not {number}")
    if device not in ("cpu", "cuda"):
        raise InputError(unknown("device", device, ["cpu", "cuda"]))
    if device == "cuda" and not torch.cuda.is_available():
        raise InputError("device cuda: torch finds no GPU; use the device cpu, or install torch's CUDA build")
    if grammar is not None and corpus is not None:
        raise InputError("give a grammar or a corpus, not both")

    folder = Path(out)
    old = Run(folder) if (folder / "manifest.json").exists() else None
    if not old and folder.exists() and (folder.is_file() or any(folder.glob("[!.]*"))):
        raise InputError(f"{folder}: already holds something that is not a run; choose a new folder")
    numbers = list(range(seed, seed + max(subjects, len(old.subjects) if old else 0)))
    names = [name for name in ARCHITECTURES if {name, "all"} & {*wanted, *(old.architectures if old else ())}]
    vocabulary, longest, files = _language(grammar, corpus, test, chosen, numbers)
    for name in names:
        Network(name, vocabulary, chosen, seeds=[0])  # refuses a size past the limit before anything is written
    manifest = Manifest(
        preset=preset,
        settings=chosen,
        seed=seed,
        subjects=numbers,
        architectures=names,
        vocabulary=vocabulary,
        longest=longest,
        files={name: digest(text) for name, text in files.items()},
        versions=old.manifest.versions if old else {name: version(name) for name in ("dualpath", "torch", "numpy")},
    )
    if old:
        _insist_on_same(old, manifest)
    write_atomically(folder / "manifest.json", manifest.model_dump_json(indent=1) + "\n")
    run = Run(folder)
    for name, text in files.items():
        if not (folder / name).exists():
            write_atomically(folder / name, text)
        run.file(name)
    _finish(run, jobs, device, together or (GPU_SUBJECTS if device == "cuda" else 1), progress)
    return run


def _language(
    grammar: Grammar | str | Path | None,
    corpus: Corpus | None,
    test: Corpus | None,
    settings: Settings,
    subjects: list[int],
) -> tuple[Vocabulary, int, dict[str, str]]:
    """The units, the longest sentence, and the text of the grammar and corpus files."""

    def items(source: Corpus) -> Sequence[Item]:
        if not source:
            raise InputError("the corpus has no sentences")
        return read_corpus(source) if isinstance(source, str | Path) else source

    corpora, files = {}, {}
    if corpus is not None:
        corpora["train"] = items(corpus)
        with at(corpus if isinstance(corpus, str | Path) else "the corpus"):
            vocabulary = Vocabulary.of(corpora["train"])
    else:
        grammar = grammar if isinstance(grammar, Grammar) else Grammar(grammar or "english")
        vocabulary = grammar.vocabulary
        rules = grammar.rules.model_dump(mode="json", exclude_none=True)
        files["grammar.yaml"] = yaml.safe_dump(rules, sort_keys=False, allow_unicode=True, default_flow_style=None)
        for subject in subjects:
            corpora[f"train-{subject}"] = grammar.sample(settings.sentences, seed=subject, training=True)
        if test is None:
            corpora["test"] = grammar.sample(settings.test_sentences, seed=f"test {subjects[0]}")
    if test is not None:
        corpora["test"] = items(test)
        for item in corpora["test"]:
            vocabulary.check(item)
    longest = grammar.longest if isinstance(grammar, Grammar) else max(len(item.words) for item in corpora["train"])
    return vocabulary, longest, files | {f"corpora/{name}.csv": corpus_csv(each) for name, each in corpora.items()}


def _insist_on_same(old: Run, new: Manifest) -> None:
    before = {**old.settings.model_dump(), "seed": old.seed, "preset": old.preset}
    now = {**new.settings.model_dump(), "seed": new.seed, "preset": new.preset}
    changes = [f"{name} {before[name]}, not {value}" for name, value in now.items() if value != before[name]]
    files = old.manifest.files
    if not changes and (files.items() - new.files.items() or ("corpora/test.csv" in new.files.keys() - files.keys())):
        changes = ["another grammar or corpus"]
    if changes:
        raise InputError(f"{old.folder}: this run was made with {'; '.join(changes)}. Choose a new folder")


def _finish(run: Run, jobs: int | None, device: str, together: int, progress: bool) -> None:
    waiting: dict[tuple[str, int], list[int]] = {}  # subjects that can share a job
    for architecture in reversed(run.architectures):
        for subject in run.subjects:
            if (done := epochs_done(run, architecture, subject)) < run.settings.epochs:
                waiting.setdefault((architecture, done), []).append(subject)
    work = [
        joblib.delayed(train_together)(run.folder.resolve(), architecture, subjects[i : i + together], done, device)
        for (architecture, done), subjects in waiting.items()
        for i in range(0, len(subjects), together)
    ]
    if work:
        workers = min(joblib.effective_n_jobs(jobs or (1 if device == "cuda" else -1)), len(work))
        with _progress_bar(run, waiting, progress):
            joblib.Parallel(n_jobs=workers, batch_size=1)(work)


@contextmanager
def _progress_bar(run: Run, waiting: dict[tuple[str, int], list[int]], show: bool) -> Iterator[None]:
    """Follow the jobs by the weights that they save, which works wherever they run."""
    ahead = {
        (architecture, subject): [epoch for epoch in run.settings.test_epochs if epoch > done]
        for (architecture, done), subjects in waiting.items()
        for subject in subjects
    }
    layout = "Training: {percentage:3.0f}%|{bar}| {elapsed} gone, {remaining} left"
    stop = threading.Event()

    def follow() -> None:
        with tqdm(total=sum(map(len, ahead.values())), bar_format=layout, smoothing=0, disable=not show) as bar:
            stopped = False
            while not stopped:
                stopped = stop.wait(1)
                for network, epochs in ahead.items():
                    while epochs and run.checkpoint(*network, epochs[0]).exists():
                        epochs.pop(0)
                        bar.update()

    thread = threading.Thread(target=follow, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
