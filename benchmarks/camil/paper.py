"""The paper's tables: its three variants, its ablations and its baselines, all from ratings alone."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from benchmarks.camil import baselines
from benchmarks.camil.runs import PAPER_SETS, Figures, Judge, Runs, cell, figures, print_header, print_row
from rasa_ssa.dialogues import CUSTOMER, SATISFACTIONS, SENTIMENTS, Dialogue, Turn
from rasa_ssa.labelling.fairness import without_turn_labels
from rasa_ssa.reports.metrics import Confusion
from rasa_ssa.satisfaction.folder import BOTH, EARLIER, LATER
from rasa_ssa.training.learners.learning import Predictions, examples_of, learn
from rasa_ssa.training.learners.recipes import paper_recipe
from rasa_ssa.training.model.trainable import Network

Turns = tuple[Turn, ...]


def _customer_only(turns: Turns) -> Turns:
    return tuple(turn for turn in turns if turn.role == CUSTOMER)


def _one_role(turns: Turns) -> Turns:
    return tuple(replace(turn, role=CUSTOMER) for turn in turns)


def _server_only(turns: Turns) -> Turns:
    # A chat with no server turn still needs a prediction.
    return _one_role(tuple(turn for turn in turns if turn.role != CUSTOMER)) or (Turn(CUSTOMER, "-"),)


def _no_position(network: Network) -> Network:
    network.camil.clues.register_forward_pre_hook(lambda _, inputs: (*inputs[:2], (inputs[2] > 0).float()))
    return network


def _average(network: Network) -> Network:
    network.camil.mil.importance.requires_grad_(False)[-1].weight.zero_()
    return network


@dataclass(frozen=True)
class Variant:
    clues: str = BOTH
    change: Callable[[Network], Network] = lambda network: network
    view: Callable[[Turns], Turns] = lambda turns: turns
    scores_turns: bool = True

    def train(self, train: list[Dialogue], dev: list[Dialogue], seed: int) -> Judge:
        published = paper_recipe(self.clues)
        recipe = replace(published, start=lambda chats: self.change(published.start(chats)))
        rated = ([without_turn_labels(chat) for chat in self._seen(chats)] for chats in (train, dev))
        network = learn(recipe, *rated, seed)
        return lambda chats: self._judge(Predictions(network, examples_of(network, self._seen(chats))))

    def _seen(self, chats: Sequence[Dialogue]) -> list[Dialogue]:
        return [replace(chat, turns=self.view(chat.turns)) for chat in chats]

    def _judge(self, predictions: Predictions) -> Figures:
        def against_ratings(predicted: Tensor) -> Confusion:
            rated = predictions.ratings >= 0
            return Confusion.of_indexes(
                SATISFACTIONS, predictions.ratings[rated].numpy(), predicted[rated].numpy()
            )

        result = figures(satisfaction=against_ratings(predictions.chats.argmax(1)))
        if self.scores_turns:
            logits, labels = predictions.labelled_turns()
            chats = predictions.turns.argmax(1).split(predictions.lengths.tolist())
            result |= figures(
                turns=Confusion.of_indexes(SENTIMENTS, labels.numpy(), logits.argmax(1).numpy()),
                voting=against_ratings(torch.stack([chat.mode().values for chat in chats])),
                mapping=against_ratings(torch.stack([chat[0] for chat in chats])),
            )
        return result


FULL = "CAMIL-full"
VARIANTS = {
    FULL: Variant(),
    "CAMIL-s": Variant(EARLIER),
    "CAMIL-r": Variant(LATER),
    "customer only": Variant(view=_customer_only),
    "server only": Variant(view=_server_only, scores_turns=False),
    "no position": Variant(change=_no_position),
    "average": Variant(change=_average),
    "MILNET": Variant(change=baselines.Milnet, view=_one_role),
    "flat LSTM": Variant(change=baselines.FlatLstm, view=_one_role, scores_turns=False),
    "HAN": Variant(change=baselines.Han, view=_one_role, scores_turns=False),
    "HRN": Variant(change=baselines.Hrn, view=_one_role, scores_turns=False),
    "HMN": Variant(change=baselines.Hmn, scores_turns=False),
}
# These two read CAMIL-full's turn sentiments in another way, so they need no training of their own.
_READINGS = {"voting": "voting", "first-turn mapping": "mapping"}


def results(runs: Runs, name: str, dataset: str, seed: int) -> Figures:
    return runs.run(name.replace(" ", "-"), dataset, seed, VARIANTS[name].train)


def report(runs: Runs, seeds: int) -> None:
    def row(title: str, name: str, kinds: Sequence[str]) -> None:
        cells = [title]
        for kind in kinds:
            for dataset in PAPER_SETS:
                seeded = [results(runs, name, dataset, seed) for seed in range(seeds)]
                pair = (cell(seeded, f"{kind} {measure}") for measure in ("F1", "accuracy"))
                cells.append(" / ".join(filter(None, pair)))
        print_row(cells)

    columns = [f"{kind}, {dataset.title()}" for kind in ("Satisfaction", "Turns") for dataset in PAPER_SETS]
    print_header(["Macro-F1 / accuracy", *columns])
    for name in VARIANTS:
        row(name, name, ["satisfaction", "turns"])
    for title, figure in _READINGS.items():
        row(title, FULL, [figure, "nothing"])
