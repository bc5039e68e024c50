"""Checks over a whole export, which stop a build that would otherwise come out wrong in silence."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from rasa_ssa.common.errors import SsaError
from rasa_ssa.guide.aspects import Aspects
from rasa_ssa.guide.english.lists import word_list
from rasa_ssa.guide.importing.columns import repeats
from rasa_ssa.guide.importing.listings import Listing
from rasa_ssa.guide.mining.lexicon import Lexicon
from rasa_ssa.tables import Row
from rasa_ssa.tables.cells import DAY_FIRST, read_date, read_rating
from rasa_ssa.tables.columns import Records, as_options, columns_in, values_in

# Fewer reviews than this can all have the same stars by chance.
_ENOUGH_REVIEWS = 10
# Fewer rows than this without a restaurant are taken for strays, and only counted.
_FEW_ROWS = 3
# "Pie Corner" or "Luigi's". Labels, such as "Positive" and "Very good", have one capital.
_NAME = re.compile(r"[A-Z][\w'’]+(?: [\w'’&]+){0,3} [A-Z][\w'’]+|[A-Z]\w+['’]s")


class MergedPlaces:
    """Notices an unread column, such as `store_code`, that differs between the rows of one restaurant.

    Args:
        sample: The file's first records.
        mapping: The columns that are read.
        role: What such a column would be: the "restaurant", or a branch's "address".
    """

    def __init__(self, sample: Records, mapping: Mapping[str, str], role: str) -> None:
        unread = (column for column in columns_in(sample) if column not in mapping.values())
        self._columns = [column for column in unread if _may_tell_places(sample, column, role)]
        self._role = role
        self._first: dict[tuple[object, ...], str] = {}

    def see(self, row: Row, listing: Listing) -> None:
        for column in self._columns:
            if (cell := row.values.get(column)) in (None, ""):
                continue
            first = self._first.setdefault((column, *listing[:3]), str(cell))
            if first.casefold() != str(cell).casefold():
                what = "the restaurant" if self._role == "restaurant" else f"the branch of {listing.name}"
                raise SsaError(
                    f'{row.place}: "{column}" could be {what}: it is "{str(cell)[:60]}" here and '
                    f'"{first[:60]}" above. Use `{as_options("--column", {self._role: column})}` to keep '
                    f"them apart, or `--column {self._role}=` if these reviews are of one place."
                )


def _may_tell_places(sample: Records, column: str, role: str) -> bool:
    words, values = set(column.split("_")), values_in(sample, column)
    if words & word_list("exports", "other_words"):
        return False
    is_key = words & word_list("exports", "key_words")
    if is_key and "review" not in words and repeats(sample, column):
        return True
    # Where only the file's name says which restaurant this is, recurring names under any heading may too.
    if role == "restaurant" and repeats(sample, column) and sum(map(_is_a_name, set(values))) > 1:
        return True
    # A hotel's guests give "Location" a mark out of five.
    may_be_marked = words & word_list("exports", "marked_places") and not is_key
    is_mark = may_be_marked and all(len(value) < 5 and read_rating(value.lstrip("-")) for value in values)
    return bool(words & word_list("exports", "place_words")) and not is_mark


def _is_a_name(value: str) -> bool:
    if value.isalpha() and value.istitle():  # "Dishoom", unlike "Positive" and "Yelp"
        return value.lower() not in _everyday_words()
    return bool(_NAME.fullmatch(value)) and not read_date(value, DAY_FIRST)


@cache
def _everyday_words() -> frozenset[str]:
    return Lexicon(Aspects.load()).common | word_list("exports", "file_suffixes")


class SplitPlaces:
    """Notices a column of the reviewers' own towns or addresses, which would give each review a branch."""

    def __init__(self) -> None:
        self._reviews: Counter[Listing] = Counter()

    def see(self, listing: Listing) -> None:
        self._reviews[listing._replace(cuisines=())] += 1

    def check(self, path: Path, columns: Mapping[str, str]) -> None:
        """`columns` are those of the city and the address, if they were found by their names."""
        alone = sum(count == 1 for count in self._reviews.values())
        names = {listing.name for listing in self._reviews}
        if columns and alone >= _ENOUGH_REVIEWS * len(names) and alone > len(self._reviews) / 2:
            unread, read = (as_options("--column", each) for each in (dict.fromkeys(columns, ""), columns))
            raise SsaError(
                f"{path}: by {' and '.join(columns.values())}, {alone:,} branches have one review each. "
                f"If that is where the reviewers live, use `{unread}`. If they are branches, use `{read}`."
            )


class AverageRatings:
    """Notices a rating column that repeats each restaurant's average, such as 4.3, on all of its rows."""

    def __init__(self) -> None:
        self._first: dict[Listing, float] = {}
        self._rows, self._varies = 0, False

    def see(self, listing: Listing, rating: float) -> None:
        self._rows += 1
        if not self._varies:
            self._varies = self._first.setdefault(listing, rating) != rating

    def check(self, path: Path, column: str) -> None:
        is_repeated = not self._varies and self._rows >= max(_ENOUGH_REVIEWS, 3 * len(self._first))
        if is_repeated and any(rating % 1 for rating in self._first.values()):
            raise SsaError(
                f'{path}: "{column}" is the same in all the reviews of a restaurant, so it looks like its '
                "average. Name the reviewers' stars with `--column rating=NAME`, or use `--column rating=`."
            )


class BlankNames:
    """Notices a sheet that names each restaurant on its first row only. The other reviews would be lost."""

    def __init__(self) -> None:
        self._named, self._blank = 0, 0
        self._first: Row | None = None

    def see(self, row: Row, listing: Listing) -> None:
        if listing.name:
            self._named += 1
        else:
            self._blank += 1
            self._first = self._first or row

    def check(self) -> None:
        if self._first and self._blank >= max(_FEW_ROWS, self._named / 4):
            raise SsaError(
                f"{self._first.place}: no restaurant is named here, nor on {self._blank - 1:,} more rows. "
                "Fill the name down the column, or delete those rows."
            )
