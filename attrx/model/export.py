"""Write a network's weights once, and ONNX graphs that point into that file for all but their 8-bit layers."""

import copy
import io
import json
import warnings
from pathlib import Path

import onnx
import torch
from safetensors.torch import save_file
from torch import Tensor

from attrx.model.encoder import WIDTH
from attrx.model.folder import WEIGHTS
from attrx.model.graphs import Graph
from attrx.model.layers import WordEmbedding
from attrx.model.network import Network
from attrx.model.quantisation import Range, quantise
from attrx.model.vocabulary import SLOTS

_OPSET = 17


def export(network: Network, ranges: dict[str, Range], folder: Path) -> None:
    network = copy.deepcopy(network).cpu().eval()
    weights = {
        name: (t.half() if t.is_floating_point() else t).contiguous() for name, t in network.state_dict().items()
    }
    save_file(weights, folder / WEIGHTS)
    # The tables stay in half precision and only the rows in use are widened, so that loading copies nothing.
    for module in network.modules():
        if isinstance(module, WordEmbedding):
            module.half()
    quantise(network, ranges)
    places = _places(folder / WEIGHTS)
    for name, inputs in _example_inputs(network).items():
        model = _traced(Graph(network, name).eval(), inputs)
        _point_at_weights(model.graph, places)
        onnx.save(model, folder / f"{name}.onnx")


def _example_inputs(network: Network) -> dict[str, dict[str, Tensor]]:
    rows, words = 2, 5
    features, value = torch.ones(rows, words, SLOTS, dtype=torch.long), torch.zeros(rows, dtype=torch.long)
    sizes = torch.ones(rows)
    inputs = {
        "classify": {"features": features, "sizes": sizes},
        "encode": {"features": features, "source": value},
        "step": {
            "memory": torch.zeros(rows, words, 2 * WIDTH), "lengths": value + words, "guards": features[..., 0],
            "target": value, "state": torch.zeros(rows, 3 * WIDTH), "pointer": value, "dice": torch.ones(rows, 3),
            "thrift": sizes,
        },
        "price": {
            "features": features, "sizes": sizes, "source": value, "target": value,
            "before": torch.ones(rows, 3), "tally": torch.ones(rows, 3), "swaps": features[:, :4],
        },
    }  # fmt: skip
    if network.gate:
        inputs["gate"] = inputs["classify"]
    return {graph: {name: tensor.clone() for name, tensor in given.items()} for graph, given in inputs.items()}


def _traced(graph: Graph, inputs: dict[str, Tensor]) -> onnx.ModelProto:
    axes = {
        name: {0: "rows", 1: f"{name}_words"} if name in ("features", "memory", "guards", "swaps") else {0: "rows"}
        for name in inputs
    }
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        # The tracing exporter keeps each LSTM whole, as ONNX Runtime's fast operator, for any number of words.
        torch.onnx.export(
            graph, tuple(inputs.values()), file, input_names=list(inputs), dynamic_axes=axes,  # type: ignore[arg-type]
            opset_version=_OPSET, do_constant_folding=False, dynamo=False,
        )  # fmt: skip
    return onnx.load_from_string(file.getvalue())


def _places(path: Path) -> dict[str, tuple[int, int]]:
    """Offset and length of each tensor in a safetensors file."""
    with path.open("rb") as file:
        size = int.from_bytes(file.read(8), "little")
        spans = {name: entry["data_offsets"] for name, entry in json.loads(file.read(size)).items()}
    return {f"network.{name}": (8 + size + start, end - start) for name, (start, end) in spans.items()}


def _point_at_weights(graph: onnx.GraphProto, places: dict[str, tuple[int, int]]) -> None:
    for tensor in graph.initializer:
        if tensor.name in places:
            onnx.external_data_helper.set_external_data(tensor, WEIGHTS, *places[tensor.name])
            tensor.ClearField("raw_data")
            if tensor.data_type == onnx.TensorProto.FLOAT:
                widen = onnx.helper.make_node("Cast", [f"{tensor.name}.half"], [tensor.name], to=onnx.TensorProto.FLOAT)
                graph.node.insert(0, widen)
                tensor.name, tensor.data_type = f"{tensor.name}.half", onnx.TensorProto.FLOAT16
    for node in graph.node:
        node.ClearField("doc_string")  # holds the paths of the machine that traced it
