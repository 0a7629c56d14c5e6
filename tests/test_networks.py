"""What LENS does not cover: hand-worked dynamics, learning rules, production and lesions."""

import math
from dataclasses import replace

import numpy as np
import pytest

from dualpath_lib import InputError, Item, Message, Settings, Speaker, layers
from dualpath_lib.language.message import Vocabulary
from dualpath_lib.networks.network import Network
from dualpath_lib.networks.production import produce
from dualpath_lib.training import rules
from dualpath_lib.training.learning import Learner, experience, repeats, rule_for
from dualpath_lib.training.settings import PRESETS

TINY = Vocabulary((".", "x", "y", "z"), ("X", "Y"), ("one", "two"), ("E",))
ITEM = Item(Message({"one": ("X",)}, {"E": 1.0}), ("x", "y", ".", "."))
CHASE = "agent=DOG,DEF action=CHASE patient=CAT events=CAUSE,AFFECTED:0.8"
WORDLESS = Item(Message.parse(CHASE), (), {"prime": ""})


def blank(architecture="dual-path", vocabulary=TINY, seed=None, **values):
    """With no weights, every logistic unit is at 0.5 and every soft-max is uniform."""
    settings = Settings.of(**values)
    return Network(layers(architecture, settings), vocabulary, settings, seed=seed)


def recorded(network, layer, heard=False, item=ITEM):
    return produce(network, network.encode([item]).with_heard(heard), [layer]).activity[layer][0]


def learner(network, items=(ITEM,)):
    return Learner(network, network.encode(items).with_heard(True), network.design, seed=0)


@pytest.mark.parametrize(("rule", "expected"), [("mean", [0.5, 0.7, 0.8, 0.85]), ("copy", [0.5, 0.9, 0.9, 0.9])])
def test_context(rule, expected):
    network = blank(context=rule)
    network.links()["bias-hidden"][:] = math.log(9)  # hidden is 0.9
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


@pytest.mark.parametrize(
    ("speech", "activity", "word", "cword"),
    [
        ("threshold", [0.2, 0.49, 0.3, 0.01], -1, [0.2, 0.49, 0.3, 0.01]),
        ("threshold", [0.2, 0.51, 0.28, 0.01], 1, [0.2, 0.51, 0.28, 0.01]),
        ("winner", [0.2, 0.3, 0.49, 0.01], 2, [0, 0, 1, 0]),
    ],
)
def test_which_word_is_said_and_fed_back(speech, activity, word, cword):
    network = blank(speech=speech)
    network.links()["bias-word"][:] = np.log(activity)
    assert produce(network, network.encode([ITEM])).said[0, 0] == word
    np.testing.assert_allclose(recorded(network, "cword")[1], cword, atol=1e-6)


def test_a_weaker_binding_and_an_unbound_concept():
    item = Item(Message({"one": "X:0.5 Y"}), ITEM.words)  # where is at 0.5, so a full binding gives 3
    np.testing.assert_allclose(recorded(blank(), "what", item=item)[0], 1 / (1 + np.exp([-1.5, -3])), atol=1e-6)
    np.testing.assert_allclose(
        recorded(blank(unbound="y"), "what", item=item)[0], 1 / (1 + np.exp([-1.5, 0])), atol=1e-6
    )


@pytest.mark.parametrize(
    ("bound", "gradient", "expected"),
    [
        ("gradient", [3, 4], [0.6, 0.5]),
        ("gradient", [0.3, 0.4], [0.75, 0.7]),
        ("step", [3, 4], [0.3, 0.1]),
        ("step", [0.9, 1.2], [0.45, 0.3]),
        ("nothing", [3, 4], [-0.6, -1.1]),
    ],
)
def test_dougs_momentum_shortens_only_what_is_too_long(bound, gradient, expected):
    network = blank(bound=bound)
    rule = rule_for(network, network.design)
    rule.step[:2], rule.gradient[:2] = 1, gradient
    rules.apply_gradient(network.weights, rule, np.float32(0.5), np.float32(0))
    np.testing.assert_allclose(network.weights[:2], expected, atol=1e-6)


