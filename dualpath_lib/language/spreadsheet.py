"""A corpus as a spreadsheet, as people and their programs save one."""

import csv
import re
from collections.abc import Sequence
from itertools import chain

from dualpath_lib.errors import InputError, unknown
from dualpath_lib.language.message import Item, Message
from dualpath_lib.language.notation import (
    EMPTY,
    LEVELLED,
    as_meant,
    levelled,
    names,
    odd_names,
    one_sentence,
    sentence_words,
)

COMMENT = re.compile(r'"?#(?!\d|N/A)')
COMMENT_OR_ITEM = "this may be a comment or an item; put a space after # for a comment, or take the # away"
PREFIXED = re.compile(r"(role|form) *[:.]+ *(.*)", re.IGNORECASE)
MAIN = {"sentence", "events"}
MESSAGE_PARTS = {"message", "mess", "event", "action", "agent", "patient", "theme", "goal", "recipient"}


def column(title: str) -> str:
    """A column's name in the library's spelling. R, for one, turns `role:agent` into `role.agent`."""
    if match := PREFIXED.fullmatch(title):
        return f"role:{match[2].lower()}" if match[1].lower() == "role" else f"form:{match[2]}"
    return title.lower() if title.lower() in ("sentence", "events", "prime") else title


def header_marks(line: str) -> tuple[int, int, str]:
    """How many of a line's cells are the library's columns (0 with no sentence), of how many, and their separator."""
    separator = max(",;\t|", key=re.sub(r'"[^"]*"', "", line).count)
    kinds = [column(cell.strip().strip("\"'")).partition(":")[0] for cell in line.split(separator)]
    ours = sum(kind in ("sentence", "events", "role", "form", "prime") for kind in kinds)
    return ours if "sentence" in kinds or "form" in kinds else 0, len(kinds), separator


class Header:
    """The columns under one header, which turn a row of cells into an item."""

    def __init__(self, titles: Sequence[str]) -> None:
        self.columns = columns = [column(title) for title in titles]
        self.roles = [(i, name.removeprefix("role:")) for i, name in enumerate(columns) if name.startswith("role:")]
        self.forms = [i for i, name in enumerate(columns) if name.startswith("form:")]
        self.sentence = columns.index("sentence") if "sentence" in columns else min(self.forms, default=0)
        self.extras = [(i, n) for i, n in enumerate(columns) if n not in MAIN and n[:5] != "role:"]
        self.events = columns.index("events") if "events" in columns else None
        self.known: dict[str, tuple[str, ...]] = {}  # the concepts of cells that hold nothing but plain names
        if self.roles and self.events is None:
            raise InputError("the header has no `events` column; add it, even if it stays empty")
        if (dotted := [titles[i] for i in self.forms if ":" not in titles[i]]) and len(dotted) < len(self.forms):
            raise InputError(f"if the column {dotted[0]!r} is a form, call it `form:NAME` too; if not, rename it")
        for title, name in zip(titles, columns, strict=True):
            if name and columns.count(name) + columns.count(f"{name}.1") * (":" in name) > 1:
                raise InputError(f"the column {name!r} is given twice")
            prefix, *rest = re.split(r"[:.]", name.lower(), maxsplit=1)
            if rest and prefix != "role" and unknown("", prefix, ["role"]).endswith("?"):
                raise InputError(unknown("column", title, [f"role:{rest[0]}"]))
            if re.match(r"(?i)role([-_ ]|:$)", name) or (name.lower() in MESSAGE_PARTS and not self.roles):
                raise InputError(f"if the column {title!r} is a role, call it `role:NAME`; if not, rename it")

    def is_comment(self, line: str, separator: str) -> bool:
        """Whether a line that starts with # is a comment. In a whole row, # may be a judgement, or Excel's #REF!."""
        first, *others = map(str.strip, next(csv.reader([line], delimiter=separator)))
        whole = len(others) + 1 == len(self.columns) and (any(others) or first.endswith((".", "?", "!")))
        if whole and others and re.fullmatch(r"#\W*|#[A-Z/0]+[!?]", first):
            return False
        if whole and not self.roles and not re.match(r"#+\s", first):
            raise InputError(COMMENT_OR_ITEM)
        return True

    def item(self, cells: list[str], place: str) -> Item:
        if any(cells[len(self.columns) :]) or any(self.columns[len(cells) :]):
            raise InputError(
                f"{len(cells)} cells under {len(self.columns)} columns; is the row cut short or misquoted?"
            )
        cells += [""] * (len(self.columns) - len(cells))
        texts = [cells[i] for i in (self.sentence, *self.forms) if cells[i].upper() not in EMPTY]
        words = sentence_words(texts[0] if texts else "")
        events = {} if self.events is None else dict(levelled(as_meant(cells[self.events], words)))
        if events and not self.roles:
            raise InputError("the row has event features, but the header has no role column, such as `role:agent`")
        try:
            message = Message.exact({role: self.known[cells[i]] for i, role in self.roles if cells[i]}, events)
        except KeyError:
            message = Message({role: (as_meant(cells[i], words),) for i, role in self.roles}, events)
            plain = [(cells[i], role) for i, role in self.roles if role in message.roles and not odd_names(cells[i])]
            self.known |= {cell: message.roles[role] for cell, role in plain if not message.shares}
        if not message:
            one_sentence(texts[0])
        extras = {name or f"column {i + 1}": cells[i] for i, name in self.extras if name or cells[i]}
        return Item(message, words, extras, place)


