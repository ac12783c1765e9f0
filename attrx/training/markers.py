"""The words that mark each value, and the default corruptor, which swaps them. Assumes no language."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from random import Random

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import CountVectorizer

from attrx.evaluation.judge import fit_weights
from attrx.plugin import Change, Counterparts, Sentence, is_noun
from attrx.text.words import guard_of
from attrx.training.counterparts import origins, sure_values
from attrx.training.counts import word_pairs

_SURE = 1.7  # a word with this weight for one value over the next marks it
_MARKED_SHARE = 0.12  # of all words; where sure markers are fewer, the next strongest make up the share
_NOUN_FACTOR = 1.8  # a noun is content unless it marks a value very strongly
_KNOWN_STRENGTH = 1.3  # the least, for a word that the attribute says marks a value
_FAINT = 0.6  # a word this strong may carry the value although it is no marker
_COUNTERPART_SHARE = 0.4  # of swaps, where the word is a counterpart
_LONGEST_SPAN = 3
_SHORTLIST = 6
Span = tuple[str, ...]


class Markers:
    def __init__(self, sentences: Sequence[Sentence], values: Sequence[str], table: Mapping[str, Counterparts]) -> None:
        self.table, self.sure = table, sure_values(table)
        labelled = [sentence for sentence in sentences if sentence.value]
        counter = CountVectorizer(analyzer=list, min_df=3, binary=True)
        features = counter.fit_transform(sentence.words for sentence in labelled)
        weights = fit_weights(features, [values.index(s.value) for s in labelled], strength=1.0)[:-1]
        ordered = np.sort(weights, 1)
        margins = ordered[:, -1] - ordered[:, -2]
        # Weights are smaller in a small corpus, so the threshold comes down until enough words pass it.
        strongest = margins.argsort()[::-1]
        shares = np.asarray(features.sum(0))[0, strongest].cumsum() / features.sum()
        self.threshold = min(_SURE, margins[strongest[shares.searchsorted(_MARKED_SHARE)]])
        marking = set(counter.get_feature_names_out()[margins > self.threshold])
        nouns = Counter(is_noun(tag) for s in labelled for w, tag in zip(s.words, s.tags, strict=True) if w in marking)
        self.noun_factor = 1 if nouns[True] > nouns[False] else _NOUN_FACTOR  # some attributes lie in their nouns
        self.weights = {
            word: (values[weights[column].argmax()], float(margins[column]))
            for word, column in counter.vocabulary_.items()
            if not guard_of(word)
        }

    def strength(self, word: str, tag: str) -> tuple[str | None, float]:
        """The value that a word leans to, and how far; above 1, it marks that value."""
        value, margin = self.weights.get(word, (None, 0.0))
        strength = margin / (max(self.threshold, 1e-3) * (self.noun_factor if is_noun(tag) else 1))
        if sure := self.sure.get(word):
            return sure, max(_KNOWN_STRENGTH, strength * (value == sure))
        return value, strength

    def value_of(self, word: str, tag: str) -> str | None:
        value, strength = self.strength(word, tag)
        return value if strength > 1 else None

    def spans(self, sentence: Sentence) -> Iterator[tuple[int, int]]:
        """Runs of words that mark the sentence's own value."""
        marked = [
            self.value_of(word, tag) == sentence.value for word, tag in zip(sentence.words, sentence.tags, strict=True)
        ]
        start = 0
        for is_marked, run in groupby(marked):
            end = start + len(list(run))
            if is_marked:
                yield from ((cut, min(end, cut + _LONGEST_SPAN)) for cut in range(start, end, _LONGEST_SPAN))
            start = end

    def turned(self, sentence: Sentence, value: str) -> list[Change]:
        """Each marker to its best counterpart; nothing if any other word, such as a negation, may bear on the value."""
        changes = []
        for position, (word, tag) in enumerate(zip(sentence.words, sentence.tags, strict=True) if self.sure else ()):
            if self.sure.get(word) == sentence.value and (others := self.table[word].under.get(value)):
                changes.append(Change(position, position + 1, others[:1]))
            elif self.strength(word, tag)[1] > _FAINT:
                return []
        return changes


