"""Score a model, or any system's outputs, with the judges in a model folder."""

import hashlib
import lzma
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import SafetensorError

from attrx import __version__
from attrx.api import Transfer
from attrx.console import say
from attrx.errors import AttrxError
from attrx.evaluation import arpa, judge
from attrx.evaluation.metrics import Case, Measured, percentage
from attrx.evaluation.metrics.accuracy import accuracy
from attrx.evaluation.metrics.bleu import bleu
from attrx.evaluation.metrics.content import content
from attrx.evaluation.metrics.passing import checks, unchanged
from attrx.evaluation.metrics.perplexity import HOW_TO_GET, load_ngram_model, perplexity
from attrx.evaluation.test_set import Sides, aligned, read_sides
from attrx.model.folder import WEIGHTS, damaged, read_settings
from attrx.tagging.tagger import BUILT_IN, Tagger
from attrx.text.sentences import lower_keys

RESAMPLES = 500
ALL = "all"
COPY = "copy the input"


class Figure(NamedTuple):
    value: float
    low: float  # of a 95% bootstrap interval
    high: float


@dataclass(frozen=True)
class SystemScore:
    name: str
    figures: dict[str, dict[str, Figure]]  # by direction, then by measure
    cases: Sequence[Case]
    faults: Sequence[list[str]]  # the checks that each case fails


@dataclass(frozen=True)
class Evaluation:
    attribute: str
    folder: Path
    systems: list[SystemScore]  # the last is COPY
    judge_accuracy: float | None  # on the sources, if their values are known
    real_perplexity: float | None
    signature: str


def evaluate(
    folder: Path, sources: Path, outputs: Sequence[Path], references: Sequence[Path], to: str | None,
    candidates: int | None, encoding: str,
) -> Evaluation:  # fmt: skip
    """With no `outputs`, the model in `folder` rewrites the sources."""
    scorer = _Scorer(folder)
    values = scorer.settings.values
    sides = read_sides(sources, values, encoding)
    if to not in (None, *values):
        raise AttrxError(f"{to!r} is not a value of {scorer.settings.attribute}; use {' or '.join(values)}")
    if not to and (None in sides or (len(values) > 2 and (outputs or references))):
        raise AttrxError("these files do not say which value they aim at; add --to VALUE")
    directions = [(own, target) for own in sides for target in values if own != target and to in (None, target)]
    given = {path: read_sides(path, values, encoding) for path in (*outputs, *references)}

    systems: dict[str, list[Case]] = {}
    for own, target in directions:
        lines = sides[own].lines
        written = {str(path): aligned(given[path], path, own, sides[own]) for path in outputs}
        wanted = [aligned(given[path], path, own, sides[own]) for path in references]
        if not outputs:
            results = Transfer(target, models=[folder], candidates=candidates).many(lines)
            written = {"attrx": [result.text for result in results]}
        for name, found in {**written, COPY: lines}.items():
            rows = (row for row in zip(lines, found, *wanted, strict=True) if row[0].strip())
            systems.setdefault(name, []).extend(scorer.case(own, target, *row) for row in rows)
    if not systems.get(COPY):
        raise AttrxError(f"{sources} has no lines to score" + (f" that are not {to} already" if to else ""))

    scores = [scorer.score(name, cases) for name, cases in systems.items()]
    real = scores[-1].figures[ALL].get("perplexity")
    signature = scorer.signature(len(references), None if outputs else candidates or "default")
    attribute = scorer.settings.attribute
    return Evaluation(attribute, folder, scores, scorer.judge_accuracy(sides), real.value if real else None, signature)


class _Scorer:
    def __init__(self, folder: Path) -> None:
        self.folder, self.settings = folder, read_settings(folder)
        try:
            self.judge, self.ngrams = judge.Judge.load(folder), load_ngram_model(folder)
        except (OSError, SafetensorError, lzma.LZMAError) as error:
            raise damaged(folder, "its judges cannot be read") from error
        if self.ngrams is None:
            say(HOW_TO_GET)
        tagger = self.settings.training.get("tagger") or (BUILT_IN if self.settings.english else None)
        self.tagger = Tagger(tagger) if tagger else None

    def keys(self, line: str) -> list[str]:
        return lower_keys(line, self.settings.english) or ["."]

    def case(self, own: str | None, target: str, source: str, output: str, *references: str) -> Case:
        direction, label = f"{own or 'any'} to {target}", self.settings.values.index(target)
        source_words, output_words, *reference_words = map(self.keys, (source, output, *references))
        return Case(source, output, direction, label, source_words, output_words, reference_words)

    def judge_accuracy(self, sides: Sides) -> float | None:
        labelled = [(line, own) for own in sides if own for line in sides[own].lines if line.strip()]
        if not labelled:
            return None
        read_as = self.judge.probabilities([self.keys(line) for line, _ in labelled]).argmax(1)
        return 100 * float(np.mean(read_as == [self.settings.values.index(own) for _, own in labelled]))

    def score(self, name: str, cases: Sequence[Case]) -> SystemScore:
        sources, outputs = [case.source_words for case in cases], [case.output_words for case in cases]
        measures = {"accuracy": accuracy(cases, self.judge), "content": content(cases, self.tagger)}
        fluency = None
        if self.ngrams is not None:
            measures["perplexity"] = perplexity(outputs, self.ngrams)
            fluency = perplexity(sources, self.ngrams), measures["perplexity"]
        measures["self_bleu"] = bleu(outputs, [[source] for source in sources])
        if cases[0].references:
            measures["reference_bleu"] = bleu(outputs, [case.references for case in cases])
        passed = checks(cases, measures["accuracy"], measures["content"], fluency)
        measures |= {
            "unchanged": unchanged(cases),
            "all_pass": percentage(np.logical_and.reduce(list(passed.values()))),
        }

        directions = np.array([case.direction for case in cases])
        groups = {ALL: np.arange(len(cases))} | {
            d: np.flatnonzero(directions == d) for d in dict.fromkeys(directions.tolist())
        }
        figures = {
            group: {key: _figure(measured, rows) for key, measured in measures.items()}
            for group, rows in groups.items()
        }
        faults = [[check for check, passes in passed.items() if not passes[row]] for row in range(len(cases))]
        return SystemScore(name, figures, cases, faults)

    def signature(self, references: int, candidates: int | str | None) -> str:
        def digest(name: str) -> str:
            return hashlib.sha256((self.folder / name).read_bytes()).hexdigest()[:8]

        parts = {
            "attrx": __version__,
            **({"model": digest(WEIGHTS), "candidates": candidates} if candidates else {}),
            "judge": digest(judge.FILE),
            "lm": "none" if self.ngrams is None else digest(arpa.FILE),
            "tagger": self.tagger.name if self.tagger else "none",
            "words": "attrx-lower",
            "sacrebleu": version("sacrebleu"),
            "refs": references,
            "resamples": RESAMPLES,
        }
        return "|".join(f"{key}:{value}" for key, value in parts.items())


def _figure(measured: Measured, rows: np.ndarray) -> Figure:
    statistics, random = measured.statistics[rows], np.random.default_rng(0)
    resampled = [
        measured.figure(statistics[random.integers(len(rows), size=len(rows))].sum(0)) for _ in range(RESAMPLES)
    ]
    low, high = np.percentile(resampled, (2.5, 97.5))
    return Figure(float(measured.figure(statistics.sum(0))), float(low), float(high))
