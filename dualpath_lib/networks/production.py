"""Running a network over sentences without learning: what it says, what it expects, and what its layers do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from dualpath_lib.errors import among
from dualpath_lib.networks.arithmetic import highest
from dualpath_lib.networks.block import BLOCK, Block, sending, units
from dualpath_lib.networks.compiling import compiled, inner
from dualpath_lib.networks.engine import backward, forward, winner
from dualpath_lib.networks.network import Network
from dualpath_lib.networks.plan import NONE, Plan, plan_of
from dualpath_lib.networks.sentences import Sentences
from dualpath_lib.networks.table import Layer, Memory

SILENT = -1  # no word is above the threshold
PAST_END = -2  # the target has no word at this position
THRESHOLD = 0.5


class Notes(NamedTuple):
    """What is noted at each word of a corpus."""

    said: np.ndarray
    probability: np.ndarray  # the activity of the target word
    columns: np.ndarray  # the units to record
    activity: np.ndarray


@inner
def take_notes(block: Block, positions: int, notes: Notes) -> None:
    plan = block.plan
    words = units(block.activity, plan.table[plan.output], (0, block.positions[positions]))
    for row in range(len(words)):
        place = block.rows[row].place
        notes.said[place] = winner(words, row) if plan.winner or highest(words, row) > THRESHOLD else SILENT
        notes.probability[place] = words[row, block.rows[row].word]
        for number, column in enumerate(notes.columns):
            notes.activity[place, number] = block.activity[row, column]


@compiled
def observe(block: Block, notes: Notes, errors: np.ndarray | None) -> None:
    count = len(block.sentences.index)
    for first in range(0, count, BLOCK):
        positions = forward(block, (first, min(first + BLOCK, count)), NONE)
        take_notes(block, positions, notes)
        if errors is not None:
            rows = backward(block, positions)
            for number, layer in enumerate(block.plan.layers):
                for row, error in enumerate(sending(block.error, layer, rows)):
                    for value in error:
                        errors[block.rows[row].place, number] += abs(value)


def blank_notes(network: Network, sentences: Sentences, record: Sequence[str] = ()) -> Notes:
    columns: list[int] = []
    for name in record:
        start = network.plan.table[network.names.index(among("layer", name, network.names[1:]))]["start"]
        columns += range(start, start + network.sizes[name])
    words = len(sentences.words)
    activity = np.zeros((words, len(columns)), np.float32)
    return Notes(np.zeros(words, np.int64), np.zeros(words, np.float32), np.array(columns, np.int64), activity)


def by_sentence(values: np.ndarray, sentences: Sentences, filler: float) -> np.ndarray:
    """Values for each word, as (sentences, positions, ...)."""
    positions = np.arange(sentences.index["length"].max())
    real = positions < sentences.index["length"][:, None]
    table = values[(sentences.index["first_word"][:, None] + positions) * real]
    table[~real] = filler
    return table


@dataclass(frozen=True)
class Production:
    """What one subject said. Arrays are (sentences, positions), and recorded activity has a third axis of units."""

    said: np.ndarray
    target: np.ndarray
    probability: np.ndarray
    activity: dict[str, np.ndarray]

    @property
    def correct(self) -> np.ndarray:
        """For each sentence, whether every position is right."""
        return np.asarray((self.said == self.target).all(1))

    @property
    def accuracy(self) -> float:
        """The percentage of sentences that are correct."""
        return 100 * float(self.correct.mean())

    @property
    def word_error(self) -> float:
        """The word layer's cross-entropy, summed over all words."""
        return -float(np.nansum(np.log(self.probability), dtype=float))


def produce(network: Network, sentences: Sentences, record: Sequence[str] = ()) -> Production:
    """Run a network over sentences, and record the layers named in `record`."""
    notes = blank_notes(network, sentences, record)
    observe(network.block(sentences), notes, None)
    layers = np.split(notes.activity, np.cumsum([network.sizes[name] for name in record]), axis=1)
    return Production(
        by_sentence(notes.said, sentences, PAST_END),
        by_sentence(sentences.words, sentences, PAST_END),
        by_sentence(notes.probability, sentences, np.nan),
        {name: by_sentence(activity, sentences, np.nan) for name, activity in zip(record, layers, strict=False)},
    )


def plan_for_errors(network: Network) -> Plan:
    """A plan in which each word's own error, and no other, reaches every unit."""
    table = [replace(row, through_time=False) if isinstance(row, Memory) else row for row in network.table]
    table = [replace(row, target=None) if isinstance(row, Layer) else row for row in table]
    plan = plan_of(table, network.vocabulary, network.design)
    plan.layers["sparse"] = plan.layers["resting"] = 0
    return plan
