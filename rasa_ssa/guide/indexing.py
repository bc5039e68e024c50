"""Write what open questions and trends are answered from: the reviews' sentences, and scores by month."""

from __future__ import annotations

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import TYPE_CHECKING

from sqlite_utils import Database

from rasa_ssa.guide.english.forms import folded
from rasa_ssa.guide.mining.filter import split_sentences
from rasa_ssa.guide.sentences import RATING, SentenceIndex, Tone, sentence_id
from rasa_ssa.guide.store import OVERALL, SCHEMA_VERSION, Restaurant

if TYPE_CHECKING:
    from rasa_ssa.guide.scoring.opinions import Analysis


class IndexWriter:
    """Replaces a guide's index. Add each restaurant's reviews together, then call `finish`."""

    def __init__(self, db: Database) -> None:
        self._db = db
        for name in ("sentences_fts", "sentences", "indexed", "histories"):
            db[name].drop(ignore=True)
        db.create_table("sentences", {"id": int, "date": str, "text": str}, pk="id")
        db.create_table("indexed", {"number": int, "restaurant": int}, pk="number")
        db.create_table(
            "histories", {"restaurant": int, "subject": str, "months": str}, pk=("restaurant", "subject")
        )
        self._restaurants: list[int] = []
        self._reviews = 0
        self._histories: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))

    def begin(self, restaurant: int) -> None:
        if self._restaurants[-1:] != [restaurant]:
            self._save_histories()
            self._restaurants.append(restaurant)
            self._reviews = 0

    def add(
        self, restaurant: int, text: str, date: str | None, rating: float | None, analysis: Analysis | None
    ) -> None:
        self.begin(restaurant)
        scores = dict(analysis.aspects) if analysis else {}
        if scores:
            scores[OVERALL] = round(fmean(scores.values()), 2)
        if rating:
            scores[RATING] = rating
        if date:
            for subject, score in scores.items():
                self._histories[subject][date[:7]].append(score)

        opinions = defaultdict(list)
        for opinion in analysis.opinions if analysis else ():
            opinions[opinion.sentence_span[0]].append(opinion.score)
        rows = []
        for position, sentence in enumerate(split_sentences(text)):
            tone = _tone(opinions[sentence.start], rating, scores.get(OVERALL))
            key = sentence_id(len(self._restaurants) - 1, self._reviews, position, tone)
            rows.append((key, date, sentence.text))
        self._db.conn.executemany("insert into sentences values (?, ?, ?)", rows)
        self._reviews += 1

    def _save_histories(self) -> None:
        rows = [(self._restaurants[-1], name, json.dumps(months)) for name, months in self._histories.items()]
        self._db.conn.executemany("insert into histories values (?, ?, ?)", rows)
        self._histories.clear()

    def finish(self) -> None:
        self._save_histories()
        self._db.table("indexed").insert_all(
            {"number": number, "restaurant": key} for number, key in enumerate(self._restaurants)
        )
        # No stemmer: it would make "parking" match Hyde Park, and "dated" match a date.
        self._db.table("sentences").enable_fts(["text"], tokenize="unicode61 remove_diacritics 2").optimize()
        self._db.execute(f"pragma user_version = {SCHEMA_VERSION}")


def _tone(opinions: list[float], rating: float | None, overall: float | None) -> Tone:
    """A sentence's own opinions, unless its review's stars contradict them. With none, the review's tone."""
    if not opinions:
        score = rating or overall or 3
        return Tone.PLEASED if score > 3.5 else Tone.DISPLEASED if score < 2.5 else Tone.NEUTRAL
    if fmean(opinions) > 3:
        return Tone.NEUTRAL if rating and rating <= 2 else Tone.PRAISE
    return Tone.NEUTRAL if rating == 5 else Tone.BLAME


def index_version_1(
    guide: sqlite3.Connection, restaurants: Iterable[Restaurant], listings: dict[int, list[int]]
) -> SentenceIndex:
    """A temporary index of a guide that has none. Nothing is mined, so tones and trends come from stars."""
    scratch = sqlite3.connect("", check_same_thread=False)
    writer = IndexWriter(Database(scratch, execute_plugins=False))
    query = """select text, date, rating from reviews
        where listing in (select value from json_each(?)) and mined != 'null' group by digest"""
    for restaurant in restaurants:
        writer.begin(restaurant.id)
        for text, date, rating in guide.execute(query, [json.dumps(listings[restaurant.id])]):
            writer.add(restaurant.id, text, date, rating, None)
    writer.finish()
    return SentenceIndex(scratch)


def listings_of_version_1(
    guide: sqlite3.Connection, restaurants: Iterable[Restaurant]
) -> dict[int, list[int]]:
    """Each restaurant's listings, which that version grouped by name and branch but did not record."""
    by_name: dict[str, dict[str, int]] = defaultdict(dict)
    for restaurant in restaurants:
        by_name[restaurant.name_words][restaurant.branch_words] = restaurant.id
    listings = defaultdict(list)
    for key, name, city, branch in guide.execute("select id, name, city, branch from listings"):
        branches = by_name[folded(name)]
        # A listing without a city was given the one city of its namesakes.
        place = folded(f"{branch} {city}")
        started = (words for words in branches if branch and words.startswith(f"{place} "))
        fitting = [words for words in (place, *started, folded(city)) if words in branches]
        if len(branches) == 1 or fitting:
            listings[branches[(fitting or list(branches))[0]]].append(key)
    return listings
