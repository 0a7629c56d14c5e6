"""Corpus files: a spreadsheet's CSV, Chang's `mess:` and `sent:` pairs, and the bilingual port's lines."""

import csv
import io
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from pathlib import Path

from dualpath_lib.errors import InputError, at, expect
from dualpath_lib.files import as_path, csv_text, read_text, write_atomically
from dualpath_lib.language.message import Item, Message, fields
from dualpath_lib.language.notation import EMPTY, END, listed, odd_names, one_sentence, sentence_words
from dualpath_lib.language.spreadsheet import COMMENT_OR_ITEM, Header, header_marks, order_as_cue, read_table

MAX_BYTES = 50_000_000
MAX_SENTENCES = 100_000
MAX_HEADER_LINE = 50  # the header must be among this many non-empty lines
COLUMNS = {"L": "label", "LABEL": "label", "TARGET-LANG": "language"}  # the fields of a message that make columns
INVISIBLE = re.compile("[\x00-\x08\r\x0e-\x1f\ufeff\u200b\u200e\u200f\u2060\xad]")
NOT_PLAIN = re.compile(
    r"=|##|\t|\D[,;|]\S|[,;|][^\s\d]|[.?!][,;]|(?i:\brole[:._]\w|^\W*(mess|sent) ?:)"  # parts of a corpus
    r'|" "|^"x"$|^NA$'  # what R writes around a list of sentences
)


def read_corpus(path: str | Path) -> list[Item]:
    """Read a corpus in any of the three formats. Its content decides which, not its name."""
    return _read(path, plain=False)


def as_items(source: str | Path | Item | Sequence[Item | str], *, plain: bool = False) -> list[Item]:
    """Items from a path, an Item or a sequence of Items. With `plain`, sentences with no message will do too."""
    if isinstance(source, str | Path):
        return _read(source, plain)
    given = [source] if isinstance(source, Item) else expect(source, Sequence, "a path, an Item or a list of Items")
    if not given:
        raise InputError("there are no items")
    given = [Item(Message({}), one_sentence(one)) if plain and isinstance(one, str) else one for one in given]
    return [expect(one, Item, "an Item in the list") for one in given]


def _read(path: str | Path, plain: bool) -> list[Item]:
    lines = io.StringIO(INVISIBLE.sub("", read_text(path, MAX_BYTES))).readlines()
    items = list(islice(_items(lines, path, plain), MAX_SENTENCES + 1))
    if not 0 < len(items) <= MAX_SENTENCES:
        raise InputError(f"{path}: has {f'more than the limit of {MAX_SENTENCES:,}' if items else 'no'} sentences")
    return items


def _items(lines: list[str], path: object, plain: bool) -> Iterable[Item]:
    """The first line that only one format could have decides. Failing that, a `sentence` column makes a table."""
    used = ((i, line) for i, line in enumerate(lines) if line.strip() and not line.lstrip().startswith("#"))
    head = list(islice(used, MAX_HEADER_LINE))
    placed = ((f"{path}, line {i + 1}", re.split(r"\s#(?!#)", line)[0].strip()) for i, line in chain(head, used))
    headers = []
    for i, line in head:
        ours, width, _ = header_marks(line)
        if ours > 1:
            return read_table(lines, path, i, MAX_SENTENCES + 1)
        if ours and (width > 1 or i == head[0][0]):
            headers.append(i)
        elif not headers and re.search(r"^\s*mess ?:|##", line, re.IGNORECASE):
            return _line_items(placed, plain=False)
    if headers:
        return read_table(lines, path, headers[0], MAX_SENTENCES + 1)
    for number, line in enumerate(lines if plain else (), 1):
        if re.fullmatch(r"#\w.*[.?!]", line.strip()):
            raise InputError(f"{path}, line {number}: {COMMENT_OR_ITEM}")
    return _line_items(placed, plain)


def _line_items(lines: Iterator[tuple[str, str]], plain: bool) -> Iterator[Item]:
    for place, line in lines:
        sentence, _, meaning = line.partition("##")
        if mess := re.fullmatch(r"mess ?:(.*)", line, re.IGNORECASE):
            next_place, next_line = next(lines, (place, "the end of the file"))
            if not (sent := re.fullmatch(r"sent ?:(.*)", next_line, re.IGNORECASE)):
                raise InputError(f"{next_place}: expected a `sent:` line, not {next_line[:80]!r}")
            sentence, meaning = sent[1], mess[1]
        elif line.count("##") != 1 and (not plain or NOT_PLAIN.search(line)):
            formats = "a header such as sentence,events,role:NAME, a `mess:` line, or `sentence ## message`"
            raise InputError(f"{place}: expected {formats}{', or a plain sentence' * plain}, not {line[:80]!r}")
        with at(place):
            read = sentence_words if mess or "##" in line else one_sentence
            words = read(re.sub(r'^"([^"]*)"$', r"\1", sentence))
            pairs = [] if meaning.strip().upper() in EMPTY else fields(meaning)
            pairs = [(name.upper(), value) for name, value in pairs]
            message = Message.from_fields((pair for pair in pairs if COLUMNS.get(pair[0]) != "label"), words)
        yield Item(message, words, {COLUMNS[name]: value for name, value in pairs if name in COLUMNS}, place)


