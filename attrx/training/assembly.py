"""From prepared text to a vocabulary and a network that is ready to train."""

import io
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
import sentencepiece
import torch
from numpy.typing import NDArray
from torch import Tensor

from attrx.console import say
from attrx.model.layers import WordEmbedding
from attrx.model.network import Network
from attrx.model.vocabulary import UNKNOWN, Vocabulary
from attrx.plugin import Attribute, Recipe, WordTable
from attrx.text.actions import DELETE, REPLACE
from attrx.text.words import guard_of
from attrx.training.counterparts import with_counterparts, words_of
from attrx.training.counts import usual_tags
from attrx.training.inheritance import inherit
from attrx.training.lexicon import Lexicon
from attrx.training.markers import Markers, MarkerSwap
from attrx.training.neighbours import find_neighbours
from attrx.training.objective import Objective
from attrx.training.pairs import PairMaker
from attrx.training.text import Text
from attrx.training.vectors import SOURCE, word_vectors

_WORDS = 16_000
_PIECES = 1500
_WRITABLE = 3000
_RARE = 2e-4  # share of the text below which a word counts as content where there is no tagger
_SEED_SCALE = 0.35
_SURE_LEANING = 3.0  # nats, at least, for a word that the attribute says marks a value


def assemble(
    attribute: Attribute,
    recipe: Recipe,
    text: Text,
    base: Path | None,
    resumed: Vocabulary | None,
    seed: int,
    device: torch.device,
) -> tuple[Objective, str | None]:
    """Also returns the source of the word vectors, if any. `base` is a model folder to start from.

    A resumed run keeps the vocabulary that its weights were made for, whatever this release would choose.
    """
    counts = Counter(word for sentence in text.train for word in sentence.words)
    lower: Counter[str] = Counter()
    for word, count in counts.items():
        lower[word.lower()] += count
    total = lower.total()
    inherited = Vocabulary.load(base) if base else None
    frequent = [word for word, count in lower.most_common(_WORDS) if count > 1]
    counterparts = attribute.counterparts(text.train) if recipe.counterparts else {}
    wanted = dict.fromkeys([*frequent, *words_of(counterparts), *(inherited.words if inherited else ())])
    words = resumed.words if resumed else list(wanted)[: _WORDS + _WORDS // 4]
    vectors = _pretrained(words) if text.english and not base else None

    markers = Markers(text.train, attribute.values, counterparts)
    corruptor = attribute.corruptor(text.train, lambda: MarkerSwap(text.train, markers, _directions(words, vectors)))
    neighbours = find_neighbours(text.train, attribute.values, markers) if recipe.neighbours else {}
    pairs = PairMaker(attribute, corruptor, markers.turned, neighbours)

    @cache
    def is_content(word: str, tag: str) -> bool:
        rare = lower[word.lower()] < _RARE * total
        return attribute.is_content(word, tag, markers.value_of(word, tag) is not None, rare)

    def new_vocabulary() -> Vocabulary:
        table = with_counterparts(attribute.word_table(), counterparts, attribute.values)
        known = set(words)
        tags = dict.fromkeys(markers.sure, "") | {w: tag for w, tag in usual_tags(text.train).items() if w in known}
        writable = _writable(attribute, text, pairs, table, seed)
        writable += filter(attribute.may_write, inherited.writable if inherited else ())
        return Vocabulary(
            words,
            list(dict.fromkeys(writable))[:_WRITABLE],
            [word for word, tag in tags.items() if is_content(word, tag)],
            _marker_table(attribute, markers, tags),
            inherited.pieces.serialized_model_proto() if inherited else train_pieces(lower),
            table,
        )

    vocabulary = resumed or new_vocabulary()
    torch.manual_seed(seed)
    network = Network(vocabulary, attribute, recipe)
    _count(network, vocabulary, attribute, text, markers.sure)
    if vectors is not None:
        _seed(network, vocabulary, vectors)
    if base and inherited:
        inherit(network, vocabulary, attribute, base, inherited)
    unseen = dict.fromkeys([*(word for s in text.dev + text.plain for word in s.words), *words_of(counterparts)], 0)
    lexicon = Lexicon(unseen | counts, vocabulary, attribute.values, is_content, device)
    objective = Objective(network.to(device), lexicon, pairs, attribute, recipe, text.plain)
    return objective, None if vectors is None else SOURCE


def _pretrained(words: Sequence[str]) -> Tensor | None:
    try:
        return word_vectors(words)
    except OSError:
        say(f"Cannot get the word vectors of {SOURCE}; starting from random ones")
        return None


def _directions(words: Sequence[str], vectors: Tensor | None) -> Mapping[str, NDArray[np.float32]]:
    return {} if vectors is None else dict(zip(words, torch.nn.functional.normalize(vectors).numpy(), strict=True))


def train_pieces(counts: Counter[str]) -> bytes:
    """Trained on each word once, so that the pieces are stems and endings and not whole frequent words."""
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(sorted(counts)), model_writer=model, vocab_size=_PIECES + len(set("".join(counts))),
        hard_vocab_limit=False, character_coverage=1.0, normalization_rule_name="identity", max_sentencepiece_length=6,
        bos_id=-1, eos_id=-1, num_threads=1, minloglevel=2,
    )  # fmt: skip
    return model.getvalue()


