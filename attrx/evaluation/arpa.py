"""Estimate an n-gram model by interpolated modified Kneser-Ney, as KenLM's lmplz does, and write it as ARPA.

The kenlm package scores such files but cannot make them.
"""

import lzma
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import log10
from pathlib import Path

FILE = "ngrams.arpa.xz"
_ORDER = 3
_MOST_SENTENCES = 300_000
_MOST_NGRAMS = 450_000  # about 3.5 MB
_START, _END, _UNKNOWN = "<s>", "</s>", "<unk>"
Gram = tuple[str, ...]


def save_ngram_model(sentences: Sequence[Sequence[str]], folder: Path) -> None:
    spread = sentences[:: len(sentences) // _MOST_SENTENCES + 1]
    (folder / FILE).write_bytes(
        lzma.compress("".join(arpa_lines(spread, _ORDER, _MOST_NGRAMS, digits=2)).encode(), preset=3)
    )


def arpa_lines(
    sentences: Sequence[Sequence[str]], order: int, most: int | None = None, digits: int = 6
) -> Iterator[str]:
    """With `most`, the rarest n-grams above unigrams are pruned, and their mass goes to the backoff weights."""
    raw: list[Counter[Gram]] = [Counter() for _ in range(order)]
    for sentence in sentences:
        words = [_START, *sentence, _END]
        for size, counts in enumerate(raw, 1):
            counts.update(zip(*(words[offset:] for offset in range(size)), strict=False))
    least = _least_count(raw, most)

    probabilities: list[dict[Gram, float]] = []
    backoffs: dict[Gram, float] = {}
    lower: dict[Gram, float] = {(): 1 / len(raw[0])}  # uniform over the words and <unk>, less <s>
    for size, counts in enumerate(_adjusted(raw), 1):
        discounts = _discounts(counts)
        totals: dict[Gram, int] = defaultdict(int)
        spare: dict[Gram, float] = defaultdict(float)
        kept = {}
        for gram, count in counts.items():
            totals[gram[:-1]] += count
            if size == 1 or raw[size - 1][gram] >= least:
                kept[gram] = count - discounts[min(count, 3)]
            spare[gram[:-1]] += count - kept.get(gram, 0)
        backoffs |= {context: spare[context] / total for context, total in totals.items()}
        lower = {gram: mass / totals[gram[:-1]] + backoffs[gram[:-1]] * lower[gram[1:]] for gram, mass in kept.items()}
        probabilities.append(lower)
    probabilities[0] |= {(_UNKNOWN,): backoffs[()] / len(raw[0]), (_START,): 1.0}

    yield "\\data\\\n"
    yield from (f"ngram {size}={len(found)}\n" for size, found in enumerate(probabilities, 1))
    for size, found in enumerate(probabilities, 1):
        yield f"\n\\{size}-grams:\n"
        for gram in sorted(found):
            backoff = f"\t{log10(backoffs.get(gram, 1)):.{digits}f}" if size < order else ""
            yield f"{log10(found[gram]):.{digits}f}\t{' '.join(gram)}{backoff}\n"
    yield "\n\\end\\\n"


def _adjusted(raw: list[Counter[Gram]]) -> Iterator[Counter[Gram]]:
    """Below the top order, an n-gram counts once for each word seen before it, unless nothing can stand before it."""
    for counts, longer in zip(raw, raw[1:], strict=False):
        adjusted = Counter(gram[1:] for gram in longer)
        adjusted.update({gram: count for gram, count in counts.items() if gram[0] == _START and len(gram) > 1})
        yield adjusted
    yield raw[-1]


def _discounts(counts: Counter[Gram]) -> list[float]:
    """For counts of 0, 1, 2, and 3 or more (Chen and Goodman 1998)."""
    seen = Counter(counts.values())
    if all(seen[count] for count in (1, 2, 3)):
        ratio = seen[1] / (seen[1] + 2 * seen[2])
        discounts = [count - (count + 1) * ratio * seen[count + 1] / seen[count] for count in (1, 2, 3)]
        if all(discount > 0 for discount in discounts):
            return [0, *discounts]
    return [0, 0.5, 1, 1.5]  # too little text to estimate them


def _least_count(raw: list[Counter[Gram]], most: int | None) -> int:
    counts = sorted((count for longer in raw[1:] for count in longer.values()), reverse=True)
    return counts[most] + 1 if most is not None and len(counts) > most else 1
