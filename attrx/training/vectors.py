"""Pretrained word vectors that seed the embedding tables. Used at training time only."""

from collections.abc import Sequence

import torch
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor

SOURCE = "sentence-transformers/all-MiniLM-L6-v2"


def source_tokenizer() -> Tokenizer:
    tokenizer = Tokenizer.from_file(hf_hub_download(SOURCE, "tokenizer.json"))
    tokenizer.no_padding()
    return tokenizer


def word_vectors(words: Sequence[str]) -> Tensor:
    """[len(words), 384], of unit variance, in principal axes: the first n columns are the best n-wide table."""
    with safe_open(hf_hub_download(SOURCE, "model.safetensors"), "pt") as weights:
        table = weights.get_tensor("embeddings.word_embeddings.weight")
    encodings = source_tokenizer().encode_batch(list(words), add_special_tokens=False)
    vectors = torch.stack([table[encoding.ids or [0]].mean(0) for encoding in encodings])
    vectors -= vectors.mean(0)
    _, axes = torch.linalg.eigh(vectors.T @ vectors)
    vectors = vectors @ axes.flip(1)
    return vectors / vectors[:, :128].std()
