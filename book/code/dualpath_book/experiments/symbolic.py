"""Accuracy on training and test sentences, and the paper's three tests of symbolic generalisation."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import pandas as pd

from dualpath_lib.errors import InputError, unknown
from dualpath_lib.language.clause import Clause
from dualpath_lib.language.dice import Dice
from dualpath_lib.language.grammar import Grammar
from dualpath_lib.language.message import Item
from dualpath_lib.training.run import Run

SYMBOLIC = {"dog-goal": 100, "identity": 50, "adjective": 100}  # items in each test
NOVEL = ("test", *SYMBOLIC)
CURVES = ["train", "train-as-heard", "test"]
COLUMNS = ["preset", "architecture", "subject", "epoch", "test", "accuracy"]


def english(run: Run) -> Grammar:
    """The run's grammar, which for the paper's experiments must be the paper's or a variant of it."""
    if not run.grammar or not {"identity", "transfer"} <= run.grammar.rules.verbs.keys():
        raise InputError(f"{run.folder}: the paper's experiments need a run on the english grammar or a variant of it")
    return run.grammar


def _animate_only(grammar: Grammar) -> list[str]:
    rules, animate = grammar.rules, set(grammar.rules.nouns["animate"])
    groups = [group for group in rules.adjectives.values() if animate.issuperset(rules.nouns_in(group.nouns))]
    return [word for group in groups for word in group.words]


def _novel_pair(grammar: Grammar, item: Item) -> int:
    """Where in an adjective item the novel adjective stands."""
    adjectives, animate = _animate_only(grammar), grammar.rules.nouns["animate"]
    return next(i for i, word in enumerate(item.words) if word in adjectives and item.words[i + 1] not in animate)


def _novel_adjectives(grammar: Grammar, seed: str) -> Iterator[Clause]:
    dice, adjectives, animate = Dice(f"adjectives {seed}"), _animate_only(grammar), grammar.rules.nouns["animate"]
    for clause in grammar.clauses(seed=seed):
        if roles := [role for role, phrase in clause.phrases.items() if phrase.noun not in animate]:
            role = dice.pick(roles)
            phrase = clause.phrases[role]._replace(adjective=dice.pick(adjectives))
            yield replace(clause, phrases={**clause.phrases, role: phrase})


def symbolic_items(grammar: Grammar, test: str, training_set: Sequence[Item], *, seed: int) -> list[Item]:
    """The items of one test. Only the identity test depends on what the subject was trained on."""
    stream = f"{test} {seed}"
    if test == "dog-goal":
        clauses = grammar.clauses(seed=stream, require={"goal": "dog"})
    elif test == "adjective":
        clauses = _novel_adjectives(grammar, stream)
    elif test == "identity":
        met = {word for item in training_set if item.extras["construction"] == "identity" for word in item.words}
        if met.issuperset(grammar.rules.all_nouns):
            return []
        clauses = (c for c in grammar.clauses(seed=stream, entry="identity") if c.phrases["patient"].noun not in met)
    else:
        raise InputError(unknown("test", test, SYMBOLIC))
    return [grammar.express(clause) for clause in islice(clauses, SYMBOLIC[test])]


def items(run: Run, test: str, subject: int) -> list[Item]:
    """One subject's items for `train`, `test` or a symbolic test."""
    if test == "test":
        seen = run.seen(subject)
        return [item for item in run.test_set if item.sentence not in seen]
    training_set = run.training_set(subject)
    return training_set if test == "train" else symbolic_items(english(run), test, training_set, seed=run.seed)


def accuracy(run: Run) -> pd.DataFrame:
    """Percent correct on the training and test sets at every test, and on the symbolic tests at the end.

    The training set is scored both ways: all produced, and as it is trained on, with three quarters heard.
    """
    log = run.log().dropna(subset="train").rename(columns={"train_as_heard": "train-as-heard"})
    curves = log.melt(["architecture", "subject", "epoch"], CURVES, "test_", "accuracy")
    rows = []
    for subject in run.subjects:
        tests = {test: items(run, test, subject) for test in SYMBOLIC}
        for architecture in run.architectures:
            speaker = run.speaker(architecture, subject)
            for test, chosen in tests.items():
                score = speaker.produce(chosen).accuracy if chosen else float("nan")
                rows.append((run.preset, architecture, subject, run.settings.epochs, test, score))
    curves = curves.rename(columns={"test_": "test"}).assign(preset=run.preset)
    return pd.concat([curves[COLUMNS], pd.DataFrame(rows, columns=COLUMNS)], ignore_index=True)


