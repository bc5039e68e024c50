"""Work out which column of an export holds what."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from rasa_ssa.common.errors import SsaError
from rasa_ssa.guide.english.forms import terms
from rasa_ssa.tables import column_key
from rasa_ssa.tables.cells import read_rating

Records = Sequence[Mapping[str, Any]]

# For each role, groups of names from the most to the least telling. Two columns in one group are a tie.
_NAMES = {
    "text": [
        "review_text review_body review_content review_comment review_full full_review",
        "text review comment body content comments reviews feedback text_text",
        "snippet caption description",
    ],
    "pros": ["pros liked positive_review"],
    "cons": ["cons disliked negative_review"],
    "rating": [
        "review_rating review_stars review_score rating_review",
        "stars star_rating rating overall_rating overall rating_overall star bubble_rating bubbles",
        "score",
    ],
    "date": [
        "review_date date_of_review published_at_date published_date review_datetime_utc iso_date",
        "date",
        "published_at publish_time created_at time_created posted",
        "dined_date date_of_visit visit_date travel_date",
        "time timestamp",
    ],
    "restaurant": [
        "restaurant_name business_name place_name place_info_name venue_name hotel_name store_name",
        "restaurant business venue establishment hotel place place_title location_name",
    ],
    "headline": ["review_title title_review headline summary"],
    "id": ["business_id", "restaurant_id", "place_id", "location_id"],
    "address": [
        "branch",
        "address full_address",
        "place_address place_info_address street",
        "zip_code postcode",
    ],
    "city": ["city restaurant_city place_city town"],
    "cuisine": ["cuisine cuisines place_cuisine", "category_name category", "categories place_categories"],
}
ROLES = tuple(_NAMES)
_GOOGLE_MAPS = {"placeid", "reviewerid", "reviewurl", "publishedatdate", "totalscore", "islocalguide"}
_REVIEWER = set(terms("author authortitle authorname reviewer reviewername user username customer"))
_KINDS_OF_PLACE = set(terms("restaurant business venue place location store shop outlet site cafe hotel"))
_NOT_A_NAME = _REVIEWER | set(terms("response reply url link"))
_SCALE_IN_NAME = re.compile(r"_(?:out_of_|[01]_(?:to_)?)?(5|10|100)$")

_ALL = {name for groups in _NAMES.values() for group in groups for name in group.split()} | {"name", "title"}
KNOWN = frozenset(_ALL | {name.replace("_", "") for name in _ALL})


def scale_in_name(column: str) -> int | None:
    """The 10 of "Rating (out of 10)"."""
    match = _SCALE_IN_NAME.search(column)
    return int(match[1]) if match else None


def _squashed(column: str) -> str:
    return _SCALE_IN_NAME.sub("", column).replace("_", "")


def map_columns(
    path: Path, sample: Records, chosen: Mapping[str, str], roles: Sequence[str]
) -> dict[str, str]:
    """The column for each role that has one.

    Args:
        path: The file, for messages.
        sample: Its first records.
        chosen: The user's own choices. An empty name switches a role off.
        roles: The roles to look for.

    Raises:
        SsaError: A choice names no column, or two columns could have one role.
    """
    columns = list(dict.fromkeys(column for record in sample for column in record))
    mapping = {}
    for role, name in chosen.items():
        if role not in ROLES:
            raise SsaError(f'--column: no role is called "{role}". Use one of {", ".join(ROLES)}.')
        if name and column_key(name) not in columns:
            raise SsaError(f'{path}: no column is called "{name}". It has {", ".join(columns)}.')
        if name:
            mapping[role] = column_key(name)
    free = [column for column in columns if column not in mapping.values()]
    for role in roles:
        if role not in chosen and (column := _best(path, role, free, sample)):
            mapping[role] = column
    if "restaurant" in roles and "restaurant" not in mapping and "restaurant" not in chosen:
        mapping |= _name_or_title(path, free, sample, mapping)
    unclaimed = "title" in free and "title" not in mapping.values() and "headline" not in chosen
    if unclaimed and "headline" in roles and ("restaurant" in mapping or not _repeats(sample, "title")):
        mapping.setdefault("headline", "title")
    return mapping


def refuse_unread_places(path: Path, sample: Records, mapping: Mapping[str, str]) -> None:
    """Stop before a survey's "Which restaurant did you visit?" is lost, and all its rows go to one place."""
    for column in sample[0]:
        words = set(column.split("_"))
        names = {value for value in _values(sample, column) if not read_rating(value.lstrip("-"))}
        if (
            words & _KINDS_OF_PLACE
            and not words & _NOT_A_NAME
            and column not in mapping.values()
            and len(names) > 1
        ):
            raise SsaError(
                f'{path}: "{column}" could be the restaurant. Use `--column restaurant={column}`, '
                "or `--column restaurant=` if the file's name is the restaurant's."
            )


def _values(sample: Records, column: str) -> list[str]:
    return [str(record[column]) for record in sample if record.get(column) not in (None, "")]


def _best(path: Path, role: str, columns: list[str], sample: Records) -> str | None:
    empty = None
    for group in _NAMES[role]:
        names = group.replace("_", "").split()
        named = [column for column in columns if _squashed(column) in names]
        empty = empty or next(iter(named), None)
        filled = [column for column in named if _values(sample, column)]
        if role == "text":  # "reviews" and "comments" are as often counts
            filled = [column for column in filled if not all(map(str.isdigit, _values(sample, column)))]
        differ = len({tuple(_values(sample, column)) for column in filled}) > 1
        if differ and role in ("text", "rating", "restaurant"):
            raise SsaError(
                f"{path}: {' and '.join(filled)} could each be the {role}. "
                f"Choose one, as in `--column {role}={filled[0]}`."
            )
        if filled:
            return min(filled, key=lambda column: names.index(_squashed(column)))
    return empty if empty and not _values(sample, empty) else None


def _repeats(sample: Records, column: str) -> bool:
    """A restaurant's name recurs from review to review; a reviewer's or a headline hardly does."""
    values = _values(sample, column)
    return len(values) > 1 and len(set(values)) <= len(values) / 2


def _name_or_title(
    path: Path, columns: list[str], sample: Records, found: Mapping[str, str]
) -> dict[str, str]:
    """Google Maps scrapers call the restaurant `title` and the reviewer `name`; others do the reverse."""
    candidates = [column for column in ("name", "title") if column in columns]
    others = {_squashed(column) for column in columns}
    from_maps = others & _GOOGLE_MAPS or any("google." in url for url in _values(sample[:5], "url"))
    if "name" in candidates and (others & _REVIEWER or not {"text", "pros", "cons"} & set(found)):
        return {"restaurant": "name"}
    if "title" in candidates and from_maps:
        return {"restaurant": "title"}
    repeating = [column for column in candidates if _repeats(sample, column)]
    if len(repeating) == 1:
        return {"restaurant": repeating[0]}
    if candidates == ["name"] and {"cuisine", "address"} & set(found):
        return {"restaurant": "name"}
    if "name" in candidates:
        raise SsaError(
            f'{path}: "name" could be the restaurant or the reviewer. Choose the column, as in '
            f"`--column restaurant={candidates[-1]}`, or name the restaurant with `--restaurant NAME`."
        )
    return {}
