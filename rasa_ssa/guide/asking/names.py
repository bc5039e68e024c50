"""Find the restaurants that a question names, and notice when it names one that the guide lacks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from rasa_ssa.guide.asking.tokens import Token
from rasa_ssa.guide.english.forms import terms
from rasa_ssa.guide.store import Restaurant

_ARTICLES = frozenset(terms("the a an and of"))
_KINDS_OF_PLACE = frozenset(
    terms("restaurant cafe bar grill kitchen pub bistro ristorante hotel tavern trattoria pizzeria brasserie")
)
_OPTIONAL = _ARTICLES | _KINDS_OF_PLACE
_NOT_NAMES_AFTER_AT = frozenset(
    terms(
        "lunch lunchtime dinner dinnertime breakfast brunch night weekend moment peak busy time least best "
        "bar place restaurant table door counter noon midnight first present home hotel christmas same"
    )
)
_MAX_SPELLINGS = 8


class Mention(NamedTuple):
    """Tokens `start` to `end` name one of `candidates` or, if not `is_known`, a place a little like them."""

    start: int
    end: int
    candidates: frozenset[int]
    is_known: bool = True
    is_complete: bool = False

    @property
    def indices(self) -> range:
        return range(self.start, self.end)


class _Reading(NamedTuple):
    words: tuple[str, ...]
    ids: set[int] | None
    slips: int


def _stem(word: str) -> str:
    """Luigi and Luigi's are one name."""
    return word[:-1] if len(word) > 3 and word.endswith("s") else word


def _core(words: Iterable[str]) -> str:
    """A name without spaces or optional words."""
    words = list(words)
    return _stem("".join([word for word in words if word not in _OPTIONAL] or words))


def is_spelled_out(name_words: str, typed: Iterable[Token]) -> bool:
    """Whether all of a name was typed, whatever its spaces and articles."""
    name = "".join(word for word in name_words.split() if word not in _ARTICLES)
    return name in "".join(token.text for token in typed if token.text not in _ARTICLES)


def follows_at(tokens: Sequence[Token], start: int) -> bool:
    before = [token.text for token in tokens[max(0, start - 2) : start]]
    cued = before[-1:] == ["at"] or before == ["at", "the"]
    alone = (
        start + 1 == len(tokens)
        or tokens[start + 1].is_grammar
        or tokens[start + 1].text in ("time", "times")
    )
    ordinary = _stem(tokens[start].text) in _NOT_NAMES_AFTER_AT or tokens[start].text[0].isdigit()
    return cued and not (alone and ordinary and not tokens[start].is_capital)


def sole_place(tokens: Sequence[Token], mentions: Sequence[Mention]) -> Mention | None:
    """The name after "at", in a question that compares nothing: what comes before it is no restaurant."""
    if any(token.text in ("than", "or", "vs", "versus", "compare") for token in tokens):
        return None
    return next((mention for mention in mentions if follows_at(tokens, mention.start)), None)


