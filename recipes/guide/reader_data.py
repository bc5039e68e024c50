"""Labelled questions for the reader: templates filled in and roughened, and real text that is no question."""

from __future__ import annotations

import random
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from ruamel.yaml import YAML

from rasa_ssa.guide.asking.model import KNOWN_NAME, NAME, OTHER, ROLES, SUBJECT, TOPIC, split_words
from rasa_ssa.guide.asking.themes import load_themes
from rasa_ssa.guide.aspects import Aspects
from rasa_ssa.tables import read_rows
from recipes.guide import corpora

# How many questions of each kind are drawn, in proportion. The rest have a weight of 1.
WEIGHTS = {"describe": 16, "check": 24, "follow": 8, "search": 18, "compare": 8, "chat": 5, "more": 3}
WEIGHTS |= {"why": 3, "complaints": 4, "dishes": 4, "trend": 4, "praise": 2}
# CLINC150's intents that are questions for the guide, and those that are too near to one to count as chat.
REAL_KINDS = {"restaurant_suggestion": "search", "restaurant_reservation": "bookings", "thank_you": "thanks"}
NEAR_INTENTS = re.compile(
    r"restaurant|reservation|meal|how_busy|^(yes|no|maybe|goodbye|directions|distance)$"
)
_LITTLE_WORDS = ("the", "a", "an", "is", "are", "at", "do", "does", "they", "it", "i", "my", "there", "of")
_SPAN = re.compile(r"\[([^\[\]]*)\]<([^>]*)>")
_DETERMINER = re.compile(r"^(?:(?:a|an|the|my|our|any|anything|someone) )?")


class Label(NamedTuple):
    """One word's. `meaning` is None where it is not known."""

    role: str
    meaning: str | None = None
    begins: bool = True
    is_bad: bool = False


class Question(NamedTuple):
    """`labels` is None for a real request, whose words have none."""

    kind: str
    words: list[str]
    labels: list[Label] | None


def _choices(text: str, subject: str = "") -> list[str]:
    """Labels move to angle brackets, which leaves the round ones to mean a choice."""
    text = re.sub(r"\]\(([\w -]+)\)", r"]<\1>", text.strip())
    text = re.sub(r"(-?)\](?!<)", rf"]<{subject}\1>", text)
    return re.split(r"[|\n]", text)


