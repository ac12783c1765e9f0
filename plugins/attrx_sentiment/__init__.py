"""Sentiment: negative or positive."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from attrx.plugin import Attribute, Change, Corruptor, Counterparts, Prices, Recipe, Rules, Sentence, Weights, WordTable
from attrx_sentiment.corpora import CORPORA, STARS

if TYPE_CHECKING:
    from random import Random

    from torch import nn

# Halves of contractions and placeholders for numbers, which two of the corpora hold as words.
_DEBRIS = frozenset("num s t m d ve ll re n don didn doesn isn wasn wouldn couldn won im ive".split())


class Sentiment(Attribute):
    name = "sentiment"
    values = ("negative", "positive")
    corpora = CORPORA
    folder = Path(__file__).parent
    aliases = STARS
    recipe = Recipe(
        weights=Weights(rec=0.3, back_rec=0.2),
        prices=Prices(
            class_td=3.2,
            edit=0.85,
            strain=24,
            contrast=1.4,
            unlike=3,
            repeat=5,
            overuse=0.7,
            appending=1.5,
            likelihood=0.1,
        ),
        critics=1_500_000,
        warm_up=900_000,
        search=420_000,
        gate=600_000,
        search_rate=1.7e-3,
        samples=10,
        longest=32,
        neighbours=True,
    )
    rules = Rules(
        settled=0.95,
        thrift=2.5,
        evidence=0.35,
        evidence_in_passing=1.25,
        caution=6,
        resolve=15,
        habit=1.5,
        reluctance=3,
        transform_cost=0.4,
    )

    def head(self, width: int) -> nn.Module:
        from attrx.model.heads import RecurrentHead

        return RecurrentHead(width, len(self.values), states=64)

    def corruptor(self, sentences: Sequence[Sentence], swap_markers: Callable[[], Corruptor]) -> Corruptor:
        from attrx_sentiment.negation import with_negation

        return with_negation(swap_markers())

    def decoys(self, sentence: Sentence, corruptor: Corruptor, random: Random) -> Iterable[Sequence[Change]]:
        from attrx_sentiment.decoys import decoys

        return decoys(sentence, corruptor, random)

    def word_table(self) -> WordTable:
        from attrx_sentiment.negation import verb_forms

        return verb_forms()

    def counterparts(self, sentences: Sequence[Sentence]) -> Mapping[str, Counterparts]:
        from attrx_sentiment.opposites import opposites

        return opposites()

    def may_write(self, word: str) -> bool:
        return word not in _DEBRIS
