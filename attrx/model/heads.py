"""Classifier heads that a plugin may return from Attribute.head. Part of the plugin interface."""

from torch import Tensor, nn

from attrx.model.layers import IMPOSSIBLE, BiLSTM


class RecurrentHead(nn.Module):
    """A BiLSTM, max-pooled, plus a vote of each word by itself, which is harder to fool with one odd phrase."""

    def __init__(self, width: int, values: int, states: int = 96) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.2)
        self.lstm = BiLSTM(width, states)
        self.output = nn.Linear(2 * states, values)
        self.vote = nn.Linear(width, values, bias=False)

    def forward(self, vectors: Tensor, mask: Tensor, sizes: Tensor) -> Tensor:
        """vectors [B, L, width], mask [B, L], sizes [B] -> logits [B, values]."""
        pooled = self.lstm(vectors, mask).masked_fill(~mask[..., None], IMPOSSIBLE).amax(1)
        votes = (self.vote(vectors) * mask[..., None]).sum(1) / (sizes[:, None] + 1).sqrt()
        return self.output(self.dropout(pooled)) + votes
