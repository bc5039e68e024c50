"""Which restaurant an export is about, where no column names it: from links, or from the file's name."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote_plus

from rasa_ssa.guide.english.forms import folded, folded_words
from rasa_ssa.guide.english.lists import word_list
from rasa_ssa.guide.importing.cells import clean_text

_LINKS = [
    re.compile(pattern)
    for pattern in (
        r"google\.[\w.]+/maps/place/(?P<name>[^/?]+)(?:.*?!1s0x\w+:(?P<key>0x\w+))?",
        r"yelp\.[\w.]+/biz/(?P<key>(?P<name>[^/?#]+))",
        r"Reviews?-g\d+-(?P<key>d\d+)-(?:Reviews|r\d+)(?:-or\d+|-Reviews)?-(?P<name>[^-]+)",
        r"opentable\.[\w.]+/r/(?P<key>(?P<name>[^/?#]+))",
    )
]
_DATE_OR_VERSION = re.compile(r"\(\d+\)|v\d+|(?:book|sheet)\d+|(?:19|20)\d\d\d*")
_MIN_NAME_LETTERS = 4
# Among this many reviews of one restaurant, some reviewer writes its name.
_REVIEWS_THAT_NAME_IT = 200


class LinkedPlace(NamedTuple):
    """`key` is the site's own id for the place, if the link has one."""

    name: str
    key: str


@lru_cache(maxsize=1024)
def linked_place(url: str) -> LinkedPlace | None:
    """The place that a link to Google Maps, Yelp, Tripadvisor or OpenTable leads to."""
    if " " in url or not (match := next(filter(None, (link.search(url[:1000]) for link in _LINKS)), None)):
        return None
    name = clean_text(unquote_plus(match["name"]))
    if name.startswith(("data=", "@")):
        return None
    name = name.replace("_s_", "'s_").replace("_", " ")
    return LinkedPlace(_titled(name.replace("-", " ")) if name.islower() else name, match["key"] or "")


def _titled(name: str) -> str:
    return " ".join(word.capitalize() for word in name.split())


def name_of_file(path: Path, texts: Sequence[str]) -> str | None:
    """The restaurant that a file is named after, or None if that would be a guess.

    Args:
        path: The file, such as "oceana_reviews.csv".
        texts: Its first reviews, which can confirm the name or speak against it.
    """
    stem = re.sub(r"\.\w+(\.gz)?$", "", path.name, flags=re.IGNORECASE)
    stem = re.sub(r"\b(\d{4})([ _-]\d\d){1,5}\b", r"\1", re.sub(r"[_\s-]+", " ", clean_text(stem)))
    stem = re.sub(r"(?<=[a-z])(?=Reviews?\b)|(?<=[a-z])(?=reviews\b)|(?<=reviews)(?=\d)", " ", stem)
    stem = stem.replace("(Responses)", "")  # Google Forms adds it
    words = list(dropwhile(lambda word: word.lower() in word_list("exports", "file_prefixes"), stem.split()))
    while words and _is_suffix(words):
        words.pop()
    name, plain = " ".join(words), folded_words(" ".join(words))
    generic = word_list("exports", "file_words") | word_list("exports", "file_suffixes")
    stems = {word.rstrip("0123456789") for word in plain}
    is_generic = stems <= {*generic, ""}
    if is_generic or word_list("exports", "never_in_names") & stems:
        return None
    # "We ate in London" shows that london.csv is named after a town.
    mention = re.compile(rf"(\bin )?\b{' ?'.join(''.join(plain))}\b")
    mentions = [found for text in texts for found in mention.findall(folded(text))]
    if not mentions:
        is_likely = len(name) >= _MIN_NAME_LETTERS and len(texts) < _REVIEWS_THAT_NAME_IT
    else:
        is_likely = mentions.count("in ") <= len(mentions) / 2
    return (_titled(name) if name.islower() else name) if is_likely else None


def _is_suffix(words: list[str]) -> bool:
    """A number is part of "Bokan 37", and no part of "reviews 2"."""
    *before, last = (word.lower() for word in words)
    suffixes = word_list("exports", "file_suffixes")
    is_counter = last.isdigit() and bool(suffixes & set(before))
    return last in suffixes or is_counter or bool(_DATE_OR_VERSION.fullmatch(last))
