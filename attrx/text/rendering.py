"""Steps on a sentence's words to edits of the user's own string, with its spacing, case and spelling kept."""

import re
from collections.abc import Container
from dataclasses import dataclass

from attrx.text.actions import DELETE, INSERT, Step
from attrx.text.edits import Edit
from attrx.text.english import AFTER_PRONOUN, BEFORE_NOT, PRONOUNS, article
from attrx.text.sentences import Located
from attrx.text.words import is_word

_INITIALS = re.compile("[B-DF-HJ-NP-TV-XZ]+")  # with no vowel, capitals are not emphasis


@dataclass(slots=True)
class _Piece:
    gap: str  # what comes before the text
    text: str
    key: str
    origin: int  # position in the source, or -1 if the generator wrote it


def render(line: str, sentence: Located, steps: list[Step], english: bool, common: Container[str]) -> list[Edit]:
    """`common` holds the words that are known not to be names."""
    if not steps:
        return []
    # An edit can change the words beside it, and one at the start can move the capital.
    opening = next((position for position, word in enumerate(sentence.words) if is_word(word)), 0)
    at_start = steps[0].position <= opening + 1
    reach = range(0, len(sentence.words)) if at_start else range(steps[0].position - 2, steps[-1].position + 3)
    pieces = _pieces(line, sentence, steps, reach)
    if english:
        for left, right in zip(pieces, pieces[1:], strict=False):
            if left.origin < 0 or right.origin != left.origin + 1:
                _respell(left, right)
    if at_start:
        _move_capital(line, sentence, pieces, opening, common)
    return _differences(line, sentence.spans, sentence.spans[reach.start][0], pieces)


def _pieces(line: str, sentence: Located, steps: list[Step], reach: range) -> list[_Piece]:
    """The words within `reach`, after the steps."""
    spans, pieces = sentence.spans, []
    done = spans[reach.start][0]
    for origin, (start, end) in enumerate(spans[reach.start : reach.stop], reach.start):
        pieces.append(_Piece(line[done:start], line[start:end], sentence.words[origin], origin))
        done = end
    shouting = line[spans[0][0] : spans[-1][1]].isupper()
    for position, kind, word in reversed(steps):
        position -= reach.start
        here = pieces[position]
        if kind == DELETE:
            after = pieces[position + 1]
            opens = not position or (not here.gap and pieces[position - 1].key in '("' and is_word(here.key))
            after.gap = here.gap + after.gap.lstrip() if opens else here.gap.rstrip() + after.gap
            if not opens and not after.gap and here.key in '("' and is_word(after.key):
                after.gap = here.gap
            del pieces[position]
            continue
        if kind == INSERT:
            text = word.upper() if shouting else word
            if word != "," and (is_word(here.key) or here.key == "(" or here.key == '"' and here.gap or not position):
                pieces.insert(position, _Piece(here.gap, text, word, -1))
                here.gap = " "
            else:
                pieces.insert(position, _Piece("" if word == "," else " ", text, word, -1))
        else:
            attached = position and not here.gap and is_word(pieces[position - 1].key)
            gap = here.gap.rstrip() if word == "," else " " if attached else here.gap
            text = word
            if attached and here.text[0] in "'’" and word in AFTER_PRONOUN and pieces[position - 1].key in PRONOUNS:
                gap, text = "", here.text[0] + AFTER_PRONOUN[word]
            pieces[position] = _Piece(gap, text.upper() if shouting else _cased_like(text, here.text), word, -1)
    return pieces


def _cased_like(word: str, model: str) -> str:
    if model.isupper() and len(model) > 1:
        return word if _INITIALS.fullmatch(model) else word.upper()
    return word.capitalize() if model[0].isupper() and model != "I" else word


def _respell(left: _Piece, right: _Piece) -> None:
    """Two words that were not neighbours before."""
    is_clitic = right.origin >= 0 and (right.text.lower() != right.key or not right.gap) and right.key == "not"
    if is_clitic and left.key in BEFORE_NOT and right.text.lower() != "not":
        left.text = _cased_like(BEFORE_NOT[left.key], left.text)
    elif is_clitic or (right.origin >= 0 and right.text[:1] in ("'", "’") and right.key.isalpha()):
        right.gap, right.text = " ", right.key.upper() if right.text.isupper() else right.key
    elif left.text.lower() in ("ca", "wo", "ai", "sha") and left.text.lower() != left.key.lower():
        left.text = _cased_like(left.key, left.text)
    elif left.key in ("a", "an") and right.text[:1].isalnum():
        wanted = article(right.text)
        left.text = wanted.upper() if left.text.isupper() and right.text.isupper() else _cased_like(wanted, left.text)
    for piece in (left, right):
        if piece.origin < 0 and piece.key == "i":
            piece.text = "I"


def _move_capital(line: str, sentence: Located, pieces: list[_Piece], opening: int, common: Container[str]) -> None:
    first = next((piece for piece in pieces if is_word(piece.key)), pieces[0])
    if first.origin == opening or not line[sentence.spans[opening][0]].isupper():
        return
    if first.text.islower() and first.key[0] != "<":
        first.text = first.text.capitalize()
    was_first = next((piece for piece in pieces if piece is not first and piece.text[:1].isupper()), None)
    if was_first and was_first.origin in (opening, -1) and was_first.key in common and was_first.key != "i":
        second = sentence.words[opening + 1]
        titled = (
            line[sentence.spans[opening + 1][0] : sentence.spans[opening + 1][1]].istitle()
            and second == second.lower() != "i"
        )
        if was_first.text[1:] == was_first.text[1:].lower() and not titled:
            was_first.text = was_first.text.lower()


def _differences(line: str, spans: list[tuple[int, int]], start: int, pieces: list[_Piece]) -> list[Edit]:
    edits, new = [], ""
    for piece in pieces:
        new += piece.gap
        end, after = spans[piece.origin]
        if piece.origin < 0 or piece.text != line[end:after]:
            new += piece.text
            continue
        old = line[start:end]
        if new != old:
            edits.append(_trimmed(start, old, new))
        start, new = after, ""
    return edits


def _trimmed(start: int, old: str, new: str) -> Edit:
    """Without the spacing and markup that both sides share at their ends."""
    while old and new and old[0] == new[0] and not old[0].isalnum():
        start, old, new = start + 1, old[1:], new[1:]
    while old and new and old[-1] == new[-1] and not old[-1].isalnum():
        old, new = old[:-1], new[:-1]
    return Edit(start, start + len(old), old, new)
