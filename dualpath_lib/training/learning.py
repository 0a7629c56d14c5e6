"""The learning rule: back-propagation with Doug's momentum."""

from collections.abc import Sequence

import torch
from torch import Tensor

from dualpath_lib.language.dice import Dice
from dualpath_lib.language.message import Item
from dualpath_lib.networks.batch import CHUNK, chunked
from dualpath_lib.networks.network import Network
from dualpath_lib.training.settings import Settings


def dougs_momentum(weights: Tensor, step: Tensor, gradient: Tensor, rate: float, momentum: float) -> None:
    """Update `step` and `weights` in place. All three tensors are (subjects, weights).

    A gradient longer than 1 is first scaled to length 1, and then
    step = momentum * step - rate * gradient (Rohde, 1999).
    """
    length = torch.linalg.vector_norm(gradient, dim=1, keepdim=True).clamp_(min=1)
    weights.add_(step.mul_(momentum).addcdiv_(gradient, length, value=-rate))


def experience(items: Sequence[Item], heard_share: float, *, seed: int) -> tuple[list[Item], list[bool]]:
    """A subject's training set in a random order, and which of its sentences it hears and does not produce."""
    dice = Dice(f"experience {seed}")
    heard = [place < round(heard_share * len(items)) for place in range(len(items))]
    return dice.shuffled(items), dice.shuffled(heard)


class Learner:
    """Trains a network, with one corpus for each of its subjects."""

    def __init__(
        self, network: Network, corpora: Sequence[Sequence[Item]], heard: Sequence[Sequence[bool]], settings: Settings
    ) -> None:
        self.network, self.corpora, self.settings = network, corpora, settings
        self.chunks = chunked(network, corpora, heard=heard, size=settings.batch_size or CHUNK)
        self.batches = [[chunk] for chunk in self.chunks] if settings.batch_size else [self.chunks]
        self.step = torch.zeros_like(network.weights)
        self.epoch = 0
        decay = {"compress-word": settings.compress_decay, "context-hidden": settings.context_decay}
        self.decaying = [(links, decay[name]) for name, links in network.links().items() if decay.get(name)]

    def learn(self, epochs: int) -> None:
        settings, network = self.settings, self.network
        for _ in range(epochs):
            rate = settings.rate_at(self.epoch)
            fading = max(0, 1 - self.epoch / settings.rate_epochs)
            for batch in self.batches:
                dougs_momentum(network.weights, self.step, network.gradient(batch), rate, settings.momentum)
                for links, decay in self.decaying:
                    links.mul_(1 - rate * decay * fading)
            self.epoch += 1
