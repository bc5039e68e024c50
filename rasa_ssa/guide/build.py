"""Build or extend a guide. The work is done on a copy, which replaces the file only when it is whole.

Statements that run for every review use the connection itself, since sqlite-utils builds its SQL each time.
"""

from __future__ import annotations

import hashlib
import json
import shutil
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from rasa_ssa.common.atomic import draft_of
from rasa_ssa.common.errors import SsaError
from rasa_ssa.guide import store
from rasa_ssa.guide.aspects import Aspects
from rasa_ssa.guide.english.forms import folded
from rasa_ssa.guide.importing.listings import Listing, group_listings
from rasa_ssa.guide.importing.reviews import Review, Source, read_reviews
from rasa_ssa.guide.indexing import IndexWriter
from rasa_ssa.guide.mining.lexicon import BUNDLED_TABLES, Lexicon
from rasa_ssa.guide.mining.mine import decode, mine
from rasa_ssa.guide.mining.passage_model import BUNDLED_MODEL
from rasa_ssa.guide.scoring.offsets import CON, PRO, RatedWord
from rasa_ssa.guide.scoring.opinions import Judge
from rasa_ssa.guide.scoring.summarise import Summariser

# Raise this with any change to what mining finds: the next build then mines the stored reviews again.
MINING_VERSION = 6
# Equal texts of this length are one review. Shorter ones, such as "Great food!", can be by two people.
UNIQUE_TEXT_CHARACTERS = 60

Progress = Callable[[int, int], None]


def build(
    sources: Sequence[Source],
    path: Path,
    *,
    aspects: Aspects | None = None,
    use_model: bool = True,
    executor: Executor | None = None,
    progress: Progress = lambda done, total: None,
) -> dict[str, int]:
    """Add the sources' new reviews to the guide at `path`, and return the counts for a summary."""
    tally: Counter[str] = Counter()
    with _working_copy(path) as db:
        if aspects:
            _save(db, "aspects", asdict(aspects))
        custom = store.setting(db.conn, "aspects")
        lexicon = Lexicon(Aspects(**custom) if custom else Aspects.load())
        listings = _import(db, read_reviews(sources, tally, food_only=not custom), tally)
        _mine(db, lexicon, use_model, executor, progress)
        judge = _learn(db, lexicon)
        _summarise(db, listings, judge, tally)
        if not tally["reviews"]:
            counts = ", ".join(f"{name}: {count}" for name, count in tally.items() if count)
            culprit = sources[0].path if sources else path
            raise SsaError(f"{culprit}: no usable English review ({counts}). Check the columns.")
        _save(db, "vocabulary", _vocabulary(lexicon, judge))
    return {name: count for name, count in tally.items() if count or name == "new"}


@contextmanager
def _working_copy(path: Path) -> Iterator[Database]:
    path = path.resolve()
    before = store.file_identity(path)
    extends = before is not None and path.stat().st_size > 0
    if extends:
        with store.readable(path), closing(store.connect(path)) as old:
            if (verdict := old.execute("pragma quick_check(1)").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(" ".join(verdict.split()))
    with draft_of(path, private=False) as copy:
        if extends:
            shutil.copy(path, copy)
        try:
            with closing(sqlite3.connect(copy)) as connection:
                db = Database(connection, execute_plugins=False)
                db.executescript("pragma journal_mode = off; pragma cache_size = -32000;")
                if not extends:
                    db.executescript(store.SCHEMA)
                connection.execute("begin")
                yield db
                connection.commit()
        except sqlite3.OperationalError as error:
            raise SsaError(
                f"{path}: cannot write beside it ({error}). Nothing was changed. "
                "Check that the folder is writable, and that its disk has room for a second copy."
            ) from error
        if store.file_identity(path) != before:
            raise SsaError(f"{path}: another build changed it meanwhile. Run this one again.")


def _save(db: Database, key: str, value: Any) -> None:
    db.table("settings").insert({"key": key, "value": json.dumps(value, sort_keys=True)}, replace=True)


def _hash(*parts: object) -> int:
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=8).digest(), "big") >> 1


def _import(db: Database, reviews: Iterable[Review], tally: Counter[str]) -> dict[int, Listing]:
    """Store reviews and listings. Where copies differ, the choice does not depend on their order."""
    listings = {
        row["id"]: Listing(row["name"], row["city"], row["branch"], tuple(json.loads(row["cuisines"])))
        for row in db.table("listings").rows
    }
    keys: dict[Listing, int] = {}
    before = db["reviews"].count
    for review in reviews:
        if (key := keys.get(review.listing)) is None:
            key = keys[review.listing] = _hash(*map(folded, review.listing[:3]))
            known = listings.get(key, review.listing)
            cuisines = tuple(sorted({*known.cuisines, *review.listing.cuisines}))
            listings[key] = min(known, review.listing)._replace(cuisines=cuisines)
        text = " ".join(review.text.casefold().split())
        digest = (
            _hash(text) if len(text) >= UNIQUE_TEXT_CHARACTERS else _hash(text, review.rating, review.date)
        )
        db.conn.execute(
            """insert into reviews values (?, ?, ?, ?, ?, ?, ?, ?, null) on conflict (id) do update set
                rating = coalesce(max(rating, excluded.rating), rating, excluded.rating),
                date = coalesce(min(date, excluded.date), date, excluded.date),
                pros_at = iif(excluded.text < text, excluded.pros_at, pros_at),
                cons_at = iif(excluded.text < text, excluded.cons_at, cons_at),
                mined = iif(excluded.text < text, null, mined), text = min(text, excluded.text)""",
            [
                _hash(key, digest),
                key,
                digest,
                review.rating,
                review.date,
                review.pros_at,
                review.cons_at,
                review.text,
            ],
        )
        tally["duplicate"] += 1
    tally["new"] = db["reviews"].count - before
    tally["duplicate"] -= tally["new"]
    rows = ({"id": key, **listing._asdict()} for key, listing in listings.items())
    db.table("listings").insert_all(rows, replace=True)
    return listings


