"""Trials: what each network said or expected for each item, as a table to take to a statistics program."""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dualpath_lib.errors import InputError, at, expect
from dualpath_lib.files import as_path, csv_text, write_atomically
from dualpath_lib.language import notation
from dualpath_lib.language.grammar import Grammar
from dualpath_lib.language.message import Item, Message, Vocabulary, spell
from dualpath_lib.networks.production import produce
from dualpath_lib.training import adapting
from dualpath_lib.training.speaker import Speaker

if TYPE_CHECKING:
    import pandas as pd

Speakers = Iterator[tuple[dict[str, Any], Speaker]]  # each with the columns that say who it is


def _forms(item: Item, grammars: Sequence[Grammar], vocabulary: Vocabulary) -> dict[str, str]:
    """The name of each sentence that says an item's message: from its `form:` columns, or its target's grammar."""
    forms: dict[str, str] = {}
    for column, cell in item.extras.items():
        with at(f"{item.place or 'an item'}, {column}"):
            if column.lower().startswith("form_") and any(other.startswith("form:") for other in item.extras):
                raise InputError(f"write form:{column[5:]}, or give the column another name if it is no form")
            for words in notation.sentences(cell) if column.startswith("form:") else ():
                vocabulary.check(Item(Message({}), words))
                if forms.setdefault(spell(words), name := column.removeprefix("form:")) != name:
                    raise InputError(f"the same sentence is also the form {forms[spell(words)]!r}")
    if forms or not grammars:
        return forms
    return max((grammar.forms(item.message) for grammar in grammars), key=lambda known: item.sentence in known)


def spoken(
    speakers: Speakers,
    items: Sequence[Item],
    grammars: Sequence[Grammar],
    seen: Callable[[int], set[str]],
    *,
    primed: bool = False,
    rate: float | None = None,
) -> "pd.DataFrame":
    import pandas as pd

    targets, seen = [item.sentence for item in items], lru_cache(1)(seen)
    tables: list[pd.DataFrame] = []
    for who, speaker in speakers:
        if not tables:  # all the networks of a run have the same units
            sentences = speaker.trials(items) if primed else speaker.open_ended(items)
            forms = [_forms(item, grammars, speaker.vocabulary) for item in items]
        network, settings = speaker.network, speaker.settings
        said = adapting.primed(network, settings, sentences, rate) if primed else produce(network, sentences).said
        produced, met = speaker.spelt(said), seen(who["subject"])
        table = pd.DataFrame({**who, "item": range(1, len(items) + 1), "target": targets, "produced": produced})
        table["correct"] = table["produced"] == table["target"]
        if grammars or any(forms):
            names = pd.Series(list(map(dict.get, forms, produced)), dtype="string")
            table["valid"], table["produced_form"] = table["correct"] | names.notna(), names.fillna("").astype(str)
        table["seen"] = [target in met for target in targets]
        tables.append(table[[bool(item.message) for item in items]])
    if tables[0].empty:
        raise InputError("no item has a message to produce; such sentences can only be heard")
    return _with_extras(pd.concat(tables, ignore_index=True), items)


def heard(speakers: Speakers, items: Sequence[Item], rate: float, distribution: bool) -> "pd.DataFrame":
    import pandas as pd

    tables = []
    for who, speaker in speakers:
        table = speaker.hear(items, rate=rate, distribution=distribution)
        tables.append(pd.concat([pd.DataFrame(who, table.index), table], axis=1))
    return _with_extras(pd.concat(tables, ignore_index=True), items)


def _with_extras(table: "pd.DataFrame", items: Sequence[Item]) -> "pd.DataFrame":
    """Add the corpus's own columns."""
    import pandas as pd

    extras, columns = dict.fromkeys(name for item in items for name in item.extras), {}
    for name in extras:
        column = name
        while column in table or column in columns or (column != name and column in extras):
            column = f"corpus_{column}"  # the user's column is called like one of ours
        columns[column] = [item.extras.get(name, "") for item in items]
    return table.join(pd.DataFrame(columns, range(1, len(items) + 1)), on="item")


def _cells(column: "pd.Series") -> list[object]:
    """A column's values, with None for what is missing, and no more digits than single precision has."""
    values = column.astype(str).astype(float) if column.dtype == "float32" else column
    return values.astype(object).where(column.notna(), None).tolist()


def write_trials(table: "pd.DataFrame | pd.Series", path: str | Path | None = None) -> None:
    """Write a table as CSV to `path`, or to standard output. No word becomes a spreadsheet formula.

    The labels of a grouped table become its first columns.
    """
    import pandas as pd

    frame = pd.DataFrame(expect(table, pd.DataFrame | pd.Series, "a table"))
    if any(name is not None for name in frame.index.names) or (frame.index.inferred_type != "integer" and len(frame)):
        frame = frame.reset_index(allow_duplicates=True)
    titles = [" ".join(map(str, title)).strip() if isinstance(title, tuple) else title for title in frame.columns]
    text = csv_text([titles, *zip(*(_cells(column) for _, column in frame.items()), strict=True)])
    if path is None:
        sys.stdout.write(text)
    else:
        write_atomically(as_path(path), text)
