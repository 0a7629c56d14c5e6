"""A network: the weights for a table of layers, the word-by-word loop, and back-propagation.

Every tensor is shaped (subjects, units, sentences), so that one matrix product serves
many sentences and, on a GPU, many subjects. In the paper no error crosses from one word to
the next, so back-propagation is a short loop over the table. It is written out because torch's
automatic differentiation takes more than twice as long on layers this small.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate

import torch
from torch import Tensor, nn

from dualpath_lib.errors import InputError, unknown
from dualpath_lib.language.message import Vocabulary
from dualpath_lib.networks.architectures import ARCHITECTURES, Design, Layer, Memory
from dualpath_lib.networks.batch import Chunk, Step

MAX_WEIGHTS = 100_000_000
LOG2_E, HALF = torch.tensor([math.log2(math.e), 0.5])  # quicker in sums than Python's numbers


def softmax_(net: Tensor) -> Tensor:
    """Soft-max over units, in place. torch.softmax would copy the layer twice, and exp2 is torch's quick exp."""
    net.sub_(net.amax(1, keepdim=True)).mul_(LOG2_E).exp2_()
    return net.div_(net.sum(1, keepdim=True))


def two_stage_softmax_(net: Tensor, common: int) -> None:
    """Choose between the common words and "any other", whose net input is 0; then choose among the others."""
    first = softmax_(nn.functional.pad(net[:, :common], (0, 0, 0, 1)))
    net[:, :common] = first[:, :common]
    softmax_(net[:, common:]).mul_(first[:, common:])


