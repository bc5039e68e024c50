"""Puts a new model folder in place whole, or not at all."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rasa_ssa.common.atomic import draft_of
from rasa_ssa.common.errors import SsaError
from rasa_ssa.satisfaction import folder as files

_MODEL_FILES = {files.CONFIG, files.CARD, *files.CHECKED_FILES}


@contextmanager
def replacing(out: Path) -> Iterator[Path]:
    """Yield a path to write a model folder to. It becomes `out` if the block ends without an error.

    Raises:
        SsaError: `out` cannot be written, or holds anything but a model.
    """
    out = out.resolve()
    _check(out)
    with draft_of(out) as draft:
        yield draft
        _check(out)  # training takes long enough for someone to have put files there


def _check(out: Path) -> None:
    if not out.exists():
        return
    if out == files.BUNDLED.resolve():
        problem = "it is the bundled model"
    elif not out.is_dir():
        problem = "it is a file"
    elif out == Path.cwd() or out.is_mount():
        problem = "the working folder or a mount point cannot be replaced"
    else:
        names = {path.name for path in out.iterdir()}
        # A config.json or a README.md alone could be anyone's.
        others = names - _MODEL_FILES if files.STEP_GRAPH in names else names
        if not others:
            return
        problem = f"it holds {min(others)}, which is not part of a model and would be lost"
    raise SsaError(f"Will not write a model to {out}: {problem}. Name a new or empty folder.")
