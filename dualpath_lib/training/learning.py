"""A subject's experience: which sentences it meets when, and at what rate it learns from them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from dualpath_lib.language.dice import Dice
from dualpath_lib.language.message import Item
from dualpath_lib.networks.block import aligned_zeros
from dualpath_lib.networks.network import Network
from dualpath_lib.networks.sentences import Sentences
from dualpath_lib.networks.table import BIAS, Layer, recurrent
from dualpath_lib.training import rules
from dualpath_lib.training.settings import Settings


def repeats(items: Sequence[Item], settings: Settings) -> list[int]:
    """How often each item comes in an epoch.

    With `rehearsal`, sentences of a rare kind come more than once. A kind is a set of roles with its event features.
    """
    if not settings.rehearsal:
        return [1] * len(items)
    kinds = [(frozenset(item.message.roles), frozenset(item.message.events.items())) for item in items]
    counts = Counter(kinds)
    return [max(1, round(settings.rehearsal * len(items) / len(counts) / counts[kind])) for kind in kinds]


def experience(sentences: Sentences, times: Sequence[int], settings: Settings, *, seed: int) -> Sentences:
    """One epoch's sentences in the order in which a subject meets them, each marked as heard or produced."""
    places = np.repeat(np.arange(len(times)), times)
    heard = np.arange(len(places)) < round(settings.heard_share * len(places))
    dice = Dice(f"experience {seed}")
    order, marks = (np.argsort([dice.random() for _ in places], kind="stable") for _ in range(2))
    epoch = sentences.taken(places[order] if settings.shuffle else places)
    return epoch.with_heard(heard[marks] | ~epoch.has_message)


def rule_for(network: Network, settings: Settings) -> rules.Rule:
    """For decay, hidden is any recurrent layer, and compress any other hidden units that lead to the output."""
    step, gradient, decay = (aligned_zeros(len(network.weights)) for _ in range(3))
    hidden, output = recurrent(network.table), network.names[network.plan.output]
    compress = {row.name for row in network.table if isinstance(row, Layer) and isinstance(row.units, int)}
    for name, links in network.links(decay).items():
        source, layer = name.split("-")
        if source != BIAS and hidden & {source, layer}:
            links[:] = settings.hidden_decay
        elif source in compress and layer == output:
            links[:] = settings.compress_decay
    bound, momentum = rules.BOUNDS.index(settings.bound), np.float32(settings.momentum)
    return rules.Rule(bound, momentum, step, gradient, decay if decay.any() else decay[:0])


class Learner:
    """Trains one network on an `epoch` of sentences, again and again. `done` counts the sentences so far."""

    def __init__(self, network: Network, epoch: Sentences, settings: Settings, *, seed: int) -> None:
        self.network, self.settings, self.seed, self.done = network, settings, seed, 0
        self.length = length = len(epoch.index)
        batches = -(-length // (settings.batch_size or length))
        sizes = length // batches + (np.arange(batches) < length % batches)
        self.batches = np.zeros(batches, rules.UPDATE)
        self.batches["last"], self.batches["first"] = sizes.cumsum(), sizes.cumsum() - sizes
        # The order within a batch changes no sum, and sentences that are alike go through the engine quicker.
        batch = np.repeat(np.arange(batches), sizes)
        self.epoch = epoch.taken(np.lexsort((-epoch.index["length"], epoch.index["heard"], batch)))
        self.rule, self.block = rule_for(network, settings), network.block(epoch)

    def next_updates(self, until: int) -> tuple[Sentences, np.ndarray]:
        """What comes next, to the end of this epoch or until `until` sentences are done."""
        settings, (epoch, start) = self.settings, divmod(self.done, self.length)
        first, last = np.searchsorted(self.batches["first"], [start, until - epoch * self.length])
        updates = self.batches[first:last].copy()
        updates["number"] = epoch * len(self.batches) + np.arange(first, last)
        before = epoch * self.length + updates["first"]
        elapsed = before / settings.rate_sentences if settings.rate_sentences else epoch / settings.rate_epochs
        progress = np.minimum(elapsed, 1)
        updates["rate"] = settings.rate + (settings.final_rate - settings.rate) * progress
        updates["fading"] = 1 - progress
        self.done = epoch * self.length + int(updates[-1]["last"])
        return self.sentences_in(epoch), updates

    def sentences_in(self, epoch: int) -> Sentences:
        """The epoch's sentences, with as many messages withheld as `no_message_share` needs."""
        if not self.settings.no_message_share:
            return self.epoch
        with_one = np.flatnonzero(self.epoch.has_message)
        kept = round((1 - self.settings.no_message_share) * self.length)
        return self.epoch.without_messages(np.random.RandomState([self.seed, epoch]).permutation(with_one)[kept:])

    def learn(self, until: int) -> None:
        """Learn until `until` sentences are done in all."""
        while self.done < until:
            sentences, updates = self.next_updates(until)
            rules.learn(self.block._replace(sentences=sentences), self.rule, updates)
