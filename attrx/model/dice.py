"""How widely the samples of one sentence range, in training and in use."""

_COOLEST, _HOTTEST = 1.0, 1.6


def temperatures(count: int, heat: float) -> list[float]:
    """The first sample is greedy."""
    return [0.0, *(heat * (_COOLEST + (_HOTTEST - _COOLEST) * index / count) for index in range(1, count))]
