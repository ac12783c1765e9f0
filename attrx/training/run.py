"""A whole run of `attrx train`: text, network, training, model folder."""

import contextlib
import gc
import hashlib
import io
import math
import shlex
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from attrx.console import say
from attrx.corpora.download import HostUnreachable
from attrx.corpora.sources import Source, local_sources, public_sources, starter_source
from attrx.errors import AttrxError
from attrx.model.folder import check_files, is_model, read_settings
from attrx.own.attribute import OwnAttribute
from attrx.paths import models_dir
from attrx.plugin import Attribute, Recipe
from attrx.recipe import LOSSES
from attrx.registry import NAME, default_model, known_values, plugins, shipped_folder
from attrx.training.assembly import assemble
from attrx.training.card import model_card
from attrx.training.checkpoint import Progress
from attrx.training.contest import contest
from attrx.training.display import open_display
from attrx.training.hardware import Hardware, claim_hardware
from attrx.training.job import Job
from attrx.training.loop import Trainer
from attrx.training.objective import Objective
from attrx.training.saving import write_model
from attrx.training.text import Text, prepare_text
from attrx.training.workspace import Workspace

_SENTENCES_A_MINUTE = 25_000  # more could not be tagged in the time, let alone trained on
_FEWEST_SENTENCES = 5000
_LEAST_SHARE = 0.25  # of --minutes goes to training, however long preparation took
_SAVING_SHARE = 0.04
_STARTER_MARGIN = 0.1  # the starter's few dev sentences can flatter a model by this much


def run(job: Job) -> None:
    started = time.monotonic()
    if not NAME.fullmatch(job.attribute):
        raise AttrxError(f"{job.attribute!r} cannot name an attribute; use letters, digits, - and _")
    if job.without not in (None, *LOSSES):
        raise AttrxError(f"{job.without!r} is not a loss; the six are {', '.join(LOSSES)}")
    workspace = Workspace(job.output or models_dir() / job.attribute)
    with (
        claim_hardware(job.device) as hardware,
        # Under torchrun, only the first process writes or speaks.
        workspace.claimed(job.resume) if hardware.rank == 0 else contextlib.redirect_stderr(io.StringIO()),
    ):
        _train(job, workspace, hardware, started)


def _train(job: Job, workspace: Workspace, hardware: Hardware, started: float) -> None:
    attribute, sources, base = _gather(job)
    recipe = _recipe(job, attribute)
    most = max(_FEWEST_SENTENCES, int(job.minutes * _SENTENCES_A_MINUTE)) if job.minutes else None
    text = prepare_text(attribute, recipe, sources, job.tagger, most, job.seed)
    recipe = recipe if text.plain else replace(recipe, gate=0)
    resumed = workspace.vocabulary() if job.resume else None
    objective, vectors = assemble(attribute, recipe, text, base, resumed, job.seed, hardware.device)
    if not resumed and hardware.rank == 0:
        objective.lexicon.vocabulary.save(workspace.folder)
    gc.freeze()  # the corpus is millions of objects that never change

    # Of the text as it was given: a later release may prepare it differently.
    given = [[tuple(row) for row in source.rows] for source in sources] if job.data else sources[0].name
    identity = (
        given,
        job.attribute,
        most,
        job.tagger,
        job.recipe,
        job.without,
        job.start_from,
        job.seed,
        hardware.processes,
    )
    fingerprint = hashlib.sha256(ascii(identity).encode())
    trainer = Trainer(objective, text, hardware, job.seed, Progress(fingerprint.hexdigest()), workspace.checkpoint)
    if job.resume and workspace.checkpoint.exists():
        trainer.resume()
        say(f"Resuming at step {trainer.progress.step} of {trainer.stages[trainer.progress.stage].name}")
    elif job.resume:
        say("There is no checkpoint to resume; starting from the beginning")
    allowed = 60 * (job.minutes or math.inf)
    seconds = max(allowed * (1 - _SAVING_SHARE) - (time.monotonic() - started), allowed * _LEAST_SHARE)
    with open_display() as display:
        progress = trainer.run(display, seconds)
    if hardware.rank:
        return

    facts = {
        "command": job.command(),
        "device": "CPU" if hardware.device.type == "cpu" else "GPU",
        **_provenance(text, vectors, base),
        "tagger": job.tagger,
        "built_in_tagger": text.english and not job.tagger,
        "dev": progress.best_figures,
    }
    write_model(workspace.model, attribute, objective, text, facts, progress.log, model_card(attribute, facts))
    place = _place(job, workspace, text, objective, margin=_STARTER_MARGIN * (sources[0].name == "starter"))
    workspace.publish(place)
    say(f"Saved {place}. Use it with:")
    print(_transfer_command(attribute, place))


