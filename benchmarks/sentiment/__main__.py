"""Prints the quality tables of the bundled model's card, as Markdown."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

import click
import numpy as np
from scipy.stats import spearmanr

from benchmarks.sentiment import figures
from benchmarks.sentiment.clues import clue_rows
from benchmarks.sentiment.peers import PEERS, best_bands, caught_at
from benchmarks.sentiment.sets import ANNOYED, alone, read_set
from rasa_ssa.dialogues import SENTIMENTS, Dialogue
from rasa_ssa.reports.scoring import ScoredDialogue, score_dialogues
from rasa_ssa.satisfaction import Model

_LABELLED = {"maia": "en", "emowoz": "en", "airline": "en", "uss-jddc": "zh", "zh-chat": "zh"}
Row = Sequence[str]


def _negatives(chat: Dialogue) -> int:
    return sum(turn.sentiment == "negative" for turn in chat.turns)


_GROUPS: list[tuple[str, str, Callable[[Dialogue], bool]]] = [
    ("maia", "upset", lambda chat: _negatives(chat) >= 2),
    ("maia", "calm", lambda chat: not _negatives(chat)),
    ("maia-de", "upset", lambda chat: _negatives(chat) >= 2),
    ("maia-de", "calm", lambda chat: not _negatives(chat)),
    ("star", "marked annoyed", lambda chat: chat.satisfaction == ANNOYED),
    ("star", "the others", lambda chat: chat.satisfaction != ANNOYED),
    ("emowoz", "upset", lambda chat: _negatives(chat) >= 2),
    ("emowoz", "calm", lambda chat: not _negatives(chat)),
    ("xsid", "calm requests in eight languages", bool),
    ("bitext", "requests for a person", lambda chat: "contact_human_agent" in chat.turns[0].tags),
]


class Benchmark:
    def __init__(self, data: Path, part: str, model: Model, *, peers: bool) -> None:
        self.data, self.part, self.model, self.with_peers = data, part, model, peers
        self.scored, self.peers = cache(self._scored), cache(self._peers)

    def _scored(self, name: str, english: bool = False) -> list[ScoredDialogue]:
        return list(score_dialogues(read_set(self.data, name, self.part, english=english), self.model))

    def _chats(self, name: str) -> list[Dialogue]:
        return [chat.dialogue for chat in self.scored(name)]

    def _peers(self, name: str) -> dict[str, np.ndarray]:
        texts = [turn.text for chat in self._chats(name) for turn in chat.customer_turns]
        return {peer: run(texts) for peer, run in PEERS[_LABELLED[name]].items() if self.with_peers}

    def turn_rows(self) -> Iterator[Row]:
        yield "Set", "Scorer", "Macro-F1", "Negative AUC"
        for name in _LABELLED:
            chats = self._chats(name)
            known, owners, labels = _labels(chats)
            ours = {"rasa-ssa": _sentiments(self.scored(name))}
            if name in ("maia", "emowoz"):
                singles = (single for chat in chats for single in alone(chat))
                ours["rasa-ssa, each turn alone"] = _sentiments(score_dialogues(singles, self.model))
            results = {scorer: (values[known].argmax(1), values[known, 0]) for scorer, values in ours.items()}
            for peer, negativity in self.peers(name).items():
                results[peer] = best_bands(labels, negativity[known]), negativity[known]
            for scorer, (predicted, negativity) in results.items():
                f1 = figures.with_interval(figures.macro_f1, owners, labels, predicted)
                yield (
                    name,
                    scorer,
                    f1,
                    figures.with_interval(figures.negative_auc, owners, labels, negativity, style=".3f"),
                )

    def escalation_rows(self) -> Iterator[Row]:
        yield "Set", "Chats", "Count", "Escalated", "As a request"
        for name, title, belongs in _GROUPS:
            chats = [chat for chat in self.scored(name) if belongs(chat.dialogue)]
            reasons = [{decision.reason for decision in chat.escalations if decision} for chat in chats]
            requested = np.mean(["requested" in each for each in reasons])
            yield name, title, str(len(chats)), figures.share(list(map(bool, reasons))), f"{requested:.1%}"

    def peer_escalation_rows(self) -> Iterator[Row]:
        yield "Set", "Peer", "Upset chats escalated, at our rate for calm ones"
        for name in ("maia", "emowoz"):
            chats = self._chats(name)
            counts = np.array(list(map(_negatives, chats)))
            ours = np.array([any(chat.escalations) for chat in self.scored(name)])
            ends = np.cumsum([len(chat.customer_turns) for chat in chats])[:-1]
            for peer, negativity in self.peers(name).items():
                caught = caught_at(
                    np.split(negativity, ends), counts >= 2, counts == 0, ours[counts == 0].mean()
                )
                yield name, peer, f"{caught:.1%}"

    def language_rows(self) -> Iterator[Row]:
        yield "Real chats", "Measure", "As written", "In English"
        for name in ("maia-de", "maia-pt"):
            known, _, labels = _labels(self._chats(name))
            versions = (
                _sentiments(chats)[known, 0] for chats in (self.scored(name), self.scored(name, True))
            )
            yield name, "Negative AUC", *(f"{figures.negative_auc(labels, one):.3f}" for one in versions)
        versions = self.scored("wmt-chat"), self.scored("wmt-chat", True)
        for language in sorted({chat.dialogue.id.split("-")[1] for chat in versions[0]}):
            prefix = f"wmt-{language}"
            scores = [
                _sentiments(c for c in chats if c.dialogue.id.startswith(prefix))[:, 0] for chats in versions
            ]
            yield prefix, "Spearman with the English scores", f"{spearmanr(*scores)[0]:.2f}", ""

    def clue_rows(self) -> Iterator[Row]:
        return clue_rows(self.data, self.model)


def _labels(chats: Sequence[Dialogue]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Which customer turns have a label, and for those the chat and the label."""
    turns = [(index, turn.sentiment) for index, chat in enumerate(chats) for turn in chat.customer_turns]
    owners, labels = np.array([(index, SENTIMENTS.index(label)) for index, label in turns if label]).T
    return np.array([label is not None for _, label in turns]), owners, labels


def _sentiments(chats: Iterable[ScoredDialogue]) -> np.ndarray:
    return np.array([score.sentiment for chat in chats for score in chat.scores if score])


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--part", type=click.Choice(["dev", "test"]), default="dev", help="Choose on dev; test only reports."
)
@click.option("--model", type=click.Path(path_type=Path), help="Default: the bundled model.")
@click.option("--peers/--no-peers", default=True)
def main(data: Path, part: str, model: Path | None, peers: bool) -> None:
    """Measure sentiment, escalation, languages and clues on the sets under DATA/dialogues."""
    run = Benchmark(data, part, Model.load(model), peers=peers)
    tables = run.turn_rows, run.escalation_rows, run.peer_escalation_rows, run.language_rows, run.clue_rows
    for rows in tables:
        header, *body = rows()
        for row in (header, ["---"] * len(header), *body):
            click.echo(f"| {' | '.join(row)} |")
        click.echo()


main()
