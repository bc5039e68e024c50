"""Logs why a store failed, without the customer's words that its error may quote."""

from __future__ import annotations

import logging
import sqlite3

import sqlalchemy as sa

from rasa_ssa.common.logs import log_failure
from rasa_ssa.dialogues.masking import mask


def log_store_failure(logger: logging.Logger, consequence: str, error: BaseException) -> None:
    """A database's own first line says what to fix. Any other error gets its type and frames."""
    if isinstance(error, sa.exc.DBAPIError | sqlite3.Error):
        cause = str(getattr(error, "orig", error))
        logger.error("%s: %s", consequence, mask(cause.strip().partition("\n")[0]))
    else:
        log_failure(logger, f"{consequence}.")
