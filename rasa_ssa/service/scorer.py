"""Scores a whole dialogue for each request, and remembers it, so that its next turn costs only that turn."""

from __future__ import annotations

import hashlib
import json
import sys
import threading
from collections import OrderedDict
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues import Dialogue, Turn
from rasa_ssa.dialogues.sources.records import EXAMPLE, UnknownRole, dialogue_from_record
from rasa_ssa.escalation.chat import Chat
from rasa_ssa.project.monitoring import Monitoring
from rasa_ssa.reports.scoring import turn_record
from rasa_ssa.tables.rows import Row, column_key

MOST_TURNS = 5_000
_CACHE_BYTES = 128 * 2**20
_CHAT_BYTES = 24_000  # a monitor and the rules' history, apart from their texts
_TURNS_A_STEP = 16

Steps = Generator[None, None, bytes]
"""Work on one request, which pauses now and then so that others get a turn. It returns the JSON answer."""


def advance(steps: Steps) -> bytes | None:
    """Do one step. Returns the answer after the last."""
    try:
        next(steps)
    except StopIteration as finished:
        answer: bytes = finished.value
        return answer
    return None


class TooLarge(SsaError):
    """The request is past a limit."""


@dataclass
class _Progress:
    """A dialogue as far as it has been scored."""

    chat: Chat
    satisfaction: dict[str, float]
    records: list[str] = field(default_factory=list)
    """The JSON of each turn's entry in the answer."""
    size: int = _CHAT_BYTES

    def add(self, turn: Turn) -> None:
        record = turn_record(turn, *self.chat.add(turn) or ())
        self.satisfaction = record.get("satisfaction", self.satisfaction)
        self.records.append(json.dumps(record))
        self.size += sys.getsizeof(self.records[-1]) + sys.getsizeof(turn.text)

    def answer(self, name: str) -> bytes:
        start = json.dumps({"id": name, "satisfaction": self.satisfaction})[:-1]
        return f'{start}, "turns": [{", ".join(self.records)}]}}'.encode()


class DialogueScorer:
    """Safe to share between threads. Its cache is keyed by content alone, so it never changes an answer."""

    def __init__(self, monitoring: Monitoring, *, cache_bytes: int = _CACHE_BYTES) -> None:
        monitoring.chat().customer("Hello")  # warms the model up, so that a broken one fails at start-up
        self._monitoring, self._room = monitoring, cache_bytes
        self._cache: OrderedDict[bytes, _Progress] = OrderedDict()
        self._lock = threading.Lock()

    def score(self, body: bytes) -> bytes:
        """All of `steps` at once."""
        steps = self.steps(body)
        while (answer := advance(steps)) is None:
            pass
        return answer

    def steps(self, body: bytes) -> Steps:
        """Score the dialogue in a request's body.

        Raises:
            SsaError: It is not a dialogue, or has too many turns.
        """
        record = _record_in(body)
        # Reading a turn costs several times more than hashing it, so turns that are known are not read again.
        given = record["turns"] if isinstance(record.get("turns"), list) else []
        keys = _prefix_keys(given)
        known, progress = self._take(keys)
        try:
            dialogue = _dialogue({**record, "turns": given[known:]} if known else record)
        except SsaError:
            _dialogue(record)  # fails too, and counts the turns as the caller does
            raise
        for number, turn in enumerate(dialogue.turns, 1):
            progress.add(turn)
            if number % _TURNS_A_STEP == 0:
                yield
        answer = progress.answer(dialogue.id)
        if keys:
            self._keep(keys[-1], progress)
        return answer

    def _take(self, keys: Sequence[bytes]) -> tuple[int, _Progress]:
        """The longest known start of a dialogue. It leaves the cache, since the caller will change it."""
        with self._lock:
            for known in range(len(keys), 0, -1):
                if progress := self._cache.pop(keys[known - 1], None):
                    self._room += progress.size
                    return known, progress
        chat = self._monitoring.chat()
        return 0, _Progress(chat, chat.monitor.satisfaction._asdict())

    def _keep(self, key: bytes, progress: _Progress) -> None:
        with self._lock:
            if key not in self._cache:
                self._cache[key] = progress
                self._room -= progress.size
            while self._room < 0:
                self._room += self._cache.popitem(last=False)[1].size


def _record_in(body: bytes) -> dict[str, Any]:
    try:
        record = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise SsaError(f"The request is not valid JSON ({error}). Send one dialogue: {EXAMPLE}") from error
    if not isinstance(record, dict):
        raise SsaError(f"The request must be one JSON object, like {EXAMPLE}.")
    return {column_key(key): value for key, value in record.items()}


class _Request(Row):
    @property
    def place(self) -> str:
        return "The request"


def _dialogue(record: dict[str, Any]) -> Dialogue:
    # A chat's rating changes no score, so one on another scale is no reason to refuse it.
    unrated = {**record, "rating": None, "satisfaction": None}
    try:
        return dialogue_from_record(_Request(Path("request"), 1, unrated))
    except UnknownRole as error:  # its advice is about an option that a caller cannot give
        raise SsaError(error.problem) from error


def _prefix_keys(turns: Sequence[Any]) -> list[bytes]:
    """For each turn, a hash of the dialogue up to there. It is cryptographic, so no two chats share one."""
    if len(turns) > MOST_TURNS:
        raise TooLarge(f"The dialogue has {len(turns):,} turns. Send only its last {MOST_TURNS:,} or fewer.")
    digest, keys = hashlib.blake2b(digest_size=16), []
    for turn in turns:
        digest.update(f"{turn!r}\n".encode())
        keys.append(digest.digest())
    return keys
