"""Logs a failure in code that was handling a customer's words."""

import logging
import sys
import traceback


def log_failure(logger: logging.Logger, consequence: str) -> None:
    """Like `logger.exception`, but without the exception's message, which may quote a card or a password."""
    _, error, trace = sys.exc_info()
    frames = "".join(traceback.format_tb(trace))
    logger.error("%s %s was raised here:\n%s", consequence, type(error).__name__, frames.rstrip())
