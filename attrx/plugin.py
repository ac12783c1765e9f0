"""The public plugin interface. A plugin subclasses Attribute and names the class in the entry-point group `attrx`.

Importing a plugin must stay cheap, because every command does it: import torch and other large libraries inside
the methods, which only training calls.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from attrx.recipe import Prices, Recipe, Rules, Weights
from attrx.text.words import LITERAL, NUMBER, is_word

if TYPE_CHECKING:
    from random import Random

    from torch import nn

__all__ = [
    "LITERAL", "NUMBER", "Attribute", "Change", "Corpus", "Corruptor", "Counterparts", "Download", "Prices", "Recipe",
    "Row", "Rules", "Sentence", "Split", "Transform", "Weights", "WordTable", "is_noun", "is_word",
]  # fmt: skip

Split = Literal["train", "dev", "test"]


def is_noun(tag: str) -> bool:
    return tag.startswith(("NN", "NOUN", "PROPN"))


class Row(NamedTuple):
    """A sentence or a paragraph of raw text. Rows of the dev and test splits are removed from training text."""

    text: str
    label: str | None = None
    split: Split = "train"


class Sentence(NamedTuple):
    """Words are in lower case, names apart, with contractions spelled out; the last one is the end mark.

    Tags are Penn Treebank tags for English, universal tags for other languages, and empty without a tagger.
    A sentence whose value is None has no value, and the model learns to leave its like alone.
    """

    words: Sequence[str]
    tags: Sequence[str]
    value: str | None


class Change(NamedTuple):
    """Put `words` in the place of sentence.words[start:end]."""

    start: int
    end: int
    words: Sequence[str] = ()


# Changes, in order and not overlapping, that make a sentence look as if it had the given value. None if it can't.
Corruptor = Callable[[Sentence, str, "Random"], Sequence[Change] | None]


@dataclass(frozen=True)
class Download:
    url: str
    sha256: str | None = None


@dataclass(frozen=True)
class Corpus:
    """A public corpus. `read` gets the downloaded files in the order of `downloads`."""

    name: str
    credit: str
    terms: str
    downloads: Sequence[Download]
    read: Callable[[Sequence[Path]], Iterable[Row]]
    exact: bool = False  # each sentence was labelled by itself, so none is dropped for looking mislabelled
    repeats: int = 1  # training sees each of its sentences this many times as often as another's


@dataclass(frozen=True)
class Transform:
    """Turns a word into another: by `known`, or else by the first (regex, replacement) of `rules` that matches."""

    known: Mapping[str, str]
    rules: Sequence[tuple[str, str]] = ()

    def __call__(self, word: str) -> str:
        if word in self.known:
            return self.known[word]
        for pattern, replacement in self.rules:
            result, matched = re.subn(pattern, replacement, word, count=1)
            if matched:
                return result or word
        return word


@dataclass(frozen=True)
class WordTable:
    """What the plugin knows about words. It is stored in the model, which therefore runs without the plugin."""

    hints: Mapping[str, int] = field(default_factory=dict)  # a class from 1 to 63 that the network sees with the word
    transforms: Mapping[str, Transform] = field(default_factory=dict)


class Counterparts(NamedTuple):
    """The words that take one word's place under other values, as "rude" takes that of "friendly"."""

    under: Mapping[str, Sequence[str]]  # by value, best first
    value: str | None = None  # which the word itself is sure to mark, however rare it is in the corpus


class Attribute:
    """Only `name` and `values` are required. The defaults learn the attribute from the words that mark each value."""

    name: str
    values: tuple[str, ...]
    corpora: Sequence[Corpus] = ()
    folder: Path | None = None  # may hold model/, plain.txt, and starter/ and test/ with a VALUE.txt for each value
    aliases: Mapping[str, str | None] = {}  # other labels in data files; None skips the row
    recipe = Recipe()
    rules = Rules()

    def head(self, width: int) -> nn.Module:
        """The classifier: (vectors [B, L, width], mask [B, L], word counts [B]) -> logits [B, values].

        Padding, where mask is False, must not change the result, and the module must export to ONNX.
        """
        from attrx.model.heads import RecurrentHead

        return RecurrentHead(width, len(self.values))

    def sort(self, sentences: Sequence[Sentence], random: Random) -> Iterable[Sentence]:
        """Give sentences their values, drop some or add some. Each arrives with its row's label, if it had one."""
        return (sentence for sentence in sentences if sentence.value)

    def corruptor(self, sentences: Sequence[Sentence], swap_markers: Callable[[], Corruptor]) -> Corruptor:
        """The generator first learns to undo corruptions. `swap_markers()` builds the default corruptor."""
        return swap_markers()

    def example(self, sentence: Sentence, value: str) -> Sequence[Change]:
        """Changes, if any, that reach `value` so well that the generator should learn to make them, not undo them."""
        return ()

    def decoys(self, sentence: Sentence, corruptor: Corruptor, random: Random) -> Iterable[Sequence[Change]]:
        """Changes after which a sentence has lost its value although its words still suggest it.

        The classifier learns not to be fooled by these, so the generator gains nothing by writing them.
        """
        return ()

    def word_table(self) -> WordTable:
        return WordTable()

    def counterparts(self, sentences: Sequence[Sentence]) -> Mapping[str, Counterparts]:
        """Replacements that the generator should prefer, by word. It still decides where to make them."""
        return {}

    def may_write(self, word: str) -> bool:
        """Asked of each lower-case word, and of the comma. Names and numbers are never written."""
        return True

    def is_content(self, word: str, tag: str, marks_value: bool, rare: bool) -> bool:
        """Whether the content loss protects this word."""
        return not marks_value and (is_noun(tag) if tag else rare)
