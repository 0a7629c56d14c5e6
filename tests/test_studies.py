"""A page must come from the code as it is now."""

import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import dualpath_lib as dp
from dualpath_book.experiments.studies import Study
from dualpath_lib.networks import architectures
from dualpath_lib.training import rules

STUDY = Study("small", subjects=1, values={"sentences": 20, "test_sentences": 5, "epochs": 3})


def weights(study, folder):
    return study.train(folder, jobs=1, progress=False).checkpoint("dual-path", study.seed, 3)


def flip_the_sign(patch):
    def uphill(block, rule, updates, learn=rules.learn):
        updates["rate"] *= -1
        learn(block, rule, updates)

    patch.setattr(rules, "learn", uphill)
    return STUDY


def bias_the_where_layer(patch):
    def table(design):
        return [replace(row, rest=-0.1) if row.name == "where" else row for row in architectures.what_where(design)]

    patch.setitem(architectures.ARCHITECTURES, "dual-path", table)
    return STUDY


@pytest.mark.parametrize(
    "change",
    [
        flip_the_sign,
        bias_the_where_layer,
        lambda _: replace(STUDY, grammar="tight"),
        lambda _: replace(STUDY, preset="published"),
    ],
)
def test_a_study_is_retrained_when_and_only_when_it_would_come_out_otherwise(tmp_path, monkeypatch, change):
    path = weights(STUDY, tmp_path / "kept")
    old, written = path.read_bytes(), path.stat().st_mtime_ns
    assert weights(STUDY, tmp_path / "kept").stat().st_mtime_ns == written
    study = change(monkeypatch)
    assert old != weights(study, tmp_path / "kept").read_bytes() == weights(study, tmp_path / "fresh").read_bytes()


def test_compiled_code_is_not_reused_once_any_file_with_compiled_code_has_changed(tmp_path):
    package = Path(dp.__file__).parent
    copy = shutil.copytree(package, tmp_path / package.name, ignore=shutil.ignore_patterns("__pycache__", "reference"))
    code = "from dualpath_lib.networks.compiling import _CACHE; print(_CACHE)"

    def cache():
        return subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=os.environ | {"PYTHONPATH": ""})

    before = cache()
    (copy / "networks" / "arithmetic.py").write_text("")
    assert cache() != before
    compiled = {path for path in package.rglob("*.py") if "networks.compiling import" in path.read_text()}
    assert compiled <= set(dp.networks.compiling._SOURCES)
