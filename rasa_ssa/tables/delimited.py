"""CSV and TSV, with whichever separator gives the best header."""

from __future__ import annotations

import csv
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO

from rasa_ssa.common.errors import SsaError
from rasa_ssa.tables import limits
from rasa_ssa.tables.rows import HEADER_SEARCH_ROWS, Cells, Row, find_header, header_rank, under_header

_SAMPLE_CHARACTERS = 1_000_000
_SEPARATORS = ",;\t|"


def _split(path: Path, lines: Iterable[str], separator: str) -> Iterator[Cells]:
    ended, size = False, 0
    raw: list[str] = []

    def watched() -> Iterator[str]:
        nonlocal ended, size
        for text in lines:
            size += len(text)
            if size > limits.MAX_LINE_CHARACTERS:  # quotes let one row span any number of lines
                raise limits.too_long(path, line)
            is_fence = text.startswith("```") and not raw  # around a pasted table, not within a cell
            raw.append("" if is_fence else text.replace("\0", ""))
            yield raw[-1]
        ended = True

    reader = csv.reader(watched(), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            # The csv module lets an open quote swallow the rest of the file as one cell.
            if ended:
                raise csv.Error("a quote opens here and never closes")
            if len(raw) > 1:  # or the rows up to the next quote, which only its strict mode notices
                next(csv.reader(raw, delimiter=separator, skipinitialspace=True, strict=True))
            raw.clear()
            if len(cells) > limits.MAX_COLUMNS:
                raise SsaError(
                    f"{path}, line {line}: over {limits.MAX_COLUMNS:,} columns. Give each row its own line."
                )
            yield line, [cell.strip() for cell in cells]
            line, size = reader.line_num + 1, 0
    except csv.Error as error:
        raise SsaError(f"{path}, line {line}: {error}. Check the quotes in this row.") from error


def delimited_rows(path: Path, text: IO[str], known: frozenset[str]) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_LINE_CHARACTERS))
    lines = (line for _, line in limits.numbered_lines(path, text))
    head: list[str] = []
    for line in islice(lines, 10 * HEADER_SEARCH_ROWS):
        head.append(line)
        if sum(map(len, head)) > _SAMPLE_CHARACTERS:
            break

    def fit(separator: str) -> tuple[int, int]:
        # Line by line, so that a quote that is stray under the wrong separator does no harm.
        starts = (line[:_SAMPLE_CHARACTERS].replace("\0", "") for line in head)
        rows = (next(csv.reader([start], delimiter=separator), [])[: limits.MAX_COLUMNS] for start in starts)
        filled = [[cell.strip() for cell in cells] for cells in rows if "".join(cells).strip()]
        matches, _ = header_rank(find_header(enumerate(filled), known)[1], known)
        return matches, len(filled[0]) if filled else 0

    yield from under_header(path, _split(path, chain(head, lines), max(_SEPARATORS, key=fit)), known)
