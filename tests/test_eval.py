"""`attrx eval` and its n-gram estimator."""

import json
from math import log10
from pathlib import Path

import pytest
from conftest import ROOT, embedded

from attrx.errors import AttrxError
from attrx.evaluation.arpa import arpa_lines
from attrx.evaluation.evaluate import ALL, evaluate
from attrx.evaluation.report import html_report

SENTIMENT = ROOT / "plugins/attrx_sentiment/model"


def test_the_bare_command_scores_the_shipped_model(attrx, tmp_path):
    found = json.loads(attrx("eval", "--attribute", "tense", "--json", "--report", tmp_path / "report.html"))
    ours, copy = found["systems"]["attrx"], found["systems"]["copy the input"]["all"]
    assert len(ours) == 1 + 6 and found["rewrites"] == 240 and found["judge_accuracy"] > 85
    assert ours["all"]["accuracy"]["low"] < ours["all"]["accuracy"]["value"] < ours["all"]["accuracy"]["high"]
    assert ours["all"]["accuracy"]["value"] > 85 and ours["all"]["content"]["value"] > 95
    assert copy["accuracy"]["value"] < 10 and copy["self_bleu"]["value"] == pytest.approx(100)
    page = (tmp_path / "report.html").read_text()
    assert "<ins>will" in page and "<polyline" in page and "http" not in page


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").write_text("The pizza was great.\nThe waiter and the soup were lovely.\n")
    Path("[b]out").write_text("the pizza was awful .\nThe waiter and the <script>x</script> were lovely.\n")
    Path("ref").write_text("The pizza was awful.\nThe waiter and the x were lovely.\n")


def test_any_systems_files_get_the_figures_worked_out_by_hand(files):
    evaluation = evaluate(SENTIMENT, Path("in"), [Path("[b]out")], [Path("ref")], "negative", None, "utf-8")
    figures = {name: figure.value for name, figure in evaluation.systems[0].figures[ALL].items()}
    assert (figures["accuracy"], figures["unchanged"], figures["all_pass"]) == (50, 0, 50)
    assert (figures["content"], figures["reference_bleu"]) == pytest.approx((200 / 3, 100))
    assert figures["self_bleu"] == pytest.approx(100 * (11 / 13 * 7 / 11 * 4 / 9 * 1 / 7) ** 0.25)
    page = html_report(evaluation)
    assert "<script" not in page and page.index("waiter") < page.index("pizza")


def test_without_kenlm_the_other_measures_are_given(files, attrx, tmp_path):
    (tmp_path / "kenlm.py").write_text("raise ImportError")
    done = attrx.run("eval", "--attribute", "sentiment", "--sources", "in", "--outputs", "[b]out", "--to", "negative")
    table = done.stdout.decode()
    assert "[b]out" in table and "copy the input" in table and "lm:none" in table and "perplexity" not in table
    assert done.stderr.decode().count("\n") == 1 and b"pip install kenlm" in done.stderr


def test_unequal_files_give_both_counts(files):
    Path("short").write_text("One line.\n")
    with pytest.raises(AttrxError, match="short has 1 lines but in has 2"):
        evaluate(SENTIMENT, Path("in"), [Path("short")], [], "negative", None, "utf-8")


def test_kneser_ney_worked_out_by_hand():
    rows = [line.strip().split("\t") for line in arpa_lines([["a", "b"], ["a"]], 2) if "\t" in line]
    found = {gram: float(probability) for probability, gram, *_ in rows}
    # The fallback discounts are 0.5 and 1. Continuation counts: a 1, b 1, </s> 2. With <unk> there are four words.
    unigram = {"a": 0.5 / 4 + 0.5 / 4, "</s>": 1 / 4 + 0.5 / 4, "<unk>": 0.5 / 4}
    bigram = {"<s> a": 1 / 2 + 1 / 2 * unigram["a"], "a </s>": 0.5 / 2 + 1 / 2 * unigram["</s>"]}
    for gram, probability in (unigram | bigram).items():
        assert found[gram] == pytest.approx(log10(probability), abs=1e-5)


@pytest.mark.parametrize("most", [None, 300])
def test_kenlm_finds_every_context_summing_to_one(tmp_path, most):
    kenlm = pytest.importorskip("kenlm")
    sentences = [line.lower().split() for line in embedded("sentiment", "starter", "positive")]
    (tmp_path / "lm.arpa").write_text("".join(arpa_lines(sentences, 3, most)))
    model = kenlm.Model(str(tmp_path / "lm.arpa"))
    words = {word for sentence in sentences for word in sentence} | {"</s>", "<unk>"}
    for context in ("", "the", "and the", "unheard of"):
        total = sum(10 ** list(model.full_scores(f"{context} {word}", eos=False))[-1][0] for word in words)
        assert total == pytest.approx(1, abs=1e-3)