def _mine(
    db: Database, lexicon: Lexicon, use_model: bool, executor: Executor | None, progress: Progress
) -> None:
    files = [BUNDLED_TABLES, *sorted(BUNDLED_MODEL.iterdir())]
    bundled = [hashlib.sha256(file.read_bytes()).digest() for file in files]
    miner = _hash(MINING_VERSION, bundled, json.dumps(asdict(lexicon.aspects), sort_keys=True), use_model)
    if store.setting(db.conn, "miner") != miner:
        db.conn.execute("update reviews set mined = null where mined is not null")
        _save(db, "miner", miner)
    keys = [key for (key,) in db.conn.execute("select id from reviews where mined is null")]
    texts = (db.conn.execute("select id, text from reviews where id = ?", [key]).fetchone() for key in keys)
    try:
        for done, (key, mined) in enumerate(
            mine(texts, lexicon.aspects, use_model=use_model, executor=executor), 1
        ):
            db.conn.execute("update reviews set mined = ? where id = ?", [mined, key])
            progress(done, len(keys))
    except BrokenExecutor as error:
        raise SsaError(
            "A worker died, perhaps for lack of memory. Try again with fewer --workers."
        ) from error


def _learn(db: Database, lexicon: Lexicon) -> Judge:
    """Refine the bundled scores and topics on every stored review, so that builds in steps come out alike."""
    bundled = Judge.bundled(lexicon)
    uses: Counter[RatedWord] = Counter()
    pairs: Counter[tuple[str, str]] = Counter()
    rated: Counter[int] = Counter()
    for rating, pros_at, cons_at, mined in db.conn.execute(
        "select rating, pros_at, cons_at, mined from reviews"
    ):
        if (passages := decode(mined)) is None:
            continue
        if rating:
            rated[int(rating + 0.5)] += 1
        for phrase in (phrase for passage in passages for phrase in passage.phrases):
            if phrase.topic and phrase.word in lexicon.opinion_words:
                pairs[bundled.clusters.head(phrase.topic), phrase.word] += 1
            if rating and (phrase.word in bundled.scores.words or phrase.word not in lexicon.sense_words):
                at = phrase.word_span[0]
                side = CON if at >= cons_at else PRO if at >= pros_at else None
                if use := bundled.scores.use(phrase, rating, side):
                    uses[use] += 1
    clusters = bundled.clusters.refined(pairs)
    scores = bundled.scores.refined(uses, rated)
    _save(db, "learned", asdict(scores) | {"topics": clusters.topics, "widows": clusters.widows})
    return Judge(clusters, scores)


def _summarise(db: Database, listings: dict[int, Listing], judge: Judge, tally: Counter[str]) -> None:
    for table in ("summaries", "restaurants"):
        db.table(table).delete_where()
    restaurants = []
    index = IndexWriter(db)
    for restaurant, members in group_listings(listings):
        summariser, seen = Summariser(judge.clusters), set()
        for member in members:
            query = "select digest, text, date, rating, mined from reviews where listing = ? order by id"
            for digest, text, date, rating, mined in db.conn.execute(query, [member]):
                if (passages := decode(mined)) is None:
                    tally["other language"] += 1
                elif digest not in seen:  # two exports can describe one restaurant differently
                    seen.add(digest)
                    analysis = judge.analyze(passages)
                    summariser.add(analysis, text, date, rating)
                    index.add(restaurant.id, text, date, rating, analysis)
        if seen:
            tally["reviews"] += len(seen)
            restaurants.append(restaurant._replace(reviews=len(seen)))
            db.conn.executemany(
                "insert into summaries values (?,?,?,?,?,?,?,?,?,?,?)", summariser.rows(restaurant.id)
            )
    db.table("restaurants").insert_all(restaurant._asdict() for restaurant in restaurants)
    index.finish()
    names = Counter(restaurant.name_words for restaurant in restaurants)
    tally["restaurants"] = names.total()
    tally["branches"] = sum(count for count in names.values() if count > 1)


def _vocabulary(lexicon: Lexicon, judge: Judge) -> dict[str, Any]:
    """The words that questions are read with, so that answering needs nothing but the file."""
    aspects = lexicon.aspects
    generic = {"dish", "plate", "course", "main course", "main", "starter", "side", "drink", "roll", "sauce"}
    generic |= {"dessert", "desert", "appetizer", "appetiser", "app", "entree", "entrée", "meat"}
    return {
        "aspects": aspects.names,
        "topics": {
            folded(topic): aspect for topic, aspect in (judge.clusters.topics | aspects.topics).items()
        },
        "dishes": sorted(aspects.dishes),
        "named_dishes": sorted(set(aspects.dishes) - generic),
        "implies": aspects.implies,
        "of_dishes": aspects.of_dishes,
        "senses": aspects.senses,
        "scores": {word: score for word, score in judge.scores.words.items() if word in lexicon.adjectives},
        "common": sorted(lexicon.common),
    }
