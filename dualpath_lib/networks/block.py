"""A network and a corpus, with room for a few sentences to go through together, and views of that room.

Activity and error have a row for each word, with every layer's units side by side. First come the
rows of each sentence's first word, then those of the second words, and so on.
"""

import math
from typing import NamedTuple

import numpy as np

from dualpath_lib.networks.arithmetic import Matrix
from dualpath_lib.networks.compiling import inlined, view
from dualpath_lib.networks.plan import NONE, OTHER, WORDS, Plan, Record, fixed_levels
from dualpath_lib.networks.sentences import Sentences
from dualpath_lib.networks.vectors import LANES, part, stretch

BLOCK = 12  # sentences: few enough to stay in the processor's cache
NOISE_PLACES = 4096
FIXED, RESTING, SUM = range(3)  # the rows of Block.levels

# A row's sentence within the block and within the corpus, the row of its word before, and its word's place and unit.
ROW = np.dtype([(name, np.int64) for name in ("seat", "sentence", "before", "place", "word")])
Rows = tuple[int, int]  # the first, and one past the last


class Block(NamedTuple):
    plan: Plan
    weights: np.ndarray
    sentences: Sentences
    activity: Matrix
    error: Matrix
    rows: np.ndarray
    positions: np.ndarray  # the first row of each word position
    in_play: np.ndarray  # (kind, seat, place): how many units of a sparse layer may leave their rest, and then which
    one_hot: np.ndarray  # one truth: whether only single words are fed back in this block
    levels: Matrix
    reversed_weights: np.ndarray
    noise: np.ndarray


def aligned_zeros(*shape: int) -> np.ndarray:
    """Floats that start on a line of the processor's cache."""
    room = np.zeros(math.prod(shape) + 16, np.float32)
    return room[-room.ctypes.data % 64 // 4 :][: math.prod(shape)].reshape(shape)


def block_for(plan: Plan, weights: np.ndarray, sentences: Sentences) -> Block:
    """Enough room for any BLOCK of these sentences."""
    table, index = plan.table, sentences.index
    longest, fixed = int(index["length"].max()), fixed_levels(plan)
    units = (fixed.shape[1] // 16 + 1 | 1) * 16  # rows a power of two apart would evict each other from the cache
    levels = aligned_zeros(3, units)
    levels[:2, : fixed.shape[1]] = fixed
    busiest = max(2 * longest, int((index["bindings"] + index["events"]).max()))  # a word heard, and one said
    turned = table["size"][plan.links["layer"]] @ table["width"][plan.links["source"]]
    noisy = NOISE_PLACES + units if table["noise"].any() else 0
    return Block(
        plan,
        weights,
        sentences,
        activity=aligned_zeros(BLOCK * longest, units),
        error=aligned_zeros(BLOCK * longest, units),
        rows=np.zeros(BLOCK * longest, ROW),
        positions=np.zeros(longest + 1, np.int64),
        in_play=np.zeros((OTHER + 1, BLOCK, busiest + 1), np.int64),
        one_hot=np.zeros(1, bool),
        levels=levels,
        reversed_weights=aligned_zeros(turned),
        noise=np.random.RandomState(0).randn(noisy).astype(np.float32) if noisy else aligned_zeros(0),
    )


@inlined
def seat(block: Block, first: int, last: int) -> int:
    """Give a row to each word of these sentences. Returns the number of word positions."""
    plan, index, row, position = block.plan, block.sentences.index, 0, 0
    block.one_hot[0] = True
    for number in range(first, last):
        for kind in range(OTHER):
            block.in_play[kind, number - first, 0] = 0
        block.one_hot[0] &= plan.winner or (index[number].heard and not plan.adds_heard)
        block.rows[row].sentence, block.rows[row].before = number, NONE
        row += 1
    block.positions[0] = 0
    while row > block.positions[position]:
        block.positions[position + 1] = row
        for now in range(block.positions[position], row):
            this = block.rows[now]
            this.seat, this.place = this.sentence - first, index[this.sentence].first_word + position
            this.word = block.sentences.words[this.place]
            if position + 1 < index[this.sentence].length:
                block.rows[row].sentence, block.rows[row].before = this.sentence, now
                row += 1
        position += 1
    return position


@inlined
def at(block: Block, position: int) -> Rows:
    return block.positions[position], block.positions[position + 1]


@view
def units(values: Matrix, layer: Record, rows: Rows) -> Matrix:
    """A layer's activity, error or levels in some rows, filled up to whole vectors."""
    return part(values, rows[0] * values.shape[1] + layer.start, rows[1] - rows[0], layer.width, values.shape[1])


@view
def sending(values: Matrix, layer: Record, rows: Rows) -> Matrix:
    """The same without the filling."""
    return part(values, rows[0] * values.shape[1] + layer.start, rows[1] - rows[0], layer.size, values.shape[1])


@view
def computed(values: Matrix, plan: Plan, rows: Rows) -> Matrix:
    """The same for all the computed layers together."""
    start, stop = plan.layers[0].start, plan.layers[-1].start + plan.layers[-1].width
    return part(values, rows[0] * values.shape[1] + start, rows[1] - rows[0], stop - start, values.shape[1])


@view
def matrix(weights: np.ndarray, plan: Plan, link: Record) -> Matrix:
    """A link's weights, or their gradient, shaped (from, to)."""
    width = plan.table[link.layer].width
    return part(weights, link.start, plan.table[link.source].size, width, width)


@view
def reversed_matrix(block: Block, link: Record) -> Matrix:
    """Room for a link's weights, shaped (to, from)."""
    width = block.plan.table[link.source].width
    return part(block.reversed_weights, link.reverse, block.plan.table[link.layer].size, width, width)


@view
def noise_for(block: Block, layer: Record, row: int, update: int) -> Matrix:
    """Normal noise for one row. It is cut from a stock at a place that depends only on the word and the update."""
    mixed = (update * 1_000_003 + block.rows[row].place * LANES + layer.start) * 6364136223846793005
    return part(block.noise, ((mixed ^ mixed >> 29) * 6364136223846793005 >> 40) % NOISE_PLACES, 1, layer.width, 0)


@inlined
def is_sparse(block: Block, layer: Record) -> bool:
    return layer.sparse and (layer.kind != WORDS or block.one_hot[0])


@inlined
def bring_into_play(block: Block, kind: int, row: int, unit: int) -> None:
    listed = block.in_play[kind, block.rows[row].seat]
    for place in range(1, listed[0] + 1):
        if listed[place] == unit:
            return
    listed[0] += 1
    listed[listed[0]] = unit


@view
def in_play(block: Block, layer: Record, row: int) -> np.ndarray:
    """The units of a sparse layer that may be away from their rest in this row's sentence."""
    first = (layer.kind * BLOCK + block.rows[row].seat) * block.in_play.shape[2]
    return stretch(block.in_play, first + 1, block.in_play[layer.kind, block.rows[row].seat, 0])


@view
def bindings(block: Block, row: int) -> np.ndarray:
    """The bindings in the message of this row's sentence."""
    sentence = block.sentences.index[block.rows[row].sentence]
    return stretch(block.sentences.bindings, sentence.first_binding, sentence.bindings)
