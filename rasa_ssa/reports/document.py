"""A report as one HTML file that needs no network."""

from __future__ import annotations

import base64
import hashlib
import json
import re
from collections.abc import Mapping
from importlib import resources
from string import Template
from typing import Any

# In the order of their imports. The desk serves the same files, a request each, for its live view.
_STYLES = ("desk/static/base.css", "reports/page/report.css")
_MODULES = (
    "desk/static/dom.js",
    "desk/static/desk-words.js",
    *(f"reports/page/{name}.js" for name in ("parts", "charts", "ranking", "chats", "report", "saved")),
)
_IMPORT = re.compile(r"^import .*;$", re.MULTILINE)


def html_page(report: Mapping[str, Any]) -> str:
    """The page for what `summarise` returned. Its content policy lets nothing run but its own two scripts."""
    style = "".join(map(_read, _STYLES))
    library = _read("reports/page/vendor/chart.umd.min.js")
    script = _IMPORT.sub("", "".join(map(_read, _MODULES)))
    return Template(_read("reports/page/saved.html")).substitute(
        policy=f"default-src 'none'; script-src {_hash(library)} {_hash(script)}; style-src {_hash(style)}; "
        "img-src data:; base-uri 'none'; form-action 'none'",
        style=style,
        library=library,
        script=script,
        # With no "<" in it, nobody's words can close the element that holds them.
        data=json.dumps(report, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _read(name: str) -> str:
    return (resources.files("rasa_ssa") / name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
