import csv
import io
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dualpath_lib
from dualpath_lib import InputError, Item, Message, read_corpus, write_corpus
from dualpath_lib.files import csv_text
from dualpath_lib.language.corpus import as_items, corpus_csv, read_stored
from dualpath_lib.language.notation import sentences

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
MARKS = ["NA", "nan", "NULL", "None", "#N/A", "\\N", ".", "-"]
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
    "zero-width space": CLEAN.replace("dog", "dog\u200b"),
    "R's header": CLEAN.replace("role:", "role."),
    "one header from R": CLEAN.replace("role:agent", "role.agent"),
    **{f"empty as {mark}": CLEAN.replace(",,,", f",{mark},{mark},") for mark in MARKS},
    **{f"names parted by {mark}": CLEAN.replace("E A", f"E{mark}A").replace("G D", f"G{mark}D") for mark in ";|、"},
    "level after =": CLEAN.replace(":0.8", "=0.8"),
    "spaced level": CLEAN.replace(":0.8", " = .8"),
    "quoted decimal comma": CLEAN.replace("CAUSE AFFECTED:0.8", '"CAUSE:1,0, AFFECTED:0,8"'),
    "comments": CLEAN.replace("\nno", '\n# a "note\n#the cat .,,CAT,,,B\n"# a, b",,,,,\nno'),
    "comment after a sentence": CLEAN.replace("café .", "café . # check"),
    "other full stops": CLEAN.replace("café .", "café。").replace("sleep .", "sleep..."),
    "joined": CLEAN.replace("\nno", "\n\ufeff" + CLEAN.splitlines()[0] + "\nno"),
    "joined, with other columns": CLEAN.split("no sleep")[0]
    + "list,role:patient,Sentence,role:action,events\nNA,NO,no sleep .,SLEEP,\n",
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_spreadsheets_as_people_save_them(write, name):
    assert read_corpus(write(SAVED_AS[name])) == EXPECTED


def test_pair_files(write):
    text = "# made by hand\n#mess: A=X\nmess:  A=KICK X=GIRL,THE  Y=GIRL E=XX,YY L=TR \nsent:  the girl kick girl .\n\n"
    first, second = read_corpus(write(text + "mess: A=KICK X=GIRL, THE Y=GIRL E=YY,XX\nsent:girl is kick ."))
    roles = {"a": ("KICK",), "x": ("GIRL", "THE"), "y": ("GIRL",)}
    assert first == Item(Message(roles, {"XX": 1, "YY": 1}), ("the", "girl", "kick", "girl", ".", "."), {"label": "TR"})
    assert second.message == first.message
    assert Message.parse("E=YY,XX").events == {"YY": 1, "XX": 0.8}


def test_clauses_and_weights_in_pair_files(write):
    line = "0A=KICK 0X=-3,GIRL,-6,THE 0Y=BALL,_,,A 0Z=_ 0E=AA,-3,XX,-10,YY 1Y=-12,BOY 1E=AA LABEL=TR # a note"
    (item,) = read_corpus(write(f"mess: {line}\nsent: a ball is kick -par # another"))
    assert item.message.roles == {"0a": ("KICK",), "0x": ("GIRL", "THE"), "0y": ("BALL", "A"), "1y": ("BOY",)}
    assert item.message.events == {"0-AA": 1, "0-XX": 0.3, "0-YY": 1, "1-AA": 1}
    assert item.message.shares == {("0x", "GIRL"): 0.5, ("1y", "BOY"): 2}
    assert (item.sentence, item.extras) == ("a ball is kick -par .", {"label": "TR"})
    assert Message.parse(str(item.message)) == item.message


def test_a_weaker_binding(write):
    (item,) = read_corpus(write("she sleeps .## AGENT=pron:0.5,GIRL;ACTION=SLEEP"))
    assert item.message.bindings == [("agent", "PRON"), ("agent", "GIRL"), ("action", "SLEEP")]
    assert item.message.shares == {("agent", "PRON"): 0.5}


def test_a_mark_is_a_name_if_the_sentence_has_that_word(write):
    items = read_corpus(write("sentence,events,role:x\nNa sleep .,,NA\nhe sleep .,,NA\nhe/she is -3 .,,HE/SHE -3"))
    assert [item.message.roles for item in items] == [{"x": ("NA",)}, {}, {"x": ("HE/SHE", "-3")}]


