"""Writes a report's files whole, or not at all."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from rasa_ssa.dialogues.addresses import local_path
from rasa_ssa.errors import SsaError
from rasa_ssa.reports.document import html_page
from rasa_ssa.reports.scoring import ScoredDialogue
from rasa_ssa.reports.spreadsheet import listed_in
from rasa_ssa.reports.summary import summarise


def check_outputs(out: Path, csv: Path | None, sources: Sequence[Path | str]) -> None:
    """Raise SsaError if writing the page or the CSV would destroy a source, or something like one."""
    inputs = [path for path in map(local_path, sources) if path and path.exists()]
    for option, path, suffixes in (("--out", out, (".html", ".htm")), ("--csv", csv, (".csv",))):
        if path and path.exists() and any(map(path.samefile, inputs)):
            raise SsaError(f"{path} is one of the sources, and would be lost. Give {option} another name.")
        if path and path.suffix.lower() not in suffixes:
            raise SsaError(f"{path}: the name after {option} must end in {suffixes[0]}.")


def write_report(
    chats: Iterable[ScoredDialogue], out: Path, *, origin: str, csv: Path | None = None
) -> dict[str, Any]:
    """Write the page, and optionally a CSV with a row for each chat. Returns the page's data."""
    with ExitStack() as files:
        page = files.enter_context(_whole_file(out))
        if csv:
            chats = listed_in(files.enter_context(_whole_file(csv)), chats)
        report = summarise(chats, origin=origin)
        page.write(html_page(report))
        page.flush()  # a full disk must show before the CSV replaces the last one
    return report


@contextmanager
def _whole_file(path: Path) -> Iterator[IO[str]]:
    target = path.resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".report-", dir=target.parent) as scratch:
            draft = Path(scratch, target.name)
            # JSON can carry half of a surrogate pair, which UTF-8 cannot.
            with draft.open("w", encoding="utf-8", errors="replace", newline="") as file:
                yield file
            if target.exists():  # it quotes customers, so someone may have restricted it
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
    except OSError as error:
        raise SsaError(f"Cannot write {path}: {error.strerror}. Make room, or name another place.") from error
