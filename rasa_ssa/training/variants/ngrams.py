"""Fits the wide term of a `words` model: a logistic regression from a chat's n-grams to its rating."""

from __future__ import annotations

import warnings
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from rasa_ssa.training.model.batches import Example, Utterance
from rasa_ssa.training.variants.vocabulary import sparse
from rasa_ssa.training.variants.words import FADINGS, SUMS, WideCamil, WordsEncoder, word_windows

_MOST_NGRAMS = 300_000
_MOST_CHATS = 30_000
_PENALTY = 1.0
# Words tell more than phrases, and the customer more than the server.
_LENGTH_WEIGHTS = np.array([1, 0.7, 0.4])
_SUM_WEIGHTS = np.array([1, 0.85, 0.65, 0.45])
_ITERATIONS = 30


def fit_wide(encoder: WordsEncoder, camil: WideCamil, rated: Sequence[Example]) -> None:
    """Give `encoder` its n-gram weights, and `camil` their bias. Both must be on the CPU."""
    rated = rated[:: 1 + len(rated) // _MOST_CHATS]  # the fit holds all their n-grams at once
    ratings = np.array([example.satisfaction for example in rated])
    utterances, facts = zip(*_counted_turns(rated, camil.config.span), strict=True)
    keys, ngrams = np.unique(encoder.ngrams(word_windows(utterances)).numpy().ravel(), return_inverse=True)
    owners = np.repeat(np.arange(len(utterances)), [3 * len(ids) for ids in utterances])
    owners, ngrams = np.divmod(np.unique(owners * len(keys) + ngrams), len(keys))
    chats, roles, ages = np.array(facts)[owners].T

    kept, scales = _telling_ngrams(chats, ngrams, ratings)
    scales *= _LENGTH_WEIGHTS[np.searchsorted([encoder.base, encoder.base**2], keys[kept])]
    known = kept[ngrams]
    chats, roles, ages, ngrams = chats[known], roles[known], ages[known], (kept.cumsum() - 1)[ngrams[known]]
    columns, values = [], []
    for number, fading in enumerate(FADINGS):
        value = scales[ngrams] * fading**ages
        squared_lengths = np.bincount(2 * chats + roles, value**2)
        sums = roles * len(FADINGS) + number
        values.append(_SUM_WEIGHTS[sums] * value / np.sqrt(squared_lengths + 1)[2 * chats + roles])
        columns.append(ngrams * SUMS + sums)
    places = np.stack([np.tile(chats, len(FADINGS)), np.concatenate(columns)])
    features = sparse(places, np.concatenate(values), (len(rated), len(scales) * SUMS))
    weights, bias = _regression(features, torch.from_numpy(ratings))

    scale = torch.from_numpy(scales).float()[:, None]
    weights = weights.view(len(scales), SUMS, 3) * torch.from_numpy(_SUM_WEIGHTS).float()[:, None]
    table = torch.cat([scale * weights.flatten(1), scale**2], 1)
    encoder.remember(torch.from_numpy(keys[kept]), table)
    camil.wide_bias.copy_(bias)


def _counted_turns(rated: Sequence[Example], span: int) -> list[tuple[Utterance, tuple[int, int, int]]]:
    """Each turn that the last satisfaction sees: its ids, and its chat, role and age in customer turns."""
    turns = []
    for chat, example in enumerate(rated):
        places = list(example.customers)
        for role, utterances in enumerate((example.customers, example.servers)):
            counted_at = np.searchsorted(places, list(utterances)).tolist()
            for (place, ids), turn in zip(utterances.items(), counted_at, strict=True):
                if turn < len(places) and places[turn] - place < span:
                    turns.append((ids, (chat, role, len(places) - 1 - turn)))
    return turns


def _telling_ngrams(chats: np.ndarray, ngrams: np.ndarray, ratings: np.ndarray) -> tuple[np.ndarray, ...]:
    """Which n-grams to keep, and the scale of each: high if it is rare, or common under one rating only."""
    size = ngrams.max() + 1
    chats, ngrams = np.divmod(np.unique(chats * size + ngrams), size)
    counts = np.bincount(3 * ngrams + ratings[chats], minlength=3 * size).reshape(size, 3)
    totals = counts.sum(1)
    kept = totals > np.sort(totals)[:-_MOST_NGRAMS].max(initial=1)
    smoothed = counts[kept][:, np.unique(ratings)] + 3
    contrast = np.ptp(np.log(smoothed / smoothed.sum(0)), axis=1)
    return kept, (np.log(len(ratings) / totals[kept]) + 1) * np.sqrt(contrast + 0.3)


def _regression(entries: Tensor, ratings: Tensor) -> tuple[Tensor, Tensor]:
    """Weights [features, 3] and bias for the sparse matrix `entries`, [chats, features]."""
    with warnings.catch_warnings():  # that this layout is in beta
        warnings.simplefilter("ignore")
        features, transposed = entries.to_sparse_csr(), entries.t().to_sparse_csr()
    shares = (ratings.bincount(minlength=3) + 0.5) / (len(ratings) + 1.5)
    weights, bias = torch.zeros(entries.shape[1], 3, requires_grad=True), torch.zeros(3, requires_grad=True)
    optimizer = torch.optim.LBFGS(
        [weights, bias], max_iter=_ITERATIONS, history_size=6, line_search_fn="strong_wolfe"
    )

    def objective() -> Tensor:
        # Autograd would transpose the features anew each time.
        logits = (features @ weights.detach() + bias.detach()).requires_grad_()
        loss = functional.cross_entropy(logits, ratings, weight=1 / (3 * shares), reduction="sum")
        (slopes,) = torch.autograd.grad(loss, logits)
        weights.grad, bias.grad = transposed @ slopes + _PENALTY * weights.detach(), slopes.sum(0)
        return loss.detach() + _PENALTY / 2 * weights.detach().square().sum()

    optimizer.step(objective)
    # The classes were weighted equally, so their true shares are put back.
    return weights.detach(), bias.detach() + shares.log()
