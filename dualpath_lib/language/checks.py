"""The checks that the parts of a grammar agree with each other."""

import re
from collections.abc import Collection, Iterable
from itertools import islice

from dualpath_lib.errors import unknown
from dualpath_lib.files import Document, Keys
from dualpath_lib.language.clause import unit
from dualpath_lib.language.message import END
from dualpath_lib.language.schema import ADJECTIVE, ANY, CLAUSE, DEF, DETERMINER, NOUN, PREPOSITION, VERB, Rules
from dualpath_lib.language.tables import FEATURE, Table, conditions, slot, unique

MAX_PARTS = 2000  # of a form, with all the rows of its tables written out
MAX_FREE = 16  # combinations of a clause's features that its message cannot tell apart


class Checks:
    """Reads `rules` from a document, and refuses the first fault with its place."""

    def __init__(self, document: Document) -> None:
        self.error = document.error
        self.rules = rules = document.validate(Rules)
        self.arguments = [role for role in rules.roles if role != rules.verb_role]
        self.categories = dict.fromkeys([*rules.nouns, *rules.all_nouns, ANY])
        self.of_phrase = {*rules.nouns, *rules.all_nouns, *unique(rules.phrase_features.values())}
        self.of_clause = {*rules.lexicon[VERB], *unique(rules.clause_features.values())}
        for check in (self.names, self.lexicon, self.features, self.tables, self.rows, self.constructions, self.verbs):
            check()

    def known(self, keys: Keys, kind: str, given: Iterable[str], known: Collection[str]) -> None:
        for name in given:
            if name not in known:
                raise self.error(keys, unknown(kind, name, known))

    def insist(self, keys: Keys, holds: object, cause: str) -> None:
        if not holds:
            raise self.error(keys, cause)

    def names(self) -> None:
        rules, nested = self.rules, any(entry.clause for entry in self.rules.verbs.values())
        for key, given in (("roles", rules.roles), ("events", rules.events)):
            units = [unit(name, level).lower() for name in given for level in range(rules.depth + 1 if nested else 1)]
            self.insist((key,), len(set(units)) == len(units), "a name is given twice, or is that of an inner clause's")
        for role in rules.roles:
            reserved = role.lower() in (VERB, PREPOSITION, "events", "event-sem", "target-lang")
            self.insist(("roles",), not reserved, f"{role!r} is reserved; call the role something else")
        cause = f"the verb needs a role: add {rules.verb_role!r} to `roles`, or name one of them as `verb_role`"
        self.insist(("roles",), rules.verb_role in rules.roles, cause)
        for key, section in (("determiners", "bare"), ("goes_first", "nouns")):
            self.known((key, section), "category", getattr(getattr(rules, key), section, ()), self.categories)
        for name, group in rules.adjectives.items():
            self.known(("adjectives", name, "nouns"), "category", group.nouns, self.categories)
        for role, nouns in rules.withheld.items():
            self.known(("withheld", role), "role", [role], self.arguments)
            self.known(("withheld", role), "category", nouns, self.categories)
        self.known(("frequencies",), "category", unique(map(str.split, rules.frequencies)), self.categories)
        self.known(("light_verbs",), "verb", rules.light_verbs, rules.lexicon[VERB])

    def lexicon(self) -> None:
        rules = self.rules
        self.known(("words",), "word", rules.words, set(unique(rules.lexicon.values())))
        concepts = {DEF: "definiteness"} if rules.determiners else {}
        concepts |= {value: f"the feature {value}" for value in rules.marked(rules.phrase_features.values())}
        for kind, words in rules.lexicon.items():
            for word in words:
                other = concepts.setdefault(word.upper(), word)
                self.insist((f"{kind}s",), word != END, f"{END!r} is the end marker and cannot be a word")
                cause = f"{word!r} and {other!r} would share the concept {word.upper()}"
                self.insist((f"{kind}s",), other == word, cause)

    def features(self) -> None:
        rules, free = self.rules, 1
        names = {*rules.roles, VERB, PREPOSITION, CLAUSE, "construction", "group", "sentence", "events"}
        taken = {name.upper() for name in (*self.categories, *rules.lexicon[VERB], *rules.events, "otherwise")}
        for key in ("clause_features", "phrase_features"):
            for name, values in getattr(rules, key).items():
                self.insist((key, name), name not in names, "this name is taken; call the feature something else")
                self.insist((key, name), any(values.values()), "it needs a value with a weight above 0")
                names.add(name)
                for value in values:
                    self.insist((key, name, value), value.upper() not in taken, "this name is taken; choose another")
                    taken.add(value.upper())
                    bare = key == "clause_features" and value.isdigit() and value not in rules.unmarked
                    self.insist((key, name, value), not bare, f"a number would be read as a level; write {name}{value}")
                unmarked = sum(value in rules.unmarked for value in values)
                free *= max(unmarked, 1)
                self.insist((key, name), unmarked < 2 or key == "clause_features", "only one value may be unmarked")
        values = unique([*rules.clause_features.values(), *rules.phrase_features.values()])
        self.known(("unmarked",), "value", rules.unmarked, values)
        self.insist(("unmarked",), free <= MAX_FREE, f"they combine in more than the limit of {MAX_FREE} ways")

    def tables(self) -> None:
        """Each table has a name of its own, and ends when it is written out."""
        rules = self.rules
        taken = {*rules.roles, *rules.lexicon, CLAUSE, *([DETERMINER] if rules.determiners else [])}
        for name in rules.tables:
            self.insist(("tables", name), name not in taken, "this name is taken; call the table something else")
        cause = f"its tables lead back to themselves, or pass the limit of {MAX_PARTS:,} words and slots"
        for keys, table in rules.forms.items():
            self.insist(keys, len(list(islice(rules.parts(table), MAX_PARTS + 1))) <= MAX_PARTS, cause)

    def rows(self) -> None:
        """Every part of a row is a word or a slot, and every condition and mark means something."""
        rules = self.rules
        parts = {keys: unique(table.values()) for keys, table in rules.forms.items()}
        marks = set(unique(each.marks for each in map(slot, unique(parts.values())) if each)) - set(rules.roles)
        tested = set(unique(conditions(key) for table in rules.forms.values() for key in table))
        facts = self.of_phrase | self.of_clause | marks
        for keys, table in rules.forms.items():
            for part in parts[keys]:
                self.insist(keys, part != END, "leave out the end marker, which is added to every sentence")
                if each := slot(part):
                    self.insist(keys, keys[0] not in ("words", "determiners"), "only words can stand here, not slots")
                    allowed = [*self.arguments, *sorted(tested - self.of_phrase - self.of_clause)]
                    self.known(keys, "mark", sorted(each.marks), allowed)
                elif "<" in part or ">" in part:
                    spaced = " ".join(re.sub(r"(<[^<>]+>)", r" \1 ", part).split())
                    advice = f"suffixes and particles are words, so write {spaced!r}"
                    cause = advice if spaced != part else "a slot has two brackets and no spaces, as in <agent>"
                    raise self.error(keys, f"{part!r} is neither a word nor a slot: {cause}")
            for key in table:
                self.known((*keys, key), "condition", sorted(conditions(key)), facts)
                both = conditions(key) & set(rules.all_nouns) & set(rules.lexicon[VERB])
                self.insist((*keys, key), not both, "this word is both a noun and a verb; use a category")

    def agreement(self, keys: Keys, table: Table, verbs: Iterable[str]) -> None:
        """A table can ask about a noun phrase only if its slot says which."""
        for asked in sorted(set(unique(map(conditions, table))) & self.of_phrase - self.of_clause):
            raise self.error(keys, f"whose {asked!r} is meant? Name a role in the slot that leads here, as <x:agent>")
        for each in filter(None, map(slot, unique(table.values()))):
            if each.marks.isdisjoint(self.arguments):
                leads = [("words", verb) for verb in verbs] if each.name == VERB else [("tables", each.name)]
                for inner in filter(self.rules.forms.__contains__, leads):
                    self.agreement(inner, self.rules.forms[inner], verbs)

    def constructions(self) -> None:
        rules = self.rules
        slots = [each.name for each in map(slot, rules.parts(rules.phrase)) if each]
        self.slots(("phrase",), rules.phrase, [DETERMINER, ADJECTIVE, NOUN], ())
        for name, needed in {NOUN: True, ADJECTIVE: rules.adjectives, DETERMINER: rules.determiners}.items():
            self.insist(("phrase",), name in slots or not needed, f"the phrase has no <{name}>")
        for name, construction in rules.constructions.items():
            keys: Keys = ("constructions", name, "form")
            self.slots(keys, construction.form, [VERB, PREPOSITION, CLAUSE, *self.arguments], self.arguments)
            self.insist(keys, VERB in rules.said[name], "the form has no <verb>")
            self.insist(keys, PREPOSITION not in rules.said[name] or rules.prepositions, "no prepositions are listed")
            plain = [[*parts] for parts in construction.form.values()] == [[*rules.parts(construction.form)]]
            self.insist(keys, plain or not rules.goes_first, "`goes_first` needs forms that use no tables")
            keys = ("constructions", name, "events")
            for key, events in construction.events.items():
                self.known(keys, "condition", sorted(conditions(key)), self.of_clause)
                for event, colon, level in (part.partition(":") for part in events):
                    self.known(keys, "event feature", [event], [*rules.events, FEATURE])
                    valid = not colon or (re.fullmatch(r"[01]?\.?\d+", level) and 0 < float(level) <= 1)
                    self.insist(keys, valid, f"the level of {event} must be above 0 and at most 1, as in {event}:0.5")

    def slots(self, keys: Keys, table: Table, names: list[str], roles: Collection[str]) -> None:
        for each in filter(None, map(slot, self.rules.parts(table))):
            self.known(keys, "slot", [f"<{each.name}>"], [f"<{name}>" for name in (*names, *self.rules.tables)])
            most = 1 if roles and each.name in (VERB, *self.rules.tables) else 0
            cause = f"<{each.name}> names too many roles: only a clause's verb or table can agree, and with one role"
            self.insist(keys, len(each.marks.intersection(self.arguments)) <= most, cause)

    def verbs(self) -> None:
        rules = self.rules
        for name, entry in rules.verbs.items():
            self.known(("verbs", name, "feature"), "event feature", filter(None, [entry.feature]), rules.events)
            self.known(("verbs", name, "clause"), "group of verbs", entry.clause, rules.verbs)
            self.insist(("roles",), not entry.clause or CLAUSE not in rules.roles, "'clause' cannot also be a role")
            for role, shares in entry.roles.items():
                keys: Keys = ("verbs", name, "roles", role)
                self.known(keys, "role", [role], self.arguments)
                self.known(keys, "category", unique(map(str.split, shares)), self.categories)
                taken: set[str] = set()
                for key in shares:
                    nouns = set(rules.nouns_in(key.split()))
                    self.insist(keys, not taken or nouns - taken, f"no noun is left for {key!r}; put it earlier")
                    taken |= nouns
            has = [*entry.roles, *[CLAUSE] * bool(entry.clause)]
            for used in entry.constructions:
                keys = ("verbs", name, "constructions", used)
                self.known(keys, "construction", [used], rules.constructions)
                form, events = rules.constructions[used].form, unique(rules.constructions[used].events.values())
                said = [each for each in rules.said[used] if each not in (VERB, PREPOSITION)]
                cause = f"it says {', '.join(said) or 'no role'}, but these verbs have {', '.join(has) or 'none'}"
                self.insist(keys, set(said) == set(has), cause)
                marks = unique(each.marks for each in map(slot, rules.parts(form)) if each)
                self.known(keys, "role", filter(self.arguments.__contains__, marks), entry.roles)
                self.insist(keys, entry.feature or FEATURE not in " ".join(events), "it needs a `feature`")
                self.agreement(("constructions", used, "form"), form, entry.words)
