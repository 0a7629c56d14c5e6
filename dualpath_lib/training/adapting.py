"""A trained network that hears sentences, and may learn from each as it does.

It learns by the rule that it was trained with, but without momentum or decay, so that each sentence
makes its whole change at once. With momentum, priming would grow while the fillers go by.
"""

from collections.abc import Sequence

import numpy as np

from dualpath_lib.errors import InputError, within
from dualpath_lib.networks.block import block_for
from dualpath_lib.networks.network import Network
from dualpath_lib.networks.plan import NONE
from dualpath_lib.networks.production import PAST_END, Notes, blank_notes, by_sentence, observe, plan_for_errors
from dualpath_lib.networks.sentences import Sentences
from dualpath_lib.training import rules
from dualpath_lib.training.learning import rule_for
from dualpath_lib.training.settings import Settings


def _one_by_one(network: Network, settings: Settings, count: int, rate: float | None) -> tuple[rules.Rule, np.ndarray]:
    """The rule, and an update for each of `count` sentences."""
    if rate is None and not settings.final_rate:
        raise InputError("this run ended at a rate of 0, so give a rate to learn with")
    rate = within("the rate", settings.final_rate if rate is None else rate, 0, 100)
    updates = np.zeros(count, rules.UPDATE)
    updates["first"], updates["last"] = np.arange(count), np.arange(count) + 1
    updates["number"], updates["rate"] = NONE, rate
    plain = settings.model_copy(update={"momentum": 0, "compress_decay": 0, "hidden_decay": 0})
    return rule_for(network, plain), updates


def learned(network: Network, settings: Settings, heard: Sentences, rate: float | None) -> Network:
    """A copy that has learned from each sentence in turn."""
    network, (rule, updates) = network.copy(), _one_by_one(network, settings, len(heard.index), rate)
    rules.learn(network.block(heard), rule, updates)
    return network


def listen(
    network: Network, settings: Settings, heard: Sentences, rate: float, record: Sequence[str]
) -> tuple[Notes, np.ndarray]:
    """Notes on each word, and its summed absolute error in each computed layer, from before its sentence is learned."""
    network, (rule, updates) = network.copy(), _one_by_one(network, settings, len(heard.index), rate)
    notes, errors = blank_notes(network, heard, record), np.zeros((len(heard.words), len(network.plan.layers)))
    measuring, learning = block_for(plan_for_errors(network), network.weights, heard), network.block(heard)
    if not rate:
        observe(measuring, notes, errors)
    for i in range(len(updates) if rate else 0):
        observe(measuring._replace(sentences=heard.taken(slice(i, i + 1))), notes, errors)
        rules.learn(learning, rule, updates[i : i + 1])
    return notes, errors


def primed(network: Network, settings: Settings, trials: Sentences, rate: float | None) -> np.ndarray:
    """What is said for each produced sentence, when the network has just learned from the heard ones before it."""
    (rule, updates), notes = _one_by_one(network, settings, len(trials.index), rate), blank_notes(network, trials)
    rules.prime(network.copy().block(trials), network.weights, rule, updates, notes)
    return by_sentence(notes.said, trials.taken(~trials.index["heard"]), PAST_END)
