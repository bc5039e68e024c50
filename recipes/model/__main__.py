"""Remakes the bundled model: teachers, their labels, the student, int8 export and calibration."""

from __future__ import annotations

from itertools import islice
from pathlib import Path

import click
import numpy as np
import safetensors.torch
import torch

from rasa_ssa.dialogues.files import read_dialogues
from rasa_ssa.satisfaction.folder import BUNDLED, CARD
from rasa_ssa.training import export
from recipes.corpus import read_corpus
from recipes.model.base import base_network
from recipes.model.calibrate import calibrate
from recipes.model.polarity import negativity
from recipes.model.sources import SOURCES
from recipes.model.student import Lesson, Student
from recipes.model.teacher import BASE_MODELS, Teacher

_TEACHER_EPOCHS = 2


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--out", type=click.Path(path_type=Path), default=BUNDLED, help="Default: the bundled model's folder."
)
@click.option(
    "--work", type=click.Path(path_type=Path), default="build/model", help="Finished stages are kept here."
)
@click.option("--epochs", default=6, show_default=True)
@click.option(
    "--teachers/--no-teachers", default=True, help="Without them, only the sources' own labels are used."
)
def main(data: Path, out: Path, work: Path, epochs: int, teachers: bool) -> None:
    """Train the model from the corpus and the open sets under DATA/dialogues/open."""
    torch.manual_seed(0)
    work.mkdir(parents=True, exist_ok=True)
    lessons = [Lesson(source, chats := source.read(data), [None] * len(chats)) for source in SOURCES]
    for language in BASE_MODELS if teachers else ():
        _teach([lesson for lesson in lessons if lesson.source.language == language], language, work)

    # The vocabulary covers all of the open training text, also what the lessons leave out.
    known = [
        *read_dialogues(sorted((data / "dialogues" / "open").glob("*.train.*"))),
        *read_corpus("train", "*/[ez]*"),
    ]
    network = base_network(turn.text for dialogue in known for turn in dialogue.turns)
    Student(network).learn(lessons, epochs)

    card = (BUNDLED / CARD).read_text(encoding="utf-8")
    export.save(network, work / "uncalibrated", card, quantize=True)
    click.echo(f"Logit scales: {calibrate(network, work / 'uncalibrated')}")
    export.save(network, work / "fp32", card, quantize=False)
    export.save(network, out, card, quantize=True)


def _teach(lessons: list[Lesson], language: str, work: Path) -> None:
    weights, labels = work / f"teacher-{language}.safetensors", work / f"labels-{language}.npy"
    dialogues = [dialogue for lesson in lessons for dialogue in lesson.dialogues]
    turns = np.cumsum([len(dialogue.customer_turns) for dialogue in dialogues])
    if not labels.exists() or len(np.load(labels)) != turns[-1]:
        teacher = Teacher(language)
        if not weights.exists():
            teacher.learn(
                *(read_corpus(part, f"*/{language}-*") for part in ("train", "dev")), _TEACHER_EPOCHS
            )
            safetensors.torch.save_model(teacher, str(weights))
        safetensors.torch.load_model(teacher, weights)
        texts = [turn.text for dialogue in dialogues for turn in dialogue.customer_turns]
        polarity = negativity(texts) if language == "en" else np.nan
        np.save(labels, np.insert(teacher.label(dialogues), 5, polarity, axis=1))
    taught = iter(np.split(np.load(labels), turns[:-1]))
    for lesson in lessons:
        lesson.taught = list(islice(taught, len(lesson.dialogues)))


main()