class MarkerSwap:
    """Swaps a sentence's markers for those of another value seen in like places; or drops one, or adds one."""

    def __init__(
        self, sentences: Sequence[Sentence], markers: Markers, vectors: Mapping[str, NDArray[np.float32]]
    ) -> None:
        self.markers, self.vectors, self.origins = markers, vectors, origins(markers.table)
        self.pairs = word_pairs(sentences)
        self.pools: dict[tuple[str | None, ...], list[Span]] = defaultdict(list)
        for sentence in sentences:
            for start, end in markers.spans(sentence):
                for place in _places(sentence, start, end):
                    self.pools[sentence.value, *place].append(tuple(sentence.words[start:end]))

    def __call__(self, sentence: Sentence, value: str, random: Random) -> list[Change] | None:
        spans = list(self.markers.spans(sentence))
        changes = []
        if (random.random() < 0.15 or not spans) and (addition := self._addition(sentence, value, random)):
            # What is added may be a negation, which already turns the markers after it.
            spans = [span for span in spans if not addition.start - 1 < span[1] <= addition.start + 4]
            changes.append(addition)
        for start, end in spans:
            around = sentence.words[start - 1] if start else "", sentence.words[end]
            if self.pairs[around] >= 5 and random.random() < _drop_chance(sentence.tags[end - 1]):
                changes.append(Change(start, end))
            elif replacement := self._replacement(sentence, start, end, value, random):
                changes.append(Change(start, end, replacement))
        changes.sort()
        overlapping = any(first.end > second.start for first, second in pairwise(changes))
        return changes if changes and not overlapping else None

    def _addition(self, sentence: Sentence, value: str, random: Random) -> Change | None:
        gaps = [
            (position, pool)
            for position, pair in enumerate(pairwise(["", *sentence.words]))
            if position and position < len(sentence.words) - 1 and (pool := self.pools.get((value, "between", *pair)))
        ]
        if not gaps:
            return None
        position, pool = random.choices(gaps, [len(pool) ** 0.5 for _, pool in gaps])[0]
        return Change(position, position, random.choice(pool))

    def _replacement(self, sentence: Sentence, start: int, end: int, value: str, random: Random) -> Span | None:
        # Every word of the table is as likely as another, so the generator meets the rare ones.
        choices = [self.origins.get((str(sentence.value), word), []) for word in sentence.words[start:end]]
        if all(choices) and random.random() < _COUNTERPART_SHARE:
            return tuple(map(random.choice, choices))
        pool = next(
            (p for place in _places(sentence, start, end) if len(p := self.pools.get((value, *place), ())) > 3), None
        )
        if not pool:
            return None
        # Opposites lie close together among word vectors: "rude" suits "friendly" better than "stale" does.
        shortlist = random.choices(pool, k=_SHORTLIST)
        if (original := self.vectors.get(sentence.words[end - 1])) is None:
            return shortlist[0]
        return max(
            shortlist, key=lambda span: original @ self.vectors.get(span[-1], -original) + 0.15 * random.random()
        )


def _places(sentence: Sentence, start: int, end: int) -> list[tuple[str, str, str]]:
    """Descriptions of where a span stands, from the most exact to the loosest."""
    left, right, tags = (
        sentence.words[start - 1] if start else "",
        sentence.words[end],
        " ".join(sentence.tags[start:end]),
    )
    return [
        (f"between {tags}", left, right),
        ("between", left, right),
        ("before", tags, right),
        ("after", tags, left),
        ("as", tags, ""),
    ]


def _drop_chance(tag: str) -> float:
    return 0.6 if tag in ("RB", "ADV", "PART") else 0.2 if not tag else 0.08
