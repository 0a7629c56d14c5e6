"""`train`: make or reopen a run folder, and finish whatever it lacks."""

import re
import tempfile
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from dualpath_lib.errors import InputError, among, at, within
from dualpath_lib.files import as_path, write_atomically
from dualpath_lib.language.grammar import Grammar
from dualpath_lib.networks.architectures import ARCHITECTURES, insist_on_made_with, layers
from dualpath_lib.networks.network import Network
from dualpath_lib.networks.table import Row, Table, typed
from dualpath_lib.training.material import NO_UNITS, Material, per_subject
from dualpath_lib.training.run import Run
from dualpath_lib.training.settings import Settings
from dualpath_lib.training.speaker import Corpus
from dualpath_lib.training.start import Start
from dualpath_lib.training.storage import FORMAT, NAME, Manifest
from dualpath_lib.training.workers import finish, locked

MAX_SUBJECTS = 10_000
GPU_SUBJECTS = 256  # trained at once
Tables = dict[str, list[Row]]


def train(
    out: str | Path,
    *,
    grammar: Grammar | str | Path | None = None,
    corpus: Corpus | Sequence[Corpus] | None = None,
    test: Corpus | None = None,
    architecture: str | Sequence[str] | Mapping[str, Table] | None = None,
    subjects: int | None = None,
    seed: int | None = None,
    preset: str | None = None,
    settings: str | Path | None = None,
    start: Run | str | Path | None = None,
    start_epoch: float | None = None,
    jobs: int | None = None,
    device: str = "cpu",
    together: int | None = None,
    progress: bool = True,
    **values: Any,
) -> Run:
    """Train `subjects` networks (4) of each `architecture` (Dual-path) into the folder `out`.

    An architecture is a name, several, `all`, or a dict of names and tables of layers. With a `grammar`
    (the paper's) each subject gets a training set of its own. All share one `corpus`, unless it is a
    list with one for each. `test` is a corpus to follow while they learn. Subjects are numbered from
    `seed` (1), and a subject's number fixes all that is random about it.

    `settings` is a YAML file of values that replace those of the `preset` (`manuscript`), and keywords
    such as `epochs=1000` replace both. `jobs` is the number of processes, by default one per core.
    On the `device` `cuda`, `together` subjects (256) are trained at once.

    With `start`, the subjects of another run go on learning, from its last epoch or `start_epoch`.
    Whatever you do not give is then taken from that run, and new words get new units.

    Call it again to resume, or to add subjects or architectures. Whatever you do not give is then
    taken from the folder's manifest.
    """
    limits = {"subjects": (subjects, 1, MAX_SUBJECTS), "seed": (seed, 0, 10**9), "jobs": (jobs, 1, 10**5)}
    subjects, seed, jobs, together = (
        None if number is None else within(name, number, low, high, whole=True)
        for name, (number, low, high) in (limits | {"together": (together, 1, MAX_SUBJECTS)}).items()
    )
    _check_device(device)
    if grammar is not None and corpus is not None:
        raise InputError("give a grammar or a corpus, not both")
    if start is None and start_epoch is not None:
        raise InputError("start_epoch needs a run to start from")
    folder, origin = as_path(out), None if start is None else Start(start, start_epoch)
    listing = folder / "manifest.json"
    if folder.is_file() or (any(folder.glob("[!.]*")) and not listing.exists()):
        raise InputError(f"{folder}: already holds something that is not a run; choose a new folder")

    with locked(folder), tempfile.TemporaryDirectory() as staging:
        old = Run(folder) if listing.exists() else None
        model = old or (origin.run if origin else None)
        usual = old.manifest if old else origin.manifest if origin else _default()  # gives what the call does not
        new = usual.model_copy(deep=True, update={"format": FORMAT, "preset": preset or usual.preset})
        base = usual.settings if new.preset == usual.preset else Settings.of(new.preset)
        new.settings, new.seed = base.changed(settings, **values), usual.seed if seed is None else seed
        count = subjects or len(corpus if per_subject(corpus) else usual.subjects)
        new.subjects = list(range(new.seed, new.seed + max(count, len(old.subjects) if old else 0)))
        new.tables = _tables(architecture, new, old, model)
        new.architectures = list(new.tables)
        if old:
            _insist_on_same(old, new)
            new.tables |= old.manifest.tables  # an addition that was stopped has weights, though it is not listed
        else:
            new.versions = {name: version(name) for name in ("dualpath", "numba", "numpy")}

        language = grammar if grammar is None or isinstance(grammar, Grammar) else Grammar(grammar)
        Material(new, Path(staging), old, jobs).gather(language, corpus, test, model, origin)
        for name in new.architectures:  # a bad table is refused before anything is written
            with at(name):
                Network(new.tables[name], new.vocabulary, new.settings)
        new.settings.tests(max(new.lengths.values()))
        if origin:
            origin.prepare(Path(staging), new, old)
        elif old and new.start and not all(old.checkpoint(*who, 0).exists() for who in new.networks):
            raise InputError(f"{folder}: this run goes on from another; to add to it, give that start again")

        # What is added to a run is listed only once it is finished, so the rest can be used meanwhile.
        listed = {"subjects": old.subjects, "architectures": old.architectures} if old else {}
        new.model_copy(update=listed).write(listing)
        for path in (path for path in Path(staging).rglob("*") if path.is_file()):
            if not (target := folder / path.relative_to(staging)).exists():
                write_atomically(target, path.read_bytes())
        finish(Run(folder), new.networks, jobs, device, together or (GPU_SUBJECTS if device == "cuda" else 1), progress)
        new.write(listing)
    return Run(folder)


