"""Reads a project's YAML, and adds to it as text, so that comments and layout stay as they are."""

from __future__ import annotations

import io
import json
import textwrap
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.constructor import SafeConstructor

from rasa_ssa.common.errors import SsaError


class _Constructor(SafeConstructor):
    """Leaves ${VARIABLE} as written. Importing Rasa makes the stock one expand it, or raise."""


_Constructor.add_constructor("!env_var", SafeConstructor.construct_yaml_str)


def read_text(path: Path) -> str:
    try:
        return path.read_bytes().decode("utf-8")
    except UnicodeDecodeError as error:
        raise SsaError(f"{path}: not UTF-8 text, which Rasa needs. Save it as UTF-8.") from error


def _load(text: str) -> Any:
    """As Rasa does: with the C parser that comes with it, which refuses [https://x] and allows tabs."""
    if text.isascii():  # that parser refuses an emoji that is escaped as two halves
        text = text.encode().decode("raw_unicode_escape").encode("utf-16", "surrogatepass").decode("utf-16")
    yaml = YAML(typ="safe")
    yaml.Constructor = _Constructor
    return yaml.load(text)


def read_yaml(path: Path) -> dict[str, Any]:
    """A file's top-level mapping. Empty if there is no such file."""
    try:
        data = _load(read_text(path)) if path.is_file() else None
    except (YAMLError, ValueError, RecursionError) as error:  # 2024-13-45 is a ValueError
        mark = getattr(error, "problem_mark", None)
        place = f"{path}, line {mark.line + 1}" if mark else path
        problem = getattr(error, "problem", error)
        fix = "Put quotes around that value." if problem == "found unexpected ':'" else "Fix it first."
        raise SsaError(f"{place}: not valid YAML ({problem}). {fix}") from error
    if not isinstance(data, dict | None):
        raise SsaError(f"{path}: expected `name: value` lines at the top level.")
    return data or {}


def dump(data: Any, *, as_ascii: bool = False) -> str:
    yaml: Any = YAML()
    text = io.StringIO()
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.width, yaml.allow_unicode = 200, not as_ascii
    yaml.dump(data, text)
    return textwrap.dedent(text.getvalue())


def with_entries(text: str, key: str, entries: Any, path: Path) -> str:
    """`text` with `entries` under its top-level `key`, which is added if need be.

    A list's new items come first. A mapping's come last, since some bots read their slots in order.
    """
    newline = "\r\n" if "\r\n" in text else "\n"
    if text and not text.endswith("\n"):
        text += newline
    before = _load(text) or {}
    existing = before.get(key) or type(entries)()
    if isinstance(existing, type(entries)):
        expected = entries + existing if isinstance(existing, list) else existing | entries
        try:
            edited = _inserted(text, key, entries, newline)
            after = _load(edited)
            if after == {**before, key: expected} and list(after[key]) == list(expected):
                return edited
        except YAMLError:
            pass  # an unusual layout, such as an alias: refused below
    raise SsaError(
        f"{path}: cannot add to `{key}` as it is laid out. Add this to it yourself:\n{dump(entries)}"
    )


def _inserted(text: str, key: str, entries: dict[str, Any] | list[Any], newline: str) -> str:
    as_ascii = text.isascii() and "\\u" in text  # Rasa decodes such escapes only in a file that is all ASCII

    def block(indent: int) -> str:
        return textwrap.indent(dump(entries, as_ascii=as_ascii), " " * indent).replace("\n", newline)

    # This parser gives the positions, but allows no tabs.
    root = YAML(typ="safe", pure=True).compose(text.replace("\t", " "))
    sections = {name.value: (name, value) for name, value in (root.value if root else ())}
    if key not in sections:
        return f"{text}{newline}{key}:{newline}{block(2)}"
    name, value = sections[key]
    start, end = value.start_mark.index, value.end_mark.index
    filled = isinstance(value.value, list) and value.value
    if filled and value.flow_style:
        items = json.dumps(entries, ensure_ascii=as_ascii)[1:-1]
        if isinstance(entries, list):
            return f"{text[: start + 1]}{items}, {text[start + 1 :]}"
        last = value.value[-1][1].end_mark.index
        return f"{text[:last]}, {items}{text[last:]}"
    if filled:
        first_line = text.splitlines()[value.start_mark.line]
        indent = len(first_line) - len(first_line.lstrip())
    else:  # drop a `null`, `[]` or `{}`
        text, indent = (text[:start].rstrip(" ") + text[end:] if end > start else text), 2
    if filled and isinstance(entries, dict):
        # After the section's last line with content. Comments below that may introduce the next section.
        lines = text[:end].splitlines(keepends=True)
        while not lines[-1].strip() or _is_comment_within(lines[-1], indent):
            lines.pop()
        line_end = text.index("\n", len("".join(lines)) - 1) + 1
    else:
        line_end = text.index("\n", name.end_mark.index) + 1
    return text[:line_end] + block(indent) + text[line_end:]


def _is_comment_within(line: str, indent: int) -> bool:
    """A `#` that is indented further may be part of a text of several lines."""
    return line[: indent + 1].lstrip().startswith("#")
