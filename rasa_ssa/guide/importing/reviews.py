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
from rasa_ssa.guide.importing.checks import AverageRatings, BlankNames, MergedPlaces, SplitPlaces
from rasa_ssa.guide.importing.columns import TEXT_ROLES
from rasa_ssa.guide.importing.listings import Listing
from rasa_ssa.guide.importing.places import LinkedPlace, linked_place, name_of_file
from rasa_ssa.guide.importing.records import read_records
from rasa_ssa.guide.importing.replies import is_marked_as_reply, without_reply
from rasa_ssa.tables import Row
from rasa_ssa.tables.cells import DAY_FIRST, MONTH_FIRST, date_order, read_date, read_rating
from rasa_ssa.tables.columns import Records, scale_in_name, values_in

MAX_REVIEW_CHARACTERS = 20_000
MAX_NAME_CHARACTERS = 120
SAMPLE_ROWS = 2_000
_RATINGS_THAT_REACH_THE_TOP = 20
_SERVES_FOOD = re.compile(r"restaurant|food|\bbars?\b|caf[eé]|\bpubs?\b|coffee|baker", re.IGNORECASE)


@dataclass(frozen=True)
class ImportOptions:
    """Options for what cannot be detected in a file. Each applies to every file of reviews."""

    columns: Mapping[str, str] = field(default_factory=dict)
    """The column for a role, such as {"text": "Remarks"}."""
    restaurant: str | None = None
    """The one restaurant that all the reviews are about."""
    scale: int | None = None
    """The best possible rating."""
    dates: str | None = None
    """How to read 01/02/2024: "day-first" or "month-first"."""
    encoding: str | None = None
    """The files' encoding, such as "cp1252". By default it is detected."""


