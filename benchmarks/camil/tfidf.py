"""The bar to beat: logistic regression on TF-IDF word 1-2-grams. It sees the whole chat at once."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
import torch
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import FeatureUnion, make_union

from benchmarks.camil.runs import Figures, Judge, figures
from rasa_ssa.dialogues import SATISFACTIONS, SENTIMENTS, SERVER, Dialogue, Turn
from rasa_ssa.reports.metrics import Confusion
from rasa_ssa.training.judging.calibration import offsets_for_f1
from rasa_ssa.training.judging.splits import FOLDS

_STRENGTHS = (0.3, 1, 3, 10)

_Labelled = tuple[Sequence[object], Sequence[str]]
_Predictor = Callable[[Sequence[object]], list[str]]


def _features(*blocks: Callable[..., Sequence[Turn]]) -> FeatureUnion:
    def vectorizer(block: Callable[..., Sequence[Turn]]) -> TfidfVectorizer:
        return TfidfVectorizer(
            preprocessor=lambda item: "".join(f"< {turn.text} > " for turn in block(item)).lower(),
            token_pattern=r"\w+|[^\w\s]",
            ngram_range=(1, 2),
            min_df=2,
            sublinear_tf=True,
        )

    return make_union(*map(vectorizer, blocks))


def _rated(chats: Sequence[Dialogue]) -> tuple[list[Dialogue], list[str]]:
    rated = [chat for chat in chats if chat.satisfaction]
    return rated, [chat.satisfaction for chat in rated]


def _labelled(chats: Sequence[Dialogue]) -> tuple[list[Turn], list[str]]:
    turns = [turn for chat in chats for turn in chat.turns if turn.sentiment]
    return turns, [turn.sentiment for turn in turns]


def _tuned(features: FeatureUnion, classes: Sequence[str], train: _Labelled, dev: _Labelled) -> _Predictor:
    """Fit it, and tune its penalty and class offsets on `dev`, or else its offsets by cross-validation."""
    items, labels = features.fit_transform(train[0]), [*map(classes.index, train[1])]
    dev_items = features.transform(dev[0]) if dev[0] else None
    wanted = np.array([*map(classes.index, dev[1])] or labels)

    def fitted(strength: float) -> tuple[float, LogisticRegression, np.ndarray]:
        regression = LogisticRegression(C=strength, class_weight="balanced", max_iter=300, tol=1e-3)
        regression.fit(items, labels)
        if dev[0]:
            logits = regression.decision_function(dev_items)
        else:
            logits = cross_val_predict(regression, items, labels, cv=FOLDS, method="decision_function")
        offsets = np.array(offsets_for_f1(torch.tensor(logits).float(), torch.tensor(wanted)))
        f1 = Confusion.of_indexes(classes, wanted, (logits + offsets).argmax(1)).macro_f1
        return f1, regression, offsets

    # A few hundred chats are too few to choose the penalty on, so it keeps its default.
    _, regression, offsets = max(map(fitted, _STRENGTHS if dev[0] else [1]), key=lambda result: result[0])
    return lambda some: [
        classes[one] for one in (regression.decision_function(features.transform(some)) + offsets).argmax(1)
    ]


def train(chats: list[Dialogue], dev: list[Dialogue], seed: int) -> Judge:
    of_chats = _features(
        lambda chat: chat.customer_turns,
        lambda chat: [turn for turn in chat.turns if turn.role == SERVER],
        lambda chat: chat.customer_turns[-3:],
    )
    satisfaction = _tuned(of_chats, SATISFACTIONS, _rated(chats), _rated(dev))
    sentiment = _tuned(_features(lambda turn: [turn]), SENTIMENTS, _labelled(chats), _labelled(dev))

    def judge(held_out: Sequence[Dialogue]) -> Figures:
        (rated, ratings), (turns, labels) = _rated(held_out), _labelled(held_out)
        return figures(
            satisfaction=Confusion.of(SATISFACTIONS, ratings, satisfaction(rated) if rated else []),
            turns=Confusion.of(SENTIMENTS, labels, sentiment(turns)),
        )

    return judge
