"""Make candidates for each sentence that needs rewriting, and choose among them."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from attrx.inference.batching import FOREIGN, KNOWN, STRENGTH, Batcher
from attrx.inference.decoding import Draft, decode
from attrx.inference.echoes import echoes, varied
from attrx.inference.outcome import Candidate, Outcome
from attrx.inference.reading import Reader
from attrx.inference.runtime import Array, Runtime
from attrx.model.dice import temperatures
from attrx.model.folder import Settings
from attrx.model.vocabulary import SLOTS, Vocabulary
from attrx.text.actions import CAPITAL, DELETE, INSERT, LOCKED, NO_INSERT, REPLACE, Step, follow, restricted
from attrx.text.repair import repaired
from attrx.text.sentences import Located
from attrx.text.words import LITERAL, is_word

RETRIES = 8
_ECHO = 25.0  # its price in use; the language model likes a repeated word, and so does the generator


class Rewriter:
    def __init__(self, settings: Settings, vocabulary: Vocabulary, runtime: Runtime) -> None:
        self.settings, self.vocabulary, self.runtime = settings, vocabulary, runtime
        self.batcher = Batcher(vocabulary)
        self.reader = Reader(settings, self.batcher, runtime)
        self._is_transform = lru_cache(maxsize=1 << 14)(vocabulary.is_transform)

    def rewrite(self, sentences: Sequence[Located], value: str, candidates: int | None, scores: bool) -> list[Outcome]:
        """With no number of candidates: greedy, then RETRIES samples wherever that is faulty."""
        rules, target = self.settings.rules, self.settings.values.index(value)
        outcomes = self.reader.read(sentences, target)
        open_ = [outcome for outcome in outcomes if outcome.has_value and not outcome.settled]
        if candidates in (None, 1):
            retry = candidates is None and value not in rules.no_retry
            self._greedy(open_, target, scores or retry)
            open_ = [outcome for outcome in open_ if retry and self._is_faulty(outcome)]
        if open_:
            self._search(open_, target, candidates or RETRIES)
        return outcomes

    def _is_faulty(self, outcome: Outcome) -> bool:
        steps, confidence = outcome.candidates[0]
        return confidence < self.settings.rules.accepted or self._has_echo(outcome, steps)

    def _has_echo(self, outcome: Outcome, steps: list[Step]) -> bool:
        return len(steps) > 1 and bool(echoes(self.vocabulary, outcome.sentence.words, steps))

    def _greedy(self, outcomes: Sequence[Outcome], target: int, scores: bool) -> None:
        raw = self._drafts(outcomes, target, 1)
        drafts = [repaired(outcome.sentence, found[0].steps) for outcome, found in zip(outcomes, raw, strict=True)]
        confidences = np.full(len(drafts), np.nan)
        rewritten = [follow(o.sentence.words, steps) for o, steps in zip(outcomes, drafts, strict=True) if scores]
        for rows, words in self.batcher.batches(rewritten):
            sizes = np.array([_size_after(outcomes[row], drafts[row]) for row in rows], np.float32)
            confidences[rows] = self.reader.classify(words, sizes)[:, target]
        for outcome, steps, confidence in zip(outcomes, drafts, confidences.tolist(), strict=True):
            outcome.candidates = [Candidate(steps, confidence)]

    def _search(self, outcomes: Sequence[Outcome], target: int, count: int) -> None:
        unedited = [(outcome, Draft([], 0.0)) for outcome in outcomes]
        profiles = self._price(unedited, np.zeros((len(outcomes), 3), np.float32), None)[2]
        drafts = list(map(self._distinct, outcomes, self._drafts(outcomes, target, count)))
        owners = [index for index, found in enumerate(drafts) for _ in found]
        tried = [(outcome, draft) for outcome, found in zip(outcomes, drafts, strict=True) for draft in found]
        price, confidence, _ = self._price(tried, profiles[owners], target)
        price += [_ECHO * self._has_echo(o, steps) - self.settings.rules.habit * log_p for o, (steps, log_p) in tried]
        ranked: list[list[Candidate]] = [[] for _ in outcomes]
        for row in price.argsort(kind="stable").tolist():
            ranked[owners[row]].append(Candidate(tried[row][1].steps, float(confidence[row])))
        for outcome, found in zip(outcomes, ranked, strict=True):
            outcome.candidates = found

    def _distinct(self, outcome: Outcome, drafts: list[Draft]) -> list[Draft]:
        """Repaired, and each text once. The first draft is the greedy one."""
        words, (greedy, greedy_log_p) = outcome.sentence.words, drafts[0]
        drafts = [*drafts, *(Draft(steps, greedy_log_p) for steps in varied(self.vocabulary, words, greedy))]
        distinct: dict[tuple[str, ...], Draft] = {}
        for raw, log_p in {tuple(draft.steps): draft for draft in drafts}.values():
            steps = repaired(outcome.sentence, raw)
            distinct.setdefault(tuple(follow(words, steps)), Draft(steps, log_p))
        return list(distinct.values())

    def _drafts(self, outcomes: Sequence[Outcome], target: int, count: int) -> list[list[Draft]]:
        """`count` drafts for each sentence, as the generator made them."""
        rules = self.settings.rules
        only, heats = rules.only.get(self.settings.values[target]), temperatures(count, rules.heat)
        result: list[list[Draft]] = [[] for _ in outcomes]
        for rows, words in self.batcher.batches([outcome.sentence.words for outcome in outcomes], count):
            sentences = [outcomes[row].sentence for row in rows]
            guards = np.array([sentence.guards for sentence in sentences], np.int64)
            guards |= LOCKED * (words[..., FOREIGN] | ((guards & CAPITAL > 0) & (words[..., KNOWN] == 0)))
            for index, sentence in enumerate(sentences):
                if rules.evidence_in_passing and LITERAL in sentence.words:
                    marked = words[index, :, STRENGTH] >= 100 * rules.evidence_in_passing
                    guards[index] |= (LOCKED | NO_INSERT) * _pointers(sentence.words, marked)
            source = np.array([outcomes[row].source for row in rows], np.int64)
            (memory,) = self.runtime.run("encode", features=words[..., :SLOTS], source=source)
            keys = [sentence.words for sentence in sentences]
            guards = restricted(guards, only)
            drafts = decode(self.runtime, self.vocabulary, keys, memory, guards, target, heats, rules.thrift)
            for index, row in enumerate(rows):
                result[row] = drafts[index * count : (index + 1) * count]
        return result

    def _price(
        self, tried: Sequence[tuple[Outcome, Draft]], before: Array, target: int | None
    ) -> tuple[Array, Array, Array]:
        """Price [N], p_C(target) [N] and profile [N, 3] of N drafts, given the profiles of their sources.

        With no target, each is read under its own value.
        """
        price, log_confidence, profile = (
            np.zeros(len(tried)),
            np.zeros(len(tried)),
            np.zeros((len(tried), 3), np.float32),
        )
        rules = self.settings.rules
        content, discount = self.vocabulary.content, 1 - rules.transform_cost
        for rows, words in self.batcher.batches([follow(o.sentence.words, draft.steps) for o, draft in tried]):
            chosen = [tried[row] for row in rows]
            tally, swaps = [], []
            for outcome, (steps, log_p) in chosen:
                keys = outcome.sentence.words
                replaced = [(keys[at], new) for at, kind, new in steps if kind == REPLACE]
                free = [pair for pair in replaced if not self._is_transform(*pair)]
                lost = sum(kind != INSERT and keys[at] in content for at, kind, _ in steps)
                tally.append((len(steps) - discount * (len(replaced) - len(free)), lost, -log_p))
                swaps.append([word for pair in free for word in pair])
            source = np.array([outcome.source for outcome, _ in chosen], np.int64)
            price[rows], log_confidence[rows], profile[rows] = self.runtime.run(
                "price",
                features=words[..., :SLOTS],
                sizes=np.array([_size_after(outcome, draft.steps) for outcome, draft in chosen], np.float32),
                source=source,
                target=source if target is None else np.full(len(rows), target),
                before=before[rows],
                tally=np.array(tally, np.float32) * np.float32(rules.caution),
                swaps=self.batcher.padded(swaps),
            )
        price += rules.reluctance * np.maximum(before[:, 2] - profile[:, 2], 0) - rules.resolve * log_confidence
        return price, np.exp(log_confidence), profile


def _pointers(words: list[str], marked: Array) -> Array:
    """marked [L] -> [L], the clauses that hold an address or code and no marker, if the value lies in another."""
    clauses = np.cumsum([word in (",", ";", ":", "-") for word in words])
    pointing = np.setdiff1d(clauses[[word == LITERAL for word in words]], clauses[marked])
    return np.isin(clauses, pointing) & marked.any()


def _size_after(outcome: Outcome, steps: list[Step]) -> int:
    size, words = outcome.sentence.size, outcome.sentence.words
    for at, kind, word in steps:
        size += (kind == INSERT and word != ",") - (kind == DELETE and is_word(words[at]))
    return max(1, size)
