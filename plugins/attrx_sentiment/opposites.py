"""Read opposites.txt."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from lemminflect import getInflection

from attrx.plugin import Counterparts

_FORMS = {"verb": ("VB", "VBZ", "VBD", "VBG"), "noun": ("NN", "NNS")}


def opposites() -> dict[str, Counterparts]:
    table: dict[str, Counterparts] = {}
    text = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8")
    lines = [line for line in text.splitlines() if not line.startswith("#")]
    for positive, negative in _families(line for line in lines if "|" in line):
        for own, value, others, other in (
            (positive, "positive", negative, "negative"),
            (negative, "negative", positive, "positive"),
        ):
            for word in own:
                sure = None if word.endswith("?") else value
                earlier = table.setdefault(word.rstrip("?"), Counterparts({}, sure))
                found = [*earlier.under.get(other, ()), *(each.rstrip("?") for each in others)]
                table[word.rstrip("?")] = earlier._replace(under={**earlier.under, other: list(dict.fromkeys(found))})
    for words, named in (line.split(">") for line in lines if ">" in line):
        for word in words.split():
            table[word] = table[word]._replace(under=dict.fromkeys(table[word].under, named.split()))
    return table


def _families(lines: Iterable[str]) -> Iterator[list[list[str]]]:
    """The positive and the negative words of each line, once for each of their forms."""
    for line in lines:
        sides = [side.split() for side in line.split("|")]
        if tags := _FORMS.get(sides[0][0]):
            del sides[0][0]
            yield from ([[_inflected(word, tag) for word in side] for side in sides] for tag in tags)
        else:
            yield sides


def _inflected(word: str, tag: str) -> str:
    lemma = word.rstrip("?")
    return next(iter(getInflection(lemma, tag)), lemma) + word.removeprefix(lemma)
