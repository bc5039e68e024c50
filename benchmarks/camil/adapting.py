"""What a new domain's labels add to the bundled model: by chats, and by chosen against random turns."""

from __future__ import annotations

import hashlib
import pickle
import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.camil.runs import Figures, Runs, cell, print_header, print_row
from benchmarks.sentiment.sets import read_set
from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues import Dialogue
from rasa_ssa.dialogues.scores import Score
from rasa_ssa.escalation import Escalator
from rasa_ssa.escalation.tuning import Peaks, is_upset
from rasa_ssa.labelling.choosing import RANDOM_SHARE, choose_turns
from rasa_ssa.labelling.fairness import without_turn_labels
from rasa_ssa.reports.metrics import area_under_curve
from rasa_ssa.satisfaction import Model
from rasa_ssa.training.judging.splits import split
from rasa_ssa.training.judging.thresholds import Scored, ScoredByBoth
from rasa_ssa.training.judging.validation import Fitted
from rasa_ssa.training.learners.adapting import Adapted, FeatureModel
from rasa_ssa.training.train import fit_and_compare

SETS = ("emowoz", "uss-jddc", "maia")
CHATS = (25, 50, 100, 200)
TURNS = (50, 100, 200, 400)


@contextmanager
def _base(runs: Runs) -> Iterator[FeatureModel]:
    """The bundled model, whose readings are kept between runs for as long as it stays the same."""
    base = FeatureModel(Model.load().folder)
    version = hashlib.sha256(repr((base.config, Score.__slots__)).encode()).hexdigest()[:12]
    path = runs.results / f"readings.{version}"
    if path.exists():
        base.readings = pickle.loads(path.read_bytes())
    known = len(base.readings)
    try:
        yield base
    finally:
        if len(base.readings) > known:
            path.write_bytes(pickle.dumps(base.readings))


def _parts(runs: Runs, name: str, seed: int) -> tuple[list[Dialogue], list[Dialogue]]:
    """The chats that can be labelled, in a random order, and the held-out ones."""
    chats = read_set(runs.data, name, "dev")
    random.Random(seed).shuffle(chats)
    if runs.part == "test" and name != "maia":  # MAIA has one part only
        return chats, read_set(runs.data, name, "test")
    middle = 50 if name == "maia" else len(chats) * 2 // 3 if name == "uss-jddc" else len(chats) // 2
    return chats[:middle], chats[middle:]


def _scored(base: FeatureModel, chats: Sequence[Dialogue], model: Fitted | None = None) -> list[Scored]:
    bundled = [Scored(chat, base.reading(chat).scores) for chat in chats]
    if not model:
        return bundled
    return [ScoredByBoth(*pair).new(model.config) for pair in zip(bundled, model.predict(chats), strict=True)]


def _auc(chats: Sequence[Scored]) -> float:
    rows = [
        (turn.sentiment == "negative", score.sentiment.negative)
        for chat in chats
        for turn, score in zip(chat.dialogue.turns, chat.scores, strict=True)
        if score and turn.sentiment
    ]
    return area_under_curve(*map(np.array, zip(*rows, strict=True)))


def _escalation(chats: Sequence[Scored], thresholds: dict[str, float], false_alarms: float | None) -> Figures:
    """With the model's own thresholds, and with all of them moved alike until `false_alarms` is just met."""
    judged = [chat for chat in chats if is_upset(chat.dialogue) is not None]
    upset = np.array([is_upset(chat.dialogue) for chat in judged])
    peaks = Peaks(judged, Escalator(thresholds=thresholds))

    def shares(move: float) -> tuple[float, float]:
        escalated = peaks.escalated({name: max(usual + move, 0.01) for name, usual in peaks.usual.items()})
        return escalated[upset].mean(), escalated[~upset].mean()

    caught, alarms = shares(0)
    allowed = alarms if false_alarms is None else false_alarms
    level = max(hit for hit, false in map(shares, np.linspace(-1, 1, 401)) if false <= allowed + 1e-9)
    return {"caught": caught, "false alarms": alarms, "caught at the bundled false alarms": level}


