"""The stages of a run, and the sentences of each step."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from random import Random

from attrx.plugin import Recipe, Sentence
from attrx.training.objective import CRITICS, GATE, SEARCH, WARM_UP

_MOST_REPEATS = 4  # of a sentence of a rare value, in one pass


@dataclass(frozen=True)
class Stage:
    name: str
    steps: int
    batch: int
    rate: float
    cost: float  # rough time, in any unit, for sharing out --minutes


def plan(recipe: Recipe, corpus_size: int, on_gpu: bool, processes: int) -> list[Stage]:
    """A small corpus gets smaller batches, and only as many passes as it can bear."""
    stages = []
    critics_cost = 1.5 if recipe.prices.fluency else 0.4
    for name, sentences, passes, batch, rate, cost in (
        (CRITICS, recipe.critics, 8, 256, 3e-3, critics_cost),
        (WARM_UP, recipe.warm_up, 12, 192, 3e-3, 1.0),
        (SEARCH, recipe.search, 12, 128, recipe.search_rate, 7.0),
        *([(GATE, recipe.gate, 8, 192, 3e-3, 0.3)] if recipe.gate else []),
    ):
        sentences = min(sentences, passes * corpus_size)
        batch = max(16, min(batch * (4 if on_gpu else 1), corpus_size // 250))
        stages.append(Stage(name, max(1, sentences // (batch * processes)), batch, rate, sentences * cost))
    return stages


class Batches:
    """Batch n of a stage depends only on the seed and n, so a run can be resumed or spread over processes."""

    def __init__(self, sentences: Sequence[Sentence], seed: int) -> None:
        self.seed = seed
        self.piles: dict[str | None, list[Sentence]] = {}
        for sentence in sentences:
            self.piles.setdefault(sentence.value, []).append(sentence)
        largest = max(map(len, self.piles.values()))
        self.quotas = {
            value: min(largest, len(pile) * (_MOST_REPEATS if value else 1)) for value, pile in self.piles.items()
        }
        self.size = sum(self.quotas.values())
        self._pass = lru_cache(maxsize=1)(self._shuffled)

    def get(self, stage: Stage, number: int) -> list[Sentence]:
        turn, index = divmod(number, max(1, self.size // stage.batch))
        return self._pass(stage, turn)[index]

    def _shuffled(self, stage: Stage, turn: int) -> list[list[Sentence]]:
        random = Random(f"{self.seed} {stage.name} {turn}")
        chosen: list[Sentence] = []
        for value, pile in self.piles.items():
            whole, part = divmod(self.quotas[value], len(pile))
            chosen += pile * whole + random.sample(pile, part)
        random.shuffle(chosen)
        chosen = chosen[: max(stage.batch, self.size - self.size % stage.batch)]
        # Near-equal lengths waste little on padding; the jitter keeps one length from filling a batch.
        chosen.sort(key=lambda sentence: len(sentence.words) + 1.5 * random.random())
        batches = [chosen[start : start + stage.batch] for start in range(0, len(chosen), stage.batch)]
        random.shuffle(batches)
        return batches
