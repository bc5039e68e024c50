import json

import numpy as np
import pytest

from rasa_ssa.dialogues import SENTIMENTS
from rasa_ssa.reports.metrics import Confusion, area_under_curve
from rasa_ssa.satisfaction import Monitor


def test_figures_follow_from_the_counts():
    confusion = Confusion.of("abcd", "aaabbc", "aabbcc")
    assert confusion.f1 == pytest.approx({"a": 4 / 5, "b": 1 / 2, "c": 2 / 3})
    assert confusion.macro_f1 == pytest.approx((4 / 5 + 1 / 2 + 2 / 3) / 3)
    assert confusion.accuracy == pytest.approx(4 / 6)
    assert confusion.to_dict()["confusion"]["a"] == {"a": 2, "b": 1, "c": 0, "d": 0}


def test_auc_counts_ordered_pairs_with_half_for_a_tie():
    actual, scores = np.array([True, True, False, False]), np.array([0.9, 0.4, 0.4, 0.1])
    assert area_under_curve(actual, scores) == 3.5 / 4
    assert area_under_curve(actual, scores, np.array([0, 2, 3, 1])) == 5 / 8


def test_each_label_is_set_against_its_own_turns_score(run, write):
    monitor, turns = Monitor(), []
    for number, text in enumerate(4 * ["Great, thanks!", "You are useless.", "Where is my order?"], 1):
        predicted = monitor.customer(text).sentiment.label
        monitor.server("One moment.")
        wrong = next(label for label in SENTIMENTS if label != predicted)
        label = {2: wrong, 3: None}.get(number, predicted)
        turns += [
            {"role": "customer", "text": text, "sentiment": label},
            {"role": "bot", "text": "One moment."},
        ]
    source = write([{"satisfaction": monitor.satisfaction.label, "turns": turns}, {"turns": turns[1:2]}])

    report = json.loads(run("evaluate", source, "--json").stdout)

    assert (report["sentiment"]["count"], report["sentiment"]["accuracy"]) == (11, pytest.approx(10 / 11))
    assert (report["satisfaction"]["count"], report["satisfaction"]["accuracy"]) == (1, 1)
    bands = {band["turn"]: band["sentiment"] and band["sentiment"]["accuracy"] for band in report["by_turn"]}
    assert bands == {"1": 1, "2": 0, "3": None, "4": 1, "5": 1, "6-10": 1, "11-20": 1}
    assert "accuracy 0.909, 11 labels" in run("evaluate", source).stdout


def test_turns_that_were_labelled_where_the_model_is_weak_are_left_out(run, write):
    def turn(**labels):
        return {"role": "customer", "text": "Where is my order?", "sentiment": "neutral", **labels}

    unfair = [turn(at_random=False), turn(labelled_by="desk")]
    source = write([{"turns": [*unfair, turn(at_random=True), turn(labelled_by="Ann"), turn()]}])
    report = json.loads(run("evaluate", source, "--json").stdout)
    assert (report["sentiment"]["count"], report["left_out"]) == (3, 2)
    assert "corrected by agents: 2." in run("evaluate", source).stdout
    assert (
        "the only labels are on turns that were chosen" in run("evaluate", write([{"turns": unfair}])).output
    )


def test_chats_without_labels_are_an_error(run, write):
    result = run("evaluate", write([{"turns": [{"role": "customer", "text": "Hello"}]}]))
    assert result.exit_code == 1
    assert "nothing to evaluate against" in result.output
