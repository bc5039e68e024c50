"""From a team's chats to a model folder, and a verdict on it. See docs/training.md."""

from __future__ import annotations

import os
import random
from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from itertools import accumulate, islice
from pathlib import Path

from rich.console import Console

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues import CUSTOMER, Dialogue
from rasa_ssa.dialogues.files import ReadOptions, read_dialogues
from rasa_ssa.labelling.fairness import is_fairly_labelled
from rasa_ssa.satisfaction import Model
from rasa_ssa.satisfaction.folder import BOTH, CARD
from rasa_ssa.satisfaction.inputs import words_of
from rasa_ssa.training.destination import replacing
from rasa_ssa.training.judging.comparison import Comparison, compare
from rasa_ssa.training.judging.splits import Splits, is_labelled, split
from rasa_ssa.training.judging.thresholds import Scored, ScoredByBoth
from rasa_ssa.training.judging.validation import Fitted, Learner, Predicted, cross_validate
from rasa_ssa.training.learners.adapting import Adapted, FeatureModel
from rasa_ssa.training.learners.learning import FromScratch
from rasa_ssa.training.learners.recipes import RECIPES, paper_recipe
from rasa_ssa.training.learners.signals import Lesson

Source = str | os.PathLike[str]
PRETRAINED = "pretrained"

_SAMPLED_TURNS = 100
_MOST_COMPARED_TURNS = 20_000


@dataclass(frozen=True)
class Trained:
    folder: Path
    comparison: Comparison
    summary: str
    """The comparison as text for a person. The model's card has it too."""


def train_model(
    sources: Source | Iterable[Source],
    out: Source,
    *,
    dev: Source | Iterable[Source] | None = None,
    encoder: str = "pretrained",
    turn_labels: bool = True,
    seed: int = 0,
    full_context: bool = False,
    budget: float | None = None,
    reading: ReadOptions | None = None,
) -> Trained:
    """Train a model on rated or labelled chats, tune its thresholds, and compare it with the bundled one.

    Progress and warnings go to standard error.

    Args:
        sources: Anything that `read_dialogues` reads.
        out: A new or empty folder, or a model folder to replace. It is untouched if training fails.
        dev: Chats to tune and compare on. By default `sources` are cross-validated.
        encoder: `pretrained`, `words` or `lstm`.
        turn_labels: False learns from ratings alone.
        seed: The same seed, chats and machine give the same model.
        full_context: The paper's CAMIL-full, for `lstm` only. It reads later turns, so it cannot run live.
        budget: The share of calm chats that may escalate. By default, as many as with the bundled model.
        reading: Columns, roles and formats, for files in which they cannot be detected.

    Raises:
        SsaError: An argument or a chat is bad, or there are too few labels.
    """
    _check(encoder, full_context)
    console = Console(stderr=True, highlight=False, markup=False, soft_wrap=True)
    with replacing(Path(out)) as folder:
        dev_chats = read_dialogues(_strings(dev), reading) if dev else None
        splits = split(
            read_dialogues(_strings(sources), reading), dev_chats, turn_labels=turn_labels, seed=seed
        )
        base = FeatureModel(Model.load().folder)
        if encoder == PRETRAINED and _mostly_unread(base, splits.folds[0]):
            splits.warnings.append("The bundled model cannot read most of these chats. Try --encoder words.")
        for warning in splits.warnings:
            console.print(f"Warning: {warning}", style="yellow")
        console.print(f"Training the {encoder} encoder on {_material(splits)}.")
        learner = learner_for(encoder, splits, base, seed, full_context=full_context)
        model, comparison = fit_and_compare(learner, splits, base, budget)
        lessons = model.learn_signals(splits.train) if isinstance(model, Adapted) else []
        model.save(folder)
        summary = _summary(comparison, lessons, splits)
        (folder / CARD).write_text(_card(encoder, seed, splits, summary), encoding="utf-8")
    return Trained(Path(out), comparison, summary)


