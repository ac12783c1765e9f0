"""A rough reading of a tagged sentence: its finite verbs, their clauses and their subjects."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from attrx.plugin import Sentence

Person = Literal["i", "singular", "plural"]
Kind = Literal["main", "time", "relative", "other"]  # "time" takes in conditions

BE = frozenset(("am", "is", "are", "was", "were", "'s"))
HAVE = frozenset(("have", "has", "had", "'d"))
DO = frozenset(("do", "does", "did"))
_TENSE_OF_TAG = {"VBD": "past", "VBZ": "present", "VBP": "present"}
_TENSE_OF_MODAL = {"will": "future", "can": "present", "could": "past"}
_TIME = frozenset("when whenever if unless until till after before while once as since".split())
_OTHER = frozenset("that because although though whether whereas".split())
_PRONOUNS: dict[str, Person] = {
    "i": "i",
    **dict.fromkeys(
        "he she it this that who what everyone everybody nobody someone somebody each one".split(), "singular"
    ),
    **dict.fromkeys("we you they these those many both few several people police".split(), "plural"),
}
_IN_NOUN_PHRASE = ("DT", "PDT", "PRP", "JJ", "NN", "CD", "POS", "EX")


class Verb(NamedTuple):
    position: int
    tense: str | None  # None for "must", "would" and the like
    kind: Kind
    person: Person | None  # None where the subject is unclear
    shares_subject: bool  # "sits" in "she opens the door and sits"
    subject_end: int | None  # in a question, where the subject after this verb ends


def finite_verbs(sentence: Sentence) -> list[Verb]:
    finite = [i for i, tag in enumerate(sentence.tags) if tag in _TENSE_OF_TAG or tag == "MD"]
    verbs: list[Verb] = []
    opened: list[tuple[Kind, int]] = []
    for position in range(len(sentence.words)):
        if position in finite:
            verbs.append(_read_verb(sentence, position, verbs, opened.pop() if opened else None))
        elif kind := _opened_clause(sentence, position, finite):
            opened.append((kind, position + 1))
    return verbs


def _read_verb(sentence: Sentence, position: int, earlier: list[Verb], clause: tuple[Kind, int] | None) -> Verb:
    """`clause` is the kind and the start of the verb's clause, if a word opened one."""
    words, tags = sentence.words, sentence.tags
    tense, before = _tense(sentence, position), skip_adverbs(tags, position - 1, -1)
    if earlier and not clause and tags[before] in ("CC", ",") and not _subject_after(sentence, position):
        if tags[before] == "CC" or earlier[-1].kind != "relative":
            return earlier[-1]._replace(position=position, tense=tense, shares_subject=True, subject_end=None)
        if any(verb.kind == "main" for verb in earlier):  # "..., and the dog, which is old, barks"
            return Verb(position, tense, "main", _shown_person(words[position], tags[position], None), False, None)
    kind, start = clause or _unmarked_clause(sentence, position, earlier)
    end = _subject_after(sentence, position) if kind == "main" else None
    if end or (before >= 0 and tags[before] == "EX"):
        person = _person(sentence, position + 1, end or len(words))
    elif 0 < before < start:  # "the dog that barks"
        person = _person(sentence, before - 1 - (words[before - 1] == ","), before)
    else:
        person = _PRONOUNS.get(words[before]) if tags[before] == "PRP" and before >= 0 else None
        person = person or _person(sentence, start, position)
    return Verb(position, tense, kind, _shown_person(words[position], tags[position], person), False, end)


def skip_adverbs(tags: Sequence[str], position: int, step: int = 1) -> int:
    while 0 <= position < len(tags) - 1 and tags[position] == "RB":
        position += step
    return position


def _tense(sentence: Sentence, position: int) -> str | None:
    word, tag = sentence.words[position], sentence.tags[position]
    if tag != "MD":
        return _TENSE_OF_TAG[tag]
    perfect = sentence.words[skip_adverbs(sentence.tags, position + 1)] == "have" and word == "could"
    return None if perfect else _TENSE_OF_MODAL.get(word)


def _shown_person(word: str, tag: str, guess: Person | None) -> Person | None:
    """The verb's own form is surer than a guess at its subject."""
    if word == "am" or (guess == "i" and tag != "VBZ"):
        return "i"
    return "singular" if tag == "VBZ" or word == "was" else "plural" if tag == "VBP" or word == "were" else guess


