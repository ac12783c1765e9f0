"""Time and memory of all that `attrx train` does before its first step, on a corpus and on one ten times as large.

    python benchmarks/preparation.py DATA [--lines 100000]

DATA holds yelp/ (see docs/results.md). Each size runs in a process of its own, with an empty cache and again.
"""

import argparse
import os
import sys
import tempfile
from itertools import islice
from pathlib import Path

from speed import distinct, process, read

PREPARE = """
import sys, torch
from attrx.corpora.sources import local_sources
from attrx.training.assembly import assemble
from attrx.training.text import prepare_text
from attrx_sentiment import Sentiment
attribute = Sentiment()
text = prepare_text(attribute, attribute.recipe, local_sources(sys.argv[1:], "", attribute, "utf-8"), None, None, 0)
assemble(attribute, attribute.recipe, text, None, None, 0, torch.device("cpu"))
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--lines", type=int, default=100_000)
    arguments = parser.parse_args()
    for size in (arguments.lines, 10 * arguments.lines):
        with tempfile.TemporaryDirectory() as home:
            os.environ["ATTRX_HOME"] = home
            corpus = Path(home, "yelp")
            corpus.mkdir()
            for value in ("negative", "positive"):
                lines = islice(distinct(read(arguments.data / f"yelp/train.{value}")), size // 2)
                (corpus / f"train.{value}").write_text("\n".join(lines), encoding="utf-8")
            for cache in ("empty", "filled"):
                elapsed, memory = process([sys.executable, "-c", PREPARE, str(corpus)], [])
                print(f"{size:,} lines, cache {cache}: {elapsed:.0f} s, {memory:.0f} MB", flush=True)


if __name__ == "__main__":
    main()