class QuestionWriter:
    def __init__(self, data: Path, seed: int) -> None:
        self._chance = random.Random(seed)
        yaml, folder, aspects = YAML(typ="safe"), Path(__file__).parent, Aspects.load()
        templates, subjects = yaml.load(folder / "questions.yml"), yaml.load(folder / "subjects.yml")
        self.meanings = [TOPIC, *subjects]
        if missing := set(load_themes()) - set(subjects):
            raise ValueError(f"subjects.yml has no questions about: {', '.join(sorted(missing))}")
        self._kinds = {kind: _choices(text) for kind, text in templates["kinds"].items()}
        self.kinds = list(self._kinds)
        self._words = {name: _choices(text) for name, text in templates["words"].items()}
        self._dishes = sorted(set(aspects.dishes) - {"dish", "plate", "roast"})
        self._names = sorted({review["restaurant"] for review in corpora.cebab(data, "train")})

        # A slot is a list of lists, so that every subject is drawn as often, however many wordings it has.
        slots = defaultdict(list, {name: [_choices(text)] for name, text in templates["slots"].items()})
        for subject, forms in subjects.items():
            for form, text in forms.items():
                choices = _choices(text, subject)
                if form not in ("check", "ask", "wish"):
                    label = f"{subject}-" if form in ("bad", "trouble") else subject
                    choices = [_DETERMINER.sub(r"\g<0>[", c, count=1) + f"]<{label}>" for c in choices]
                is_aspect = subject in aspects.names
                slot = {"wish": "wished", "noun": "aspect" if is_aspect else "noun"}.get(form, form)
                slots[slot] += [choices] * (5 if is_aspect and form != "for" else 1 + len(choices) // 6)
        slots["not_bad"] = [[choice.replace("->", ">") for choice in choices] for choices in slots["bad"]]
        slots["aspect_word"] = [[_SPAN.sub(r"\1", choice) for choice in c] for c in slots["aspect"]]
        for name in ("name", "city", "dish", "cuisine", "other"):
            label = {"name": NAME, "city": "where"}.get(name, TOPIC)
            slots[name] = [[f"[{{{name}_word}}]<{label}>"]]
        for name in ("city", "cuisine", "other"):
            slots[f"{name}_word"] = [self._words[name]]
        self._kinds["check"] += ["{check}"] * (len(self._kinds["check"]) * 3 // 4)
        self._kinds["describe"] += ["{ask}"] * (len(self._kinds["describe"]) // 5)

        self._real = defaultdict(list)
        for row in read_rows(data / "dialogues/open/clinc150.train.jsonl.gz"):
            [turn] = row.values["turns"]
            if (intent := turn["tags"][0]) in REAL_KINDS:
                self._real[REAL_KINDS[intent]].append(turn["text"])
            elif not NEAR_INTENTS.search(intent):
                self._real["chat"].append(re.sub(r"[^\w' ]", " ", turn["text"]))
        slots["request"] = [self._real.pop("chat")]
        # Small talk around a question, from comments that have none of a question's subjects.
        taboo = {*aspects.topics, *aspects.implies, *(p for t in load_themes().values() for p in t.phrases)}
        rows = read_rows(data / "dialogues/open/goemotions.train.jsonl.gz")
        comments = [row.values["turns"][0]["text"].lower() for row in rows]
        plain = (text for text in comments if re.fullmatch(r"[a-z ,.!']{10,60}", text))
        slots["comment"] = [[t for t in plain if taboo.isdisjoint(re.findall(r"\w+?(?=s?\b)", t))]]
        self._slots = dict(slots)
        self._shorthand = dict(pair.split("=") for pair in self._words["shorthand"])

    def question(self) -> Question:
        chance = self._chance
        [kind] = chance.choices(self.kinds, [WEIGHTS.get(kind, 1) for kind in self.kinds])
        if kind in self._real and chance.random() < 0.04:
            return Question(kind, [word.text for word in split_words(chance.choice(self._real[kind]))], None)
        template = chance.choice(self._kinds[kind])
        if kind not in ("yes", "no", "thanks", "chat"):
            before = ["", "{opener} ", "{opener} {opener} ", "{story}, ", "{opener} {story}, "]
            after = ["", " {closer}", ", {story}"]
            template = chance.choices(before, [62, 18, 2, 15, 3])[0] + template
            template += chance.choices(after, [84, 11, 5])[0]
        text = self._filled(template + chance.choice(["", "", "?", "?", "?", "!"]))
        text = text.replace(f"]<{NAME}>'s", f"'s]<{NAME}>")
        words, labels = [], []
        pieces = _SPAN.split(text)
        # Some people leave out the commas, and some the little words.
        is_terse = len(pieces) > 1 and chance.random() < 0.2
        left_out = {",": chance.choice([0.1, 1])} | dict.fromkeys(_LITTLE_WORDS if is_terse else (), 0.7)
        for plain, spanned, label in zip(pieces[::3], [*pieces[1::3], ""], [*pieces[2::3], ""], strict=True):
            kept = [
                word.text for word in split_words(plain) if chance.random() > left_out.get(word.text, 0.02)
            ]
            inside = [word.text for word in split_words(spanned)]
            if label in (NAME, "unwanted") and KNOWN_NAME in spanned:
                inside = [KNOWN_NAME]
            name = label.rstrip("-")
            role, meaning = (name, None) if name in ROLES else (SUBJECT, name)
            labels += [Label(OTHER)] * len(kept)
            labels += [Label(role, meaning, not index, label != name) for index in range(len(inside))]
            words += kept + inside
        return Question(kind, [self._mistyped(word) for word in words], labels) if words else self.question()

    def _filled(self, text: str) -> str:
        while (filled := re.sub(r"\{(\w+)\}", lambda slot: self._draw(slot[1]), text)) != text:
            text = filled
        while (
            filled := re.sub(r"\(([^()]*)\)", lambda m: self._chance.choice(m[1].split("/")), text)
        ) != text:
            text = filled
        return text

    def _draw(self, slot: str) -> str:
        choice = self._chance.choice
        if slot == "nonsense":
            return "".join(
                choice("bcdfghjklmnprstvz") + choice("aeiour") for _ in range(choice([2, 3, 3, 4]))
            )
        if slot == "dish_word":
            dish = choice([choice(self._dishes)] * 3 + [f"{choice(self._dishes)}s"])
            return choice([dish] * 4 + [f"{choice(self._words['dish_kind'])} {dish}"])
        if slot == "name_word":
            made_up = f"{choice(self._words['name_part'])} {choice(self._words['name_noun'])}"
            real = re.sub(r"[^\w' &]", " ", choice(self._names).split(" - ")[0])
            short = [real.removeprefix("The ").split()[0], "{nonsense}", choice(self._words["name_noun"])]
            return choice([KNOWN_NAME] * 7 + [made_up, made_up, real, real, choice(short), choice(short)])
        return choice(choice(self._slots[slot]))

    def _mistyped(self, word: str) -> str:
        if word in self._shorthand and self._chance.random() < 0.05:
            return self._shorthand[word]
        if len(word) < 4 or self._chance.random() > 0.035:
            return word
        at = self._chance.randrange(1, len(word) - 1)
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        return head + self._chance.choice([tail, letter * 2 + tail, tail[0] + letter + tail[1:]])
