"""Corpora laid out for a network, so that the word-by-word loop has only arithmetic left to do.

All activity lives in one (subjects, units, sentences) tensor, in which the inputs of each
layer lie side by side. A corpus passes through it in chunks small enough for the processor's
cache. Within a chunk the longest sentences come first, so later words use fewer columns.
Each word overwrites the last one's activity, unless error is to flow back through time.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor

from dualpath_lib.language.message import Item, Message, Vocabulary

if TYPE_CHECKING:
    from dualpath_lib.networks.network import Network

CHUNK = 512  # sentences
ALIGN = 16  # columns come in multiples of this, which vector instructions handle whole


@dataclass
class Views:
    """The first columns of a workspace, by layer. Each view is shaped (subjects, units, sentences)."""

    activity: dict[str, Tensor]
    inputs: dict[str, Tensor]  # all that feeds a layer through learned weights
    error: dict[str, Tensor]
    transposed_error: dict[str, Tensor]
    input_error: dict[str, Tensor]  # the error of those inputs that were computed at this word
    summed_error: Tensor  # all the rows of the error that are built up by adding
    flat_activity: Tensor
    flat_error: Tensor


@dataclass
class Step(Views):
    """One word position in one chunk. Its own tensors are shaped (subjects, 1, sentences)."""

    before: dict[str, Tensor]  # the activity at the previous word
    target: Tensor  # the right word's unit
    previous_target: Tensor
    live: Tensor  # 1 where the sentence has a word at this position, else 0
    minus_live: Tensor
    heard: Tensor  # 1 where the sentence is heard, 0 where it is produced
    own_voice: Tensor  # 1 where the network's output is fed back
    bindings: dict[str, Tensor]  # for each bound layer, its end of every binding, as a place in the flat tensors

    def spread(self, flat: Tensor, source: str, to: str, weight: float) -> None:
        """Send activity or error along the message's bindings, from one layer to another."""
        flat.index_add_(0, self.bindings[to], flat.index_select(0, self.bindings[source]), alpha=weight)


class Workspace:
    """The activity and error of every unit, for `width` sentences of each subject and the last `depth` words."""

    def __init__(self, network: "Network", subjects: int, width: int, depth: int) -> None:
        self.network, self.width, self.device = network, width, network.weights.device
        self.rows: dict[str, slice] = {}
        start = {memory.name: memory.start for memory in network.memories}
        resting: list[float] = []
        blocks = [[name for name in layer.inputs if name != "bias"] for layer in network.layers]
        blocks += [[layer.name] for layer in network.table]
        adding = network.erring - {"word"}
        for block in sorted(filter(None, blocks), key=adding.isdisjoint):
            if self.rows.keys().isdisjoint(block):
                for name in block:
                    self.rows[name] = slice(len(resting), len(resting) + network.sizes[name])
                    resting += [start.get(name, 0.0)] * network.sizes[name]
                self.rows["bias"] = slice(len(resting), len(resting) + 1)  # one follows every block
                resting.append(1.0)
        self.summed = max(self.rows[name].stop for name in adding)
        self.resting = torch.tensor(resting, device=self.device)[:, None]
        stride = width + ALIGN * (width % 128 == 0)  # rows a power of two apart would evict each other from the cache
        self.activity = self.resting.repeat(depth, subjects, 1, stride)
        self.error = torch.zeros_like(self.activity[0])
        self._views: dict[tuple[int, int], Views] = {}

    def views(self, position: int, n: int) -> Views:
        position %= len(self.activity)
        if (position, n) not in self._views:
            network, activity, error = self.network, self.activity[position, ..., :n], self.error[..., :n]
            first = {layer.name: self.rows[layer.inputs[0]].start for layer in network.layers if layer.inputs}
            errors = {name: error[:, self.rows[name]] for name in network.erring}
            self._views[position, n] = Views(
                activity={name: activity[:, rows] for name, rows in self.rows.items()},
                inputs={name: activity.narrow(1, row, network.shapes[name][0]) for name, row in first.items()},
                error=errors,
                transposed_error={name: view.mT for name, view in errors.items()},
                input_error={name: error.narrow(1, first[name], size) for name, size in network.upstream.items()},
                summed_error=error[:, : self.summed],
                flat_activity=self.activity[position].view(-1),
                flat_error=self.error.view(-1),
            )
        return self._views[position, n]

    def places(self, layer: str, subject: np.ndarray, unit: np.ndarray, column: np.ndarray) -> Tensor:
        """Where these units of a layer are in the flat tensors."""
        _, height, stride = self.error.shape
        return torch.as_tensor((subject * height + self.rows[layer].start + unit) * stride + column, device=self.device)


