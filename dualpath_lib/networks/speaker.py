"""One trained network, to talk to by name: it says messages, shows its activity, and takes lesions."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import torch

from dualpath_lib.errors import InputError, unknown
from dualpath_lib.language.message import END, Item, Message, spell
from dualpath_lib.networks.batch import chunked
from dualpath_lib.networks.network import Network
from dualpath_lib.networks.production import PAST_END, SILENT, Production, produce

if TYPE_CHECKING:
    import pandas as pd

# The hidden layer has no direct links to word, so the paper's hidden-word lesion cuts both steps on the way.
PATHWAYS: dict[str, tuple[str, ...]] = {"hidden-word": ("hidden-compress", "compress-word")}


class Speaker:
    """One model subject. Get one from `Run.speaker`."""

    def __init__(self, network: Network, longest: int) -> None:
        self.network, self.vocabulary = network, network.vocabulary
        self.dash = "-"  # stands where no word won, so it must not be a word itself
        while self.dash in self.vocabulary.index["word"]:
            self.dash += "-"
        self.longest = longest  # the most positions that any sentence of its language has

    def say(self, message: Message | str) -> str:
        """The sentence for a message. A dash stands where no word was above the threshold."""
        return self.utter([self._item(message)])[0]

    def utter(self, items: Sequence[Item]) -> list[str]:
        """The sentence for each item's message. The network goes on until it ends the sentence itself."""
        return [spell(self.words(said)) for said in self.produce(self._open_ended(items)).said]

    def activations(self, message: Message | str, layers: Sequence[str] = ()) -> "pd.DataFrame":
        """One row for each word said and each unit of `layers` (by default, of all), with its activation."""
        import pandas as pd

        layers = layers or [layer.name for layer in self.network.table]
        production = self.produce(self._open_ended([self._item(message)]), record=layers)
        return pd.DataFrame(
            {"position": position + 1, "word": word, "layer": layer, "unit": unit, "activation": round(level, 4)}
            for position, word in enumerate(spell(self.words(production.said[0])).split())
            for layer in layers
            for unit, level in zip(self.units(layer), production.activity[layer][0, position].tolist(), strict=True)
        )

    def produce(self, items: Sequence[Item], record: Sequence[str] = ()) -> Production:
        """Produce as many positions as each item's target has, and record the layers named in `record`."""
        if not items:
            raise InputError("there are no items to produce")
        for item in items:
            self.vocabulary.check(item)
        return produce(self.network, chunked(self.network, [items]), record)[0]

    def lesioned(self, links: str, percent: float, *, seed: int = 0) -> "Speaker":
        """A copy in which a random `percent` of `links`, such as `what-word` or `hidden-word`, are cut.

        With one seed, a larger lesion contains every smaller one.
        """
        if not 0 <= percent <= 100:
            raise InputError(f"a lesion's size is a percentage from 0 to 100, not {percent}")
        network = Network(self.network.architecture, self.vocabulary, self.network.design, seeds=[0])
        network.weights.copy_(self.network.weights)
        views = network.links()
        pathways = {name: parts for name, parts in PATHWAYS.items() if views.keys() >= set(parts)}
        pathways |= {name: (name,) for name in views}
        if links not in pathways:
            raise InputError(unknown("links", links, pathways))
        places = network.links(torch.arange(network.weights.numel())[None])
        pool = torch.cat([places[name].flatten() for name in pathways[links]])
        order = torch.randperm(len(pool), generator=torch.Generator().manual_seed(seed % 2**63))
        network.weights[0, pool[order[: round(len(pool) * percent / 100)]]] = 0
        return Speaker(network, self.longest)

    def words(self, said: np.ndarray) -> list[str]:
        """One row of `Production.said` as words."""
        return [
            self.dash if unit == SILENT else self.vocabulary.words[unit] for unit in said.tolist() if unit != PAST_END
        ]

    def units(self, layer: str) -> Sequence[str]:
        """The names of a layer's units. Hidden units have only numbers."""
        v = self.vocabulary
        if layer == "message":
            return [*(f"{role}:{concept}" for role, concept in v.slots), *v.events]
        kinds = {"word": v.words, "what": v.concepts, "where": v.roles, "event": v.events}
        numbers = [str(unit + 1) for unit in range(self.network.sizes[layer])]
        return next((units for kind, units in kinds.items() if kind in layer), numbers)

    def _open_ended(self, items: Sequence[Item]) -> list[Item]:
        return [replace(item, words=item.words + (END,) * (self.longest - len(item.words))) for item in items]

    @staticmethod
    def _item(message: Message | str) -> Item:
        return Item(Message.parse(message) if isinstance(message, str) else message, ())
