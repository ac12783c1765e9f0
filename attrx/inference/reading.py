"""Decide which sentences have a value at all, and which have the target already."""

from collections.abc import Sequence

import numpy as np

from attrx.inference.batching import KNOWN, MARKED_VALUE, STRENGTH, Batcher
from attrx.inference.outcome import Outcome
from attrx.inference.runtime import Array, Runtime
from attrx.model.folder import Settings
from attrx.model.vocabulary import SLOTS
from attrx.text.sentences import Located

_FEWEST_KNOWN = 0.25  # share of its words; below it, a sentence is in some other language
# The gate's probability that a sentence is plain overrules its markers beyond these.
_SURELY_PLAIN = 0.5
_SURELY_NOT_PLAIN = 0.15


class Reader:
    def __init__(self, settings: Settings, batcher: Batcher, runtime: Runtime) -> None:
        self._rules, self._batcher, self._runtime = settings.rules, batcher, runtime
        self._has_gate = "gate.onnx" in settings.sizes

    def read(self, sentences: Sequence[Located], target: int) -> list[Outcome]:
        outcomes = [Outcome(sentence) for sentence in sentences]
        for rows, words in self._batcher.batches([sentence.words for sentence in sentences]):
            sizes = np.array([sentences[row].size for row in rows], np.float32)
            classes = self.classify(words, sizes)
            before = classes[:, target].copy()
            classes[:, target] = -1
            settled = before >= self._rules.settled
            evidence = (words[..., STRENGTH] * (settled[:, None] | (words[..., MARKED_VALUE] != target))).max(1) / 100
            has_value = self._has_value(words, sizes, evidence, np.array([sentences[row].alone for row in rows]))
            readings = zip(
                *(column.tolist() for column in (classes.argmax(1), before, has_value, settled)), strict=True
            )
            for row, reading in zip(rows, readings, strict=True):
                outcome = outcomes[row]
                outcome.source, outcome.before, outcome.has_value, outcome.settled = reading
        return outcomes

    def classify(self, words: Array, sizes: Array) -> Array:
        """words [B, L, columns], sizes [B] -> p_C [B, values]."""
        return np.exp(self._runtime.run("classify", features=words[..., :SLOTS], sizes=sizes)[0])

    def _has_value(self, words: Array, sizes: Array, evidence: Array, alone: Array) -> Array:
        """words [B, L, columns]; the rest and the result [B]. Only a sentence that is alone can do without a marker."""
        found = evidence >= np.where(alone, self._rules.evidence, self._rules.evidence_in_passing)
        if self._has_gate and (asked := found | alone).any():
            gated = self._runtime.run("gate", features=words[asked, :, :SLOTS], sizes=sizes[asked])[0]
            found[asked] = np.exp(gated[:, 0]) < np.where(found[asked], _SURELY_PLAIN, _SURELY_NOT_PLAIN)
        return found & (words[..., KNOWN].sum(1) >= np.maximum(_FEWEST_KNOWN * sizes, 1))
