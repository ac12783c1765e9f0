"""Sentiment: negative or positive."""

from collections.abc import Callable, Sequence
from pathlib import Path

from attrx.plugin import Attribute, Corruptor, Recipe, Rules, Sentence
from attrx_sentiment.corpora import CORPORA, STARS

# Halves of contractions and placeholders for numbers, which two of the corpora hold as words.
_DEBRIS = frozenset("num s t m d ve ll re n don didn doesn isn wasn wouldn couldn won im ive".split())


class Sentiment(Attribute):
    name = "sentiment"
    values = ("negative", "positive")
    corpora = CORPORA
    folder = Path(__file__).parent
    aliases = STARS
    recipe = Recipe(longest=32)
    rules = Rules()

    def corruptor(self, sentences: Sequence[Sentence], swap_markers: Callable[[], Corruptor]) -> Corruptor:
        from attrx_sentiment.negation import with_negation

        return with_negation(swap_markers())

    def may_write(self, word: str) -> bool:
        return word not in _DEBRIS
