"""Tells a database from a file, reads its URL, and names either without its password."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rasa_ssa.common.errors import SsaError

if TYPE_CHECKING:  # it is slow to import, and reading a plain file does not need it
    import sqlalchemy as sa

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


def database_url(source: Path | str) -> sa.engine.URL | None:
    """The URL for a database's URL or a SQLite file's path. None if it is neither."""
    import sqlalchemy as sa

    text = str(source)
    try:
        url = sa.engine.make_url(text if "://" in text else f"sqlite:///{text}")
        if url.drivername in ("postgres", "postgresql"):  # the driver that Rasa brings
            url = url.set(drivername="postgresql+psycopg2")
        url.get_dialect()
    except (sa.exc.ArgumentError, ValueError):  # not passed on, since their messages can quote the password
        return None
    if url.get_backend_name() == "sqlite":
        return None if url.database in (None, "", ":memory:") else url
    return None if text.count("@") > 1 else url


def server_engine(url: sa.engine.URL, connect_seconds: int, **options: Any) -> sa.engine.Engine:
    """An engine for a database server. Its errors never show the values in a query."""
    import sqlalchemy as sa

    if url.get_backend_name() == "postgresql":
        url = url.set(query={"connect_timeout": str(connect_seconds), **url.query})
    try:
        return sa.create_engine(url, future=True, hide_parameters=True, **options)
    except ImportError as error:
        package = "psycopg2-binary" if error.name == "psycopg2" else error.name
        raise SsaError(f"{public_name(str(url))}: its driver is missing. Install {package}.") from None
