"""Tense: past, present or future."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from attrx.plugin import Attribute, Corruptor, Prices, Recipe, Rules, Sentence, Weights, WordTable, is_noun
from attrx_english.corpora import ENGLISH_CORPORA

if TYPE_CHECKING:
    from random import Random

_AUXILIARIES = frozenset("am is are was were be will would can could able to do does did have has had".split())


class Tense(Attribute):
    name = "tense"
    values = ("past", "present", "future")
    corpora = ENGLISH_CORPORA
    folder = Path(__file__).parent
    recipe = Recipe(
        weights=Weights(rec=1.0, cnt=0.05, class_td=0.1, back_rec=0.1, class_btd=0.02),
        # A classifier is content with one verb in the right tense, so the generator's own belief counts for most.
        prices=Prices(
            class_td=0.5, rejected=0, back_rec=0.3, edit=0, shortening=0, fluency=0, leftover=0, repeat=0, likelihood=1
        ),
        critics=500_000,
        warm_up=1_700_000,
        search=24_000,
        samples=4,
        most_edits=12,
        longest=42,
        word_dropout=0.2,
        agreement=0,
        restoration=100,
    )
    rules = Rules(settled=0.8)

    def sort(self, sentences: Sequence[Sentence], random: Random) -> Iterable[Sentence]:
        from attrx_tense.corpus import sort

        return sort(sentences, random)

    def corruptor(self, sentences: Sequence[Sentence], swap_markers: Callable[[], Corruptor]) -> Corruptor:
        from attrx_tense.corpus import corrupt

        return corrupt

    def word_table(self) -> WordTable:
        from attrx_english.verbs import word_table

        return word_table()

    def may_write(self, word: str) -> bool:
        return word in _AUXILIARIES

    def is_content(self, word: str, tag: str, marks_value: bool, rare: bool) -> bool:
        return is_noun(tag)
