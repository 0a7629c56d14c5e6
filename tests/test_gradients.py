"""The hand-written back-propagation against torch's autograd, on networks written out from their equations."""

from itertools import repeat

import torch
from hypothesis import given
from hypothesis import strategies as st

from dualpath_lib import Settings
from dualpath_lib.networks.batch import chunked
from dualpath_lib.networks.network import Network

DESIGNS = st.builds(
    Settings,
    word_choice=st.sampled_from(["flat", "two-stage"]),
    context=st.sampled_from(["mean", "copy"]),
    centred=st.booleans(),
    through_time=st.booleans(),
    cwhat_error=st.sampled_from([1, 0.2]),
)


def plain_error(w, network, item, heard, noise):
    """The error on one sentence."""
    vocabulary, design, message = network.vocabulary, network.design, item.message
    bindings = torch.tensor(
        [[6.0 * (c in message.roles.get(r, ())) for c in vocabulary.concepts] for r in vocabulary.roles]
    )
    event = torch.tensor([message.events.get(name, 0.0) for name in vocabulary.events])
    slots = torch.tensor([float(slot in message.bindings) for slot in vocabulary.slots])

    def net(layer, **sources):
        return sum(x @ w[f"{name}-{layer}"] for name, x in sources.items()) + w[f"bias-{layer}"][0]

    def squash(x):
        return (x / 2).tanh() / 2 if design.centred else x.sigmoid()

    cword, cwhere2, what, error = torch.zeros(64), torch.zeros(4), torch.full((52,), 0.5), 0
    context = squash(torch.zeros(network.sizes["hidden"]))
    for target in map(vocabulary.words.index, item.words):
        if network.architecture == "prod-srn":
            hidden = squash(net("hidden", cword=cword, context=context, message=torch.cat([slots, event])))
            word = net("word", hidden=hidden)
        else:
            cwhat = (cword @ w["cword-cwhat"]).sigmoid()
            error += design.cwhat_error * torch.nn.functional.binary_cross_entropy(
                cwhat, what.detach(), reduction="sum"
            )
            cwhere = (bindings @ cwhat + net("cwhere")).softmax(0)
            ccompress = squash(net("ccompress", cword=cword) + noise)
            hidden = squash(
                net("hidden", cwhere=cwhere, cwhere2=cwhere2, ccompress=ccompress, context=context, event=event)
            )
            what = ((hidden @ w["hidden-where"]).sigmoid() @ bindings).sigmoid()
            word = net("word", what=what, compress=squash(net("compress", hidden=hidden)))
            cwhere2 = (cwhere2 + cwhere.detach()) / 2
        first = torch.cat([word[:3], torch.zeros(1)]).softmax(0)
        two_stage = torch.cat([first[:3], first[3] * word[3:].softmax(0)])
        word = two_stage if design.word_choice == "two-stage" else word.softmax(0)
        error -= word[target].log()
        cword = torch.eye(64)[target] if heard else word.detach()
        context = (context + hidden) / 2 if design.context == "mean" else hidden
        context = context if design.through_time else context.detach()
    return error


@given(
    architecture=st.sampled_from(["dual-path", "prod-srn"]),
    design=DESIGNS,
    seed=st.integers(0, 1000),
    count=st.sampled_from([1, 4, 20]),  # with 20, the later words have fewer columns
    size=st.sampled_from([1, 3, 32]),
)
def test_gradient_matches_autograd_however_the_corpus_is_chunked(english, architecture, design, seed, count, size):
    network = Network(architecture, english.vocabulary, design, seeds=[seed, seed + 1])
    corpora, heard = [english.sample(count, seed=seed + i) for i in (0, 1)], [i % 2 == 0 for i in range(count)]
    chunks, noise = chunked(network, corpora, heard=[heard] * 2, size=size, learning=True), torch.linspace(-1, 1, 10)
    network.gradient(chunks)  # nothing may be left over from an earlier pass
    ours = network.links(network.gradient(chunks, repeat(noise[:, None].expand(-1, 32))))
    w = {name: view[1].clone().requires_grad_() for name, view in network.links().items()}
    sum(plain_error(w, network, *pair, noise) for pair in zip(corpora[1], heard, strict=True)).backward()
    for name in w:
        torch.testing.assert_close(ours[name][1], w[name].grad, atol=1e-4 * w[name].grad.abs().max(), rtol=1e-3)
