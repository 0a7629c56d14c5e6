"""The four architectures of Chang (2002), written as tables of layers.

Read each table beside the paper's figure. At every word the `Memory` layers are
updated first, and then each `Layer` is computed, from top to bottom.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from dualpath_lib.language.message import Vocabulary


class Design(BaseModel):
    """The settings that shape a network. The defaults are the manuscript's."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    hidden: int = Field(default=20, ge=1, le=2000, description="Hidden and context units of the what-where networks")
    srn_hidden: int = Field(default=50, ge=1, le=2000, description="Hidden and context units of Prod-SRN")
    compress: int = Field(default=10, ge=1, le=2000, description="Units between hidden and word")
    ccompress: int = Field(default=10, ge=1, le=2000, description="Units between cword and hidden")
    binding: float = Field(default=6, gt=0, le=100, description="The weight that binds a concept to a role")
    resting_bias: float = Field(default=0, ge=-100, le=100, description="Fixed bias of the what and cwhat units")
    context: Literal["mean", "copy"] = Field(
        default="mean", description="`mean` of old context and hidden, or a `copy`"
    )
    cwhere2: Literal["mean", "sum"] = Field(default="mean", description="`mean` or `sum` of old cwhere2 and cwhere")
    heard: Literal["alone", "added"] = Field(
        default="alone", description="A heard word reaches cword `alone`, or `added` to the network's own output"
    )
    word_choice: Literal["flat", "two-stage"] = Field(
        default="flat",
        description="One `flat` soft-max over all words, or a `two-stage` choice that starts with the common ones",
    )
    centred: bool = Field(default=False, description="Hidden, compress and ccompress units run from -0.5 to 0.5")
    through_time: bool = Field(default=False, description="Error flows back through the context to earlier words")
    cwhat_error: float = Field(default=1, ge=0, le=100, description="How much cwhat's error counts, beside word's")
    weight_range: float = Field(
        default=1, gt=0, le=100, description="Weights start uniform between minus and plus this"
    )


@dataclass(frozen=True)
class Input:
    """Units that the message sets, and that stay so for the whole sentence."""

    name: str
    size: int


@dataclass(frozen=True)
class Memory:
    """Units that carry activity over from the previous word.

    activity = keep * own previous activity + take * the source's previous activity
    """

    name: str
    size: int
    source: str
    start: float = 0.0
    keep: float = 0.0
    take: float = 1.0
    through_time: bool = False  # whether error flows back through them; in the paper it never does


@dataclass(frozen=True)
class Layer:
    """Units that sum their inputs, and squash the sum with the logistic or the soft-max function."""

    name: str
    size: int
    inputs: tuple[str, ...] = ()  # reached through learned weights; "bias" is a unit that is always on
    bound: str | None = None  # reached through the message's bindings between roles and concepts
    rest: float = 0.0  # a bias that is not learned
    softmax: bool = False
    centred: bool = False  # 0.5 is taken from the logistic function
    common: int = 0  # in a two-stage soft-max, this many first units compete with "any other"
    target: str | None = None  # the layer that this one learns to match; word's target is the sentence
    counts: float = 1.0  # how much its error in matching that layer counts


Table = list[Input | Memory | Layer]
BLENDS = {"mean": (0.5, 0.5), "copy": (0.0, 1.0), "sum": (1.0, 1.0)}  # keep, take


def word_layer(vocabulary: Vocabulary, design: Design, *inputs: str) -> Layer:
    common = vocabulary.common if design.word_choice == "two-stage" else 0
    return Layer("word", len(vocabulary.words), (*inputs, "bias"), softmax=True, common=common)


def context_layer(size: int, design: Design) -> Memory:
    return Memory(
        "context", size, "hidden", 0.0 if design.centred else 0.5, *BLENDS[design.context], design.through_time
    )


def what_where(vocabulary: Vocabulary, design: Design, *, event_semantics: bool = True, linked: bool = False) -> Table:
    """Dual-path, and with one switch thrown No-event-semantics or Linked-path."""
    words, concepts, roles = len(vocabulary.words), len(vocabulary.concepts), len(vocabulary.roles)
    to_hidden = ["ccompress", "cwhere", "cwhere2", "context", *["event"] * event_semantics, *["last_what"] * linked]
    return [
        Input("event", len(vocabulary.events)),
        Memory("cword", words, "word"),
        Memory("cwhere2", roles, "cwhere", 0.0, *BLENDS[design.cwhere2]),
        context_layer(design.hidden, design),
        Memory("last_what", concepts, "what", 0.5),
        # Comprehension: which role did the last word speak of?
        Layer("cwhat", concepts, ("cword",), rest=design.resting_bias, target="last_what", counts=design.cwhat_error),
        Layer("cwhere", roles, ("bias",), bound="cwhat", softmax=True),
        # The sequencing pathway: what kind of word comes next?
        Layer("ccompress", design.ccompress, ("cword", "bias"), centred=design.centred),
        Layer("hidden", design.hidden, (*to_hidden, "bias"), centred=design.centred),
        Layer("compress", design.compress, ("hidden", "bias"), centred=design.centred),
        # The meaning pathway: which role comes next, and what is bound to it?
        Layer("where", roles, ("hidden",)),
        Layer("what", concepts, bound="where", rest=design.resting_bias),
        # The two pathways meet.
        word_layer(vocabulary, design, "what", "compress"),
    ]


def prod_srn(vocabulary: Vocabulary, design: Design) -> Table:
    """A simple recurrent network whose message has one bank of concept units for each role."""
    words = len(vocabulary.words)
    return [
        Input("message", len(vocabulary.slots) + len(vocabulary.events)),
        Memory("cword", words, "word"),
        context_layer(design.srn_hidden, design),
        Layer("hidden", design.srn_hidden, ("cword", "context", "message", "bias"), centred=design.centred),
        word_layer(vocabulary, design, "hidden"),
    ]


ARCHITECTURES: dict[str, Callable[[Vocabulary, Design], Table]] = {
    "prod-srn": prod_srn,
    "no-event-semantics": partial(what_where, event_semantics=False),
    "linked-path": partial(what_where, linked=True),
    "dual-path": what_where,
}
