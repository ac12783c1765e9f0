"""What training makes of an attribute's counterparts: transforms, hints, examples and corruptions."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from attrx.plugin import Counterparts, Transform, WordTable

RANKS = 3  # counterparts of a word that the generator chooses among


def sure_values(table: Mapping[str, Counterparts]) -> dict[str, str]:
    return {word: entry.value for word, entry in table.items() if entry.value}


def words_of(table: Mapping[str, Counterparts]) -> list[str]:
    written = (other for entry in table.values() for others in entry.under.values() for other in others[:RANKS])
    return list(dict.fromkeys([*table, *written]))


def with_counterparts(own: WordTable, table: Mapping[str, Counterparts], values: Sequence[str]) -> WordTable:
    """The "best negative counterpart" is written as "the past form" is, so a rare word needs no examples of its own."""
    transforms = dict(own.transforms)
    for value in values:
        choices = {word: found for word, entry in table.items() if (found := entry.under.get(value))}
        for rank in range(1, RANKS + 1) if choices else ():
            transforms[f"{value} {rank}"] = Transform({word: found[:rank][-1] for word, found in choices.items()})
    hints = own.hints or {word: 1 + values.index(value) for word, value in sure_values(table).items()}
    return WordTable(hints, transforms)


def origins(table: Mapping[str, Counterparts]) -> dict[tuple[str, str], list[str]]:
    """For a value and one of its words, the words that have it as a counterpart."""
    found = defaultdict(list)
    for word, entry in table.items():
        for value, others in entry.under.items():
            for other in others[:RANKS]:
                found[value, other].append(word)
    return dict(found)
