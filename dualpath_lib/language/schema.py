"""The grammar file: its keys, and the checks that its parts agree with each other."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from dualpath_lib.errors import InputError, unknown
from dualpath_lib.files import Document, Keys
from dualpath_lib.language.message import END, MAX_SENTENCE, PROMINENCE

SHIPPED = {path.stem: path for path in sorted((Path(__file__).parent / "grammars").glob("*.yaml"))}
MAX_ARGUMENTS = 6  # noun phrases in one construction
ANY, DEF = "any", "DEF"
VERB, PREPOSITION, FEATURE = "<verb>", "<preposition>", "<feature>"
DETERMINER, ADJECTIVE, NOUN = "<determiner>", "<adjective>", "<noun>"


def _split(value: Any) -> Any:
    parts = [value] if isinstance(value, str) else value
    if isinstance(parts, list | tuple) and all(isinstance(part, str) for part in parts):
        return " ".join(parts).replace(",", " ").split()
    raise ValueError("expected words separated by spaces, or a list of words")


def _name(value: str) -> str:
    if len(value.split()) > 1 or set(value) & set(",:;="):
        raise ValueError("expected one name, without spaces or any of , : ; =")
    return value


Sequence = Annotated[tuple[str, ...], BeforeValidator(_split)]
Words = Annotated[Sequence, AfterValidator(lambda words: tuple(dict.fromkeys(words)))]
Name = Annotated[str, AfterValidator(_name)]
Rate = Annotated[float, Field(ge=0, le=1)]
Weight = Annotated[float, Field(gt=0, le=1e9)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Adjectives(Section):
    words: Words
    nouns: Words = (ANY,)


class Determiners(Section):
    definite: Words = ()
    indefinite: Words = ()
    bare: Words = ()  # nouns that take no determiner when indefinite
    definite_rate: Rate = 0.5


class GoesFirst(Section):
    nouns: Words
    rate: Rate


class Construction(Section):
    form: Sequence
    events: Words = ()

    @cached_property
    def arguments(self) -> tuple[str, ...]:
        """The roles of its noun phrases, in the order in which they are said."""
        return tuple(part[1:-1] for part in self.form if is_slot(part) and part not in (VERB, PREPOSITION))


class Verbs(Section):
    words: Words = Field(min_length=1)
    roles: dict[str, Words] = Field(max_length=MAX_ARGUMENTS)
    constructions: dict[str, Weight] = Field(min_length=1)
    feature: Name = ""
    word_class: str = "verb"
    weight: Weight = 1


class Rules(Section):
    """Everything that a grammar file says."""

    roles: Annotated[tuple[Name, ...], BeforeValidator(_split)]
    verb_role: str = "action"
    events: Annotated[tuple[Name, ...], BeforeValidator(_split)] = ()
    prominence: Rate = PROMINENCE
    nouns: dict[str, Words] = Field(min_length=1)
    adjectives: dict[str, Adjectives] = {}
    adjective_rate: Rate = 0.25
    determiners: Determiners | None = None
    phrase: Sequence = (DETERMINER, ADJECTIVE, NOUN)
    prepositions: Words = ()
    function_words: dict[str, Words] = {}
    light_verbs: Words = ()
    goes_first: GoesFirst | None = None
    withheld: dict[str, Words] = {}
    constructions: dict[str, Construction]
    verbs: dict[str, Verbs] = Field(min_length=1)

    @cached_property
    def all_nouns(self) -> tuple[str, ...]:
        return unique(self.nouns.values())

    def nouns_in(self, categories: Iterable[str]) -> tuple[str, ...]:
        """The nouns meant by a list of categories, single nouns or `any`."""
        return unique(self.nouns.get(name, self.all_nouns if name == ANY else (name,)) for name in categories)

    def longest(self, construction: Construction) -> int:
        """The most words that a sentence in this construction can have."""
        articles = (self.determiners.definite, self.determiners.indefinite) if self.determiners else ((),)
        slots = {DETERMINER: max(map(len, articles)), ADJECTIVE: bool(self.adjectives)}
        phrase = sum(slots.get(part, 1) for part in self.phrase)
        return len(construction.form) + len(construction.arguments) * (phrase - 1)


def is_slot(part: str) -> bool:
    return part.startswith("<") and part.endswith(">")


def unique(groups: Iterable[Iterable[str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for group in groups for name in group))


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`base` with `changes` laid over it. Within a section, an entry replaces the one of its name."""
    return dict(base) | {
        key: base[key] | value if isinstance(value, dict) and isinstance(base.get(key), dict) else value
        for key, value in changes.items()
    }


