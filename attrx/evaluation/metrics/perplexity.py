"""Perplexity under the KenLM trigram model in the model folder."""

import lzma
import math
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from attrx.evaluation.arpa import FILE
from attrx.evaluation.metrics import Measured

HOW_TO_GET = "No perplexity: kenlm is not installed. It builds on Python 3.12 and older, with: pip install kenlm"


def load_ngram_model(folder: Path) -> Any | None:
    """None where kenlm could not be installed."""
    try:
        import kenlm
    except ImportError:
        return None
    config = kenlm.Config()
    config.show_progress, config.arpa_complain = False, kenlm.ARPALoadComplain.NONE
    with tempfile.TemporaryDirectory() as work:
        arpa = Path(work, "model.arpa")
        arpa.write_bytes(lzma.decompress((folder / FILE).read_bytes()))
        return kenlm.Model(str(arpa), config)


def perplexity(texts: Sequence[Sequence[str]], model: Any) -> Measured:
    """Statistics are nats and words, the end of the line among them."""
    statistics = np.array([(-math.log(10) * model.score(" ".join(words)), len(words) + 1) for words in texts])
    return Measured(statistics, lambda sums: math.exp(sums[0] / sums[1]))
