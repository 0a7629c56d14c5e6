"""A grammar: it draws messages, puts them into words, and counts them."""

from collections.abc import Iterator, Mapping
from itertools import count, islice
from numbers import Integral
from pathlib import Path
from typing import Any

import yaml

from dualpath_lib.errors import InputError, at, expect, within
from dualpath_lib.files import Document
from dualpath_lib.language import schema
from dualpath_lib.language.checks import Checks
from dualpath_lib.language.clause import Choices, Clause, checked
from dualpath_lib.language.corpus import MAX_SENTENCES
from dualpath_lib.language.dice import Dice
from dualpath_lib.language.drawing import Urn
from dualpath_lib.language.meaning import Meaning, vocabulary
from dualpath_lib.language.message import Item, Message, as_message
from dualpath_lib.language.notation import END, MAX_SENTENCE
from dualpath_lib.language.wording import Token, Wording

ENDING = [Token(END, "end")] * 2


class Grammar:
    """A language, read from a YAML file or by the name of a shipped one.

    Keywords replace keys of the file: `Grammar("english", adjective_rate=0.1)`.
    """

    def __init__(self, source: str | Path = "english", **changes: Any) -> None:
        read = schema.read_document(source)
        document = Document(schema.merged(read.data, changes), source)
        document.lines = read.lines
        self.rules = rules = Checks(document).rules
        self.source = source
        with at(source):
            self.vocabulary = vocabulary(rules)
        self._wording = Wording(rules, document)
        self._meaning = Meaning(self._wording)
        name, longest = max(self._wording.longest().items(), key=lambda pair: pair[1])
        if longest > MAX_SENTENCE:
            raise document.error(("constructions", name), f"its sentences can pass the limit of {MAX_SENTENCE} words")
        self.longest = longest + len(ENDING)  # positions
        for training, cause in ((False, ""), (True, " once the withheld nouns are left out")):
            usable = Urn(rules, training, {}).groups
            for name in sorted(rules.verbs.keys() - usable, key=lambda name: (bool(rules.verbs[name].clause), name)):
                inner = ", or no way to end its `clause`" * bool(rules.verbs[name].clause)
                raise document.error(("verbs", name, "roles"), f"too few nouns to give each role its own{cause}{inner}")

    def yaml(self) -> str:
        """The whole grammar as the text of one file, which reads back to the same rules."""
        rules = self.rules.model_dump(mode="json", exclude_none=True)
        return yaml.safe_dump(rules, sort_keys=False, allow_unicode=True, default_flow_style=None)

    def sample(
        self, size: int, *, seed: int | str, training: bool = False, require: Choices | None = None
    ) -> list[Item]:
        """Draw `size` items. For `training`, the grammar's withheld nouns stay out of their roles.

        `require` fixes choices, as in `{"construction": "passive", "tense": "past", "agent.number": "plural"}`.
        """
        size = within("the number of sentences", size, 1, MAX_SENTENCES, whole=True)
        return list(map(self._item, islice(self.clauses(seed=seed, training=training, require=require), size)))

    def clauses(
        self, *, seed: int | str, training: bool = False, require: Choices | None = None, entry: str = ""
    ) -> Iterator[Clause]:
        """Draw clauses without end, as `sample` does. `entry` fixes the group of verbs."""
        expect(seed, Integral | str, "a whole number or text as the seed")
        expect(require or {}, Mapping, "a dict for `require`, such as {'verb': 'give'}")
        with at(self.source):
            urn, dice = Urn(self.rules, training, require or {}), Dice(seed)
        groups = {name: weight for name, weight in urn.groups.items() if entry in ("", name)}
        if not groups:
            raise InputError(f"{self.source}: no verb can take {require or entry}")
        return (urn.draw(dice, groups) for _ in count())

    def tokens(self, clause: Clause) -> list[Token]:
        """The words of a clause, each with its class and the role that it speaks of."""
        return self._wording.tokens(checked(self.rules, clause)) + ENDING

    def express(self, clause: Clause) -> Item:
        """A clause as an item, whose extras name its construction, its verb and its features."""
        return self._item(checked(self.rules, clause))

    def _item(self, clause: Clause) -> Item:
        words = tuple([token.word for token in self._wording.tokens(clause) + ENDING])
        extras = {"construction": clause.construction, "verb": clause.verb, **clause.features}
        return Item(Message.exact(*self._meaning.content(clause)), words, extras)

    def readings(self, message: Message | str) -> Iterator[Clause]:
        """The clauses that have this message. Any noun may fill a role here, and take any adjective."""
        return self._meaning.readings(as_message(message))

    def realise(self, message: Message | str) -> Item:
        """The sentence that the grammar gives to a message. If several fit, it is the first in the grammar's order."""
        self.vocabulary.check(Item(as_message(message), ()))
        for clause in self.readings(message):
            return self.express(clause)
        raise InputError(f"{self.source} has no sentence for the message {message}")

    def forms(self, message: Message | str) -> dict[str, str]:
        """Every sentence that says this message, whichever feature is made prominent, with its construction."""
        forms: dict[str, str] = {}
        exact = {(clause.entry, clause.verb) for clause in self.readings(message)}
        loose = self._meaning.readings(as_message(message), prominence=False)
        readings = [clause for clause in loose if not exact or (clause.entry, clause.verb) in exact]
        for clause in (variant for reading in readings for variant in self._meaning.variants(reading)):
            words = [token.word for token in self._wording.tokens(clause)]
            forms.setdefault(" ".join([*words, END]), clause.construction)
        return forms

    def paraphrases(self, message: Message | str) -> set[str]:
        """The sentences of `forms`."""
        return set(self.forms(message))

    def count(self, *, alternations: bool = False, modifiers: bool = True) -> int:
        """The exact number of messages that the grammar can draw, whichever of their features is made prominent.

        With `alternations`, each construction of a message counts. Without `modifiers`, messages that differ only in
        adjectives, definiteness and the features of phrases count once.
        """
        return sum(Urn(self.rules, False, {}).counts(alternations, modifiers).values())
