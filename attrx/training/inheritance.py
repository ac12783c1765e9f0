"""Start a network from the weights of another model, whose vocabulary may differ."""

from pathlib import Path

import torch
from safetensors.torch import load_file

from attrx.model.folder import WEIGHTS, read_settings
from attrx.model.network import Network
from attrx.model.vocabulary import Vocabulary
from attrx.plugin import Attribute


@torch.no_grad()
def inherit(network: Network, vocabulary: Vocabulary, attribute: Attribute, base: Path, old: Vocabulary) -> None:
    """Copies every weight that has a counterpart. The pieces of both vocabularies must be the same."""
    stored = load_file(base / WEIGHTS)
    same_attribute = read_settings(base).values == attribute.values
    word_rows = [(0, 0), (1, 1), *((row, old.rows[word]) for word, row in vocabulary.rows.items() if word in old.rows)]
    other_rows = list(
        zip(range(vocabulary.first_piece, vocabulary.size), range(old.first_piece, old.size), strict=True)
    )
    old_classes = {name: index for index, name in enumerate(_class_names(old))}
    classes = [(index, old_classes[name]) for index, name in enumerate(_class_names(vocabulary)) if name in old_classes]
    for name, tensor in network.state_dict().items():
        if name not in stored or (not same_attribute and (name in ("rarity", "leaning") or ".head." in name)):
            continue
        if name.endswith(".table"):
            rows = word_rows + other_rows
        elif name in ("rarity", "leaning"):
            rows = word_rows
        elif name.startswith("generator.word"):
            rows = classes
        else:
            rows = (
                [(row, row) for row in range(len(tensor))]
                if tensor.dim() and tensor.shape == stored[name].shape
                else []
            )
        if rows:
            new_rows, old_rows = torch.tensor(rows).T
            tensor[new_rows] = stored[name][old_rows].to(tensor.dtype)


def _class_names(vocabulary: Vocabulary) -> list[str]:
    return ["", *(f"<{name}>" for name in vocabulary.table.transforms), *vocabulary.writable]
