"""The collaborating classifier C: word vectors of its own under the plugin's head."""

from torch import Tensor, nn

from attrx.model.layers import WordEmbedding, word_mask

WIDTH = 96


class Classifier(nn.Module):
    def __init__(self, rows: int, head: nn.Module, word_dropout: float) -> None:
        super().__init__()
        self.embedding = WordEmbedding(rows, WIDTH, max(word_dropout, 0.1))
        self.head = head

    def forward(self, features: Tensor, sizes: Tensor) -> Tensor:
        """features [B, L, S], word counts [B] -> log p_C [B, values]."""
        return self.head(self.embedding(features), word_mask(features), sizes).float().log_softmax(1)
