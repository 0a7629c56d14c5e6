"""The data for the explorer and the front page: tables of layers, weights, and the frames of the language.

The scripts `book/_static/explorer*.js` run the networks. Each network has a file of its own, loaded when it is chosen.
"""

import base64
import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from dualpath_book.experiments.priming import DOUBLE, ENGLISH_RATE, PREPOSITIONAL
from dualpath_book.experiments.studies import BOOK, DUAL
from dualpath_book.experiments.symbolic import english
from dualpath_book.report.prose import label, source
from dualpath_lib.files import write_atomically
from dualpath_lib.language.clause import Clause, Phrase
from dualpath_lib.language.grammar import Grammar
from dualpath_lib.language.tables import OTHERWISE
from dualpath_lib.networks.lesions import pathways
from dualpath_lib.networks.table import BIAS
from dualpath_lib.training.run import Run
from dualpath_lib.training.speaker import Speaker

SETTINGS = {"paper": "the paper's", "fitted": "fitted"}  # the runs that the explorer offers, as its menu calls them
PRIMING = "english-priming"  # the run of the priming demonstration

Data = dict[str, Any]


def network(speaker: Speaker) -> Data:
    """All that is needed to run one network. The weights keep every bit."""
    table, links = speaker.network.table, speaker.network.links()
    return {
        "table": [{"kind": type(row).__name__, **TypeAdapter(type(row)).dump_python(row)} for row in table],
        "units": {row.name: list(speaker.units(row.name)) for row in table},
        "weights": {name: base64.b64encode(each.astype("<f4").tobytes()).decode() for name, each in links.items()},
        "common": speaker.vocabulary.common,
        "longest": speaker.longest,
        **speaker.settings.model_dump(include={"binding", "unbound", "heard", "speech"}),
    }


def _frame(grammar: Grammar, group: str, verb: str, construction: str) -> Data:
    rules = grammar.rules
    roles = {role: rules.nouns_in(" ".join(shares).split()) for role, shares in rules.verbs[group].roles.items()}
    phrases = {role: Phrase(nouns[0]) for role, nouns in roles.items()}
    example = grammar.express(Clause(group, verb, construction, phrases, rules.prepositions[0]))
    return {
        "group": group,
        "verb": verb,
        "name": construction,
        "form": rules.constructions[construction].form[OTHERWISE],
        "roles": roles,
        "events": example.message.events,
        "light": verb in rules.light_verbs,
        "grammatical": verb in rules.verbs[group].words,
    }


def _frames(grammar: Grammar) -> Iterator[Data]:
    """Each verb in each of its constructions. Then, for Baker's paradox, the other heavy verbs in the double object."""
    rules = grammar.rules
    for group, entry in rules.verbs.items():
        yield from (_frame(grammar, group, verb, name) for verb in entry.words for name in entry.constructions)
    for verb in rules.lexicon["verb"]:
        if verb not in (*rules.light_verbs, *rules.verbs["transfer"].words):
            yield _frame(grammar, "transfer", verb, "double object")


def language(grammar: Grammar) -> Data:
    """The paper's language, as the menus offer it. Each adjective comes with the nouns that it goes with."""
    rules = grammar.rules
    return {
        "frames": list(_frames(grammar)),
        "nouns": rules.all_nouns,
        "bare": rules.nouns_in(rules.determiners.bare if rules.determiners else ()),
        "adjectives": {word: rules.nouns_in(each.nouns) for each in rules.adjectives.values() for word in each.words},
        "prepositions": rules.prepositions,
        "withheld": {role: rules.nouns_in(nouns) for role, nouns in rules.withheld.items()},
    }


def _entries(name: str, run: Run) -> Iterator[Data]:
    """The networks that ship for a run, each with its test score. The defaults come first."""
    scores = run.log().set_index(["architecture", "subject", "epoch"]).test.to_dict()
    for architecture in reversed(run.architectures):
        earlier = BOOK[name].shipped_epochs if architecture == DUAL else ()
        for subject in run.subjects:
            for epoch in sorted({run.settings.epochs, *earlier}, reverse=True):
                yield {
                    "settings": name,
                    "architecture": architecture,
                    "subject": subject,
                    "epoch": epoch,
                    "score": scores[architecture, subject, epoch],
                    "file": f"{name}-{architecture}-{subject}-{epoch}",
                }


def _lesions(speaker: Speaker) -> dict[str, tuple[str, ...]]:
    return {name: links for name, links in pathways(speaker.network).items() if not name.startswith(BIAS)}


def _catalogue(runs: Mapping[str, Run]) -> Data:
    return {
        "source": source(*runs.values()),
        "labels": SETTINGS | {each: label(each) for run in runs.values() for each in run.architectures},
        "networks": [entry for name, run in runs.items() for entry in _entries(name, run)],
        "pathways": {
            name: {each: _lesions(run.speaker(each)) for each in run.architectures} for name, run in runs.items()
        },
    }


def _datives(grammar: Grammar, nouns: Mapping[str, str]) -> Iterator[Data]:
    """For each dative verb, a message with no cue to its form, and the words of its two forms."""
    plain = {"construction": DOUBLE, "cue": "uncued", "aspect": "simple"}
    phrases = {role: Phrase(noun) for role, noun in nouns.items()}
    for verb in (
        verb for entry in grammar.rules.verbs.values() if DOUBLE in entry.constructions for verb in entry.words
    ):
        clause = replace(next(grammar.clauses(seed=0, require=plain | {"verb": verb})), phrases=phrases)
        item, other = grammar.express(clause), grammar.express(replace(clause, construction=PREPOSITIONAL))
        message = {"roles": item.message.roles, "events": item.message.events}
        yield {"verb": verb, "message": message, "double": item.words, "prepositional": other.words}


def _priming(run: Run) -> dict[str, Data]:
    """The files of the priming demonstration. A prime and a target share no noun."""
    grammar, names = Grammar(run.file("grammar.yaml")), {subject: f"priming-{subject}" for subject in run.subjects[:4]}
    items = {
        "targets": list(_datives(grammar, {"agent": "girl", "patient": "book", "goal": "boy"})),
        "primes": list(_datives(grammar, {"agent": "man", "patient": "ball", "goal": "dog"})),
        "networks": names,
        "rates": [ENGLISH_RATE, 0.5, 1],
    }
    return {"priming": items} | {name: network(run.speaker(subject=subject)) for subject, name in names.items()}


def write(runs: Mapping[str, Run], folder: Path) -> None:
    """Write the data for the runs of `BOOK` as scripts, which a page can load from `file://`."""
    shown = {name: run for name, run in runs.items() if name in SETTINGS}
    files = {
        "catalogue": _catalogue(shown),
        "language": language(english(runs["paper"])),
        "front": network(runs["paper"].speaker()),
        **_priming(runs[PRIMING]),
    }
    for entry in files["catalogue"]["networks"]:
        speaker = runs[entry["settings"]].speaker(entry["architecture"], entry["subject"], entry["epoch"])
        files[entry["file"]] = network(speaker)
    for name, data in files.items():
        text = json.dumps(data, separators=(",", ":"))
        write_atomically(folder / f"{name}.js", f"document.currentScript.data = {text};\n")
