"""The length classifier: mostly a count of words."""

import torch
from torch import Tensor, nn

_MIDDLE = 12
_SLOPE = 0.6
_LEEWAY = 0.2  # less than half of one word's slope, so that wording never moves a sentence across a limit


class LengthHead(nn.Module):
    """The log-odds of "long" pass -2.1 between 9 and 8 words, and 2.1 between 15 and 16."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.wording = nn.Linear(width, 1)

    def forward(self, vectors: Tensor, mask: Tensor, sizes: Tensor) -> Tensor:
        """vectors [B, L, width], mask [B, L], sizes [B] -> logits [B, 2]."""
        wording = (self.wording(vectors)[..., 0].float() * mask).sum(1) / (sizes + 1)
        odds = _SLOPE * (sizes - _MIDDLE) + _LEEWAY * wording.tanh()
        return torch.stack([-odds, odds], 1) / 2
