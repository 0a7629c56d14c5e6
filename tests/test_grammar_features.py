"""Features, tables and inner clauses, and the shipped languages that use them."""

import hashlib
import pickle
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import islice

import pytest
import yaml

from dualpath_lib import Grammar, InputError
from dualpath_lib.language.schema import SHIPPED

shipped = cache(Grammar)
SMALL = """\
roles: action agent patient
events: ACT
phrase_features: {number: {one: 1, many: 1}}
clause_features: {tense: {now: 1, then: 1}}
unmarked: one
nouns: {male: el, female: ana}
phrase: <noun> <case>
tables:
  case: {object many: -os, object: -o, many: -s, otherwise: ""}
  ending: {then: -ed, many: -n, otherwise: -t}
constructions:
  alone: {events: ACT, form: <agent> <verb> <ending:agent>}
  both: {events: ACT, form: <agent> <verb> <ending:agent> <patient:object>}
  report: {form: <agent> <verb> <ending:agent> <clause>}
verbs:
  resting: {words: rest, roles: {agent: any}, constructions: {alone: 1}}
  seeing: {words: see, roles: {agent: male, patient: any}, constructions: {both: 1}}
  saying: {words: say, roles: {agent: female}, clause: {resting: 1, saying: 1}, constructions: {report: 1}}
"""
PLAIN = """\
roles: action agent
nouns: {bird: owl hen}
determiners: {definite: el, definite_rate: 1}
constructions: {alone: {form: <agent> <verb>}}
verbs: {resting: {words: rest, roles: {agent: bird}, constructions: {alone: 1}}}
"""


def shares(values):
    counts = Counter(values)
    return {value: pytest.approx(count / counts.total(), abs=0.03) for value, count in counts.items()}


@pytest.mark.parametrize(
    ("name", "digest"),
    [
        ("english", "415b0605bdb1"),
        ("as-described", "d47569e40894"),
        ("tight", "cc40e46683f5"),
        ("verb-final", "0fdcef6bdf6a"),
    ],
)
def test_the_first_grammars_keep_their_corpora_and_units(name, digest):
    grammar = shipped(name)
    units = grammar.vocabulary
    items = [(str(item.message), item.words) for item in grammar.sample(1000, seed=7, training=True)]
    text = repr((items, units.words, units.concepts, units.events, units.common, grammar.longest))
    assert hashlib.sha256(text.encode()).hexdigest()[:12] == digest


@pytest.mark.parametrize(
    ("message", "sentence"),
    [  # from table 3 of Fitz and Chang (2019)
        ("action=BOUNCE patient=TOY,DEF,PLURAL events=PAST,PROGRESSIVE,AA,YY", "the toy -s were bounce -ing ."),
        (
            "action=JUMP,NEAR patient=SISTER,DEF goal=HUSBAND,INDEF events=PRESENT,SIMPLE,AA,YY",
            "the sister jump -ss near a husband .",
        ),
        (
            "action=PUSH agent=GIRL,DEF patient=BREAD,PRONOUN events=PRESENT,SIMPLE,AA,XX:0.3,YY",
            "it is push -par by the girl .",
        ),
        (
            "action=BELIEVE agent=MAN,DEF,PLURAL action-2=WALK patient-2=DRIVER,PRONOUN "
            "events=PRESENT,SIMPLE,AA,XX,YY,PAST-2,SIMPLE-2,AA-2,YY-2",
            "the man -s believe that he walk -ed .",
        ),
        (
            "action=SEND agent=BROTHER,DEF patient=COFFEE,INDEF goal=BOY,PRONOUN events=FUTURE,SIMPLE,AA,XX,YY:0.3,ZZ",
            "the brother will send him a coffee .",
        ),
    ],
)
def test_the_sentences_of_the_erp_paper(message, sentence):
    assert shipped("english-erp").realise(message).sentence == sentence


