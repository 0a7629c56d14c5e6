"""One trained network, to use by name: it says messages, hears sentences, learns from them, and takes lesions."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from dualpath_lib.errors import InputError, at, expect
from dualpath_lib.language import notation
from dualpath_lib.language.corpus import as_items
from dualpath_lib.language.message import Item, Message, as_message, spell
from dualpath_lib.networks import lesions
from dualpath_lib.networks.network import Network
from dualpath_lib.networks.production import PAST_END, SILENT, Production, produce
from dualpath_lib.networks.sentences import Sentences
from dualpath_lib.training import adapting
from dualpath_lib.training.settings import Settings

if TYPE_CHECKING:
    import pandas as pd

ANOTHER_PRIME = re.compile(r"prime[\W_]*\d+", re.IGNORECASE)
Corpus = str | Path | Item | Sequence[Item]
Heard = str | Path | Item | Sequence[Item | str]


class Speaker:
    """One model subject. Get one from `Run.speaker`. Nothing changes it: learning and lesions give a new one."""

    def __init__(self, network: Network, settings: Settings, longest: int) -> None:
        self.network, self.settings, self.vocabulary = network, settings, network.vocabulary
        self.dash = "-"  # stands where no word won, so it must not be a word itself
        while self.dash in self.vocabulary.index["word"]:
            self.dash += "-"
        self.longest = longest  # the most positions that any sentence of its language has

    # Speaking

    def say(self, message: Message | Item | str) -> str:
        """The sentence for a message. A dash stands where no word was above the threshold."""
        return self.utter(_item(message))[0]

    def utter(self, items: Corpus) -> list[str]:
        """The sentence for each item's message. The network goes on until it ends the sentence itself."""
        return self.spelt(produce(self.network, self.open_ended(items)).said)

    def activations(self, message: Message | Item | str, layers: str | Sequence[str] = ()) -> "pd.DataFrame":
        """One row for each word said and each unit of `layers` (by default, of all), with its activation."""
        import pandas as pd

        names = _names(layers) or [layer.name for layer in self.network.table]
        production = produce(self.network, self.open_ended(_item(message)), names)
        return pd.DataFrame(
            {"position": position + 1, "word": word, "layer": layer, "unit": unit, "activation": round(level, 4)}
            for position, word in enumerate(self.spelt(production.said)[0].split())
            for layer in names
            for unit, level in zip(self.units(layer), production.activity[layer][0, position].tolist(), strict=True)
        )

    def produce(self, items: Corpus, record: str | Sequence[str] = ()) -> Production:
        """Produce as many positions as each item's target has, and record the layers named in `record`."""
        return produce(self.network, self.network.encode(as_items(items)), _names(record))

    # Hearing and learning

    def hear(self, sentences: Heard, *, rate: float = 0, distribution: bool = False) -> "pd.DataFrame":
        """One row for each word, with its `probability`, its `surprisal` in bits, and `error:LAYER` for each layer.

        `sentences` is text, a list of sentences or items, or a Path. Items are heard with their messages.
        With a `rate`, each sentence is learned before the next is heard. `distribution` adds a column
        `p:WORD` for every word that might have come.
        """
        import pandas as pd

        network, heard = self.network, self._heard(sentences)
        record = [network.names[network.plan.output]] if distribution else []
        notes, errors = adapting.listen(network, self.settings, heard, rate, record)
        firsts, lengths = heard.index["first_word"], heard.index["length"]
        columns = {
            "item": np.repeat(np.arange(len(lengths)) + 1, lengths),
            "position": np.arange(len(heard.words)) - np.repeat(firsts, lengths) + 1,
            "word": np.array(self.vocabulary.words, object)[heard.words],
            "probability": notes.probability,
            "surprisal": 0 - np.log2(notes.probability),
        }
        layers = network.names[-len(network.plan.layers) :]
        columns |= {f"error:{layer}": error for layer, error in zip(layers, errors.T, strict=True)}
        columns |= {f"p:{word}": p for word, p in zip(self.vocabulary.words, notes.activity.T, strict=False)}
        return pd.DataFrame(columns).drop(firsts + lengths - 1).reset_index(drop=True)  # one end marker is enough

    def learned(self, sentences: Heard, *, rate: float | None = None) -> "Speaker":
        """A new speaker that has heard `sentences` in turn with learning on, by default at the run's final rate."""
        network = adapting.learned(self.network, self.settings, self._heard(sentences), rate)
        network.insist_on_sound_weights()
        return Speaker(network, self.settings, self.longest)

    def primed(self, targets: Corpus, *, rate: float | None = None) -> list[str]:
        """The sentence for each target, after learning from its `prime` column. Each starts from these weights."""
        return self.spelt(adapting.primed(self.network, self.settings, self.trials(targets), rate))

    def lesioned(self, links: str, percent: float, *, seed: int = 0) -> "Speaker":
        """A new speaker in which a random `percent` of `links`, such as `what-word` or `hidden-word`, are cut.

        With one seed, a larger lesion contains every smaller one.
        """
        return Speaker(lesions.lesioned(self.network, links, percent, seed), self.settings, self.longest)

    # Between words and units

    def units(self, layer: str) -> Sequence[str]:
        """The names of a layer's units. Hidden units have only numbers."""
        return self.network.units(layer)

    def words(self, said: np.ndarray) -> list[str]:
        """One row of `Production.said` as words."""
        words = self.vocabulary.words
        return [self.dash if unit == SILENT else words[unit] for unit in said.tolist() if unit != PAST_END]

    def spelt(self, said: np.ndarray) -> list[str]:
        return [spell(self.words(row)) for row in said]

    def open_ended(self, items: Corpus) -> Sentences:
        return self.network.encode(as_items(items), positions=self.longest)

    def trials(self, targets: Corpus) -> Sentences:
        """Each target's primes, to be heard with no message, and then the target itself."""
        items, heard, nothing = [], [], Message({})
        for number, target in enumerate(as_items(targets), 1):
            place = target.place or f"item {number}"
            with at(place):
                if "prime" not in target.extras:
                    raise InputError("there is no `prime` column")
                if not target.message or any(map(ANOTHER_PRIME.fullmatch, target.extras)):
                    raise InputError("a target needs a message, and just one `prime` column for all its primes")
                primes = [Item(nothing, words, place=place) for words in notation.sentences(target.extras["prime"])]
            padding = (notation.END,) * (self.longest - len(target.words))
            items += [*primes, Item(target.message, target.words + padding, place=place)]
            heard += [True] * len(primes) + [False]
        return self.network.encode(items).with_heard(np.array(heard))

    def _heard(self, sentences: Heard) -> Sentences:
        if isinstance(sentences, str):
            sentences = [Item(Message({}), words) for words in notation.sentences(sentences)]
        return self.network.encode(as_items(sentences, plain=True)).with_heard(True)


def _item(message: Message | Item | str) -> Item:
    return message if isinstance(message, Item) else Item(as_message(message), ())


def _names(layers: str | Sequence[str]) -> list[str]:
    expect(layers, Iterable, "the names of layers")
    return layers.replace(",", " ").split() if isinstance(layers, str) else list(map(str, layers))
