"""The words of each sentence of each row, cached for public corpora. A user's own text is never copied to the cache."""

import contextlib
import hashlib
import json
import sys
from collections.abc import Sequence
from pathlib import Path

import attrx.text
from attrx.errors import AttrxError
from attrx.files import replacing
from attrx.paths import cache_dir
from attrx.text.sentences import split_sentences


def tokenised(texts: Sequence[str], english: bool, cached: bool) -> list[list[list[str]]]:
    if not cached:
        return [[list(map(sys.intern, s.words)) for s in split_sentences(text, english)] for text in texts]
    digest = hashlib.sha256(json.dumps([english, texts]).encode())
    for module in sorted(Path(attrx.text.__file__).parent.glob("*.py")):  # other code may split otherwise
        digest.update(module.read_bytes())
    path = cache_dir() / f"words-{digest.hexdigest()[:16]}.json"
    with contextlib.suppress(OSError, ValueError):
        return [[list(map(sys.intern, words.split(" "))) for words in row] for row in json.loads(path.read_bytes())]
    rows = tokenised(texts, english, cached=False)
    with contextlib.suppress(OSError, AttrxError):  # without a cache, the next run is only slower
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as partial:
            partial.write_text(json.dumps([list(map(" ".join, row)) for row in rows]))
    return rows
