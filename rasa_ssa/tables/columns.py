"""Works out which column of a table holds what, for chats, labels and reviews alike."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rasa_ssa.common.errors import SsaError
from rasa_ssa.tables.rows import column_key

Records = Sequence[Mapping[str, Any]]

_SCALE = re.compile(r"_(?:out_of_|[01]_(?:to_)?)?(5|10|100)$")
_NEEDS_NO_QUOTES = re.compile(r"[-=.:\w]+")
_ZONE = re.compile(r"_(utc|gmt)[\d_]*$")


def scale_in_name(column: str) -> int | None:
    """The 10 of "Rating (out of 10)"."""
    match = _SCALE.search(column)
    return int(match[1]) if match else None


def bare_name(column: str) -> str:
    """A column's key without its scale, time zone or underscores: "Created At (UTC)" gives "createdat"."""
    return _SCALE.sub("", _ZONE.sub("", column)).replace("_", "")


def columns_in(sample: Records) -> list[str]:
    return list(dict.fromkeys(column for record in sample for column in record))


def values_in(sample: Records, column: str) -> list[str]:
    """A column's values that are not empty, as text."""
    return [str(record[column]) for record in sample if record.get(column) not in (None, "")]


def as_options(flag: str, choices: Mapping[str, str]) -> str:
    """Options that can be pasted into a shell, such as `--column text=body`."""
    pairs = (f"{key}={value}" for key, value in choices.items())
    # shlex would put quotes around Chinese, which Windows' prompt passes on.
    return " ".join(
        f"{flag} {pair if _NEEDS_NO_QUOTES.fullmatch(pair) else shlex.quote(pair)}" for pair in pairs
    )


@dataclass(frozen=True)
class ColumnMatcher:
    """The names by which one kind of table calls its columns."""

    names: Mapping[str, Sequence[str]]
    """For each role, groups of column keys, the most telling group first. Spaces separate a group's names."""
    unique: Collection[str] = ()
    """Roles for which two different columns in one group are an error. Otherwise the first name wins."""
    fits: Mapping[str, Callable[[list[str]], bool]] = field(default_factory=dict)
    """For a role, a test of a column's sampled values. A column that fails it is passed over."""

    def known(self, chosen: Mapping[str, str] | None = None) -> frozenset[str]:
        """Every name, and those that the user chose, as `read_rows` expects them."""
        names = {name for groups in self.names.values() for group in groups for name in group.split()}
        return frozenset(
            names
            | set(map(bare_name, names))
            | {column_key(name) for name in (chosen or {}).values() if name}
        )

    def match(
        self, path: Path, sample: Records, chosen: Mapping[str, str], roles: Iterable[str] | None = None
    ) -> dict[str, str]:
        """The column for each role that has one. A column has one role, and earlier roles choose first.

        Args:
            path: The file, for messages.
            sample: Its first records, keyed by `column_key`.
            chosen: The user's own choices, from `--column`. An empty name switches a role off.
            roles: The roles to look for. By default, all.

        Raises:
            SsaError: A choice names no role or no column, or two columns could have one role.
        """
        columns, mapping = columns_in(sample), {}
        for role, name in chosen.items():
            if role not in self.names:
                raise SsaError(f'--column: no role is called "{role}". Use one of {", ".join(self.names)}.')
            if name and column_key(name) not in columns:
                raise SsaError(f'{path}: no column is called "{name}". It has {", ".join(columns)[:300]}.')
            if name:
                mapping[role] = column_key(name)
        free = {column: bare_name(column) for column in columns if column not in mapping.values()}
        for role in self.names if roles is None else roles:
            if role not in chosen and (column := self._best(path, role, free, sample)):
                mapping[role] = column
                del free[column]
        return mapping

    def _best(self, path: Path, role: str, free: Mapping[str, str], sample: Records) -> str | None:
        """A column with values wins over a better-named one that is empty in the sample."""
        empty = None
        for group in self.names[role]:
            names = group.replace("_", "").split()
            named = sorted(
                (one for one in free if free[one] in names), key=lambda one: names.index(free[one])
            )
            values = {column: values_in(sample, column) for column in named}
            empty = empty or next((column for column in named if not values[column]), None)
            filled = [one for one in named if values[one] and self.fits.get(role, bool)(values[one])]
            if role in self.unique and len({tuple(values[column]) for column in filled}) > 1:
                raise SsaError(
                    f"{path}: {' and '.join(filled)} could each be the {role}. "
                    f"Choose one, as in `{as_options('--column', {role: filled[0]})}`."
                )
            if filled:
                return filled[0]
        return empty