def _provenance(text: Text, vectors: str | None, base: Path | None) -> dict[str, Any]:
    """A model takes on the training text of the one that it started from."""
    inherited = read_settings(base).training if base else {}
    own = [
        {"name": s.name, "sentences": text.counts[s.name], "credit": s.credit, "terms": s.terms} for s in text.sources
    ]
    earlier = [s | {"name": f"{s['name']} (by way of the starting model)"} for s in inherited.get("sources", ())]
    return {"sources": own + earlier, "vectors": vectors or inherited.get("vectors")}


def _transfer_command(attribute: Attribute, place: Path) -> str:
    value = attribute.values[0]
    shared = any(value in values for name, values in known_values().items() if name != attribute.name)
    model = [] if place == (models_dir() / attribute.name).resolve() else ["--model", str(place)]
    return shlex.join(["attrx", "transfer", *model, "--to", f"{attribute.name}:{value}" if shared else value])


def _gather(job: Job) -> tuple[Attribute, list[Source], Path | None]:
    """The attribute, its text, and the model to start from."""
    plugin = plugins().get(job.attribute)
    base = None
    if job.start_from:
        is_folder = Path(job.start_from).exists() or not NAME.fullmatch(job.start_from)
        base = Path(job.start_from) if is_folder else default_model(job.start_from)
        check_files(base, read_settings(base))
    if job.data:
        sources = local_sources(job.data, job.attribute, plugin.attribute if plugin else None, job.encoding)
        return plugin.attribute if plugin else OwnAttribute(job.attribute, sources), sources, base
    if not plugin:
        raise AttrxError(
            f"no plugin supplies {job.attribute!r} (there are {', '.join(plugins())}); give your own text with --data"
        )
    starter = starter_source(plugin.attribute)
    try:
        sources = public_sources(plugin.attribute) or ([starter] if starter else [])
    except HostUnreachable as error:
        if not starter:
            raise AttrxError(f"{error}; pass a local copy with --data") from error
        base = base or shipped_folder(job.attribute)
        action = "continuing from the shipped model" if base else "training"
        say(f"{str(error).capitalize()}: {action} on the small, model-written starter corpus")
        sources = [starter]
    if not sources:
        raise AttrxError(f"the plugin for {job.attribute} has no corpora; give your own text with --data")
    return plugin.attribute, sources, base


def _recipe(job: Job, attribute: Attribute) -> Recipe:
    recipe = attribute.recipe.of_paper() if job.recipe == "paper" else attribute.recipe
    return recipe.without(job.without) if job.without else recipe


def _place(job: Job, workspace: Workspace, text: Text, objective: Objective, margin: float) -> Path:
    """The destination, cleared; or a place beside it, if the model in use there is better."""
    destination = workspace.destination
    is_default = destination == (models_dir() / job.attribute).resolve()
    rival = destination if is_model(destination) else shipped_folder(job.attribute) if is_default else None
    if not rival:
        return destination
    try:
        if read_settings(rival).values != tuple(objective.pairs.values):
            raise AttrxError("its values are different")
        new, old = contest(workspace.model, rival, text, objective)
    except (AttrxError, OSError) as error:
        say(f"The model in {rival} stays, since it cannot be compared with the new one: {error}")
        return workspace.spare_name()
    say(f"On held-out sentences the new model succeeds on {new:.1%}, and the one in {rival} on {old:.1%}")
    if new < old + margin:
        say("The new model is not clearly better, so the old one stays in use")
        return workspace.spare_name()
    if rival == destination:
        say(f"The old model is now {destination.rename(workspace.spare_name())}")
    return destination
