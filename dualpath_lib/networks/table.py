"""The rows that a table of layers is made of, and the checks that a table can be computed as it is written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError, with_config

from dualpath_lib.errors import InputError, among, at

BIAS = "bias"  # a unit that is always on, which any layer may list among its inputs
MAX_LAYERS = 100
_STRICT = ConfigDict(extra="forbid", allow_inf_nan=False)

# A number of hidden units, or one unit for each of these in the language. A slot is a concept in a role.
Units = int | Literal["words", "concepts", "roles", "events", "slots"]


@with_config(_STRICT)
@dataclass(frozen=True)
class Input:
    """Units that the message sets for the whole sentence: its `events`, or its `slots` followed by its events."""

    name: str
    units: Literal["events", "slots"]


@with_config(_STRICT)
@dataclass(frozen=True)
class Memory:
    """Units that carry activity over from the previous word. At the first word they are at `start`.

    activity = keep * own previous activity + take * the source's previous activity

    A memory of the layer that speaks gets the heard word instead, when a sentence is heard.
    """

    name: str
    source: str
    start: float = 0.0
    keep: float = 0.0
    take: float = 1.0
    through_time: bool = False  # whether error flows back through them; in the paper it never does


@with_config(_STRICT)
@dataclass(frozen=True)
class Layer:
    """Units that sum their inputs, and squash the sum with the logistic or the soft-max function."""

    name: str
    units: Units
    inputs: tuple[str, ...] = ()  # reached through learned weights
    bound: str | None = None  # reached through the message's bindings between roles and concepts
    rest: float = 0.0  # a bias that is not learned
    softmax: bool = False
    centred: bool = False  # 0.5 is taken from the logistic function
    speaks: bool = False  # this is the output, and learns to match the sentence
    two_stage: bool = False  # the common words compete with "any other", and then the others among themselves
    target: str | None = None  # a layer that this one learns to match
    counts: float = 1.0  # how much its error in matching that layer counts
    noise: float = 0.0  # the standard deviation of noise in its net input during training
    # The architecture and settings that `layers` was given, so that `train` can tell if its own are others.
    made_with: Annotated[Any, Field(exclude=True)] = field(default=None, compare=False, repr=False)


Row = Input | Memory | Layer
Table = Sequence[Row]


def typed(table: Table) -> list[Row]:
    """The table with every value of its proper type, as it will be stored."""
    _insist_on_rows(table)
    rows = []
    for row in table:
        try:
            rows.append(TypeAdapter(type(row)).validate_python(vars(row)))
        except ValidationError as error:
            fault = error.errors()[0]
            raise InputError(f"layer {row.name}, {fault['loc'][0]}: {fault['msg']}, not {fault['input']!r}") from None
    return rows


def _insist_on_rows(table: Table) -> None:
    if not isinstance(table, list | tuple) or not all(isinstance(row, Row) for row in table):
        raise InputError("a table of layers is a list of Input, Memory and Layer")
    if len(table) > MAX_LAYERS:
        raise InputError(f"the table has more than the limit of {MAX_LAYERS} layers")


def units_of(table: Table) -> dict[str, Units]:
    """The units of every layer, once the table is known to make sense. A memory has those of its source."""
    _insist_on_rows(table)
    rows = {row.name: row for row in table}
    if len(rows) < len(table) or BIAS in rows or not all(re.fullmatch(r"\w+", name) for name in rows):
        raise InputError(f"each layer needs a name of its own, made of letters, digits and _, and not {BIAS!r}")
    layers = [row for row in table if isinstance(row, Layer)]
    speaking = [layer for layer in layers if layer.speaks]
    if len(speaking) != 1 or speaking[0].units != "words" or not speaking[0].softmax:
        raise InputError("exactly one layer must speak, and it must be a soft-max layer of words")
    if not any(layer.inputs for layer in layers):
        raise InputError("the table has no links to learn")

    units: dict[str, Units] = {BIAS: 1}
    for row in table:
        with at(f"layer {row.name}"):
            units[row.name] = origin(row, rows).units
            if isinstance(row, Input) and row.units not in ("events", "slots"):
                raise InputError("an input's units are events or slots")
    ready = units.keys() - {layer.name for layer in layers}
    for layer in layers:
        with at(f"layer {layer.name}"):
            _check(layer, units, ready)
        ready |= set() if layer.speaks else {layer.name}
    return units


def origin(row: Row, rows: dict[str, Row]) -> Input | Layer:
    """The layer whose activity a memory holds, through however many other memories."""
    for _ in rows:
        if not isinstance(row, Memory):
            return row
        source = rows[among("layer", row.source, rows)]
        if row.through_time and isinstance(source, Layer) and source.speaks:
            raise InputError("error cannot flow back through a word that was said or heard")
        row = source
    raise InputError("memories cannot remember each other in a circle")


def recurrent(table: Table) -> set[str]:
    """The layers of hidden units that read a memory of themselves."""
    rows = {row.name: row for row in table}
    hidden = [row for row in table if isinstance(row, Layer) and isinstance(row.units, int)]
    return {row.name for row in hidden for name in row.inputs if name != BIAS and origin(rows[name], rows) is row}


def _check(layer: Layer, units: dict[str, Units], ready: set[str]) -> None:
    sources = [*layer.inputs, *filter(None, [layer.bound])]
    counted = isinstance(layer.units, int) and layer.units > 0
    if not counted and layer.units not in ("words", "concepts", "roles"):
        raise InputError(f"its units are a positive number, or words, concepts or roles, not {layer.units!r}")
    if isinstance(layer.inputs, str) or len(set(layer.inputs)) < len(layer.inputs):
        raise InputError("its inputs must be a tuple of different names")
    for name in sources:
        if among("layer", name, units) not in ready:
            raise InputError(f"{name} is not ready yet at this word; list it earlier, or read it through a Memory")
    if layer.bound and {layer.units, units[layer.bound]} != {"roles", "concepts"}:
        raise InputError("bindings can only join a layer of roles to a layer of concepts")
    if layer.target and (units[among("layer", layer.target, units)] != layer.units or layer.softmax or layer.centred):
        raise InputError("a layer with a target must be plainly logistic, and have the same units as its target")
    if (layer.softmax and layer.centred) or (layer.two_stage and not layer.speaks):
        raise InputError("a soft-max layer cannot be centred, and only the layer that speaks can have two stages")
