"""The bar to beat: logistic regression on TF-IDF word 1-2-grams. It sees the whole chat at once."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import torch
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import Pipeline, make_pipeline, make_union

from benchmarks.camil.runs import Figures, Judge, figures
from rasa_ssa.dialogues import SATISFACTIONS, SENTIMENTS, SERVER, Dialogue, Turn
from rasa_ssa.reports.metrics import Confusion
from rasa_ssa.training.judging.calibration import offsets_for_f1
from rasa_ssa.training.judging.splits import FOLDS

_Labelled = tuple[Sequence[object], Sequence[str]]
_Predictor = Callable[..., list[str]]


def _classifier(*blocks: Callable[..., Sequence[Turn]]) -> Pipeline:
    def vectorizer(block: Callable[..., Sequence[Turn]]) -> TfidfVectorizer:
        return TfidfVectorizer(
            preprocessor=lambda item: "".join(f"< {turn.text} > " for turn in block(item)).lower(),
            token_pattern=r"\w+|[^\w\s]",
            ngram_range=(1, 2),
            min_df=2,
            sublinear_tf=True,
        )

    regression = LogisticRegression(class_weight="balanced", max_iter=300, tol=1e-2)
    return make_pipeline(make_union(*map(vectorizer, blocks)), regression)


def _rated(chats: Sequence[Dialogue]) -> tuple[list[Dialogue], list[str]]:
    rated = [chat for chat in chats if chat.satisfaction]
    return rated, [chat.satisfaction for chat in rated]


def _labelled(chats: Sequence[Dialogue]) -> tuple[list[Turn], list[str]]:
    turns = [turn for chat in chats for turn in chat.turns if turn.sentiment]
    return turns, [turn.sentiment for turn in turns]


def _tuned(classifier: Pipeline, classes: Sequence[str], train: _Labelled, dev: _Labelled) -> _Predictor:
    """Fit it, with class offsets that are tuned as ours are: on `dev`, or else by cross-validation."""
    items, labels = train[0], [*map(classes.index, train[1])]
    classifier.fit(items, labels)
    if dev[0]:
        logits, labels = classifier.decision_function(dev[0]), [*map(classes.index, dev[1])]
    else:
        logits = cross_val_predict(classifier, items, labels, cv=FOLDS, method="decision_function")
    tuned = offsets_for_f1(torch.tensor(logits).float(), torch.tensor(labels))
    return lambda some, offsets=tuned: [
        classes[one] for one in (classifier.decision_function(some) + offsets).argmax(1)
    ]


def train(chats: list[Dialogue], dev: list[Dialogue], seed: int) -> Judge:
    of_chats = _classifier(
        lambda chat: chat.customer_turns,
        lambda chat: [turn for turn in chat.turns if turn.role == SERVER],
        lambda chat: chat.customer_turns[-3:],
    )
    satisfaction = _tuned(of_chats, SATISFACTIONS, _rated(chats), _rated(dev))
    sentiment = _tuned(_classifier(lambda turn: [turn]), SENTIMENTS, _labelled(chats), _labelled(dev))

    def judge(held_out: Sequence[Dialogue]) -> Figures:
        (rated, ratings), (turns, labels) = _rated(held_out), _labelled(held_out)
        return figures(
            satisfaction=Confusion.of(SATISFACTIONS, ratings, satisfaction(rated) if rated else []),
            untuned=Confusion.of(SATISFACTIONS, ratings, satisfaction(rated, (0, 0, 0)) if rated else []),
            turns=Confusion.of(SENTIMENTS, labels, sentiment(turns)),
        )

    return judge