@pytest.mark.parametrize(
    ("values", "expected"),
    [({"rate_epochs": 1}, [0.2, 0.2, 0.05, 0.05]), ({"rate_sentences": 3}, [0.2, 0.15, 0.1, 0.05])],
)
def test_the_rate_falls_by_epochs_or_by_sentences(values, expected):
    pupil = learner(blank(batch_size=1, **values), [ITEM] * 2)
    assert [pupil.next_updates(n)[1]["rate"].item() for n in (1, 2, 3, 4)] == pytest.approx(expected)


def test_messages_are_withheld_afresh_and_those_already_missing_count():
    pupil = learner(blank(no_message_share=0.5), [ITEM] * 80 + [Item(Message({}), ITEM.words)] * 20)
    first, second = (pupil.sentences_in(epoch).has_message for epoch in (0, 1))
    assert first.sum() == second.sum() == 50 and (first != second).any()


HIDDEN_LINKS = [f"{name}-hidden" for name in ("ccompress", "cwhere", "cwhere2", "context", "event")]


@pytest.mark.parametrize(
    ("setting", "links"),
    [("compress_decay", ["compress-word"]), ("hidden_decay", [*HIDDEN_LINKS, "hidden-compress", "hidden-where"])],
)
def test_decay_shrinks_only_its_links_and_fades(setting, links):
    def weights_after_one_epoch(epoch, **values):
        pupil = learner(blank(seed=0, rate_epochs=10, final_rate=0.2, **values))
        pupil.done = epoch
        pupil.learn(epoch + 1)
        return pupil.network.links()

    for epoch, factor in [(0, 0.9), (5, 0.95), (10, 1)]:
        plain, decayed = weights_after_one_epoch(epoch), weights_after_one_epoch(epoch, **{setting: 0.5})
        for name in plain:
            np.testing.assert_allclose(decayed[name], plain[name] * (factor if name in links else 1), atol=1e-6)


@pytest.mark.parametrize("architecture", ["dual-path", "prod-srn"])
@pytest.mark.parametrize("preset", PRESETS)
def test_the_names_of_layers_change_nothing_that_is_learned(preset, architecture):
    named = blank(architecture, seed=0, preset=preset)
    other = {row.name: f"layer{i}" for i, row in enumerate(named.table)}

    def renamed(row):
        changes = {key: other.get(getattr(row, key, None)) for key in ("name", "source", "bound", "target")}
        changes["inputs"] = tuple(other.get(name, name) for name in getattr(row, "inputs", ()))
        return replace(row, **{key: value for key, value in changes.items() if value})

    numbered = Network(list(map(renamed, named.table)), TINY, named.design, seed=0)
    for network in (named, numbered):
        learner(network).learn(5)
    np.testing.assert_array_equal(numbered.weights, named.weights)


def test_a_row_may_be_a_subclass():
    plain = blank(seed=0)
    table = [type("Mine", (type(row),), {})(**vars(row)) for row in plain.table]
    np.testing.assert_array_equal(recorded(Network(table, TINY, plain.design, seed=0), "word"), recorded(plain, "word"))


def test_noise_has_its_size_in_training_only_and_differs_from_word_to_word_and_update_to_update():
    pupil, nets = learner(blank(noise=0.6, ccompress=2000, rate=1e-9)), []
    layer = pupil.network.plan.table[pupil.network.names.index("ccompress")]
    for update in (1, 2):
        pupil.learn(update)
        activity = pupil.block.activity[:3, layer["start"] :][:, :2000]
        nets += list(np.log(activity / (1 - activity)))
    assert (np.mean(nets), np.std(nets)) == pytest.approx((0, 0.6), abs=0.03)
    np.testing.assert_allclose(np.corrcoef(nets), np.eye(6), atol=0.08)
    np.testing.assert_allclose(recorded(pupil.network, "ccompress"), 0.5, atol=1e-6)


