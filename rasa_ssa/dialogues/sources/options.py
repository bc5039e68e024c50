"""Options for files whose columns, roles or formats cannot be detected."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from rasa_ssa.tables import column_key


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
    has_other_files: bool = False
    """Set by `read_dialogues`. A name in `columns` that one file lacks may then be meant for another."""

    def as_arguments(self) -> list[str]:
        """The same options, as a command takes them."""
        pairs = [("--column", f"{role}={name}") for role, name in self.columns.items()]
        pairs += [("--role", f"{value}={side}") for value, side in self.roles.items()]
        single = {"--encoding": self.encoding, "--dates": self.dates, "--scale": self.scale}
        pairs += [(flag, str(value)) for flag, value in single.items() if value]
        return [word for pair in pairs for word in pair]

    def for_columns(self, keys: Collection[str]) -> ReadOptions:
        """The options that apply to a file with these column keys."""
        if not self.has_other_files:
            return self
        meant = {role: name for role, name in self.columns.items() if not name or column_key(name) in keys}
        return replace(self, columns=meant)
