"""The engine: how activity goes forwards through any table of layers, and how error comes back.

It takes a block of sentences, or just one, and is compiled by Numba. A layer's activity or error is
a matrix with a row for each word in hand and a column for each unit.
"""

import numpy as np

from dualpath_lib.networks.arithmetic import (
    NEGLIGIBLE,
    Matrix,
    add_row,
    dot,
    fill,
    highest,
    logistic,
    set_row,
    softmax,
    two_stage_softmax,
)
from dualpath_lib.networks.block import (
    FIXED,
    Block,
    Rows,
    at,
    bindings,
    bring_into_play,
    computed,
    noise_for,
    seat,
    units,
)
from dualpath_lib.networks.compiling import inlined, inner
from dualpath_lib.networks.links import ONE, reverse_weights, send, send_back, send_from_rest, spread
from dualpath_lib.networks.plan import CONCEPTS, NONE, SLOTS, WORDS, Record
from dualpath_lib.networks.vectors import LANES, load, store, zero_if_below

ZERO = np.float32(0)


@inner
def forward(block: Block, which: Rows, update: int) -> int:
    """Go through some sentences word by word, and return the number of positions.

    In training, `update` is the number of the coming update, which fixes the noise. Otherwise it is NONE.
    """
    plan, positions = block.plan, seat(block, which[0], which[1])
    send_from_rest(block, (0, block.positions[positions]))
    begin(block)
    for position in range(positions):
        rows = at(block, position)
        if position:
            remember(block, rows)
        for layer in plan.layers:
            net = units(block.activity, layer, rows)
            if layer.noise and update != NONE:
                for row in range(len(net)):
                    add_row(net, row, noise_for(block, layer, rows[0] + row, update), 0, layer.noise)
            for link in plan.links[layer.first_link : layer.last_link]:
                send(block, link, net, rows)
            if layer.bound != NONE:
                spread(block, block.activity, plan.table[layer.bound], layer, rows)
            if layer.common:  # the number of words in the first of two stages
                two_stage_softmax(net, layer.common, units(block.error, layer, rows))
            elif layer.softmax:
                softmax(net)
            else:
                logistic(net, np.float32(0.5 * layer.centred))
    return positions


@inlined
def begin(block: Block) -> None:
    """At the first word the memories are at their start, and the message sets the inputs."""
    plan, sentences, rows = block.plan, block.sentences, at(block, 0)
    for row in range(rows[1]):
        sentence = sentences.index[block.rows[row].sentence]
        for binding in bindings(block, row):
            bring_into_play(block, CONCEPTS, row, binding.concept)
        for layer in plan.table[: -len(plan.layers)]:
            set_row(units(block.activity, layer, rows), row, units(block.levels, layer, (FIXED, FIXED + 1)), 0, ONE)
        for layer in plan.inputs:
            activity, first_event = units(block.activity, layer, rows), layer.size - plan.events
            for event in sentences.events[sentence.first_event : sentence.first_event + sentence.events]:
                activity[row, first_event + event.unit] = event.level
                bring_into_play(block, layer.kind, row, first_event + event.unit)
            for binding in bindings(block, row):
                if layer.kind == SLOTS and binding.slot != NONE:
                    activity[row, binding.slot] = binding.share
                    bring_into_play(block, SLOTS, row, binding.slot)


@inlined
def remember(block: Block, rows: Rows) -> None:
    """At a later word the inputs stay as they were, and the memories take in what their sources did."""
    plan = block.plan
    for layer in plan.inputs:
        activity = units(block.activity, layer, (0, rows[1]))
        for row in range(rows[0], rows[1]):
            set_row(activity, row, activity, block.rows[row].before, ONE)
    for memory in plan.memories:
        activity, keep, take = units(block.activity, memory, (0, rows[1])), memory.keep, memory.take
        source = units(block.activity, plan.table[memory.source], (0, rows[1]))
        for row in range(rows[0], rows[1]):
            before = block.rows[row].before
            if memory.source != plan.output:
                for column in range(0, activity.shape[1], LANES):
                    blend = keep * load(activity, before, column) + take * load(source, before, column)
                    store(activity, row, column, blend)
                continue
            set_row(activity, row, activity, before, keep)
            heard = block.sentences.index[block.rows[row].sentence].heard
            if heard:
                activity[row, block.rows[before].word] += take
                bring_into_play(block, WORDS, row, block.rows[before].word)
            if heard and not plan.adds_heard:
                continue
            if plan.winner:
                activity[row, winner(source, before)] += take
                bring_into_play(block, WORDS, row, winner(source, before))
            else:
                add_row(activity, row, source, before, take)


