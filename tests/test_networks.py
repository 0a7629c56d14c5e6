"""What LENS does not cover: hand-worked dynamics, autograd as a second opinion, production and lesions."""

import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from dualpath_lib import InputError, Item, Message, Settings, Speaker
from dualpath_lib.language.message import Vocabulary
from dualpath_lib.networks import rivals
from dualpath_lib.networks.batch import chunked
from dualpath_lib.networks.network import Network
from dualpath_lib.networks.production import produce, spoken
from dualpath_lib.training.learning import Learner, dougs_momentum, experience

TINY = Vocabulary((".", "x", "y", "z"), ("X", "Y"), ("one", "two"), ("E",))
ITEM = Item(Message({"one": ("X",)}, {"E": 1.0}), ("x", "y", ".", "."))
CHASE = "agent=DOG,DEF action=CHASE patient=CAT events=CAUSE,AFFECTED:0.8"


def blank(**values):
    """With no weights, every logistic unit is at 0.5 and every soft-max is uniform."""
    network = Network("dual-path", TINY, Settings.of(**values), seeds=[0])
    network.weights.zero_()
    return network


def recorded(network, layer, heard=False):
    return produce(network, chunked(network, [[ITEM]], heard=[[heard]]), [layer])[0].activity[layer][0]


@pytest.mark.parametrize(("rule", "expected"), [("mean", [0.5, 0.7, 0.8, 0.85]), ("copy", [0.5, 0.9, 0.9, 0.9])])
def test_context(rule, expected):
    network = blank(context=rule)
    network.links()["bias-hidden"].fill_(math.log(9))  # hidden is 0.9
    np.testing.assert_allclose(recorded(network, "context")[:, 0], expected, atol=1e-6)


@pytest.mark.parametrize(("rule", "shares"), [("mean", [0, 1 / 2, 3 / 4, 7 / 8]), ("sum", [0, 1, 2, 3])])
def test_cwhere2(rule, shares):
    cwhere = 1 / (1 + math.exp(-3))  # one binding of 6 from a cwhat unit at 0.5, against none
    np.testing.assert_allclose(recorded(blank(cwhere2=rule), "cwhere2")[:, 0], np.multiply(shares, cwhere), atol=1e-6)


@pytest.mark.parametrize(
    ("rule", "heard", "expected"),
    [("alone", True, [0, 1, 0, 0]), ("added", True, [0.25, 1.25, 0.25, 0.25]), ("alone", False, [0.25] * 4)],
)
def test_cword_after_the_first_word(rule, heard, expected):
    np.testing.assert_allclose(recorded(blank(heard=rule), "cword", heard)[:2], [[0] * 4, expected], atol=1e-6)


def test_resting_bias_and_binding():
    np.testing.assert_allclose(recorded(blank(resting_bias=-3), "what")[0], [0.5, 1 / (1 + math.exp(3))], atol=1e-6)


def test_two_stage_choice_shares_half_among_the_other_words():
    np.testing.assert_allclose(
        recorded(blank(word_choice="two-stage"), "word")[0], [1 / 2, 1 / 6, 1 / 6, 1 / 6], atol=1e-6
    )


def test_a_word_counts_only_above_one_half():
    activity = torch.tensor([[0.5, 0.3, 0.2], [0.2, 0.51, 0.29], [0.9, 0.1, 0.0]]).T
    assert spoken(activity).tolist() == [-1, 1, 0]


def test_dougs_momentum_shortens_only_long_gradients():
    weights, step = torch.zeros(2, 2), torch.ones(2, 2)
    dougs_momentum(weights, step, torch.tensor([[3.0, 4.0], [0.3, 0.4]]), rate=0.5, momentum=0.9)
    np.testing.assert_allclose(weights, [[0.6, 0.5], [0.75, 0.7]], atol=1e-6)


def test_rate_schedule():
    assert [Settings().rate_at(epoch) for epoch in (0, 1000, 2000, 3999)] == pytest.approx([0.2, 0.125, 0.05, 0.05])