def read_table(lines: Sequence[str], path: object, top: int, limit: int) -> list[Item]:
    """The first `limit` items below `lines[top]`. A later header starts another file's table."""
    _, width, separator = header_marks(lines[top])
    for number, line in enumerate(lines[:top], 1):
        if sum(bool(cell.strip()) for cell in line.split(separator)) > max(2, width / 2) and not COMMENT.match(line):
            raise InputError(f"{path}, line {number}: a row stands above the header; move it down, or start it with #")
    numbered = enumerate(lines[top:], top + 1)
    found: list[tuple[Item, str]] = []
    header, titles, stopped = None, [""], False
    for number, line in numbered:
        place = f"{path}, line {number}"
        try:
            if len(found) == limit or (COMMENT.match(line) and (not header or header.is_comment(line, separator))):
                continue
            cells = line.split(separator)
            if '"' in line:
                rest = chain([line], (more for _, more in numbered))
                cells = next(csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True))
            cells = list(map(str.strip, cells))
            if not any(cells):
                continue
            if header is None or cells == titles or ("events" in line.lower() and set(map(str.lower, cells)) >= MAIN):
                header, titles = Header(cells), cells
                continue
            item = header.item(cells, place)
            has_stop = cells[header.sentence].endswith((".", "?", "!"))
            if stopped and not has_stop and not item.message and not any(cells[1:]):
                raise InputError("this may be a title or a sentence; start a title with #, or end a sentence with .")
            stopped = has_stop if item.message else stopped
        except csv.Error as error:
            raise InputError(f"{place}: not valid CSV ({error}); check its quotes") from None
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        found.append((item, "" if header.events is None else cells[header.events]))
    if places := order_as_cue(found):
        cause = f"the same events as {places[1]} in another order, for another form. Order means nothing"
        raise InputError(f"{places[0]}: {cause}: give levels, as in `AFFECTED CAUSE:0.8`, or one order for free choice")
    return [item for item, _ in found]


def order_as_cue(rows: Sequence[tuple[Item, str]]) -> tuple[str, str] | None:
    """The places of two rows whose forms differ, and whose events cells differ only in the order of bare features."""
    cells = {cell for _, cell in rows}
    orders = {cell: tuple(name for name in names(cell) if not LEVELLED.fullmatch(name)) for cell in cells}
    if len(set(orders.values())) == len(set(map(frozenset, orders.values()))):
        return None
    kinds: dict[object, dict[object, dict[object, str]]] = {}  # places, by kind of message, order and form
    for item, cell in rows:
        kind = frozenset(item.message.roles), frozenset(item.message.events.items()), frozenset(orders[cell])
        kinds.setdefault(kind, {}).setdefault(orders[cell], {}).setdefault(_form(item), item.place)
    for first, *others in (kind.values() for kind in kinds.values()):
        for other in others:
            if other.keys() != first.keys():
                return next(iter(other.values())), next(iter(first.values()))
    return None


def _form(item: Item) -> tuple[str, ...]:
    """The roles in the order that their concepts are said. If the words do not show that, the sentence itself."""
    roles = {concept: role for role, concept in item.message.bindings if len(concept) > 1}
    said = [role for word in item.words for concept, role in roles.items() if word.upper().startswith(concept)]
    return tuple(dict.fromkeys(said)) if len(set(said)) >= min(2, len(item.message.roles)) else item.words
