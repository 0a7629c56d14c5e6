"""The learning rule: back-propagation with Doug's momentum."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence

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


def experience(items: Sequence[Item], settings: Settings, *, seed: int) -> tuple[list[Item], list[bool]]:
    """One epoch's sentences in a random order, and which of them the subject hears and does not produce.

    With `rehearsal`, sentences of a rare kind come more than once. A kind is a set of roles with its event features.
    """
    kinds = [(frozenset(item.message.roles), frozenset(item.message.events.items())) for item in items]
    counts = Counter(kinds)
    enough = settings.rehearsal * len(items) / len(counts)
    epoch = [item for item, kind in zip(items, kinds, strict=True) for _ in range(max(1, round(enough / counts[kind])))]
    heard = [place < round(settings.heard_share * len(epoch)) for place in range(len(epoch))]
    dice = Dice(f"experience {seed}")
    return dice.shuffled(epoch), dice.shuffled(heard)


class Noise:
    """Normal noise for the ccompress units. It is drawn once and then cut at random places, which is much quicker."""

    PLACES = 4096

    def __init__(self, settings: Settings, width: int, device: torch.device) -> None:
        drawn = torch.randn(settings.ccompress, self.PLACES + width, generator=torch.Generator().manual_seed(0))
        self.drawn = (settings.noise * drawn).to(device)

    def during(self, update: int) -> Iterator[Tensor]:
        """Noise for word after word. It depends only on the update's number, so a resumed run gets the same."""
        dice = random.Random(update)
        while True:
            yield self.drawn[:, int(dice.random() * self.PLACES) :]


class Learner:
    """Trains a network, with one corpus for each of its subjects."""

    def __init__(
        self, network: Network, corpora: Sequence[Sequence[Item]], heard: Sequence[Sequence[bool]], settings: Settings
    ) -> None:
        self.network, self.settings = network, settings
        self.chunks = chunked(network, corpora, heard=heard, size=settings.batch_size or CHUNK, learning=True)
        self.batches = [[chunk] for chunk in self.chunks] if settings.batch_size else [self.chunks]
        self.step = torch.zeros_like(network.weights)
        self.epoch = 0
        self.noise = Noise(settings, self.chunks[0].space.width, self.step.device) if settings.noise else None
        self.decay = torch.zeros_like(network.weights[:1])
        for name, links in network.links(self.decay).items():
            source, layer = name.split("-")
            if name == "compress-word":
                links.fill_(settings.compress_decay)
            elif "hidden" in (source, layer) and source != "bias":
                links.fill_(settings.hidden_decay)
        self.decays = bool(self.decay.any())

    def learn(self, epochs: int) -> None:
        settings, network = self.settings, self.network
        for _ in range(epochs):
            rate = settings.rate_at(self.epoch)
            fading = max(0, 1 - self.epoch / settings.rate_epochs)
            for update, batch in enumerate(self.batches, self.epoch * len(self.batches)):
                gradient = network.gradient(batch, self.noise.during(update) if self.noise else None)
                dougs_momentum(network.weights, self.step, gradient, rate, settings.momentum)
                if self.decays:
                    network.weights.addcmul_(network.weights, self.decay, value=-rate * fading)
            self.epoch += 1
