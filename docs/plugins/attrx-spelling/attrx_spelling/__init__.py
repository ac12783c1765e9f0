"""An example plugin: American or British spelling, learnt from a toy corpus in seconds."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

from attrx.plugin import Attribute, Change, Corpus, Corruptor, Prices, Recipe, Row, Sentence

if TYPE_CHECKING:
    from random import Random

    from torch import nn

WORDS = {
    "american": ("color", "flavor", "harbor", "center", "theater"),
    "british": ("colour", "flavour", "harbour", "centre", "theatre"),
}
OPENINGS = (
    "We liked the",
    "They painted the",
    "Nobody saw the",
    "She asked about the",
    "I remember the",
    "He chose the",
)
ENDINGS = ("at once", "last year", "in the end", "on the way home", "after lunch", "for a while", "again", "at night")


def toy_rows(downloaded: Sequence[Path]) -> Iterator[Row]:
    """A real plugin would list downloads in its Corpus and read them here."""
    for value, words in WORDS.items():
        for parts in product(OPENINGS, words, ENDINGS):
            yield Row(" ".join(parts) + ".", value)


class Spelling(Attribute):
    name = "spelling"
    values = ("american", "british")
    corpora = (Corpus("toy", "Model-written templates", "Apache-2.0", [], toy_rows),)
    recipe = Recipe(critics=1500, warm_up=2000, search=400, samples=4, prices=Prices(fluency=0))

    def head(self, width: int) -> nn.Module:
        from attrx_spelling.head import StrongestWord

        return StrongestWord(width, len(self.values))

    def corruptor(self, sentences: Sequence[Sentence], swap_markers: Callable[[], Corruptor]) -> Corruptor:
        """The default swaps any marker for any other, and would turn "color" into "harbour"."""

        def respell(sentence: Sentence, value: str, random: Random) -> list[Change]:
            other = dict(zip(WORDS[str(sentence.value)], WORDS[value], strict=True))
            return [Change(at, at + 1, [other[word]]) for at, word in enumerate(sentence.words) if word in other]

        return respell
