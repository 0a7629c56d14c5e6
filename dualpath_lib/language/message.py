"""What a speaker means (a message), what it should say (an item), and the units that code both."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from dualpath_lib.errors import InputError, expect, unknown
from dualpath_lib.language.notation import END, as_meant, from_kit, levelled, listed, names, split_words

PROMINENCE = 0.8
COMMON = 0.4  # a word that is in this share of a corpus's sentences counts as common
MAX_LEXICON = 5000  # words, and concepts likewise
MAX_ROLES = 100
MAX_EVENTS = 1000


def ranked(features: Iterable[str], prominence: float = PROMINENCE) -> dict[str, float]:
    """Levels for event features listed most prominent first: 1, 0.8, 0.64 and so on."""
    return {feature: float(f"{prominence**rank:.6g}") for rank, feature in enumerate(dict.fromkeys(features))}


def fields(text: str) -> list[tuple[str, str]]:
    """Split `NAME=VALUE NAME=VALUE`, with spaces or semicolons between the pairs."""
    spaced = " ".join(expect(text, str, "a message as text").replace(";", " ").split()).replace(" =", "=")
    before, *parts = re.split(r"(?<!\S)([^\s=]+)=", spaced)
    if before or any("=" in value for value in parts[1::2]):
        raise InputError(f"expected a message such as 'agent=DOG,DEF action=SLEEP', not {text.strip()[:80]!r}")
    return list(zip(parts[::2], map(str.strip, parts[1::2]), strict=True))


@dataclass(frozen=True, slots=True)
class Message:
    """The concepts bound to each role, and the level of each event feature. `Message({})` is no message."""

    roles: Mapping[str, tuple[str, ...]]
    events: Mapping[str, float] = field(default_factory=dict)
    shares: Mapping[tuple[str, str], float] = field(default_factory=dict)  # of a binding's full weight, if not 1

    def __post_init__(self) -> None:
        """Roles are kept in lower case, and concepts and features in capitals. An empty role is dropped."""
        try:
            texts = {role.lower(): c if isinstance(c, str) else " ".join(c) for role, c in self.roles.items()}
            events = {name.upper(): level + 0 for name, level in self.events.items()}  # `+ 0` needs a number
            shares = {(role.lower(), name.upper()): float(share) for (role, name), share in self.shares.items()}
        except (AttributeError, TypeError, ValueError):
            raise InputError(f"expected Message({{'agent': 'DOG'}}, {{'CAUSE': 1}}), not {self!r:.120}") from None
        roles = {role: tuple(bound) for role, text in texts.items() if (bound := levelled(text, True))}
        for role, text in texts.items():
            if ":" in text or "=" in text:
                shares |= {(role, concept): share for concept, share in levelled(text, True).items() if share != 1}
        if not all(map(math.isfinite, [*events.values(), *shares.values()])):
            raise InputError(f"expected a finite number for each level and share, not {events | shares!r:.120}")
        shares = {pair: share for pair, share in shares.items() if share != 1 and pair[1] in roles.get(pair[0], ())}
        object.__setattr__(self, "roles", roles)
        object.__setattr__(self, "events", events)
        object.__setattr__(self, "shares", shares)

    @classmethod
    def exact(cls, roles: Mapping[str, tuple[str, ...]], events: Mapping[str, float]) -> "Message":
        """A message whose names are taken as they are. Nothing is checked or copied, so this is quick."""
        message = object.__new__(cls)
        object.__setattr__(message, "roles", roles)
        object.__setattr__(message, "events", events)
        object.__setattr__(message, "shares", {})
        return message

    @classmethod
    def parse(cls, text: str) -> "Message":
        """Read a message such as `agent=DOG,DEF action=CHASE patient=CAT events=CAUSE,AFFECTED:0.8`.

        `E=CAUSE,AFFECTED` is short for the same events: it gives levels by order.
        """
        pairs = fields(text)
        for i, (name, value) in enumerate(pairs):
            if name == "E" and not re.search(r":|(^|[ ,])-\d", value):
                pairs[i] = name, listed(ranked(names(value)))
        return cls.from_fields(pairs)

    @classmethod
    def from_fields(cls, pairs: Iterable[tuple[str, str]], words: Sequence[str] = ()) -> "Message":
        """Build a message from (name, value) pairs. Those from a file come with their sentence's `words`."""
        roles: dict[str, tuple[str, ...]] = {}
        events: dict[str, float] = {}
        for name, value in pairs:
            clause = re.fullmatch(r"(\d*)E|(?i:events|event-sem)", name)
            value = from_kit(value, full=10 if clause else 6)
            value = as_meant(value, words) if words else value
            if clause:
                prefix = f"{clause[1]}-" if clause[1] else ""
                events |= {prefix + feature: level for feature, level in levelled(value).items()}
            elif name.lower() == "target-lang":
                events |= {f"LANG-{language}": 1.0 for language in names(value)}
            else:
                roles[name.lower()] = (*roles.get(name.lower(), ()), value)
        return cls(roles, events)

    @property
    def bindings(self) -> list[tuple[str, str]]:
        """Every (role, concept) pair."""
        return [(role, concept) for role, bound in self.roles.items() for concept in bound]

    def role_text(self, role: str) -> str:
        return listed({concept: self.shares.get((role, concept), 1) for concept in self.roles.get(role, ())}, ",")

    def __bool__(self) -> bool:
        return bool(self.roles or self.events)

    def __str__(self) -> str:
        roles = [f"{role}={self.role_text(role)}" for role in self.roles]
        return " ".join(roles + [f"events={listed(self.events, ',')}"] * bool(self.events))


