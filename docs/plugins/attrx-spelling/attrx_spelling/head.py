from torch import Tensor, nn


class StrongestWord(nn.Module):
    """One word is enough to show a spelling, so each value takes the score of its strongest word."""

    def __init__(self, width: int, values: int) -> None:
        super().__init__()
        self.score = nn.Linear(width, values)

    def forward(self, vectors: Tensor, mask: Tensor, sizes: Tensor) -> Tensor:
        """vectors [B, L, width], mask [B, L], sizes [B] -> logits [B, values]."""
        return 4 * self.score(vectors).masked_fill(~mask[..., None], -1e4).amax(1)
