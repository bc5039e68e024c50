"""Readers for the open review data: CEBaB, MAMS and DynaSent."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from rasa_ssa.tables import read_rows

ABSENT, NEGATIVE, POSITIVE = "absent", "negative", "positive"
_MAMS_ASPECTS = {"food": "food", "menu": "food", "service": "service", "staff": "service"} | {
    "price": "price",
    "ambience": "atmosphere",
}


class Example(NamedTuple):
    """A text and its known labels. "overall" is the sentiment of the whole text."""

    text: str
    labels: dict[str, str]


def cebab(data: Path, part: str) -> list[dict[str, Any]]:
    return [row.values for row in read_rows(data / f"reviews/open/cebab.{part}.jsonl.gz")]


def categories(path: Path) -> list[tuple[str, list[tuple[str, str]]]]:
    """The sentences of a file in SemEval's format, each with its (category, polarity) pairs."""
    return [
        (
            sentence.findtext("text", ""),
            [(c.attrib["category"], c.attrib["polarity"]) for c in sentence.iter("aspectCategory")],
        )
        for sentence in ElementTree.parse(path).iter("sentence")
    ]


def mams_texts(data: Path) -> list[str]:
    files = sorted((data / "reviews/open/mams").glob("*.xml"))
    return list(dict.fromkeys(text for path in files for text, _ in categories(path)))


def mams(data: Path) -> list[Example]:
    """MAMS's category labels. Its "neutral" is mostly a bare mention, but not surely, so it is no label."""
    examples = []
    for path in sorted((data / "reviews/open/mams").glob("acsa.*.xml")):
        for text, pairs in categories(path):
            labels = {}
            for aspect in dict.fromkeys(_MAMS_ASPECTS.values()):
                said = {polarity for category, polarity in pairs if _MAMS_ASPECTS.get(category) == aspect}
                if len(judged := said - {"neutral"}) == 1:
                    labels[aspect] = judged.pop()
                elif not said and not (aspect == "atmosphere" and "place" in dict(pairs)):
                    labels[aspect] = ABSENT
            examples.append(Example(text, labels))
    return examples


def dynasent(data: Path) -> list[Example]:
    turns = [row.values["turns"][0] for row in read_rows(data / "dialogues/open/dynasent.train.jsonl.gz")]
    return [Example(t["text"], {"overall": t["sentiment"].replace("neutral", ABSENT)}) for t in turns]
