"""The one exception that the package raises for a problem that its user can fix."""


class SsaError(Exception):
    """Bad input or set-up. The message names the file or setting, the place and the fix."""


def database_advice(cause: str, otherwise: str = "Check that it is reachable and readable.") -> str:
    """The advice for a database's error. A lock or a full disk must not be reported as damage."""
    if "is locked" in cause:
        return "Another program is using it. Try again when that has finished."
    if any(sign in cause for sign in ("disk is full", "disk I/O error", "No space left")):
        return "Check that its disk has room, and try again."
    if any(sign in cause for sign in ("malformed", "not a database")):
        return "If it is the right file, it is damaged: restore it from a backup."
    return otherwise
