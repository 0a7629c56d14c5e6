import json
import re
import shutil
from pathlib import Path

import joblib
import pytest
import torch

import dualpath_lib as dp
from dualpath_lib.training import job


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


@pytest.mark.parametrize("preset", ["manuscript", "modern"])
def test_a_run_killed_at_any_write_ends_as_an_unbroken_one(tmp_path, quick, monkeypatch, preset):
    quick |= {"subjects": 1, "preset": preset}
    unbroken, real = contents(dp.train(tmp_path / "unbroken", **quick).folder), job.write_atomically
    for last in range(8):  # three tests, each writing a log, momentum (but for the last) and weights
        allowed = iter(range(last))

        def dying(path, data, allowed=allowed):
            if next(allowed, None) is None:
                raise KeyboardInterrupt
            real(path, data)

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(job, "write_atomically", dying)
            dp.train(tmp_path / str(last), **quick)
        assert contents(dp.train(tmp_path / str(last), **quick).folder) == unbroken


def test_jobs_change_nothing(tmp_path, quick):
    one, two = (dp.train(tmp_path / str(jobs), **quick | {"jobs": jobs}) for jobs in (1, 2))
    assert contents(one.folder) == contents(two.folder)


def test_a_dask_cluster_changes_nothing(tmp_path, quick):
    from dask.distributed import Client

    cluster = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with Client(**cluster) as client, joblib.parallel_config(backend="dask"):
        spread = dp.train(tmp_path / "dask", **quick | {"jobs": None})
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) >= 2
    assert contents(spread.folder) == contents(dp.train(tmp_path / "here", **quick).folder)


@pytest.mark.parametrize("device", ["cpu", *["cuda"] * torch.cuda.is_available()])
@pytest.mark.parametrize("preset", ["manuscript", "modern"])
def test_subjects_trained_together_learn_as_they_do_apart(tmp_path, quick, preset, device):
    quick |= {"preset": preset, "architecture": "all"}
    apart = dp.train(tmp_path / "apart", **quick)
    together = dp.train(tmp_path / "together", together=2, device=device, **quick)
    for architecture in apart.architectures:
        for subject in apart.subjects:
            weights = [run.speaker(architecture, subject).network.weights for run in (apart, together)]
            torch.testing.assert_close(*weights, atol=1e-3, rtol=0)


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
    (tmp_path / "dual-path/subject-1/epoch-20.safetensors").unlink()
    (tmp_path / "dual-path/subject-2/log.csv").unlink()
    assert contents(dp.train(tmp_path, **quick).folder) == before


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "manifest.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(dp.InputError, match="format 2 is newer"):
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


def test_order_within_e_alone_can_be_learned(tmp_path, write):
    pairs = [("XX,YY", "{0} see {1}"), ("YY,XX", "{1} by {0} seen")]
    lines = [
        f"mess: X={x.upper()} Y={y.upper()} E={events}\nsent: {form.format(x, y)} ."
        for x in "abcd" for y in "abcd" if x != y for events, form in pairs
    ]  # fmt: skip
    corpus = write("\n".join(lines))
    run = dp.train(tmp_path / "run", corpus=corpus, preset="modern", subjects=1, progress=False)
    assert run.test(corpus).correct.all()
    assert run.speaker().say("X=A Y=B E=YY,XX") == "b by a seen ."


def test_a_run_of_the_first_release_opens_and_is_repeated_by_the_changelogs_step(tmp_path, write):
    tests = Path(__file__).parent
    old = dp.load(shutil.copytree(tests / "data/modern-0.1.0", tmp_path / "run"))
    corpus = old.file("corpora/train.csv")
    assert list(old.test(corpus).produced) == ["cat sleep .", "dog sleep .", "dog run ."]

    again = {"corpus": corpus, "preset": "modern", "subjects": 1, "test_every": 800, "jobs": 1, "progress": False}
    with pytest.raises(dp.InputError, match="this run was made with hidden 20, not 30"):
        dp.train(old.folder, **again)
    (values,) = re.findall(r"```yaml\n(.*?)```", (tests.parent / "CHANGELOG.md").read_text(), re.DOTALL)
    logged = old.log().query("epoch <= 20")
    shutil.rmtree(old.home("dual-path", 1))
    retrained = dp.train(old.folder, settings=write(values, "old.yaml"), **again).log().query("epoch <= 20")
    assert list(retrained.word_error) == pytest.approx(list(logged.word_error), rel=1e-3)


def test_trials_tell_another_form_from_an_error(reference):
    table = reference.test(reference.test_set[:300], architecture="no-event-semantics")
    other_form = table[table.valid & ~table.correct]
    assert len(table) == 4 * 300 and table.valid[table.correct].all() and 0 < len(other_form) < (~table.correct).sum()
    assert not other_form.construction.isin(["motion", "cause-motion", "change of state"]).any()


def test_a_users_column_never_replaces_ours(reference):
    item = reference.test_set[0]
    table = reference.test([dp.Item(item.message, item.words, {"subject": "mine", "corpus_subject": "too"})])
    assert table.iloc[0][["subject", "corpus_corpus_subject", "corpus_subject"]].tolist() == [1, "mine", "too"]
