"""Items as arrays of unit numbers, which is how the engine reads them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from dualpath_lib.errors import InputError
from dualpath_lib.language.message import END, Item, Vocabulary
from dualpath_lib.networks.design import Design

_SPANS = ["first_word", "length", "first_binding", "bindings", "first_event", "events"]
SENTENCE = np.dtype([*((name, np.int32) for name in _SPANS), ("heard", bool)], align=True)
BINDING = np.dtype([("role", np.int32), ("concept", np.int32), ("slot", np.int32), ("share", np.float32)], align=True)
EVENT = np.dtype([("unit", np.int32), ("level", np.float32)], align=True)


class Sentences(NamedTuple):
    """Each row of `index` says where one sentence's parts are in the other arrays, so it can be reordered freely."""

    index: np.ndarray  # type: ignore[assignment]
    words: np.ndarray
    bindings: np.ndarray
    events: np.ndarray

    def taken(self, places: np.ndarray | slice) -> "Sentences":
        return self._replace(index=self.index[places].copy())

    def with_heard(self, heard: bool | np.ndarray) -> "Sentences":
        index = self.index.copy()
        index["heard"] = heard
        return self._replace(index=index)

    def without_messages(self, places: np.ndarray) -> "Sentences":
        """A sentence with no message can only be heard."""
        index = self.index.copy()
        index["bindings"][places], index["events"][places], index["heard"][places] = 0, 0, True
        return self._replace(index=index)

    @property
    def has_message(self) -> np.ndarray:
        return np.asarray(self.index["bindings"] + self.index["events"] > 0)


def encode(items: Sequence[Item], vocabulary: Vocabulary, design: Design, *, positions: int = 0) -> Sentences:
    """Items to be produced. End markers are added to any sentence with fewer than `positions`."""
    word, concept, role, event = (vocabulary.index[kind] for kind in ("word", "concept", "role", "event feature"))
    slots = vocabulary.slots
    index, words, bindings, events = (list[Any]() for _ in range(4))
    for number, item in enumerate(items, 1):
        if not item.words and not positions:  # the engine gives every sentence a first word
            raise InputError(f"{item.place or f'item {number}'}: the sentence has no words")
        message, firsts = item.message, (len(words), len(bindings), len(events))
        try:
            words += [word[name] for name in item.words + (END,) * (positions - len(item.words))]
            events += [(event[name], level) for name, level in message.events.items()]
            bindings += [
                (role[pair[0]], concept[pair[1]], slots.get(pair, -1), message.shares.get(pair, 1))
                for pair in message.bindings
                if pair[1] not in design.unbound
            ]
        except KeyError:
            vocabulary.check(item)  # which names the culprit
            raise
        w, b, e = firsts
        index.append((w, len(words) - w, b, len(bindings) - b, e, len(events) - e, False))
    return Sentences(
        np.array(index, SENTENCE), np.array(words, np.int32), np.array(bindings, BINDING), np.array(events, EVENT)
    )
