"""What a run trains on: public corpora, the user's files, or a plugin's starter text."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from attrx.corpora.download import fetch
from attrx.corpora.local import read_data
from attrx.errors import AttrxError
from attrx.plugin import Attribute, Prices, Recipe, Row, Rules

_MOST_VALUES = 32
# An attribute such as register is spread thinly over a sentence. It takes more edits than sentiment, and a high price
# on the classifier alone is met with one stock word.
_OWN_PRICES = Prices(
    class_td=4, rejected=3, back_rec=0.03, edit=0.1, shortening=0.1, fluency=0.4, unlike=8, leftover=2, likelihood=0.05
)
_OWN_RECIPE = Recipe(prices=_OWN_PRICES, most_edits=8)


@dataclass(frozen=True)
class Source:
    name: str
    credit: str
    terms: str
    rows: Sequence[Row]
    exact: bool = False


def public_sources(attribute: Attribute) -> list[Source]:
    files = [fetch(corpus) for corpus in attribute.corpora]
    return [
        Source(corpus.name, corpus.credit, corpus.terms, list(corpus.read(paths)), corpus.exact)
        for corpus, paths in zip(attribute.corpora, files, strict=True)
    ]


def local_sources(specs: Sequence[str], name: str, attribute: Attribute | None, encoding: str) -> list[Source]:
    """A folder with the name of one of the plugin's corpora is taken for a copy of it, and gets its terms."""
    corpora = {corpus.name: corpus for corpus in attribute.corpora} if attribute else {}
    sources = []
    for spec in specs:
        rows = read_data(spec, name, encoding)
        if Path(spec).is_dir() and (corpus := corpora.get(Path(spec).resolve().name)):
            sources.append(Source(corpus.name, f"{corpus.credit} (a local copy)", corpus.terms, rows, corpus.exact))
        else:
            sources.append(Source(Path(spec.split("=")[-1]).name, "Supplied with --data", "Those of its owner", rows))
    return sources


def embedded_rows(attribute: Attribute, part: str) -> list[Row]:
    """The plugin's `starter` or `test` text, if it has any."""
    if not attribute.folder or not (attribute.folder / part).is_dir():
        return []
    return read_data(str(attribute.folder / part), attribute.name, "utf-8")


def starter_source(attribute: Attribute) -> Source | None:
    rows = embedded_rows(attribute, "starter")
    return Source("starter", "Model-written for the plugin", "Those of the plugin", rows, exact=True) if rows else None


def attribute_of(name: str, sources: Sequence[Source]) -> Attribute:
    """An attribute with no plugin: its values are the labels in the data."""
    labels = {row.label for source in sources for row in source.rows}
    if None in labels:
        raise AttrxError("a file has no labels; write --data VALUE=FILE")
    attribute = Attribute()
    attribute.recipe, attribute.rules = _OWN_RECIPE, Rules(settled=0.8, accepted=0.8)
    attribute.name, attribute.values = name, tuple(sorted({label.lower() for label in labels if label}))
    if not 2 <= len(attribute.values) <= _MOST_VALUES:
        found = ", ".join(attribute.values[:4])[:100]
        raise AttrxError(
            f"an attribute needs 2 to {_MOST_VALUES} values; the data has {len(attribute.values)} ({found})"
        )
    return attribute
