"""Labels and ratings, as people's files spell them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues.sources.words import WORDS, word_set
from rasa_ssa.dialogues.turns import GRADES, SENTIMENTS, graded, satisfaction_of
from rasa_ssa.tables import Row, column_key
from rasa_ssa.tables.cells import NOT_A_VALUE, read_rating

TURN_LABELS = ("sentiment", "grade", "anger", "request", "labelled_by", "at_random")
YES, NO = word_set("yes"), word_set("no")
_TOTALS = word_set("totals")
_VERDICTS = {word: label for label, words in WORDS["ratings"].items() for word in (label, *words.split())}
# As in "5 - Very satisfied", "Good with comment" and "非常满意".
_AROUND_A_WORD = re.compile(r"^(\d_)?(rated_|very_|somewhat_|extremely_|非常|比较|很)?|_with_comment$")
_NO_VALUE = NOT_A_VALUE | set(WORDS["no_value"])


def filled(value: Any) -> str:
    """A value as text, or "" if it is one of the ways in which exports write that there is none."""
    text = "" if value is None else str(value).strip()
    return "" if text.lower() in _NO_VALUE else text


def keyword(value: Any) -> str:
    """A word from a fixed set, spelled one way: "End User" and "ｅｎｄ-ｕｓｅｒ" give "end_user"."""
    return column_key(unicodedata.normalize("NFKC", str(value)))


def is_total(row: Row) -> bool:
    """Whether a row sums up the ones above it."""
    return not _TOTALS.isdisjoint(map(keyword, row.values.values()))


def read_label(value: Any, choices: tuple[str, ...], role: str, place: str) -> str | None:
    label = filled(value).lower()
    if label and label not in choices:
        raise SsaError(
            f"{place}: the {role} is {value!r}. Use one of {', '.join(choices)}, or {_without(role)}."
        )
    return label or None


def _without(role: str) -> str:
    return f"leave it out, as `--column {role}=` does"


def read_grade(value: Any) -> str | None:
    """One of `GRADES`, or None if the value is no grade."""
    written = re.sub(r"[.,]0+$", "", unicodedata.normalize("NFKC", filled(value))).upper()
    return written if written in GRADES else None


def read_labels(cells: Mapping[str, str], place: str, *, marks_are_complete: bool = False) -> dict[str, Any]:
    """The labels in a table's row, as fields of a `Turn`. Empty if the row has none.

    Args:
        cells: By role.
        place: For messages.
        marks_are_complete: Beside a grade, an empty `anger` or `request` means no, as in a labeller's sheet.
    """
    labels: dict[str, Any] = {}
    if grade := read_grade(cell := cells.get("grade", "")):
        labels = graded(grade)
    elif cell and cell.lower() not in SENTIMENTS:
        raise SsaError(f"{place}: the grade is {cell!r}. Use a digit from 0 to 9, or P, or leave it empty.")
    written = cells.get("sentiment") or ("" if grade else cell)
    if sentiment := read_label(written, SENTIMENTS, "sentiment", place):
        labels["sentiment"] = sentiment
    for name in ("anger", "request"):
        if cells.get(name) or (marks_are_complete and cell):
            labels[name] = _is_yes(cells.get(name) or "no", name, place)
    if not labels:
        return labels
    if at_random := cells.get("at_random"):
        labels["at_random"] = _is_yes(at_random, "at_random", place)
    return labels | ({"labelled_by": cells["labelled_by"]} if cells.get("labelled_by") else {})


def _is_yes(cell: str, name: str, place: str) -> bool:
    if cell.lower() not in YES | NO:
        raise SsaError(f'{place}: "{name}" is {cell!r}. Use yes or no, or leave it empty.')
    return cell.lower() in YES


def read_verdict(value: Any, place: str, scale: int | None = None, role: str = "rating") -> str | None:
    """The satisfaction for a rating such as 4, "4,5", "8/10", "★★" or "good". None if there is no rating.

    `scale` is the best rating, for a cell that does not say. On a scale of 1, a thumb down is 0 or -1.
    """
    text = filled(value)
    word = _AROUND_A_WORD.sub("", keyword(text)) or text
    if not text or word in _VERDICTS:
        return _VERDICTS.get(word)
    if scale == 1 and text.lower() in YES | NO | {"-1"}:
        return "satisfied" if text.lower() in YES else "unsatisfied"
    number, top = read_rating(text.rstrip("分星")) or (-1, None)
    top = top or scale or 5
    # A bare 0 or 7 shows another scale, on which the other ratings would be misread.
    if not (1 if top in range(2, 6) else 0) <= number <= top:
        likely = next((best for best in (1, 10, 100) if 0 <= number <= best), None)
        advice = f"name the best rating, as in `--scale {likely}`" if likely else _without(role)
        raise SsaError(f"{place}: the rating is {value!r}. Use a number from 1 to {top}, or {advice}.")
    return satisfaction_of(1 + 4 * (number - 1) / (top - 1) if top in range(2, 5) else 5 * number / top)
