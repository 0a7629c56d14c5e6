"""Structural priming: the items of the German and English studies, and their effects.

A trial is a target message that fits two forms, with the sentences heard before it in its `prime` column. Each
target comes twice in a condition: after a prime that is `like` the form that we count, and after one that is `unlike`.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

import pandas as pd

import dualpath_lib as dp
from dualpath_lib.language.clause import Clause

GERMAN_PAIRS, ENGLISH_PAIRS = 50, 100  # of prime and target, in each condition
GERMAN_RATE, ENGLISH_RATE = 0.6, 0.2
LAST_TESTS = 5  # that the German study averages over
LAGS = (0, 1, 2, 4, 10)
DOUBLE, PREPOSITIONAL = "double object", "prepositional dative"
BIASED = ("double-object bias", "prepositional bias")  # groups of verbs in the English grammar


# Items


def words_of(clause: Clause) -> set[str]:
    """A clause's verb and nouns."""
    return {clause.verb, *(phrase.noun for phrase in clause.phrases.values())}


def unrelated(clauses: Iterator[Clause], other: Clause) -> Clause:
    """The next of `clauses` that shares no verb and no noun with `other`."""
    return next(clause for clause in clauses if not words_of(clause) & words_of(other))


def pair(
    grammar: dp.Grammar, condition: str, target: Clause, primes: tuple[Clause, Clause], fillers: Sequence[Clause] = ()
) -> list[dp.Item]:
    """The target after the like and the unlike prime. The form that we count is the target's own construction."""
    item, between, trials = grammar.express(target), [grammar.express(filler).sentence for filler in fillers], []
    for kind, prime in zip(("like", "unlike"), map(grammar.express, primes), strict=True):
        columns = {"condition": condition, "kind": kind, "counted": target.construction}
        heard = {"prime": " ".join([prime.sentence, *between]), "meaning": str(prime.message)}
        trials.append(replace(item, extras=columns | heard))
    return trials


def against(clause: Clause, construction: str) -> tuple[Clause, Clause]:
    """A clause, and the same clause in another construction."""
    return clause, replace(clause, construction=construction)


def german_items(grammar: dp.Grammar) -> list[dp.Item]:
    """Present-tense targets, after primes with the verb second or last, and with another verb or the same."""
    targets = grammar.clauses(seed="targets", require={"construction": DOUBLE, "tense": "present"})
    primes, items = grammar.clauses(seed="primes", require={"construction": DOUBLE}), []
    for target in islice(targets, GERMAN_PAIRS):
        drawn = unrelated(primes, target)
        for position, tense in (("verb-second", "present"), ("verb-final", "perfect")):
            for overlap, verb in (("different", drawn.verb), ("same", target.verb)):
                prime = replace(drawn, verb=verb, features={"tense": tense})
                items += pair(grammar, f"{position} {overlap}", target, against(prime, PREPOSITIONAL))
    return items


def dative_items(grammar: dp.Grammar) -> list[dp.Item]:
    """Targets with no cue and a verb with no bias. A prime keeps its nouns through all the conditions."""
    require = {"group": "no bias", "construction": PREPOSITIONAL, "cue": "uncued"}
    targets, primes = (grammar.clauses(seed=seed, require=require) for seed in ("targets", "primes"))
    fillers, items = grammar.clauses(seed="fillers", require={"construction": "intransitive"}), []
    for number, target in enumerate(islice(targets, ENGLISH_PAIRS)):
        prime = unrelated(primes, target)
        between = [unrelated(fillers, target) for _ in range(max(LAGS))]
        for lag in LAGS:
            items += pair(grammar, f"lag-{lag}", target, against(prime, DOUBLE), between[:lag])

        give, throw, buy = (_with_verb(grammar, prime, group, number) for group in (*BIASED, "benefactive"))
        conditions = {
            "same-verb": against(replace(prime, verb=target.verb), DOUBLE),
            "for": against(replace(buy, construction="prepositional benefactive"), "double-object benefactive"),
            "against-bias": (give, replace(throw, construction=DOUBLE)),
            "with-bias": (throw, replace(give, construction=DOUBLE)),
        }
        for condition, both in conditions.items():
            items += pair(grammar, condition, target, both)
    return items


def _with_verb(grammar: dp.Grammar, clause: Clause, group: str, turn: int) -> Clause:
    """The clause with one of a group's verbs, which take turns."""
    verbs = grammar.rules.verbs[group].words
    return replace(clause, entry=group, verb=verbs[turn % len(verbs)])


def passive_items(grammar: dp.Grammar) -> list[dp.Item]:
    """Targets with no cue. A locative prime has the nouns of the passive, in the same order and with its *by*."""
    require = {"construction": "passive", "cue": "uncued"}
    targets = grammar.clauses(seed="targets", require=require)
    require |= {"agent": "animate", "patient": "animate", "aspect": "simple"}
    primes = grammar.clauses(seed="primes", require=require)
    require = {"construction": "locative", "preposition": "by", "aspect": "progressive"}
    locatives = grammar.clauses(seed="locatives", require=require)
    fillers, items = grammar.clauses(seed="fillers", require={"construction": "intransitive"}), []
    for target in islice(targets, ENGLISH_PAIRS):
        passive, active = against(unrelated(primes, target), "active")
        between = [unrelated(fillers, target) for _ in range(max(LAGS))]
        for lag in LAGS:
            items += pair(grammar, f"lag-{lag}", target, (passive, active), between[:lag])
        phrases = {"patient": passive.phrases["patient"], "goal": passive.phrases["agent"]}
        items += pair(grammar, "locative", target, (replace(next(locatives), phrases=phrases), active))
    return items


