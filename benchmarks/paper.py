"""Reproduce Melnyk et al. 2017: both recipes on Yelp and Amazon, and each of the six losses left out in turn.

    python benchmarks/paper.py DATA WORK [--minutes 10] [--jobs 1]

DATA holds yelp/, amazon/ and outputs/ (see docs/results.md). Models go in WORK, and one that is there already is
not trained again. Every row of a corpus is scored by the same judges: those of its default-recipe model.
"""

import argparse
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from attrx import Transfer
from attrx.evaluation.evaluate import ALL, evaluate
from attrx.evaluation.summary import TITLES
from attrx.model.folder import is_model
from attrx.recipe import LOSSES

RECIPES = {"default": [], "paper": ["--recipe", "paper"]}
# From the paper's recipe, where no other price can stand in for the missing loss.
ABLATIONS = {f"without-{loss}": [*RECIPES["paper"], "--without", loss] for loss in LOSSES}
RUNS = {"yelp": RECIPES | ABLATIONS, "amazon": RECIPES}
OPPOSITE = {"negative": "positive", "positive": "negative"}


def train(data: Path, work: Path, minutes: float, jobs: int, run: tuple[str, str]) -> None:
    corpus, name = run
    model = work / corpus / name
    if not is_model(model):
        options = ["--data", str(data / corpus), "--minutes", str(minutes), "--output", str(model), *RUNS[corpus][name]]
        threads = {"OMP_NUM_THREADS": str(max(1, (os.cpu_count() or 1) // jobs))}
        command = [sys.executable, "-m", "attrx", "train", "--attribute", "sentiment", "--resume", *options]
        subprocess.run(command, check=True, env=os.environ | threads, stdout=sys.stderr)
    for source, target in OPPOSITE.items():
        text = (data / corpus / f"test.{source}").read_text(encoding="utf-8")
        outputs = Transfer(target, models=[model]).many(text.splitlines(keepends=True))
        Path(f"{model}.{source}").write_text("".join(result.text for result in outputs), encoding="utf-8")


def report(data: Path, work: Path, corpus: str) -> None:
    outputs = [data / "outputs" / corpus / "CrossAlignment_Shen", *(work / corpus / name for name in RUNS[corpus])]
    references = [path.with_suffix("") for path in sorted((data / corpus).glob("ref*.negative"))]
    evaluation = evaluate(work / corpus / "default", data / corpus / "test", outputs, references, None, None, "utf-8")
    measures = list(evaluation.systems[0].figures[ALL])
    print(
        f"\n| {corpus} | "
        + " | ".join(TITLES[measure] for measure in measures)
        + " |\n"
        + "|---" * (len(measures) + 1)
        + "|"
    )
    for system in evaluation.systems:
        print(
            f"| {Path(system.name).name} | " + " | ".join(f"{f.value:.1f}" for f in system.figures[ALL].values()) + " |"
        )
    print(f"\nThe judge's own accuracy: {evaluation.judge_accuracy:.1f}. {evaluation.signature}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--minutes", type=float, default=10, help="for each of the ten runs")
    parser.add_argument("--jobs", type=int, default=1, help="runs at once, sharing the cores")
    arguments = parser.parse_args()
    runs = [(corpus, name) for corpus in RUNS for name in RUNS[corpus]]
    with ThreadPoolExecutor(arguments.jobs) as pool:
        list(pool.map(partial(train, arguments.data, arguments.work, arguments.minutes, arguments.jobs), runs))
    for corpus in RUNS:
        report(arguments.data, arguments.work, corpus)


if __name__ == "__main__":
    main()