def test_three_quarters_of_sentences_are_heard(english):
    sentences = blank(vocabulary=english.vocabulary).encode(english.sample(100, seed=1))
    index = experience(sentences, [1] * 100, Settings(), seed=1).index
    assert index["heard"].sum() == 75
    assert list(index["first_word"]) != sorted(index["first_word"]) == list(sentences.index["first_word"])


def test_rehearsal_repeats_only_rare_kinds_and_no_preset_has_it():
    items = [ITEM] * 18 + [Item(Message({"two": ("Y",)}), ("y", ".", "."))] * 2
    assert repeats(items, Settings(rehearsal=0.8)) == [1] * 18 + [4] * 2  # 0.8 of an average of 10
    assert all(repeats(items, Settings.of(preset)) == [1] * 20 for preset in PRESETS)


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
    before = whole.network.weights.copy()
    small, large = (whole.lesioned(lesion, size, seed=3).network for size in (10, 25))
    assert np.array_equal(whole.network.weights, before)
    cut = {name: int((view == 0).sum()) for name, view in large.links().items()}
    assert {name for name in cut if cut[name]} == set(links)
    assert sum(cut.values()) == sum(large.links()[name].size for name in links) // 4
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
        (lambda s: s.activations(CHASE, "wher"), "unknown layer 'wher'"),
        (lambda s: s.utter([CHASE]), "an Item"),
        (lambda s: s.say(["agent=DOG"]), "Message"),
        (lambda s: s.lesioned(["what-word"], 5), "unknown links"),
        (lambda s: s.lesioned("what-word", "5"), "a percentage"),
        (lambda s: s.lesioned("what-word", 5, seed=1.5), "a whole number as the seed"),
        (lambda s: s.activations(CHASE, None), "the names of layers"),
        (
            lambda s: s.primed(replace(WORDLESS, extras={"prime": np.nan})),
            "item 1: expected sentences as text, not nan",
        ),
        (lambda s: s.units("wher"), "did you mean 'where'"),
        (lambda s: s.produce([Item(Message.parse(CHASE), "a dog"), WORDLESS]), "item 2: the sentence has no words"),
        (lambda s: s.hear(WORDLESS), "item 1: the sentence has no words"),
        (lambda s: s.learned([WORDLESS]), "item 1: the sentence has no words"),
        (lambda s: s.hear("the dgo sleep"), "unknown word 'dgo'"),
        (lambda s: s.learned("the dog sleep", rate=-1), "from 0 to 100"),
        (lambda s: s.primed(Item(Message({}), "a")), "item 1: there is no `prime` column"),
    ],
)
def test_mistakes_are_named(reference, call, cause):
    with pytest.raises(InputError, match=cause):
        call(reference.speaker())


def test_a_message_needs_no_target_words_to_be_said(reference):
    speaker = reference.speaker()
    assert speaker.primed(WORDLESS) == speaker.utter(WORDLESS) == ["the dog chase a cat ."]


def test_a_seed_draws_what_torchs_generator_draws():
    import torch

    network = blank(seed=7)
    uniform = torch.rand(network.count, generator=torch.Generator().manual_seed(7))
    np.testing.assert_array_equal(network.pack(network.weights), 2 * uniform - 1)
    cut = Speaker(network, network.design, 4).lesioned("context-hidden", 25, seed=3).network.links()["context-hidden"]
    order = torch.randperm(400, generator=torch.Generator().manual_seed(3))
    assert set(np.flatnonzero(cut == 0)) == set(order[:100].tolist())


def test_silence_is_not_mistaken_for_a_word_that_is_a_dash():
    network = blank(vocabulary=Vocabulary((".", "-", "y"), TINY.concepts, TINY.roles, ()))
    assert Speaker(network, network.design, 2).say("one=X") == "-- --"


@pytest.mark.parametrize("architecture", ["dual-path", "prod-srn"])
def test_a_language_without_event_features_runs(architecture):
    network = blank(architecture, Vocabulary(TINY.words, TINY.concepts, TINY.roles, ()), seed=0)
    learner(network, [Item(Message({"one": ("X",)}), ITEM.words)]).learn(150)
    assert Speaker(network, network.design, 6).say("one=X") == "x y ."
