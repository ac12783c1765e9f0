"""The encoder E(x, s)."""

import torch
from torch import Tensor, nn

from attrx.model.layers import BiLSTM, WordEmbedding, word_mask

WIDTH = 128


class Encoder(nn.Module):
    def __init__(self, rows: int, values: int, word_dropout: float) -> None:
        super().__init__()
        self.embedding = WordEmbedding(rows, WIDTH, word_dropout)
        self.value = nn.Embedding(values, WIDTH)
        nn.init.normal_(self.value.weight, std=0.1)
        self.lower = BiLSTM(WIDTH, WIDTH)
        self.upper = BiLSTM(2 * WIDTH, WIDTH)
        self.output = nn.Linear(3 * WIDTH, 2 * WIDTH)

    def forward(self, features: Tensor, value: Tensor) -> Tensor:
        """features [B, L, S], value [B] -> H [B, L, 2 * WIDTH]."""
        mask = word_mask(features)
        vectors = self.embedding(features) + self.value(value)[:, None]
        lower = self.lower(vectors, mask)
        states = lower + self.upper(lower, mask)
        return self.output(torch.cat([states, vectors.to(states.dtype)], 2)).relu()
