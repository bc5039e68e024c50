"""Turn a review's mined passages into scored opinions, weighing the rules against the passage model."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from statistics import fmean
from typing import NamedTuple

from rasa_ssa.guide.mining import scope
from rasa_ssa.guide.mining.lexicon import Lexicon
from rasa_ssa.guide.mining.mine import Passage
from rasa_ssa.guide.mining.passage_model import MIN_PRESENCE, Verdict
from rasa_ssa.guide.mining.phrase import LONG_WAIT, Phrase
from rasa_ssa.guide.scoring.cluster import Clusters
from rasa_ssa.guide.scoring.offsets import MIDDLE, Scores, polarity


class Weights(NamedTuple):
    """What is added to the model's log-odds that an aspect is judged: always, and on two conditions."""

    always: float
    if_rules_agree: float
    if_named: float


# Chosen on dev data. Nearly all of the model's training reviews judge the food, so it finds food too readily.
# It saw few people's labels for price, portion and place, so those need the rules' support. It finds noise in
# any mention of conversation, so noise needs a word about sound.
PRESENCE = {
    "food": Weights(-3.5, 4.7, 1.5),
    "service": Weights(-1.7, 2.9, 1.8),
    "atmosphere": Weights(-0.9, 2.0, 2.8),
    "noise": Weights(-6.5, 5.0, 8.7),
    "price": Weights(-2.7, 2.0, 5.5),
    "portion": Weights(-2.5, 5.5, 2.0),
    "place": Weights(-3.5, 6.5, 0.0),
}
# What is added to the log-odds of praise over blame: always, and for each point of the rules' score above
# the middle. The rules are surer on short sentences, and on forms that the model has seldom seen: wishes,
# "couldn't be better" and far-off negation. There, the model's own log-odds are capped.
PRAISE_BIAS, RULE_WEIGHT, SURE_RULE_WEIGHT, CAP_AGAINST_SURE_RULES = 0.45, 1.2, 4.0, 2.0
SHORT_SENTENCE_CHARACTERS = 50
# What one of those surer phrases adds to the log-odds that its aspect is judged.
SURE_PRESENCE = 5.0
# What is taken from those log-odds if the rules find nothing, and the model finds praise and blame as likely.
IF_TORN = 2.0
# What is added to them if the rules find nothing, and the model blames the food or the service. Complaints
# about those are often stories with no opinion word: "no one asked what was wrong".
IF_BLAMED = 1.5
# What is added for the most blamed aspect of an unhappy passage in which the rules find no opinion at all.
IF_UNEXPLAINED = 1.0
# What is taken if the rules find nothing, and the passage as a whole is neither praise nor blame.
IF_FLAT = 1.5
# Where the rules find nothing for an aspect: the weight of their other phrases in the model's clause, and of
# the log-odds that the whole passage is praise.
NEIGHBOUR_WEIGHT, TONE_WEIGHT = 2.0, 0.4
# How far from the middle a clause scores when the model is unsure, and when it is certain.
CLAUSE_REACH = 0.4, 1.4


class Opinion(NamedTuple):
    """A scored phrase. `topic` is empty for a widow; `sentence_span` says where to quote from.

    `phrase` is None where no opinion word gave the score: for a mark, and for the passage model's clause.
    """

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
        return cls(Clusters(lexicon.aspects, topics, widows, frozenset(tables["not_topics"])), scores)

    def analyze(self, passages: Iterable[Passage]) -> Analysis:
        opinions: list[Opinion] = []
        scores = defaultdict(list)
        marks: dict[str, list[Opinion]] = defaultdict(list)
        for passage in passages:
            ruled, spare = self._ruled(passage.phrases)
            verdicts = {verdict.aspect: verdict for verdict in passage.verdicts or ()}
            for aspect in self.clusters.aspects.names:
                found, verdict = ruled.get(aspect, []), verdicts.get(aspect)
                marked = [opinion for opinion in found if opinion.phrase is None]
                marks[aspect] += [mark for mark in marked if mark.topic not in self.clusters.aspects.dishes]
                if marked or passage.verdicts is None or aspect not in PRESENCE:
                    score = _mean(found)
                elif not (found or verdict) or not self._is_present(aspect, verdicts, ruled):
                    continue
                else:
                    found, score = (
                        _reconciled(found, verdict, spare, ruled) if verdict else (found, _mean(found))
                    )
                if found:
                    opinions += found
                    scores[aspect].append(score)
        opinions.sort(key=lambda opinion: opinion.sentence_span[0])
        # A reviewer's own mark for an aspect is its score, whatever else they say.
        means = {name: _mean(marks[name]) if marks[name] else fmean(each) for name, each in scores.items()}
        return Analysis(opinions, {name: round(mean, 2) for name, mean in means.items()})

    def _ruled(self, phrases: list[Phrase]) -> tuple[dict[str, list[Opinion]], list[Opinion]]:
        """The rules' opinions by aspect, and the spare ones: those with no aspect ("") or no score (0)."""
        clusters, ruled, spare = self.clusters, defaultdict(list), []
        labels = {phrase.topic_span[1] for phrase in phrases if phrase.mark}
        for phrase in phrases:
            if phrase.word_span[1] in labels:
                continue  # "Value for money: 2/5" is no praise
            aspect = clusters.aspect(phrase.topic, phrase.word) or ""
            score = round(self.scores.of_phrase(phrase, clusters.aspects.senses.get(aspect, {})) or 0, 2)
            opinion = Opinion(
                phrase.text,
                aspect,
                score,
                phrase.topic,
                phrase.sentence_span,
                None if phrase.mark else phrase,
            )
            if aspect and score:
                ruled[aspect].append(opinion)
            elif (aspect or score) and not phrase.mark and clusters.head(phrase.topic) not in clusters.never:
                spare.append(opinion)
        return ruled, spare

    def _is_present(self, aspect: str, verdicts: dict[str, Verdict], ruled: dict[str, list[Opinion]]) -> bool:
        """Whether a passage judges an aspect, by the model's odds and the rules' phrases together."""
        weights, found, verdict = PRESENCE[aspect], ruled.get(aspect, []), verdicts.get(aspect)
        chance = min(verdict.negative + verdict.positive, 0.9999) if verdict else MIN_PRESENCE / 2
        evidence = weights.if_named if verdict and verdict.is_named else 0.0
        if found:
            evidence += weights.if_rules_agree
            if any(_is_sure(opinion) or self._is_named_twice(opinion) for opinion in found):
                evidence += SURE_PRESENCE
        elif verdict:
            if not ruled and verdict.negative == max(other.negative for other in verdicts.values()):
                evidence += IF_UNEXPLAINED * verdict.tone[0] * verdict.negative / chance
            evidence -= IF_FLAT * (1 - sum(verdict.tone))
            evidence -= IF_TORN * 2 * min(verdict.positive, verdict.negative) / chance
            if aspect in ("food", "service"):
                evidence += IF_BLAMED * verdict.negative / chance
            # "We waited an hour for the bill" is explained by the rules, and says nothing of the price.
            is_explained = any(_is_in(verdict, other) for others in ruled.values() for other in others)
            if is_explained and not verdict.is_named and aspect in ("food", "price", "portion"):
                evidence -= SURE_PRESENCE
        return math.log(chance / (1 - chance)) + weights.always + evidence > 0

    def _is_named_twice(self, opinion: Opinion) -> bool:
        """In "rude staff", the word and the topic each point at the aspect."""
        aspects = self.clusters.aspects
        by_word = opinion.phrase and aspects.implies.get(opinion.phrase.word)
        return by_word == aspects.topics.get(self.clusters.head(opinion.topic)) == opinion.aspect


