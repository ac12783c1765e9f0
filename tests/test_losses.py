"""Each loss: its value on a case worked out by hand, and which of E, G and C its gradient reaches."""

from math import log
from random import Random

import pytest
import torch
from tiny import SENTENCES, tiny_objective

from attrx.model.generator import Edits, Likelihood
from attrx.recipe import LOSSES, Recipe
from attrx.text.actions import COPY, DELETE, INSERT, REPLACE
from attrx.training import losses
from attrx.training.objective import SEARCH

# With every weight zero, the four actions on a word are equally likely; on the end mark only two are possible;
# and each of the tiny vocabulary's 8 classes is equally likely.
WORD, END, CLASS = log(1 / 4), log(1 / 2), log(1 / 8)
CLASSES = torch.tensor([[0.7, 0.2, 0.1], [0.25, 0.25, 0.5]]).log()
ANY = Likelihood(torch.tensor([-3.0, -5.0]), torch.zeros(2, 4))


def blank_likelihood(*rows):
    """Of edits to sentences of three words and an end mark."""
    generator = tiny_objective().network.generator
    assert len(generator.word_bias) == 8
    for weight in generator.parameters():
        weight.data.zero_()
    size = len(rows)
    edits = Edits(*torch.tensor(rows).unbind(2))
    return generator(torch.randn(size, 4, 256), torch.full((size,), 4), torch.zeros(size, dtype=torch.long), edits)


STOP = (3, COPY, 0)


def test_rec_is_the_likelihood_of_the_restoring_edits():
    copied = 3 * WORD + END
    replaced = WORD + (WORD + CLASS) + WORD + END
    found = losses.rec(blank_likelihood([STOP, STOP], [(1, REPLACE, 4), STOP]))
    assert found.item() == pytest.approx(-(copied + replaced) / 2)


def test_cnt_scores_each_noun_once_whatever_is_done_to_it():
    forward = blank_likelihood([(0, INSERT, 4), (2, DELETE, 0), STOP], [STOP, STOP, STOP])
    nouns = torch.tensor([[True, False, True, False], [False, True, False, False]])
    # Two actions of four keep a word: copying it, and inserting before it.
    assert losses.cnt(forward, nouns).item() == pytest.approx(-(2 * log(1 / 2) + log(1 / 2)) / 2)


def test_class_td_is_the_classifier_loss_on_the_target():
    assert losses.class_td(CLASSES, torch.tensor([1, 2]), ANY, 0.02).item() == pytest.approx(-(log(0.2) + log(0.5)) / 2)


def test_back_rec_leaves_out_what_cannot_be_reversed():
    backward = blank_likelihood([(0, INSERT, 4), STOP], [(1, INSERT, 0), STOP])
    expected = (WORD + CLASS) + 3 * WORD + END
    assert losses.back_rec(backward, torch.tensor([True, False])).item() == pytest.approx(-expected)


def test_class_btd_is_the_classifier_loss_on_the_source():
    assert losses.class_btd(CLASSES, torch.tensor([0, 1]), ANY, 0.02).item() == pytest.approx(
        -(log(0.7) + log(0.25)) / 2
    )


def test_class_od_spreads_a_sentence_with_no_value_over_all_values():
    expected = -(log(0.7) + (log(0.25) + log(0.25) + log(0.5)) / 3) / 2
    assert losses.class_od(CLASSES, torch.tensor([0, -1])).item() == pytest.approx(expected)


def test_the_classifier_gets_only_its_share_of_a_collaborating_loss():
    classes, likelihood = CLASSES.clone().requires_grad_(), ANY.edits.clone().requires_grad_()
    losses.class_td(classes, torch.tensor([1, 2]), ANY._replace(edits=likelihood), 0.1).backward()
    assert classes.grad.flatten().tolist() == pytest.approx([0, -0.05, 0, 0, 0, -0.05])
    assert likelihood.grad.tolist() == [-0.5, -0.5]


@pytest.mark.parametrize(
    ("loss", "parts"),
    [
        ("rec", {"encoder", "generator"}),
        ("cnt", {"encoder", "generator"}),
        ("class_td", {"encoder", "generator", "classifier"}),
        ("back_rec", {"encoder", "generator"}),
        ("class_btd", {"encoder", "generator", "classifier"}),
        ("class_od", {"classifier"}),
    ],
)
def test_gradient_reaches_the_parts_it_should(loss, parts):
    recipe = Recipe()
    for other in set(LOSSES) - {loss}:
        recipe = recipe.without(other)
    objective = tiny_objective(recipe)
    total, found = objective(SEARCH, SENTENCES, Random(0))
    total.backward()
    assert set(found) == set(LOSSES)
    weights = objective.network.named_parameters()
    assert {name.split(".")[0] for name, weight in weights if weight.grad is not None and weight.grad.any()} == parts


def test_the_paper_recipe_prices_the_papers_losses_alone():
    prices = vars(Recipe().of_paper().prices)
    assert {name for name, price in prices.items() if price} == {"class_td", "back_rec", "cnt"}
    assert tiny_objective(Recipe().of_paper()).network.language_model is None
