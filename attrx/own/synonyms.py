"""Read synonyms.txt."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from lemminflect import getInflection

_FORMS = {"VB": ("VB", "VBZ", "VBD", "VBN", "VBG"), "NN": ("NN", "NNS")}
_PLURALS = {"person": "people", "information": "information", "data": "data"}


def english_synonyms(tags: Mapping[str, str]) -> dict[str, list[str]]:
    """Among the words of a corpus, given the usual tag of each."""
    found: dict[str, list[str]] = defaultdict(list)
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            kind, *lemmas = line.split()
            for form in _FORMS.get(kind, [None]):
                words = [word for lemma in lemmas if (word := _inflected(lemma, form)) in tags]
                for word in words:
                    if _fits(tags[word], kind, form):
                        found[word] += (other for other in words if other != word)
    return found


def _inflected(lemma: str, form: str | None) -> str:
    if form == "NNS" and lemma in _PLURALS:
        return _PLURALS[lemma]
    return next(iter(getInflection(lemma, form) if form else ()), lemma)


def _fits(tag: str, kind: str, form: str | None) -> bool:
    """A word that is mostly a noun gets no synonyms as a verb, nor the reverse."""
    return tag.startswith(kind) if form else kind == "IN" or not tag.startswith("VB") or tag == "VBN"
