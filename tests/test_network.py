"""The generator's two views of itself agree, and edits in tensors do what edits in lists do."""

from random import Random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from tiny import SENTENCES, tiny_objective, vocabulary

from attrx.model.vocabulary import UNWRITABLE
from attrx.plugin import Change
from attrx.text.actions import COPY, DELETE, INSERT, REPLACE, Step, follow
from attrx.training.hardware import Hardware
from attrx.training.objective import CRITICS, SEARCH, WARM_UP
from attrx.training.pairs import restoring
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


def test_sampling_never_reads_from_the_device():
    """Tensors on the meta device have no values, so any host sync in the decode loop would raise."""
    objective = tiny_objective(device="meta").eval()
    ids, source, _ = objective.lexicon.batch(SENTENCES)
    edits, _ = objective.search.sample(ids, torch.zeros(*ids.shape, 256, device="meta"), source, 8)
    assert objective.lexicon.apply(ids.repeat_interleave(8, 0), edits)[0].shape == (8 * len(ids), ids.shape[1] + 6)
