"""Scores one chat, a turn at a time."""

from __future__ import annotations

from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues.scores import Satisfaction, Score, Sentiment
from rasa_ssa.dialogues.turns import CUSTOMER, SERVER, Turn
from rasa_ssa.satisfaction.inputs import closeness, full_closeness, replies
from rasa_ssa.satisfaction.model import Model

_NEUTRAL = Sentiment(0.0, 1.0, 0.0)
_FOREIGN = 0.5


class Monitor:
    """The running state of one chat. A turn costs the same however long the chat is.

    Example:
        >>> monitor = Monitor()
        >>> monitor.server("Our opening hours are 9 to 5.")
        >>> monitor.customer("That is not what I asked.").sentiment.label
        'negative'

    Args:
        model: The bundled one by default.
        signals: False spares a model of your own the time that the bundled one takes to add `anger` and
            `request` to its scores. They are then 0.

    Raises:
        SsaError: The model reads later turns, which a live chat does not have.
    """

    _live = True

    def __init__(self, model: Model | None = None, *, signals: bool = True) -> None:
        self.model = model or Model.load()
        if self._live and not self.model.causal:
            raise SsaError(
                f"The model in {self.model.folder} reads later turns, so it can score only finished chats. "
                "For live use, train it again without --full-context."
            )
        self.satisfaction = Satisfaction(*self.model.config.prior)
        self.turns_seen = 0
        self._state = self.model.initial_state
        self._last_customer = -1
        self._servers: deque[tuple[int, np.ndarray]] = deque(maxlen=self.model.span)
        # Ratings teach neither anger nor requests for a person.
        self._signal_source = Monitor() if signals and not self.model.config.signals else None

    def add(self, turn: Turn) -> Score | None:
        """Take the next turn, of either role. A customer turn gets a score."""
        if turn.role == CUSTOMER:
            return self.customer(turn.text)
        self.server(turn.text)
        return None

    def server(self, text: str) -> None:
        """Take what the bot or an agent said. It is context for the customer turns that follow."""
        vector = self.model.vector(text, SERVER)
        if vector is not None:
            self._servers.append((self.turns_seen, vector))
        self.turns_seen += 1
        if self._signal_source:
            self._signal_source.server(text)

    def customer(self, text: str) -> Score:
        """Score what the customer said, and update the satisfaction."""
        vector = self.model.vector(text, CUSTOMER)
        score = None if vector is None else self._step(vector)
        score = score or Score(_NEUTRAL, self.satisfaction, read=False)
        self.turns_seen += 1
        if self._signal_source:
            signals = self._signal_source.customer(text)
            score = replace(score, anger=signals.anger, request=signals.request)
        return score

    def read_ahead(self, text: str) -> None:
        """Put a customer's message into the model's cache, so that `customer` has little left to do."""
        self.model.vector(text, CUSTOMER)
        if self._signal_source:
            self._signal_source.read_ahead(text)

    def _clues(self) -> Sequence[tuple[int, np.ndarray]]:
        return self._servers

    def _closeness(self, positions: Sequence[int]) -> np.ndarray:
        return closeness([self.turns_seen], positions, self.model.span)

    def _step(self, vector: np.ndarray) -> Score | None:
        position = self.turns_seen
        # The graph needs a server turn; one at the customer's own position is masked.
        positions, vectors = zip(*self._clues() or [(position, self.model.blank_vector)], strict=True)
        values, attention, state = self.model.step(
            vector,
            np.array(vectors),
            self._closeness(positions),
            replies([self._last_customer], [position], positions),
            self._state,
        )
        weight, anger, request, foreign = values[6:]
        if not self.model.config.signals:
            anger = request = 0.0
        elif foreign > _FOREIGN:
            return None
        self._state, self._last_customer = state, position
        self.satisfaction = Satisfaction(*values[3:6])
        strongest = int(attention.argmax())
        clue_weight = float(attention[strongest])
        clue = positions[strongest] if clue_weight else None
        return Score(Sentiment(*values[:3]), self.satisfaction, weight, clue, clue_weight, anger, request)


class _Hindsight(Monitor):
    """Walks through a finished chat with all of its server turns in view."""

    _live = False

    def __init__(self, model: Model, turns: Sequence[Turn], *, signals: bool) -> None:
        super().__init__(model, signals=signals)
        self._length = len(turns)
        self._all_servers = [
            (position, vector)
            for position, turn in enumerate(turns)
            if turn.role != CUSTOMER and (vector := model.vector(turn.text, SERVER)) is not None
        ]

    def _clues(self) -> Sequence[tuple[int, np.ndarray]]:
        first, last = (
            bisect_left(self._all_servers, self.turns_seen + offset, key=lambda server: server[0])
            for offset in (-self.model.span, self.model.span)
        )
        return self._all_servers[first:last]

    def _closeness(self, positions: Sequence[int]) -> np.ndarray:
        model = self.model
        return full_closeness([self.turns_seen], positions, model.span, self._length, model.config.clues)


def score_turns(model: Model, turns: Iterable[Turn], *, signals: bool = True) -> list[Score | None]:
    """Score a finished chat with any model, causal or not. A server turn's entry is None."""
    turns = list(turns)
    monitor = Monitor(model, signals=signals) if model.causal else _Hindsight(model, turns, signals=signals)
    return [monitor.add(turn) for turn in turns]
