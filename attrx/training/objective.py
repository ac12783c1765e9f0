"""One training step of each stage: which losses it computes, and on what."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from random import Random

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from attrx.model.network import Network
from attrx.model.vocabulary import UNWRITABLE
from attrx.plugin import Attribute, Recipe, Sentence
from attrx.text.actions import INSERT
from attrx.training import losses
from attrx.training.lexicon import Batch, Lexicon
from attrx.training.pairs import PairMaker, restoring
from attrx.training.plain import PlainText
from attrx.training.search import Rewrites, Search, lengths_of

CRITICS, WARM_UP, SEARCH, GATE = "critics", "warm_up", "search", "gate"
_NOISE_WORDS = 256
_DECOY_SHARE = 2  # decoys and twins are each made from one sentence in this many
_HALF_TURNED = 0.5  # of twins that take several changes
_BACK_SAMPLES = 2
_BACK_SHARE = 4  # class_btd is estimated on one sentence in this many


class Objective(nn.Module):
    def __init__(
        self, network: Network, lexicon: Lexicon, pairs: PairMaker, attribute: Attribute, recipe: Recipe,
        plain: Sequence[Sentence] = (),
    ) -> None:  # fmt: skip
        super().__init__()
        self.network, self.lexicon, self.pairs = network, lexicon, pairs
        self.attribute, self.recipe, self.plain = attribute, recipe, PlainText(plain)
        self.search = Search(network, lexicon, attribute, recipe.most_edits)
        self.value_count = len(attribute.values)
        self.weights = {**asdict(recipe.weights), "language_model": 1.0, "gate": 1.0}

    def forward(self, stage: str, sentences: Sequence[Sentence], random: Random) -> tuple[Tensor, dict[str, Tensor]]:
        """The weighted sum, and each loss by name."""
        if stage == CRITICS:
            found = self._critics(sentences, random)
        elif stage == WARM_UP:
            found = {"rec": self._rec(sentences, random)}
        elif stage == GATE:
            found = {"gate": self._gate(sentences, random)}
        else:
            found = self._transfer(self.lexicon.batch([s for s in sentences if s.value] or sentences))
            found["rec"] = self._rec(sentences[::2], random)
            found["class_od"] = self._class_od(sentences, random)
        total = torch.stack([self.weights[name] * loss for name, loss in found.items()]).sum()
        return total, {name: loss.detach() for name, loss in found.items()}

    def other_value(self, source: Tensor) -> Tensor:
        """source [B] -> a different value for each, [B]."""
        return (source + torch.randint_like(source, 1, self.value_count)) % self.value_count

    def _critics(self, sentences: Sequence[Sentence], random: Random) -> dict[str, Tensor]:
        found = {"class_od": self._class_od(sentences, random)}
        if self.network.language_model:
            batch = self.lexicon.batch(sentences)
            noise = self.lexicon.features[self.lexicon.random_words(_NOISE_WORDS)][None]
            value = batch.source.where(batch.source >= 0, self.other_value(batch.source))
            found["language_model"] = self.network.language_model.loss(self.lexicon.features[batch.ids], value, noise)
        return found

    def _gate(self, sentences: Sequence[Sentence], random: Random) -> Tensor:
        ids, source, _ = self.lexicon.batch(self.plain.mixed_into(sentences, random))
        return F.nll_loss(self.network.gated(self.lexicon.features[ids], self.lexicon.sizes(ids)), source + 1)

    def _classes(self, ids: Tensor) -> Tensor:
        return self.network.classifier(self.lexicon.features[ids], self.lexicon.sizes(ids))

    def _class_od(self, sentences: Sequence[Sentence], random: Random) -> Tensor:
        decoys = [
            Sentence(words, [""] * len(words), None)
            for sentence in sentences[::_DECOY_SHARE]
            for changes in self.attribute.decoys(sentence, self.pairs.corruptor, random)
            if all(map(self.lexicon.ids.get, words := restoring(sentence.words, changes)[0]))
        ]
        twins = [twin for sentence in sentences[1::_DECOY_SHARE] for twin in self._twins(sentence, random)]
        batch = self.lexicon.batch([*sentences, *decoys, *twins])
        return losses.class_od(self._classes(batch.ids), batch.source)

    def _twins(self, sentence: Sentence, random: Random) -> Iterator[Sentence]:
        """With its markers turned and its topic kept, the classifier cannot lean on the topic.

        With only some of them turned it has no value, so half a rewrite does not pass for a whole one.
        """
        for value in self.attribute.values:
            if sentence.value not in (None, value) and (changes := self.pairs.twin(sentence, value, random)):
                half = len(changes) > 1 and random.random() < _HALF_TURNED
                words = restoring(sentence.words, [random.choice(changes)] if half else changes)[0]
                yield Sentence(words, [""] * len(words), None if half else value)

    def _rec(self, sentences: Sequence[Sentence], random: Random) -> Tensor:
        ids, source, target, edits = self.lexicon.pair_batch(filter(None, (self.pairs(s, random) for s in sentences)))
        memory = self.network.encoder(self.lexicon.features[ids], source)
        return losses.rec(self.network.generator(memory, lengths_of(ids), target, edits))

    def _transfer(self, x: Batch) -> dict[str, Tensor]:
        """The four losses that need a rewrite y of x, or a rewrite z of y."""
        encoder, generator, features = self.network.encoder, self.network.generator, self.lexicon.features
        x = x._replace(source=x.source.clamp(min=0))
        target = self.other_value(x.source)
        x_memory = encoder(features[x.ids], x.source)
        y = self._cheapest(x, x_memory, target, self.recipe.samples, fully_priced=True)
        forward = generator(x_memory, lengths_of(x.ids), target, y.edits)

        y_memory = encoder(features[y.ids], target)
        backward = generator(y_memory, lengths_of(y.ids), x.source, y.back)
        reversible = ~((y.back.kind == INSERT) & (y.back.word == UNWRITABLE)).any(1)

        some = slice(None, None, _BACK_SHARE)
        as_source = Batch(y.ids[some], target[some], torch.zeros_like(y.ids[some], dtype=torch.bool))
        z = self._cheapest(as_source, y_memory[some], x.source[some], _BACK_SAMPLES, fully_priced=False)
        back_transfer = generator(y_memory[some], lengths_of(as_source.ids), x.source[some], z.edits)
        return {
            "cnt": losses.cnt(forward, x.content),
            "class_td": losses.class_td(self._classes(y.ids), target, forward, self.recipe.collaboration),
            "back_rec": losses.back_rec(backward, reversible),
            "class_btd": losses.class_btd(
                self._classes(z.ids), x.source[some], back_transfer, self.recipe.collaboration
            ),
        }

    def _cheapest(self, batch: Batch, memory: Tensor, target: Tensor, count: int, fully_priced: bool) -> Rewrites:
        self.eval()
        with torch.no_grad():
            rewrites = self.search.cheapest(batch, memory, target, count, fully_priced)
        self.train()
        return rewrites
