"""The Python interface, which the command line calls too."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import Literal

from attrx.errors import AttrxError
from attrx.inference.model import Model, Options, Rewrite, Status
from attrx.inference.pipeline import in_turn, streaming
from attrx.registry import resolve
from attrx.text.edits import Edit, apply_edits, composed
from attrx.text.fences import Fences
from attrx.text.lines import LINE_LIMIT
from attrx.text.sentences import keep_pattern

MOST_CANDIDATES = 256
_CHARACTERS_A_BATCH = 1 << 17


@dataclass(frozen=True, slots=True)
class Result:
    source: str
    text: str
    edits: list[Edit]  # with offsets into `source`
    status: Status  # "neutral": nothing in it has the attribute; "failed": no rewrite was good enough
    succeeded: bool  # the classifier reads the text as having every target value
    before: dict[str, float]  # the classifier's confidence in each target value
    after: dict[str, float]
    alternatives: list["Result"] = field(default_factory=list)

    def __reduce__(self) -> tuple[type["Result"], tuple[object, ...]]:
        """Several times faster than a dataclass's own way, for results that come from another process."""
        return Result, _FIELDS(self)


_FIELDS = attrgetter(*Result.__slots__)


class Transfer:
    """Loads its models once. Safe to call from several threads.

    to: a value such as "negative" or "tense:past", or several of different attributes.
    models: model folders to use before the default ones.
    candidates: rewrites to compare for each sentence. By default one, and more only where that fails.
    keep: words and phrases never to edit.
    min_confidence: a sentence stays as it is unless its rewrite has this probability of the target.
    n_best: with more than 1, results have up to n_best - 1 alternatives.
    scores: with False, a rewrite is not classified just to fill `after` and `succeeded`, so do not rely on those.
    """

    def __init__(
        self,
        to: str | Sequence[str],
        *,
        models: Sequence[str | os.PathLike[str]] = (),
        candidates: int | None = None,
        keep: Sequence[str] = (),
        min_confidence: float = 0.0,
        n_best: int = 1,
        device: Literal["cpu", "cuda"] = "cpu",
        scores: bool = True,
    ) -> None:
        if (
            not to
            or not 1 <= n_best <= MOST_CANDIDATES
            or not (candidates is None or 1 <= candidates <= MOST_CANDIDATES)
        ):
            raise AttrxError(f"give at least one value, and from 1 to {MOST_CANDIDATES} candidates and alternatives")
        if n_best > 1:
            candidates = max(n_best, candidates or min(4 * n_best + 8, MOST_CANDIDATES))
        kept = keep_pattern([keep] if isinstance(keep, str) else keep)
        self._options = Options(candidates, n_best, min_confidence, kept, scores or min_confidence > 0)
        folders = [Path(models)] if isinstance(models, str | os.PathLike) else [Path(folder) for folder in models]
        self._on_cpu = device == "cpu"
        chosen = resolve([to] if isinstance(to, str) else to, folders)
        self._passes = [(Model(folder, None if device == "cpu" else device), value) for folder, value in chosen]

    def __call__(self, text: str) -> str:
        """The rewritten text. It may have many lines."""
        return self.explain(text).text

    def explain(self, text: str) -> Result:
        return self._batch([text])[0]

    def many(self, texts: Iterable[str], threads: int | None = None) -> Iterator[Result]:
        """A result for each text, in order. Much faster than a call for each; reads only a little ahead."""
        for results in in_turn(self._batch, _batched(texts), threads):
            yield from results

    def batches(
        self, batches: Iterable[Sequence[str]], threads: int | None = None, fork: bool = False
    ) -> Iterator[list[Result]]:
        """Results for each batch as soon as they are ready. `batches` is read on another thread.

        fork: on Linux and the CPU, work in copies of this process, which is faster if there are many batches.
        """
        return streaming(self._batch, batches, threads, fork and self._on_cpu)

    def _batch(self, texts: Sequence[str]) -> list[Result]:
        if any(len(text) > LINE_LIMIT for text in texts):
            raise AttrxError(f"a text is longer than {LINE_LIMIT:,} characters; split it")
        (model, value), *later = self._passes
        first = model.rewrite([_without_code(text) for text in texts], value, self._options)
        results = [_result(text, value, rewrite) for text, own in zip(texts, first, strict=True) for rewrite in own]
        for model, value in later:
            found = model.rewrite(
                [_without_code(result.text) for result in results], value, self._options._replace(n_best=1)
            )
            results = [_joined(result, value, own[0]) for result, own in zip(results, found, strict=True)]
        if len(results) == len(texts):
            return results
        flat = iter(results)
        return [_with_alternatives(list(islice(flat, len(own)))) for own in first]


def _batched(texts: Iterable[str]) -> Iterator[list[str]]:
    batch, size = [], 0
    for text in texts:
        batch.append(text)
        size += len(text) + 1
        if size >= _CHARACTERS_A_BATCH:
            yield batch
            batch, size = [], 0
    yield batch


def _without_code(text: str) -> str:
    """Fenced lines as spaces, so that offsets still hold."""
    if "```" not in text and "~~~" not in text:
        return text
    fences = Fences()
    return re.sub(r"[^\r\n]+", lambda line: " " * len(line[0]) if fences.is_code(line[0]) else line[0], text)


def _result(source: str, value: str, rewrite: Rewrite) -> Result:
    edits, status, before, after, succeeded = rewrite
    if before is None or after is None:
        return Result(source, source, [], status, succeeded, {}, {})
    return Result(source, apply_edits(source, edits), edits, status, succeeded, {value: before}, {value: after})


def _joined(first: Result, value: str, rewrite: Rewrite) -> Result:
    second = _result(first.text, value, rewrite)
    edits = composed(first.source, first.edits, second.edits)
    statuses: tuple[Status, ...] = ("changed", "failed", "already", "neutral")
    status = min(first.status, second.status, key=statuses.index)
    succeeded = status != "neutral" and all(r.succeeded or r.status == "neutral" for r in (first, second))
    return Result(
        first.source, second.text, edits, status, succeeded, first.before | second.before, first.after | second.after
    )


def _with_alternatives(results: list[Result]) -> Result:
    distinct: dict[str, Result] = {}
    for result in results:
        distinct.setdefault(result.text, result)
    best, *others = distinct.values()
    best.alternatives.extend(others)
    return best
