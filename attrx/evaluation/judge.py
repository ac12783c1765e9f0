"""Logistic regression over words and word pairs. It shares nothing with the network, and judges its rewrites."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file
from scipy.sparse import csr_matrix
from scipy.special import softmax
from sklearn.feature_extraction import FeatureHasher
from sklearn.linear_model import LogisticRegression

from attrx.text.words import is_word

FILE = "judge.safetensors"
_HASHER = FeatureHasher(1 << 18, input_type="string", alternate_sign=False)


def _grams(keys: Sequence[str]) -> list[str]:
    words = [key.lower() for key in keys]
    size = sum(map(is_word, words))
    return [*words, *map(" ".join, pairwise(["", *words])), *(f" over {n}" for n in range(4, min(size, 25), 2))]


def fit_weights(features: csr_matrix, labels: Sequence[int], strength: float) -> NDArray[np.float32]:
    """[features + 1, values], the last row being the bias; each row sums to zero."""
    model = LogisticRegression(C=strength, class_weight="balanced", solver="newton-cg", tol=1e-5).fit(features, labels)
    weights = np.vstack([model.coef_.T, model.intercept_])
    return (np.hstack([-weights, weights]) / 2 if weights.shape[1] == 1 else weights).astype(np.float32)


class Judge:
    def __init__(self, weights: NDArray[np.float32]) -> None:
        self.weights = weights

    @classmethod
    def fit(cls, sentences: Sequence[Sequence[str]], labels: Sequence[int]) -> "Judge":
        return cls(fit_weights(_HASHER.transform(map(_grams, sentences)), labels, strength=0.5))

    def probabilities(self, sentences: Sequence[Sequence[str]]) -> NDArray[np.float32]:
        """[sentences, values]."""
        return softmax(_HASHER.transform(map(_grams, sentences)) @ self.weights[:-1] + self.weights[-1], axis=1)

    def save(self, folder: Path) -> None:
        save_file({"weights": np.ascontiguousarray(self.weights, dtype=np.float16)}, folder / FILE)

    @classmethod
    def load(cls, folder: Path) -> "Judge":
        return cls(load_file(folder / FILE)["weights"].astype(np.float32))
