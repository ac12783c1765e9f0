"""A line's words and marks, each with its offsets and the key under which a model knows it.

A key is the word in lower case, with contractions spelled out. Markup, emoji and spacing are not words: they stay
in the gaps between words, where no model sees them.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from attrx.text.actions import CAPITAL, LOCKED, NO_INSERT, NO_REPLACE, PINNED
from attrx.text.english import split_contraction

NUMBER = "<num>"
LITERAL = "<ref>"  # code, a URL, an address, a path or an identifier
FIGURES = "<figures>"  # see attrx.text.asides
_PLACEHOLDER = "num"  # "_num_" stands for a number in some corpora
_STAND_INS = {NUMBER: "25", FIGURES: "(n = 25)", LITERAL: "Example", "i": "I"}
ENDINGS = frozenset(".!?")

# `re` leaves combining marks out of \w.
_LETTER = r"(?:[^\W_]|[\u00ad\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e\u200c])"
_TOKEN = re.compile(
    rf"""
    (?P<plain>(?:[A-Za-z]++\ (?!(?i:t\b|n['’]t)))++)
  | (?P<literal>
        (?P<ticks>`++).{{1,2000}}?(?<!`)(?P=ticks)(?!`)
      | <(?P<tag>code|kbd|pre|samp)\b[^<>]*+>.{{0,2000}}?</(?P=tag)>
      | (?:[A-Za-z][A-Za-z0-9+]{{1,15}}://|www\.|mailto:)[^\s<>"]*[^\s<>"'’”.,;:!?)\]*_]
      | \{{\{{[^{{}}]*+\}}\}} | [$%]?\{{[^{{}}\s]*+\}} | %(?:\(\w++\))?[sd]\b | :[a-z_+]++: | \b_num_\b
      | (?<![\w.-])(?:--?(?=[a-z])|[@\#$\\](?=[^\W\d])|(?:~|\.\.?|[A-Za-z]:)?[/\\]{{1,2}}+|\.(?=[a-z])|__(?=\w+?__\())
        \w++(?:[-./\\@=]++\w++)*+/?
    )
  | (?P<markup>
        </?[A-Za-z!][^<>]*+> | &\#?\w++; | \x1b\[[\d;]*+[A-Za-z]
      | \]\([^()]*+(?:\([^()]*+\)[^()]*+)?\) | \]\[[^\[\]]*+\] | \[\^\w++\]
    )
  | (?P<word>
        (?:[$€£\#]|(?<![\w-])[-+](?=\d))?{_LETTER}++
        (?:(?:[-'’/\\@=+&]|_++|\.(?![A-Z][a-z])|(?<=\d)[,:](?=\d)){_LETTER}++)*+
        (?:%|\(\)|(?i:(?<=n)\ t\b(?![-'’])|\ n['’]t\b))?
      | (?<=\w\ )['’](?:s|m|d|re|ve|ll)\b(?!['’])
    )
  | (?P<mark>[.!?…。！？।]++|[,;:()"“”&]|-++|[–—])
    """,
    re.VERBOSE,
)
_LIST_MARKERS = re.compile(r"\s*+(?:(?:[-*+•>]++|\#++|\d{1,3}[.)]|\[[ xX]\])\s++)*+(?:\[[^\[\]]++\]:\s++\S++$)?")
_MARK_KEYS = {"“": '"', "”": '"', "–": "-", "—": "-", "…": "...", "。": ".", "।": ".", "！": "!", "？": "?"}

Word = tuple[str, int, int, int]  # key, start, end, guard


def guard_of(key: str) -> int:
    """What is forbidden for this key wherever it stands. A capital in a key marks a name."""
    if key == LITERAL:
        return LOCKED | PINNED
    if key in (",", FIGURES):
        return NO_REPLACE
    if key[0] == "'":
        return NO_INSERT
    if key == _PLACEHOLDER:
        return LOCKED
    return 0 if key[0].isalpha() and key == key.lower() else LOCKED


@lru_cache(maxsize=1 << 15)
def is_word(key: str) -> bool:
    return key[0].isalnum() or key[0] == "<"


def spelled(keys: Sequence[str]) -> list[str]:
    """Words that would get these keys, for tools that expect real text."""
    first, *rest = (_STAND_INS.get(key, key) for key in keys)
    return [first.capitalize(), *rest]


@lru_cache(maxsize=1 << 15)
def _analyse(text: str, kind: str, english: bool) -> tuple[Word, ...]:
    """The words in one token, with offsets into it."""
    lower = text.lower().replace("’", "'")
    if kind == "markup":
        return ()
    if kind == "mark":
        key = "..." if text.startswith("..") else _MARK_KEYS.get(text[0], text[0])
    elif text == "_num_":
        key = _PLACEHOLDER
    elif kind == "literal" or re.search(r"[/\\@=_(]|[^\W\d]\.\w\w", text) and not re.fullmatch(r"[\d/]+", text):
        key = LITERAL
    elif re.search(r"\d", text):
        key = NUMBER
    elif english and len(lower) == len(text) and (halves := split_contraction(lower)):
        *host, (clitic, start, end) = halves
        return (*((key, a, b, guard_of(key)) for key, a, b in host), (clitic, start, end, NO_INSERT))
    elif " " in text or "." in text:
        return ((lower.replace(" ", "-"), 0, len(text), LOCKED),)
    else:
        key = unicodedata.normalize("NFC", lower)
    return ((key, 0, len(text), guard_of(key) | CAPITAL * text[0].isupper()),)


def find_words(text: str, line: tuple[int, int], english: bool) -> list[Word]:
    """`line` is the span of one line of `text`."""
    markers = _LIST_MARKERS.match(text, *line)
    words = []
    for match in _TOKEN.finditer(text, markers.end() if markers else line[0], line[1]):
        offset, kind = match.start(), match.lastgroup
        for token in match[0].split() if kind == "plain" else (match[0],):  # a run of plain words is one match
            for key, start, end, guard in _analyse(token, kind, english):
                words.append((key, offset + start, offset + end, guard))
            offset += len(token) + 1
    return words
