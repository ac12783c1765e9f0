"""Counts over a corpus that several parts of training need."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from attrx.plugin import Sentence


def usual_tags(sentences: Sequence[Sentence]) -> dict[str, str]:
    """Each word's commonest tag. It stands in for the tagger where a word has no sentence around it."""
    counts = Counter(pair for sentence in sentences for pair in zip(sentence.words, sentence.tags, strict=True))
    return {word: tag for (word, tag), _ in reversed(counts.most_common())}


def word_pairs(sentences: Sequence[Sentence]) -> Counter[tuple[str, str]]:
    """Uses of two words side by side; "" stands before a sentence."""
    return Counter(pair for sentence in sentences for pair in pairwise(["", *sentence.words]))
