"""A scored chat as a series of exchanges: how the customer felt, what the bot said, and how they took it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from rasa_ssa.dialogues import CUSTOMER, Turn
from rasa_ssa.dialogues.scores import Score
from rasa_ssa.dialogues.turns import AGENT, payload_intent
from rasa_ssa.reports.scoring import ScoredDialogue

# What followed a reply.
CALM, SOURED, ALREADY_UNHAPPY, LEFT, UNREAD = range(5)


class Mood(NamedTuple):
    """The sentiment of one customer message, and the probability that it is negative."""

    label: str
    negative: float
    text: str


@dataclass(frozen=True)
class Exchange:
    """The bot's replies to a customer, who may have said nothing yet."""

    asked: Turn | None
    replies: list[Turn]
    outcome: int
    risk: float
    """The most negative that the customer had been before the replies."""
    reaction: Mood | None


def mood_of(turn: Turn, score: Score | None) -> Mood | None:
    """A person's label overrides the model. None for a message that the model did not read."""
    if turn.role == CUSTOMER and turn.sentiment:
        return Mood(turn.sentiment, float(turn.sentiment == "negative"), turn.text)
    return Mood(score.sentiment.label, score.sentiment.negative, turn.text) if score and score.read else None


def exchanges(chat: ScoredDialogue) -> Iterator[Exchange]:
    """One for each run of server turns, unless a person wrote any of them. A chat sours at most once."""
    pairs = zip(chat.dialogue.turns, chat.scores, strict=True)
    runs = [list(run) for _, run in groupby(pairs, lambda pair: pair[0].role)]
    asked, unhappy, soured, risk = None, False, False, 0.0
    for run, following in zip(runs, [*runs[1:], []], strict=False):
        turns = [turn for turn, _ in run]
        if turns[0].role == CUSTOMER:
            asked = turns[-1]
            if worst := _worst(run):  # pressing a button does not cheer anyone up
                unhappy, risk = worst.label == "negative", max(risk, worst.negative)
        elif not any(AGENT in turn.tags for turn in turns):
            reaction = _worst(following)
            answers = [turn for turn, _ in following]
            outcome = ALREADY_UNHAPPY if unhappy or soured else _outcome(answers, reaction)
            soured |= outcome == SOURED
            yield Exchange(asked, turns, outcome, risk, reaction)


def _worst(run: list[tuple[Turn, Score | None]]) -> Mood | None:
    moods = filter(None, (mood_of(*pair) for pair in run))
    return max(moods, key=lambda mood: (mood.label == "negative", mood.negative), default=None)


def _outcome(answers: list[Turn], reaction: Mood | None) -> int:
    if reaction:
        return SOURED if reaction.label == "negative" else CALM
    if not answers:
        return LEFT
    # A button press counts as calm, or a reply with buttons would be judged only by those who typed.
    return CALM if any(payload_intent(turn.text) for turn in answers) else UNREAD
