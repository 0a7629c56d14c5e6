"""Corpora laid out for a network, so that the word-by-word loop has only arithmetic left to do.

All activity lives in one (subjects, units, sentences) tensor, in which the inputs of each
layer lie side by side. A corpus passes through it in chunks small enough for the processor's
cache. Within a chunk the longest sentences come first, so later words use fewer columns.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor

from dualpath_lib.language.message import Item
from dualpath_lib.networks.architectures import Layer

if TYPE_CHECKING:
    from dualpath_lib.networks.network import Network

CHUNK = 512  # sentences
ALIGN = 16  # columns come in multiples of this, which vector instructions handle whole


@dataclass
class Step:
    """One word position in one chunk. Tensors are views, shaped (subjects, units or 1, sentences)."""

    activity: dict[str, Tensor]
    inputs: dict[str, Tensor]  # all that feeds a layer through learned weights
    error: dict[str, Tensor]
    transposed_error: dict[str, Tensor]
    input_error: dict[str, Tensor]
    target: Tensor  # the right word's unit
    previous_target: Tensor
    live: Tensor  # 1 where the sentence has a word at this position, else 0
    minus_live: Tensor
    heard: Tensor  # 1 where the sentence is heard, 0 where it is produced
    own_voice: Tensor  # 1 where the network's output is fed back
    bindings: dict[str, Tensor]  # for each bound layer, its end of every binding, as a place in the flat tensors
    flat_activity: Tensor
    flat_error: Tensor
    summed_error: Tensor  # the rows of the error that are built up by adding

    def spread_activity(self, source: str, to: str, weight: float) -> None:
        flat = self.flat_activity
        flat.index_add_(0, self.bindings[to], flat.index_select(0, self.bindings[source]), alpha=weight)

    def spread_error(self, source: str, to: str, weight: float) -> None:
        flat = self.flat_error
        flat.index_add_(0, self.bindings[to], flat.index_select(0, self.bindings[source]), alpha=weight)

    def clear_error(self) -> None:
        self.summed_error.zero_()


@dataclass
class Chunk:
    """Sentences that go through the network together. `order[subject, column]` is a place in the corpus."""

    steps: list[Step]
    order: Tensor
    activity: Tensor
    resting: Tensor  # (units, 1): every unit's value at the start of a sentence
    message_places: Tensor
    message_levels: Tensor

    def reset(self) -> None:
        self.activity.copy_(self.resting).view(-1).index_copy_(0, self.message_places, self.message_levels)


def _layout(network: "Network") -> tuple[dict[str, slice], dict[str, slice], list[float]]:
    """The rows of each layer, the rows of each layer's inputs, and every row's value at the start."""
    start = {memory.name: memory.start for memory in network.memories}
    rows: dict[str, slice] = {}
    resting: list[float] = []
    blocks = [[name for name in layer.inputs if name != "bias"] for layer in network.layers if layer.inputs]
    blocks += [[layer.name] for layer in network.table]
    computed = {layer.name for layer in network.layers} - {"word"}
    first: dict[tuple[str, ...], int] = {}
    for block in sorted(blocks, key=lambda block: not computed.intersection(block)):
        if tuple(block) not in first and not rows.keys() & block:
            first[tuple(block)] = len(resting)
            for name in block:
                rows[name] = slice(len(resting), len(resting) + network.sizes[name])
                resting += [start.get(name, 0.0)] * network.sizes[name]
            resting.append(1.0)  # the bias unit
    inputs = {}
    for layer in network.layers:
        if layer.inputs:
            row = first[tuple(name for name in layer.inputs if name != "bias")]
            inputs[layer.name] = slice(row, row + network.shapes[layer.name][0])
    return rows, inputs, resting


def chunked(
    network: "Network",
    corpora: Sequence[Sequence[Item]],
    *,
    heard: Sequence[Sequence[bool]] | None = None,
    size: int = CHUNK,
) -> list[Chunk]:
    """Lay out one corpus per subject, all equally long. Without `heard`, every sentence is produced."""
    vocabulary, device = network.vocabulary, network.weights.device
    index, subjects, total = vocabulary.index, len(corpora), len(corpora[0])
    spans = np.array_split(np.arange(total), -(-total // size))
    width = -(-len(spans[0]) // ALIGN) * ALIGN
    stride = width + ALIGN * (width % 128 == 0)  # rows a power of two apart would evict each other from the cache
    rows, inputs, resting = _layout(network)
    activity, error = torch.zeros(2, subjects, len(resting), stride, device=device)
    layers = {layer.name: layer for layer in network.layers}
    bound = {}  # whether each bound layer holds roles or concepts
    for layer in network.layers:
        if layer.bound:
            bound |= {name: "where" in name for name in (layer.name, layer.bound)}
    summed = max(rows[name].stop for name in layers if name != "word")

    @cache
    def views(n: int) -> tuple[dict[str, Tensor], ...]:
        errors = {name: error[:, rows[name], :n] for name in layers}
        return (
            {name: activity[:, span, :n] for name, span in rows.items()},
            {name: activity[:, span, :n] for name, span in inputs.items()},
            errors,
            {name: view.mT for name, view in errors.items()},
            {name: error[:, span.start : span.start + upstream(layers[name]), :n] for name, span in inputs.items()},
        )

    def upstream(layer: Layer) -> int:
        return sum(network.sizes[name] for name in layer.inputs if name in layers)

    def places(subject: np.ndarray, row: np.ndarray, column: np.ndarray) -> Tensor:
        return torch.as_tensor((subject * len(resting) + row) * stride + column, device=device)

    chunks = []
    for span in spans:
        order = [sorted(span.tolist(), key=lambda i: -len(corpus[i].words)) for corpus in corpora]
        longest = max(len(corpus[columns[0]].words) for corpus, columns in zip(corpora, order, strict=True))
        words = np.full((longest, subjects, 1, width), -1)
        hears = np.zeros((subjects, 1, width), np.float32)
        bindings, message, levels = [], [], []
        for column in range(len(span)):
            for subject, corpus in enumerate(corpora):
                item = corpus[order[subject][column]]
                words[: len(item.words), subject, 0, column] = [index["word"][word] for word in item.words]
                hears[subject, 0, column] = heard is not None and heard[subject][order[subject][column]]
                pairs = [(role, concept) for role, concepts in item.message.roles.items() for concept in concepts]
                bindings += [(subject, index["role"][r], index["concept"][c], column) for r, c in pairs]
                units = {index["event feature"][name]: level for name, level in item.message.events.items()}
                if "message" in rows:
                    slots = vocabulary.slots
                    units = {len(slots) + unit: level for unit, level in units.items()}
                    units |= {slots[pair]: 1.0 for pair in pairs if pair in slots}
                message += [(subject, unit, column) for unit in units]
                levels += units.values()
        who, role, concept, columns = np.array(bindings, np.int64).reshape(-1, 4).T
        ends = {name: places(who, rows[name].start + (role if bound[name] else concept), columns) for name in bound}
        target = torch.as_tensor(words.clip(min=0), device=device)
        live = torch.as_tensor(words >= 0, dtype=torch.float32, device=device)
        listening = torch.as_tensor(hears, device=device)
        own_voice = 1 - listening * (network.design.heard == "alone")
        steps = []
        for t in range(longest):
            n = -(-int((words[t] >= 0).sum(-1).max()) // ALIGN) * ALIGN
            count = int(np.searchsorted(columns, n))
            steps.append(
                Step(
                    *views(n),
                    target=target[t, ..., :n],
                    previous_target=target[t - 1, ..., :n],
                    live=live[t, ..., :n],
                    minus_live=-live[t, ..., :n],
                    heard=listening[..., :n],
                    own_voice=own_voice[..., :n],
                    bindings={name: end[:count] for name, end in ends.items()},
                    flat_activity=activity.view(-1),
                    flat_error=error.view(-1),
                    summed_error=error[:, :summed, :n],
                )
            )
        who, unit, columns = np.array(message, np.int64).reshape(-1, 3).T
        first = rows["message" if "message" in rows else "event"].start
        chunks.append(
            Chunk(
                steps,
                torch.tensor(order),
                activity,
                torch.tensor(resting, device=device)[:, None],
                places(who, first + unit, columns),
                torch.tensor(levels, dtype=torch.float32, device=device),
            )
        )
    return chunks
