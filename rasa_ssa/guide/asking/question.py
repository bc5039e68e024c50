"""A question as it was understood, and the cues that show what kind of answer it wants."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from rasa_ssa.guide.asking.names import Mention
from rasa_ssa.guide.asking.tokens import Token
from rasa_ssa.guide.english.forms import folded_words, singular, terms

DESCRIBE, COMPARE, RANK = "describe", "compare", "rank"
PROS_CONS, WHY, DISHES, LIST = "pros and cons", "why", "dishes", "list"

# These are matched against a question's outline, in order.
_DECLINED = {
    "allergies": r"allerg|intoleran|gluten|co?eliac|\b(pea)?nuts?\b|lactose|dairy|halal|kosher|anaphyla"
    r"|safe (for|to)|\bcontains?\b|^(is|are|do|does|can) (?!there an? ).*\b(vegan|vegetarian)",
    "hours": r"\bopen(s|ing)?\b(?! (kitchen|air))|\bclos(es|ed|ing)\b|\bclose\b(?! (to|by|together))"
    r"|\bhours\b|what time",
    "bookings": r"\bbook(ing|ings)?\b|\breserv(e|ation|ations)\b|\btable for\b|availab",
    "contact": r"\baddress\b|\bphone\b|\bdirections\b|\bwebsite\b"
    r"|^where(s| is| are) (NAME|it|they)$|how do i get",
    "exclusions": r"\b(top|where|\w+where|best|worst|\w{3,}est)\b"
    r".*\b(not in|other than|apart from|except|besides|outside of)\b",
}
_KINDS = {
    WHY: r"\b(why|quotes?|examples?|evidence)\b|how come|says who|what makes you|based on|tell me more$"
    r"|^what do (the )?\w+ (actually )?say$|^(really|are you sure)$",
    PROS_CONS: r"\b(pros|cons|strengths|weaknesses|downsides|upsides|drawbacks|complain\w*)\b"
    r"|good and (the |whats )?bad|^wh.*\b(dislike|hate|avoid)\b.* (NAME|it|there)\b|like and dislike"
    r"|\b(bad|wrong|worst things?) (about|with)\b",
    DISHES: r"\bwhat( should| can| do| to)( i| we)? (order|try|eat|get|have)\b|(what|which) dish"
    r"|\b(best|signature|top|popular|favou?rite) (dish|dishes|things?)\b|whats good (at|there)"
    r"|what do (you|people) recommend (at|there)",
    COMPARE: r"\bcompar|\b(vs|versus|than|difference)\b"
    r"|\bwhich (one |of them |of the two )?(is|has) (the )?(better|worse|more|\w+er)\b",
    LIST: r"\b(which|what) (restaurants|places) (do|can|are there|are in)\b"
    r"|\blist (the |all |your )*(restaurants|places)\b|how many (restaurants|places)",
    RANK: r"\b(best|worst|top|most|least|highest|lowest|recommend|suggest|where|somewhere|anywhere)\b"
    r"|\b(which|what|an?|any|find)( \w+){0,2} (restaurant|place|spot|hotel)s?\b"
    r"|\bwho (has|does|makes)|\b(looking for|find me|ideas)\b"
    r"|^(good|nice|great|decent)( \w+)? (restaurant|place|spot)s?\b",
}
_OPENS_A_QUESTION = frozenset(
    terms(
        "how hows what whats which who where wheres why when is are was were does do can any and tell best "
        "compare recommend suggest find show give somewhere cheapest top reviews pros"
    )
)
_ELLIPTICAL = r"^(and|or|now)\b|\b(what|how) about\b|^(at |the |no |i meant? )*NAME( please)?$"
_POINTS_BACK = r"\b(it|its|there|they|their|them|(this|that) \w+|how many reviews)\b"
_ORDINALS = {"first": 0, "former": 0, "second": 1, "latter": 1, "third": 2, "last": -1}


@dataclass
class Subject:
    """What is asked about: aspects or a topic, and perhaps a word for them, as in "is it noisy?"."""

    aspects: list[str] = field(default_factory=list)
    topic: str = ""
    topic_as_typed: str = ""
    word: str = ""
    is_yes_or_no: bool = False

    def __bool__(self) -> bool:
        return bool(self.aspects or self.topic)

    @classmethod
    def unlisted(cls, words: str) -> Subject:
        """Words from a question as a topic, spelled as the summaries would."""
        *kinds, noun = folded_words(words) or [""]
        return cls(topic=" ".join([*kinds, singular(noun)]), topic_as_typed=words.lower())


@dataclass
class Question:
    """What a question asks for.

    Attributes:
        outline: Its folded words, with NAME for each restaurant.
        unknown_name: A name-like run of words that matches nothing.
        is_named: `unknown_name` is surely a name.
    """

    tokens: list[Token]
    mentions: list[Mention]
    outline: str
    kind: str
    declined: str
    ordinal: int | None
    is_elliptical: bool
    points_back: bool
    is_a_question: bool
    subject: Subject = field(default_factory=Subject)
    unknown_name: str = ""
    is_named: bool = False
    cuisine: str = ""
    city: str = ""
    worst: bool = False

    @classmethod
    def from_cues(cls, text: str, tokens: list[Token], mentions: list[Mention]) -> Question:
        """All that the outline shows. `Reader` fills in what the question is about."""
        named = {index for mention in mentions for index in mention.indices}
        outline = " ".join(
            w for w, _ in groupby("NAME" if i in named else t.text for i, t in enumerate(tokens))
        )
        declined = next((name for name, cue in _DECLINED.items() if re.search(cue, outline)), "")
        ordinal = re.search(rf"\b({'|'.join(_ORDINALS)})( one\b| place\b|$)", outline)
        asks = "?" in text or outline.partition(" ")[0] in _OPENS_A_QUESTION or "looking for" in outline
        return cls(
            tokens,
            mentions,
            outline,
            kind=next((kind for kind, cue in _KINDS.items() if re.search(cue, outline)), DESCRIBE),
            declined="language" if _is_in_another_script(tokens, mentions) else declined,
            ordinal=_ORDINALS[ordinal[1]] if ordinal else None,
            is_elliptical=bool(re.search(_ELLIPTICAL, outline)),
            points_back=bool(re.search(_POINTS_BACK, outline)),
            # "Why is your service so slow?" is about the assistant.
            is_a_question=asks and not re.search(r"\b(your|my)\b", outline),
        )

    def typed(self, indices: Iterable[int]) -> str:
        return " ".join(self.tokens[index].typed for index in indices)


def _is_in_another_script(tokens: Sequence[Token], mentions: Sequence[Mention]) -> bool:
    """An English question can still name a restaurant in Chinese."""
    known = {index for mention in mentions if mention.is_known for index in mention.indices}
    rest = [token for index, token in enumerate(tokens) if index not in known and token.text != "the"]
    return any(not token.text.isascii() for token in rest) and not any(token.is_grammar for token in rest)
