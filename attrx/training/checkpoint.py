"""The state of an unfinished run, written atomically."""

import os
import pickle
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from attrx.errors import AttrxError

FORMAT = 2


@dataclass
class Progress:
    fingerprint: str  # of the text and the options
    stage: int = 0
    step: int = 0
    stage_seconds: float = 0.0
    best_cost: float = float("inf")
    best_figures: dict[str, float] = field(default_factory=dict)
    best_weights: dict[str, Tensor] = field(default_factory=dict)
    log: list[dict[str, Any]] = field(default_factory=list)


def save(path: Path, progress: Progress, network: nn.Module, optimiser: torch.optim.Optimizer) -> None:
    state = {
        "format": FORMAT,
        "progress": vars(progress),
        "network": network.state_dict(),
        "optimiser": optimiser.state_dict(),
    }
    partial = path.with_suffix(".part")
    try:
        with partial.open("wb") as file:
            torch.save(state, file)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except (OSError, RuntimeError) as error:
        partial.unlink(missing_ok=True)
        cause = getattr(error, "strerror", None) or "the write failed"
        raise AttrxError(f"cannot save {path}: {cause}; make room, then go on with --resume") from error


def load(path: Path, fingerprint: str, network: nn.Module, optimiser: torch.optim.Optimizer) -> Progress:
    try:
        state = torch.load(path, map_location="cpu", weights_only=True)
    except (RuntimeError, EOFError, pickle.UnpicklingError) as error:
        raise AttrxError(f"the checkpoint {path} is damaged; delete it to start again") from error
    if state["format"] > FORMAT:
        raise AttrxError(f"the checkpoint {path} is from a newer attrx; upgrade to resume it")
    if state["format"] == 1:  # its fingerprint is of text as the first release prepared it, and cannot be checked
        state["progress"]["fingerprint"] = fingerprint
    if state["progress"]["fingerprint"] != fingerprint:
        raise AttrxError(f"{path} is from a run with other data or options; repeat those, or delete it to start again")
    # An earlier recipe may have had no gate, which then starts afresh.
    network.load_state_dict(network.state_dict() | state["network"])
    optimiser.load_state_dict(optimiser.state_dict() | {"state": state["optimiser"]["state"]})
    return Progress(**state["progress"])
