"""Replaces a file or a folder in one step, so that a full disk or Ctrl-C cannot leave half of it."""

from __future__ import annotations

import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rasa_ssa.common.errors import SsaError


@contextmanager
def draft_of(path: Path, *, private: bool = True) -> Iterator[Path]:
    """Yield a path to write to. What is written there becomes `path` if the block ends without an error.

    A new file is readable by its owner alone, since most hold what customers wrote. Pass `private=False`
    for one that does not. A file that is replaced keeps its permissions.
    """
    try:
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        # Beside the target, because a rename cannot cross file systems.
        with tempfile.TemporaryDirectory(prefix=f".{target.name}-", dir=target.parent) as scratch:
            draft = Path(scratch, target.name)
            yield draft
            if target.exists():  # someone may have restricted it
                shutil.copymode(target, draft)
            elif private:
                draft.chmod(draft.stat().st_mode & stat.S_IRWXU)
            if draft.is_dir() and target.is_dir():
                _swap_folders(draft, target)
            else:
                draft.replace(target)
    except OSError as error:
        raise SsaError(
            f"Cannot write {path}: {error.strerror}. Check that its folder is writable and its disk has room."
        ) from error


def _swap_folders(draft: Path, target: Path) -> None:
    """A folder cannot be renamed over another, so the old one moves aside first, and back on a failure."""
    old = draft.with_name(f"{draft.name}.old")
    try:
        target.rename(old)
        draft.rename(target)
    finally:
        if not target.exists():
            old.rename(target)
