"""One job: train some subjects of one architecture, and test and save them along the way."""

from collections.abc import Sequence
from pathlib import Path

import torch

from dualpath_lib.files import csv_text, write_atomically
from dualpath_lib.networks.batch import chunked
from dualpath_lib.networks.network import Network
from dualpath_lib.networks.production import one_core, produce, word_error
from dualpath_lib.training.learning import Learner, experience
from dualpath_lib.training.run import LOG_COLUMNS, Run, read_tensors, tensor_bytes

FIRST_EPOCHS = 20  # each of these has its word error logged


def _momentum_file(run: Run, architecture: str, subject: int, epoch: int) -> Path:
    return run.home(architecture, subject) / f"momentum-{epoch}.safetensors"


def epochs_done(run: Run, architecture: str, subject: int) -> int:
    """The latest epoch up to which a network's files are whole, and from which it can go on."""
    done = 0
    if (run.home(architecture, subject) / "log.csv").exists():
        for epoch in run.settings.test_epochs:
            if not run.checkpoint(architecture, subject, epoch).exists():
                break
            if epoch == run.settings.epochs or _momentum_file(run, architecture, subject, epoch).exists():
                done = epoch
    return done


def train_together(folder: Path, architecture: str, subjects: Sequence[int], done: int, device: str) -> None:
    """Take `subjects` from epoch `done` to the end.

    Each test writes the log, the momentum and last the weights, every file atomically. So
    wherever weights exist, all that is needed to go on from them exists too.
    """
    run = Run(folder)
    with one_core():
        network = Network(architecture, run.vocabulary, run.settings, seeds=subjects).to(device)
        corpora = [run.training_set(subject) for subject in subjects]
        lives = [
            experience(items, run.settings, seed=subject) for items, subject in zip(corpora, subjects, strict=True)
        ]
        learner = Learner(network, [items for items, _ in lives], [heard for _, heard in lives], run.settings)
        learner.epoch = done
        weights = [{name: links[i] for name, links in network.links().items()} for i in range(len(subjects))]
        logs: list[list[Sequence[object]]] = [[LOG_COLUMNS] for _ in subjects]
        for i, subject in enumerate(subjects if done else ()):
            read_tensors(run.checkpoint(architecture, subject, done), weights[i])
            read_tensors(_momentum_file(run, architecture, subject, done), {"step": learner.step[i]})
            logs[i] += run.log_rows(architecture, subject, done)

        training_sets = chunked(network, corpora)
        test_sets = chunked(network, [run.test_set] * len(subjects)) if run.test_set else None
        tests = set(run.settings.test_epochs)
        for epoch in sorted({*tests, *range(min(FIRST_EPOCHS, run.settings.epochs) + 1)}):
            if done and epoch <= done:
                continue
            learner.learn(epoch - learner.epoch)
            columns: list[Sequence[object]] = [[f"{error:.6g}" for error in word_error(network, learner.chunks)]]
            for chunks in (training_sets, test_sets):
                scored = [f"{p.accuracy:.6g}" for p in produce(network, chunks)] if chunks and epoch in tests else None
                columns.append(scored or [""] * len(subjects))
            for i, subject in enumerate(subjects):
                logs[i].append([epoch, *(column[i] for column in columns)])
                if epoch in tests:
                    _save(run, architecture, subject, epoch, logs[i], weights[i], learner.step[i])


def _save(
    run: Run,
    architecture: str,
    subject: int,
    epoch: int,
    log: Sequence[Sequence[object]],
    weights: dict[str, torch.Tensor],
    step: torch.Tensor,
) -> None:
    home = run.home(architecture, subject)
    momentum = _momentum_file(run, architecture, subject, epoch)
    write_atomically(home / "log.csv", csv_text(log))
    if epoch < run.settings.epochs:
        write_atomically(momentum, tensor_bytes({"step": step}))
    write_atomically(run.checkpoint(architecture, subject, epoch), tensor_bytes(weights))
    for outdated in set(home.glob("momentum-*")) - {momentum}:
        outdated.unlink(missing_ok=True)
