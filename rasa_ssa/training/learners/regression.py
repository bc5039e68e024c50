"""What the fits of the bundled model's last layer share."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

_ITERATIONS = 40


def standardised(features: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Rows of about length 1 around 0, and the centre and spread that make them so."""
    # A feature that hardly varies in these chats may vary in others, so it is not blown up.
    variances = features.var(0, correction=0)
    spread = ((variances + variances.mean()) * len(variances) / 2).sqrt().clamp(min=1e-3)
    return (features - features.mean(0)) / spread, features.mean(0), spread


def minimise(loss: Callable[[], Tensor], parameters: Sequence[Tensor]) -> None:
    optimizer = torch.optim.LBFGS(
        parameters, max_iter=_ITERATIONS, history_size=8, line_search_fn="strong_wolfe"
    )

    def objective() -> Tensor:
        optimizer.zero_grad()
        (value := loss()).backward()
        return value.detach()

    optimizer.step(objective)
