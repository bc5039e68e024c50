"""The one exception that the package raises for a problem that its user can fix."""


class SsaError(Exception):
    """Bad input or set-up. The message names the file or setting, the place and the fix."""
