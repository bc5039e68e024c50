"""CSV and TSV, with whichever separator gives the best header."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO

from rasa_ssa.common.errors import SsaError
from rasa_ssa.tables import limits
from rasa_ssa.tables.rows import HEADER_SEARCH_ROWS, Cells, Row, find_header, header_rank, under_header

_SAMPLE_CHARACTERS = 1_000_000
_SEPARATORS = ",;\t|"
_TSV_CELL = re.compile(r'(?:"(?P<quoted>[^"]*(?:""[^"]*)*)"|(?P<plain>[^\t\n]*))(?:[\t\n]|$)')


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
    head = _sampled(lines)

    def fit(separator: str) -> tuple[int, int]:
        # Line by line, so that a quote that is stray under the wrong separator does no harm.
        starts = (line[:_SAMPLE_CHARACTERS].replace("\0", "") for line in head)
        rows = (next(csv.reader([start], delimiter=separator), [])[: limits.MAX_COLUMNS] for start in starts)
        filled = [[cell.strip() for cell in cells] for cells in rows if "".join(cells).strip()]
        matches, _ = header_rank(find_header(enumerate(filled), known)[1], known)
        return matches, len(filled[0]) if filled else 0

    separator, whole = max(_SEPARATORS, key=fit), chain(head, lines)
    yield from under_header(
        path, _split(path, _quoted(whole) if separator == "\t" else whole, separator), known
    )


def _sampled(lines: Iterator[str]) -> list[str]:
    sample: list[str] = []
    for line in islice(lines, 10 * HEADER_SEARCH_ROWS):
        sample.append(line)
        if sum(map(len, sample)) > _SAMPLE_CHARACTERS:
            break
    return sample


def _quoted(lines: Iterator[str]) -> Iterator[str]:
    """A TSV's lines as the csv module reads them.

    Spreadsheets put quotes around cells. Databases and scripts do not, and then a quote is part of the text.
    """
    for line in lines:
        if '"' not in line:
            yield line
            continue
        sample = [line, *_sampled(lines)]
        if _uses_quoting("".join(sample)):
            yield from chain(sample, lines)
        else:
            for text in chain(sample, lines):
                cells = text.rstrip("\n").replace('"', '""').split("\t")
                yield '"' + '"\t"'.join(cells) + '"\n' if '"' in text else text


def _uses_quoting(sample: str) -> bool:
    """Whether more cells have quotes that a spreadsheet would write than quotes that it would not."""
    votes = 0
    for cell in _TSV_CELL.finditer(sample):
        if (inner := cell["quoted"]) is None:
            votes -= '"' in cell["plain"]
        elif "\t" in inner and "\n" in inner:  # a stray quote, and another some rows on
            votes -= 1
        else:
            votes += bool(re.search(r'["\t\n,;]', inner))
    first_line = sample.partition("\n")[0]
    quotes_every_cell = first_line.startswith('"') and '"\t"' in first_line
    return votes > 0 or quotes_every_cell
