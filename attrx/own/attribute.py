"""The Attribute that `--data` makes when no plugin has the name."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, permutations
from random import Random

from attrx.corpora.sources import Source
from attrx.errors import AttrxError
from attrx.own.corruption import Shifter
from attrx.own.leanings import Leanings
from attrx.own.likeness import find_counterparts
from attrx.plugin import Attribute, Corruptor, Counterparts, Prices, Recipe, Rules, Sentence, is_noun
from attrx.text.asides import figure_spans
from attrx.text.english import NEGATIONS
from attrx.text.sentences import split_sentences

_MOST_VALUES = 32
_SAMPLE = 30_000  # rows
_WIDESPREAD = 0.02  # uses a sentence, of a word that may be written anywhere
_LEANING = 0.4  # nats, of such a word
_NOUN_LEANING = 2.5
_FIGURES_SHARE = 0.1  # of one value's sentences, and
_FIGURES_RATIO = 4  # times the share of another's, for figures in brackets to be part of the attribute


class OwnAttribute(Attribute):
    """A word that one pile merely talks about, such as "babies", pleases a classifier wherever it stands. So the
    generator writes most words only in place of a counterpart, and only widespread ones anywhere."""

    # An attribute such as register is spread thinly over a sentence, and takes more edits than sentiment.
    recipe = Recipe(
        prices=Prices(class_td=3, rejected=2, back_rec=0.03, cnt=4, edit=0.8, fluency=0.4, unlike=8, leftover=1),
        most_edits=8,
        longest=64,
        word_dropout=0.1,
    )
    rules = Rules(settled=0.95, accepted=0.95, caution=2, resolve=15, transform_cost=0.25)

    def __init__(self, name: str, sources: Sequence[Source]) -> None:
        labels = {row.label for source in sources for row in source.rows}
        if None in labels:
            raise AttrxError("a file has no labels; write --data VALUE=FILE")
        self.name, self.values = name, tuple(sorted({label.lower() for label in labels if label}))
        if not 2 <= len(self.values) <= _MOST_VALUES:
            found = ", ".join(self.values[:4])[:100]
            raise AttrxError(
                f"an attribute needs 2 to {_MOST_VALUES} values; the data has {len(self.values)} ({found})"
            )
        rows = [row for source in sources for row in source.rows if row.split == "train"]
        sample = [
            (str(row.label).lower(), [sentence.words for sentence in split_sentences(row.text)])
            for row in Random(0).sample(rows, min(len(rows), _SAMPLE))
        ]
        self.rules = replace(self.rules, fold_figures=_figures_mark_a_value(sample))
        distinct = [(sorted(set(chain.from_iterable(sentences))), value) for value, sentences in sample]
        self._spread = Leanings([Sentence(words, [""] * len(words), value) for words, value in distinct], self.values)
        self._leanings: Leanings | None = None
        self._table: Mapping[str, Counterparts] = {}
        self._free: set[str] = set()

    def counterparts(self, sentences: Sequence[Sentence]) -> Mapping[str, Counterparts]:
        self._leanings = leanings = Leanings(sentences, self.values)
        self._table = find_counterparts(sentences, leanings, self._spread)
        self._free = {
            word
            for value, other in permutations(self.values, 2)
            for word, count in leanings.counts[value].items()
            if count > _WIDESPREAD * leanings.sizes[value]
            and leanings.of(word, value, other)
            > (_NOUN_LEANING if _is_weighty(word, leanings.tags[word]) else _LEANING)
        }
        return self._table

    def corruptor(self, sentences: Sequence[Sentence], swap_markers: Callable[[], Corruptor]) -> Corruptor:
        return Shifter(sentences, self._leanings, self._table, self._free) if self._leanings else swap_markers()

    def may_write(self, word: str) -> bool:
        return word in self._free or not self._leanings

    def is_content(self, word: str, tag: str, marks_value: bool, rare: bool) -> bool:
        if word in NEGATIONS:
            return word not in self._free
        # An adjective can hold a fact as a noun does: "postoperative pain".
        tag = "NN" if tag.startswith(("JJ", "ADJ")) else tag
        return word not in self._table and super().is_content(word, tag, marks_value, rare)


def _figures_mark_a_value(rows: Sequence[tuple[str, list[list[str]]]]) -> bool:
    sentences = Counter(value for value, own in rows for _ in own)
    with_figures = Counter(value for value, own in rows for words in own if any(figure_spans(words)))
    shares = [with_figures[value] / count for value, count in sentences.items()] or [0]
    return max(shares) > max(_FIGURES_SHARE, _FIGURES_RATIO * min(shares))


def _is_weighty(word: str, tag: str) -> bool:
    return is_noun(tag) or word in NEGATIONS
