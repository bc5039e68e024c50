"""Opens a file as text, in the encoding that the user names or that chardet finds."""

from __future__ import annotations

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Any

from rasa_ssa.common.errors import SsaError

# What Excel and Windows write.
_ENCODINGS = ["utf-8", "utf-16", "utf-16-le", "cp1252", "gb18030", "cp932", "cp949"]
# Their words are runs of bytes beyond ASCII. Without one, "merci à vous" could be taken for Russian.
_OTHER_ALPHABETS, _THEIR_WORD = ["cp1251", "cp1256"], re.compile(rb"[\xc0-\xff]{2}")
_SEARCHED_LINES, _SAMPLE_LINES, _SAMPLE_BYTES = 2_000_000, 200, 1 << 16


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
        encoding = encoding or (_encoding_of(binary) if path.is_file() else "utf-8")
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


def _encoding_of(binary: IO[bytes]) -> str:
    import chardet

    # Plain ASCII lines say nothing, and would drown out a few lines of another script.
    lines = islice(iter(lambda: binary.readline(_SAMPLE_BYTES), b""), _SEARCHED_LINES)
    sample = b"".join(islice((line for line in lines if not line.isascii() or b"\0" in line), _SAMPLE_LINES))
    binary.seek(0)
    encodings = _ENCODINGS + _OTHER_ALPHABETS if _THEIR_WORD.search(sample) else _ENCODINGS
    return chardet.detect(sample, max_bytes=_SAMPLE_BYTES, include_encodings=encodings)["encoding"] or "utf-8"
