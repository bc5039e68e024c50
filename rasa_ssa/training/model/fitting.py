"""The training loop."""

from __future__ import annotations

import copy
import math
from collections.abc import Callable, Sequence
from typing import TypeVar

import torch
from rich.console import Console
from rich.progress import track
from torch import Tensor, nn

_Group = TypeVar("_Group")
_WARM_UP = 0.06


def reduced_precision(device: torch.device) -> torch.autocast:
    """bfloat16 where the hardware has it, which halves a transformer's training time."""
    if device.type == "cuda":
        return torch.autocast("cuda", torch.bfloat16, enabled=torch.cuda.is_bf16_supported())
    return torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported())


def fit(
    module: nn.Module,
    optimizer: torch.optim.Optimizer,
    *,
    epochs: int,
    groups: Callable[[int], Sequence[_Group]],
    loss: Callable[[_Group], Tensor],
    validate: Callable[[], float] | None,
    patience: int | None = 2,
    to_beat: float = -math.inf,
) -> float:
    """Train `module`, leave it with the weights of its best epoch, and return that epoch's figure.

    Args:
        module: What is trained.
        optimizer: Its learning rates are the peaks of a warm-up and linear decay.
        epochs: The most passes to make.
        groups: The batches of an epoch, given its number.
        loss: The loss of one batch.
        validate: A figure on held-out data; higher is better. None runs every epoch and keeps the last.
        patience: Stop after this many epochs without a better figure. None runs them all and keeps the last.
        to_beat: The figure of the present weights, which stay unless an epoch does better.
    """
    console = Console(stderr=True)
    peaks = [group["lr"] for group in optimizer.param_groups]
    best, best_epoch, best_weights = to_beat, 0, copy.deepcopy(module.state_dict())
    for epoch in range(epochs):
        module.train()
        batches, title = groups(epoch), f"Epoch {epoch + 1} of at most {epochs}"
        shown = track(batches, title, console=console, transient=True, disable=not console.is_terminal)
        for number, batch in enumerate(shown):
            done = (epoch + (number + 0.5) / len(batches)) / epochs
            for group, peak in zip(optimizer.param_groups, peaks, strict=True):
                group["lr"] = peak * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            loss(batch).backward()
            nn.utils.clip_grad_norm_(module.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
        module.eval()
        if validate is None:
            best_weights = module.state_dict()
            continue
        figure = validate()
        console.print(f"{title}: {figure:.3f} on held-out data", highlight=False)
        if patience is None or figure > best:
            best, best_epoch, best_weights = figure, epoch, copy.deepcopy(module.state_dict())
        elif epoch - best_epoch >= patience:
            break
    module.load_state_dict(best_weights)
    return best