def test_decay_shrinks_only_its_links_and_fades():
    def weights_after_one_epoch(epoch, **values):
        settings = Settings.of(rate_epochs=10, final_rate=0.2, **values)
        learner = Learner(Network("dual-path", TINY, settings, seeds=[0]), [[ITEM]], [[True]], settings)
        learner.epoch = epoch
        learner.learn(1)
        return learner.network.links()

    for epoch, factor in [(0, 0.9), (5, 0.95), (10, 1)]:
        plain, decayed = weights_after_one_epoch(epoch), weights_after_one_epoch(epoch, compress_decay=0.5)
        for name in plain:
            torch.testing.assert_close(decayed[name], plain[name] * (factor if name == "compress-word" else 1))


def test_three_quarters_of_sentences_are_heard(english):
    items = english.sample(100, seed=1)
    shuffled, heard = experience(items, Settings(), seed=1)
    assert sum(heard) == 75
    assert sorted(item.words for item in shuffled) == sorted(item.words for item in items)


def test_rehearsal_repeats_only_rare_kinds():
    rare = Item(Message({"two": ("Y",)}), ("y", ".", "."))
    epoch, _ = experience([ITEM] * 18 + [rare] * 2, Settings(rehearsal=0.8), seed=1)  # 0.8 of an average of 10
    assert (epoch.count(ITEM), epoch.count(rare)) == (18, 8)


def plain_error(w, vocabulary, item, heard, two_stage):
    """The manuscript's Dual-path on one sentence, written from its equations for autograd."""
    bindings = torch.tensor(
        [[6.0 * (c in item.message.roles.get(r, ())) for c in vocabulary.concepts] for r in vocabulary.roles]
    )
    event = torch.tensor([item.message.events.get(name, 0.0) for name in vocabulary.events])
    cword, cwhere2, context, what, error = (
        torch.zeros(64),
        torch.zeros(4),
        torch.full((20,), 0.5),
        torch.full((52,), 0.5),
        0,
    )
    for target in map(vocabulary.words.index, item.words):
        cwhat = (cword @ w["cword-cwhat"]).sigmoid()
        error += torch.nn.functional.binary_cross_entropy(cwhat, what.detach(), reduction="sum")
        cwhere = (bindings @ cwhat + w["bias-cwhere"][0]).softmax(0)
        ccompress = (cword @ w["cword-ccompress"] + w["bias-ccompress"][0]).sigmoid()
        sources = {"cwhere": cwhere, "cwhere2": cwhere2, "ccompress": ccompress, "context": context, "event": event}
        hidden = (sum(x @ w[f"{name}-hidden"] for name, x in sources.items()) + w["bias-hidden"][0]).sigmoid()
        what = ((hidden @ w["hidden-where"]).sigmoid() @ bindings).sigmoid()
        compress = (hidden @ w["hidden-compress"] + w["bias-compress"][0]).sigmoid()
        net = what @ w["what-word"] + compress @ w["compress-word"] + w["bias-word"][0]
        first = torch.cat([net[:3], torch.zeros(1)]).softmax(0)
        word = torch.cat([first[:3], first[3] * net[3:].softmax(0)]) if two_stage else net.softmax(0)
        error -= word[target].log()
        cword = torch.eye(64)[target] if heard else word.detach()
        context, cwhere2 = (context + hidden.detach()) / 2, (cwhere2 + cwhere.detach()) / 2
    return error


@given(st.integers(0, 1000), st.integers(1, 5), st.integers(1, 3), st.booleans())
def test_gradient_matches_autograd_however_the_corpus_is_chunked(english, seed, count, size, two_stage):
    settings = Settings.of(word_choice="two-stage" if two_stage else "flat")
    network = Network("dual-path", english.vocabulary, settings, seeds=[seed, seed + 1])
    corpora, heard = [english.sample(count, seed=seed + i) for i in (0, 1)], [i % 2 == 0 for i in range(count)]
    ours = network.links(network.gradient(chunked(network, corpora, heard=[heard] * 2, size=size)))
    w = {name: view[1].clone().requires_grad_() for name, view in network.links().items()}
    sum(plain_error(w, english.vocabulary, *pair, two_stage) for pair in zip(corpora[1], heard, strict=True)).backward()
    for name in w:
        torch.testing.assert_close(ours[name][1], w[name].grad, atol=2e-4, rtol=1e-3)


