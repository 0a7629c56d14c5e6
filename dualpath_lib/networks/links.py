"""What passes along learned links and along bindings: activity forwards, error backwards, and the gradient.

Each is one matrix product. A layer is sparse if only a few of its units can leave their rest in one sentence, such
as the concepts of the message. Those units are in play. For a sparse source the product is split in two: what the
layer would give if every unit were at rest, which is the same for all words, and the difference that those units make.
"""

import numpy as np

from dualpath_lib.networks.arithmetic import Matrix, add_product, add_row, dot, fill, set_row
from dualpath_lib.networks.block import (
    FIXED,
    RESTING,
    SUM,
    Block,
    Rows,
    bindings,
    computed,
    in_play,
    is_sparse,
    matrix,
    reversed_matrix,
    sending,
    units,
)
from dualpath_lib.networks.compiling import inlined, inner
from dualpath_lib.networks.plan import CONCEPTS, OTHER, Record

ONE = np.float32(1)


@inlined
def send_from_rest(block: Block, rows: Rows) -> None:
    """Start each unit's net input with what it gets from its fixed bias and from sources at rest."""
    plan, levels = block.plan, block.levels
    set_row(levels, SUM, levels, FIXED, ONE)
    for link in plan.links:
        source, net = plan.table[link.source], units(levels, plan.table[link.layer], (SUM, SUM + 1))
        if source.resting:
            add_product(net, sending(levels, source, (RESTING, RESTING + 1)), matrix(block.weights, plan, link), ONE)
    fill(computed(block.activity, plan, rows), computed(levels, plan, (SUM, SUM + 1)), ONE)


@inlined
def send(block: Block, link: Record, net: Matrix, rows: Rows) -> None:
    """net input += the source's activity @ weights"""
    source, weights = block.plan.table[link.source], matrix(block.weights, block.plan, link)
    activity = sending(block.activity, source, rows)
    if not is_sparse(block, source):
        add_product(net, activity, weights, ONE)
        return
    for row in range(len(net) if source.kind != OTHER else 0):  # the bias has no units in play
        for unit in in_play(block, source, rows[0] + row):
            if activity[row, unit] != source.resting:
                add_row(net, row, weights, unit, activity[row, unit] - source.resting)


@inlined
def reverse_weights(block: Block) -> None:
    """Make the transposed copies that `send_back` needs."""
    for link in block.plan.links:
        if block.plan.table[link.source].takes_error and not is_sparse(block, block.plan.table[link.source]):
            forwards, backwards = matrix(block.weights, block.plan, link), reversed_matrix(block, link)
            for to in range(len(backwards)):
                for source in range(len(forwards)):
                    backwards[to, source] = forwards[source, to]


@inlined
def send_back(block: Block, link: Record, rows: Rows) -> None:
    """the source's error += error @ weights.T"""
    source, layer = block.plan.table[link.source], block.plan.table[link.layer]
    arriving, weights = units(block.error, source, rows), matrix(block.weights, block.plan, link)
    if not is_sparse(block, source):
        add_product(arriving, sending(block.error, layer, rows), reversed_matrix(block, link), ONE)
        return
    for row in range(len(arriving)):
        for unit in in_play(block, source, rows[0] + row):  # the error of the others would go no further
            arriving[row, unit] += dot(units(block.error, layer, rows), row, weights, unit)


@inner
def add_gradient(block: Block, gradient: np.ndarray, scale: float, rows: Rows) -> None:
    """gradient += scale * the source's activity.T @ error, for every link"""
    plan = block.plan
    errors, sums = computed(block.error, plan, rows), computed(block.levels, plan, (SUM, SUM + 1))
    fill(sums, errors, ONE)
    for row in range(1, len(errors)):
        add_row(sums, 0, errors, row, ONE)
    for link in plan.links:
        source, layer, out = plan.table[link.source], plan.table[link.layer], matrix(gradient, plan, link)
        activity, error = sending(block.activity, source, rows), units(block.error, layer, rows)
        if not is_sparse(block, source):
            add_product(out, activity.T, error, scale)
            continue
        for row in range(len(error) if source.kind != OTHER else 0):
            for unit in in_play(block, source, rows[0] + row):
                if activity[row, unit] != source.resting:
                    add_row(out, unit, error, row, scale * (activity[row, unit] - source.resting))
        if source.resting:
            summed = units(block.levels, layer, (SUM, SUM + 1))
            for unit in range(len(out)):
                add_row(out, unit, summed, 0, scale * source.resting)


@inlined
def spread(block: Block, values: Matrix, source: Record, to: Record, rows: Rows) -> None:
    """Send activity or error along the message's bindings, from roles to concepts or from concepts to roles."""
    sent, arriving = units(values, source, rows), units(values, to, rows)
    for row in range(len(sent)):
        for binding in bindings(block, rows[0] + row):
            start, end = (binding.role, binding.concept) if to.kind == CONCEPTS else (binding.concept, binding.role)
            arriving[row, end] += np.float32(block.plan.binding) * binding.share * sent[row, start]