def read_document(source: str | Path) -> Document:
    """A grammar file, or a shipped grammar by name, with whatever it `extends` filled in."""
    if source not in SHIPPED and not Path(source).suffix and not Path(source).exists():
        raise InputError(f"{source}: no such file, and {unknown('grammar', str(source), SHIPPED)}")
    document = Document.read(SHIPPED[source] if isinstance(source, str) and source in SHIPPED else Path(source))
    if base := document.data.pop("extends", None):
        if str(base) not in SHIPPED:
            raise document.error(("extends",), unknown("shipped grammar", str(base), SHIPPED))
        document.data = merged(read_document(base).data, document.data)
    return document


def checked(document: Document) -> Rules:
    """The rules in `document`, once every name that they use is known to be defined."""
    rules = document.validate(Rules)

    def require(keys: Keys, kind: str, given: Iterable[str], known: Collection[str]) -> None:
        for name in given:
            if name not in known:
                raise document.error(keys, unknown(kind, name, known))

    def insist(keys: Keys, holds: object, cause: str) -> None:
        if not holds:
            raise document.error(keys, cause)

    for key, fold in (("roles", str.lower), ("events", str.upper)):
        given = getattr(rules, key)
        insist((key,), len(set(map(fold, given))) == len(given), "a name is given twice")
    reserved = {"verb", "preposition", "events", "event-sem", "target-lang"} & {role.lower() for role in rules.roles}
    insist(("roles",), not reserved, f"{min(reserved, default='')!r} is reserved; call the role something else")
    cause = f"the verb needs a role: add {rules.verb_role!r} to `roles`, or name one of them as `verb_role`"
    insist(("roles",), rules.verb_role in rules.roles, cause)
    arguments = [role for role in rules.roles if role != rules.verb_role]
    categories = dict.fromkeys([*rules.nouns, *rules.all_nouns, ANY])

    require(("phrase",), "slot", filter(is_slot, rules.phrase), [DETERMINER, ADJECTIVE, NOUN])
    for slot, needed in {NOUN: True, ADJECTIVE: rules.adjectives, DETERMINER: rules.determiners}.items():
        insist(("phrase",), slot in rules.phrase or not needed, f"the phrase has no {slot}")
    for name, group in rules.adjectives.items():
        require(("adjectives", name, "nouns"), "category", group.nouns, categories)
    if rules.determiners:
        require(("determiners", "bare"), "category", rules.determiners.bare, categories)
    if rules.goes_first:
        require(("goes_first", "nouns"), "category", rules.goes_first.nouns, categories)
    for role, nouns in rules.withheld.items():
        require(("withheld", role), "role", [role], arguments)
        require(("withheld", role), "category", nouns, categories)
    require(("light_verbs",), "verb", rules.light_verbs, set(unique(entry.words for entry in rules.verbs.values())))

    for name, construction in rules.constructions.items():
        form, keys = construction.form, ("constructions", name, "form")
        require(keys, "slot", filter(is_slot, form), [VERB, PREPOSITION, *(f"<{role}>" for role in arguments)])
        insist(keys, VERB in form, f"the form has no {VERB}")
        insist(keys, PREPOSITION not in form or rules.prepositions, "the grammar lists no prepositions")
        insist(keys, END not in form, "leave out the end marker, which is added to every sentence")
        insist(
            keys,
            rules.longest(construction) <= MAX_SENTENCE,
            f"its sentences can pass the limit of {MAX_SENTENCE} words",
        )
        require(("constructions", name, "events"), "event feature", construction.events, [*rules.events, FEATURE])

    for name, entry in rules.verbs.items():
        require(("verbs", name, "feature"), "event feature", filter(None, [entry.feature]), rules.events)
        for role, nouns in entry.roles.items():
            require(("verbs", name, "roles", role), "role", [role], arguments)
            require(("verbs", name, "roles", role), "category", nouns, categories)
        for used in entry.constructions:
            where = ("verbs", name, "constructions", used)
            require(where, "construction", [used], rules.constructions)
            said = rules.constructions[used].arguments
            cause = f"it says {', '.join(said) or 'no role'}, but these verbs have {', '.join(entry.roles) or 'none'}"
            insist(where, set(said) == set(entry.roles), cause)
            insist(where, entry.feature or FEATURE not in rules.constructions[used].events, "it needs a `feature`")

    concepts = {DEF: "definiteness"} if rules.determiners else {}
    for key, groups in {
        "nouns": rules.nouns.values(),
        "adjectives": [group.words for group in rules.adjectives.values()],
        "verbs": [entry.words for entry in rules.verbs.values()],
        "prepositions": [rules.prepositions],
    }.items():
        for word in unique(groups):
            other = concepts.setdefault(word.upper(), word)
            insist((key,), word != END, f"{END!r} is the end marker and cannot be a word")
            insist((key,), other == word, f"{word!r} and {other!r} would share the concept {word.upper()}")
    return rules
