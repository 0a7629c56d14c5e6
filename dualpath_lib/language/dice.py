"""Random choices that a seed fixes on every platform."""

import random
from collections.abc import Mapping, Sequence
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """Seeded choices. They use only `random()`, the one stream that Python keeps the same everywhere."""

    def __init__(self, seed: int | str) -> None:
        self.random = random.Random(str(seed)).random

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self.random() * len(options))]

    def weighted(self, weights: Mapping[T, float]) -> T:
        point = self.random() * sum(weights.values())
        for option, weight in weights.items():
            if (point := point - weight) < 0:
                return option
        return next(reversed(list(weights)))