def as_message(given: Message | str) -> Message:
    wanted = "a Message, such as an item's `message`, or its text"
    return Message.parse(given) if isinstance(given, str) else expect(given, Message, wanted)


def spell(words: Sequence[str]) -> str:
    """Words as a sentence, up to the two end markers, which are written as one."""
    sentence, ended, _ = f" {' '.join(words)} ".partition(" . . ")
    return f"{sentence} {END}".strip() if ended else sentence.strip()


@dataclass(frozen=True, slots=True)
class Item:
    """A message with its target words, which close with two end markers, and any columns of the user's."""

    message: Message
    words: tuple[str, ...]
    extras: Mapping[str, str] = field(default_factory=dict)
    place: str = field(default="", compare=False)  # the file and line, for error messages

    def __post_init__(self) -> None:
        """The words may be given as text, and without the end markers."""
        expect(self.message, Message, "a Message, such as Message.parse('agent=DOG action=SLEEP')")
        expect(self.extras, (dict, Mapping), "extra columns such as {'condition': 'active'}")
        try:
            words = tuple(split_words(self.words) if isinstance(self.words, str) else self.words)
            "".join(words)  # the quickest check that every word is text
        except TypeError:
            raise InputError(f"expected a sentence as text, or a list of words, not {self.words!r:.120}") from None
        while words and words[-2:] != (END, END):
            words += (END,)
        object.__setattr__(self, "words", words)

    @property
    def sentence(self) -> str:
        return spell(self.words)


@dataclass(frozen=True)
class Vocabulary:
    """The names of a network's units, in order. `slots` are Prod-SRN's (role, concept) units."""

    words: tuple[str, ...]
    concepts: tuple[str, ...]
    roles: tuple[str, ...]
    events: tuple[str, ...]
    banks: Mapping[str, Sequence[str]] | None = None  # the concepts each role can take; None means all
    common: int = 1  # the first this many words are the end marker and the determiners, or a corpus's like of them

    def __post_init__(self) -> None:
        limits = {"word": MAX_LEXICON, "concept": MAX_LEXICON, "role": MAX_ROLES, "event feature": MAX_EVENTS}
        for kind, limit in limits.items():
            if len(self.index[kind]) > limit:
                raise InputError(f"{len(self.index[kind]):,} different {kind}s are more than the limit of {limit:,}")

    @classmethod
    def of(cls, items: Sequence[Item]) -> "Vocabulary":
        """Every word, concept, role and event feature in a corpus."""
        bindings = {binding for item in items for binding in item.message.bindings}
        sentences = Counter(word for item in items for word in set(item.words))
        common = {word for word, count in sentences.items() if count >= COMMON * len(items)}
        return cls(
            words=tuple(sorted(sentences, key=lambda word: (word != END, word not in common, word))),
            common=min(len(common), len(sentences) - 1),
            concepts=tuple(sorted({concept for _, concept in bindings})),
            roles=tuple(sorted({role for role, _ in bindings})),
            events=tuple(sorted({feature for item in items for feature in item.message.events})),
        )

    @cached_property
    def index(self) -> dict[str, dict[str, int]]:
        """Unit numbers, by kind of unit and then by name."""
        kinds = {"word": self.words, "concept": self.concepts, "role": self.roles, "event feature": self.events}
        return {kind: {name: i for i, name in enumerate(units)} for kind, units in kinds.items()}

    @cached_property
    def slots(self) -> dict[tuple[str, str], int]:
        banks = self.banks or dict.fromkeys(self.roles, self.concepts)
        return {slot: i for i, slot in enumerate((role, concept) for role in banks for concept in banks[role])}

    def check(self, item: Item) -> None:
        """Refuse an item that uses a name for which the network has no unit."""
        roles, concepts = item.message.roles, [concept for _, concept in item.message.bindings]
        used = {"role": roles, "concept": concepts, "event feature": item.message.events, "word": item.words}
        for kind, given in used.items():
            for name in given:
                if name not in self.index[kind]:
                    cause = unknown(kind, name, self.index[kind])
                    raise InputError(f"{item.place}: {cause}" if item.place else cause)
