"""Production: the network speaks by itself, and each word is scored against the target."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor

from dualpath_lib.errors import InputError, unknown
from dualpath_lib.networks.batch import Chunk
from dualpath_lib.networks.network import Network

SILENT = -1  # no word is above the threshold of 0.5
PAST_END = -2  # the target has no word at this position


@contextmanager
def one_core() -> Iterator[None]:
    """Compute on one thread: these layers are too small to gain from more, and results stay exactly repeatable.

    Numbers too small for normal floating point, which are very slow, count as zero meanwhile.
    """
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    try:
        with torch.inference_mode():
            yield
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(threads)


def spoken(word_activity: Tensor) -> Tensor:
    """The word whose activity is above 0.5, or SILENT, for activity shaped (..., words, sentences).

    Activities sum to 1, so rounding leaves at most one word on. This is much quicker than a search for the largest.
    """
    numbers = torch.arange(1.0, word_activity.shape[-2] + 1, device=word_activity.device)
    return (word_activity.round().mul_(numbers[:, None]).sum(-2) - 1).long()


@dataclass(frozen=True)
class Production:
    """What one subject said. Arrays are (sentences, positions), and recorded activity has a third axis of units."""

    said: np.ndarray
    target: np.ndarray
    activity: dict[str, np.ndarray] = field(default_factory=dict)

    @property
    def correct(self) -> np.ndarray:
        """For each sentence, whether every position is right."""
        return np.asarray(((self.said == self.target) | (self.target == PAST_END)).all(1))

    @property
    def accuracy(self) -> float:
        """The percentage of sentences that are correct."""
        return 100 * float(self.correct.mean())


def produce(network: Network, chunks: Sequence[Chunk], record: Sequence[str] = ()) -> list[Production]:
    """Run each subject over its sentences, equally many for all, and record the layers named in `record`."""
    layers = [layer.name for layer in network.table]
    for name in record:
        if name not in layers:
            raise InputError(unknown("layer", name, layers))
    order = torch.cat([torch.tensor(chunk.order) for chunk in chunks], 1)
    shape = (*order.shape, max(len(chunk.steps) for chunk in chunks))  # subjects, sentences, positions
    with one_core():
        said, target = torch.full((2, *shape), PAST_END, device=network.weights.device)
        activity = {name: torch.full((*shape, network.sizes[name]), torch.nan) for name in record}
        first = 0
        for chunk in chunks:
            for position, step in enumerate(network(chunk)):
                n = min(len(chunk.order[0]), step.live.shape[2])
                here, live = np.s_[:, first : first + n, position], step.live[:, 0, :n].bool()
                said[here] = spoken(step.activity["word"])[:, :n].where(live, PAST_END)
                target[here] = step.target[:, 0, :n].where(live, PAST_END)
                for name in record:
                    activity[name][here] = step.activity[name][:, :, :n].mT.where(live[..., None], torch.nan)
            first += len(chunk.order[0])
    return [
        Production(
            said[subject].cpu().numpy()[back],
            target[subject].cpu().numpy()[back],
            {name: recorded[subject].numpy()[back] for name, recorded in activity.items()},
        )
        for subject, back in enumerate(order.argsort(1).numpy())
    ]


def word_error(network: Network, chunks: Sequence[Chunk]) -> list[float]:
    """Each subject's cross-entropy at the word layer, summed over all words."""
    total = torch.zeros(len(network.weights), device=network.weights.device)
    for chunk in chunks:
        for step in network(chunk):
            total -= (step.activity["word"].gather(1, step.target).clamp(min=1e-30).log() * step.live).sum((1, 2))
    return total.tolist()
