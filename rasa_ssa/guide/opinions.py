"""Turn a review's mined passages into scored opinions, weighing the rules against the passage model."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

from rasa_ssa.guide.clauses import MIN_PRESENCE, Verdict
from rasa_ssa.guide.cluster import Clusters
from rasa_ssa.guide.extract import Phrase
from rasa_ssa.guide.lexicon import Lexicon
from rasa_ssa.guide.mine import Passage
from rasa_ssa.guide.score import MIDDLE, Scores, polarity

# What a rule's phrase adds to the model's log-odds that its aspect is judged at all. The model has seen
# people's labels for the first four aspects, and mostly the rules' own for the others.
RULE_WEIGHT = {
    "food": 1.5,
    "service": 1.5,
    "atmosphere": 1.5,
    "noise": 1.5,
    "price": 4,
    "portion": 4,
    "place": 4,
}
# What each point of the rules' score above the middle adds to the log-odds of praise over blame.
RULE_POLARITY_WEIGHT = 0.8
# How far from the middle a clause scores when the model is unsure, and when it is certain.
CLAUSE_REACH = 0.4, 1.2


class Opinion(NamedTuple):
    """A scored phrase. `topic` is empty for a widow; `sentence_span` says where to quote from."""

    text: str
    aspect: str
    score: float
    topic: str
    sentence_span: tuple[int, int]
    phrase: Phrase | None = None


class Analysis(NamedTuple):
    """A review's opinions, and one score for each aspect that it judges."""

    opinions: list[Opinion]
    aspects: dict[str, float]


class Judge:
    """Applies one set of clusters and scores."""

    def __init__(self, clusters: Clusters, scores: Scores) -> None:
        self.clusters, self.scores = clusters, scores

    @classmethod
    def bundled(cls, lexicon: Lexicon) -> Judge:
        """With what was learned from open data, as far as it concerns the lexicon's aspects."""
        tables, names = lexicon.tables, lexicon.aspects.names
        topics, widows = (
            {word: aspect for word, aspect in tables[table].items() if aspect in names}
            for table in ("topics", "widows")
        )
        scores = Scores(tables["scores"], tables["adverbs"], tables["negation"])
        return cls(Clusters(lexicon.aspects, topics, widows), scores)

    def analyze(self, passages: Iterable[Passage]) -> Analysis:
        opinions: list[Opinion] = []
        scores = defaultdict(list)
        for passage in passages:
            by_aspect: dict[str | None, list[Opinion]] = defaultdict(list)
            for phrase in passage.phrases:
                aspect = self.clusters.aspect(phrase.topic, phrase.word)
                if opinion := self._scored(phrase, aspect):
                    by_aspect[aspect].append(opinion)
            verdicts = {verdict.aspect: verdict for verdict in passage.verdicts or ()}
            for aspect in self.clusters.aspects.names:
                found = by_aspect.get(aspect, [])
                if aspect in verdicts or (found and passage.verdicts is not None and aspect in RULE_WEIGHT):
                    found, score = _reconciled(aspect, found, verdicts.get(aspect), by_aspect.get(None, []))
                else:
                    score = _mean(found)
                if found:
                    opinions += found
                    scores[aspect].append(score)
        opinions.sort(key=lambda opinion: opinion.sentence_span[0])
        return Analysis(opinions, {aspect: round(fmean(found), 2) for aspect, found in scores.items()})

    def _scored(self, phrase: Phrase, aspect: str | None) -> Opinion | None:
        score = self.scores.of_phrase(phrase, self.clusters.aspects.senses.get(aspect or "", {}))
        if score is None:
            return None
        return Opinion(phrase.text, aspect or "", round(score, 2), phrase.topic, phrase.sentence_span, phrase)


def _mean(opinions: list[Opinion]) -> float:
    return fmean([opinion.score for opinion in opinions]) if opinions else MIDDLE


def _reconciled(
    aspect: str, found: list[Opinion], verdict: Verdict | None, homeless: list[Opinion]
) -> tuple[list[Opinion], float]:
    """The opinions that stand, and the passage's score for the aspect.

    Args:
        aspect: The aspect.
        found: The rules' opinions of it.
        verdict: The model's, if it saw any chance of one.
        homeless: The rules' opinions that fit no aspect, such as those of a dish that is not listed.
    """
    negative, positive = (verdict.negative, verdict.positive) if verdict else (MIN_PRESENCE / 2,) * 2
    negative, positive = max(negative, 1e-3), max(positive, 1e-3)
    presence = math.log((negative + positive) / max(1 - negative - positive, 1e-3))
    if presence + (RULE_WEIGHT[aspect] if found else 0) <= 0:
        return [], MIDDLE
    ruled = _mean(found)
    praise = math.log(positive / negative) + RULE_POLARITY_WEIGHT * (ruled - MIDDLE)
    sign = 1 if praise > 0 else -1
    low, high = CLAUSE_REACH
    if verdict is None or (found and sign * (ruled - MIDDLE) >= low / 2):
        return found, ruled

    score = round(MIDDLE + sign * (low + (high - low) * math.tanh(abs(praise) / 4)), 2)

    def in_clause(opinion: Opinion) -> bool:
        start, end = verdict.clause_span
        return opinion.phrase is not None and start <= opinion.phrase.word_span[0] < end

    if any(polarity(opinion.score) == sign for opinion in found):
        return found, score  # a mixed passage: the phrases stand, and the model says which side weighs more
    adopted = [o._replace(aspect=aspect) for o in homeless if in_clause(o) and polarity(o.score) == sign]
    if adopted and not found and all(opinion.topic for opinion in adopted):
        return adopted, _mean(adopted)
    clause = Opinion(verdict.text, aspect, score, verdict.topic, verdict.sentence_span)
    return [*(opinion for opinion in found if not in_clause(opinion)), clause], score