def learner_for(
    encoder: str, splits: Splits, base: FeatureModel, seed: int, *, full_context: bool = False
) -> Learner:
    if encoder == PRETRAINED:
        return partial(Adapted, base)
    recipe = paper_recipe(BOTH) if full_context else RECIPES[encoder]
    dev = [] if splits.cross_validated else list(map(splits.taught, splits.folds[0]))
    return partial(FromScratch, recipe, dev=dev, seed=seed)


def fit_and_compare(
    learner: Learner, splits: Splits, base: FeatureModel, budget: float | None = None
) -> tuple[Fitted, Comparison]:
    """A model with its class offsets and thresholds, and how it does beside the model of `base`."""
    model, held_out = cross_validate(learner, splits)
    chats = [
        ScoredByBoth(Scored(chat, base.reading(chat).scores), logits) for chat, logits in _sample(held_out)
    ]
    model.config, comparison = compare(model.config, chats, base.config.thresholds, budget)
    return model, comparison


def _sample(held_out: Predicted) -> Predicted:
    shuffled = random.Random(0).sample(held_out, len(held_out))
    return shuffled[: bisect(list(accumulate(len(chat.turns) for chat, _ in shuffled)), _MOST_COMPARED_TURNS)]


def _check(encoder: str, full_context: bool) -> None:
    if encoder not in (PRETRAINED, *RECIPES):
        raise SsaError(
            f"There is no encoder named {encoder!r}. Use one of {', '.join([PRETRAINED, *RECIPES])}."
        )
    if full_context and encoder != "lstm":
        raise SsaError(
            f"Full context is for the paper's network, not {encoder!r}. Use it with --encoder lstm."
        )


def _strings(sources: Source | Iterable[Source]) -> list[str]:
    return [str(source) for source in ([sources] if isinstance(sources, str | os.PathLike) else sources)]


def _mostly_unread(model: Model, chats: Sequence[Dialogue]) -> bool:
    texts = (turn.text for chat in chats for turn in chat.customer_turns if words_of(turn.text))
    read = [bool(model.read(text, CUSTOMER)) for text in islice(texts, _SAMPLED_TURNS)]
    return sum(read) < len(read) / 2


def _material(splits: Splits) -> str:
    chats = list(filter(is_labelled, splits.train))
    ratings = sum(bool(chat.satisfaction) for chat in chats)
    turns = sum(bool(turn.sentiment) for chat in chats for turn in chat.customer_turns)
    return f"{len(chats):,} chats, with {ratings:,} ratings and {turns:,} turn labels"


def _summary(comparison: Comparison, lessons: Sequence[Lesson], splits: Splits) -> str:
    lines = [*comparison.lines(), *(f"\n{lesson.summary}" for lesson in lessons)]
    labelled = [turn for fold in splits.folds for chat in fold for turn in chat.turns if turn.sentiment]
    if unfair := sum(not is_fairly_labelled(turn) for turn in labelled):
        lines.append(
            "\nTurns that were chosen as hard, or that agents corrected, are no fair sample. "
            f"Those {unfair:,} trained the model, and are left out of the figures for turns."
        )
    if by_llm := sum(not turn.is_labelled_by_a_person for turn in labelled):
        lines.append(f"\nAn LLM made {by_llm:,} of these labels, so the figures show agreement with it.")
    if not splits.cross_validated:
        lines.append("\nThe dev chats also tuned the new model, which flatters it a little.")
    verdict = comparison.verdict
    if learned := " and ".join(lesson.signal for lesson in lessons if lesson.learned):
        verdict += f" Only the new model knows your marks for {learned}."
    return "\n".join([*lines, "", verdict])


def _card(encoder: str, seed: int, splits: Splits, summary: str) -> str:
    # It names no source, since a database's URL can hold a password.
    paragraphs = [
        "# A sentiment and satisfaction model",
        f"Trained by rasa-ssa {version('rasa-ssa')} with the `{encoder}` encoder and seed {seed}, on "
        f"{_material(splits)}.",
        *splits.warnings,
        summary,
        "Its files can give away words from those chats, so guard it as you do the chats.",
    ]
    return "\n\n".join(paragraphs) + "\n"
