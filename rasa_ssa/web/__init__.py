"""The files of the pages, which need no build step. A file's name is unique across the folders."""

from functools import cache
from pathlib import Path

MEDIA_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


@cache
def page_files() -> dict[str, str]:
    """The text of every page, script and style, by file name."""
    paths = (path for path in Path(__file__).parent.rglob("*") if path.suffix in MEDIA_TYPES)
    return {path.name: path.read_text(encoding="utf-8") for path in paths}
