"""A word list and word vectors from a team's own chats, for the encoders that start from nothing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
import torch
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers
from torch import Tensor
from torch.nn import functional

from rasa_ssa.satisfaction.inputs import UNKNOWN, segmented, words_of

GAP = 0
"""The id that stands between utterances. No text produces it."""
RARE = 1
"""The id of any word that is not in the list."""

_MOST_WORDS = 40_000
_WINDOW = 3
_MOST_CONTEXT_TOKENS = 4_000_000
# Punctuation, emoji, and scripts without spaces that jieba does not know, go a character at a time.
_SINGLE = r"[^\w]|[\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"


def word_tokenizer(texts: Iterable[str]) -> Tokenizer:
    """A tokenizer of the words that occur twice in `texts`. The rest teach the network what unknown means."""
    tokenizer = Tokenizer(models.WordLevel())
    tokenizer.normalizer = normalizers.Sequence([normalizers.NFKC(), normalizers.Lowercase()])
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Split(Regex(_SINGLE), "isolated")]
    )
    normalize, split = tokenizer.normalizer.normalize_str, tokenizer.pre_tokenizer.pre_tokenize_str
    chunks = Counter(chunk for text in texts for chunk in segmented(words_of(text)).split())
    counts: Counter[str] = Counter()
    for chunk, times in chunks.items():
        for word, _ in split(normalize(chunk)):
            counts[word] += times
    words = ["<gap>", UNKNOWN, *(word for word, count in counts.most_common(_MOST_WORDS) if count > 1)]
    tokenizer.model = models.WordLevel({word: index for index, word in enumerate(words)}, UNKNOWN)
    return tokenizer


def joined(utterances: Iterable[Sequence[int]]) -> Tensor:
    """All the ids in one row, with `GAP` before, between and after the utterances."""
    ids = chain([GAP], chain.from_iterable((*utterance, GAP) for utterance in utterances))
    return torch.from_numpy(np.fromiter(ids, np.int64))


def sparse(places: np.ndarray, values: np.ndarray, shape: tuple[int, int]) -> Tensor:
    """A matrix that has `values` at `places`, [2, values]. Values at one place are added up."""
    with torch.sparse.check_sparse_tensor_invariants():
        return torch.sparse_coo_tensor(
            torch.from_numpy(places), torch.from_numpy(values).float(), shape
        ).coalesce()


def word_vectors(utterances: Iterable[Sequence[int]], vocabulary: int, size: int) -> Tensor:
    """Unit vectors, [vocabulary, size], that are near each other for words with the same neighbours.

    They factorise the positive pointwise mutual information, as CBOW does implicitly, but in seconds.
    """
    ids = joined(utterances)[:_MOST_CONTEXT_TOKENS].numpy()
    owners = (ids == GAP).cumsum()
    keys = []
    for distance in range(1, _WINDOW + 1):
        together = owners[:-distance] == owners[distance:]
        left, right = ids[:-distance][together], ids[distance:][together]
        keys += [left * vocabulary + right, right * vocabulary + left]
    pairs, counts = np.unique(np.concatenate(keys), return_counts=True)
    words, neighbours = np.divmod(pairs, vocabulary)
    totals = np.bincount(words, counts, vocabulary)
    chance = totals**0.75 / (totals**0.75).sum()  # smoothed, or rare neighbours would decide everything
    information = np.log(counts / (totals[words] * chance[neighbours]))
    kept = information > 0
    table = sparse(np.stack([words[kept], neighbours[kept]]), information[kept], (vocabulary, vocabulary))
    left_vectors, strengths, _ = torch.svd_lowrank(table, min(size, vocabulary), niter=1)
    vectors = functional.normalize(left_vectors * strengths.sqrt())
    return functional.pad(vectors, (0, size - vectors.shape[1]))
