"""`attrx train`, on corpora small enough to take seconds."""

import json
import shlex
import shutil
import subprocess
import sys
from itertools import product
from random import Random

import pytest
from conftest import Attrx

from attrx.corpora.local import read_data
from attrx.errors import AttrxError
from attrx.plugin import Row
from attrx.recipe import LOSSES


def weights(folder):
    return (folder / "weights.safetensors").read_bytes()


def test_a_plugin_with_its_own_head_trains_and_transfers(spelling):
    assert spelling.training.stdout == b"attrx transfer --to american\n"
    assert spelling("transfer", "--to", "british", given="We liked the color again.") == "We liked the colour again."
    listing = spelling("attributes")
    assert "spelling: american, british\n  from    the package attrx-spelling\n  corpus  toy" in listing
    assert f"{spelling.model} (yours)" in listing


def test_the_folder_describes_itself_and_needs_no_plugin(spelling, attrx):
    assert {file.suffix for file in spelling.model.iterdir()} == {
        ".json",
        ".jsonl",
        ".md",
        ".model",
        ".onnx",
        ".safetensors",
        ".xz",
    }
    card = (spelling.model / "README.md").read_text()
    assert "attrx train --attribute spelling\n" in card and "Model-written templates | Apache-2.0" in card
    last = json.loads((spelling.model / "training.jsonl").read_text().splitlines()[-1])
    assert set(last["losses"]) == set(LOSSES)
    assert all(f" {loss} " in spelling.training.stderr.decode() for loss in LOSSES)
    assert (
        attrx("transfer", "--to", "american", "--model", spelling.model, given="Nobody saw the harbour.")
        == "Nobody saw the harbor."
    )


def test_a_killed_run_resumes_to_the_same_weights(spelling, tmp_path):
    train = ("train", "--attribute", "spelling", "-o", tmp_path / "model")
    process = spelling.start(*train)
    while not process.stderr.readline().startswith(b"warm_up"):
        assert process.poll() is None
    process.send_signal(19)  # stopped, it still holds the lock
    assert "another run is writing" in spelling.error(*train)
    process.kill()
    process.wait()
    assert "add --resume" in spelling.error(*train)
    done = spelling.run(*train, "--resume")
    assert b"Resuming at step" in done.stderr
    assert weights(tmp_path / "model") == weights(spelling.model)
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_a_worse_model_does_not_replace_a_better_one(spelling, tmp_path):
    folder = shutil.copytree(spelling.model, tmp_path / "model")
    printed = spelling(
        "train", "--attribute", "spelling", "-o", folder, "--minutes", 0.01, "--without", "rec", "--recipe", "paper"
    )
    assert weights(folder) == weights(spelling.model)
    assert shlex.split(printed)[2:4] == ["--model", f"{folder}.1"]


