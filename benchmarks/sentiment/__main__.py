"""Prints the quality tables of the bundled model's card, as Markdown."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import click
import numpy as np
from recipes.corpus import REQUEST, read_corpus

from benchmarks.sentiment import figures
from benchmarks.sentiment.peers import PEERS, Predictions
from benchmarks.sentiment.sets import read_set
from rasa_ssa.dialogues import CUSTOMER, SATISFACTIONS, SENTIMENTS, SERVER, Dialogue, Turn
from rasa_ssa.reports.scoring import ScoredDialogue, score_dialogues
from rasa_ssa.satisfaction import Model

_LABELLED = {"maia": "en", "emowoz": "en", "airline": "en", "uss-jddc": "zh", "zh-chat": "zh", "corpus": None}


def _negatives(dialogue: Dialogue) -> list[int]:
    return [index for index, turn in enumerate(dialogue.customer_turns) if turn.sentiment == "negative"]


_ESCALATIONS: list[tuple[str, str, str | None, Callable[[Dialogue], bool]]] = [
    ("maia", "upset", "en", lambda chat: len(_negatives(chat)) >= 2),
    ("maia", "calm", "en", lambda chat: not _negatives(chat)),
    ("emowoz", "no negative turn", "en", lambda chat: not _negatives(chat)),
    ("banking77", "all", None, bool),
    ("clinc150", "all", None, bool),
    ("crosswoz", "all", None, bool),
    ("bitext", "contact_human_agent", None, lambda chat: "contact_human_agent" in chat.turns[0].tags),
    ("corpus", "upset", None, lambda chat: len(_negatives(chat)) >= 2),
    (
        "corpus",
        "calm, no request",
        None,
        lambda chat: not _negatives(chat) and not any(REQUEST in t.tags for t in chat.turns),
    ),
    ("other languages", "all", None, bool),
]


class Benchmark:
    def __init__(self, data: Path, part: str, model: Model, *, peers: bool) -> None:
        self.data, self.part, self.model, self.with_peers = data, part, model, peers
        self.chats, self.scored, self.peers = cache(self._chats), cache(self._scored), cache(self._peers)

    def _chats(self, name: str) -> list[Dialogue]:
        own = {"corpus": "dialogues/*", "other languages": "messages/other-*"}
        return read_corpus("dev", own[name]) if name in own else read_set(self.data, name, self.part)

    def _scored(self, name: str) -> list[ScoredDialogue]:
        return list(score_dialogues(self.chats(name), self.model))

    def _peers(self, name: str, language: str | None) -> dict[str, Predictions]:
        texts = [turn.text for chat in self.chats(name) for turn in chat.customer_turns]
        return (
            {peer: run(texts) for peer, run in PEERS[language].items()}
            if language and self.with_peers
            else {}
        )

    def turn_rows(self) -> Iterable[Sequence[str]]:
        yield "Set", "Scorer", "Macro-F1", "Negative AUC", "Calibration error"
        for name, language in _LABELLED.items():
            chats = self.chats(name)
            ours = {"rasa-ssa": _sentiments(self.scored(name))}
            if any(len(chat.turns) > 1 for chat in chats):
                ours["rasa-ssa, CCMM off"] = _sentiments(
                    score_dialogues(map(_without_clues, chats), self.model)
                )
            turns = [
                (index, turn.sentiment) for index, chat in enumerate(chats) for turn in chat.customer_turns
            ]
            known = np.array([label is not None for _, label in turns])
            owners, labels = np.array([(index, SENTIMENTS.index(label)) for index, label in turns if label]).T
            predictions = {scorer: (values.argmax(1), values[:, 0]) for scorer, values in ours.items()}
            for scorer, (predicted, negativity) in {**predictions, **self.peers(name, language)}.items():
                f1 = figures.with_interval(figures.macro_f1, owners, labels, predicted[known])
                auc = figures.with_interval(figures.negative_auc, owners, labels, negativity[known])
                error = (
                    f"{figures.calibration_error(labels, ours[scorer][known]):.2f}" if scorer in ours else ""
                )
                yield name, scorer, f1, auc, error

    def escalation_rows(self) -> Iterable[Sequence[str]]:
        yield "Set", "Chats", "Count", "rasa-ssa", *PEERS["en"]
        for name, title, language, belongs in _ESCALATIONS:
            chats = self.chats(name)
            members = [index for index, chat in enumerate(chats) if belongs(chat)]
            cells = [figures.share([any(self.scored(name)[index].escalations) for index in members]), "", ""]
            ends = np.cumsum([len(chat.customer_turns) for chat in chats])
            for column, (predicted, _) in enumerate(self.peers(name, language).values(), 1):
                negative = np.split(predicted == 0, ends)  # a peer escalates on two negatives in a row
                cells[column] = figures.share(
                    [(negative[at][1:] & negative[at][:-1]).any() for at in members]
                )
            yield name, title, str(len(members)), *cells

    def other_rows(self, fp32: Model | None) -> Iterable[Sequence[str]]:
        yield "Measure", "Figure"
        for name in ("maia", "corpus"):
            delays = [_delay(chat) for chat in self.scored(name) if len(_negatives(chat.dialogue)) >= 2]
            low, median, high = np.percentile([delay for delay in delays if delay is not None], [25, 50, 75])
            title = (
                f"{name}: customer turns from the first negative one to the escalation, median (quartiles)"
            )
            yield title, f"{median:g} ({low:g} to {high:g})"
        rated = [
            (chat, chat.dialogue.satisfaction) for chat in self.scored("corpus") if chat.dialogue.satisfaction
        ]
        prefixes = [
            (SATISFACTIONS.index(label), one.satisfaction)
            for chat, label in rated
            for one in chat.scores
            if one
        ]
        error = figures.calibration_error(*map(np.array, zip(*prefixes, strict=True)))
        yield "corpus: calibration error of satisfaction, over all prefixes", f"{error:.2f}"
        finals = np.array(
            [(SATISFACTIONS.index(label), np.argmax(chat.satisfaction)) for chat, label in rated]
        ).T
        yield "corpus: macro-F1 of the final satisfaction", f"{figures.macro_f1(*finals):.2f}"
        for name in ("corpus", "maia") if fp32 else ():
            exact = _sentiments(score_dialogues(self.chats(name), fp32 or self.model)).argmax(1)
            same = np.mean(exact == _sentiments(self.scored(name)).argmax(1))
            yield f"{name}: sentiment labels on which int8 agrees with fp32", f"{same:.1%}"


def _without_clues(chat: Dialogue) -> Dialogue:
    """A blank server turn keeps its place in the chat, but is no clue."""
    return replace(
        chat, turns=tuple(turn if turn.role == CUSTOMER else Turn(SERVER, "") for turn in chat.turns)
    )


def _sentiments(chats: Iterable[ScoredDialogue]) -> np.ndarray:
    return np.array([score.sentiment for chat in chats for score in chat.scores if score])


def _delay(chat: ScoredDialogue) -> int | None:
    decisions = [decision for decision, score in zip(chat.escalations, chat.scores, strict=True) if score]
    first = next((index for index, decision in enumerate(decisions) if decision), None)
    return None if first is None else first - _negatives(chat.dialogue)[0]


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--part", type=click.Choice(["dev", "test"]), default="dev", help="Choose on dev; test only reports."
)
@click.option("--model", type=click.Path(path_type=Path), help="Default: the bundled model.")
@click.option(
    "--fp32", type=click.Path(path_type=Path), help="The same model unquantised, to compare labels with."
)
@click.option("--peers/--no-peers", default=True)
def main(data: Path, part: str, model: Path | None, fp32: Path | None, peers: bool) -> None:
    """Measure sentiment and escalation on the sets under DATA/dialogues."""
    run = Benchmark(data, part, Model.load(model), peers=peers)
    for rows in (run.turn_rows(), run.escalation_rows(), run.other_rows(Model(fp32) if fp32 else None)):
        for number, row in enumerate(rows):
            click.echo(f"| {' | '.join(row)} |" + ("\n" + "|---" * len(row) + "|") * (number == 0))
        click.echo()


main()
