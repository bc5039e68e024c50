"""Opens a file as text, in the encoding that the user names or that charset-normalizer finds."""

from __future__ import annotations

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Any

from rasa_ssa.common.errors import SsaError

# What Excel and Windows write, likeliest first.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030", "cp932", "cp949", "cp1251", "cp1256"]
_MOST_CHAOS = 0.3
_CHUNK_BYTES = 1 << 16
_MOST_CHUNKS = 4096


@contextmanager
def open_binary(path: Path) -> Iterator[io.BufferedReader]:
    """Open a file, gzipped or not. A failure to read it, also within the block, becomes an `SsaError`."""
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rb") as binary:
            yield binary
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise SsaError(f"{path}: damaged or not gzipped ({error}). Copy or export it again.") from error
    except OSError as error:
        raise SsaError(f"{path}: {error.strerror or error}.") from error


@contextmanager
def open_text(path: Path, encoding: str | None = None) -> Iterator[IO[str]]:
    with open_binary(path) as binary:
        if binary.peek(3).startswith(codecs.BOM_UTF8):  # such as our own sheet, beside chats in GBK
            encoding = "utf-8"
        encoding = encoding or (_encoding_of(_sample(binary)) if path.is_file() else "utf-8")
        try:
            is_utf8 = encoding.lower().replace("_", "-") in ("utf-8", "utf8")
            text = io.TextIOWrapper(binary, "utf-8-sig" if is_utf8 else encoding)
        except LookupError:
            raise SsaError(
                f'--encoding: "{encoding}" is unknown. Try utf-8, cp1252, gbk or utf-16.'
            ) from None
        try:
            yield text
        except UnicodeError as error:
            raise SsaError(
                f"{path}: this is not {encoding.replace('_', '-')} text throughout. Name its encoding, as in "
                '`--encoding cp1252` or `--encoding gbk`, or save it as UTF-8 (in Excel, "CSV UTF-8").'
            ) from error


def _sample(binary: IO[bytes]) -> bytes:
    """The first lines that are not plain ASCII, ending between two characters."""
    chunks = islice(iter(lambda: binary.read(_CHUNK_BYTES), b""), _MOST_CHUNKS)
    sample = next((chunk for chunk in chunks if not chunk.isascii()), b"")
    # No byte below "0" is inside a longer character. Two at a time suits UTF-16.
    for pair in islice(iter(lambda: binary.read(2), b""), _CHUNK_BYTES if sample else 0):
        sample += pair
        if pair[-1] < ord("0"):
            break
    binary.seek(0)
    if b"\0" in sample:  # UTF-16, whose lines cannot be told apart yet
        return sample
    return b"\n".join(line for line in sample.split(b"\n") if not line.isascii())


def _encoding_of(sample: bytes) -> str:
    if not sample:
        return "utf-8"
    from charset_normalizer import from_bytes

    # No threshold, or charset-normalizer would reject valid UTF-8 that is full of emoji and symbols.
    matches = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    # Its own first choice takes a short GBK file for Korean, so close matches go by the order of _ENCODINGS.
    ranked = [
        (
            name != "utf_8",
            round(match.chaos, 1),
            match.multi_byte_usage < 0.1,
            -round(match.coherence, 1),
            _ENCODINGS.index(name),
        )
        for match in matches
        for name in match.could_be_from_charset
        if name in ("utf_8", "utf_16") or match.chaos < _MOST_CHAOS
    ]
    return _ENCODINGS[min(ranked)[-1] if ranked else 0]
