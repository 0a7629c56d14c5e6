"""A network: a table of layers, the units of a language, and the weights."""

import copy
from collections.abc import Sequence

import numpy as np

from dualpath_lib.errors import InputError, among
from dualpath_lib.language.message import Item, Vocabulary
from dualpath_lib.networks.block import Block, aligned_zeros, block_for
from dualpath_lib.networks.design import Design
from dualpath_lib.networks.plan import in_order, plan_of, unit_names
from dualpath_lib.networks.sentences import Sentences, encode
from dualpath_lib.networks.table import Table, units_of

MAX_WEIGHTS = 100_000_000
MAX_WEIGHT = 1e6


def random_words(seed: int, count: int) -> np.ndarray:
    """Random 32-bit numbers from the Mersenne Twister, a stream that NumPy keeps the same everywhere."""
    return np.random.RandomState(seed % 2**32).randint(2**32, size=count, dtype=np.uint32)


class Network:
    """With a `seed` its weights start random, and without one at zero."""

    def __init__(self, table: Table, vocabulary: Vocabulary, design: Design, *, seed: int | None = None) -> None:
        self.table, self.vocabulary, self.design = table, vocabulary, design
        self.plan, self.names = plan_of(table, vocabulary, design), in_order(table)
        self.sizes = dict(zip(self.names, self.plan.table["size"].tolist(), strict=True))
        sources, layers = (self.plan.table[self.plan.links[end]] for end in ("source", "layer"))
        self.count = int(sources["size"] @ layers["size"])
        if self.count > MAX_WEIGHTS:
            raise InputError(f"this network would have {self.count:,} weights, more than the limit of {MAX_WEIGHTS:,}")
        self.weights = aligned_zeros(sources["size"] @ layers["width"])
        if seed is not None:
            uniform = (random_words(seed, self.count) % 2**24).astype(np.float32) / 2**24
            self.unpack((2 * uniform - 1) * design.weight_range, self.weights)

    def links(self, values: np.ndarray | None = None) -> dict[str, np.ndarray]:
        """Views of the weights, or of `values` laid out like them. Each is named and shaped `from-to`."""
        values, views = self.weights if values is None else values, {}
        for source, layer, start, _ in self.plan.links.tolist():
            height, (size, width) = self.plan.table[source]["size"], self.plan.table[["size", "width"]][layer]
            name = f"{self.names[source]}-{self.names[layer]}"
            views[name] = values[start : start + height * width].reshape(height, width)[:, :size]
        return views

    def pack(self, values: np.ndarray) -> np.ndarray:
        """One number for each weight, link after link, without the filling that the engine likes."""
        return np.concatenate([view.ravel() for view in self.links(values).values()])

    def unpack(self, packed: np.ndarray, values: np.ndarray) -> None:
        start = 0
        for view in self.links(values).values():
            view[:] = packed[start : start + view.size].reshape(view.shape)
            start += view.size

    def units(self, layer: str) -> list[str]:
        """The names of a layer's units. Hidden units have only numbers."""
        return unit_names(units_of(self.table)[among("layer", layer, self.names)], self.vocabulary)

    def encode(self, items: Sequence[Item], *, positions: int = 0) -> Sentences:
        return encode(items, self.vocabulary, self.design, positions=positions)

    def block(self, sentences: Sentences) -> Block:
        return block_for(self.plan, self.weights, sentences)

    def copy(self) -> "Network":
        twin = copy.copy(self)
        twin.weights = aligned_zeros(len(self.weights))
        twin.weights[:] = self.weights
        return twin

    def insist_on_sound_weights(self) -> None:
        if not np.abs(self.weights).max() < MAX_WEIGHT:
            raise InputError("the weights grew without bound; lower the rate or the decay")

    def grown(self, vocabulary: Vocabulary) -> "Network":
        """A copy with the units of a larger vocabulary. The new units' weights start at zero."""
        new = Network(self.table, vocabulary, self.design)

        def places(layer: str) -> list[int]:
            place = {unit: i for i, unit in enumerate(new.units(layer))}
            return [place[unit] for unit in self.units(layer)]

        for (name, old), links in zip(self.links().items(), new.links().values(), strict=True):
            links[np.ix_(*map(places, name.split("-")))] = old
        return new
