"""Language models in both directions, conditioned on the value.

They are trained by noise-contrastive estimation against the unigram distribution, so a dot product gives
log p(word | context) - log p(word) with no softmax over the vocabulary, for any word that has pieces.
"""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from attrx.model.layers import WordEmbedding, mirror_positions, pick, word_mask

WIDTH = 128
STATES = 256


class LanguageModel(nn.Module):
    def __init__(self, rows: int, values: int) -> None:
        super().__init__()
        self.embedding = WordEmbedding(rows, WIDTH, word_dropout=0.02)
        self.value = nn.Embedding(values, WIDTH)
        nn.init.normal_(self.value.weight, std=0.1)
        self.lstms = nn.ModuleList(nn.LSTM(WIDTH, STATES, batch_first=True) for _ in range(2))
        self.outputs = nn.ModuleList(nn.Linear(STATES, WIDTH + 1) for _ in range(2))

    def forward(self, features: Tensor, value: Tensor) -> Tensor:
        """features [B, L, S], value [B] -> [B], nats that context gains over the unigram distribution."""
        mask = word_mask(features)
        gains = [(_gain(guess, words) * mask).sum(1) for guess, words in self._guesses(features, value)]
        return (gains[0] + gains[1]) / 2

    def loss(self, features: Tensor, value: Tensor, noise: Tensor) -> Tensor:
        """features [B, L, S], value [B], noise [1, N, S] of words drawn from the corpus -> loss a word."""
        mask = word_mask(features)
        noise_words = F.pad(self.embedding(noise)[0], (0, 1), value=1.0)
        odds = math.log(len(noise_words))
        total = torch.zeros((), device=features.device)
        for guess, words in self._guesses(features, value):
            real = F.softplus(odds - _gain(guess, words))
            fake = F.softplus(guess @ noise_words.T - odds).sum(2, dtype=torch.float32)
            total = total + ((real + fake) * mask).sum()
        return total / (2 * mask.sum())

    def _guesses(self, features: Tensor, value: Tensor) -> list[tuple[Tensor, Tensor]]:
        """For each direction: guesses at the next word [B, L, WIDTH + 1], and the words that came [B, L, WIDTH]."""
        vectors = self.embedding(features)
        guesses = []
        orders = vectors, pick(vectors, mirror_positions(word_mask(features)))
        for words, lstm, output in zip(orders, self.lstms, self.outputs, strict=True):
            before = torch.cat([torch.zeros_like(words[:, :1]), words[:, :-1]], 1)
            guesses.append((output(lstm(before + self.value(value)[:, None])[0]), words))
        return guesses


def _gain(guess: Tensor, words: Tensor) -> Tensor:
    """guess [B, L, WIDTH + 1], words [B, L, WIDTH] -> [B, L]. The last column is the context's normaliser."""
    return (guess[..., :-1] * words).sum(2) + guess[..., -1]
