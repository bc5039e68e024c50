"""This project's causal models, exported and scored a turn at a time as they are served, beside TF-IDF."""

from __future__ import annotations

import random
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from benchmarks.camil import tfidf
from benchmarks.camil.runs import (
    PAPER_SETS,
    Figures,
    Judge,
    Runs,
    Trainer,
    cell,
    figures,
    print_header,
    print_row,
)
from rasa_ssa.dialogues import Dialogue
from rasa_ssa.reports.evaluation import evaluate
from rasa_ssa.satisfaction import Model
from rasa_ssa.training.judging.splits import Splits, split
from rasa_ssa.training.judging.validation import cross_validate
from rasa_ssa.training.learners.adapting import FeatureModel
from rasa_ssa.training.train import learner_for

USS_SETS = ("uss-mwoz", "uss-sgd")
CURVE = (100, 300, 1000)
_TFIDF = "TF-IDF, with turn labels"
_COLUMNS = ("satisfaction F1", "turns F1", "CPU seconds")

_Row = Callable[[str], list[Figures]]
"""From the name of a data set to a run for each seed."""


def _judge(model: Model, chats: Sequence[Dialogue]) -> Figures:
    quality = evaluate(model, chats).overall
    return figures(satisfaction=quality.satisfaction, turns=quality.sentiment)


def _served(encoder: str, splits: Splits, seed: int) -> Judge:
    """The model that `rasa-ssa train` makes, but for its thresholds."""
    model, _ = cross_validate(learner_for(encoder, splits, FeatureModel(Model.load().folder), seed), splits)
    with tempfile.TemporaryDirectory() as folder:
        model.save(Path(folder))
        return partial(_judge, Model(folder))


def _on_all(encoder: str, turn_labels: bool, train: list[Dialogue], dev: list[Dialogue], seed: int) -> Judge:
    return _served(encoder, split(train, dev, turn_labels=turn_labels, seed=seed), seed)


def _without_dev(train: list[Dialogue], dev: list[Dialogue], seed: int) -> Judge:
    return _served("words", split(train, None, turn_labels=False, seed=seed), seed)


def _on_few(count: int, trainer: Trainer, train: list[Dialogue], dev: list[Dialogue], seed: int) -> Judge:
    # A team with few rated chats has no dev set besides, so they are cross-validated.
    return trainer(random.Random(seed).sample(train, count), [], seed)


def _table(title: str, datasets: Sequence[str], rows: dict[str, _Row]) -> None:
    print_header([title, *(f"{column}, {dataset}" for column in _COLUMNS for dataset in datasets)])
    for name, runs_on in rows.items():
        print_row([name, *(cell(runs_on(dataset), column) for column in _COLUMNS for dataset in datasets)])


def _seeded(runs: Runs, name: str, train: Trainer, seeds: int) -> _Row:
    return lambda dataset: [runs.run(name, dataset, seed, train) for seed in range(seeds)]


def report_words(runs: Runs, seeds: int) -> None:
    rows = {
        _TFIDF: _seeded(runs, "tfidf", tfidf.train, 1),
        "`words`, ratings only": _seeded(runs, "words-ratings", partial(_on_all, "words", False), seeds),
        "`words`, with turn labels": _seeded(runs, "words-turns", partial(_on_all, "words", True), 1),
    }
    _table("Model", PAPER_SETS, rows)


def report_curve(runs: Runs, seeds: int) -> None:
    rows = {
        f"{count:,}, {title}": _seeded(runs, f"{name}-{count}", partial(_on_few, count, trainer), seeds)
        for count in CURVE
        for title, name, trainer in (("`words`", "words", _without_dev), (_TFIDF, "tfidf", tfidf.train))
    }
    _table("Rated chats", PAPER_SETS, rows)


def report_pretrained(runs: Runs, seeds: int) -> None:
    rows = {
        _TFIDF: _seeded(runs, "tfidf", tfidf.train, 1),
        "bundled, as it is": _seeded(runs, "bundled", lambda *_: partial(_judge, Model.load()), 1),
        "`pretrained`": _seeded(
            runs, "pretrained", partial(_on_all, "pretrained", True), 1
        ),  # no seed moves it
    }
    _table("Model", USS_SETS, rows)