def test_the_sentences_of_the_german_paper():
    who = "action=SEND agent=BROTHER patient=APPLE recipient=UNCLE events=XX,YY,ZZ,"
    assert shipped("german").forms(who + "PRESENT") == {
        "der brother send den apple an den uncle .": "prepositional dative",
        "der brother send dem uncle den apple .": "double object",
    }
    assert shipped("german").paraphrases(who + "PERFECT") == {
        "der brother hat den apple an den uncle send .",
        "der brother hat dem uncle den apple send .",
    }
    assert shipped("german").paraphrases(
        "action=SEND agent=AUNT patient=BOOK recipient=CAT events=XX,YY,ZZ,PRESENT"
    ) == {
        "die aunt send der cat das book .",
        "die aunt send das book an die cat .",
    }


@pytest.mark.parametrize("name", SHIPPED)
def test_every_sentence_is_a_form_of_its_message(name, write):
    grammar = shipped(name)
    items = grammar.sample(200, seed=2)
    for item in items:
        grammar.vocabulary.check(item)
        assert len(item.words) <= grammar.longest
        assert grammar.forms(str(item.message))[item.sentence] == item.extras["construction"]
        assert grammar.realise(item.message).message == item.message
    for copy in (Grammar(write(grammar.yaml())), pickle.loads(pickle.dumps(grammar))):
        assert (copy.rules, copy.vocabulary) == (grammar.rules, grammar.vocabulary)
        assert copy.sample(200, seed=2) == items


def test_rates_of_the_erp_language():
    def drawn(**require):
        return list(islice(shipped("english-erp").clauses(seed=1, require=require), 3000))

    assert shares(c.phrases["patient"].noun for c in drawn(verb="drink")) == {
        "water": 0.6,
        **dict.fromkeys(["tea", "wine", "beer", "coffee"], 0.1),
    }
    assert shares(c.phrases["patient"].noun in ("nap", "walk", "run", "jump") for c in drawn(verb="take"))[True] == 0.36
    assert shares(c.construction for c in drawn(verb="know")) == {
        "active": 0.5,
        "complement": 0.375,
        "bare complement": 0.125,
    }
    assert shares(c.features["tense"] for c in drawn()) == {"past": 3 / 7, "present": 3 / 7, "future": 1 / 7}


def test_most_passives_have_a_cue():
    grammar = shipped("english-priming")
    items = grammar.sample(2000, seed=1, require={"construction": "passive"})
    assert shares((i.extras["cue"], i.message.events["XX"], i.message.events["YY"]) for i in items) == {
        ("cued", 0.25, 0.5): 0.9,
        ("uncued", 0.5, 0.5): 0.1,
    }
    for item in items[:50]:
        fitting = {clause.construction for clause in grammar.readings(item.message)}
        assert fitting == ({"passive"} if item.extras["cue"] == "cued" else {"active", "passive"})


def test_two_languages_share_units_and_concepts_but_no_words():
    first, second = (shipped(name).sample(300, seed=1) for name in ("first-language", "second-language"))
    assert shipped("first-language").vocabulary == shipped("second-language").vocabulary
    assert [item.message.roles for item in first] == [item.message.roles for item in second]
    assert {word for item in first for word in item.words} & {word for item in second for word in item.words} == {"."}
    assert all("JAPANESE" in item.message.events for item in second)


def test_required_choices_hold_and_the_rest_stay_free():
    require = {"tense": "past", "aspect": "simple", "agent": "female", "agent.definiteness": "pronoun"}
    require |= {"agent.number": "singular", "clause.verb": "nap", "clause.patient.number": "plural"}
    require |= {
        "clause.tense": ["present", "future"],
        "clause.aspect": "simple",
        "clause.patient.definiteness": "pronoun",
    }
    items = shipped("english-erp").sample(200, seed=1, require=require)
    assert {item.sentence for item in items} == {
        f"she {verb} -ed {that}they {will}nap ."
        for verb in ("know", "believe")
        for that in ("", "that ")
        for will in ("", "will ")
    }


def test_one_seed_gives_items_that_differ_only_in_a_required_feature():
    present, perfect = (shipped("german").sample(50, seed=1, require={"tense": t}) for t in ("present", "perfect"))
    for one, other in zip(present, perfect, strict=True):
        assert Counter(other.words) - Counter(one.words) == {"hat": 1}


