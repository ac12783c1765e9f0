"""What a run trains on: public corpora, the user's files, or a plugin's starter text."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from attrx.corpora.download import fetch
from attrx.corpora.local import read_data
from attrx.plugin import Attribute, Corpus, Row

_WRITTEN, _OWN_TERMS = "Model-written for the plugin", "Those of the plugin"


@dataclass(frozen=True)
class Source:
    name: str
    credit: str
    terms: str
    rows: Sequence[Row]
    exact: bool = False
    repeats: int = 1
    public: bool = False


def _of_corpus(corpus: Corpus, credit: str, rows: Sequence[Row]) -> Source:
    return Source(corpus.name, credit, corpus.terms, rows, corpus.exact, corpus.repeats, public=True)


def public_sources(attribute: Attribute) -> list[Source]:
    files = [fetch(corpus) for corpus in attribute.corpora]
    return [
        _of_corpus(corpus, corpus.credit, list(corpus.read(paths)))
        for corpus, paths in zip(attribute.corpora, files, strict=True)
    ]


def local_sources(specs: Sequence[str], name: str, attribute: Attribute | None, encoding: str) -> list[Source]:
    """A folder with the name of one of the plugin's corpora is taken for a copy of it, and gets its terms."""
    corpora = {corpus.name: corpus for corpus in attribute.corpora} if attribute else {}
    sources = []
    for spec in specs:
        rows = read_data(spec, name, encoding)
        if Path(spec).is_dir() and (corpus := corpora.get(Path(spec).resolve().name)):
            sources.append(_of_corpus(corpus, f"{corpus.credit} (a local copy)", rows))
        else:
            sources.append(Source(Path(spec.split("=")[-1]).name, "Supplied with --data", "Those of its owner", rows))
    return sources


def embedded_rows(attribute: Attribute, part: str) -> list[Row]:
    """The plugin's `starter` or `test` text, if it has any."""
    if not attribute.folder or not (attribute.folder / part).is_dir():
        return []
    return read_data(str(attribute.folder / part), attribute.name, "utf-8")


def plain_source(attribute: Attribute) -> Source | None:
    """The plugin's sentences that have no value."""
    if not attribute.folder or not (path := attribute.folder / "plain.txt").is_file():
        return None
    return Source("plain", _WRITTEN, _OWN_TERMS, read_data(str(path), attribute.name, "utf-8"))


def starter_source(attribute: Attribute) -> Source | None:
    rows = embedded_rows(attribute, "starter")
    return Source("starter", _WRITTEN, _OWN_TERMS, rows, exact=True) if rows else None
