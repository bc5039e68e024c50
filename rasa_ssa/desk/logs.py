"""Logs a failure without the customer's words that an exception may quote."""

from __future__ import annotations

import logging
import traceback

from rasa_ssa.dialogues.masking import mask


def log_failure(logger: logging.Logger, consequence: str, error: BaseException) -> None:
    """A database's error lists the query's values after its first line, so only that line is kept."""
    cause = getattr(error, "orig", None) or error
    first_line = str(cause).strip().partition("\n")[0]
    logger.error("%s. %s: %s", consequence, type(cause).__name__, mask(first_line))
    logger.debug("%s", "".join(traceback.format_tb(error.__traceback__)))
