"""Remakes the bundled model: the teacher, its labels, the student, calibration and the 8-bit export."""

from __future__ import annotations

import random
from pathlib import Path

import click
import numpy as np
import torch

from rasa_ssa.satisfaction.folder import BUNDLED, CARD
from rasa_ssa.training.model import export
from recipes.model.base import base_network
from recipes.model.calibrate import calibrate
from recipes.model.curriculum import Curriculum, for_teacher
from recipes.model.student import Student
from recipes.model.teacher import Teacher

_ROUNDS = ((3, 2e-4), (2, 1.2e-4), (1, 1e-4))  # the student's epochs and learning rate


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--out", type=click.Path(path_type=Path), default=BUNDLED, help="Default: the bundled model's folder."
)
@click.option(
    "--work", type=click.Path(path_type=Path), default="build/model", help="Finished stages are kept here."
)
@click.option(
    "--share", default=1.0, show_default=True, help="Of the chats. A small one tries every stage quickly."
)
@click.option("--all-text", is_flag=True, help="Learn from all of the ungraded text, and not a sample.")
@click.option("--written/--no-written", default=True, help="Whether to learn from the model-written text.")
def main(data: Path, out: Path, work: Path, share: float, all_text: bool, written: bool) -> None:
    """Train the model from the open sets under DATA/dialogues/open. A stage that is in --work is skipped."""
    torch.manual_seed(0)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    work.mkdir(parents=True, exist_ok=True)

    def some(chats: list) -> list:
        return chats if share >= 1 else random.Random(0).sample(chats, round(share * len(chats)) + 1)

    curriculum = Curriculum(data, all_text=all_text, written=written)
    taught, labels = work / "teacher.pt", work / "labels.npz"
    if not labels.exists():
        teacher = Teacher().to(device)
        if not taught.exists():
            teacher.learn(*map(some, for_teacher(data)))
            torch.save(teacher.state_dict(), taught)
        teacher.load_state_dict(torch.load(taught, device))
        rows = teacher.label(some(curriculum.english))
        np.savez(
            labels,
            chats=list(rows),
            turns=list(map(len, rows.values())),
            rows=np.concatenate(list(rows.values())),
        )
    stored = np.load(labels)
    curriculum.teach(
        dict(zip(stored["chats"], np.split(stored["rows"], stored["turns"].cumsum()), strict=False))
    )

    chats = (chat for chats in curriculum.by_language().values() for chat in chats)
    network = base_network(line.text for chat in chats for line in chat.lines).to(device)
    for number, (passes, rate) in enumerate(_ROUNDS):
        learned = work / f"student-{number + 1}.pt"
        if number == 1:
            curriculum.begin_second_round()
        elif number == 2:
            curriculum.begin_third_round(sorted(network.tokenizer.get_vocab()))
        if not learned.exists():
            student = Student(network)
            student.learn(lambda: some(curriculum.epoch()), passes, rate, some(curriculum.dev))
            torch.save(network.state_dict(), learned)
        network.load_state_dict(torch.load(learned, device))

    calibrate(network)
    card = (BUNDLED / CARD).read_text(encoding="utf-8")
    export.save(network, work / "fp32", card, quantize=False)
    export.save(network, out, card, quantize=True)


if __name__ == "__main__":
    main()
