"""The choices that go into one sentence, and how an experimenter names them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import NamedTuple

from dualpath_lib.errors import InputError, among, expect
from dualpath_lib.language.schema import CLAUSE, PREPOSITION, VERB, Rules

Choices = Mapping[str, str | list[str]]  # such as {"tense": "past", "agent.number": "plural"}


class Phrase(NamedTuple):
    noun: str
    adjective: str | None = None
    definite: bool = False
    features: tuple[str, ...] = ()  # a value for each of the grammar's `phrase_features`


@dataclass(frozen=True)
class Clause:
    """Every choice that goes into one sentence. `entry` names a group of verbs in the grammar file."""

    entry: str
    verb: str
    construction: str
    phrases: Mapping[str, Phrase]
    preposition: str | None = None
    features: Mapping[str, str] = field(default_factory=dict)
    inner: "Clause | None" = None


def unit(name: str, level: int) -> str:
    """The name of a role or event feature in a clause that lies `level` deep: agent, agent-2, agent-3."""
    return f"{name}-{level + 1}" if level else name


def read_choices(rules: Rules, choices: Choices) -> tuple[dict[str, list[str]], Choices]:
    """The options that are left for this clause's choices, and the choices that are meant for the clause inside it."""
    known: dict[str, Collection[str]] = {"group": rules.verbs, "construction": rules.constructions}
    known |= {VERB: rules.lexicon[VERB], PREPOSITION: rules.prepositions, **rules.clause_features}
    for role in rules.roles:
        known[role] = [*rules.all_nouns, *rules.nouns]
        known |= {f"{role}.{name}": values for name, values in rules.phrase_features.items()}
    inner = {key: given for key, given in choices.items() if str(key).startswith(f"{CLAUSE}.")}
    fixed = {}
    for key, given in choices.items():
        if key in known or key not in inner:
            options = known[among("choice", key, known)]
            values = given if isinstance(given, list | tuple) and given else [given]
            fixed[key] = [among(key, str(value), options) for value in values]
    return fixed, {key.partition(".")[2]: given for key, given in inner.items()}


def checked(rules: Rules, clause: Clause) -> Clause:
    """A clause that someone has made or changed, once it is known to be whole. Any noun and verb may stand in it."""
    expect(clause, Clause, "a Clause, from `clauses` or `readings`")
    choices = {"group": clause.entry, VERB: clause.verb}
    choices |= {name: str(clause.features.get(name)) for name in rules.clause_features}
    for role, phrase in clause.phrases.items():
        choices |= {f"{role}.{name}": str(value) for name, value in zip_longest(rules.phrase_features, phrase.features)}
    read_choices(rules, {**clause.features, **choices})
    among("construction for this verb", clause.construction, rules.verbs[clause.entry].constructions)
    filled = {VERB: clause.verb, PREPOSITION: clause.preposition, CLAUSE: clause.inner, **clause.phrases}
    if empty := [name for name in rules.said[clause.construction] if not filled.get(name)]:
        raise InputError(f"the construction {clause.construction!r} needs the slot <{empty[0]}> filled")
    return replace(clause, inner=checked(rules, clause.inner)) if clause.inner else clause
