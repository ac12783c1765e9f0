"""The functions that inference needs, as torch modules. They are exported to ONNX, or run as they are on a GPU."""

from collections.abc import Callable
from typing import Any

from torch import Tensor, nn

from attrx.model.network import Network


class Graph(nn.Module):
    def __init__(self, network: Network, name: str) -> None:
        super().__init__()
        self.network, self.name = network, name

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        network = self.network
        functions: dict[str, Callable[..., Any]] = {
            "classify": network.classifier,
            "gate": network.gated,
            "encode": network.encoder,
            "step": network.generator.step,
            "price": network.price,
        }
        outputs = functions[self.name](*inputs)
        return outputs if isinstance(outputs, tuple) else (outputs,)