@pytest.mark.parametrize(
    ("text", "words"),
    [("he sleep?", "he sleep ?"), ("oh, mr. x sleep!!", "oh , mr. x sleep !"), ("¿él duerme?", "¿ él duerme ?")],
)
def test_punctuation_is_a_word_of_its_own(write, text, words):
    assert as_items(write(text), plain=True)[0].words == Item(Message({}), text).words == (*words.split(), ".", ".")


@pytest.mark.parametrize(
    "text", ["sentence\nhe ran", "sentence,events,role:x\nhe ran,,NA", "mess:\nsent: he ran", "he ran ##", "he ran."]
)
def test_a_sentence_needs_no_message(write, text):
    (item,) = as_items(write(text), plain=True)
    assert item == Item(Message({}), "he ran")
    assert not item.message
    assert item.place.endswith(("line 1", "line 2"))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("sentence", "text"),
        CLEAN.split("\n", 1)[1],
        "he ran .\t1",
        "sent: he ran .",
        "he ran . AGENT=HE",
        "mess: A=RUN\nsent: he ran .\nshe ran .",
    ],
)
def test_a_broken_corpus_is_not_taken_for_plain_sentences(write, text):
    with pytest.raises(InputError, match=r"line \d: expected a header"):
        as_items(write(text), plain=True)


def test_primes_and_forms(write):
    first, second = read_corpus(write("PRIME,Form.DO,form. pd,events,role:x\na b. c? d,e f,f e,,E\nNA,NA,g,,G"))
    assert first.extras == {"prime": "a b. c? d", "form:DO": "e f", "form:pd": "f e"}
    assert (first.sentence, second.sentence) == ("e f .", "g .")
    assert sentences(first.extras["prime"]) == [("a", "b", ".", "."), ("c", "?", ".", "."), ("d", ".", ".")]
    assert sentences("a . . b ? . c . .") == sentences("a. b? c")
    assert sentences(second.extras["prime"]) == sentences("") == []


def voices(*rows):
    forms = {"active": "dogs chase cats", "passive": "cats are chased by dogs"}
    return "sentence,events,role:x,role:y\n" + "".join(f"{forms[form]},{events},DOG,CAT\n" for form, events in rows)


def test_order_is_no_cue_for_a_form(write):
    with pytest.raises(InputError, match=r"line 3: the same events as .*line 2.*give levels"):
        read_corpus(write(voices(("active", "A B"), ("passive", "B A"))))
    for rows in (
        [("active", "A B"), ("passive", "A B")],
        [("active", "A B"), ("active", "B A")],
        [("active", "A B:0.8"), ("passive", "B A:0.8")],
        [(form, events) for form in ("active", "passive") for events in ("A B", "B A")],
    ):
        assert len(read_corpus(write(voices(*rows)))) == len(rows)


def test_pairs_in_two_orders_can_be_written(write):
    items = read_corpus(write("mess: X=DOG Y=CAT E=XX,YY\nsent: dog cat\nmess: X=DOG Y=CAT E=YY,XX\nsent: cat dog"))
    path = write(corpus_csv(items))
    assert read_corpus(path) == read_stored(path) == items


def test_stored_names_are_taken_as_they_stand(write):
    (item,) = read_stored(write("sentence,events,role:x,role:y,role.z\n# sleep? .,A;B C=1:0.5,NA, -3 PRON:0.5,NA\n"))
    assert item.words == ("#", "sleep?", ".", ".")
    assert item.message.roles == {"x": ("NA",), "y": ("-3", "PRON:0.5")}
    assert (item.message.events, item.message.shares, item.extras) == ({"A;B": 1, "C=1": 0.5}, {}, {"role.z": "NA"})