class Network(nn.Module):
    """One network for each seed, all of one architecture."""

    def __init__(self, architecture: str, vocabulary: Vocabulary, design: Design, *, seeds: Sequence[int]) -> None:
        super().__init__()
        if architecture not in ARCHITECTURES:
            raise InputError(unknown("architecture", architecture, ARCHITECTURES))
        self.architecture, self.vocabulary, self.design = architecture, vocabulary, design
        self.table = ARCHITECTURES[architecture](vocabulary, design)
        self.layers = [layer for layer in self.table if isinstance(layer, Layer)]
        self.memories = [layer for layer in self.table if isinstance(layer, Memory)]
        self.sizes = {layer.name: layer.size for layer in self.table} | {"bias": 1}
        self.shapes = {
            layer.name: (sum(self.sizes[name] for name in layer.inputs), layer.size)
            for layer in self.layers
            if layer.inputs
        }
        self.through_time = [memory for memory in self.memories if memory.through_time]
        self.erring = {layer.name for layer in self.layers} | {memory.name for memory in self.through_time}
        self.upstream = {  # how many of a layer's input units there are, up to the last that takes error back
            layer.name: end
            for layer in self.layers
            for name, end in zip(layer.inputs, accumulate(self.sizes[n] for n in layer.inputs), strict=True)
            if name in self.erring
        }
        count = sum(inputs * units for inputs, units in self.shapes.values())
        if count > MAX_WEIGHTS:
            raise InputError(f"this network would have {count:,} weights, more than the limit of {MAX_WEIGHTS:,}")
        uniform = torch.stack([torch.rand(count, generator=torch.Generator().manual_seed(seed)) for seed in seeds])
        self.weights = nn.Parameter((2 * uniform - 1) * design.weight_range, requires_grad=False)

    def matrices(self, flat: Tensor) -> dict[str, Tensor]:
        """Views of the weights, or of their gradient, with one (subjects, inputs, units) matrix per layer."""
        parts = flat.split([inputs * units for inputs, units in self.shapes.values()], dim=1)
        return {name: part.unflatten(1, shape) for (name, shape), part in zip(self.shapes.items(), parts, strict=True)}

    def links(self, flat: Tensor | None = None) -> dict[str, Tensor]:
        """Views named as in the paper, such as `what-word`, each shaped (subjects, from, to)."""
        matrices = self.matrices(self.weights if flat is None else flat)
        return {
            f"{source}-{layer.name}": part
            for layer in self.layers
            if layer.inputs
            for source, part in zip(
                layer.inputs, matrices[layer.name].split([self.sizes[name] for name in layer.inputs], 1), strict=True
            )
        }

    def forward(self, chunk: Chunk, noise: Iterator[Tensor] | None = None) -> Iterator[Step]:
        """Go through the sentences word by word. Each step's activity holds until the next is asked for.

        At each word, the next (units, sentences) tensor of `noise` is added to ccompress's summed input.
        """
        weights = {name: matrix.mT for name, matrix in self.matrices(self.weights).items()}
        chunk.reset()
        for position, step in enumerate(chunk.steps):
            if position:
                self._remember(step)
            for layer in self.layers:
                net = step.activity[layer.name]
                if layer.inputs:
                    torch.bmm(weights[layer.name], step.inputs[layer.name], out=net)
                    if layer.rest:
                        net.add_(layer.rest)
                else:
                    net.fill_(layer.rest)
                if layer.bound:
                    step.spread(step.flat_activity, layer.bound, layer.name, self.design.binding)
                if noise and layer.name == "ccompress":
                    net.add_(next(noise)[:, : net.shape[2]])
                if layer.common:
                    two_stage_softmax_(net, layer.common)
                elif layer.softmax:
                    softmax_(net)
                elif layer.centred:
                    net.sigmoid_().sub_(HALF)
                else:
                    net.sigmoid_()
            yield step

    def _remember(self, step: Step) -> None:
        for memory in self.memories:
            units, source = step.activity[memory.name], step.before[memory.source]
            if memory.source == "word":  # the network's own output, or the word that it heard
                torch.mul(source, step.own_voice, out=units).scatter_add_(1, step.previous_target, step.heard)
            elif (memory.keep, memory.take) != (0, 1):
                torch.mul(step.before[memory.name], memory.keep, out=units).add_(source, alpha=memory.take)
            else:
                units.copy_(source)

    def gradient(self, chunks: Sequence[Chunk], noise: Iterator[Tensor] | None = None) -> Tensor:
        """The gradient of the error, summed over all words and sentences. It is shaped like the weights."""
        total = torch.zeros_like(self.weights)
        gradients, weights = self.matrices(total), self.matrices(self.weights)
        upstream = {name: weights[name][:, :size] for name, size in self.upstream.items()}
        for chunk in chunks:
            for step in self._backwards(chunk, noise):
                for layer in reversed(self.layers):
                    delta = self._delta(layer, step)
                    if layer.inputs:
                        gradients[layer.name].baddbmm_(step.inputs[layer.name], step.transposed_error[layer.name])
                    if layer.name in upstream:
                        step.input_error[layer.name].baddbmm_(upstream[layer.name], delta)
                    if layer.bound:
                        step.spread(step.flat_error, layer.name, layer.bound, self.design.binding)
        return total

    def _backwards(self, chunk: Chunk, noise: Iterator[Tensor] | None) -> Iterator[Step]:
        """Each step when its turn to learn comes, holding only the error that later words have sent back to it."""
        if not self.through_time:
            for step in self.forward(chunk, noise):
                step.summed_error.zero_()
                yield step
            return
        assert len(chunk.space.activity) >= len(chunk.steps), "the chunk was not laid out for learning"
        steps = list(self.forward(chunk, noise))
        steps[0].summed_error.zero_()  # the first step has every column
        for step in reversed(steps):
            later = [step.error[memory.name].clone() for memory in self.through_time]
            step.summed_error.zero_()
            for memory, error in zip(self.through_time, later, strict=True):
                step.error[memory.name].add_(error, alpha=memory.keep)
                step.error[memory.source].add_(error, alpha=memory.take)
            yield step

    @staticmethod
    def _delta(layer: Layer, step: Step) -> Tensor:
        """Turn the error that has reached a layer's activity into the error of its summed input."""
        activity, delta = step.activity[layer.name], step.error[layer.name]
        if layer.name == "word":  # cross-entropy through a soft-max: output minus target
            torch.mul(activity, step.live, out=delta)
            if layer.common:  # the second stage errs only when one of its words is due
                others = delta[:, layer.common :]
                others.mul_((step.target >= layer.common) / others.sum(1, keepdim=True).clamp_(min=1e-30))
            return delta.scatter_add_(1, step.target, step.minus_live)
        if layer.centred:
            return delta.mul_(torch.addcmul(activity.new_full((), 0.25), activity, activity, value=-1))
        delta.mul_(activity)
        delta.addcmul_(activity, delta.sum(1, keepdim=True) if layer.softmax else delta, value=-1)
        if layer.target:  # binary cross-entropy through a logistic: output minus target again
            delta.addcmul_(activity, step.live, value=layer.counts)
            delta.addcmul_(step.activity[layer.target], step.live, value=-layer.counts)
        return delta
