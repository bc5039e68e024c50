"""From a team's chats to a model folder, and a verdict on it. See docs/training.md."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from itertools import islice
from pathlib import Path

from rich.console import Console

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues import Dialogue
from rasa_ssa.dialogues.files import read_dialogues
from rasa_ssa.satisfaction import Model, Monitor
from rasa_ssa.satisfaction.folder import BOTH, CARD
from rasa_ssa.satisfaction.inputs import words_of
from rasa_ssa.training import export
from rasa_ssa.training.comparison import Comparison, compare
from rasa_ssa.training.destination import replacing
from rasa_ssa.training.learning import learn
from rasa_ssa.training.recipes import RECIPES, Recipe, paper_recipe
from rasa_ssa.training.splits import Splits, is_labelled, split

Source = str | os.PathLike[str]
_SAMPLED_TURNS = 100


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
) -> Trained:
    """Train a model on rated or labelled chats, write it to `out`, and compare it with the bundled one.

    Progress and warnings go to standard error.

    Args:
        sources: Anything that `read_dialogues` reads.
        out: A new or empty folder, or a model folder to replace. It is untouched if training fails.
        dev: Chats to tune and compare on. By default a tenth of `sources` is held out for each.
        encoder: `pretrained`, `words` or `lstm`.
        turn_labels: False learns from ratings alone.
        seed: The same seed, chats and machine give the same model.
        full_context: The paper's CAMIL-full, for `lstm` only. It reads later turns, so it cannot run live.

    Raises:
        SsaError: An argument or a chat is bad, or there are too few labels.
    """
    recipe = _recipe(encoder, full_context)
    console = Console(stderr=True, highlight=False, markup=False, soft_wrap=True)
    with replacing(Path(out)) as folder:
        dev_chats = read_dialogues(_strings(dev)) if dev else None
        splits = split(read_dialogues(_strings(sources)), dev_chats, turn_labels=turn_labels, seed=seed)
        if encoder == "pretrained" and _mostly_foreign(splits.dev):
            splits.warnings.append("The bundled model cannot read most of these chats. Try --encoder words.")
        for warning in splits.warnings:
            console.print(f"Warning: {warning}", style="yellow")
        console.print(f"Training the {encoder} encoder on {_material(splits)}.")
        network = learn(recipe, splits.train, splits.dev, seed)
        export.save(network, folder, "", quantize=encoder == "pretrained")
        with console.status("Comparing it with the bundled model"):
            comparison = compare(Model(folder), Model.load(), splits.test)
        summary = _summary(comparison, tuned_on_them=bool(dev))
        (folder / CARD).write_text(_card(encoder, seed, splits, summary), encoding="utf-8")
    return Trained(Path(out), comparison, summary)


def _recipe(encoder: str, full_context: bool) -> Recipe:
    if encoder not in RECIPES:
        raise SsaError(f"There is no encoder named {encoder!r}. Use one of {', '.join(RECIPES)}.")
    if full_context and encoder != "lstm":
        raise SsaError(
            f"Full context is for the paper's network, not {encoder!r}. Use it with --encoder lstm."
        )
    return paper_recipe(BOTH) if full_context else RECIPES[encoder]


def _strings(sources: Source | Iterable[Source]) -> list[str]:
    return [str(source) for source in ([sources] if isinstance(sources, str | os.PathLike) else sources)]


def _mostly_foreign(chats: Sequence[Dialogue]) -> bool:
    texts = (turn.text for chat in chats for turn in chat.customer_turns if words_of(turn.text))
    read = [Monitor().customer(text).read for text in islice(texts, _SAMPLED_TURNS)]
    return sum(read) < len(read) / 2


def _material(splits: Splits) -> str:
    chats = list(filter(is_labelled, splits.train))
    ratings = sum(bool(chat.satisfaction) for chat in chats)
    turns = sum(bool(turn.sentiment) for chat in chats for turn in chat.customer_turns)
    return f"{len(chats):,} chats, with {ratings:,} ratings and {turns:,} turn labels"


def _summary(comparison: Comparison, *, tuned_on_them: bool) -> str:
    lines = [f"Macro-F1 on {comparison.chats:,} held-out chats:"]
    lines += [
        f"- {each.subject}: new {each.new:.3f}, bundled {each.bundled:.3f} ({each.count:,} labels)"
        for each in comparison.contests
    ]
    if tuned_on_them:
        lines.append("\nThe dev chats also tuned the new model, which flatters it a little.")
    return "\n".join([*lines, "", comparison.verdict])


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
