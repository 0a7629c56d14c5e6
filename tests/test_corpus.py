import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dualpath_lib import InputError, Item, Message, read_corpus, write_corpus
from dualpath_lib.files import csv_text

CLEAN = """\
sentence,events,role:agent,role:action,role:patient,list
the dog chase a café .,CAUSE AFFECTED:0.8,DOG DEF,CHASE,CAFÉ,A
no sleep .,,,SLEEP,NO,NA
"""
EXPECTED = [
    Item(
        Message({"agent": ("DOG", "DEF"), "action": ("CHASE",), "patient": ("CAFÉ",)}, {"CAUSE": 1, "AFFECTED": 0.8}),
        ("the", "dog", "chase", "a", "café", ".", "."),
        {"list": "A"},
    ),
    Item(Message({"action": ("SLEEP",), "patient": ("NO",)}), ("no", "sleep", ".", "."), {"list": "NA"}),
]
SAVED_AS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "decimal comma": CLEAN.replace(",", ";").replace("0.8", "0,8"),
    "tabs": CLEAN.replace(",", "\t"),
    "Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "title": "My items, version 2\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,,,,\n\n"),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "header case": CLEAN.replace("sentence,events,role:agent", "Sentence, EVENTS ,Role: Agent"),
    "concept case": CLEAN.replace("DOG DEF", '"dog, def"'),
    "full stop attached": CLEAN.replace(" .", "."),
    "no full stop": CLEAN.replace(" .", ""),
    "two end markers": CLEAN.replace(" .", " . ."),
    "decomposed accents": CLEAN.replace("é", "e\u0301"),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_spreadsheets_as_people_save_them(write, name):
    assert read_corpus(write(SAVED_AS[name])) == EXPECTED


def test_pair_files(write):
    text = "# made by hand\n#mess: A=X\nmess:  A=KICK X=GIRL,THE  Y=GIRL E=XX,YY L=TR \nsent:  the girl kick girl .\n\n"
    first, second = read_corpus(write(text + "mess: A=KICK X=GIRL, THE Y=GIRL E=YY,XX\nsent:girl is kick ."))
    roles = {"a": ("KICK",), "x": ("GIRL", "THE"), "y": ("GIRL",)}
    assert first == Item(
        Message(roles, {"XX": 1, "YY": 0.8}), ("the", "girl", "kick", "girl", ".", "."), {"label": "TR"}
    )
    assert second.message == Message(roles, {"YY": 1, "XX": 0.8})


def test_bilingual_lines(write):
    line = "the girl kicks .## AGENT=def,GIRL,F;ACTION-LINKING=KICK;EVENT-SEM=SIMPLE,PRESENT,AGENT:0.5;TARGET-LANG=en"
    (item,) = read_corpus(write(line))
    assert item.message.roles == {"agent": ("DEF", "GIRL", "F"), "action-linking": ("KICK",)}
    assert item.message.events == {"SIMPLE": 1, "PRESENT": 1, "AGENT": 0.5, "LANG-EN": 1}
    assert (item.sentence, item.extras) == ("the girl kicks .", {"language": "en"})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no sentences"),
        (CLEAN.splitlines()[0], "no sentences"),
        (CLEAN.replace("sentence", "text"), "line 1: expected a header"),
        (CLEAN.replace("events", "evnts"), "line 1: the header has no `events`"),
        (CLEAN.replace("role:agent", "rol:agent"), "line 1: unknown column 'rol:agent'; did you mean 'role:agent'"),
        (CLEAN.replace("role:agent", "role:patient"), "line 1.*given twice"),
        (CLEAN.replace("0.8", "high"), "line 2: 'AFFECTED:HIGH' is not an event feature with a level"),
        (CLEAN.replace("0.8", "nan"), "line 2"),
        (CLEAN.replace("DOG DEF", "DOG,DEF"), "line 2: 7 cells under 6 columns"),
        (CLEAN.replace("no sleep .", ""), "line 3: the sentence is empty"),
        (CLEAN.replace("no sleep", '"no sleep'), "line 3: not valid CSV"),
        (CLEAN.replace("no sleep", "no " * 101), "line 3.*limit of 100"),
        (CLEAN.removesuffix("EP,NO,NA\n"), "line 3: 4 cells under 6 columns"),
        ("mess: A=X\nmess: A=Y\nsent: y .", "line 2: expected a `sent:` line"),
        ("mess: A=X\nsent: x .\nmess: A=Y", "line 3: expected a `sent:` line"),
        (CLEAN.replace("no sleep .", "no sleep .\0"), "line 3.*control character"),
        ("mess: KICK\nsent: x .", "line 1: expected a message"),
        ("x .## A=X\ny .", "line 2: expected `sentence ## message`"),
    ],
)
def test_mistakes_are_placed_and_named(write, text, cause):
    with pytest.raises(InputError, match=f"input.txt.*{cause}"):
        read_corpus(write(text))


WORDS = st.sampled_from(["no", "null", "NA", "=x", "+1", "-s", "@a", 'say"', "a,b", "a;b", "#", "犬", "true"])


@given(st.lists(st.tuples(st.lists(WORDS, min_size=1, max_size=4), WORDS), min_size=1, max_size=4))
def test_any_words_survive_writing_and_reading(tmp_path_factory, rows):
    items = [
        Item(Message({"x": ("=X", "NA")}, {"E": 0.64}), (*words, ".", "."), {"note": note}) for words, note in rows
    ]
    path = tmp_path_factory.getbasetemp() / "round-trip.csv"
    write_corpus(items, path)
    assert read_corpus(path) == items


def test_no_cell_becomes_a_formula():
    (row,) = csv.reader(io.StringIO(csv_text([["=x y", "- dog", "@a", "+A1", -1.5, "NA", True]])))
    assert row == [" =x y", " - dog", " @a", " +A1", "-1.5", "NA", "true"]


def test_items_written_in_python_equal_those_read_from_a_file():
    message = Message(
        {"Agent": "dog def", "action": ["chase"], "patient": ("Café",), "goal": ""}, {"cause": 1, "affected": 0.8}
    )
    assert Item(message, "the dog chase a café", {"list": "A"}) == EXPECTED[0]
