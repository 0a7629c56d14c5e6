"""The learning rules, and the compiled loops that apply them."""

from typing import NamedTuple

import numpy as np

from dualpath_lib.networks.arithmetic import NEGLIGIBLE, Matrix, dot
from dualpath_lib.networks.block import BLOCK, Block, Rows
from dualpath_lib.networks.compiling import compiled, inner, view
from dualpath_lib.networks.engine import backward, forward
from dualpath_lib.networks.links import ONE, add_gradient
from dualpath_lib.networks.plan import NONE
from dualpath_lib.networks.production import Notes, take_notes
from dualpath_lib.networks.vectors import LANES, load, part, store, zero_if_below

BOUNDS = "nothing", "gradient", "step"
NOTHING, GRADIENT, STEP = range(3)

# One change of the weights: its sentences, its number in the whole of training, its rate, and how much decay is left.
UPDATE = np.dtype(
    [("first", int), ("last", int), ("number", int), ("rate", np.float32), ("fading", np.float32)], align=True
)


class Rule(NamedTuple):
    """A rule's settings, and its arrays, which are laid out like the weights. `decay` is empty if there is none."""

    bound: int
    momentum: np.float32
    step: np.ndarray
    gradient: np.ndarray
    decay: np.ndarray


@view
def as_row(values: np.ndarray) -> Matrix:
    return part(values, 0, 1, len(values), 0)


@inner
def dougs_momentum(weights: Matrix, step: Matrix, gradient: Matrix, rate: float, momentum: float, bound: int) -> None:
    """step = momentum * step - rate * gradient, and then weights += step (Rohde, 1999). It clears the gradient.

    First, either the GRADIENT or the new STEP, rate * gradient, is shortened to length 1 if it is longer.
    """
    if bound != NOTHING:
        length = np.sqrt(dot(gradient, 0, gradient, 0))
        rate /= max(1, length * rate if bound == STEP else length)
    for i in range(0, weights.shape[1], LANES):
        store(step, 0, i, zero_if_below(momentum * load(step, 0, i) - rate * load(gradient, 0, i), NEGLIGIBLE))
        store(weights, 0, i, load(weights, 0, i) + load(step, 0, i))
        store(gradient, 0, i, 0)


@compiled
def apply_gradient(weights: np.ndarray, rule: Rule, rate: float, fading: float) -> None:
    dougs_momentum(as_row(weights), as_row(rule.step), as_row(rule.gradient), rate, rule.momentum, rule.bound)
    for i in range(len(rule.decay)):
        weights[i] -= rate * fading * rule.decay[i] * weights[i]


@compiled
def add_gradients(block: Block, which: Rows, number: int, into: np.ndarray, scale: float) -> None:
    """into += scale * the gradient of the error, summed over all the words of some sentences."""
    for first in range(which[0], which[1], BLOCK):
        positions = forward(block, (first, min(first + BLOCK, which[1])), number)
        add_gradient(block, into, scale, backward(block, positions))


@compiled
def learn(block: Block, rule: Rule, updates: np.ndarray) -> None:
    """Make each of `updates` in turn. Steepest descent on a single block can write straight into the weights."""
    steepest = rule.bound == NOTHING and not rule.momentum and not len(rule.decay)
    for update in updates:
        which = update.first, update.last
        if steepest and update.last - update.first <= BLOCK:
            add_gradients(block, which, update.number, block.weights, -update.rate)
        else:
            add_gradients(block, which, update.number, rule.gradient, ONE)
            apply_gradient(block.weights, rule, update.rate, update.fading)


@compiled
def prime(block: Block, trained: np.ndarray, rule: Rule, updates: np.ndarray, notes: Notes) -> None:
    """For each produced sentence: go back to the trained weights, learn from the heard ones before it, and speak."""
    first = 0
    for target, sentence in enumerate(block.sentences.index):
        if not sentence.heard:
            for i in range(len(trained)):
                block.weights[i] = trained[i]
            learn(block, rule, updates[first:target])
            take_notes(block, forward(block, (target, target + 1), NONE), notes)
            first = target + 1
