"""Reports a set-up problem the way Rasa shows to users: one line, and no traceback."""

from collections.abc import Iterator
from contextlib import contextmanager

from rasa.shared.exceptions import InvalidConfigException

from rasa_ssa.common.errors import SsaError


@contextmanager
def as_config_error() -> Iterator[None]:
    try:
        yield
    except SsaError as error:
        raise InvalidConfigException(str(error)) from error
