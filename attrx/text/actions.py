"""What the generator may do to a word, and the guards that forbid it."""

from typing import Any, NamedTuple, TypeVar

COPY, DELETE, INSERT, REPLACE = range(4)

NO_DELETE = 1 << DELETE
NO_INSERT = 1 << INSERT  # before this word
NO_REPLACE = 1 << REPLACE
LOCKED = NO_DELETE | NO_REPLACE
PINNED = 1 << 4  # stays even when the phrase around it is dropped
CAPITAL = 1 << 5  # a name, if the model does not know the word
GUARD_COUNT = 1 << 6
Guards = TypeVar("Guards", bound=Any)  # a numpy array or a tensor


class Step(NamedTuple):
    """One action on the source word at `position`; an insertion goes before that word."""

    position: int
    kind: int
    word: str = ""


def follow(words: list[str], steps: list[Step]) -> list[str]:
    """The words after `steps`, which are in source order."""
    result = list(words)
    for position, kind, word in reversed(steps):
        result[position : position + (kind != INSERT)] = () if kind == DELETE else (word,)
    return result


def restricted(guards: Guards, only: str | None) -> Guards:
    """An array of guards under Rules.only. A dropped phrase takes its names and numbers along."""
    if only == "delete":
        return (guards & 0) | NO_INSERT | NO_REPLACE
    return guards | LOCKED if only == "insert" else guards
