"""Which chats train a model, which tune it, and which judge it."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues import Dialogue, Turn
from rasa_ssa.satisfaction.inputs import words_of

FEWEST_CHATS = 20

_ENOUGH_CHATS = 100
_HELD_OUT_ONE_IN = 10
_MOST_HELD_OUT = 1000
_HOW_TO_LABEL = 'Give chats a "rating" (1 to 5) or a "satisfaction", or customer turns a "sentiment".'


@dataclass(frozen=True)
class Splits:
    train: list[Dialogue]
    """With the unlabelled chats, whose words still help an encoder that starts from nothing."""
    dev: list[Dialogue]
    test: list[Dialogue]
    """The chats of `dev` again, if the user named those."""
    warnings: list[str]


def split(
    chats: Iterable[Dialogue], dev: Iterable[Dialogue] | None, *, turn_labels: bool, seed: int
) -> Splits:
    """Check that `chats` can teach a model, and hold some out unless there is a `dev` set.

    Raises:
        SsaError: There are too few labels, or they are all the same.
    """
    warnings: list[str] = []
    chats = list(chats)
    named = list(dev or ())
    held_out = set(named)
    if shared := sum(chat in held_out for chat in chats):
        chats = [chat for chat in chats if chat not in held_out]
        warnings.append(f"{shared} chats are also in the dev set, so they were not trained on.")
    ratings, sentiments = _usable_labels(chats, turn_labels, warnings)

    def taught(chat: Dialogue) -> Dialogue:
        chat = chat if sentiments else without_turn_labels(chat)
        return chat if ratings else replace(chat, satisfaction=None)

    labelled: list[Dialogue] = []
    unlabelled: list[Dialogue] = []
    for chat in chats:
        (labelled if is_labelled(taught(chat)) else unlabelled).append(chat)
    _check_enough(len(labelled), len(chats), warnings)
    if dev is None:
        labelled, tuning, test = _hold_out(labelled, random.Random(seed))
    else:
        tuning = test = [chat for chat in named if is_labelled(taught(chat))]
        if not test:
            kinds = " or ".join(["a rating"] * ratings + ["a turn's sentiment"] * sentiments)
            raise SsaError(f"No chat in the dev set has {kinds}, as the training chats do. Leave --dev out.")
    return Splits([taught(chat) for chat in labelled + unlabelled], list(map(taught, tuning)), test, warnings)


def without_turn_labels(chat: Dialogue) -> Dialogue:
    return replace(chat, turns=tuple(Turn(turn.role, turn.text) for turn in chat.turns))


def is_labelled(chat: Dialogue) -> bool:
    """Whether a chat has a label, and something that the customer wrote to learn it from."""
    return any(chat.satisfaction or turn.sentiment for turn in _written(chat))


def _written(chat: Dialogue) -> list[Turn]:
    return [turn for turn in chat.customer_turns if words_of(turn.text)]


def _usable_labels(chats: Sequence[Dialogue], turn_labels: bool, warnings: list[str]) -> tuple[bool, bool]:
    """Whether to learn from ratings, and from turn labels. Either kind needs two classes."""
    ratings = Counter(chat.satisfaction for chat in chats if chat.satisfaction and _written(chat))
    turns = (turn for chat in chats for turn in _written(chat)) if turn_labels else ()
    sentiments = Counter(turn.sentiment for turn in turns if turn.sentiment)
    alike = [
        f'All {counts.total()} {name} are "{next(iter(counts))}"'
        for name, counts in (("ratings", ratings), ("turn labels", sentiments))
        if len(counts) == 1
    ]
    if len(ratings) < 2 and len(sentiments) < 2:
        if alike:
            raise SsaError(f"{'. '.join(alike)}. A model cannot learn from one class: add chats of another.")
        cause = (
            "a label and words from the customer"
            if turn_labels
            else "a rating, and turn labels are turned off"
        )
        raise SsaError(f"None of the {len(chats)} training chats has {cause}. {_HOW_TO_LABEL}")
    warnings += [f"{problem}, so they were not used." for problem in alike]
    if not ratings:
        warnings.append("No chat has a rating, so satisfaction only follows the sentiment of the turns.")
    return len(ratings) > 1, len(sentiments) > 1


def _check_enough(labelled: int, total: int, warnings: list[str]) -> None:
    if labelled < FEWEST_CHATS:
        raise SsaError(
            f"Too little data: {labelled} of the {total} training chats have a label, and training needs at "
            f"least {FEWEST_CHATS}. Use the bundled model until you have more."
        )
    if labelled < _ENOUGH_CHATS:
        warnings.append(f"{labelled} labelled chats are few. A few hundred make a much better model.")


def _hold_out(chats: list[Dialogue], shuffler: random.Random) -> tuple[list[Dialogue], ...]:
    """Training, tuning and test chats, each with the same mix of ratings."""
    ordered = sorted(shuffler.sample(chats, len(chats)), key=lambda chat: chat.satisfaction or "")
    period = max(_HELD_OUT_ONE_IN, len(chats) // _MOST_HELD_OUT)
    tuning, test = period // 3, 2 * period // 3
    train = [chat for index, chat in enumerate(ordered) if index % period not in (tuning, test)]
    return train, ordered[tuning::period], ordered[test::period]
