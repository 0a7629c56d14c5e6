"""The code that trains the book's networks, against values computed by LENS, the simulator that the paper used."""

import json
from pathlib import Path

import numpy as np
import pytest
import torch

from dualpath_lib import Item, Message, Settings
from dualpath_lib.language.message import Vocabulary
from dualpath_lib.networks.network import Network
from dualpath_lib.networks.production import one_core, word_error
from dualpath_lib.training.learning import Learner

DATA = Path(__file__).parent / "data" / "lens"
CASES = ["dual-path", "no-event-semantics", "linked-path", "prod-srn", "dual-path-resting-bias"]
DEVICES = ["cpu", *["cuda"] * torch.cuda.is_available()]


def learner_for(case, device, subjects):
    units = json.loads((DATA / "units.json").read_text())
    rows = [json.loads(line) for line in (DATA / "corpus.jsonl").read_text().splitlines()]
    slots = [unit.split(":") for unit in units["message"] if not unit.startswith("event:")]
    banks = {role: [concept for other, concept in slots if other == role] for role, _ in slots}
    vocabulary = Vocabulary(*(tuple(units[kind]) for kind in ("word", "concept", "role", "event")), banks)
    settings = Settings.of("published", resting_bias=-3 if case.endswith("resting-bias") else 0)
    network = Network(case.removesuffix("-resting-bias"), vocabulary, settings, seeds=range(subjects)).to(device)
    items = [Item(Message(row["roles"], row["events"]), tuple(row["words"])) for row in rows]
    return Learner(network, [items] * subjects, [[row["heard"] for row in rows]] * subjects, settings)


def lens_names(links):
    """The last subject's links. LENS calls the previous step's what just `what`."""
    return {name.removeprefix("last_"): view[-1] for name, view in links.items()}


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("subjects", [1, 2])
@pytest.mark.parametrize("case", CASES)
def test_error_gradients_and_trained_weights(case, subjects, device):
    lens = np.load(DATA / f"{case}.npz")
    with one_core():
        learner = learner_for(case, device, subjects)
        network = learner.network
        weights = lens_names(network.links())
        assert {f"initial.{name}" for name in weights} == {key for key in lens if key.startswith("initial.")}
        for name, view in weights.items():
            view.copy_(torch.from_numpy(lens[f"initial.{name}"]))

        assert word_error(network, learner.chunks)[-1] == pytest.approx(lens["word_error"].item(), rel=1e-4)
        for name, gradient in lens_names(network.links(network.gradient(learner.chunks))).items():
            expected = lens[f"gradient.{name}"]
            np.testing.assert_allclose(gradient.cpu(), expected, rtol=0, atol=1e-4 * abs(expected).max(), err_msg=name)

        learner.learn(20)
        for name, view in weights.items():
            np.testing.assert_allclose(view.cpu(), lens[f"trained.{name}"], rtol=0, atol=1e-4, err_msg=name)