def _opened_clause(sentence: Sentence, position: int, finite: list[int]) -> Kind | None:
    word, tag = sentence.words[position], sentence.tags[position]
    later = [verb for verb in finite if verb > position]
    asks = position <= 1 and tag[0] == "W" and sentence.words[-1] == "?"
    if not later or asks or (position < finite[0] and len(later) < 2):
        return None
    between = slice(position + 1, later[0])
    tags = sentence.tags[between]
    has_subject = word == "that" or any(t.startswith(("NN", "PRP", "EX", "DT", "CD")) for t in tags)
    if tags[:1] == ["TO"] or (tag == "IN" and not has_subject):
        return None
    if word in _TIME and tag in ("IN", "WRB"):
        may_be_preposition = word in ("after", "before", "until", "till", "as", "since")
        breaks = {",", "CC", "WDT", "WP", "WRB"} & set(tags) or "as" in sentence.words[between]
        return None if may_be_preposition and breaks else "time"
    return "relative" if tag[0] == "W" else "other" if word in _OTHER and tag == "IN" else None


def _unmarked_clause(sentence: Sentence, position: int, verbs: list[Verb]) -> tuple[Kind, int]:
    """The kind and the start of a clause that no conjunction or pronoun opened."""
    if _subject_after(sentence, position):
        return "main", position
    words, tags = sentence.words, sentence.tags
    after = verbs[-1].position + 1 if verbs else 0
    breaks = [i + 1 for i in range(after, position - 1) if tags[i] in (",", "CC", ":") or words[i] in (";", "so")]
    if not any(verb.kind == "main" for verb in verbs):
        fronted = verbs and tags[0] in ("IN", "WRB")
        return "main", (breaks[-1] if breaks else position - 1) if fronted else 0
    if not breaks:  # "the letter she wrote", or "he says she left"
        follows_noun = tags[position - 1] == "PRP" and tags[position - 2][0] == "N"
        return "relative" if follows_noun else "other", max(after, position - 2)
    if verbs[-1].kind == "time" and words[breaks[-1] - 1] in ("and", "or") and "," not in words[after:position]:
        return "time", breaks[-1]  # "unless the door is shut and the belt is fastened"
    return "main", next((i for i in breaks if words[i - 2] == "," and tags[i - 1] != ","), breaks[-1])


def _subject_after(sentence: Sentence, position: int) -> int | None:
    words, tags = sentence.words, sentence.tags
    if words[-1] != "?" or not (tags[position] == "MD" or words[position] in BE | HAVE | DO):
        return None
    lead = max((i + 1 for i in range(position) if tags[i] in (",", "CC", "``")), default=0)
    if lead < position and not any(tag[0] == "W" for tag in tags[lead : lead + 2]):
        return None
    start = end = position + 1 + (words[position + 1] == "not")
    if tags[start] in ("PRP", "EX") or words[start] in ("that", "this") and not tags[start + 1].startswith("NN"):
        return start + 1
    while tags[end].startswith(_IN_NOUN_PHRASE) and not (
        end > start and tags[end - 1][0] == "N" and tags[end][0] not in "NP"
    ):
        end += 1
    return end if end > start and tags[end - 1][0] == "N" else None


def _person(sentence: Sentence, start: int, end: int) -> Person | None:
    """Of the first noun phrase in a span."""
    words, tags = sentence.words, sentence.tags
    if start < end and tags[start] in ("IN", "RB", "VBG", "VBN", "TO", "UH") and "," in words[start:end]:
        start = words.index(",", start) + 1
    if start >= end or tags[start] in ("IN", "TO"):
        return None
    if words[start] in ("one", "each") and words[start + 1] == "of":
        return "singular"
    person: Person | None = None
    for word, tag in zip(words[start:end], tags[start:end], strict=True):
        if tag.startswith("NN"):
            person = _PRONOUNS.get(word, "plural" if tag[-1] == "S" else "singular")
        elif person and tag == "CC":
            return "plural"
        elif person and tag != "POS":
            break
        elif tag in ("PRP", "WP") or (end - start == 1 and word in _PRONOUNS):
            person = _PRONOUNS.get(word)
        elif tag == "IN":
            return None
    return person