def test_forms_include_those_that_an_unmarked_feature_chooses(write):
    order = {
        "events": {"plain": "ACT UNDERGO", "turned": "UNDERGO ACT"},
        "form": {"plain": "<agent> <verb> <patient:object>", "turned": "<patient:object> <verb> <agent>"},
    }
    changes = {"clause_features": {"order": {"plain": 1, "turned": 1}}, "unmarked": "one plain turned"}
    grammar = Grammar(write(SMALL), events="ACT UNDERGO", constructions={"both": order}, **changes)
    message = "action=SEE agent=EL patient=ANA events=NOW,UNDERGO,ACT:0.8"
    assert grammar.realise(message).sentence == "ana -o see el ."
    assert grammar.paraphrases(message) == {"ana -o see el .", "el see ana -o ."}


def test_requiring_a_construction_favours_the_verbs_that_use_it():
    items = shipped("english-priming").sample(3000, seed=1, require={"construction": "double object"})
    assert shares(item.extras["verb"] in ("give", "show") for item in items)[True] == 2 * 90 / (2 * 90 + 50 + 2 * 10)


@pytest.mark.parametrize(("depth", "messages"), [(1, 8 + 8 + 4 * 8), (2, 8 + 8 + 4 * (8 + 4 * 8))])
def test_count_and_depth_are_what_sampling_finds(write, depth, messages):
    grammar = Grammar(write(SMALL), depth=depth)
    items = grammar.sample(2000 * depth**3, seed=1)
    assert grammar.count() == len({str(item.message) for item in items}) == messages
    assert max(item.words.count("say") for item in items) == depth
    assert all(grammar.realise(item.message) == item for item in items[:100])


def test_frequencies_of_nouns(write):
    items = Grammar(write(PLAIN), frequencies={"owl": 6}).sample(2000, seed=1)
    assert shares(item.words[1] for item in items) == {"owl": 6 / 7, "hen": 1 / 7}


def test_determiners_are_chosen_or_said_together(write):
    def said(definite):
        grammar = Grammar(write(PLAIN.replace("definite: el", f"definite: {definite}")))
        assert Grammar(write(grammar.yaml())).rules == grammar.rules
        return {item.sentence for item in grammar.sample(20, seed=1)}

    assert said("{owl: el, otherwise: la}") == {"el owl rest .", "la hen rest ."}
    assert said("{otherwise: de la}") == {"de la owl rest .", "de la hen rest ."}


def test_a_stored_determiner_of_two_words_keeps_its_meaning(write):
    stored = yaml.safe_load(PLAIN) | {"verb_role": "action", "prominence": 0.8, "adjective_rate": 0.25}
    stored |= {"prepositions": [], "function_words": {}, "light_verbs": [], "withheld": {}}
    stored["determiners"] = {"definite": ["de", "la"], "indefinite": [], "bare": [], "definite_rate": 0.5}
    assert Grammar(write(yaml.safe_dump(stored))).realise("agent=OWL,DEF action=REST").sentence == "de la owl rest ."


