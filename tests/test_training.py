import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
import safetensors.numpy

import dualpath_lib as dp
from dualpath_lib.training import job, storage, workers
from dualpath_lib.training.settings import PRESETS

FORMAT_1 = Path(__file__).parent / "data" / "format-1"


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


def die_after(writes, patch):
    allowed, real = iter(range(writes)), job.write_atomically

    def dying(path, data):
        if "subject" in str(path) and next(allowed, None) is None:
            raise KeyboardInterrupt
        real(path, data)

    for module in (job, storage):
        patch.setattr(module, "write_atomically", dying)


@pytest.mark.parametrize(
    "values",
    [{}, {"preset": "modern"}, {"preset": "online", "epochs": 2, "momentum": 0.5, "test_every_sentences": 27}],
)
def test_a_run_killed_at_any_write_ends_as_an_unbroken_one(tmp_path, quick, monkeypatch, values):
    quick |= {"subjects": 1} | values
    unbroken = contents(dp.train(tmp_path / "unbroken", **quick).folder)
    for last in range(8):  # three tests, each writing a log, momentum (but for the last) and weights
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            die_after(last, patch)
            dp.train(tmp_path / str(last), **quick)
        assert contents(dp.train(tmp_path / str(last), jobs=1, progress=False).folder) == unbroken


@pytest.mark.parametrize("values", [{}, {"preset": "online", "sentences": 5000, "epochs": 1}])
def test_jobs_change_nothing(tmp_path, quick, values):
    one, two = (dp.train(tmp_path / str(jobs), **quick | values | {"jobs": jobs}) for jobs in (1, 2))
    assert contents(one.folder) == contents(two.folder)


def test_a_dask_cluster_changes_nothing(tmp_path, quick):
    from dask.distributed import Client

    cluster = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with Client(**cluster) as client, joblib.parallel_config(backend="dask"):
        spread = dp.train(tmp_path / "dask", **quick | {"jobs": None})
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) >= 2
    assert contents(spread.folder) == contents(dp.train(tmp_path / "here", **quick).folder)


def test_subjects_trained_together_learn_as_they_do_apart(tmp_path, quick):
    apart, together = (dp.train(tmp_path / str(n), together=n, **quick) for n in (1, 2))
    assert contents(apart.folder) == contents(together.folder)


def test_a_second_train_is_kept_out(tmp_path, quick):
    with workers.locked(tmp_path), pytest.raises(dp.InputError, match="another `train` is at work"):
        dp.train(tmp_path, **quick)
    assert dp.train(tmp_path, **quick).subjects == [1, 2]


def test_workers_end_with_their_parent(tmp_path):
    code = (
        f"import dualpath_lib as dp; dp.train({str(tmp_path)!r}, sentences=9, test_sentences=1, epochs=10**6, jobs=2)"
    )
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE, start_new_session=True) as parent:
        try:
            while not list(tmp_path.glob("*/*/epoch-*")):
                assert parent.poll() is None
                time.sleep(0.1)
            parent.kill()
            parent.communicate(timeout=60)  # the workers hold the other end of the pipe for as long as they live
        except BaseException:
            os.killpg(parent.pid, 9)
            raise
    with workers.locked(tmp_path):
        pass


def test_subjects_and_architectures_can_be_added(tmp_path, quick):
    dp.train(tmp_path / "grown", **quick | {"subjects": 1})
    grown = dp.train(tmp_path / "grown", architecture="prod-srn", **quick)
    whole = dp.train(tmp_path / "whole", architecture=["dual-path", "prod-srn"], **quick)
    assert contents(grown.folder) == contents(whole.folder)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"epochs": 40}, "epochs 30, not 40"),
        ({"preset": "published"}, "context mean, not copy"),
        ({"seed": 2}, "seed 1, not 2"),
        ({"grammar": "as-described"}, "another grammar or corpus"),
        ({"corpus": dp.Grammar().sample(9, seed=1)}, "another grammar or corpus"),
        ({"test": dp.Grammar().sample(9, seed=1)}, "another grammar or corpus"),
    ],
)
def test_another_run_is_neither_reused_nor_overwritten(tmp_path, quick, change, cause):
    before = contents(dp.train(tmp_path, **quick).folder)
    with pytest.raises(dp.InputError, match=cause):
        dp.train(tmp_path, **quick | change)
    assert contents(tmp_path) == before


def test_a_folder_of_other_things_is_left_alone(tmp_path, write, quick):
    write("my thesis")
    with pytest.raises(dp.InputError, match="not a run"):
        dp.train(tmp_path, **quick)


