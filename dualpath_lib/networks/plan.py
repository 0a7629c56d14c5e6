"""A table of layers as plain numbers, which is how the engine reads it."""

import math
from typing import Any, NamedTuple

import numpy as np

from dualpath_lib.language.message import Vocabulary
from dualpath_lib.networks.arithmetic import NEVER
from dualpath_lib.networks.design import Design
from dualpath_lib.networks.table import BIAS, Input, Layer, Memory, Row, Table, origin, units_of
from dualpath_lib.networks.vectors import LANES

WORDS, CONCEPTS, SLOTS, EVENTS, OTHER = range(5)
KINDS: dict[object, int] = {"words": WORDS, "concepts": CONCEPTS, "slots": SLOTS, "events": EVENTS}
NONE = -1

_FIELDS = {
    "start size width kind source bound target common first_link last_link": np.int64,
    "rest resting keep take counts noise": np.float32,
    "softmax centred speaks takes_error sparse": bool,
}
LAYER = np.dtype([(name, kind) for names, kind in _FIELDS.items() for name in names.split()], align=True)
LINK = np.dtype([(name, np.int64) for name in ("source", "layer", "start", "reverse")])
Record = Any  # one row of an array of LAYER or LINK


class Plan(NamedTuple):
    """Layers are known by their places in `table`: the bias, the inputs, the memories, and then the computed ones.

    Most units of a `sparse` layer stay at its `resting` activity all through a sentence. The engine
    visits only the others, so that its work grows with the lexicon and not with the lexicon's square.
    """

    table: np.ndarray
    inputs: np.ndarray  # these three are stretches of `table`
    memories: np.ndarray
    layers: np.ndarray
    links: np.ndarray
    output: int
    events: int  # how many event features there are
    binding: float
    adds_heard: bool
    winner: bool


def unit_names(units: int | str, vocabulary: Vocabulary) -> list[str]:
    """The names of a layer's units. Hidden units have only numbers."""
    if units == "slots":
        return [*(f"{role}:{concept}" for role, concept in vocabulary.slots), *vocabulary.events]
    return [str(unit + 1) for unit in range(units)] if isinstance(units, int) else list(getattr(vocabulary, units))


def in_order(table: Table) -> list[str]:
    """The names of the layers, as they stand in the plan."""
    return [BIAS, *(row.name for kind in (Input, Memory, Layer) for row in table if isinstance(row, kind))]


def _holds_only_words(row: Row, rows: dict[str, Row]) -> bool:
    if isinstance(row, Memory):
        return not row.start and _holds_only_words(rows[row.source], rows)
    return isinstance(row, Layer) and row.speaks


def _properties(row: Row, table: Table, vocabulary: Vocabulary) -> dict[str, Any]:
    rows, place = {each.name: each for each in table}, in_order(table).index
    if isinstance(row, Input):
        return {"sparse": row.units == "slots"}
    if isinstance(row, Memory):
        through_time = row.through_time and isinstance(origin(row, rows), Layer)
        blend = {"source": place(row.source), "rest": row.start, "keep": row.keep, "take": row.take}
        return blend | {"takes_error": through_time, "sparse": _holds_only_words(row, rows)}
    sparse = row.units == "concepts" and not (row.inputs or row.softmax or row.noise)
    return {
        **{name: getattr(row, name) for name in ("rest", "softmax", "centred", "speaks", "counts", "noise")},
        "bound": place(row.bound) if row.bound else NONE,
        "target": place(row.target) if row.target else NONE,
        "common": vocabulary.common * row.two_stage,
        "takes_error": True,
        "sparse": sparse,
        "resting": (math.tanh(row.rest / 2) + (not row.centred)) / 2 * sparse,
    }


def plan_of(table: Table, vocabulary: Vocabulary, design: Design) -> Plan:
    units, names = units_of(table), in_order(table)
    layers = np.zeros(len(names), LAYER)
    layers["kind"] = [KINDS.get(units[name], OTHER) for name in names]
    layers["size"] = [len(unit_names(units[name], vocabulary)) for name in names]
    layers["width"] = -(-layers["size"] // LANES) * LANES  # filled up to whole vectors
    layers["start"] = layers["width"].cumsum() - layers["width"]
    layers[0]["sparse"] = layers[0]["resting"] = layers[0]["rest"] = 1  # the bias never leaves its rest
    links, start, reverse = list[tuple[int, ...]](), 0, 0
    for row in table:
        layer = layers[names.index(row.name)]
        for name, value in _properties(row, table, vocabulary).items():
            layer[name] = value
        layer["first_link"] = len(links)
        for source in map(names.index, row.inputs if isinstance(row, Layer) else ()):
            links.append((source, names.index(row.name), start, reverse))
            start += layers[source]["size"] * layer["width"]
            reverse += layer["size"] * layers[source]["width"]
        layer["last_link"] = len(links)
    counts = [sum(isinstance(row, kind) for row in table) for kind in (Input, Memory)]
    _, inputs, memories, computed = np.split(layers, np.cumsum([1, *counts]))
    output, events = int(layers["speaks"].argmax()), len(vocabulary.events)
    dynamics = float(design.binding), design.heard == "added", design.speech == "winner"
    return Plan(layers, inputs, memories, computed, np.array(links, LINK), output, events, *dynamics)


def fixed_levels(plan: Plan) -> np.ndarray:
    """Two numbers for each unit: its fixed bias or its starting activity, and its resting activity."""
    levels = np.zeros((2, plan.table["width"].sum()), np.float32)
    levels[0, plan.layers[0]["start"] :] = NEVER
    for layer in plan.table:
        levels[:, layer["start"] : layer["start"] + layer["size"]] = [[layer["rest"]], [layer["resting"]]]
    return levels
