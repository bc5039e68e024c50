"""The reference assistant's files."""

from __future__ import annotations

from pathlib import Path

from rasa_ssa.common.atomic import draft_of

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
        with draft_of(folder / path, private=False) as draft:
            draft.write_bytes(files[path])
