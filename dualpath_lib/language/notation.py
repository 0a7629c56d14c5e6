"""How sentences, concepts and event features are written. Cells repeat a great deal, so readings are cached."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from dualpath_lib.errors import InputError, expect

END = "."
MAX_SENTENCE = 100  # words
EMPTY = {"", "NA", "<NA>", "N/A", "#N/A", "NAN", "NULL", "NONE", "NIL", "\\N", ".", "-", "--", "–", "—", "_"}
LEVELLED = re.compile(r"(.+)[:=]([-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:E[-+]?\d+)?)")
ODD = re.compile(r'[][(){}"#/&\uff01-\uff5e]|.=(?![-+.]?\d)|.\+.|\D[.?!]$|^(NAN?|[-+_]|[-+]\d+|[-+]?\d*\.\d+|\d+%)$')
OTHER_MARKS = str.maketrans(
    {"。": " . ", "।": " . ", "？": " ? ", "؟": " ? ", "！": " ! ", "،": " , ", "¿": " ¿ ", "¡": " ¡ ", "…": "."}  # noqa: RUF001
)
WORD = re.compile(r"(?i)(?:mrs?|ms|dr|prof|st|\w(?:\.\w)+)\.(?!\S)|\S*[^\s.,;:?!]|\S")


def split_words(text: str) -> list[str]:
    """Split at spaces. Punctuation is a word of its own, and a `#` after an end mark starts a comment."""
    text = re.split(r"(?<=[.?!])\s*#", text)[0] if "#" in text else text
    return [word for chunk in text.split() for word in _words_in(chunk)]


@lru_cache(maxsize=2**16)
def _words_in(chunk: str) -> list[str]:
    return WORD.findall(re.sub(r"([.?!])\1+$", r"\1", chunk.translate(OTHER_MARKS)))


def sentence_words(text: str) -> tuple[str, ...]:
    """A sentence's words, closed with two end markers however many it was written with."""
    words = split_words(text)
    while words and words[-1] == END:
        words.pop()
    if not words:
        raise InputError("the sentence is empty")
    if END in words and " . . " in f" {' '.join(words)}":
        raise InputError("two end markers close a sentence, and cannot stand inside one")
    if len(words) > MAX_SENTENCE:
        raise InputError(f"the sentence has {len(words)} words, more than the limit of {MAX_SENTENCE}")
    return (*words, END, END)


def sentences(text: str) -> list[tuple[str, ...]]:
    """The sentences in one cell, each closed with two end markers. An empty cell, or a mark for one, has none."""
    lines = (" ".join(split_words(line)) for line in expect(text, str, "sentences as text").splitlines())
    parts = [part for line in lines for part in re.split(r"(?<= [.?!]) (?![.?!](?: |$))", line)]
    return [sentence_words(part) for part in parts if part.strip(". ") and text.strip().upper() not in EMPTY]


def one_sentence(text: str) -> tuple[str, ...]:
    words = sentence_words(text)
    if ("\n" in text or not {END, "?", "!"}.isdisjoint(words[:-3])) and len(sentences(text)) > 1:
        raise InputError(f"{text[:80]!r} is more than one sentence; give each by itself")
    return words


def names(text: str) -> list[str]:
    """The names in a list such as `dog, def` or `CAUSE; AFFECTED: 0,8`, in capitals and with any levels."""
    text = re.sub(r" ?([:=]) ?(?=[-+.]?\d)", r"\1", " ".join(text.upper().replace("−", "-").split()))
    text = re.sub(r"([:=]-?\d+),(\d+)(?![^ ,;|])", r"\1.\2", text)
    return re.findall(r"[^ ,;|，、；]+", text)  # noqa: RUF001


@lru_cache(maxsize=2**16)
def levelled(text: str, in_role: bool = False) -> Mapping[str, float]:
    """Read a list such as `CAUSE AFFECTED:0.8` or `pron:0.5 girl`. A name without a level has level 1."""
    levels: dict[str, float] = {}
    for written in names(text):
        match = LEVELLED.fullmatch(written)
        name, level = (match[1], float(match[2])) if match else (written, 1.0)
        if not in_role and (":" in name or name.isdigit() or abs(level) > 100):
            raise InputError(f"{written!r} is not an event feature with a level within ±100, such as AFFECTED:0.8")
        if in_role and (re.search(r":([-+.]?\d|$)", name) or level < 0 or (level > 1 and "." not in written)):
            raise InputError(f"{written!r} is not a concept with a share of the weight, such as PRON:0.5 or PRON:2.0")
        if levels.setdefault(name, level) != level:
            raise InputError(f"{name} is given two different levels")
    return levels


@lru_cache(maxsize=2**16)
def from_kit(text: str, full: int) -> str:
    """Rewrite a list of Chang's, where `-N` gives the names after it the level N/`full`, and `_` is nothing."""
    written, level = {}, 1.0
    for name in names(text):
        if re.fullmatch(r"-\d+(\.\d+)?", name):
            level = float(name[1:]) / full
        elif not re.fullmatch(r"_|:\d[A-Z]+", name):
            written[name] = name if level == 1 else f"{name}:{level}"
    return " ".join(written.values())


@lru_cache(maxsize=2**16)
def odd_names(text: str) -> list[str]:
    """What may be no name at all: a mark for an empty cell, a stray number, or names joined by `+` or `/`."""
    return [text.upper()] if text.upper() in EMPTY else [name for name in names(text) if ODD.search(name)]


def as_meant(text: str, words: Sequence[str]) -> str:
    """A list from a user's file. Its odd names are trusted only if they are words of its sentence."""
    for name in odd_names(text):
        if name == END or name.partition(":")[0] not in map(str.upper, words):
            if text.upper() in EMPTY:
                return ""
            raise InputError(f"{name!r} in {text[:80]!r} is no plain name; write names as in `CAUSE AFFECTED:0.8`")
    return text


def listed(levels: Mapping[str, float], separator: str = " ") -> str:
    return separator.join(name if level == 1 else f"{name}:{level}" for name, level in levels.items())
