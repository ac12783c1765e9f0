"""The Python interface, and what the shipped models promise."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from random import Random

import pytest
import torch
from conftest import ROOT, embedded
from hypothesis import given, settings
from hypothesis import strategies as st

from attrx import AttrxError, Transfer
from attrx.inference.model import Model, Options
from attrx.text.edits import apply_edits
from attrx.text.sentences import lower_keys
from attrx.text.tables import field_records

to = cache(Transfer)
POSITIVE, NEGATIVE = (embedded("sentiment", "test", value) for value in ("positive", "negative"))


@pytest.mark.parametrize(
    ("value", "source", "expected"),
    [
        ("past", "She doesn't know where they keep the ladder.", "She didn't know where they kept the ladder."),
        ("past", "Can you hear it?", "Could you hear it?"),
        ("past", "The plane overshoots the runway.", "The plane overshot the runway."),
        ("past", "He wants to be paid.", "He wanted to be paid."),
        ("present", "The boxes on the shelf were empty.", "The boxes on the shelf are empty."),
        ("present", "The owl swooped and caught a vole.", "The owl swoops and catches a vole."),
        ("future", "I called you when the parcel arrived.", "I will call you when the parcel arrives."),
        ("future", "Was the shop open?", "Will the shop be open?"),
        ("past", "Installation", "Installation"),
        ("negative", "The room was dirty and the bed was awful.", "The room was dirty and the bed was awful."),
        ("short", "We don't need eight words in this sentence.", "We don't need eight words in this sentence."),
    ],
)
def test_examples(value, source, expected):
    assert to(value)(source) == expected


@pytest.mark.parametrize(("value", "lines"), [("negative", POSITIVE), ("positive", NEGATIVE)])
def test_most_reviews_flip_with_small_edits(value, lines):
    results = list(to(value).many(lines))
    assert sum(result.succeeded for result in results) >= 85
    assert sum(len(edit.old) for result in results for edit in result.edits) < 0.25 * sum(map(len, lines))


@pytest.mark.parametrize(
    ("value", "source", "turned"),
    [
        ("positive", "The lecture was turgid and the slides were illogical.", ("turgid", "illogical")),
        ("negative", "The scenery was picturesque and our hosts were affable.", ("picturesque", "affable")),
    ],
)
def test_rare_opinion_words_are_all_turned(value, source, turned):
    assert tuple(edit.old for edit in to(value).explain(source).edits) == turned


def is_subsequence(part, whole):
    rest = iter(word.replace("an", "a") for word in lower_keys(whole, True))
    return all(word.replace("an", "a") in rest for word in lower_keys(part, True))


def test_short_only_drops_words_and_long_only_adds_them():
    shortened = list(to("short").many(embedded("length", "test", "long")))
    assert all(is_subsequence(result.text, result.source) for result in shortened)
    assert sum(len(result.text) for result in shortened) < 0.7 * sum(len(result.source) for result in shortened)
    grown = list(to("long").many(embedded("length", "test", "short")))
    assert all(is_subsequence(result.source, result.text) for result in grown)
    assert sum(len(result.text.split()) >= len(result.source.split()) + 2 for result in grown) >= 45
    added = Counter(word for result in grown for edit in result.edits for word in edit.new.split())
    assert not {"not", "never", "no", "two"} & set(added)
    assert not any(to("long")(result.source) != result.source for result in shortened)


@pytest.mark.parametrize(("value", "candidates"), [("negative", None), ("negative", 8), ("past", None), ("long", None)])
def test_a_line_does_not_depend_on_its_neighbours_or_on_threads(value, candidates):
    transfer, lines = to(value, candidates=candidates), POSITIVE[:60]
    with ThreadPoolExecutor(4) as pool:
        alone = dict(zip(lines, pool.map(transfer.explain, lines), strict=True))
    mixed = Random(0).sample(lines * 2, 120)
    for line, together in zip(mixed, transfer.many(mixed, threads=2), strict=True):
        assert (together.edits, together.status) == (alone[line].edits, alone[line].status)
        assert together.after == pytest.approx(alone[line].after, abs=1e-5)


@pytest.mark.parametrize(("value", "candidates"), [("negative", None), ("negative", 1), ("short", None)])
def test_the_text_is_the_same_without_scores(value, candidates):
    lines = POSITIVE[:40] + embedded("length", "test", "long")[:20]
    with_scores, without = (to(value, candidates=candidates, scores=scores).many(lines) for scores in (True, False))
    assert [(r.text, r.status) for r in with_scores] == [(r.text, r.status) for r in without]


LITERALS = [
    "https://a.org/great-deal",
    "good@example.org",
    "/usr/great/bin",
    "`is great`",
    "$3.50",
    "🌮",
    "<b>",
    "今日は",
    "Ἀθῆναι",
]


@settings(max_examples=60)
@given(
    st.sampled_from(POSITIVE),
    st.sampled_from(LITERALS),
    st.integers(0, 30),
    st.sampled_from(["negative", "past", "future", "long"]),
)
def test_literals_survive_any_model(line, literal, position, value):
    words = line.split()
    words.insert(position, literal)
    source = f" \t{' '.join(words)} \r\n"
    result = to(value).explain(source)
    assert literal in result.text and result.text.startswith(" \t") and result.text.endswith(" \r\n")
    assert result.text == apply_edits(source, result.edits) and "  " not in result.text


def test_a_document_is_rewritten_as_its_lines_are():
    lines = ["1. We wait.", "", "> " + POSITIVE[0], POSITIVE[1]]
    for value in ("past", "negative"):
        assert to(value)("\r\n".join(lines)) == "\r\n".join(map(to(value), lines))


def test_a_missing_full_stop_changes_nothing():
    lines = [line.removesuffix(".") for line in POSITIVE if line.endswith(".")]
    assert [to("negative")(line) + "." for line in lines] == [to("negative")(line + ".") for line in lines]


def test_neutral_sentences_stay():
    for value in ("negative", "positive"):
        for text in ("## Installation", "The meeting is on Tuesday.", "| Name | Price |"):
            assert to(value).explain(text).status == "neutral"
    assert to("positive")("We arrived at six. The soup was awful.").startswith("We arrived at six. The soup was ")


@pytest.mark.parametrize(
    "fact",
    [
        "The box contains a cable and a charger.",
        "We ordered two coffees and a sandwich.",
        "The film was shot in Ireland in 1998.",
        "Please send the invoice to the accounts team.",
        "Water boils at a lower temperature on a mountain.",
    ],
)
def test_a_fact_stays_although_its_words_lean_to_a_sentiment(fact):
    assert {to(value).explain(fact).status for value in ("negative", "positive")} == {"neutral"}


def test_an_opinion_with_no_marker_is_turned():
    source = "The rooftop pool was the highlight of our stay."
    assert to("negative")(source) == source.replace("was", "was not")


def test_a_clause_that_only_points_somewhere_stays():
    for pointer in ("see https://example.org/x", "write to help@example.org", "run `make` first"):
        assert to("negative")(f"The camera is excellent, {pointer}.").endswith(f", {pointer}.")


def test_a_document_keeps_its_code():
    document = "We wait.\n~~~\nWe wait.\n~~~\nWe wait."
    assert to("past")(document) == "We waited.\n~~~\nWe wait.\n~~~\nWe waited."


def test_a_rewrite_never_makes_a_formula():
    (_, record), *_ = field_records([["id,text\n", "1,Really -2+3 is great\n"]], "text", "x")
    assert record.with_text("-2+3 is bad") == "1,Really -2+3 is great\n"
    assert record.with_text("Really, bad") == '1,"Really, bad"\n'


def test_errors_are_attrx_errors():
    with pytest.raises(AttrxError, match="known values are"):
        Transfer("sarcastic")


@pytest.mark.parametrize(
    "device", ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU"))]
)
@pytest.mark.parametrize(("attribute", "value"), [("sentiment", "negative"), ("tense", "future"), ("length", "short")])
def test_torch_and_onnx_agree(attribute, value, device):
    folder = ROOT / f"plugins/attrx_{attribute}/model"
    models = Model(folder), Model(folder, torch_device=device)
    # Rounding moves a sample more easily than it moves the likeliest rewrite.
    for candidates, fewest in (1, 95), (None, 90):
        found = [model.rewrite(POSITIVE, value, Options(candidates)) for model in models]
        assert sum(a[0].edits == b[0].edits for a, b in zip(*found, strict=True)) >= fewest


def test_an_implied_opinion_turns_by_its_verb():
    expected = [f"The manual {verb} all my questions." for verb in ("did not answer", "never answered")]
    assert to("negative")("The manual answered all my questions.") in expected


@pytest.mark.parametrize("candidates", [None, 16])
@pytest.mark.parametrize(
    ("source", "count"), [("The staff is friendly and helpful.", 2), ("The suite was spacious, airy and modern.", 3)]
)
def test_like_words_get_different_opposites(source, count, candidates):
    written = [edit.new for edit in to("negative", candidates=candidates).explain(source).edits]
    assert len(set(written)) == len(written) == count
