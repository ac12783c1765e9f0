"""The public corpora of reviews, and how to read each."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrx.plugin import Corpus, Download, Row, Split

STARS = {"1": "negative", "2": "negative", "3": None, "4": "positive", "5": "positive"}

_GITHUB = "https://raw.githubusercontent.com"
_LI = f"{_GITHUB}/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data"
_LUO = f"{_GITHUB}/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/references/yelp"
_YELP_TERMS = "Yelp's dataset terms: academic use only"
_LI_CHECKSUMS = {
    "yelp": {
        "sentiment.dev.0": "085ac5d10594f7a433c00c13a8cb10940a43b4a0d777d2d99b265a639fdfcfec",
        "sentiment.dev.1": "b9c49b3b9b761cdd3daa3ca554aaaf97d3f3a46b264894f483704a8d6c143f07",
        "sentiment.test.0": "29f23d6fe163a85ffe0aad31d54435bb8a65c3837767bebcd718f2c47d201cc4",
        "sentiment.test.1": "e42be2064b93be77b223e67d1ae3d297bbc6a38195017f3f195c1e3b58f72077",
        "reference.0": "a0a162722a4dcbc2d38fd9770f37d39f383777e0c545a6df5cd7ac58247d7a77",
        "reference.1": "5cc4011b1e7fdd72a3c56786a02ab2e50caf08ffd3bbd70bde854322e809f734",
    },
    "amazon": {
        "sentiment.dev.0": "e0c1a1e932b9b15dd0ea0359aa7ab5a030c3ec670c5655235bbb8332e9b28b70",
        "sentiment.dev.1": "749cf819514cba63d5fedf1efc535a7c79d5292c0285803c7c2f323fe08cbc20",
        "sentiment.test.0": "3158a8f7bd203b4afb734fe53f38240655fe0af1be4e737509a9c2255dd45989",
        "sentiment.test.1": "16939420fd312b8b0d9ba818a0fadbeb6d37b9b620fe80806020ac48ec817466",
        "reference.0": "adff4326eebfcbebbb2076991f417214b57896011366c5d2132112a7b90035fc",
        "reference.1": "07ce244c105853e871eecfb64b58470dd76af282599042a1d6e3ab537629412c",
    },
}
_LUO_CHECKSUMS = {
    "reference1.0": "027eebd99881c962fcfc307cef700d7a4dad660bbbe56798b1b5b50848695318",
    "reference1.1": "fcfddaca014fd1ca15f168519abca1ec8446ac32b09fb4e03c13cabecf9e7b5c",
    "reference2.0": "cd7ea125ed01cb14215e4001351a6bc7435ea6ca49d2962d8fcced535ebee523",
    "reference2.1": "eae00138a54354e190459ede15d327b7de469a5e98fb459eddda66c06fcf35f4",
    "reference3.0": "48fcde5e4c31b0d5557ce23a916788f3ab63158c6dc2127d1699af69e1e882fb",
    "reference3.1": "df2bd05e05e133b324b3cdff32a9af5d49130ec1a3177eaa05a2afa7fac57a62",
}


def _li_files(corpus: str) -> list[Download]:
    checksums = {"sentiment.train.0": None, "sentiment.train.1": None, **_LI_CHECKSUMS[corpus]}
    return [Download(f"{_LI}/{corpus}/{name}", checksum) for name, checksum in checksums.items()]


def _read_li(paths: Sequence[Path]) -> Iterator[Row]:
    for path in paths:
        split: Split = "train" if ".train." in path.name else "dev" if ".dev." in path.name else "test"
        label = "negative" if path.suffix == ".0" else "positive"
        for line in path.read_text(encoding="utf-8", errors="replace").splitlines():
            yield from (Row(text, label, split) for text in line.split("\t"))


def _members(path: Path, pattern: str) -> Iterator[str]:
    with zipfile.ZipFile(path) as archive:
        for name in sorted(archive.namelist()):
            if re.fullmatch(pattern, name):
                yield archive.read(name).decode()


def _read_sst(paths: Sequence[Path]) -> Iterator[Row]:
    for text in _members(paths[0], r"trees/\w+\.txt"):
        for tree in text.splitlines():
            sentence = " ".join(re.findall(r"\(\d ([^()]+)\)", tree)).replace("-LRB-", "(").replace("-RRB-", ")")
            yield Row(sentence, str(int(tree[1]) + 1))


def _read_dynasent(paths: Sequence[Path]) -> Iterator[Row]:
    for text in _members(paths[0], r"(dynasent-v1\.1/)?dynasent-v1\.1-round0.*\.jsonl"):
        records = (json.loads(line) for line in text.split("\n") if line)
        yield from (Row(r["sentence"], r["gold_label"]) for r in records if r["gold_label"] in ("negative", "positive"))


def _read_reviews(paths: Sequence[Path]) -> Iterator[Row]:
    for text in _members(paths[0], r"yelp\.csv"):
        yield from (Row(review["text"], review["stars"]) for review in csv.DictReader(io.StringIO(text)))


def _read_written(_: Sequence[Path]) -> Iterator[Row]:
    for path in sorted(Path(__file__).with_name("written").glob("*.txt")):
        yield from (Row(line, path.stem) for line in path.read_text(encoding="utf-8").splitlines())


CORPORA = (
    Corpus(
        "yelp",
        "Yelp review sentences: Shen et al. 2017, with the splits of Li et al. 2018",
        _YELP_TERMS,
        [*_li_files("yelp"), *(Download(f"{_LUO}/{name}", checksum) for name, checksum in _LUO_CHECKSUMS.items())],
        _read_li,
    ),
    Corpus(
        "amazon",
        "Amazon review sentences: Li et al. 2018, from He and McAuley 2016",
        "CC BY-SA 4.0; the subset of Liu and Chen 2022 is for research only",
        _li_files("amazon"),
        _read_li,
    ),
    Corpus(
        "sst",
        "Stanford Sentiment Treebank: Socher et al. 2013, on text of Pang and Lee 2005",
        "None stated",
        [Download("https://nlp.stanford.edu/sentiment/trainDevTestTrees_PTB.zip")],
        _read_sst,
        exact=True,
        repeats=2,
    ),
    Corpus(
        "dynasent",
        "DynaSent 1.1: Potts et al. 2021",
        "CC BY 4.0",
        [Download(f"{_GITHUB}/cgpotts/dynasent/707b6208978bfe7ff251a0c3263c9f0552c27b48/dynasent-v1.1.zip")],
        _read_dynasent,
        exact=True,
        repeats=2,
    ),
    Corpus(
        "yelp_raw",
        "10,000 whole reviews from Yelp's 2013 Kaggle contest",
        _YELP_TERMS,
        [
            Download(
                f"{_GITHUB}/RWooters/Textclassifier/5aa7c2f5237f245feaae5f45f70991b3a53e17f8/yelp.csv.zip",
                "fc0093d9cdf96e35e1a1b7c3f76297c22959245068c7627ea56bc0891dbd4499",
            )
        ],
        _read_reviews,
    ),
    Corpus(
        "written",
        "Model-written for the plugin: films, books, gadgets, hotels, household goods and daily life",
        "Those of the plugin",
        [],
        _read_written,
        exact=True,
        repeats=4,
    ),
)
