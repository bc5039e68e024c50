"""Labelled questions for the reader: those in questions/, with their words swapped and roughened."""

from __future__ import annotations

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ruamel.yaml import YAML

from rasa_ssa.guide.asking.model import (
    AFTER,
    KNOWN_NAME,
    NAME,
    PLAIN,
    POINTERS,
    QUALITY,
    TOPIC,
    WHERE,
    split_words,
)
from rasa_ssa.guide.asking.themes import TROUBLE, load_themes
from rasa_ssa.guide.aspects import Aspects
from rasa_ssa.tables import read_rows
from recipes.guide import corpora

FOLDER = Path(__file__).with_name("questions")
TEMPLATE_SHARE = 0.2
# How often each heading's templates are drawn, in proportion. The rest have a weight of 1.
WEIGHTS = {"describe": 16, "check": 26, "search": 16, "follow after place": 5, "compare": 4, "offtopic": 6}
WEIGHTS |= {"complaints": 3, "dishes": 3, "trend": 3, "follow after search": 2}
# CLINC150's intents that are too near to a question for the guide to count as off its topic.
NEAR_INTENTS = re.compile(
    r"restaurant|reservation|meal|how_busy|thank|greeting|bot$|what_can|^(yes|no|maybe|goodbye|directions|distance)$"
)
_TOPICS = ("dish", "cuisine", "thing")
_NO_SUBJECTS = (PLAIN, NAME, WHERE, QUALITY, *POINTERS)
_TWO_SIDED = ("describe", "check", "follow", "compare")
_OF_ONE_PLACE = ("describe", "check", "complaints", "dishes", "trend")
_BRANCH = "(in/in/in/near/by/at/over in/) [{city_word}]<where>"
_ASKING_NOTHING = ("help", "thanks", "yes", "no", "unclear", "offtopic")
_LITTLE_WORDS = ("the", "a", "an", "is", "are", "at", "do", "does", "they", "it", "i", "my", "there", "of")
_HEADING = re.compile(r"(\w+)(\+?)(?: after (\w+))?")
_SPAN = re.compile(r"\[([^\[\]]*)\]<(!?)([^>]*?)(-?)>")
_SPAN_AFTER_WORD = re.compile(rf"(\w* ?){_SPAN.pattern}")
_DETERMINER = re.compile(r"^(?:(?:a|an|the|my|our|any|anything|someone) )?")


class Label(NamedTuple):
    name: str
    is_unwanted: bool = False


class Question(NamedTuple):
    """`flags` are a Reading's continues, is_bad and has_no_subject. None is for not known."""

    kind: str
    after: str
    words: list[str]
    labels: list[Label]
    flags: tuple[bool | None, bool | None, bool]


def _marked(text: str) -> str:
    """Labels move to angle brackets, which leaves the round ones to mean a choice."""
    return re.sub(r"\]\((!?[\w -]+)\)", r"]<\1>", text.strip())


def _choices(text: str, subject: str = "") -> list[str]:
    return re.split(r"[|\n]", re.sub(r"(-?)\](?!<)", rf"]<{subject}\1>", _marked(text)))


def _lines(name: str) -> list[str]:
    return list(filter(None, map(str.strip, (FOLDER / name).read_text(encoding="utf-8").splitlines())))


def written_questions() -> Iterator[tuple[str, str]]:
    """Each with its heading."""
    heading = ""
    for file in sorted(FOLDER.glob("written/*.txt")):
        for line in _lines(f"written/{file.name}"):
            if line.startswith("# "):
                heading = line[2:]
            else:
                yield heading, _marked(line)


