"""Corpus BLEU by sacrebleu, on attrx's own lower-cased words."""

from collections.abc import Sequence

import numpy as np
from sacrebleu.metrics import BLEU

from attrx.evaluation.metrics import Measured, Numbers

_ORDER = 4


def bleu(outputs: Sequence[list[str]], references: Sequence[Sequence[list[str]]]) -> Measured:
    scorer = BLEU(tokenize="none", effective_order=True)
    scores = [
        scorer.sentence_score(" ".join(output), [" ".join(words) for words in own])
        for output, own in zip(outputs, references, strict=True)
    ]
    return Measured(np.array([(s.sys_len, s.ref_len, *s.counts, *s.totals) for s in scores], np.float64), _from_sums)


def _from_sums(sums: Numbers) -> float:
    length, reference_length, *grams = map(int, sums)
    return BLEU.compute_bleu(grams[:_ORDER], grams[_ORDER:], length, reference_length, smooth_method="exp").score
