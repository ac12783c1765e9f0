"""Sort ordinary sentences by the tense of their main clause, add what they lack, and corrupt them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random

from attrx.plugin import Change, Sentence
from attrx_english.clauses import Kind, Verb, finite_verbs, skip_adverbs
from attrx_tense.composing import Composer
from attrx_tense.shifting import STAY_PRESENT, shifted, shifts

_CONTRACTING = frozenset("he she it that there what who where here".split())
_SWAPPED: dict[Kind, Kind] = {"relative": "other", "other": "relative"}
# Idioms that have only one tense.
_FIXED = {
    ("used", "to"),
    ("has", "got"),
    ("have", "got"),
    ("had", "better"),
    ("'d", "better"),
    ("i", "wish"),
    ("i", "were"),
}


def sort(sentences: Sequence[Sentence], random: Random) -> Iterator[Sentence]:
    real = [found for sentence in sentences if (found := _labelled(_spelled_out(_retagged(sentence), random)))]
    composer = Composer([sentence for sentence in real if _is_consistent(sentence, finite_verbs(sentence))], random)
    composed = [
        composer.sentence(random.choice(("past", "past", "present")))
        for _ in range(len(real) if composer.has_parts() else 0)
    ]
    # Short sentences are plentiful and teach little.
    kept = [s for s in real if len(s.words) > 8 or s.words[-1] == "?" or s.value == "future" or random.random() < 0.5]
    headings = [composer.heading() for _ in range(len(composed) // 25)]
    for sentence in kept + composed + headings:
        if random.random() < 0.1:  # as text without capitals has them
            sentence = sentence._replace(words=[word.lower() for word in sentence.words])
        yield sentence
        verbs = finite_verbs(sentence)
        if (
            sentence.value in ("past", "present")
            and _is_consistent(sentence, verbs)
            and not {"'s", "'d"} & {sentence.words[v.position] for v in verbs}
        ):
            for tense, share in (("future", 0.5), ("present", 0.35), ("past", 0.2)):
                needs_agreement = [
                    v for v in verbs if v.tense == "past" and (tense == "present" or v.kind in STAY_PRESENT)
                ]
                if tense != sentence.value and random.random() < share and all(verb.person for verb in needs_agreement):
                    yield shifted(sentence, shifts(sentence, verbs, tense), tense)


def corrupt(sentence: Sentence, tense: str, random: Random) -> list[Change] | None:
    verbs = finite_verbs(sentence)
    if not _is_consistent(sentence, verbs):
        return None
    if sentence.value != "future":
        # Real text mixes tenses, and its future sentences differ in which clauses have "will".
        verbs = [verb for verb in verbs if verb.kind == "main" or random.random() > 0.06]
        if tense == "future" and random.random() < 0.4:
            verbs = [v._replace(kind=_SWAPPED.get(v.kind, v.kind), shares_subject=False) for v in verbs]
    changes = []
    for start, end, words, _ in shifts(sentence, verbs, tense):
        host = sentence.words[start - 1] if start else ""
        if words and (host in _CONTRACTING or host.istitle() and random.random() < 0.2) and random.random() < 0.3:
            perfect = "VBN" in sentence.tags[end : end + 3] or "have" in sentence.words[end : end + 1]
            words = (
                ["'s"]
                if words == ["is"] or words == ["has"] and perfect
                else ["'d"]
                if words == ["had"] and perfect
                else words
            )
        changes.append(Change(start, end, words))
    return changes if all(first.end <= second.start for first, second in pairwise(changes)) else None


def _labelled(sentence: Sentence) -> Sentence | None:
    verbs = finite_verbs(sentence)
    tense = next((verb.tense for verb in verbs if verb.kind == "main" and verb.tense), None)
    if tense:
        return sentence._replace(value=tense)
    # A sentence with no finite verb is often one whose verb the tagger missed, so only sure cases count as tenseless.
    is_order = sentence.tags[skip_adverbs(sentence.tags, sentence.words[0] == "please")] == "VB"
    is_heading = len(sentence.words) < 6 and not any(tag[0] == "V" or tag == "PRP" for tag in sentence.tags)
    sure = not any(verb.tense for verb in verbs) and (verbs or is_order or is_heading)
    return sentence._replace(value=None) if sure else None


def _is_consistent(sentence: Sentence, verbs: Sequence[Verb]) -> bool:
    def fits(verb: Verb) -> bool:
        subordinate = verb.kind != "main" and sentence.value != "past" and verb.tense in ("present", "future")
        return subordinate or verb.tense in (None, sentence.value)

    # A "that" clause gets "will" in a rewrite, so a real one that lacks it would teach the opposite.
    lacks_will = sentence.value == "future" and any(verb.kind == "other" and verb.tense == "present" for verb in verbs)
    return not lacks_will and all(map(fits, verbs)) and _FIXED.isdisjoint(pairwise(sentence.words))


def _retagged(sentence: Sentence) -> Sentence:
    """The tagger takes "talk" in "we walk and talk" for an infinitive, though nothing before it could govern one."""
    tags = list(sentence.tags)
    for position, (word, tag) in enumerate(zip(sentence.words, tags, strict=True)):
        if tag in ("TO", "MD", "VBZ", "VBD") or word == "do":
            break
        if tag == "VB":
            if "VBP" not in tags[:position] or tags[skip_adverbs(tags, position - 1, -1)] != "CC":
                break
            tags[position] = "VBP"
    return sentence._replace(tags=tags)


def _spelled_out(sentence: Sentence, random: Random) -> Sentence:
    """The generator writes "is" and "has" in full. Some contractions stay, for the classifier to see."""
    words, tags = list(sentence.words), sentence.tags
    if "'s" in words and random.random() < 0.7:
        for position, word in enumerate(words):
            following = skip_adverbs(tags, min(position + 1, len(words) - 1))
            if (
                word == "'s"
                and tags[position] == "VBZ"
                and (tags[following] != "VBN" or words[following] in ("been", "got"))
            ):
                words[position] = "has" if tags[following] == "VBN" else "is"
    return sentence._replace(words=words)