def test_a_shipped_corpus_is_written_as_it_was():
    path = next(Path(dualpath_lib.__file__).parent.rglob("corpora/test.csv"))
    assert read_corpus(path) == read_stored(path)
    assert corpus_csv(read_stored(path)) == path.read_text()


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
        ("x .## A=X\ny .", "line 2: expected .*`sentence ## message`"),
        ("x .## A=Xy .## A=Y", "line 1: expected .*`sentence ## message`"),
        ("he ran .", "line 1: expected a header"),
        (CLEAN.replace("role:agent", "role_agent"), "line 1: if the column 'role_agent' is a role"),
        (CLEAN.replace("role:", ""), "line 1: if the column 'agent' is a role"),
        (CLEAN.replace("role:action", "role.agent.1"), "line 1.*given twice"),
        (CLEAN.replace(":0.8", " 0.8"), "line 2: '0.8' in .* is no plain name"),
        (CLEAN.replace(":0.8", " 2"), "line 2: '2' is not an event feature"),
        (CLEAN.replace(":0.8", "(0.8)"), "line 2.*no plain name"),
        (CLEAN.replace(":0.8", "=high"), "line 2.*no plain name"),
        *[
            (CLEAN.replace("G DEF", f"G{end}"), "line 2.*no plain name")
            for end in ("+DEF", "/DEF", " NA", " # a pet", ".")
        ],
        (CLEAN.replace("DEF", "PERSON:3"), "line 2: 'PERSON:3' is not a concept with a share"),
        (CLEAN + "Second list,,,,,\n" + CLEAN, "line 4: this may be a title"),
        (CLEAN + CLEAN.replace(",", ";"), "line 4: 1 cells under 6"),
        (CLEAN.splitlines()[1] + "\n" + CLEAN, "line 1: a row stands above the header"),
    ],
)
def test_mistakes_are_placed_and_named(write, text, cause):
    with pytest.raises(InputError, match=f"input.txt.*{cause}"):
        read_corpus(write(text))


WORDS = st.sampled_from(["no", "null", "NA", "=x", "+1", "-s", "@a", 'say"', "a,b", "a;b", "#", "犬", "true"])


@given(st.lists(st.tuples(st.lists(WORDS, min_size=1, max_size=4), WORDS), min_size=1, max_size=4))
def test_any_words_survive_writing_and_reading(tmp_path_factory, rows):
    items = [
        Item(Message({"x": ("=X", "-S")}, {"E": 0.64}), (*words, ".", "."), {"note": note}) for words, note in rows
    ]
    path = tmp_path_factory.getbasetemp() / "round-trip.csv"
    write_corpus(items, path)
    assert read_corpus(path) == read_stored(path) == items


NAMES = st.sampled_from(["a", "b", "na", "-3", "3", "a:0.5", "a:b", "a/b", "a?", "a.", ".", "#", "_", "é", "a\xad"])
TITLES = st.sampled_from(["note", "prime", "Prime", "form:A", "form.A", "role.x", "events", "agent", ""])
ITEMS = st.tuples(
    st.dictionaries(st.sampled_from(["x", "y"]), NAMES),
    st.dictionaries(NAMES, st.sampled_from([1.0, 0.3, 1e-7]), max_size=2),
    st.lists(NAMES, max_size=2),
    st.dictionaries(TITLES, st.sampled_from(["x", "NA", "a\n# b", "=1"]), max_size=1),
)


@settings(max_examples=300)
@given(ITEMS)
def test_what_is_written_is_read_back_or_was_refused(tmp_path_factory, parts):
    roles, events, words, extras = parts
    item, path = Item(Message(roles, events), words, extras), tmp_path_factory.getbasetemp() / "odd.csv"
    try:
        write_corpus([item], path)
    except InputError:
        return
    assert read_corpus(path) == read_stored(path) == [item]


@pytest.mark.parametrize("bound", ["pron:0.5", "pron:0.5 girl"])
def test_shares_survive_writing(write, bound):
    items = [Item(Message({"x": bound}), "she ran"), Item(Message({}), "he ran")]
    path = write(corpus_csv(items))
    assert read_corpus(path) == read_stored(path) == items
    assert items[0].message.shares == {("x", "PRON"): 0.5}


def test_a_concept_that_would_be_read_as_empty_is_not_written():
    with pytest.raises(InputError, match="x=NA` would be read as"):
        corpus_csv([Item(Message({"x": "NA"}), "na ran"), Item(Message({"x": "NA"}), "he ran")])


