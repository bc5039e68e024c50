"""`${VARIABLES}` in settings."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from typing import Any

from rasa_ssa.common.errors import SsaError

_VARIABLE = re.compile(r"\$\{(\w+)\}")


def expanded(value: Any, *, required_by: str | None = None) -> Any:
    """Fill in each `${NAME}` from the environment, at any depth of a setting's value.

    An unset variable stays as it is written, or is an error whose message begins with `required_by`.
    """
    if isinstance(value, Mapping):
        return {name: expanded(item, required_by=required_by) for name, item in value.items()}
    if isinstance(value, list):
        return [expanded(item, required_by=required_by) for item in value]
    if not (isinstance(value, str) and _VARIABLE.search(value)):
        return value
    unset = [name for name in _VARIABLE.findall(value) if name not in os.environ]
    if unset and required_by:
        raise SsaError(f"{required_by}: the environment variable {unset[0]} is not set. Export it.")
    return os.path.expandvars(value)
