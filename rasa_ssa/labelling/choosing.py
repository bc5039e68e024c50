"""Chooses the turns that are worth a labeller's time."""

from __future__ import annotations

import hashlib
import math
import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from rasa_ssa.dialogues.scores import Score
from rasa_ssa.dialogues.turns import CUSTOMER, Dialogue, payload_intent
from rasa_ssa.escalation import Escalator, History
from rasa_ssa.escalation.rules import Requested, ThresholdRule

RANDOM_SHARE = 0.25

ScoredChat = tuple[Dialogue, Sequence[Score | None]]

# Evidence this far from a rule's threshold is no longer near it.
_NEAR = 0.2
_NEAR_WEIGHT = 0.25
# One wording may be chosen once in this many turns. The same "no" can be calm or angry, by its context.
_TURNS_A_REPEAT = 10
_NOT_A_LETTER = re.compile(r"[\W\d]+")


class Choice(NamedTuple):
    """The turn `dialogue.turns[position]`."""

    dialogue: Dialogue
    position: int
    at_random: bool | None

    @property
    def place(self) -> tuple[int, int]:
        return id(self.dialogue), self.position


class _Best:
    """Keeps the choices with the highest values, and only one from each group."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._kept: dict[Hashable, tuple[float, Choice]] = {}

    def offer(self, value: float, choice: Choice, group: Hashable = None) -> None:
        group = group or choice.place
        if group not in self._kept or value > self._kept[group][0]:
            self._kept[group] = value, choice
        if len(self._kept) > 2 * self._size:
            self._trim()

    def ranked(self) -> list[Choice]:
        self._trim()
        return [choice for _, choice in self._kept.values()]

    def _trim(self) -> None:
        self._kept = dict(sorted(self._kept.items(), key=lambda item: -item[1][0])[: self._size])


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

    A share is drawn at random, so that a model can be measured on them without bias. The rest are drawn with
    a chance that grows with the model's doubt, and near a rule's threshold. Taking only the most doubtful
    turns teaches less, because a model that is new to a domain is also sure and wrong.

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
    drawn, hard, labelled = _Best(limit), _Best(limit), _Best(limit if checks else 0)
    repeats = math.ceil(limit / _TURNS_A_REPEAT)
    for dialogue, scores in chats:
        for position, worth in _worths(dialogue, scores, rules):
            turn, luck = dialogue.turns[position], _luck(f"{seed}", dialogue, position)
            if turn.sentiment is None:
                drawn.offer(luck, Choice(dialogue, position, True))
                # The highest of these values are a sample in proportion to worth (Efraimidis and Spirakis).
                value = worth / -math.log(_luck(f"{seed} hard", dialogue, position))
                group = _wording(turn.text), int(luck * repeats)
                hard.offer(value, Choice(dialogue, position, False), group)
            elif turn.is_labelled_by_a_person:
                labelled.offer(luck, Choice(dialogue, position, turn.at_random))
    unlabelled = drawn.ranked()
    known = labelled.ranked()[: max(checks, limit - len(unlabelled))]
    at_random = unlabelled[: round(random_share * min(limit - len(known), len(unlabelled)))]
    # If there are too few wordings, repeats fill the rest.
    spare = (choice._replace(at_random=False) for choice in unlabelled)
    chosen: dict[tuple[int, int], Choice] = {}
    for choice in (*known, *at_random, *hard.ranked(), *spare):
        chosen.setdefault(choice.place, choice)
    # Mixed, so that a labeller who stops half-way has done some of each kind.
    return sorted([*chosen.values()][:limit], key=lambda one: _luck(f"{seed} order", *one[:2]))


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
        doubt = math.sqrt(2 * sum(chance * abs(1 - chance) for chance in score.sentiment))
        yield position, doubt + _NEAR_WEIGHT * (1 - min(distances) / _NEAR)


def _luck(seed: str, dialogue: Dialogue, position: int) -> float:
    """A random number between 0 and 1 that belongs to one turn, so that new chats do not change it."""
    key = f"{seed}\0{dialogue.id}\0{position}\0{dialogue.turns[position].text}".encode(errors="replace")
    return (int.from_bytes(hashlib.blake2b(key, digest_size=6).digest(), "big") + 0.5) / 2**48


def _wording(text: str) -> str:
    return _NOT_A_LETTER.sub("", text[:1000].casefold())
