"""Split a question into words, and say what kind of word each is."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from rasa_ssa.guide.english.forms import base_form, folded_words, terms

MAX_QUESTION_CHARACTERS = 300

# Words that shape a question without being what it is about.
GRAMMAR = frozenset(
    terms(
        "a an the and or but so then also too very really quite that this these those it its they their them "
        "there theres here i im id ive me my we our us you your u one ones is isnt are arent was were be "
        "been being am do does doesnt did dont has have had can cant could would will should shall may might "
        "get gets got going go how hows what whats which who whos where wheres when why at in on of for to "
        "from with about by as than vs versus between over near around nearby any anything some something "
        "all both either other another else much many more most less least not no yes ok okay well just "
        "please pls thanks thank hi hello hey tell show give list find know think say says said saying like "
        "dislike likes liked want need looking look wondering wonder curious heard hear people diners "
        "customers guests reviewers review reviews reviewed rating ratings rated score scores opinion "
        "opinions verdict overview summary summarise summarize overall general generally usually typically "
        "actually honestly normally instead again now today tonight tomorrow nowadays lately recently days "
        "still ever enough compare compared comparing comparison against pros cons strengths weaknesses "
        "downsides upsides drawbacks complaints complain recommend recommended recommendation "
        "recommendations suggest order try eat eating serve serves served make makes quote quotes example "
        "examples evidence top town area if whether up out mean meant kind sort bit thing things way level "
        "levels wise info information details visit visiting seem seems tend first second third last former "
        "latter points sides come based ranked rank highest lowest let lets oh um hmm yeah yep sure nope "
        "wat wot ppl abt others difference hate avoid ideas hungry"
    )
)
DETERMINERS = frozenset(terms("the their its a an any some those these"))
# Cues that a question turns on, and that are worth mending.
_CUES = terms("restaurant worst recommend compare")


class Token(NamedTuple):
    """A folded word of a question.

    Attributes:
        is_capital: Has a capital that the start of a sentence does not explain.
        is_plain: An everyday word, and so by itself no sign of a name.
        is_filter: Part of a cuisine's or a city's name.
    """

    text: str
    typed: str
    is_capital: bool
    follows_pause: bool
    is_grammar: bool
    is_topic: bool
    is_opinion: bool
    is_filter: bool
    is_plain: bool

    @property
    def is_asked_about(self) -> bool:
        return self.is_topic or self.is_opinion or self.is_filter


class Vocabulary:
    """The words that one guide knows."""

    def __init__(self, stored: dict[str, Any], filters: set[str]) -> None:
        self.aspects: list[str] = stored["aspects"]
        self.topics: dict[str, str] = stored["topics"]
        self.dishes = frozenset(stored["dishes"])
        self.implies: dict[str, str] = stored["implies"]
        self.of_dishes: dict[str, str] = stored["of_dishes"]
        self.senses: dict[str, dict[str, float]] = stored["senses"]
        self.scores: dict[str, float] = stored["scores"]
        self.opinions = frozenset(self.scores).union(*self.senses.values())
        self._filter_words = {word for name in filters for word in name.split()}
        self._common = frozenset(stored["common"])
        long_filters = (word for word in self._filter_words if len(word) > 5)  # "thali" is no slip for Thai
        self._spellings = sorted({*self.topics, *self.implies, *_CUES, *long_filters})

    def score(self, word: str, aspects: list[str]) -> float:
        """How good it would be if a question's word were true of the first of its aspects."""
        senses = self.senses[aspects[0]] if aspects else {}
        return senses.get(word) or self.scores.get(word, 4.0)

    def tokens(self, question: str, is_in_a_name: Callable[[str], bool]) -> list[Token]:
        question = question[:MAX_QUESTION_CHARACTERS]
        shouts = question.isupper()
        tokens: list[Token] = []
        pause = ""
        for typed in re.findall(r"(?:[^\W_]|[\u0300-\u036f'’`´])+|\S", question):
            for text in folded_words(typed):
                opens = not tokens or pause in ("?", "!") or (pause == "." and len(tokens[-1].text) > 2)
                is_capital = typed[0].isupper() and not (opens or shouts or text in ("i", "im", "id", "ive"))
                tokens.append(self._token(text, typed, is_capital, pause in tuple(",;:?!")))
            pause = "" if typed[0].isalnum() else typed
        return [
            self._respelled(token)
            if _may_be_a_slip(tokens, index) and not is_in_a_name(token.text)
            else token
            for index, token in enumerate(tokens)
        ]

    def _respelled(self, token: Token) -> Token:
        near = process.extractOne(token.text, self._spellings, scorer=OSA.distance, score_cutoff=1)
        if not near or len(token.text) < 5:
            return token
        return self._token(near[0], near[0], False, token.follows_pause)

    def _token(self, text: str, typed: str, is_capital: bool, follows_pause: bool) -> Token:
        is_grammar = text in GRAMMAR
        kinds = (
            not is_grammar and bool(base_form(text, "noun", self.topics)),
            not is_grammar and bool(base_form(text, "adjective", self.opinions)),
            not is_grammar and text in self._filter_words,
        )
        is_plain = is_grammar or any(kinds) or text in self._common
        return Token(text, typed, is_capital, follows_pause, is_grammar, *kinds, is_plain)


def _may_be_a_slip(tokens: list[Token], index: int) -> bool:
    token = tokens[index]
    if (
        token.is_capital
        or token.is_grammar
        or token.is_asked_about
        or (index and tokens[index - 1].text == "at")
    ):
        return False
    if token.is_plain:  # long words are misspelt so often that "resturant" is a common word
        return len(token.text) >= 9
    # Two strange words together are a name: "bella italia" is not "belly italian".
    return (
        sum(near.text.isalpha() and not near.is_plain for near in tokens[max(0, index - 1) : index + 2]) < 2
    )
