"""Finds the desk that a command means: the assistant's in this folder, or the demo's."""

from __future__ import annotations

import socket
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from rasa_ssa.common.database_urls import local_path
from rasa_ssa.common.errors import SsaError
from rasa_ssa.desk.settings import CHANNEL, DeskSettings
from rasa_ssa.project.processes import HOST
from rasa_ssa.project.yaml_files import read_yaml

_OWN = Path("credentials.yml")
# The demo writes this file each time that it starts, beside its database.
_DEMOS = (Path(".credentials.yml"), Path(".demo/.credentials.yml"))


def find_desk(database: str | None, credentials: Path | None) -> DeskSettings:
    """The settings of the desk that is named, or else of the one that is in use in this folder.

    Raises:
        SsaError: There is none, or it could be either of two.
    """
    if database:
        return DeskSettings.parse({"database": database})
    demo_file = None if credentials else next(filter(Path.is_file, _DEMOS), None)
    if demo_file is None:
        return _read(credentials or _OWN)
    demo = _read(demo_file)
    demo = replace(demo, database=str(demo_file.parent / demo.database))
    if demo_file.parent == _OWN.parent or _is_running(demo) or CHANNEL not in read_yaml(_OWN):
        return demo
    own = _read(_OWN)
    if (path := local_path(own.database)) and not path.exists():
        raise SsaError(
            f"There is a demo here, and {path} does not exist yet. Pass --db {demo.database} for the demo's "
            f"desk, or --db {path} for this assistant's."
        )
    return own


def _read(credentials: Path) -> DeskSettings:
    channels = read_yaml(credentials)
    if CHANNEL not in channels:
        raise SsaError(
            f"{credentials} has no `{CHANNEL}:` line. Add it, go to the assistant's folder, or pass --db."
        )
    return DeskSettings.parse(channels[CHANNEL])


def _is_running(demo: DeskSettings) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, urlsplit(demo.public_url or "").port or 0)) == 0
