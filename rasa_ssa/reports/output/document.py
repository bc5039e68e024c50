"""A report as one HTML file that needs no network."""

from __future__ import annotations

import base64
import hashlib
import json
import re
from collections.abc import Mapping
from string import Template
from typing import Any

from rasa_ssa.web import page_files

# In the order of their imports. The desk serves the same files, a request each, for its live view.
_STYLES = ("base.css", "report.css")
_MODULES = (
    "dom.js",
    "desk-words.js",
    "parts.js",
    "charts.js",
    "ranking.js",
    "themes.js",
    "periods.js",
    "chats.js",
    "report.js",
    "saved.js",
)
_IMPORT = re.compile(r"^import .*;$", re.MULTILINE)


def html_page(report: Mapping[str, Any]) -> str:
    """The page for what `summarise` returned. Its content policy lets nothing run but its own two scripts."""
    files = page_files()
    style = "".join(files[name] for name in _STYLES)
    library = files["chart.umd.min.js"]
    script = _IMPORT.sub("", "".join(files[name] for name in _MODULES))
    return Template(files["saved.html"]).substitute(
        policy=f"default-src 'none'; script-src {_hash(library)} {_hash(script)}; style-src {_hash(style)}; "
        "img-src data:; base-uri 'none'; form-action 'none'",
        style=style,
        library=library,
        script=script,
        # With no "<" in it, nobody's words can close the element that holds them.
        data=json.dumps(report, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
