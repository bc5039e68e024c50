"""Offsets to a network's logits, so that its rare classes get predicted and neutral stays the usual one."""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn import functional

Offsets = tuple[float, ...]

# The share of a chat's turns that agree with its rating, by class. Unhappy customers say so more often.
_TELLING_SHARES = {0: 0.45, 2: 0.3}
_STRAY_SHARE = 0.01
_SHARPNESS = 4.0
_CAUTION = 3.0
_NEUTRAL = 1


def offsets_for_f1(logits: Tensor, labels: Tensor, counts: Tensor) -> Offsets:
    """Offsets that raise the macro-F1 of held-out `logits`, [items, 3].

    They start halfway to treating the classes as equally common, by their `counts` in training. The fewer
    items there are, the less they may stray from there.
    """
    seen = counts > 0
    start = torch.where(seen, (counts.max() / counts).log() / 2, 0)
    wanted = functional.one_hot(labels, 3)
    change = torch.zeros(3, requires_grad=True)
    optimizer = torch.optim.Adam([change], 0.05)
    for _ in range(100):
        # Nearly the label with the highest logit, but smooth: the exact F1 rewards lucky thresholds.
        chosen = ((logits + start + change * seen) * _SHARPNESS).softmax(-1)
        f1 = 2 * (chosen * wanted).sum(0) / ((chosen + wanted).sum(0) + 1e-6)
        optimizer.zero_grad()
        (_CAUTION * change.square().sum() / max(len(labels), 1) - f1.mean()).backward()
        optimizer.step()
    return _rounded(start + change.detach())


def offsets_from_ratings(logits: Tensor, ratings: Tensor) -> Offsets:
    """Offsets under which a usual share of the turns of the worst and best chats agree with the rating.

    Ratings teach which turns are worse than others, but not where neutral ends.
    """
    offsets = torch.zeros(3)
    for extreme, share in _TELLING_SHARES.items():
        margins, agreeing = logits[:, _NEUTRAL] - logits[:, extreme], ratings == extreme
        if agreeing.any() and not agreeing.all():
            usual = margins[agreeing].quantile(share)
            # If more turns than that stand clear of all other chats, the line goes through the gap.
            offsets[extreme] = usual + (margins[~agreeing].quantile(_STRAY_SHARE) - usual).relu() / 2
    return _rounded(offsets)


def _rounded(offsets: Tensor) -> Offsets:
    return tuple(round(offset, 3) for offset in (offsets - offsets[_NEUTRAL]).tolist())
