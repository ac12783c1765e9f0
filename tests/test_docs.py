"""The docs' `console` and `pycon` examples run as shown, and their links lead somewhere."""

import doctest
import re
import runpy
import subprocess

import pytest
from conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@each_page
def test_shell_examples(page, attrx, tmp_path):
    for block in blocks(page, "console"):
        for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
            done = subprocess.run(["bash", "-c", command], cwd=tmp_path, env=attrx.env, capture_output=True, text=True)
            shown = done.stdout + done.stderr
            assert doctest.OutputChecker().check_output(
                expected, shown, doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            ), shown


@each_page
def test_python_examples(page):
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, str(page), 0)
    assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples).failed


@each_page
def test_links(page):
    for label, target, line in re.findall(r"\[`?([^\]`]*)`?\]\((?!http)([^)#]+)(?:#L(\d+))?[^)]*\)", page.read_text()):
        assert (page.parent / target).exists(), target
        if line:
            assert (page.parent / target).read_text().splitlines()[int(line) - 1].startswith(f"def {label}(")


def test_the_cli_reference_is_current():
    generated = runpy.run_path(ROOT / "scripts/generate_docs.py")["cli_reference"]()
    assert (ROOT / "docs/cli.md").read_text() == generated, "run: python scripts/generate_docs.py"
