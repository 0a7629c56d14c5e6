"""A grammar: it draws messages, puts them into words, and counts them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from dualpath_lib.errors import InputError, at
from dualpath_lib.files import Document
from dualpath_lib.language import schema
from dualpath_lib.language.corpus import MAX_SENTENCES
from dualpath_lib.language.dice import Dice
from dualpath_lib.language.message import END, Item, Message, Vocabulary, ranked
from dualpath_lib.language.schema import ADJECTIVE, DEF, DETERMINER, FEATURE, NOUN, PREPOSITION, VERB, is_slot, unique

Pools = dict[str, tuple[str, ...]]  # the nouns that each role can take


class Phrase(NamedTuple):
    noun: str
    adjective: str | None = None
    definite: bool = False


class Token(NamedTuple):
    word: str
    word_class: str
    role: str | None = None


@dataclass(frozen=True)
class Clause:
    """Every choice that goes into one sentence. `entry` names a group of verbs in the grammar file."""

    entry: str
    verb: str
    construction: str
    phrases: Mapping[str, Phrase]
    preposition: str | None = None


def castings(pools: Pools, ways: Mapping[str, int]) -> int:
    """In how many ways can the roles be filled, if no noun fills two and a noun makes `ways[noun]` phrases?"""
    counts = {frozenset[str](): 1}  # by the set of roles that are filled so far
    members = {role: set(nouns) for role, nouns in pools.items()}
    for noun in unique(pools.values()):
        for filled, count in list(counts.items()):
            for role in members:
                if role not in filled and noun in members[role]:
                    counts[filled | {role}] = counts.get(filled | {role}, 0) + count * ways[noun]
    return counts.get(frozenset(pools), 0)


def cast(pools: Sequence[Sequence[str]], dice: Dice, taken: tuple[str, ...] = ()) -> tuple[str, ...] | None:
    """Draw a different noun from each pool, or None if `taken` makes that impossible."""
    if not pools:
        return taken
    free = list(pools[0])
    while free:
        noun = free.pop(int(dice.random() * len(free)))
        if noun not in taken and (nouns := cast(pools[1:], dice, (*taken, noun))):
            return nouns
    return None


class Grammar:
    """A language, read from a YAML file or by the name of a shipped one.

    Keywords replace keys of the file: `Grammar("english", adjective_rate=0.1)`.
    """

    def __init__(self, source: str | Path = "english", **changes: Any) -> None:
        read = schema.read_document(source)
        document = Document(schema.merged(read.data, changes), source)
        document.lines = read.lines
        self.rules = rules = schema.checked(document)
        self.source = source
        self.longest = max(map(rules.longest, rules.constructions.values())) + 2  # positions, with the end markers
        self._adjectives: dict[str, tuple[str, ...]] = dict.fromkeys(rules.all_nouns, ())
        for group in rules.adjectives.values():
            for noun in rules.nouns_in(group.nouns):
                self._adjectives[noun] = unique([self._adjectives[noun], group.words])
        self._bare = set(rules.nouns_in(rules.determiners.bare if rules.determiners else ()))
        self._first = set(rules.nouns_in(rules.goes_first.nouns if rules.goes_first else ()))
        self._classes = {word: name for name, words in rules.function_words.items() for word in words}
        with at(source):
            self.vocabulary = self._vocabulary()
        adjectives = (group.words for group in rules.adjectives.values())
        content = [rules.all_nouns, rules.prepositions, *adjectives, *(entry.words for entry in rules.verbs.values())]
        self._word_of = {word.upper(): word for word in unique(content)}
        everything, training = self._pools(False, {}), self._pools(True, {})
        for name in rules.verbs:
            if name not in training:
                cause = " once the withheld nouns are left out" if name in everything else ""
                raise document.error(("verbs", name, "roles"), f"too few nouns to give each role its own{cause}")

    def _vocabulary(self) -> Vocabulary:
        rules = self.rules
        adjectives = unique(group.words for group in rules.adjectives.values())
        verbs = unique(entry.words for entry in rules.verbs.values())
        articles = (*rules.determiners.indefinite, *rules.determiners.definite) if rules.determiners else ()
        forms = [rules.phrase, *(construction.form for construction in rules.constructions.values())]
        particles = [part for part in unique(forms) if not is_slot(part)]
        things = [DEF] * bool(rules.determiners) + [word.upper() for word in (*rules.all_nouns, *adjectives)]
        actions = [word.upper() for word in (*verbs, *rules.prepositions) if word not in rules.light_verbs]
        return Vocabulary(
            words=unique([[END], articles, rules.all_nouns, adjectives, verbs, particles, rules.prepositions]),
            common=len({END, *articles}),
            concepts=unique([things, actions]),
            roles=tuple(role.lower() for role in rules.roles),
            events=tuple(feature.upper() for feature in rules.events),
            banks={role.lower(): unique([actions if role == rules.verb_role else things]) for role in rules.roles},
        )

    def _pools(self, training: bool, require: Mapping[str, str]) -> dict[str, Pools]:
        """The nouns for each role, smallest pool first, for every group of verbs that can be used."""
        rules, usable = self.rules, {}
        for name, entry in rules.verbs.items():
            pools = {}
            for role, categories in entry.roles.items():
                barred = set(rules.nouns_in(rules.withheld.get(role, ()) if training else ()))
                nouns = [noun for noun in rules.nouns_in(categories) if noun not in barred]
                pools[role] = tuple(noun for noun in nouns if require.get(role, noun) == noun)
            enough = {role: nouns[: len(pools)] for role, nouns in pools.items()}
            if set(require) <= set(pools) and castings(enough, dict.fromkeys(unique(enough.values()), 1)):
                usable[name] = dict(sorted(pools.items(), key=lambda pool: len(pool[1])))
        return usable

    # Drawing sentences

    def sample(self, size: int, *, seed: int | str, training: bool = False) -> list[Item]:
        """Draw `size` items. For `training`, the grammar's withheld nouns stay out of their roles."""
        if not 1 <= size <= MAX_SENTENCES:
            raise InputError(f"a corpus must have between 1 and {MAX_SENTENCES:,} sentences, not {size:,}")
        clauses = self.clauses(seed=seed, training=training)
        return [self.express(next(clauses)) for _ in range(size)]

    def clauses(
        self, *, seed: int | str, training: bool = False, require: Mapping[str, str] | None = None, entry: str = ""
    ) -> Iterator[Clause]:
        """Draw clauses without end. `require` fixes the noun of a role, and `entry` the group of verbs."""
        rules, dice = self.rules, Dice(seed)
        usable = self._pools(training, require or {})
        weights = {
            name: rules.verbs[name].weight * len(rules.verbs[name].words) for name in usable if entry in ("", name)
        }
        if not weights:
            raise InputError(f"{self.source}: no verb can take {require or entry}")
        while True:
            name = dice.weighted(weights)
            verb = dice.pick(rules.verbs[name].words)
            nouns = cast(list(usable[name].values()), dice) or ()
            phrases = {role: self._phrase(noun, dice) for role, noun in zip(usable[name], nouns, strict=True)}
            construction = self._construction(rules.verbs[name].constructions, phrases, dice)
            spatial = PREPOSITION in rules.constructions[construction].form
            yield Clause(name, verb, construction, phrases, dice.pick(rules.prepositions) if spatial else None)

    def _phrase(self, noun: str, dice: Dice) -> Phrase:
        adjectives, determiners = self._adjectives[noun], self.rules.determiners
        adjective = dice.pick(adjectives) if dice.chance(self.rules.adjective_rate) and adjectives else None
        return Phrase(noun, adjective, dice.chance(determiners.definite_rate if determiners else 0))

    def _construction(self, weights: Mapping[str, float], phrases: Mapping[str, Phrase], dice: Dice) -> str:
        """Choose by weight, but sometimes favour a form for putting a `goes_first` noun earlier."""
        if self.rules.goes_first and dice.chance(self.rules.goes_first.rate):
            order = {
                name: [phrases[role].noun in self._first for role in self.rules.constructions[name].arguments]
                for name in weights
            }
            weights = {name: weight for name, weight in weights.items() if order[name] == max(order.values())}
        return dice.weighted(weights)

    # From choices to words, and back

    def tokens(self, clause: Clause) -> list[Token]:
        """The words of a clause, each with its class and the role that it speaks of."""
        rules, tokens = self.rules, []
        for part in rules.constructions[clause.construction].form:
            if part == VERB:
                tokens.append(Token(clause.verb, rules.verbs[clause.entry].word_class, rules.verb_role))
            elif part == PREPOSITION:
                tokens.append(Token(str(clause.preposition), "preposition", rules.verb_role))
            elif is_slot(part):
                tokens += self._phrase_tokens(clause.phrases[part[1:-1]], part[1:-1])
            else:
                tokens.append(Token(part, self._classes.get(part, "particle")))
        return [*tokens, Token(END, "end"), Token(END, "end")]

    def _phrase_tokens(self, phrase: Phrase, role: str) -> list[Token]:
        article: Sequence[str] = ()
        if (determiners := self.rules.determiners) and (phrase.definite or phrase.noun not in self._bare):
            article = determiners.definite if phrase.definite else determiners.indefinite
        slots = {DETERMINER: article, ADJECTIVE: [phrase.adjective] if phrase.adjective else [], NOUN: [phrase.noun]}
        return [
            Token(word, part[1:-1] if part in slots else "particle", role)
            for part in self.rules.phrase
            for word in slots.get(part, [part])
        ]

    def message(self, clause: Clause) -> Message:
        rules = self.rules
        bound = {rules.verb_role: [clause.verb not in rules.light_verbs and clause.verb, clause.preposition]}
        for role, (noun, adjective, definite) in clause.phrases.items():
            bound[role] = [noun, adjective, definite and DEF]
        roles = {role: tuple(concept for concept in bound.get(role, ()) if concept) for role in rules.roles}
        feature = rules.verbs[clause.entry].feature
        events = [feature if name == FEATURE else name for name in rules.constructions[clause.construction].events]
        return Message(roles, ranked(events, rules.prominence))

    def express(self, clause: Clause) -> Item:
        words = tuple(token.word for token in self.tokens(clause))
        return Item(self.message(clause), words, {"construction": clause.construction, "verb": clause.verb})

    def readings(self, message: Message) -> Iterator[Clause]:
        """The clauses that have this message. Any noun may fill a role here, and take any adjective."""
        rules, meaning = self.rules, _meaning(message)
        bound = {role: [self._word_of.get(c, c) for c in message.roles.get(role.lower(), ())] for role in rules.roles}
        action, phrases = bound.pop(rules.verb_role), {}
        for role, words in bound.items():
            if nouns := [word for word in words if word in self._adjectives]:
                adjectives = [word for word in words if word not in (nouns[0], DEF)]
                phrases[role] = Phrase(nouns[0], next(iter(adjectives), None), DEF in words)
        preposition = next((word for word in action if word in rules.prepositions), None)
        for name, entry in rules.verbs.items():
            if entry.roles.keys() == phrases.keys():
                for verb in (word for word in entry.words if word in action or word in rules.light_verbs):
                    for construction in entry.constructions:
                        clause = Clause(name, verb, construction, phrases, preposition)
                        spatial = PREPOSITION in rules.constructions[construction].form
                        if spatial == bool(preposition) and _meaning(self.message(clause)) == meaning:
                            yield clause

    def realise(self, message: Message | str) -> Item:
        """The sentence that the grammar gives to a message."""
        message = Message.parse(message) if isinstance(message, str) else message
        self.vocabulary.check(Item(message, ()))
        for clause in self.readings(message):
            return self.express(clause)
        raise InputError(f"{self.source} has no sentence for the message {message}")

    def paraphrases(self, message: Message) -> set[str]:
        """Every sentence that says this message, whichever of its event features is made prominent."""
        return {
            self.express(replace(clause, construction=construction, preposition=preposition)).sentence
            for clause in self.readings(message)
            for construction in self.rules.verbs[clause.entry].constructions
            for preposition in ([clause.preposition] if clause.preposition else self.rules.prepositions or [None])
        }

    def count(self, *, alternations: bool = False, modifiers: bool = True) -> int:
        """The exact number of messages that the grammar can draw.

        With `alternations`, each form of a message counts. Without `modifiers`, messages that differ only in
        adjectives and definiteness count once.
        """
        rules, total = self.rules, 0
        articles = 2 if rules.determiners and 0 < rules.determiners.definite_rate < 1 else 1
        ways = {}
        for noun, adjectives in self._adjectives.items():
            plain = rules.adjective_rate < 1 or not adjectives
            ways[noun] = articles * (plain + len(adjectives) * (rules.adjective_rate > 0)) if modifiers else 1
        for name, pools in self._pools(False, {}).items():
            entry = rules.verbs[name]
            spatial = [PREPOSITION in rules.constructions[used].form for used in entry.constructions]
            forms = [len(rules.prepositions) if has_one else 1 for has_one in spatial]
            total += len(entry.words) * castings(pools, ways) * (sum(forms) if alternations else max(forms))
        return total


def _meaning(message: Message) -> tuple[dict[str, set[str]], list[str]]:
    """What a message says, apart from the order of its concepts and the exact levels of its features."""
    order = sorted(message.events, key=lambda feature: (-message.events[feature], feature))
    return {role: set(concepts) for role, concepts in message.roles.items()}, order
