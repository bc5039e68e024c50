"""Tells a database from a file, and names either without its password."""

from __future__ import annotations

import re
from pathlib import Path

_SQLITE_URL = re.compile(r"sqlite(?:\+\w+)?:///([^?]+).*", re.DOTALL)
_SQLITE_SUFFIXES = (".db", ".sqlite", ".sqlite3")
_SQLITE_HEADER = b"SQLite format 3\0"


def local_path(source: Path | str) -> Path | None:
    """The file that a source is, or that its SQLite URL names. None for a database server."""
    if match := _SQLITE_URL.fullmatch(str(source)):
        return Path(match[1])
    return None if "://" in str(source) else Path(source)


def is_database(source: Path | str) -> bool:
    path = Path(source)
    if "://" in str(source) or path.suffix.lower() in _SQLITE_SUFFIXES:
        return True
    try:
        if not path.is_file():  # looking into a pipe would use up its first bytes
            return False
        with path.open("rb") as file:
            return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER
    except OSError:  # the file's reader names the cause
        return False


def public_name(source: Path | str) -> str:
    """A source as messages and reports show it: a URL loses its user, password and options."""
    scheme, separator, rest = str(source).partition("://")
    if path := local_path(source):
        return str(path)
    before, _, place = rest.rpartition("@")
    # A ? before the last @ leaves it open which side the password is on.
    return f"{scheme}{separator}{'…' if '?' in before else place.partition('?')[0]}"
