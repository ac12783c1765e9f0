"""Which parts of a tagged sentence are optional. The rules make training text; they never see a user's."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from attrx.plugin import Sentence, is_word
from attrx_english.clauses import Verb, finite_verbs
from attrx_length.modifiers import DAYS, NEGATIONS, PERIODS, adjectives, adverbs, days, needs_place

_CONJUNCTIONS = frozenset(
    "after before when while because although though as if unless until since where which who despite "
    "following amid including".split()
)
_CLOSE_PREPOSITIONS = frozenset(("of", "than", "that", "whether", "like", "per", "between"))
_ENDS_PHRASE = ("NN", "PRP", "CD", "JJ", "RB", "RP", "''")
_LEADS = ("IN", "RB", "RBR", "VBG", "VBN", "TO", "WRB", "CC", "UH")
_REPORTING = frozenset(
    "say says said claim claims claimed think thinks thought believe believes suggest suggests found "
    "shows showed".split()
)
_TAKE_INFINITIVE = frozenset(
    "ask asks asked tell tells told order orders ordered urge urges urged allow allows allowed force forces forced "
    "want wants wanted expect expects expected".split()
)
_LONGEST_RESULT = 19  # words; a longer result means that the rules misread the sentence


def optional_words(sentence: Sentence) -> set[int]:
    """Positions that can go, leaving the subject, the main verb and what they need. Empty if the rules are unsure."""
    words = sentence.words
    dropped = _bracketed(words)
    rest = [position for position in range(len(words)) if position not in dropped]
    plain = Sentence([words[i] for i in rest], [sentence.tags[i] for i in rest], None)
    verbs = finite_verbs(plain)
    main = next((verb for verb in verbs if verb.kind == "main"), None)
    if not main or plain.words.count('"') % 2 or {"(", ")"} & set(plain.words):
        return set()
    gone = set() if main.subject_end else _before_verb(plain, main.position, verbs)
    gone |= adverbs(plain)
    size = sum(map(is_word, plain.words))
    gone |= set(range(_cut(plain, main, verbs, gone, enough=9 if size > 15 else 6 if size > 12 else 3), len(rest) - 1))
    if size <= 15 or _size(plain, gone, len(rest)) > 14:
        gone |= adjectives(plain)
    gone |= days(plain, main.position)
    kept_quotes = [position for position, word in enumerate(plain.words) if word == '"' and position not in gone]
    if len(kept_quotes) % 2 or not 3 <= _size(plain, gone, len(rest)) <= _LONGEST_RESULT:
        return set()
    return dropped | {rest[position] for position in gone}


def _size(sentence: Sentence, gone: set[int], end: int) -> int:
    return sum(is_word(word) for position, word in enumerate(sentence.words[:end]) if position not in gone)


def _bracketed(words: Sequence[str]) -> set[int]:
    marks = [position for position, word in enumerate(words) if word in ("(", ")", "-")]
    pairs = [(start, end) for start, end in pairwise(marks) if words[start] + words[end] in ("()", "--")]
    return {position for start, end in pairs for position in range(start, end + 1)}


def _before_verb(sentence: Sentence, verb: int, verbs: Sequence[Verb]) -> set[int]:
    """Openers before the subject, asides after it, and the tail of a long subject."""
    words, tags = sentence.words, sentence.tags
    commas = [position for position in range(verb) if words[position] in (",", ":")]
    start = int(tags[0] == "CC")
    for comma in commas:
        opener = tags[start] in _LEADS or words[comma - 1] in PERIODS | DAYS or words[comma] == ":"
        if not opener or comma == verb - 1:
            break
        start = comma + 1
    gone = set(range(start))
    inner = [comma for comma in commas if comma >= start]
    end = verb
    if len(inner) > 1 and all(tag == "RB" for tag in tags[inner[-1] + 1 : verb]):
        gone |= set(range(inner[0], inner[-1] + 1))
        end = inner[0]
    tail = next((position for position in range(start + 1, end) if _qualifies_noun(sentence, position)), end)
    if tags[start] not in _LEADS and (end - tail > 4 or (end - tail > 2 and len(words) < 16)):
        gone |= set(range(tail, end - (tags[end - 1] == "RB")))
    return gone


def _cut(sentence: Sentence, main: Verb, verbs: Sequence[Verb], gone: set[int], enough: int) -> int:
    """Where the optional tail begins: at the first clause boundary, or at a phrase once there are `enough` words."""
    last = end = len(sentence.words) - 1
    for position, strong in _boundaries(sentence, main.subject_end or main.position + 1, verbs):
        size = _size(sentence, gone, position)
        if size >= (4 if strong else enough):
            return position
        if size >= 5:
            last = position
    return last if _size(sentence, gone, end) > enough + 3 else end


def _boundaries(sentence: Sentence, start: int, verbs: Sequence[Verb]) -> Iterator[tuple[int, bool]]:
    """Places where the sentence could end, and whether a new clause begins there."""
    words, tags = sentence.words, sentence.tags
    for position in range(start + 1, len(words) - 1):
        word, tag, left, left_tag = words[position], tags[position], words[position - 1], tags[position - 1]
        following = next((verb for verb in verbs if verb.position > position), None)
        since_verb = words[max(verb.position for verb in verbs if verb.position < position) : position]
        awaited = following and (not _opens_clause(sentence, position, following) or _REPORTING & set(since_verb))
        if awaited or words[:position].count('"') % 2:
            continue  # inside the subject of a clause, or a quotation, that must stay whole
        complete = left_tag.startswith(_ENDS_PHRASE) and left_tag != "PRP$" and left not in NEGATIONS | {"so", "such"}
        if word in (",", ";", "-", ":"):
            listing = tags[position + 1][:2] == left_tag[:2] and tags[position + 1] != "NNP"
            if not listing and (complete or left_tag[0] == "V") and left not in ("said", "says", "that"):
                yield position, True
        elif not complete and left_tag not in ("VBN", "VBD"):
            continue
        elif (word, tag) == ("that", "WDT") or (
            complete and word in _CONJUNCTIONS and (word != "as" or left_tag[0] == "N")
        ):
            yield position, word not in ("as", "that", "who", "which", "where")
        elif tag == "CC" and following and _joins_clauses(sentence, position, following):
            yield position, True
        elif complete and _begins_phrase(
            sentence, position, position > start + 5 and not _TAKE_INFINITIVE & set(since_verb)
        ):
            yield position, False


def _opens_clause(sentence: Sentence, start: int, verb: Verb) -> bool:
    """Whether something between `start` and the verb sets its clause apart."""
    tags, words = sentence.tags[start : verb.position], sentence.words[start : verb.position]
    return bool({",", "CC", ":", "WDT", "WP", "WRB"} & set(tags) or (_CONJUNCTIONS | {"that", "so"}) & set(words))


def _joins_clauses(sentence: Sentence, position: int, verb: Verb) -> bool:
    return sentence.tags[position + 1][0] == "V" or (verb.kind == "main" and verb.position - position < 5)


def _begins_phrase(sentence: Sentence, position: int, infinitive_is_optional: bool) -> bool:
    left, word, right = sentence.words[position - 1 : position + 2]
    left_tag, tag = sentence.tags[position - 1 : position + 1]
    if tag == "IN" and word not in _CLOSE_PREPOSITIONS and left_tag != "JJ" and right not in (".", "?"):
        return not needs_place(sentence, position) and left not in ("out", "away", "due")
    is_time = word in ("this", "last", "next", "every") and right in PERIODS
    return left_tag[0] == "N" and (tag in ("VBG", "VBN") or (tag == "TO" and infinitive_is_optional) or is_time)


def _qualifies_noun(sentence: Sentence, position: int) -> bool:
    begins = sentence.tags[position] in ("WP", "WDT", "VBN", "VBG", "IN")
    return (
        sentence.tags[position - 1][0] == "N"
        and begins
        and sentence.words[position] not in _CLOSE_PREPOSITIONS - {"that"}
    )
