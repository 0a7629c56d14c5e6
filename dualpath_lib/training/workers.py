"""Sharing a run's work among processes: the lock on its folder, the workers, and the progress bar."""

import os
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import filelock
import joblib
from tqdm import tqdm

from dualpath_lib.errors import InputError
from dualpath_lib.training.job import Progress, train_together
from dualpath_lib.training.run import Run


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep every other `train` out of a folder. The system drops the lock if this process dies."""
    new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(folder / ".lock", blocking=False)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise InputError(f"{folder}: another `train` is at work here; wait for it, or choose a new folder") from None
    try:
        yield
    finally:
        if new and not (folder / "manifest.json").exists():  # the input was refused, so leave nothing behind
            with suppress(OSError):
                (folder / ".lock").unlink()
                folder.rmdir()
        lock.release()


def _end_with(parent: int) -> None:
    """Make a worker stop as soon as the process that started it is gone."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.05)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def in_parallel(work: Sequence[Any], jobs: int | None) -> Iterator[Any]:
    """The results of joblib's delayed calls, in order."""
    workers = max(1, min(joblib.effective_n_jobs(jobs or -1), len(work)))
    with joblib.Parallel(
        workers, batch_size=1, return_as="generator", initializer=_end_with, initargs=(os.getpid(),)
    ) as pool:
        yield from pool(work)


def finish(
    run: Run, networks: Sequence[tuple[str, int]], jobs: int | None, device: str, together: int, progress: bool
) -> None:
    """Train whichever of these (architecture, subject) pairs are not finished."""
    waiting: dict[tuple[str, float, int], list[int]] = {}  # subjects that can share a job
    ahead = {}
    for architecture, subject in networks:
        if not (files := Progress(run, architecture, subject)).finished:
            waiting.setdefault((architecture, files.epoch, run.manifest.lengths[subject]), []).append(subject)
            ahead[architecture, subject] = [epoch for epoch in run.test_epochs(subject) if epoch > files.epoch]
    work = [
        joblib.delayed(train_together)(run.folder.resolve(), architecture, subjects[i : i + together], device)
        for (architecture, _, _), subjects in waiting.items()
        for i in range(0, len(subjects), together)
    ]
    if work:
        with _progress_bar(run, ahead, progress):
            list(in_parallel(work, jobs or (1 if device == "cuda" else None)))


@contextmanager
def _progress_bar(run: Run, ahead: dict[tuple[str, int], list[float]], show: bool) -> Iterator[None]:
    """Follow the jobs by the weights that they save, which works wherever they run."""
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
