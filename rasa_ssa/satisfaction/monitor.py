"""Scores one chat, a turn at a time."""

from __future__ import annotations

from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues.scores import Opinion, Satisfaction, Score, Sentiment
from rasa_ssa.dialogues.turns import CUSTOMER, SERVER, Turn
from rasa_ssa.satisfaction.assent import agreed_to, chosen_option, is_only_yes
from rasa_ssa.satisfaction.folder import ModelConfig
from rasa_ssa.satisfaction.inputs import closeness, exchange_before, full_closeness, replies
from rasa_ssa.satisfaction.model import Encoded, Model
from rasa_ssa.satisfaction.phrases import spelled_out

_NEUTRAL = Sentiment(0.0, 1.0, 0.0)
# Only the model that came with format 1 says whether a text is in a language that it cannot read.
_FOREIGN = 0.5
# A turn has a clue if it is at least a correction or a complaint, and a server turn is likelier than none.
_UNHAPPY, _LIKELY = 0.25, 0.5
# A lower score changes no decision, so it is not worth a second pass.
_WORTH_CHECKING = 0.15
_SHORT_TOKENS = 12
_PLAINLY_NEUTRAL = 0.8
_YES = "Yes please"  # the model knows this one far better than "dale" or "might as well"


class _ServerTurn(NamedTuple):
    position: int
    words: str
    vector: np.ndarray


class Reading(NamedTuple):
    """One pass of a message through the network."""

    score: Score
    vector: np.ndarray
    state: np.ndarray
    is_foreign: bool


