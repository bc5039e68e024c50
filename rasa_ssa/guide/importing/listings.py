"""Restaurants as exports describe them, and which of those descriptions are the same restaurant."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rasa_ssa.guide.english.forms import folded
from rasa_ssa.guide.store import Restaurant


class Listing(NamedTuple):
    """A restaurant as one export describes it. `branch` is its address, or else the source's id for it."""

    name: str
    city: str = ""
    branch: str = ""
    cuisines: tuple[str, ...] = ()


def group_listings(listings: Mapping[int, Listing]) -> Iterator[tuple[Restaurant, list[int]]]:
    """Restaurants with their listings. One name is one restaurant unless its cities or branches differ."""
    by_name = defaultdict(list)
    for key in sorted(listings):
        by_name[folded(listings[key].name)].append(key)
    labels: Counter[str] = Counter()
    for name_words, keys in sorted(by_name.items()):
        cities = {folded(listings[key].city) for key in keys} - {""}
        branches: dict[str, set[str]] = defaultdict(set)
        places = {}
        for key in keys:
            city = folded(listings[key].city) if len(cities) > 1 else ""
            places[key] = city, folded(listings[key].branch)
            branches[city] |= {places[key][1]} - {""}
        groups = defaultdict(list)
        for key, (city, branch) in places.items():
            groups[city, branch if len(branches[city]) > 1 else ""].append(key)
        for (city, branch), members in sorted(groups.items()):
            name, city_name, branch_name = (
                min(filter(None, spellings), default="")
                for spellings in zip(*(listings[key][:3] for key in members), strict=True)
            )
            where = ", ".join(filter(None, [branch and branch_name, city and city_name]))
            label = f"{name} ({where})" if where else name
            labels[label] += 1
            if labels[label] > 1:
                label += f" #{labels[label]}"
            cuisines = sorted({cuisine for key in members for cuisine in listings[key].cuisines})
            words = folded(f"{branch_name} {city_name}" if branch else city_name)
            yield Restaurant(members[0], label, name_words, words, city_name, ", ".join(cuisines), 0), members
