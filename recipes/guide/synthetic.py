"""Short labelled reviews put together from clauses.yml and the lexicon."""

from __future__ import annotations

import random
import re
from pathlib import Path

from ruamel.yaml import YAML

from rasa_ssa.guide.english.forms import terms
from rasa_ssa.guide.mining.lexicon import Lexicon
from recipes.guide.corpora import ABSENT, NEGATIVE, POSITIVE, Example

# Frames that keep their word's polarity, and frames that reverse it.
_KEEPING = (
    *["the {topic} was {word}", "{word} {topic}", "the {topic} is {degree} {word}"] * 3,
    "we found the {topic} {degree} {word}",
    "I have to say the {topic} here is {word}",
    "{topic} {word} as always",
    "the {topic} could not be more {word}",
    "I can't believe how {word} the {topic} was",
    "I have never seen such {word} {topic}",
)
_REVERSING = (
    "the {topic} was not {word}",
    "the {topic} wasn't {degree} {word}",
    "I wouldn't call the {topic} {word}",
    "the {topic} is far from {word}",
    "the {topic} was not at all {word}",
)
_WISHING = (
    "if only the {topic} had been {word}",
    "the {topic} could have been more {word}",
    "I was hoping for {word} {topic}",
    "the {topic} used to be {word}",
)
_GENERAL = {
    POSITIVE: terms(
        "good great excellent amazing wonderful superb lovely fantastic nice perfect outstanding"
    ),
    NEGATIVE: terms("bad poor awful terrible disappointing dreadful mediocre lousy underwhelming horrible"),
}
_STAFF = terms("waiter waitress server host hostess manager bartender owner staff")
_JOINS = (". ", ". ", "! ", ", ", ", and ", " and ")
_CONTRASTS = (". ", ", but ", " but ", ", although ", ". However, ")
# People disagree on whether a word about the first is also one about the second, so it gets no label.
_OVERLAPS = {"noise": "atmosphere", "place": "atmosphere", "atmosphere": "place", "portion": "food"}


class Writer:
    def __init__(self, lexicon: Lexicon, seed: int) -> None:
        self._random = random.Random(seed)
        self._aspects, self._scores = lexicon.aspects, lexicon.tables["scores"]
        self._adjectives = lexicon.adjectives
        self._clauses = YAML(typ="safe").load(Path(__file__).with_name("clauses.yml"))
        self._dishes = sorted(lexicon.aspects.dishes)

    def review(self) -> Example:
        choose = self._random.choice
        judged = self._random.sample(self._aspects.names, choose([1, 1, 2, 2, 3]))
        if "food" not in judged and self._random.random() < 0.3:
            judged[0] = "food"
        labels = {aspect: choose([POSITIVE, NEGATIVE]) for aspect in judged}
        clauses = [(self._clause(aspect, side), side) for aspect, side in labels.items()]
        if self._random.random() < 0.3:
            clauses.insert(choose([0, len(clauses)]), (self._written(self._clauses["none"]), ABSENT))
            if self._random.random() < 0.25:
                clauses, labels = [clause for clause in clauses if clause[1] == ABSENT], {}
        text, last = clauses[0]
        for clause, side in clauses[1:]:
            text += choose(_CONTRASTS if {side, last} == {POSITIVE, NEGATIVE} else _JOINS) + clause
            last = side
        unsure = {_OVERLAPS.get(aspect) for aspect in labels}
        absent = {aspect: ABSENT for aspect in self._aspects.names if aspect not in unsure}
        return Example(text + choose([".", ".", "!", ""]), absent | labels)

    def _written(self, clauses: str) -> str:
        choose = self._random.choice
        fillers = {
            "dish": self._dishes,
            "staff": _STAFF,
            "n": ["8", "12", "15", "20", "30"],
            "wait": ["40 minutes", "half an hour", "over an hour", "ages", "25 mins", "two hours"],
        }
        return re.sub(r"{(\w+)}", lambda match: choose(fillers[match[1]]), choose(clauses.split(" | ")))

    def _clause(self, aspect: str, side: str) -> str:
        choose, draw = self._random.choice, self._random.random()
        if draw < 0.45:
            return self._written(self._clauses[aspect][side])
        frames, word_side = _KEEPING, side
        if draw > 0.85:
            frames, word_side = _REVERSING, POSITIVE if side == NEGATIVE else NEGATIVE
        elif draw > 0.77 and side == NEGATIVE:
            frames, word_side = _WISHING, POSITIVE
        aspects = self._aspects
        implying = {w: self._scores.get(w) for w, a in aspects.implies.items() if a == aspect}
        particular = [
            word
            for word, score in (implying | aspects.senses[aspect]).items()
            if score and abs(score - 3) > 0.6 and (score > 3) == (word_side == POSITIVE) and " " not in word
            if word in self._adjectives or word in aspects.senses[aspect]
        ]
        word = choose(particular if self._random.random() < 0.65 else _GENERAL[word_side])
        topics = [topic for topic, name in aspects.topics.items() if name == aspect and len(topic) > 3]
        if word in aspects.of_dishes and aspect == "portion":
            topics = choose([topics, self._dishes])
        elif word in implying and aspect in ("price", "noise", "atmosphere"):
            topics = choose([topics, ["place", "restaurant"], self._dishes if aspect == "price" else topics])
        topic = choose(topics if aspect == "food" else choose([topics, topics[:6]]))
        return choose(frames).format(topic=topic, word=word, degree=choose(["very", "really", "so", "that"]))