def test_arguments_become_items(write):
    assert as_items(write(CLEAN)) == as_items(str(write(CLEAN))) == as_items(tuple(EXPECTED)) == EXPECTED
    assert as_items(EXPECTED[0]) == EXPECTED[:1]
    assert as_items(["he ran.", EXPECTED[0]], plain=True) == [Item(Message({}), "he ran"), EXPECTED[0]]


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        (as_items, [["he ran ."]]),
        (as_items, [None]),
        (as_items, [Message({})]),
        (Item, ["agent=DOG", "the dog"]),
        (Item, [Message({}), None]),
        (Item, [Message({}), [["the"]]]),
        (Item, [Message({}), "the dog", "active"]),
        (Message, ["agent=DOG"]),
        (Message, [{"agent": None}]),
        (Message, [{}, ["CAUSE"]]),
        (Message, [{}, {"CAUSE": "high"}]),
        (Message, [{}, {"CAUSE": float("nan")}]),
        (Message, [{"x": "A"}, {}, {("x", "A"): float("inf")}]),
        (Message.parse, [["agent=DOG"]]),
        (read_corpus, [["a.csv"]]),
        (write_corpus, ["a.csv", EXPECTED]),
        (write_corpus, [["he ran ."], "a.csv"]),
    ],
)
def test_wrong_types_are_named(function, arguments):
    with pytest.raises(InputError, match=r"expected .*, not"):
        function(*arguments)


def test_no_cell_becomes_a_formula():
    (row,) = csv.reader(io.StringIO(csv_text([["=x y", "- dog", "@a", "+A1", -1.5, "NA", True]])))
    assert row == [" =x y", " - dog", " @a", " +A1", "-1.5", "NA", "true"]


@given(st.lists(st.lists(st.text('a=,"\r\n', max_size=4), min_size=2, max_size=2), max_size=3))
def test_no_text_breaks_out_of_its_cell(rows):
    expected = [[" " * cell.startswith(("=", "\r")) + cell for cell in row] for row in rows]
    assert list(csv.reader(io.StringIO(csv_text(rows), newline=""))) == expected


def test_a_share_goes_with_its_binding():
    assert replace(Message({"x": "A:0.5", "y": "B"}), roles={"y": "B"}) == Message({"y": "B"})


def test_a_cell_too_long_to_read_back_is_not_written(write):
    with pytest.raises(InputError, match="line 2: a cell passes the limit"):
        corpus_csv(read_corpus(write("sentence,note\nhe ran," + "x" * 140_000)))


def test_a_failed_write_leaves_nothing_behind(tmp_path):
    (tmp_path / "folder").mkdir()
    with pytest.raises(OSError):
        write_corpus(EXPECTED, tmp_path / "folder")
    assert [path.name for path in tmp_path.iterdir()] == ["folder"]


def test_items_written_in_python_equal_those_read_from_a_file():
    message = Message(
        {"Agent": "dog def", "action": ["chase"], "patient": ("Café",), "goal": ""}, {"cause": 1, "affected": 0.8}
    )
    assert Item(message, "the dog chase a café", {"list": "A"}) == EXPECTED[0]


def test_a_judgement_mark_does_not_make_a_row_a_comment(write):
    rows = ["mark,sentence", "ok,a", "#,b", "#REF!,c", '"#?",d', "# not now,e", "#a note", "#a title,"]
    items = read_corpus(write("\n".join(rows)))
    assert {item.words[0]: item.extras["mark"] for item in items} == {"a": "ok", "b": "#", "c": "#REF!", "d": "#?"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('sentence,kind\n"#the cake sleep.",odd', "line 2: this may be a comment or an item"),
        ("sentence\n#the cake sleep.", "line 2: this may be a comment or an item"),
        ("the dog sleep.\n#the cake sleep.", "line 2: this may be a comment or an item"),
        ('"x"\n"the dog sleep."', "line 1: expected a header"),
        ("the dog sleep.\nNA", "line 2: expected a header"),
        ('"sentence" "kind"\n"1" "the dog sleep." "a"', "line 1: expected a header"),
        ("form.of.prime,form:active\na,b", "line 1: if the column 'form.of.prime' is a form"),
    ],
)
def test_what_might_not_be_a_sentence_is_refused(write, text, cause):
    with pytest.raises(InputError, match=cause):
        as_items(write(text), plain=True)


def test_end_marks_of_other_scripts_leave_their_words():
    assert [Item(Message({}), text).sentence for text in ("वह है।", "أين الولد؟")] == ["वह है .", "أين الولد ? ."]
