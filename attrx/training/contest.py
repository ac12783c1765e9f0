"""Compare a new model with the one that it would replace, on the same held-out sentences under the same judge."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np

from attrx.evaluation.judge import Judge
from attrx.evaluation.metrics.passing import shares_half
from attrx.inference.model import Model, Options
from attrx.text.actions import follow
from attrx.text.edits import apply_edits
from attrx.text.sentences import lower_keys
from attrx.text.words import spelled
from attrx.training.objective import Objective
from attrx.training.text import Text


def contest(new: Path, old: Path, text: Text, objective: Objective) -> tuple[float, float]:
    """The share of trials that each wins: a sentence flipped with half of it kept, or a corruption undone."""
    values, random = objective.pairs.values, Random(0)
    sources = [sentence.words for sentence in text.dev]
    labels = np.array([values.index(sentence.value) for sentence in text.dev])
    targets = [(label + random.randrange(1, len(values))) % len(values) for label in labels]
    judge = max((text.judge, Judge.load(old)), key=lambda j: (j.probabilities(sources).argmax(1) == labels).mean())
    pairs = [pair for s in text.dev if objective.recipe.restoration and (pair := objective.pairs(s, random))]

    def keys(words: Sequence[str]) -> list[str]:
        return lower_keys(" ".join(spelled(words)), text.english)

    def rewrites(model: Model, sentences: Sequence[Sequence[str]], wanted: Sequence[int]) -> list[list[str]]:
        found: dict[int, list[str]] = {}
        for target, value in enumerate(values):
            lines = {row: " ".join(spelled(sentences[row])) for row, own in enumerate(wanted) if own == target}
            for row, (rewrite,) in zip(lines, model.rewrite(list(lines.values()), value, Options()), strict=True):
                found[row] = lower_keys(apply_edits(lines[row], rewrite.edits), text.english) or ["."]
        return [found[row] for row in range(len(sentences))]

    def score(folder: Path) -> float:
        model = Model(folder)
        outputs = rewrites(model, sources, targets)
        flipped = judge.probabilities(outputs).argmax(1) == targets
        wins = [
            flip and shares_half(keys(source), output)
            for flip, source, output in zip(flipped, sources, outputs, strict=True)
        ]
        restored = rewrites(model, [pair.words for pair in pairs], [pair.target for pair in pairs])
        wins += [
            got == keys(follow(list(pair.words), list(pair.steps))) for got, pair in zip(restored, pairs, strict=True)
        ]
        return float(np.mean(wins))

    return score(new), score(old)
