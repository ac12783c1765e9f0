"""The model card."""

import re
from collections.abc import Mapping
from typing import Any

from attrx import __version__
from attrx.plugin import Attribute


def model_card(attribute: Attribute, facts: Mapping[str, Any]) -> str:
    rows = [
        "| " + " | ".join(_plain(str(source[column])) for column in ("name", "sentences", "credit", "terms")) + " |"
        for source in facts["sources"]
    ]
    seeded = f"\nWord vectors were seeded from {facts['vectors']} (Apache-2.0).\n" if facts["vectors"] else ""
    tagged = (
        "\nTags came from a tagger trained on the UD English Web Treebank (CC BY-SA 4.0).\n"
        if facts["built_in_tagger"]
        else ""
    )
    dev = facts["dev"]
    return f"""# attrx model: {_plain(attribute.name)}

Rewrites text as {_plain(" or ".join(attribute.values))}. Made by attrx {__version__} on the {facts["device"]} with:

    {" ".join(facts["command"].splitlines())}

## Training text

The terms of the text bear on the use of the model. Lines of dev, test and reference sets were removed first.

| Source | Sentences read | Credit | Terms |
|---|---|---|---|
{chr(10).join(rows)}
{seeded}{tagged}
## On held-out sentences

The model's own classifier accepts {dev["accepted"]:.1%} of its greedy rewrites, and it undoes {dev["restored"]:.1%} of
corruptions exactly. `attrx eval` gives figures from a separate judge. Rewrites are synthetic text and can be wrong.
"""


def _plain(text: str) -> str:
    """File names and labels are the user's text, not Markdown."""
    return re.sub(r"([\\`*\[\]<>|&]|\b_|_\b)", r"\\\1", " ".join(text.split()))
