"""Every setting of a run, and the presets, which are only named sets of values."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field, model_validator

from dualpath_lib.errors import InputError, among, expect
from dualpath_lib.files import Document
from dualpath_lib.language.corpus import MAX_SENTENCES
from dualpath_lib.networks.design import Design

MAX_TESTS = 1_000_000

_PUBLISHED = {"context": "copy", "cwhere2": "sum", "heard": "added"}
_PAPER = {**_PUBLISHED, "bound": "step", "unbound": ("IN", "UNDER")}

PRESETS: dict[str, dict[str, Any]] = {
    "manuscript": {},
    "published": _PUBLISHED,
    "resting-bias": {"resting_bias": -3},
    "paper": _PAPER,
    "fitted": {**_PAPER, "bound": "gradient", "resting_bias": -3, "weight_range": 0.25},
    "modern": {
        "resting_bias": -3,
        "word_choice": "two-stage",
        "centred": True,
        "through_time": True,
        "compress_decay": 0.04,
        "hidden_decay": 0.015,
        "noise": 0.6,
        "batch_size": 350,
        "epochs": 500,
        "rate": 0.5,
        "final_rate": 0.25,
        "rate_epochs": 440,
    },
    "online": {
        "resting_bias": -3,
        "learned_bias": False,
        "context": "copy",
        "cwhere2": "sum",
        "speech": "winner",
        "batch_size": 1,
        "bound": "nothing",
        "momentum": 0,
        "rate": 0.1,
        "final_rate": 0.1,
        "heard_share": 1,
        "no_message_share": 0.5,
        "sentences": 20_000,
        "epochs": 2,
        "test_every_sentences": 20_000,
    },
}


class Settings(Design):
    """How networks are built and trained. The defaults are the manuscript's."""

    epochs: int = Field(default=4000, ge=1, le=1_000_000, description="Passes over the training set")
    test_every: int = Field(default=200, ge=1, description="Epochs between tests; weights are saved at each")
    test_every_sentences: int = Field(default=0, ge=0, description="The same in sentences; 0 means to count in epochs")
    rate: float = Field(default=0.2, gt=0, le=100, description="The learning rate at the start")
    final_rate: float = Field(default=0.05, ge=0, le=100, description="The rate that it falls to")
    rate_epochs: int = Field(default=2000, ge=1, description="The epoch at which it gets there")
    rate_sentences: int = Field(default=0, ge=0, description="The same in sentences; 0 means to count in epochs")
    momentum: float = Field(default=0.9, ge=0, lt=1, description="The share of each step that carries over to the next")
    bound: Literal["gradient", "step", "nothing"] = Field(
        default="gradient",
        description="Cut to length 1: the `gradient`, the `step`, or `nothing` (steepest descent, at momentum 0)",
    )
    batch_size: int = Field(
        default=0, ge=0, le=2000, description="Most sentences per update; 0 means the whole training set"
    )
    shuffle: bool = Field(default=True, description="Each subject meets its sentences in a random order of its own")
    compress_decay: float = Field(
        default=0, ge=0, le=1, description="Weight decay of the compress-word links; it fades to 0 as the rate falls"
    )
    hidden_decay: float = Field(
        default=0, ge=0, le=1, description="Weight decay of the links into and out of hidden; it fades likewise"
    )
    rehearsal: float = Field(
        default=0,
        ge=0,
        le=1,
        description="Repeat each rare kind of message up to this share of the average kind's count",
    )
    heard_share: float = Field(default=0.75, ge=0, le=1, description="The share of training sentences that are heard")
    no_message_share: float = Field(
        default=0, ge=0, le=1, description="At least this share come with no message, drawn afresh in each epoch"
    )
    sentences: int = Field(default=501, ge=1, le=MAX_SENTENCES, description="Training sentences drawn from a grammar")
    test_sentences: int = Field(default=2000, ge=1, le=MAX_SENTENCES, description="Test sentences drawn from a grammar")

    @model_validator(mode="after")
    def _tests_fall_between_updates(self) -> "Settings":
        if self.test_every_sentences and self.batch_size != 1:
            raise ValueError("test_every_sentences needs batch_size 1; with larger batches give test_every, in epochs")
        return self

    @classmethod
    def of(cls, preset: str = "manuscript", file: str | Path | None = None, **values: Any) -> "Settings":
        """A preset's values, then those in a YAML `file`, then the keywords."""
        return cls(**PRESETS[among("preset", preset, PRESETS)]).changed(file, **values)

    def changed(self, file: str | Path | None = None, **values: Any) -> "Settings":
        """These settings with the values in a YAML `file`, and then the keywords.

        A count in epochs replaces one in sentences that these settings had. If their rate is steady, so is a new one.
        """
        expect(file, str | Path | None, "settings as a YAML file's path or as keywords")
        document = Document({}, "settings") if file is None else Document.read(Path(file))
        given, twins = document.data | values, {"test_every": "test_every_sentences", "rate_epochs": "rate_sentences"}
        if not self.rate and "rate" not in given:
            raise InputError("the run to start from had reached a rate of 0, so give a rate")
        if self.rate == self.final_rate and "rate" in given:  # a steady rate stays steady
            given.setdefault("final_rate", given["rate"])
        document.data = self.model_dump() | {twin: 0 for name, twin in twins.items() if name in given} | given
        document.lines = {keys: line for keys, line in document.lines.items() if keys and keys[0] not in values}
        settings = document.validate(Settings)
        spent = 1 in (self.rate_epochs, self.rate_sentences) and self.steady
        if spent and not settings.steady and not given.keys() & {"rate_epochs", "rate_sentences"}:
            raise InputError("the run to start from had finished its schedule, so give rate_epochs for the new one")
        return settings

    @property
    def steady(self) -> bool:
        """Whether neither the rate nor any decay changes during training."""
        return self.rate == self.final_rate and not self.compress_decay and not self.hidden_decay

    def tests(self, length: int) -> list[int]:
        """How many sentences have been learned at each test, if an epoch has `length`."""
        every, end = self.test_every_sentences or self.test_every * length, self.epochs * length
        if end // every > MAX_TESTS:
            raise InputError(f"settings: that would save each network more than the limit of {MAX_TESTS:,} times")
        return [*range(every, end, every), end]

    def going_on(self, epoch: float, length: int) -> "Settings":
        """Settings that take up the rate and the decay where these had got to by `epoch`."""
        name, done = ("rate_sentences", epoch * length) if self.rate_sentences else ("rate_epochs", epoch)
        left = max(0, 1 - done / getattr(self, name))
        return self.model_copy(
            update={
                "rate": self.final_rate + (self.rate - self.final_rate) * left,
                "compress_decay": self.compress_decay * left,
                "hidden_decay": self.hidden_decay * left,
                name: max(1, round(getattr(self, name) - done)),
            }
        )