@pytest.mark.parametrize(
    "name",
    [
        "manifest.json",
        "grammar.yaml",
        "corpora/test.csv",
        "dual-path/subject-1/epoch-30.safetensors",
        "dual-path/subject-2/log.csv",
    ],
)
def test_a_truncated_file_is_named(tmp_path, quick, name):
    dp.train(tmp_path, **quick)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-9])
    with pytest.raises(dp.InputError, match=name):
        dp.load(tmp_path).test(), dp.load(tmp_path).log()


def test_lost_files_are_made_again(tmp_path, quick):
    before = contents(dp.train(tmp_path, **quick).folder)
    shutil.rmtree(tmp_path / "corpora")
    (tmp_path / "dual-path/subject-1/epoch-30.safetensors").unlink()
    assert contents(dp.train(tmp_path, **quick).folder) == before


def test_finished_weights_are_never_written_again(tmp_path, quick):
    run = dp.train(tmp_path, **quick)
    log, files = run.log().dropna(), {s: run.checkpoint("dual-path", s, 30).stat().st_ino for s in run.subjects}
    run.checkpoint("dual-path", 1, 10).unlink()
    (run.home("dual-path", 2) / "log.csv").unlink()
    again = dp.train(tmp_path, **quick | {"subjects": 3})
    assert {s: run.checkpoint("dual-path", s, 30).stat().st_ino for s in run.subjects} == files
    assert again.log().dropna().query("subject < 3").to_numpy().tolist() == log.to_numpy().tolist()


def test_an_interrupted_addition_leaves_the_run_usable(tmp_path, quick, monkeypatch):
    before = dp.train(tmp_path, **quick).test()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        die_after(4, patch)
        dp.train(tmp_path, architecture="prod-srn", **quick | {"subjects": 3})
    pd.testing.assert_frame_equal(dp.load(tmp_path).test(), before)
    assert set(dp.load(tmp_path).log().subject) == {1, 2}


def test_weights_that_blow_up_are_not_saved(tmp_path, quick):
    with pytest.raises(dp.InputError, match=r"subject-1, epoch \d+: the weights grew without bound"):
        dp.train(tmp_path, rate=100, hidden_decay=1, compress_decay=1, **quick)
    assert not list(tmp_path.rglob("*.safetensors"))


@pytest.mark.parametrize("old", [False, True])
def test_weights_with_a_zeroed_stretch_are_refused(tmp_path, quick, old):
    run = dp.load(shutil.copytree(FORMAT_1 / "run", tmp_path / "run")) if old else dp.train(tmp_path, **quick)
    path = run.checkpoint("dual-path", 1, run.settings.epochs)
    path.write_bytes(path.read_bytes()[:-64] + bytes(64))
    with pytest.raises(dp.InputError, match=f"{path.name}: damaged"):
        run.speaker()


def test_resuming_takes_its_settings_from_the_manifest(tmp_path, quick, monkeypatch):
    hidden = dp.train(tmp_path, preset="modern", **quick).settings.hidden
    monkeypatch.setitem(PRESETS["modern"], "hidden", 5)
    assert dp.train(tmp_path, preset="modern", **quick | {"subjects": 3}).settings.hidden == hidden


def test_each_subject_can_have_its_own_corpus(tmp_path, quick, english):
    corpora = [english.sample(size, seed=size) for size in (5, 8)]
    run = dp.train(tmp_path, corpus=corpora, **quick)
    assert [run.training_set(subject) for subject in run.subjects] == corpora
    assert set(run.vocabulary.words) == {word for corpus in corpora for item in corpus for word in item.words}
    with pytest.raises(dp.InputError, match="2 corpora for 3 subjects"):
        dp.train(tmp_path, corpus=corpora, **quick | {"subjects": 3})


@pytest.mark.parametrize(("noun", "particle", "event"), [("cat", "niet?", "E"), ("etc.", "=", "E"), ("cat", "ka", "1")])
def test_any_word_of_a_grammar_can_be_learned(tmp_path, write, quick, noun, particle, event):
    text = f"roles: action x\nevents: {event}\nnouns: {{all: dog {noun}}}\n"
    text += f"constructions:\n  c:\n    events: {event}\n    form: <x> <verb> {particle}\n"
    grammar = dp.Grammar(write(text + "verbs: {v: {words: sleep, roles: {x: all}, constructions: {c: 1}}}"))
    run = dp.train(tmp_path / "run", grammar=grammar, **quick | {"epochs": 200})
    assert run.training_set(1) == grammar.sample(40, seed=1, training=True)
    assert set(run.test().produced) == {f"dog sleep {particle} .", f"{noun} sleep {particle} ."}


