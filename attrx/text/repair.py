"""Keep a generator's steps from breaking what holds a sentence together: brackets, quotes, commas, pinned words."""

from itertools import groupby

from attrx.text.actions import DELETE, INSERT, PINNED, Step
from attrx.text.sentences import Located
from attrx.text.words import is_word


def repaired(sentence: Located, steps: list[Step]) -> list[Step]:
    words = sentence.words
    steps = [step for step in steps if step.kind == DELETE or _is_useful(words, step)]
    deleted = {step.position for step in steps if step.kind == DELETE}
    if not deleted:
        return steps
    for _, run in groupby(enumerate(sorted(deleted)), lambda item: item[1] - item[0]):
        phrase = [position for _, position in run]
        if any(sentence.guards[position] & PINNED for position in phrase):
            deleted.difference_update(phrase)
    deleted -= {position - 1 for position, word in enumerate(words) if word[0] == "'" and position not in deleted}
    written = {step.position for step in steps if step.kind != DELETE}
    _keep_pairs_whole(words, deleted)
    _drop_stray_commas(words, deleted, written)
    if not written and not any(is_word(word) for position, word in enumerate(words) if position not in deleted):
        return []
    others = [step for step in steps if step.kind != DELETE]
    return sorted(
        [*others, *(Step(position, DELETE) for position in deleted)],
        key=lambda step: (step.position, step.kind != INSERT),
    )


def _is_useful(words: list[str], step: Step) -> bool:
    if step.word == ",":
        return (
            step.position > 0
            and is_word(words[step.position - 1])
            and is_word(words[step.position + (step.kind != INSERT)])
        )
    return step.kind == INSERT or step.word != words[step.position]


def _keep_pairs_whole(words: list[str], deleted: set[int]) -> None:
    """Quotes and brackets go with all that they enclose, or stay."""
    opened: list[int] = []
    for position, word in enumerate(words):
        if opened and words[opened[-1]] + word in ('""', "()"):
            start = opened.pop()
            if deleted.issuperset(range(start + 1, position)) and position > start + 1:
                deleted.update((start, position))
            else:
                deleted.difference_update((start, position))
        elif word in ('"', "("):
            opened.append(position)
        elif word == ")":
            deleted.discard(position)
    deleted.difference_update(opened)


def _drop_stray_commas(words: list[str], deleted: set[int], written: set[int]) -> None:
    kept = [-1, *(position for position in range(len(words)) if position not in deleted)]
    for left, right in zip(kept, kept[1:], strict=False):
        if right - left > 1 and written.isdisjoint(range(left + 1, right + 1)):
            if words[right] == "," and (left < 0 or words[left] in ",;:(-"):
                deleted.add(right)
            elif left >= 0 and words[left] == "," and words[right] in ".!?;:)":
                deleted.add(left)
