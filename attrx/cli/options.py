"""Options and checks that several commands share."""

import codecs
import json
import shlex
import sys
from enum import StrEnum
from importlib.util import find_spec
from typing import Annotated

import typer

from attrx.errors import AttrxError

_TRAIN_MODULES = (
    "torch stanza onnx safetensors sklearn lemminflect tokenizers huggingface_hub filelock sacrebleu".split()
)


class Device(StrEnum):
    cpu = "cpu"
    cuda = "cuda"


def _known_encoding(name: str) -> str:
    try:
        "".encode(name)
        return codecs.lookup(name).name
    except LookupError as error:
        raise AttrxError(f"unknown encoding {name!r}; try utf-8, utf-16 or cp1252") from error


Encoding = Annotated[str, typer.Option(metavar="NAME", callback=_known_encoding, help="Encoding of the text files.")]
Candidates = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        help="Compare N rewrites of each sentence. By default one, and 8 where that fails.",
    ),
]


def require_train_extra(command: str) -> None:
    if all(map(find_spec, _TRAIN_MODULES)):
        return
    from importlib.metadata import distribution

    # attrx is on no package index, so the command must name the place that it was installed from.
    origin = json.loads(distribution("attrx").read_text("direct_url.json") or "{}")
    url = ("git+" if "vcs_info" in origin else "") + origin.get("url", "")
    wanted = (
        ["-e", f"{url}[train]"]
        if origin.get("dir_info", {}).get("editable")
        else [f"attrx[train] @ {url}" if url else ".[train]"]
    )
    raise AttrxError(
        f"`attrx {command}` needs the train extra; run: {shlex.join([sys.executable, '-m', 'pip', 'install', *wanted])}"
    )
