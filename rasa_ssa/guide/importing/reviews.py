"""Read reviews from exports. Nothing about a reviewer is taken from them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from rasa_ssa.common.errors import SsaError
from rasa_ssa.guide.importing import columns
from rasa_ssa.guide.importing.cells import clean_text, guess_scale, stars
from rasa_ssa.guide.importing.listings import Listing
from rasa_ssa.tables import Row, column_key, read_rows
from rasa_ssa.tables.cells import DAY_FIRST, MONTH_FIRST, date_order, read_date, read_rating

MAX_REVIEW_CHARACTERS = 20_000
MAX_NAME_CHARACTERS = 120
SAMPLE_ROWS = 2_000
_TEXT_ROLES = ("text", "pros", "cons")
_NOT_IN_A_NAME = re.compile(
    r"\b(?:reviews?|export|data|dataset|yelp|tripadvisor|opentable|google|maps|copy|all|restaurants|"
    r"feedback|untitled|(?:book|sheet) ?\d+|\d{4}(?: \d\d){0,2})\b|\(\d+\)",
    re.IGNORECASE,
)
_SERVES_FOOD = re.compile(r"restaurant|food|\bbars?\b|caf[eé]|\bpubs?\b|coffee|baker", re.IGNORECASE)


@dataclass(frozen=True)
class ImportOptions:
    """What to do where a file does not speak for itself. Each applies to every file of reviews.

    Attributes:
        columns: The column for a role, such as {"text": "Remarks"}.
        restaurant: The one restaurant that all the reviews are about.
        scale: The best possible rating.
        dates: "day-first" or "month-first".
    """

    columns: Mapping[str, str] = field(default_factory=dict)
    restaurant: str | None = None
    scale: int | None = None
    dates: str | None = None


class Review(NamedTuple):
    """`text` is the headline, body, pros and cons, a line apart; the last two start at the given offsets."""

    listing: Listing
    text: str
    pros_at: int
    cons_at: int
    rating: float | None
    date: str | None


def _records(path: Path, also: Sequence[str]) -> Iterator[Row]:
    """Flat records: {"place": {"name": ...}} gives place_name, and a list of reviews a row each."""
    for row in read_rows(path, expected=columns.KNOWN | {column_key(name) for name in also if name}):
        nested = row.values.get("reviews")
        if not isinstance(nested, list):
            yield Row(path, row.line, _flat(row.values))
            continue
        kept = ("name", "title", "id", "city", "address", "cuisine", "categories")
        outer = {f"place_{key}": row.values[key] for key in kept if key in row.values}
        outer |= {
            key: value for key, value in row.values.items() if key.startswith(("restaurant", "business"))
        }
        for review in nested:
            yield Row(path, row.line, outer | _flat(review if isinstance(review, dict) else {"text": review}))


def _flat(values: Mapping[str, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in values.items():
        inner = value if isinstance(value, dict) else {"": value}
        flat |= {column_key(f"{key} {name}") if name else column_key(key): v for name, v in inner.items()}
    return flat


class Source:
    """One file, with its columns, rating scale and date order settled before any review is read."""

    def __init__(self, path: Path, options: ImportOptions, *, text_only: bool = False) -> None:
        self.path, self._options = path, options
        sample = [
            {
                key: "" if cell is None else str(cell)[:MAX_REVIEW_CHARACTERS]
                for key, cell in row.values.items()
            }
            for row in islice(self._rows(), SAMPLE_ROWS)
        ]
        if not sample:
            raise SsaError(f"{path}: no rows. Check the export.")
        # Yelp keeps names and addresses in a file of their own.
        described = {"business_id", "name", "categories"} <= set(sample[0]) and not text_only
        self.lists_businesses = described and not columns.map_columns(path, sample, {}, _TEXT_ROLES)
        chosen = {} if self.lists_businesses else dict(options.columns)
        if options.restaurant and not self.lists_businesses:
            chosen["restaurant"] = ""
        roles = (*_TEXT_ROLES, "headline") if text_only else columns.ROLES
        self.mapping = columns.map_columns(path, sample, chosen, roles)
        self.scale, self.date_order, self.restaurant = options.scale or 5, options.dates, options.restaurant
        if self.lists_businesses:
            return
        if not set(_TEXT_ROLES) & set(self.mapping):
            raise SsaError(
                f"{path}: no column looks like the review text. It has {', '.join(sample[0])}. "
                "Name it with `--column text=NAME`."
            )
        if not text_only:
            self._settle_formats()
            if not (self.restaurant or "restaurant" in self.mapping or "id" in self.mapping):
                if "restaurant" not in chosen:
                    columns.refuse_unread_places(path, sample, self.mapping)
                self.restaurant = self._name_from_file()

    def _rows(self) -> Iterator[Row]:
        return _records(self.path, list(self._options.columns.values()))

    def _cell(self, row: Row, role: str) -> Any:
        return row.values.get(self.mapping.get(role, ""))

    def _name_from_file(self) -> str:
        stem = re.sub(r"\.\w+(\.gz)?$", "", self.path.name, flags=re.IGNORECASE)
        name = " ".join(_NOT_IN_A_NAME.sub("", re.sub(r"[_-]+", " ", clean_text(stem))).split())
        if not name:
            raise SsaError(
                f"{self.path}: neither a column nor the file's name says which restaurant this is. "
                "Use `--restaurant NAME` or `--column restaurant=NAME`."
            )
        return name if name != name.lower() else " ".join(word.capitalize() for word in name.split())

    def _settle_formats(self) -> None:
        numbers: Counter[float] = Counter()
        orders: dict[str | None, Row] = {}
        for row in self._rows():
            if (rating := read_rating(self._cell(row, "rating"))) and not rating[1]:
                numbers[rating[0]] += 1
            orders.setdefault(date_order(self._cell(row, "date")), row)
        if 0 < max(numbers, default=0) <= 1 and min(numbers) < 1 and not self._options.scale:
            raise SsaError(
                f'{self.path}: "{self.mapping["rating"]}" runs from 0 to 1, so it holds no stars. '
                "Leave it unread with `--column rating=`."
            )
        named = columns.scale_in_name(self.mapping.get("rating", ""))
        if not (scale := self._options.scale or named or guess_scale(numbers)):
            raise SsaError(
                f"{self.path}: a few ratings are above 5, up to {max(numbers):g}, so the scale is unclear. "
                "Use `--scale 10`, or `--scale 5` to treat those as junk."
            )
        self.scale = scale
        shown = [order for order in orders if order]
        if not self.date_order and len(shown) == 1:
            self.date_order = shown[0]
        if "" in orders and not self.date_order:
            raise SsaError(
                f'{orders[""].place}: "{self._cell(orders[""], "date")}" could be day or month first. '
                f"Use `--dates {DAY_FIRST}` or `--dates {MONTH_FIRST}`."
            )

    def describe(self) -> dict[str, str]:
        """Where each role's value comes from, for people."""
        shown = {role: self.mapping[role] for role in columns.ROLES if role in self.mapping}
        if self.restaurant:
            shown["restaurant"] = f'"{self.restaurant}" throughout'
        if "rating" in shown:
            shown["rating"] += f" (out of {self.scale})"
        return shown

    def _listing(self, row: Row) -> Listing:
        if isinstance(names := self._cell(row, "restaurant"), list) and len(names) > 1:
            raise SsaError(
                f"{row.place}: a list of restaurants in one record. Write a record for each review."
            )
        name, city, address, source_id = (
            clean_text(self._cell(row, role)).replace("\n", " ")
            for role in ("restaurant", "city", "address", "id")
        )
        cuisines = (
            part.strip(" []'\"") for part in re.split(r"[,;|/\n]", clean_text(self._cell(row, "cuisine")))
        )
        name = (self.restaurant or name)[:MAX_NAME_CHARACTERS]
        return Listing(name, city, address or source_id, tuple(filter(None, cuisines)))

    def businesses(self) -> Iterator[tuple[str, Listing]]:
        return ((str(self._cell(row, "id")), self._listing(row)) for row in self._rows())

    def _parts(self, row: Row) -> tuple[str, int, int]:
        headline, body, pros, cons = (
            clean_text(self._cell(row, role)) for role in ("headline", *_TEXT_ROLES)
        )
        # Some sites make a headline from the first words.
        if headline and not body.startswith(headline.rstrip(".…")):
            body = f"{headline}\n{body}"
        return f"{body}\n{pros}\n{cons}".rstrip(), len(body) + 1, len(body) + len(pros) + 2

    def texts(self) -> Iterator[str]:
        """The text of every row, empty or not."""
        return (self._parts(row)[0][:MAX_REVIEW_CHARACTERS] for row in self._rows())

    def reviews(self, businesses: Mapping[str, Listing | None], tally: Counter[str]) -> Iterator[Review]:
        """The usable reviews. `tally` counts the rows, and what was wrong with any."""
        by_id = not self.restaurant and "restaurant" not in self.mapping
        if by_id and not businesses:
            raise SsaError(
                f'{self.path}: restaurants appear only as "{self.mapping["id"]}". Add the file of names '
                f"(Yelp's business file), or use `--column restaurant={self.mapping['id']}`."
            )
        for row in self._rows():
            tally["rows"] += 1
            text, pros_at, cons_at = self._parts(row)
            listing = businesses.get(str(self._cell(row, "id")), Listing("")) if by_id else self._listing(row)
            if not any(map(str.isalpha, text)):
                tally["no text"] += 1
            elif listing is None:
                tally["not a restaurant"] += 1
            elif not any(map(str.isalnum, listing.name)):
                tally["no restaurant"] += 1
            else:
                rating = stars(self._cell(row, "rating"), self.scale)
                date = read_date(self._cell(row, "date"), self.date_order)
                tally["junk rating"] += rating is None and self._cell(row, "rating") not in (None, "")
                tally["unreadable date"] += date is None and self._cell(row, "date") not in (None, "")
                tally["cut short"] += len(text) > MAX_REVIEW_CHARACTERS
                tally["HTML cleaned"] += bool(re.search(r"&#?\w+;|<\w[^<>]*>", str(self._cell(row, "text"))))
                yield Review(listing, text[:MAX_REVIEW_CHARACTERS], pros_at, cons_at, rating, date)


def read_reviews(sources: Sequence[Source], tally: Counter[str], *, food_only: bool) -> Iterator[Review]:
    """The reviews in all the files. With `food_only`, a business file's garages and dentists are left out."""
    businesses = {
        key: None if food_only and found.cuisines and not _SERVES_FOOD.search(str(found.cuisines)) else found
        for source in sources
        if source.lists_businesses
        for key, found in source.businesses()
    }
    for source in sources:
        if not source.lists_businesses:
            yield from source.reviews(businesses, tally)