class Templates:
    """Fills in templates.yml and subjects.yml."""

    def __init__(self, data: Path) -> None:
        yaml, aspects = YAML(typ="safe"), Aspects.load()
        templates, subjects = yaml.load(FOLDER / "templates.yml"), yaml.load(FOLDER / "subjects.yml")
        self.subjects = list(subjects)
        self.words = {name: _choices(text) for name, text in templates["words"].items()}
        self._questions = {heading: _choices(text) for heading, text in templates["questions"].items()}
        self._questions["check"] += ["{check}"] * (len(self._questions["check"]) * 3 // 4)
        self._questions["describe"] += ["{ask}"] * (len(self._questions["describe"]) // 5)
        self.dishes = sorted(set(aspects.dishes) - {"dish", "plate", "roast"})
        real = {review["restaurant"].split(" - ")[0] for review in corpora.cebab(data, "train")}
        self._names = [_lines("names.txt"), sorted(re.sub(r"[^\w' &]", " ", name) for name in real)]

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
        for name, source in (("unwanted_aspect", "aspect"), ("unwanted_thing", "has")):
            slots[name] = [[choice.replace("<", "<!") for choice in choices] for choices in slots[source]]
        labels = {"name": NAME, "city": WHERE, "dish": "dish", "cuisine": "cuisine", "other": "thing"}
        for name, label in labels.items():
            slots[name] = [[f"[{{{name}_word}}]<{label}>"]]
            slots[f"{name}_word"] = [self.words.get(name, [])]

        rows = read_rows(data / "dialogues/open/clinc150.train.jsonl.gz")
        turns = [row.values["turns"][0] for row in rows]
        requests = (turn["text"] for turn in turns if not NEAR_INTENTS.search(turn["tags"][0]))
        slots["request"] = [[re.sub(r"[^\w' ]", " ", text) for text in requests]]
        # Small talk around a question, from comments that have none of a question's subjects.
        taboo = {*aspects.topics, *aspects.implies, *(p for t in load_themes().values() for p in t.phrases)}
        rows = read_rows(data / "dialogues/open/goemotions.train.jsonl.gz")
        comments = [row.values["turns"][0]["text"].lower() for row in rows]
        plain = (text for text in comments if re.fullmatch(r"[a-z ,.!']{10,60}", text))
        slots["comment"] = [[t for t in plain if taboo.isdisjoint(re.findall(r"\w+?(?=s?\b)", t))]]
        slots["story"] += [_lines("stories.txt")] * 2
        self._slots = dict(slots)

    def question(self) -> tuple[str, str]:
        [heading] = random.choices(list(self._questions), [WEIGHTS.get(name, 1) for name in self._questions])
        return heading, self.filled(random.choice(self._questions[heading]))

    def filled(self, text: str) -> str:
        while (filled := re.sub(r"\{(\w+)\}", lambda slot: self._draw(slot[1]), text)) != text:
            text = filled
        while (filled := re.sub(r"\(([^()]*)\)", lambda m: random.choice(m[1].split("/")), text)) != text:
            text = filled
        return text

    def _draw(self, slot: str) -> str:
        choice = random.choice
        if slot == "nonsense":
            syllables = range(choice([2, 3, 3, 4]))
            return "".join(choice("bcdfghjklmnprstvwyz") + choice("aeiouaeiourl") for _ in syllables)
        if slot == "dish_word":
            dish = choice([choice(self.dishes)] * 3 + [f"{choice(self.dishes)}s"])
            return choice([dish] * 4 + [f"{choice(self.words['dish_kind'])} {dish}"])
        if slot == "name_word":
            name, noun = choice(choice(self._names)), choice(self.words["name_noun"])
            bare, made_up = name.removeprefix("The "), f"{choice(self.words['name_part'])} {noun}"
            return choice([name, name, bare, bare, made_up, bare.split()[0], choice(["{nonsense}", noun])])
        return choice(choice(self._slots[slot]))


class QuestionWriter:
    """`vocabulary` has the written questions' words, the commonest first."""

    def __init__(self, data: Path) -> None:
        self._templates = Templates(data)
        if missing := set(load_themes()) - set(self._templates.subjects):
            raise ValueError(f"subjects.yml has no questions about: {', '.join(sorted(missing))}")
        self.written = list(written_questions())
        self.kinds = sorted({_HEADING.findall(heading)[0][0] for heading, _ in self.written})
        self.labels = [*_NO_SUBJECTS, TOPIC, *self._templates.subjects]
        self._troubles = {name for name, theme in load_themes().items() if theme.kind == TROUBLE}
        self._shorthand = dict(pair.split("=") for pair in self._templates.words["shorthand"])
        self._reactions = [text for heading, text in self.written if heading.startswith("thanks")]

        # Spans that can stand in for each other: those of one label, and those after the same little word.
        self._swaps = defaultdict(list)
        for _, text in self.written:
            for before, words, _, label, is_bad in _SPAN_AFTER_WORD.findall(text):
                if label in (*_TOPICS, WHERE):
                    self._swaps[label].append((words, label))
                if before in ("the ", "for ", "with ") and not is_bad and label not in _NO_SUBJECTS:
                    self._swaps[before].append((words, label))
        for label, slot in (("dish", "dish"), ("thing", "other"), ("cuisine", "cuisine"), (WHERE, "city")):
            self._swaps[label] += [(f"{{{slot}_word}}", label)] * (len(self._swaps[label]) // 2)
        subjects = (FOLDER / "subjects.yml").read_text(encoding="utf-8")
        texts = [subjects, *self._templates.dishes, *(re.sub("<.*?>", "", text) for _, text in self.written)]
        uses = Counter(word.text for text in texts for word in split_words(text) if word.text.isalpha())
        self.vocabulary = [word for word, _ in uses.most_common()]

    def question(self) -> Question:
        is_template = random.random() < TEMPLATE_SHARE
        heading, text = self._templates.question() if is_template else random.choice(self.written)
        [(kind, continues, after)] = _HEADING.findall(heading)
        if not is_template:
            text = _SPAN_AFTER_WORD.sub(lambda span: self._swapped(span, kind), text)
            if kind in _OF_ONE_PLACE and random.random() < 0.05:
                text = re.sub(r"@(?= |$)", f"@ {_BRANCH}", text, count=1)
            text = re.sub(
                r"(!?)@", r"[{name_word}]<\1name>", re.sub(r"@('?s)\b", r"[{name_word}\1]<name>", text)
            )
        text = self._templates.filled(text)
        spans = _SPAN.findall(text)
        names = [label for _, _, label, _ in spans]
        # Written questions leave a trouble's side unmarked.
        is_bad = any(bad for *_, bad in spans) or (not is_template and not self._troubles.isdisjoint(names))
        has_no_subject = all(
            unwanted or label in (*_NO_SUBJECTS, "overall") for _, unwanted, label, _ in spans
        )
        is_open = kind in ("follow", "why", "more") or (is_template and kind == "trend")
        flags = None if is_open else bool(continues), is_bad if kind in _TWO_SIDED else None, has_no_subject

        # A question that stands alone means the same after any answer, unless it is only a word or two.
        is_whole = len(_SPAN.sub("span", text).split()) > (1 if NAME in names else 2)
        if not after and (is_whole or kind in _ASKING_NOTHING):
            [after] = random.choices(list(AFTER), [5, 3, 1, 1])
        elif kind in ("describe", "check", "dishes", "complaints", "why") and random.random() < 0.25:
            after = random.choice(list(AFTER)) if after == "place" else after
        if kind not in _ASKING_NOTHING:
            text = self._with_chatter(text, bool(after))
        words, labels = self._roughened(text + random.choice(["", "", "", "?"]))
        return Question(kind, after, words, labels, flags) if words else self.question()

    def _swapped(self, span: re.Match[str], kind: str) -> str:
        before, words, unwanted, label, is_bad = span.groups()
        # Around a subject of the other kinds, the words often fit no other subject.
        is_loose = kind not in ("describe", "check") and label not in _NO_SUBJECTS
        if is_loose and before in self._swaps and random.random() < 0.3:
            words, label = random.choice(self._swaps[before])
        elif label in self._swaps and random.random() < 0.5:
            words, label = random.choice(self._swaps[label])
        return f"{before}[{words}]<{unwanted}{label}{is_bad}>"

    def _with_chatter(self, text: str, is_reply: bool) -> str:
        reaction = random.choice(self._reactions).replace("@", "it") if is_reply else "{opener}"
        [before] = random.choices(["", "{opener} ", f"{reaction}, ", "{story}, "], [72, 10, 6, 12])
        [after] = random.choices(["", " {closer}", ", {story}"], [88, 7, 5])
        return self._templates.filled(before) + text + self._templates.filled(after)

    def _roughened(self, text: str) -> tuple[list[str], list[Label]]:
        """Some people leave out the commas, and some the little words. Half the time, names are masked."""
        text = re.sub(r"(\]<!?name>)'s", r"'s\1", text)
        is_terse = "[" in text and random.random() < 0.12
        left_out = {",": random.choice([0.1, 1])} | dict.fromkeys(_LITTLE_WORDS if is_terse else (), 0.7)
        words, labels = [], []
        pieces = [*_SPAN.split(text), "", "", "", ""]
        for plain, spanned, unwanted, label, _ in zip(*[iter(pieces)] * 5, strict=True):
            kept = [w.text for w in split_words(plain) if random.random() > left_out.get(w.text, 0.01)]
            is_masked = label == NAME and random.random() < 0.45
            inside = [KNOWN_NAME] if is_masked else [w.text for w in split_words(spanned)]
            name = TOPIC if label in _TOPICS else PLAIN if label == "overall" else label
            words += [self._mistyped(word, 0.02) for word in kept]
            words += [self._mistyped(word, 0.12 if label == NAME else 0.04) for word in inside]
            labels += [Label(PLAIN)] * len(kept) + [Label(name, bool(unwanted))] * len(inside)
        return words, labels

    def _mistyped(self, word: str, chance: float) -> str:
        if word in self._shorthand and random.random() < 0.05:
            return self._shorthand[word]
        if len(word) < 4 or random.random() > chance:
            return word
        at = random.randrange(1, len(word) - 1)
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        slips = [tail, letter * 2 + tail, tail[0] + letter + tail[1:], random.choice("aeiou") + tail]
        return head + random.choice(slips)
