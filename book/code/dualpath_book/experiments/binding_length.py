"""Chang's later programs count the bindings in the length of a step. Would that make networks more fragile?"""

import numpy as np
import torch

from dualpath_book.experiments import symbolic
from dualpath_book.experiments.aphasia import DRAWS, LITERAL, SHORT_TEST, Examination, damaged
from dualpath_book.experiments.symbolic import english
from dualpath_lib.networks.links import ONE
from dualpath_lib.networks.network import Network
from dualpath_lib.training import gpu, rules
from dualpath_lib.training.learning import Learner, experience
from dualpath_lib.training.run import Run
from dualpath_lib.training.speaker import Speaker


def _binding_gradient(learner: Learner, batch: gpu.Batch) -> float:
    """The length of the gradient of all the links between roles and concepts, were they learned like any other."""
    network = learner.network
    nudge = torch.zeros(batch.bindings.shape[2:], requires_grad=True)
    weights = {name: torch.tensor(links[None]) for name, links in network.links().items()}
    gpu.error(network, weights, batch._replace(bindings=batch.bindings + nudge / network.design.binding)).backward()
    return float(torch.linalg.vector_norm(nudge.grad))


def with_bindings_in_the_length(run: Run, subject: int) -> dict[str, float]:
    """Train a subject of `run` again, with the bindings counting towards the length of the step that is bounded.

    Their part of the length changes slowly, and is measured every tenth epoch. Returns the subject's
    accuracy, and the percentage of words that it gets right after each of the manuscript's lesions.
    """
    settings, items = run.settings, run.training_set(subject)
    network = Network(run.manifest.tables["dual-path"], run.vocabulary, settings, seed=subject)
    epoch = experience(network.encode(items), [1] * len(items), settings, seed=subject)
    learner = Learner(network, epoch, settings.changed(bound="nothing"), seed=subject)
    batch, every, rule = gpu.batch_of(network, [learner.epoch], "cpu"), (0, len(items)), learner.rule
    for done in range(settings.epochs):
        if done % 10 == 0:
            bindings = _binding_gradient(learner, batch)
        sentences, (update,) = learner.next_updates(learner.done + len(items))
        rules.add_gradients(learner.block._replace(sentences=sentences), every, done, rule.gradient, ONE)
        length = update["rate"] * np.hypot(np.linalg.norm(rule.gradient), bindings)
        rules.apply_gradient(network.weights, rule, np.float32(update["rate"] / max(1, length)), ONE)
    whole = Speaker(network, settings, run.manifest.longest)
    examination = Examination(english(run), whole, run.test_set[:SHORT_TEST])
    found = {"subject": subject, "test": whole.produce(symbolic.items(run, "test", subject)).accuracy}
    for lesion, size in LITERAL.items():
        copies = (damaged(whole, subject, lesion, size, draw) for draw in range(DRAWS))
        found[lesion] = float(np.mean([examination.scores(copy)["words"] for copy in copies]))
    return found
