"""Time attrx beside its peers, in one run.

    python benchmarks/speed.py DATA [--largest 1000000] [--node-modules DIR]

DATA holds yelp/, tatoeba/ and yelp_raw/ (see docs/results.md). The peers need `pip install ctranslate2
transformers`, and `npm install compromise` in the folder above DIR.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from itertools import count, islice
from pathlib import Path
from random import Random
from statistics import median

from attrx import Transfer
from attrx.text.sentences import split_sentences

ATTRX = str(Path(sys.executable).with_name("attrx"))
COMPROMISE = """
const nlp = require("compromise");
for (const line of require("fs").readFileSync(0, "utf8").split("\\n")) {
  const doc = nlp(line);
  doc.sentences().toPastTense();
  console.log(doc.text());
}"""


def read(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()


def distinct(lines: Sequence[str]) -> Iterator[str]:
    """Real lines first; once they run out, the same with one word swapped for a word of another line."""
    random, seen = Random(0), set()
    for index in count():
        words = lines[index % len(lines)].split()
        if index >= len(lines):
            words[random.randrange(len(words))] = random.choice(random.choice(lines).split())
        if (line := " ".join(words)) not in seen:
            seen.add(line)
            yield line


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return median(times)


def megabytes(pid: int) -> float:
    """Of a process and its children, with shared pages counted once. Linux only."""
    try:
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        own = re.findall(r"^Pss:\s+(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.MULTILINE)
    except OSError:  # it has just ended
        return 0.0
    return sum(map(int, own)) / 1024 + sum(megabytes(int(child)) for child in children)


def process(command: Sequence[str], lines: Sequence[str], repeats: int = 1) -> tuple[float, float]:
    """Seconds from start to exit, and peak megabytes with those of its workers."""
    runs = []
    with tempfile.TemporaryFile("w+", encoding="utf-8") as file:
        file.write("".join(f"{line}\n" for line in lines))
        for _ in range(repeats):
            file.seek(0)
            started, peak = time.perf_counter(), 0.0
            with (
                subprocess.Popen(command, stdin=file, stdout=subprocess.DEVNULL) as child,
                ThreadPoolExecutor() as pool,
            ):
                ended = pool.submit(lambda: (child.wait(), time.perf_counter()))
                while not wait([ended], timeout=0.5).done:
                    peak = max(peak, megabytes(child.pid))
            status, finished = ended.result()
            if status:
                raise subprocess.CalledProcessError(status, command)
            runs.append((finished - started, peak))
    return median(run[0] for run in runs), max(run[1] for run in runs)


def t5_rate(lines: Sequence[str]) -> float:
    """T5-small, int8, greedy, every core, each output as long as its input; the model is already loaded."""
    import ctranslate2
    import transformers

    name, cores = "google-t5/t5-small", os.cpu_count() or 1
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    with tempfile.TemporaryDirectory() as folder:
        ctranslate2.converters.TransformersConverter(name).convert(folder, quantization="int8", force=True)
        translator = ctranslate2.Translator(folder, compute_type="int8", inter_threads=cores, intra_threads=1)

    def rewrite() -> None:
        by_length: dict[int, list[list[str]]] = {}
        for ids in tokenizer(list(lines)).input_ids:
            by_length.setdefault(len(ids), []).append(list(tokenizer.convert_ids_to_tokens(ids)))
        options = {"beam_size": 1, "max_batch_size": 64, "asynchronous": True}
        jobs = [
            job
            for length, batch in by_length.items()
            for job in translator.translate_batch(
                batch, min_decoding_length=length - 1, max_decoding_length=length - 1, **options
            )
        ]
        for job in jobs:
            tokenizer.convert_tokens_to_string(job.result().hypotheses[0])

    return len(lines) / seconds(rewrite)


def sentence_count(lines: Sequence[str]) -> int:
    return sum(len(split_sentences(line)) for line in lines)


def measure(value: str, candidates: int | None, lines: Sequence[str], paragraphs: Sequence[str], largest: int) -> str:
    command = [ATTRX, "transfer", "--to", value, *(["--candidates", str(candidates)] if candidates else [])]
    transfer = Transfer(value, candidates=candidates, scores=False)
    transfer(lines[-1])
    many = list(islice(distinct(lines), largest))
    tenth, small = many[: largest // 10], many[:1000]
    large_time, large_memory = process(command, many)
    cells = [
        " ".join(command[2:]),
        f"{process(command, lines[:1], repeats=9)[0]:.3f} s",
        f"{1000 * median(seconds(partial(transfer, line)) for line in lines[1000:1200]):.2f} ms",
        f"{len(small) / process(command, small, repeats=3)[0]:,.0f}",
        f"{len(small) / seconds(lambda: list(transfer.many(small))):,.0f}",
        f"{largest / large_time:,.0f}",
        f"{len(tenth) / seconds(lambda: sum(1 for _ in transfer.many(tenth))):,.0f}",
        f"{sentence_count(paragraphs) / process(command, paragraphs)[0]:,.0f}",
        f"{process(command, tenth)[1]:.0f}, {large_memory:.0f} MB",
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--largest", type=int, default=1_000_000)
    parser.add_argument("--node-modules", type=Path, default=Path("node_modules"))
    arguments = parser.parse_args()
    data, largest = arguments.data, arguments.largest
    reviews, general = read(data / "yelp/train.positive"), read(data / "tatoeba/sentences.txt")
    paragraphs = [line.split("\t")[1] for line in read(data / "yelp_raw/reviews.tsv")[:1000]]
    # Lines that have the value already would flatter attrx, which only classifies them.
    not_past = [line for line in general if not re.search(r"\b(was|were|had|did|didn't|\w+ed)\b", line)]
    not_short = [line for line in general if len(line.split()) > 8]

    print(f"T5-small: {t5_rate(reviews[:3000]):,.0f} reviews/s, {t5_rate(not_past[:3000]):,.0f} general sentences/s")
    os.environ["NODE_PATH"] = str(arguments.node_modules.resolve())
    print(f"compromise: {5000 / process(['node', '-e', COMPROMISE], not_past[:5000])[0]:,.0f} sentences/s")
    print(f"import torch: {process([sys.executable, '-c', 'import torch'], [], repeats=5)[0]:.3f} s")
    print(f"attrx --help: {process([ATTRX, '--help'], [], repeats=9)[0]:.3f} s")
    for size in (250_000, 1_000_000):
        elapsed, memory = process([ATTRX, "transfer", "--to", "negative"], [" ".join(reviews)[:size]])
        print(f"one line of {size:,} characters: {elapsed:.2f} s, {memory:.0f} MB")
    print("\n| | one line | warm call | 1,000 CLI | 1,000 Python | most CLI | a tenth Python | paragraphs | memory |")
    print("|---" * 9 + "|")
    for value, candidates, lines, size in (
        ("negative", None, reviews, largest),
        ("negative", 1, reviews, largest),
        ("past", None, not_past, largest),
        ("short", None, not_short, largest),
    ):
        print(measure(value, candidates, lines, paragraphs, size), flush=True)


if __name__ == "__main__":
    main()
