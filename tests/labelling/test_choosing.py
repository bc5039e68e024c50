import random
from collections import Counter

from rasa_ssa.dialogues import Dialogue, Turn
from rasa_ssa.dialogues.scores import Satisfaction, Score, Sentiment
from rasa_ssa.escalation import Escalator
from rasa_ssa.labelling.choosing import choose_turns


def chat(name, text, negative=0.01, request=0.0, **labels):
    score = Score(Sentiment(negative, 1 - negative, 0.0), Satisfaction(0.0, 1.0, 0.0), request=request)
    return Dialogue(str(name), (Turn("server", "Hello"), Turn("customer", text, **labels))), [None, score]


def word(number):
    return "".join(chr(ord("a") + int(digit)) for digit in str(number))


CALM = [chat(number, word(number)) for number in range(400)]


def names(choices):
    return {choice.dialogue.id for choice in choices}


def test_unsure_turns_and_those_near_a_threshold_are_likelier_and_sure_ones_still_have_a_chance():
    kinds = {"unsure": (0.45, 0.0), "near": (0.002, 0.3), "calm": (0.002, 0.0), "angry": (0.998, 0.0)}
    chats = [
        chat(f"{kind} {number}", f"{kind} {word(number)}", *scores)
        for kind, scores in kinds.items()
        for number in range(400)
    ]
    chosen = choose_turns(chats, 200, Escalator(thresholds={"requested": 0.3}), random_share=0)
    counts = Counter(name.split()[0] for name in names(chosen))
    assert counts["unsure"] > counts["near"] > 2 * max(counts["calm"], counts["angry"])
    assert counts["calm"] and counts["angry"]


def test_one_wording_takes_a_tenth_at_most_unless_there_are_no_others():
    noes = [chat(f"no{number}", f"No{'!' * (number % 3)} {number}", 0.5) for number in range(3000)]
    assert sum(name.startswith("no") for name in names(choose_turns([*noes, *CALM], 30, random_share=0))) == 3
    assert len(names(choose_turns(noes, 30))) == 30


def test_the_random_share_ignores_the_scores_and_the_order():
    unsure = [chat(number, word(number), 0.5 if number < 40 else 0.01) for number in range(400)]
    drawn = [
        names(one for one in choose_turns(chats, 40) if one.at_random)
        for chats in (CALM, unsure, random.Random(0).sample(unsure, 400))
    ]
    assert len(drawn[0]) == 10 and drawn[0] == drawn[1] == drawn[2]
    assert len(names(choose_turns(unsure, 40))) == 40


def test_buttons_and_labelled_turns_are_chosen_only_as_checks():
    chats = [chat("button", "/affirm"), chat("empty", " "), chat("new", "hi")]
    chats += [
        chat("done", "ok", sentiment="neutral"),
        chat("llm", "ok", sentiment="neutral", labelled_by="llm:a"),
    ]
    assert names(choose_turns(chats, 10)) == {"new"}
    assert names(choose_turns(chats, 10, checks=1)) == {"new", "done"}
