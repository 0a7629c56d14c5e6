"""The training runs behind the book, by name.

The chapters on the paper use subjects 1 to 4. The scorecard and the sensitivity studies use fresh
subjects from 101. Anything that involved trying things out used development subjects from 901.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dualpath_lib.language.grammar import Grammar
from dualpath_lib.networks.architectures import ARCHITECTURES
from dualpath_lib.training.run import Run
from dualpath_lib.training.settings import PRESETS, Settings
from dualpath_lib.training.train import train

FRESH, DEVELOPMENT = 101, 901
ALL = tuple(ARCHITECTURES)
SRN, NO_EVENTS, LINKED, DUAL = ALL


@dataclass(frozen=True)
class Study:
    """The arguments of one call of `train`."""

    label: str
    architectures: tuple[str, ...] = (LINKED, DUAL)
    subjects: int = 8
    seed: int = FRESH
    preset: str = "manuscript"
    values: Mapping[str, Any] = field(default_factory=dict)
    grammar: str = "english"
    grammar_values: Mapping[str, Any] = field(default_factory=dict)

    @property
    def settings(self) -> Settings:
        return Settings.of(self.preset, **self.values)

    @property
    def language(self) -> Grammar:
        return Grammar(self.grammar, **self.grammar_values)

    def train(self, folder: Path, **options: Any) -> Run:
        who: dict[str, Any] = {"architecture": self.architectures, "subjects": self.subjects, "seed": self.seed}
        return train(folder, grammar=self.language, preset=self.preset, **(who | dict(self.values) | options))


BOOK = {
    "manuscript": Study("manuscript", ALL, 4, seed=1),
    "resting-bias": Study("resting-bias", (DUAL,), 4, seed=1, preset="resting-bias"),
}

# Prod-SRN has no what units, so the resting bias changes nothing in it and it is trained once.
SCORECARD = {
    "manuscript": Study("manuscript", ALL, 20),
    "resting-bias": Study("resting-bias", (NO_EVENTS, LINKED, DUAL), 20, preset="resting-bias"),
}

SENSITIVITY = {
    "context-copy": Study("context is a copy", values={"context": "copy"}),
    "cwhere2-sum": Study("cwhere2 is a sum", values={"cwhere2": "sum"}),
    "heard-added": Study("heard word is added", values={"heard": "added"}),
    "bias-1": Study("resting bias -1", values={"resting_bias": -1}),
    "bias-2": Study("resting bias -2", values={"resting_bias": -2}),
    "few-adjectives": Study("10% adjectives", grammar_values={"adjective_rate": 0.1}),
    "tight": Study("tight grammar", grammar="tight"),
    "as-described": Study("as-described grammar", grammar="as-described"),
    "compress-5": Study("5 compress units", values={"compress": 5}),
    "compress-20": Study("20 compress units", values={"compress": 20}),
}
