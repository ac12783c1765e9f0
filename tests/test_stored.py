"""What earlier releases stored still opens. stored/format-1 is the example plugin's model, as 0.1.0 trained it."""

import json
from random import Random

import pytest
import torch
from conftest import ROOT
from tiny import SENTENCES, tiny_objective

from attrx.errors import AttrxError
from attrx.plugin import Recipe
from attrx.training import checkpoint
from attrx.training.objective import CRITICS

OLD = ROOT / "tests/stored/format-1"


def test_a_format_1_model_transfers_and_evaluates(attrx, tmp_path):
    assert json.loads((OLD / "settings.json").read_text())["format"] == 1
    for options in ((), ("--candidates", 4)):
        output = attrx("transfer", "--to", "british", "--model", OLD, *options, given="We liked the color again.")
        assert output == "We liked the colour again."
    (tmp_path / "in").write_text("Nobody saw the harbor at night.\n")
    scores = attrx("eval", "--model", OLD, "--sources", tmp_path / "in", "--to", "british", "--json")
    assert json.loads(scores)["systems"]["attrx"]["all"]["accuracy"]["value"] == 100


def test_a_format_1_model_starts_a_new_run(spelling, tmp_path):
    spelling("train", "--attribute", "spelling", "--start-from", OLD, "--minutes", 0.01, "-o", tmp_path / "new")
    output = spelling("transfer", "--to", "american", "--model", tmp_path / "new", given="I remember the flavour.")
    assert output == "I remember the flavor."


def test_a_format_1_checkpoint_resumes_although_its_fingerprint_is_of_another_kind(tmp_path):
    network, path = torch.nn.Linear(2, 2), tmp_path / "checkpoint.pt"
    optimiser = torch.optim.AdamW(network.parameters())
    checkpoint.save(path, checkpoint.Progress("of the prepared text", step=7), network, optimiser)
    with pytest.raises(AttrxError, match="other data or options"):
        checkpoint.load(path, "of the given text", network, optimiser)
    torch.save(torch.load(path) | {"format": 1}, path)
    progress = checkpoint.load(path, "of the given text", network, optimiser)
    assert (progress.step, progress.fingerprint) == (7, "of the given text")


def test_a_checkpoint_from_a_recipe_with_no_gate_resumes_under_one_with_a_gate(tmp_path):
    old, new = tiny_objective(), tiny_objective(Recipe(gate=1))
    before, after = (torch.optim.AdamW(objective.parameters()) for objective in (old, new))
    old(CRITICS, SENTENCES, Random(0))[0].backward()
    before.step()
    checkpoint.save(tmp_path / "checkpoint.pt", checkpoint.Progress("text"), old.network, before)
    checkpoint.load(tmp_path / "checkpoint.pt", "text", new.network, after)
    assert len(after.state) == len(before.state) > 0
    for name, weight in old.named_parameters():
        assert torch.equal(new.get_parameter(name), weight)
        if weight in before.state:
            assert torch.equal(after.state[new.get_parameter(name)]["exp_avg"], before.state[weight]["exp_avg"])