def _writable(attribute: Attribute, text: Text, pairs: PairMaker, table: WordTable, seed: int) -> list[str]:
    """The words that undoing corruptions calls for, and that no transform gives."""
    random = Random(seed)
    needed: Counter[str] = Counter()
    for sentence in random.sample(text.train, min(len(text.train), 150_000)):
        if pair := pairs(sentence, random):
            for position, kind, word in pair.steps:
                forms = (transform(pair.words[position]) for transform in table.transforms.values())
                if kind != DELETE and not (kind == REPLACE and word in forms):
                    needed[word] += 1
    allowed = [
        word for word, _ in needed.most_common() if (word == "," or not guard_of(word)) and attribute.may_write(word)
    ]
    return [word for word in allowed if needed[word] > 1] or allowed or [","]


def _marker_table(attribute: Attribute, markers: Markers, tags: Mapping[str, str]) -> dict[str, tuple[int, int]]:
    """Holds only what the attribute's rules can ask about."""
    weakest = min(filter(None, (attribute.rules.evidence, attribute.rules.evidence_in_passing)), default=float("inf"))
    found = {word: markers.strength(word, tag) for word, tag in tags.items()}
    return {word: (attribute.values.index(value), int(100 * s)) for word, (value, s) in found.items() if s >= weakest}


def _count(network: Network, vocabulary: Vocabulary, attribute: Attribute, text: Text, sure: Mapping[str, str]) -> None:
    counts = torch.zeros_like(network.leaning)
    for column, value in enumerate(attribute.values):
        rows = [vocabulary.rows.get(word.lower(), UNKNOWN) for s in text.train if s.value == value for word in s.words]
        counts[:, column] = torch.bincount(torch.tensor(rows, dtype=torch.long), minlength=len(counts))
    counts[UNKNOWN] = 0
    network.rarity.copy_(-((counts.sum(1) + 1) / counts.sum()).log())
    log_shares = (counts / counts.sum(0) * counts.sum(0).mean() + 2).log()
    for word in sure.keys() & vocabulary.rows.keys():
        own, column = log_shares[vocabulary.rows[word]], attribute.values.index(sure[word])
        own[column] = max(own[column].item(), own.min().item() + _SURE_LEANING)
    network.leaning.copy_(log_shares - log_shares.mean(1, keepdim=True))


@torch.no_grad()
def _seed(network: Network, vocabulary: Vocabulary, vectors: Tensor) -> None:
    for module in network.modules():
        if isinstance(module, WordEmbedding):
            module.table[2 : vocabulary.first_piece] = _SEED_SCALE * vectors[:, : module.table.shape[1]]
    written = network.generator.word
    for word_class, word in enumerate(vocabulary.writable, vocabulary.first_writable):
        if word in vocabulary.rows:
            written[word_class] = 0.1 * vectors[vocabulary.rows[word] - 2, : written.shape[1]]
