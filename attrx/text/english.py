"""English spelling: contractions and the indefinite article. Used only for models of English text."""

import re
from collections.abc import Iterable

CLITICS = {"n't": "not", "n t": "not", "nt": "not", "not": "not", "'ll": "will", "'re": "are", "'m": "am"}
CLITICS |= {"'ve": "have", "'s": "'s", "'d": "'d"}
# How an auxiliary is spelled before "n't".
BEFORE_NOT = {word: word for word in "do does did is was are were has have had could would should must".split()}
BEFORE_NOT |= {"can": "ca", "will": "wo"}
AFTER_PRONOUN = {"am": "m", "are": "re", "is": "s", "will": "ll"}
PRONOUNS = frozenset("i you he she it we they that there who".split())
NEGATIONS = frozenset("not no never none nor neither without".split())
_AUXILIARIES = {short: full for full, short in BEFORE_NOT.items()} | {"ai": "is", "sha": "shall"}

_CONTRACTION = re.compile(rf"({'|'.join(_AUXILIARIES)}) ?(n't|n t|nt)|(can)(not)|(\S*?) ?(n't|'(?:ll|re|m|ve|s|d))")
_VOWEL_SOUND = re.compile(
    r"(?!uni(?![mn]|d)|u[bcfklrst][aeiou]|unanim|eu|ewe|onc?e\b)[aeiou]|hour|hono|honest|heir|8|1[18]\b"
)
_COMMONEST = frozenset("the of and to is was that it for with you this are have not be i they we were".split())


def split_contraction(word: str) -> list[tuple[str, int, int]] | None:
    """(full form, start, end) of each half of a lower-case contraction; the host may be missing."""
    match = _CONTRACTION.fullmatch(word)
    if not match or not match.lastindex:
        return None
    host, clitic = match.lastindex - 1, match.lastindex
    full_host = _AUXILIARIES[match[host]] if host == 1 else match[host]
    halves = [(full_host, *match.span(host)), (CLITICS[match[clitic]], *match.span(clitic))]
    return halves if full_host else halves[1:]


def article(next_word: str) -> str:
    spelled_out = len(next_word) in (2, 3) and next_word.isupper() and not set(next_word[1:]) & set("AEIOU")
    vowel = next_word[0] in "AEFHILMNORSX" if spelled_out else _VOWEL_SOUND.match(next_word.lower())
    return "an" if vowel else "a"


def is_english(texts: Iterable[str]) -> bool:
    """Twenty words make up about a quarter of English text, and far less of any other language."""
    words = [word for text in texts for word in text.lower().split()]
    return sum(word in _COMMONEST for word in words) > 0.1 * len(words)