@inlined
def winner(activity: Matrix, row: int) -> int:
    """The most active unit."""
    top, unit = highest(activity, row), 0
    while activity[row, unit] < top:
        unit += 1
    return unit


@inner
def backward(block: Block, positions: int) -> Rows:
    """After `forward`, find the error of every unit's net input at every word. Returns the rows of those words.

    In the paper no error crosses from one word to the next, so all the words can be taken at once.
    """
    plan, everything, through_time = block.plan, (0, block.positions[positions]), False
    fill(computed(block.error, plan, everything), block.levels, ZERO)
    for memory in plan.memories:
        if memory.takes_error:
            fill(units(block.error, memory, everything), block.levels, ZERO)
            through_time = True
    reverse_weights(block)
    for position in range(positions - 1 if through_time else 0, -1, -1):
        rows = at(block, position) if through_time else everything
        for layer in plan.layers[::-1]:
            if layer.speaks:
                compare_with_sentence(block, layer, rows)
            else:
                pass_through_squashing(block, layer, rows)
            for link in plan.links[layer.first_link : layer.last_link]:
                if plan.table[link.source].takes_error:
                    send_back(block, link, rows)
            if layer.bound != NONE and plan.table[layer.bound].takes_error:
                spread(block, block.error, layer, plan.table[layer.bound], rows)
        for memory in plan.memories:
            if memory.takes_error and position:
                error = units(block.error, memory, everything)
                for row in range(rows[0], rows[1]):
                    before = block.rows[row].before
                    add_row(error, before, error, row, memory.keep)
                    add_row(units(block.error, plan.table[memory.source], everything), before, error, row, memory.take)
    return everything


@inlined
def compare_with_sentence(block: Block, layer: Record, rows: Rows) -> None:
    """For cross-entropy through a soft-max, the error is the output minus the target."""
    activity, error = units(block.activity, layer, rows), units(block.error, layer, rows)
    for row in range(len(error)):
        word, scale = block.rows[rows[0] + row].word, ONE
        if layer.common:  # the second stage has outputs of its own, and errs only when one of its words is due
            scale = np.float32(word >= layer.common) / max(activity[row, layer.common :].sum(), np.float32(NEGLIGIBLE))
        for column in range(0, layer.width, LANES):
            store(error, row, column, zero_if_below(scale * load(activity, row, column), NEGLIGIBLE))
        for unit in range(layer.common):
            error[row, unit] = activity[row, unit]
        error[row, word] -= ONE


@inlined
def pass_through_squashing(block: Block, layer: Record, rows: Rows) -> None:
    """Turn the error that has reached a layer's activity into the error of its net input."""
    activity, error = units(block.activity, layer, rows), units(block.error, layer, rows)
    if layer.softmax:
        for row in range(len(error)):
            average = dot(activity, row, error, row)
            for column in range(0, error.shape[1], LANES):
                a, e = load(activity, row, column), load(error, row, column)
                store(error, row, column, zero_if_below(a * (e - average), NEGLIGIBLE))
        return
    # A layer with a target has binary cross-entropy too, and through a logistic that is output minus target again.
    target = units(block.activity, block.plan.table[layer.target], rows) if layer.target != NONE else activity
    shift, counts = np.float32(0.5 * layer.centred), layer.counts
    for column in range(0, error.shape[1], LANES):
        for row in range(len(error)):
            a, e = load(activity, row, column), load(error, row, column)
            e = (a + shift) * (1 - (a + shift)) * e + counts * (a - load(target, row, column))
            store(error, row, column, zero_if_below(e, NEGLIGIBLE))
