"""Rows of raw text to tagged, labelled sentences, or the reason why they cannot be trained on."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from attrx.console import progress_bar, say
from attrx.corpora.sources import Source, embedded_rows, plain_source
from attrx.corpora.tokens import tokenised
from attrx.errors import AttrxError
from attrx.evaluation.judge import Judge
from attrx.plugin import Attribute, Recipe, Row, Sentence
from attrx.tagging.tagger import BUILT_IN, Tagger
from attrx.text.asides import folded
from attrx.text.english import is_english
from attrx.text.sentences import split_sentences
from attrx.text.words import is_word

FEWEST = 100  # sentences of a value
_DEV_SIZE = 2000
_JUDGE_SIZE = 400_000


@dataclass
class Text:
    train: list[Sentence]
    dev: list[Sentence]
    plain: list[Sentence]  # with no value, for the gate alone
    english: bool
    as_written: list[Sequence[str]]  # the words of `train`, each sentence once and whole
    judge: Judge
    judge_accuracy: float
    sources: Sequence[Source]  # those given, and the plain text if it is used
    counts: dict[str, int]  # sentences read from each source


def prepare_text(
    attribute: Attribute,
    recipe: Recipe,
    sources: Sequence[Source],
    tagger_name: str | None,
    most: int | None,
    seed: int,
) -> Text:
    """`most` caps the sentences, for a run that has no time for all of them."""
    random = Random(seed)
    rows = [row for source in sources for row in source.rows]
    english = is_english(row.text for row in random.sample(rows, min(len(rows), 2000)))
    held_out = [row for row in rows if row.split != "train"] + embedded_rows(attribute, "test")
    seen = {_fingerprint(s.words) for row in held_out for s in split_sentences(row.text, english)}
    train: list[Sentence] = []
    exact: set[tuple[str, ...]] = set()
    repeats: dict[tuple[str, ...], int] = {}
    counts: Counter[str] = Counter()
    for source in sources:
        own = [row for row in source.rows if row.split == "train"]
        whole = True
        if most and len(rows) > most:
            own, whole = random.sample(own, len(own) * most // len(rows)), False
        found = list(_sentences(own, attribute, recipe, english, seen, cached=source.public and whole))
        say(f"Read {source.name}: {len(own):,} lines, {len(found):,} distinct sentences")
        counts[source.name] += len(found)
        train += found
        exact.update(tuple(sentence.words) for sentence in found if source.exact)
        repeats.update((tuple(sentence.words), source.repeats) for sentence in found if source.repeats > 1)
    dev = list(_sentences([row for row in rows if row.split == "dev"], attribute, recipe, english, set()))
    if all(sentence.value for sentence in train):
        _check_sizes(attribute, train)
    random.shuffle(train)
    train = train[:most]
    # Some of every source joins dev, so that it speaks for all of them.
    share = min(len(train) // 10, _DEV_SIZE)
    dev, train = random.sample(dev, min(len(dev), _DEV_SIZE // 2)) + train[:share], train[share:]

    if tagger_name or english:
        tagger = Tagger(tagger_name or BUILT_IN)
        train, dev = _tagged(tagger, train), _tagged(tagger, dev)
    train = [sentence for sentence in attribute.sort(train, random) if len(sentence.words) <= recipe.longest]
    dev = [sentence for sentence in attribute.sort(dev, random) if sentence.value]
    dev = random.sample(dev, min(len(dev), _DEV_SIZE))
    sizes = _check_sizes(attribute, train + dev)
    say("Sentences: " + ", ".join(f"{sizes[value]:,} {value}" for value in attribute.values))

    labelled = [sentence for sentence in train if sentence.value]
    sample = random.sample(labelled, min(len(labelled), _JUDGE_SIZE))
    judge = Judge.fit([sentence.words for sentence in sample], _labels(attribute, sample))
    # Sentences labelled one by one are known to differ, even where they are too few for the judge to learn from.
    accuracy = _check_separable(attribute, judge, dev, trusted=all(source.exact for source in sources))
    if recipe.agreement:
        agreed = judge.probabilities([s.words for s in labelled])[
            np.arange(len(labelled)), _labels(attribute, labelled)
        ]
        doubtful = {
            id(s) for s, p in zip(labelled, agreed, strict=True) if p < recipe.agreement and tuple(s.words) not in exact
        }
        train = [sentence for sentence in train if id(sentence) not in doubtful]
        say(f"Left out {len(doubtful):,} sentences that do not show their label")
    as_written = [sentence.words for sentence in train]
    train = [sentence for sentence in train for _ in range(repeats.get(tuple(sentence.words), 1))]
    if attribute.rules.fold_figures:
        train, dev = ([Sentence(*folded(s.words, s.tags), s.value) for s in part] for part in (train, dev))
    plain: list[Sentence] = []
    if recipe.gate and english and (embedded := plain_source(attribute)):
        plain = list(_sentences(embedded.rows, attribute, recipe, english, seen, cached=True))
        counts[embedded.name] += len(plain)
        sources = [*sources, embedded]
    return Text(train, dev, plain, english, as_written, judge, accuracy, sources, dict(counts))


def _fingerprint(words: Sequence[str]) -> str:
    """Equal across case, spacing, punctuation, and numbers or the placeholders that some corpora put for them."""
    return "".join(filter(str.isalnum, "".join(words).lower()))


def _sentences(
    rows: Sequence[Row], attribute: Attribute, recipe: Recipe, english: bool, seen: set[str], cached: bool = False
) -> Iterator[Sentence]:
    for row, sentences in zip(rows, tokenised([row.text for row in rows], english, cached), strict=True):
        value = row.label and row.label.lower()
        if value and value not in attribute.values:
            if value not in attribute.aliases:
                raise AttrxError(f"{row.label!r} is not a value of {attribute.name}; use {', '.join(attribute.values)}")
            if not (value := attribute.aliases[value]):
                continue
        for words in sentences:
            fingerprint = _fingerprint(words)
            if len(words) <= recipe.longest and fingerprint not in seen and any(map(is_word, words)):
                seen.add(fingerprint)
                yield Sentence(words, [""] * len(words), value)


def _tagged(tagger: Tagger, sentences: list[Sentence]) -> list[Sentence]:
    with progress_bar("Tagging", len(sentences)) as advance:
        tags = tagger.tag([sentence.words for sentence in sentences], advance)
    return [Sentence(s.words, found, s.value) for s, found in zip(sentences, tags, strict=True)]


def _labels(attribute: Attribute, sentences: Sequence[Sentence]) -> list[int]:
    return [attribute.values.index(sentence.value) for sentence in sentences]


def _check_sizes(attribute: Attribute, sentences: Sequence[Sentence]) -> Counter[str | None]:
    sizes = Counter(sentence.value for sentence in sentences)
    for value in attribute.values:
        if sizes[value] < FEWEST:
            raise AttrxError(
                f"too few sentences for {value!r}: {sizes[value]} that no other value has; "
                f"it needs at least {FEWEST}, and a few thousand to do well (--data {value}=FILE)"
            )
    return sizes


def _check_separable(attribute: Attribute, judge: Judge, dev: Sequence[Sentence], trusted: bool) -> float:
    """Mean recall over the values, which is 1 / values by chance whatever their sizes."""
    labels = np.array(_labels(attribute, dev))
    right = judge.probabilities([sentence.words for sentence in dev]).argmax(1) == labels
    accuracy = float(np.mean([right[labels == label].mean() for label in np.unique(labels)]))
    chance = 1 / len(attribute.values)
    if not trusted and accuracy < chance + 0.15 * (1 - chance):
        raise AttrxError(
            f"a classifier cannot tell {' from '.join(attribute.values)} "
            f"({accuracy:.0%} right, {chance:.0%} by chance); the piles must differ sentence by sentence"
        )
    say(f"A simple classifier labels {accuracy:.1%} of held-out sentences rightly")
    return accuracy
