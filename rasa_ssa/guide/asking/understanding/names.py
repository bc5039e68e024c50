"""Find the restaurants that a question names, and notice when it names one that the guide lacks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby, product
from statistics import fmean
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from rasa_ssa.guide.asking.model import Word
from rasa_ssa.guide.asking.subjects import Vocabulary
from rasa_ssa.guide.asking.words import ARTICLES, FUNCTION_WORDS, KINDS_OF_PLACE, PARTICLES
from rasa_ssa.guide.store import Restaurant

_JOINING = ARTICLES | {",", "in", "n"}
_OPTIONAL = _JOINING | KINDS_OF_PLACE
_MAX_NAME_WORDS, _MAX_MISSPELT_WORDS = 10, 4
# How sure the reader must be that words are a name: a restaurant's whole name that is no everyday phrase,
# the unusual start of a name, and anything else. Among few restaurants, fewer words match one by chance.
_WHOLE_NAME, _UNUSUAL_START, _ANY_NAME, _LIKELY = 0.001, 0.1, 0.5, 0.9
_FEW_RESTAURANTS, _MANY_RESTAURANTS = 500, 5_000
# Points of likeness, out of 100, within which a name is suggested along with the likeliest.
_ABOUT_AS_LIKE = 10


class Name(NamedTuple):
    """Words `start` to `end` name one of `candidates` or, if not `is_known`, a place a little like them.

    Attributes:
        is_guess: The name was cut short or misspelt.
        is_cued: It follows "at" or has capitals, and so is surely a name.
        is_likely: The reader has little doubt that it is one.
        letters: How many of the name's letters were typed, less two for each slip.
    """

    candidates: frozenset[int]
    is_known: bool = True
    is_guess: bool = False
    start: int = 0
    end: int = 0
    typed: str = ""
    is_cued: bool = False
    is_likely: bool = False
    letters: int = 0


def _stem(word: str) -> str:
    """Luigi and Luigi's are one name."""
    return word[:-1] if len(word) > 3 and word.endswith("s") else word


def _essential(words: Sequence[str]) -> list[str]:
    return [_stem(word) for word in words if word not in _OPTIONAL] or list(words)


def _key(words: Sequence[str]) -> str:
    """A name without spaces or optional words, so that "sushi samba" finds SUSHISAMBA."""
    return _stem("".join(_essential(words)))


def _ends(key: str) -> tuple[str, str]:
    """A slip leaves one end of a name as it was, so only names that share an end need be compared."""
    return f"{key[:2]}-", f"-{key[-2:]}"


def _described(name: Name, words: Sequence[Word], chances: Sequence[float]) -> Name:
    typed = " ".join(word.typed for word in words[name.start : name.end] if word.text != ",")
    before = [word.text for word in words[: name.start] if word.text != "the"]
    is_cued = before[-1:] == ["at"] or (before[-1:] not in ([], [","]) and typed.istitle())
    return name._replace(
        typed=typed, is_cued=is_cued, is_likely=fmean(chances[name.start : name.end]) > _LIKELY
    )