def _default() -> Manifest:
    """What a new run has if nothing else is asked for, before it has a language."""
    return Manifest(
        preset="manuscript",
        settings=Settings(),
        seed=1,
        subjects=[1, 2, 3, 4],
        architectures=["dual-path"],
        vocabulary=NO_UNITS,
        longest=1,
        files={},
        versions={},
    )


def _check_device(device: str) -> None:
    if among("device", device, ["cpu", "cuda"]) == "cuda":
        if not find_spec("torch"):
            raise InputError("device cuda: this needs torch; install its CUDA build")
        import torch

        if not torch.cuda.is_available():
            raise InputError("device cuda: torch finds no GPU; use the device cpu, or install torch's CUDA build")


def _tables(architecture: object, new: Manifest, old: Run | None, model: Run | None) -> Tables:
    """The table of each architecture that the run is to have. One that `model` has stays as it is stored."""
    stored = new.tables
    if isinstance(architecture, Mapping) and architecture:
        wanted = {str(name): typed(table) for name, table in architecture.items()}
    else:
        asked = new.architectures if architecture is None else architecture
        given = (asked or [""]) if isinstance(asked, list | tuple) else [asked]
        names = [among("architecture", name, [*ARCHITECTURES, *stored, "all"]) for name in given]
        names = [each for name in names for each in (ARCHITECTURES if name == "all" else [name])]
        wanted = {name: stored.get(name) or list(layers(name, new.settings)) for name in names}
    for name, table in wanted.items():
        if not re.fullmatch(NAME, name) or name in ("corpora", "all"):
            raise InputError(f"{name!r} cannot name an architecture; use letters, digits and dashes")
        if model and table != stored.get(name, table):
            raise InputError(f"{model.folder}: this run was made with another table for {name}. Choose a new name")
    insist_on_made_with(wanted, new.settings)
    tables = ({name: stored[name] for name in old.architectures} if old else {}) | wanted
    order = [*(name for name in tables if name not in ARCHITECTURES), *ARCHITECTURES]
    return {name: tables[name] for name in order if name in tables}


def _insist_on_same(old: Run, new: Manifest) -> None:
    before, now = ({**each.settings.model_dump(), "seed": each.seed, "preset": each.preset} for each in (old, new))
    changes = [f"{name} {before[name]}, not {value}" for name, value in now.items() if value != before[name]]
    if changes:
        advice = "; to go on from it, give it as the start" * (before["epochs"] < now["epochs"])
        raise InputError(f"{old.folder}: this run was made with {'; '.join(changes)}. Choose a new folder{advice}")
