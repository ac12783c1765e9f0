"""Run the same graphs through torch, for a GPU."""

from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file

from attrx.inference.runtime import Array
from attrx.model.device import choose_device
from attrx.model.folder import WEIGHTS, Settings
from attrx.model.graphs import Graph
from attrx.model.network import Network
from attrx.model.vocabulary import Vocabulary
from attrx.plugin import Attribute, Prices, Recipe
from attrx.registry import plugins


class TorchRuntime:
    def __init__(self, folder: Path, settings: Settings, vocabulary: Vocabulary, device: str) -> None:
        self._device = choose_device(device)
        plugin = plugins().get(settings.attribute)  # a custom head's code is in its plugin, never in the model
        attribute = type(plugin.attribute)() if plugin else Attribute()
        attribute.values, attribute.rules = settings.values, settings.rules
        stored = settings.training["recipe"]
        recipe = Recipe(prices=Prices(**stored["prices"]), gate=stored.get("gate", 0))
        self._network = Network(vocabulary, attribute, recipe)
        self._network.load_state_dict(load_file(folder / WEIGHTS))
        self._network.to(self._device).eval()

    @torch.inference_mode()
    def run(self, graph: str, **inputs: Array) -> Sequence[Array]:
        outputs = Graph(self._network, graph)(*(torch.tensor(array, device=self._device) for array in inputs.values()))
        return [output.cpu().numpy() for output in outputs]
