"""Score sentiment rewrites with two pretrained models that take no part in attrx's training or inference.

    python benchmarks/sentiment.py DATA [--published]

DATA holds yelp/, amazon/, tatoeba/ and outputs/ (see docs/results.md). Needs the train extra and transformers.
A rewrite succeeds if DistilBERT reads it as the target, it shares half its words with the source, and GPT-2's loss
a token is at most 0.75 nats above the source's.
"""

import argparse
import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np
import sacrebleu
import torch
import transformers

from attrx import Transfer
from attrx.registry import embedded_test_set

VALUES = ("negative", "positive")
MARGIN = 0.75
CLITIC = r"n't|'(?:s|m|d|re|ve|ll)\b"


def tokens(line: str) -> list[str]:
    spaced = re.sub(rf"\s*({CLITIC})", r" \1", line.lower().replace("’", "'"))
    return re.findall(rf"{CLITIC}|\w+|[^\w\s]+", spaced)


def as_prose(line: str) -> str:
    """The judges were trained on ordinary text, and systems differ in case and spacing."""
    text = re.sub(rf" (?={CLITIC}|[.,!?;:)])", "", " ".join(tokens(line))).replace("_num_", "5")
    text = re.sub(r"\bi\b", "I", text) or "."
    return text[0].upper() + text[1:]


class Judges:
    def __init__(self) -> None:
        self.reader = transformers.pipeline(
            "text-classification", "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
        )
        self.tokenizer = transformers.AutoTokenizer.from_pretrained("openai-community/gpt2")
        self.gpt2 = transformers.AutoModelForCausalLM.from_pretrained("openai-community/gpt2")
        self.losses: dict[str, float] = {}

    def sentiments(self, lines: Sequence[str]) -> np.ndarray:
        texts = sorted(set(map(as_prose, lines)), key=len)
        labels = dict(zip(texts, self.reader(texts, batch_size=64, truncation=True), strict=True))
        return np.array([labels[as_prose(line)]["label"].lower() for line in lines])

    @torch.inference_mode()
    def loss_a_token(self, lines: Sequence[str]) -> np.ndarray:
        by_length: dict[int, dict[str, list[int]]] = {}
        for text in set(map(as_prose, lines)) - self.losses.keys():
            ids = self.tokenizer(self.tokenizer.bos_token + text).input_ids
            by_length.setdefault(len(ids), {})[text] = ids
        for group in by_length.values():
            batch = torch.tensor(list(group.values()))
            losses = torch.nn.functional.cross_entropy(
                self.gpt2(batch[:, :-1]).logits.flatten(0, 1), batch[:, 1:].flatten(), reduction="none"
            )
            self.losses |= dict(zip(group, losses.view(len(batch), -1).mean(1).tolist(), strict=True))
        return np.array([self.losses[as_prose(line)] for line in lines])


def overlaps(source: str, output: str) -> bool:
    matcher = SequenceMatcher(None, old := tokens(source), new := tokens(output), autojunk=False)
    return sum(block.size for block in matcher.get_matching_blocks()) >= max(len(old), len(new)) / 2


def bleu(outputs: Sequence[str], references: Sequence[Sequence[str]]) -> float:
    ours, *theirs = ([" ".join(tokens(line)) for line in lines] for lines in (outputs, *references))
    return sacrebleu.corpus_bleu(ours, theirs, tokenize="none", force=True).score


def read(pattern: str) -> list[list[str]]:
    return [Path(pattern.format(value)).read_text(encoding="utf-8").removesuffix("\n").split("\n") for value in VALUES]


def report(judges: Judges, sides: list[list[str]], references: list[list[str]], published: Sequence[Path]) -> None:
    sources = sides[0] + sides[1]
    targets = np.repeat(VALUES[::-1], [len(side) for side in sides])
    systems = {path.stem: sum(read(f"{path.with_suffix('')}.{{}}"), []) for path in published}
    for candidates in (1, None, 16):
        results = (Transfer(to, candidates=candidates).many(side) for side, to in zip(sides, VALUES[::-1], strict=True))
        systems[f"attrx, candidates {candidates or 'default'}"] = [result.text for side in results for result in side]
    print("| | success | flipped | fluent | self-BLEU | reference BLEU |\n" + "|---" * 6 + "|")
    for name, outputs in systems.items():
        flipped = judges.sentiments(outputs) == targets
        fluent = judges.loss_a_token(outputs) <= judges.loss_a_token(sources) + MARGIN
        success = flipped & fluent & np.array(list(map(overlaps, sources, outputs)))
        figures = [100 * success.mean(), 100 * flipped.mean(), 100 * fluent.mean(), bleu(outputs, [sources])]
        figures += [bleu(outputs, references)] if references else []
        print(f"| {name} | " + " | ".join(f"{figure:.1f}" for figure in figures) + " |", flush=True)


def changed(lines: Sequence[str]) -> float:
    """Percent, over both targets."""
    return 100 * float(np.mean([bool(result.edits) for to in VALUES for result in Transfer(to).many(lines)]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--published", action="store_true", help="also score the outputs of published systems")
    arguments = parser.parse_args()
    judges = Judges()
    for corpus in ("yelp", "amazon"):
        folder = arguments.data / corpus
        references = [sum(read(f"{path.with_suffix('')}.{{}}"), []) for path in sorted(folder.glob("ref*.negative"))]
        published = sorted((arguments.data / "outputs" / corpus).glob("*.negative")) if arguments.published else []
        print(f"\n{corpus}\n")
        report(judges, read(f"{folder}/test.{{}}"), references, published)
    print("\nfilms, books, gadgets and hotels (model-written)\n")
    report(judges, read(f"{embedded_test_set('sentiment')}/{{}}.txt"), [], [])
    print("\nlines changed that are no reviews\n")
    for path, stride in (
        (Path(__file__).with_name("cases") / "plain.txt", 1),
        (arguments.data / "tatoeba/sentences.txt", 240),
    ):
        print(f"{path}: {changed(path.read_text(encoding='utf-8').splitlines()[::stride]):.1f}%")


if __name__ == "__main__":
    main()