# Trials and effects


def scored(grammar: dp.Grammar, items: Sequence[dp.Item], said: Mapping[int, Sequence[str]]) -> pd.DataFrame:
    """One row for each subject and item. `produced_form` is missing where neither form was said exactly."""
    messages = {item.sentence: item.message for item in items}
    forms = {sentence: grammar.forms(message) for sentence, message in messages.items()}
    rows = [
        {**item.extras, "subject": subject, "produced": words, "produced_form": forms[item.sentence].get(words)}
        for subject, sentences in said.items()
        for item, words in zip(items, sentences, strict=True)
    ]
    return pd.DataFrame(rows)


def heard(run: dp.Run, items: Sequence[dp.Item], rate: float, epoch: float | None = None) -> pd.DataFrame:
    """Trials in which the prime is heard with no message, as in the papers."""
    said = {subject: run.speaker(subject=subject, epoch=epoch).primed(items, rate=rate) for subject in run.subjects}
    return scored(grammar_of(run), items, said)


def understood(run: dp.Run, items: Sequence[dp.Item], rate: float) -> pd.DataFrame:
    """Trials with no fillers, in which the prime is heard with its message."""
    items = [item for item in items if item.extras["prime"].count(".") == 1]
    primes = [dp.Item(dp.Message.parse(item.extras["meaning"]), tuple(item.extras["prime"].split())) for item in items]
    said = {}
    for subject in run.subjects:
        speaker = run.speaker(subject=subject)
        said[subject] = [speaker.learned(prime, rate=rate).say(item) for prime, item in zip(primes, items, strict=True)]
    return scored(grammar_of(run), items, said)


def grammar_of(run: dp.Run) -> dp.Grammar:
    if run.grammar is None:
        raise dp.InputError(f"{run.folder}: these studies need a run that was trained from a grammar")
    return run.grammar


def effects(trials: pd.DataFrame) -> pd.DataFrame:
    """Each subject's priming in each condition, in points, among the trials that gave one of the two forms."""
    usable = trials[trials.produced_form.fillna("") != ""]
    counted = usable.assign(share=100.0 * (usable.produced_form == usable.counted))
    shares = counted.pivot_table("share", ["condition", "subject"], "kind", sort=False)
    return (shares["like"] - shares["unlike"]).rename("effect").reset_index()


def learned_bias(run: dp.Run, items: Sequence[dp.Item]) -> pd.Series:
    """For each subject, how many more bits of surprisal a prime has if it goes against its verb's bias than with it."""

    def surprisal(condition: str) -> pd.Series:
        primes = [item.extras["prime"] for item in items if item.extras["condition"] == condition]
        tables = {subject: run.speaker(subject=subject).hear(primes) for subject in run.subjects}
        return pd.Series({subject: words.surprisal.sum() / len(primes) for subject, words in tables.items()})

    return surprisal("against-bias") - surprisal("with-bias")


# The whole study


def german(run: dp.Run) -> pd.DataFrame:
    """The paper's method: each effect is the mean of the last five tests.

    The study `german` has both kinds of verb together, and `german-boost` what the same verb adds.
    """
    items, epochs = german_items(grammar_of(run)), run.test_epochs(run.seed)[-LAST_TESTS:]
    tests = pd.concat(effects(heard(run, items, GERMAN_RATE, epoch)) for epoch in epochs)
    tests[["condition", "verb"]] = tests.condition.str.split(expand=True)
    by_verb = tests.pivot_table("effect", ["condition", "subject"], "verb", sort=False)
    return _stacked({"german": by_verb.mean(axis=1), "german-boost": by_verb["same"] - by_verb["different"]})


def english(run: dp.Run, through_time: dp.Run) -> pd.DataFrame:
    """Datives and passives in both kinds of network, and passives whose prime comes with its message."""
    datives, passives = dative_items(grammar_of(run)), passive_items(grammar_of(run))
    trials = {
        "dative": heard(run, datives, ENGLISH_RATE),
        "passive": heard(run, passives, ENGLISH_RATE),
        "passive-understood": understood(run, passives, ENGLISH_RATE),
        "dative-through-time": heard(through_time, datives, ENGLISH_RATE),
        "passive-through-time": heard(through_time, passives, ENGLISH_RATE),
    }
    return _stacked({name: effects(each).set_index(["condition", "subject"]).effect for name, each in trials.items()})


def _stacked(studies: Mapping[str, pd.Series]) -> pd.DataFrame:
    return pd.concat(studies, names=["study"]).rename("effect").reset_index()


def tables(runs: Mapping[str, dp.Run]) -> dict[str, pd.DataFrame]:
    """The tables of results/, from the book's complete runs."""
    studies = [german(runs["german"]), english(runs["english-priming"], runs["english-through-time"])]
    return {"priming": pd.concat(studies, ignore_index=True)}