def write_corpus(items: Sequence[Item], path: str | Path) -> None:
    """Write a corpus as CSV."""
    write_atomically(as_path(path), corpus_csv(items))


def corpus_csv(items: Sequence[Item], *, drawn: bool = False) -> str:
    """A corpus as CSV text, which `read_corpus` and `read_stored` read back. Items that would change are refused.

    What is `drawn` from a grammar for a run is only for `read_stored`, so it may have any word, such as `niet?`.
    """
    items = as_items(expect(items, list | tuple | Item, "a list of Items"))
    roles = list(dict.fromkeys(role for item in items for role in item.message.roles))
    extras = list(dict.fromkeys(name for item in items for name in item.extras))
    header = ["sentence", "events", *(f"role:{role}" for role in roles), *extras]
    rows = [_cells(item, roles) + [item.extras.get(name, "") for name in extras] for item in items]
    if order_as_cue([(item, row[1]) for item, row in zip(items, rows, strict=True)]):
        for item, row in zip(items, rows, strict=True):
            row[1] = " ".join(f"{name}:{level}" for name, level in item.message.events.items())
    text = csv_text([header, *rows])
    if len(items) > MAX_SENTENCES or len(text.encode()) > MAX_BYTES:
        raise InputError(f"a corpus holds at most {MAX_SENTENCES:,} sentences, in at most {MAX_BYTES:,} bytes")
    with at("cannot write this corpus"):
        if INVISIBLE.search(text) or not unicodedata.is_normalized("NFC", text):
            raise InputError("it holds invisible characters, or accents apart from their letters")
        if drawn:
            return text
        reader = Header([str(title).strip() or "?" for title in header])
        if reader.columns != header or len(reader.roles) > len(roles):
            raise InputError(f"the extra columns {extras} would be read as others; rename them")
        safe: set[tuple[int, str]] = set()  # the cells known to be read back, whatever their sentence
        for item, row in zip(items, rows, strict=True):
            if max(map(len, map(str, row))) >= (limit := csv.field_size_limit()):
                raise InputError(f"{item.place or item.sentence[:80]}: a cell passes the limit of {limit:,} characters")
            cells = list(enumerate(row[1 : 2 + len(roles)]))
            if not safe.issuperset(cells) or sentence_words(row[0]) != item.words:
                back = reader.item(row.copy(), "")
                if (back.message, back.words) != (item.message, item.words):
                    misread = f"{back.sentence} ## {back.message}"
                    raise InputError(f"`{row[0]} ## {item.message}` would be read as `{misread}`")
                safe.update((i, cell) for i, cell in cells if not cell or not odd_names(cell))
    return text


def _cells(item: Item, roles: Sequence[str]) -> list[str]:
    """A row's cells. One that gives shares always holds a comma, so that `read_stored` can tell them from names."""
    message, sentence = item.message, item.sentence
    bound = [" ".join(message.roles.get(role, ())) for role in roles]
    for role, _ in message.shares:
        bound[roles.index(role)] = message.role_text(role) + "," * (len(message.roles[role]) == 1)
    return [f" {sentence}" if sentence[:1] == "#" else sentence, listed(message.events), *bound]


def read_stored(path: str | Path) -> list[Item]:
    """Read a corpus that `corpus_csv` wrote, quickly, and taking every name and word as it stands."""
    reader = csv.reader(io.StringIO(read_text(path, MAX_BYTES)))
    titles = [title.strip() for title in next(reader)]
    roles = [(i, title.removeprefix("role:")) for i, title in enumerate(titles) if title.startswith("role:")]
    extras = [(i, title) for i, title in enumerate(titles) if i > 1 and not title.startswith("role:")]
    concepts = cache(lambda cell: tuple(cell.split()))
    events = cache(lambda cell: {name: float(level or 1) for name, level in re.findall(r"([^ :]+):?(\S*)", cell)})
    items = []
    for row in reader:
        message = Message.exact({role: concepts(row[i]) for i, role in roles if row[i]}, events(row[1]))
        if "," in "".join(row[2 : 2 + len(roles)]):
            message = Message(message.roles, message.events)
        words = (*map(sys.intern, row[0].split()), END)
        columns = {title: sys.intern(row[i].strip()) for i, title in extras}
        items.append(Item(message, words, columns, f"{path}, line {reader.line_num}"))
    return items
