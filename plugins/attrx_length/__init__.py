"""Length: short or long."""

from __future__ import annotations

import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from attrx.plugin import (
    Attribute,
    Change,
    Corpus,
    Corruptor,
    Download,
    Prices,
    Recipe,
    Row,
    Rules,
    Sentence,
    Weights,
    is_noun,
)
from attrx_english.corpora import ENGLISH_CORPORA

if TYPE_CHECKING:
    from random import Random

    from torch import nn

_NUMBERS = frozenset(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred hundreds thousand thousands "
    "million millions billion dozen dozens half quarter twice once first second third fourth fifth "
    "per cent percent".split()
)


def _read_news(paths: Sequence[Path]) -> Iterator[Row]:
    with zipfile.ZipFile(paths[0]) as archive:
        for name in ("abc/rural.txt", "abc/science.txt"):
            yield from map(Row, archive.read(name).decode(errors="ignore").splitlines())


_NEWS = Corpus(
    "abc",
    "Rural and science news of the Australian Broadcasting Corporation, 2006, from NLTK's data",
    "None stated",
    [Download("https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/abc.zip")],
    _read_news,
)


class Length(Attribute):
    name = "length"
    values = ("short", "long")
    corpora = (*ENGLISH_CORPORA, _NEWS)
    folder = Path(__file__).parent
    recipe = Recipe(
        weights=Weights(rec=1.0, cnt=0.01, class_td=0.01, back_rec=0.02, class_btd=0.01),
        prices=Prices(
            class_td=0.2,
            rejected=0,
            back_rec=0.02,
            cnt=0.1,
            edit=0.55,
            shortening=0,
            fluency=0.6,
            strain=0,
            contrast=0,
            unlike=0,
            leftover=0,
            likelihood=0.3,
            variety=0.8,
        ),
        critics=500_000,
        warm_up=1_100_000,
        search=6_000,
        samples=4,
        most_edits=30,
        longest=56,
        word_dropout=0.1,
        agreement=0,
        restoration=100,
    )
    # 0.891 is the probability at log-odds 2.1: see LengthHead.
    rules = Rules(
        settled=0.891, accepted=0.891, heat=0.65, no_retry=("short",), only={"short": "delete", "long": "insert"}
    )

    def head(self, width: int) -> nn.Module:
        from attrx_length.head import LengthHead

        return LengthHead(width)

    def sort(self, sentences: Sequence[Sentence], random: Random) -> Iterable[Sentence]:
        from attrx_length.corpus import sort

        return sort(sentences, random)

    def corruptor(self, sentences: Sequence[Sentence], swap_markers: Callable[[], Corruptor]) -> Corruptor:
        from attrx_length import corpus

        return corpus.Corruptor(sentences)

    def example(self, sentence: Sentence, value: str) -> Sequence[Change]:
        from attrx_length.corpus import stripping

        return stripping(sentence) if value == "short" else ()

    def may_write(self, word: str) -> bool:
        from attrx_length.modifiers import NEGATIONS

        return word not in NEGATIONS and _NUMBERS.isdisjoint(word.split("-"))

    def is_content(self, word: str, tag: str, marks_value: bool, rare: bool) -> bool:
        return is_noun(tag)
