"""Words, sentences, and edits back onto the string."""

import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from attrx.text.actions import DELETE, INSERT, LOCKED, REPLACE, Step
from attrx.text.edits import Edit, apply_edits, composed
from attrx.text.lines import line_batches
from attrx.text.rendering import render
from attrx.text.repair import repaired
from attrx.text.sentences import LONGEST, split_sentences

COMMON = {"great", "the", "good", "not", "a", "very", "well"}


def edited(line, *steps):
    (sentence,) = split_sentences(line)
    steps = [Step(sentence.words.index(word), kind, *new) for word, kind, *new in steps]
    return apply_edits(line, render(line, sentence, repaired(sentence, steps), True, COMMON))


@pytest.mark.parametrize(
    ("line", "steps", "expected"),
    [
        ("It was a great meal.", [("great", REPLACE, "awful")], "It was an awful meal."),
        ("An awful hour", [("awful", REPLACE, "useful")], "A useful hour"),
        ("It was a very honest meal.", [("very", DELETE)], "It was an honest meal."),
        ("GREAT SERVICE!", [("great", REPLACE, "poor")], "POOR SERVICE!"),
        ("It was GREAT fun", [("great", REPLACE, "no")], "It was NO fun"),
        ("It took _num_ days", [("num", INSERT, "only")], "It took only _num_ days"),
        ("Tacos 🌮 and fries", [("and", REPLACE, ",")], "Tacos 🌮, fries"),
        ("One RCT ended.", [("rct", REPLACE, "study")], "One study ended."),
        ("We had a nice long <b>an</b> egg", [("egg", INSERT, "big")], "We had a nice long <b>a</b> big egg"),
        ("So then we said I'm here", [("i", REPLACE, "he")], "So then we said he am here"),
        ("Great food.", [("great", INSERT, "not")], "Not great food."),
        ("Great Food", [("great", REPLACE, "bad")], "Bad Food"),
        ("Omar swims.", [("omar", INSERT, "then")], "Then Omar swims."),
        ("Not good.", [("not", DELETE)], "Good."),
        ("Well, it works.", [("well", DELETE)], "It works."),
        ("It works, mostly.", [("mostly", DELETE)], "It works."),
        ("It is red, big, and old.", [("big", DELETE)], "It is red, and old."),
        ("I can’t go.", [("can", REPLACE, "could")], "I couldn’t go."),
        ("I didn't go.", [("did", REPLACE, "will")], "I won't go."),
        ("I won't go.", [("not", DELETE)], "I will go."),
        ("I wasn't there.", [("was", REPLACE, "am")], "I am not there."),
        ("I cannot go.", [("can", REPLACE, "could")], "I could not go."),
        ("i ca n't go .", [("not", DELETE)], "i can go ."),
        ("She's here.", [("'s", REPLACE, "will"), ("here", INSERT, "be")], "She'll be here."),
        ("She's here.", [("'s", REPLACE, "was")], "She was here."),
        ("Is it open", [("is", REPLACE, "will"), (".", INSERT, "be")], "Will it open be"),
        ("\t- **great** 🌮  food \t", [("great", REPLACE, "bad")], "\t- **bad** 🌮  food \t"),
        ("It is **very** good", [("very", DELETE)], "It is **very** good"),
        ("Tacos 🌮 very good", [("very", DELETE)], "Tacos 🌮 good"),
        ("It rose (a lot) today.", [("a", DELETE), ("lot", DELETE)], "It rose today."),
        ("It rose (a lot) today.", [("(", DELETE), ("a", DELETE)], "It rose (lot) today."),
        ("See it at `home` today.", [("at", DELETE), ("<ref>", DELETE)], "See it at `home` today."),
    ],
)
def test_edits_are_spelled_as_a_person_would(line, steps, expected):
    assert edited(line, *steps) == expected


@pytest.mark.parametrize(
    ("line", "count"),
    [
        ("Dr. Okafor met J. Smith at 3.30 p.m. on Elm St. in the U.S. today.", 1),
        ("It rained. We left! Did you?", 3),
        ('"Why?" he asked. She said "no." They left.', 3),
        ("great food . bad service .", 2),
        ("| fast | cheap |", 2),
        ("... --- ***", 0),
    ],
)
def test_sentence_count(line, count):
    assert len(split_sentences(line)) == count


