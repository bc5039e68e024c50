"""Chooses the turns that are worth a labeller's time."""

from __future__ import annotations

import hashlib
import heapq
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Generic, NamedTuple, TypeVar

from rasa_ssa.dialogues.scores import Score
from rasa_ssa.dialogues.turns import CUSTOMER, Dialogue, payload_intent
from rasa_ssa.escalation import Escalator, History
from rasa_ssa.escalation.rules import Requested, ThresholdRule

RANDOM_SHARE = 0.25

ScoredChat = tuple[Dialogue, Sequence[Score | None]]

_Item = TypeVar("_Item")
_CANDIDATES_A_CHOICE = 8
# Evidence this far from a rule's threshold is no longer near it.
_NEAR = 0.2
_NEAR_WEIGHT = 0.5
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d\u3040-\u9fff]+")


class Choice(NamedTuple):
    """The turn `dialogue.turns[position]`."""

    dialogue: Dialogue
    position: int
    at_random: bool | None


class _Best(Generic[_Item]):
    """Keeps the items with the highest values."""

    def __init__(self, size: int) -> None:
        self._size, self._order = size, count()
        self._heap: list[tuple[float, int, _Item]] = []

    def offer(self, value: float, item: _Item) -> None:
        heapq.heappush(self._heap, (value, next(self._order), item))
        if len(self._heap) > self._size:
            heapq.heappop(self._heap)

    def ranked(self) -> list[tuple[float, _Item]]:
        return [(value, item) for value, _, item in sorted(self._heap, reverse=True)]


def choose_turns(
    chats: Iterable[ScoredChat],
    limit: int,
    rules: Escalator | None = None,
    *,
    random_share: float = RANDOM_SHARE,
    checks: int = 0,
    seed: int = 0,
) -> list[Choice]:
    """Up to `limit` customer turns without a sentiment, in a mixed order. Memory grows with `limit` alone.

    A share is drawn at random, so that a model can be measured on them without bias. The rest are those that
    the model is least sure of, or that nearly did or did not escalate, spread over many wordings and chats.

    Args:
        chats: Each dialogue with a score, or None, for each of its turns.
        limit: How many to choose.
        rules: Whose thresholds count. By default, the built-in rules'.
        random_share: From 0 to 1.
        checks: How many of the turns should be ones that a person has labelled, to compare another labeller
            with. There are more if too few other turns are left. Their `at_random` is as it was.
        seed: The same seed draws the same turns from the same chats, in whichever order they come.
    """
    rules = rules or Escalator()
    drawn: _Best[Choice] = _Best(limit)
    labelled: _Best[Choice] = _Best(limit if checks else 0)
    hard: _Best[Choice] = _Best(limit * _CANDIDATES_A_CHOICE)
    repeats: Counter[int] = Counter()
    for dialogue, scores in chats:
        for position, worth in _worths(dialogue, scores, rules):
            turn, luck = dialogue.turns[position], _luck(seed, dialogue, position)
            if turn.sentiment is None:
                drawn.offer(luck, Choice(dialogue, position, True))
                if worth > _NEAR:  # or one puzzling "no", said a thousand times, would fill the candidates
                    repeats[wording := hash(_words(turn.text))] += 1
                    worth /= repeats[wording] ** 0.5
                hard.offer(worth, Choice(dialogue, position, False))
            elif turn.is_labelled_by_a_person:
                labelled.offer(luck, Choice(dialogue, position, turn.at_random))
    unlabelled, known = ([choice for _, choice in best.ranked()] for best in (drawn, labelled))
    chosen = known[: max(checks, limit - len(unlabelled))]
    at_random = unlabelled[: round(random_share * min(limit - len(chosen), len(unlabelled)))]
    taken = {(id(one.dialogue), one.position) for one in at_random}
    candidates = [
        (worth, one) for worth, one in hard.ranked() if (id(one.dialogue), one.position) not in taken
    ]
    chosen += at_random
    chosen += _varied(candidates, limit - len(chosen))
    # Mixed, so that a labeller who stops half-way has done some of each kind.
    return sorted(chosen, key=lambda one: _luck(~seed, one.dialogue, one.position))


def _worths(
    dialogue: Dialogue, scores: Sequence[Score | None], rules: Escalator
) -> Iterator[tuple[int, float]]:
    """Each typed customer turn's position, and how much its label would teach."""
    history = History()
    for position, (turn, score) in enumerate(zip(dialogue.turns, scores, strict=True)):
        history.add(turn, score)
        if turn.role != CUSTOMER or not turn.text.strip() or payload_intent(turn.text):
            continue
        if not (score and score.read):
            yield position, 0.0
            continue
        distances = [_NEAR]
        for rule in (configured.rule for configured in rules.rules):
            if isinstance(rule, ThresholdRule):
                distances.append(abs(rule.strength(history.exchanges) - rule.threshold))
            elif isinstance(rule, Requested):
                distances.append(abs(score.request - rule.threshold))
        doubt = 4 * score.sentiment.negative * (1 - score.sentiment.negative)
        yield position, doubt + _NEAR_WEIGHT * (1 - min(distances) / _NEAR)


def _luck(seed: int, dialogue: Dialogue, position: int) -> float:
    """A random number that belongs to one turn, so that new chats do not change which old ones are drawn."""
    key = f"{seed}\0{dialogue.id}\0{position}\0{dialogue.turns[position].text}".encode(errors="replace")
    return int.from_bytes(hashlib.blake2b(key, digest_size=6).digest(), "big")


def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text[:1000].casefold()) or [text[:20]])


def _varied(candidates: Sequence[tuple[float, Choice]], wanted: int) -> list[Choice]:
    """Pick the most useful turns one by one. A turn's value drops once its words or its chat are picked."""
    words = [_words(one.dialogue.turns[one.position].text) for _, one in candidates]
    seen: Counter[str] = Counter()
    chats: Counter[int] = Counter()

    def value(number: int) -> float:
        worth, choice = candidates[number]
        novelty = sum(1 / (1 + seen[word]) for word in sorted(words[number])) / len(words[number])
        return worth * novelty**0.5 / (1 + chats[id(choice.dialogue)]) ** 0.5

    queue = [(-worth, number) for number, (worth, _) in enumerate(candidates)]
    heapq.heapify(queue)
    chosen: list[Choice] = []
    while queue and len(chosen) < wanted:
        _, number = heapq.heappop(queue)
        # Values only fall, so a turn that still leads after its value is recomputed is the best.
        if queue and (entry := (-value(number), number)) > queue[0]:
            heapq.heappush(queue, entry)
            continue
        chosen.append(candidates[number][1])
        seen.update(words[number])
        chats[id(chosen[-1].dialogue)] += 1
    return chosen
