"""The generator's two views of itself agree, and edits in tensors do what edits in lists do."""

from random import Random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from tiny import SENTENCES, tiny_objective, vocabulary

from attrx.model.generator import Edits
from attrx.model.vocabulary import UNWRITABLE
from attrx.plugin import Change, Recipe, Sentence
from attrx.text.actions import COPY, DELETE, INSERT, REPLACE, Step, follow
from attrx.training.hardware import Hardware
from attrx.training.objective import CRITICS, GATE, SEARCH, WARM_UP
from attrx.training.pairs import restoring
from attrx.training.plain import PlainText
from attrx.training.search import lengths_of

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")
COUNT = 20


@pytest.fixture
def sampled():
    objective = tiny_objective().eval().requires_grad_(False)
    objective.network.generator.word_bias[UNWRITABLE] = -100
    objective.search.most_edits = 30
    batch = objective.lexicon.batch(SENTENCES)
    memory = objective.network.encoder(objective.lexicon.features[batch.ids], batch.source)
    target = objective.other_value(batch.source)
    edits, score = objective.search.sample(batch.ids, memory, target, COUNT)
    origin = torch.arange(len(SENTENCES)).repeat_interleave(COUNT)
    return objective, batch.ids[origin], memory[origin], target[origin], edits, score


def test_stepping_and_scoring_give_the_same_likelihood(sampled):
    objective, ids, memory, target, edits, score = sampled
    stopped = edits.kind[:, -2] == COPY
    scored = objective.network.generator(memory, lengths_of(ids), target, edits).edits
    assert stopped.float().mean() > 0.9
    assert torch.allclose(scored[stopped], score[stopped], atol=1e-3)


def test_thrift_stops_the_generator_and_leaves_its_likelihood_true(sampled):
    objective, ids, memory, target, _, _ = sampled
    generator, lengths, zeros = objective.network.generator, lengths_of(ids), torch.zeros(len(ids))
    start = torch.zeros(len(ids), 384), zeros.long(), torch.zeros(len(ids), 3)
    for thrift, stops in (-100, False), (100, True):
        *edits, score, _, _ = generator.step(memory, lengths, torch.zeros_like(ids), target, *start, zeros + thrift)
        assert ((edits[1] == COPY) == stops).all()
    unedited = generator(memory, lengths, target, Edits(*(part[:, None] for part in edits))).edits
    assert torch.allclose(score, unedited, atol=1e-3)


def test_tensor_edits_match_list_edits_and_reverse(sampled):
    objective, ids, _, _, edits, _ = sampled
    lexicon = objective.lexicon
    rewritten, back = lexicon.apply(ids, edits)
    assert {DELETE, INSERT, REPLACE} <= set(edits.kind.flatten().tolist())
    for source, output, *row in zip(
        lexicon.text(ids), lexicon.text(rewritten), *(part.tolist() for part in edits), strict=True
    ):
        words = source.split()
        steps = [
            Step(at, kind, vocabulary().write(word, words[at]) if word else "")
            for at, kind, word in zip(*row, strict=True)
            if kind
        ]
        assert follow(words, steps) == output.split()
    writable = ~((back.kind >= INSERT) & (back.word == UNWRITABLE)).any(1)
    assert writable.sum() > 50
    assert lexicon.text(lexicon.apply(rewritten, back)[0][writable]) == lexicon.text(ids[writable])


def test_an_edit_by_its_transform_writes_the_same_words(sampled):
    objective, ids, _, _, edits, _ = sampled
    same, transformed = objective.lexicon.by_transform(ids, edits)
    assert torch.equal(objective.lexicon.apply(ids, same)[0], objective.lexicon.apply(ids, edits)[0])
    replaced = ids.gather(1, edits.position)[transformed]
    assert objective.lexicon.text(replaced.unique()[:, None]) == ["is"]


def test_padding_changes_nothing():
    objective = tiny_objective().eval().requires_grad_(False)
    network, lexicon = objective.network, objective.lexicon

    def outputs(sentences):
        ids, source, _ = lexicon.batch(sentences)
        features = lexicon.features[ids]
        found = network.encoder(features, source)[0, :4], network.classifier(features, lexicon.sizes(ids))[0]
        return (*found, network.language_model(features, source)[0])

    for alone, padded in zip(outputs(SENTENCES[:1]), outputs(SENTENCES[:2]), strict=True):
        assert torch.allclose(alone, padded, atol=1e-5)


@given(
    st.lists(st.tuples(st.integers(0, 2), st.integers(0, 3), st.lists(st.sampled_from("abc"), max_size=3)), max_size=4)
)
def test_restoring_steps_undo_any_changes(spans):
    words, changes, position = list("abcabbacbcaabcbacbaab."), [], 0
    for skip, size, new in spans:
        changes.append(Change(position + skip, position + skip + size, new))
        position += skip + size
    corrupted, steps = restoring(words, changes)
    assert follow(corrupted, steps) == words
    assert [step.position for step in steps] == sorted(step.position for step in steps)


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])
def test_every_stage_lowers_its_loss(device):
    objective = tiny_objective(device=device)
    optimiser = torch.optim.AdamW(objective.parameters(), 2e-3, fused=True)
    for stage, loss in ((CRITICS, "class_od"), (WARM_UP, "rec"), (SEARCH, "back_rec")):
        seen = []
        for step in range(25):
            with Hardware(torch.device(device)).autocast():
                total, found = objective(stage, SENTENCES, Random(step))
            optimiser.zero_grad()
            total.backward()
            optimiser.step()
            seen.append(found[loss].item())
        assert min(seen[-5:]) < seen[0]


def test_the_gate_learns_what_is_plain_and_moves_no_other_weight():
    objective, plain = tiny_objective(Recipe(gate=1)), Sentence(["the", "tea", "is", "soup", "."], [""] * 5, None)
    objective.plain = PlainText([plain])
    optimiser = torch.optim.AdamW(objective.parameters(), 5e-3)
    for step in range(60):
        optimiser.zero_grad()
        objective(GATE, SENTENCES, Random(step))[0].backward()
        optimiser.step()
    assert {name.split(".")[0] for name, w in objective.network.named_parameters() if w.grad is not None} == {"gate"}
    lexicon = objective.eval().lexicon
    ids = lexicon.batch([plain, *SENTENCES]).ids
    found = objective.network.gated(lexicon.features[ids], lexicon.sizes(ids)).argmax(1) == 0
    assert found.tolist() == [True] + [False] * len(SENTENCES)


@given(st.lists(st.integers(1, 12), min_size=1), st.integers(1, 12))
def test_a_plain_sentence_is_as_long_as_its_batch_if_any_is(lengths, wanted):
    plain = PlainText([Sentence(["."] * length, (), None) for length in lengths])
    given, added = plain.mixed_into([Sentence(["."] * wanted, (), "hot")], Random(0))
    assert (given.value, added.value) == ("hot", None)
    assert (abs(len(added.words) - wanted) <= 1) == any(abs(length - wanted) <= 1 for length in lengths)


def test_sampling_never_reads_from_the_device():
    """Tensors on the meta device have no values, so any host sync in the decode loop would raise."""
    objective = tiny_objective(device="meta").eval()
    ids, source, _ = objective.lexicon.batch(SENTENCES)
    edits, _ = objective.search.sample(ids, torch.zeros(*ids.shape, 256, device="meta"), source, 8)
    assert objective.lexicon.apply(ids.repeat_interleave(8, 0), edits)[0].shape == (8 * len(ids), ids.shape[1] + 6)
