import csv
import io
import subprocess
import sys

import pytest

from dualpath_lib.cli import main

CHASE = ["agent=DOG,DEF", "action=CHASE", "patient=CAT", "events=CAUSE,AFFECTED:0.8"]
CORPUS = "sentence,events,role:x,note\n=x no .,,EQ,NA\nnull NA .,,NULL,=1+1\n"


@pytest.fixture
def cli(capsys):
    def cli(*arguments, status=0):
        assert main(list(map(str, arguments))) == status
        output = capsys.readouterr()
        return output.err if status else output.out

    return cli


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_say(cli):
    assert cli("say", *CHASE) == "the dog chase a cat .\n"
    assert "dog" not in cli("say", *CHASE, "--lesion", "what-word", "100")
    where = rows(cli("say", *CHASE, "--activations", "where"))
    at_dog = {row["unit"]: float(row["activation"]) for row in where if row["word"] == "dog"}
    assert at_dog["agent"] > at_dog["patient"]


def test_sample_never_overwrites(cli, tmp_path):
    cli("sample", "--sentences", 3, "--out", tmp_path / "a.csv")
    assert "already exists" in cli("sample", "--out", tmp_path / "a.csv", status=2)
    assert (tmp_path / "a.csv").read_text() == cli("sample", "--sentences", 3)


def test_awkward_words_go_from_corpus_to_trials(cli, write, tmp_path):
    corpus, run = write(CORPUS), tmp_path / "run"
    assert "100.0% of training" in cli("train", "--corpus", corpus, "--subjects", 1, "--epochs", 400, "--out", run)
    trials = [
        [row[name] for name in ("target", "produced", "correct", "note")]
        for row in rows(cli("test", run, "--corpus", corpus))
    ]
    assert trials == [[" =x no .", " =x no .", "true", "NA"], ["null NA .", "null NA .", "true", " =1+1"]]

    for old, new, kind in [
        ("null NA", "nul NA", "word 'nul'"),
        ("NULL", "OWL", "concept 'OWL'"),
        (":x", ":y", "role 'y'"),
    ]:
        error = cli("test", run, "--corpus", write(CORPUS.replace(old, new), "items.csv"), status=2)
        assert "items.csv, line" in error and f"unknown {kind}" in error


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["test", "nowhere"], "nowhere: not a run folder"),
        (["sample", "--grammar", "nowhere.yaml"], "nowhere.yaml: No such file"),
        (["sample", "--grammar", "englsh"], "did you mean 'english'"),
        (["sample", "--sentences", "0"], "a whole number from 1 to 100,000"),
        (["say", "agent=DOG", "--epoch", "7"], "saved epochs are [1000, 2000, 3000, 4000]"),
        (["say", "agent=DOG", "--lesion", "what-word", "lots"], "percentage"),
        (["train", "--out", "x", "--preset", "modren"], "did you mean 'modern'"),
        (["train", "--out", "x", "--architecture", "dualpath"], "did you mean 'dual-path'"),
        (["train", "--out", "x", "--subjects", "0"], "subjects must be a whole number from 1"),
        (["train", "--out", "x", "--grammar", "english", "--corpus", "c.csv"], "not both"),
        (["book"], "no _toc.yml"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(cli, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    error = cli(*arguments, status=2)
    assert cause in error and error.count("\n") == 1
    assert not list(tmp_path.iterdir())


def test_sample_is_apart_from_every_training_set_by_default(cli):
    assert cli("sample", "--training") != cli("sample", "--training", "--seed", 1)


def test_hear_prime_go_on_and_draw(cli, write, tmp_path):
    run, later, options = tmp_path / "run", tmp_path / "later", ["--epochs", 300, "--jobs", 1]
    corpus = write("sentence,events,role:x\nup cat,,CAT\ncat up,,CAT\n")
    cli("train", "--corpus", corpus, corpus, "--preset", "online", "--out", run, *options)
    words = rows(cli("hear", run, write("cat up.\n", "plain.txt"), "--distribution"))
    assert [(row["subject"], row["word"]) for row in words] == [(s, word) for s in "12" for word in ("cat", "up", ".")]
    assert all(row["probability"] == row[f"p:{row['word']}"] and row["error:hidden"] for row in words)
    targets = "events,role:x,prime,form:early,form:late\n"
    targets += ",CAT,up cat. up cat.,up cat,cat up\n,CAT,cat up. cat up.,up cat,cat up\n"
    trials = rows(cli("prime", run, write(targets, "targets.csv"), "--rate", 0.3))
    assert [row["produced_form"] for row in trials] == ["early", "late"] * 2
    cli("train", "--start", run, "--out", later, *options)
    assert {row["epoch"] for row in rows(cli("test", later, "--corpus", corpus, "--epoch", "all"))} == {"0", "300"}
    cli("curves", later, "--out", tmp_path / "curves.png")
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")


def test_help_and_sample_need_no_compiler():
    code = "from dualpath_lib.cli import *; main(['sample']); assert 'numba' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
