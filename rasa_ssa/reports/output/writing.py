"""Writes a report's files whole, or not at all."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from rasa_ssa.common.atomic import draft_of
from rasa_ssa.common.database_urls import local_path
from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues.writing import shareable
from rasa_ssa.reports.output.document import html_page
from rasa_ssa.reports.output.spreadsheet import listed_in
from rasa_ssa.reports.scoring import ScoredDialogue
from rasa_ssa.reports.summary import summarise
from rasa_ssa.satisfaction import Model


def check_outputs(out: Path, csv: Path | None, sources: Sequence[Path | str]) -> None:
    """Raise SsaError if writing the page or the CSV would destroy a source, or something like one."""
    inputs = [path for path in map(local_path, sources) if path and path.exists()]
    for option, path, suffixes in (("--out", out, (".html", ".htm")), ("--csv", csv, (".csv",))):
        if path and path.exists() and any(map(path.samefile, inputs)):
            raise SsaError(f"{path} is one of the sources, and would be lost. Give {option} another name.")
        if path and path.suffix.lower() not in suffixes:
            raise SsaError(f"{path}: the name after {option} must end in {suffixes[0]}.")


def write_report(
    chats: Iterable[ScoredDialogue],
    out: Path,
    *,
    origin: str,
    csv: Path | None = None,
    mask: bool = True,
    compare_at: datetime | None = None,
) -> dict[str, Any]:
    """Write the page, and optionally a CSV with a row for each chat. Returns the page's data.

    With `mask`, neither holds personal data: not in the messages, and not in the chats' ids.
    """
    if mask:
        chats = (replace(chat, dialogue=shareable(chat.dialogue)) for chat in chats)
    with ExitStack() as files:
        page = files.enter_context(draft_of(out))
        if csv:
            sheet = files.enter_context(draft_of(csv)).open("w", encoding="utf-8", newline="")
            chats = listed_in(files.enter_context(sheet), chats)
        report = summarise(chats, origin=origin, mask=False, theme_model=Model.load(), compare_at=compare_at)
        page.write_bytes(html_page(report).encode(errors="replace"))  # JSON can carry half a surrogate pair
    return report
