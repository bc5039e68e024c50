"""What a user can say about files that do not speak for themselves."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class ReadOptions:
    """Each applies to every file that is read. The command's options have the same meanings."""

    columns: Mapping[str, str] = field(default_factory=dict)
    """The column for a role, such as {"text": "Remarks"}. An empty name switches the role off."""
    roles: Mapping[str, str] = field(default_factory=dict)
    """Who a value of the role column is: customer, server, bot, agent or skip. "*" is any unknown value."""
    encoding: str | None = None
    """The encoding of text files. By default it is detected."""
    dates: str | None = None
    """How to read 01/02/2024: "day-first" or "month-first"."""
    scale: int | None = None
    """The best possible rating, if it is not 5."""