def _mean(opinions: list[Opinion]) -> float:
    return sum(opinion.score for opinion in opinions) / len(opinions) if opinions else MIDDLE


def _reconciled(
    found: list[Opinion], verdict: Verdict, spare: list[Opinion], ruled: dict[str, list[Opinion]]
) -> tuple[list[Opinion], float]:
    """The opinions that stand, and the passage's score for the verdict's aspect.

    Args:
        found: The rules' opinions of the aspect.
        verdict: The model's.
        spare: Phrases for which the verdict can supply what the rules lack: the aspect of an unlisted dish,
            or the score of an unlisted adjective.
        ruled: The rules' opinions of every aspect.
    """
    is_sure = bool(found) and all(map(_is_sure, found))
    praise = _log_odds(verdict.negative, verdict.positive) + PRAISE_BIAS
    if is_sure:
        praise = max(-CAP_AGAINST_SURE_RULES, min(CAP_AGAINST_SURE_RULES, praise))
    praise += (SURE_RULE_WEIGHT if is_sure else RULE_WEIGHT) * (_mean(found) - MIDDLE)
    if not found:
        in_its_clause = [
            o for each in (spare, *ruled.values()) for o in each if o.score and _is_in(verdict, o)
        ]
        praise += NEIGHBOUR_WEIGHT * (_mean(in_its_clause) - MIDDLE) + TONE_WEIGHT * _log_odds(*verdict.tone)
    sign = 1 if praise > 0 else -1
    low, high = CLAUSE_REACH
    score = round(MIDDLE + sign * (low + (high - low) * math.tanh(abs(praise) / 4)), 2)

    in_clause = partial(_is_in, verdict)
    if not any(map(in_clause, found)):
        completed = (
            o._replace(aspect=o.aspect or verdict.aspect, score=o.score or score) for o in spare if o.topic
        )
        found = found + [
            o for o in completed if in_clause(o) and o.aspect == verdict.aspect and polarity(o.score) == sign
        ]
    if sign * (_mean(found) - MIDDLE) >= low / 2:
        return found, _mean(found)
    if found and all(abs(opinion.score - MIDDLE) < low for opinion in found):
        return found, MIDDLE + sign * low / 2  # "it was okay" leans one way or the other, and no more
    if any(polarity(opinion.score) == sign for opinion in found):
        return found, score  # a mixed passage: the phrases stand, and the model says which side weighs more
    clause = Opinion(verdict.text, verdict.aspect, score, verdict.topic, verdict.sentence_span)
    return [*(opinion for opinion in found if not in_clause(opinion)), clause], score


def _log_odds(negative: float, positive: float) -> float:
    return math.log(max(positive, 1e-4) / max(negative, 1e-4))


def _is_in(verdict: Verdict, opinion: Opinion) -> bool:
    start, end = verdict.clause_span
    return opinion.phrase is not None and start <= opinion.phrase.word_span[0] < end


def _is_sure(opinion: Opinion) -> bool:
    start, end = opinion.sentence_span
    mood = opinion.phrase and opinion.phrase.mood
    is_rare = mood in (scope.UTMOST, scope.WISHED, scope.EXPECTED, scope.OUTDONE) or (
        mood == scope.NEGATED and opinion.score < MIDDLE
    )
    is_rare |= opinion.phrase is not None and opinion.phrase.word == LONG_WAIT
    return is_rare or end - start <= SHORT_SENTENCE_CHARACTERS
