"""Whether a new model is better than the bundled one, on chats that it was not trained on."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from rasa_ssa.dialogues import SATISFACTIONS, SENTIMENTS
from rasa_ssa.reports.metrics import Confusion, area_under_curve
from rasa_ssa.training.judging.splits import is_fairly_labelled
from rasa_ssa.training.judging.thresholds import FEWEST_OF_EACH, Escalations, Scored

ESCALATION = "escalation"

_RESAMPLES = 1000
_TAIL_PERCENT = 5
_FEWEST_CHATS = 10
# Escalation that seems this much worse holds a new model back, even if that could be chance.
_WORRYING_LOSS = 0.03

_Measure = Callable[[np.ndarray, np.ndarray, np.ndarray], float]
"""From the labels, one model's outputs, and how many times each row counts, to a figure."""


@dataclass(frozen=True)
class Contest:
    """Both models' figure for one subject. Higher is better."""

    subject: str
    count: int
    new: float
    bundled: float
    winner: str | None
    """ "new" or "bundled". None if another sample of as many chats could well put the other one ahead."""
    measure: str = "macro-F1"
    enough: bool = True
    """Whether two classes each have labels in ten chats. If not, there is no winner."""


@dataclass(frozen=True)
class Comparison:
    chats: int
    contests: tuple[Contest, ...]
    escalations: Escalations

    @property
    def verdict(self) -> str:
        won, lost = (
            " and ".join(contest.subject for contest in self.contests if contest.winner == winner)
            for winner in ("new", "bundled")
        )
        escalation = next((contest for contest in self.contests if contest.subject == ESCALATION), None)
        if won and lost:
            return f"The new model is better at {won}, and the bundled model is better at {lost}."
        if lost:
            return f"The bundled model is better than the new one at {lost}. Keep using the bundled model."
        if not any(contest.enough for contest in self.contests):
            return "There is not enough data to tell which model is better. Label more chats."
        if not won:
            return f"Neither model is clearly better on {self.chats} held-out chats. Keep the bundled one."
        better = f"The new model is better than the bundled one at {won}."
        if not escalation:
            return (
                f"{better} There is not enough data to compare escalations, so try it in shadow mode first."
            )
        if escalation.new < escalation.bundled - _WORRYING_LOSS:
            return f"{better} But it escalated less well, though that may be chance. Label more chats first."
        return f"{better} Use it."

    def lines(self) -> Iterator[str]:
        """The figures, for a person."""
        yield f"On {self.chats:,} held-out chats:"
        for one in self.contests:
            if one.subject != ESCALATION:
                figures = f"new {one.new:.3f}, bundled {one.bundled:.3f}"
                doubt = "" if one.enough else ", too few to judge by"
                yield f"- {one.subject}, {one.measure}: {figures} ({one.count:,} labels{doubt})"
        upset, budget = self.escalations.upset, self.escalations.budget
        chats = f"{upset.sum():,} upset and {(~upset).sum():,} calm chats"
        if budget is None:
            yield (
                f"\nEscalation: not enough data. There are {chats}, and it takes {FEWEST_OF_EACH} of each, "
                "rated or with most turns labelled. So the new thresholds escalate about as many chats as "
                "the bundled model does, whatever the budget."
            )
            return
        yield f"\nEscalation by the default rules on {chats}, tuned for {budget:.1%} false alarms:"
        for name, escalated in self.escalations.escalated.items():
            caught, false_alarms = escalated[upset].mean(), escalated[~upset].mean()
            yield f"- {name}: {caught:.0%} of upset caught, {false_alarms:.1%} of calm escalated"


def compare(
    pairs: Sequence[tuple[Scored, Scored]], escalations: Escalations, *, same_budget: bool
) -> Comparison:
    """Compare held-out chats as the new model and the bundled one scored them.

    Args:
        pairs: The new model's scores of a chat, and the bundled model's.
        escalations: What each would have escalated.
        same_budget: Whether the tuning aimed at the bundled model's own share of false alarms. If so, the new
            model must match the better of the bundled one as it is, and tuned.
    """
    ratings, turns = [], []
    for number, (new, bundled) in enumerate(pairs):
        rows = zip(new.dialogue.turns, new.scores, bundled.scores, strict=True)
        scored = [(turn, ours, theirs) for turn, ours, theirs in rows if ours and theirs]
        if new.dialogue.satisfaction and scored:
            rating, (_, ours, theirs) = SATISFACTIONS.index(new.dialogue.satisfaction), scored[-1]
            ratings.append((number, rating, ours.satisfaction, theirs.satisfaction))
        turns += [
            (number, SENTIMENTS.index(turn.sentiment), ours.sentiment, theirs.sentiment)
            for turn, ours, theirs in scored
            if turn.sentiment and is_fairly_labelled(turn)
        ]
    contests = []
    if ratings:
        chats, labels, *outputs = map(np.array, zip(*ratings, strict=True))
        contests.append(
            _contest("satisfaction", "macro-F1", _macro_f1, chats, labels, [one.argmax(1) for one in outputs])
        )
    if turns:
        chats, labels, *outputs = map(np.array, zip(*turns, strict=True))
        contests.append(
            _contest(
                "turn sentiment", "macro-F1", _macro_f1, chats, labels, [one.argmax(1) for one in outputs]
            )
        )
        if 0 < (labels == 0).mean() < 1:
            contests.append(
                _contest(
                    "finding negative turns",
                    "AUC",
                    area_under_curve,
                    chats,
                    labels == 0,
                    [one[:, 0] for one in outputs],
                )
            )
    if escalations.escalated:
        contests.append(_escalation_contest(escalations, same_budget))
    return Comparison(len(pairs), tuple(contests), escalations)


def _escalation_contest(escalations: Escalations, same_budget: bool) -> Contest:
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
    new, bundled = (measure(labels, one, np.ones(len(labels))) for one in outputs)
    common = sum(len(set(chats[labels == label])) >= _FEWEST_CHATS for label in np.unique(labels))
    if common < 2:
        return Contest(subject, len(labels), new, bundled, None, name, enough=False)
    # Whole chats are resampled, since the turns of one are not independent.
    distinct, owners = np.unique(chats, return_inverse=True)
    dice, leads = np.random.default_rng(0), []
    for _ in range(_RESAMPLES):
        times = np.bincount(dice.integers(len(distinct), size=len(distinct)), minlength=len(distinct))[owners]
        leads.append(measure(labels, outputs[0], times) - measure(labels, outputs[1], times))
    low, high = np.percentile(leads, [_TAIL_PERCENT, 100 - _TAIL_PERCENT])
    return Contest(
        subject, len(labels), new, bundled, "new" if low > 0 else "bundled" if high < 0 else None, name
    )


def _macro_f1(labels: np.ndarray, predicted: np.ndarray, times: np.ndarray) -> float:
    confusion = Confusion("123")
    confusion.counts = np.bincount(3 * labels + predicted, times, 9).reshape(3, 3)
    # Over the classes that were labelled, so that no model gains by forgetting one that nobody used.
    return float(np.mean([confusion.f1["123"[label]] for label in np.flatnonzero(confusion.counts.sum(1))]))


def _net_catch(upset: np.ndarray, escalated: np.ndarray, times: np.ndarray) -> float:
    caught, false_alarms = (
        (times * escalated)[side].sum() / max(times[side].sum(), 1) for side in (upset, ~upset)
    )
    return float(caught - false_alarms)
