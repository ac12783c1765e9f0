"""Stand-ins for linear layers and LSTMs that export as ONNX Runtime's 8-bit operators.

Those operators scale a tensor by its own extremes, which would make a sentence's result depend on its batch. Here
each scale is fixed: by the range seen in training, or by two extra columns that always hold the extremes.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from attrx.model.layers import BiLSTM

Range = tuple[float, float]
_LEVELS = 63  # of a weight, each way; with more, CPUs that lack VNNI overflow
_FEWEST_WEIGHTS = 30_000  # a smaller layer gains nothing
_SATURATED = 100.0
_ONNX_GATES = [0, 3, 1, 2]  # torch orders them input, forget, cell, output


@contextmanager
def recording_ranges(network: nn.Module) -> Iterator[dict[str, Range]]:
    """The least and greatest input of each layer worth quantising. A plugin's own layers are left as they are."""
    ranges: dict[str, Range] = {}

    def recorder(name: str) -> Callable[[nn.Module, tuple[Tensor, ...]], None]:
        def record(_: nn.Module, inputs: tuple[Tensor, ...]) -> None:
            if inputs[0].numel():
                low, high = ranges.get(name, (0.0, 1e-3))
                ranges[name] = min(low, inputs[0].min().item()), max(high, inputs[0].max().item())

        return record

    hooks = [
        module.register_forward_pre_hook(recorder(name))
        for name, module in network.named_modules()
        if isinstance(module, nn.Linear | nn.LSTM)
        and (".head." not in name or isinstance(network.get_submodule(name.rpartition(".")[0]), BiLSTM))
        and sum(weight.numel() for weight in module.parameters()) >= _FEWEST_WEIGHTS
    ]
    try:
        yield ranges
    finally:
        for hook in hooks:
            hook.remove()


@torch.no_grad()
def quantise(network: nn.Module, ranges: dict[str, Range]) -> None:
    """Afterwards the network can only be exported."""
    for name, span in ranges.items():
        layer: Any = network.get_submodule(name)
        network.set_submodule(name, _LSTM(layer, span) if isinstance(layer, nn.LSTM) else _Linear(layer, span))


def _rounded(weight: Tensor) -> tuple[Tensor, Tensor]:
    """weight [outputs, inputs] -> integers [inputs, outputs] and their scales [outputs]."""
    scales = weight.abs().amax(1).clamp(min=1e-8) / _LEVELS
    return (weight / scales[:, None]).round().to(torch.int8).T.contiguous(), scales


class _Linear(nn.Module):
    def __init__(self, layer: nn.Linear, span: Range) -> None:
        super().__init__()
        step = (span[1] - span[0]) / 255
        integers, scales = _rounded(layer.weight)
        zero = torch.tensor(round(-span[0] / step), dtype=torch.uint8)
        self.constants = torch.tensor(step), zero, integers, scales, layer.bias.detach().clone()

    def forward(self, inputs: Tensor) -> Tensor:
        return _LinearOperator.apply(inputs, *self.constants)


class _LinearOperator(torch.autograd.Function):
    @staticmethod
    def forward(_: Any, inputs: Tensor, *constants: Tensor) -> Tensor:
        return inputs.new_zeros(*inputs.shape[:-1], len(constants[-1]))  # tracing needs only the shape

    @staticmethod
    def symbolic(graph: Any, inputs: Any, step: Any, zero: Any, integers: Any, scales: Any, bias: Any) -> Any:
        rounded = graph.op("QuantizeLinear", inputs, step, zero)
        no_offset = graph.op("Constant", value_t=torch.tensor(0, dtype=torch.int8))
        result = graph.op("com.microsoft::MatMulIntegerToFloat", rounded, integers, step, scales, zero, no_offset, bias)
        return result.setType(inputs.type().with_sizes([None] * inputs.type().dim()))


class _LSTM(nn.Module):
    """Has two more inputs, fixed at the ends of their range, and two more units, fixed at 1 and -1."""

    def __init__(self, layer: Any, span: Range) -> None:
        super().__init__()
        self.span, self.width = span, layer.hidden_size

        def by_gate(weight: Tensor) -> Tensor:
            """[4 * width, n] -> [4, width + 2, n]."""
            return F.pad(weight.unflatten(0, (4, -1))[_ONNX_GATES], (0, 0, 0, 2))

        (from_input, input_scales), (from_state, state_scales) = (
            _rounded(F.pad(by_gate(weight), (0, 2)).flatten(0, 1))
            for weight in (layer.weight_ih_l0, layer.weight_hh_l0)
        )
        bias = by_gate((layer.bias_ih_l0 + layer.bias_hh_l0)[:, None])[..., 0]
        bias[1:3, -2:] = _SATURATED  # the two units forget nothing and show all
        bias = F.pad(bias.flatten(), (0, bias.numel()))
        no_offsets = torch.zeros_like(input_scales, dtype=torch.int8)
        self.constants = [t[None] for t in (from_input, from_state, bias, input_scales, state_scales, no_offsets)]

    def forward(
        self, inputs: Tensor, state: tuple[Tensor, Tensor] | None = None
    ) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        """As a one-way nn.LSTM with the batch first."""
        zeros = inputs.new_zeros(1, inputs.shape[0], self.width)
        hidden, cell = state or (zeros, zeros)
        states, hidden, cell = _LSTMOperator.apply(
            _with_columns(inputs.transpose(0, 1).clamp(*self.span), self.span),
            _with_columns(hidden, (-1.0, 1.0)),
            _with_columns(cell, (-_SATURATED, _SATURATED)),
            self.width + 2,
            *self.constants,
        )
        return states.squeeze(1)[..., :-2].transpose(0, 1), (hidden[..., :-2], cell[..., :-2])


def _with_columns(tensor: Tensor, constants: Range) -> Tensor:
    """[A, B, n] -> [A, B, n + 2]."""
    return torch.cat([tensor, torch.tensor(constants).expand(tensor.shape[0], tensor.shape[1], 2)], 2)


class _LSTMOperator(torch.autograd.Function):
    @staticmethod
    def forward(_: Any, inputs: Tensor, hidden: Tensor, cell: Tensor, *rest: Any) -> tuple[Tensor, Tensor, Tensor]:
        return hidden.expand(len(inputs), *hidden.shape).clone(), hidden.clone(), cell.clone()

    @staticmethod
    def symbolic(graph: Any, inputs: Any, hidden: Any, cell: Any, width: int, *constants: Any) -> Any:
        from_input, from_state, bias, input_scales, state_scales, no_offsets = constants
        absent = graph.op("prim::Constant").setType(torch._C.OptionalType.ofTensor())
        outputs = graph.op(
            "com.microsoft::DynamicQuantizeLSTM", inputs, from_input, from_state, bias, absent, hidden, cell, absent,
            input_scales, no_offsets, state_scales, no_offsets, hidden_size_i=width, outputs=3,
        )  # fmt: skip
        for output, sizes in zip(outputs, ([None, 1, None, width], [1, None, width], [1, None, width]), strict=True):
            output.setType(inputs.type().with_sizes(sizes))
        return outputs