def test_a_sentence_is_the_same_alone_and_in_company(reference):
    speaker, items = reference.speaker(), reference.test_set[:600]
    assert speaker.utter(items)[::50] == [speaker.say(item.message) for item in items[::50]]


def test_saying_agrees_with_scoring(reference):
    speaker, items = reference.speaker("no-event-semantics"), reference.test_set
    right = [said == item.sentence for said, item in zip(speaker.utter(items), items, strict=True)]
    assert right == speaker.produce(items).correct.tolist()
    assert 0 < sum(right) < len(items)


@pytest.mark.parametrize("architecture", ["dual-path", "prod-srn"])
def test_every_layer_can_be_recorded_by_name(reference, architecture):
    speaker = reference.speaker(architecture)
    table = speaker.activations(CHASE)
    assert set(table.layer) == set(speaker.network.sizes) - {"bias"}
    assert table[table.layer == "word"].groupby("position").activation.sum().tolist() == pytest.approx(
        [1] * table.position.max(), abs=0.01
    )


@pytest.mark.parametrize(
    ("lesion", "links"), [("what-word", ["what-word"]), ("hidden-word", ["hidden-compress", "compress-word"])]
)
def test_lesions_cut_their_share_and_leave_the_original_whole(reference, lesion, links):
    whole = reference.speaker()
    before = whole.network.weights.clone()
    small, large = (whole.lesioned(lesion, size, seed=3).network for size in (10, 25))
    assert torch.equal(whole.network.weights, before)
    cut = {name: int((view == 0).sum()) for name, view in large.links().items()}
    assert {name for name in cut if cut[name]} == set(links)
    assert sum(cut.values()) == sum(large.links()[name].numel() for name in links) // 4
    assert (large.weights[small.weights == 0] == 0).all()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda s: s.say("agent=DOGG"), "unknown concept 'DOGG'; did you mean 'DOG'"),
        (lambda s: s.say("agnet=DOG"), "unknown role 'agnet'; did you mean 'agent'"),
        (lambda s: s.say("agent=DOG events=CAUS"), "unknown event feature 'CAUS'"),
        (lambda s: s.say("the dog"), "expected a message"),
        (lambda s: s.lesioned("what-wrd", 5), "did you mean 'what-word'"),
        (lambda s: s.lesioned("what-word", 101), "from 0 to 100"),
        (lambda s: s.activations(CHASE, ["wher"]), "unknown layer 'wher'"),
    ],
)
def test_mistakes_are_named(reference, call, cause):
    with pytest.raises(InputError, match=cause):
        call(reference.speaker())


def test_silence_is_not_mistaken_for_a_word_that_is_a_dash():
    vocabulary = Vocabulary((".", "-", "y"), TINY.concepts, TINY.roles, ())
    network = Network("dual-path", vocabulary, Settings(), seeds=[0])
    network.weights.zero_()
    assert Speaker(network, 2).say("one=X") == "-- --"


def test_a_language_without_event_features_runs():
    vocabulary = Vocabulary(TINY.words, TINY.concepts, TINY.roles, ())
    for architecture in ("dual-path", "prod-srn"):
        network, item = (
            Network(architecture, vocabulary, Settings(), seeds=[0]),
            Item(Message({"one": ("X",)}), ITEM.words),
        )
        Learner(network, [[item]], [[True]], Settings()).learn(150)
        assert Speaker(network, 6).say("one=X") == "x y ."


@pytest.mark.parametrize("kind", [rivals.LSTM, rivals.Transformer])
def test_rivals_see_the_message_but_not_the_words_to_come(english, kind):
    torch.manual_seed(0)
    rival, examples = kind(english.vocabulary, 12), rivals.Examples.of(english.sample(5, seed=1), english.vocabulary)
    later = examples.target.clone()
    later[:, 3:] = 7
    torch.testing.assert_close(rival(examples._replace(target=later))[:, :4], rival(examples)[:, :4])
    for changed in (
        {"concepts": examples.concepts.flip(0)},
        {"events": examples.events + 1},
        {"roles": 3 - examples.roles},
    ):
        assert not torch.allclose(rival(examples._replace(**changed)), rival(examples))