class Names:
    """An index of the restaurants' names and branches. `restaurants` are by id."""

    def __init__(self, restaurants: dict[int, Restaurant], vocabulary: Vocabulary) -> None:
        self._restaurants, self._common = restaurants, vocabulary.common
        self._is_subject, self._is_word = vocabulary.is_subject, vocabulary.is_word
        self._whole: dict[str, set[int]] = defaultdict(set)
        self._starts: dict[str, set[int]] = defaultdict(set)
        self._by_word: dict[str, set[int]] = defaultdict(set)
        self._by_branch_word: dict[str, set[int]] = defaultdict(set)
        for key, restaurant in restaurants.items():
            words = _essential(restaurant.name_words.split())
            self._whole[_stem("".join(words))].add(key)
            for start in accumulate(words[:-1]):
                self._starts[_stem(start)].add(key)
            if words[0] in PARTICLES and words[1:]:  # "Fiamma" is short for La Fiamma
                self._starts[_stem("".join(words[1:]))].add(key)
            for word in words:
                self._by_word[word].add(key)
            for word in restaurant.branch_words.split():
                self._by_branch_word[word].add(key)
        self._spellings = defaultdict(list)
        for spelling in sorted({*self._whole, *self._starts}):
            for ends in _ends(spelling):
                self._spellings[len(spelling), ends].append(spelling)

    @property
    def knows_locations(self) -> bool:
        return bool(self._by_branch_word)

    def located(self, words: Iterable[str]) -> set[int]:
        """The restaurants whose city or address has all these words."""
        found = [self._by_branch_word.get(word, set()) for word in words if word not in FUNCTION_WORDS]
        return set.intersection(*found) if found else set()

    def find(self, words: Sequence[Word], chances: Sequence[float]) -> list[Name]:
        """The names in a question, left to right. `chances` are the reader's that each word is in a name."""
        texts = [word.text for word in words]
        found = [
            name
            for start in range(len(words))
            for end in range(start + 1, min(start + _MAX_NAME_WORDS, len(words)) + 1)
            if (name := self._as_spelled(words, chances, start, end))
        ]
        names: list[Name] = []
        for name in sorted(found, key=lambda name: (-name.letters, name.start - name.end)):
            # "Madison rooftop" is one place, though there is one called The Rooftop too.
            describes = any(other.end == name.start for other in found) and self._is_subject(
                texts[name.start]
            )
            if not describes and all(other.end <= name.start or name.end <= other.start for other in names):
                names.append(name)
        names.sort(key=lambda name: name.start)
        stops = [name.start for name in names[1:]] + [len(texts)]
        names = [self._with_branch(texts[:stop], name) for name, stop in zip(names, stops, strict=False)]

        # A name's start that goes on with "of" is another name: the Prince of Wales is not Prince Albert.
        chances = list(chances)
        for name in names:
            if name.is_guess and texts[name.end : name.end + 1] == ["of"] and name.end + 1 < len(texts):
                chances[name.start : name.end + 2] = [1.0] * (name.end + 2 - name.start)
        # What else the reader takes for a name is misspelt, or another restaurant: Saffron Door Express.
        for is_name, group in groupby(range(len(words)), lambda index: chances[index] > _ANY_NAME):
            run = list(group)
            inside = [name for name in names if name.start <= run[-1] and run[0] < name.end]
            taken = [index for name in inside for index in range(name.start, name.end)]
            # "The mixed grill Yaprak does" is still about Yaprak.
            extra = [
                i
                for i in run
                if i not in taken and not (taken and i < taken[0] and texts[i] in KINDS_OF_PLACE)
            ]
            # Someone who gives a whole name its capitals would not stop halfway: "at Luigi speak Italian".
            if taken and taken[-1] and words[taken[-1]].typed.istitle() and not inside[-1].is_guess:
                extra = [i for i in extra if i < taken[0] or not words[i].typed.islower()]
            if is_name and any(self._changes_name(words[i], chances[i], inside) for i in extra):
                start, end = min(run + taken), max(run + taken) + 1
                if texts[end - 1] in ARTICLES and end < len(texts) and all(n.start != end for n in names):
                    end += 1  # Duck and Waffle
                names = [name for name in names if name not in inside]
                closest = self._closest(texts[start:end])._replace(start=start, end=end)
                stop = min((name.start for name in names if name.start >= end), default=len(texts))
                if not closest.is_known and end < stop and texts[end] not in FUNCTION_WORDS | {","}:
                    longer = self._closest(texts[start : end + 1])  # the reader may have stopped a word short
                    closest = longer._replace(start=start, end=end + 1) if longer.is_known else closest
                names.append(self._with_branch(texts[:stop], closest))
        names = [_described(name, words, chances) for name in sorted(names, key=lambda name: name.start)]
        # In "the khachapuri at Madison", Khachapuri House is not meant.
        has_cued = any(name.is_cued for name in names)
        return [
            n for n in names if n.is_cued or not (has_cued and n.is_guess and chances[n.start] < _ANY_NAME)
        ]

    def whole(self, texts: list[str]) -> Name | None:
        return self._lookup(texts, _key(texts)) if _key(texts) in self._whole else None

    def partly_named(self, texts: list[str]) -> frozenset[int]:
        """The restaurants whose names have all these words. Among many, any word would be in some name."""
        if not texts or len(self._restaurants) > _FEW_RESTAURANTS:
            return frozenset()
        if all(map(self._is_subject, texts)):
            return frozenset(self._whole.get(_key(texts), ()))
        return frozenset(set.intersection(*(self._by_word.get(word, set()) for word in _essential(texts))))

    def _changes_name(self, word: Word, chance: float, beside: list[Name]) -> bool:
        if word.text in FUNCTION_WORDS or word.text == "," or (beside and word.text.isdigit()):
            return False
        if word.typed.istitle() or not beside:
            return True
        is_plain = self._is_subject(word.text) or not self._is_word(word.text)  # "saffron door biriyani"
        return not is_plain and (chance > _LIKELY or beside[0].is_guess)

    def _is_everyday(self, word: str) -> bool:
        return word in self._common or word in FUNCTION_WORDS or self._is_subject(word)

    def _as_spelled(
        self, words: Sequence[Word], chances: Sequence[float], start: int, end: int
    ) -> Name | None:
        texts = [word.text for word in words[start:end]]
        if {texts[0], texts[-1]} & _JOINING:
            return None
        # Among few restaurants, fewer words match a name by chance.
        crowding, chance = min(1, len(self._restaurants) / _MANY_RESTAURANTS) ** 2, fmean(chances[start:end])
        if not (name := self._lookup(texts, _key(texts), words[end - 1].typed.istitle())):
            may_be_slip = len(texts) <= _MAX_MISSPELT_WORDS and not all(map(self._is_word, texts))
            if may_be_slip and chance > max(_ANY_NAME * crowding, _WHOLE_NAME):
                name = self._misspelt(texts)
            return name._replace(start=start, end=end) if name and name.is_known else None
        if texts[0] in KINDS_OF_PLACE and not any(
            self._restaurants[key].name_words.startswith(texts[0]) for key in name.candidates
        ):
            return None  # "mixed grill Yaprak"
        # "The food at Rosa" must not be read as a part of Food at Rosa's, or of At Rosa.
        opens_plainly = texts[0] in FUNCTION_WORDS or ("at" in texts and self._is_everyday(texts[0]))
        if opens_plainly and chances[start] < _ANY_NAME and not (start and words[start].typed.istitle()):
            return None
        # Restaurants are called "The Place" and "Good Food" too, so everyday words need the reader's backing.
        is_phrase = all(text in FUNCTION_WORDS or self._is_subject(text) for text in texts)
        is_titled = start > 0 and all(w.typed.istitle() for w in words[start:end] if w.text not in _JOINING)
        is_whole = _key(texts) in self._whole
        is_unusual = len(texts) > 1 or texts[0] not in self._common
        needed = crowding * (_WHOLE_NAME if is_whole and (is_unusual or is_titled) else _UNUSUAL_START)
        if (is_phrase and not (is_titled and is_whole)) or not (is_unusual or is_whole):
            needed = _ANY_NAME
        return name._replace(start=start, end=end) if chance > needed else None

    def _lookup(self, texts: list[str], key: str, is_titled: bool = False) -> Name | None:
        if ids := self._whole.get(key):
            # "Lotus" is the place of that very name, if there is one, and not Lotus Cafe as well.
            typed = [text for text in texts if text not in _JOINING]
            names = {
                i: [w for w in self._restaurants[i].name_words.split() if w not in _JOINING] for i in ids
            }
            ids = {i for i in ids if names[i] == typed} or ids
            is_spelled_out = any("".join(names[i]) in "".join(typed) for i in ids)
            name = Name(frozenset(ids), is_guess=not is_spelled_out)
        elif ids := self._starts.get(key):
            # "Koji" is short for Koji Counter, but "Olive" is as likely another restaurant.
            is_telling = len(_essential(texts)) > 1 or len(ids) > 1 or not self._is_everyday(texts[0])
            name = Name(frozenset(ids), is_telling, is_guess=True)
        else:
            return None
        # "The Madison bar" describes Madison, but "Madison Bar" and "koji bar" may be other places.
        kinds = set(texts) & KINDS_OF_PLACE - {"restaurant"}
        is_other = (name.is_guess or is_titled) and not any(
            kinds <= set(self._restaurants[i].name_words.split()) for i in ids
        )
        return name._replace(is_known=name.is_known and not is_other, letters=len(key))

    def _misspelt(self, texts: list[str]) -> Name | None:
        """The restaurants whose name, or its start, is a slip or two from these words."""
        key = _key(texts)
        most = 2 if len(key) >= 10 else 1 if len(key) >= 4 else 0
        near = sorted(
            (slips, spelling not in self._whole, spelling)
            for group in product(range(len(key) - most, len(key) + most + 1), _ends(key))
            for spelling, slips, _ in process.extract(
                key, self._spellings.get(group, ()), scorer=OSA.distance, score_cutoff=most
            )
        )
        if not (near and (name := self._lookup(texts, near[0][2]))):
            return None
        slips, _, spelling = near[0]
        tied = [self._whole.get(other[2], ()) for other in near if other[:2] == near[0][:2]]
        # Bear and Pear are two names.
        is_known = (
            name.is_known and max(len(key), len(spelling)) >= 6 and (len(key) > 7 or key[0] == spelling[0])
        )
        return Name(name.candidates.union(*tied), is_known, is_guess=True, letters=len(spelling) - 2 * slips)

    def _closest(self, texts: list[str]) -> Name:
        """The restaurant that words must mean, slips allowed; failing that, those that share a word."""
        if name := self._lookup(texts, _key(texts)) or self._misspelt(texts):
            return name
        if there := self.located(texts):
            return Name(frozenset(there), is_guess=True)
        telling = [word for word in _essential(texts) if word not in FUNCTION_WORDS]
        sharing = [self._by_word[word] for word in telling if word in self._by_word]
        ids = (set.intersection(*sharing) or min(sharing, key=len)) if sharing else set()
        is_most_of_one = len(sharing) == len(telling) > 1 and bool(set.intersection(*sharing))
        likeness = {i: fuzz.ratio(" ".join(texts), self._restaurants[i].name_words) for i in ids}
        least = 0 if is_most_of_one else max(likeness.values(), default=0) - _ABOUT_AS_LIKE
        return Name(frozenset(i for i in ids if likeness[i] >= least), is_most_of_one, is_guess=True)

    def _with_branch(self, texts: list[str], name: Name) -> Name:
        """Narrow a chain down by the street or city that follows: "Pret in Leeds"."""
        for index, word in enumerate(texts[name.end :], name.end):
            if word not in FUNCTION_WORDS and (there := name.candidates & self.located([word])):
                name = name._replace(end=index + 1, candidates=there)
            elif word not in ("in", "on", "at", "the", ","):
                break
        return name