def final(table: pd.DataFrame, test: str | None = None) -> pd.DataFrame:
    """The rows of an accuracy table for the last epoch, and for one test if it is named."""
    last = table[table.epoch == table.epoch.max()]
    return last[last.test == test] if test else last


def examples(run: Run, test: str, architecture: str = "dual-path", each: int = 2) -> pd.DataFrame:
    """The first few successes and the first few errors on a test, going through the subjects in order."""
    rows = []
    for subject in run.subjects:
        chosen = items(run, test, subject)
        for item, said in zip(chosen, run.speaker(architecture, subject).utter(chosen), strict=True):
            rows.append((architecture, "right" if said == item.sentence else "wrong", item.sentence, said))
    table = pd.DataFrame(rows, columns=["architecture", "outcome", "target", "produced"]).drop_duplicates("target")
    return table.groupby("outcome").head(each).sort_values("outcome", kind="stable").reset_index(drop=True)


def overlap(run: Run) -> pd.Series:
    """For each subject, how many of the test sentences are also in its training set."""
    met = {subject: {item.words for item in run.training_set(subject)} for subject in run.subjects}
    return pd.Series({subject: sum(item.words in known for item in run.test_set) for subject, known in met.items()})


def late_change(table: pd.DataFrame, criterion: float = 98) -> pd.DataFrame:
    """How test accuracy moved after each network first reached `criterion` on its training set, as heard.

    `learned` is the epoch at which it did. Both columns are missing for a network that never did.
    """
    curves = table.pivot_table("accuracy", ["architecture", "subject", "epoch"], "test", sort=False).reset_index()
    rows = []
    for (architecture, subject), curve in curves.sort_values("epoch").groupby(["architecture", "subject"]):
        after = curve[(curve["train-as-heard"] >= criterion).cummax()]
        found = (after.epoch.iloc[0], after.test.iloc[-1] - after.test.iloc[0]) if len(after) else (None, None)
        rows.append((architecture, subject, *found))
    columns = ["architecture", "subject", "learned", "change"]
    return pd.DataFrame(rows, columns=columns).astype({"learned": float, "change": float})


def training_errors(run: Run, architecture: str = "no-event-semantics") -> pd.DataFrame:
    """Training accuracy on sentences that do and do not need the event features to be said exactly."""
    grammar, rows = english(run), []
    for subject in run.subjects:
        chosen = run.training_set(subject)
        forms = [grammar.paraphrases(item.message) for item in chosen]
        said = run.speaker(architecture, subject).utter(chosen)
        table = pd.DataFrame(
            {
                "right": [output == item.sentence for output, item in zip(said, chosen, strict=True)],
                "valid": [output in valid for output, valid in zip(said, forms, strict=True)],
                "alternates": [len(valid) > 1 for valid in forms],
                "light": [item.extras["verb"] in grammar.rules.light_verbs for item in chosen],
            }
        )
        kinds = {
            "one form, heavy verb": table.right[~table.alternates & ~table.light],
            "one form, light verb": table.right[~table.alternates & table.light],
            "two forms, heavy verb": table.right[table.alternates & ~table.light],
            "two forms, light verb": table.right[table.alternates & table.light],
            "all, if either form counts": table.valid,
        }
        rows += [(subject, kind, 100 * right.mean()) for kind, right in kinds.items()]
    return pd.DataFrame(rows, columns=["subject", "kind", "accuracy"])


def adjective_by_phrase(run: Run) -> pd.DataFrame:
    """Dual-path's accuracy on the adjective test, by whether a determiner comes before the novel pair."""
    grammar, chosen = english(run), items(run, "adjective", run.subjects[0])
    opened = [item.words[_novel_pair(grammar, item) - 1] in ("a", "the") for item in chosen]
    phrase = ["after a determiner" if yes else "with no determiner" for yes in opened]
    tables = [
        pd.DataFrame(
            {
                "subject": subject,
                "phrase": phrase,
                "accuracy": 100 * run.speaker("dual-path", subject).produce(chosen).correct,
            }
        )
        for subject in run.subjects
    ]
    return pd.concat(tables).groupby(["subject", "phrase"]).accuracy.mean().reset_index().assign(preset=run.preset)
