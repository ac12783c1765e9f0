"""An untrained network of three values over a handful of words."""

from collections import Counter
from functools import cache

import torch

from attrx.model.network import Network
from attrx.model.vocabulary import Vocabulary
from attrx.plugin import Attribute, Change, Recipe, Sentence, Transform, WordTable
from attrx.training.assembly import train_pieces
from attrx.training.lexicon import Lexicon
from attrx.training.objective import Objective
from attrx.training.pairs import PairMaker

VALUES = ("cold", "warm", "hot")
SENTENCES = [
    Sentence([*lead, noun, "is", value, "."], [*["DT"] * len(lead), "NN", "VBZ", "JJ", "."], value)
    for value in VALUES
    for noun in ("tea", "soup")
    for lead in ([], ["the"])
]
COUNTS = Counter(word for sentence in SENTENCES for word in sentence.words)


@cache
def vocabulary():
    table = WordTable(transforms={"toggle": Transform({"is": "was", "was": "is"})})
    return Vocabulary(list(COUNTS), [*VALUES, "the", "tea", "soup"], ["tea"], {}, train_pieces(COUNTS), table)


def corrupt(sentence, value, random):
    return [Change(len(sentence.words) - 2, len(sentence.words) - 1, [value])]


def tiny_objective(recipe=None, device="cpu"):
    torch.manual_seed(0)
    recipe = recipe or Recipe()
    attribute = Attribute()
    attribute.name, attribute.values = "heat", VALUES
    lexicon = Lexicon(COUNTS, vocabulary(), VALUES, lambda word, tag: tag == "NN", torch.device(device))
    network = Network(vocabulary(), attribute, recipe).to(device)
    return Objective(network, lexicon, PairMaker(attribute, corrupt), attribute, recipe)
