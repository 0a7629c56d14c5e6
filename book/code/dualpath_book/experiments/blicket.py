"""Marcus's test: teach a trained network a new noun in one frame, and ask for it in all the others."""

import tempfile
from collections.abc import Callable, Sequence
from itertools import islice, product
from typing import Any

import pandas as pd

from dualpath_book.experiments import symbolic
from dualpath_book.experiments.symbolic import english
from dualpath_lib.language.clause import Clause, Phrase
from dualpath_lib.language.grammar import Grammar
from dualpath_lib.language.message import Item
from dualpath_lib.training.run import Run
from dualpath_lib.training.train import train

NOUN = "blicket"
LESSONS = [1, 4, 16]  # sentences
REGIMES = ("alone", "mixed")
EPOCHS = 150
OLD_SENTENCES = 500  # of the test set, to measure forgetting
TESTS = ["taught frame", "patient elsewhere", "agent", "goal", "identity"]


def with_blicket(grammar: Grammar) -> Grammar:
    """The grammar with one more animate noun, which can therefore fill every role."""
    return Grammar(grammar.source, nouns={"animate": [*grammar.rules.nouns["animate"], NOUN]})


def _items(grammar: Grammar, role: str, wanted: Callable[[Clause], bool], count: int, seed: str) -> list[Item]:
    clauses = filter(wanted, grammar.clauses(seed=seed, training=True, require={role: NOUN}))
    return [grammar.express(clause) for clause in islice(clauses, count)]


def _taught(clause: Clause) -> bool:
    return clause.construction == "active"


def lesson(grammar: Grammar, subject: int) -> list[Item]:
    """The sentences that teach the noun, all with it as the object of an active transitive."""
    return _items(grammar, "patient", _taught, max(LESSONS), f"blicket lesson {subject}")


def tests(grammar: Grammar, seed: int) -> dict[str, list[Item]]:
    """Fifty items for each test but the last, which is "a blicket is a blicket" and the same with "the"."""
    stream = f"blicket test {seed}"
    sameness = [Clause("identity", "is", "identity", {"patient": Phrase(NOUN, None, the)}) for the in (False, True)]
    items = [
        _items(grammar, "patient", _taught, 50, stream),
        _items(grammar, "patient", lambda clause: clause.construction not in ("active", "identity"), 50, stream),
        _items(grammar, "agent", bool, 50, stream),
        _items(grammar, "goal", bool, 50, stream),
        [grammar.express(clause) for clause in sameness],
    ]
    return dict(zip(TESTS, items, strict=True))


def learn_blicket(
    run: Run, architecture: str, subject: int, regimes: Sequence[str] = REGIMES, lessons: Sequence[int] = LESSONS
) -> pd.DataFrame:
    """Accuracy on each test, and on `old sentences`, before teaching and after lessons of each size.

    The subject goes on learning at the run's final rate, from a lesson `alone` or `mixed` into its own training set.
    """
    grammar, rows = with_blicket(english(run)), []
    items = tests(grammar, run.seed) | {"old sentences": symbolic.items(run, "test", subject)[:OLD_SENTENCES]}
    options: dict[str, Any] = {"start": run, "architecture": architecture, "seed": subject, "subjects": 1}
    options |= {"epochs": EPOCHS, "test_every": EPOCHS, "jobs": 1, "progress": False}
    for regime, size in product(regimes, lessons):
        corpus = lesson(grammar, subject)[:size] + run.training_set(subject) * (regime == "mixed")
        with tempfile.TemporaryDirectory() as folder:
            taught = train(folder, corpus=corpus, **options)
            speakers = {size: taught.speaker()} | ({0: taught.speaker(epoch=0)} if size == lessons[0] else {})
        for sentences, speaker in speakers.items():
            for test, chosen in items.items():
                rows.append(
                    (run.preset, architecture, subject, regime, sentences, test, speaker.produce(chosen).accuracy)
                )
    return pd.DataFrame(rows, columns=["preset", "architecture", "subject", "regime", "sentences", "test", "accuracy"])
