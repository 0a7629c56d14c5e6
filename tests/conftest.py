import numpy as np
import pytest
from hypothesis import settings

import dualpath_lib as dp
from dualpath_lib.networks.plan import NONE
from dualpath_lib.training import rules

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def english():
    return dp.Grammar()


@pytest.fixture(scope="session")
def reference():
    return dp.load()


@pytest.fixture
def write(tmp_path):
    def write(text, name="input.txt"):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


@pytest.fixture
def quick():
    """Arguments for a training run that takes a fraction of a second."""
    small = {"sentences": 40, "test_sentences": 20, "epochs": 30, "test_every": 10}
    return {"subjects": 2, "jobs": 1, "progress": False, **small}


@pytest.fixture(scope="session")
def gradient():
    """The engine's gradient for some sentences, laid out like the weights."""

    def gradient(network, sentences, update=NONE):
        out = np.zeros_like(network.weights)
        rules.add_gradients(network.block(sentences), (0, len(sentences.index)), update, out, np.float32(1))
        return out

    return gradient
