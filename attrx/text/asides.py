"""Figures in brackets, such as "(RR 0.82, 95% CI 0.65 to 1.04)", read as one word that stays or goes whole."""

from collections.abc import Iterator, Sequence

from attrx.text.words import FIGURES, NUMBER

_LONGEST_SYMBOL = 2  # as in "(n = 120)"


def figure_spans(keys: Sequence[str]) -> Iterator[slice]:
    """Outermost brackets that hold two numbers or more, or one with a symbol."""
    depth = start = 0
    for position, key in enumerate(keys):
        if key == "(":
            start, depth = start if depth else position, depth + 1
        elif key == ")" and depth and not (depth := depth - 1):
            inside = keys[start + 1 : position]
            others = [word for word in inside if word != NUMBER]
            symbolic = 0 < len(others) < len(inside) and max(map(len, others)) <= _LONGEST_SYMBOL
            if start and (len(inside) - len(others) > 1 or symbolic):
                yield slice(start, position + 1)


def folded(keys: Sequence[str], tags: Sequence[str]) -> tuple[list[str], list[str]]:
    keys, tags = list(keys), list(tags)
    for span in reversed(list(figure_spans(keys))):
        keys[span], tags[span] = [FIGURES], [tags[span.start]]
    return keys, tags
