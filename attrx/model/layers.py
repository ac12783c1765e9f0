"""Layers that the encoder, the classifier and the language model share.

Shapes: B sentences, L words (padded), T edits, S vocabulary.SLOTS.
"""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from attrx.model.vocabulary import UNKNOWN

IMPOSSIBLE = -1e4  # a log-probability; finite, so that multiplying by a mask is safe


def word_mask(features: Tensor) -> Tensor:
    """features [B, L, S] -> [B, L], False at padding."""
    return features[..., 0] != 0


def pick(rows: Tensor, positions: Tensor) -> Tensor:
    """rows [B, L, D], positions [B, T] -> [B, T, D]."""
    offsets = torch.arange(rows.shape[0], device=rows.device)[:, None] * rows.shape[1]
    return F.embedding(positions + offsets, rows.flatten(0, 1))


def on_rows(
    needed: Tensor, compute: Callable[..., Sequence[Tensor]], inputs: Sequence[Tensor], defaults: Sequence[Tensor]
) -> list[Tensor]:
    """needed [B], inputs [B, ...], defaults [B] -> compute(*inputs) where needed, and the defaults elsewhere."""
    if needed.device.type != "cpu":  # finding the rows would cost a sync
        return [found.where(needed, default) for found, default in zip(compute(*inputs), defaults, strict=True)]
    rows = needed.nonzero()[:, 0]
    results = compute(*(tensor.index_select(0, rows) for tensor in inputs))
    return [default.scatter(0, rows, found) for found, default in zip(results, defaults, strict=True)]


def mirror_positions(mask: Tensor) -> Tensor:
    """mask [B, L] -> [B, L], the order that reverses each sentence and leaves its padding at the end."""
    positions = torch.arange(mask.shape[1], device=mask.device)[None]
    return torch.where(mask, mask.long().sum(1, keepdim=True) - 1 - positions, positions)


class WordEmbedding(nn.Module):
    """One vector a word: the sum of the rows of the word, its SentencePiece pieces and its hint."""

    def __init__(self, rows: int, width: int, word_dropout: float) -> None:
        super().__init__()
        self.table = nn.Parameter(0.05 * torch.randn(rows, width))
        self.table.data[0] = 0
        self.word_dropout = word_dropout

    def forward(self, features: Tensor) -> Tensor:
        """features [B, L, S] -> [B, L, width]."""
        if torch.onnx.is_in_onnx_export():
            return F.embedding(features, self.table).float().sum(2)
        if self.training and self.word_dropout:
            features = self._forget(features)
        pooled = F.embedding_bag(features.flatten(0, 1), self.table, mode="sum", padding_idx=0)
        return pooled.unflatten(0, features.shape[:2])

    def _forget(self, features: Tensor) -> Tensor:
        """Make some words unknown, half of them with their stems too, as unseen words will be. [B, L, S]."""
        chance = torch.rand(features.shape[:2], device=features.device)
        features = features.clone()
        features[..., 0].masked_fill_((chance < self.word_dropout) & word_mask(features), UNKNOWN)
        features[..., 1:3].masked_fill_((chance < self.word_dropout / 2)[..., None], 0)
        return features


class BiLSTM(nn.Module):
    """Two one-way LSTMs, so that padding is always read last. Packed sequences are several times slower on a CPU."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(inputs, width, batch_first=True)
        self.leftward = nn.LSTM(inputs, width, batch_first=True)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        """vectors [B, L, inputs], mask [B, L] -> [B, L, 2 * width]."""
        mirror = mirror_positions(mask)
        leftward = pick(self.leftward(pick(vectors, mirror))[0], mirror)
        return torch.cat([self.rightward(vectors)[0], leftward], 2)
