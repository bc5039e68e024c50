"""Which chats train a model, and which are held out in turn to judge it."""

from __future__ import annotations

import math
import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues import Dialogue
from rasa_ssa.escalation.tuning import is_upset
from rasa_ssa.labelling.fairness import without_turn_labels, written_turns

FEWEST_CHATS = 20
FOLDS = 5
LONGEST_CHAT = 128
"""In turns. A longer one is judged by its end, and a new network learns from it in pieces."""

_ENOUGH_CHATS = 100
_MOST_HELD_OUT = 1000
_HOW_TO_LABEL = (
    "Run `rasa-ssa label` on them and name its sheet beside them, or give chats a "
    '"rating" (1 to 5) or customer turns a "sentiment".'
)


@dataclass(frozen=True)
class Splits:
    train: list[Dialogue]
    """As `taught` leaves them, and with the unlabelled chats."""
    folds: list[list[Dialogue]]
    """Labelled chats to hold out in turn, with all their labels. The user's dev chats are the only fold."""
    cross_validated: bool
    """False if the user named dev chats, which are never trained on."""
    taught: Callable[[Dialogue], Dialogue]
    """Takes from a chat the kinds of label that are not learned from."""
    warnings: list[str]

    def without(self, fold: Sequence[Dialogue]) -> list[Dialogue]:
        held_out = set(map(self.taught, fold))
        return [chat for chat in self.train if chat not in held_out]


def split(
    chats: Iterable[Dialogue], dev: Iterable[Dialogue] | None, *, turn_labels: bool, seed: int
) -> Splits:
    """Check that `chats` can teach a model, and deal them into folds unless there is a `dev` set.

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
    folds = _folds(labelled, random.Random(seed))
    if dev is not None:
        folds = [[chat for chat in named if is_labelled(taught(chat))]]
        if not folds[0]:
            kinds = " or ".join(
                kind for kind, used in (("a rating", ratings), ("a turn's sentiment", sentiments)) if used
            )
            raise SsaError(f"No chat in the dev set has {kinds}, as the training chats do. Leave --dev out.")
    return Splits([taught(chat) for chat in labelled + unlabelled], folds, dev is None, taught, warnings)


def last_piece(chat: Dialogue) -> Dialogue:
    return replace(chat, turns=chat.turns[-LONGEST_CHAT:])


def is_labelled(chat: Dialogue) -> bool:
    """Whether a chat has a label, and something that the customer wrote to learn it from."""
    return any(chat.satisfaction or turn.sentiment for turn in written_turns(chat))


def _usable_labels(chats: Sequence[Dialogue], turn_labels: bool, warnings: list[str]) -> tuple[bool, bool]:
    """Whether to learn from ratings, and from turn labels. Either kind needs two classes."""
    ratings = Counter(chat.satisfaction for chat in chats if chat.satisfaction and written_turns(chat))
    turns = (turn for chat in chats for turn in written_turns(chat)) if turn_labels else ()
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


def _folds(chats: list[Dialogue], shuffler: random.Random) -> list[list[Dialogue]]:
    """Each has the same mix of ratings and upset chats. Of many chats, only some are held out."""
    # Copies of one chat stay together, or a model would be judged on a chat that it was trained on.
    copies: dict[tuple[str, ...], list[Dialogue]] = {}
    for chat in shuffler.sample(chats, len(chats)):
        copies.setdefault(tuple(turn.text for turn in chat.turns), []).append(chat)
    groups = list(copies.values()) if len(copies) >= FEWEST_CHATS else [[chat] for chat in chats]
    groups.sort(key=lambda group: (group[0].satisfaction or "", str(is_upset(group[0]))))
    period = max(FOLDS, len(groups) // _MOST_HELD_OUT)
    wanted = min(FOLDS, math.ceil(_MOST_HELD_OUT * period / len(groups)))
    return [[chat for group in groups[start::period] for chat in group] for start in range(wanted)]
