"""Chats that were written down as lines of "Name: words", in a text file or in a cell."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from rasa_ssa.dialogues.sources.speakers import usual_side

# As in "[3/14/24, 10:00:05 AM] ", "14.03.2024, 10:00 - " and "(10:00:05) ".
_TIME = re.compile(
    r"[\u200e\s]{0,9}[\[(]?(?P<moment>(?P<day>\d{1,4}[-/.]\d\d?[-/.]\d{1,4},?[\sT])?"
    r"\d\d?[:.]\d\d(?:[:.]\d\d)?(?:\s?[ap]\.?m\.?)?)Z?(?:[\])]\s?|\s-\s|\s)",
    re.IGNORECASE,
)
_SPEAKER = re.compile(r"""(?P<name>[^\s:：,;|"{\[][^\t:：,;|"]{0,40})(?::\s|:$|：)""")
_TITLE_LINES = 6


def _parts(line: str) -> tuple[re.Match[str] | None, re.Match[str] | None]:
    """The time and the speaker that a line starts with."""
    time = _TIME.match(line)
    return time, _SPEAKER.match(line, time.end() if time else 0)


def is_transcript(lines: Sequence[str]) -> bool:
    """Whether some first lines are a chat. A form, such as "Name: Ann" and "Phone: 123", is not."""
    parts = [_parts(line.strip()) for line in lines if line.strip()]
    names = Counter(speaker["name"] for _, speaker in parts if speaker)
    if len(names) < 2 or not any(map(any, parts[:_TITLE_LINES])):
        return False
    is_timed = sum(bool(time and speaker) for time, speaker in parts) > 1
    has_both_sides = len({side for name in names if (side := usual_side(name))}) > 1
    return is_timed or has_both_sides or (max(names.values()) > 1 and names.total() > len(parts) / 2)


def messages_in(
    lines: Iterable[str], first_lines: Sequence[str]
) -> Iterator[tuple[int, int, dict[str, Any]]]:
    """Each message, after the number of its chat and of its line.

    A line without a speaker continues the message. Where lines have times, so does one without a time, and
    one with a time alone is a notice. Empty lines separate chats, unless they separate most messages.
    """
    first = [(line.strip(), *_parts(line.strip())) for line in first_lines]
    is_timed = sum(bool(time) for _, time, speaker in first if speaker) > 1
    after_a_gap = [not before[0] for before, (_, _, speaker) in pairwise(first) if speaker]
    gaps_end_chats = not is_timed and sum(after_a_gap) < len(after_a_gap) / 2
    chat, start, message, previous = 1, 0, None, "."
    for number, line in enumerate(map(str.strip, lines), 1):
        time, speaker = _parts(line)
        if time if is_timed else speaker:
            if message:
                yield chat, start, message | {"text": message["text"].strip()}
                if gaps_end_chats and not previous:
                    chat += 1
            start, message = number, None
            if speaker:
                message = {"speaker": speaker["name"].strip(), "text": line[speaker.end() :]}
                message |= {"timestamp": time["moment"]} if time and time["day"] else {}
        elif message:
            message["text"] += f"\n{line}"
        previous = line
    if message:
        yield chat, start, message | {"text": message["text"].strip()}
