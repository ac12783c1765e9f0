"""Content: the share of the source's nouns that the output keeps. With no tagger, long words stand in for nouns."""

from collections import Counter
from collections.abc import Sequence

from attrx.evaluation.metrics import Case, Measured, percentage
from attrx.plugin import is_noun
from attrx.tagging.tagger import Tagger

LONG_WORD = 5  # letters


def content(cases: Sequence[Case], tagger: Tagger | None) -> Measured:
    sources = [case.source_words for case in cases]
    if tagger:
        tagged = zip(sources, tagger.tag(sources), strict=True)
        nouns = [Counter(word for word, tag in zip(words, tags, strict=True) if is_noun(tag)) for words, tags in tagged]
    else:
        nouns = [Counter(word for word in words if len(word) >= LONG_WORD) for words in sources]
    kept = [(own & Counter(case.output_words)).total() for own, case in zip(nouns, cases, strict=True)]
    return percentage(kept, [own.total() for own in nouns])
