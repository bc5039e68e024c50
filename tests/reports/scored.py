"""Scored chats whose scores a test supplies."""

from rasa_ssa.dialogues import CUSTOMER, SERVER, Dialogue, Turn
from rasa_ssa.dialogues.scores import Satisfaction, Score, Sentiment
from rasa_ssa.reports.scoring import ScoredDialogue

CALM, UNEASY, UPSET, GLAD = (0.02, 0.9, 0.08), (0.4, 0.55, 0.05), (0.9, 0.08, 0.02), (0.01, 0.09, 0.9)


def says(mood, text="words", *, read=True, **fields):
    """A customer turn after which the satisfaction has the same three probabilities as the mood."""
    return Turn(CUSTOMER, text, **fields), Score(Sentiment(*mood), Satisfaction(*mood), weight=0.5, read=read)


def reply(response=None, text="A reply.", **fields):
    return Turn(SERVER, text, response=response, **fields), None


def scored_chat(*pairs, name="chat", rated=None):
    turns, scores = zip(*pairs, strict=True)
    last = next(filter(None, reversed(scores)))
    return ScoredDialogue(Dialogue(name, turns, rated), list(scores), [None] * len(turns), last.satisfaction)
