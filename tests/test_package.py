"""What is installed works away from the checkout, and stays light."""

import json
import subprocess
import sys
from importlib.metadata import requires

import pytest
from conftest import ROOT, Attrx, pip_install

ATTRIBUTES = ("sentiment", "tense", "length")


def test_a_wheel_works_outside_the_checkout_without_the_train_extra(tmp_path):
    pip_install(tmp_path / "site", ROOT)
    script = """
import sys
sys.modules["torch"] = None
import attrx_tense
from attrx.cli.app import main
assert attrx_tense.__file__.startswith(sys.path[1])
main()
"""
    attrx = Attrx(tmp_path / "home", PYTHONPATH=str(tmp_path / "site"))
    attrx.command = lambda *arguments: [sys.executable, "-c", script, *arguments]
    assert attrx("transfer", "--to", "past", "--to", "positive", given="We love it.", cwd=tmp_path) == "We loved it."
    assert f"-m pip install 'attrx[train] @ {ROOT.as_uri()}'" in attrx.error(
        "train", "--attribute", "tense", cwd=tmp_path
    )


def test_heavy_libraries_are_in_the_extra():
    heavy = [line for line in requires("attrx") if line.startswith(("torch", "stanza", "kenlm"))]
    assert heavy and all("extra ==" in line for line in heavy)
    assert all("python_version < '3.13'" in line for line in heavy if line.startswith("kenlm"))


@pytest.mark.parametrize("attribute", ATTRIBUTES)
def test_shipped_models_are_small_and_name_their_command(attribute):
    folder = ROOT / f"plugins/attrx_{attribute}/model"
    assert sum(file.stat().st_size for file in folder.iterdir()) <= 25_000_000
    command = json.loads((folder / "settings.json").read_text())["training"]["command"]
    assert command.startswith(f"attrx train --attribute {attribute}") and command in (folder / "README.md").read_text()


def test_layers_import_only_what_they_may():
    script = "import sys, attrx.text.rendering, attrx.text.tables; print('numpy' in sys.modules); import attrx.api;"
    script += "print(any(name.startswith(('attrx.training', 'attrx_')) for name in sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"False", b"False"]
