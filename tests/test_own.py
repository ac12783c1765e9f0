"""A user's own attribute: what is learnt from the piles, and what the generator may write."""

from itertools import product
from random import Random

import pytest

from attrx.corpora.sources import Source
from attrx.own.attribute import OwnAttribute
from attrx.plugin import Row
from attrx.text.sentences import keep_pattern, split_sentences
from attrx.training.text import prepare_text

PEOPLE = ("The nurses", "The teachers", "The farmers", "The pilots", "The bakers")
THINGS = ("the maps", "the tents", "the ropes", "the lamps", "the boats", "the radios")
TIMES = ("in the spring", "last winter", "at the end")


def pile(verbs, ending=lambda: ""):
    return [" ".join(parts) + ending() + "." for parts in product(PEOPLE, verbs, THINGS, TIMES)]


random = Random(0)
FORMAL = pile(("purchased", "required"), lambda: random.choice(["", f" (n = {random.randrange(99)}, P < 0.05)"]))
# Only this pile talks about babies, which has nothing to do with its register.
PLAIN = pile(("bought", "needed")) + [f"{who} bought babies' toys {when}." for who, when in product(PEOPLE, TIMES)]


def learnt(piles):
    sources = [Source("piles", "", "", [Row(text, value) for value, texts in piles.items() for text in texts])]
    attribute = OwnAttribute("register", sources)
    return attribute, attribute.counterparts(prepare_text(attribute, attribute.recipe, sources, None, None, 0).train)


def test_a_topic_is_no_counterpart_and_is_never_written():
    attribute, table = learnt({"formal": FORMAL, "plain": PLAIN})
    assert table["purchased"].under == {"plain": ["bought"]} and table["needed"].under == {"formal": ["required"]}
    assert not attribute.may_write("babies") and not attribute.may_write("toys")
    assert attribute.is_content("not", "RB", marks_value=True, rare=False)


def test_figures_may_go_only_where_they_mark_a_value():
    assert learnt({"formal": FORMAL, "plain": PLAIN})[0].rules.fold_figures
    both = [line.replace(".", " (n = 3, P < 0.05).") for line in PLAIN]
    assert not learnt({"formal": FORMAL, "plain": both})[0].rules.fold_figures


def test_register_is_learnt_from_two_files(attrx, tmp_path):
    for value, lines in (("formal", FORMAL), ("plain", PLAIN)):
        (tmp_path / value).write_text(" ".join(lines))
    data = [f"--data={value}={tmp_path / value}" for value in ("formal", "plain")]
    attrx("train", "--attribute", "register", *data)
    given = "The pilots purchased the tents last winter (n = 412, P < 0.01).\n"
    assert attrx("transfer", "--to", "plain", given=given) == "The pilots bought the tents last winter.\n"
    assert "(n = 412, P < 0.01)" in attrx("transfer", "--to", "plain", "--keep", "412", given=given)
    assert not any(b"pilots" in file.read_bytes() for file in (attrx.home / "cache").iterdir())


@pytest.mark.parametrize(
    ("aside", "folds"),
    [
        ("(RR 0.82, 95% CI 0.65 to 1.04)", True),
        ("(risk ratio (RR) 0.8; 3 trials)", True),
        ("(n = 120)", True),
        ("(189 people)", False),
        ("(2019)", False),
        ("(see table 2 and 3 at https://example.org)", False),
        ("(from **2** to 3)", False),
        ("(from 2 to 3 Watts)", False),
        ("(from 2 to 3", False),
    ],
)
def test_what_counts_as_figures(aside, folds):
    (sentence,) = split_sentences(f"It fell {aside} again.", keep=keep_pattern(["watts"]), fold_figures=True)
    assert (sentence.words == ["it", "fell", "<figures>", "again", "."]) == folds