class Monitor:
    """The running state of one chat. A turn costs the same however long the chat is.

    Example:
        >>> monitor = Monitor()
        >>> monitor.server("Our opening hours are 9 to 5.")
        >>> monitor.customer("That is not what I asked.").sentiment.label
        'negative'

    Args:
        model: The bundled one by default.
        signals: False spares a model of your own the time that the bundled one takes to add `anger`,
            `request` and `clue` to its scores. They are then 0, or None.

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
        self._last_customer, self._last_words = -1, ""
        self.reading: Reading | None = None
        """Of the latest message that could be read."""
        self._servers: deque[_ServerTurn] = deque(maxlen=self.model.span)
        # A model that learned from ratings cannot score anger or requests, so the bundled one does.
        self._signal_source = Monitor() if signals and not self.model.config.signals else None
        self._bundled: Opinion | None = None
        if self.model.config.signals and self.model.config.bundled_escalation:
            self._bundled = Opinion(_NEUTRAL, Satisfaction(*ModelConfig.prior))

    def add(self, turn: Turn) -> Score | None:
        """Take the next turn, of either role. A customer turn gets a score."""
        if turn.role == CUSTOMER:
            return self.customer(turn.text)
        self.server(turn.text)
        return None

    def server(self, text: str) -> None:
        """Take what the bot or an agent said. It is context for the customer turns that follow."""
        if turn := self.model.read(text, SERVER):
            self._servers.append(_ServerTurn(self.turns_seen, turn.words, turn.vector))
        self.turns_seen += 1
        if self._signal_source:
            self._signal_source.server(text)

    def customer(self, text: str) -> Score:
        """Score what the customer said, and update the satisfaction."""
        message = self.model.read(text, CUSTOMER)
        score = (message and self._step(message)) or self._unread()
        self.turns_seen += 1
        if self._signal_source:
            bundled = self._signal_source.customer(text)
            score = replace(score, anger=bundled.anger, request=bundled.request)
            if self.model.config.bundled_escalation:
                score = replace(score, bundled=bundled.for_escalation)
            if score.sentiment.negative >= _UNHAPPY:
                score = replace(score, clue=bundled.clue, clue_weight=bundled.clue_weight)
        return score

    def read_ahead(self, text: str) -> None:
        """Put a customer's message into the model's cache, so that `customer` has less left to do."""
        self.model.read(text, CUSTOMER)
        if self._signal_source:
            self._signal_source.read_ahead(text)

    def _unread(self) -> Score:
        bundled = self._bundled._replace(sentiment=_NEUTRAL) if self._bundled else None
        return Score(_NEUTRAL, self.satisfaction, read=False, bundled=bundled)

    def _clues(self) -> Sequence[_ServerTurn]:
        return self._servers

    def _closeness(self, positions: Sequence[int]) -> np.ndarray:
        return closeness([self.turns_seen], positions, self.model.span)

    def _step(self, message: Encoded) -> Score | None:
        said = {turn.position: turn.words for turn in self._servers}
        before, after = exchange_before(self.turns_seen, self._last_customer, said, self.model.span)
        earlier, answers = tuple(self._last_words for _ in before), tuple(said[one] for one in after)
        reading = self._read(message, earlier, answers)
        if reading.is_foreign:
            return None
        if self.model.config.joint and self.model.config.signals:
            request = self._request(message, reading.score.request, answers)
            reading = self._second_look(message, reading)
            if request != reading.score.request:
                reading = reading._replace(score=replace(reading.score, request=request))
        self.reading, self._last_customer, self._last_words = reading, self.turns_seen, message.words
        self._state, self._bundled = reading.state, reading.score.bundled
        self.satisfaction = reading.score.satisfaction
        return reading.score

    def _second_look(self, message: Encoded, reading: Reading) -> Reading:
        """Check that a short message's displeasure is its own: an address cannot outweigh an outburst."""
        negative, calm = _negative(reading.score), self.model.config.calm_alone
        if calm and message.tokens.shape[1] <= _SHORT_TOKENS and negative > _WORTH_CHECKING:
            alone = self._read(message)
            own = _negative(alone.score)
            if own < negative and (own < calm or self._is_plain(message)):
                return alone
        return reading

    def _is_plain(self, message: Encoded) -> bool:
        """Whether it would be neutral as a chat's first message. Praise will not do: it may be sarcasm."""
        opening = Monitor(self.model)._read(message)
        return opening.score.for_escalation.sentiment.neutral > _PLAINLY_NEUTRAL

    def _request(self, message: Encoded, request: float, answers: tuple[str, ...]) -> float:
        """A request must be in the message, the offer that it agrees to, or the option that it picks."""
        reply = "\n".join(answers)
        if (option := chosen_option(message.words, reply)) and (picked := self.model.read(option, CUSTOMER)):
            return self._read(picked).score.request
        offer = agreed_to(message.words, reply)
        if offer and is_only_yes(message.words) and (yes := self.model.read(_YES, CUSTOMER)):
            return self._read(yes, (), (offer,)).score.request
        if request <= _WORTH_CHECKING:
            return request
        # The model has met "pls" and "ppl" mostly in requests, and would take "3 ppl" for one.
        message = self.model.read(spelled_out(message.words), CUSTOMER) or message
        return min(request, self._read(message, (), (offer,) if offer else ()).score.request)

    def _read(
        self, message: Encoded, earlier: tuple[str, ...] = (), answers: tuple[str, ...] = ()
    ) -> Reading:
        """Score the next turn as if these were the exchange before it. It changes nothing."""
        model, position = self.model, self.turns_seen
        vector = model.in_context(message.words, earlier, answers)
        # The graph needs a server turn; one at the customer's own position is masked.
        positions, _, vectors = zip(
            *self._clues() or [_ServerTurn(position, "", model.blank_vector)], strict=True
        )
        values, attention, state = model.step(
            vector,
            np.array(vectors),
            self._closeness(positions),
            replies([self._last_customer], [position], positions),
            self._state,
        )
        bundled = None
        if self._bundled:
            values, bundled = values[:-6], Opinion(Sentiment(*values[-6:-3]), Satisfaction(*values[-3:]))
        sentiment, satisfaction, weight = Sentiment(*values[:3]), Satisfaction(*values[3:6]), values[6]
        anger, request, *foreign = values[7:] if model.config.signals else (0.0, 0.0)
        clue, clue_weight = None, 0.0
        if model.config.causes and sentiment.negative >= _UNHAPPY and attention.sum() >= _LIKELY:
            clue, clue_weight = positions[attention.argmax()], float(attention.max())
        score = Score(sentiment, satisfaction, weight, clue, clue_weight, anger, request, bundled=bundled)
        return Reading(score, vector, state, bool(foreign) and foreign[0] > _FOREIGN)


def _negative(score: Score) -> float:
    return score.for_escalation.sentiment.negative


class _Hindsight(Monitor):
    """Walks through a finished chat with all of its server turns in view."""

    _live = False

    def __init__(self, model: Model, turns: Sequence[Turn], *, signals: bool) -> None:
        super().__init__(model, signals=signals)
        self._length = len(turns)
        self._all_servers = [
            _ServerTurn(position, read.words, read.vector)
            for position, turn in enumerate(turns)
            if turn.role != CUSTOMER and (read := model.read(turn.text, SERVER))
        ]

    def _clues(self) -> Sequence[_ServerTurn]:
        first, last = (
            bisect_left(self._all_servers, self.turns_seen + offset, key=lambda server: server.position)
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
