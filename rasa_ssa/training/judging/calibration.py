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
_CAUTION = 10.0
_STEPS = 100
_DOUBT = 20  # with this many items of the rarest class, they count for half
_NEUTRAL = 1


def offsets_for_f1(logits: Tensor, labels: Tensor, usual: Offsets = (0, 0, 0)) -> Offsets:
    """Offsets that raise the macro-F1 of held-out `logits`, [items, 3].

    The search starts where each class is predicted as often as it occurs. The fewer items the rarest class
    has, the nearer the result stays to `usual`. A class that no item has moves with the middle one.
    """
    wanted = functional.one_hot(labels, 3)
    counts = wanted.sum(0)
    seen = counts > 0
    unit = float((logits - logits.mean(0)).std(correction=0).clamp(0.1, 1))

    def chosen(offsets: Tensor) -> Tensor:
        # Nearly the label with the highest logit, but smooth: the exact F1 rewards lucky thresholds.
        return torch.where(seen, (logits / unit + offsets) * _SHARPNESS, -1e4).softmax(-1)

    start = torch.zeros(3)
    for _ in range(_STEPS):
        start += ((counts + 1) / (chosen(start).sum(0) + 1)).log() / _SHARPNESS
    change = torch.zeros(3, requires_grad=True)
    optimizer = torch.optim.Adam([change], 0.02)
    for _ in range(_STEPS):
        predicted = chosen(start + change)
        f1 = 2 * (predicted * wanted).sum(0) / ((predicted + wanted).sum(0) + 1e-6)
        optimizer.zero_grad()
        (_CAUTION * change.square().sum() / len(labels) - f1.mean()).backward()
        optimizer.step()
    offsets = (start + change.detach()) * unit
    # Without a middle class, the two others are moved as little as can be.
    middle = offsets[_NEUTRAL] if seen[_NEUTRAL] else offsets[seen].mean()
    trust = counts[seen].min() / (counts[seen].min() + _DOUBT)
    return _rounded(trust * torch.where(seen, offsets, middle) + (1 - trust) * torch.tensor(usual))


def offsets_from_ratings(logits: Tensor, ratings: Tensor) -> Offsets:
    """Offsets under which a usual share of the turns of the worst and best chats agree with the rating.

    Ratings teach which turns are worse than others, but not where neutral ends.
    """
    offsets = torch.zeros(3)
    for extreme, share in _TELLING_SHARES.items():
        margins, agreeing = logits[:, _NEUTRAL] - logits[:, extreme], ratings == extreme
        if agreeing.any() and not agreeing.all():
            usual = margins[agreeing].quantile(share)
            # If more turns than that score beyond every turn of the other chats, cut at that gap instead.
            offsets[extreme] = usual + (margins[~agreeing].quantile(_STRAY_SHARE) - usual).relu() / 2
    return _rounded(offsets)


def _rounded(offsets: Tensor) -> Offsets:
    return tuple(round(offset, 3) for offset in (offsets - offsets[_NEUTRAL]).tolist())
