"""Every setting of a run, and the presets, which are only named sets of values."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import Field

from dualpath_lib.errors import InputError, unknown
from dualpath_lib.files import Document
from dualpath_lib.language.corpus import MAX_SENTENCES
from dualpath_lib.networks.architectures import Design

PRESETS: dict[str, dict[str, Any]] = {
    "manuscript": {},
    "published": {"context": "copy", "cwhere2": "sum", "heard": "added"},
    "resting-bias": {"resting_bias": -3},
    "modern": {
        "resting_bias": -3,
        "word_choice": "two-stage",
        "hidden": 30,
        "compress": 15,
        "ccompress": 15,
        "centred": True,
        "through_time": True,
        "cwhat_error": 0.2,
        "compress_decay": 0.04,
        "hidden_decay": 0.015,
        "noise": 0.6,
        "rehearsal": 0.8,
        "batch_size": 350,
        "epochs": 500,
        "rate": 0.5,
        "final_rate": 0.25,
        "rate_epochs": 440,
    },
}


class Settings(Design):
    """How networks are built and trained. The defaults are the manuscript's."""

    epochs: int = Field(default=4000, ge=1, le=1_000_000, description="Passes over the training set")
    test_every: int = Field(default=200, ge=1, description="Epochs between tests; weights are saved at each")
    rate: float = Field(default=0.2, gt=0, le=100, description="The learning rate at the start")
    final_rate: float = Field(default=0.05, ge=0, le=100, description="The rate that it falls to")
    rate_epochs: int = Field(default=2000, ge=1, description="The epoch at which it gets there")
    momentum: float = Field(default=0.9, ge=0, lt=1, description="The share of each step that carries over to the next")
    batch_size: int = Field(
        default=0, ge=0, le=2000, description="Most sentences per update; 0 means the whole training set"
    )
    compress_decay: float = Field(
        default=0, ge=0, le=1, description="Weight decay of the compress-word links; it fades to 0 by `rate_epochs`"
    )
    hidden_decay: float = Field(
        default=0, ge=0, le=1, description="Weight decay of the links into and out of hidden; it fades likewise"
    )
    noise: float = Field(
        default=0, ge=0, le=100, description="Standard deviation of the noise in ccompress's input during training"
    )
    rehearsal: float = Field(
        default=0,
        ge=0,
        le=1,
        description="Repeat each rare kind of message up to this share of the average kind's count",
    )
    heard_share: float = Field(default=0.75, ge=0, le=1, description="The share of training sentences that are heard")
    sentences: int = Field(default=501, ge=1, le=MAX_SENTENCES, description="Training sentences drawn from a grammar")
    test_sentences: int = Field(default=2000, ge=1, le=MAX_SENTENCES, description="Test sentences drawn from a grammar")

    @classmethod
    def of(cls, preset: str = "manuscript", file: str | Path | None = None, **values: Any) -> "Settings":
        """A preset's values, then those in a YAML `file`, then the keywords."""
        if preset not in PRESETS:
            raise InputError(unknown("preset", preset, PRESETS))
        from_file: Mapping[str, Any] = {}
        if file is not None:
            document = Document.read(Path(file))
            from_file = document.validate(cls).model_dump(exclude_unset=True)
        return Document({**PRESETS[preset], **from_file, **values}, "settings").validate(cls)

    def rate_at(self, epoch: int) -> float:
        """The learning rate once `epoch` epochs are done."""
        return self.rate + (self.final_rate - self.rate) * min(epoch / self.rate_epochs, 1)

    @property
    def test_epochs(self) -> list[int]:
        return [*range(self.test_every, self.epochs, self.test_every), self.epochs]