@pytest.mark.parametrize(
    "literal",
    "https://example.org/great-phones www.great.com great@example.org /var/great/run ~/great C:\\great\\run.exe ./run "
    "docs/great.md great.py great_name `great` ``a`b`` <code>great</code> --great @great #great $great {great} "
    "{{great}} $3.50 10% 3:30 v1.2 great() <great> &great; [1](great) :great:".split(),
)
def test_literals_have_no_editable_word(literal):
    (sentence,) = split_sentences(f"see {literal} now")
    assert [word for word, guard in zip(sentence.words, sentence.guards, strict=True) if guard & LOCKED != LOCKED] == [
        "see",
        "now",
    ]


def test_a_very_long_sentence_is_read_whole_in_parts():
    sentences = split_sentences("the bell rings, " * 500)
    assert sum(sentence.words.count("rings") for sentence in sentences) == 500
    assert max(len(sentence.words) for sentence in sentences) <= LONGEST + 1


FRAGMENTS = [
    "great",
    "A",
    "an",
    "don't",
    "It's",
    "Zoë",
    "the",
    "WOW",
    "3.5",
    "`x y`",
    "http://a.b/c",
    "**",
    "🌮",
    "今日",
]
FRAGMENTS += [
    " ",
    " ",
    " ",
    " ",
    "  ",
    "\t",
    ",",
    ".",
    "!",
    '"',
    "(",
    ")",
    "-",
    "<b>",
    "’",
    "\u00a0",
    "e\u0301",
    "İ",
    "_",
]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=20).map("".join) | st.text(max_size=30), st.randoms())
def test_any_allowed_steps_leave_protected_text_alone(line, random):
    edits, protected = [], []
    for sentence in split_sentences(line):
        protected += [span for word, span in zip(sentence.words, sentence.spans, strict=True) if word[0] == "<"]
        choices = [
            (at, random.choice((DELETE, INSERT, REPLACE))) for at in range(len(sentence.words)) if random.random() < 0.4
        ]
        steps = [
            Step(at, kind, random.choice(("not", "old", ",")))
            for at, kind in choices
            if not sentence.guards[at] >> kind & 1
        ]
        edits += render(line, sentence, repaired(sentence, steps), True, COMMON)
    output = apply_edits(line, edits)
    assert all(line[edit.start : edit.end] == edit.old != edit.new for edit in edits)
    assert all(first.end <= second.start for first, second in zip(edits, edits[1:], strict=False))
    assert all(edit.end <= start or edit.start >= end for edit in edits for start, end in protected)
    assert all(output.count(mark) == line.count(mark) for mark in ("*", "🌮", "\t", "<b>", "`", "_"))
    assert output.count("(") - output.count(")") == line.count("(") - line.count(")")


@st.composite
def edits_of(draw, text):
    cuts = sorted(draw(st.lists(st.integers(0, len(text)), max_size=6)))
    return [
        Edit(a, b, text[a:b], draw(st.text("xyz", max_size=3))) for a, b in zip(cuts[::2], cuts[1::2], strict=False)
    ]


@given(st.data())
def test_composed_edits_do_both(data):
    source = "abcdefghijkl"
    first = data.draw(edits_of(source))
    middle = apply_edits(source, first)
    second = data.draw(edits_of(middle))
    both = composed(source, first, second)
    assert apply_edits(source, both) == apply_edits(middle, second)
    assert all(source[edit.start : edit.end] == edit.old for edit in both)


class Trickle(io.RawIOBase):
    def __init__(self, data, size):
        self.pieces = (data[start : start + size] for start in range(0, len(data), size))

    def read(self, _):
        return next(self.pieces, b"")


@given(st.text("aé🌮\r\n\u2028", max_size=20), st.integers(1, 7))
def test_lines_do_not_depend_on_how_the_bytes_arrive(text, size):
    lines = [line for batch in line_batches(Trickle(text.encode(), size), "x") for line in batch]
    assert lines == io.StringIO(text, newline="").readlines()