def _aligned(columns: int) -> int:
    return -(-columns // ALIGN) * ALIGN


def _input_levels(message: Message, vocabulary: Vocabulary, layer: str) -> Mapping[int, float]:
    """The units that a message turns on, in the `event` layer or in Prod-SRN's `message` layer."""
    events = {vocabulary.index["event feature"][name]: level for name, level in message.events.items()}
    if layer == "event":
        return events
    slots = vocabulary.slots
    bound = {slots[binding]: 1.0 for binding in message.bindings if binding in slots}
    return bound | {len(slots) + unit: level for unit, level in events.items()}


class Chunk:
    """Sentences that go through the network together. `order[subject][column]` is a place in that subject's corpus."""

    def __init__(
        self,
        space: Workspace,
        corpora: Sequence[Sequence[Item]],
        heard: Sequence[Sequence[bool]] | None,
        order: list[list[int]],
    ) -> None:
        self.space, self.order = space, order
        network, index = space.network, space.network.vocabulary.index
        entries = sorted((column, subject, i) for subject, own in enumerate(order) for column, i in enumerate(own))
        longest = max(len(corpora[subject][i].words) for _, subject, i in entries)
        words = np.full((longest, len(corpora), 1, space.width), -1)
        hears = np.zeros(words.shape[1:], np.float32)
        static = "message" if "message" in space.rows else "event"
        bindings, units = [], []
        levels: list[float] = []
        for column, subject, i in entries:
            item = corpora[subject][i]
            words[: len(item.words), subject, 0, column] = [index["word"][word] for word in item.words]
            hears[subject, 0, column] = heard is not None and heard[subject][i]
            bindings += [(subject, index["role"][r], index["concept"][c], column) for r, c in item.message.bindings]
            turned_on = _input_levels(item.message, network.vocabulary, static)
            units += [(subject, unit, column) for unit in turned_on]
            levels += turned_on.values()
        self.message_rows = space.rows[static]
        self.message_places = space.places(static, *np.array(units, np.int64).reshape(-1, 3).T)
        self.message_levels = torch.tensor(levels, dtype=torch.float32, device=space.device)
        self.steps = self._steps(words, hears, np.array(bindings, np.int64).reshape(-1, 4))

    def _steps(self, words: np.ndarray, hears: np.ndarray, bindings: np.ndarray) -> list[Step]:
        space, network = self.space, self.space.network
        subject, role, concept, column = bindings.T
        bound = [name for layer in network.layers if layer.bound for name in (layer.name, layer.bound)]
        ends = {name: space.places(name, subject, role if "where" in name else concept, column) for name in bound}
        target = torch.as_tensor(words.clip(min=0), device=space.device)
        live = torch.as_tensor(words >= 0, dtype=torch.float32, device=space.device)
        heard = torch.as_tensor(hears, device=space.device)
        own_voice = 1 - heard * (network.design.heard == "alone")
        steps = []
        for t, unfinished in enumerate((words >= 0).sum(3).max((1, 2)).tolist()):
            n = _aligned(unfinished)
            step = Step(
                **vars(space.views(t, n)),
                before=space.views(t - 1, n).activity,
                target=target[t, ..., :n],
                previous_target=target[t - 1, ..., :n],
                live=live[t, ..., :n],
                minus_live=-live[t, ..., :n],
                heard=heard[..., :n],
                own_voice=own_voice[..., :n],
                bindings={name: end[: int(np.searchsorted(column, n))] for name, end in ends.items()},
            )
            steps.append(step)
        return steps

    def reset(self) -> None:
        """Put every unit as it is at the start of these sentences."""
        activity, rows = self.space.activity, self.message_rows
        activity[0].copy_(self.space.resting).view(-1).index_copy_(0, self.message_places, self.message_levels)
        activity[1:, :, rows] = activity[0, :, rows]


def chunked(
    network: "Network",
    corpora: Sequence[Sequence[Item]],
    *,
    heard: Sequence[Sequence[bool]] | None = None,
    size: int = CHUNK,
    learning: bool = False,
) -> list[Chunk]:
    """Lay out one corpus per subject. Without `heard`, every sentence is produced.

    Each corpus is split evenly, into as many chunks of at most `size` as the longest needs.
    Chunks for `learning` have room for every word's activity, if the network needs that.
    """
    parts = -(-max(map(len, corpora)) // size)
    orders = [
        [
            sorted(span.tolist(), key=lambda i: -len(corpus[i].words))
            for span in np.array_split(range(len(corpus)), parts)
        ]
        for corpus in corpora
    ]
    longest = max(len(item.words) for corpus in corpora for item in corpus)
    depth = longest if learning and network.through_time else 1
    space = Workspace(network, len(corpora), _aligned(max(len(own[0]) for own in orders)), depth)
    return [Chunk(space, corpora, heard, list(order)) for order in zip(*orders, strict=True)]
