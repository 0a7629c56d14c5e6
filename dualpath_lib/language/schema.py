"""The keys of a grammar file, and how one is read."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from dualpath_lib.errors import InputError, expect, unknown
from dualpath_lib.files import Document, Keys
from dualpath_lib.language.message import PROMINENCE
from dualpath_lib.language.tables import OTHERWISE, Table, read_sequence, read_table, read_words, slot, unique

SHIPPED = {path.stem: path for path in sorted((Path(__file__).parent / "grammars").glob("*.yaml"))}
MAX_ARGUMENTS = 6  # noun phrases in one construction
ANY, DEF = "any", "DEF"
VERB, PREPOSITION, CLAUSE = "verb", "preposition", "clause"  # the slots of a clause, besides its roles
DETERMINER, ADJECTIVE, NOUN = "determiner", "adjective", "noun"  # the slots of a phrase
# Version 1 of the run folder spells out all of these keys, which a person hardly would.
SPELT_OUT = {"verb_role", "prominence", "adjective_rate", "prepositions", "function_words", "light_verbs", "withheld"}


def _name(value: str) -> str:
    if len(value.split()) > 1 or set(value) & set(",:;="):
        raise ValueError("expected one name, without spaces or any of , : ; =")
    return value


def _shares(value: Any) -> Any:
    return value if isinstance(value, dict) else {" ".join(read_words(value)): 1}


def _determiner(value: Any) -> Any:
    if not isinstance(value, dict) and len(" ".join(read_sequence(value)).replace("/", " ").split()) > 1:
        raise ValueError(
            "are these alternatives, or said together? Choose by a category of nouns, as in "
            "{masculine: el, feminine: la}, or write {otherwise: de la} to say them all"
        )
    return value


Words = Annotated[tuple[str, ...], BeforeValidator(read_words)]
Form = Annotated[Table, BeforeValidator(read_table)]
Name = Annotated[str, AfterValidator(_name)]
Rate = Annotated[float, Field(ge=0, le=1)]
Weight = Annotated[float, Field(gt=0, le=1e9)]
Features = Annotated[dict[Name, dict[Name, Annotated[float, Field(ge=0, le=1e9)]]], Field(max_length=8)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Adjectives(Section):
    words: Words
    nouns: Words = (ANY,)


class Determiners(Section):
    definite: Annotated[Form, BeforeValidator(_determiner)] = {OTHERWISE: ()}
    indefinite: Annotated[Form, BeforeValidator(_determiner)] = {OTHERWISE: ()}
    bare: Words = ()  # nouns that take no determiner when indefinite
    definite_rate: Rate = 0.5


class GoesFirst(Section):
    nouns: Words
    rate: Rate


class Construction(Section):
    form: Form
    events: Form = {OTHERWISE: ()}


class Verbs(Section):
    words: Words = Field(min_length=1)
    roles: dict[str, Annotated[dict[str, Weight], BeforeValidator(_shares)]] = Field(max_length=MAX_ARGUMENTS)
    constructions: dict[str, Weight] = Field(min_length=1)
    clause: dict[str, Weight] = {}  # the groups of verbs that can head a clause inside theirs
    feature: Name = ""
    word_class: str = "verb"
    weight: Weight = 1


class Rules(Section):
    """Everything that a grammar file says."""

    roles: Annotated[tuple[Name, ...], BeforeValidator(read_sequence)]
    verb_role: str = "action"
    events: Annotated[tuple[Name, ...], BeforeValidator(read_sequence)] = ()
    prominence: Rate = PROMINENCE
    event_level: float = Field(1, gt=0, le=100)
    clause_features: Features = {}
    phrase_features: Features = {}
    unmarked: Words = ()  # values of features that the message leaves out
    depth: int = Field(1, ge=1, le=3)
    nouns: dict[str, Words] = Field(min_length=1)
    frequencies: dict[str, Weight] = {}
    adjectives: dict[str, Adjectives] = {}
    adjective_rate: Rate = 0.25
    determiners: Determiners | None = None
    phrase: Form = {OTHERWISE: ("<determiner>", "<adjective>", "<noun>")}
    prepositions: Words = ()
    function_words: dict[str, Words] = {}
    light_verbs: Words = ()
    goes_first: GoesFirst | None = None
    withheld: dict[str, Words] = {}
    words: dict[str, Form] = {}
    tables: dict[Name, Form] = Field({}, max_length=100)
    constructions: dict[str, Construction]
    verbs: dict[str, Verbs] = Field(min_length=1)

    @cached_property
    def all_nouns(self) -> tuple[str, ...]:
        return unique(self.nouns.values())

    @cached_property
    def lexicon(self) -> dict[str, tuple[str, ...]]:
        """The words that can fill each slot."""
        adjectives = unique(group.words for group in self.adjectives.values())
        verbs = unique(entry.words for entry in self.verbs.values())
        return {NOUN: self.all_nouns, ADJECTIVE: adjectives, VERB: verbs, PREPOSITION: self.prepositions}

    @cached_property
    def forms(self) -> dict[Keys, Table]:
        """Every table of words, by its place in the file."""
        forms: dict[Keys, Table] = {("phrase",): self.phrase}
        forms |= {("constructions", name, "form"): each.form for name, each in self.constructions.items()}
        forms |= {("tables", name): table for name, table in self.tables.items()}
        for word, table in self.words.items():
            forms["words", word] = table if OTHERWISE in table else table | {OTHERWISE: (word,)}
        if self.determiners:
            forms["determiners", "indefinite"] = self.determiners.indefinite
            forms["determiners", "definite"] = self.determiners.definite
        return forms

    @cached_property
    def said(self) -> dict[str, tuple[str, ...]]:
        """The names of the slots that each construction can have, in order."""
        slots = {name: filter(None, map(slot, self.parts(each.form))) for name, each in self.constructions.items()}
        return {name: tuple(each.name for each in slots[name] if each.name not in self.tables) for name in slots}

    @cached_property
    def layers(self) -> list[list[str]]:
        """The groups of verbs that can head the main clause, the clause inside that, and so on."""
        layers = [list(self.verbs)]
        while inner := unique(self.verbs[name].clause for name in layers[-1]):
            layers.append([name for name in inner if len(layers) < self.depth or not self.verbs[name].clause])
        return layers

    def parts(self, table: Table) -> Iterator[str]:
        """The words and slots of every row, each slot followed by the parts of the table that it names."""
        ahead = [part for parts in table.values() for part in parts]
        while ahead:
            yield (part := ahead.pop(0))
            if named := slot(part):
                ahead[:0] = [part for parts in self.tables.get(named.name, {}).values() for part in parts]

    def nouns_in(self, categories: Iterable[str]) -> tuple[str, ...]:
        """The nouns meant by a list of categories, single nouns or `any`."""
        return unique(self.nouns.get(name, self.all_nouns if name == ANY else (name,)) for name in categories)

    def marked(self, groups: Iterable[Iterable[str]]) -> list[str]:
        """Those of some features' values that a message shows, as it spells them."""
        return [value.upper() for values in groups for value in values if value not in self.unmarked]


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`base` with `changes` laid over it. Within a section, an entry replaces the one of its name."""
    sections = {key for key, value in base.items() if isinstance(value, dict) and key != "phrase"}
    return dict(base) | {
        key: base[key] | value if key in sections and isinstance(value, dict) else value
        for key, value in changes.items()
    }


def read_document(source: str | Path) -> Document:
    """A grammar file, or a shipped grammar by name, with whatever it `extends` filled in."""
    expect(source, str | Path, "a grammar file, or the name of a shipped one")
    if source not in SHIPPED and not Path(source).suffix and not Path(source).exists():
        raise InputError(f"{source}: no such file, and {unknown('grammar', str(source), SHIPPED)}")
    document = Document.read(SHIPPED[source] if isinstance(source, str) and source in SHIPPED else Path(source))
    if document.data.keys() >= SPELT_OUT and isinstance(determiners := document.data.get("determiners"), dict):
        for key in ("definite", "indefinite"):  # in a stored grammar, a list is words that are said together
            if isinstance(determiners.get(key), list):
                determiners[key] = {OTHERWISE: determiners[key]}
    if base := document.data.pop("extends", None):
        if str(base) not in SHIPPED:
            raise document.error(("extends",), unknown("shipped grammar", str(base), SHIPPED))
        document.data = merged(read_document(base).data, document.data)
    return document
