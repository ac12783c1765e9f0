"""Ordinary English sentences under free licences, for any plugin that sorts its text itself."""

import bz2
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrx.plugin import Corpus, Download, Row

_GITHUB = "https://raw.githubusercontent.com"
_TATOEBA_SHARE = 8  # one sentence in this many; the whole export is far more than training has time for


def _read_tatoeba(paths: Sequence[Path]) -> Iterator[Row]:
    with bz2.open(paths[0], "rt", encoding="utf-8") as file:
        yield from (
            Row(line.rstrip("\n").split("\t")[-1]) for index, line in enumerate(file) if not index % _TATOEBA_SHARE
        )


def _read_lines(paths: Sequence[Path]) -> Iterator[Row]:
    return (Row(line) for path in paths for line in path.read_text(encoding="utf-8").splitlines())


def _read_treebank(paths: Sequence[Path]) -> Iterator[Row]:
    train, dev, test = (re.findall("^# text = (.*)", path.read_text(encoding="utf-8"), re.MULTILINE) for path in paths)
    yield from (Row(text) for text in train)
    yield from (Row(text, split="dev") for text in dev)
    yield from (Row(text, split="test") for text in test)


ENGLISH_CORPORA = (
    Corpus(
        "tatoeba",
        "English sentences by the contributors to tatoeba.org",
        "CC BY 2.0 FR",
        [Download("https://downloads.tatoeba.org/exports/per_language/eng/eng_sentences.tsv.bz2")],
        _read_tatoeba,
    ),
    Corpus(
        "commonvoice",
        "Prompts by the contributors to Mozilla Common Voice: Ardila et al. 2020",
        "CC0 1.0",
        [
            Download(
                f"{_GITHUB}/common-voice/common-voice/e125bd5d90767fca0ff8957d1aac4769d997166d/server/data/en/sentence-collector.txt"
            )
        ],
        _read_lines,
    ),
    Corpus(
        "ud_ewt",
        "The text of the UD English Web Treebank: Silveira et al. 2014 and the UD contributors",
        "CC BY-SA 4.0 (stated for its annotations)",
        [
            Download(f"{_GITHUB}/UniversalDependencies/UD_English-EWT/master/en_ewt-ud-{split}.conllu")
            for split in ("train", "dev", "test")
        ],
        _read_treebank,
    ),
)
