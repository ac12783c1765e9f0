"""One marker written for two different words close together: "cramped, cramped and outdated"."""

from collections.abc import Iterator

from attrx.model.vocabulary import Vocabulary
from attrx.text.actions import REPLACE, Step
from attrx.text.english import NEGATIONS

_NEAR = 8  # words; further apart it does not jar, and every long sentence would be tried again


def echoes(vocabulary: Vocabulary, words: list[str], steps: list[Step]) -> list[Step]:
    """The steps that write such a marker."""
    marking = [step for step in steps if step.word in vocabulary.markers and step.word not in NEGATIONS]
    return [
        step
        for step in marking
        if any(
            word == step.word and abs(at - step.position) <= _NEAR and words[at] != words[step.position]
            for at, _, word in marking
        )
    ]


def varied(vocabulary: Vocabulary, words: list[str], steps: list[Step]) -> Iterator[list[Step]]:
    """The steps with another counterpart for an echo. The generator is too sure of its first choice to sample one."""
    markers = vocabulary.markers
    for echo in echoes(vocabulary, words, steps):
        for other in dict.fromkeys(transform(words[echo.position]) for transform in vocabulary.transforms):
            if echo.kind == REPLACE and other != echo.word and markers.get(other, (None,))[0] == markers[echo.word][0]:
                yield [step._replace(word=other) if step == echo else step for step in steps]
