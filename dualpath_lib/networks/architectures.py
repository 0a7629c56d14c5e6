"""The four architectures of Chang (2002), written as tables of layers.

Read each table beside the paper's figure. At every word the `Memory` layers are
updated first, and then each `Layer` is computed, from top to bottom.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import product

from dualpath_lib.errors import InputError, among, expect
from dualpath_lib.networks.design import Design
from dualpath_lib.networks.table import BIAS, Input, Layer, Memory, Table

BLENDS = {"mean": (0.5, 0.5), "copy": (0.0, 1.0), "sum": (1.0, 1.0)}  # keep, take


def word_layer(design: Design, inputs: tuple[str, ...]) -> Layer:
    return Layer("word", "words", inputs, softmax=True, speaks=True, two_stage=design.word_choice == "two-stage")


def memories(design: Design) -> Table:
    """What every architecture remembers: the last word, and the state of its hidden layer."""
    return [
        Memory("cword", "word"),
        *[Memory("cword2", "cword", 0.0, *BLENDS["sum"])] * design.cword2,
        Memory("context", "hidden", 0.0 if design.centred else 0.5, *BLENDS[design.context], design.through_time),
    ]


def what_where(design: Design, *, event_semantics: bool = True, linked: bool = False) -> Table:
    """Dual-path, and with one switch thrown No-event-semantics or Linked-path."""
    bias, centred, narrowed = (BIAS,) * design.learned_bias, design.centred, design.ccompress > 0
    to_hidden = (
        *["ccompress"] * narrowed,
        *["cword"] * design.cword_hidden,
        *["cword2"] * design.cword2,
        *["cwhere", "cwhere2", "context"],
        *["event"] * event_semantics,
        *["last_what"] * linked,
    )
    return [
        Input("event", "events"),
        *memories(design),
        Memory("cwhere2", "cwhere", 0.0, *BLENDS[design.cwhere2]),
        Memory("last_what", "what", start=0.5),  # what cwhat learns to match, and Linked-path's extra input
        # Comprehension: which role did the last word speak of?
        Layer("cwhat", "concepts", ("cword",), rest=design.resting_bias, target="last_what", counts=design.cwhat_error),
        Layer("cwhere", "roles", bias, bound="cwhat", softmax=True),
        # The sequencing pathway: what kind of word comes next?
        *[Layer("ccompress", design.ccompress, ("cword", *bias), centred=centred, noise=design.noise)] * narrowed,
        Layer("hidden", design.hidden, (*to_hidden, *bias), centred=centred),
        Layer("compress", design.compress, ("hidden", *bias), centred=centred),
        # The meaning pathway: which role comes next, and what is bound to it?
        Layer("where", "roles", ("hidden",)),
        Layer("what", "concepts", bound="where", rest=design.resting_bias),
        # The two pathways meet.
        word_layer(design, ("what", "compress", *bias)),
    ]


def prod_srn(design: Design) -> Table:
    """A simple recurrent network whose message has one bank of concept units for each role."""
    bias = (BIAS,) * design.learned_bias
    to_hidden = ("cword", *["cword2"] * design.cword2, "context", "message", *bias)
    return [
        Input("message", "slots"),
        *memories(design),
        Layer("hidden", design.srn_hidden, to_hidden, centred=design.centred),
        word_layer(design, ("hidden", *bias)),
    ]


ARCHITECTURES: dict[str, Callable[[Design], Table]] = {
    "prod-srn": prod_srn,
    "no-event-semantics": partial(what_where, event_semantics=False),
    "linked-path": partial(what_where, linked=True),
    "dual-path": what_where,
}


def layers(architecture: str, settings: Design) -> Table:
    """The table that `settings` give one of the four architectures, as a list to change and pass to `train`."""
    make = ARCHITECTURES[among("architecture", architecture, ARCHITECTURES)]
    table = make(expect(settings, Design, "Settings, such as Settings.of('modern')"))
    return [replace(row, made_with=(architecture, settings)) if isinstance(row, Layer) else row for row in table]


def insist_on_made_with(tables: Mapping[str, Table], settings: Design) -> None:
    """Refuse tables that `layers` made with another value of a setting, unless they are there to compare its values."""
    rows = [(name, row) for name, table in tables.items() for row in table if isinstance(row, Layer)]
    made = {row.made_with: name for name, row in rows if row.made_with}
    for ((architecture, design), name), key in product(made.items(), Design.model_fields):
        values, wanted = {getattr(other, key) for _, other in made}, getattr(settings, key)
        heeded = layers(architecture, design) == layers(architecture, design.model_copy(update={key: wanted}))
        if len(values) == 1 and not heeded:
            cause = f"its table was made with {key} {values.pop()}, not {wanted}"
            raise InputError(f"{name}: {cause}; give `layers` the settings that you train with")
