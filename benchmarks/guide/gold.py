"""The labelled sets, and how a system's scores are measured against them."""

from __future__ import annotations

import ast
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from rasa_ssa.tables import read_rows
from recipes.guide import corpora
from recipes.guide.corpora import ABSENT, NEGATIVE, POSITIVE, Example

Scored = Sequence[Mapping[str, float]]
Span = tuple[int, int]

# SemEval's categories in the guide's aspects. "Place" has none: SemEval files it under miscellaneous.
SEMEVAL = {
    "food": ("food", "portion"),
    "service": ("service",),
    "price": ("price",),
    "ambience": ("atmosphere", "noise"),
}


class Pairs(NamedTuple):
    """A sentence with the character spans of its (topic, opinion) pairs."""

    text: str
    pairs: list[tuple[Span, Span]]


def cebab(data: Path, part: str) -> list[Example]:
    return [Example(review["text"], review["aspects"]) for review in corpora.cebab(data, part)]


def semeval(data: Path, part: str) -> list[Example]:
    """Its train part serves as dev. Sentences that are also in MAMS, which is trained on, are left out."""
    trained_on = set(corpora.mams_texts(data))
    path = data / f"reviews/measure/semeval14/{'test' if part == 'test' else 'train'}.xml"
    return [
        Example(text, {category: label for category, label in pairs if category in SEMEVAL})
        for text, pairs in corpora.categories(path)
        if text not in trained_on
    ]


def aste(data: Path, part: str) -> list[Pairs]:
    sentences = []
    for name in ["test"] if part == "test" else ["train", "dev"]:
        for line in (data / f"reviews/measure/aste-14res/{name}.txt").read_text("utf-8").splitlines():
            text, triplets = line.split("####")
            words = text.split(" ")
            pairs = [(_span(words, a), _span(words, b)) for a, b, _ in ast.literal_eval(triplets)]
            sentences.append(Pairs(text, pairs))
    return sentences


def oceana(data: Path, part: str) -> list[tuple[str, dict[str, float]]]:
    """Reviews with their writers' own stars for three aspects. Every other review is in dev."""
    rows = [row.values for row in read_rows(data / "reviews/measure/oceana.csv")]
    columns = {"food": "food_rating", "service": "service_rating", "atmosphere": "ambience_rating"}
    return [
        (row["review"], {aspect: float(row[column]) for aspect, column in columns.items() if row[column]})
        for row in rows[int(part == "test") :: 2]
    ]


def size_measures(pairs: Sequence[tuple[float, float]]) -> list[float]:
    """For (score, stars) pairs: the mean error, its mean over the numbers of stars, and Pearson's r."""
    scores, stars = np.array(pairs).T
    errors = abs(scores - stars)
    balanced = fmean(errors[stars == level].mean() for level in set(stars))
    return [errors.mean(), balanced, np.corrcoef(scores, stars)[0, 1]]


def _span(words: list[str], indices: list[int]) -> Span:
    return sum(len(word) + 1 for word in words[: indices[0]]), len(" ".join(words[: indices[-1] + 1]))


def label(score: float | None) -> str:
    return ABSENT if score is None else POSITIVE if score > 3 else NEGATIVE


def in_categories(scores: Mapping[str, float]) -> dict[str, float]:
    found = {name: [scores[a] for a in aspects if a in scores] for name, aspects in SEMEVAL.items()}
    return {name: fmean(values) for name, values in found.items() if values}


def precision_recall_f1(found: set, gold: set) -> tuple[float, float, float]:
    right = len(found & gold)
    return right / max(len(found), 1), right / len(gold), 2 * right / (len(found) + len(gold))


def cebab_f1(examples: list[Example], scored: Scored) -> float:
    """Three-way macro-F1 over every (review, aspect) that has a label."""
    cells = [
        (gold, label(scores.get(aspect)))
        for example, scores in zip(examples, scored, strict=True)
        for aspect, gold in example.labels.items()
    ]
    return fmean(
        precision_recall_f1(*({i for i, cell in enumerate(cells) if cell[side] == name} for side in (1, 0)))[
            2
        ]
        for name in (ABSENT, NEGATIVE, POSITIVE)
    )


def semeval_measures(examples: list[Example], scored: Scored) -> dict[str, float]:
    """Category F1; polarity accuracy, of the categories found and of all; aspect-with-polarity recall."""
    gold = {
        (i, name): polarity for i, example in enumerate(examples) for name, polarity in example.labels.items()
    }
    found = {
        (i, name): label(s) for i, scores in enumerate(scored) for name, s in in_categories(scores).items()
    }
    polar = {key: polarity for key, polarity in gold.items() if polarity in (POSITIVE, NEGATIVE)}
    precision, recall, _ = precision_recall_f1(set(found.items()), set(polar.items()))
    # A missed category takes the sentence's other scores, or else the commoner label.
    guesses = {
        (i, name): found.get((i, name)) or label(fmean(scored[i].values() or [4])) for i, name in polar
    }
    return {
        "category F1": precision_recall_f1(set(found), set(gold))[2],
        "polarity, found": fmean(found[key] == polar[key] for key in polar if key in found),
        "polarity, all": fmean(guesses[key] == polar[key] for key in polar),
        "recall": recall,
        "precision": precision,
    }


def pair_f1(sentences: list[Pairs], found: Sequence[Sequence[tuple[Span, Span]]]) -> float:
    """Both spans must match exactly."""
    predicted = {(i, *pair) for i, pairs in enumerate(found) for pair in pairs}
    return precision_recall_f1(predicted, {(i, *p) for i, s in enumerate(sentences) for p in s.pairs})[2]
