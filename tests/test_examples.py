"""What training makes of unpaired text: neighbours, twins, negations, and the price of a stock phrase."""

from functools import cache
from itertools import product
from math import log
from random import Random

import pytest
import torch
from tiny import SENTENCES, tiny_objective

from attrx.plugin import Change, Sentence
from attrx.training.markers import Markers
from attrx.training.neighbours import find_neighbours
from attrx.training.pairs import restoring
from attrx_sentiment.negation import with_negation

VALUES = ("negative", "positive")
OPINIONS = {"negative": ("rude", "dirty", "slow"), "positive": ("kind", "clean", "quick")}
NOUNS = [f"thing{letter}" for letter in "abcdefghijklmnopqrstuvwxyzαβγδεζηθικλμνξοπρστυφχψω"]


def tagged(text, value):
    words, tags = zip(*(token.split("/") for token in text.split()), strict=True)
    return Sentence(list(words), list(tags), value)


def after(sentence, changes):
    return " ".join(restoring(sentence.words, changes)[0])


@cache
def neighbours():
    piles = [
        tagged(f"the/DT {noun}/NN was/VBD {opinion}/JJ ./.", value)
        for value, noun in product(VALUES, NOUNS)
        for opinion in OPINIONS[value]
    ]
    piles += [
        tagged("our/PRP$ ferry/NN left/VBD port/NN dirty/JJ and/CC slow/JJ ./.", "negative"),
        tagged("our/PRP$ ferry/NN left/VBD port/NN clean/JJ and/CC quick/JJ !/.", "positive"),
        tagged("we/PRP found/VBD my/PRP$ old/JJ bus/NN dirty/JJ again/RB ./.", "negative"),
        tagged("we/PRP found/VBD my/PRP$ old/JJ tram/NN clean/JJ again/RB ./.", "positive"),
    ]
    Random(0).shuffle(piles)
    found = find_neighbours(piles, VALUES, Markers(piles, VALUES, {}))
    return {
        " ".join(words): {after(Sentence(words, (), None), changes) for changes in own}
        for (words, _), own in found.items()
    }


def test_neighbours_differ_in_their_markers_alone():
    assert neighbours()["our ferry left port dirty and slow ."] == {"our ferry left port clean and quick ."}
    assert neighbours()["our ferry left port clean and quick !"] == {"our ferry left port dirty and slow !"}
    assert neighbours()["the thinga was rude ."] == {f"the thinga was {word} ." for word in OPINIONS["positive"]}


def test_a_sentence_about_something_else_is_no_neighbour():
    assert "we found my old bus dirty again ." not in neighbours()


def test_a_half_turned_twin_has_no_value():
    objective, sentence = tiny_objective(), Sentence(["cold", "tea", "is", "cold", "."], [""] * 5, "cold")
    objective.pairs.neighbours = {(tuple(sentence.words), "hot"): [[Change(0, 1, ["hot"]), Change(3, 4, ["hot"])]]}
    twins = {(" ".join(t.words), t.value) for seed in range(30) for t in objective._twins(sentence, Random(seed))}
    assert twins == {("hot tea is hot .", "hot"), ("hot tea is cold .", None), ("cold tea is hot .", None)}


def swap(sentence, value, random):
    own = {"negative": ("crashes", "bad"), "positive": ("good",)}[sentence.value]
    return [Change(at, at + 1, ["swapped"]) for at, word in enumerate(sentence.words) if word in own] or None


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        ("they/PRP upgraded/VBD us/PRP ./.", "positive", {"they did not upgrade us .", "they never upgraded us ."}),
        ("it/PRP has/VBZ lasted/VBN ./.", "positive", {"it has not lasted ."}),
        ("it/PRP never/RB crashes/VBZ ./.", "positive", {"it crashes ."}),
        ("it/PRP does/VBZ not/RB reach/VB us/PRP ./.", "negative", {"it reaches us ."}),
        ("it/PRP is/VBZ not/RB so/RB bad/JJ ./.", "negative", {"it is not so swapped ."}),
    ],
)
def test_any_verb_is_negated_or_affirmed(text, value, expected):
    sentence, other = tagged(text, value), VALUES[value == "negative"]
    corruptions = (with_negation(swap)(sentence, other, Random(seed)) for seed in range(40))
    assert {after(sentence, changes) for changes in corruptions if changes} == expected


def test_a_word_that_most_greedy_rewrites_write_is_priced():
    objective = tiny_objective()
    network, ids = objective.network, objective.lexicon.ids
    network.rarity.fill_(log(40))
    batch = objective.lexicon.batch([s for s in SENTENCES if len(s.words) == 4] + SENTENCES[:1] * 4)
    written = torch.tensor([[[ids["hot"], 0], [ids["warm"], 0], [0, 0]]] * 10)
    # Ten sentences of four words would hold "hot" once; the greedy rewrites write it ten times.
    found = objective.search._overuse(written, batch, torch.full((10,), 2))
    assert found.tolist() == pytest.approx([log((10 + 1) / (1 + 2)), 0, 0] * 10)
