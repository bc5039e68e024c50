"""Work out which column of an export holds what."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from rasa_ssa.common.errors import SsaError
from rasa_ssa.guide.english.lists import entries, word_list
from rasa_ssa.guide.importing.places import linked_place
from rasa_ssa.tables.cells import read_rating
from rasa_ssa.tables.columns import ColumnMatcher, Records, as_options, bare_name, columns_in, values_in

TEXT_ROLES = ("text", "pros", "cons")
# With fewer rows than this, names that never repeat could still be restaurants.
_ENOUGH_ROWS = 10
_MOST_LABELS = 3
_FLAGS = word_list("exports", "yes_values") | word_list("exports", "no_values")


def _holds_words(values: list[str]) -> bool:
    """ "Reviews" can be a count, and "Liked" a column of yes and no."""
    return any(any(map(str.isalpha, value)) and value.lower() not in _FLAGS for value in values)


def _are_single_words(values: list[str]) -> bool:
    return len(values) >= _ENOUGH_ROWS and all(value.isascii() and " " not in value for value in values)


def _holds_remarks(values: list[str]) -> bool:
    """Pros can be single words, but not the same two or three throughout, as "Liked" and "Disliked" are."""
    return _holds_words(values) and not (_are_single_words(values) and len(set(values)) <= _MOST_LABELS)


_MATCHER = ColumnMatcher(
    entries("exports")["columns"],
    unique=("text", "rating", "restaurant"),
    fits={"text": _holds_words} | dict.fromkeys(("pros", "cons", "headline"), _holds_remarks),
)
ROLES = tuple(_MATCHER.names)


def known(chosen: Mapping[str, str]) -> frozenset[str]:
    """The column names by which a header is told from a title above it."""
    return _MATCHER.known(chosen) | {"name", "title"}


def map_columns(
    path: Path, sample: Records, chosen: Mapping[str, str], roles: Sequence[str]
) -> dict[str, str]:
    """As `ColumnMatcher.match`, and also the roles that only a column's values can settle."""
    mapping = _MATCHER.match(path, sample, chosen, roles)
    free = [column for column in columns_in(sample) if column not in mapping.values()]
    wanted = set(roles) - set(mapping) - set(chosen)
    for role in ("text", "rating"):
        if role in wanted and (column := _described_as(role, free, sample)):
            mapping[role] = column
    if "text" not in chosen and _are_single_words(values_in(sample, mapping.get("text", ""))):
        _refuse_labels_as_text(path, mapping["text"], free, sample)
    if "url" in wanted and (links := [column for column in free if _links_to_places(sample, column)]):
        mapping["url"] = links[0]
    if "restaurant" in wanted and (column := _name_or_title(path, free, sample, mapping)):
        mapping["restaurant"] = column
    has_title = "title" in free and "title" not in mapping.values()
    if "headline" in wanted and has_title and ("restaurant" in mapping or not repeats(sample, "title")):
        mapping["headline"] = "title"
    return mapping


def _refuse_labels_as_text(path: Path, text: str, columns: list[str], sample: Records) -> None:
    """ "Review" can hold a label or an id, while the words are under another heading."""
    for column in columns:
        if sum(value.count(" ") > 2 for value in values_in(sample, column)) > len(sample) / 2:
            raise SsaError(
                f'{path}: "{text}" holds only single words, so "{column}" could be the text. '
                f"Choose one, as in `{as_options('--column', {'text': column})}`."
            )


def _described_as(role: str, columns: list[str], sample: Records) -> str | None:
    """The one column with a heading such as "How would you rate your visit?", and values to match."""
    found = []
    for column in columns:
        words, values = set(column.split("_")), values_in(sample, column)
        is_named = len(words) > 1 and words & set(entries("exports")["words_in_names"][role].split())
        if values and is_named and not words & word_list("exports", "not_the_review"):
            fits = any(" " in value for value in values) if role == "text" else all(map(read_rating, values))
            found += [column] if fits else []
    return found[0] if len(found) == 1 else None


def repeats(sample: Records, column: str) -> bool:
    """A restaurant's name recurs between reviews. A reviewer's name or a headline seldom does."""
    values = values_in(sample, column)
    return len(values) > 1 and len(set(values)) <= len(values) / 2


def _links_to_places(sample: Records, column: str) -> bool:
    values = values_in(sample, column)[:50]
    return sum(linked_place(value) is not None for value in values) > len(values) / 2


def _name_or_title(path: Path, columns: list[str], sample: Records, found: Mapping[str, str]) -> str | None:
    """Google Maps scrapers call the restaurant `title` and the reviewer `name`; others do the reverse."""
    candidates = [column for column in ("name", "title") if column in columns]
    others = set(map(bare_name, columns_in(sample)))
    has_reviewer = others & word_list("exports", "reviewer_columns")
    if "name" in candidates and (has_reviewer or not set(TEXT_ROLES) & set(found)):
        return "name"
    links_to_maps = any("google." in url for url in values_in(sample[:5], "url"))
    if "title" in candidates and (links_to_maps or others & word_list("exports", "google_maps_columns")):
        return "title"
    repeating = [column for column in candidates if repeats(sample, column)]
    if len(repeating) == 1:
        return repeating[0]
    if "name" not in candidates or "url" in found:
        return None
    if candidates == ["name"] and {"cuisine", "address"} & set(found) and len(sample) < _ENOUGH_ROWS:
        return "name"
    raise SsaError(
        f'{path}: "name" could be the restaurant or the reviewer. Choose the column, as in '
        f"`--column restaurant={candidates[-1]}`, or name the restaurant with `--restaurant NAME`."
    )