def test_a_table_of_ones_own_is_stored_with_the_run(tmp_path, quick):
    plain = dp.layers("dual-path", dp.Settings())
    table = [replace(row, inputs=(*row.inputs, "hidden")) if row.name == "word" else row for row in plain]
    dp.train(tmp_path, architecture={"shortcut": table}, **quick)
    network = dp.load(tmp_path).speaker("shortcut").network
    assert network.table == table and network.links()["hidden-word"].shape == (20, 64)
    with pytest.raises(dp.InputError, match="another table for shortcut"):
        dp.train(tmp_path, architecture={"shortcut": plain}, **quick)


@pytest.mark.parametrize("change", [{"hidden": 40}, {"resting_bias": -3}, {"through_time": True}])
def test_a_setting_that_cannot_reach_ones_own_table_is_refused(tmp_path, quick, change):
    for name in ("mine", "dual-path"):
        with pytest.raises(dp.InputError, match=f"{name}: its table was made with {next(iter(change))}"):
            dp.train(tmp_path, architecture={name: dp.layers("dual-path", dp.Settings())}, **quick | change)
    table = dp.layers("dual-path", dp.Settings(**change))
    assert dp.train(tmp_path, architecture={"mine": table}, **quick | change).speaker().network.table == table


@pytest.mark.parametrize("made", PRESETS)
def test_a_table_made_with_one_preset_is_not_trained_with_another(tmp_path, quick, made):
    def tables(preset):
        *rows, word = dp.layers("dual-path", dp.Settings.of(preset))
        return {"mine": [*rows, replace(word, inputs=(*word.inputs, "hidden"))]}

    for preset in PRESETS:
        if tables(preset) == tables(made):
            dp.train(tmp_path / preset, architecture=tables(made), preset=preset, **quick | {"epochs": 1})
        else:
            with pytest.raises(dp.InputError, match="mine: its table was made with"):
                dp.train(tmp_path / preset, architecture=tables(made), preset=preset, **quick)


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("change", [{"what": {"rest": -3}, "cwhat": {"rest": -3}}, {"hidden": {"units": 7}}])
def test_a_layer_can_be_changed_in_the_table_alone(tmp_path, quick, preset, change):
    table = [replace(row, **change.get(row.name, {})) for row in dp.layers("dual-path", dp.Settings.of(preset))]
    run = dp.train(tmp_path, architecture={"mine": table}, preset=preset, **quick | {"epochs": 1})
    assert run.speaker().network.table == table


def test_one_architectures_size_is_not_mistaken_for_anothers(tmp_path, quick):
    sizes = {"hidden": 50, "srn_hidden": 20}
    tables = {f"my-{name}": dp.layers(name, dp.Settings(**sizes)) for name in ("dual-path", "prod-srn")}
    run = dp.train(tmp_path, architecture=tables, **quick | sizes)
    assert [run.speaker(name).network.sizes["hidden"] for name in tables] == [50, 20]
    with pytest.raises(dp.InputError, match="made with hidden 20, not 50"):
        dp.train(tmp_path, architecture={"plain": dp.layers("dual-path", dp.Settings())}, **quick | sizes)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_table_written_by_hand_trains_with_any_preset(tmp_path, quick, preset):
    table = [
        dp.Memory("cword", "word"),
        dp.Memory("context", "hidden", 0.5),
        dp.Layer("hidden", 20, ("cword", "context")),
    ]
    table.append(dp.Layer("word", "words", ("hidden", "bias"), softmax=True, speaks=True))
    run = dp.train(tmp_path, architecture={"elman": table}, preset=preset, **quick | {"epochs": 1})
    assert run.speaker(subject=1.0).network.table == table


def test_tables_can_compare_the_values_of_a_setting(tmp_path, quick):
    tables = {f"size-{n}": dp.layers("dual-path", dp.Settings(hidden=n)) for n in (5, 9)}
    with pytest.raises(dp.InputError, match="made with compress 10, not 3"):
        dp.train(tmp_path, architecture=tables, compress=3, **quick)
    run = dp.train(tmp_path, architecture=tables, **quick)
    assert [run.speaker(name).network.sizes["hidden"] for name in tables] == [5, 9]


