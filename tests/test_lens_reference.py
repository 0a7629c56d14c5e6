"""The code that users train with, against values computed by LENS, the simulator that the paper used."""

import json
from pathlib import Path

import numpy as np
import pytest
import torch

import dualpath_lib as dp
from dualpath_lib.language.message import Vocabulary
from dualpath_lib.networks.network import Network
from dualpath_lib.networks.production import produce
from dualpath_lib.training import adapting, gpu
from dualpath_lib.training.learning import Learner
from dualpath_lib.training.storage import write_arrays

DATA = Path(__file__).parent / "data" / "lens"
CASES = ["dual-path", "no-event-semantics", "linked-path", "prod-srn", "dual-path-resting-bias"]
ONLINE = {  # settings, and the tolerance
    "dougs-momentum": ({"bound": "gradient", "momentum": 0.9, "rate": 0.15, "final_rate": 0.15}, 3e-3),
    "steepest": ({"hidden": 50, "compress": 30, "ccompress": 0, "cword_hidden": True, "cword2": True}, 1e-4),
}


def reference(folder, case, architecture, settings):
    """LENS's values, its corpus, and a network with its starting weights."""
    units, lens = json.loads((folder / "units.json").read_text()), np.load(folder / f"{case}.npz")
    rows = [json.loads(line) for line in (folder / "corpus.jsonl").read_text().splitlines()]
    slots = [unit.split(":") for unit in units.get("message", ()) if not unit.startswith("event:")]
    banks = {role: [concept for other, concept in slots if other == role] for role, _ in slots}
    vocabulary = Vocabulary(*(tuple(units[kind]) for kind in ("word", "concept", "role", "event")), banks or None)
    network = Network(dp.layers(architecture, settings), vocabulary, settings)
    assert {f"initial.{name}" for name in links(network)} == {key for key in lens if key.startswith("initial.")}
    for name, view in links(network).items():
        view[:] = lens[f"initial.{name}"]
    return lens, rows, [dp.Item(dp.Message(row["roles"], row["events"]), tuple(row["words"])) for row in rows], network


def links(network, values=None):
    """LENS calls the previous step's what just `what`."""
    return {name.removeprefix("last_"): view for name, view in network.links(values).items()}


def assert_trained(network, lens, tolerance):
    for name, view in links(network).items():
        np.testing.assert_allclose(view, lens[f"trained.{name}"], rtol=0, atol=tolerance, err_msg=name)


def learner_for(case):
    settings = dp.Settings.of("published", resting_bias=-3 if case.endswith("resting-bias") else 0)
    lens, rows, items, network = reference(DATA, case, case.removesuffix("-resting-bias"), settings)
    return lens, Learner(network, network.encode(items).with_heard([row["heard"] for row in rows]), settings, seed=0)


@pytest.mark.parametrize("case", CASES)
def test_error_gradients_and_trained_weights(case, gradient):
    lens, learner = learner_for(case)
    network = learner.network
    assert produce(network, learner.epoch).word_error == pytest.approx(lens["word_error"].item(), rel=1e-4)
    for name, ours in links(network, gradient(network, learner.epoch)).items():
        expected = lens[f"gradient.{name}"]
        np.testing.assert_allclose(ours, expected, rtol=0, atol=1e-4 * abs(expected).max(), err_msg=name)
    learner.learn(20 * learner.length)
    assert_trained(network, lens, 1e-4)


@pytest.mark.parametrize("device", ["cpu", *["cuda"] * torch.cuda.is_available()])
@pytest.mark.parametrize("case", ["linked-path", "prod-srn"])
def test_the_code_for_gpus(case, device):
    (lens, first), (_, second) = learner_for(case), learner_for(case)
    gpu.learn_together([first, second], 20 * first.length, device)
    assert_trained(second.network, lens, 1e-4)


@pytest.mark.parametrize("case", ONLINE)
def test_weights_after_learning_one_sentence_at_a_time(case, tmp_path):
    values, tolerance = ONLINE[case]
    options = values | {"preset": "online", "epochs": 1, "shuffle": False, "no_message_share": 0, "progress": False}
    lens, _, items, network = reference(DATA / "online", case, "dual-path", dp.Settings.of("online", **values))
    start = dp.train(
        tmp_path / "start", corpus=items[:1], subjects=1, **options
    )  # to be given LENS's units and weights
    start.manifest.model_copy(update={"vocabulary": network.vocabulary}).write(start.folder / "manifest.json")
    write_arrays(start.checkpoint("dual-path", 1, 1), network.links())
    assert_trained(
        dp.train(tmp_path / "run", start=start.folder, corpus=items, **options).speaker().network, lens, tolerance
    )


@pytest.mark.parametrize("case", ONLINE)
def test_each_words_error_while_learning(case):
    values, tolerance = ONLINE[case]
    settings = dp.Settings.of("online", no_message_share=0, **values)
    lens, _, items, network = reference(DATA / "online", case, "dual-path", settings)
    learner, errors = Learner(network, network.encode(items).with_heard(True), settings, seed=0), []
    for done, item in enumerate(items, 1):
        errors += list(adapting.listen(network, settings, network.encode([item]).with_heard(True), 0, ())[1])
        learner.learn(done)
    for layer in ("word", "hidden"):
        column = network.names.index(layer) - len(network.names)  # the computed layers come last
        np.testing.assert_allclose(np.array(errors)[:, column], lens[f"error.{layer}"], rtol=tolerance, atol=tolerance)


def test_hearing_with_learning_on():
    settings = dp.Settings.of("online", **ONLINE["steepest"][0])
    lens, _, items, network = reference(DATA / "online", "steepest", "dual-path", settings)
    speaker, second_ends = dp.Speaker(network, settings, 20), np.cumsum([len(item.words) for item in items]) - 1
    heard = speaker.hear(items, rate=0.1)
    for name in ("word", "hidden"):
        np.testing.assert_allclose(heard[f"error:{name}"], np.delete(lens[f"error.{name}"], second_ends), atol=2e-4)
    assert_trained(speaker.learned(items).network, lens, 1e-4)
