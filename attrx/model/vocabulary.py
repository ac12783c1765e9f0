"""How a word becomes numbers, and which words the generator can write. Needs no torch."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from sentencepiece import SentencePieceProcessor

from attrx.plugin import Transform, WordTable

SLOTS = 5  # the whole word; its first, second and last piece; its hint and whether it is a name
HINTS = 64
UNKNOWN = 1  # row of a word that is not in the vocabulary; row 0 is padding
UNWRITABLE = 0  # the generator's class for every word it cannot write


class Vocabulary:
    """Rows of the embedding tables are: padding, the unknown word, `words`, the pieces, the hints.

    Classes of the generator are: UNWRITABLE, the transforms, `writable`.
    """

    def __init__(
        self,
        words: Sequence[str],
        writable: Sequence[str],
        content: Sequence[str],
        markers: Mapping[str, tuple[int, int]],
        pieces: bytes,
        table: WordTable,
    ) -> None:
        """`markers` gives the value that a word marks, and how strongly, in hundredths of a sure marker."""
        self.words, self.writable, self.content = words, writable, frozenset(content)
        self.markers, self.table = markers, table
        self.pieces = SentencePieceProcessor(model_proto=pieces)
        self.rows = dict(zip(words, range(2, len(words) + 2), strict=True))
        self.first_piece = len(words) + 2
        self.first_hint = self.first_piece + len(self.pieces)
        self.size = self.first_hint + 2 * HINTS
        self.transforms = list(table.transforms.values())
        self.first_writable = 1 + len(self.transforms)
        self.class_count = self.first_writable + len(writable)

    def features(self, key: str) -> tuple[int, int, int, int, int]:
        word = key.lower()
        first, *rest = [self.first_piece + piece for piece in self.pieces.encode(word) or [0]]
        hint = self.first_hint + 2 * self.table.hints.get(word, 0) + (key != word)
        return self.rows.get(word, UNKNOWN), first, rest[0] if len(rest) > 1 else 0, rest[-1] if rest else 0, hint

    def can_spell(self, key: str) -> bool:
        """False for a word in a script that training never saw."""
        return key.lower() in self.rows or self.pieces.unk_id() not in self.pieces.encode(key.lower())

    def write(self, word_class: int, replaced: str) -> str:
        if word_class >= self.first_writable:
            return self.writable[word_class - self.first_writable]
        return self.transforms[word_class - 1](replaced)

    def is_transform(self, old: str, new: str) -> bool:
        return any(transform(old) == new for transform in self.transforms)

    def save(self, folder: Path) -> None:
        transforms = {name: {"known": t.known, "rules": t.rules} for name, t in self.table.transforms.items()}
        by_hint: dict[int, list[str]] = {}
        for word, hint in self.table.hints.items():
            by_hint.setdefault(hint, []).append(word)
        fields = {"words": self.words, "writable": self.writable, "content": sorted(self.content)}
        text = json.dumps(
            {**fields, "markers": self.markers, "hints": by_hint, "transforms": transforms}, ensure_ascii=False
        )
        (folder / "vocabulary.json").write_text(text, encoding="utf-8")
        (folder / "pieces.model").write_bytes(self.pieces.serialized_model_proto())

    @classmethod
    def load(cls, folder: Path) -> "Vocabulary":
        stored = json.loads((folder / "vocabulary.json").read_bytes())
        hints: dict[str, int] = {}
        for hint, words in stored["hints"].items():
            hints.update(dict.fromkeys(words, int(hint)))
        transforms: Mapping[str, Transform] = {name: Transform(**t) for name, t in stored["transforms"].items()}
        pieces = (folder / "pieces.model").read_bytes()
        lists = stored["words"], stored["writable"], stored["content"], stored["markers"]
        return cls(*lists, pieces, WordTable(hints, transforms))
