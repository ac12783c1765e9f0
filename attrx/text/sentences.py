"""Lines to sentences, with the guards that depend on a word's surroundings."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from attrx.text.actions import LOCKED, NO_DELETE, NO_INSERT, PINNED
from attrx.text.asides import figure_spans
from attrx.text.words import ENDINGS, FIGURES, LITERAL, NUMBER, Word, find_words, guard_of, is_word

# A longer sentence is rewritten in parts, so that time stays in proportion to its length.
LONGEST = 80
_FEWEST_UNENDED = 4
_ABBREVIATIONS = frozenset(
    "mr mrs ms dr prof st jr sr sra vs etc inc ltd corp dept ave blvd rd mt ft approx fig vol cf al gen gov sen rep "
    "capt lt sgt rev jan feb aug sept oct nov dec oz lb lbs".split()
)
_LINE = re.compile(r"[^\r\n]+")
_CELL_BREAK = re.compile(r"[|\t]|</?(?:p|li|td|th|h\d|div|br)\b")
_NOT_FIGURES = re.compile(r"[`*_@{]|://|www\.|</|\]\(")
_STOPS = ENDINGS | {"..."}
_OPENS_CLAUSE = frozenset(':"')


class Located(NamedTuple):
    """A sentence in its line. The last word is always its end mark, with an empty span if the text has none."""

    words: list[str]
    spans: list[tuple[int, int]]
    guards: list[int]
    alone: bool  # a whole sentence, and the only one on its line
    size: int  # words as a reader counts them: "don't" is one


def keep_pattern(terms: Iterable[str]) -> re.Pattern[str] | None:
    choices = "|".join(re.escape(term) for term in sorted(terms, key=len, reverse=True) if term.strip())
    return re.compile(rf"(?<!\w)(?:{choices})(?!\w)", re.IGNORECASE) if choices else None


def split_sentences(
    text: str, english: bool = True, keep: re.Pattern[str] | None = None, fold_figures: bool = False
) -> list[Located]:
    """Each line of `text` is read by itself."""
    kept = _kept_characters(text, keep) if keep else None
    sentences = []
    for line in _LINE.finditer(text):
        words = find_words(text, line.span(), english)
        if kept:
            words = [(key, a, b, guard | kept[a] | (max(kept[a:b]) & ~NO_INSERT)) for key, a, b, guard in words]
        whole = [_folded(text, sentence) if fold_figures else sentence for sentence in _group(text, words)]
        parts = [part for sentence in whole for part in _parts(sentence)]
        alone = len(parts) == 1 and _is_whole(parts[0], text[line.start() : parts[0][0][1]])
        sentences += [_locate(text, part, alone) for part in parts]
    return sentences


def _is_whole(words: list[Word], lead: str) -> bool:
    """People leave out the full stop; what has none and is brief, or follows markup, is a heading or a label."""
    return words[-1][0] in ENDINGS or (len(words) >= _FEWEST_UNENDED and not lead.strip())


def lower_keys(line: str, english: bool) -> list[str]:
    """All of a line's keys, for comparing texts whatever their case and spacing."""
    return [word.lower() for sentence in split_sentences(line, english) for word in sentence.words]


def _kept_characters(text: str, keep: re.Pattern[str]) -> bytearray:
    """A guard for each character."""
    guards = bytearray(len(text))
    for match in keep.finditer(text):
        guards[match.start() : match.end()] = bytes([LOCKED | PINNED | NO_INSERT]) * len(match[0])
        guards[match.start()] = LOCKED | PINNED
    return guards


def _group(line: str, words: list[Word]) -> Iterator[list[Word]]:
    sentence: list[Word] = []
    closed_at = -1
    has_cells = words and _CELL_BREAK.search(line, words[0][1], words[-1][2])
    for index, word in enumerate(words):
        key, start, end, _ = word
        if not sentence:
            if not is_word(key) and (start == closed_at or key not in '"('):
                closed_at = end  # the closing quote or bracket of the sentence before
                continue
        elif has_cells and _CELL_BREAK.search(line, sentence[-1][2], start):
            yield sentence
            sentence = []
        if key in _STOPS and sentence:
            following = next((line[w[1]] for w in words[index + 1 : index + 4] if is_word(w[0])), "")
            if following and key == "." and start == sentence[-1][2] and _is_abbreviation(line, sentence[-1]):
                sentence[-1] = (sentence[-1][0], sentence[-1][1], end, sentence[-1][3] | LOCKED)
                continue
            if not following.islower() or (key != "..." and line[sentence[0][1]].islower()):
                yield [*sentence, ("." if key == "..." else key, start, end, LOCKED)]
                sentence, closed_at = [], end
                continue
        sentence.append(word)
    if sentence:
        yield sentence


