"""The themes of open questions, and the FTS5 queries that find them, or any other words, in reviews."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import product

from ruamel.yaml import YAML

from rasa_ssa.guide.asking.words import FUNCTION_WORDS
from rasa_ssa.guide.aspects import DATA
from rasa_ssa.guide.english.forms import folded_words, singular

TROUBLE, OCCASION, FACT = "trouble", "occasion", "fact"
_NEAR_WORDS = 5


@dataclass(frozen=True)
class Theme:
    """An entry of data/themes.yml, which explains the fields."""

    about: str
    find: str
    skip: str = ""
    kind: str = ""
    aspect: str = ""
    caution: str = ""

    @cached_property
    def query(self) -> str:
        found = any_of(map(_term, self.find.split(", ")))
        return f"({found} NOT {any_of(map(_term, self.skip.split(', ')))})" if self.skip else found

    @cached_property
    def phrases(self) -> frozenset[str]:
        """The terms that are plain runs of words."""
        plain = (term for term in self.find.split(", ") if not {"~", "&"} & set(term))
        return frozenset(phrase for term in plain for phrase in _spelled_out(term))

    def has_a_word_of(self, text: str) -> bool:
        """Whether a diner's words overlap with the theme's. Their first letters will do."""
        own = {word[:4] for word in folded_words(f"{self.about} {self.find}") if word not in FUNCTION_WORDS}
        return any(word[:4] in own or singular(word) in own for word in text.split())


@cache
def load_themes() -> dict[str, Theme]:
    entries = YAML(typ="safe").load(DATA / "themes.yml")
    return {name: Theme(**{"about": name, **entry}) for name, entry in entries.items()}


def any_of(queries: Iterable[str]) -> str:
    return f"({' OR '.join(queries)})"


def phrase_query(text: str) -> str:
    """These very words. Whatever a diner types is only ever text inside such a phrase."""
    return '"' + text.replace('"', " ").replace("\0", " ").encode(errors="replace").decode() + '"'


@lru_cache(4096)
def words_query(text: str) -> str:
    """These words close together, with the last in the singular or the plural."""
    *first, last = folded_words(text) or [""]
    first = [word for word in first if word != "and"]  # reviews write "fish & chips" too
    stems = {last, singular(last), last.removesuffix("es") if last.endswith(("hes", "oes", "xes")) else last}
    forms = sorted({form for stem in stems for form in (stem, _plural(stem))})
    return any_of(f"NEAR({' '.join(map(phrase_query, [*first, form]))}, {len(first) + 1})" for form in forms)


def _plural(noun: str) -> str:
    if noun.endswith("y") and noun[-2:-1] not in "aeou":
        return f"{noun[:-1]}ies"
    return f"{noun}es" if noun.endswith(("s", "ch", "sh", "x", "ato")) else f"{noun}s"


def _spelled_out(pattern: str) -> list[str]:
    places = [
        [
            form
            for word in place.split("/")
            for form in ((word[:-1], _plural(word[:-1])) if "+" in word else [word])
        ]
        for place in pattern.split()
    ]
    return [" ".join(words).replace("_", " ") for words in product(*places)]


def _term(term: str) -> str:
    if " & " in term:
        return f"({' AND '.join(map(_term, term.split(' & ')))})"
    sides = [map(phrase_query, _spelled_out(side)) for side in term.split(" ~ ")]
    if len(sides) == 1:
        return any_of(sides[0])
    return any_of(f"NEAR({' '.join(pair)}, {_NEAR_WORDS})" for pair in product(*sides))
