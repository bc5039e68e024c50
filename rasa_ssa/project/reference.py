"""The reference assistant's files, and how a project's files are written."""

from __future__ import annotations

import shutil
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
_ENTRIES = ("config.yml", "domain.yml", "endpoints.yml", "credentials.yml", "reviews.csv")
_PATTERNS = (*_ENTRIES, "data/*.yml", "actions/*.py", "components/*.py")


def reference_files() -> dict[Path, bytes]:
    """The assistant's files by relative path. A wheel carries them; in a clone they lie at the root."""
    root = _PACKAGE / "assistant" if (_PACKAGE / "assistant").is_dir() else _PACKAGE.parent
    paths = sorted(path for pattern in _PATTERNS for path in root.glob(pattern))
    return {path.relative_to(root): path.read_bytes() for path in paths}


def write_files(folder: Path, files: dict[Path, bytes]) -> None:
    # These two go last: they make a folder a project, so a copy that fails earlier can be run again.
    for path in sorted(files, key=lambda path: path.name in ("config.yml", "domain.yml")):
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        write_whole(folder / path, files[path])


def write_whole(path: Path, content: bytes) -> None:
    """Replace a file in one step, so that a full disk cannot leave half of it."""
    target = path.resolve()
    draft = target.with_name(f".{target.name}.new")
    try:
        draft.write_bytes(content)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
