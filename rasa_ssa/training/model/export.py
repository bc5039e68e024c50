"""A network to a model folder."""

from __future__ import annotations

import warnings
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import Tensor, nn

from rasa_ssa.satisfaction import folder as files
from rasa_ssa.training.model import quantization
from rasa_ssa.training.model.network import Camil, TransformerEncoder
from rasa_ssa.training.model.trainable import Network, with_offsets

_OPSET = 20
_ANY_LENGTH = {1: "length"}


class _Step(nn.Module):
    """One turn of one chat, with the scores as one vector of probabilities."""

    def __init__(self, camil: Camil, config: files.ModelConfig) -> None:
        super().__init__()
        self.camil, self.config = camil, config

    def forward(self, *inputs: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        out = with_offsets(self.camil(*inputs), self.config)
        scores = [out.sentiment.softmax(-1), out.satisfaction.softmax(-1), out.weight[..., None]]
        return torch.cat([*scores, out.signals.sigmoid()], -1).flatten(), out.attention.flatten(), out.state


class _TwoSteps(nn.Module):
    """A step whose scores end in another step's sentiment and satisfaction. Each has half of the state."""

    def __init__(self, own: _Step, other: _Step) -> None:
        super().__init__()
        self.own, self.other = own, other

    def forward(self, *inputs: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        *turn, state = inputs
        state, other_state = state.split(self.own.camil.state_size, -1)
        scores, attention, state = self.own(*turn, state)
        opinion, _, other_state = self.other(*turn, other_state)
        return torch.cat([scores, opinion[:6]]), attention, torch.cat([state, other_state], -1)


def save(network: Network, folder: Path, card: str, *, quantize: bool) -> None:
    """Write a model folder. With `quantize`, the encoder is stored and run as 8-bit integers."""
    folder.mkdir(parents=True, exist_ok=True)
    network = network.cpu().eval()
    # Written here, since these libraries' own writers do not raise OSError.
    (folder / files.TOKENIZER).write_text(network.tokenizer.to_str(), encoding="utf-8")
    (folder / files.CARD).write_text(card, encoding="utf-8")

    ids = {"ids": torch.ones(1, 5, dtype=torch.int64)}
    encoder, graphs = network.encoder, [folder / files.ENCODER_GRAPH]
    if isinstance(encoder, TransformerEncoder):
        graphs.append(folder / files.CUSTOMER_GRAPH)
        vector, tokens = encoder(ids["ids"])
        _export(encoder, ids, {"ids": _ANY_LENGTH, "tokens": _ANY_LENGTH}, ["vector", "tokens"], graphs[0])
        parts = {name: tokens.clone() for name in ("tokens", "earlier", "replies")}
        _export(
            encoder.customer, parts, {name: {1: f"{name}_length"} for name in parts}, ["vector"], graphs[1]
        )
        customer = encoder.customer(*parts.values())
    else:
        customer = vector = encoder(ids["ids"])
        _export(encoder, ids, {"ids": _ANY_LENGTH}, ["vector"], graphs[0])
    for graph in graphs if quantize else ():
        quantization.quantize(graph)
    save_step(network.camil, network.config, folder, customer.shape[1], vector.shape[1])


def save_step(
    camil: Camil,
    config: files.ModelConfig,
    folder: Path,
    customer_width: int,
    server_width: int,
    bundled: tuple[Camil, files.ModelConfig] | None = None,
) -> None:
    """Finish a folder that has its tokenizer and encoder: write the layers above them, and the config.

    `bundled` is the model whose opinion the step also gives, for `config.bundled_escalation`.
    """
    module = _TwoSteps(_Step(camil, config), _Step(*bundled)) if bundled else _Step(camil, config)
    # The exporter reorders an LSTM's weights, so fine-tuning gets a plain copy of this small part.
    (folder / files.STEP_WEIGHTS).write_bytes(safetensors.torch.save(camil.state_dict()))
    step = {
        "customer": torch.ones(1, 1, customer_width),
        "servers": torch.ones(1, 2, server_width),
        "closeness": torch.ones(1, 1, 2),
        "replies": torch.ones(1, 1, 2),
        "state": torch.zeros(1, (2 if bundled else 1) * camil.state_size),
    }
    axes = {"servers": {1: "n"}, "closeness": {2: "n"}, "replies": {2: "n"}, "attention": {0: "n"}}
    outputs = ["scores", "attention", "next_state"]
    _export(module.eval(), step, axes, outputs, folder / files.STEP_GRAPH)
    files.write_config(folder, config)


def _export(
    module: nn.Module, inputs: dict[str, Tensor], axes: dict[str, Any], outputs: list[str], path: Path
) -> None:
    # The tracing exporter, which warns that it is old: the newer one needs an onnx that Rasa's pins exclude.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            module,
            tuple(inputs.values()),
            str(path),
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=axes,
            opset_version=_OPSET,
            dynamo=False,
        )