def test_two_processes_keep_equal_weights_and_write_one_folder(spelling, tmp_path):
    script = tmp_path / "train.py"
    script.write_text(
        f"""
import os, torch
from attrx.cli.app import main
from attrx.training.loop import Trainer

step = Trainer._step
def recorded(self, stage, done):
    losses = step(self, stage, done)
    total = sum(weight.double().sum().item() for weight in self.objective.parameters())
    open({str(tmp_path)!r} + "/rank" + os.environ["RANK"], "a").write(f"{{total!r}}\\n")
    return losses
Trainer._step = recorded
main()
"""
    )
    torchrun = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--rdzv-backend=c10d",
        "--rdzv-endpoint=127.0.0.1:0",
        "--local-addr=127.0.0.1",
    ]
    command = [*torchrun, script, "train", "--attribute", "spelling", "--device", "cpu", "-o", tmp_path / "model"]
    done = subprocess.run(command, env=spelling.env | {"GLOO_SOCKET_IFNAME": "lo"}, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    totals = [(tmp_path / f"rank{rank}").read_text().split() for rank in range(2)]
    assert totals[0] == totals[1] and len(set(totals[0])) > 50
    assert done.stdout.count("attrx transfer") == 1 and [path.name for path in tmp_path.glob("model*")] == ["model"]


def test_offline_the_bare_command_continues_from_the_shipped_model(attrx):
    done = attrx.run("train", "--attribute", "sentiment", "--minutes", 0.15)
    assert done.returncode == 0, done.stderr.decode()
    assert done.stderr.decode().startswith("Cannot reach raw.githubusercontent.com: continuing from the shipped model")
    assert not (attrx.home / "models/sentiment").exists()
    assert "academic use" in (attrx.home / "models/sentiment.1/README.md").read_text()
    result = json.loads(attrx(*shlex.split(done.stdout.decode())[1:], "--json", given="The pizza was great."))
    assert (result["status"], result["succeeded"]) == ("changed", True)


SIZES = {"pequeño": ("pequeño", "diminuto"), "mediano": ("mediano", "normal"), "grande": ("grande", "enorme")}


def spanish(words):
    parts = product(
        ("Vimos", "Compraron", "Ana quiere", "Busco"),
        ("un coche", "un piso", "un barco", "un jardín", "un árbol"),
        words,
    )
    return [
        f"{' '.join(start)} {end}."
        for start in parts
        for end in ("ayer", "a orillas del río", "para Íñigo", "en la ciudad")
    ]


SHUFFLED = Random(0).sample(spanish("bcdefghijklmnopqrstuvwxyz"), 2000)


def test_a_users_attribute_of_three_values_in_spanish(attrx, tmp_path):
    rows = [
        f"{text};{value.title()}\r\n"
        for value, words in SIZES.items()
        for text in spanish(words)[: 130 if value == "grande" else None]
    ]
    (tmp_path / "data.csv").write_text("\ufeffText;Label\r\n" + "".join(rows), newline="")
    done = attrx.run("train", "--attribute", "tamaño", "--data", tmp_path / "data.csv")
    assert "130 grande, 160 mediano, 160 pequeño" in done.stderr.decode()
    output = attrx("transfer", "--to", "grande", given="Ana quiere un barco diminuto a orillas del río.")
    assert output in [f"Ana quiere un barco {word} a orillas del río." for word in SIZES["grande"]]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a": spanish(["uno"]) * 3, "b": []}, "has no text for 'b'"),
        ({"a": spanish(["uno", "dos"]), "b": spanish(["tres"])[:9]}, "too few sentences for 'b': 9"),
        ({"a": spanish(["uno", "dos"])}, "needs 2 to"),
        ({"a": SHUFFLED[:1000], "b": SHUFFLED[1000:]}, "cannot tell a from b"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_work_is_refused(tmp_path, files, cause):
    from attrx.training.job import Job
    from attrx.training.run import run

    for value, lines in files.items():
        (tmp_path / value).write_text("\n".join(lines))
    with pytest.raises(AttrxError, match=cause):
        run(Job("mine", tuple(f"{value}={tmp_path / value}" for value in files), output=tmp_path / "model"))
    assert not list(tmp_path.glob("model*"))


def test_a_folder_that_is_no_model_is_never_overwritten(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    assert "is not a model" in Attrx(tmp_path / "home").error("train", "--attribute", "tense", "-o", tmp_path)


@pytest.mark.parametrize(
    ("files", "spec"),
    [
        (
            {"d/old.txt": "Hark.\n\n", "d/new.txt": "\ufeffHey, you.\r\n", "d/.DS_Store": "\0", "d/README.md": "Notes"},
            "d",
        ),
        ({"d/train.old": "Hark.", "d/train.new": "Hey, you."}, "d"),
        ({"d.csv": 'Export\n\nid,label,text\n1,old,Hark.\n,,\n2, new ,"Hey, you."\n'}, "d.csv"),
        ({"d.tsv": "Hark.\told\nHey, you.\tnew\nHark!\told\n"}, "d.tsv"),
        ({"d.jsonl": '{"text": "Hark.", "label": "old"}\n\n{"text": "Hey, you.", "age": "new"}'}, "d.jsonl"),
    ],
)
def test_every_form_of_data_reads_alike(tmp_path, files, spec):
    (tmp_path / "d").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text, newline="")
    assert set(read_data(str(tmp_path / spec), "age", "utf-8")) - {Row("Hark!", "old")} == {
        Row("Hark.", "old"),
        Row("Hey, you.", "new"),
    }


def test_held_out_lines_never_reach_training():
    from attrx.corpora.sources import Source
    from attrx.own.attribute import OwnAttribute
    from attrx.training.text import prepare_text

    rows = [Row(text, value) for value, words in SIZES.items() for text in spanish(words)]
    leaked = [Row("Hola. Pagué $12, ¡qué GRANDE!", "grande"), Row("pagué $ _num_ , qué grande .", "grande", "test")]
    sources = [Source("reviews", "", "", rows + leaked[:1]), Source("benchmark", "", "", leaked[1:])]
    attribute = OwnAttribute("size", sources)
    text = prepare_text(attribute, attribute.recipe, sources, None, None, 0)
    assert text.counts["reviews"] == len(rows) + 1
    assert not any("pagué" in sentence.words for sentence in text.train + text.dev)


def test_a_public_corpus_is_split_once(monkeypatch):
    from attrx.corpora import tokens

    texts = ["It isn't 5 p.m. here. Añade sal!", ""]
    first = tokens.tokenised(texts, True, cached=True)
    assert first == tokens.tokenised(texts, True, cached=False) and first[0][1] == ["añade", "sal", "!"]
    monkeypatch.delattr(tokens, "split_sentences")
    assert tokens.tokenised(texts, True, cached=True) == first


def test_a_full_disk_keeps_the_last_checkpoint(tmp_path):
    import torch

    from attrx.training import checkpoint

    network, path = torch.nn.Linear(2, 2), tmp_path / "checkpoint.pt"
    optimiser = torch.optim.AdamW(network.parameters())
    checkpoint.save(path, checkpoint.Progress("run", step=7), network, optimiser)
    path.with_suffix(".part").symlink_to("/dev/full")
    with pytest.raises(AttrxError, match="make room, then go on with --resume"):
        checkpoint.save(path, checkpoint.Progress("run", step=8), network, optimiser)
    assert checkpoint.load(path, "run", network, optimiser).step == 7
    with pytest.raises(AttrxError, match="other data or options"):
        checkpoint.load(path, "another run", network, optimiser)


def test_a_broken_plugin_is_reported_and_stops_nothing(tmp_path):
    info = tmp_path / "broken-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: broken\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[attrx]\nmood = broken:Mood\n")
    (tmp_path / "broken.py").write_text("raise RuntimeError('no licence key')")
    done = Attrx(tmp_path, PYTHONPATH=str(tmp_path)).run("transfer", "--to", "past", given="We wait.")
    assert (done.returncode, done.stdout) == (0, b"We waited.")
    assert done.stderr == b"attrx: skipping the plugin mood of broken: RuntimeError: no licence key\n"