@pytest.mark.parametrize(
    ("text", "old", "new", "cause"),
    [
        (PLAIN, "definite: el", "definite: el la", "line 3.*alternatives, or said together"),
        (PLAIN, "definite: el", "indefinite: [un, una]", "line 3.*alternatives, or said together"),
        (PLAIN, "definite: el", "definite: el/la", "line 3.*alternatives, or said together"),
        (PLAIN, "owl hen", "owl owl owl hen", "line 2.*'owl' is repeated.*frequencies"),
        (PLAIN, "owl hen", "owl:6 hen", "line 2.*frequencies"),
        (PLAIN, "owl hen", "[barn owl, hen]", "line 2.*'barn owl' one entry or several"),
        (PLAIN, "words: rest", "words: rest rest", "line 5.*'rest' is repeated"),
        (PLAIN, "agent: bird", "agent: owl owl hen", "line 5.*'owl' is repeated"),
        (PLAIN, "agent: bird", "agent: {bird: 1, owl: 5}", "line 5.*no noun is left for 'owl'"),
        (PLAIN, "<verb>}", "<verb>-ed}", "line 4.*write '<verb> -ed'"),
        (PLAIN, "<agent>", "<agent>-ga", "line 4.*write '<agent> -ga'"),
        (PLAIN, "<agent> <verb>", "<agent><verb>", "line 4.*write '<agent> <verb>'"),
        (PLAIN, "<agent>", "<agent", "line 4.*two brackets"),
        (SMALL, "<noun> <case>", "o-<noun> <case>", "line 7.*write 'o- <noun>'"),
        (SMALL, "then: -ed", "thn: -ed", "line 10.*did you mean 'then'"),
        (SMALL, "patient:object", "patient:objct", "line 13.*did you mean 'object'"),
        (SMALL, "<verb> <ending:agent>}", "<verb> <ending>}", "line 10.*whose 'many'"),
        (SMALL, "<verb> <ending:agent>}", "<verb> <ending:patient>}", "line 16.*unknown role 'patient'"),
        (SMALL, "object many: -os, object: -o", "object: -o, object many: -os", "line 9.*never be chosen"),
        (SMALL, ", otherwise: -t", "", "line 10.*no row fits"),
        (SMALL, "otherwise: -t", "otherwise: <ending>", "lead.* back to"),
        (SMALL, "unmarked: one", "unmarked: one many", "line 3.*only one"),
        (SMALL, "agent patient", "agent patient agent-2", "line 1.*inner clause"),
        (SMALL, "now: 1", "male: 1", "line 4.*taken"),
        (SMALL, "now: 1", "3: 1", "line 4.*read as a level; write tense3"),
        (SMALL, "now: 1, then: 1", "now: 0, then: 0", "line 4.*above 0"),
        (SMALL, "resting: 1, saying: 1", "saying: 1", "line 18.*no way to end"),
        (SMALL, "alone: {events: ACT", "alone: {events: ACT:high", "line 12.*level of ACT"),
    ],
    ids=lambda value: value if len(value) < 40 else "",
)
def test_mistakes_are_placed_and_named(write, text, old, new, cause):
    assert old in text
    with pytest.raises(InputError, match=f"input.txt.*{cause}"):
        Grammar(write(text.replace(old, new))).sample(50, seed=1)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda g: g.sample("5", seed=1), "a whole number from 1 to 100,000"),
        (lambda g: g.sample(5, seed=None), "a whole number or text as the seed"),
        (lambda g: g.sample(5, seed=1, require="perfect"), "a dict for `require`"),
        (lambda g: g.sample(5, seed=1, require={"tens": "perfect"}), "did you mean 'tense'"),
        (lambda g: g.sample(5, seed=1, require={"tense": "perfekt"}), "did you mean 'perfect'"),
        (lambda g: g.sample(5, seed=1, require={"verb": "sleep", "patient": "cup"}), "no verb can take"),
        (lambda g: g.sample(5, seed=1, require={"clause.tense": "perfect"}), "no verb can take"),
        (lambda g: g.forms(g.sample(1, seed=1)[0]), "not Item"),
        (lambda g: g.express("der dog sleep"), "expected a Clause"),
        (
            lambda g: g.express(replace(next(g.clauses(seed=1, entry="intransitive")), construction="transitive")),
            "unknown construction for this verb",
        ),
        (lambda g: g.express(replace(next(g.clauses(seed=1)), features={"tense": "past"})), "unknown tense 'past'"),
        (lambda g: g.express(replace(next(g.clauses(seed=1)), verb="sned")), "did you mean 'send'"),
        (lambda g: g.express(replace(next(g.clauses(seed=1)), phrases={})), "needs the slot <agent>"),
        (lambda g: Grammar(g), "not Grammar"),
    ],
)
def test_wrong_arguments(call, cause):
    with pytest.raises(InputError, match=cause):
        call(shipped("german"))


def test_a_comma_in_a_form_is_said_or_refused(write):
    def said(form):
        constructions = {"intransitive": {"form": form}}
        grammar = Grammar("english", constructions=constructions)
        return Grammar(write(grammar.yaml(), "again.yaml")).realise("patient=DOG action=SLEEP").sentence

    assert said("no , <patient> <verb>") == "no , a dog sleep ."
    assert said("no, <patient>, <verb>") == "no a dog sleep ."
    with pytest.raises(InputError, match=r"intransitive\.form: is the comma said"):
        said("no, <patient> <verb>")
