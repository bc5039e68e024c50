"""Whether a new model is better than the bundled one, on chats that it was not trained on."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from rasa_ssa.dialogues import SATISFACTIONS, SENTIMENTS
from rasa_ssa.labelling.fairness import is_fairly_labelled
from rasa_ssa.reports.metrics import Confusion, area_under_curve
from rasa_ssa.satisfaction.folder import ModelConfig
from rasa_ssa.training.judging.thresholds import FEWEST_OF_EACH, Escalations, ScoredByBoth, Thresholds, tune

ESCALATION, FINDING = "escalation", "finding negative turns"

_RESAMPLES = 1000
_TAIL_PERCENT = 5
_FEWEST_CHATS = 10
# A sure lead of this much AUC on turns lets a model escalate, unless it seems to do that worse.
_WIDE_LEAD = 0.2

_Measure = Callable[[np.ndarray, np.ndarray, np.ndarray], float]
"""From the labels, one model's outputs, and how many times each row counts, to a figure."""


@dataclass(frozen=True)
class Contest:
    """Both models' figure for one subject. Higher is better."""

    subject: str
    count: int
    new: float
    bundled: float
    leads: tuple[float, float] | None
    """The range of the new model's lead in other samples. None unless two classes are each in ten chats."""
    measure: str = "macro-F1"

    @property
    def winner(self) -> str | None:
        """ "new" or "bundled". None if another sample of as many chats could well put the other one ahead."""
        low, high = self.leads or (0, 0)
        if low > 0:
            return "new"
        return "bundled" if high < 0 else None


@dataclass(frozen=True)
class Comparison:
    chats: int
    contests: tuple[Contest, ...]
    escalations: Escalations
    own_escalation: bool
    """Whether the new model escalates by its own scores. If not, the rules read the bundled model's."""

    @property
    def verdict(self) -> str:
        # A loss at escalation does not count, since the new model then leaves that to the bundled one.
        counted = [one for one in self.contests if self.own_escalation or one.subject != ESCALATION]
        won, lost = (
            " and ".join(contest.subject for contest in counted if contest.winner == winner)
            for winner in ("new", "bundled")
        )
        if won and lost:
            return f"The new model is better at {won}, and the bundled model is better at {lost}."
        if lost:
            return f"The bundled model is better than the new one at {lost}. Keep using the bundled model."
        if won:
            return f"The new model is better than the bundled one at {won}. Use it."
        if any(contest.leads for contest in self.contests):
            return f"Neither model is clearly better on {self.chats} held-out chats. Keep the bundled one."
        return "There is not enough data to tell which model is better. Label more chats."

    def lines(self) -> Iterator[str]:
        """The figures, for a person."""
        yield f"On {self.chats:,} held-out chats:"
        for one in self.contests:
            if one.subject != ESCALATION:
                figures = f"new {one.new:.3f}, bundled {one.bundled:.3f}"
                doubt = "" if one.leads else ", too few to judge by"
                yield f"- {one.subject}, {one.measure}: {figures} ({one.count:,} labels{doubt})"
        upset, budget = self.escalations.upset, self.escalations.budget
        chats = f"{upset.sum():,} upset and {(~upset).sum():,} calm chats"
        if budget is None:
            yield (
                f"\nEscalation: not enough data to compare, or to tune for a budget. There are {chats}, "
                f"and it takes {FEWEST_OF_EACH} of each, rated or with most turns labelled."
            )
        else:
            yield f"\nEscalation by the default rules on {chats}, tuned for {budget:.1%} false alarms:"
        for name, escalated in self.escalations.escalated.items():
            caught, false_alarms = escalated[upset].mean(), escalated[~upset].mean()
            yield f"- {name}: {caught:.0%} of upset caught, {false_alarms:.1%} of calm escalated"
        if not self.own_escalation:
            yield "The new model was not shown to escalate better, so it leaves that to the bundled one."
        elif any(one.subject == ESCALATION and one.winner for one in self.contests):
            yield "The new model escalates better, so its rules use its own scores and thresholds."
        else:
            yield f"The new model is far better at {FINDING}, so its rules use its own scores and thresholds."


