"""Write a trained network as a model folder."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from random import Random
from typing import Any

from attrx.evaluation.arpa import save_ngram_model
from attrx.model.export import export
from attrx.model.folder import CARD, LOG, WEIGHTS, Settings, write_settings
from attrx.model.quantisation import recording_ranges
from attrx.plugin import Attribute
from attrx.training.objective import GATE, Objective
from attrx.training.text import Text
from attrx.training.validation import validate

_CALIBRATION = 500  # sentences


def write_model(
    folder: Path, attribute: Attribute, objective: Objective, text: Text, facts: Mapping[str, Any],
    log: Sequence[Mapping[str, Any]], card: str,
) -> None:  # fmt: skip
    folder.mkdir(parents=True)
    with recording_ranges(objective.network) as ranges:
        validate(objective, text.dev[:_CALIBRATION])
        if objective.network.gate:
            objective(GATE, text.dev[:_CALIBRATION], Random(0))
    export(objective.network, ranges, folder)
    (folder / WEIGHTS).chmod((folder / "classify.onnx").stat().st_mode)  # safetensors makes its files private
    objective.lexicon.vocabulary.save(folder)
    sizes = {file.name: file.stat().st_size for file in sorted(folder.iterdir())}
    text.judge.save(folder)
    save_ngram_model([[word.lower() for word in words] for words in text.as_written], folder)
    (folder / LOG).write_text("".join(json.dumps(entry) + "\n" for entry in log), encoding="utf-8")
    (folder / CARD).write_text(card, encoding="utf-8")
    training = {**facts, "recipe": asdict(objective.recipe), "judge_accuracy": round(text.judge_accuracy, 4)}
    write_settings(folder, Settings(attribute.name, attribute.values, text.english, attribute.rules, training, sizes))
