"""Find sentences that differ from one of another value only where they show their value.

Large piles hold many by chance: "we will never go back" and "we will definitely go back". The steps from one to the
other are edits that leave real text on both sides, which corruptions made by rule seldom do.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise, permutations

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from attrx.plugin import Change, Sentence, is_noun
from attrx.text.words import guard_of
from attrx.training.markers import Markers

Neighbours = dict[tuple[tuple[str, ...], str], list[list[Change]]]  # by a sentence's words and the value to reach
_MOST_USES = 300  # of a word or pair that sentences are looked up by; it keeps the search linear in the corpus
_ROWS_AT_ONCE = 5000
_SHORTLIST = 4
_SIMILAR = 0.2  # cosine
_LONGEST_SPAN = 3
_MOST_EDITS = 5
_FEWEST_SHARED = 3
_TURN = 0.4  # of a sure marker: how far each change must lean towards the value
_NOUN_LEANING = 0.3
_FUNCTION_WORDS = 60  # the commonest; one of them in the place of another is no part of the edit


def find_neighbours(sentences: Sequence[Sentence], values: Sequence[str], markers: Markers) -> Neighbours:
    distinct = list({tuple(sentence.words): sentence for sentence in sentences if sentence.value}.values())
    common = {word for word, _ in Counter(w for s in distinct for w in s.words).most_common(_FUNCTION_WORDS)}
    found: Neighbours = {}
    for one, other in _similar(distinct, values, markers):
        if changes := _changes(one, other, markers, common):
            found.setdefault((tuple(one.words), str(other.value)), []).append(changes)
    return found


def _similar(
    sentences: Sequence[Sentence], values: Sequence[str], markers: Markers
) -> Iterator[tuple[Sentence, Sentence]]:
    """Each sentence with the few of every other value that share most of its unmarked words."""

    def grams(sentence: Sentence) -> list[str]:
        words = ["" if markers.value_of(*tagged) else tagged[0] for tagged in zip(*sentence[:2], strict=True)]
        return [*words, *map(" ".join, pairwise(words)), " ".join(filter(None, words[:-1])) + "."]

    table = TfidfVectorizer(analyzer=grams, binary=True, dtype=np.float32).fit_transform(sentences)
    uses = table.getnnz(0)
    table = table[:, (uses > 1) & (uses <= _MOST_USES)]
    piles = [np.flatnonzero([sentence.value == value for sentence in sentences]) for value in values]
    for own, others in permutations(piles, 2):
        columns = table[others].T.tocsr()
        for start in range(0, len(own), _ROWS_AT_ONCE):
            rows = own[start : start + _ROWS_AT_ONCE]
            cosines = table[rows] @ columns
            cosines.data[cosines.data < _SIMILAR] = 0
            cosines.eliminate_zeros()
            for row, (first, last) in zip(rows, pairwise(cosines.indptr), strict=True):
                best = cosines.indices[first:last][np.argsort(-cosines.data[first:last], kind="stable")[:_SHORTLIST]]
                yield from ((sentences[row], sentences[other]) for other in others[best])


def _changes(one: Sentence, other: Sentence, markers: Markers, common: set[str]) -> list[Change]:
    """From `one` to `other`; nothing unless they are few and short, keep the topic, and each turns the value."""
    if len(set(one.words) - set(other.words)) > _MOST_EDITS:
        return []

    def leanings(sentence: Sentence, start: int, end: int) -> list[float]:
        """Of each word, towards the sentence's own value."""
        found = map(markers.strength, sentence.words[start:end], sentence.tags[start:end])
        return [strength if value == sentence.value else -strength for value, strength in found]

    changes, edits, shared = [], 0, 0
    matcher = SequenceMatcher(None, one.words[:-1], other.words[:-1], autojunk=False)
    for kind, start, end, other_start, other_end in matcher.get_opcodes():
        old, new = one.words[start:end], other.words[other_start:other_end]
        leaning = leanings(one, start, end) + leanings(other, other_start, other_end) if kind != "equal" else []
        if kind == "equal" or (len(old) == len(new) == 1 and common.issuperset([*old, *new]) and sum(leaning) < _TURN):
            shared += len(old)
            continue
        tags = [*one.tags[start:end], *other.tags[other_start:other_end]]
        if (
            max(len(old), len(new)) > _LONGEST_SPAN
            or sum(leaning) < _TURN
            or any(guard_of(word) for word in (*old, *new))
            or any(is_noun(tag) and own < _NOUN_LEANING for tag, own in zip(tags, leaning, strict=True))
        ):
            return []
        changes.append(Change(start, end, new))
        edits += max(len(old), len(new))
    return changes if shared >= _FEWEST_SHARED and edits <= min(shared + 1, _MOST_EDITS) else []