class Review(NamedTuple):
    """`text` is the headline, body, pros and cons, a line apart; the last two start at the given offsets."""

    listing: Listing
    text: str
    pros_at: int
    cons_at: int
    rating: float | None
    date: str | None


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
        self.lists_businesses = described and not columns.map_columns(path, sample, {}, TEXT_ROLES)
        chosen = {} if self.lists_businesses else dict(options.columns)
        if options.restaurant and not self.lists_businesses:
            chosen |= {"restaurant": "", "url": chosen.get("url", "")}
        roles = (*TEXT_ROLES, "headline") if text_only else columns.ROLES
        self.mapping = columns.map_columns(path, sample, chosen, roles)
        self.scale, self.date_order, self.restaurant = options.scale or 5, options.dates, options.restaurant
        if self.lists_businesses:
            return
        if not set(TEXT_ROLES) & set(self.mapping):
            raise SsaError(
                f"{path}: no column looks like the review text. It has {', '.join(sample[0])}. "
                "Name it with `--column text=NAME`."
            )
        if text_only:
            return
        if not (self.restaurant or {"restaurant", "id", "url"} & set(self.mapping)):
            self.restaurant = name_of_file(path, values_in(sample, self.mapping.get("text", "")))
        self._survey(self._merge_check(sample, chosen))
        if not (self.restaurant or {"restaurant", "id", "url"} & set(self.mapping)):
            raise SsaError(
                f"{path}: neither a column nor the file's name says for sure which restaurant this is. "
                "Use `--restaurant NAME` or `--column restaurant=NAME`."
            )

    def _rows(self) -> Iterator[Row]:
        return read_records(self.path, columns.known(self._options.columns), self._options.encoding)

    def _cell(self, row: Row, role: str) -> Any:
        return row.values.get(self.mapping.get(role, ""))

    def _merge_check(self, sample: Records, chosen: Mapping[str, str]) -> MergedPlaces | None:
        """None if the columns or the user have already said what tells one place from another."""
        role = "address" if "restaurant" in self.mapping else "restaurant"
        settling = ("id", "url", "address") if role == "address" else ("id", "url")
        is_settled = any(values_in(sample, self.mapping.get(one, "")) for one in settling)
        if is_settled or role in chosen or self._options.restaurant:
            return None
        return MergedPlaces(sample, self.mapping, role)

    def _survey(self, merged: MergedPlaces | None) -> None:
        """Read the whole file once, since a second branch or a telling date can come late in it."""
        numbers: Counter[float] = Counter()
        orders: dict[str | None, Row] = {}
        averages, blanks, splits = AverageRatings(), BlankNames(), SplitPlaces()
        for row in self._rows():
            listing = self._listing(row)
            splits.see(listing)
            if merged:
                merged.see(row, listing)
            if "restaurant" in self.mapping and self._cell(row, "text"):
                blanks.see(row, listing)
            if str(self._cell(row, "rating")) in ("-1", "-1.0"):
                numbers[-1] += 1
            elif (rating := read_rating(self._cell(row, "rating"))) and not rating[1]:
                numbers[rating[0]] += 1
                averages.see(listing, rating[0])
            orders.setdefault(date_order(self._cell(row, "date")), row)
        blanks.check()
        guessed = {"city", "address"} & set(self.mapping) - set(self._options.columns)
        if "restaurant" in self.mapping or self.restaurant:
            splits.check(self.path, {role: self.mapping[role] for role in sorted(guessed)})
        if "rating" not in self._options.columns:
            averages.check(self.path, self.mapping.get("rating", ""))
        self._settle_scale(numbers)
        self._settle_date_order(orders)

    def _settle_scale(self, numbers: Counter[float]) -> None:
        low, high = min(numbers, default=0), max(numbers, default=0)
        # Zero often means "not rated", but not where a fifth star is never given.
        counts_from_zero = high == 4 and numbers[0] > 0 and numbers.total() >= _RATINGS_THAT_REACH_THE_TOP
        if ((0 < high <= 1 and low < 1) or counts_from_zero) and not self._options.scale:
            raise SsaError(
                f'{self.path}: "{self.mapping["rating"]}" runs from {low:g} to {high:g}, '
                "so it holds no stars. Leave it unread with `--column rating=`."
            )
        named = scale_in_name(self.mapping.get("rating", ""))
        stops_short = 1 < high <= 3 and numbers.total() >= _RATINGS_THAT_REACH_THE_TOP
        if stops_short and not (self._options.scale or named):
            raise SsaError(
                f'{self.path}: "{self.mapping["rating"]}" never goes above {high:g}. Use `--scale 5` if '
                "these are all bad reviews, or `--column rating=` if it holds labels and no stars."
            )
        if not (scale := self._options.scale or named or guess_scale(numbers)):
            raise SsaError(
                f"{self.path}: a few ratings are above 5, up to {max(numbers):g}, so the scale is unclear. "
                "Use `--scale 10`, or `--scale 5` to treat those as junk."
            )
        self.scale = scale

    def _settle_date_order(self, orders: Mapping[str | None, Row]) -> None:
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
        if named_by_link := linked_place(name):
            name = ""
        linked = named_by_link or linked_place(str(self._cell(row, "url"))) or LinkedPlace("", "")
        name, city = (text if " " in text else text.replace("_", " ") for text in (name, city))
        name = (self.restaurant or name or linked.name)[:MAX_NAME_CHARACTERS]
        return Listing(name, city, address or source_id or linked.key, tuple(filter(None, cuisines)))

    def businesses(self) -> Iterator[tuple[str, Listing]]:
        return ((str(self._cell(row, "id")), self._listing(row)) for row in self._rows())

    def _parts(self, row: Row) -> tuple[str, int, int, bool]:
        """A review's text, where its pros and cons start, and whether an owner's reply was left out."""
        if is_marked_as_reply(row.values, self.mapping.get("restaurant", "")):
            return "", 0, 0, True
        headline, written, pros, cons = (
            clean_text(self._cell(row, role)) for role in ("headline", *TEXT_ROLES)
        )
        body = without_reply(written)
        has_reply = body != written
        # Some sites make a headline from the first words. A row that is only a reply repeats the review's.
        if headline and not body.startswith(headline.rstrip(".…")) and (body or not has_reply):
            body = f"{headline}\n{body}"
        return f"{body}\n{pros}\n{cons}".rstrip(), len(body) + 1, len(body) + len(pros) + 2, has_reply

    def texts(self) -> Iterator[str]:
        """The text of every row, empty or not."""
        return (self._parts(row)[0][:MAX_REVIEW_CHARACTERS] for row in self._rows())

    def reviews(self, businesses: Mapping[str, Listing | None], tally: Counter[str]) -> Iterator[Review]:
        """The usable reviews. `tally` counts the rows, and what was wrong with any."""
        by_id = not (self.restaurant or {"restaurant", "url"} & set(self.mapping))
        if by_id and not businesses:
            raise SsaError(
                f'{self.path}: restaurants appear only as "{self.mapping["id"]}". Add the file of names '
                f"(Yelp's business file), or use `--restaurant NAME` or "
                f"`--column restaurant={self.mapping['id']}`."
            )
        for row in self._rows():
            tally["rows"] += 1
            text, pros_at, cons_at, has_reply = self._parts(row)
            tally["owner reply"] += has_reply
            listing = businesses.get(str(self._cell(row, "id")), Listing("")) if by_id else self._listing(row)
            if not any(map(str.isalpha, text)):
                tally["no text"] += not has_reply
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
