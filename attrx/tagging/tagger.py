"""Part-of-speech tags from stanza, cached by sentence."""

import gc
import hashlib
import sqlite3
import sys
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import Any

from attrx.errors import AttrxError
from attrx.paths import cache_dir
from attrx.text.words import spelled

BUILT_IN = "built-in"
_ENGLISH = Path(__file__).with_name("english")
_CHUNK = 4000


class Tagger:
    """`name` is BUILT_IN, or the language code of an official stanza model that is already downloaded."""

    def __init__(self, name: str = BUILT_IN) -> None:
        self.name = name

    def tag(
        self, sentences: Sequence[Sequence[str]], advance: Callable[[int], None] = lambda _: None
    ) -> list[list[str]]:
        """The tags of sentences given as keys. The cache holds a hash of each sentence, never its text."""
        keys = [hashlib.blake2b(" ".join(words).encode(), digest_size=12).digest() for words in sentences]
        tags: list[list[str]] = [[] for _ in sentences]
        with closing(self._open_cache()) as cache:
            missing = []
            for index, key in enumerate(keys):
                if row := cache.execute("SELECT tags FROM tags WHERE key = ?", (key,)).fetchone():
                    tags[index] = list(map(sys.intern, row[0].split()))
                else:
                    missing.append(index)
            advance(len(keys) - len(missing))
            missing.sort(key=lambda index: len(sentences[index]))
            for start in range(0, len(missing), _CHUNK):
                chunk = missing[start : start + _CHUNK]
                for index, found in zip(chunk, self._run([sentences[index] for index in chunk]), strict=True):
                    tags[index] = found
                with cache:
                    cache.executemany("REPLACE INTO tags VALUES (?, ?)", ((keys[i], " ".join(tags[i])) for i in chunk))
                advance(len(chunk))
        return tags

    def _open_cache(self) -> sqlite3.Connection:
        version = (_ENGLISH / "tagger.pt").read_bytes() if self.name == BUILT_IN else self.name.encode()
        path = cache_dir() / f"tags-{hashlib.sha256(version).hexdigest()[:12]}.sqlite"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            cache = sqlite3.connect(path, timeout=120)
            cache.execute("CREATE TABLE IF NOT EXISTS tags (key BLOB PRIMARY KEY, tags TEXT) WITHOUT ROWID")
        except (OSError, sqlite3.Error) as error:
            raise AttrxError(f"cannot use the cache {path}: {error}; set ATTRX_HOME to a writable folder") from error
        return cache

    def _run(self, sentences: list[Sequence[str]]) -> list[list[str]]:
        penn = self.name in (BUILT_IN, "en")
        gc.disable()  # stanza makes many small objects, and each collection would walk the whole corpus
        try:
            # Nothing may still refer to the document below, or it outlives the collection of young objects.
            return [
                [word.xpos if penn else word.upos for word in sentence.words]
                for sentence in self._pipeline([spelled(words) for words in sentences]).sentences
            ]
        finally:
            gc.collect(0)
            gc.enable()

    @cached_property
    def _pipeline(self) -> Any:
        import stanza

        options = {
            "processors": "tokenize,pos",
            "tokenize_pretokenized": True,
            "download_method": None,
            "verbose": False,
        }
        if self.name != BUILT_IN:
            try:
                return stanza.Pipeline(self.name, **options)
            except (OSError, ValueError) as error:
                hint = f"python -c \"import stanza; stanza.download('{self.name}')\""
                raise AttrxError(f"stanza has no tagger for {self.name!r} here; get it with: {hint}") from error
        pipeline = stanza.Pipeline(
            "en",
            dir=str(_ENGLISH),
            pos_model_path=str(_ENGLISH / "tagger.pt"),
            pos_pretrain_path=str(_ENGLISH / "vectors.pt"),
            pos_batch_size=500,
            **options,
        )
        pipeline.processors["pos"].trainer.model.float()  # the vectors are stored in half precision
        return pipeline
