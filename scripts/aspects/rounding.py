"""Int8 products for a teacher that only reads. Rounded plainly, it loses five points of F1."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.ao import quantization


class _Levelled(nn.Module):
    """Evens out the channels and then the rows, since the kernel has one scale for them all."""

    def __init__(self, layer: nn.Linear, peaks: Tensor) -> None:
        super().__init__()
        self.levels, self.bias = (peaks + 1e-2) ** -0.5, layer.bias.data
        plain = nn.Linear(layer.in_features, layer.out_features, bias=False)
        plain.weight.data = layer.weight.data / self.levels
        by_output = {nn.Linear: quantization.per_channel_dynamic_qconfig}
        self.product = quantization.quantize_dynamic(nn.Sequential(plain), by_output)

    def forward(self, x: Tensor) -> Tensor:
        x = x * self.levels
        sizes = torch.maximum(x.amax(-1, True), -x.amin(-1, True))
        return torch.addcmul(self.bias, self.product(x.div_(sizes)), sizes)


def round_products(model: nn.Module, read_sample: Callable[[], object]) -> None:
    peaks: dict[nn.Module, Tensor] = {}

    def note(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        peak = inputs[0].abs().amax((0, 1))
        peaks[layer] = torch.maximum(peaks.get(layer, peak), peak)

    layers = {name: x for name, x in model.named_modules() if isinstance(x, nn.Linear)}
    for layer in layers.values():
        layer.register_forward_pre_hook(note)
    read_sample()
    for name, layer in layers.items():
        model.set_submodule(name, _Levelled(layer, peaks[layer]))
