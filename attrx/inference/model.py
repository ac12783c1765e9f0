"""One loaded model: a line of text in, its rewrites out."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from attrx.errors import AttrxError
from attrx.inference.outcome import Candidate, Outcome
from attrx.inference.rewriter import Rewriter
from attrx.inference.runtime import OnnxRuntime, Runtime
from attrx.model.folder import Settings, check_files, damaged, read_settings
from attrx.model.vocabulary import Vocabulary
from attrx.text.edits import Edit
from attrx.text.rendering import render
from attrx.text.sentences import split_sentences

_SENTENCES_AT_ONCE = 4096

Status = Literal["changed", "already", "neutral", "failed"]


class Options(NamedTuple):
    candidates: int | None = None
    n_best: int = 1
    min_confidence: float = 0.0
    keep: re.Pattern[str] | None = None
    scores: bool = True


class Rewrite(NamedTuple):
    edits: list[Edit]
    status: Status
    before: float | None  # mean p_C(target) over the sentences that have a value
    after: float | None
    succeeded: bool  # every one of those sentences now reads as the target


_NEUTRAL = Rewrite([], "neutral", None, None, False)


class Model:
    def __init__(self, folder: Path, torch_device: str | None = None) -> None:
        self.settings = read_settings(folder)
        check_files(folder, self.settings)
        try:
            self._vocabulary = Vocabulary.load(folder)
        except (ValueError, KeyError, TypeError, RuntimeError) as error:
            raise damaged(folder, "its vocabulary cannot be read") from error
        runtime = (
            _torch_runtime(folder, self.settings, self._vocabulary, torch_device)
            if torch_device
            else OnnxRuntime(folder)
        )
        self._rewriter = Rewriter(self.settings, self._vocabulary, runtime)

    def rewrite(self, lines: Sequence[str], value: str, options: Options) -> list[list[Rewrite]]:
        """For each line, up to n_best distinct rewrites, best first."""
        english, fold_figures = self.settings.english, self.settings.rules.fold_figures
        split = [split_sentences(line, english, options.keep, fold_figures) for line in lines]
        sentences = [sentence for found in split for sentence in found]
        outcomes: list[Outcome] = []
        for start in range(0, len(sentences), _SENTENCES_AT_ONCE):
            some = sentences[start : start + _SENTENCES_AT_ONCE]
            outcomes += self._rewriter.rewrite(some, value, options.candidates, options.scores)
        results, start = [], 0
        for line, found in zip(lines, split, strict=True):
            own = [outcome for outcome in outcomes[start : start + len(found)] if outcome.has_value]
            results.append(self._rewrites(line, own, options) if own else [_NEUTRAL])
            start += len(found)
        return results

    def _rewrites(self, line: str, outcomes: list[Outcome], options: Options) -> list[Rewrite]:
        """The nth rewrite of a line takes the nth candidate of each sentence, or its best if it has fewer."""
        choices, before, settled = [], 0.0, True
        for outcome in outcomes:
            good = [c for c in outcome.candidates if c.steps and not c.confidence < options.min_confidence]
            choices.append(good or [Candidate([], outcome.before)])
            before += outcome.before
            settled &= outcome.settled
        rewrites, count = [], len(outcomes)
        for rank in range(min(options.n_best, max(map(len, choices)))):
            edits, after, succeeded = [], 0.0, True
            for outcome, own in zip(outcomes, choices, strict=True):
                steps, confidence = own[rank if rank < len(own) else 0]
                edits += render(line, outcome.sentence, steps, self.settings.english, self._vocabulary.rows)
                after += confidence
                succeeded &= confidence > 0.5
            status: Status = "changed" if edits else "already" if settled else "failed"
            rewrites.append(Rewrite(edits, status, before / count, after / count, succeeded))
        return rewrites


def _torch_runtime(folder: Path, settings: Settings, vocabulary: Vocabulary, device: str) -> Runtime:
    try:
        from attrx.inference.torch_runtime import TorchRuntime
    except ImportError as error:
        raise AttrxError(
            "--device cuda needs torch with a GPU; install the train extra, or leave the option out"
        ) from error
    return TorchRuntime(folder, settings, vocabulary, device)
