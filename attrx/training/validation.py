"""How well a network does on dev, for choosing among checkpoints."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import torch

from attrx.plugin import Sentence
from attrx.training.objective import Objective

_BATCH = 250
_EXAMPLES = 4


class Validation(NamedTuple):
    cost: float  # lower is better
    figures: dict[str, float]
    examples: list[tuple[str, str]]


@torch.no_grad()
def validate(objective: Objective, dev: Sequence[Sentence]) -> Validation:
    """Greedy rewrites: their mean price, the share the classifier accepts, and the share of corruptions undone."""
    network, lexicon, search = objective.network, objective.lexicon, objective.search
    objective.eval()
    torch.manual_seed(0)
    random = Random(0)
    ordered = sorted(dev, key=lambda sentence: len(sentence.words))
    prices, accepted, restored = [], [], []
    examples: list[tuple[str, str]] = []
    for start in range(0, len(ordered), _BATCH):
        sentences = ordered[start : start + _BATCH]
        batch = lexicon.batch(sentences)
        memory = network.encoder(lexicon.features[batch.ids], batch.source)
        rewrites = search.cheapest(batch, memory, objective.other_value(batch.source), 1, fully_priced=False)
        prices.append(rewrites.price)
        accepted.append(rewrites.confidence > 0.5)
        shown = slice(None, None, max(1, len(sentences) // _EXAMPLES))
        examples += zip(lexicon.text(batch.ids[shown]), lexicon.text(rewrites.ids[shown]), strict=True)

        ids, source, target, wanted = lexicon.pair_batch(filter(None, (objective.pairs(s, random) for s in sentences)))
        edits, _ = search.sample(ids, network.encoder(lexicon.features[ids], source), target, 1)
        texts = (lexicon.text(lexicon.apply(ids, steps)[0]) for steps in (edits, wanted))
        restored += [got == want for got, want in zip(*texts, strict=True)]
    objective.train()
    figures = {
        "price": torch.cat(prices).mean().item(),
        "accepted": torch.cat(accepted).float().mean().item(),
        "restored": sum(restored) / len(restored),
    }
    cost = figures["price"] + objective.recipe.restoration * (1 - figures["restored"])
    return Validation(cost, figures, examples[:: max(1, len(examples) // _EXAMPLES)][:_EXAMPLES])