def _is_abbreviation(line: str, word: Word) -> bool:
    key, start, _, _ = word
    initial = len(key) == 1 and line[start].isupper() and key != "i"
    return initial or key in _ABBREVIATIONS or "." in key


def _folded(line: str, sentence: list[Word]) -> list[Word]:
    """Brackets stay open if they hold markup, an address or a word to keep."""
    for span in reversed(list(figure_spans([word[0] for word in sentence]))):
        start, end = sentence[span][0][1], sentence[span][-1][2]
        kept = any(guard & PINNED and key != LITERAL for key, _, _, guard in sentence[span])
        if not kept and not _NOT_FIGURES.search(line, start, end):
            sentence[span] = [(FIGURES, start, end, guard_of(FIGURES))]
    return sentence


def _parts(sentence: list[Word]) -> Iterator[list[Word]]:
    start = 0
    while len(sentence) - start > LONGEST:
        ends = range(start + LONGEST // 2, start + LONGEST)
        end = max(ends, key=lambda i: (sentence[i - 1][0] in ",;:", not sentence[i][3] & NO_INSERT, i))
        yield sentence[start:end]
        start = end
    yield sentence[start:]


def _locate(line: str, words: list[Word], alone: bool) -> Located:
    if words[-1][0] in ",;:" and len(words) > 1:
        words = [*words[:-1], (".", words[-1][1], words[-1][2], LOCKED)]
    elif words[-1][0] not in ENDINGS:
        words = [*words, (".", words[-1][2], words[-1][2], LOCKED)]
    keys, starts, ends, guards = map(list, zip(*words, strict=True))
    spans = list(zip(starts, ends, strict=True))
    if not line[starts[0] + 1 : ends[-1]].islower():
        _mark_names(line, keys, spans, guards)
    size, previous_end = sum(map(is_word, keys)), max(starts[0] - 1, 0)
    for index, (start, end) in enumerate(spans):
        gap, previous_end = line[previous_end:start] or line[end : end + (start == end)], end
        if gap == " ":
            continue
        # Deleting a word that touches markup could leave the markup empty or unbalanced.
        if gap[-1:].strip():
            guards[index] |= NO_DELETE | PINNED
        if index and gap[:1].strip():
            guards[index - 1] |= NO_DELETE | PINNED
        if index and not gap and is_word(keys[index]) and is_word(keys[index - 1]):
            guards[index] |= NO_INSERT
            size -= 1
    return Located(keys, spans, guards, alone, size)


def _mark_names(line: str, keys: list[str], spans: list[tuple[int, int]], guards: list[int]) -> None:
    texts = [line[start:end] for start, end in spans]
    uncapitalised = [text for text in texts if text[:1].islower()]
    all_minor = all(len(text) < 3 or text in ("the", "and", "for") for text in uncapitalised)
    if all_minor and 4 * len(uncapitalised) < len(texts):
        return  # capitals or title case throughout say nothing about names
    for index in range(1, len(keys) - 1):
        capitalised = keys[index][0].isalpha() and not texts[index].islower() and not texts[index].isupper()
        if texts[index].isupper() and len(texts[index]) > 1 and NUMBER in (keys[index - 1], keys[index + 1]):
            guards[index] |= LOCKED  # a unit or a label: "95% CI", "4 GB"
        elif capitalised and keys[index - 1] not in _OPENS_CLAUSE:
            keys[index] = keys[index].capitalize()
            guards[index] |= LOCKED | (NO_INSERT if texts[index - 1][0].isupper() and guards[index - 1] & LOCKED else 0)