def report_chats(runs: Runs, seeds: int) -> None:
    """Every turn of some chats is labelled, and `rasa-ssa train` does the rest."""
    columns = ("AUC", "caught", "false alarms", "caught at the bundled false alarms")
    print_header(["Set", "Labelled chats", *columns, "least gain in that", "runs that escalate anew"])
    with _base(runs) as base:
        for name in SETS:
            rows: dict[int, list[Figures]] = {}
            for seed in range(seeds):
                pool, held_out = _parts(runs, name, seed)
                scored = _scored(base, held_out)
                before = {"AUC": _auc(scored), **_escalation(scored, base.config.thresholds, None)}
                rows.setdefault(0, []).append(before)
                for count in (count for count in CHATS if count <= len(pool)):
                    try:
                        splits = split(pool[:count], None, turn_labels=True, seed=seed)
                    except SsaError:  # the command refuses these labels, so the team keeps the bundled model
                        rows.setdefault(count, []).append({**before, "gain": 0, "own": 0})
                        continue
                    model, _ = fit_and_compare(partial(Adapted, base), splits, base)
                    scored = _scored(base, held_out, model)
                    own = not model.config.bundled_escalation
                    ruled = scored if own else _scored(base, held_out)
                    after = _escalation(ruled, model.config.thresholds, before["false alarms"])
                    gain = after[columns[-1]] - before[columns[-1]]
                    rows.setdefault(count, []).append(
                        {"AUC": _auc(scored), **after, "gain": gain, "own": own}
                    )
            for count, seeded in rows.items():
                least = f"{min(run['gain'] for run in seeded):+.3f}" if count else ""
                anew = f"{sum(run['own'] for run in seeded)} of {seeds}" if count else ""
                print_row([name, str(count), *(cell(seeded, column) for column in columns), least, anew])


def report_turns(runs: Runs, seeds: int) -> None:
    """`rasa-ssa label` picks turns from all the chats, in one round, and they get the set's own labels."""
    print_header(["Set", "Turns", *(f"AUC, {count} labels" for count in (0, *TURNS))])
    with _base(runs) as base:
        for name in SETS:
            for title, random_share in (("random", 1.0), ("chosen", RANDOM_SHARE)):
                seeded = []
                for seed in range(seeds):
                    pool, held_out = _parts(runs, name, seed)
                    seeded.append({"0": _auc(_scored(base, held_out))})
                    for count in TURNS:
                        model = Adapted(base, _labelled(base, pool, count, random_share, seed))
                        seeded[-1][str(count)] = _auc(_scored(base, held_out, model))
                print_row([name, title, *(cell(seeded, str(count)) for count in (0, *TURNS))])


def _labelled(
    base: FeatureModel, pool: Sequence[Dialogue], count: int, random_share: float, seed: int
) -> list[Dialogue]:
    def hidden(chat: Dialogue) -> Dialogue:
        """A turn that the set has no label for must not be picked, so it poses as labelled already."""
        turns = (replace(turn, sentiment=None if turn.sentiment else "neutral") for turn in chat.turns)
        return replace(chat, turns=tuple(turns))

    scored = [(hidden(chat), base.reading(chat).scores) for chat in pool]
    rules = Escalator(thresholds=base.config.thresholds)
    picked = {
        (choice.dialogue.id, choice.position)
        for choice in choose_turns(scored, count, rules, random_share=random_share, seed=seed)
    }
    return [
        replace(
            chat,
            turns=tuple(
                pair[0] if (chat.id, position) in picked else pair[1]
                for position, pair in enumerate(zip(chat.turns, without_turn_labels(chat).turns, strict=True))
            ),
        )
        for chat in pool
    ]