class Names:
    """An index of the words in the restaurants' names."""

    def __init__(self, restaurants: dict[int, Restaurant]) -> None:
        self._restaurants = restaurants
        self._in_name: dict[str, set[int]] = defaultdict(set)
        self._by_core: dict[str, set[int]] = defaultdict(set)
        for key, restaurant in restaurants.items():
            words = [_stem(word) for word in restaurant.name_words.split()]
            self._by_core[_core(words)].add(key)
            for word in words:
                self._in_name[word].add(key)
        self._by_length = defaultdict(list)
        for word in self._in_name:
            self._by_length[len(word)].append(word)

    def has_word(self, word: str) -> bool:
        return _stem(word) in self._in_name

    def find(self, tokens: Sequence[Token], *, expects_name: bool) -> list[Mention]:
        """The names in a question, left to right. With `expects_name`, the user was just asked for one."""
        mentions: list[Mention] = []
        start = 0
        while start < len(tokens):
            match = self._longest(tokens, start)
            if match and self._is_meant(tokens, match, expects_name):
                floor = mentions[-1].end if mentions else 0
                is_telling = match.is_complete or self._is_short_form(tokens, match)
                match = self._with_neighbours(tokens, self._with_branch(tokens, match), floor)
                mentions.append(match if is_telling else match._replace(is_known=False))
                start = mentions[-1].end
            else:
                start += 1
        # In "the khachapuri at Madison", Khachapuri House is not meant.
        cued = sole_place(tokens, mentions)
        return mentions[mentions.index(cued) :] if cued else mentions

    def _spellings(self, token: Token) -> list[tuple[str, int]]:
        word = _stem(token.text)
        exact = [(word, 0)] if word in self._in_name else []
        if token.is_plain or len(token.text) < 4 or not word.isalpha():
            return exact
        most = 2 if len(word) >= 9 else 1
        near = [
            (other, slips)
            for length in range(len(word) - most, len(word) + most + 1)
            for other, slips, _ in process.extract(
                word, self._by_length.get(length, ()), scorer=OSA.distance, score_cutoff=most, limit=None
            )
            # Bear and Pear are two names.
            if slips and (len(word) > 6 or other[0] == word[0] or sorted(other) == sorted(word))
        ]
        return exact + sorted(near, key=lambda pair: (pair[1], pair[0]))

    def _longest(self, tokens: Sequence[Token], start: int) -> Mention | None:
        """The longest run of tokens from `start` that are all in one name."""
        if tokens[start].text in _ARTICLES:
            return None
        best = None
        readings = [_Reading((), None, 0)]
        for end in range(start + 1, min(start + 9, len(tokens)) + 1):
            token = tokens[end - 1]
            span = [_stem(token.text) for token in tokens[start:end]]
            options = [
                (r, *spelling) for spelling in (self._spellings(token) if readings else ()) for r in readings
            ]
            if end == start + 2 and (joined := _stem(tokens[start].text + token.text)) in self._in_name:
                options.append((_Reading((), None, 0), joined, 0))  # "sushi samba"
            longer = [
                _Reading((*reading.words, word), ids, reading.slips + slips)
                for reading, word, slips in options
                if (ids := self._in_name[word] if reading.ids is None else reading.ids & self._in_name[word])
            ]
            readings = sorted(longer, key=lambda reading: reading.slips)[:_MAX_SPELLINGS]
            if token.text in _ARTICLES:
                continue
            if readings:
                closest = [reading for reading in readings if reading.slips == readings[0].slips]
                ids = set().union(*(reading.ids or () for reading in closest))
                whole = ids & set().union(*(self._by_core.get(_core(r.words), ()) for r in closest))
                if whole or not token.is_grammar:
                    # One misspelt word is too little to go on, unless it is a whole name and a long one.
                    is_lone = sum(word not in _OPTIONAL for word in span) == 1
                    is_doubtful = closest[0].slips and is_lone and (not whole or len(_core(span)) < 6)
                    candidates = self._as_typed(whole, span) or frozenset(ids)
                    best = Mention(start, end, candidates, not is_doubtful, bool(whole))
            # Spaces put in or left out, as in "goldenbee".
            unspaced = not _OPTIONAL & set(span) and not token.is_grammar and self._by_core.get(_core(span))
            if unspaced and not (best and best.end == end and best.is_complete):
                best = Mention(start, end, frozenset(unspaced), True, True)
        return best

    def _as_typed(self, ids: set[int], span: list[str]) -> frozenset[int]:
        """ "Lotus" is the place of that very name, if there is one, and not Lotus Cafe as well."""
        if len(ids) < 2:
            return frozenset(ids)
        words = {key: [_stem(word) for word in self._restaurants[key].name_words.split()] for key in ids}
        return frozenset([key for key in ids if words[key] in (span, ["the", *span])] or ids)

    def _is_meant(self, tokens: Sequence[Token], match: Mention, expects_name: bool) -> bool:
        """Restaurants are called "The Place" and "Good Food" too, so everyday words need a cue."""
        span = [token for token in tokens[match.start : match.end] if token.text not in _ARTICLES]
        # "The food at Rosa" must not be read as a part of "Rosa at the Mill".
        has_cue = any(token.text == "at" for token in span) and not span[0].is_capital and span[0].is_plain
        if not match.is_complete and (has_cue or (span[0].is_grammar and not span[0].is_capital)):
            return False
        if any(not token.is_plain for token in span):
            # A doubtful match is more likely an unlisted dish or a slip in another word, unless it is cued.
            return match.is_known or span[0].is_capital or follows_at(tokens, match.start) or len(tokens) == 1
        alone = all(token.is_grammar for token in (*tokens[: match.start], *tokens[match.end :]))
        capitals = all(token.is_capital for token in span)
        if all(token.is_grammar for token in span):
            return match.is_complete and (capitals or len(span) == len(tokens) > 1)
        if follows_at(tokens, match.start):
            return True
        if all(token.is_grammar or token.is_asked_about for token in span):
            bare = alone and not any(token.is_grammar and token.text != "the" for token in tokens)
            several = match.is_complete and len(span) > 1 and (capitals or bare or not span[0].is_grammar)
            # "Lotus Garden" may be all topics; "good food" is a question whoever bears that name.
            describes = any(token.is_opinion or token.is_filter for token in span) and not (capitals or bare)
            titled = match.is_complete and capitals and not any(token.is_filter for token in span)
            return (several and not describes) or titled or (bare and expects_name)
        as_subject = match.start > 0 and tokens[match.start - 1].text in (
            "the",
            "about",
            "is",
            "than",
            "and",
            "or",
        )
        return (
            capitals
            or (alone and (expects_name or match.is_complete))
            or len(span) > 1
            or (as_subject and (match.is_complete or alone))
        )

    def _is_short_form(self, tokens: Sequence[Token], match: Mention) -> bool:
        """ "Koji" is short for Koji Counter, but "The Yard" and "Olive" are as likely other restaurants."""
        if len(match.candidates) > 1:  # the user will be asked which
            return True
        [key] = match.candidates
        name = [word for word in self._restaurants[key].name_words.split() if word not in _OPTIONAL]
        span = [token for token in tokens[match.start : match.end] if token.text not in _OPTIONAL]
        if not (name and span):
            return False
        leads = OSA.distance(_stem(span[0].text), _stem(name[0])) <= len(name[0]) // 4
        return leads and (len(span) > 1 or not span[0].is_plain)

    def _with_branch(self, tokens: Sequence[Token], match: Mention) -> Mention:
        """Narrow a chain down by the street or city that follows: "Pret in Leeds"."""
        if len(match.candidates) > 500:
            return match
        for end in range(match.end + 1, len(tokens) + 1):
            word = tokens[end - 1].text
            there = [key for key in match.candidates if word in self._restaurants[key].branch_words.split()]
            if there and not tokens[end - 1].is_grammar:
                match = match._replace(end=end, candidates=frozenset(there))
            elif word in ("restaurant", "branch") or self._is_its_kind(tokens[end - 1], match):
                match = match._replace(end=end)
            elif not there and word not in ("in", "on", "at"):
                break
        return match

    def _is_its_kind(self, token: Token, match: Mention) -> bool:
        """ "The Madison bar" describes Madison. "Madison Bar" is a name, and perhaps of another place."""
        if token.text not in _KINDS_OF_PLACE or token.is_capital or not match.is_complete:
            return False
        return any(
            _KINDS_OF_PLACE.isdisjoint(self._restaurants[k].name_words.split()) for k in match.candidates
        )

    def _with_neighbours(self, tokens: Sequence[Token], match: Mention, floor: int) -> Mention:
        """ "Golden Dragon" is not Golden Bee: a word that goes on with the name makes it another name."""
        capitals = tokens[match.start].is_capital
        cued = follows_at(tokens, match.start)

        def continues(index: int, joint: int) -> bool:
            token = tokens[index]
            if tokens[joint].follows_pause or token.is_grammar:
                return False
            if (
                token.is_capital
                or (cued and token.text.isdigit())
                or (index == 0 and capitals and not token.is_plain)
            ):
                return True
            if capitals:
                return False
            if index < match.start and follows_at(tokens, index):
                return True
            if token.is_asked_about:
                return token.text in _KINDS_OF_PLACE or (cued and not token.is_opinion)
            return not (token.is_plain and match.is_complete and not cued)

        start, end = match.start, match.end
        while start > floor and continues(start - 1, start):
            start -= 1
        while end < len(tokens) and continues(end, end):
            end += 1
        is_whole = (start, end) == (match.start, match.end)
        return match._replace(start=start, end=end, is_known=match.is_known and is_whole)
