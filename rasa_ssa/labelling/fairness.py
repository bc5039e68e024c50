"""Which labels a model or a threshold can be judged by. All of them can train one."""

from __future__ import annotations

from dataclasses import replace

from rasa_ssa.dialogues.turns import DESK_AGENTS, Dialogue, Turn
from rasa_ssa.satisfaction.inputs import words_of


def is_fairly_labelled(turn: Turn) -> bool:
    """False for a turn that got its label because the model in use was unsure of it, or wrong about it."""
    return bool(turn.sentiment) and turn.at_random is not False and turn.labelled_by != DESK_AGENTS


def for_judging_escalation(chat: Dialogue) -> Dialogue:
    """Without its turn labels, if only a few turns were picked out for one. The rest may be upset."""
    written = written_turns(chat)
    labelled = [turn for turn in written if turn.sentiment and turn.labelled_by != DESK_AGENTS]
    read_whole = any(turn.at_random is None for turn in labelled)
    return chat if read_whole or 2 * len(labelled) > len(written) else without_turn_labels(chat)


def without_turn_labels(chat: Dialogue) -> Dialogue:
    turns = (replace(turn, sentiment=None, grade=None, anger=None, request=None) for turn in chat.turns)
    return replace(chat, turns=tuple(turns))


def written_turns(chat: Dialogue) -> list[Turn]:
    return [turn for turn in chat.customer_turns if words_of(turn.text)]
