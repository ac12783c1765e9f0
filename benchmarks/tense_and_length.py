"""The figures of the tense and length models.

python benchmarks/tense_and_length.py DATA

DATA holds styleptb/, compression/ and ud_ewt/ (see docs/results.md).
"""

import re
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

from attrx import Transfer
from attrx.text.sentences import lower_keys, split_sentences

TENSES = ("past", "present", "future")


def table(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]


def exact_match(rows: Sequence[Sequence[str]]) -> str:
    """Rows are a tense, a source and right answers with | between. Case and contractions do not count."""
    transfers = {tense: Transfer(tense) for tense in TENSES}
    right = [
        lower_keys(transfers[tense](source), True) in [lower_keys(answer, True) for answer in answers.split("|")]
        for tense, source, answers in rows
    ]
    return f"{100 * mean(right):.1f}% of {len(rows)}"


def token_f1(output: str, reference: str) -> float:
    ours, theirs = (Counter(re.findall(r"\w+|[^\w\s]", text.lower())) for text in (output, reference))
    return 200 * (ours & theirs).total() / (ours.total() + theirs.total())


def main(data: Path) -> None:
    for name in ("tense_dev", "tense_long"):
        print(f"{name}:", exact_match(table(Path(__file__).parent / f"cases/{name}.tsv")))
    print(
        "StylePTB:",
        exact_match([[tense, *row] for tense in TENSES for row in table(data / f"styleptb/to_{tense}.tsv")]),
    )

    short = Transfer("short")
    for name in ("broadcast", "google"):
        rows = table(data / f"compression/{name}.tsv")
        print(f"{name}: token F1 {mean(token_f1(short(source), reference) for source, reference in rows):.1f}")

    # The treebank's dev and test text is removed from all training text.
    held_out = "".join(
        (data / f"ud_ewt/en_ewt-ud-{split}.conllu").read_text(encoding="utf-8") for split in ("test", "dev")
    )
    sentences = list(dict.fromkeys(re.findall(r"^# text = ([A-Z].*[.?!])$", held_out, re.MULTILINE)))
    sentences = [line for line in sentences if 3 <= len(line.split()) <= 8 and len(split_sentences(line)) == 1][:500]
    results = list(Transfer("long").many(sentences))
    grown = mean(len(result.text.split()) >= len(result.source.split()) + 2 for result in results)
    phrases = Counter(
        phrase for result in results for phrase in {edit.new.strip(" ,").lower() for edit in result.edits}
    )
    print(
        f"long: {100 * grown:.1f}% of {len(results)} grow by two words; commonest additions: {phrases.most_common(3)}"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