def compare(
    config: ModelConfig, chats: Sequence[ScoredByBoth], usual: Thresholds, budget: float | None
) -> tuple[ModelConfig, Comparison]:
    """Compare a new model with the bundled one, and settle in its config how it escalates.

    The arguments are those of `tune`.
    """
    tuned = tune(config, chats, usual, budget)
    contests = _score_contests(config, chats)
    escalation = (
        [_escalation_contest(tuned.escalations, budget is None)] if tuned.escalations.escalated else []
    )
    far_better = any(one.subject == FINDING and one.leads and one.leads[0] > _WIDE_LEAD for one in contests)
    own = any(one.winner == "new" for one in escalation) or (
        far_better and all(one.new >= one.bundled for one in escalation)
    )
    if own and tuned.own.sentiment_offsets != config.sentiment_offsets:
        contests = _score_contests(tuned.own, chats)
    comparison = Comparison(len(chats), (*contests, *escalation), tuned.escalations, own)
    return tuned.own if own else tuned.bundled, comparison


def _score_contests(config: ModelConfig, chats: Sequence[ScoredByBoth]) -> list[Contest]:
    ratings, turns = [], []
    for number, chat in enumerate(chats):
        dialogue = chat.bundled.dialogue
        rows = zip(dialogue.turns, chat.new(config).scores, chat.bundled.scores, strict=True)
        scored = [(turn, ours, theirs) for turn, ours, theirs in rows if ours and theirs]
        if dialogue.satisfaction and scored:
            rating, (_, ours, theirs) = SATISFACTIONS.index(dialogue.satisfaction), scored[-1]
            ratings.append((number, rating, ours.satisfaction, theirs.satisfaction))
        turns += [
            (number, SENTIMENTS.index(turn.sentiment), ours.sentiment, theirs.sentiment)
            for turn, ours, theirs in scored
            if turn.sentiment and is_fairly_labelled(turn)
        ]
    contests = []
    for subject, labelled in (("satisfaction", ratings), ("turn sentiment", turns)):
        if not labelled:
            continue
        owners, labels, *outputs = map(np.array, zip(*labelled, strict=True))
        predicted = [one.argmax(1) for one in outputs]
        contests.append(_contest(subject, "macro-F1", _macro_f1, owners, labels, predicted))
        if labelled is turns and 0 < (labels == 0).mean() < 1:
            negative = [one[:, 0] for one in outputs]
            contests.append(_contest(FINDING, "AUC", area_under_curve, owners, labels == 0, negative))
    return contests


def _escalation_contest(escalations: Escalations, same_budget: bool) -> Contest:
    """At the bundled model's own false alarms, the new model must beat it both as it is and tuned."""
    upset, (as_it_is, tuned, new) = escalations.upset, escalations.escalated.values()
    rivals = [as_it_is, tuned] if same_budget else [tuned]
    rival = max(rivals, key=lambda escalated: _net_catch(upset, escalated, np.ones(len(upset))))
    return _contest(
        ESCALATION, "caught less false alarms", _net_catch, np.arange(len(upset)), upset, [new, rival]
    )


def _contest(
    subject: str,
    name: str,
    measure: _Measure,
    chats: np.ndarray,
    labels: np.ndarray,
    outputs: list[np.ndarray],
) -> Contest:
    """`chats`, `labels` and both models' `outputs` have a row for each label."""
    new, bundled = (measure(labels, one, np.ones(len(labels), int)) for one in outputs)
    common = sum(len(set(chats[labels == label])) >= _FEWEST_CHATS for label in np.unique(labels))
    if common < 2:
        return Contest(subject, len(labels), new, bundled, None, name)
    # Whole chats are resampled, since the turns of one are not independent.
    distinct, owners = np.unique(chats, return_inverse=True)
    dice, leads = np.random.default_rng(0), []
    for _ in range(_RESAMPLES):
        times = np.bincount(dice.integers(len(distinct), size=len(distinct)), minlength=len(distinct))[owners]
        leads.append(measure(labels, outputs[0], times) - measure(labels, outputs[1], times))
    low, high = np.percentile(leads, [_TAIL_PERCENT, 100 - _TAIL_PERCENT])
    return Contest(subject, len(labels), new, bundled, (low, high), name)


def _macro_f1(labels: np.ndarray, predicted: np.ndarray, times: np.ndarray) -> float:
    return Confusion.of_indexes(SENTIMENTS, labels, predicted, times).labelled_macro_f1  # any three names do


def _net_catch(upset: np.ndarray, escalated: np.ndarray, times: np.ndarray) -> float:
    caught, false_alarms = (
        (times * escalated)[side].sum() / max(times[side].sum(), 1) for side in (upset, ~upset)
    )
    return float(caught - false_alarms)
