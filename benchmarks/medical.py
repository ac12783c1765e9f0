"""Score the model of docs/training.md on held-out expert sentences.

    python benchmarks/medical.py FOLDER [MODEL]

FOLDER holds train.expert, train.plain, test.expert and test.plain. The judge is a classifier of character n-grams
that shares no code with attrx.
"""

import sys
from pathlib import Path
from random import Random

import sacrebleu
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from attrx import Transfer
from attrx.text.sentences import split_sentences


def sentences(path: Path) -> list[str]:
    text = path.read_text(encoding="utf-8")
    return [text[s.spans[0][0] : s.spans[-1][1]] for s in split_sentences(text) if s.size > 3]


def main(folder: Path, models: list[str]) -> None:
    expert, plain = (sentences(folder / f"train.{value}") for value in ("expert", "plain"))
    judge = make_pipeline(
        TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), min_df=3, sublinear_tf=True),
        LogisticRegression(class_weight="balanced"),
    ).fit(expert + plain, [False] * len(expert) + [True] * len(plain))
    sources = sentences(folder / "test.expert")
    print(f"{len(sources)} expert sentences: {100 * judge.predict(sources).mean():.1f}% read as plain unchanged")
    print(f"real plain sentences: {100 * judge.predict(sentences(folder / 'test.plain')).mean():.1f}% read as plain")
    for candidates in (16, None):
        outputs = [result.text for result in Transfer("plain", models=models, candidates=candidates).many(sources)]
        share, bleu = 100 * judge.predict(outputs).mean(), sacrebleu.corpus_bleu(outputs, [sources]).score
        print(f"candidates {candidates or 'default'}: {share:.1f}% read as plain, self-BLEU {bleu:.1f}")
    for source, output in Random(0).sample(list(zip(sources, outputs, strict=True)), 20):
        print(f"\n{source}\n{output}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
