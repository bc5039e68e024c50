"""The bar to beat: logistic regression on TF-IDF word 1-2-grams. It sees the whole chat at once."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline, make_union

from benchmarks.camil.runs import Figures, Judge, figures
from rasa_ssa.dialogues import SATISFACTIONS, SENTIMENTS, SERVER, Dialogue, Turn
from rasa_ssa.reports.metrics import Confusion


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


def train(chats: list[Dialogue], dev: list[Dialogue], seed: int) -> Judge:
    satisfaction = _classifier(
        lambda chat: chat.customer_turns,
        lambda chat: [turn for turn in chat.turns if turn.role == SERVER],
        lambda chat: chat.customer_turns[-3:],
    ).fit(*_rated(chats))
    sentiment = _classifier(lambda turn: [turn]).fit(*_labelled(chats))

    def judge(held_out: Sequence[Dialogue]) -> Figures:
        (rated, ratings), (turns, labels) = _rated(held_out), _labelled(held_out)
        return figures(
            satisfaction=Confusion.of(SATISFACTIONS, ratings, satisfaction.predict(rated) if rated else []),
            turns=Confusion.of(SENTIMENTS, labels, sentiment.predict(turns)),
        )

    return judge
