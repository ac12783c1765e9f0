"""Which device the network runs on."""

import os

import torch

from attrx.errors import AttrxError


def choose_device(name: str | None) -> torch.device:
    if name == "cuda" and not torch.cuda.is_available():
        raise AttrxError("--device cuda: torch finds no GPU here; leave the option out to use the CPU")
    if name == "cpu" or not torch.cuda.is_available():
        return torch.device("cpu")
    return torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