def test_the_table_of_an_interrupted_addition_is_not_forgotten(tmp_path, quick, monkeypatch):
    table = dp.layers("dual-path", dp.train(tmp_path, **quick).settings)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        die_after(9, patch)
        dp.train(tmp_path, architecture={"mine": table}, **quick)
    assert dp.train(tmp_path, **quick).architectures == ["dual-path"]
    with pytest.raises(dp.InputError, match="another table for mine"):
        dp.train(tmp_path, architecture={"mine": [*table[:-1], replace(table[-1], rest=1)]}, **quick)
    assert dp.train(tmp_path, architecture="mine", **quick).architectures == ["mine", "dual-path"]


def test_all_means_the_four_and_whatever_else_is_named(tmp_path, quick):
    table = dp.layers("dual-path", dp.Settings())
    with pytest.raises(dp.InputError, match="'all' cannot name"):
        dp.train(tmp_path, architecture={"all": table}, **quick)
    dp.train(tmp_path, architecture={"mine": table}, **quick)
    assert len(dp.train(tmp_path, architecture=["mine", "all"], **quick).architectures) == 5


def test_a_start_is_known_by_all_its_weights(tmp_path, quick):
    first = dp.train(tmp_path / "first", architecture="prod-srn", **quick)
    later = dp.train(tmp_path / "later", start=first, **quick)
    first = dp.train(first.folder, architecture="dual-path", **quick)
    assert len(dp.train(later.folder, start=first, architecture="dual-path", **quick).architectures) == 2
    shutil.copy(first.checkpoint("prod-srn", 2, 10), first.checkpoint("prod-srn", 2, 30))
    before = contents(later.folder)
    with pytest.raises(dp.InputError, match=r"made with another start\."):
        dp.train(later.folder, start=first, **quick)
    assert contents(later.folder) == before


def test_training_leaves_torch_alone(tmp_path):
    code = f"import sys, dualpath_lib as dp; dp.train({str(tmp_path)!r}, epochs=1, subjects=1)"
    code += "; assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "manifest.json").write_text(json.dumps({"format": 3}))
    with pytest.raises(dp.InputError, match="format 3 is newer"):
        dp.load(tmp_path)


def test_settings_come_from_preset_then_file_then_keywords(write):
    settings = dp.Settings.of("published", write("context: mean\nhidden: 7\nepochs: 5\n"), epochs=9)
    assert (settings.cwhere2, settings.context, settings.hidden, settings.epochs) == ("sum", "mean", 7, 9)


@pytest.mark.parametrize(
    ("text", "cause"), [("rate: 1\nhiden: 7", "line 2, hiden.*did you mean 'hidden'"), ("epochs: -1", "line 1, epochs")]
)
def test_bad_settings_are_placed(write, text, cause):
    with pytest.raises(dp.InputError, match=cause):
        dp.Settings.of(file=write(text))


def test_prominence_alone_can_be_learned(tmp_path, write):
    pairs = [("XX,-8,YY", "{0} see {1}"), ("YY,-8,XX", "{1} by {0} seen")]
    lines = [
        f"mess: X={x.upper()} Y={y.upper()} E={events}\nsent: {form.format(x, y)} ."
        for x in "abcd" for y in "abcd" if x != y for events, form in pairs
    ]  # fmt: skip
    corpus = write("\n".join(lines))
    run = dp.train(tmp_path / "run", corpus=corpus, preset="modern", subjects=1, progress=False)
    assert run.test(corpus).correct.all()
    assert run.speaker().say("X=A Y=B E=YY,XX") == "b by a seen ."


def test_a_run_of_format_1_opens_says_the_same_and_resumes(tmp_path):
    old, said = dp.load(shutil.copytree(FORMAT_1 / "run", tmp_path / "run")), pd.read_csv(FORMAT_1 / "produced.csv")
    assert old.speaker().utter(old.test_set) == list(said.query("subject == 1").produced.str.strip())
    first = old.checkpoint("dual-path", 1, 150).read_bytes()

    run = dp.train(old.folder, grammar="verb-final", preset="modern", jobs=1, progress=False)
    assert run.checkpoint("dual-path", 1, 150).read_bytes() == first
    expected = safetensors.numpy.load_file(FORMAT_1 / "finished.safetensors")
    for name, weights in run.speaker(subject=2).network.links().items():
        np.testing.assert_allclose(weights, expected[name], atol=2e-3)
    unseen = 100 * run.test().query("not seen").groupby("subject").correct.mean()
    assert list(run.log().query("epoch == 150").test) == pytest.approx(list(unseen), abs=1e-3)
