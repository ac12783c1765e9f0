"""The training loop."""

import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from random import Random

import torch
from torch import Tensor

from attrx.training import checkpoint
from attrx.training.checkpoint import Progress
from attrx.training.display import Display
from attrx.training.hardware import Hardware
from attrx.training.objective import SEARCH, WARM_UP, Objective
from attrx.training.stages import Batches, Stage, plan
from attrx.training.text import Text
from attrx.training.validation import validate

_REPORTS = 12  # a stage; each validates, logs and saves a checkpoint
_RAMP = 0.03
_CLIP = 2.0


class Trainer:
    def __init__(
        self, objective: Objective, text: Text, hardware: Hardware, seed: int, progress: Progress, path: Path
    ) -> None:
        self.objective, self.dev, self.hardware, self.seed, self.progress, self.path = (
            objective,
            text.dev,
            hardware,
            seed,
            progress,
            path,
        )
        self.batches = Batches(text.train, seed)
        self.stages = plan(objective.recipe, len(text.train), hardware.device.type == "cuda", hardware.processes)
        self.optimiser = torch.optim.AdamW(objective.parameters(), betas=(0.9, 0.98), weight_decay=0.01, fused=True)
        self.shared = hardware.share(objective)

    def resume(self) -> None:
        self.progress = checkpoint.load(self.path, self.progress.fingerprint, self.objective.network, self.optimiser)

    def run(self, display: Display, seconds: float) -> Progress:
        """Leaves the network with the weights that did best on dev."""
        progress = self.progress
        deadline = time.monotonic() + seconds
        while progress.stage < len(self.stages):
            remaining = self.stages[progress.stage :]
            share = remaining[0].cost / sum(stage.cost for stage in remaining)
            self._run_stage(remaining, display, max(1e-3, share * (deadline - time.monotonic())))
            progress.stage, progress.step, progress.stage_seconds = progress.stage + 1, 0, 0.0
        self.objective.network.load_state_dict(progress.best_weights, strict=False)
        return progress

    def _run_stage(self, remaining: Sequence[Stage], display: Display, allowed: float) -> None:
        stage, progress = remaining[0], self.progress
        started = time.monotonic() - progress.stage_seconds
        recent: dict[str, list[Tensor]] = defaultdict(list)
        done = self._done(stage, allowed) if progress.step else 0.0
        while done < 1:
            for name, loss in self._step(stage, done).items():
                recent[name].append(loss)
            progress.step += 1
            progress.stage_seconds = time.monotonic() - started
            before, done = done, self._done(stage, allowed)
            speed = progress.step * stage.batch * self.hardware.processes / progress.stage_seconds
            left = progress.stage_seconds / done * (sum(later.cost for later in remaining) / stage.cost - done)
            display.advance(stage.name, done, speed, left, recent)
            reports = max(1, int(min(_REPORTS, stage.steps / 40, allowed / 10)))
            if int(done * reports) > int(before * reports):
                self._report(stage, speed, recent, display)
                recent.clear()

    def _done(self, stage: Stage, allowed: float) -> float:
        return self.hardware.agreed(
            min(1.0, max(self.progress.step / stage.steps, self.progress.stage_seconds / allowed))
        )

    def _step(self, stage: Stage, done: float) -> dict[str, Tensor]:
        number = self.progress.step * self.hardware.processes + self.hardware.rank
        random = Random(f"{self.seed} {stage.name} step {number}")
        torch.manual_seed(random.getrandbits(62))
        for group in self.optimiser.param_groups:
            group["lr"] = stage.rate * min(0.05 + done / _RAMP, 1.0, 0.02 + 1.4 * (1 - done))
        with self.hardware.autocast():
            total, losses = self.shared(stage.name, self.batches.get(stage, number), random)
        self.optimiser.zero_grad()
        total.backward()
        torch.nn.utils.clip_grad_norm_(self.objective.parameters(), _CLIP, foreach=True)
        self.optimiser.step()
        return losses

    def _report(self, stage: Stage, speed: float, recent: dict[str, list[Tensor]], display: Display) -> None:
        progress, network = self.progress, self.objective.network
        losses = {name: round(torch.stack(values).mean().item(), 4) for name, values in recent.items()}
        entry = {"stage": stage.name, "step": progress.step, "speed": round(speed), "losses": losses, "dev": {}}
        examples: list[tuple[str, str]] = []
        if stage.name in (WARM_UP, SEARCH):
            with self.hardware.autocast():
                cost, figures, examples = validate(self.objective, self.dev)
            entry["dev"] = {name: round(figure, 4) for name, figure in figures.items()}
            # Only the search trains under all six losses, so only its checkpoints can be kept.
            if stage.name == SEARCH and (cost < progress.best_cost or not progress.best_weights):
                progress.best_cost, progress.best_figures = cost, figures
                progress.best_weights = {
                    name: tensor.to("cpu", copy=True)
                    for name, tensor in network.state_dict().items()
                    if not name.startswith("gate.")  # which is trained afterwards
                }
        progress.log.append(entry)
        if self.hardware.rank == 0:
            checkpoint.save(self.path, progress, network, self.optimiser)
        display.report(entry, examples)
