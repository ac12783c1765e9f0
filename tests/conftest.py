import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parent.parent
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("quick")


class Attrx:
    """Runs the real command with a home of its own, and with no way out to the network."""

    def __init__(self, home, **extra):
        self.home = home
        closed = "http://127.0.0.1:9"
        self.env = os.environ | {"ATTRX_HOME": str(home), "OMP_NUM_THREADS": "1"}
        self.env |= {"http_proxy": closed, "https_proxy": closed, "no_proxy": "127.0.0.1"} | extra
        self.env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{self.env['PATH']}"

    def command(self, *arguments):
        return [sys.executable, "-m", "attrx", *map(str, arguments)]

    def run(self, *arguments, given=b"", **options):
        given = given.encode() if isinstance(given, str) else given
        return subprocess.run(self.command(*arguments), input=given, capture_output=True, env=self.env, **options)

    def start(self, *arguments, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(self.command(*arguments), env=self.env, **pipes | options)

    def __call__(self, *arguments, **options):
        done = self.run(*arguments, **options)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode()

    def error(self, *arguments, **options):
        """The one line of a failure."""
        done = self.run(*arguments, **options)
        errors = [line for line in done.stderr.decode().splitlines() if line.startswith("attrx: ")]
        assert done.returncode == 1 and len(errors) == 1 and b"Traceback" not in done.stderr, done.stderr.decode()
        return errors[0]


@pytest.fixture(scope="session", autouse=True)
def _no_user_models(tmp_path_factory):
    os.environ["ATTRX_HOME"] = str(tmp_path_factory.mktemp("home"))
    os.environ |= {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path_factory.mktemp("no-vectors"))}


@pytest.fixture
def attrx(tmp_path):
    return Attrx(tmp_path / "home")


def pip_install(target, what):
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-index", "--no-build-isolation"]
    subprocess.run([*install, "--target", target, what], check=True, capture_output=True)


@pytest.fixture(scope="session")
def spelling(tmp_path_factory):
    """attrx with the example plugin installed, and its model trained by the bare command."""
    site = tmp_path_factory.mktemp("site")
    pip_install(site, ROOT / "docs/plugins/attrx-spelling")
    attrx = Attrx(tmp_path_factory.mktemp("spelling"), PYTHONPATH=str(site))
    attrx.training = attrx.run("train", "--attribute", "spelling")
    assert attrx.training.returncode == 0, attrx.training.stderr.decode()
    attrx.model = attrx.home / "models/spelling"
    return attrx


def embedded(attribute, part, value):
    return (ROOT / f"plugins/attrx_{attribute}/{part}/{value}.txt").read_text().splitlines()
