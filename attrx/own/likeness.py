"""Find counterparts: words that keep the same company and mean the like, but lean to different values."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from attrx.own.leanings import Leanings
from attrx.own.synonyms import english_synonyms
from attrx.plugin import Counterparts, Sentence
from attrx.text.english import NEGATIONS, is_english
from attrx.text.words import guard_of
from attrx.training.counterparts import RANKS
from attrx.training.vectors import word_vectors

Vectors = NDArray[np.floating[Any]]
Choices = tuple[str, str, list[str]]  # a word, a value, and its counterparts under that value
_WORDS = 6000
_SENTENCES = 100_000
_FEWEST_USES = 4
_WIDTH = 128
# Cosines.
_ALIKE = 0.45
_SAME_COMPANY = 0.3
_SAME_MEANING = 0.18
# Nats of leaning.
_LEANING = 0.25  # of the word written
_KNOWN_GAP = 0.2  # between two known synonyms
_WIDE_GAP = 0.7  # between two that both lean away from the target
_GAP = 1.5  # between two words that only seem alike
_STRONG_GAP = 3.0  # between two that are related, and so more likely to differ in sense than in style
_SURE = 1.3  # standard errors of the leaning of each word, counted in paragraphs
_BONUS = 0.1  # of likeness, for each nat that the word written leans, up to 1.5
_TOGETHER = 3  # times as often as by chance, for two words to be contrasted rather than exchanged


def find_counterparts(sentences: Sequence[Sentence], leanings: Leanings, spread: Leanings) -> dict[str, Counterparts]:
    """Known synonyms first, then words that the text shows to be alike.

    `spread` counts a word once for each paragraph that has it, so the topic of a few paragraphs leans little.
    """
    english = is_english(" ".join(sentence.words) for sentence in sentences[:2000])
    known = _known(english_synonyms(leanings.tags) if english else {}, leanings)
    found: dict[str, dict[str, list[str]]] = {}
    for word, target, others in (*known, *_alike(sentences[:_SENTENCES], leanings, spread, english)):
        if others:
            found.setdefault(word, {}).setdefault(target, others[:RANKS])
    return {word: Counterparts(under) for word, under in found.items()}


def _known(synonyms: Mapping[str, list[str]], leanings: Leanings) -> Iterator[Choices]:
    for source, target in permutations(leanings.counts, 2):
        for word, others in synonyms.items():
            own = leanings.of(word, target, source)
            least = min(max(0.0, own + _KNOWN_GAP), own + _WIDE_GAP)
            leaning = {other: leanings.of(other, target, source) for other in others}
            # A word in wide use is the likelier to fit.
            worth = {w: min(leaning[w], 1) + 0.3 * math.log1p(leanings.uses(w, target)) for w in others}
            yield word, target, sorted((w for w in worth if leaning[w] > least), key=lambda w: -worth[w])


def _alike(sentences: Sequence[Sentence], leanings: Leanings, spread: Leanings, english: bool) -> Iterator[Choices]:
    frequent = leanings.total.most_common(_WORDS)
    words = [word for word, count in frequent if count >= _FEWEST_USES and word[0].isalpha() and not guard_of(word)]
    if len(words) < 2:
        return
    company = _company(sentences, words)
    meaning = _meaning(words, company) if english else company
    tags = np.array([leanings.tags[word] for word in words])
    classes, stems = tags.astype("U2"), np.array(words).astype("U5")
    paragraphs = np.array([spread.total[word] for word in words])
    seen_together, negated = _seen_together(sentences, words), _negated(words, classes, meaning)
    for source, target in permutations(leanings.counts, 2):
        towards = np.array([leanings.of(word, target, source) for word in words])
        sureness = np.array([spread.of(word, target, source) for word in words]) * np.sqrt(paragraphs) / 2
        (written,) = np.nonzero((sureness > _SURE) & (towards > _LEANING))
        for row in np.nonzero(sureness < -_SURE)[0]:
            alongside, synonymy = company[written] @ company[row], meaning[written] @ meaning[row]
            likeness = (alongside + synonymy) / 2 + _BONUS * (np.minimum(towards[written], 1.5) - 0.5)
            likeness -= 0.06 * (tags[written] != tags[row]) + 0.15 * (classes[written] != classes[row])
            related = (stems[written] == stems[row]) | seen_together[row, written] | (negated[written] != negated[row])
            apart = towards[written] - towards[row] > np.where(related, _STRONG_GAP, _GAP)
            fitting = apart & (likeness > _ALIKE) & (alongside > _SAME_COMPANY) & (synonymy > _SAME_MEANING)
            yield words[row], target, [words[written[column]] for column in np.argsort(-likeness) if fitting[column]]


def _seen_together(sentences: Sequence[Sentence], words: Sequence[str]) -> NDArray[np.bool_]:
    """[words, words]. One sentence holds "first" and "second" far more often than it holds two synonyms."""
    present = CountVectorizer(analyzer=list, vocabulary=words, binary=True).transform(s.words for s in sentences)
    both, each = (present.T @ present).tocoo(), np.asarray(present.sum(0))[0]
    result = np.zeros(both.shape, bool)
    result[both.row, both.col] = both.data > 1 + _TOGETHER * each[both.row] * each[both.col] / len(sentences)
    return result


def _negated(words: Sequence[str], classes: NDArray[np.str_], meaning: Vectors) -> NDArray[np.bool_]:
    """[words]. A short prefix on a like word often turns it, as in "insufficient"; "not" and its kind count too."""
    rows = {word: row for row, word in enumerate(words)}
    bases = [[rows[word[cut:]] for cut in (2, 3, 4) if word[cut:] in rows] for word in words]
    return np.array(
        [
            word in NEGATIONS or any(classes[b] == classes[row] and meaning[b] @ meaning[row] > 0.3 for b in bases[row])
            for row, word in enumerate(words)
        ]
    )


def _company(sentences: Sequence[Sentence], words: Sequence[str]) -> Vectors:
    """Unit vectors [words, width] of the two words on each side, by positive pointwise mutual information."""
    rows = {word: row for row, word in enumerate(words)}
    columns: dict[tuple[int, str], int] = {}
    seen = Counter(
        (rows[word], columns.setdefault((offset, sentence.words[position + offset]), len(columns)))
        for sentence in sentences
        for position, word in enumerate(sentence.words)
        if word in rows
        for offset in (-2, -1, 1, 2)
        if 0 <= position + offset < len(sentence.words)
    )
    table = coo_array((list(seen.values()), tuple(zip(*seen, strict=True))), (len(words), len(columns) + 1), float)
    of_word, of_neighbour = table.sum(1), table.sum(0) ** 0.75
    information = np.log(table.data * of_neighbour.sum() / of_word[table.row] / of_neighbour[table.col])
    table.data = np.maximum(information, 0) * np.log1p(table.data)
    svd = TruncatedSVD(min(_WIDTH, len(words), len(columns)), random_state=0)
    return normalize(svd.fit_transform(table.tocsr()) / np.sqrt(svd.singular_values_ + 1e-9))


def _meaning(words: Sequence[str], otherwise: Vectors) -> Vectors:
    """Pretrained unit vectors [words, width], if they can be had."""
    try:
        return normalize(word_vectors(words).numpy())
    except OSError:
        return otherwise
